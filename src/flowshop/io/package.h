/* The XML parts of a zipped Office document. */
#ifndef STARSOLVE_IO_PACKAGE_H
#define STARSOLVE_IO_PACKAGE_H

#include <zip.h>

#include "flowshop/io/reader.h"

typedef struct {
  Reader *reader;
  zip_t *archive;
  int64_t budget; /* of unzipped bytes */
} Package;

/* Names come without their namespace. `text` is what the element holds after its last child. Either may be NULL. */
typedef struct {
  starsolve_code (*start)(void *user, const char *element, const char **attributes);
  starsolve_code (*end)(void *user, const char *element, const char *text);
} PartHandlers;

starsolve_code package_open(Reader *r, const void *bytes, size_t size, Package *p);
void package_close(Package *p);
bool package_has(const Package *p, const char *part);
starsolve_code package_parse(Package *p, const char *part, PartHandlers handlers, void *user);
/* Empty if it is absent. */
const char *attribute(const char **attributes, const char *name);

#endif
