/* Numbers as text, with a decimal point in any locale. */
#ifndef STARSOLVE_TILES_NUMERAL_H
#define STARSOLVE_TILES_NUMERAL_H

#include "starsolve/tiles.h"

__extension__ typedef __int128 Wide;

/* With no more digits than it takes to read back the same. */
starsolve_numeral numeral_of_real(double value);
starsolve_numeral numeral_of_float(float value);
/* ticks / 10^decimals, exactly */
starsolve_numeral numeral_of_ticks(Wide ticks, int decimals);

/* The whole text must be a decimal number, "inf" or "nan". A number too large for a double is refused. */
bool numeral_parse(const char *text, double *value);

#endif
