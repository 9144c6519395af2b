/* starsolve mpc */
#include "mpc/mpc.h"

#include <math.h>

#include "cli/admm.h"

static starsolve_code write_file(const char *path, void (*write)(FILE *, const MpcProblem *, const Trajectory *),
                                 const MpcProblem *p, const MpcAnswer *a, starsolve_error *error) {
  if (!path) return STARSOLVE_OK;
  FILE *file = NULL;
  TRY(open_output(path, &file, error));
  write(file, p, p->steps ? &a->loop : &a->plan);
  return close_output(path, file, STARSOLVE_OK, error);
}

static const double *first_inputs(const MpcProblem *p, const MpcAnswer *a) {
  return a->plan.stages ? a->plan.stages + p->states : NULL;
}

static const double *final_states(const MpcProblem *p, const MpcAnswer *a) {
  return a->loop.stages ? a->loop.stages + (size_t)a->loop.steps * (size_t)p->width : NULL;
}

static json_t *json_numbers(const double *numbers, int count) {
  json_t *list = numbers ? json_array() : json_null();
  for (int i = 0; numbers && i < count; i++) list = json_push(list, json_finite(numbers[i]));
  return list;
}

static void report_numbers(const char *label, const double *numbers, int count) {
  char text[16 * MPC_MAX_WIDTH] = "";
  for (int i = 0; numbers && i < count; i++) append(text, sizeof text, "%s%.7g", i ? " " : "", numbers[i]);
  if (numbers) report_line(label, "%s", text);
}

static starsolve_code print_record(const AdmmSession *session, const MpcProblem *p, const MpcAnswer *a,
                                   starsolve_error *error) {
  Record r = {0};
  record_merge(&r, json_pack("{so si si si}", "instance", json_path(session->settings->operands[0]), "states",
                             p->states, "inputs", p->inputs, "horizon", p->horizon));
  session_record_status(&r, session);
  record_merge(&r, json_pack("{so so so si so}", "objective", json_finite(a->objective), "u0",
                             json_numbers(first_inputs(p, a), p->inputs), "defect",
                             json_finite(a->plan.stages ? a->defect : NAN), "steps", a->loop.steps, "final_state",
                             json_numbers(final_states(p, a), p->states)));
  return session_print_record(&r, session, error);
}

static void print_report(const AdmmSession *session, const MpcProblem *p, const MpcAnswer *a) {
  report_line("Instance", "%s (%d states, %d inputs, horizon %d)", session->settings->operands[0], p->states, p->inputs,
              p->horizon);
  session_report_status(session);
  if (a->outside) report_line("Cause", "entry %d of x0 is outside its bounds", a->outside);
  if (a->plan.stages)
    report_line("Objective", "%.9g (the plan misses the dynamics by at most %.1e)", a->objective, a->defect);
  report_numbers("First input", first_inputs(p, a), p->inputs);
  if (a->loop.stages) report_line("Closed loop", "%d of %d steps", a->loop.steps, p->steps);
  report_numbers("Final state", final_states(p, a), p->states);
  session_report_work(session);
}

static starsolve_code read_and_solve(AdmmSession *session, MpcProblem *p, starsolve_error *error) {
  const Settings *s = session->settings;
  if (s->mpc_horizon == 0 || s->mpc_horizon > MPC_MAX_STEPS)
    return BAD_INPUT(error, "--horizon takes 1 to %d", MPC_MAX_STEPS);
  if (s->mpc_steps > MPC_MAX_STEPS) return BAD_INPUT(error, "--steps takes 0 to %d", MPC_MAX_STEPS);
  TRY(claim_input(&session->paths, s->operands[0], error));
  TRY(session_claim(session, "csv", s->mpc_csv, error));
  TRY(session_claim(session, "svg", s->mpc_svg, error));
  TRY(mpc_read(s->operands[0], (int)s->mpc_horizon, (int)s->mpc_steps, p, error));
  MpcAnswer answer;
  TRY(session_begin(session, mpc_default_options(), error));
  TRY(session_end(session, mpc_solve(p, &session->options, &answer, &session->result, error)));
  if (s->json) TRY(print_record(session, p, &answer, error));
  if (!s->json && !is_piped(s->mpc_csv) && !is_piped(s->mpc_svg)) print_report(session, p, &answer);
  TRY(write_file(s->mpc_csv, mpc_write_csv, p, &answer, error));
  return write_file(s->mpc_svg, mpc_write_svg, p, &answer, error);
}

static starsolve_code control(AdmmSession *session, starsolve_error *error) {
  MpcProblem problem = {0};
  const starsolve_code code = read_and_solve(session, &problem, error);
  arena_free(&problem.memory);
  return code;
}

static starsolve_code run(const Settings *s, starsolve_error *error) { return session_run(s, control, error); }

const Command mpc_command = {
    .name = "mpc",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .groups = IN_GROUP(MPC) | ADMM_COMMAND_GROUPS,
    .summary = "Steer a linear system by model-predictive control",
    .details =
        "FILE, or - for standard input, is a JSON object. It needs the matrices A and B, the costs Q_diag and R_diag, "
        "the first state x0 and a horizon. It may have QN_diag, x_ref, u_ref, x_min, x_max, u_min, u_max and "
        "closed_loop_steps; a bound of null is none. The objective is that of the first plan.",
    .examples = {{"cart.json --csv path.csv --svg path.svg", "Write the trajectory, and plot it"},
                 {"cart.json --horizon 100 --steps 0 --json", "Make one plan of 100 steps"}},
    .run = run,
};
