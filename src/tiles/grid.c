#include "tiles/grid.h"

#include <math.h>
#include <stdlib.h>

#include "base/support.h"

enum { MAX_TILES = 1 << 18, MIXED_SIDE = 1024, STEP = 32 };

/* With room for fewer, workers that each hold some of a task's tiles could wait for each other for ever. */
static int tiles_on_gpu(const TileRun *run) { return TILE_OPERANDS * run->workers[ON_GPU] + 2; }

int tile_side(const TileRun *run, const TileAdvice *advice) {
  const int granule = advice->granule;
  double side = run->options.tile;
  if (!run->options.tile) {
    const WorkerKind kind = run->uses[ON_GPU] ? ON_GPU : ON_CORE;
    side = fmin(fmax((double)advice->length / advice->wanted[kind], advice->least[kind]), advice->most[kind]);
    if (run->uses[ON_GPU] && run->uses[ON_CORE]) side = fmin(side, MIXED_SIDE);
    /* On a GPU other sides leave the last wave of thread blocks half empty. */
    side = kind == ON_GPU ? exp2(round(log2(side))) : STEP * ceil(side / STEP);
    const double entries = run->gpu_bytes / (2 * tiles_on_gpu(run) * advice->bytes_per_entry);
    side = fmin(side, exp2(floor(log2(advice->whole_columns ? entries / advice->length : sqrt(entries)))));
    side = fmax(side, 1);
  }
  return granule * (int)ceil(fmin(side, advice->length) / granule);
}

/* StarPU's own filters make parts of equal size, which would leave every tile ragged for the kernels. */
static void cut_tile(void *whole, void *part, struct starpu_data_filter *filter, unsigned id, unsigned count) {
  (void)count;
  const Grid *grid = filter->filter_arg_ptr;
  struct starpu_matrix_interface *tile = part;
  const int x = (int)id % grid->count_x, y = (int)id / grid->count_x;
  *tile = *(struct starpu_matrix_interface *)whole;
  tile->nx = (uint32_t)grid_nx(grid, x);
  tile->ny = (uint32_t)grid_ny(grid, y);
  /* Any tile can then take over another's room on a GPU. */
  tile->allocsize = (size_t)grid->tile_nx * (size_t)grid->tile_ny * tile->elemsize;
  if (!tile->dev_handle) return;
  const size_t offset =
      (size_t)((char *)block_at(grid->whole, x * grid->tile_nx, y * grid->tile_ny) - (char *)grid->whole.data);
  tile->ptr += offset;
  tile->offset += offset;
}

static void partition(Grid *grid) {
  const Block whole = grid->whole;
  const size_t size = (size_t)whole.element_size;
  starpu_matrix_data_register_allocsize(&grid->root, STARPU_MAIN_RAM, (uintptr_t)whole.data, (uint32_t)whole.ld,
                                        (uint32_t)whole.nx, (uint32_t)whole.ny, size,
                                        (size_t)whole.nx * (size_t)whole.ny * size);
  struct starpu_data_filter filter = {
      .filter_func = cut_tile, .nchildren = (unsigned)(grid->count_x * grid->count_y), .filter_arg_ptr = grid};
  starpu_data_partition(grid->root, &filter);
}

#ifdef STARSOLVE_CUDA
static uintptr_t start_of(const Grid *grid) { return (uintptr_t)grid->whole.data; }
static uintptr_t end_of(const Grid *grid) {
  return (uintptr_t)block_at(grid->whole, grid->whole.nx, grid->whole.ny - 1);
}

/* Only pinned memory travels while kernels run. A copy must not cross the edge of what is pinned, so matrices that lie
 * among each other are pinned as one. Pinning fails for memory that is pinned already, and else only costs speed. */
static void pin(Grid *grids, int count, int index) {
  const uintptr_t start = start_of(&grids[index]);
  uintptr_t end = end_of(&grids[index]);
  for (int i = 0; i < count; i++)
    if (start_of(&grids[i]) < start + (i < index) && end_of(&grids[i]) > start) return;
  for (int i = 0; i < count * count; i++)
    if (start_of(&grids[i % count]) < end) end = STARPU_MAX(end, end_of(&grids[i % count]));
  if (cudaHostRegister(grids[index].whole.data, end - start, cudaHostRegisterPortable) == cudaSuccess)
    grids[index].pinned = grids[index].whole.data;
  else
    (void)cudaGetLastError();
}
#endif

starsolve_code grids_open(TileRun *run, Grid *grids, int count, starsolve_error *error) {
  double bytes = 0, largest = 0;
  for (Grid *grid = grids; grid < grids + count; grid++) {
    const Block whole = grid->whole;
    grid->tile_nx = STARPU_MIN(grid->tile_nx, whole.nx);
    grid->tile_ny = STARPU_MIN(grid->tile_ny, whole.ny);
    grid->count_x = tiles_in(whole.nx, grid->tile_nx);
    grid->count_y = tiles_in(whole.ny, grid->tile_ny);
    const double tiles = (double)grid->count_x * grid->count_y;
    if (tiles > MAX_TILES)
      return BAD_INPUT(error, "that makes %.0f tiles, and the limit is %d; choose a larger tile", tiles, MAX_TILES);
    const double tile_bytes = (double)grid->tile_nx * grid->tile_ny * whole.element_size;
    bytes += tiles * tile_bytes;
    largest = fmax(largest, tile_bytes);
  }
  if (run->gpu_bytes == 0) return BAD_INPUT(error, "STARPU_LIMIT_CUDA_MEM leaves a GPU no room for tiles");
  if (fmin(bytes, tiles_on_gpu(run) * largest) > run->gpu_bytes)
    return BAD_INPUT(error, "a tile takes %.3g MB, and a GPU with %.0f MB cannot hold %d; choose a smaller tile",
                     largest / 1e6, run->gpu_bytes / 1e6, tiles_on_gpu(run));
  /* StarPU fetches for every task that is ready, which would evict tiles that are needed sooner. */
  if (bytes > run->gpu_bytes) run->window = (int)fmin(run->window, fmax(4, run->gpu_bytes / largest / 4));
  for (int i = 0; i < count; i++) {
#ifdef STARSOLVE_CUDA
    if (run->uses[ON_GPU]) pin(grids, count, i);
#endif
    partition(&grids[i]);
  }
  return STARSOLVE_OK;
}

void grids_close(TileRun *run, Grid *grids, int count) {
  tiles_wait(run);
  for (Grid *grid = grids; grid < grids + count; grid++) {
    starpu_data_unpartition(grid->root, STARPU_MAIN_RAM);
    starpu_data_unregister(grid->root);
  }
#ifdef STARSOLVE_CUDA
  for (Grid *grid = grids; grid < grids + count; grid++)
    if (grid->pinned && cudaHostUnregister(grid->pinned) != cudaSuccess)
      tile_fail(&run->control, cudaGetErrorString(cudaGetLastError()));
#endif
}

static void release(void *tile) { starpu_data_release(tile); }

void tile_send_home(TileRun *run, starpu_data_handle_t tile) {
  if (run->uses[ON_GPU] && !tiles_halted(run) && starpu_data_acquire_cb(tile, STARPU_R, release, tile) != 0)
    tile_fail(&run->control, "StarPU cannot fetch a tile");
}

typedef struct {
  TileControl *control;
  starpu_data_handle_t tile;
} Watch;

static void look(void *argument) {
  const Watch watch = *(Watch *)argument;
  free(argument);
  const struct starpu_matrix_interface *tile = starpu_data_get_interface_on_node(watch.tile, STARPU_MAIN_RAM);
  if (*(const int *)tile->ptr) watch.control->halted = true;  // NOLINT(performance-no-int-to-ptr)
  starpu_data_release(watch.tile);
}

void tile_watch(TileRun *run, starpu_data_handle_t tile) {
  Watch *watch = malloc(sizeof *watch);
  if (watch) *watch = (Watch){&run->control, tile};
  if (watch && starpu_data_acquire_cb(tile, STARPU_R, look, watch) == 0) return;
  free(watch);
  tile_fail(&run->control, "out of memory");
}
