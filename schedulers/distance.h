#ifndef STARSOLVE_DISTANCE_H
#define STARSOLVE_DISTANCE_H

/* Orders workers by how near they are to `from`: those on its memory node first, then by the smallest part of the
 * machine that holds both. Equally near ones start after `from`, so that thieves do not all try the same victim. */
void distance_sort(int from, int *workers, int count);

#endif
