/* The man page and the bash completion, from the tables of commands and options. */

#include "base/support.h"
#include "cli/commands.h"
#include "config.h"

static void put_roff(const char *before, const char *text, const char *after) {
  put(stdout, "%s\\&", before);
  for (; *text; text++) {
    if (*text == '-')
      put(stdout, "\\-");
    else if (*text == '\'')
      put(stdout, "\\(aq");
    else if (*text == '\\')
      put(stdout, "\\e");
    else
      put(stdout, "%c", *text);
  }
  put(stdout, "%s", after);
}

static void describe_command(const Command *c) {
  put(stdout, ".SS \"starsolve %s", c->name);
  put_roff(c->groups ? " [OPTION...] " : " ", c->operands ? c->operands : "", "\"\n");
  put_roff("", c->summary, ".\n");
  put_roff("", c->details, "\n");
  const char *lead = ".PP\nOptions: ";
  for (int group = 0; group < GROUP_COUNT; group++) {
    if (!(c->groups >> group & 1)) continue;
    put_roff(lead, group_titles[group], "");
    lead = ", ";
  }
  if (c->groups) put(stdout, ".\n");
  for (int i = 0; i < MAX_EXAMPLES && c->examples[i].purpose; i++) {
    put(stdout, ".TP\n\\fBstarsolve %s ", c->name);
    put_roff("", c->examples[i].arguments, "\\fR\n");
    put_roff("", c->examples[i].purpose, ".\n");
  }
}

static starsolve_code write_manual(const Settings *s, starsolve_error *error) {
  (void)s;
  put(stdout, ".TH STARSOLVE 1 \"\" \"%s\"\n.ad l\n.nh\n.SH NAME\nstarsolve \\- %s\n", PACKAGE_STRING, program_summary);
  put(stdout, ".SH SYNOPSIS\n.B starsolve\n.I COMMAND\n[\\fIOPTION\\fR...] [\\fIARGUMENT\\fR...]\n.SH COMMANDS\n");
  for (const Command *const *c = command_table; *c; c++) describe_command(*c);
  put(stdout, ".SH OPTIONS\n");
  for (int i = 0; i < OPTION_COUNT; i++) {
    const Option *o = &option_table[i];
    if (i == 0 || o->group != o[-1].group) put_roff(".SS ", group_titles[o->group], "\n");
    put_roff(".TP\n\\fB\\-\\-", o->name, "\\fR");
    if (o->argument) put_roff(" \\fI", o->argument, "\\fR");
    put_roff("\n", o->help, "");
    if (o->fallback) put_roff(" (default: ", o->fallback, ")");
    put(stdout, ".\n");
  }
  put(stdout, ".SH ENVIRONMENT\nStarPU's variables keep their meaning, among them\n");
  put(stdout, ".BR STARPU_SCHED ,\n.B STARPU_NCPU\nand\n.BR STARPU_NCUDA .\n");
  put_roff(".SH EXIT STATUS\n", exit_statuses, "\n");
  return finish_writing(stdout, error);
}

static void complete_command(const Command *c) {
  put(stdout, "  %s)\n    words='--help", c->name);
  for (const Option *o = option_table; o < option_table + OPTION_COUNT; o++)
    if (takes_option(c, o)) put(stdout, " --%s", o->name);
  put(stdout, "'\n    [[ $current == -* ]] || words=\n");
  for (const Option *o = option_table; o < option_table + OPTION_COUNT; o++) {
    if (!takes_option(c, o) || o->kind != KIND_CHOICE) continue;
    put(stdout, "    [[ $previous != --%s ]] || words='%s'\n", o->name, o->argument);
  }
  put(stdout, "    ;;\n");
}

static starsolve_code write_completion(const Settings *s, starsolve_error *error) {
  (void)s;
  put(stdout,
      "# shellcheck shell=bash\n"
      "_starsolve() {\n"
      "  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words=\n"
      "  # Bash splits --name=value into three words.\n"
      "  [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
      "  [[ $current != = ]] || current=\n"
      "  case ${COMP_WORDS[1]} in\n");
  for (const Command *const *c = command_table; *c; c++) complete_command(*c);
  put(stdout, "  esac\n  ((COMP_CWORD > 1)) || words='--help --version");
  for (const Command *const *c = command_table; *c; c++) put(stdout, " %s", (*c)->name);
  put(stdout,
      "'\n  mapfile -t COMPREPLY < <(compgen -W \"${words//|/ }\" -- \"$current\")\n"
      "}\n"
      "complete -o default -F _starsolve starsolve\n");
  return finish_writing(stdout, error);
}

const Command manual_command = {
    .name = "manual",
    .summary = "Print the man page",
    .details = "An installation has it as starsolve(1).",
    .examples = {{"| man -l -", "Read it without installing"}},
    .run = write_manual,
};

const Command completion_command = {
    .name = "completion",
    .summary = "Print the completion script for bash",
    .details = "An installation has it in bash-completion's folder.",
    .examples = {{">> ~/.bash_completion", "Complete commands, options and choices with Tab"}},
    .run = write_completion,
};
