/* Parses the command line with argp, and runs a command. */
#include "cli/commands.h"

#include <argp.h>
#include <stdlib.h>
#include <string.h>

#include "base/support.h"
#include "cli/search.h"
#include "config.h"
#include "starsolve/cluster.h"

#define X(name) &name##_command,
const Command *const command_table[] = {COMMANDS(X) NULL};
#undef X

const char program_summary[] = "Solve schedules, paths, linear systems and factor graphs on CPUs and GPUs";
const char exit_statuses[] =
    "0 with any result, also at a limit; 2 for bad usage or input; 1 for any other failure; 128 plus the signal's "
    "number after SIGINT or SIGTERM, with the result so far printed.";

enum { FIRST_KEY = 256, HELP_SIZE = 4096 };

typedef struct {
  const Command *command;
  int first_argument;
  Settings settings;
} Invocation;

static error_t take_command(int key, char *text, struct argp_state *state) {  // NOLINT(readability-non-const-parameter)
  Invocation *call = state->input;
  if (key == ARGP_KEY_NO_ARGS)
    argp_state_help(state, stderr, ARGP_HELP_STD_HELP ^ ARGP_HELP_EXIT_OK ^ ARGP_HELP_EXIT_ERR);
  if (key != ARGP_KEY_ARG) return ARGP_ERR_UNKNOWN;
  char names[HELP_SIZE] = "";
  for (const Command *const *c = command_table; *c; c++) {
    if (strcmp(text, (*c)->name) == 0) call->command = *c;
    append(names, sizeof names, "%s%s", *names ? ", " : "", (*c)->name);
  }
  if (!call->command) argp_error(state, "'%s' is not a command; the commands are %s", text, names);
  call->first_argument = state->next - 1;
  state->next = state->argc;
  return 0;
}

static error_t take_option(int key, char *text, struct argp_state *state) {  // NOLINT(readability-non-const-parameter)
  Invocation *call = state->input;
  Settings *s = &call->settings;
  starsolve_error error;
  if (key >= FIRST_KEY && key < FIRST_KEY + OPTION_COUNT) {
    if (set_option(s, &option_table[key - FIRST_KEY], text, &error)) argp_error(state, "%s", error.message);
  } else if (key == ARGP_KEY_ARGS) {
    s->operands = state->argv + state->next;
    s->operand_count = state->argc - state->next;
  } else if (key == ARGP_KEY_END) {
    if (s->operand_count < call->command->min_operands) argp_error(state, "expected %s", call->command->operands);
    if (s->operand_count > call->command->max_operands)
      argp_error(state, "unexpected '%s'", s->operands[call->command->max_operands]);
  } else {
    return ARGP_ERR_UNKNOWN;
  }
  return 0;
}

static error_t parse_command(int argc, char **argv, Invocation *call) {
  char help[HELP_SIZE] = "";
  append(help, sizeof help, "%s.\vCommands:\n", program_summary);
  for (const Command *const *c = command_table; *c; c++)
    append(help, sizeof help, "  %-12s%s\n", (*c)->name, (*c)->summary);
  append(help, sizeof help, "\nExamples:\n");
  for (const Command *const *c = command_table; *c; c++)
    append(help, sizeof help, "  starsolve %s %s\n", (*c)->name, (*c)->examples[0].arguments);
  append(help, sizeof help, "\n`starsolve COMMAND --help' lists a command's options.\n\nExit status: %s",
         exit_statuses);
  struct argp parser = {.parser = take_command, .args_doc = "COMMAND [ARGUMENT...]", .doc = help};
  return argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, call);
}

static error_t parse_options(int argc, char **argv, Invocation *call) {
  const Command *c = call->command;
  struct argp_option options[OPTION_COUNT + GROUP_COUNT + 1] = {0};
  char texts[OPTION_COUNT + GROUP_COUNT][256] = {""};
  int count = 0;
  for (int i = 0; i < OPTION_COUNT; i++) {
    const Option *o = &option_table[i];
    if (!takes_option(c, o)) continue;
    if (i == 0 || o->group != o[-1].group) {
      append(texts[count], sizeof *texts, "%s:", group_titles[o->group]);
      options[count] = (struct argp_option){.doc = texts[count]};
      count++;
    }
    append(texts[count], sizeof *texts, "%s", o->help);
    if (o->fallback) append(texts[count], sizeof *texts, " (default: %s)", o->fallback);
    options[count] =
        (struct argp_option){.name = o->name, .key = FIRST_KEY + i, .arg = o->argument, .doc = texts[count]};
    count++;
  }
  char help[HELP_SIZE] = "";
  append(help, sizeof help, "%s.\n\n%s\vExamples:", c->summary, c->details);
  for (int i = 0; i < MAX_EXAMPLES && c->examples[i].purpose; i++)
    append(help, sizeof help, "\n  # %s\n  starsolve %s %s", c->examples[i].purpose, c->name, c->examples[i].arguments);
  static char name[64];
  append(name, sizeof name, "starsolve %s", c->name);
  argv[0] = name;
  struct argp parser = {.options = options, .parser = take_option, .args_doc = c->operands, .doc = help};
  return argp_parse(&parser, argc, argv, 0, NULL, call);
}

static starsolve_code parse_and_run(int argc, char **argv, starsolve_error *error) {
  argp_program_version = PACKAGE_STRING;
  argp_err_exit_status = STARSOLVE_BAD_INPUT;
  Invocation call = {0};
  TRY(set_defaults(&call.settings, error));
  /* argp exits after help or a mistake, so it returns an error only for want of memory. */
  if (parse_command(argc, argv, &call) || !call.command ||
      parse_options(argc - call.first_argument, argv + call.first_argument, &call))
    return OUT_OF_MEMORY(error);
  TRY(call.command->run(&call.settings, error));
  return finish_writing(stdout, error);
}

static starsolve_code complain(starsolve_code code, const starsolve_error *error) {
  if (code) put(stderr, "starsolve: %s\n", error->message);
  return code;
}

/* argp exits after help or a mistake, and the other ranks must still be let go. */
static void leave_cluster(void) {
  starsolve_error error;
  (void)complain(starsolve_cluster_leave(&error), &error);
}

/* Rank 0 reports for all. Were another to exit with a failure, mpirun might kill rank 0 before it had. */
static int follow(void) {
  starsolve_error error;
  if (complain(serve_searches(&error), &error)) return EXIT_FAILURE;
  (void)starsolve_cluster_leave(&error);
  return EXIT_SUCCESS;
}

int run_command_line(int argc, char **argv) {
  starsolve_error error;
  int rank = 0;
  starsolve_code code = starsolve_cluster_join(&rank, &error);
  if (rank) return code ? EXIT_SUCCESS : follow();
  if (!code && atexit(leave_cluster) != 0) code = OUT_OF_MEMORY(&error);
  code = complain(code ? code : parse_and_run(argc, argv, &error), &error);
  starsolve_code shutdown = complain(starsolve_cluster_leave(&error), &error);
  if (!shutdown) shutdown = complain(starsolve_shutdown(&error), &error);
  if (code || shutdown) return (int)(code ? code : shutdown);
  return stop_signal ? 128 + stop_signal : EXIT_SUCCESS;
}
