/* Cuts the open subtrees finer until none is a large share of a part, and deals them out, the heaviest first. */
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/error.h"
#include "base/random.h"
#include "search/checkpoint.h"
#include "search/parts.h"
#include "search/sample.h"

/* The further families of a large checkpoint are taken to be like these. */
enum { SAMPLES_A_DEPTH = 1024 };

typedef struct {
  size_t at;   /* of its family in `moves` */
  double work; /* nodes, estimated */
  int part;
  bool whole; /* it stays so, as no family holds all that it divides into */
} Piece;

typedef struct {
  Proof *proof;
  size_t stride;
  Move *moves;
  Piece *pieces;
  size_t count, capacity, stored;
  double work;
  uint64_t seed;
  int parts;
} Heap;

static Move *family_of(const Heap *heap, const Piece *piece) { return heap->moves + piece->at * heap->stride; }

/* A single estimate is often far out, but the errors of many cancel. Each costs milliseconds. */
static double pieces_wanted(const Heap *heap) {
  return fmax(48.0 * heap->parts, fmin(fmin(512.0 * heap->parts, 8192), heap->work / 1e4));
}

/* Wider samples err less. A larger tree repays them, unless there are so many pieces that the split would take long. */
static int sample_width(const Heap *heap) { return (int)fmax(8, fmin(heap->work / 1e5, 256) / heap->parts); }

/* Negative without memory. */
static double estimate(Heap *heap, const Move *family) {
  const Sampling sampling = {proof_limit(heap->proof), random_next(&heap->seed), sample_width(heap), INFINITY};
  return sample_nodes(heap->proof->problem, family, sampling);
}

/* These return false without memory. */
static bool add(Heap *heap, const Move *family, double work) {
  if (heap->stored == heap->capacity) {
    heap->capacity = 2 * heap->capacity + 256;
    Move *moves = reallocarray(heap->moves, heap->capacity, heap->stride * sizeof(Move));
    if (moves) heap->moves = moves;
    Piece *pieces = reallocarray(heap->pieces, heap->capacity, sizeof(Piece));
    if (pieces) heap->pieces = pieces;
    if (!moves || !pieces) return false;
  }
  memcpy(heap->moves + heap->stored * heap->stride, family, family_length(family) * sizeof(Move));
  heap->pieces[heap->count++] = (Piece){heap->stored++, work, 0, false};
  heap->work += work;
  return work >= 0;
}

static bool add_shelf(Heap *heap, const Shelf *shelf) {
  const size_t step = shelf->count / SAMPLES_A_DEPTH + 1;
  const double before = heap->work;
  double children = 0;
  for (size_t i = 0; i < shelf->count; i += step) {
    const Move *family = shelf->moves + i * heap->stride;
    children += family[FAMILY_CHILDREN];
    if (!add(heap, family, estimate(heap, family))) return false;
  }
  const double sampled = heap->work - before;
  for (size_t i = 0; i < shelf->count; i++) {
    const Move *family = shelf->moves + i * heap->stride;
    if (i % step && !add(heap, family, sampled / children * family[FAMILY_CHILDREN])) return false;
  }
  return true;
}

/* A piece whose sample came out low would never be looked at again, so it also inherits from the one that it came from.
 */
static bool add_heir(Heap *heap, const Move *family, double inherited) {
  if (!family[FAMILY_CHILDREN]) return true;
  const double sampled = estimate(heap, family);
  return add(heap, family, sampled < 0 ? sampled : (sampled + inherited) / 2);
}

/* Replaces a piece with its two halves, or with the children of its only child, which then counts as a node. */
static bool divide(Heap *heap, Piece *piece, Move *family) {
  memcpy(family, family_of(heap, piece), family_length(family_of(heap, piece)) * sizeof(Move));
  const Move children = family[FAMILY_CHILDREN], half = children / 2;
  if (!half) {
    family[FAMILY_DEPTH]++;
    piece->whole = !heap->proof->problem->expand(heap->proof->problem, proof_limit(heap->proof), family);
    if (piece->whole) return true;
  }
  const double work = piece->work;
  heap->work -= work;
  *piece = heap->pieces[--heap->count];
  if (!half) {
    proof_take_finding(heap->proof, family);
    heap->proof->nodes++;
    heap->proof->round.nodes++;
    return add_heir(heap, family, work);
  }
  Move *first = family + FAMILY_PATH + family[FAMILY_DEPTH];
  family[FAMILY_CHILDREN] = half;
  if (!add_heir(heap, family, work * half / children)) return false;
  family[FAMILY_CHILDREN] = (Move)(children - half);
  memmove(first, first + half, (size_t)(children - half) * sizeof(Move));
  return add_heir(heap, family, work * (children - half) / children);
}

static bool refine(Heap *heap) {
  Move *family = calloc(heap->stride, sizeof *family);
  bool ready = family != NULL;
  for (bool divided = true; divided && ready;) {
    divided = false;
    for (size_t i = heap->count; ready && i-- > 0;) {
      Piece *piece = &heap->pieces[i];
      /* Solutions are left to the kernels, and a small tree is not searched here. */
      if (piece->whole || piece->work <= heap->work / pieces_wanted(heap) || piece->work < 100 ||
          family_of(heap, piece)[FAMILY_DEPTH] + 2 >= heap->proof->problem->depth)
        continue;
      ready = divide(heap, piece, family);
      divided = true;
    }
  }
  free(family);
  return ready;
}

static int heavier_first(const void *left, const void *right) {
  const Piece *a = left, *b = right;
  return (a->work < b->work) - (a->work > b->work);
}

/* By part, and then as they were, since neighbours in the file share their paths. */
static int by_part(const void *left, const void *right) {
  const Piece *a = left, *b = right;
  return a->part != b->part ? a->part - b->part : (a->at > b->at) - (a->at < b->at);
}

/* To and fro, so that each part gets as many pieces of each size. That evens out what the estimates miss, too. */
static void deal(Heap *heap) {
  const int parts = heap->parts;
  if (!heap->count) return;
  qsort(heap->pieces, heap->count, sizeof(Piece), heavier_first);
  for (size_t i = 0; i < heap->count; i++) {
    const int turn = (int)(i % (2 * (size_t)parts));
    heap->pieces[i].part = turn < parts ? turn : 2 * parts - 1 - turn;
  }
  qsort(heap->pieces, heap->count, sizeof(Piece), by_part);
}

static void name_part(char name[PATH_MAX + 16], const char *path, int part) {
  (void)snprintf(name, PATH_MAX + 16, "%s.%d", path, part + 1);
}

static starsolve_code write_parts(const Heap *heap, const char *path, starsolve_error *error) {
  const int parts = heap->parts;
  Proof part = *heap->proof;
  Part *place = &part.lineage.parts[part.lineage.splits++];
  *place = (Part){.count = (uint32_t)parts};
  if (getrandom(&place->split, sizeof place->split, 0) != sizeof place->split)
    return FAILURE(error, "cannot name the split: %s", strerror(errno));
  starsolve_code code = reserve_open(&part.reserve, part.problem->depth, problem_stride(part.problem))
                            ? STARSOLVE_OK
                            : OUT_OF_MEMORY(error);
  char name[PATH_MAX + 16];
  size_t next = 0;
  int written = 0;
  for (; !code && written < parts; written++) {
    for (; !code && next < heap->count && heap->pieces[next].part == written; next++)
      if (!reserve_add(&part.reserve, family_of(heap, &heap->pieces[next]), 1)) code = OUT_OF_MEMORY(error);
    place->number = (uint32_t)written + 1;
    name_part(name, path, written);
    if (!code) code = checkpoint_write(&part, NULL, name, error);
    reserve_clear(&part.reserve);
    part.nodes = part.round.nodes = part.solutions = 0;
  }
  while (code && written > 0) {
    name_part(name, path, --written);
    (void)unlink(name);
  }
  reserve_close(&part.reserve);
  return code;
}

starsolve_code parts_split(Proof *proof, const char *path, int count, starsolve_error *error) {
  if (proof->done) return BAD_INPUT(error, "%s: it is finished, so there is nothing to split", path);
  if (proof->lineage.splits == MAX_SPLITS) return BAD_INPUT(error, "%s: splits nest at most %d deep", path, MAX_SPLITS);
  for (int part = 0; part < count; part++) {
    char name[PATH_MAX + 16];
    name_part(name, path, part);
    if (access(name, F_OK) == 0) return BAD_INPUT(error, "%s exists, and may hold work; merge or remove it", name);
  }
  Heap heap = {.proof = proof, .stride = proof->reserve.stride, .seed = proof->options->seed, .parts = count};
  bool ready = true;
  for (int depth = 0; ready && depth < proof->reserve.depths; depth++)
    ready = add_shelf(&heap, &proof->reserve.shelves[depth]);
  reserve_clear(&proof->reserve);
  starsolve_code code = ready && refine(&heap) ? proof->code : OUT_OF_MEMORY(error);
  if (!code) {
    deal(&heap);
    code = write_parts(&heap, path, error);
  }
  free(heap.moves);
  free(heap.pieces);
  return code;
}
