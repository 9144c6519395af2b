/* The same source as for the CPU. */
#include "queens/kernels.c"
