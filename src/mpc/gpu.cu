/* The same source as for the CPU. */
#include "mpc/kernels.c"
