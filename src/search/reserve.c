#include "search/reserve.h"

#include <stdlib.h>
#include <string.h>

bool reserve_open(Reserve *reserve, int depths, uint32_t stride) {
  *reserve = (Reserve){calloc((size_t)depths, sizeof(Shelf)), depths, stride, 0};
  return reserve->shelves != NULL;
}

bool reserve_add(Reserve *reserve, const Move *families, size_t count) {
  for (const Move *family = families; count; count--, family += reserve->stride) {
    Shelf *shelf = &reserve->shelves[family[FAMILY_DEPTH]];
    if (shelf->count == shelf->capacity) {
      const size_t capacity = 2 * shelf->capacity + 16;
      Move *moves = reallocarray(shelf->moves, capacity, reserve->stride * sizeof(Move));
      if (!moves) return false;
      shelf->moves = moves;
      shelf->capacity = capacity;
    }
    memcpy(shelf->moves + shelf->count++ * reserve->stride, family, family_length(family) * sizeof(Move));
    reserve->count++;
  }
  return true;
}

uint32_t reserve_take(Reserve *reserve, Move *families, uint32_t most) {
  const size_t stride = reserve->stride, taken = most < reserve->count ? most : reserve->count;
  reserve->count -= taken;
  for (size_t left = taken, depth = (size_t)reserve->depths; left;) {
    Shelf *shelf = &reserve->shelves[--depth];
    const size_t count = left < shelf->count ? left : shelf->count;
    if (!count) continue;
    left -= count;
    shelf->count -= count;
    memcpy(families + left * stride, shelf->moves + shelf->count * stride, count * stride * sizeof(Move));
    if (shelf->count) continue;
    free(shelf->moves);
    *shelf = (Shelf){0};
  }
  return (uint32_t)taken;
}

/* Moves the children that fall due to `given`. */
static void part_family(Move *family, double fraction, double *due, Move *given) {
  const size_t end = FAMILY_PATH + (size_t)family[FAMILY_DEPTH], children = family[FAMILY_CHILDREN];
  memcpy(given, family, end * sizeof(Move));
  given[FAMILY_CHILDREN] = family[FAMILY_CHILDREN] = 0;
  for (size_t i = 0; i < children; i++) {
    *due += fraction;
    Move *to = *due >= 1 ? given : family;
    *due -= to == given;
    to[end + to[FAMILY_CHILDREN]++] = family[end + i];
  }
}

uint32_t reserve_part(Reserve *reserve, double fraction, bool eager, Move *families, uint32_t most) {
  const size_t stride = reserve->stride;
  double due = eager ? 1 - fraction / 2 : 0;
  uint32_t count = 0;
  for (Shelf *shelf = reserve->shelves; shelf < reserve->shelves + reserve->depths; shelf++) {
    /* From the end, so that the family that fills a gap has had its turn. */
    for (size_t i = shelf->count; i-- > 0 && count < most;) {
      Move *family = shelf->moves + i * stride, *given = families + count * stride;
      part_family(family, fraction, &due, given);
      count += given[FAMILY_CHILDREN] > 0;
      if (family[FAMILY_CHILDREN]) continue;
      memmove(family, shelf->moves + --shelf->count * stride, stride * sizeof(Move));
      reserve->count--;
    }
  }
  return count;
}

void reserve_clear(Reserve *reserve) {
  reserve->count = 0;
  for (int depth = 0; reserve->shelves && depth < reserve->depths; depth++) {
    free(reserve->shelves[depth].moves);
    reserve->shelves[depth] = (Shelf){0};
  }
}

void reserve_close(Reserve *reserve) {
  reserve_clear(reserve);
  free(reserve->shelves);
}
