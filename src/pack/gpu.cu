/* The same source as for the CPU. */
#include "pack/kernels.c"
