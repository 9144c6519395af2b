/* Counts the ways to place N queens on an N by N board so that none attacks another. */
#ifndef STARSOLVE_QUEENS_H
#define STARSOLVE_QUEENS_H

#include "queens/tree.h"

/* The count grows about tenfold a step, and is 2.3e17 for 27. So this is the last that surely fits 64 bits. */
enum { QUEENS_MAX_SIZE = 28 };

/* A solution is the column of each row's queen. */
extern const starsolve_problem queens_problem;

/* Fills the model, and the task for it. To list the solutions, each must be a node of its own. */
starsolve_task queens_task(int size, bool listing, queens_model *model);

#endif
