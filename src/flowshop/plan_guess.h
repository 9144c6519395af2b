#ifndef STARSOLVE_PLAN_GUESS_H
#define STARSOLVE_PLAN_GUESS_H

#include "kernels/flowshop/shop.h"

/* The makespan of a good order, or -1 without memory. The heuristics find better ones, but what they find depends on
 * the device and the clock. This takes a fixed number of steps, about 20 ms, and only tells a plan where to sample. */
int64_t plan_guess(const Shop *shop);

#endif
