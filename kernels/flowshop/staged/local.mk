variant_sources += kernels/flowshop/staged/cpu_stages.c
libstarsolve_core_la_SOURCES += kernels/flowshop/staged/staging.c
if CUDA
libstarsolve_core_la_SOURCES += kernels/flowshop/staged/cuda_stages.cu
endif
