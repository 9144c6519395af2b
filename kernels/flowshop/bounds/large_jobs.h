/* The bound by paths through the jobs whose relative order is fixed. The others may still go into any gap.
 *
 * A path runs down each fixed job and crosses each gap on one machine. In any complete order it also takes in each
 * loose job, on the machine that crosses that job's gap. So its length over the fixed jobs, plus for each loose job
 * the least of its times on the crossing machines, is a lower bound. With one fixed job that is the job-based bound.
 *
 * The longest such path is hard to find, as the least times depend on the whole set of machines. So each loose job
 * is credited a fixed `share`, and a path pays a `toll` for each machine that it crosses on: the sum, over the loose
 * jobs, of how far their time there falls short of their share. Share less shortfalls is at most the least time,
 * whatever the shares are. Tolls add up along a path, so one pass over the fixed jobs finds the best.
 *
 * `crossing[k]` is the best path that is crossing the current gap on machine k, with all shares credited and its
 * tolls paid. A pass from the back mirrors it, and the two meet wherever a job may be inserted (Taillard, 1990).
 * Values stay within twice the horizon. */
#ifndef STARSOLVE_BOUNDS_LARGE_JOBS_H
#define STARSOLVE_BOUNDS_LARGE_JOBS_H

OPERATOR Lanes shortfall(Lanes share, Lanes time) { return lanes_excess(share, time); }

/* Before the first fixed job. No job reaches the machine before `head`. */
OPERATOR Lanes first_crossing(Lanes shares, Lanes toll, Lanes head) { return shares - toll + head; }

/* After one more job: the path stays on its machine, or comes down the job and pays. `descending` is the best path
 * to the job's end on the machine before, and advances by leave_machine(descending, crossing, time). */
OPERATOR Lanes next_crossing(Lanes crossing, Lanes descending, Lanes toll, Lanes time) {
  return lanes_max(crossing, lanes_excess(descending, toll)) + time;
}

/* Both halves have paid the toll of the machine on which they meet, so one gets it back. Both also hold the shares:
 * the bound is the largest sum of a crossing and this, less the shares. */
OPERATOR Lanes meeting_half(Lanes crossing, Lanes toll) { return crossing + toll; }

#endif
