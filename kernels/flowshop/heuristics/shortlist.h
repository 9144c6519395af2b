/* Keeps the best `width` of a stream of children, by counting sorts that also lower the threshold for entry. */
#ifndef STARSOLVE_HEURISTICS_SHORTLIST_H
#define STARSOLVE_HEURISTICS_SHORTLIST_H

#include <float.h>
#include <stdint.h>
#include <string.h>

typedef struct {
  float rank; /* the lower the better */
  uint32_t child;
} Entry;

typedef struct {
  Entry *entries, *spare;
  uint32_t count, width;
  float threshold; /* a rank must be under this to have a chance */
} Shortlist;

static inline void shortlist_clear(Shortlist *list) {
  list->count = 0;
  list->threshold = FLT_MAX;
}

/* Sorts to within a bucket, and drops all but the first `width`. */
static inline void shortlist_trim(Shortlist *list) {
  enum { FEWEST_BUCKETS = 128, MOST_BUCKETS = 4096 };
  const uint32_t count = list->count, width = list->width;
  const uint32_t buckets = count < MOST_BUCKETS - FEWEST_BUCKETS ? count + FEWEST_BUCKETS : MOST_BUCKETS;
  Entry *entries = list->entries, *sorted = list->spare;
  float low = FLT_MAX, high = -FLT_MAX;
  for (uint32_t i = 0; i < count; i++) {
    low = entries[i].rank < low ? entries[i].rank : low;
    high = entries[i].rank > high ? entries[i].rank : high;
  }
  const float scale = high - low > 1e-9F ? (float)(buckets - 1) / (high - low) : 0;
  uint32_t starts[MOST_BUCKETS + 1];
  memset(starts, 0, (buckets + 1) * sizeof *starts);
  for (uint32_t i = 0; i < count; i++) starts[(int)((entries[i].rank - low) * scale) + 1]++;
  for (uint32_t bucket = 1; bucket < buckets; bucket++) starts[bucket] += starts[bucket - 1];
  for (uint32_t i = 0; i < count; i++) sorted[starts[(int)((entries[i].rank - low) * scale)]++] = entries[i];
  list->entries = sorted;
  list->spare = entries;
  if (count < width) return;
  list->count = width;
  list->threshold = sorted[width - 1].rank;
}

#endif
