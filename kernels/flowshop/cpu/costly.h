/* Dominance and the two-machine bound, for the children that the one-machine bound has left. */
#ifndef STARSOLVE_CPU_COSTLY_H
#define STARSOLVE_CPU_COSTLY_H

#include "kernels/flowshop/cpu/bound.h"
#include "kernels/flowshop/cpu/memory.h"
/* The operators need the lanes. */
#include "kernels/flowshop/bounds/slack.h"
#include "kernels/flowshop/bounds/two_machine.h"

/* A job that is unscheduled in some lane has a record of these rows, then its child's front and back by machine. */
enum { RECORD_BOUNDS /* by side */, RECORD_MEMBER = 2 /* all ones where unscheduled */, RECORD_EDGES };

typedef struct {
  Lanes *record_of[MAX_JOBS]; /* NULL for a job that no lane has */
  Lanes *records;             /* in the order of the children's jobs */
  Lanes *paths;               /* [position][through this job, longest through an earlier one] */
  Memory memory;
} Costly;

static inline bool costly_open(Costly *costly, const Tables *tables) {
  const Shop *shop = tables->shop;
  if (!shop->pair_count) return true;
  costly->records = lanes_allocate((size_t)shop->jobs * (RECORD_EDGES + 2 * (size_t)shop->machines));
  costly->paths = lanes_allocate((size_t)shop->jobs * 2);
  return costly->records && costly->paths && (!shop->dominance || memory_open(&costly->memory, tables));
}

static inline void costly_close(Costly *costly) {
  free(costly->records);
  free(costly->paths);
  memory_close(&costly->memory);
}

OPERATOR Mask mask_or(Mask a, Mask b) { return a | b; }

/* The lanes that still have a child on each side that may be chosen. */
OPERATOR Mask open_lanes(const Children *children, const bool both) {
  const Mask all = lanes_equal((Lanes){0}, (Lanes){0});
  Mask no_front = all, no_back = all;
  for (int i = 0; i < children->count; i++) {
    no_front = mask_and_not(no_front, children->alive[FRONT][i]);
    no_back = mask_and_not(no_back, children->alive[BACK][i]);
  }
  return mask_and_not(both ? mask_and_not(all, no_back) : all, no_front);
}

/* A child's bound begins as its one-machine bound, or as the largest time if it is no child. */
OPERATOR void fill_records(const Tables *tables, const Lanes *block, const Children *children, Costly *restrict costly,
                           Mask open, const bool both) {
  const int m = tables->machines;
  const Lanes *front = block, *back = block + tables->rows.back, *work = block + tables->rows.work;
  const Lanes ones = lanes_all(~0U);
  memset(costly->record_of, 0, (size_t)tables->shop->jobs * sizeof(Lanes *));
  for (int i = 0; i < children->count; i++) {
    const Mask member = mask_and(set_has_job(block + tables->rows.jobs, children->jobs[i]), open);
    if (!mask_bits(member)) continue;
    const uint32_t *times = tables->by_job + children->jobs[i] * m;
    Lanes *restrict record = costly->record_of[children->jobs[i]] = costly->records + i * (RECORD_EDGES + 2 * m);
    Lanes left[2] = {{0}, {0}}, bound[2] = {{0}, {0}};
    for (int k = 0, l = m - 1; k < m; k++, l--) {
      record[RECORD_EDGES + k] = left[FRONT] = leave_machine(left[FRONT], front[k], lanes_splat(times[k]));
      if (!both) continue;
      record[RECORD_EDGES + m + l] = left[BACK] = leave_machine(left[BACK], back[k], lanes_splat(times[l]));
      bound[FRONT] = lanes_add_max(left[FRONT], work[k] - lanes_splat(times[k]) + back[l], bound[FRONT]);
      bound[BACK] = lanes_add_max(left[BACK], work[l] - lanes_splat(times[l]) + front[l], bound[BACK]);
    }
    for (int side = FRONT; side <= BACK; side++)
      record[RECORD_BOUNDS + side] = lanes_select(children->alive[side][i], bound[side], ones);
    record[RECORD_MEMBER] = lanes_select(member, ones, (Lanes){0});
  }
}

/* A lane whose bit in `active` is clear must lose nothing, or the tree would depend on who shares a block. */
OPERATOR void bound_pair(const Tables *tables, const Lanes *block, Costly *restrict costly, int pair, Lanes active,
                         const bool both) {
  const int n = tables->shop->jobs, m = tables->machines;
  const int k = tables->shop->pairs[pair].first, l = tables->shop->pairs[pair].second;
  const PairJob *order = tables->shop->pair_jobs + (size_t)pair * (size_t)n, *present[MAX_JOBS + 1];
  int count = 0;
  for (int at = 0; at < n; at++) {
    present[count] = order + at;
    count += costly->record_of[order[at].job] ? 1 : 0;
  }

  Lanes *restrict paths = costly->paths;
  Lanes rails = block[tables->rows.work + l], longest = {0};
  for (int i = 0; i < count; i++) {
    const PairJob job = *present[i];
    const Lanes member = costly->record_of[job.job][RECORD_MEMBER];
    paths[2 * i] = path_through(rails, lanes_all(job.first + job.lag)) & member;
    paths[2 * i + 1] = longest;
    longest = lanes_max(longest, paths[2 * i]);
    rails += rails_after((Lanes){0}, lanes_all(job.first), lanes_all(job.second)) & member;
  }

  const Lanes front = block[k], back = block[tables->rows.back + m - 1 - l];
  longest = (Lanes){0};
  for (int i = count - 1; i >= 0; i--) {
    const PairJob job = *present[i];
    Lanes *restrict record = costly->record_of[job.job], *bounds = record + RECORD_BOUNDS;
    const Lanes span = span_without(paths[2 * i + 1], longest, lanes_all(job.first), lanes_all(job.second));
    bounds[FRONT] = lanes_max(bounds[FRONT], (record[RECORD_EDGES + k] + span + back) & active);
    if (both) bounds[BACK] = lanes_max(bounds[BACK], (front + span + record[RECORD_EDGES + m + l]) & active);
    longest = lanes_max(longest, paths[2 * i]);
  }
}

/* Leaves alive only the children of `open` lanes whose bounds are at most `most`. */
OPERATOR void apply_bounds(Children *restrict children, const Costly *costly, Mask open, Lanes most) {
  for (int i = 0; i < children->count; i++) {
    const Lanes *record = costly->record_of[children->jobs[i]];
    for (int side = FRONT; side <= BACK; side++) {
      const Mask alive = mask_and(children->alive[side][i], open);
      children->alive[side][i] = record ? mask_and(alive, lanes_at_most(record[RECORD_BOUNDS + side], most)) : alive;
    }
  }
}

/* Gives both sides the chosen side's children, and sets the last move's side so that the tie goes to that one. */
OPERATOR void settle_sides(const Tables *tables, Lanes *block, Children *restrict children, const Costly *costly,
                           Lanes most) {
  const Shop *shop = tables->shop;
  Lanes load[2] = {{0}, {0}};
  for (int i = 0; i < children->count; i++) {
    const Lanes *record = costly->record_of[children->jobs[i]];
    for (int side = FRONT; record && side <= BACK; side++)
      load[side] = add_load(load[side], lanes_excess(most + 1, record[RECORD_BOUNDS + side]), shop->slack_shift);
  }
  const Lanes preference = prefer_back(side_weight(load[FRONT], shop->sides, FRONT),
                                       side_weight(load[BACK], shop->sides, BACK), block[tables->rows.side] ^ 1);
  const Mask at_back = lanes_share_bits(preference, preference);
  block[tables->rows.side] = lanes_select(at_back, lanes_all(FRONT), lanes_all(BACK));
  for (int i = 0; i < children->count; i++)
    children->alive[FRONT][i] = children->alive[BACK][i] =
        mask_or(mask_and(children->alive[BACK][i], at_back), mask_and_not(children->alive[FRONT][i], at_back));
}

OPERATOR Mask undominated(const Tables *tables, const Lanes *block, Memory *memory, Mask open) {
  Lanes dropped = {0};
  for (uint32_t lanes = mask_bits(open); lanes; lanes &= lanes - 1)
    dropped[__builtin_ctz(lanes)] = memory_drops(memory, tables, block, __builtin_ctz(lanes));
  return mask_and(open, lanes_equal(dropped, (Lanes){0}));
}

/* Stops as soon as no lane has children left to lose. */
OPERATOR void bound_sides(const Tables *tables, Lanes *block, Children *children, Costly *costly, Lanes most,
                          const bool both) {
  enum { PAIRS_PER_LOOK = 8 };
  const Shop *shop = tables->shop;
  Mask open = open_lanes(children, both);
  if (shop->dominance) open = undominated(tables, block, &costly->memory, open);
  Lanes pairs = {0};
  for (uint32_t lanes = mask_bits(open); lanes; lanes &= lanes - 1)
    pairs[__builtin_ctz(lanes)] = shop->pairs_at[block[tables->rows.depth][__builtin_ctz(lanes)]];
  fill_records(tables, block, children, costly, open, both);
  for (int pair = 0;; pair++) {
    const Mask active = mask_and_not(open, lanes_at_most(pairs, lanes_all((uint32_t)pair)));
    if (!mask_bits(active)) break;
    bound_pair(tables, block, costly, pair, lanes_select(active, lanes_all(~0U), (Lanes){0}), both);
    if ((pair + 1) % PAIRS_PER_LOOK) continue;
    apply_bounds(children, costly, open, most);
    open = open_lanes(children, both);
  }
  apply_bounds(children, costly, open, most);
  if (both) settle_sides(tables, block, children, costly, most);
}

static void bound_costly(const Tables *tables, Lanes *block, Children *children, Costly *costly, Lanes most) {
  if (tables->shop->forward)
    bound_sides(tables, block, children, costly, most, false);
  else
    bound_sides(tables, block, children, costly, most, true);
}

#endif
