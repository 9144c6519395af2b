/* How much work a set of children promises, for choosing between ways to branch.
 *
 * A child's slack is the limit less its bound. Under a strong bound it says far more about the size of the subtree
 * than the mere fact of survival does, so a way's load is the sum of its children's squared slacks. The load is zero
 * only if no child survives, and saturates at the same value in every lane width. */
#ifndef STARSOLVE_BOUNDS_SLACK_H
#define STARSOLVE_BOUNDS_SLACK_H

#include "kernels/flowshop/shop.h"

enum { MAX_LOAD = 0xfffe }; /* prefer_back adds one */

OPERATOR Lanes at_most(Lanes a, Lanes cap) { return a - lanes_excess(a, cap); }

/* Slack is counted in units of 2^shift, so that the rule does not depend on the unit of time. */
OPERATOR Lanes add_load(Lanes load, Lanes slack, int shift) {
  const Lanes zero = {0};
  const Lanes units = at_most(slack >> shift, zero + 254) + at_most(slack, zero + 1);
  return load + at_most(units * units, zero + (uint16_t)MAX_LOAD - load);
}

/* What a side weighs when the node chooses, the lighter winning. A side that the rule shuns still wins if it has no
 * child, which closes the node. */
OPERATOR Lanes side_weight(Lanes load, SideRule rule, int side) {
  const Lanes zero = {0}, any = at_most(load, zero + 1);
  if (rule == SIDES_LIGHTER) return load;
  return (rule == SIDES_FRONT) == (side == FRONT) ? any : any + any;
}

#endif
