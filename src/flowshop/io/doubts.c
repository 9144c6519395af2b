/* A due date, an index or a total that passed for a machine or a job would give a confident answer to the wrong
 * problem. Names and values that suggest one stop the reading until the user chooses. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "flowshop/io/number.h"
#include "flowshop/io/table.h"

/* A draft seen along its machines or along its jobs. */
typedef struct {
  const Draft *draft;
  const Axis *along, *across;
  Term kind;
} View;

static bool trusted(const Entry *e) { return !e->skipped && !e->doubt; }

static double value_at(const View *v, int along, int across) {
  const Cell *c = v->kind == TERM_JOB ? draft_cell(v->draft, along, across) : draft_cell(v->draft, across, along);
  Number value;
  return c->numeric && number_parse_any(c->text, &value) ? number_value(value) : NAN;
}

/* Short runs such as 1, 2, 3 are common as times, so a count from 1 must be longer to look like an index. */
static bool counts_up(const View *v, int index) {
  double start = NAN;
  int length = 0;
  for (int i = 0; i < v->across->count; i++) {
    if (!trusted(&v->across->entries[i])) continue;
    if (!length) start = value_at(v, index, i);
    if (value_at(v, index, i) != start + length++) return false;
  }
  bool named = v->along->entries[index].name;
  return (start == 0 && length >= 3) || (start == 1 && length >= 4 + named);
}

static bool sums_the_others(const View *v, int index) {
  int terms = 0;
  int sums = 0;
  for (int i = 0; i < v->across->count; i++) {
    if (!trusted(&v->across->entries[i])) continue;
    double sum = 0;
    terms = 0;
    for (int other = 0; other < v->along->count; other++) {
      if (other == index || !trusted(&v->along->entries[other])) continue;
      sum += value_at(v, other, i);
      terms++;
    }
    if (!(fabs(value_at(v, index, i) - sum) <= 1e-9 * sum)) return false;
    sums += sum > 0;
  }
  return terms >= 2 && sums >= 2 && terms + sums >= 5;
}

static void doubt_values(const View *v) {
  Entry *entries = v->along->entries;
  int first = 0;
  int last = v->along->count - 1;
  while (first < last && !trusted(&entries[first])) first++;
  while (last > first && !trusted(&entries[last])) last--;
  for (int i = first; i <= last; i++) {
    if (!trusted(&entries[i]) || is_numbered(entries[i].name, v->kind)) continue;
    if ((i == first || v->kind == TERM_MACHINE) && counts_up(v, i))
      entries[i].doubt = "looks like an index";
    else if ((i == first || i == last) && sums_the_others(v, i))
      entries[i].doubt = "is the sum of the others";
  }
}

/* Where the others have names, one without is often a total. */
static void doubt_unnamed(const Axis *along) {
  bool named = false;
  for (int i = 0; i < along->count; i++) named = named || (!along->entries[i].skipped && along->entries[i].name);
  for (int i = 0; named && i < along->count; i++)
    if (!along->entries[i].name) along->entries[i].doubt = "has no name";
}

static void doubt_machine_names(const Axis *machines) {
  int numbered = 0;
  const char *unit = NULL;
  for (int i = 0; i < machines->count; i++)
    numbered += !machines->entries[i].skipped && is_numbered(machines->entries[i].name, TERM_MACHINE);
  for (Entry *e = machines->entries; e < machines->entries + machines->count; e++) {
    if (!trusted(e) || !e->name) continue;
    if (!is_numbered(e->name, TERM_MACHINE)) {
      if (terms_in(e->name) & TERM_TOTAL)
        e->doubt = "looks like a total";
      else if ((terms_in(e->name) & TERM_DETAIL) || is_heading(e->name, TERM_JOB | TERM_ID | TERM_TIME))
        e->doubt = "does not sound like a machine";
      else if (numbered >= 2)
        e->doubt = "is not named like the machines";
    }
    const char *own = e->unit ? e->unit : unit_in(e->name);
    if (e->doubt || !own) continue;
    if (unit && unit != own)
      e->doubt = "has another unit than the machines before it, and none is converted";
    else
      unit = own;
  }
}

void raise_doubts(Draft *d) {
  doubt_unnamed(&d->machines);
  doubt_unnamed(&d->jobs);
  doubt_machine_names(&d->machines);
  for (Entry *e = d->jobs.entries; e < d->jobs.entries + d->jobs.count; e++) {
    bool total = (terms_in(e->name) & TERM_TOTAL) && is_heading(e->name, TERM_TOTAL | TERM_TIME | TERM_MACHINE);
    if (total || is_heading(e->name, TERM_DETAIL))
      e->doubt = total ? "looks like a total" : "does not sound like a job";
  }
  doubt_values(&(View){d, &d->machines, &d->jobs, TERM_MACHINE});
  doubt_values(&(View){d, &d->jobs, &d->machines, TERM_JOB});
}

/* M1, M10, M2 is more likely the work of a sort than a route. */
starsolve_code check_route(const Reader *r, const Draft *d) {
  const char *previous = "";
  for (int i = 0; !r->options.machines && i < d->machines.count; i++) {
    const Entry *e = &d->machines.entries[i];
    if (!trusted(e) || !e->name) continue;
    size_t stem = strcspn(e->name, "0123456789");
    bool counted = e->name[stem] && (stem == 1 || is_numbered(e->name, TERM_MACHINE));
    if (counted && strncmp(previous, e->name, stem) == 0 &&
        strtoll(previous + stem, NULL, 10) > strtoll(e->name + stem, NULL, 10))
      return REFUSE(r, e->line,
                    "'%s' stands before '%s'; list the machines in the order that jobs visit them with --machines",
                    previous, e->name);
    previous = e->name;
  }
  return STARSOLVE_OK;
}
