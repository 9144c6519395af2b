/* The start and end of each operation, and their CSV form. */
#include "flowshop/io/schedule.h"

#include <stdlib.h>
#include <string.h>

#include "base/csv.h"

/* Walks back from the last operation through whichever predecessor held it up. */
static void mark_critical_path(const starsolve_flowshop *shop, Operation *operations) {
  int position = shop->jobs - 1;
  int machine = shop->machines - 1;
  while (machine >= 0) {
    Operation *current = &operations[position * shop->machines + machine];
    current->critical = true;
    if (position > 0 && current[-shop->machines].end == current->start)
      position--;
    else
      machine--;
  }
}

starsolve_code schedule_operations(const starsolve_flowshop *shop, const int *order, Operation **operations,
                                   starsolve_error *error) {
  TRY(starsolve_flowshop_validate(shop, error));
  size_t count = (size_t)shop->jobs * (size_t)shop->machines;
  int64_t *ends = calloc(count, sizeof *ends);
  Operation *list = calloc(count, sizeof *list);
  int64_t makespan = 0;
  starsolve_code code = STARSOLVE_FAILED;
  if (ends && list)
    code = starsolve_flowshop_check(shop, order, &makespan, ends, error);
  else
    code = OUT_OF_MEMORY(error);
  for (int position = 0; !code && position < shop->jobs; position++) {
    for (int machine = 0; machine < shop->machines; machine++) {
      int index = order[position] * shop->machines + machine;
      list[position * shop->machines + machine] = (Operation){ends[index] - shop->times[index], ends[index], false};
    }
  }
  free(ends);
  if (code) {
    free(list);
    return code;
  }
  mark_critical_path(shop, list);
  *operations = list;
  return STARSOLVE_OK;
}

static starsolve_code put_rows(FILE *file, const starsolve_instance *instance, const int *order,
                               const Operation *operations, starsolve_error *error) {
  int machines = instance->shop.machines;
  for (int i = 0; i < instance->shop.jobs * machines; i++) {
    const Operation *o = &operations[i];
    put(file, "%d,", i / machines + 1);
    TRY(put_csv_name(file, instance->job_names[order[i / machines]], error));
    put(file, ",");
    TRY(put_csv_name(file, instance->machine_names[i % machines], error));
    put(file, ",");
    put(file, "%s,%s,%s,%s\n", starsolve_format_time(instance->units, o->start).text,
        starsolve_format_time(instance->units, o->end).text,
        starsolve_format_time(instance->units, o->end - o->start).text, o->critical ? "yes" : "no");
  }
  return finish_writing(file, error);
}

starsolve_code starsolve_flowshop_write_schedule(FILE *file, const starsolve_instance *instance, const int *order,
                                                 starsolve_error *error) {
  Operation *operations = NULL;
  TRY(schedule_operations(&instance->shop, order, &operations, error));
  const bool marked = names_need_mark(instance->job_names, instance->shop.jobs) ||
                      names_need_mark(instance->machine_names, instance->shop.machines);
  put(file, "%sposition,job,machine,start,end,duration,critical\n", marked ? "\ufeff" : "");
  starsolve_code code = put_rows(file, instance, order, operations, error);
  free(operations);
  return code;
}
