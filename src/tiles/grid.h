/* A matrix in the host's memory, partitioned by StarPU into tiles. Only the last in each direction may be smaller. */
#ifndef STARSOLVE_TILES_GRID_H
#define STARSOLVE_TILES_GRID_H

#include "tiles/run.h"

typedef struct {
  Block whole;
  int tile_nx, tile_ny;
  /* Set by grids_open. */
  int count_x, count_y;
  starpu_data_handle_t root;
  void *pinned;
} Grid;

/* Opens all the grids of a graph, after tiles_place. Refuses tiles that are too many, or too large for a GPU. */
starsolve_code grids_open(TileRun *run, Grid *grids, int count, starsolve_error *error);
/* Waits for every task, and for every tile to be back on the host. */
void grids_close(TileRun *run, Grid *grids, int count);

static inline starpu_data_handle_t grid_tile(const Grid *grid, int x, int y) {
  return starpu_data_get_child(grid->root, (unsigned)(x + y * grid->count_x));
}

static inline int tiles_in(int length, int tile) { return (length - 1) / tile + 1; }
static inline int tile_length(int length, int tile, int index) { return STARPU_MIN(tile, length - index * tile); }
static inline double grid_nx(const Grid *grid, int x) { return tile_length(grid->whole.nx, grid->tile_nx, x); }
static inline double grid_ny(const Grid *grid, int y) { return tile_length(grid->whole.ny, grid->tile_ny, y); }

/* The last task that writes the tile has been submitted, so it may travel home while others run. */
void tile_send_home(TileRun *run, starpu_data_handle_t tile);
/* The same for a tile of integers; the run halts if the first is not 0. */
void tile_watch(TileRun *run, starpu_data_handle_t tile);

/* What a solver knows of its tiles. */
typedef struct {
  int granule; /* a tile's side is a multiple of it */
  int least[WORKER_KINDS], most[WORKER_KINDS];
  int wanted[WORKER_KINDS]; /* tiles along `length` */
  int length;
  double bytes_per_entry;
  bool whole_columns; /* a tile is `length` by its side */
} TileAdvice;

/* The user's side, or one that suits the workers that tiles_place chose. */
int tile_side(const TileRun *run, const TileAdvice *advice);

#endif
