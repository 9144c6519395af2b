/* Seeded comparisons with plain loops, which any workers must pass. A tile of 0 is the solver's own choice. */
#ifndef STARSOLVE_TESTS_TILES_CASES_H
#define STARSOLVE_TESTS_TILES_CASES_H

#include "starsolve/tiles.h"
#include "tests/runtime/harness.h"

extern starsolve_error last_error;
#define SUCCEEDS(call) ((call) == STARSOLVE_OK ? (void)0 : fail_at(__FILE__, __LINE__, last_error.message))
#define REFUSED(call, text)                                          \
  ((call) == STARSOLVE_BAD_INPUT && strstr(last_error.message, text) \
       ? (void)0                                                     \
       : fail_at(__FILE__, __LINE__, last_error.message))

/* Every kind of weight and every goal, on a graph of that size with about `degree` arcs from each vertex. */
void check_paths(int vertices, double degree, starsolve_tile_options options);
/* Larger graphs of known shape, for the tiles of bits and for tiles that stay empty. */
void check_long_paths(starsolve_tile_options options);
void check_negative_cycles(starsolve_tile_options options);

/* Both factorisations with their solutions, and a product. */
void check_dense(int size, starsolve_tile_options options);
void check_dense_refusals(starsolve_tile_options options);
void check_growth(starsolve_tile_options options);

#endif
