/* starsolve pack */
#include "pack/pack.h"

#include <limits.h>
#include <math.h>

#include "cli/admm.h"

static const char *const shape_names[] = {[PACK_SQUARE] = "square", [PACK_TRIANGLE] = "triangle"};

static starsolve_code write_file(const char *path, void (*write)(FILE *, const PackProblem *, const Disc *),
                                 const PackProblem *problem, const Disc *discs, starsolve_error *error) {
  if (!path) return STARSOLVE_OK;
  FILE *file = NULL;
  TRY(open_output(path, &file, error));
  write(file, problem, discs);
  return close_output(path, file, STARSOLVE_OK, error);
}

static starsolve_code print_record(const AdmmSession *session, const PackProblem *p, const Disc *discs,
                                   starsolve_error *error) {
  json_t *centres = json_array(), *radii = p->free_radii ? json_array() : json_null();
  for (const Disc *d = discs; d < discs + p->count; d++) {
    centres = json_push(centres, json_pack("[ff]", d->x, d->y));
    if (p->free_radii) radii = json_push(radii, json_real(d->radius));
  }
  Record r = {0};
  record_merge(&r, json_pack("{so si ss}", "instance", json_sprintf("pack%d", p->count), "discs", p->count, "shape",
                             shape_names[p->shape]));
  session_record_status(&r, session);
  record_merge(
      &r, json_pack("{so sf so so si}", "radius", json_finite(p->free_radii ? NAN : discs->radius), "density",
                    pack_density(p, discs), "centres", centres, "radii", radii, "restarts", session->result.restarts));
  return session_print_record(&r, session, error);
}

static void print_report(const AdmmSession *session, const PackProblem *p, const Disc *discs) {
  double least = INFINITY, most = 0;
  for (const Disc *d = discs; d < discs + p->count; d++) {
    least = fmin(least, d->radius);
    most = fmax(most, d->radius);
  }
  report_line("Instance", "%d discs of %s radius in the unit %s", p->count, p->free_radii ? "free" : "equal",
              shape_names[p->shape]);
  session_report_status(session);
  if (p->free_radii)
    report_line("Radii", "%.9f to %.9f", least, most);
  else
    report_line("Radius", "%.12f", least);
  report_line("Density", "%.9f (checked: no overlap; not proved the best)", pack_density(p, discs));
  report_line("Restarts", "%d", session->result.restarts);
  session_report_work(session);
}

static starsolve_code pack(AdmmSession *session, starsolve_error *error) {
  const Settings *s = session->settings;
  const PackShape usual = s->pack_free ? PACK_TRIANGLE : PACK_SQUARE;
  const PackProblem p = {whole_number(s->operands[0]), s->pack_shape < 0 ? usual : (PackShape)s->pack_shape,
                         s->pack_free, s->pack_rough};
  if (p.count < 1 || p.count > PACK_MAX_DISCS)
    return BAD_INPUT(error, "N is '%s'; it must be a whole number from 1 to %d", s->operands[0], PACK_MAX_DISCS);
  if (s->pack_restarts == 0 || s->pack_restarts > INT_MAX) return BAD_INPUT(error, "--restarts takes 1 to %d", INT_MAX);
  TRY(session_claim(session, "csv", s->pack_csv, error));
  TRY(session_claim(session, "svg", s->pack_svg, error));
  Disc *discs = arena_allocate(&session->paths.memory, p.count, sizeof *discs);
  if (!discs) return OUT_OF_MEMORY(error);
  starsolve_admm_options defaults = pack_default_options(&p);
  if (s->pack_restarts > 0) defaults.restarts = (int)s->pack_restarts;
  defaults.seed = (uint64_t)s->pack_seed;
  TRY(session_begin(session, defaults, error));
  TRY(session_end(session, pack_solve(&p, &session->options, discs, &session->result, error)));
  if (s->json) TRY(print_record(session, &p, discs, error));
  if (!s->json && !is_piped(s->pack_csv) && !is_piped(s->pack_svg)) print_report(session, &p, discs);
  TRY(write_file(s->pack_csv, pack_write_csv, &p, discs, error));
  return write_file(s->pack_svg, pack_write_svg, &p, discs, error);
}

static starsolve_code run(const Settings *s, starsolve_error *error) { return session_run(s, pack, error); }

const Command pack_command = {
    .name = "pack",
    .operands = "N",
    .min_operands = 1,
    .max_operands = 1,
    .groups = IN_GROUP(PACK) | ADMM_COMMAND_GROUPS,
    .summary = "Pack N discs into a square or a triangle",
    .details =
        "It looks for the largest common radius, from many starts. N is 1 to 20000. The packing is always checked to "
        "have no overlap. `solved' means that the best start converged, not that no packing is better.",
    .examples = {{"20 --svg discs.svg", "Draw 20 equal discs in the unit square"},
                 {"12 --shape triangle --csv -", "Print the centres in a triangle"},
                 {"100 --restarts 100000 --time-limit 60", "Keep trying for a minute"},
                 {"50 --free-radii --svg discs.svg", "Cover as much of the triangle as 50 discs can"}},
    .run = run,
};
