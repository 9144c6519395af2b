#include "paths/encoding.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "paths/order.h"

static int position_of(const Encoding *e, int vertex) { return e->positions ? e->positions[vertex] : vertex; }

#define NAMED(name) name##_int32
#define Element int32_t
#define Sum int64_t
#define MEMBER whole
#define LEAST INT32_MIN
#define MOST INT32_MAX
#include "paths/encoding_row.h"

#define NAMED(name) name##_int64
#define Element int64_t
#define Sum Wide
#define MEMBER whole
#define LEAST INT64_MIN
#define MOST INT64_MAX
#include "paths/encoding_row.h"

#define NAMED(name) name##_float32
#define Element float
#define Sum double
#define MEMBER real
#define LEAST (-INFINITY)
#define MOST INFINITY
#include "paths/encoding_row.h"

#define NAMED(name) name##_float64
#define Element double
#define Sum long double
#define MEMBER real
#define LEAST (-INFINITY)
#define MOST INFINITY
#include "paths/encoding_row.h"

static void set_bit(void *row, int x) { ((uint32_t *)row)[x / WORD_BITS] |= 1U << x % WORD_BITS; }

static void clear_bits(const Encoding *e, void *row, int position) {
  memset(row, 0, (size_t)e->matrix.nx * sizeof(uint32_t));
  set_bit(row, position);
}

static void add_arcs_bits(const Encoding *e, void *row, int tail, Links links) {
  (void)tail;
  for (const Link *link = links.first; link < links.end; link++) set_bit(row, position_of(e, link->head));
}

static Tally finish_bits(const Encoding *e, void *row, void *spare, int tail) {
  (void)tail;
  const int count = e->adjacency->graph->vertices;
  const uint32_t *closed = memcpy(spare, row, (size_t)e->matrix.nx * sizeof *closed);
  uint64_t pairs = 0;
  for (int first = 0; first < count; first += WORD_BITS) {
    uint32_t word = e->positions ? 0 : closed[first / WORD_BITS];
    for (int bit = 0; e->positions && bit < STARPU_MIN(WORD_BITS, count - first); bit++) {
      const unsigned x = (unsigned)e->positions[first + bit];
      word |= (closed[x / WORD_BITS] >> x % WORD_BITS & 1) << bit;
    }
    ((uint32_t *)row)[first / WORD_BITS] = word;
    pairs += (uint64_t)__builtin_popcount(word);
  }
  return (Tally){.pairs = pairs - 1};
}

static const struct {
  void (*clear)(const Encoding *e, void *row, int position);
  void (*add_arcs)(const Encoding *e, void *row, int tail, Links links);
  Tally (*finish)(const Encoding *e, void *row, void *spare, int tail);
} CODECS[] = {
    [STARSOLVE_INT32] = {clear_int32, add_arcs_int32, finish_int32},
    [STARSOLVE_INT64] = {clear_int64, add_arcs_int64, finish_int64},
    [STARSOLVE_FLOAT32] = {clear_float32, add_arcs_float32, finish_float32},
    [STARSOLVE_FLOAT64] = {clear_float64, add_arcs_float64, finish_float64},
    [STARSOLVE_BITS] = {clear_bits, add_arcs_bits, finish_bits},
};

typedef struct {
  const Encoding *encoding;
  Tally *tallies; /* one for each vertex, so that the total does not depend on the workers */
} Pass;

/* The rows past the graph's are vertices with no arcs. */
static Fault encode_rows(void *context, int first, int end) {
  const Encoding *e = ((const Pass *)context)->encoding;
  Link *room = links_allocate(e->adjacency);
  if (!room) return "out of memory";
  for (int tail = first; tail < end; tail++) {
    const bool real = tail < e->adjacency->graph->vertices;
    const int position = real ? position_of(e, tail) : tail;
    void *row = block_at(e->matrix, 0, position);
    CODECS[e->element].clear(e, row, position);
    if (!real) continue;
    const int32_t *plain =
        e->element == STARSOLVE_INT32 && !e->widest && !e->shifts ? plain_row(e->adjacency, tail) : NULL;
    if (plain)
      ((int32_t *)memcpy(row, plain, (size_t)e->adjacency->graph->vertices * sizeof *plain))[tail] = 0;
    else
      CODECS[e->element].add_arcs(e, row, tail, links_from(e->adjacency, tail, room));
  }
  free(room);
  return NULL;
}

void encode_graph(TileRun *run, const Encoding *encoding) {
  tiles_for_ranges(run, "encode", encoding->matrix.ny, encoding->matrix.nx, encode_rows, &(Pass){encoding, NULL});
}

static Fault decode_rows(void *context, int first, int end) {
  const Pass *pass = context;
  const Encoding *e = pass->encoding;
  void *spare = calloc((size_t)e->matrix.nx, (size_t)e->matrix.element_size);
  if (!spare) return "out of memory";
  for (int tail = first; tail < end; tail++)
    pass->tallies[tail] = CODECS[e->element].finish(e, block_at(e->matrix, 0, tail), spare, tail);
  free(spare);
  return NULL;
}

Tally decode_closure(TileRun *run, const Encoding *encoding) {
  const int count = encoding->adjacency->graph->vertices;
  Pass pass = {encoding, calloc((size_t)count, sizeof(Tally))};
  Tally total = {0};
  if (!pass.tallies) {
    tile_fail(&run->control, "out of memory");
    return total;
  }
  if (encoding->positions) restore_rows(run, encoding->matrix, encoding->positions, count);
  tiles_for_ranges(run, "decode", count, count, decode_rows, &pass);
  for (const Tally *row = pass.tallies; row < pass.tallies + count; row++)
    total = (Tally){total.pairs + row->pairs, total.whole + row->whole, total.real + row->real,
                    fmax(total.largest, row->largest)};
  free(pass.tallies);
  return total;
}
