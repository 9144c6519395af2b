libstarsolve_core_la_SOURCES += codelets/admm.c kernels/admm/block.c kernels/admm/control.c kernels/admm/operators.c \
  src/admm/build.c src/admm/cut.c src/admm/graph.c src/admm/kinds.c src/admm/point.c src/admm/run.c src/admm/solve.c \
  src/admm/tasks.c
pkginclude_HEADERS += include/starsolve/admm.h include/starsolve/admm_kernels.h include/starsolve/admm_operators.h
# What admm_kernels.h compiles into a user's program.
nobase_template_HEADERS += kernels/admm/cpu_sweep.h kernels/admm/cuda_sweep.cuh kernels/admm/step.h

# The three applications are clients of the library, like anyone's.
libproblems_la_SOURCES += src/admm/json_file.c src/admm/series.c \
  src/mpc/horizon.c src/mpc/kernels.c src/mpc/read.c src/mpc/riccati.c src/mpc/scaled.c src/mpc/solve.c src/mpc/write.c \
  src/pack/container.c src/pack/graph.c src/pack/kernels.c src/pack/packing.c src/pack/solve.c src/pack/starts.c \
  src/svm/axes.c src/svm/bound.c src/svm/hinges.c src/svm/model.c src/svm/samples.c src/svm/train.c
starsolve_SOURCES += src/cli/admm.c src/cli/mpc.c src/cli/pack.c src/cli/svm.c

if CUDA
libstarsolve_core_la_SOURCES += kernels/admm/block_gpu.cu kernels/admm/operators_gpu.cu
libproblems_la_SOURCES += src/mpc/gpu.cu src/pack/gpu.cu
endif

admm_exampledir = $(exampledir)
admm_example_DATA = examples/cart.json examples/locate.c examples/locate.h examples/locate_kernels.c

include tests/admm/local.mk
