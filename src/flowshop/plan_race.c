#include "flowshop/plan_race.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "flowshop/plan_guess.h"

/* Costs are in nanoseconds of a core. */
static const double NEGLIGIBLE = 2e6, WORTH_A_GUESS = 1e8, LONGEST_RACE = 3e8;
/* One narrow sample in ten is too low by a factor of 30 or more. So a short search is worth as long a race, up to this
 * cost, and the one-machine bound, which suffers most from such errors, must win by odds. */
static const double INSURANCE = 5e7, ODDS = 4;
static const double MOST_SETS = 1 << 24; /* for dominance */

typedef enum { TWO_MACHINE, INSERTION, ONE_MACHINE, FROM_FRONT, FROM_BACK, CANDIDATES } Candidate;

typedef struct {
  Census census;
  Choice choice;
  double cost; /* zero before the first sample, and infinite for a candidate that is ruled out */
} Trial;

Choice plan_usual_choice(int pair_count) {
  Choice choice = {.pair_count = pair_count, .deep_pairs = pair_count};
  for (int pair = 0; pair < pair_count; pair++) choice.pairs[pair] = pair;
  return choice;
}

/* The sets of unscheduled jobs that nodes can have. */
static double job_sets(const Shop *shop) {
  int place[SAMPLED_JOBS]; /* among its twins */
  double sets = 1;
  for (int job = 0; job < shop->jobs; job++) {
    place[job] = shop->twin[job] < 0 ? 1 : place[shop->twin[job]] + 1;
    sets = sets * (place[job] + 1) / place[job];
  }
  return sets;
}

/* Whether orders repeat so few products that a table can cover the sets of jobs, many times over. Such trees are deep
 * and their samples far too low, and dominance can gain far more than it can cost. */
static bool is_repetitive(const Shop *shop) { return job_sets(shop) <= fmin(MOST_SETS, ldexp(1, shop->jobs - 6)); }

static void rank_pairs(const Shop *shop, const double *votes, Choice *choice) {
  for (int pair = 0; pair < shop->pair_count; pair++) {
    int at = pair;
    for (; at > 0 && votes[choice->pairs[at - 1]] < votes[pair]; at--) choice->pairs[at] = choice->pairs[at - 1];
    choice->pairs[at] = pair;
  }
}

/* The few nodes near the root decide the shape of the tree, and use every pair. The rest use those that together got
 * nearly all the votes. */
static void thin_pairs(const Shop *shop, const Census *census, double nodes, Choice *choice) {
  const double enough_votes = 0.97, few_nodes = 0.03;
  double all_votes = 0, sum = census->votes[choice->pairs[0]];
  for (int pair = 0; pair < shop->pair_count; pair++) all_votes += census->votes[pair];
  choice->deep_pairs = 1;
  while (choice->deep_pairs < shop->pair_count && sum < enough_votes * all_votes)
    sum += census->votes[choice->pairs[choice->deep_pairs++]];
  sum = census->nodes[0];
  while (sum <= few_nodes * nodes * census->width) sum += census->nodes[++choice->shallow];
}

static double tree_size(const Shop *shop, const Trial *trial) {
  double nodes = 0;
  for (int depth = 0; depth < shop->jobs; depth++) nodes += trial->census.nodes[depth];
  return nodes / trial->census.width;
}

static double node_costs(const Shop *shop, const Trial *trial) {
  const Choice *choice = &trial->choice;
  double cost = 0;
  for (int depth = 0; depth < shop->jobs; depth++)
    cost += trial->census.nodes[depth] *
            plan_node_cost(shop, depth, depth < choice->shallow ? choice->pair_count : choice->deep_pairs);
  return cost / trial->census.width;
}

/* A sample cannot see dominance. A tree of N nodes over S sets of jobs was measured to keep about sqrt(N S) of them
 * when it branches on one side. Branching on both leaves more pairs of nodes of which neither dominates, and so do
 * more machines, which makes a look-up long. */
static void price(const Shop *shop, bool may_dominate, Trial *trial) {
  const double m = shop->machines, lookup = 100 + m * m * m / 4, both_sides = 8;
  const double sets = job_sets(shop), nodes = tree_size(shop, trial);
  const bool one_side = shop->sides != SIDES_LIGHTER;
  Choice *choice = &trial->choice;
  if (!shop->pair_count) {
    trial->cost = node_costs(shop, trial) * (shop->inserting ? 1 : ODDS);
    return;
  }
  *choice = plan_usual_choice(shop->pair_count);
  choice->sides = shop->sides;
  rank_pairs(shop, trial->census.votes, choice);
  const double kept = sqrt(nodes * sets) * (one_side || shop->forward ? 1 : both_sides);
  const double dominated = kept * (node_costs(shop, trial) / nodes + lookup); /* with every pair */
  /* A tree on one side is small only where the other side closes its nodes, which can take a rarely useful pair. */
  if (!one_side) thin_pairs(shop, &trial->census, nodes, choice);
  trial->cost = node_costs(shop, trial);
  choice->dominance =
      may_dominate && sets <= MOST_SETS && (dominated < trial->cost || (is_repetitive(shop) && !trial->census.exact));
  if (!choice->dominance) return;
  trial->cost = dominated;
  choice->deep_pairs = choice->pair_count;
}

static bool sample(const Shop *with_pairs, Race race, Candidate candidate, int width, Trial *trial, double *spent) {
  Shop shop = *with_pairs;
  trial->choice.inserting = shop.inserting = candidate == INSERTION;
  if (candidate == FROM_FRONT) shop.sides = SIDES_FRONT;
  if (candidate == FROM_BACK) shop.sides = SIDES_BACK;
  if (candidate == INSERTION || candidate == ONE_MACHINE) {
    shop.pair_count = 0;
    memset(shop.pairs_at, 0, sizeof shop.pairs_at);
  }
  if (!plan_sample(&shop, race.limit, width, &trial->census, spent)) return false;
  price(&shop, race.may_dominate, trial);
  return true;
}

static const Trial *cheapest(const Trial *trials) {
  const Trial *best = trials;
  for (const Trial *trial = trials; trial < trials + CANDIDATES; trial++)
    if (trial->cost < best->cost) best = trial;
  return best;
}

/* Samples the candidates that still have a hope ever more widely, while that is cheap beside the search. Returns the
 * winner, early if it costs more than `hasty_above`, or NULL without memory. */
static const Trial *run(const Shop *shop, Race race, double hasty_above, Trial *trials) {
  const double share_of_search = 0.25, hopeless = 30;
  memset(trials, 0, CANDIDATES * sizeof *trials);
  if (is_repetitive(shop)) trials[INSERTION].cost = trials[ONE_MACHINE].cost = INFINITY;
  if (!race.may_insert) trials[INSERTION].cost = INFINITY;
  if (shop->forward) trials[FROM_FRONT].cost = trials[FROM_BACK].cost = INFINITY;
  double spent = 0;
  const int first_width = shop->jobs > 64 ? 4 : 16;
  for (int width = first_width;; width *= 4) {
    const double cutoff = hopeless * cheapest(trials)->cost;
    for (Candidate candidate = 0; candidate < CANDIDATES; candidate++) {
      Trial *trial = &trials[candidate];
      if (trial->cost > cutoff) continue;
      if (!sample(shop, race, candidate, width, trial, &spent)) return NULL;
      if (trial->census.exact) return trial;
      /* The weaker bound's tree is hardly ever the smaller, but its sample is the likeliest to die out. */
      if (candidate == ONE_MACHINE && tree_size(shop, trial) < tree_size(shop, &trials[TWO_MACHINE]))
        trial->cost *= tree_size(shop, &trials[TWO_MACHINE]) / tree_size(shop, trial);
    }
    const double cost = cheapest(trials)->cost;
    if (cost > hasty_above || 3 * spent > LONGEST_RACE) return cheapest(trials);
    if (width > first_width && 3 * spent > fmax(fmin(cost, INSURANCE), share_of_search * cost)) return cheapest(trials);
  }
}

bool plan_race(const Shop *shop, Race *race, Choice *choice) {
  Trial *trials = malloc(CANDIDATES * sizeof *trials);
  const Trial *winner = trials ? run(shop, *race, WORTH_A_GUESS, trials) : NULL;
  /* A limit above the optimum soon drops, and the trees under it say little of those that will be searched. */
  if (winner && winner->cost > WORTH_A_GUESS) {
    if (!race->guess) race->guess = plan_guess(shop);
    if (race->guess < race->limit) race->limit = race->guess;
    winner = race->guess < 0 ? NULL : run(shop, *race, INFINITY, trials);
  }
  /* Kernels need not be opened again from one small round to the next. */
  if (winner) *choice = trials[TWO_MACHINE].cost < NEGLIGIBLE ? plan_usual_choice(shop->pair_count) : winner->choice;
  free(trials);
  return winner;
}
