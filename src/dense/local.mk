pkginclude_HEADERS += include/starsolve/dense.h
libstarsolve_core_la_SOURCES += kernels/dense/cpu.c kernels/dense/library.c codelets/dense.c src/dense/cholesky.c \
  src/dense/freivalds.c src/dense/graph.c src/dense/lu.c src/dense/product.c src/dense/random.c \
  src/dense/substitute.c src/dense/survey.c src/dense/system.c
if CUDA
libstarsolve_core_la_SOURCES += kernels/dense/cuda.c kernels/dense/exchange.cu
endif
starsolve_SOURCES += src/cli/factor.c src/cli/multiply.c
