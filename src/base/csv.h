/* Users' names in CSV files. */
#ifndef STARSOLVE_CSV_H
#define STARSOLVE_CSV_H

#include "base/support.h"

/* Writes one cell that stays text. A failed write leaves the stream's error flag set. */
starsolve_code put_csv_name(FILE *file, const char *name, starsolve_error *error);

/* Excel garbles accents without a byte-order mark, and scripts prefer none. `names` may be NULL. */
bool names_need_mark(const char *const *names, int count);

#endif
