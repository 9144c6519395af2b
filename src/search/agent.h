/* The inside of a crew, shared by crew.c, dispatch.c and errands.c.
 *
 * Each worker has one errand of its own at a time, pinned to it, and owns one parcel. So at most two tasks a worker
 * are live under any scheduling policy. */
#ifndef STARSOLVE_AGENT_H
#define STARSOLVE_AGENT_H

#include <pthread.h>

#include "codelets/search.h"
#include "search/crew.h"
#include "search/pipeline.h"

typedef struct Agent Agent;

typedef struct {
  Errand errand; /* first, so that the codelet's argument leads back here */
  Agent *agent;
  uint32_t workers[(STARPU_NMAXWORKERS + 31) / 32]; /* that may run it */
  bool running;
} Job;

typedef enum { FRONTIER_EMPTY, FRONTIER_ABSORBING, FRONTIER_LOADED } FrontierState;

typedef enum {
  PARCEL_FREE,
  PARCEL_FOR_PEER,   /* filled, or being filled, for a hungry worker of its owner's kind */
  PARCEL_FOR_RESERVE /* likewise, or left over */
} ParcelState;

struct Agent {
  Crew *crew;
  int worker;
  DeviceKind kind;
  Station station;
  Job own, delivery; /* the second is the absorbing of its parcel, by whichever worker */
  bool closed;
  bool searches; /* it has a frontier and is meant to use it */

  FrontierState frontier;
  bool may_cut; /* it has explored since it last cut, which ensures progress */
  bool asked;   /* for the crew's `asked_share`, by another rank */
  int interrupt;
  double heuristic_credit; /* seconds that it owes to heuristics */

  starpu_data_handle_t parcel;
  ParcelState parcel_state;
  uint32_t parcel_count; /* families in it that nobody has absorbed; to load, the most to take */

  int *incumbent; /* a heuristic's own copy */
  uint64_t tasks, nodes;
  double busy_seconds, explore_seconds;
};

typedef enum { CREW_OPENING, CREW_WORKING, CREW_DRAINING, CREW_CLOSING } CrewPhase;

/* Samples of the current round's tree. */
typedef struct {
  int64_t limit;
  double nodes; /* summed over the samples */
  int count, width;
  double next; /* when another is due */
  bool wanted;
  uint64_t seed;
} Forecast;

struct Crew {
  pthread_mutex_t lock;
  pthread_cond_t changed;
  Proof *proof;
  Tally *tally;
  CrewPhase phase;
  int running;  /* tasks */
  int rotation; /* the first core to be asked for work */
  double started, ended, deadline, improved;
  Forecast forecast;
  Pipeline *pipeline; /* if the search is staged; agents then have no frontier */
  Share asked_share;
  int agent_count;
  Agent agents[]; /* by StarPU's worker id */
};

/* All of these need the lock. */
void crew_dispatch(Crew *crew);
double crew_nodes_per_second(const Crew *crew);
double crew_elapsed(const Crew *crew);
/* Counts time spent on the proof, and the time that heuristics are owed for it. */
void agent_has_searched(Agent *agent, double seconds);

/* Submits the agent's own errand, whose arguments are set, or offers its parcel to the workers in `delivery`. */
void errand_submit(Agent *agent, ErrandKind kind);

static inline bool agent_is_hungry(const Agent *agent) {
  return agent->searches && agent->frontier == FRONTIER_EMPTY && !agent->crew->pipeline;
}

static inline void job_allow(Job *job, int worker) { job->workers[worker / 32] |= 1U << worker % 32; }

/* These fail only on a mutex that is misused. */
static inline void crew_lock(Crew *crew) { (void)pthread_mutex_lock(&crew->lock); }
static inline void crew_unlock(Crew *crew) { (void)pthread_mutex_unlock(&crew->lock); }

#endif
