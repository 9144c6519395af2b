/* The arithmetic of branching and of the one-machine bound, once for every device.
 *
 * `Lanes` holds one time for each of several nodes, or for each side of one node. In C, include a header of
 * kernels/lanes first; in CUDA the operators are templates. The back mirrors the front, machines reversed. */
#ifndef STARSOLVE_OPERATORS_H
#define STARSOLVE_OPERATORS_H

/* Branch: when a job placed next leaves a machine, given when it left the one before. */
OPERATOR Lanes leave_machine(Lanes left_before, Lanes machine_free, Lanes time) {
  return lanes_max(left_before, machine_free) + time;
}

/* When that job starts on a machine, given its start and its time on the one before. */
OPERATOR Lanes start_on_machine(Lanes start_before, Lanes time_before, Lanes machine_free) {
  return lanes_add_max(start_before, time_before, machine_free);
}

/* Bound: from the start of the next job, a machine must still do all its unscheduled work, and the other side
 * follows. So a schedule under the limit starts that job by this time on every machine. `most` is the limit less
 * one. The floor of zero only matters after the limit has dropped, and then keeps a node too many. */
OPERATOR Lanes latest_start(Lanes most, Lanes work, Lanes other_side) { return lanes_excess(most, work + other_side); }

/* The node branches at the back if this is positive. The side with fewer surviving children wins (Gmys et al.,
 * 2020). A tie goes to the side that the last move did not use, which needs no bound's value and gives trees as
 * small as comparing bounds does. */
OPERATOR Lanes prefer_back(Lanes front_children, Lanes back_children, Lanes last_was_front) {
  return lanes_excess(front_children + last_was_front, back_children);
}

#endif
