#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "search/checkpoint.h"
#include "search/parts.h"

typedef struct {
  const char *path;
  Lineage lineage;
} Entry;

void parts_describe(const Lineage *lineage, char *text, size_t size) {
  *text = '\0';
  for (int level = lineage->splits; level-- > 0;)
    (void)snprintf(text + strlen(text), size - strlen(text), "%s%" PRIu32 " of %" PRIu32, *text ? " of " : "",
                   lineage->parts[level].number, lineage->parts[level].count);
}

/* How many splits the two have gone through alike. */
static int common_splits(const Lineage *a, const Lineage *b) {
  int level = 0;
  while (level < a->splits && level < b->splits && memcmp(&a->parts[level], &b->parts[level], sizeof(Part)) == 0)
    level++;
  return level;
}

static int in_tree_order(const void *left, const void *right) {
  const Lineage *a = &((const Entry *)left)->lineage, *b = &((const Entry *)right)->lineage;
  const int level = common_splits(a, b);
  if (level == a->splits || level == b->splits) return a->splits - b->splits;
  const Part *x = &a->parts[level], *y = &b->parts[level];
  if (x->split != y->split) return x->split < y->split ? -1 : 1;
  return (x->number > y->number) - (x->number < y->number);
}

static starsolve_code check_neighbours(const Entry *a, const Entry *b, starsolve_error *error) {
  const int level = common_splits(&a->lineage, &b->lineage);
  char part[256];
  parts_describe(&a->lineage, part, sizeof part);
  if (level == b->lineage.splits) return BAD_INPUT(error, "%s and %s are both part %s", a->path, b->path, part);
  if (level == a->lineage.splits)
    return BAD_INPUT(error, "%s is part %s, and was split again to give %s; leave out one or the other", a->path, part,
                     b->path);
  const Part *x = &a->lineage.parts[level], *y = &b->lineage.parts[level];
  if (x->split == y->split && x->count == y->count) return STARSOLVE_OK;
  return BAD_INPUT(error, "%s and %s come from different splits", a->path, b->path);
}

/* Consumes the entries that make up the parts of the split at `level` that the first of them went through. */
static starsolve_code cover(const Entry **next, const Entry *end, int level, starsolve_error *error) {
  Lineage wanted = (*next)->lineage;
  wanted.splits = level + 1;
  Part *part = &wanted.parts[level];
  for (part->number = 1; part->number <= part->count; part->number++) {
    if (*next == end || common_splits(&(*next)->lineage, &wanted) <= level) {
      char text[256];
      parts_describe(&wanted, text, sizeof text);
      return BAD_INPUT(error, "part %s is missing", text);
    }
    if ((*next)->lineage.splits == level + 1) {
      ++*next;
      continue;
    }
    const starsolve_code code = cover(next, end, level + 1, error);
    if (code) return code;
  }
  return STARSOLVE_OK;
}

/* Finds what the entries add up to. */
static starsolve_code check_cover(Entry *entries, int count, Lineage *whole, starsolve_error *error) {
  qsort(entries, (size_t)count, sizeof *entries, in_tree_order);
  for (int i = 1; i < count; i++) {
    const starsolve_code code = check_neighbours(&entries[i - 1], &entries[i], error);
    if (code) return code;
  }
  *whole = entries->lineage;
  whole->splits = count > 1 ? common_splits(whole, &entries[count - 1].lineage) : whole->splits - 1;
  const Entry *next = entries;
  return cover(&next, entries + count, whole->splits, error);
}

static starsolve_code absorb_part(Proof *proof, const Proof *part, bool first, const char *path,
                                  starsolve_error *error) {
  if (!part->lineage.splits) return BAD_INPUT(error, "%s: this checkpoint is not a part of a split", path);
  if (first) {
    proof->goal = part->goal;
    proof->lower_bound = part->lower_bound;
    proof->round.limit = part->round.limit;
    memcpy(proof->earlier, part->earlier, sizeof proof->earlier);
    proof->done = true;
  }
  if (part->goal != proof->goal || part->round.limit != proof->round.limit || part->lower_bound != proof->lower_bound)
    return BAD_INPUT(error, "%s comes from a different split, of another round", path);
  if (part->best != STARSOLVE_NONE) proof_offer(proof, part->solution, part->best, "checkpoint");
  proof->nodes += part->nodes;
  proof->round.nodes += part->round.nodes;
  proof->solutions += part->solutions;
  proof->done &= part->done;
  for (const Shelf *shelf = part->reserve.shelves; shelf < part->reserve.shelves + part->reserve.depths; shelf++)
    if (!reserve_add(&proof->reserve, shelf->moves, shelf->count)) return OUT_OF_MEMORY(error);
  return proof->code;
}

static starsolve_code read_part(Proof *proof, Entry *entry, bool first, starsolve_error *error) {
  Proof part;
  bool found = false;
  starsolve_code code = proof_open(&part, proof->problem, proof->options, error);
  if (!code) code = checkpoint_load(&part, entry->path, &found, error);
  if (!code && !found) code = BAD_INPUT(error, "%s: the part is missing or empty", entry->path);
  if (!code) code = absorb_part(proof, &part, first, entry->path, error);
  entry->lineage = part.lineage;
  proof_close(&part);
  return code;
}

/* The file that the merge replaces must be what was split, or an earlier merge, and no further on. */
static starsolve_code check_target(const Proof *proof, const char *path, starsolve_error *error) {
  Proof old;
  bool found = false;
  starsolve_code code = proof_open(&old, proof->problem, proof->options, error);
  if (!code) code = checkpoint_load(&old, path, &found, error);
  const int splits = proof->lineage.splits;
  if (!code && found && (old.lineage.splits != splits || common_splits(&old.lineage, &proof->lineage) != splits))
    code = BAD_INPUT(error, "%s is not what these parts were split from", path);
  if (!code && found && (old.lower_bound > proof->lower_bound || old.best < proof->best || old.nodes > proof->nodes))
    code = BAD_INPUT(error, "%s has got further than these parts; merge them into another file", path);
  proof_close(&old);
  return code;
}

starsolve_code parts_merge(Proof *proof, const char *const *parts, int count, const char *path,
                           starsolve_error *error) {
  Entry *entries = calloc((size_t)count, sizeof *entries);
  starsolve_code code = entries ? STARSOLVE_OK : OUT_OF_MEMORY(error);
  for (int i = 0; !code && i < count; i++) {
    entries[i].path = parts[i];
    code = read_part(proof, &entries[i], i == 0, error);
  }
  if (!code) code = check_cover(entries, count, &proof->lineage, error);
  free(entries);
  if (code) return code;
  if (proof->done) {
    proof->done = false;
    proof_end_round(proof);
  }
  code = proof->code ? proof->code : check_target(proof, path, error);
  return code ? code : checkpoint_write(proof, NULL, path, error);
}
