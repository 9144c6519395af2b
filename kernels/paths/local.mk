libstarsolve_core_la_SOURCES += kernels/paths/closure.c kernels/paths/cpu.c
if CUDA
libstarsolve_core_la_SOURCES += kernels/paths/cuda.cu
endif

if X86_64
semiring_libraries = libsemirings_avx2.la libsemirings_avx512.la
libsemirings_avx2_la_SOURCES = kernels/paths/cpu.c
libsemirings_avx2_la_CFLAGS = $(AM_CFLAGS) $(AVX2_CFLAGS) -DSEMIRING_TABLE=semirings_avx2
libsemirings_avx512_la_SOURCES = kernels/paths/cpu.c
libsemirings_avx512_la_CFLAGS = $(AM_CFLAGS) $(AVX512_CFLAGS) -DSEMIRING_TABLE=semirings_avx512
noinst_LTLIBRARIES += $(semiring_libraries)
libstarsolve_core_la_LIBADD += $(semiring_libraries)
endif
