libstarsolve_core_la_SOURCES += schedulers/distance.c schedulers/queue.c schedulers/tree.c
