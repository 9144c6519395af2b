/* The arithmetic of an iteration at one edge and at one variable, for every device.
 *
 * An edge keeps one number, u + dual_step * x. Its dual update is finished when the next pass reads it, as only then is
 * the variable's new value known. So one sweep over the edges does every update but the variables' division. */
#ifndef STARSOLVE_ADMM_STEP_H
#define STARSOLVE_ADMM_STEP_H

#include <float.h>
#include <math.h>

#include "starsolve/admm.h"

#define ADMM_INLINE __attribute__((always_inline)) STARSOLVE_FUNCTION

/* Raise this with any change to the kernels' templates, which are compiled into users' programs. */
enum { ADMM_LAYOUT = 1 };

/* A certain edge's weight drowns all others in a sum. Factors see its variable as only very stiff. */
#define ADMM_CERTAIN 1e100
#define ADMM_STIFFNESS 1e8

/* A measurement changes nothing, so its residuals are those of the point that is reported. */
typedef enum { ADMM_PLAIN, ADMM_ANCHORED, ADMM_THREE_WEIGHT, ADMM_MEASURE } AdmmPass;

typedef struct {
  AdmmPass pass;
  bool fresh;        /* the duals are zero, and the edges hold nothing yet */
  bool three_weight; /* the method, also in a measurement */
  bool anchored;     /* there is an anchor to measure from */
  bool drop_anchor;  /* at the point from which this pass starts */
  double rho, relaxation, dual_step;
  double rescale;     /* the last rho over this one */
  double pull;        /* of the anchor */
  double least_force; /* the floor under the dual residual's scale */
  double rounding;    /* what rounding may hide of a force, for each unit of weight times value; negative to excuse */
} AdmmStep;

/* What a measurement finds: first the maxima, then the sums. Forces are over rho. */
enum {
  ADMM_PRIMAL,
  ADMM_DUAL,
  ADMM_FORCE,
  ADMM_VALUE,
  ADMM_MAXIMA,
  ADMM_DISAGREEMENT = ADMM_MAXIMA, /* weighted squares of x - z */
  ADMM_WORK,                       /* of the forces over z - x */
  ADMM_IMBALANCE,                  /* the variables' net forces, in magnitude */
  ADMM_DUALS_MOVED,                /* weighted squares of the distances from the anchor: of z + u, then of z */
  ADMM_VALUES_MOVED,
  ADMM_FIGURES
};

/* Some factors of one group, with the variables of their block, on one device. */
typedef struct {
  AdmmStep step;
  int count, arity; /* 0 with `starts` */
  int parameter_stride;
  bool same_coefficients, same_weights;
  const int *starts, *variable;
  const double *parameters, *coefficients, *weights, *shared;
  double *messages, *anchors; /* for each edge */
  const double *values, *totals;
  double *sums, *seconds; /* for each variable: the weighted messages, and the weights or the forces' magnitudes */
  double *figures;
  int widest;      /* arity */
  double *scratch; /* ADMM_SCRATCH numbers for each edge of a batch; or of all, if a tile is too wide */

  /* Only a GPU uses these. It adds into `copies` of the sums, `stride` apart, so that fewer atomics collide. */
  int tile_count, widest_tile;
  const int *tiles; /* the first factor of each, then `count` */
  int copies, stride;
} AdmmSweep;

/* A core's batch has about ADMM_BATCH edges. A GPU's tile has about ADMM_TILE edges, and fits in shared memory with up
 * to ADMM_WIDEST_TILE. */
enum { ADMM_SCRATCH = 6, ADMM_BATCH = 200, ADMM_TILE = 1536, ADMM_WIDEST_TILE = 2800 };

/* What a kernel failed at, or NULL. */
typedef const char *AdmmFault;

struct starsolve_admm_kernels {
  int layout;
  bool cuda;
  int arity;
  AdmmFault (*sweep)(const AdmmSweep *sweep, void *stream);
};

typedef struct {
  double z, u, weight;
} AdmmEdge;

ADMM_INLINE double admm_larger(double a, double b) { return a > b ? a : b; }

ADMM_INLINE void admm_add(double *sum, double term) {
#ifdef __CUDA_ARCH__
  atomicAdd(sum, term);
#else
  *sum += term;
#endif
}

ADMM_INLINE int admm_first_edge(const AdmmSweep *s, int arity, int factor) {
  return arity ? factor * arity : s->starts[factor];
}

// NOLINTBEGIN(readability-non-const-parameter): the operator writes through them
ADMM_INLINE starsolve_admm_factor admm_factor(const AdmmSweep *s, int arity, int factor, double *x, const double *rho,
                                              unsigned char *opinions) {
  const int edge = admm_first_edge(s, arity, factor);
  const starsolve_admm_factor f = {arity ? arity : s->starts[factor + 1] - edge,
                                   x,
                                   rho,
                                   s->parameters + (size_t)factor * (size_t)s->parameter_stride,
                                   s->coefficients + (s->same_coefficients ? 0 : edge),
                                   s->shared,
                                   opinions};
  return f;
}
// NOLINTEND(readability-non-const-parameter)

ADMM_INLINE size_t admm_batch_room(const AdmmSweep *s) {
  return (size_t)(s->widest > ADMM_BATCH ? s->widest : (int)ADMM_BATCH);
}

/* An edge that had no standard opinion has no dual, and holds NaN. */
ADMM_INLINE double admm_dual(const AdmmStep *step, bool three_weight, double message, double z) {
  return three_weight && isnan(message) ? 0 : (message - step->dual_step * z) * step->rescale;
}

/* `place` is the edge's among those of its factor, and counts only with `same_weights`. */
ADMM_INLINE AdmmEdge admm_read(const AdmmSweep *s, AdmmPass pass, int edge, int place) {
  const bool three_weight = pass == ADMM_THREE_WEIGHT || (pass == ADMM_MEASURE && s->step.three_weight);
  const int variable = s->variable[edge];
  AdmmEdge e = {s->values[variable], 0, s->weights ? s->weights[s->same_weights ? place : edge] : 1};
  if (three_weight && s->totals[variable] >= ADMM_CERTAIN)
    e.weight *= ADMM_STIFFNESS;
  else if (!s->step.fresh)
    e.u = admm_dual(&s->step, three_weight, s->messages[edge], e.z);
  return e;
}

ADMM_INLINE void admm_measure_edge(const AdmmSweep *s, int edge, AdmmEdge e, double x, int slot, double *figures) {
  const double miss = x - e.z, force = e.weight * (e.z - e.u - x);
  const double moved = s->step.anchored ? e.z + e.u - s->anchors[edge] : 0;
  if (miss == 0 && e.u == 0 && moved == 0) return;
  admm_add(&s->sums[slot], force);
  admm_add(&s->seconds[slot], fabs(force));
  figures[ADMM_PRIMAL] = admm_larger(figures[ADMM_PRIMAL], fabs(miss) / (1 + fabs(e.z)));
  figures[ADMM_FORCE] = admm_larger(figures[ADMM_FORCE], fabs(force));
  figures[ADMM_DISAGREEMENT] += e.weight * miss * miss;
  figures[ADMM_WORK] -= force * miss;
  figures[ADMM_DUALS_MOVED] += e.weight * moved * moved;
}

/* `x` is the operator's answer, and `copy` the offset of the sums to add to. */
ADMM_INLINE void admm_write(const AdmmSweep *s, AdmmPass pass, int edge, AdmmEdge e, double x, int opinion, int copy,
                            double *figures) {
  const int slot = copy + s->variable[edge];
  if (pass == ADMM_MEASURE) {
    admm_measure_edge(s, edge, e, x, slot, figures);
    return;
  }
  if (pass == ADMM_THREE_WEIGHT && opinion != STARSOLVE_ADMM_STANDARD) {
    /* Most edges stay silent, and then their memory stays clean. */
    if (s->step.fresh || !isnan(s->messages[edge])) s->messages[edge] = NAN;
    if (opinion == STARSOLVE_ADMM_SILENT) return;
    admm_add(&s->sums[slot], ADMM_CERTAIN * x);
    admm_add(&s->seconds[slot], ADMM_CERTAIN);
    return;
  }
  const double relaxed = e.z + s->step.relaxation * (x - e.z);
  double message = relaxed + e.u;
  if (pass == ADMM_ANCHORED) {
    if (s->step.drop_anchor) s->anchors[edge] = e.z + e.u;
    message += s->step.pull * (s->anchors[edge] - message);
  }
  s->messages[edge] = pass == ADMM_ANCHORED ? message : e.u + s->step.dual_step * relaxed;
  admm_add(&s->sums[slot], e.weight * message);
  if (pass == ADMM_THREE_WEIGHT) admm_add(&s->seconds[slot], e.weight);
}

ADMM_INLINE bool admm_has_seconds(const AdmmStep *step) { return step->pass >= ADMM_THREE_WEIGHT; }

/* Takes in the sums over all the edges of a variable. */
ADMM_INLINE void admm_settle(const AdmmStep *step, double *value, double *total, double *anchor, double sum,
                             double second, double *figures) {
  const double z = *value;
  if (step->pass != ADMM_MEASURE) {
    if (step->drop_anchor) *anchor = z;
    if (step->pass == ADMM_THREE_WEIGHT) *total = second;
    if (*total > 0) *value = sum / *total;
    return;
  }
  figures[ADMM_VALUE] = admm_larger(figures[ADMM_VALUE], fabs(z));
  if (*total >= ADMM_CERTAIN) return; /* the factor that fixes it bears any force */
  const double net = fabs(sum) + step->rounding * *total * fabs(z);
  const double moved = step->anchored ? z - *anchor : 0;
  if (net > 0) figures[ADMM_DUAL] = admm_larger(figures[ADMM_DUAL], net / (step->least_force + second + DBL_MIN));
  figures[ADMM_IMBALANCE] += fabs(sum);
  figures[ADMM_VALUES_MOVED] += *total * moved * moved;
}

ADMM_INLINE void admm_merge_figures(double *figures, const double *more) {
  for (int i = 0; i < ADMM_FIGURES; i++)
    figures[i] = i < ADMM_MAXIMA ? admm_larger(figures[i], more[i]) : figures[i] + more[i];
}

#endif
