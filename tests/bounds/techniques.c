/* Each technique, forced on in each kernel of a device: optima and counts against brute force, and trees against the
 * reference. Two frontiers take turns and pass work to and fro, as in stealing, and are drained as for a checkpoint. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/flowshop/reference.h"
#include "tests/bounds/rig.h"

enum { PARCEL = 1024, MOST_FAMILIES = 1 << 17, MOST_JOBS = 80 };

static Move *reserve;

typedef struct {
  const FrontierKernel *kernel;
  const Shop *shop;
  void *frontiers[2];
  bool empty[2];
  uint32_t waiting; /* families in the reserve */
  int64_t limit;
  Goal goal;
  Count count;
  uint64_t reported;
} Search;

static void must(Fault fault) { require(!fault, "%s", fault ? fault : ""); }

static void take_report(void *context, const Move *path, int64_t cost) {
  Search *search = context;
  int order[MOST_JOBS];
  reference_order(search->shop, path, order);
  require(checked_makespan(search->shop, order) == cost, "a solution's cost is wrong");
  search->reported++;
  if (search->goal == GOAL_IMPROVE && cost < search->limit) search->limit = cost;
}

static void cut(Search *search, int who, Share share) {
  const size_t stride = shop_stride(search->shop);
  Families parcel = {reserve + search->waiting * stride, 0, PARCEL};
  must(search->kernel->cut(search->frontiers[who], share, &parcel, &search->empty[who]));
  for (size_t i = 0; i < parcel.count; i++)
    require(reference_valid(search->shop, parcel.moves + i * stride), "a cut gave an invalid family");
  search->waiting += parcel.count;
}

static void take_turn(Search *search, int turn) {
  const int who = turn % 2, never = 0;
  if (search->empty[who] && !search->waiting) return;
  if (search->empty[who]) {
    uint32_t taken = 0;
    const Families families = {reserve, search->waiting, search->waiting};
    must(search->kernel->absorb(search->frontiers[who], &families, &taken));
    search->waiting -= taken;
  }
  Slice slice = {.interrupt = &never, .limit = search->limit, .goal = search->goal, .report = take_report};
  slice.context = search;
  must(search->kernel->explore(search->frontiers[who], &slice));
  search->count.nodes += slice.nodes;
  search->count.solutions += slice.solutions;
  search->empty[who] = slice.empty;
  if (slice.empty || search->waiting + PARCEL > MOST_FAMILIES) return;
  if (turn % 7 == 3)
    cut(search, who, SHARE_ALL);
  else if (search->empty[!who])
    cut(search, who, turn % 3 ? SHARE_HALF : SHARE_LITTLE);
}

static Search run(const FrontierKernel *kernel, const Shop *shop, int64_t limit, Goal goal) {
  Search search = {.kernel = kernel, .shop = shop, .empty = {true, true}, .limit = limit, .goal = goal, .count = {1}};
  if (limit <= shop->root_bound) return search;
  for (int who = 0; who < 2; who++) {
    must(kernel->open(shop, NULL, &search.frontiers[who]));
    require(search.frontiers[who], "the device has too little memory");
  }
  reserve[FAMILY_DEPTH] = 0;
  reference_expand(shop, limit, reserve);
  search.waiting = reserve[FAMILY_CHILDREN] > 0;
  for (int turn = 0; search.waiting || !search.empty[0] || !search.empty[1]; turn++) take_turn(&search, turn);
  for (int who = 0; who < 2; who++) kernel->close(search.frontiers[who]);
  return search;
}

static const FrontierKernel *kernel_for(int index, Shop *shop) {
  shop->wide = shop_needs_wide(shop, (int64_t)shop->horizon + 1);
  return device_kernel(index, shop);
}

static uint64_t twin_orders(const Shop *shop) {
  uint64_t orders = 1;
  for (int job = 0; job < shop->jobs; job++) {
    uint64_t place = 1;
    for (int twin = shop->twin[job]; twin >= 0; twin = shop->twin[twin]) place++;
    orders *= place;
  }
  return orders;
}

static void check_small(Shop *shop, Optimum optimum, int trial, Technique technique) {
  int kernels = 0;
  while (kernel_for(kernels, shop)) kernels++;
  const FrontierKernel *kernel = kernel_for(kernels ? trial % kernels : 0, shop);
  /* The tightest limit leaves the fewest optimal orders to spare, and the loosest drops most often. */
  const int64_t limit = trial % 3 ? optimum.makespan + 1 : (int64_t)shop->horizon + 1;
  const Search best = run(kernel, shop, limit, GOAL_IMPROVE);
  require(best.limit == optimum.makespan, "trial %d, technique %d: %" PRId64 " for %" PRId64, trial, technique,
          best.limit, optimum.makespan);
  if (shop->dominance) return;
  const Goal goal = trial % 4 ? GOAL_COUNT : GOAL_LIST;
  const Search all = run(kernel, shop, optimum.makespan + 1, goal);
  require(all.count.solutions * twin_orders(shop) == optimum.count &&
              all.reported == (goal == GOAL_LIST ? all.count.solutions : 0),
          "trial %d, technique %d: the count is wrong", trial, technique);
}

static void check_against_brute_force(void) {
  uint64_t seed = 5;
  for (int trial = 0; trial < (DEVICE_IS_SLOW_TO_OPEN ? 2 * TIMES_KINDS : 400); trial++) {
    static const TimesKind often[] = {TIMES_BY_JOB, TIMES_REPEATED, TIMES_TIED};
    const TimesKind kind = trial < 100 ? (TimesKind)(trial % TIMES_KINDS) : often[trial % 3];
    const int jobs = trial % 13 == 12 ? 1 + trial % 4 : 7 + trial % 2;
    const starsolve_flowshop instance = random_shop(jobs, 1 + (trial * 5 + 3) % 11, kind, &seed);
    const Optimum optimum = brute_force(&instance);
    for (Technique technique = 0; technique < TECHNIQUES; technique++) {
      Shop *shop = rigged_shop(&instance, technique, trial % 5);
      if (shop) check_small(shop, optimum, trial + (int)technique, technique);
      shop_free(shop);
    }
    free((void *)instance.times);
  }
}

/* The highest limit whose tree is quick to walk. */
static int64_t highest_limit(const Shop *shop, Count *count) {
  const int work = shop->inserting ? shop->jobs * shop->machines / 4 : shop->pairs_at[0] + shop->machines;
  const uint64_t most = 3000000 / (uint64_t)(shop->jobs * work);
  int64_t low = shop->root_bound;
  *count = (Count){1, 0};
  for (int64_t high = shop->horizon; high - low > 1 + high / 2000;) {
    const Count middle = walk_reference(shop, (low + high) / 2, most);
    if (middle.nodes <= most) *count = middle;
    *(middle.nodes <= most ? &low : &high) = (low + high) / 2;
  }
  return low;
}

static void check_trees(void) {
  static const struct {
    int jobs, machines;
    TimesKind kind;
  } shapes[] = {{13, 6, TIMES_BY_JOB},       {17, 11, TIMES_BY_JOB},  {19, 9, TIMES_REPEATED},
                {14, 20, TIMES_HUGE},        {33, 16, TIMES_UNIFORM}, {16, 32, TIMES_TIED},
                {15, 7, TIMES_NEAR_16_BITS}, {64, 10, TIMES_BY_JOB},  {70, 21, TIMES_UNIFORM}};
  uint64_t seed = 6;
  int sizeable = 0, trees = 0;
  for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
    const starsolve_flowshop instance = random_shop(shapes[i].jobs, shapes[i].machines, shapes[i].kind, &seed);
    for (Technique technique = 0; technique < DOMINANCE; technique++) {
      Shop *shop = rigged_shop(&instance, technique, true);
      if (!shop) continue;
      Count expected;
      const int64_t limit = highest_limit(shop, &expected);
      const FrontierKernel *kernel = NULL;
      for (int index = 0; (kernel = kernel_for(index, shop)); index++) {
        const Count count = run(kernel, shop, limit, GOAL_COUNT).count;
        require(count.nodes == expected.nodes && count.solutions == expected.solutions,
                "shape %zu, technique %d, kernel %d: %" PRIu64 " nodes for %" PRIu64, i, technique, index, count.nodes,
                expected.nodes);
      }
      trees++;
      sizeable += expected.nodes > 50;
      shop_free(shop);
    }
    free((void *)instance.times);
  }
  require(sizeable >= trees * 2 / 3, "only %d of %d trees were large enough to tell anything", sizeable, trees);
}

/* Past the reach of brute force, dominance must keep the optimum, and must drop nodes. */
static void check_dominance(void) {
  uint64_t seed = 7, with = 0, without = 0;
  for (int trial = 0; trial < (DEVICE_IS_SLOW_TO_OPEN ? 8 : 48); trial++) {
    const bool repeated = trial % 3;
    const starsolve_flowshop instance =
        random_shop(repeated ? 17 : 10, 5 + trial % 7, repeated ? TIMES_REPEATED : TIMES_BY_JOB, &seed);
    Shop *shop = rigged_shop(&instance, (Technique)(DOMINANCE + trial % (TECHNIQUES - DOMINANCE)), true);
    const FrontierKernel *kernel = kernel_for(trial / 4 % 2, shop);
    shop->dominance = false;
    const int64_t optimum = run(kernel, shop, (int64_t)shop->horizon + 1, GOAL_IMPROVE).limit;
    without += run(kernel, shop, optimum, GOAL_IMPROVE).count.nodes;
    shop->dominance = true;
    with += run(kernel, shop, optimum, GOAL_IMPROVE).count.nodes;
    require(run(kernel, shop, optimum + 1, GOAL_IMPROVE).limit == optimum, "trial %d: dominance lost the optimum",
            trial);
    shop_free(shop);
    free((void *)instance.times);
  }
  require(with < without * 3 / 4, "dominance kept %" PRIu64 " of %" PRIu64 " nodes", with, without);
}

int main(void) {
  reserve = device_moves((size_t)MOST_FAMILIES * (FAMILY_PATH + MOST_JOBS));
  require(reserve, "out of memory");
  check_against_brute_force();
  check_trees();
  check_dominance();
  return 0;
}
