/* The same source as for the CPU. */
#include "qap/kernels.c"
