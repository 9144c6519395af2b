libstarsolve_core_la_SOURCES += codelets/handle.c codelets/parcel.c codelets/search.c codelets/staged.c \
  codelets/staged_buffer.c
