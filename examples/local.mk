exampledir = $(docdir)/examples
example_DATA = examples/Makefile examples/flowshop.c examples/slurm.sh examples/tardiness.c examples/tardiness.h \
  examples/tardiness_kernels.c
