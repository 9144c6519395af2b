/* Mutates sample files and reads them. Each must be refused with a message, or give an instance that can be written
 * as well-formed JSON and SVG. Usage: fuzz [ROUNDS [SEED]] */
#include <expat.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <zip.h>

#include "base/random.h"
#include "base/support.h"
#include "starsolve/flowshop_io.h"

enum { CAPACITY = 1 << 14, DEFAULT_ROUNDS = 30000 };

static const char *const samples[] = {
    "3 2\n3 7 5\n8 4 0\n",
    "2 2 873654221 9 9\n54 83\n15 71\n3\n2\n1\t2\n3\t4\n5\t6\n",
    "number of jobs, number of machines :\r\n3 2 1 9 9\r\nprocessing times :\r\n3 7 5 8\r\n4 0\r\n",
    "Prose, 1978.\n instance car1\n4 2\n0 3 1 8\n0 7 1 4\n0 5 1 0\n0 1 1 1\n+++\n",
    "Week 12;;\nJob;Cut (min);Weld;Note\n;min;min\n\"Si\u00e8ge\";3,5;1.200,25;a\nDoor;7;4;b\nAll in minutes here\n",
    ",J1,J2,J3\nM1,0:30:00,1:00:00.5,0\nM2,0:01:00,12:00:00,0:00:01\n",
    "Job\t1\t2\n1\t3\t4\n2\t5\t6e1\n",
    "step,job,machine,time\n1,A,Cut,3\n2,A,Weld,4\n2,B,Weld,1\n1,B,Cut,5\n",
    "{\"name\": \"x\", \"jobs\": [\"a\", \"b\"], \"machines\": 3, \"times\": [[1, 2.5, 3], [4, 5, 6]]}",
    "[{\"job\": \"a\", \"Cut\": 1, \"Weld\": 2}, {\"job\": \"b\", \"Cut\": 3, \"Weld\": 4}]",
    "{\"instances\": [{\"J1\": {\"x\": 1}, \"J2\": {\"x\": 2}}, {\"job\": [\"a\"], \"x\": [1]}, [[[0, 1], [1, 2]]]]}",
};

static const struct {
  const char *name, *xml;
} parts[] = {
    {"xl/workbook.xml", "<w><sheet name='S' r:id='a'/></w>"},
    {"xl/_rels/workbook.xml.rels",
     "<r><Relationship Id='a' Type='/worksheet' Target='s'/><Relationship Type='/styles' Target='/xl/y'/>"
     "<Relationship Type='/sharedStrings' Target='t'/></r>"},
    {"xl/t", "<sst><si><t>Job</t></si><si><r><t>M</t></r><t>1</t><rPh><t>x</t></rPh></si></sst>"},
    {"xl/y",
     "<s><numFmt numFmtId='164' formatCode='[Red]\\ \"a\"[h]:mm'/><cellXfs><xf/><xf numFmtId='164'/></cellXfs></s>"},
    {"xl/s",
     "<w><row r='1'><c r='A1' t='s'><v>0</v></c><c t='s'><v>1</v></c><c t='inlineStr'><is><t>M2</t></is></c></row>"
     "<row><c t='str'><v>A</v></c><c r='B2' s='1'><v>0.25</v></c><c s='1'><v>1.5E-1</v></c></row></w>"},
};

static const char *const tokens[] = {"0",
                                     "1",
                                     "2",
                                     "9",
                                     " ",
                                     "\n",
                                     "\t",
                                     ",",
                                     ";",
                                     ".",
                                     ":",
                                     "-",
                                     "\"",
                                     "\\",
                                     "[",
                                     "]",
                                     "{",
                                     "}",
                                     "#",
                                     "e",
                                     "<",
                                     "&",
                                     "\r",
                                     "2147483647",
                                     "99999999999999999999",
                                     "1e-400",
                                     "1e308",
                                     ":59",
                                     "Total",
                                     "Machine",
                                     "Job",
                                     "min",
                                     "n/a",
                                     "null",
                                     "[]",
                                     "{}",
                                     "ZZZ",
                                     "\u00e9",
                                     "\ufeff",
                                     "\xef\xbf\xbf",
                                     "\xed\xa0\x80",
                                     "\xf7\xbf\xbf\xbf"};

typedef struct {
  char bytes[CAPACITY];
  size_t size;
} Buffer;

static uint64_t state = 1;
static Buffer input;

static void require(bool condition, const char *what) {
  if (condition) return;
  put(stderr, "failed: %s\ninput: %.*s\n", what, (int)input.size, input.bytes);
  exit(EXIT_FAILURE);
}

static size_t below(size_t bound) { return (size_t)random_below(&state, (int)bound); }

static void mutate(Buffer *b) {
  for (size_t edits = 1 + below(1 + below(6)); edits; edits--) {
    size_t at = below(b->size + 1);
    size_t removed = below(2) * below(1 + (below(8) || b->size - at < 2 ? b->size > at : b->size - at));
    char piece[64] = "";
    size_t kind = below(8);
    if (kind < 5) append(piece, sizeof piece, "%s", tokens[below(COUNT_OF(tokens))]);
    size_t from = below(b->size + 1);
    size_t added = kind == 5 ? below(b->size - from + 1) % sizeof piece : strlen(piece);
    if (kind == 5) memcpy(piece, b->bytes + from, added);
    if (kind == 6) piece[added++] = (char)below(256);
    memmove(b->bytes + at + added, b->bytes + at + removed, b->size - at - removed);
    memcpy(b->bytes + at, piece, added);
    b->size += added - removed;
    b->bytes[b->size] = '\0';
  }
}

static void set(Buffer *b, const char *text) {
  b->size = strlen(text);
  memcpy(b->bytes, text, b->size + 1);
}

/* Damage to the zip itself would only test its checksums, so most rounds damage a part first. */
static void make_workbook(void) {
  static Buffer contents[COUNT_OF(parts)];
  size_t victim = below(COUNT_OF(parts) + 1);
  zip_source_t *storage = zip_source_buffer_create(NULL, 0, 0, NULL);
  zip_t *archive = storage ? zip_open_from_source(storage, ZIP_TRUNCATE, NULL) : NULL;
  require(archive, "creating a zip");
  zip_source_keep(storage);
  for (size_t i = 0; i < COUNT_OF(parts); i++) {
    set(&contents[i], parts[i].xml);
    if (i == victim) mutate(&contents[i]);
    zip_source_t *source = zip_source_buffer(archive, contents[i].bytes, contents[i].size, 0);
    require(source && zip_file_add(archive, parts[i].name, source, 0) >= 0 &&
                !zip_set_file_compression(archive, i, ZIP_CM_STORE, 0),
            "adding to a zip");
  }
  require(zip_close(archive) == 0 && zip_source_open(storage) == 0, "closing a zip");
  zip_int64_t size = zip_source_read(storage, input.bytes, CAPACITY / 2);
  require(size > 0, "reading a zip");
  input.size = (size_t)size;
  zip_source_free(storage);
  if (victim == COUNT_OF(parts)) mutate(&input);
}

static void check_name(const char *name) {
  json_t *text = json_string(name);
  require(text, "names are UTF-8");
  json_decref(text);
}

static void check_instance(const starsolve_instance *instance) {
  starsolve_error error;
  require(!starsolve_flowshop_validate(&instance->shop, &error), "the instance is within the limits");
  check_name(instance->name);
  check_name(instance->layout);
  static Buffer list;
  static int order[STARSOLVE_MAX_JOBS];
  set(&list, below(2) ? "2,3,1" : "{\"order\": [2, 1]}");
  mutate(&list);
  /* A list without a separator would be taken for a path. */
  if (strpbrk(list.bytes, ", ")) {
    int64_t makespan = 0;
    require(starsolve_flowshop_read_order(instance, list.bytes, order, &error) ||
                !starsolve_flowshop_check(&instance->shop, order, &makespan, NULL, &error),
            "an accepted order is a permutation");
  }
  for (int job = 0; job < instance->shop.jobs; job++) order[job] = job;
  char *svg = NULL;
  size_t size = 0;
  FILE *file = open_memstream(&svg, &size);
  XML_Parser parser = XML_ParserCreate(NULL);
  require(file && parser && !starsolve_flowshop_write_gantt(file, instance, order, NULL, &error), "writing the chart");
  require(XML_Parse(parser, svg, (int)size, true) == XML_STATUS_OK, "the chart is well-formed");
  require(!starsolve_flowshop_write_schedule(file, instance, order, &error) && fclose(file) == 0,
          "writing the schedule");
  XML_ParserFree(parser);
  free(svg);
}

static bool read_input(void) {
  static Buffer choice;
  set(&choice, "2-3,Cut..Weld");
  mutate(&choice);
  starsolve_read_options options = {0};
  if (!below(4)) options.rows = (starsolve_rows)below(3);
  if (!below(8)) options.decimal = (starsolve_decimal)below(3);
  if (!below(8)) options.round_to = below(2) ? "0.25" : tokens[below(COUNT_OF(tokens))];
  if (!below(8)) *(below(2) ? &options.jobs : &options.machines) = below(2) ? "2-1" : choice.bytes;
  starsolve_instances list;
  starsolve_error error = {""};
  starsolve_code code = starsolve_flowshop_parse("sample", input.bytes, input.size, &options, &list, &error);
  require(code ? code == STARSOLVE_BAD_INPUT && *error.message : list.count > 0, "an instance or a message");
  for (int i = 0; i < list.count; i++) check_instance(&list.instances[i]);
  starsolve_instances_free(&list);
  return !code;
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? whole_number(argv[1]) : DEFAULT_ROUNDS;
  if (argc > 2) state = (uint64_t)whole_number(argv[2]);
  int accepted[COUNT_OF(samples) + 1] = {0};
  for (int round = 0; round < rounds; round++) {
    int sample = round % COUNT_OF(accepted);
    if (sample == COUNT_OF(samples)) {
      make_workbook();
    } else {
      set(&input, samples[sample]);
      mutate(&input);
    }
    accepted[sample] += read_input();
  }
  for (int i = 0; i < COUNT_OF(accepted); i++) {
    put(stdout, "sample %d: %d accepted\n", i, accepted[i]);
    require(accepted[i] > 0, "some mutations of each sample are still readable");
  }
  return EXIT_SUCCESS;
}
