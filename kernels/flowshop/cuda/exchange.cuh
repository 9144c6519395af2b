/* Between families and the stacks' entries. */
#ifndef STARSOLVE_CUDA_EXCHANGE_CUH
#define STARSOLVE_CUDA_EXCHANGE_CUH

#include "kernels/flowshop/cuda/node.cuh"

/* Deals the families out to the stacks, one thread to each. Every stack gets at most WARP. */
template <class Node>
__global__ void absorb_families(const __grid_constant__ Stacks stacks, const Move *families, uint32_t count) {
  const uint32_t index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < stacks.warps) stacks.heights[index] = (count + stacks.warps - 1 - index) / stacks.warps;
  if (index >= count) return;
  const Move *family = families + (size_t)index * (FAMILY_PATH + stacks.jobs), *path = family + FAMILY_PATH;
  const uint32_t depth = family[FAMILY_DEPTH], children = family[FAMILY_CHILDREN];
  const Entry entry = stacks.entry(stacks.stack(index % stacks.warps), index / stacks.warps);
  for (int word = 0; word < stacks.set_words; word++) {
    const int left = stacks.jobs - 32 * word;
    stacks.unscheduled(entry, word) = left < 32 ? (1U << left) - 1 : ~0U;
    stacks.survivors(entry, word) = 0;
  }
  Node node;
  node.load(stacks, stacks.root, 1);
#pragma unroll 1
  for (uint32_t d = 0; d < depth; d++) {
    const uint32_t job = path[d] / 2;
    place_job(stacks, node, TimeTable{stacks.times, (uint32_t)stacks.jobs}, job, path[d] % 2);
    stacks.unscheduled(entry, job / 32) ^= 1U << job % 32;
    stacks.move(entry, d) = path[d];
  }
  for (int word = 0; word < stacks.set_words; word++) stacks.opposite(entry, word) = stacks.unscheduled(entry, word);
  for (uint32_t i = depth; i < depth + children; i++) stacks.survivors(entry, path[i] / 64) |= 1U << path[i] / 2 % 32;
  node.summary = summarise(depth, path[depth] % 2, children);
  node.store(stacks, entry);
}

DEVICE void write_family(const Stacks &stacks, Entry entry, Move *family) {
  const uint32_t summary = entry.summary(), depth = depth_of(summary);
  family[FAMILY_DEPTH] = (Move)depth;
  family[FAMILY_CHILDREN] = (Move)children_of(summary);
  Move *out = family + FAMILY_PATH, *end = out + depth + children_of(summary);
  for (uint32_t d = 0; d < depth; d++) *out++ = stacks.move(entry, d);
  for (int word = 0; out < end; word++)
    for (uint32_t bits = stacks.survivors(entry, word); bits && out < end; bits &= bits - 1)
      *out++ = (Move)(2 * (32 * word + __ffs(bits) - 1) + side_of(summary));
}

#endif
