/* Bounds the children of a strip's nodes. All lanes try the same job at once. */
#ifndef STARSOLVE_STAGED_CPU_BOUND_H
#define STARSOLVE_STAGED_CPU_BOUND_H

#include "kernels/flowshop/staged/cpu_strip.h"
/* The operators need the lanes. */
#include "kernels/flowshop/bounds/slack.h"
#include "kernels/flowshop/bounds/two_machine.h"

OPERATOR Mask has_job(const Workspace *space, Lanes *strip, int job) {
  return lanes_share_bits(*strip_row(strip, space->layout.set + job / LANE_BITS), lanes_all(1U << job % LANE_BITS));
}

OPERATOR void list_jobs(Workspace *space, Lanes *strip) {
  space->count = 0;
  for (int row = space->layout.set; row < space->layout.rows; row++) {
    for (uint32_t bits = lanes_union(*strip_row(strip, row)); bits; bits &= bits - 1) {
      const int job = (row - space->layout.set) * LANE_BITS + __builtin_ctz(bits), twin = space->shop->twin[job];
      const Mask member = space->member[job] = has_job(space, strip, job);
      space->alive[FRONT][job] = space->alive[BACK][job] =
          twin < 0 ? member : mask_and_not(member, has_job(space, strip, twin));
      space->jobs[space->count++] = (uint16_t)job;
    }
  }
}

/* Two jobs at a time, as each is a chain of dependent instructions. */
OPERATOR void bound_one_machine(Workspace *restrict space, Lanes *restrict strip, Lanes most, const int side) {
  const int m = space->layout.machines, first = machine_at(side, m, 0);
  Lanes *latest = space->latest[side];
  for (int k = 0; k < m; k++)
    latest[k] = latest_start(most, *strip_row(strip, space->layout.work + k), *strip_row(strip, (1 - side) * m + k));
  for (int index = 0; index < space->count; index += 2) {
    const int jobs[2] = {space->jobs[index], space->jobs[index + (index + 1 < space->count)]};
    Lanes start[2];
    Check check[2];
    for (int j = 0; j < 2; j++) {
      start[j] = *strip_row(strip, side * m + first);
      check[j] = check_at_most(check_begin(space->alive[side][jobs[j]]), start[j], latest[first]);
    }
    for (int i = 1; i < m; i++) {
      const int k = machine_at(side, m, i), before = machine_at(side, m, i - 1);
      for (int j = 0; j < 2; j++) {
        const Lanes time = lanes_splat(space->by_job[jobs[j] * m + before]);
        start[j] = start_on_machine(start[j], time, *strip_row(strip, side * m + k));
        check[j] = check_at_most(check[j], start[j], latest[k]);
      }
    }
    for (int j = 0; j < 2; j++) space->alive[side][jobs[j]] = check_end(check[j]);
  }
}

/* The lanes with a child on every side. The others branch where they have none, whatever else survives. */
OPERATOR Mask fertile_lanes(const Workspace *space) {
  const Mask all = lanes_equal((Lanes){0}, (Lanes){0});
  Mask fertile = all;
  for (int side = 0; side < space->layout.sides; side++) {
    Mask none = all;
    for (int i = 0; i < space->count; i++) none = mask_and_not(none, space->alive[side][space->jobs[i]]);
    fertile = mask_and_not(fertile, none);
  }
  return fertile;
}

/* Each child's front or back, and the value of its one-machine bound. */
OPERATOR void find_edges(Workspace *restrict space, Lanes *restrict strip) {
  const int m = space->layout.machines;
  memset(space->index_of, -1, (size_t)space->layout.jobs * sizeof space->index_of[0]);
  for (int index = 0; index < space->count; index++) {
    const uint32_t *times = space->by_job + space->jobs[index] * m;
    space->index_of[space->jobs[index]] = (int16_t)index;
    for (int side = 0; side < space->layout.sides; side++) {
      Lanes *edge = space->edges + (2 * index + side) * m, left = {0}, bound = {0};
      for (int i = 0; i < m; i++) {
        const int k = machine_at(side, m, i);
        edge[k] = left = leave_machine(left, *strip_row(strip, side * m + k), lanes_splat(times[k]));
        const Lanes work = *strip_row(strip, space->layout.work + k) - lanes_splat(times[k]);
        bound = lanes_add_max(left, work + *strip_row(strip, (1 - side) * m + k), bound);
      }
      space->bounds[2 * index + side] = bound;
    }
  }
}

/* A lane that uses no more pairs must gain nothing, or the tree would depend on who shares a strip. */
OPERATOR void bound_pair(Workspace *restrict space, Lanes *restrict strip, int pair, Mask active, const int sides) {
  const int n = space->layout.jobs, m = space->layout.machines;
  const int k = space->shop->pairs[pair].first, l = space->shop->pairs[pair].second;
  const PairJob *order = space->shop->pair_jobs + (size_t)pair * (size_t)n;
  uint16_t present[MAX_JOBS + 1];
  int count = 0;
  for (int at = 0; at < n; at++) {
    present[count] = (uint16_t)at;
    count += space->index_of[order[at].job] >= 0;
  }

  Lanes *restrict paths = space->paths;
  Lanes rails = *strip_row(strip, space->layout.work + l), longest = {0};
  for (int i = 0; i < count; i++) {
    const PairJob job = order[present[i]];
    const Mask member = space->member[job.job];
    paths[2 * i] = lanes_select(member, path_through(rails, lanes_all(job.first + job.lag)), (Lanes){0});
    paths[2 * i + 1] = longest;
    longest = lanes_max(longest, paths[2 * i]);
    rails = lanes_select(member, rails_after(rails, lanes_all(job.first), lanes_all(job.second)), rails);
  }

  const Lanes other_side[2] = {*strip_row(strip, m + l), *strip_row(strip, k)};
  longest = (Lanes){0};
  for (int i = count - 1; i >= 0; i--) {
    const PairJob job = order[present[i]];
    const Lanes span = span_without(paths[2 * i + 1], longest, lanes_all(job.first), lanes_all(job.second));
    const Lanes *edges = space->edges + 2 * space->index_of[job.job] * m;
    Lanes *restrict bounds = space->bounds + 2 * space->index_of[job.job];
    for (int side = 0; side < sides; side++) {
      const Lanes bound = edges[side == FRONT ? k : m + l] + span + other_side[side];
      bounds[side] = lanes_max(bounds[side], lanes_select(active, bound, (Lanes){0}));
    }
    longest = lanes_max(longest, paths[2 * i]);
  }
}

OPERATOR void apply_bounds(Workspace *space, Lanes most) {
  for (int side = 0; side < space->layout.sides; side++) {
    for (int i = 0; i < space->count; i++) {
      Mask *alive = &space->alive[side][space->jobs[i]];
      *alive = mask_and(*alive, lanes_at_most(space->bounds[2 * i + side], most));
    }
  }
}

/* Stops once no lane has children left to lose. Returns false if none had any. */
static bool bound_two_machine(Workspace *space, Lanes *strip, Lanes most) {
  enum { PAIRS_BETWEEN_LOOKS = 8 };
  Mask fertile = fertile_lanes(space);
  if (!mask_bits(fertile)) return false;
  Lanes pairs = {0};
  for (int lane = 0; lane < LANES; lane++)
    pairs[lane] = space->shop->pairs_at[(*strip_row(strip, space->layout.depth))[lane]];
  find_edges(space, strip);
  for (int pair = 0;; pair++) {
    const Mask active = mask_and_not(fertile, lanes_at_most(pairs, lanes_all((uint32_t)pair)));
    if (!mask_bits(active)) break;
    if (space->layout.sides == 1)
      bound_pair(space, strip, pair, active, 1);
    else
      bound_pair(space, strip, pair, active, 2);
    if ((pair + 1) % PAIRS_BETWEEN_LOOKS) continue;
    apply_bounds(space, most);
    fertile = fertile_lanes(space);
  }
  apply_bounds(space, most);
  return true;
}

OPERATOR void store_loads(const Workspace *space, Lanes most, uint32_t *loads) {
  for (int side = FRONT; side <= BACK; side++) {
    Lanes load = {0};
    for (int i = 0; i < space->count; i++) {
      const Lanes slack = most + 1 - space->bounds[2 * i + side];
      load =
          add_load(load, lanes_select(space->alive[side][space->jobs[i]], slack, (Lanes){0}), space->shop->slack_shift);
    }
    for (int lane = 0; lane < LANES; lane++) loads[side * TILE_NODES + lane] = load[lane];
  }
}

/* Adds to the tile's verdicts, which begin as zeros. */
static void bound_strip(Workspace *space, const Batch *batch, uint32_t index) {
  const TileLayout *layout = &space->layout;
  const Lanes most = lanes_all((uint32_t)(batch->limit - 1));
  const uint32_t first = index % STRIPS * LANES;
  Lanes *strip = strip_of(space, batch, index);
  uint32_t *verdicts = (uint32_t *)batch->verdicts + (size_t)(index / STRIPS) * (size_t)layout->verdict_words;
  list_jobs(space, strip);
  bound_one_machine(space, strip, most, FRONT);
  if (layout->sides == 2) bound_one_machine(space, strip, most, BACK);
  if (space->shop->pair_count && !bound_two_machine(space, strip, most)) return;
  if (layout->has_loads) store_loads(space, most, verdicts + layout->loads + first);
  for (int side = 0; side < layout->sides; side++)
    for (int i = 0; i < space->count; i++)
      verdicts[side * layout->jobs + space->jobs[i]] |= mask_bits(space->alive[side][space->jobs[i]]) << first;
}

#endif
