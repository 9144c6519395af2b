/* A proof in a file. docs/checkpoints.md gives the format. */
#ifndef STARSOLVE_CHECKPOINT_H
#define STARSOLVE_CHECKPOINT_H

#include "search/proof.h"

/* Open families that are not in the reserve, and may be too many to hold at once. */
typedef struct MoreFamilies MoreFamilies;
struct MoreFamilies {
  uint64_t count;
  Shelf (*next)(MoreFamilies *more); /* empty after the last */
};

/* Replaces the file in one step, or not at all. The reserve and `more`, if any, must hold every open family. */
starsolve_code checkpoint_write(const Proof *proof, MoreFamilies *more, const char *path, starsolve_error *error);

/* Whether checkpoint_write could begin. */
starsolve_code checkpoint_probe(const char *path, starsolve_error *error);

/* Fills a freshly opened proof, unless the file does not exist. */
starsolve_code checkpoint_load(Proof *proof, const char *path, bool *found, starsolve_error *error);

/* The same, and makes it ready to go on. */
starsolve_code checkpoint_read(Proof *proof, const char *path, bool *found, starsolve_error *error);

#endif
