#include "cli/progress.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/support.h"
#include "cli/report.h"

enum { HEADER_EVERY = 20, CELL_SIZE = 48, ROW_SIZE = 512 };

static void duration(char *text, double seconds) {
  if (seconds < 1000)
    append(text, CELL_SIZE, "%.1fs", seconds);
  else if (seconds < 2 * 3600)
    append(text, CELL_SIZE, "%.1fm", seconds / 60);
  else if (seconds < 100 * 3600)
    append(text, CELL_SIZE, "%.1fh", seconds / 3600);
  else if (seconds < 1000 * 86400)
    append(text, CELL_SIZE, "%.1fd", seconds / 86400);
  else
    append(text, CELL_SIZE, "years");
}

static void cost(const ProgressTable *t, char *text, int64_t ticks) {
  if (ticks != STARSOLVE_NONE) append(text, CELL_SIZE, "%s", starsolve_format_time(t->units, ticks).text);
}

static void time_cell(const ProgressTable *t, char *text) { duration(text, t->latest.seconds); }
static void nodes_cell(const ProgressTable *t, char *text) {
  append(text, CELL_SIZE, "%s", abbreviate((double)t->latest.nodes).text);
}
static void rate_cell(const ProgressTable *t, char *text) {
  if (t->rate >= 1) append(text, CELL_SIZE, "%s", abbreviate(t->rate).text);
}
static void best_cell(const ProgressTable *t, char *text) { cost(t, text, t->latest.best); }
static void bound_cell(const ProgressTable *t, char *text) { cost(t, text, t->latest.lower_bound); }
static void limit_cell(const ProgressTable *t, char *text) { cost(t, text, t->latest.limit); }
static void gap_cell(const ProgressTable *t, char *text) {
  if (t->latest.best != STARSOLVE_NONE)
    append(text, CELL_SIZE, "%.2f%%", 100 * relative_gap(t->latest.best, t->latest.lower_bound));
}
static void left_cell(const ProgressTable *t, char *text) {
  if (t->latest.seconds_left >= 0) duration(text, t->latest.seconds_left);
}

static const struct {
  const char *title;
  int width;
  void (*fill)(const ProgressTable *t, char *text);
} columns[] = {{"time", 6, time_cell},   {"nodes", 6, nodes_cell}, {"nodes/s", 7, rate_cell}, {"best", 9, best_cell},
               {"bound", 9, bound_cell}, {"gap", 7, gap_cell},     {"limit", 9, limit_cell},  {"left", 6, left_cell}};

static void format_row(const ProgressTable *t, bool header, char *row) {
  bool improved = !header && *t->finder;
  append(row, ROW_SIZE, "%c", improved ? '*' : ' ');
  for (int i = 0; i < COUNT_OF(columns); i++) {
    char text[CELL_SIZE] = "";
    if (header)
      append(text, sizeof text, "%s", columns[i].title);
    else
      columns[i].fill(t, text);
    append(row, ROW_SIZE, " %*s", columns[i].width, *text ? text : "-");
  }
  if (improved) append(row, ROW_SIZE, "  %s", t->finder);
}

static void clear_live_line(ProgressTable *t) {
  if (t->live) put(stderr, "\r\033[K");
  t->live = false;
}

static void print_row(ProgressTable *t) {
  clear_live_line(t);
  char row[ROW_SIZE] = "";
  if (t->rows++ % HEADER_EVERY == 0) {
    format_row(t, true, row);
    append(row, sizeof row, "\n");
  }
  format_row(t, false, row);
  put(stderr, "%s\n", row);
  t->shown = t->latest;
  t->unseen = false;
  *t->finder = '\0';
}

/* A line that wrapped could not be replaced, so it is cut to the terminal's width. */
static void print_live_line(ProgressTable *t) {
  struct winsize window = {0};
  int width = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col - 1 : ROW_SIZE;
  char row[ROW_SIZE] = "";
  format_row(t, false, row);
  put(stderr, "\r%.*s\033[K", width, row);
  t->live = true;
}

ProgressTable progress_start(starsolve_units units, bool quiet) {
  const char *terminal = getenv("TERM");
  return (ProgressTable){
      .units = units, .quiet = quiet, .terminal = isatty(STDERR_FILENO) && terminal && strcmp(terminal, "dumb") != 0};
}

void progress_update(ProgressTable *t, const starsolve_progress *now) {
  if (now->warning) {
    clear_live_line(t);
    put(stderr, "starsolve: warning: %s\n", now->warning);
  }
  if (t->quiet) return;
  /* The first call gives no rate, as its count may include a checkpoint's nodes. */
  double step = now->seconds - t->latest.seconds;
  if (t->rows && step > 0 && now->nodes >= t->latest.nodes) {
    double rate = (double)(now->nodes - t->latest.nodes) / step;
    t->rate += (rate - t->rate) * (t->rate > 0 ? fmin(step, 1) : 1);
  }
  t->latest = *now;
  t->unseen = true;
  if (now->finder) append(t->finder, sizeof t->finder, "%s", now->finder);
  /* A log gets a row without news too, at times that thin out so that a long run stays readable. */
  bool news = now->finder || now->lower_bound != t->shown.lower_bound;
  bool due = now->seconds - t->shown.seconds >= fmin(fmax(1, t->shown.seconds / 4), 600);
  if (!t->rows || news || (due && !t->terminal))
    print_row(t);
  else if (t->terminal)
    print_live_line(t);
}

void progress_end(ProgressTable *t) {
  if (t->unseen) print_row(t);
  if (t->rows) put(stderr, "\n");
}
