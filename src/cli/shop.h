/* What the flow-shop commands share: reading instances, and reporting and writing a schedule. */
#ifndef STARSOLVE_CLI_SHOP_H
#define STARSOLVE_CLI_SHOP_H

#include "cli/json.h"
#include "cli/options.h"
#include "cli/paths.h"

typedef struct {
  const starsolve_instance *instance;
  const char *source;
  const char *gantt, *schedule;
} shop_files;

/* Also claims the source as an input. */
starsolve_code read_source(const settings *s, const char *source, path_set *paths, starsolve_instances *list,
                           starsolve_error *error);
starsolve_code claim_schedule_files(const settings *s, path_set *paths, shop_files *files, starsolve_error *error);
starsolve_code write_schedule_files(const shop_files *files, const int *order, const char *remark,
                                    starsolve_error *error);

/* `order` may be NULL. */
void report_instance(const shop_files *files);
void report_schedule(const starsolve_instance *instance, const int *order, int64_t makespan);
void record_instance(record *r, const starsolve_instance *instance);
void record_schedule(record *r, const starsolve_instance *instance, const int *order, int64_t makespan);

#endif
