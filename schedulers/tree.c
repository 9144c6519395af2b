/* Each worker has two queues. `kept` holds the tasks that only it may run and, on a GPU, those that fill it. `open`
 * holds the rest: its owner works from the deep end, and thieves from the shallow end.
 *
 * No task is lost or left asleep: a task is always in the queue of a worker that can run it, that worker is woken after
 * the task is put there, and it looks at its own queues on every pop. Stealing only speeds things up. No two locks are
 * ever held at once. */
#include "schedulers/tree.h"

#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <stdalign.h>
#include <stdbool.h>

#include "schedulers/distance.h"
#include "schedulers/queue.h"

enum { CACHE_LINE = 64, NOBODY = -1, POPS_BEFORE_YIELD = 32 };

#ifdef STARPU_NON_BLOCKING_DRIVERS
enum { WORKERS_SLEEP = false };
#else
enum { WORKERS_SLEEP = true };
#endif

typedef struct {
  alignas(CACHE_LINE) pthread_mutex_t mutex;
  Queue kept, open;
  atomic_bool busy; /* its last pop found a task */
  /* Only the worker itself uses these. */
  alignas(CACHE_LINE) bool kept_last;
  unsigned idle_pops;
  unsigned long fruitless_at; /* `offers` when it last found nothing to steal */
  /* Fixed at the start. */
  alignas(CACHE_LINE) bool gpu;
  int nearest[STARPU_NMAXWORKERS]; /* every worker, itself first */
} Worker;

/* The policy serves the one context that starpu_init creates, which holds every worker. */
static Worker workers[STARPU_NMAXWORKERS];
static int worker_count;
/* Counts additions to the open queues. An idle worker spins on this one word, and takes no lock until it changes. */
static alignas(CACHE_LINE) atomic_ulong offers;

/* A default mutex fails only when it is misused. */
static void lock(Worker *worker) { (void)pthread_mutex_lock(&worker->mutex); }
static void unlock(Worker *worker) { (void)pthread_mutex_unlock(&worker->mutex); }

static bool can_run(int id, struct starpu_task *task) {
  return starpu_worker_can_execute_task_first_impl((unsigned)id, task, NULL);
}

static int load(const Worker *worker) { return worker->kept.length + worker->open.length + worker->busy; }

static bool has_room(const Worker *worker) { return worker->gpu && worker->kept.length < TREE_GPU_FILL; }

static void wake(int id) {
  if (WORKERS_SLEEP) (void)starpu_wake_worker_relax_light(id); /* tells only whether it slept */
}

/* Once queued, the task may run and be freed at any moment, so the prefetch comes first. */
static void give(int id, struct starpu_task *task, bool keep) {
  Worker *worker = &workers[id];
  if (starpu_get_prefetch_flag()) {
    /* A full prefetch holds the copy until the task runs there, which a stolen task never does. Both return 0. */
    (void)(keep ? starpu_prefetch_task_input_for : starpu_idle_prefetch_task_input_for)(task, (unsigned)id);
  }
  lock(worker);
  queue_insert(keep ? &worker->kept : &worker->open, task);
  unlock(worker);
  if (keep) {
    wake(id);
    return;
  }
  offers++;
  for (int i = 0; WORKERS_SLEEP && i < worker_count; i++) wake(worker->nearest[i]);
}

typedef struct {
  int worker;
  bool keep;
} Place;

static Place place(struct starpu_task *task) {
  int self = starpu_worker_get_id();
  const int *nearest = workers[self < 0 ? 0 : self].nearest;
  int able = 0;
  int lightest = NOBODY;
  int gpu = NOBODY;
  for (int i = 0; i < worker_count; i++) {
    int id = nearest[i];
    if (!can_run(id, task)) continue;
    able++;
    if (lightest == NOBODY || load(&workers[id]) < load(&workers[lightest])) lightest = id;
    if (has_room(&workers[id]) && (gpu == NOBODY || load(&workers[id]) < load(&workers[gpu]))) gpu = id;
  }
  /* starpu_task_submit looks only at the kinds of worker, so an empty `workerids` comes this far. */
  STARPU_ASSERT_MSG(able > 0, "no worker can run the task");
  if (able == 1) return (Place){lightest, true};
  bool own = self >= 0 && can_run(self, task);
  if (gpu != NOBODY && (task->priority > 0 || !own)) return (Place){gpu, true};
  return (Place){own ? self : lightest, false};
}

static int push(struct starpu_task *task) {
  Place chosen = place(task);
  int status = starpu_push_task_end(task);
  give(chosen.worker, task, chosen.keep);
  return status;
}

/* The queues take turns, so that an endless chain of tasks in one cannot starve the other. */
static struct starpu_task *take_own(Worker *worker) {
  if (!worker->kept.length && !worker->open.length) return NULL;
  lock(worker);
  struct starpu_task *task = NULL;
  worker->kept_last = worker->kept.front && !(worker->kept_last && worker->open.back);
  if (worker->kept_last)
    task = queue_remove(&worker->kept, worker->kept.front);
  else if (worker->open.back)
    task = queue_remove(&worker->open, worker->open.back);
  unlock(worker);
  return task;
}

/* Moves the shallower half of the victim's open tasks, as far as the thief can run them. */
static void rob(Worker *victim, int thief, Queue *loot) {
  lock(victim);
  int wanted = (victim->open.length + 1) / 2;
  if (workers[thief].gpu) wanted = STARPU_MAX(wanted, TREE_GPU_FILL);
  struct starpu_task *next = NULL;
  for (struct starpu_task *task = victim->open.front; task && loot->length < wanted; task = next) {
    next = task->next;
    if (can_run(thief, task)) queue_insert(loot, queue_remove(&victim->open, task));
  }
  unlock(victim);
}

static struct starpu_task *steal(int id) {
  Worker *thief = &workers[id];
  unsigned long seen = offers;
  if (seen == thief->fruitless_at) return NULL;
  Queue loot = {0};
  for (int i = 1; i < worker_count && !loot.front; i++) {
    Worker *victim = &workers[thief->nearest[i]];
    if (victim->open.length) rob(victim, id, &loot);
  }
  if (!loot.front) {
    thief->fruitless_at = seen;
    return NULL;
  }
  struct starpu_task *first = queue_remove(&loot, loot.front);
  for (int taken = 1; loot.front; taken++)
    give(id, queue_remove(&loot, loot.front), thief->gpu && taken < TREE_GPU_FILL);
  return first;
}

static struct starpu_task *pop(unsigned context) {
  (void)context;
  int id = starpu_worker_get_id();
  Worker *worker = &workers[id];
  struct starpu_task *task = take_own(worker);
  if (!task) task = steal(id);
  if (worker->busy != (task != NULL)) worker->busy = task != NULL;
  /* StarPU's idle workers spin. Where threads outnumber cores, that would take time from those with work. */
  if (task) worker->idle_pops = 0;
  if (!task && ++worker->idle_pops % POPS_BEFORE_YIELD == 0) (void)sched_yield(); /* cannot fail on Linux */
  unsigned implementation = 0;
  if (task && starpu_worker_can_execute_task_first_impl((unsigned)id, task, &implementation))
    starpu_task_set_implementation(task, implementation);
  return task;
}

static void begin(unsigned context) {
  /* These setters return 0. */
  if (!starpu_sched_ctx_min_priority_is_set(context)) (void)starpu_sched_ctx_set_min_priority(context, INT_MIN);
  if (!starpu_sched_ctx_max_priority_is_set(context)) (void)starpu_sched_ctx_set_max_priority(context, INT_MAX);
  worker_count = (int)starpu_worker_get_count();
  for (int id = 0; id < worker_count; id++) {
    Worker *worker = &workers[id];
    *worker = (Worker){.mutex = PTHREAD_MUTEX_INITIALIZER, .gpu = starpu_worker_get_type(id) != STARPU_CPU_WORKER};
    for (int other = 0; other < worker_count; other++) worker->nearest[other] = other;
    distance_sort(id, worker->nearest, worker_count);
  }
}

struct starpu_sched_policy tree_policy = {
    .init_sched = begin,
    .push_task = push,
    .pop_task = pop,
    .prefetches = 1,
    .policy_name = "tree",
    .policy_description = "work stealing for tree search",
    .worker_type = STARPU_WORKER_LIST,
};
