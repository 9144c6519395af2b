/* Dominance between two nodes with the same unscheduled jobs.
 *
 * With those jobs in any order, the makespan is the largest front[k] + span(k, l) + back[l] over machines k <= l, and
 * the spans depend on that order alone. So if front[k] + back[l] is no larger in node A than in node B for all
 * k <= l, every completion of B does at least as well in A. docs/bounds.md says why B may then be dropped.
 *
 * Both functions are called for each machine in turn. Differences are lifted by the horizon, so that they need no
 * sign and stay within twice the horizon. */
#ifndef STARSOLVE_BOUNDS_DOMINANCE_H
#define STARSOLVE_BOUNDS_DOMINANCE_H

/* The most that A's front is behind B's on the machines so far, lifted. It begins at zero. */
OPERATOR Lanes front_delay(Lanes delay, Lanes front_a, Lanes front_b, Lanes horizon) {
  return lanes_max(delay, front_a + (horizon - front_b));
}

/* A dominates B if this, which also begins at zero, stays there. */
OPERATOR Lanes worst_loss(Lanes loss, Lanes delay, Lanes back_a, Lanes back_b, Lanes horizon) {
  return lanes_max(loss, lanes_excess(delay + back_a, horizon + back_b));
}

#endif
