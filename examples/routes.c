/* Finds all distances in a small graph, and one route:  cc routes.c $(pkg-config --cflags --libs starsolve) */
#include <starsolve/paths.h>
#include <stdio.h>

int main(void) {
  static const starsolve_arc arcs[] = {{0, 1, 0.1}, {1, 2, 0.2}, {0, 2, 0.5}, {2, 3, -0.25}, {3, 0, 1}};
  const starsolve_graph graph = {.vertices = 4, .arc_count = sizeof arcs / sizeof *arcs, .arcs = arcs};
  starsolve_paths paths;
  starsolve_route route = {0};
  starsolve_error error;
  starsolve_code code = starsolve_paths_solve(&graph, NULL, NULL, &paths, &error);
  if (!code) code = starsolve_paths_route(&graph, &paths, 0, 3, &route, &error);
  if (!code) {
    printf("from 3 to 2: %g\nfrom 0 to 3: %s, through", starsolve_paths_value(&paths, 3, 2), route.length.text);
    for (int i = 0; i < route.count; i++) printf(" %d", route.vertices[i]);
    printf("\n");
    code = starsolve_shutdown(&error);
  }
  starsolve_route_free(&route);
  starsolve_paths_free(&paths);
  if (code) fprintf(stderr, "%s\n", error.message);
  return (int)code;
}
