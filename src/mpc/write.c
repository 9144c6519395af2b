/* A trajectory as a table, and as a small chart for each state and input, since their units differ. */
#include <math.h>

#include "mpc/mpc.h"

enum { CHART_WIDTH = 220, CHART_HEIGHT = 100, LEFT = 76, TOP = 26, BOTTOM = 22, RIGHT = 14, COLUMNS = 4 };
enum { CELL_WIDTH = LEFT + CHART_WIDTH + RIGHT, CELL_HEIGHT = TOP + CHART_HEIGHT + BOTTOM, BUCKETS = 2 * CHART_WIDTH };

static void put_name(FILE *file, const MpcProblem *p, int i) {
  put(file, "%c%d", i < p->states ? 'x' : 'u', i < p->states ? i + 1 : i - p->states + 1);
}

static double value_at(const MpcProblem *p, const Trajectory *t, int step, int i) {
  return t->stages[(size_t)step * (size_t)p->width + (size_t)i];
}

/* The last stage has no inputs. */
static int points_of(const MpcProblem *p, const Trajectory *t, int i) {
  return t->stages ? t->steps + (i < p->states) : 0;
}

void mpc_write_csv(FILE *file, const MpcProblem *p, const Trajectory *t) {
  put(file, "step");
  for (int i = 0; i < p->width; i++) {
    put(file, ",");
    put_name(file, p, i);
  }
  for (int step = 0; step < points_of(p, t, 0); step++) {
    put(file, "\n%d", step);
    for (int i = 0; i < p->width; i++)
      if (step < points_of(p, t, i))
        put(file, ",%.17g", value_at(p, t, step, i));
      else
        put(file, ",");
  }
  put(file, "\n");
}

typedef struct {
  double low, high;
  int steps;
} Axes;

static double height_of(Axes a, double value) {
  return CHART_HEIGHT * fmin(fmax((a.high - value) / (a.high - a.low), 0), 1);
}

static void put_point(FILE *file, Axes a, int step, double value) {
  put(file, "%.1f,%.1f ", (double)CHART_WIDTH * step / a.steps, height_of(a, value));
}

/* An input holds until the next step. Where steps outnumber the pixels, each stretch shows its least and its most. */
static void put_curve(FILE *file, const MpcProblem *p, const Trajectory *t, int i, Axes a) {
  const int points = points_of(p, t, i), stride = points / BUCKETS + 1;
  put(file, "<polyline fill=\"none\" stroke=\"%s\" stroke-width=\"1.5\" points=\"",
      i < p->states ? "#0072b2" : "#009e73");
  for (int step = 0; step < points; step += stride) {
    double low = INFINITY, high = -INFINITY;
    for (int s = step; s < step + stride && s < points; s++) {
      low = fmin(low, value_at(p, t, s, i));
      high = fmax(high, value_at(p, t, s, i));
    }
    put_point(file, a, step, low);
    if (stride > 1 || i >= p->states) put_point(file, a, step + (stride == 1), high);
  }
  put(file, "\"/>\n");
}

static void put_level(FILE *file, Axes a, double value, const char *colour) {
  if (value >= a.low && value <= a.high)
    put(file, "<path d=\"M0 %.1fh%d\" stroke=\"%s\" stroke-dasharray=\"4 3\"/>\n", height_of(a, value), CHART_WIDTH,
        colour);
}

static void put_chart(FILE *file, const MpcProblem *p, const Trajectory *t, int i) {
  Axes a = {p->reference[i], p->reference[i], t->steps ? t->steps : 1};
  for (int step = 0; step < points_of(p, t, i); step++) {
    a.low = fmin(a.low, value_at(p, t, step, i));
    a.high = fmax(a.high, value_at(p, t, step, i));
  }
  const double margin = fmax(0.08 * (a.high - a.low), 1e-3 * fmax(fabs(a.high), 1e-3));
  a.low -= margin;
  a.high += margin;
  put(file, "<g transform=\"translate(%d %d)\">\n<text y=\"-6\" font-weight=\"bold\">", i % COLUMNS * CELL_WIDTH + LEFT,
      i / COLUMNS * CELL_HEIGHT + TOP);
  put_name(file, p, i);
  put(file, "</text>\n<rect width=\"%d\" height=\"%d\" fill=\"none\" stroke=\"#999\"/>\n", CHART_WIDTH, CHART_HEIGHT);
  put(file, "<g text-anchor=\"end\"><text x=\"-4\" y=\"10\">%.4g</text><text x=\"-4\" y=\"%d\">%.4g</text>", a.high,
      CHART_HEIGHT, a.low);
  put(file, "<text x=\"6\" y=\"%d\">0</text><text x=\"%d\" y=\"%d\">step %d</text></g>\n", CHART_HEIGHT + 14,
      CHART_WIDTH, CHART_HEIGHT + 14, a.steps);
  put_level(file, a, p->reference[i], "#999");
  put_level(file, a, p->lower[i], "#d55e00");
  put_level(file, a, p->upper[i], "#d55e00");
  put_curve(file, p, t, i, a);
  put(file, "</g>\n");
}

void mpc_write_svg(FILE *file, const MpcProblem *p, const Trajectory *t) {
  const int width = CELL_WIDTH * (p->width < COLUMNS ? p->width : COLUMNS);
  const int height = CELL_HEIGHT * ((p->width + COLUMNS - 1) / COLUMNS) + TOP;
  put(file,
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" font-family=\"sans-serif\" "
      "font-size=\"11\">\n",
      width, height);
  put(file, "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n");
  for (int i = 0; i < p->width; i++) put_chart(file, p, t, i);
  put(file, "<text x=\"%d\" y=\"%d\">Dashed: references in grey, bounds in red</text>\n</svg>\n", LEFT, height - 8);
}
