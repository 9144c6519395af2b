#include <stdlib.h>

#include "kernels/lanes/variants.h"
#include "tests/bounds/rig.h"

VARIANT_TABLE(FrontierKernel, flowshop_frontier);
VARIANT_TABLE(FrontierKernel, insertion_frontier);

const bool DEVICE_IS_SLOW_TO_OPEN = false;

const FrontierKernel *device_kernel(int index, Shop *shop) {
  Isa best = ISA_PORTABLE;
  starsolve_error error;
  require(!isa_choose(&best, &error), "no instruction set");
  if (index / 2 > (int)best) return NULL;
  shop->wide |= index % 2;
  return (shop->inserting ? insertion_frontier : flowshop_frontier)[index / 2][shop->wide];
}

Move *device_moves(size_t count) { return calloc(count, sizeof(Move)); }
