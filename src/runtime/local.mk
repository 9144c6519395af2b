libstarsolve_core_la_SOURCES += src/runtime/calibration.c src/runtime/cores.c src/runtime/environment.c \
  src/runtime/folders.c src/runtime/gpus.c src/runtime/memory.c src/runtime/plan.c src/runtime/policy.c src/runtime/quota.c \
  src/runtime/runtime.c src/runtime/trace.c src/runtime/usage.c
pkginclude_HEADERS += include/starsolve/devices.h
