pkginclude_HEADERS += include/starsolve/tiles.h
libstarsolve_core_la_SOURCES += codelets/tile.c src/tiles/grid.c src/tiles/matrix.c src/tiles/run.c \
  src/tiles/io/cells.c src/tiles/io/market.c src/tiles/io/npy.c src/tiles/io/numeral.c src/tiles/io/read.c \
  src/tiles/io/table.c src/tiles/io/write.c
starsolve_SOURCES += src/cli/tiled.c

include src/paths/local.mk
include src/dense/local.mk
include tests/tiles/local.mk

tiledexampledir = $(docdir)/examples
tiledexample_DATA = examples/cholesky.c examples/routes.c
