# Sources that are compiled once for each instruction set and lane width.
variant_sources = kernels/flowshop/cpu/frontier.c kernels/flowshop/insertion/cpu.c

libstarsolve_core_la_SOURCES += kernels/lanes/isa.c kernels/flowshop/reference.c kernels/flowshop/shop.c \
  kernels/flowshop/sieve.c kernels/flowshop/insertion/tree.c

if CUDA
libstarsolve_core_la_SOURCES += kernels/flowshop/cuda/frontier.cu kernels/flowshop/insertion/gpu.cu
endif

include kernels/flowshop/heuristics/local.mk
include kernels/flowshop/staged/local.mk

variant_libraries = libportable_16.la libportable_32.la
libportable_16_la_SOURCES = $(variant_sources)
libportable_16_la_CFLAGS = $(AM_CFLAGS) -DLANES_ISA=portable -DLANE_BITS=16
libportable_32_la_SOURCES = $(variant_sources)
libportable_32_la_CFLAGS = $(AM_CFLAGS) -DLANES_ISA=portable -DLANE_BITS=32
if X86_64
variant_libraries += libavx2_16.la libavx2_32.la libavx512_16.la libavx512_32.la
libavx2_16_la_SOURCES = $(variant_sources)
libavx2_16_la_CFLAGS = $(AM_CFLAGS) $(AVX2_CFLAGS) -DLANES_ISA=avx2 -DLANE_BITS=16
libavx2_32_la_SOURCES = $(variant_sources)
libavx2_32_la_CFLAGS = $(AM_CFLAGS) $(AVX2_CFLAGS) -DLANES_ISA=avx2 -DLANE_BITS=32
libavx512_16_la_SOURCES = $(variant_sources)
libavx512_16_la_CFLAGS = $(AM_CFLAGS) $(AVX512_CFLAGS) -DLANES_ISA=avx512 -DLANE_BITS=16
libavx512_32_la_SOURCES = $(variant_sources)
libavx512_32_la_CFLAGS = $(AM_CFLAGS) $(AVX512_CFLAGS) -DLANES_ISA=avx512 -DLANE_BITS=32
endif
noinst_LTLIBRARIES += $(variant_libraries)
libstarsolve_core_la_LIBADD += $(variant_libraries)
