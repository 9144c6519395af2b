#ifndef STARSOLVE_QUOTA_H
#define STARSOLVE_QUOTA_H

/* How many cores' time the process's control groups allow, or INFINITY. `root` is "" except in tests. */
double quota_cores(const char *root);
/* Their limit on its memory, or INFINITY. */
double quota_bytes(const char *root);

#endif
