#include "mpc/scaled.h"

#include <math.h>

#include "mpc/riccati.h"

static const double SETTLED = 0.01, LEAST_SIZE = 1e-3;
static const double LEAST_PIVOT = 1e-2; /* inputs that cost nothing and cancel each other would seem boundless */
static const double FREE_WEIGHT = 1e-3; /* of a variable without bounds, beside that of its cost */

static double *numbers(Arena **memory, int count) { return arena_allocate(memory, count, sizeof(double)); }

static bool is_bounded(const MpcProblem *p, int i) { return isfinite(p->lower[i]) || isfinite(p->upper[i]); }

static void find_felt(const MpcProblem *p, bool *felt) {
  for (int i = 0; i < p->width; i++)
    felt[i] = i >= p->states || p->costs[i] > 0 || p->final_costs[i] > 0 || is_bounded(p, i);
  for (bool grown = true; grown;) {
    grown = false;
    for (int i = 0; i < p->states; i++)
      for (int j = 0; felt[i] && j < p->states; j++)
        if (!felt[j] && p->dynamics[i * p->width + j] != 0) grown = felt[j] = true;
  }
}

/* Fills the scaled problem as for sizes of 1 and a cost of 1. */
static void shift(const MpcProblem *p, Scaled *s) {
  MpcProblem *q = &s->problem;
  for (int i = 0; i < p->width; i++) {
    s->sizes[i] = 1;
    q->costs[i] = p->costs[i];
    q->lower[i] = p->lower[i] - p->reference[i];
    q->upper[i] = p->upper[i] - p->reference[i];
  }
  for (int i = 0; i < p->states; i++) {
    if (!s->felt[i]) continue;
    q->final_costs[i] = p->final_costs[i];
    s->drift[i] = -p->reference[i];
    for (int j = 0; j < p->width; j++) {
      q->dynamics[i * p->width + j] = p->dynamics[i * p->width + j];
      s->drift[i] += p->dynamics[i * p->width + j] * p->reference[j];
    }
  }
  scaled_set_start(p, s, p->start, q->start);
}

/* Compares the cost to go after 8, 16, 32 steps and so on, as a slow system changes little in any one. */
static int settle(const Scaled *s, Riccati *r, double *earlier) {
  const MpcProblem *q = &s->problem;
  for (int step = 1; step < q->horizon && !series_must_stop(s->series); step++) {
    riccati_step(r, q->costs);
    if (step < 8 || (step & (step - 1))) continue;
    bool settled = step > q->states;
    for (int i = 0; i < q->states; i++) {
      const double now = r->value[i * q->states + i];
      settled = settled && !(fabs(now - earlier[i]) > SETTLED * now);
      earlier[i] = now;
    }
    if (settled) return step;
  }
  riccati_step(r, q->costs);
  return q->horizon;
}

/* What the regulator tells of each variable of a stage. */
typedef struct {
  double *policy;           /* a stage from its states */
  double *mobilities;       /* the square of how far a unit of cost can move it */
  double *lowest, *highest; /* on the regulator's way from the start */
} Habits;

/* The mobilities are variances, when each input strays as far as a unit of cost pays for. */
static bool find_mobilities(const Scaled *s, const Riccati *r, Habits *h, Arena **memory) {
  const MpcProblem *q = &s->problem;
  const int n = q->states, m = q->inputs, width = q->width;
  double *policy = h->policy = numbers(memory, width * n), *spread = numbers(memory, n * n);
  double *stray = numbers(memory, m * m), *half = numbers(memory, width * width),
         *stage = numbers(memory, width * width);
  if (!policy || !spread || !stray || !half || !stage) return false;
  matrix_multiply(policy + n * n, (MatrixView){r->root, 1, m}, (MatrixView){r->gain, n, 1}, m, m, n);
  matrix_multiply(stray, (MatrixView){r->root, 1, m}, (MatrixView){r->root, m, 1}, m, m, m);
  for (int i = 0; i < width * n; i++) policy[i] = i < n * n ? i % (n + 1) == 0 : -policy[i];
  for (int step = 0; step <= s->memory_steps && !series_must_stop(s->series); step++) {
    matrix_multiply(half, (MatrixView){policy, n, 1}, (MatrixView){spread, n, 1}, width, n, n);
    matrix_multiply(stage, (MatrixView){half, n, 1}, (MatrixView){policy, 1, n}, width, n, width);
    for (int i = 0; i < m * m; i++) stage[(n + i / m) * width + n + i % m] += stray[i];
    for (int i = 0; i < width; i++) h->mobilities[i] = fmax(h->mobilities[i], stage[i * width + i]);
    matrix_multiply(half, (MatrixView){q->dynamics, width, 1}, (MatrixView){stage, width, 1}, n, width, width);
    matrix_multiply(spread, (MatrixView){half, width, 1}, (MatrixView){q->dynamics, 1, width}, n, width, n);
  }
  return true;
}

/* `states` and `stage` are scratch. */
static void follow_regulator(const Scaled *s, Habits *h, double *states, double *stage) {
  const MpcProblem *q = &s->problem;
  for (int i = 0; i < q->states; i++) states[i] = q->start[i];
  for (int step = 0; step <= s->memory_steps; step++) {
    matrix_multiply(stage, (MatrixView){h->policy, q->states, 1}, (MatrixView){states, 1, 1}, q->width, q->states, 1);
    matrix_multiply(states, (MatrixView){q->dynamics, q->width, 1}, (MatrixView){stage, 1, 1}, q->states, q->width, 1);
    for (int i = 0; i < q->states; i++) states[i] += s->drift[i];
    for (int i = 0; i < q->width; i++) {
      h->lowest[i] = fmin(h->lowest[i], stage[i]);
      h->highest[i] = fmax(h->highest[i], stage[i]);
    }
  }
}

static double trespass(const MpcProblem *q, const Habits *h, int i) {
  return fmax(fmax(q->lower[i] - h->lowest[i], h->highest[i] - q->upper[i]), 0);
}

/* The regulator's own, and that of bringing each variable within its bounds. */
static double likely_cost(const Scaled *s, const Riccati *r, const Habits *h) {
  const MpcProblem *q = &s->problem;
  double cost = 0;
  for (int i = 0; i < q->states; i++)
    for (int j = 0; j < q->states; j++)
      cost += r->value[i * q->states + j] * (q->start[i] * q->start[j] + s->drift[i] * s->drift[j]);
  for (int i = 0; i < q->width; i++)
    if (h->mobilities[i] > 0) cost += pow(trespass(q, h, i), 2) / h->mobilities[i];
  return cost > 0 && isfinite(cost) ? cost : 1;
}

static double usable(double weight) { return fmin(fmax(weight, 1e-12), 1e12); }

/* The tolerance goes by the size, so a bound near the reference makes that smaller, however large the cost is. */
static double size_of(const MpcProblem *q, int i, double likely) {
  const double reach = fmax(fabs(q->lower[i]), fabs(q->upper[i]));
  if (isfinite(reach) && reach > 0) return fmin(likely, reach);
  const double nearer = fmax(fmin(fabs(q->lower[i]), fabs(q->upper[i])), fabs(q->start[i]));
  return fmin(likely, fmax(nearer, LEAST_SIZE * likely));
}

/* A bound's weight is the cost of moving its variable, and more if the variable is hemmed in. A joint's is that of all
 * that follows. */
static void scale_variable(Scaled *s, const Riccati *r, const Habits *h, int i, double cost) {
  MpcProblem *q = &s->problem;
  const double way = fmax(fmax(h->highest[i], -h->lowest[i]), trespass(q, h, i));
  const double spread = hypot(way, sqrt(cost * h->mobilities[i])), likely = spread > 0 && isfinite(spread) ? spread : 1;
  const double size = s->sizes[i] = size_of(q, i, likely), unit = size * size / cost;
  const bool hemmed = isfinite(q->upper[i] - q->lower[i]);
  const double stiffness = is_bounded(q, i) ? pow(size / likely, hemmed ? 1 : 2) / 2 : FREE_WEIGHT;
  q->costs[i] *= unit;
  q->lower[i] /= size;
  q->upper[i] /= size;
  s->weights[i] = usable(q->costs[i] + stiffness);
  if (i >= q->states) return;
  q->final_costs[i] *= unit;
  s->final_weights[i] = usable(q->final_costs[i] + stiffness);
  s->joint_weights[i] = usable(r->value[i * q->states + i] * unit + stiffness);
  s->drift[i] /= size;
  q->start[i] /= size;
}

bool scaled_make(const MpcProblem *p, const Series *series, Scaled *s, Arena **memory) {
  *s = (Scaled){.series = series,
                .problem = {.states = p->states, .inputs = p->inputs, .width = p->width, .horizon = p->horizon}};
  MpcProblem *q = &s->problem;
  double *earlier = NULL, *stage = NULL;
  Habits h = {0};
  double **vectors[] = {&q->costs, &q->lower, &q->upper,     &q->final_costs,   &q->start,
                        &s->drift, &s->sizes, &s->weights,   &s->joint_weights, &s->final_weights,
                        &earlier,  &stage,    &h.mobilities, &h.lowest,         &h.highest};
  for (int i = 0; i < COUNT_OF(vectors); i++) {
    *vectors[i] = numbers(memory, p->width);
    if (!*vectors[i]) return false;
  }
  q->dynamics = numbers(memory, p->states * p->width);
  s->felt = arena_allocate(memory, p->width, sizeof(bool));
  if (!q->dynamics || !s->felt) return false;
  find_felt(p, s->felt);
  shift(p, s);
  Riccati r;
  if (!riccati_start(&r, q->states, q->inputs, q->dynamics, q->final_costs, memory)) return false;
  r.least_pivot = LEAST_PIVOT;
  s->memory_steps = settle(s, &r, earlier);
  if (!find_mobilities(s, &r, &h, memory)) return false;
  follow_regulator(s, &h, earlier, stage);
  const double cost = likely_cost(s, &r, &h);
  for (int i = 0; i < q->width; i++) scale_variable(s, &r, &h, i, cost);
  for (int i = 0; i < q->states * q->width; i++) q->dynamics[i] *= s->sizes[i % q->width] / s->sizes[i / q->width];
  return true;
}

void scaled_set_start(const MpcProblem *problem, const Scaled *s, const double *states, double *start) {
  for (int i = 0; i < problem->states; i++)
    start[i] = s->felt[i] ? (states[i] - problem->reference[i]) / s->sizes[i] : 0;
}
