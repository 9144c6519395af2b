libstarsolve_core_la_SOURCES += codelets/parcel.c codelets/search.c codelets/staged.c codelets/staged_buffer.c
