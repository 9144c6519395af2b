#include "codelets/parcel.h"

#include <string.h>

#include "codelets/handle.h"

typedef struct {
  enum starpu_data_interface_id id;
  Families families;
  uint32_t stride;
} Parcel;

static size_t bytes_for(const Parcel *parcel, uint32_t families) {
  return (size_t)families * parcel->stride * sizeof(Move);
}

static const Parcel *in_main_memory(starpu_data_handle_t handle) {
  return starpu_data_get_interface_on_node(handle, STARPU_MAIN_RAM);
}

static void register_handle(starpu_data_handle_t handle, int home_node, void *parcel) {
  for (int node = 0; node < STARPU_MAXNODES; node++) {
    Parcel *copy = starpu_data_get_interface_on_node(handle, (unsigned)node);
    *copy = *(const Parcel *)parcel;
    if (node != home_node) copy->families.moves = NULL;
  }
}

static starpu_ssize_t allocate(void *buffer, unsigned node) {
  Parcel *parcel = buffer;
  const size_t bytes = bytes_for(parcel, parcel->families.capacity);
  parcel->families.moves = (Move *)starpu_malloc_on_node(node, bytes);  // NOLINT(performance-no-int-to-ptr)
  return parcel->families.moves ? (starpu_ssize_t)bytes : -ENOMEM;
}

static void release(void *buffer, unsigned node) {
  Parcel *parcel = buffer;
  starpu_free_on_node(node, (uintptr_t)parcel->families.moves, bytes_for(parcel, parcel->families.capacity));
  parcel->families.moves = NULL;
}

static int copy(void *source, unsigned source_node, void *target, unsigned target_node, void *request) {
  const Parcel *from = source;
  Parcel *to = target;
  const size_t bytes = bytes_for(from, from->families.count);
  to->families.count = from->families.count;
  starpu_interface_data_copy(source_node, target_node, bytes);
  return starpu_interface_copy((uintptr_t)from->families.moves, 0, source_node, (uintptr_t)to->families.moves, 0,
                               target_node, bytes, request);
}

static void *to_pointer(void *buffer, unsigned node) {
  (void)node;
  return parcel_families(buffer)->moves;
}

static size_t get_size(starpu_data_handle_t handle) {
  const Parcel *parcel = in_main_memory(handle);
  return bytes_for(parcel, parcel->families.capacity);
}

static uint32_t footprint(starpu_data_handle_t handle) {
  return starpu_hash_crc32c_be((uint32_t)get_size(handle), in_main_memory(handle)->stride);
}

static int same_shape(void *left, void *right) {
  const Parcel *a = left, *b = right;
  return a->stride == b->stride && a->families.capacity == b->families.capacity;
}

size_t parcel_packed_bytes(const Families *families, uint32_t stride) {
  size_t length = 0;
  for (size_t i = 0; i < families->count; i++) length += family_length(families->moves + i * stride);
  return length * sizeof(Move);
}

/* Without `packed`, StarPU asks only for the size. */
static int pack(starpu_data_handle_t handle, unsigned node, void **packed, starpu_ssize_t *bytes) {
  const Parcel *parcel = starpu_data_get_interface_on_node(handle, node);
  *bytes = (starpu_ssize_t)parcel_packed_bytes(&parcel->families, parcel->stride);
  if (!packed) return 0;
  Move *out = *packed = (Move *)starpu_malloc_on_node_flags(node, (size_t)*bytes, 0);  // NOLINT(*-no-int-to-ptr)
  STARPU_ASSERT_MSG(out, "out of memory"); /* StarPU-MPI ignores what we return */
  for (size_t i = 0; i < parcel->families.count; i++) {
    const Move *family = parcel->families.moves + i * parcel->stride;
    out = mempcpy(out, family, family_length(family) * sizeof(Move));
  }
  return 0;
}

/* Stops at anything malformed, which the receiver then sees from the count. */
static int unpack(starpu_data_handle_t handle, unsigned node, void *packed, size_t bytes) {
  Parcel *parcel = starpu_data_get_interface_on_node(handle, node);
  Families *families = &parcel->families;
  const Move *in = packed, *end = in + bytes / sizeof(Move);
  for (families->count = 0; families->count < families->capacity && end - in >= FAMILY_PATH; families->count++) {
    const size_t length = family_length(in);
    if (length > parcel->stride || length > (size_t)(end - in)) break;
    memcpy(families->moves + (size_t)families->count * parcel->stride, in, length * sizeof(Move));
    in += length;
  }
  return 0;
}

static const struct starpu_data_copy_methods copy_methods = {.any_to_any = copy};

static char interface_name[] = "parcel";
static struct starpu_data_interface_ops operations = {.register_data_handle = register_handle,
                                                      .allocate_data_on_node = allocate,
                                                      .free_data_on_node = release,
                                                      .copy_methods = &copy_methods,
                                                      .to_pointer = to_pointer,
                                                      .get_size = get_size,
                                                      .footprint = footprint,
                                                      .compare = same_shape,
                                                      .pack_data = pack,
                                                      .peek_data = unpack,
                                                      .interfaceid = STARPU_UNKNOWN_INTERFACE_ID,
                                                      .interface_size = sizeof(Parcel),
                                                      .name = interface_name};

starpu_data_handle_t parcel_wrap(const Families *families, uint32_t stride) {
  Parcel parcel = {.families = *families, .stride = stride};
  starpu_data_handle_t handle = handle_register(families->moves ? STARPU_MAIN_RAM : -1, &parcel, &operations);
  /* Callbacks order a parcel's tasks. */
  starpu_data_set_sequential_consistency_flag(handle, 0);
  return handle;
}

starpu_data_handle_t parcel_register(uint32_t capacity, uint32_t stride) {
  return parcel_wrap(&(Families){NULL, 0, capacity}, stride);
}

Families *parcel_families(void *buffer) { return &((Parcel *)buffer)->families; }
