# Builds the examples against an installed starsolve. `make NVCC=nvcc` adds the GPU's kernels.
PKG_CONFIG ?= pkg-config
CFLAGS = -O2 -Wall -Wextra
NVCCFLAGS = -O3 -arch=native
override CPPFLAGS += $(shell $(PKG_CONFIG) --cflags starsolve)
override LDLIBS += $(shell $(PKG_CONFIG) --libs starsolve) -Wl,-rpath,$(shell $(PKG_CONFIG) --variable=libdir starsolve)

plain = cholesky flowshop routes
own_kernels = locate tardiness
all: $(plain) $(own_kernels)

$(own_kernels): %: %.o %_kernels.o
$(own_kernels:=.o): %.o: %.h
$(own_kernels:=_kernels.o): %_kernels.o: %.h
locate: override LDLIBS += -lm

ifdef NVCC
cuda_libdir := $(dir $(realpath $(shell command -v $(NVCC))))../lib64
$(own_kernels:=.o): override CPPFLAGS += -DWITH_CUDA
$(own_kernels): override LDLIBS += -L$(cuda_libdir) -Wl,-rpath,$(cuda_libdir) -lcudart -lstdc++
$(own_kernels): %: %_cuda.o
%_cuda.o: %_kernels.c %.h
	$(NVCC) -x cu -std=c++17 $(NVCCFLAGS) $(CPPFLAGS) -c $< -o $@
endif

clean:
	rm -f $(plain) $(own_kernels) *.o

.PHONY: all clean
