#include "base/support.h"

#include <errno.h>
#include <limits.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

struct starsolve_arena {
  Arena *next;
  max_align_t data[];
};

void *arena_allocate(Arena **memory, int count, size_t size) {
  Arena *block = calloc(1, sizeof *block + (size_t)count * size);
  if (!block) return NULL;
  block->next = *memory;
  *memory = block;
  return block->data;
}

char *arena_print(Arena **memory, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = NULL;
  int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  if (length < 0) return NULL;
  char *copy = arena_allocate(memory, length + 1, 1);
  if (copy) memcpy(copy, text, (size_t)length + 1);
  free(text);
  return copy;
}

void arena_free(Arena **memory) {
  while (*memory) {
    Arena *next = (*memory)->next;
    free(*memory);
    *memory = next;
  }
}

void *grow(void *array, int count, int *capacity, size_t size) {
  if (count < *capacity) return array;
  int wanted = 2 * count + 16;
  void *larger = reallocarray(array, (size_t)wanted, size);
  if (larger) *capacity = wanted;
  return larger;
}

int whole_number(const char *text) {
  if (!*text || text[strspn(text, "0123456789")]) return -1;
  long long value = strtoll(text, NULL, 10);
  return value > INT_MAX ? INT_MAX : (int)value;
}

void append(char *text, size_t size, const char *format, ...) {
  size_t used = strlen(text);
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(text + used, size - used, format, arguments);
  va_end(arguments);
  if (length >= 0 && (size_t)length < size - used) return;
  size_t end = strlen(text);
  while (end > used && (unsigned char)text[end - 1] >= 0x80) end--;
  text[end] = '\0';
}

size_t character_bytes(const char *text) {
  size_t bytes = 1;
  while (((unsigned char)text[bytes] & 0xc0) == 0x80) bytes++;
  return bytes;
}

/* The bytes of the blank or control character that starts `text`, or 0. XML forbids the last two wide ones. */
static size_t blank_length(const char *text) {
  static const char *const wide[] = {"\u2007", "\u2009", "\u200b",       "\u202f",
                                     "\u3000", "\ufeff", "\xef\xbf\xbe", "\xef\xbf\xbf"};
  const unsigned char *bytes = (const unsigned char *)text;
  if (bytes[0] < 0x80) return bytes[0] <= ' ' || bytes[0] == 0x7f;
  if (bytes[0] == 0xc2 && bytes[1] >= 0x80 && bytes[1] <= 0xa0) return 2;
  /* iconv lets code points past the end of Unicode through. */
  if (bytes[0] > 0xf4 || (bytes[0] == 0xf4 && bytes[1] >= 0x90)) return character_bytes(text);
  for (int i = 0; i < COUNT_OF(wide); i++)
    if (strncmp(text, wide[i], 3) == 0) return 3;
  return 0;
}

void tidy_text(char *text) {
  char *end = text;
  bool gap = false;
  for (const char *next = text; *next;) {
    size_t blank = blank_length(next);
    if (blank) {
      next += blank;
      gap = end > text;
      continue;
    }
    if (gap) *end++ = ' ';
    gap = false;
    *end++ = *next++;
  }
  *end = '\0';
}

void put(FILE *file, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  (void)vfprintf(file, format, arguments);
  va_end(arguments);
}

starsolve_code finish_writing(FILE *file, starsolve_error *error) {
  if (fflush(file) != 0 || ferror(file)) return FAILURE(error, "cannot write: %s", strerror(errno));
  return STARSOLVE_OK;
}
