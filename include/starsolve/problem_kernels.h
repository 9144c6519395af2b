/* Compiles a problem into the fused and the staged kernels. Give it a file of its own:
 *
 *   #include "tardiness.h"
 *   #define STARSOLVE_PROBLEM tardiness
 *   #include <starsolve/problem_kernels.h>
 *
 * A C or C++ compiler makes `tardiness_cpu` of that file, and `nvcc -x cu -std=c++17` makes `tardiness_cuda`. The
 * problem's functions are inlined. Define STARSOLVE_WEIGHTED as well if it has a weight. */
#ifdef STARSOLVE_PROBLEM

#ifdef __CUDACC__
#include "kernels/problem/cuda_frontier.cuh"
#include "kernels/problem/cuda_stages.cuh"
#else
#include "kernels/problem/cpu.h"
#endif

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __CUDACC__
extern const starsolve_kernels TREE_NAME(cuda);
const starsolve_kernels TREE_NAME(cuda) = {TREE_IDENTITY(DEVICE_CUDA), &tree_stages, &tree_frontier, NULL, NULL};
#else
extern const starsolve_kernels TREE_NAME(cpu);
const starsolve_kernels TREE_NAME(cpu) = {TREE_IDENTITY(DEVICE_CPU), &tree_stages, NULL, tree_examine, tree_descend};
#endif
#ifdef __cplusplus
}
#endif

#endif
