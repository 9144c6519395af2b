/* Small tools for memory and text. */
#ifndef STARSOLVE_SUPPORT_H
#define STARSOLVE_SUPPORT_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

#define TRY(call)                     \
  do {                                \
    starsolve_code try_code = (call); \
    if (try_code) return try_code;    \
  } while (0)

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

/* Zeroed memory that is freed all at once. An empty arena is NULL. Both return NULL when memory runs out. */
typedef struct starsolve_arena Arena;
void *arena_allocate(Arena **memory, int count, size_t size);
__attribute__((format(printf, 2, 3))) char *arena_print(Arena **memory, const char *format, ...);
void arena_free(Arena **memory);

/* Makes room for one more item in a malloc'ed array. Returns the array, or NULL with the old one intact. */
void *grow(void *array, int count, int *capacity, size_t size);

/* The value of a string of digits, at most INT_MAX; or -1 for any other string. */
int whole_number(const char *text);

/* Appends to a string, and drops whole characters that do not fit. */
__attribute__((format(printf, 3, 4))) void append(char *text, size_t size, const char *format, ...);

/* Of the UTF-8 character that starts `text`. */
size_t character_bytes(const char *text);
/* Turns each run of blanks and control characters in UTF-8 text into one space, and trims the ends. */
void tidy_text(char *text);

/* A failed write leaves the stream's error flag set, which finish_writing reports. */
__attribute__((format(printf, 2, 3))) void put(FILE *file, const char *format, ...);
starsolve_code finish_writing(FILE *file, starsolve_error *error);

#endif
