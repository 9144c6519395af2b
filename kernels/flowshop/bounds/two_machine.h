/* The two-machine bound (Lageweg, Lenstra and Rinnooy Kan, 1978), for all children of a node at once.
 *
 * Keep machines k < l, and let those between take any number of jobs at a time, so that they only delay a job by
 * its lag. In any order of the unscheduled jobs, the time from the first start on k to the last end on l is at
 * least the longest of these paths: along k up to some job, through its lag, and along l from it. Johnson's order
 * on (first + lag, lag + second) makes the longest path least (Mitten, 1959), and stays Johnson's order when a job
 * is taken out. So a child's front[k] + that span + its back[l] is a lower bound.
 *
 * Taking out job j shortens each path through an earlier job by j's time on l, and each path through a later job
 * by its time on k. One pass each way thus bounds every child, in O(1) a child and pair.
 *
 * This includes the job-based bound on k and l: the path through any one job, in any order, takes at least the
 * lesser of each other job's two times. */
#ifndef STARSOLVE_BOUNDS_TWO_MACHINE_H
#define STARSOLVE_BOUNDS_TWO_MACHINE_H

/* `rails` is the earlier jobs' time on k plus this and the later jobs' time on l; it begins as work[l]. */
OPERATOR Lanes path_through(Lanes rails, Lanes first_and_lag) { return rails + first_and_lag; }

OPERATOR Lanes rails_after(Lanes rails, Lanes first, Lanes second) { return rails + first - second; }

/* `earlier` and `later` are the longest paths through jobs before and after this one, or zero. */
OPERATOR Lanes span_without(Lanes earlier, Lanes later, Lanes first, Lanes second) {
  return lanes_max(lanes_excess(earlier, second), lanes_excess(later, first));
}

#endif
