#include "runtime/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "base/lines.h"
#include "runtime/quota.h"

/* A mapping starts with its size. */
enum { HEADER_BYTES = 4096, ALWAYS_FITS = 1 << 24 };

static double available_bytes(void) {
  static const char label[] = "MemAvailable:";
  double bytes = quota_bytes("");
  struct rlimit limit;
  if (getrlimit(RLIMIT_AS, &limit) == 0) bytes = fmin(bytes, (double)limit.rlim_cur);
  Lines lines;
  starsolve_error unknown; /* then mmap decides */
  if (lines_open(&lines, "/proc/meminfo", &unknown)) return bytes;
  while (!lines_next(&lines, &unknown) && lines.text)
    if (strncmp(lines.text, label, strlen(label)) == 0)
      bytes = fmin(bytes, 1024 * strtod(lines.text + strlen(label), NULL));
  lines_close(&lines);
  return bytes;
}

static void append_size(starsolve_error *error, const char *before, double bytes) {
  const char *prefix = "kMGTPE";
  for (bytes /= 1000; bytes >= 999.5 && prefix[1]; prefix++) bytes /= 1000;
  append(error->message, sizeof error->message, "%s%.3g %cB", before, bytes, *prefix);
}

starsolve_code memory_check(double bytes, starsolve_error *error, const char *format, ...) {
  const char *given = getenv("STARSOLVE_MEMORY");
  if (!given && bytes <= ALWAYS_FITS) return STARSOLVE_OK;
  if (given && whole_number(given) < 0)
    return BAD_INPUT(error, "STARSOLVE_MEMORY is '%.100s'; it must be a whole number of megabytes", given);
  const double available = given ? 1e6 * whole_number(given) : available_bytes();
  if (bytes <= available) return STARSOLVE_OK;
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
  append_size(error, " needs ", bytes);
  append_size(error, given ? " of memory, and STARSOLVE_MEMORY allows " : " of memory, and this machine has ",
              available);
  append(error->message, sizeof error->message, "%s", given ? "" : " available");
  return STARSOLVE_BAD_INPUT;
}

void *memory_map(size_t bytes) {
  const size_t size = HEADER_BYTES + bytes;
  char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return NULL;
  (void)madvise(memory, size, MADV_HUGEPAGE); /* only advice */
  memcpy(memory, &size, sizeof size);
  return memory + HEADER_BYTES;
}

void memory_unmap(void *memory) {
  if (!memory) return;
  char *start = (char *)memory - HEADER_BYTES;
  size_t size = 0;
  memcpy(&size, start, sizeof size);
  (void)munmap(start, size); /* fails only for what was not mapped */
}
