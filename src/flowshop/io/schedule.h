/* An order with the times that follow from it, for the writers. */
#ifndef STARSOLVE_IO_SCHEDULE_H
#define STARSOLVE_IO_SCHEDULE_H

#include "base/support.h"
#include "starsolve/flowshop_io.h"

typedef struct {
  int64_t start, end;
  bool critical; /* on the one critical path that is shown */
} Operation;

/* Gives operations[position * machines + machine], which the caller frees. */
starsolve_code schedule_operations(const starsolve_flowshop *shop, const int *order, Operation **operations,
                                   starsolve_error *error);

#endif
