/* Which of a draft's rows and columns are jobs and machines: --jobs and --machines, or a refusal that suggests them. */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "flowshop/io/reader.h"

enum { NOT_FOUND = -1, SEVERAL = -2, SUGGESTION_SIZE = 600 };

typedef enum { EXACT, ANY_CASE, FIRST_WORDS, MATCH_KINDS } MatchKind;

static bool matches(const char *name, const char *item, MatchKind kind) {
  size_t length = strlen(item);
  if (kind == EXACT) return strcmp(name, item) == 0;
  if (strncasecmp(name, item, length) != 0) return false;
  return kind == ANY_CASE ? !name[length] : name[length] == ' ' || ispunct((unsigned char)name[length]);
}

/* A name wins over a position, which wins over the first words of a name. */
static int find_entry(const Axis *from, const char *item) {
  if (!*item) return NOT_FOUND;
  for (MatchKind kind = EXACT; kind < MATCH_KINDS; kind++) {
    int position = whole_number(item);
    if (kind == FIRST_WORDS && position >= 1 && position <= from->count) return position - 1;
    int found = NOT_FOUND;
    for (int i = 0; i < from->count; i++)
      if (from->entries[i].name && matches(from->entries[i].name, item, kind)) found = found == NOT_FOUND ? i : SEVERAL;
    if (found != NOT_FOUND) return found;
  }
  return NOT_FOUND;
}

/* An item is one entry, or FIRST-LAST or FIRST..LAST. */
static starsolve_code find_range(Reader *r, const Axis *from, const char *noun, const char *item, int ends[2]) {
  ends[0] = ends[1] = find_entry(from, item);
  if (ends[0] == SEVERAL) return REFUSE(r, 0, "--%ss: '%s' names several; give its position", noun, item);
  for (const char *dash = item; ends[0] < 0 && (dash = strpbrk(dash, "-.")); dash++) {
    if (*dash == '.' && dash[1] != '.') continue;
    const char *first = arena_print(&r->scratch, "%.*s", (int)(dash - item), item);
    if (!first) return OUT_OF_MEMORY(r->error);
    ends[1] = find_entry(from, dash + (*dash == '.' ? 2 : 1));
    if (ends[1] >= 0) ends[0] = find_entry(from, first);
  }
  if (ends[0] >= 0) return STARSOLVE_OK;
  char names[SUGGESTION_SIZE] = "";
  for (int i = 0; i < from->count; i++)
    if (from->entries[i].name) append(names, sizeof names, ", '%s'", from->entries[i].name);
  return REFUSE(r, 0, "--%ss: there is no '%s'; there are positions 1 to %d%s", noun, item, from->count, names);
}

static starsolve_code choose_items(Reader *r, const Axis *from, const char *noun, const Grid *items, int *chosen,
                                   int *count) {
  bool *taken = arena_allocate(&r->scratch, from->count, sizeof *taken);
  if (!taken) return OUT_OF_MEMORY(r->error);
  for (int item = 0; item < items->cell_count; item++) {
    int ends[2];
    TRY(find_range(r, from, noun, items->cells[item].text, ends));
    int step = ends[0] <= ends[1] ? 1 : -1;
    for (int i = ends[0]; i != ends[1] + step; i += step) {
      if (from->entries[i].skipped && i != ends[0] && i != ends[1]) continue;
      if (taken[i]) return REFUSE(r, 0, "--%ss: '%s' repeats an earlier choice", noun, items->cells[item].text);
      taken[i] = true;
      chosen[(*count)++] = i;
    }
  }
  return STARSOLVE_OK;
}

/* An entry as the user can type it inside single quotes: its name where that is safe, else its position. */
static void suggest_entry(const Axis *from, int index, const char *lead, char *text) {
  const char *name = from->entries[index].name;
  if (name && !strpbrk(name, ",'\"") && find_entry(from, name) == index)
    append(text, SUGGESTION_SIZE, "%s%s", lead, name);
  else
    append(text, SUGGESTION_SIZE, "%s%d", lead, index + 1);
}

static starsolve_code refuse_doubts(const Reader *r, const Axis *from, const char *noun, int first) {
  char doubts[SUGGESTION_SIZE] = "";
  char rest[SUGGESTION_SIZE] = "";
  for (int i = 0; i < from->count && strlen(doubts) + strlen(rest) < SUGGESTION_SIZE; i++) {
    const Entry *e = &from->entries[i];
    if (e->skipped) continue;
    if (e->doubt) {
      append(doubts, sizeof doubts, "%s", *doubts ? "; " : "");
      if (e->name)
        append(doubts, sizeof doubts, "'%s' %s", e->name, e->doubt);
      else
        append(doubts, sizeof doubts, "position %d %s", i + 1, e->doubt);
      continue;
    }
    suggest_entry(from, i, *rest ? "," : "", rest);
    int last = i;
    while (last + 1 < from->count && !from->entries[last + 1].doubt && !from->entries[last + 1].skipped) last++;
    if (last - i < 6) continue;
    suggest_entry(from, last, "..", rest);
    i = last;
  }
  return REFUSE(r, from->entries[first].line, "%s. Name the %ss with --%ss%s%s%s", doubts, noun, noun,
                *rest ? ", such as '" : "", rest, *rest ? "'" : "");
}

starsolve_code choose_entries(Reader *r, const Axis *from, const char *noun, const char *list, int **chosen,
                              int *count) {
  *count = 0;
  *chosen = arena_allocate(&r->scratch, from->count, sizeof **chosen);
  if (!*chosen) return OUT_OF_MEMORY(r->error);
  if (list) {
    Grid items = {0};
    starsolve_code code = split_fields(r, list, strlen(list), ',', &items);
    if (!code) code = choose_items(r, from, noun, &items, *chosen, count);
    grid_free(&items);
    return code;
  }
  for (int i = 0; i < from->count; i++) {
    if (from->entries[i].skipped) continue;
    if (from->entries[i].doubt) return refuse_doubts(r, from, noun, i);
    (*chosen)[(*count)++] = i;
  }
  return STARSOLVE_OK;
}
