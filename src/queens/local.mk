libproblems_la_SOURCES += src/queens/kernels.c src/queens/queens.c
if CUDA
libproblems_la_SOURCES += src/queens/gpu.cu
endif
