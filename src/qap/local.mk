libproblems_la_SOURCES += src/qap/kernels.c src/qap/qap.c src/qap/read.c src/qap/tabu.c
if CUDA
libproblems_la_SOURCES += src/qap/gpu.cu
endif
