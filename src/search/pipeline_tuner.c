#include "search/pipeline_tuner.h"

/* A stop, a checkpoint and a round's end all wait for the live batches. */
static const double LONGEST_SECONDS = 0.05;

/* What the larger of two sizes must gain to be worth its memory. */
static const double MARGIN = 1.03;

Tuner tuner_start(uint32_t size, uint32_t most, int chains) {
  return (Tuner){.size = size < most ? size : most, .most = most, .trial_batches = chains + 3, .growing = true};
}

static void end_trial(Tuner *tuner) {
  const double each = tuner->seconds / tuner->batches, rate = tuner->size / each;
  if (tuner->growing ? rate < MARGIN * tuner->last_rate : MARGIN * rate < tuner->last_rate)
    tuner->growing = !tuner->growing;
  if (tuner->size == 1) tuner->growing = true;
  if (tuner->size == tuner->most || each > LONGEST_SECONDS) tuner->growing = false;
  tuner->size = tuner->growing ? 2 * tuner->size : (tuner->size + 1) / 2;
  if (tuner->size > tuner->most) tuner->size = tuner->most;
  tuner->last_rate = rate;
  tuner->batches = 0;
  tuner->seconds = 0;
}

void tuner_record(Tuner *tuner, uint32_t nodes, double seconds) {
  if (nodes != tuner->size) return;
  tuner->seconds += seconds;
  if (++tuner->batches == tuner->trial_batches || tuner->seconds > tuner->trial_batches * LONGEST_SECONDS)
    end_trial(tuner);
}
