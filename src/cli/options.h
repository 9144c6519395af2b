/* The one table of options. The settings, the parser, the help, the man page and the completion all come from it. */
#ifndef STARSOLVE_CLI_OPTIONS_H
#define STARSOLVE_CLI_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "cli/admm_table.h"
#include "cli/tiled_table.h"
#include "starsolve/base.h"

/* A command takes whole groups. */
#define OPTION_GROUPS(X)              \
  X(SEARCH, "Search")                 \
  X(METHOD, "Flow-shop method")       \
  X(PIPELINE, "Pipeline")             \
  X(INPUT, "Reading the file")        \
  X(SCHEDULE, "Writing the schedule") \
  X(GENERATOR, "Generating")          \
  TILED_GROUPS(X)                     \
  ADMM_GROUPS(X)                      \
  X(RUN, "Running")                   \
  X(REPORT, "Report")

/* X(group, field, name, kind, argument, default, help). A choice's argument lists its words in the order of the
 * library's enumeration. */
/* clang-format off */
#define OPTIONS(X) \
  X(SEARCH, gap, "gap", FRACTION, "FRACTION", NULL, \
    "Stop once the best is proved this close to the optimum, such as 0.01 or 1%") \
  X(SEARCH, below, "below", TEXT, "N", NULL, \
    "Look only for solutions under N, in the instance's units; no heuristic runs") \
  X(SEARCH, all, "all", FLAG, NULL, NULL, "Count every optimal solution") \
  X(SEARCH, list, "list", PATH, "FILE", NULL, \
    "Write every optimal solution to FILE, one a line, or with - to standard output; implies --all") \
  X(SEARCH, start, "start", PATH, "ORDER", NULL, "Start from this solution: a list, or a file that holds one") \
  X(SEARCH, seed, "seed", WHOLE, "N", NULL, "Seed the heuristics") \
  X(SEARCH, checkpoint, "checkpoint", PATH, "FILE", NULL, "Save the search in FILE, and continue from it if it exists") \
  X(SEARCH, checkpoint_interval, "checkpoint-interval", SECONDS, "SECONDS", "60", "Time between saves") \
  X(SEARCH, split, "split", WHOLE, "K", NULL, \
    "Instead of searching, split the checkpoint FILE into parts FILE.1 to FILE.K, which can run anywhere") \
  X(SEARCH, merge, "merge", PATH, "PATTERN", NULL, \
    "Instead of searching, join the parts that match, such as 'FILE.*', into the checkpoint") \
  X(METHOD, bound, "bound", CHOICE, "auto|one-machine|two-machine", "auto", "The lower bound that prunes the tree") \
  X(METHOD, branch, "branch", CHOICE, "dynamic|forward", "dynamic", \
    "Place each job at the better end of the order, or always at the front") \
  X(PIPELINE, pipeline, "pipeline", CHOICE, "auto|fused|staged", "auto", \
    "Branch, bound and prune in one task, or in three") \
  X(PIPELINE, arrangement, "arrangement", CHOICE, "free|gpu-bound|gpu|beside", "free", \
    "Leave the three tasks to the scheduler, or put only bound on the GPU, all three, or all three on both") \
  X(INPUT, instance, "instance", TEXT, "NAME|NUMBER", NULL, "Take only this instance or sheet of each file") \
  X(INPUT, rows, "rows", CHOICE, "auto|jobs|machines", "auto", "What a row of the file is") \
  X(INPUT, machines, "machines", TEXT, "LIST", NULL, \
    "The machines, in the order that jobs visit them: names, positions or ranges, such as Cut,Weld or 2-5") \
  X(INPUT, jobs, "jobs", TEXT, "LIST", NULL, "The jobs, listed likewise") \
  X(INPUT, decimal, "decimal", CHOICE, "auto|point|comma", "auto", "The decimal mark") \
  X(INPUT, round_to, "round", TEXT, "STEP", NULL, "Round each time to a multiple of STEP, such as 0.01") \
  X(INPUT, encoding, "encoding", TEXT, "NAME", "UTF-8", "The encoding of a text file, such as windows-1252 or utf-16") \
  X(SCHEDULE, gantt, "gantt", PATH, "FILE.svg", NULL, "Draw a Gantt chart with the critical path") \
  X(SCHEDULE, schedule, "schedule", PATH, "FILE.csv", NULL, "Write the start and end of each operation") \
  X(GENERATOR, generator_seed, "seed", WHOLE, "N", "1", "The seed of a random instance, 1 to 2147483646") \
  X(GENERATOR, max_time, "max-time", WHOLE, "N", "99", "The longest time of a random instance") \
  X(GENERATOR, format, "format", CHOICE, "taillard|matrix|pairs|csv", "taillard", "The layout") \
  TILED_OPTIONS(X) \
  ADMM_OPTIONS(X) \
  X(RUN, time_limit, "time-limit", SECONDS, "SECONDS", NULL, \
    "Stop each instance after this long, and report the best so far") \
  X(RUN, trace, "trace", PATH, "DIR", NULL, "Leave DIR/paje.trace for ViTE") \
  X(RUN, quiet, "quiet", FLAG, NULL, NULL, "Show no progress") \
  X(REPORT, json, "json", FLAG, NULL, NULL, "Print each result as one line of JSON")
/* clang-format on */

#define X(name, title) GROUP_##name,
typedef enum { OPTION_GROUPS(X) GROUP_COUNT } OptionGroup;
#undef X
#define IN_GROUP(name) (1U << GROUP_##name)

typedef enum {
  KIND_FLAG,
  KIND_TEXT,
  KIND_PATH,
  KIND_CHOICE,
  KIND_WHOLE,
  KIND_REAL,
  KIND_SECONDS,
  KIND_FRACTION
} OptionKind;
typedef bool FLAG_value;
typedef const char *TEXT_value, *PATH_value;              /* NULL if absent */
typedef int64_t CHOICE_value, WHOLE_value;                /* negative if absent */
typedef double REAL_value, SECONDS_value, FRACTION_value; /* negative if absent */

typedef struct {
#define X(group, field, name, kind, argument, fallback, help) kind##_value field;
  OPTIONS(X)
#undef X
  char **operands;
  int operand_count;
} Settings;

typedef struct {
  OptionGroup group;
  OptionKind kind;
  const char *name, *argument, *fallback, *help;
  size_t offset;
} Option;

#define X(group, field, ...) OPTION_##field,
enum { OPTIONS(X) OPTION_COUNT };
#undef X

extern const Option option_table[OPTION_COUNT];
extern const char *const group_titles[GROUP_COUNT];

starsolve_code set_defaults(Settings *s, starsolve_error *error);
starsolve_code set_option(Settings *s, const Option *o, const char *text, starsolve_error *error);

#endif
