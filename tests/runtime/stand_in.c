#include "tests/runtime/stand_in.h"

/* StarPU's library must find our definitions before the real ones. */
#pragma GCC visibility push(default)
#include <cuda_runtime_api.h>
#pragma GCC visibility pop
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/runtime/harness.h"

/* The signatures are CUDA's, and most of their parameters mean nothing here. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters,readability-inconsistent-declaration-parameter-name)

enum { MAX_BLOCKS = 4096, GARBAGE = 0xa5, MIB = 1 << 20 };

StandIn stand_in;
static _Thread_local int current;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct {
  char *start;
  size_t size;
  int gpu;
} blocks[MAX_BLOCKS];
static int block_count;
static size_t used[STAND_IN_MAX_GPUS];

void stand_in_install(int gpus) {
  stand_in.gpus = gpus;
  for (int gpu = 0; gpu < gpus; gpu++) stand_in.free_mib[gpu] = STAND_IN_ROOMY_MIB;
}

static void lock(void) { REQUIRE(pthread_mutex_lock(&mutex) == 0); }
static void unlock(void) { REQUIRE(pthread_mutex_unlock(&mutex) == 0); }

static int find_block(const void *address) {
  for (int i = 0; i < block_count; i++)
    if ((uintptr_t)address - (uintptr_t)blocks[i].start < blocks[i].size) return i;
  return -1;
}

int stand_in_owner(const void *address) {
  lock();
  int block = find_block(address);
  int owner = block < 0 ? STAND_IN_HOST : blocks[block].gpu;
  unlock();
  return owner;
}

static cudaError_t context(void) { return stand_in.free_mib[current] ? cudaSuccess : cudaErrorMemoryAllocation; }

static size_t free_bytes(void) {
  size_t room = stand_in.free_mib[current] * MIB;
  return room > used[current] ? room - used[current] : 0;
}

cudaError_t cudaGetDeviceCount(int *count) {
  stand_in.driver_calls++;
  *count = stand_in.gpus;
  return *count ? cudaSuccess : cudaErrorInsufficientDriver;
}

cudaError_t cudaSetDevice(int gpu) {
  stand_in.driver_calls++;
  if (gpu < 0 || gpu >= stand_in.gpus) return cudaErrorInvalidDevice;
  current = gpu;
  return context();
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int gpu) {
  *properties = (struct cudaDeviceProp){.name = "Stand-in",
                                        .totalGlobalMem = (size_t)STAND_IN_ROOMY_MIB * MIB,
                                        .major = 99,
                                        .concurrentKernels = 1,
                                        .unifiedAddressing = 1,
                                        .pciBusID = gpu};
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int gpu) {
  *value = 0;
  return cudaSuccess;
}

cudaError_t cudaDeviceCanAccessPeer(int *can, int gpu, int peer) {
  *can = 1;
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *available, size_t *total) {
  lock();
  *available = free_bytes();
  unlock();
  *total = (size_t)STAND_IN_ROOMY_MIB * MIB;
  return context();
}

cudaError_t cudaMalloc(void **address, size_t size) {
  lock();
  *address = size > 0 && size <= free_bytes() && block_count < MAX_BLOCKS ? malloc(size) : NULL;
  if (*address) {
    memset(*address, GARBAGE, size);
    blocks[block_count].start = *address;
    blocks[block_count].size = size;
    blocks[block_count++].gpu = current;
    used[current] += size;
  }
  unlock();
  return *address ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t cudaFree(void *address) {
  if (!address) return context();
  lock();
  int block = find_block(address);
  REQUIRE(block >= 0 && blocks[block].start == address);
  used[blocks[block].gpu] -= blocks[block].size;
  blocks[block] = blocks[--block_count];
  unlock();
  free(address);
  return cudaSuccess;
}

cudaError_t cudaHostAlloc(void **address, size_t size, unsigned flags) {
  *address = malloc(size);
  return *address ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t cudaFreeHost(void *address) {
  free(address);
  return cudaSuccess;
}

cudaError_t cudaMemset(void *address, int value, size_t size) {
  REQUIRE(stand_in_owner(address) != STAND_IN_HOST);
  memset(address, value, size);
  return cudaSuccess;
}

/* StarPU measures the bus with a gigabyte of synchronous copies each way, whose contents it never reads. */
static void copy(void *target, const void *source, size_t size) {
  enum { MEASUREMENT_BYTES = 32 * MIB };
  memcpy(target, source, size == MEASUREMENT_BYTES ? 1 : size);
}

cudaError_t cudaMemcpy(void *target, const void *source, size_t size, enum cudaMemcpyKind kind) {
  bool to_gpu = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  bool from_gpu = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  REQUIRE((stand_in_owner(target) != STAND_IN_HOST) == to_gpu && (stand_in_owner(source) != STAND_IN_HOST) == from_gpu);
  copy(target, source, size);
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *target, const void *source, size_t size, enum cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return cudaMemcpy(target, source, size, kind);
}

cudaError_t cudaMemcpyPeer(void *target, int target_gpu, const void *source, int source_gpu, size_t size) {
  REQUIRE(stand_in_owner(target) == target_gpu && stand_in_owner(source) == source_gpu);
  stand_in.peer_copies++;
  copy(target, source, size);
  return cudaSuccess;
}

cudaError_t cudaMemcpyPeerAsync(void *target, int target_gpu, const void *source, int source_gpu, size_t size,
                                cudaStream_t stream) {
  return cudaMemcpyPeer(target, target_gpu, source, source_gpu, size);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
  *stream = (cudaStream_t)&stand_in;
  return context();
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
  *event = (cudaEvent_t)&stand_in;
  return context();
}

/* Every copy is complete when its call returns, so there is nothing to wait for or to end. */
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) { return cudaSuccess; }
cudaError_t cudaEventQuery(cudaEvent_t event) { return cudaSuccess; }
cudaError_t cudaEventSynchronize(cudaEvent_t event) { return cudaSuccess; }
cudaError_t cudaEventDestroy(cudaEvent_t event) { return cudaSuccess; }
cudaError_t cudaStreamQuery(cudaStream_t stream) { return cudaSuccess; }
cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return cudaSuccess; }
cudaError_t cudaStreamDestroy(cudaStream_t stream) { return cudaSuccess; }
cudaError_t cudaDeviceSynchronize(void) { return cudaSuccess; }
cudaError_t cudaDeviceReset(void) { return cudaSuccess; }
cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) { return cudaSuccess; }
cudaError_t cudaHostRegister(void *address, size_t size, unsigned flags) { return cudaSuccess; }
cudaError_t cudaHostUnregister(void *address) { return cudaSuccess; }
cudaError_t cudaGetLastError(void) { return cudaSuccess; }

// NOLINTEND(misc-unused-parameters,readability-inconsistent-declaration-parameter-name)
