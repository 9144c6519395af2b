/* Beam search on one core. A level ranks all its children, but makes only those that it keeps. */
#include <stdlib.h>

#include "kernels/flowshop/heuristics/level.h"
#include "kernels/flowshop/heuristics/place.h"

enum { BYTES_PER_JOB = 560000, MOST_BYTES = 180000000, SMALL_SHOP = 50 };
enum { NODES_AT_ONCE = 256, ENTRY_WORDS = sizeof(Entry) / sizeof(uint32_t) };
_Static_assert((int)MAX_JOBS <= (int)JOB_MASK, "a child's name holds its job");

typedef struct {
  const Shop *shop;
  const Ranker *ranker;
  void *columns;
  uint32_t room, widest;
  uint32_t *memory; /* all that grows with the room */
  uint32_t *next_nodes;
  uint32_t *trail; /* [depth][node]: its name as a child */
  uint8_t sides[MAX_JOBS];
  Level level;
  Shortlist list;
  bool making;     /* the children have been chosen */
  uint32_t cursor; /* the next node to rank, or child to make */
} Beam;

static int set_words(const Shop *shop) { return (shop->jobs + 31) / 32; }

static void close_beam(void *state) {
  Beam *beam = state;
  if (!beam) return;
  beam->ranker->close(beam->columns);
  free(beam->memory);
  free(beam);
}

static Fault open_beam(const Shop *shop, const void *ranker, void **state) {
  Beam *beam = *state = calloc(1, sizeof *beam);
  if (!beam) return NULL;
  beam->shop = shop;
  beam->ranker = ranker;
  beam->level.machines = shop->machines;
  beam->level.stride = (size_t)set_offset(&beam->level) + (size_t)set_words(shop);
  const size_t n = (size_t)shop->jobs, bytes = BYTES_PER_JOB * (n > SMALL_SHOP ? n : SMALL_SHOP);
  const size_t node_words = 2 * beam->level.stride + 4 * (size_t)ENTRY_WORDS + n;
  beam->widest = (uint32_t)((bytes < MOST_BYTES ? bytes : MOST_BYTES) / sizeof(uint32_t) / node_words);
  beam->columns = beam->ranker->open(shop);
  if (beam->columns) return NULL;
  close_beam(beam);
  *state = NULL;
  return NULL;
}

static bool allocate(Beam *beam, size_t nodes) {
  const size_t n = (size_t)beam->shop->jobs, level_words = nodes * beam->level.stride + 2 * (size_t)MARGIN;
  /* The list is trimmed at twice the width, but only after some parents have added all their children. */
  const size_t list_words = ENTRY_WORDS * (2 * nodes + PARENTS * n + 1);
  uint32_t *memory = beam->memory = calloc(2 * level_words + 2 * list_words + n * nodes, sizeof *memory);
  if (!memory) return false;
  beam->level.nodes = memory;
  beam->next_nodes = memory + level_words;
  beam->list.entries = (Entry *)(memory + 2 * level_words);
  beam->list.spare = (Entry *)(memory + 2 * level_words + list_words);
  beam->trail = memory + 2 * level_words + 2 * list_words;
  return true;
}

static Fault reserve(void *state, uint32_t width, uint32_t *room) {
  Beam *beam = state;
  if (width > beam->room && beam->room < beam->widest) {
    free(beam->memory);
    beam->room = width < beam->widest / 2 ? 2 * width : beam->widest;
    while (beam->room && !allocate(beam, beam->room)) beam->widest = beam->room /= 2;
  }
  *room = beam->room;
  return NULL;
}

static void weigh_level(Level *level) {
  enum { SAMPLE = 16 };
  const int m = level->machines;
  const uint32_t sample = level->count < SAMPLE ? level->count : SAMPLE;
  uint64_t loads[MAX_MACHINES], highest = 0;
  memset(loads, 0, (size_t)m * sizeof *loads);
  for (uint32_t i = 0; i < sample; i++) {
    const uint32_t *node = level_node(level, i * (level->count / sample));
    for (int k = 0; k < m; k++) loads[k] += node[FRONT * m + k] + node[BACK * m + k] + node[WORK * m + k];
  }
  for (int k = 0; k < m; k++) highest = loads[k] > highest ? loads[k] : highest;
  const Guide *guide = &level->course->guide;
  const float left = share_left(level->course, level->depth);
  for (int k = 0; k < m; k++)
    weigh_machine(guide, left, k, m, (float)(highest - loads[k]) / (float)sample, &level->weights);
  for (int row = 0; row < NODE_ROWS; row++) scale_row(guide, left, row, m, &level->weights);
  weigh_rest(guide, left, &level->weights);
}

static void start_ranking(Beam *beam) {
  weigh_level(&beam->level);
  beam->ranker->prepare(beam->columns, &beam->level);
  shortlist_clear(&beam->list);
  beam->making = false;
  beam->cursor = 0;
}

static Fault begin(void *state, const Course *course) {
  Beam *beam = state;
  Level *level = &beam->level;
  const size_t m = (size_t)level->machines;
  uint32_t *root = level_node(level, 0);
  for (size_t row = 0; row < NODE_ROWS; row++) memcpy(root + row * m, course->root[row], m * sizeof *root);
  root[price_offset(level)] = 0;
  memcpy(root + set_offset(level), course->jobs, (size_t)set_words(beam->shop) * sizeof *root);
  memcpy(level->jobs, course->jobs, sizeof level->jobs);
  level->course = course;
  level->limit = course->limit;
  level->depth = 0;
  level->side = BACK;
  level->count = 1;
  beam->list.width = course->width;
  start_ranking(beam);
  return NULL;
}

static void rank_some(Beam *beam) {
  Level *level = &beam->level;
  Shortlist *list = &beam->list;
  for (int done = 0; done < NODES_AT_ONCE && beam->cursor < level->count; done += PARENTS, beam->cursor += PARENTS) {
    beam->ranker->rank(beam->columns, level, beam->cursor, list);
    if (list->count >= 2 * list->width) shortlist_trim(list);
  }
  if (beam->cursor < level->count) return;
  if (!list->count) {
    limit_relax(&level->limit, level->depth);
    start_ranking(beam);
    return;
  }
  shortlist_trim(list);
  beam->sides[level->depth] = (uint8_t)level->side;
  memset(level->jobs, 0, sizeof level->jobs);
  beam->making = true;
  beam->cursor = 0;
}

static void make_child(Beam *beam, uint32_t index) {
  enum { AHEAD = 8, LINE_WORDS = 16 };
  Level *level = &beam->level;
  if (index + AHEAD < beam->list.count) {
    const uint32_t *later = level_node(level, beam->list.entries[index + AHEAD].child >> JOB_BITS);
    for (size_t i = 0; i < level->stride + LINE_WORDS - 1; i += LINE_WORDS) __builtin_prefetch(later + i);
  }
  const uint32_t name = beam->list.entries[index].child, job = name & JOB_MASK;
  const uint32_t *parent = level_node(level, name >> JOB_BITS);
  uint32_t *child = beam->next_nodes + MARGIN + index * level->stride, *set = child + set_offset(level);
  memcpy(child, parent, level->stride * sizeof *child);
  place_job(beam->shop, (int)job, level->side, child + level->side * level->machines, child + WORK * level->machines);
  const float price = node_price(level, parent) + level->course->prices[level->side][job];
  memcpy(child + price_offset(level), &price, sizeof price);
  set[job / 32] ^= 1U << job % 32;
  for (int w = 0, words = set_words(beam->shop); w < words; w++) level->jobs[w] |= set[w];
  beam->trail[(size_t)level->depth * beam->list.width + index] = name;
}

/* With no work left, a node's bound is its makespan. */
static uint32_t shortest_node(const Level *level) {
  const int m = level->machines;
  uint32_t best = 0, least = UINT32_MAX;
  for (uint32_t index = 0; index < level->count; index++) {
    const uint32_t *node = level_node(level, index);
    uint32_t makespan = 0;
    for (int k = 0; k < m; k++) makespan = lanes_add_max(node[FRONT * m + k], node[BACK * m + k], makespan);
    if (makespan < least) best = index;
    if (makespan < least) least = makespan;
  }
  return best;
}

static void trace(const Beam *beam, Outcome *outcome) {
  uint32_t index = shortest_node(&beam->level);
  for (int depth = beam->level.depth - 1; depth >= 0; depth--) {
    const uint32_t name = beam->trail[(size_t)depth * beam->list.width + index];
    outcome->moves[depth] = (Move)(2 * (name & JOB_MASK) + beam->sides[depth]);
    index = name >> JOB_BITS;
  }
  outcome->strict_levels = beam->level.limit.strict_levels;
}

static Fault advance(void *state, Outcome *outcome, bool *ended) {
  Beam *beam = state;
  Level *level = &beam->level;
  *ended = false;
  if (!beam->making) rank_some(beam);
  if (!beam->making) return NULL;
  for (int done = 0; done < NODES_AT_ONCE && beam->cursor < beam->list.count; done++) make_child(beam, beam->cursor++);
  if (beam->cursor < beam->list.count) return NULL;
  uint32_t *parents = level->nodes;
  level->nodes = beam->next_nodes;
  beam->next_nodes = parents;
  level->count = beam->list.count;
  *ended = ++level->depth == level->course->levels;
  if (*ended)
    trace(beam, outcome);
  else
    start_ranking(beam);
  return NULL;
}

const BeamKernel flowshop_cpu_beam = {16, open_beam, reserve, begin, advance, close_beam};
