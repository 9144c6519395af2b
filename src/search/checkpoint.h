/* A proof in a file. docs/checkpoints.md gives the format. */
#ifndef STARSOLVE_CHECKPOINT_H
#define STARSOLVE_CHECKPOINT_H

#include "search/proof.h"

/* Replaces the file in one step, or not at all. The reserve must hold every open family. */
starsolve_code checkpoint_write(const Proof *proof, const char *path, starsolve_error *error);

/* Whether checkpoint_write could begin. */
starsolve_code checkpoint_probe(const char *path, starsolve_error *error);

/* Fills a freshly opened proof, unless the file does not exist. */
starsolve_code checkpoint_read(Proof *proof, const char *path, bool *found, starsolve_error *error);

#endif
