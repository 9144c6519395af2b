/* Bounds the candidates of a warp's nodes on one side.
 *
 * Half the nodes have none, and the busiest has five times the average. With few machines or jobs, each thread still
 * tries its own. With more, it pays to list them all, so that any thread can try any node's. */
#ifndef STARSOLVE_CUDA_TRIALS_CUH
#define STARSOLVE_CUDA_TRIALS_CUH

#include "kernels/flowshop/cuda/gate.cuh"

/* To remove the jobs that fail from the side's `alive` set, at least until `enough` have survived. The answer is how
 * many survive, or no less than `enough`; it is zero if that is. */
struct Quest {
  uint32_t side, limit;
  int enough;
};

template <class Node>
DEVICE int try_alone(const Stacks &stacks, const Node &node, TimeTable table, JobSets sets, Quest quest) {
  HeldGate<Node> gate;
  set_gate(stacks, node, quest.side, gate);
  int left = quest.enough;
  uint32_t *set = &sets.alive(quest.side, 0);
#pragma unroll 1
  for (int word = 0; word < stacks.set_words; word++, set += JobSets::STEP, table.rows += 32) {
    uint32_t pending = *set, kept = pending;
#pragma unroll 1
    for (uint32_t index = highest_bit(pending); pending && left > 0;) {
      const uint32_t job[1] = {index}, bit = 1U << index;
      bool admitted[1];
      pending -= bit;
      index = highest_bit(pending); /* early, as it is slow */
      admit<Node>(stacks, gate, table, job, quest.limit, admitted);
      subtract_either(admitted[0], left, 1, kept, bit);
    }
    *set = kept;
    __syncwarp();
  }
  return quest.enough - left;
}

/* The lowest two jobs of `bits`, which share the reading of their node's gate. */
struct alignas(8) Trial {
  uint32_t bits;
  uint32_t place; /* the job of bit 0, over the bytes from the warp's sets to the word that the bits came from */
};
enum {
  PLACE_SHIFT = 16,
  LISTED_TRIALS = 4 * WARP,
  LIST_WORDS = LISTED_TRIALS / WARP * sizeof(Trial) / sizeof(uint32_t)
};
static_assert(MAX_JOBS / 32 * JobSets::STEP * sizeof(uint32_t) < 1 << (PLACE_SHIFT - 1), "a place holds any word");

template <class Type>
DEVICE Type *bytes_past(Type *pointer, uint32_t bytes) {
  return reinterpret_cast<Type *>(reinterpret_cast<char *>(pointer) + bytes);
}

DEVICE uint32_t without_lowest(uint32_t bits) { return bits & (bits - 1); }

/* `gates` and `sets` are the first lane's. */
template <class Node>
DEVICE void run_trial(const Stacks &stacks, Trial trial, Gate gates, TimeTable table, JobSets sets, uint32_t limit) {
  const uint32_t both = trial.bits ^ without_lowest(without_lowest(trial.bits)), low = trial.bits & -trial.bits;
  const uint32_t first_job = trial.place >> PLACE_SHIFT;
  const uint32_t jobs[2] = {first_job + highest_bit(low), first_job + highest_bit(both)};
  bool admitted[2];
  admit<Node>(stacks, Gate{bytes_past(gates.words, trial.place % (WARP * sizeof(uint32_t)))}, table, jobs, limit,
              admitted);
  const uint32_t failed = (admitted[0] ? 0 : low) | (admitted[1] ? 0 : both ^ low);
  if (failed) atomicXor(bytes_past(sets.words, trial.place % (1 << PLACE_SHIFT)), failed);
}

/* Returns false if the list fills up before every lane's word is in it. */
DEVICE bool list_trials(Trial &next, Trial *list, int &listed) {
  uint32_t listing = __ballot_sync(WHOLE_WARP, next.bits);
  for (; listing && listed <= LISTED_TRIALS - WARP; listing = __ballot_sync(WHOLE_WARP, next.bits)) {
    if (next.bits) list[listed + warp_rank(listing)] = next;
    listed += __popc(listing);
    next.bits = without_lowest(without_lowest(next.bits));
  }
  return !listing;
}

/* Survivors are counted where a word ends with the list full, and at the end. `all_sets` are the first lane's. */
template <class Node>
DEVICE int try_together(const Stacks &stacks, TimeTable table, JobSets all_sets, Quest quest) {
  const int lane = warp_lane();
  const Gate gates = Gate::after(stacks, all_sets);
  const JobSets sets = {all_sets.words + lane};
  Trial *list =
      reinterpret_cast<Trial *>(gates.words + Gate::size(Node::half(stacks), sizeof(typename Node::Lanes)) * WARP);
  const uint32_t *bits = &sets.alive(quest.side, 0);
  Trial next = {quest.enough ? *bits : 0, (uint32_t)((bits - all_sets.words) * sizeof *bits)};
  int listed = 0, words_left = stacks.set_words, uncounted = 0, survivors = 0;
  for (;;) {
    const bool word_ended = list_trials(next, list, listed);
    words_left -= word_ended;
    uncounted += word_ended;
    if (!words_left || listed > LISTED_TRIALS - WARP) {
      __syncwarp();
      const int kept = word_ended ? 0 : listed & (WARP - 1);
#pragma unroll 1
      for (; listed > kept; listed -= WARP)
        if (lane < listed) run_trial<Node>(stacks, list[listed - 1 - lane], gates, table, all_sets, quest.limit);
      listed = kept;
      __syncwarp();
      if (!word_ended) continue;
#pragma unroll 1
      do survivors += __popc(bits[--uncounted * -JobSets::STEP]);
      while (uncounted);
      if (!words_left) break;
    }
    bits += JobSets::STEP;
    next = {survivors < quest.enough ? *bits : 0,
            next.place + (32 << PLACE_SHIFT) + JobSets::STEP * (uint32_t)sizeof *bits};
  }
  return quest.enough ? survivors : 0;
}

#endif
