#include "cli/progress.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/support.h"
#include "cli/report.h"

enum { HEADER_EVERY = 20, ROW_SIZE = 512 };

void duration_cell(char *text, double seconds) {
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

/* With no source it gives the header. */
static void format_row(const LiveTable *t, const void *source, const char *news, char *row) {
  append(row, ROW_SIZE, "%c", *news ? '*' : ' ');
  for (const Column *column = t->columns; column < t->columns + t->column_count; column++) {
    char text[CELL_SIZE] = "";
    if (source)
      column->fill(source, text);
    else
      append(text, sizeof text, "%s", column->title);
    append(row, ROW_SIZE, " %*s", column->width, *text ? text : "-");
  }
  if (*news) append(row, ROW_SIZE, "  %s", news);
}

static void clear_live_line(LiveTable *t) {
  if (t->live) put(stderr, "\r\033[K");
  t->live = false;
}

static void print_row(LiveTable *t, const void *source, const char *news) {
  clear_live_line(t);
  char row[ROW_SIZE] = "";
  if (t->rows++ % HEADER_EVERY == 0) {
    format_row(t, NULL, "", row);
    append(row, sizeof row, "\n");
  }
  format_row(t, source, news, row);
  put(stderr, "%s\n", row);
  t->unseen = false;
}

/* A line that wrapped could not be replaced, so it is cut to the terminal's width. */
static void print_live_line(LiveTable *t, const void *source) {
  struct winsize window = {0};
  int width = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col - 1 : ROW_SIZE;
  char row[ROW_SIZE] = "";
  format_row(t, source, "", row);
  put(stderr, "\r%.*s\033[K", width, row);
  t->live = true;
}

LiveTable live_table_start(const Column *columns, int column_count) {
  const char *terminal = getenv("TERM");
  return (LiveTable){.columns = columns,
                     .column_count = column_count,
                     .terminal = isatty(STDERR_FILENO) && terminal && strcmp(terminal, "dumb") != 0};
}

void live_table_update(LiveTable *t, const void *source, double seconds, const char *news) {
  t->unseen = true;
  /* A log gets a row without news too, at times that thin out so that a long run stays readable. */
  bool due = seconds - t->shown_seconds >= fmin(fmax(1, t->shown_seconds / 4), 600);
  if (!t->rows || news || (due && !t->terminal)) {
    print_row(t, source, news ? news : "");
    t->shown_seconds = seconds;
  } else if (t->terminal) {
    print_live_line(t, source);
  }
}

void live_table_end(LiveTable *t, const void *source) {
  if (t->unseen) print_row(t, source, "");
  if (t->rows) put(stderr, "\n");
}

static const starsolve_progress *latest(const ProgressTable *t) { return &t->latest; }

static void cost(const ProgressTable *t, char *text, int64_t ticks) {
  if (ticks != STARSOLVE_NONE) append(text, CELL_SIZE, "%s", starsolve_format_time(t->units, ticks).text);
}

static void time_cell(const void *t, char *text) { duration_cell(text, latest(t)->seconds); }
static void nodes_cell(const void *t, char *text) {
  append(text, CELL_SIZE, "%s", abbreviate((double)latest(t)->nodes).text);
}
static void rate_cell(const void *t, char *text) {
  const double rate = ((const ProgressTable *)t)->rate;
  if (rate >= 1) append(text, CELL_SIZE, "%s", abbreviate(rate).text);
}
static void best_cell(const void *t, char *text) { cost(t, text, latest(t)->best); }
static void bound_cell(const void *t, char *text) { cost(t, text, latest(t)->lower_bound); }
static void limit_cell(const void *t, char *text) { cost(t, text, latest(t)->limit); }
static void gap_cell(const void *t, char *text) {
  if (latest(t)->best != STARSOLVE_NONE)
    append(text, CELL_SIZE, "%.2f%%", 100 * relative_gap(latest(t)->best, latest(t)->lower_bound));
}
static void left_cell(const void *t, char *text) {
  if (latest(t)->seconds_left >= 0) duration_cell(text, latest(t)->seconds_left);
}

static const Column columns[] = {{"time", 6, time_cell},   {"nodes", 6, nodes_cell}, {"nodes/s", 7, rate_cell},
                                 {"best", 9, best_cell},   {"bound", 9, bound_cell}, {"gap", 7, gap_cell},
                                 {"limit", 9, limit_cell}, {"left", 6, left_cell}};

ProgressTable progress_start(starsolve_units units, bool quiet) {
  return (ProgressTable){.table = live_table_start(columns, COUNT_OF(columns)), .units = units, .quiet = quiet};
}

void progress_update(ProgressTable *t, const starsolve_progress *now) {
  if (now->warning) {
    clear_live_line(&t->table);
    put(stderr, "starsolve: warning: %s\n", now->warning);
  }
  if (t->quiet) return;
  /* The first call gives no rate, as its count may include a checkpoint's nodes. */
  double step = now->seconds - t->latest.seconds;
  if (t->table.rows && step > 0 && now->nodes >= t->latest.nodes) {
    double rate = (double)(now->nodes - t->latest.nodes) / step;
    t->rate += (rate - t->rate) * (t->rate > 0 ? fmin(step, 1) : 1);
  }
  const char *news = now->lower_bound != t->latest.lower_bound ? "" : NULL;
  t->latest = *now;
  live_table_update(&t->table, t, now->seconds, now->finder ? now->finder : news);
}

void progress_end(ProgressTable *t) { live_table_end(&t->table, t); }
