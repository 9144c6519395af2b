#include "flowshop/plan.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "kernels/flowshop/insertion/tree.h"
#include "kernels/flowshop/reference.h"

enum { SAMPLED_CELLS = 4000 };

/* Whether a job that is long on one machine tends to be long on the others: the mean correlation between two
 * machines, from the variance of the jobs' totals. Independent times give 0, give or take 1.5 / (m sqrt(n)). */
static double correlation(const Shop *shop) {
  const double n = shop->jobs;
  double of_totals = 0, of_machines = 0, all = 0;
  for (int job = 0; job < shop->jobs; job++) {
    double total = 0;
    for (int k = 0; k < shop->machines; k++) {
      const double time = shop_times(shop, job)[k];
      total += time;
      of_machines += time * time;
    }
    of_totals += total * total;
    all += total;
  }
  of_totals -= all * all / n;
  for (int k = 0; k < shop->machines; k++) of_machines -= (double)shop->work[k] * shop->work[k] / n;
  return of_machines > 0 ? (of_totals / of_machines - 1) / (shop->machines - 1) : 1;
}

/* On independent times nothing beats the one-machine bound, and a sample would only cost time. */
static bool worth_sampling(const Shop *shop) {
  if (shop->machines < 2) return false;
  if (shop->has_twins || shop->machines <= 3) return true;
  return correlation(shop) > 0.05 + 4.5 / (shop->machines * sqrt(shop->jobs));
}

static uint32_t job_based_bound(const Shop *shop) {
  Partial root;
  partial_replay(shop, NULL, 0, &root);
  uint32_t best = 0;
  for (int job = 0; job < shop->jobs; job++) {
    uint32_t bound = 0;
    partial_bounds(shop, &root, job, &bound);
    best = bound > best ? bound : best;
  }
  return best;
}

static bool open_trial(Plan *plan, Shop *shop) {
  if (insertion_fits(shop)) insertion_set_shares(shop);
  Shop *trial = plan->trial = malloc(sizeof *shop);
  if (!trial) return false;
  *trial = *shop; /* which has no pairs yet */
  _Static_assert(2 * MAX_MACHINES - 3 <= SAMPLED_PAIRS, "a census has a place for each pair");
  const bool every_pair = shop->machines <= 20 && shop->jobs <= 64;
  if (!(every_pair ? shop_add_pairs(trial) : shop_add_outer_pairs(trial))) return false;
  const uint32_t by_jobs = insertion_fits(shop) ? job_based_bound(shop) : 0;
  shop->root_bound = by_jobs > trial->root_bound ? by_jobs : trial->root_bound;
  return true;
}

starsolve_code plan_open(Plan *plan, Shop *shop, const starsolve_flowshop_method *method, starsolve_error *error) {
  *plan = (Plan){.may_insert = insertion_fits(shop) && method->branch != STARSOLVE_BRANCH_FORWARD &&
                               method->pipeline != STARSOLVE_PIPELINE_STAGED};
  shop->forward = method->branch == STARSOLVE_BRANCH_FORWARD;
  shop_use_twins(shop, true);
  bool ready = true;
  if (method->bound == STARSOLVE_BOUND_TWO_MACHINE) ready = shop_add_pairs(shop);
  if (method->bound == STARSOLVE_BOUND_AUTO && worth_sampling(shop)) ready = open_trial(plan, shop);
  return ready ? STARSOLVE_OK : OUT_OF_MEMORY(error);
}

static bool choose(Plan *plan, int64_t limit, Goal goal, Choice *choice) {
  const Shop *trial = plan->trial;
  /* Nothing interrupts a race, so it must stay well within the half second in which a run stops. */
  if (trial->jobs > SAMPLED_JOBS || trial->jobs * trial->machines > SAMPLED_CELLS) {
    /* The bound at the root is then nearly exact, and only its strongest pairs matter. */
    *choice = plan_usual_choice(trial->pair_count < 8 ? trial->pair_count : 8);
    return true;
  }
  Race race = {limit, goal == GOAL_IMPROVE, plan->may_insert, plan->guess};
  const bool done = plan_race(trial, &race, choice);
  plan->guess = race.guess;
  return done;
}

static bool adopt(Shop *shop, const Shop *trial, const Choice *choice) {
  shop->inserting = choice->inserting;
  shop->sides = choice->sides;
  shop->dominance = choice->dominance;
  if (!shop_copy_pairs(shop, trial, choice->pairs, choice->pair_count)) return false;
  for (int depth = choice->shallow; depth <= shop->jobs; depth++) shop->pairs_at[depth] = (uint16_t)choice->deep_pairs;
  return true;
}

starsolve_code plan_round(Plan *plan, Shop *shop, int64_t limit, Goal goal, bool *changed, starsolve_error *error) {
  /* A list names every order of identical jobs. */
  *changed |= shop_use_twins(shop, goal != GOAL_LIST);
  const bool resuming = !plan->begun && goal != GOAL_LIST; /* a list begins again */
  plan->begun = true;
  if (!plan->trial) return STARSOLVE_OK;
  shop_use_twins(plan->trial, goal != GOAL_LIST);
  Choice choice;
  if (!choose(plan, limit, goal, &choice)) return OUT_OF_MEMORY(error);
  if (resuming && plan->stored[!choice.inserting])
    return BAD_INPUT(error, "the checkpoint was made by a version that chose another tree for this instance");
  /* What a table of dominance holds is true of one round only. */
  if (!choice.dominance && memcmp(&choice, &plan->choice, sizeof choice) == 0) return STARSOLVE_OK;
  plan->choice = choice;
  *changed = true;
  return adopt(shop, plan->trial, &choice) ? STARSOLVE_OK : OUT_OF_MEMORY(error);
}

bool plan_accepts(Plan *plan, const Shop *shop, const Move *family) {
  if (plan->begun || !plan->trial || !plan->may_insert) return reference_valid(shop, family);
  const bool inserting = family[FAMILY_PATH] >= INSERTION_MARK;
  plan->stored[inserting] = true;
  return inserting ? insertion_valid(shop, family) : reference_valid(shop, family);
}

void plan_close(Plan *plan) { shop_free(plan->trial); }

void plan_describe(const Shop *shop, char *text, size_t size) {
  static const char *const sides[] = {"on both ends", "at the front", "at the back"};
  const char *twins = shop->has_twins ? ", identical jobs in one order" : "";
  const int fewest = shop->pairs_at[shop->jobs - 1], all = shop->machines * (shop->machines - 1) / 2;
  int depth = 0;
  while (shop->pairs_at[depth] > fewest) depth++;
  char pairs[96] = "", from[32] = "";
  if (depth) (void)snprintf(from, sizeof from, " from depth %d", depth);
  if (fewest && fewest < all) (void)snprintf(pairs, sizeof pairs, " on %d of %d pairs%s", fewest, all, from);
  char weights[64] = "";
  if (shop->front_weight[FRONT] != EVEN_WEIGHT || shop->front_weight[BACK] != EVEN_WEIGHT)
    (void)snprintf(weights, sizeof weights, " (weights %u and %u to %d)", shop->front_weight[FRONT],
                   shop->front_weight[BACK], EVEN_WEIGHT);
  if (shop->inserting)
    (void)snprintf(text, size, "bound by paths through large jobs, branching by insertion%s", twins);
  else
    (void)snprintf(text, size, "%s bound%s, branching %s%s%s%s", shop->pair_count ? "two-machine" : "one-machine",
                   pairs, shop->forward ? "forward" : sides[shop->sides], weights, shop->dominance ? ", dominance" : "",
                   twins);
}
