/* The rows that the tiled solvers add to the tables of options.h and commands.h. */
#ifndef STARSOLVE_CLI_TILED_TABLE_H
#define STARSOLVE_CLI_TILED_TABLE_H

#define TILED_COMMANDS(X) X(paths) X(cholesky) X(lu) X(multiply)

#define TILED_GROUPS(X)             \
  X(TILED_GRAPH, "Reading a graph") \
  X(TILED_PATHS, "Paths")           \
  X(TILED_SYSTEM, "Linear system")  \
  X(TILED_LU, "LU")                 \
  X(TILED_PRODUCT, "Product")       \
  X(TILED, "Input and tiles")

/* clang-format off */
#define TILED_OPTIONS(X) \
  X(TILED_GRAPH, paths_undirected, "undirected", FLAG, NULL, NULL, "Each arc also runs backwards") \
  X(TILED_GRAPH, paths_columns, "columns", TEXT, "FROM,TO[,WEIGHT]", NULL, \
    "The columns of an edge list, by name or position") \
  X(TILED_GRAPH, paths_header, "header", CHOICE, "auto|yes|no", "auto", \
    "Whether an edge list starts with a header or with its sizes") \
  X(TILED_GRAPH, paths_zeros, "zeros", CHOICE, "ask|arcs|absent", "ask", "What the zeros of a dense matrix are") \
  X(TILED_PATHS, paths_goal, "find", CHOICE, "shortest|widest|reachable", "shortest", \
    "The least sum of weights, the greatest least weight, or only whether there is a path") \
  X(TILED_PATHS, paths_from, "from", TEXT, "VERTEX", NULL, "Give the route from this vertex") \
  X(TILED_PATHS, paths_to, "to", TEXT, "VERTEX", NULL, "The route's end") \
  X(TILED_PATHS, paths_output, "output", PATH, "FILE", NULL, \
    "Write the matrix of all pairs: as .npy if FILE ends so, and else as CSV") \
  X(TILED_PATHS, paths_names, "names", PATH, "FILE", NULL, "Write the vertices in the matrix's order, as CSV") \
  X(TILED_PATHS, paths_single, "single", FLAG, NULL, NULL, \
    "Where integers cannot hold the distances, use single precision instead of double") \
  X(TILED_SYSTEM, dense_rhs, "rhs", PATH, "FILE", NULL, "Solve for each column of this matrix") \
  X(TILED_SYSTEM, dense_solution, "solution", PATH, "FILE", NULL, \
    "Write the solutions: as .npy or .mtx if FILE ends so, and else as CSV") \
  X(TILED_SYSTEM, dense_factor, "factor", PATH, "FILE", NULL, "Write the factor likewise") \
  X(TILED_LU, dense_order, "order", PATH, "FILE.csv", NULL, \
    "Write the row and the column of the matrix that each of the factor's stands for") \
  X(TILED_PRODUCT, dense_output, "output", PATH, "FILE", NULL, \
    "Write the product: as .npy or .mtx if FILE ends so, and else as CSV") \
  X(TILED, tiled_random, "random", WHOLE, "N", NULL, "Instead of a file, take a random matrix or complete graph of size N") \
  X(TILED, tiled_seed, "seed", WHOLE, "N", "1", "The seed for --random") \
  X(TILED, tiled_decimal, "decimal", CHOICE, "auto|point|comma", "auto", "The decimal mark") \
  X(TILED, tiled_tile, "tile", WHOLE, "N", NULL, "The side of a tile, instead of one that suits the workers") \
  X(TILED, tiled_on, "on", CHOICE, "auto|cpu|gpu|all", "auto", "The workers that take the tiles")
/* clang-format on */

#endif
