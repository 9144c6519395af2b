/* Any multipliers a from 0 to the cost with sum of a * y = 0 prove the bound sum of a - |sum of a * y * x|^2 / 2. */
#include <string.h>

#include "starsolve/admm_operators.h"
#include "svm/hinges.h"

int hinges_scratch(const Hinges *h) { return h->count + 3 * (h->features + 1); }

/* What the hinge's operator would push with next. */
static double multiplier(const Hinges *h, int sample, const starsolve_admm_point *point, double *x, double *rho) {
  const int first = h->starts[sample], arity = h->starts[sample + 1] - first;
  for (int i = 0; i < arity; i++) {
    rho[i] = point->rho * h->weights[first + i];
    x[i] = point->values[h->variables[first + i]] + point->duals[first + i] / rho[i];
  }
  return starsolve_hinge_push(&(starsolve_admm_factor){arity, x, rho, &h->cost, h->coefficients + first, NULL, NULL});
}

static bool is_positive(const Hinges *h, int sample) { return h->coefficients[h->starts[sample + 1] - 1] > 0; }

double hinges_lower_bound(const Hinges *h, const starsolve_admm_point *point, double *scratch) {
  double *a = scratch, *pull = a + h->count, *x = pull + h->features + 1, *rho = x + h->features + 1;
  double classes[2] = {0}, square = 0;
  for (int i = 0; i < h->count; i++) classes[is_positive(h, i)] += a[i] = multiplier(h, i, point, x, rho);
  const double each = fmin(classes[0], classes[1]);
  if (!(each > 0)) return 0;
  memset(pull, 0, ((size_t)h->features + 1) * sizeof *pull);
  for (int i = 0; i < h->count; i++) {
    const double share = a[i] * each / classes[is_positive(h, i)];
    for (int e = h->starts[i]; share > 0 && e < h->starts[i + 1]; e++)
      pull[h->variables[e]] += share * h->coefficients[e];
  }
  for (int j = 0; j < h->features; j++) square += pow(pull[j] * h->scales[j], 2);
  return fmax(2 * each - square / 2, 0);
}
