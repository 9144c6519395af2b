/* Solves a symmetric system that is held in memory:  cc cholesky.c $(pkg-config --cflags --libs starsolve) */
#include <starsolve/dense.h>
#include <stdio.h>

int main(void) {
  double entries[] = {4, 2, 0, 2, 5, 2, 0, 2, 5}, right_side[] = {8, 18, 19};
  const starsolve_matrix a = {.rows = 3, .columns = 3, .stride = 3, .values = entries};
  const starsolve_matrix b = {.rows = 3, .columns = 1, .stride = 3, .values = right_side};
  starsolve_system system;
  starsolve_error error;
  starsolve_code code = starsolve_system_solve(STARSOLVE_CHOLESKY, &a, &b, NULL, &system, &error);
  if (!code) {
    const double *x = system.solution.values;
    printf("x = %g %g %g, log det = %g\n", x[0], x[1], x[2], system.log_determinant);
    starsolve_system_free(&system);
    code = starsolve_shutdown(&error);
  }
  if (code) fprintf(stderr, "%s\n", error.message);
  return (int)code;
}
