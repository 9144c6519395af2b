/* Work stealing for tree search. A task's priority stands for its size: higher is shallower. */
#ifndef STARSOLVE_TREE_H
#define STARSOLVE_TREE_H

#include <starpu.h>

/* A GPU keeps this many tasks from thieves: one to run while the next one's data arrives. */
enum { TREE_GPU_FILL = 2 };

extern struct starpu_sched_policy tree_policy;

#endif
