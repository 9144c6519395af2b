/* What the tiled solvers share: options, reports, and dense matrices with their files. */
#ifndef STARSOLVE_TILES_H
#define STARSOLVE_TILES_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#include "starsolve/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* AUTO takes the GPUs once the work pays for them. Where a kind of worker is missing, the other does the work. */
typedef enum { STARSOLVE_ON_AUTO, STARSOLVE_ON_CPU, STARSOLVE_ON_GPU, STARSOLVE_ON_ALL } starsolve_placement;

/* All zeros, or a NULL pointer, gives the defaults. */
typedef struct {
  int tile; /* rows and columns of a tile; 0 suits it to the problem and the workers */
  starsolve_placement placement;
  double time_limit;                   /* seconds; 0 for none */
  const volatile sig_atomic_t *cancel; /* stops the call once it is not 0 */
  const char *trace;                   /* folder for paje.trace, which starsolve_shutdown completes */
  /* Called on the caller's thread, about four times a second, with the share of the current task graph that is done. */
  void (*on_progress)(double fraction, void *user);
  void *user;
} starsolve_tile_options;

typedef struct {
  bool stopped; /* by the time limit or by `cancel`: there is no result, and what the call writes to is spoilt */
  /* Of the main task graph: the closure, the factorisation or the product. */
  int tile;
  double operations;
  double graph_seconds; /* from host memory to host memory */
  starsolve_usage usage;
} starsolve_tile_report;

STARSOLVE_API void starsolve_tile_report_free(starsolve_tile_report *report);

/* In decimal, with every digit. */
typedef struct {
  char text[64];
} starsolve_numeral;

/* By columns, as in LAPACK: the entry in row i and column j is values[i + j * stride]. */
typedef struct {
  int rows, columns, stride;
  double *values;
} starsolve_matrix;

/* Refuses that many matrices of that size, with the memory that they need, unless they fit. */
STARSOLVE_API starsolve_code starsolve_matrix_check_room(int rows, int columns, double copies, starsolve_error *error);
/* Gives zeros, or refuses a size that does not fit in memory. Any other memory serves the solvers too. */
STARSOLVE_API starsolve_code starsolve_matrix_allocate(int rows, int columns, starsolve_matrix *matrix,
                                                       starsolve_error *error);
/* Only for a matrix that this library made, or one that is all zeros. */
STARSOLVE_API void starsolve_matrix_free(starsolve_matrix *matrix);

typedef enum { STARSOLVE_MARK_AUTO, STARSOLVE_MARK_POINT, STARSOLVE_MARK_COMMA } starsolve_decimal_mark;

/* Matrix Market, .npy, or rows of numbers, told apart by content. "-" is standard input. It refuses a size of which
 * `copies` would not fit in memory, before it reads the entries. */
STARSOLVE_API starsolve_code starsolve_matrix_read(const char *path, starsolve_decimal_mark mark, int copies,
                                                   starsolve_matrix *matrix, starsolve_error *error);

typedef enum { STARSOLVE_AS_CSV, STARSOLVE_AS_NPY, STARSOLVE_AS_MARKET } starsolve_matrix_format;

/* Every format reads back to the same bits. */
STARSOLVE_API starsolve_code starsolve_matrix_write(FILE *file, starsolve_matrix_format format,
                                                    const starsolve_matrix *matrix, starsolve_error *error);

#ifdef __cplusplus
}
#endif
#endif
