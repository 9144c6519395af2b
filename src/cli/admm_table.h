/* The rows that the ADMM solvers add to the tables of options.h and commands.h. */
#ifndef STARSOLVE_CLI_ADMM_TABLE_H
#define STARSOLVE_CLI_ADMM_TABLE_H

#define ADMM_COMMANDS(X) X(pack) X(mpc) X(svm)

/* clang-format off */
#define ADMM_GROUPS(X) X(PACK, "Packing") X(MPC, "Control") X(SVM, "Classifier") X(ADMM, "Iteration")

#define ADMM_OPTIONS(X) \
  X(PACK, pack_shape, "shape", CHOICE, "square|triangle", NULL, \
    "The unit square, or the equilateral triangle of side 1; the square unless the radii are free") \
  X(PACK, pack_free, "free-radii", FLAG, NULL, NULL, "Give each disc its own radius, and cover the most area") \
  X(PACK, pack_restarts, "restarts", WHOLE, "N", NULL, "Keep the best of N starts; fewer by default for more discs") \
  X(PACK, pack_seed, "seed", WHOLE, "N", "0", "Seed the starts") \
  X(PACK, pack_rough, "no-polish", FLAG, NULL, NULL, "End with the restarts, and do not refine the best") \
  X(PACK, pack_csv, "csv", PATH, "FILE.csv", NULL, "Write each disc's centre and radius") \
  X(PACK, pack_svg, "svg", PATH, "FILE.svg", NULL, "Draw the packing") \
  X(MPC, mpc_horizon, "horizon", WHOLE, "N", NULL, "Plan N steps ahead, whatever the file says") \
  X(MPC, mpc_steps, "steps", WHOLE, "N", NULL, "Run the closed loop for N steps, or with 0 only plan, whatever the file says") \
  X(MPC, mpc_csv, "csv", PATH, "FILE.csv", NULL, "Write the trajectory: the closed loop's, or without one the plan") \
  X(MPC, mpc_svg, "svg", PATH, "FILE.svg", NULL, "Plot that trajectory") \
  X(SVM, svm_cost, "cost", REAL, "C", NULL, "The weight of the hinge losses, above 0; by default 1") \
  X(SVM, svm_save, "save", PATH, "MODEL", NULL, "Write the trained model") \
  X(SVM, svm_load, "load", PATH, "MODEL", NULL, "Instead of training, predict FILE's labels with this model") \
  X(SVM, svm_test, "test", PATH, "FILE", NULL, "After training, predict this file's labels") \
  X(SVM, svm_predictions, "predictions", PATH, "FILE.csv", NULL, \
    "Write each sample's predicted label and decision value: of --test if given, else of FILE") \
  X(ADMM, admm_method, "method", CHOICE, "auto|accelerated|plain|three-weight", "auto", \
    "Three-weight suits pack, and accelerated the others") \
  X(ADMM, admm_tolerance, "tolerance", REAL, "NUMBER", NULL, "For the residuals, or in svm for the objective's gap") \
  X(ADMM, admm_iterations, "max-iterations", WHOLE, "N", NULL, "End a start or a plan as not-converged after N") \
  X(ADMM, admm_rho, "rho", REAL, "NUMBER", NULL, "The penalty at the start") \
  X(ADMM, admm_fixed_rho, "fixed-rho", FLAG, NULL, NULL, "Keep rho as it starts") \
  X(ADMM, admm_relaxation, "relaxation", REAL, "NUMBER", NULL, "Above 0 and at most 2; above 1 is over-relaxation") \
  X(ADMM, admm_dual_step, "dual-step", REAL, "NUMBER", NULL, "Damp the dual update: above 0 and at most 1") \
  X(ADMM, admm_gpu_share, "gpu-share", REAL, "NUMBER", NULL, \
    "Give the GPUs this share of the factors, from 0 to 1; by default all that fit, if the graph is large")
/* clang-format on */

#endif
