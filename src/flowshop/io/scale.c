/* From the text of the times to whole ticks, with no rounding that the user did not ask for. */
#include <string.h>

#include "flowshop/io/number.h"
#include "flowshop/io/reader.h"

typedef struct {
  Reader *reader;
  const Cell *cells;
  starsolve_instance *instance;
  int count;
  Number *values;
} Matrix;

static starsolve_code refuse_cell(const Matrix *m, int index, const char *cause) {
  const starsolve_instance *instance = m->instance;
  const Cell *c = &m->cells[index];
  const char *job = instance->job_names[index / instance->shop.machines];
  const char *machine = instance->machine_names[index % instance->shop.machines];
  if (!c->text || !*c->text)
    return REFUSE(m->reader, c->line, "the time of job '%s' on machine '%s' is %s; write 0 if it takes no time there",
                  job, machine, c->text ? "an empty cell" : "missing");
  char text[64] = "";
  append(text, sizeof text, "%s", c->text);
  return REFUSE(m->reader, c->line, "the time '%s' of job '%s' on machine '%s' %s", text, job, machine, cause);
}

/* One time that makes sense with only one decimal mark, such as 3,5 or 1,234.5, settles the mark for all. */
static starsolve_code find_mark(const Matrix *m, char *mark) {
  starsolve_decimal asked = m->reader->options.decimal;
  *mark = asked == STARSOLVE_DECIMAL_COMMA ? ',' : '.';
  if (asked) return STARSOLVE_OK;
  int ambiguous = -1;
  for (int i = 0; i < m->count; i++) {
    const Cell *c = &m->cells[i];
    if (!c->numeric || c->typed || !strpbrk(c->text, ".,")) continue;
    Number value;
    bool comma = number_parse(c->text, ',', &value);
    if (comma != number_parse(c->text, '.', &value)) {
      *mark = comma ? ',' : '.';
      return STARSOLVE_OK;
    }
    if (ambiguous < 0 && (m->reader->points_may_group || strchr(c->text, ','))) ambiguous = i;
  }
  if (ambiguous < 0) return STARSOLVE_OK;
  return refuse_cell(m, ambiguous,
                     "could have decimals or thousands; name the decimal mark with --decimal point or --decimal comma");
}

static starsolve_code parse_times(const Matrix *m, starsolve_units *units) {
  char mark = '.';
  TRY(find_mark(m, &mark));
  bool first = true;
  for (int i = 0; i < m->count; i++) {
    const Cell *c = &m->cells[i];
    Number *value = &m->values[i];
    if (!c->numeric) return refuse_cell(m, i, "is not a number or h:mm:ss");
    if (!(c->typed ? number_parse_any(c->text, value) : number_parse(c->text, mark, value)))
      return refuse_cell(m, i,
                         mark == '.' ? "has a decimal comma, where the mark is a point"
                                     : "has a decimal point, where the mark is a comma");
    if (value->negative) return refuse_cell(m, i, "is negative");
    if (!value->digits) continue;
    if (!first && value->clock_fields != units->clock_fields)
      return refuse_cell(m, i,
                         "is not in the form of the earlier times; write all as numbers or all as h:mm:ss, "
                         "or name the machines with --machines");
    first = false;
    units->clock_fields = value->clock_fields;
    if (-value->exponent > units->decimals) units->decimals = -value->exponent;
    if (units->decimals > STARSOLVE_MAX_DECIMALS && !m->reader->options.round_to)
      return refuse_cell(m, i, "has too many decimals to scale exactly; round the times, such as with --round 0.01");
  }
  return STARSOLVE_OK;
}

static starsolve_code round_units(const Reader *r, starsolve_units *units) {
  Number step;
  bool valid = number_parse(r->options.round_to, '.', &step) && step.digits && !step.negative &&
               -step.exponent <= STARSOLVE_MAX_DECIMALS &&
               (!step.clock_fields || step.clock_fields == units->clock_fields);
  if (valid) {
    units->decimals = step.exponent < 0 ? -step.exponent : 0;
    units->step = number_ticks(step, units->decimals, 1, ROUND_UP);
  }
  if (valid && units->step <= INT32_MAX) return STARSOLVE_OK;
  return BAD_INPUT(r->error, "--round takes a positive time in the instance's form, such as 0.01, not '%s'",
                   r->options.round_to);
}

/* The largest tick that is exact keeps the solver's numbers small, and so its vector lanes narrow. */
static int64_t common_step(const Matrix *m, int decimals) {
  int64_t step = 0;
  for (int i = 0; i < m->count; i++) {
    for (int64_t other = number_ticks(m->values[i], decimals, 1, ROUND_UP); other;) {
      int64_t rest = step % other;
      step = other;
      other = rest;
    }
  }
  return step && step <= INT32_MAX ? step : 1;
}

starsolve_code scale_times(Reader *r, const Cell *cells, starsolve_instance *instance) {
  Matrix m = {r, cells, instance, instance->shop.jobs * instance->shop.machines, NULL};
  m.values = arena_allocate(&r->scratch, m.count, sizeof *m.values);
  uint32_t *times = arena_allocate(&r->list->memory, m.count, sizeof *times);
  if (!m.values || !times) return OUT_OF_MEMORY(r->error);
  starsolve_units units = {.step = 1};
  TRY(parse_times(&m, &units));
  if (r->options.round_to)
    TRY(round_units(r, &units));
  else if (units.decimals || units.clock_fields)
    units.step = common_step(&m, units.decimals);
  instance->units = units;
  instance->shop.times = times;

  int longest = 0;
  for (int i = 0; i < m.count; i++) {
    int64_t ticks = number_ticks(m.values[i], units.decimals, units.step, ROUND_NEAREST);
    times[i] = ticks > UINT32_MAX ? UINT32_MAX : (uint32_t)ticks;
    if (times[i] > times[longest]) longest = i;
  }
  if (starsolve_flowshop_horizon(&instance->shop) <= STARSOLVE_MAX_HORIZON) return STARSOLVE_OK;
  char cause[256] = "";
  append(cause, sizeof cause,
         "is too large: a schedule could pass the limit of %d steps of %s; --round sets a longer step",
         STARSOLVE_MAX_HORIZON, starsolve_format_time(units, 1).text);
  return refuse_cell(&m, longest, cause);
}
