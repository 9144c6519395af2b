#include "flowshop/io/vocabulary.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/support.h"

enum { WORD_SIZE = 32 };

/* Each list has a space around each word. */
static const struct {
  unsigned terms;
  const char *words;
} lists[] = {
    {TERM_JOB,
     " job jobs order orders lot lots batch part parts product products item items sku task tasks auftrag produkt "
     "tâche tache commande produit trabajo tarea pedido producto tarefa lavoro "},
    {TERM_MACHINE,
     " machine machines mach stage stages station stations workstation workcenter workcentre center centre resource "
     "maschine poste máquina maquina etapa macchina "},
    {TERM_STEP, " step steps seq sequence operation operations op schritt étape "},
    {TERM_TIME, " time times duration durations dur processing proc pt zeit dauer durée duree temps tiempo tempo "},
    {TERM_TOTAL, " total totals totale totaux subtotal sum summe gesamt somme suma average avg mean max makespan "},
    {TERM_DETAIL,
     " due deadline date dates release ready arrival priority prio weight weights quantity qty amount demand count "
     "size cost price profit penalty capacity setup index idx unnamed rank row year week start end "
     "termin menge priorität échéance quantité priorité poids cantidad prioridad peso "},
    {TERM_ID, " id ids no nr num number name names code ref nom nombre "},
    {TERM_FILLER, " grand work of in per "},
    {TERM_UNIT, " ms milliseconds "},
    {TERM_UNIT, " seconds second secs sec s "},
    {TERM_UNIT, " minutes minute minuten minutos mins min "},
    {TERM_UNIT, " hours hour hrs hr h std stunden heures horas "},
    {TERM_UNIT, " days day "},
};
enum { FIRST_UNIT = 8 };
static const char *const unit_names[] = {"milliseconds", "seconds", "minutes", "hours", "days"};
_Static_assert(COUNT_OF(lists) == FIRST_UNIT + COUNT_OF(unit_names), "each unit has a name");

static bool is_letter(char byte) { return isalpha((unsigned char)byte) || (unsigned char)byte >= 0x80; }

/* Copies the next run of letters or of digits, in lower case. A capital after a small letter starts a word. */
static bool next_word(const char **next, char *word) {
  const char *text = *next ? *next : "";
  while (*text && !is_letter(*text) && !isdigit((unsigned char)*text)) text++;
  bool letters = is_letter(*text);
  int length = 0;
  for (; letters ? is_letter(*text) : isdigit((unsigned char)*text) != 0; text++) {
    if (length && isupper((unsigned char)*text) && islower((unsigned char)text[-1])) break;
    if (length < WORD_SIZE - 1) word[length++] = (char)tolower((unsigned char)*text);
  }
  word[length] = '\0';
  *next = text;
  return length > 0;
}

static int list_of(const char *word) {
  size_t length = strlen(word);
  for (int i = 0; i < COUNT_OF(lists); i++)
    for (const char *found = lists[i].words; (found = strstr(found + 1, word));)
      if (found[-1] == ' ' && found[length] == ' ') return i;
  return -1;
}

static unsigned term_of(const char *word) {
  if (isdigit((unsigned char)*word)) return TERM_DIGITS;
  int list = list_of(word);
  return list < 0 ? TERM_UNKNOWN : lists[list].terms;
}

unsigned terms_in(const char *name) {
  unsigned terms = name && strcmp(name, "#") == 0 ? TERM_ID : 0;
  for (char word[WORD_SIZE]; next_word(&name, word);) terms |= term_of(word);
  return terms;
}

unsigned first_term(const char *name) {
  char word[WORD_SIZE];
  return next_word(&name, word) ? term_of(word) : 0;
}

bool is_heading(const char *name, unsigned wanted) {
  unsigned terms = terms_in(name);
  return (terms & wanted) && !(terms & ~(wanted | TERM_ID | TERM_FILLER | TERM_UNIT));
}

bool is_numbered(const char *name, Term kind) {
  char stem[WORD_SIZE];
  char mark[WORD_SIZE];
  if (!next_word(&name, stem) || !next_word(&name, mark)) return false;
  if (!stem[1]) return *stem == (kind == TERM_JOB ? 'j' : 'm') && isdigit((unsigned char)*mark);
  return (term_of(stem) & (kind == TERM_JOB ? TERM_JOB : TERM_MACHINE | TERM_STEP)) &&
         (isdigit((unsigned char)*mark) || !mark[1]);
}

const char *unit_in(const char *name) {
  const char *unit = NULL;
  const char *next = name;
  for (char word[WORD_SIZE]; next_word(&next, word);) {
    int list = list_of(word);
    /* A lone letter is a unit only in brackets or by itself: "Oven H" has none, and neither has "Second coat". */
    bool set_apart = *next == ')' || *next == ']' || (!*next && (word[1] || !name[1]));
    if (list >= FIRST_UNIT && set_apart) unit = unit_names[list - FIRST_UNIT];
  }
  return unit;
}

bool stands_for_time(const char *text) {
  static const char *const blanks[] = {"-",  "--",  "\u2013", "\u2014", "?",   "n/a",
                                       "na", "nan", "null",   "tbd",    "inf", "infinity"};
  for (int i = 0; i < COUNT_OF(blanks); i++)
    if (strcasecmp(text, blanks[i]) == 0) return true;
  if (*text && strchr("~<>", *text)) return isdigit((unsigned char)text[1]);
  if (*text == '#') return strpbrk(text, "!?/") != NULL;
  return isdigit((unsigned char)*text) && terms_in(text) == (TERM_DIGITS | TERM_UNIT);
}
