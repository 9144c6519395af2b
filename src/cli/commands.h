/* The commands. To add one, define it in a file of its own and name it in COMMANDS. */
#ifndef STARSOLVE_CLI_COMMANDS_H
#define STARSOLVE_CLI_COMMANDS_H

#include "cli/options.h"

enum { MAX_EXAMPLES = 6 };

typedef struct {
  const char *name;
  const char *operands; /* as in a usage line; or NULL */
  int min_operands, max_operands;
  unsigned groups; /* of options */
  const char *summary, *details;
  struct {
    const char *arguments, *purpose;
  } examples[MAX_EXAMPLES];
  starsolve_code (*run)(const Settings *s, starsolve_error *error);
} Command;

/* clang-format off */
#define COMMANDS(X) \
  X(flowshop) X(check) X(generate) X(queens) X(qap) TILED_COMMANDS(X) ADMM_COMMANDS(X) X(devices) X(manual) X(completion)
/* clang-format on */
#define X(name) extern const Command name##_command;
COMMANDS(X)
#undef X
/* Ends with NULL. */
extern const Command *const command_table[];

extern const char program_summary[];
extern const char exit_statuses[];

static inline bool takes_option(const Command *c, const Option *o) { return c->groups >> o->group & 1; }

/* Returns the exit status. */
int run_command_line(int argc, char **argv);

#endif
