#include "search/reserve.h"

#include <stdlib.h>
#include <string.h>

bool reserve_open(Reserve *reserve, int depths) {
  *reserve = (Reserve){calloc((size_t)depths, sizeof(Shelf)), depths, FAMILY_PATH + (uint32_t)depths, 0};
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

void reserve_clear(Reserve *reserve) {
  for (int depth = 0; reserve->count; depth++) {
    reserve->count -= reserve->shelves[depth].count;
    free(reserve->shelves[depth].moves);
    reserve->shelves[depth] = (Shelf){0};
  }
}

void reserve_close(Reserve *reserve) {
  reserve_clear(reserve);
  free(reserve->shelves);
}
