#include "tiles/io/npy.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const char MAGIC[] = "\x93NUMPY";
static const char NATIVE = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>';
enum { MAGIC_BYTES = sizeof MAGIC - 1, MOST_HEADER = 4096, ALIGNMENT = 64 };

static const char *value_of(const char *header, const char *key) {
  const char *found = strstr(header, key);
  return found ? found + strlen(key) + strspn(found + strlen(key), "'\": ") : "";
}

static starsolve_code parse_shape(const char *path, const char *shape, Npy *npy, starsolve_error *error) {
  long sides[2] = {1, 1};
  const char *next = shape + (*shape == '(');
  int count = 0;
  for (char *end = NULL; count < 2 && *next != ')'; next = end + strspn(end, "L, "))
    sides[count++] = strtol(next, &end, 10);
  if (*next != ')' || sides[0] < 1 || sides[1] < 1 || sides[0] > INT_MAX || sides[1] > INT_MAX)
    return BAD_INPUT(error, "%s: the array's shape is %.*s); it must have one or two dimensions, and not be empty",
                     path, (int)strcspn(shape, ")"), shape);
  npy->rows = (int)sides[0];
  npy->columns = (int)sides[1];
  return STARSOLVE_OK;
}

starsolve_code npy_begin(const Lines *source, Npy *npy, starsolve_error *error) {
  unsigned char start[MAGIC_BYTES + 2], bytes[4] = {0};
  char header[MOST_HEADER] = "";
  const bool found = fread(start, sizeof start, 1, source->file) == 1 && memcmp(start, MAGIC, MAGIC_BYTES) == 0 &&
                     fread(bytes, start[MAGIC_BYTES] == 1 ? 2 : 4, 1, source->file) == 1;
  const size_t length = bytes[0] + 256U * bytes[1];
  if (!found || bytes[2] || bytes[3] || length >= sizeof header || fread(header, length, 1, source->file) != 1)
    return BAD_INPUT(error, "%s: this is neither UTF-8 text nor a whole .npy file", source->path);
  const char *type = value_of(header, "descr");
  const bool plain = strlen(type) > 3 && strchr("<>|=", type[0]) && strchr("1248", type[2]) && strchr("'\"", type[3]);
  if (!plain || !(strchr("iub", type[1]) || (type[1] == 'f' && type[2] >= '4')))
    return BAD_INPUT(error, "%s: the array's type is '%.*s'; it must be float32, float64, an integer or bool",
                     source->path, (int)strcspn(type, "'\""), type);
  *npy = (Npy){
      type[1], type[2] - '0', strchr("<>", type[0]) && type[0] != NATIVE, *value_of(header, "fortran_order") == 'T', 0,
      0};
  return parse_shape(source->path, value_of(header, "shape"), npy, error);
}

static double convert(const Npy *npy, const unsigned char *bytes) {
  const bool little = (NATIVE == '<') != npy->swapped;
  uint64_t bits = 0;
  for (int i = 0; i < npy->size; i++) bits = bits << CHAR_BIT | bytes[little ? npy->size - 1 - i : i];
  const int spare = 64 - CHAR_BIT * npy->size;
  if (npy->kind != 'f') return npy->kind == 'i' ? (double)((int64_t)(bits << spare) >> spare) : (double)bits;
  if (spare)
    return (union {
             uint32_t bits;
             float value;
           }){(uint32_t)bits}
        .value;
  return (union {
           uint64_t bits;
           double value;
         }){bits}
      .value;
}

starsolve_code npy_read(const Lines *source, const Npy *npy, double *values, size_t count, starsolve_error *error) {
  const size_t size = (size_t)npy->size;
  if (fread(values, size, count, source->file) != count)
    return BAD_INPUT(error, "%s: the file ends before its %d by %d entries do", source->path, npy->rows, npy->columns);
  if (npy->kind == 'f' && size == sizeof *values && !npy->swapped) return STARSOLVE_OK;
  /* From the end, as the values widen in place. */
  while (count--) values[count] = convert(npy, (const unsigned char *)values + count * size);
  return STARSOLVE_OK;
}

void npy_write_header(FILE *file, Npy npy) {
  char header[2 * ALIGNMENT] = "";
  append(header, sizeof header, "{'descr': '%c%c%d', 'fortran_order': %s, 'shape': (%d, %d), }",
         npy.size > 1 ? NATIVE : '|', npy.kind, npy.size, npy.by_columns ? "True" : "False", npy.rows, npy.columns);
  const int length = 2 * ALIGNMENT - MAGIC_BYTES - 4;
  put(file, "%s%c%c%c%c%-*s\n", MAGIC, 1, 0, length, 0, length - 1, header);
}
