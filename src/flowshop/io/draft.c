/* From a draft to an instance in the reader's list. */
#include <string.h>
#include <strings.h>

#include "flowshop/io/reader.h"

bool reader_wants(Reader *r, const char *name) {
  r->seen++;
  if (name) append(r->seen_names, sizeof r->seen_names, "%s%s", *r->seen_names ? ", " : "", name);
  const char *wanted = r->options.instance;
  return !wanted || (name && strcasecmp(name, wanted) == 0) || whole_number(wanted) == r->seen;
}

starsolve_code check_size(const Reader *r, int line, int jobs, int machines) {
  if (!jobs || !machines) return REFUSE(r, line, "there are no processing times");
  if (jobs > STARSOLVE_MAX_JOBS) return REFUSE(r, line, "there are more jobs than the limit of %d", STARSOLVE_MAX_JOBS);
  if (machines > STARSOLVE_MAX_MACHINES)
    return REFUSE(r, line, "there are more machines than the limit of %d", STARSOLVE_MAX_MACHINES);
  return STARSOLVE_OK;
}

starsolve_code draft_allocate(Reader *r, Draft *d, int jobs, int machines) {
  if ((int64_t)jobs * machines > STARSOLVE_MAX_CELLS) return refuse_cells(r, d->line);
  d->jobs = (Axis){jobs, arena_allocate(&r->scratch, jobs, sizeof(Entry))};
  d->machines = (Axis){machines, arena_allocate(&r->scratch, machines, sizeof(Entry))};
  d->cells = arena_allocate(&r->scratch, jobs * machines, sizeof(Cell));
  return d->jobs.entries && d->machines.entries && d->cells ? STARSOLVE_OK : OUT_OF_MEMORY(r->error);
}

static const char **copy_names(Arena **memory, const Axis *from, const int *chosen, int count) {
  const char **names = (const char **)arena_allocate(memory, count, sizeof *names);
  for (int i = 0; names && i < count; i++) {
    const char *name = from->entries[chosen[i]].name;
    names[i] = name ? arena_print(memory, "%s", name) : arena_print(memory, "%d", chosen[i] + 1);
    if (!names[i]) return NULL;
  }
  return names;
}

static void describe_choice(Draft *d, const Axis *from, const char *list, const char *noun, int count) {
  if (list) {
    append(d->layout, sizeof d->layout, "; %d %s chosen", count, noun);
    return;
  }
  const char *lead = "; ignored";
  for (int i = 0; i < from->count; i++) {
    if (!from->entries[i].skipped || !from->entries[i].name) continue;
    append(d->layout, sizeof d->layout, "%s '%s'", lead, from->entries[i].name);
    lead = ",";
  }
}

static starsolve_code add_to_list(Reader *r, const starsolve_instance *instance, int line) {
  starsolve_instances *list = r->list;
  if (list->count == STARSOLVE_MAX_INSTANCES)
    return REFUSE(r, line, "the file is over the limit of %d instances", STARSOLVE_MAX_INSTANCES);
  starsolve_instance *instances = grow(list->instances, list->count, &r->capacity, sizeof *instances);
  if (!instances) return OUT_OF_MEMORY(r->error);
  list->instances = instances;
  instances[list->count++] = *instance;
  return STARSOLVE_OK;
}

starsolve_code draft_finish(Reader *r, Draft *d) {
  starsolve_instance instance = {0};
  starsolve_flowshop *shop = &instance.shop;
  int *jobs = NULL;
  int *machines = NULL;
  TRY(choose_entries(r, &d->machines, "machine", r->options.machines, &machines, &shop->machines));
  TRY(choose_entries(r, &d->jobs, "job", r->options.jobs, &jobs, &shop->jobs));
  TRY(check_size(r, d->line, shop->jobs, shop->machines));
  describe_choice(d, &d->machines, r->options.machines, "machines", shop->machines);
  describe_choice(d, &d->jobs, r->options.jobs, "jobs", shop->jobs);

  Arena **memory = &r->list->memory;
  instance.name = d->name ? arena_print(memory, "%s", d->name) : NULL;
  instance.layout =
      arena_print(memory, "%s%s%s%s%s", r->format ? r->format : "", r->format ? ", " : "", d->layout,
                  r->options.round_to ? "; times rounded to " : "", r->options.round_to ? r->options.round_to : "");
  instance.job_names = copy_names(memory, &d->jobs, jobs, shop->jobs);
  instance.machine_names = copy_names(memory, &d->machines, machines, shop->machines);
  /* After a choice, the numbers that jobs had in the file are their names. */
  instance.named_jobs = d->jobs.entries[jobs[0]].name || r->options.jobs;
  instance.named_machines = d->machines.entries[machines[0]].name || r->options.machines;
  Cell *cells = arena_allocate(&r->scratch, shop->jobs * shop->machines, sizeof *cells);
  if ((d->name && !instance.name) || !instance.layout || !instance.job_names || !instance.machine_names || !cells)
    return OUT_OF_MEMORY(r->error);
  for (int job = 0; job < shop->jobs; job++)
    for (int machine = 0; machine < shop->machines; machine++)
      cells[job * shop->machines + machine] = *draft_cell(d, jobs[job], machines[machine]);
  TRY(scale_times(r, cells, &instance));
  return add_to_list(r, &instance, d->line);
}
