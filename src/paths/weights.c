#include <math.h>
#include <stdlib.h>

#include "base/support.h"
#include "paths/adjacency.h"

enum { MAX_DECIMALS = 18 };

/* A double holds every whole number up to 2^53, and tells apart all decimals of 15 digits. */
static bool within_precision(const Weights *weights, double magnitude) {
  return magnitude * weights->scale < (weights->decimals ? 1e15 : 0x1p53);
}

static void add_decimal(Weights *weights) {
  weights->scale *= 10;
  weights->whole = ++weights->decimals <= MAX_DECIMALS;
}

static bool is_whole(const Weights *weights, double weight) {
  return weights->decimals ? ticks_of(weights, weight) / weights->scale == weight : (double)(int64_t)weight == weight;
}

static void find_decimals(Weights *weights, Links links) {
  for (const Link *link = links.first; weights->whole && link < links.end;) {
    if (!within_precision(weights, fabs(link->weight)))
      weights->whole = false;
    else if (is_whole(weights, link->weight))
      link++;
    else
      add_decimal(weights);
  }
}

typedef struct {
  const Adjacency *adjacency;
  Weights *rows; /* in units; the magnitude is NaN if a weight is not finite */
} Survey;

static Weights survey_links(Links links) {
  double least = 0, most = 0;
  bool finite = true;
  for (const Link *link = links.first; link < links.end; link++) {
    if (link->weight >= least && link->weight <= most) continue;
    finite = finite && isfinite(link->weight);
    least = fmin(least, link->weight);
    most = fmax(most, link->weight);
  }
  Weights row = {least, finite ? fmax(most, -least) : NAN, true, 0, 1};
  find_decimals(&row, links);
  return row;
}

static Weights survey_plain(const int32_t *row, int count) {
  int32_t least = 0, most = 0;
  for (int head = 0; head < count; head++) {
    const int32_t weight = row[head] == INT32_MAX ? 0 : row[head];
    least = weight < least ? weight : least;
    most = weight > most ? weight : most;
  }
  return (Weights){least, fmax(most, -(double)least), true, 0, 1};
}

static Fault survey_rows(void *context, int first, int end) {
  const Survey *survey = context;
  const Adjacency *adjacency = survey->adjacency;
  Link *room = links_allocate(adjacency);
  if (!room) return "out of memory";
  for (int tail = first; tail < end; tail++) {
    const int32_t *plain = plain_row(adjacency, tail);
    survey->rows[tail] =
        plain ? survey_plain(plain, adjacency->graph->vertices) : survey_links(links_from(adjacency, tail, room));
  }
  free(room);
  return NULL;
}

starsolve_code weights_survey(TileRun *run, const Adjacency *adjacency, Weights *weights, starsolve_error *error) {
  const starsolve_graph *graph = adjacency->graph;
  const int count = graph->vertices;
  Survey survey = {adjacency, calloc((size_t)count, sizeof(Weights))};
  if (!survey.rows) return OUT_OF_MEMORY(error);
  const double degree = graph->matrix ? count : 1 + (double)graph->arc_count / count;
  tiles_for_ranges(run, "survey", count, degree, survey_rows, &survey);
  Weights all = {.whole = true, .scale = 1};
  int tail = 0;
  for (; tail < count && !isnan(survey.rows[tail].magnitude); tail++) {
    const Weights *row = &survey.rows[tail];
    all.least = fmin(all.least, row->least);
    all.magnitude = fmax(all.magnitude, row->magnitude);
    all.whole = all.whole && row->whole;
    while (all.whole && all.decimals < row->decimals) add_decimal(&all);
  }
  free(survey.rows);
  if (tail < count)
    return BAD_INPUT(error, "an arc from vertex %s has a weight that is not a finite number",
                     starsolve_graph_name(graph, tail, &(starsolve_numeral){""}));
  if (!all.whole || !within_precision(&all, all.magnitude)) all = (Weights){all.least, all.magnitude, false, 0, 1};
  *weights = (Weights){ticks_of(&all, all.least), ticks_of(&all, all.magnitude), all.whole, all.decimals, all.scale};
  return STARSOLVE_OK;
}
