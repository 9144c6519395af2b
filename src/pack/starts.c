/* Few discs find their best packing from random places. Very many do better in a honeycomb than in the patches of one
 * that they would find. */
#include <math.h>
#include <string.h>

#include "base/random.h"
#include "pack/container.h"

enum { ROW_CHOICES = 3 }; /* on each side of the number of rows that suits a honeycomb */

void pack_scatter(const Container *c, uint64_t seed, double *values) {
  const PackProblem *p = &c->problem;
  for (double *centre = values; centre < values + 2 * p->count; centre += 2) {
    do
      for (int axis = 0; axis < 2; axis++) centre[axis] = (2 * random_fraction(&seed) - 1) * c->side;
    while (container_clearance(c, centre) < 0);
  }
  for (int i = radius_variable(p, 0); i < pack_variables(p); i++)
    values[i] = p->free_radii ? random_fraction(&seed) : 1;
}

/* Rows that fill the container, every other one shifted by half a step. In a square, those may be one short. */
typedef struct {
  int rows, columns;
  bool short_rows;
} Lattice;

static int row_length(const Container *c, Lattice l, int row) {
  return c->problem.shape == PACK_TRIANGLE ? l.rows - row : l.columns - (l.short_rows && row % 2);
}

static int sites(const Container *c, Lattice l) {
  int count = 0;
  for (int row = 0; row < l.rows; row++) count += row_length(c, l, row);
  return count;
}

/* Grows the lattice until it has room. The size does not matter, as the fit scales it. */
static void arrange(const Container *c, Lattice l, double *values) {
  const bool triangle = c->problem.shape == PACK_TRIANGLE;
  while (sites(c, l) < c->problem.count) ++*(triangle ? &l.rows : &l.columns);
  const double rise = triangle ? sqrt(3) / 2 : (l.columns - (l.short_rows ? 1 : 0.5)) / fmax(l.rows - 1, 1);
  for (int row = 0, left = c->problem.count; left; row++)
    for (int i = 0; i < row_length(c, l, row) && left; i++, left--) {
      *values++ = i + (triangle ? row : row % 2) / 2.;
      *values++ = row * rise;
    }
}

double pack_try_honeycombs(const Container *c, double score, double *values, double *scratch) {
  const bool square = c->problem.shape == PACK_SQUARE;
  const int first = square ? (int)sqrt(c->problem.count * 2 / sqrt(3)) - ROW_CHOICES + 1 : 1;
  for (int choice = 0; choice < (square ? 4 * ROW_CHOICES : 1); choice++) {
    arrange(c, (Lattice){(int)fmax(first + (choice >> 1), 1), 1, choice % 2}, scratch);
    const double own = container_fit(c, scratch);
    if (own < score) memcpy(values, scratch, (size_t)pack_variables(&c->problem) * sizeof *values);
    score = fmin(score, own);
  }
  return score;
}
