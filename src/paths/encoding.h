/* Puts a graph into a semiring's matrix, and turns the closed matrix into the result. */
#ifndef STARSOLVE_PATHS_ENCODING_H
#define STARSOLVE_PATHS_ENCODING_H

#include "kernels/paths/semiring.h"
#include "paths/adjacency.h"
#include "tiles/io/numeral.h"

/* Of rows, without the diagonal. */
typedef struct {
  uint64_t pairs;
  Wide whole;
  long double real;
  double largest; /* before the potentials are taken out again */
} Tally;

typedef union {
  int64_t whole;
  double real;
} Shift;

typedef struct {
  const Adjacency *adjacency;
  Weights weights;
  const int *positions; /* or NULL */
  const Shift *shifts;  /* the potentials, in the member that suits the element; or NULL */
  starsolve_element element;
  bool widest;
  Block matrix;
} Encoding;

static inline int element_size(starsolve_element element) {
  return element == STARSOLVE_INT64 || element == STARSOLVE_FLOAT64 ? 8 : 4;
}

void encode_graph(TileRun *run, const Encoding *encoding);
/* Leaves the matrix in the vertices' own order. */
Tally decode_closure(TileRun *run, const Encoding *encoding);

#endif
