/* Chooses the bounds and branching for a round. */
#ifndef STARSOLVE_PLAN_H
#define STARSOLVE_PLAN_H

#include <stddef.h>

#include "flowshop/plan_race.h"

typedef struct {
  Shop *trial; /* with every pair that may be chosen; NULL if the method is the same in every round */
  bool may_insert;
  int64_t guess;
  Choice choice;  /* the last one adopted */
  bool begun;     /* a round has been planned */
  bool stored[2]; /* before that, a family was accepted: by whether it is the insertion tree's */
} Plan;

/* Sets what every round shares, and may raise the shop's root bound. Close the plan even if this fails. */
starsolve_code plan_open(Plan *plan, Shop *shop, const starsolve_flowshop_method *method, starsolve_error *error);
void plan_close(Plan *plan);

/* Sets the method in the Shop. Earlier rounds have no say in it, so that a resumed round has the same tree.
 * `*changed` is set if kernels must be opened again. */
starsolve_code plan_round(Plan *plan, Shop *shop, int64_t limit, Goal goal, bool *changed, starsolve_error *error);

/* As reference_valid. A checkpoint is read before its round is planned, so until then a family of either tree passes,
 * and plan_round refuses to go on in the other. */
bool plan_accepts(Plan *plan, const Shop *shop, const Move *family);

void plan_describe(const Shop *shop, char *text, size_t size);

#endif
