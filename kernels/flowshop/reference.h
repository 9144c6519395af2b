/* One node at a time, in plain loops. It gives the root and samples, and the tuned kernels must match its tree. */
#ifndef STARSOLVE_REFERENCE_H
#define STARSOLVE_REFERENCE_H

#include "kernels/flowshop/shop.h"

/* Lists the children under `limit` of the family's node, which must have a job left. */
void reference_expand(const Shop *shop, int64_t limit, Move *family);

/* The order that a complete path stands for. */
void reference_order(const Shop *shop, const Move *path, int *order);

/* Whether a stored family, whose depth and children fit the stride, names a node and children of this shop. */
bool reference_valid(const Shop *shop, const Move *family);

#endif
