#include "qap/tabu.h"

#include "base/clock.h"
#include "base/random.h"
#include "qap/qap.h"

typedef struct {
  int r, s;
} Swap;

static int64_t flow(const qap_model *model, int i, int k) { return model->flow.values[i][k]; }

/* Between the locations of two facilities. */
static int64_t distance(const qap_model *model, const Tabu *tabu, int i, int k) {
  return model->distance.values[tabu->locations[i]][tabu->locations[k]];
}

static int64_t full_change(const qap_model *m, const Tabu *t, int r, int s) {
  int64_t change = (flow(m, r, r) - flow(m, s, s)) * (distance(m, t, s, s) - distance(m, t, r, r)) +
                   (flow(m, r, s) - flow(m, s, r)) * (distance(m, t, s, r) - distance(m, t, r, s));
  for (int k = 0; k < m->size; k++)
    if (k != r && k != s)
      change += (flow(m, k, r) - flow(m, k, s)) * (distance(m, t, k, s) - distance(m, t, k, r)) +
                (flow(m, r, k) - flow(m, s, k)) * (distance(m, t, s, k) - distance(m, t, r, k));
  return change;
}

/* What the swap that was just made adds to the change of a swap of two other facilities. */
static int64_t correction(const qap_model *m, const Tabu *t, Swap made, int u, int v) {
  const int r = made.r, s = made.s;
  return (flow(m, r, u) - flow(m, r, v) + flow(m, s, v) - flow(m, s, u)) *
             (distance(m, t, s, u) - distance(m, t, s, v) + distance(m, t, r, v) - distance(m, t, r, u)) +
         (flow(m, u, r) - flow(m, v, r) + flow(m, v, s) - flow(m, u, s)) *
             (distance(m, t, u, s) - distance(m, t, v, s) + distance(m, t, v, r) - distance(m, t, u, r));
}

static void begin(const qap_model *model, Tabu *tabu, uint64_t seed) {
  tabu->random = seed;
  for (int i = 0; i < model->size; i++) {
    const int other = random_below(&tabu->random, i + 1);
    tabu->locations[i] = tabu->locations[other];
    tabu->locations[other] = i;
  }
  for (int r = 0; r < model->size; r++)
    for (int s = r + 1; s < model->size; s++) tabu->changes[r][s] = full_change(model, tabu, r, s);
  tabu->best = tabu->cost = qap_check(model, tabu->locations);
  tabu->step = 1;
}

/* A swap that beats the best comes first, as does one to places that were long left alone; a banned one comes last. */
static Swap choose(const qap_model *model, const Tabu *tabu) {
  const int64_t long_ago = tabu->step - 5 * model->size * model->size;
  Swap best = {0, 1};
  int best_rank = -1;
  for (int r = 0; r < model->size; r++) {
    for (int s = r + 1; s < model->size; s++) {
      const int64_t first = tabu->banned_until[r][tabu->locations[s]];
      const int64_t second = tabu->banned_until[s][tabu->locations[r]], change = tabu->changes[r][s];
      const bool urgent = tabu->cost + change < tabu->best || (first < long_ago && second < long_ago);
      const int rank = urgent ? 2 : first < tabu->step || second < tabu->step;
      if (rank < best_rank || (rank == best_rank && change >= tabu->changes[best.r][best.s])) continue;
      best = (Swap){r, s};
      best_rank = rank;
    }
  }
  return best;
}

static void make(const qap_model *model, Tabu *tabu, Swap swap) {
  const int size = model->size, r = swap.r, s = swap.s, left = tabu->locations[r];
  tabu->banned_until[r][left] = tabu->step + size / 2 + random_below(&tabu->random, size);
  tabu->banned_until[s][tabu->locations[s]] = tabu->step + size / 2 + random_below(&tabu->random, size);
  tabu->locations[r] = tabu->locations[s];
  tabu->locations[s] = left;
  tabu->cost += tabu->changes[r][s];
  tabu->step++;
  for (int u = 0; u < size; u++) {
    for (int v = u + 1; v < size; v++) {
      if (u == r || u == s || v == r || v == s)
        tabu->changes[u][v] = full_change(model, tabu, u, v);
      else
        tabu->changes[u][v] += correction(model, tabu, swap, u, v);
    }
  }
}

void tabu_search(const void *model, const starsolve_attempt *attempt) {
  const qap_model *qap = model;
  Tabu *tabu = attempt->state;
  const double deadline = clock_seconds() + attempt->seconds;
  if (!tabu->step) {
    begin(qap, tabu, attempt->seed);
    attempt->report(attempt->context, tabu->locations, tabu->cost, "tabu");
  }
  while (qap->size > 1 && tabu->best > attempt->lower_bound && clock_seconds() < deadline) {
    make(qap, tabu, choose(qap, tabu));
    if (tabu->cost >= tabu->best) continue;
    tabu->best = tabu->cost;
    if (tabu->cost < attempt->best_cost) attempt->report(attempt->context, tabu->locations, tabu->cost, "tabu");
  }
}
