/* The schedule as an SVG Gantt chart, in the proportions of a landscape page. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "flowshop/io/schedule.h"

enum { MARGIN = 24, TOP = 84, AXIS_HEIGHT = 44, FONT = 12, SMALL_FONT = 9, KEY_LINE = 18, MAX_NAME = 200 };
#define PATH_COLOUR "#b3122b"

/* Light enough for black text, also in grey. Neighbours differ in hue. */
static const char *const colours[] = {"#a6cee3", "#fdbf6f", "#b2df8a", "#cab2d6", "#ffed8a", "#8dd3c7",
                                      "#f7b6d2", "#d9c3a0", "#b3c2f2", "#d4d4d4", "#dce88f"};

typedef struct {
  FILE *file;
  const starsolve_instance *instance;
  const int *order;
  const Operation *operations;
  int jobs, machines;
  int64_t makespan;
  double left, plot_width, width, row_height, key_column;
  int key_columns;
} Chart;

/* An estimate in ems, as the viewer chooses the font. Characters of three bytes or more are mostly square. */
static double character_width(const char *text) {
  if (character_bytes(text) > 2 || strchr("MWm@", *text)) return 0.95;
  if (strchr(" .,:;'|!ijlftI()-", *text)) return 0.34;
  return (*text >= 'A' && *text <= 'Z') || character_bytes(text) > 1 ? 0.7 : 0.58;
}

static double text_width(const char *text, double font) {
  double width = 0;
  for (; *text; text += character_bytes(text)) width += character_width(text) * font;
  return width;
}

static double widest(const char *const *names, int count) {
  double width = 0;
  for (int i = 0; i < count; i++) width = fmax(width, text_width(names[i], FONT));
  return fmin(width, MAX_NAME);
}

/* Escapes the text, and shortens it to `room` ems. */
static void put_text(const Chart *c, const char *text, double room) {
  if (text_width(text, 1) <= room + 1e-6) room = INFINITY;
  for (; *text; text += character_bytes(text)) {
    room -= character_width(text);
    if (room < 1) {
      put(c->file, "\u2026");
      return;
    }
    if (strchr("<>&\"'", *text))
      put(c->file, "&#%d;", *text);
    else
      put(c->file, "%.*s", (int)character_bytes(text), text);
  }
}

static void put_label(const Chart *c, double x, double y, const char *class, const char *text, double room) {
  put(c->file, "<text x=\"%.1f\" y=\"%.1f\" class=\"%s\">", x, y, class);
  put_text(c, text, room);
  put(c->file, "</text>\n");
}

static double x_of(const Chart *c, int64_t time) {
  return c->left + (c->makespan ? c->plot_width * (double)time / (double)c->makespan : 0);
}

static double y_of(const Chart *c, int machine) { return TOP + machine * c->row_height; }

static const char *colour_of(int position) { return colours[position % COUNT_OF(colours)]; }

static void draw_heading(const Chart *c, const char *remark) {
  put_label(c, MARGIN, 36, "title", c->instance->name, (c->width - 2 * MARGIN) / 22);
  char line[512] = "";
  append(line, sizeof line, "Makespan %s%s%s. %d job%s on %d machine%s.",
         starsolve_format_time(c->instance->units, c->makespan).text, remark ? ", " : "", remark ? remark : "", c->jobs,
         c->jobs == 1 ? "" : "s", c->machines, c->machines == 1 ? "" : "s");
  put_label(c, MARGIN, 58, "note", line, INFINITY);
  double x = c->left + c->plot_width - 100;
  put(c->file, "<path class=\"critical\" d=\"M%.1f 54h24\"/>\n", x);
  put_label(c, x + 30, 58, "note", "Critical path", INFINITY);
}

/* A round step of at least `least`, both in units of the last decimal. */
static int64_t round_step(starsolve_units units, double least) {
  static const int clock_steps[] = {1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14400, 21600, 43200};
  static const int plain_steps[] = {1, 2, 5};
  int64_t unit = llround(pow(10, units.decimals));
  int64_t base = 1;
  if (units.clock_fields && least > (double)unit / 2) {
    for (int i = 0; i < (units.clock_fields == 3 ? COUNT_OF(clock_steps) : 7); i++)
      if ((double)(clock_steps[i] * unit) >= least) return clock_steps[i] * unit;
    base = unit * (units.clock_fields == 3 ? 86400 : 60);
  }
  for (;; base *= 10)
    for (int i = 0; i < COUNT_OF(plain_steps); i++)
      if ((double)(plain_steps[i] * base) >= least) return plain_steps[i] * base;
}

static void draw_axes(const Chart *c) {
  double bottom = y_of(c, c->machines);
  for (int machine = 0; machine < c->machines; machine++) {
    if (machine % 2 == 0)
      put(c->file, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"#f5f5f5\"/>\n", c->left,
          y_of(c, machine), c->plot_width, c->row_height);
    char name[1024] = "";
    append(name, sizeof name, "%s%s", c->instance->named_machines ? "" : "Machine ",
           c->instance->machine_names[machine]);
    put_label(c, c->left - 8, y_of(c, machine) + c->row_height / 2 + 4, "right", name, (double)MAX_NAME / FONT);
  }
  starsolve_units fine = c->instance->units;
  int64_t end = c->makespan * fine.step;
  fine.step = 1;
  starsolve_time_text last = starsolve_format_time(fine, end);
  double spacing = fmax(60, text_width(last.text, FONT) + 16);
  int64_t step = round_step(fine, (double)end * spacing / c->plot_width);
  for (int64_t time = 0; time < end; time += step) {
    double x = c->left + c->plot_width * (double)time / (double)end;
    put(c->file, "<path stroke=\"#ccc\" d=\"M%.1f %dV%.1f\"/>\n", x, TOP, bottom + 5);
    if (c->left + c->plot_width - x >= text_width(last.text, FONT) + 8)
      put_label(c, x, bottom + 19, "middle", starsolve_format_time(fine, time).text, INFINITY);
  }
  put(c->file, "<path stroke=\"#333\" fill=\"none\" d=\"M%.1f %dV%.1fH%.1fm0 5V%d\"/>\n", c->left, TOP, bottom,
      c->left + c->plot_width, TOP);
  put_label(c, c->left + c->plot_width, bottom + 19, "middle bold", last.text, INFINITY);
  put_label(c, c->left - 36, bottom + 19, "right", "Time", INFINITY);
}

/* Tries the text across the bar, then smaller, then upright. */
static bool label_bar(const Chart *c, double x, double y, double width, const char *text) {
  double height = 0.74 * c->row_height;
  if (text_width(text, FONT) + 3 <= width) {
    put_label(c, x, y + 4, "middle", text, INFINITY);
  } else if (text_width(text, SMALL_FONT) + 1 <= width) {
    put_label(c, x, y + 3, "middle small", text, INFINITY);
  } else if (width >= SMALL_FONT - 1 && text_width(text, SMALL_FONT) + 3 <= height) {
    put(c->file, "<g transform=\"translate(%.1f %.1f) rotate(-90)\">", x, y);
    put_label(c, 0, 3.2, "middle small", text, INFINITY);
    put(c->file, "</g>\n");
  } else {
    return false;
  }
  return true;
}

static void draw_operation(const Chart *c, int position, int machine) {
  const Operation *o = &c->operations[position * c->machines + machine];
  if (o->start == o->end) return;
  const starsolve_instance *instance = c->instance;
  const char *name = instance->job_names[c->order[position]];
  double x = x_of(c, o->start);
  double width = x_of(c, o->end) - x;
  double y = y_of(c, machine);
  put(c->file, "<rect class=\"bar\" x=\"%.2f\" y=\"%.1f\" width=\"%.2f\" height=\"%.1f\" fill=\"%s\"><title>", x,
      y + 0.1 * c->row_height, width, 0.74 * c->row_height, colour_of(position));
  put_text(c, name, MAX_NAME);
  put(c->file, ": %s to %s</title></rect>\n", starsolve_format_time(instance->units, o->start).text,
      starsolve_format_time(instance->units, o->end).text);
  y += 0.47 * c->row_height;
  if (label_bar(c, x + width / 2, y, width, name) || !instance->named_jobs) return;
  char place[16] = "";
  append(place, sizeof place, "#%d", position + 1);
  (void)label_bar(c, x + width / 2, y, width, place); /* a bar too narrow even for this has its colour and its place */
}

/* One line under the critical operations, which steps down where a job passes to the next machine. */
static void draw_critical_path(const Chart *c) {
  put(c->file, "<polyline class=\"critical\" points=\"");
  for (int i = 0; i < c->jobs * c->machines; i++) {
    const Operation *o = &c->operations[i];
    double y = y_of(c, i % c->machines) + 0.84 * c->row_height;
    if (o->critical) put(c->file, "%.1f,%.1f %.1f,%.1f ", x_of(c, o->start), y, x_of(c, o->end), y);
  }
  put(c->file, "\"/>\n");
}

static void draw_key(const Chart *c) {
  double top = y_of(c, c->machines) + AXIS_HEIGHT + KEY_LINE;
  put_label(c, MARGIN, top - 6, "bold", "Order of the jobs", INFINITY);
  for (int position = 0; position < c->jobs; position++) {
    int line = position / c->key_columns;
    double x = MARGIN + position % c->key_columns * c->key_column;
    double y = top + line * KEY_LINE;
    put(c->file, "<rect class=\"key\" x=\"%.1f\" y=\"%.1f\" width=\"32\" height=\"14\" fill=\"%s\"/>\n", x, y + 1,
        colour_of(position));
    char text[1024] = "";
    append(text, sizeof text, "#%d", position + 1);
    put_label(c, x + 16, y + 11.5, "middle small", text, INFINITY);
    *text = '\0';
    append(text, sizeof text, "%s%s", c->instance->named_jobs ? "" : "Job ",
           c->instance->job_names[c->order[position]]);
    put_label(c, x + 37, y + 12, "note", text, (double)MAX_NAME / FONT);
  }
}

/* The chart widens with the number of operations along it, so that a typical bar keeps room for a label. */
static double lay_out(Chart *c) {
  const starsolve_instance *instance = c->instance;
  c->left = MARGIN + 8 + fmax(40, widest(instance->machine_names, c->machines) + (instance->named_machines ? 0 : 52));
  c->plot_width = fmax(940, 14.0 * (c->jobs + c->machines));
  c->width =
      c->left + c->plot_width + MARGIN + text_width(starsolve_format_time(instance->units, c->makespan).text, FONT) / 2;
  c->row_height = fmax(30, fmin(64, 0.5 * c->plot_width / c->machines));
  c->key_column = 52 + widest(instance->job_names, c->jobs) + (instance->named_jobs ? 0 : 24);
  c->key_columns = (int)((c->width - 2 * MARGIN) / c->key_column);
  int key_lines = (c->jobs + c->key_columns - 1) / c->key_columns;
  return y_of(c, c->machines) + AXIS_HEIGHT + (key_lines + 1) * KEY_LINE + MARGIN;
}

starsolve_code starsolve_flowshop_write_gantt(FILE *file, const starsolve_instance *instance, const int *order,
                                              const char *remark, starsolve_error *error) {
  Operation *operations = NULL;
  TRY(schedule_operations(&instance->shop, order, &operations, error));
  Chart c = {.file = file,
             .instance = instance,
             .order = order,
             .operations = operations,
             .jobs = instance->shop.jobs,
             .machines = instance->shop.machines};
  c.makespan = operations[c.jobs * c.machines - 1].end;
  double height = lay_out(&c);
  put(file,
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %.0f %.0f\" "
      "font-family=\"Helvetica, Arial, sans-serif\" font-size=\"%d\">\n"
      "<style>.title{font-size:20px}.title,.bold{font-weight:bold}.small{font-size:%dpx}.middle{text-anchor:middle}"
      ".right{text-anchor:end}.bar,.key{stroke:#555;stroke-width:.5}"
      ".critical{fill:none;stroke:" PATH_COLOUR
      ";stroke-width:2.5}text{pointer-events:none}</style>\n"
      "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
      c.width, height, FONT, SMALL_FONT);
  draw_heading(&c, remark);
  draw_axes(&c);
  for (int position = 0; position < c.jobs; position++)
    for (int machine = 0; machine < c.machines; machine++) draw_operation(&c, position, machine);
  draw_critical_path(&c);
  draw_key(&c);
  put(file, "</svg>\n");
  free(operations);
  return finish_writing(file, error);
}
