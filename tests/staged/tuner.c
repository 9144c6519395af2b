/* The batch size on made-up devices, whose best sizes are known. */
#include "search/pipeline_tuner.h"
#include "tests/search/shops.h"

enum { MOST = 1 << 18, CHAINS = 4 };

typedef struct {
  double fixed, per_node; /* seconds */
  uint32_t cached;        /* larger batches take twice as long a node */
} Device;

static void require_sizes(Tuner *tuner, Device device, uint32_t least, uint32_t most) {
  enum { TO_SETTLE = 400, BATCHES = 800 };
  for (int batch = 0; batch < BATCHES; batch++) {
    const uint32_t size = tuner->size;
    require(batch < TO_SETTLE || (least <= size && size <= most), "size %u is outside %u to %u", size, least, most);
    tuner_record(tuner, size, device.fixed + size * device.per_node * (size > device.cached ? 2 : 1));
    tuner_record(tuner, tuner->size / 2, 1); /* the reserve ran short */
  }
}

int main(void) {
  Tuner tuner = tuner_start(128, MOST, CHAINS);
  require_sizes(&tuner, (Device){1e-4, 1e-9, MOST}, MOST / 2, MOST);
  require_sizes(&tuner, (Device){2e-5, 1e-7, 1024}, 512, 2048);
  require_sizes(&tuner, (Device){1e-1, 1e-1, MOST}, 1, 1);
  require_sizes(&tuner, (Device){1e-2, 1e-4, MOST}, 256, 512); /* a larger batch would delay a stop */
  tuner = tuner_start(128, 1, CHAINS);
  require_sizes(&tuner, (Device){1e-4, 1e-9, MOST}, 1, 1);
  return 0;
}
