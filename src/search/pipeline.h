/* The staged pipeline. In place of the agents' frontiers, a fixed number of chains each branch, bound and prune one
 * batch at a time. A live chain counts as one of the crew's running tasks. */
#ifndef STARSOLVE_PIPELINE_H
#define STARSOLVE_PIPELINE_H

#include "search/crew.h"

typedef struct Pipeline Pipeline;

/* For a problem with `staging`. Records a failure in the proof, and may then return NULL. */
Pipeline *pipeline_open(Crew *crew);

/* Starts as many chains as the reserve has work for. This and the next need the crew's lock. */
void pipeline_feed(Pipeline *pipeline);

/* Whether a chain is live. */
bool pipeline_is_busy(const Pipeline *pipeline);

/* Has each live chain move its stock to the reserve after its batch, and says whether one has yet to. */
void pipeline_ask(Pipeline *pipeline);
bool pipeline_is_asked(const Pipeline *pipeline);

/* Once no chain is live, and without the lock. */
void pipeline_close(Pipeline *pipeline);

#endif
