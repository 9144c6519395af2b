/* Robust tabu search (Taillard, 1991): it makes the best swap of two facilities that does not send both back to where
 * they lately were. */
#ifndef STARSOLVE_QAP_TABU_H
#define STARSOLVE_QAP_TABU_H

#include "qap/tree.h"

typedef struct {
  uint64_t random;
  int64_t step; /* 0 before the first slice */
  int64_t cost, best;
  int locations[QAP_MAX_SIZE];
  int64_t changes[QAP_MAX_SIZE][QAP_MAX_SIZE];      /* of the cost, by a swap of facilities r < s */
  int64_t banned_until[QAP_MAX_SIZE][QAP_MAX_SIZE]; /* by facility and location */
} Tabu;

void tabu_search(const void *model, const starsolve_attempt *attempt);

#endif
