/* The side that prune keeps, as reference_children chooses it. Include the scalar or the CUDA lanes first. */
#ifndef STARSOLVE_STAGED_SIDE_H
#define STARSOLVE_STAGED_SIDE_H

#include "kernels/flowshop/bounds/slack.h"
#include "kernels/flowshop/operators.h"
#include "kernels/flowshop/staged/layout.h"

/* For a node with children on every side: any other is closed. `loads` points to its load at the front. */
OPERATOR bool keeps_back(const TileLayout *layout, Lanes front_children, Lanes back_children, const Lanes *loads,
                         Move last) {
  const Lanes last_was_front = last % 2 == FRONT, cap = MAX_LOAD;
  if (layout->sides == 1) return false;
  if (!layout->has_loads)
    return prefer_back(front_children * layout->front_weight[last % 2], back_children * EVEN_WEIGHT, last_was_front);
  return prefer_back(side_weight(at_most(loads[0], cap), layout->rule, FRONT),
                     side_weight(at_most(loads[TILE_NODES], cap), layout->rule, BACK), last_was_front);
}

#endif
