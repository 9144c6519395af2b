#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/csv.h"
#include "paths/values.h"
#include "tiles/io/npy.h"

static starsolve_code put_name(FILE *file, const starsolve_graph *graph, int vertex, starsolve_error *error) {
  starsolve_numeral room;
  return put_csv_name(file, starsolve_graph_name(graph, vertex, &room), error);
}

static const char *mark_for(const starsolve_graph *graph) {
  return names_need_mark(graph->names, graph->vertices) ? "\ufeff" : "";
}

starsolve_code starsolve_graph_write_names(FILE *file, const starsolve_graph *graph, starsolve_error *error) {
  put(file, "%s", mark_for(graph));
  for (int vertex = 0; vertex < graph->vertices; vertex++) {
    TRY(put_name(file, graph, vertex, error));
    put(file, "\n");
  }
  return finish_writing(file, error);
}

static starsolve_code write_csv(FILE *file, const starsolve_graph *graph, const starsolve_paths *paths, char *line,
                                starsolve_error *error) {
  put(file, "%sfrom", mark_for(graph));
  for (int to = 0; to < paths->vertices; to++) {
    put(file, ",");
    TRY(put_name(file, graph, to, error));
  }
  put(file, "\n");
  for (int from = 0; from < paths->vertices && !ferror(file); from++) {
    TRY(put_name(file, graph, from, error));
    char *end = line;
    for (int to = 0; to < paths->vertices; to++) {
      *end++ = ',';
      end = stpcpy(end, numeral_of_pair(paths, from, to).text);
    }
    put(file, "%s\n", line);
  }
  return STARSOLVE_OK;
}

static starsolve_code check_doubles_suffice(const starsolve_paths *paths, starsolve_error *error) {
  for (int from = 0; paths->element == STARSOLVE_INT64 && from < paths->vertices; from++)
    for (int to = 0; !paths->decimals && to < paths->vertices; to++)
      if ((double)stored_value(paths, from, to) != stored_value(paths, from, to))
        return BAD_INPUT(error,
                         "the distance %s has more digits than the doubles of a .npy file hold; write CSV instead",
                         numeral_of_pair(paths, from, to).text);
  return STARSOLVE_OK;
}

static starsolve_code write_npy(FILE *file, const starsolve_paths *paths, void *line, starsolve_error *error) {
  TRY(check_doubles_suffice(paths, error));
  const bool bits = paths->element == STARSOLVE_BITS;
  const Npy npy = {bits ? 'b' : 'f', bits ? 1 : sizeof(double), false, false, paths->vertices, paths->vertices};
  npy_write_header(file, npy);
  for (int from = 0; from < paths->vertices; from++) {
    for (int to = 0; to < paths->vertices; to++) {
      if (bits)
        ((bool *)line)[to] = stored_value(paths, from, to) != 0;
      else
        ((double *)line)[to] = starsolve_paths_value(paths, from, to);
    }
    if (fwrite(line, (size_t)npy.size * (size_t)paths->vertices, 1, file) != 1) break;
  }
  return STARSOLVE_OK;
}

starsolve_code starsolve_paths_write(FILE *file, starsolve_matrix_format format, const starsolve_graph *graph,
                                     const starsolve_paths *paths, starsolve_error *error) {
  if (!paths->values || paths->vertices != graph->vertices) return BAD_INPUT(error, "the graph has not been solved");
  if (format == STARSOLVE_AS_MARKET) return BAD_INPUT(error, "distances are written as CSV or .npy");
  void *line = calloc((size_t)paths->vertices, sizeof(starsolve_numeral));
  if (!line) return OUT_OF_MEMORY(error);
  const starsolve_code code =
      format == STARSOLVE_AS_NPY ? write_npy(file, paths, line, error) : write_csv(file, graph, paths, line, error);
  free(line);
  return code ? code : finish_writing(file, error);
}
