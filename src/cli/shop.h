/* What the flow-shop commands share: reading instances, and reporting and writing a schedule. */
#ifndef STARSOLVE_CLI_SHOP_H
#define STARSOLVE_CLI_SHOP_H

#include "cli/files.h"
#include "cli/json.h"
#include "cli/options.h"

typedef struct {
  const starsolve_instance *instance;
  const char *source;
  const char *gantt, *schedule;
} ShopFiles;

/* Also claims the source as an input. */
starsolve_code read_source(const Settings *s, const char *source, PathSet *paths, starsolve_instances *list,
                           starsolve_error *error);
starsolve_code claim_schedule_files(const Settings *s, PathSet *paths, ShopFiles *files, starsolve_error *error);
starsolve_code write_schedule_files(const ShopFiles *files, const int *order, const char *remark,
                                    starsolve_error *error);

/* `order` may be NULL. */
void report_instance(const ShopFiles *files);
void report_schedule(const starsolve_instance *instance, const int *order, int64_t makespan);
void record_instance(Record *r, const starsolve_instance *instance);
void record_schedule(Record *r, const starsolve_instance *instance, const int *order, int64_t makespan);

#endif
