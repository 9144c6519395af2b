#include "cluster/member.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/random.h"
#include "cluster/search.h"
#include "runtime/runtime.h"
#include "search/agent.h"

/* Each look at the link takes some microseconds from a worker. */
static const double EAGER_SECONDS = 0.0002, IDLE_SECONDS = 0.002;
enum { CORES_A_GPU = 100 };

static void (*const HEARERS[LETTER_KINDS])(Member *member, const Letter *letter) = {
    [LETTER_REQUEST] = steal_hear_request,    [LETTER_REFUSAL] = steal_hear_refusal,
    [LETTER_PARCEL] = steal_hear_parcel,      [LETTER_RECEIPT] = ledger_hear_receipt,
    [LETTER_INCUMBENT] = news_hear_incumbent, [LETTER_LIST] = news_hear_list,
    [LETTER_PULSE] = news_hear_pulse,         [LETTER_ECHO] = news_hear_echo,
    [LETTER_STOP] = halt_hear_stop,           [LETTER_HALT] = halt_hear_halt};

/* Keeping the lock stops the workers at their next solution, until the leader has caught up with the list. */
void member_exchange(Member *member, bool send) {
  const bool unlock = !news_is_backed_up(member);
  if (unlock) crew_unlock(member->crew);
  link_exchange(&member->link, send);
  if (unlock) crew_lock(member->crew);
  for (Letter *letter; (letter = link_take(&member->link));) {
    HEARERS[letter->kind](member, letter);
    letter_free(letter);
  }
}

static void take_part(Member *member) {
  crew_await_opening(member->crew);
  member->news.next_pulse = member->run.next_progress;
  for (member_exchange(member, true); !halt_act(member); member_exchange(member, true)) {
    news_act(member);
    ledger_act(member);
    const bool eager = steal_act(member) || member->link.arriving;
    if (member_leads(member) && clock_seconds() >= member->run.next_progress) run_report(&member->run, member->crew);
    if (member->link.unsent) continue;
    if (news_is_backed_up(member))
      starpu_usleep((float)(1e6 * EAGER_SECONDS));
    else
      crew_wait(member->crew, clock_seconds() + (eager ? EAGER_SECONDS : IDLE_SECONDS));
  }
}

static void meet_peers(Member *member) {
  const World *world = member->world;
  const int gpus = member_proof(member)->problem->frontier[DEVICE_CUDA] ? (int)starpu_cuda_worker_get_count() : 0;
  const Strength own = {CORES_A_GPU * gpus + (int)starpu_cpu_worker_get_count(), gpus};
  Strength *strengths = world_gather(world, world->steps, &own, sizeof own);
  member->peers = world_allocate(world, (size_t)world->size * sizeof(Peer));
  for (int rank = 0; rank < world->size; rank++)
    member->peers[rank] = (Peer){.strength = strengths[rank], .told = STARSOLVE_NONE};
  free(strengths);
}

/* A follower's workers must open their kernels on a model that suits the leader's round. */
static starsolve_code begin(Member *member, starsolve_code code, starsolve_error *error) {
  Proof *proof = member_proof(member);
  if (!code && member_leads(member)) code = run_begin(&member->run, error);
  code = world_agree(member->world, code, error);
  if (code) return code;
  Bearings bearings = ledger_bearings(proof);
  world_broadcast(member->world, &bearings, sizeof bearings);
  proof->shared = !member_leads(member);
  if (!member_leads(member)) proof->round.limit = INT64_MIN;
  ledger_follow(proof, &bearings);
  return STARSOLVE_OK;
}

static void search(Member *member) {
  World *world = member->world;
  Run *run = &member->run;
  meet_peers(member);
  steal_open(member);
  member->crew = crew_start(&run->proof, &run->tally, run->deadline);
  if (!member->crew) world_abort(world, "out of memory");
  world->watchful = member_leads(member);
  take_part(member);
  world->watchful = false;
  crew_finish(member->crew);
  link_close(&member->link);
  steal_close(member);
  free(member->peers);
  free(member->news.list);
}

/* A worker's kind is a pointer, and means nothing on another rank. */
typedef struct {
  starsolve_worker worker;
  int64_t cuda;
} WorkerLine;

static void send_workers(const World *world, const Tally *tally) {
  WorkerLine *lines = world_allocate(world, (size_t)tally->worker_count * sizeof *lines);
  for (int i = 0; i < tally->worker_count; i++)
    lines[i] = (WorkerLine){tally->workers[i], strcmp(tally->workers[i].kind, "cuda") == 0};
  world_send_piece(world, lines, (size_t)tally->worker_count * sizeof *lines);
  free(lines);
}

static void receive_workers(const World *world, Tally *tally) {
  WorkerLine *lines = world_allocate(world, WORLD_PIECE_BYTES);
  for (int rank = LEADER + 1; rank < world->size; rank++) {
    const size_t count = world_receive_piece(world, rank, lines) / sizeof *lines;
    tally->workers = reallocarray(tally->workers, (size_t)tally->worker_count + count, sizeof *tally->workers);
    if (!tally->workers) world_abort(world, "out of memory");
    for (const WorkerLine *line = lines; line < lines + count; line++) {
      starsolve_worker *worker = &tally->workers[tally->worker_count++];
      *worker = line->worker;
      worker->kind = line->cuda ? "cuda" : "cpu";
      worker->rank = rank;
    }
  }
  free(lines);
}

static starsolve_code conclude(Member *member, starsolve_result *result, starsolve_error *error) {
  const World *world = member->world;
  result->traffic = world_gather(world, world->steps, &member->link.traffic, sizeof(starsolve_traffic));
  if (!member_leads(member)) {
    send_workers(world, &member->run.tally);
    return STARSOLVE_OK;
  }
  receive_workers(world, &member->run.tally);
  const starsolve_code code = run_conclude(&member->run, result, error);
  (void)snprintf(result->scheduler, sizeof result->scheduler, "%s", runtime_scheduler());
  result->ranks = world->size;
  result->cancelled = member->cancelled;
  if (code) starsolve_result_free(result);
  return code;
}

starsolve_code cluster_search(World *world, Problem *problem, const starsolve_options *options,
                              starsolve_result *result, starsolve_error *error) {
  Member member = {
      .world = world, .link = {.world = world, .stride = problem_stride(problem)}, .ledger.creditor = NOBODY};
  starsolve_options own = *options;
  if (!member_leads(&member)) {
    uint64_t mixed = (uint64_t)world->rank;
    own.seed += random_next(&mixed);
    own.on_solution = news_list;
    own.user = &member;
  }
  starsolve_code code = begin(&member, run_open(&member.run, problem, &own, error), error);
  if (!code) {
    search(&member);
    code = world_agree(world, member.run.proof.code, error);
  }
  if (!code) code = conclude(&member, result, error);
  run_close(&member.run);
  return code;
}
