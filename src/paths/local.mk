include kernels/paths/local.mk

pkginclude_HEADERS += include/starsolve/paths.h
libstarsolve_core_la_SOURCES += codelets/semiring.c src/paths/adjacency.c src/paths/encoding.c src/paths/kleene.c \
  src/paths/order.c src/paths/potentials.c src/paths/random.c src/paths/route.c src/paths/solve.c src/paths/values.c \
  src/paths/weights.c src/paths/io/edges.c src/paths/io/layout.c src/paths/io/read.c src/paths/io/write.c
starsolve_SOURCES += src/cli/paths.c
