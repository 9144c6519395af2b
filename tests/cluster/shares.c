/* How a host's hardware is shared among ranks, and a reserve between two. */
#include "cluster/host.h"
#include "search/reserve.h"
#include "tests/runtime/harness.h"

enum { MOST_RANKS = 8 };

static Names names_in(uint64_t mask) {
  Names set = {0};
  for (uint64_t name = 0; name < 64; name++)
    if (mask >> name & 1) set.names[set.count++] = name;
  return set;
}

static bool are_equal(const Names *set, uint64_t mask) {
  uint64_t found = 0;
  for (int i = 0; i < set->count; i++) found |= (uint64_t)1 << set->names[i];
  return found == mask;
}

/* Sets are masks. The same must hold of cores and of GPUs, also where odd ranks list those backwards. */
static void require_shares(int ranks, const uint64_t *sees, const uint64_t *gets) {
  static Hardware seen[MOST_RANKS];
  for (int rank = 0; rank < ranks; rank++) {
    const Names set = names_in(sees[rank]);
    seen[rank] = (Hardware){set, set};
    for (int i = 0; rank % 2 && i < set.count; i++) seen[rank].gpus.names[i] = set.names[set.count - 1 - i];
  }
  uint64_t gpus = 0, all = 0;
  for (int rank = 0; rank < ranks; rank++) {
    const Hardware share = host_share(seen, ranks, rank);
    REQUIRE(are_equal(&share.cores, gets[rank]) && share.gpus.count == share.cores.count);
    for (int i = 0; i < share.gpus.count; i++) gpus ^= (uint64_t)1 << share.gpus.names[i];
    all |= sees[rank];
  }
  REQUIRE(gpus == all);
}

static void unbound_ranks_get_even_runs(void) {
  require_shares(4, (uint64_t[]){0xffff, 0xffff, 0xffff, 0xffff}, (uint64_t[]){0xf, 0xf0, 0xf00, 0xf000});
  require_shares(3, (uint64_t[]){0xff, 0xff, 0xff}, (uint64_t[]){0x7, 0x38, 0xc0});
}

static void ranks_bound_to_sockets_share_their_own(void) {
  require_shares(4, (uint64_t[]){0x0f, 0xf0, 0x0f, 0xf0}, (uint64_t[]){0x3, 0x30, 0xc, 0xc0});
}

static void overlapping_sets_are_divided(void) { require_shares(2, (uint64_t[]){0x0f, 0x3c}, (uint64_t[]){0x7, 0x38}); }

static void one_item_goes_to_the_first_that_sees_it(void) {
  require_shares(3, (uint64_t[]){0, 1, 1}, (uint64_t[]){0, 1, 0});
}

enum { DEPTHS = 8, STRIDE = FAMILY_PATH + DEPTHS, FAMILIES = 40, CHILDREN = 3 };

/* A child's move is unique, and its path repeats the first move of its family. */
static int mark_children(const Move *families, uint32_t count, int *seen) {
  int children = 0;
  for (const Move *family = families; family < families + count * STRIDE; family += STRIDE) {
    const Move *path = family + FAMILY_PATH, *child = path + family[FAMILY_DEPTH];
    REQUIRE(family[FAMILY_CHILDREN] > 0);
    for (int i = 0; i < family[FAMILY_CHILDREN]; i++, children++) {
      REQUIRE(path[0] == child[i] / CHILDREN * CHILDREN);
      seen[child[i]]++;
    }
  }
  return children;
}

static int part(double fraction, bool eager, uint32_t most) {
  Reserve reserve;
  Move families[FAMILIES * STRIDE];
  REQUIRE(reserve_open(&reserve, DEPTHS, STRIDE));
  for (int first = 0; first < FAMILIES * CHILDREN; first += CHILDREN) {
    const int depth = 1 + first % 4;
    Move family[STRIDE] = {(Move)depth, CHILDREN, (Move)first};
    for (int i = 0; i < CHILDREN; i++) family[FAMILY_PATH + depth + i] = (Move)(first + i);
    REQUIRE(reserve_add(&reserve, family, 1));
  }
  int seen[FAMILIES * CHILDREN] = {0};
  const int given = mark_children(families, reserve_part(&reserve, fraction, eager, families, most), seen);
  mark_children(families, reserve_take(&reserve, families, FAMILIES), seen);
  for (int i = 0; i < FAMILIES * CHILDREN; i++) REQUIRE(seen[i] == 1);
  reserve_close(&reserve);
  return given;
}

static void a_reserve_parts_with_each_subtree_once(void) {
  REQUIRE(part(1, false, FAMILIES) == FAMILIES * CHILDREN && part(1, true, 5) == 5 * CHILDREN);
  REQUIRE(part(0.5, false, FAMILIES) == 60 && part(0.25, true, FAMILIES) == 30);
  REQUIRE(part(0.001, false, FAMILIES) == 0 && part(0.001, true, FAMILIES) == 1);
}

int main(void) {
  const Case cases[] = {CASE(unbound_ranks_get_even_runs), CASE(ranks_bound_to_sockets_share_their_own),
                        CASE(overlapping_sets_are_divided), CASE(one_item_goes_to_the_first_that_sees_it),
                        CASE(a_reserve_parts_with_each_subtree_once)};
  return RUN_CASES(cases);
}
