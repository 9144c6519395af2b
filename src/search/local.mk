libstarsolve_core_la_SOURCES += src/search/checkpoint_read.c src/search/checkpoint_write.c src/search/crew.c \
  src/search/dispatch.c src/search/errands.c src/search/pacing.c src/search/proof.c src/search/reserve.c \
  src/search/merge.c src/search/split.c src/search/sample.c src/search/search.c
libstarsolve_core_la_SOURCES += src/search/pipeline.c src/search/pipeline_slot.c src/search/pipeline_tracks.c \
  src/search/pipeline_tuner.c
