#include "codelets/staged_buffer.h"

#include "codelets/handle.h"

enum { ALIGNMENT = 64 }; /* StarPU promises only a pointer's */

typedef struct {
  enum starpu_data_interface_id id;
  uintptr_t block;
  size_t size; /* of the block */
  const size_t *length;
} Buffer;

static const Buffer *in_main_memory(starpu_data_handle_t handle) {
  return starpu_data_get_interface_on_node(handle, STARPU_MAIN_RAM);
}

static size_t padding(const Buffer *buffer) { return -buffer->block % ALIGNMENT; }

static void register_handle(starpu_data_handle_t handle, int home_node, void *buffer) {
  (void)home_node;
  for (unsigned node = 0; node < STARPU_MAXNODES; node++)
    *(Buffer *)starpu_data_get_interface_on_node(handle, node) = *(const Buffer *)buffer;
}

static starpu_ssize_t allocate(void *copy, unsigned node) {
  Buffer *buffer = copy;
  buffer->block = starpu_malloc_on_node(node, buffer->size);
  return buffer->block ? (starpu_ssize_t)buffer->size : -ENOMEM;
}

/* Without this, StarPU would copy the earlier owner's `length` along with its block. */
static void reuse(void *target, const void *allocated, unsigned node) {
  (void)node;
  ((Buffer *)target)->block = ((const Buffer *)allocated)->block;
}

static void release(void *copy, unsigned node) {
  Buffer *buffer = copy;
  starpu_free_on_node(node, buffer->block, buffer->size);
  buffer->block = 0;
}

static int transfer(void *source, unsigned source_node, void *target, unsigned target_node, void *request) {
  const Buffer *from = source, *to = target;
  const size_t length = *from->length;
  starpu_interface_data_copy(source_node, target_node, length);
  return starpu_interface_copy(from->block, padding(from), source_node, to->block, padding(to), target_node, length,
                               request);
}

static size_t get_length(starpu_data_handle_t handle) { return *in_main_memory(handle)->length; }

static size_t get_size(starpu_data_handle_t handle) { return in_main_memory(handle)->size; }

static uint32_t footprint(starpu_data_handle_t handle) { return starpu_hash_crc32c_be((uint32_t)get_size(handle), 0); }

static int same_size(void *left, void *right) { return ((const Buffer *)left)->size == ((const Buffer *)right)->size; }

static const struct starpu_data_copy_methods copy_methods = {.any_to_any = transfer};

static char interface_name[] = "batch";
static struct starpu_data_interface_ops operations = {.register_data_handle = register_handle,
                                                      .allocate_data_on_node = allocate,
                                                      .free_data_on_node = release,
                                                      .reuse_data_on_node = reuse,
                                                      .copy_methods = &copy_methods,
                                                      .get_size = get_length,
                                                      .get_alloc_size = get_size,
                                                      .footprint = footprint,
                                                      .compare = same_size,
                                                      .interfaceid = STARPU_UNKNOWN_INTERFACE_ID,
                                                      .interface_size = sizeof(Buffer),
                                                      .name = interface_name};

starpu_data_handle_t buffer_register(size_t capacity, const size_t *length) {
  Buffer buffer = {.size = capacity + ALIGNMENT, .length = length};
  starpu_data_handle_t handle = handle_register(-1, &buffer, &operations);
  starpu_data_set_sequential_consistency_flag(handle, 1); /* whatever default a host program has set */
  return handle;
}

void *buffer_bytes(void *buffer) {
  return (void *)(((Buffer *)buffer)->block + padding(buffer));  // NOLINT(performance-no-int-to-ptr)
}
