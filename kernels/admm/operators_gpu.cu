/* The same source as for the CPU. */
#include "kernels/admm/operators.c"
