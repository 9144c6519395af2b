#include "search/pacing.h"

#include <math.h>

static const double ROUND_GROWTH = 4;

double pacing_growth_rate(Round before, Round last) {
  if (!before.nodes || last.nodes <= before.nodes || last.limit <= before.limit) return 0;
  return log((double)last.nodes / (double)before.nodes) / (double)(last.limit - before.limit);
}

int64_t pacing_step(Round before, Round last, double growth) {
  const double rate = pacing_growth_rate(before, last);
  double step = before.nodes ? 2 * (double)(last.limit - before.limit) : 1;
  if (rate > 0) step = fmin(step, log(growth) / rate);
  return (int64_t)fmax(1, round(step));
}

int64_t pacing_next_limit(const Proof *proof, int64_t highest) {
  const int64_t step = pacing_step(proof->earlier[1], proof->earlier[0], ROUND_GROWTH);
  return (highest - proof->lower_bound + 1) / 2 <= step ? highest : proof->lower_bound + step;
}

static double nodes_to_prove(const Proof *proof) {
  const Round last = proof->earlier[0];
  const double rate = pacing_growth_rate(proof->earlier[1], last),
               expected = (double)last.nodes * exp(rate * (double)(proof->round.limit - last.limit));
  /* A round that far outgrows the trend says nothing of its end. With many jobs it often waits for a dive. */
  if ((double)(proof->round.nodes + proof->elsewhere.nodes) > ROUND_GROWTH * ROUND_GROWTH * expected) return INFINITY;
  return (double)last.nodes * exp(rate * (double)(proof->best - last.limit));
}

double pacing_heuristic_share(const Proof *proof, Pace pace) {
  const double little = 0.08, much = 0.65, patience = 20;
  const double needed = nodes_to_prove(proof) / pace.nodes_per_second;
  if (needed < fmin(patience * pace.elapsed, pace.left)) return little;
  /* Heuristics that have long found nothing give way to the bound. */
  return fmax(little, fmin(much, patience * fmax(pace.improved, 1) / pace.elapsed));
}
