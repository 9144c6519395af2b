/* Single-machine weighted tardiness: order the jobs so that the sum of weight * (end - due), over the late jobs, is
 * least. The order is built from its end, where the late jobs are, and a move is a job. */
#include <starsolve/problem.h>

enum { TARDINESS_MAX_JOBS = 64 };

typedef struct {
  int jobs;
  int time[TARDINESS_MAX_JOBS], weight[TARDINESS_MAX_JOBS], due[TARDINESS_MAX_JOBS];
} tardiness_model;

typedef struct {
  uint64_t waiting; /* the jobs that have no place yet */
  int64_t cost;     /* of the others */
  int end;          /* of the last waiting job, whichever that will be */
} tardiness_state;

STARSOLVE_FUNCTION int64_t tardiness_fine(const tardiness_model *model, int job, int end) {
  return end > model->due[job] ? (int64_t)model->weight[job] * (end - model->due[job]) : 0;
}

STARSOLVE_FUNCTION void tardiness_root(const tardiness_model *model, tardiness_state *state) {
  state->waiting = starsolve_all(model->jobs);
  for (int job = 0; job < model->jobs; job++) state->end += model->time[job];
}

STARSOLVE_FUNCTION void tardiness_branch(const tardiness_model *model, tardiness_state *state, int job) {
  state->waiting ^= UINT64_C(1) << job;
  state->cost += tardiness_fine(model, job, state->end);
  state->end -= model->time[job];
}

/* Some waiting job must come last and pay its fine. One that is on time there may as well: moving it to the end
 * costs nothing and delays no other, so it is the only child. */
STARSOLVE_FUNCTION int64_t tardiness_expand(const tardiness_model *model, const tardiness_state *state, int64_t limit,
                                            starsolve_children *children) {
  int64_t least = state->waiting ? STARSOLVE_MAX_COST : 0;
  for (uint64_t set = state->waiting; set && least; set &= set - 1) {
    const int job = starsolve_lowest(set);
    const int64_t fine = tardiness_fine(model, job, state->end);
    if (fine < least) least = fine;
    if (fine == 0) children->set = 0;
    if (state->cost + fine < limit) children->set |= UINT64_C(1) << job;
  }
  return state->cost + least;
}

STARSOLVE_FUNCTION int64_t tardiness_cost(const tardiness_model *model, const tardiness_state *state) {
  (void)model;
  return state->waiting ? STARSOLVE_NONE : state->cost;
}
