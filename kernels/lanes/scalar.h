/* One 32-bit lane, for plain loops. */
#ifndef STARSOLVE_LANES_SCALAR_H
#define STARSOLVE_LANES_SCALAR_H

#include <stdint.h>

#define OPERATOR static inline

typedef uint32_t Lanes;

OPERATOR Lanes lanes_max(Lanes a, Lanes b) { return a > b ? a : b; }
OPERATOR Lanes lanes_add_max(Lanes a, Lanes b, Lanes c) { return lanes_max(a + b, c); }
OPERATOR Lanes lanes_excess(Lanes a, Lanes b) { return lanes_max(a, b) - b; }

#endif
