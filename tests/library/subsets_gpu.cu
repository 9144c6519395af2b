/* The same source as for the CPU. */
#include "tests/library/subsets.c"
