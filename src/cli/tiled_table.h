/* The rows that the tiled solvers add to the tables of options.h and commands.h. */
#ifndef STARSOLVE_CLI_TILED_TABLE_H
#define STARSOLVE_CLI_TILED_TABLE_H

#define TILED_COMMANDS(X)
#define TILED_GROUPS(X)
#define TILED_OPTIONS(X)

#endif
