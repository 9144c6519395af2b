#include <math.h>
#include <string.h>

#include "admm/json_file.h"
#include "mpc/mpc.h"

static const double LARGEST = 1e100;

/* A misspelt key would drop a bound in silence, so only these may stand in a file, and those that begin with "_". */
static const char *const KEYS[] = {
    "A",     "B",     "Q_diag",  "QN_diag",           "R_diag", "x_min",   "x_max",      "u_min", "u_max", "x0",
    "x_ref", "u_ref", "horizon", "closed_loop_steps", "name",   "comment", "description"};

typedef struct {
  const char *name;
  const json_t *object;
  starsolve_error *error;
} Source;

typedef enum { REQUIRED = 1, COST = 2, BOUND = 4 } Rules;

static starsolve_code check_keys(const Source *s) {
  const char *key = NULL;
  const json_t *value = NULL;
  json_object_foreach((json_t *)s->object, key, value) {
    char keys[256] = "";
    bool known = *key == '_';
    for (int i = 0; i < COUNT_OF(KEYS); i++) {
      known = known || strcmp(key, KEYS[i]) == 0;
      append(keys, sizeof keys, "%s%s", i ? ", " : "", KEYS[i]);
    }
    if (!known)
      return BAD_INPUT(s->error, "%s: \"%.60s\" is not a key; the keys are %s, and a note's begins with _", s->name,
                       key, keys);
  }
  return STARSOLVE_OK;
}

/* MATLAB writes a list of one number as the number alone. */
static int length_of(const json_t *list) { return json_is_array(list) ? (int)json_array_size(list) : 1; }
static const json_t *item_of(const json_t *list, int i) {
  return json_is_array(list) ? json_array_get(list, (size_t)i) : list;
}

/* A bound that is null keeps the number in `numbers`. */
static starsolve_code read_list(const Source *s, const char *place, const json_t *list, int count, const char *unit,
                                Rules rules, double *numbers) {
  if (!json_is_array(list) && (count != 1 || !json_is_number(list)))
    return BAD_INPUT(s->error, "%s: %s must be a list of %d numbers, one for each %s", s->name, place, count, unit);
  if (length_of(list) != count)
    return BAD_INPUT(s->error, "%s: %s has %d numbers; it needs %d, one for each %s", s->name, place, length_of(list),
                     count, unit);
  for (int i = 0; i < count; i++) {
    const json_t *item = item_of(list, i);
    const double number = json_number_value(item);
    if (rules & BOUND && (json_is_null(item) || (fabs(number) >= 1e20 && number * numbers[i] > 0))) continue;
    if (!json_is_number(item) || fabs(number) > LARGEST)
      return BAD_INPUT(s->error, "%s: entry %d of %s must be a number from -1e100 to 1e100%s", s->name, i + 1, place,
                       rules & BOUND ? ", or null for no bound" : "");
    if (rules & COST && number < 0)
      return BAD_INPUT(s->error, "%s: entry %d of %s is %g; a cost cannot be negative", s->name, i + 1, place, number);
    numbers[i] = number;
  }
  return STARSOLVE_OK;
}

static starsolve_code missing(const Source *s, const char *key) {
  return BAD_INPUT(s->error, "%s: \"%s\" is missing", s->name, key);
}

static starsolve_code read_vector(const Source *s, const char *key, int count, const char *unit, Rules rules,
                                  double *numbers) {
  const json_t *list = json_object_get(s->object, key);
  if (!list || json_is_null(list)) return rules & REQUIRED ? missing(s, key) : STARSOLVE_OK;
  char place[32] = "";
  append(place, sizeof place, "\"%s\"", key);
  return read_list(s, place, list, count, unit, rules, numbers);
}

static starsolve_code read_matrix(const Source *s, const char *key, const MpcProblem *p, int first, int columns) {
  const json_t *rows = json_object_get(s->object, key);
  if (length_of(rows) != p->states)
    return BAD_INPUT(s->error, "%s: \"%s\" has %d rows; it needs %d, one for each state", s->name, key, length_of(rows),
                     p->states);
  for (int row = 0; row < p->states; row++) {
    char place[32] = "";
    append(place, sizeof place, "row %d of \"%s\"", row + 1, key);
    TRY(read_list(s, place, item_of(rows, row), columns, first ? "input" : "state", 0,
                  p->dynamics + row * p->width + first));
  }
  return STARSOLVE_OK;
}

static starsolve_code read_count(const Source *s, const char *key, int least, int *count) {
  const json_t *value = json_object_get(s->object, key);
  const double number = json_number_value(value);
  if (*count >= 0) return STARSOLVE_OK;
  if (!value && least) return missing(s, key);
  if (value && (!json_is_number(value) || number != floor(number) || number < least || number > MPC_MAX_STEPS))
    return BAD_INPUT(s->error, "%s: \"%s\" must be a whole number from %d to %d", s->name, key, least, MPC_MAX_STEPS);
  *count = (int)number;
  return STARSOLVE_OK;
}

static starsolve_code read_sizes(const Source *s, MpcProblem *p) {
  const json_t *a = json_object_get(s->object, "A"), *b = json_object_get(s->object, "B");
  if (!a || !b) return missing(s, a ? "B" : "A");
  p->states = length_of(a);
  p->inputs = length_of(item_of(b, 0));
  p->width = p->states + p->inputs;
  if (!p->states || !p->inputs) return BAD_INPUT(s->error, "%s: \"%s\" is empty", s->name, p->states ? "B" : "A");
  if (p->width > MPC_MAX_WIDTH)
    return BAD_INPUT(s->error, "%s: there are %d states and inputs; the limit is %d", s->name, p->width, MPC_MAX_WIDTH);
  double **vectors[] = {&p->costs, &p->lower, &p->upper, &p->reference, &p->final_costs, &p->start, &p->dynamics};
  for (int i = 0; i < COUNT_OF(vectors); i++) {
    *vectors[i] = arena_allocate(&p->memory, p->width * (vectors[i] == &p->dynamics ? p->states : 1), sizeof(double));
    if (!*vectors[i]) return OUT_OF_MEMORY(s->error);
  }
  for (int i = 0; i < p->width; i++) {
    p->lower[i] = -INFINITY;
    p->upper[i] = INFINITY;
  }
  TRY(read_count(s, "horizon", 1, &p->horizon));
  return read_count(s, "closed_loop_steps", 0, &p->steps);
}

static starsolve_code read_problem(const Source *s, MpcProblem *p) {
  TRY(check_keys(s));
  TRY(read_sizes(s, p));
  const int n = p->states, m = p->inputs;
  TRY(read_matrix(s, "A", p, 0, n));
  TRY(read_matrix(s, "B", p, n, m));
  TRY(read_vector(s, "Q_diag", n, "state", REQUIRED | COST, p->costs));
  memcpy(p->final_costs, p->costs, (size_t)n * sizeof(double));
  TRY(read_vector(s, "QN_diag", n, "state", COST, p->final_costs));
  TRY(read_vector(s, "R_diag", m, "input", REQUIRED | COST, p->costs + n));
  TRY(read_vector(s, "x0", n, "state", REQUIRED, p->start));
  TRY(read_vector(s, "x_ref", n, "state", 0, p->reference));
  TRY(read_vector(s, "u_ref", m, "input", 0, p->reference + n));
  TRY(read_vector(s, "x_min", n, "state", BOUND, p->lower));
  TRY(read_vector(s, "x_max", n, "state", BOUND, p->upper));
  TRY(read_vector(s, "u_min", m, "input", BOUND, p->lower + n));
  TRY(read_vector(s, "u_max", m, "input", BOUND, p->upper + n));
  for (int i = 0; i < p->width; i++)
    if (p->lower[i] > p->upper[i])
      return BAD_INPUT(s->error, "%s: entry %d of \"%c_min\" is %g, above %g in \"%c_max\"", s->name,
                       i < n ? i + 1 : i - n + 1, i < n ? 'x' : 'u', p->lower[i], p->upper[i], i < n ? 'x' : 'u');
  return STARSOLVE_OK;
}

starsolve_code mpc_read(const char *path, int horizon, int steps, MpcProblem *problem, starsolve_error *error) {
  *problem = (MpcProblem){.horizon = horizon, .steps = steps};
  json_t *object = NULL;
  Source source = {.error = error};
  TRY(json_file_read(path, &source.name, &object, error));
  source.object = object;
  const starsolve_code code = read_problem(&source, problem);
  json_decref(object);
  return code;
}
