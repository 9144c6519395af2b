# Builds the examples against an installed starsolve. `make NVCC=nvcc` adds the GPU's kernels.
PKG_CONFIG ?= pkg-config
CFLAGS = -O2 -Wall -Wextra
NVCCFLAGS = -O3 -arch=native
override CPPFLAGS += $(shell $(PKG_CONFIG) --cflags starsolve)
override LDLIBS += $(shell $(PKG_CONFIG) --libs starsolve) -Wl,-rpath,$(shell $(PKG_CONFIG) --variable=libdir starsolve)

all: flowshop tardiness

tardiness: tardiness.o tardiness_kernels.o
tardiness.o tardiness_kernels.o: tardiness.h

ifdef NVCC
cuda_libdir := $(dir $(realpath $(shell command -v $(NVCC))))../lib64
tardiness.o: override CPPFLAGS += -DWITH_CUDA
tardiness: override LDLIBS += -L$(cuda_libdir) -Wl,-rpath,$(cuda_libdir) -lcudart -lstdc++
tardiness: tardiness_cuda.o
tardiness_cuda.o: tardiness_kernels.c tardiness.h
	$(NVCC) -x cu -std=c++17 $(NVCCFLAGS) $(CPPFLAGS) -c $< -o $@
endif

clean:
	rm -f flowshop tardiness *.o

.PHONY: all clean
