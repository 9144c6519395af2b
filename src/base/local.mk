libstarsolve_core_la_SOURCES += src/base/lines.c src/base/support.c
