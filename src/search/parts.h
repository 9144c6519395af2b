/* Splits the round of a checkpoint into parts that run on their own, and merges them again.
 *
 * The parts of a split hold each of its open subtrees once. Only the first inherits the counts, so the sums over all
 * parts are those of the whole. A part that runs out of families is done, but leaves the bound where it was. */
#ifndef STARSOLVE_PARTS_H
#define STARSOLVE_PARTS_H

#include "search/proof.h"

/* Writes `path`.1 to `path`.`count`, or none of them. The proof must be prepared, and loses its families. */
starsolve_code parts_split(Proof *proof, const char *path, int count, starsolve_error *error);

/* Fills a freshly opened proof from every part of one split, or the parts of those in turn, and writes it to `path`.
 * The round ends if all are done. */
starsolve_code parts_merge(Proof *proof, const char *const *parts, int count, const char *path, starsolve_error *error);

/* Such as "2 of 8", or "1 of 3 of 2 of 8". Empty for a whole proof. */
void parts_describe(const Lineage *lineage, char *text, size_t size);

#endif
