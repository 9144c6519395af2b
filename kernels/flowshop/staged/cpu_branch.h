/* Replays the paths of a strip's nodes from the root. */
#ifndef STARSOLVE_STAGED_CPU_BRANCH_H
#define STARSOLVE_STAGED_CPU_BRANCH_H

#include "kernels/flowshop/staged/cpu_strip.h"

/* Turns the paths into a vector for each depth, and returns their lengths. */
OPERATOR Lanes gather_paths(Workspace *space, const Batch *batch, uint32_t first) {
  const size_t stride = shop_stride(space->shop);
  Lanes depths = {0};
  for (uint32_t lane = 0; lane < LANES && first + lane < batch->nodes; lane++) {
    const Origin origin = batch->origins[first + lane];
    const Move *family = batch->families + origin.family * stride, *path = family + FAMILY_PATH;
    const uint32_t depth = family[FAMILY_DEPTH];
    for (uint32_t d = 0; d < depth; d++) space->moves[d][lane] = path[d];
    space->moves[depth][lane] = path[depth + origin.child];
    depths[lane] = (Time)(depth + 1);
  }
  return depths;
}

/* Neighbours in a batch are close relatives, so few jobs differ at any depth, and blending beats gathering. */
OPERATOR void take_jobs(Workspace *restrict space, Lanes *restrict strip, Lanes jobs, Mask active) {
  const int m = space->layout.machines;
  for (int k = 0; k < m; k++) space->times[k] = (Lanes){0};
  for (uint32_t left = mask_bits(active); left;) {
    const int job = (int)jobs[__builtin_ctz(left)];
    const uint32_t *times = space->by_job + job * m;
    const Mask same = mask_and(active, lanes_equal(jobs, lanes_all((uint32_t)job)));
    left &= ~mask_bits(same);
    for (int k = 0; k < m; k++) space->times[k] = lanes_select(same, lanes_splat(times[k]), space->times[k]);
    *strip_row(strip, space->layout.set + job / LANE_BITS) ^=
        lanes_select(same, lanes_all(1U << job % LANE_BITS), (Lanes){0});
  }
  for (int k = 0; k < m; k++) *strip_row(strip, space->layout.work + k) -= space->times[k];
}

OPERATOR void place_jobs(const Workspace *restrict space, Lanes *restrict strip, Mask placing, const int side) {
  const int m = space->layout.machines;
  if (!mask_bits(placing)) return;
  Lanes left = {0};
  for (int i = 0; i < m; i++) {
    const int k = machine_at(side, m, i);
    Lanes *edge = strip_row(strip, side * m + k);
    left = leave_machine(left, *edge, space->times[k]);
    *edge = lanes_select(placing, left, *edge);
  }
}

static void branch_strip(Workspace *space, const Batch *batch, uint32_t index) {
  Lanes *strip = strip_of(space, batch, index);
  const Lanes depths = gather_paths(space, batch, index * LANES);
  const Mask unused = lanes_equal(depths, (Lanes){0});
  for (int row = 0; row < space->layout.rows; row++)
    *strip_row(strip, row) = lanes_select(unused, (Lanes){0}, lanes_splat(space->root[row]));
  *strip_row(strip, space->layout.depth) = depths;
  for (uint32_t d = 0, deepest = lanes_largest(depths); d < deepest; d++) {
    const Mask active = lanes_at_most(lanes_all(d + 1), depths);
    const Mask at_back = lanes_share_bits(space->moves[d], lanes_all(BACK));
    take_jobs(space, strip, space->moves[d] >> 1, active);
    place_jobs(space, strip, mask_and_not(active, at_back), FRONT);
    place_jobs(space, strip, mask_and(active, at_back), BACK);
  }
}

#endif
