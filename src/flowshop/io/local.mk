pkginclude_HEADERS += include/starsolve/flowshop_io.h
libstarsolve_core_la_SOURCES += \
  src/flowshop/model.c \
  src/flowshop/io/benchmark.c \
  src/flowshop/io/choice.c \
  src/flowshop/io/doubts.c \
  src/flowshop/io/draft.c \
  src/flowshop/io/frame.c \
  src/flowshop/io/gantt.c \
  src/flowshop/io/generated.c \
  src/flowshop/io/grid.c \
  src/flowshop/io/json.c \
  src/flowshop/io/long.c \
  src/flowshop/io/number.c \
  src/flowshop/io/order.c \
  src/flowshop/io/package.c \
  src/flowshop/io/read.c \
  src/flowshop/io/scale.c \
  src/flowshop/io/schedule.c \
  src/flowshop/io/source.c \
  src/flowshop/io/table.c \
  src/flowshop/io/taillard.c \
  src/flowshop/io/units.c \
  src/flowshop/io/vocabulary.c \
  src/flowshop/io/workbook.c
