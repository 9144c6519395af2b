/* Reads the entries of a result. */
#ifndef STARSOLVE_PATHS_VALUES_H
#define STARSOLVE_PATHS_VALUES_H

#include "starsolve/paths.h"

/* Exactly what is stored, before the division by 10^decimals. */
long double stored_value(const starsolve_paths *paths, int from, int to);
double ticks_in_unit(const starsolve_paths *paths);
starsolve_numeral numeral_of_pair(const starsolve_paths *paths, int from, int to);

#endif
