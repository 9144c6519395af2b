/* One node at a time, in plain loops. It gives the root and samples, and the tuned kernels must match its tree. */
#ifndef STARSOLVE_REFERENCE_H
#define STARSOLVE_REFERENCE_H

#include "kernels/flowshop/shop.h"

typedef struct {
  uint32_t edge[2][MAX_MACHINES]; /* front and back, by machine */
  uint32_t work[MAX_MACHINES];
  bool placed[MAX_JOBS];
} ReferenceNode;

void reference_replay(const Shop *shop, const Move *path, int depth, ReferenceNode *node);

/* Finds which pairs matter: each child gives `weight` to the pair that raises its bound highest, if any does. */
typedef struct {
  double weight;
  double *votes; /* by pair */
} Ballot;

/* The children under `limit` of a node that has a job left, in whichever tree the shop uses. Dominance, which depends
 * on the order of the search, is left out. `ballot` may be NULL. */
void reference_children(const Shop *shop, int64_t limit, const Move *path, int depth, Ballot *ballot, Brood *brood);

/* Lists those children in the family. Past half its depth, a node of the insertion tree can have more than a family
 * holds. The list is then cut short, which suits a sample but not a proof, and this returns false. */
bool reference_expand(const Shop *shop, int64_t limit, Move *family);

/* The order that a complete path stands for. */
void reference_order(const Shop *shop, const Move *path, int *order);

/* Whether a stored family, whose depth and children fit the stride, names a node and children of this shop. */
bool reference_valid(const Shop *shop, const Move *family);

#endif
