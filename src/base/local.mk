libstarsolve_core_la_SOURCES += src/base/csv.c src/base/lines.c src/base/support.c
