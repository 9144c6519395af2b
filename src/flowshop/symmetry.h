#ifndef STARSOLVE_SYMMETRY_H
#define STARSOLVE_SYMMETRY_H

#include "kernels/flowshop/shop.h"

/* Replaces a count in decimal digits, of schedules with identical jobs in one order, by the count in every order.
 * Returns false without memory. */
bool symmetry_multiply(const Shop *shop, char **count);

#endif
