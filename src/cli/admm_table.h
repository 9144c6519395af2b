/* The rows that the ADMM solvers add to the tables of options.h and commands.h. */
#ifndef STARSOLVE_CLI_ADMM_TABLE_H
#define STARSOLVE_CLI_ADMM_TABLE_H

#define ADMM_COMMANDS(X)
#define ADMM_GROUPS(X)
#define ADMM_OPTIONS(X)

#endif
