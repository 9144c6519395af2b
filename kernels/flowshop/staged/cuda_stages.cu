#include <memory>
#include <new>

#include "kernels/flowshop/staged/cuda_workspace.cuh"
#include "kernels/flowshop/staged/staging.h"

namespace {

using staged::Workspace;

/* The fastest on the two-machine bound: docs/pipelines.md has the figures. */
using Dealer = SharedCounter;

Fault open_workspace(const void *model, uint32_t most_nodes, void *stream, void **opened) try {
  const Shop *shop = static_cast<const Shop *>(model);
  std::unique_ptr<Workspace> workspace;
  if (shop->wide)
    workspace = std::make_unique<staged::TypedWorkspace<uint32_t, Dealer>>();
  else
    workspace = std::make_unique<staged::TypedWorkspace<uint16_t, Dealer>>();
  if (const Fault fault = workspace->open(shop, most_nodes, static_cast<cudaStream_t>(stream))) return fault;
  *opened = workspace.release();
  return nullptr;
} catch (const std::bad_alloc &) {
  return "out of memory";
}

template <Fault (Workspace::*STAGE)(const Batch &)>
Fault run(void *workspace, const Batch *batch) {
  return (static_cast<Workspace *>(workspace)->*STAGE)(*batch);
}

void close_workspace(void *workspace) { delete static_cast<Workspace *>(workspace); }

}  // namespace

const StagedKernel flowshop_cuda_stages = {
    open_workspace, {run<&Workspace::branch>, run<&Workspace::bound>, run<&Workspace::prune>}, close_workspace};
