starsolve_SOURCES += \
  src/cli/check.c \
  src/cli/commands.c \
  src/cli/devices.c \
  src/cli/files.c \
  src/cli/flowshop.c \
  src/cli/generate.c \
  src/cli/json.c \
  src/cli/main.c \
  src/cli/manual.c \
  src/cli/options.c \
  src/cli/problems.c \
  src/cli/progress.c \
  src/cli/qap.c \
  src/cli/queens.c \
  src/cli/report.c \
  src/cli/search.c \
  src/cli/shop.c \
  src/cli/signals.c

# The command prints both from its table of options.
nodist_man1_MANS = src/cli/starsolve.1
bashcompletiondir = $(datadir)/bash-completion/completions
nodist_bashcompletion_DATA = src/cli/starsolve
CLEANFILES += $(nodist_man1_MANS) $(nodist_bashcompletion_DATA)

src/cli/starsolve.1: starsolve$(EXEEXT)
	$(AM_V_GEN)STARSOLVE_CLUSTER=0 ./starsolve$(EXEEXT) manual >$@.tmp && mv $@.tmp $@

src/cli/starsolve: starsolve$(EXEEXT)
	$(AM_V_GEN)STARSOLVE_CLUSTER=0 ./starsolve$(EXEEXT) completion >$@.tmp && mv $@.tmp $@
