libstarsolve_core_la_SOURCES += src/cluster/host.c src/cluster/launch.c
if MPI
libstarsolve_core_la_SOURCES += src/cluster/events.c src/cluster/halt.c src/cluster/ledger.c src/cluster/link.c \
  src/cluster/member.c src/cluster/news.c src/cluster/session.c src/cluster/steal.c src/cluster/world.c
else
libstarsolve_core_la_SOURCES += src/cluster/absent.c
endif
# Above the problems, as it names them all.
libstarsolve_core_la_SOURCES += src/serve.c
pkginclude_HEADERS += include/starsolve/cluster.h
