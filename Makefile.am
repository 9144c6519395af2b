# One Makefile for the whole tree. Each folder's local.mk adds to the variables that are set here.
ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir)/include -I$(top_srcdir)/src -I$(top_srcdir) $(DEPENDENCY_CPPFLAGS)
AM_CFLAGS = -std=c11 -pthread -fvisibility=hidden $(WARNING_CFLAGS)
# With the newer tag, LD_LIBRARY_PATH takes precedence over the recorded path to StarPU.
AM_LDFLAGS = -pthread -Wl,--enable-new-dtags
AVX2_CFLAGS = -mavx2 -mfma -mbmi -mbmi2 -mpopcnt
AVX512_CFLAGS = -mavx512f -mavx512bw -mavx512vl -mavx512dq $(AVX2_CFLAGS)

# The command and the unit tests link the core itself: they see its hidden symbols and need no libtool wrapper.
noinst_LTLIBRARIES = libstarsolve_core.la
libstarsolve_core_la_SOURCES =
libstarsolve_core_la_LIBADD = $(DEPENDENCY_LIBS)
LDADD = libstarsolve_core.la

lib_LTLIBRARIES = libstarsolve.la
libstarsolve_la_SOURCES =
libstarsolve_la_LIBADD = libstarsolve_core.la
# Hidden visibility alone would leave instances of the C++ library's templates exported.
libstarsolve_la_LDFLAGS = $(AM_LDFLAGS) -version-info 0:0:0 -export-symbols-regex '^starsolve_'
pkginclude_HEADERS = include/starsolve/base.h include/starsolve/flowshop.h include/starsolve/search.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = starsolve.pc

bin_PROGRAMS = starsolve
starsolve_SOURCES =

noinst_HEADERS =
noinst_PROGRAMS =
check_LTLIBRARIES =
check_PROGRAMS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = CHANGELOG.md CITATION.cff LICENSE

TESTS =
TEST_EXTENSIONS = .sh .py
SH_LOG_COMPILER = bash
PY_LOG_COMPILER = python3
AM_TESTS_ENVIRONMENT = export STARSOLVE='$(abs_builddir)/starsolve' STARPU_HOME='$(abs_builddir)/tests/home';

# No fragment needs to list its headers, scripts or data: the archive takes these folders whole, less what is built.
dist_folders = codelets docs examples include kernels packaging schedulers scripts src tests
dist-hook:
	cd $(srcdir) && find $(patsubst $(srcdir)/%,%,$(wildcard $(dist_folders:%=$(srcdir)/%))) \
	  \( -name '.?*' -o -name __pycache__ -o -path tests/home \) -prune -o -type f \
	  ! -name '*.o' ! -name '*.l[ao]' ! -name '*.log' ! -name '*.trs' ! -name '*.d' ! -name '*~' \
	  $(check_PROGRAMS:%=! -path %) $(noinst_PROGRAMS:%=! -path %) -print | \
	  tar -cf - -T - | tar -xf - --skip-old-files -C $(abspath $(distdir))

clean-local:
	rm -rf tests/home $(cuda_depfiles)

# Automake knows nothing of CUDA. Libtool's own PIC flag would confuse nvcc, so we pass ours instead.
# x.cu and x.c in one folder would share an object file: give them different names.
SUFFIXES = .cu
cuda_depfiles = $(wildcard */*.cu.d */*/*.cu.d */*/*/*.cu.d)
nvcc_verbose = $(nvcc_verbose_@AM_V@)
nvcc_verbose_ = $(nvcc_verbose_@AM_DEFAULT_V@)
nvcc_verbose_0 = @echo "  NVCC    " $@;

.cu.lo:
	@$(MKDIR_P) $(@D)
	$(nvcc_verbose)$(LIBTOOL) $(AM_V_lt) --tag=CC --mode=compile $(NVCC) -prefer-non-pic -std=c++17 --threads 0 \
	  --compiler-options=-fPIC,-fvisibility=hidden $(DEFS) -I. $(AM_CPPFLAGS) $(CPPFLAGS) $(WARNING_NVCCFLAGS) \
	  $(CUDA_ARCH_FLAGS) $(NVCCFLAGS) -MMD -MP -MT $@ -MF $*.cu.d -c -o $@ $<

-include $(cuda_depfiles)

include src/base/local.mk
include kernels/local.mk
include codelets/local.mk
include schedulers/local.mk
include src/runtime/local.mk
include src/search/local.mk
include src/cluster/local.mk
include src/flowshop/local.mk
include src/flowshop/io/local.mk
include src/problem/local.mk
include src/queens/local.mk
include src/qap/local.mk
include src/tiles/local.mk
include src/admm/local.mk
include src/cli/local.mk
include examples/local.mk
include tests/runtime/local.mk
include tests/search/local.mk
include tests/cluster/local.mk
include tests/bounds/local.mk
include tests/staged/local.mk
include tests/cli/local.mk
include tests/library/local.mk

# `make -k -j tidy` runs clang-tidy on every C source of this configuration. Two of the kernels' variants are enough
# to reach both lane widths and both kinds of mask.
CLANG_TIDY = clang-tidy
tidy_command = $(CLANG_TIDY) --quiet $(srcdir)/$* -- $(DEFS) -I. $(AM_CPPFLAGS) -std=c11 -fno-caret-diagnostics
tidy: $(addprefix tidy-plain/,$(filter-out $(variant_sources),$(filter %.c,$(sort $(SOURCES))))) \
  $(variant_sources:%=tidy-portable/%) $(if $(libavx512_16_la_CFLAGS),$(variant_sources:%=tidy-avx512/%))
tidy-plain/%: $(BUILT_SOURCES)
	$(tidy_command)
tidy-portable/%:
	$(tidy_command) $(libportable_32_la_CFLAGS) -w
tidy-avx512/%:
	$(tidy_command) $(libavx512_16_la_CFLAGS) -w
.PHONY: tidy
