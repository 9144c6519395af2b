/* starsolve cholesky, starsolve lu */
#include <math.h>

#include "cli/tiled.h"
#include "starsolve/dense.h"

enum { SHOWN_ROWS = 20, SHOWN_COLUMNS = 6 };

typedef struct {
  TiledJob *job;
  starsolve_factorisation method;
  starsolve_matrix a, b;
  starsolve_system system;
} Task;

static starsolve_code read_matrices(Task *t, starsolve_error *error) {
  const Settings *s = t->job->settings;
  const starsolve_decimal_mark mark = (starsolve_decimal_mark)s->tiled_decimal;
  const int size = (int)s->tiled_random;
  if (s->dense_solution && !s->dense_rhs) return BAD_INPUT(error, "--solution needs --rhs");
  TRY(claim_input(&t->job->paths, s->dense_rhs, error));
  TRY(tiled_claim(t->job, "solution", s->dense_solution, error));
  TRY(tiled_claim(t->job, "factor", s->dense_factor, error));
  TRY(tiled_claim(t->job, "order", s->dense_order, error));
  if (t->method == STARSOLVE_LU && s->dense_factor && !s->dense_order)
    put(stderr, "starsolve: warning: the factor is that of the matrix with its rows exchanged; --order writes how\n");
  if (s->dense_rhs) TRY(starsolve_matrix_read(s->dense_rhs, mark, 3, &t->b, error));
  if (s->operand_count) {
    TRY(starsolve_matrix_read(s->operands[0], mark, 2, &t->a, error));
  } else {
    TRY(starsolve_matrix_check_room(size, size, 2, error));
    TRY(starsolve_matrix_allocate(size, size, &t->a, error));
    TRY(starsolve_matrix_randomise(&t->a, t->method == STARSOLVE_CHOLESKY, (uint64_t)s->tiled_seed, error));
  }
  /* One vector may be written as a row. */
  if (t->b.rows == 1 && t->b.columns == t->a.rows) t->b = (starsolve_matrix){t->a.rows, 1, t->a.rows, t->b.values};
  return STARSOLVE_OK;
}

static starsolve_code write_files(const Task *t, starsolve_error *error) {
  const Settings *s = t->job->settings;
  TRY(write_matrix_file(s->dense_solution, &t->system.solution, error));
  TRY(write_matrix_file(s->dense_factor, &t->system.factor, error));
  if (!s->dense_order) return STARSOLVE_OK;
  FILE *file = NULL;
  TRY(open_output(s->dense_order, &file, error));
  put(file, "row,column\n");
  for (int i = 0; i < t->a.rows; i++) put(file, "%d,%d\n", t->system.row_order[i] + 1, t->system.column_order[i] + 1);
  return close_output(s->dense_order, file, STARSOLVE_OK, error);
}

static double entry(const starsolve_matrix *m, int i, int j) {
  return m->values[(size_t)j * (size_t)m->stride + (size_t)i];
}

/* A solution that goes to no file is in the report: all of it in JSON, and its top left corner in words. */
static void tell_solution(TiledJob *job, const starsolve_matrix *x) {
  json_t *rows = json_array();
  for (int i = 0; job->settings->json && i < x->rows; i++) {
    json_t *row = json_array();
    for (int j = 0; j < x->columns; j++) row = json_push(row, json_real(entry(x, i, j)));
    rows = json_push(rows, row);
  }
  record_set(&job->record, "solution", rows);
  if (!in_words(job)) return;
  for (int i = 0; i < x->rows && i < SHOWN_ROWS; i++) {
    char text[256] = "";
    for (int j = 0; j < x->columns && j < SHOWN_COLUMNS; j++)
      append(text, sizeof text, j + 1 < x->columns ? "%-18.10g" : "%.10g", entry(x, i, j));
    report_line(i ? "" : "Solution", "%s", text);
  }
  if (x->rows > SHOWN_ROWS || x->columns > SHOWN_COLUMNS) report_line("", "... (--solution FILE writes it all)");
}

static starsolve_code report(const Task *t, starsolve_error *error) {
  TiledJob *job = t->job;
  const starsolve_system *system = &t->system;
  const bool solved = !system->report.stopped;
  tell_status(job, "solved", &system->report);
  tell_whole(job, "size", "Size", t->a.rows);
  tell_real(job, "log_determinant", "Log det", 15, solved ? system->log_determinant : NAN);
  if (t->method == STARSOLVE_LU) {
    tell_real(job, "determinant_sign", "Sign of det", 1, solved ? (double)system->determinant_sign : NAN);
    record_set(&job->record, "columns_moved", json_boolean(system->columns_moved));
    if (in_words(job) && system->columns_moved) report_line("Pivoting", "columns too, as rows alone proved unstable");
  }
  tell_real(job, "residual", "Residual", 3, solved ? system->residual : NAN);
  tell_real(job, "condition", NULL, 3, solved ? system->condition : NAN);
  if (solved && in_words(job)) report_line("Condition", "at least %.2g", system->condition);
  if (system->solution.values && !job->settings->dense_solution) tell_solution(job, &system->solution);
  return tell_work(job, &system->report, error);
}

static starsolve_code solve(Task *t, starsolve_error *error) {
  TRY(read_matrices(t, error));
  TRY(tiled_begin(t->job, error));
  TRY(tiled_end(t->job, starsolve_system_solve(t->method, &t->a, t->b.values ? &t->b : NULL, &t->job->options,
                                               &t->system, error)));
  if (!t->system.report.stopped) TRY(write_files(t, error));
  return report(t, error);
}

static starsolve_code factor(Task t, starsolve_error *error) {
  const starsolve_code code = solve(&t, error);
  starsolve_system_free(&t.system);
  starsolve_matrix_free(&t.a);
  starsolve_matrix_free(&t.b);
  return code;
}

static starsolve_code cholesky(TiledJob *job, starsolve_error *error) {
  return factor((Task){.job = job, .method = STARSOLVE_CHOLESKY}, error);
}
static starsolve_code lu(TiledJob *job, starsolve_error *error) {
  return factor((Task){.job = job, .method = STARSOLVE_LU}, error);
}
static starsolve_code run_cholesky(const Settings *s, starsolve_error *error) {
  return tiled_run(s, 1, cholesky, error);
}
static starsolve_code run_lu(const Settings *s, starsolve_error *error) { return tiled_run(s, 1, lu, error); }

const Command cholesky_command = {
    .name = "cholesky",
    .operands = "FILE",
    .max_operands = 1,
    .groups = IN_GROUP(TILED_SYSTEM) | TILED_COMMON_GROUPS,
    .summary = "Factor a symmetric positive definite matrix, and solve with it",
    .details =
        "FILE, or - for standard input, is Matrix Market, .npy, or rows of numbers such as CSV. The factor is the "
        "lower triangle L for which the matrix is L L'. The report gives the log-determinant and the scaled residual.",
    .examples = {{"1138_bus.mtx", "Give the log-determinant"},
                 {"a.npy --rhs b.csv --solution x.csv --factor l.npy", "Solve a system, and keep the factor"},
                 {"--random 20000 --json", "Time a generated matrix"}},
    .run = run_cholesky,
};

const Command lu_command = {
    .name = "lu",
    .operands = "FILE",
    .max_operands = 1,
    .groups = IN_GROUP(TILED_SYSTEM) | IN_GROUP(TILED_LU) | TILED_COMMON_GROUPS,
    .summary = "Factor any square matrix, and solve with it",
    .details =
        "FILE is as for cholesky. The factor holds U, and below its diagonal L, whose own diagonal is all ones. "
        "L U is the matrix with its rows and columns in the order that --order writes.",
    .examples = {{"a.mtx --rhs b.csv --solution x.csv", "Solve a system"},
                 {"a.npy --factor lu.npy --order order.csv", "Keep the factor"}},
    .run = run_lu,
};
