#ifndef STARSOLVE_ADMM_JSON_FILE_H
#define STARSOLVE_ADMM_JSON_FILE_H

#include <jansson.h>

#include "starsolve/base.h"

/* Reads a file that holds one object, with every number as a real. # and // start comments. "-" is standard input, and
 * `name` becomes what messages call the file. On success the caller releases `object`. */
starsolve_code json_file_read(const char *path, const char **name, json_t **object, starsolve_error *error);

#endif
