#include "flowshop/io/package.h"

#include <expat.h>
#include <string.h>

enum { CHUNK_BYTES = 1 << 16, MAX_TEXT_BYTES = 1024 };

starsolve_code package_open(Reader *r, const void *bytes, size_t size, Package *p) {
  *p = (Package){.reader = r, .budget = STARSOLVE_MAX_UNZIPPED_BYTES};
  zip_error_t problem;
  zip_error_init(&problem);
  zip_source_t *source = zip_source_buffer_create(bytes, size, 0, &problem);
  if (source) p->archive = zip_open_from_source(source, ZIP_RDONLY, &problem);
  starsolve_code code = STARSOLVE_OK;
  if (!p->archive) {
    zip_source_free(source);
    code = REFUSE(r, 0, "the workbook is damaged: %s", zip_error_strerror(&problem));
  }
  zip_error_fini(&problem);
  return code;
}

void package_close(Package *p) { zip_discard(p->archive); }

bool package_has(const Package *p, const char *part) { return zip_name_locate(p->archive, part, ZIP_FL_NOCASE) >= 0; }

static const char *local_name(const char *name) {
  const char *colon = strrchr(name, ':');
  return colon ? colon + 1 : name;
}

const char *attribute(const char **attributes, const char *name) {
  for (; *attributes; attributes += 2)
    if (strcmp(local_name(attributes[0]), name) == 0) return attributes[1];
  return "";
}

typedef struct {
  PartHandlers handlers;
  void *user;
  starsolve_code code;
  char text[MAX_TEXT_BYTES];
} Parse;

static void XMLCALL on_start(void *data, const char *element, const char **attributes) {
  Parse *state = data;
  *state->text = '\0';
  if (!state->code && state->handlers.start)
    state->code = state->handlers.start(state->user, local_name(element), attributes);
}

static void XMLCALL on_end(void *data, const char *element) {
  Parse *state = data;
  if (!state->code && state->handlers.end)
    state->code = state->handlers.end(state->user, local_name(element), state->text);
  *state->text = '\0';
}

static void XMLCALL on_text(void *data, const char *text, int length) {
  Parse *state = data;
  append(state->text, sizeof state->text, "%.*s", length, text);
}

static starsolve_code refuse_size(const Package *p) {
  return REFUSE(p->reader, 0, "unzipped, the workbook is over the limit of %d MiB", STARSOLVE_MAX_UNZIPPED_BYTES >> 20);
}

static starsolve_code feed(Package *p, const char *part, zip_file_t *file, XML_Parser parser, const Parse *state) {
  for (zip_int64_t count = 1; count > 0;) {
    char chunk[CHUNK_BYTES];
    count = zip_fread(file, chunk, sizeof chunk);
    if (count < 0) return REFUSE(p->reader, 0, "the workbook is damaged: %s: %s", part, zip_file_strerror(file));
    p->budget -= count;
    if (p->budget < 0) return refuse_size(p);
    bool parsed = XML_Parse(parser, chunk, (int)count, count == 0) == XML_STATUS_OK;
    if (state->code) return state->code;
    if (!parsed)
      return REFUSE(p->reader, 0, "the workbook is damaged: %s: %s", part, XML_ErrorString(XML_GetErrorCode(parser)));
  }
  return STARSOLVE_OK;
}

starsolve_code package_parse(Package *p, const char *part, PartHandlers handlers, void *user) {
  zip_stat_t status;
  if (zip_stat(p->archive, part, ZIP_FL_NOCASE, &status) == 0 && status.size > (zip_uint64_t)p->budget)
    return refuse_size(p);
  zip_file_t *file = zip_fopen(p->archive, part, ZIP_FL_NOCASE);
  if (!file) return REFUSE(p->reader, 0, "the workbook is damaged: %s: %s", part, zip_strerror(p->archive));
  Parse state = {.handlers = handlers, .user = user};
  XML_Parser parser = XML_ParserCreate(NULL);
  starsolve_code code = STARSOLVE_OK;
  if (parser) {
    XML_SetUserData(parser, &state);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    code = feed(p, part, file, parser, &state);
    XML_ParserFree(parser);
  } else {
    code = OUT_OF_MEMORY(p->reader->error);
  }
  (void)zip_fclose(file); /* repeats the error of a read */
  return code;
}
