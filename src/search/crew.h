/* StarPU's workers at work on a proof. Task callbacks drive them; these calls are for the solving thread. */
#ifndef STARSOLVE_CREW_H
#define STARSOLVE_CREW_H

#include "search/proof.h"

typedef struct Crew Crew;

/* What earlier crews and this one have done. */
typedef struct {
  starsolve_worker *workers;
  int worker_count;
  double seconds;
} Tally;

/* StarPU must be running. `deadline` is the time limit by clock_seconds. Returns NULL without memory.
 * The crew is returned locked. It stays so, and the proof may be used, except within the calls that wait. */
Crew *crew_start(Proof *proof, Tally *tally, double deadline);

/* Waits until that time, or until the proof is done or has failed. */
void crew_wait(Crew *crew, double until);

/* Waits until every worker has opened its kernels. */
void crew_await_opening(Crew *crew);

/* Waits until the reserve holds every open family and no task runs. */
void crew_drain(Crew *crew);
void crew_resume(Crew *crew);

/* Starts a sample now and then. Negative until one has ended. */
double crew_seconds_left(Crew *crew);

/* Drops the families that workers hold, and waits until the last task has ended. */
void crew_close(Crew *crew);

/* For a proof that is shared: whether no family that matters is left, in the reserve or with a worker. */
bool crew_is_dry(Crew *crew);
/* Whether some worker has taken up families. */
bool crew_is_searching(const Crew *crew);
/* Has each of the fastest workers that hold families cut this share into the reserve, and says whether all have. */
void crew_ask(Crew *crew, Share share);
bool crew_has_answered(const Crew *crew);

/* Closes the crew, adds to the tally, and frees the crew. */
void crew_finish(Crew *crew);

#endif
