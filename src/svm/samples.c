/* A line of LIBSVM's layout is a label, then INDEX:VALUE for each feature that is not zero. */
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/lines.h"
#include "svm/svm.h"

enum { MAX_ENTRIES = 1 << 29 };
static const double LARGEST_VALUE = 1e100; /* sums of squares must stay finite */
static const char BLANKS[] = " \t";

typedef struct {
  int index;
  double value;
} Entry;

typedef struct {
  Lines lines;
  SvmSamples *samples;
  Entry *row;
  int row_capacity, entries, largest_index;
  int sample_capacity, entry_capacity;
} Reader;

static bool parse_number(const char *text, double *value) {
  char *end = NULL;
  *value = strtod(text, &end);
  return end > text && !*end && fabs(*value) <= LARGEST_VALUE;
}

static starsolve_code read_entry(Reader *r, char *word, Entry *entry, starsolve_error *error) {
  char *colon = strchr(word, ':');
  if (!colon) return BAD_LINE(&r->lines, error, "expected INDEX:VALUE, not '%.40s'", word);
  *colon = '\0';
  entry->index = whole_number(word);
  if (entry->index < 0 || entry->index == INT_MAX)
    return BAD_LINE(&r->lines, error, "the index '%.40s' is not a whole number from 0 to %d", word, INT_MAX - 1);
  if (parse_number(colon + 1, &entry->value)) return STARSOLVE_OK;
  return BAD_LINE(&r->lines, error, "feature %s is '%.40s', which is not a number from -1e100 to 1e100%s", word,
                  colon + 1, strchr(colon + 1, ',') ? "; decimals take a point, and blanks part the features" : "");
}

static int by_index(const void *a, const void *b) {
  return (((const Entry *)a)->index > ((const Entry *)b)->index) -
         (((const Entry *)a)->index < ((const Entry *)b)->index);
}

/* Leaves the array as it was when memory runs out. */
static bool resize(void *address, int count, size_t size) {
  void *array = NULL;
  memcpy(&array, address, sizeof array);
  array = reallocarray(array, (size_t)count, size);
  if (array) memcpy(address, &array, sizeof array);
  return array;
}

static starsolve_code make_room(Reader *r, int entries, starsolve_error *error) {
  SvmSamples *s = r->samples;
  if (entries > MAX_ENTRIES - r->entries - s->count)
    return BAD_LINE(&r->lines, error, "a file can have only %d labels and features in all", MAX_ENTRIES);
  if (s->count + 2 > r->sample_capacity) {
    const int n = r->sample_capacity = 2 * s->count + 1024;
    if (!resize(&s->labels, n, sizeof(double)) || !resize(&s->lines, n, sizeof(long)) ||
        !resize(&s->starts, n, sizeof(int)))
      return OUT_OF_MEMORY(error);
  }
  if (r->entries + entries >= r->entry_capacity) {
    const int n = r->entry_capacity = 2 * (r->entries + entries) + 1024;
    if (!resize(&s->columns, n, sizeof(int)) || !resize(&s->values, n, sizeof(double))) return OUT_OF_MEMORY(error);
  }
  return STARSOLVE_OK;
}

static starsolve_code add_sample(Reader *r, double label, int count, starsolve_error *error) {
  SvmSamples *s = r->samples;
  TRY(make_room(r, count, error));
  s->labels[s->count] = label + 0; /* not minus zero */
  s->lines[s->count] = r->lines.number;
  s->starts[s->count++] = r->entries;
  for (const Entry *e = r->row; e < r->row + count; e++) {
    if (e > r->row && e->index == e[-1].index) return BAD_LINE(&r->lines, error, "feature %d is given twice", e->index);
    if (e->value == 0) continue;
    if (e->index > r->largest_index) r->largest_index = e->index;
    s->columns[r->entries] = e->index;
    s->values[r->entries++] = e->value;
  }
  s->starts[s->count] = r->entries;
  return STARSOLVE_OK;
}

static starsolve_code read_line(Reader *r, starsolve_error *error) {
  char *rest = NULL;
  *strchrnul(r->lines.text, '#') = '\0';
  char *word = strtok_r(r->lines.text, BLANKS, &rest);
  if (!word) return STARSOLVE_OK;
  double label = 0;
  if (!parse_number(word, &label))
    return BAD_LINE(&r->lines, error, "'%.40s' is not a numeric label; a line is LABEL INDEX:VALUE INDEX:VALUE ...",
                    word);
  int count = 0;
  bool sorted = true;
  while ((word = strtok_r(NULL, BLANKS, &rest))) {
    if (*word == 'q' && strncmp(word, "qid:", 4) == 0) continue;
    Entry *row = grow(r->row, count, &r->row_capacity, sizeof *row);
    if (!row) return OUT_OF_MEMORY(error);
    r->row = row;
    TRY(read_entry(r, word, &row[count], error));
    sorted = sorted && (count == 0 || row[count - 1].index < row[count].index);
    count++;
  }
  if (!sorted) qsort(r->row, (size_t)count, sizeof *r->row, by_index);
  return add_sample(r, label, count, error);
}

/* Hashed features have indexes far apart, so only those that occur get a column. */
static starsolve_code number_columns(const Reader *r, starsolve_error *error) {
  SvmSamples *s = r->samples;
  const size_t words = (size_t)r->largest_index / 64 + 1;
  uint64_t *occurs = calloc(words, sizeof *occurs);
  int *before = calloc(words, sizeof *before);
  if (occurs && before) {
    for (int e = 0; e < r->entries; e++) occurs[s->columns[e] / 64] |= UINT64_C(1) << s->columns[e] % 64;
    for (size_t word = 0; word < words; word++)
      if (occurs[word]) s->features = (before[word] = s->features) + __builtin_popcountll(occurs[word]);
    s->indexes = calloc((size_t)s->features + 1, sizeof *s->indexes);
  }
  for (int e = 0; occurs && before && s->indexes && e < r->entries; e++) {
    const int index = s->columns[e];
    s->columns[e] = before[index / 64] + __builtin_popcountll(occurs[index / 64] & ((UINT64_C(1) << index % 64) - 1));
    s->indexes[s->columns[e]] = index;
  }
  free(occurs);
  free(before);
  return s->indexes ? STARSOLVE_OK : OUT_OF_MEMORY(error);
}

static starsolve_code read_lines(Reader *r, starsolve_error *error) {
  for (;;) {
    TRY(lines_next(&r->lines, error));
    if (!r->lines.text) break;
    TRY(read_line(r, error));
  }
  return r->samples->count ? number_columns(r, error) : BAD_INPUT(error, "%s: there is no sample", r->lines.path);
}

starsolve_code svm_read_samples(const char *path, SvmSamples *samples, starsolve_error *error) {
  Reader reader = {.samples = samples};
  *samples = (SvmSamples){0};
  TRY(lines_open(&reader.lines, path, error));
  samples->path = reader.lines.path;
  const starsolve_code code = read_lines(&reader, error);
  lines_close(&reader.lines);
  free(reader.row);
  return code;
}

void svm_samples_free(SvmSamples *s) {
  free(s->labels);
  free(s->lines);
  free(s->starts);
  free(s->columns);
  free(s->values);
  free(s->indexes);
  *s = (SvmSamples){0};
}
