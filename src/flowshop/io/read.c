/* The entry points of reading: tells the formats apart by their content, and names the instances. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "flowshop/io/reader.h"

enum { SAMPLE_LINES = 100 };

static const struct {
  char separator;
  const char *format;
} dialects[] = {{'\t', "TSV"}, {';', "CSV with semicolons"}, {',', "CSV"}};

/* The numbers in rows of at least `width` cells, of which at most `words` are no numbers. */
static int count_numbers(const Grid *g, int width, int words) {
  int count = 0;
  for (int i = 0; i < g->row_count && g->rows[i].line <= SAMPLE_LINES; i++)
    if (g->rows[i].width >= width && g->rows[i].filled - g->rows[i].numbers <= words) count += g->rows[i].numbers;
  return count;
}

/* The right separator is the one that leaves most numbers standing alone. Gives -1 for blanks. */
static starsolve_code find_dialect(Reader *r, const char *text, const Grid *words, int *dialect) {
  size_t size = 0;
  for (int line = 0; line < SAMPLE_LINES && text[size]; size++) line += text[size] == '\n';
  int most = 0;
  *dialect = -1;
  for (int i = 0; i < COUNT_OF(dialects); i++) {
    Grid sample = {0};
    starsolve_code code = split_fields(r, text, size, dialects[i].separator, &sample);
    int numbers = count_numbers(&sample, 2, sample.width);
    grid_free(&sample);
    if (code) return code;
    if (numbers > most) {
      most = numbers;
      *dialect = i;
    }
  }
  if (!strpbrk(text, "\t;") && count_numbers(words, 3, 1) > most) *dialect = -1;
  return STARSOLVE_OK;
}

static starsolve_code read_grids(Reader *r, const char *text, Grid *g) {
  TRY(split_words(r, text, g));
  if (words_have_size_line(g)) return read_benchmarks(r, g);
  int dialect = -1;
  TRY(find_dialect(r, text, g, &dialect));
  if (dialect >= 0) {
    r->format = dialects[dialect].format;
    r->points_may_group = dialects[dialect].separator != ',';
    grid_free(g);
    TRY(split_fields(r, text, strlen(text), dialects[dialect].separator, g));
    if (g->stray_quote) return REFUSE(r, g->stray_quote, "a quote opens here and is not closed at the end of its cell");
    if (fields_have_size_line(g)) return read_benchmarks(r, g);
  }
  if (!reader_wants(r, NULL)) return STARSOLVE_OK;
  return read_table(r, g, NULL);
}

static starsolve_code read_bytes(Reader *r, const char *bytes, size_t size) {
  TRY(check_bytes(r, size));
  if (size >= 4 && memcmp(bytes, "PK\3\4", 4) == 0) return read_workbook(r, bytes, size);
  if (size >= 4 && memcmp(bytes, "\xd0\xcf\x11\xe0", 4) == 0)
    return REFUSE(r, 0, "this is an old .xls workbook or one with a password; save it as plain .xlsx or CSV");
  char *text = NULL;
  TRY(decode_text(r, bytes, size, &text));
  const char *start = text + strspn(text, " \t\n");
  if (!*start) return REFUSE(r, 1, "the file is empty");
  const char *extension = strrchr(r->path, '.');
  /* A title or a column's name may start with a bracket too. */
  bool array = *start == '[' && !isalpha((unsigned char)start[1]);
  if (*start == '{' || array || (extension && strcasecmp(extension, ".json") == 0)) return read_json(r, text);
  Grid g = {0};
  starsolve_code code = read_grids(r, text, &g);
  grid_free(&g);
  return code;
}

/* The file's name without folder and extension, as valid text. */
static char *file_stem(const Reader *r, Arena **memory) {
  char *stem = arena_print(memory, "%s", basename(r->path));
  if (!stem) return NULL;
  char *dot = strrchr(stem, '.');
  if (dot && dot > stem) *dot = '\0';
  starsolve_error ignored;
  Reader check = {.path = r->path, .error = &ignored};
  char *text = NULL;
  if (decode_text(&check, stem, strlen(stem), &text))
    for (char *byte = stem; *byte; byte++)
      if (!isascii(*byte)) *byte = '?';
  arena_free(&check.scratch);
  tidy_text(stem);
  return stem;
}

static starsolve_code name_instances(Reader *r) {
  starsolve_instances *list = r->list;
  r->part = NULL;
  if (!list->count && r->options.instance)
    return REFUSE(r, 0, "there is no instance '%s'; the file has %d%s%s", r->options.instance, r->seen,
                  *r->seen_names ? ": " : "", r->seen_names);
  if (!list->count) return REFUSE(r, 0, "there are no processing times");
  const char *stem = file_stem(r, &list->memory);
  if (!stem) return OUT_OF_MEMORY(r->error);
  for (int i = 0; i < list->count; i++) {
    const char **name = &list->instances[i].name;
    int position = r->options.instance ? whole_number(r->options.instance) : i + 1;
    if (!*name) *name = r->seen == 1 ? stem : arena_print(&list->memory, "%s-%d", stem, position);
    if (!*name) return OUT_OF_MEMORY(r->error);
  }
  return STARSOLVE_OK;
}

static Reader reader_start(const char *path, const starsolve_read_options *options, starsolve_instances *list,
                           starsolve_error *error) {
  *list = (starsolve_instances){0};
  Reader r = {.path = path, .list = list, .error = error};
  if (options) r.options = *options;
  return r;
}

static starsolve_code reader_end(Reader *r, starsolve_code code) {
  if (!code) code = name_instances(r);
  arena_free(&r->scratch);
  if (code) starsolve_instances_free(r->list);
  return code;
}

/* Goes through text, so that the options that choose jobs and machines apply as they do to a file. */
static starsolve_code read_taillard(Reader *r, const starsolve_recipe *recipe) {
  char *text = NULL;
  size_t size = 0;
  FILE *file = open_memstream(&text, &size);
  if (!file) return OUT_OF_MEMORY(r->error);
  starsolve_code code = starsolve_flowshop_write_generated(file, recipe, STARSOLVE_FORMAT_TAILLARD, r->error);
  if (fclose(file) != 0 && !code) code = OUT_OF_MEMORY(r->error);
  r->options.rows = STARSOLVE_ROWS_AUTO;
  r->options.encoding = NULL;
  r->format = "generated from its seed";
  if (!code) code = read_bytes(r, text, size);
  free(text);
  return code;
}

starsolve_code starsolve_flowshop_read(const char *source, const starsolve_read_options *options,
                                       starsolve_instances *list, starsolve_error *error) {
  Reader r = reader_start(source, options, list, error);
  starsolve_recipe recipe;
  if (starsolve_taillard_recipe(source, &recipe)) return reader_end(&r, read_taillard(&r, &recipe));
  if (strncasecmp(source, "ta", 2) == 0 && whole_number(source + 2) >= 0 && access(source, F_OK) != 0)
    return REFUSE(&r, 0, "there is no such file, and Taillard's instances are ta001 to ta120");
  const char *bytes = NULL;
  size_t size = 0;
  starsolve_code code = load_bytes(&r, &bytes, &size);
  return reader_end(&r, code ? code : read_bytes(&r, bytes, size));
}

starsolve_code starsolve_flowshop_parse(const char *name, const void *bytes, size_t size,
                                        const starsolve_read_options *options, starsolve_instances *list,
                                        starsolve_error *error) {
  Reader r = reader_start(name, options, list, error);
  return reader_end(&r, read_bytes(&r, bytes, size));
}

void starsolve_instances_free(starsolve_instances *list) {
  arena_free(&list->memory);
  free(list->instances);
  *list = (starsolve_instances){0};
}
