/* What is done with a finished packing: its check, its density and its files. */
#include <math.h>

#include "base/support.h"
#include "pack/pack.h"

static bool is_inside(PackShape shape, Disc d) {
  if (!(d.radius >= 0 && d.y >= d.radius)) return false;
  if (shape == PACK_SQUARE) return d.x >= d.radius && 1 - d.x >= d.radius && 1 - d.y >= d.radius;
  return sqrt(3) * d.x - d.y >= 2 * d.radius && sqrt(3) * (1 - d.x) - d.y >= 2 * d.radius;
}

starsolve_code pack_check(const PackProblem *problem, const Disc *discs, starsolve_error *error) {
  for (int i = 0; i < problem->count; i++) {
    if (!is_inside(problem->shape, discs[i]))
      return FAILURE(error, "the packing fails its check: disc %d juts out", i + 1);
    for (int j = 0; j < i; j++) {
      const double dx = discs[i].x - discs[j].x, dy = discs[i].y - discs[j].y,
                   reach = discs[i].radius + discs[j].radius;
      if (dx * dx + dy * dy < reach * reach)
        return FAILURE(error, "the packing fails its check: discs %d and %d overlap", j + 1, i + 1);
    }
  }
  return STARSOLVE_OK;
}

double pack_density(const PackProblem *problem, const Disc *discs) {
  double area = 0;
  for (int i = 0; i < problem->count; i++) area += M_PI * discs[i].radius * discs[i].radius;
  return area / (problem->shape == PACK_SQUARE ? 1 : sqrt(3) / 4);
}

void pack_write_csv(FILE *file, const PackProblem *problem, const Disc *discs) {
  put(file, "x,y,radius\n");
  for (int i = 0; i < problem->count; i++) put(file, "%.17g,%.17g,%.17g\n", discs[i].x, discs[i].y, discs[i].radius);
}

void pack_write_svg(FILE *file, const PackProblem *problem, const Disc *discs) {
  const bool square = problem->shape == PACK_SQUARE;
  const double side = 800, margin = 10, height = square ? side : side * sqrt(3) / 2;
  put(file,
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" viewBox=\"%.0f %.0f %.0f %.0f\">\n",
      side + 2 * margin, height + 2 * margin, -margin, -margin, side + 2 * margin, height + 2 * margin);
  put(file, "<title>%d discs in a %s, density %.6f</title>\n", problem->count, square ? "square" : "triangle",
      pack_density(problem, discs));
  put(file, "<polygon points=\"0,%.3f %.0f,%.3f ", height, side, height);
  if (square) put(file, "%.0f,0 ", side);
  put(file, "%.0f,0\" fill=\"white\" stroke=\"black\"/>\n", square ? 0 : side / 2);
  put(file, "<g fill=\"#56b4e9\" stroke=\"#0072b2\" stroke-width=\"0.5\">\n");
  for (const Disc *d = discs; d < discs + problem->count; d++)
    put(file, "<circle cx=\"%.3f\" cy=\"%.3f\" r=\"%.3f\"/>\n", side * d->x, height - side * d->y, side * d->radius);
  put(file, "</g>\n</svg>\n");
}
