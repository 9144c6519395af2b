#include "tiles/io/market.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

static starsolve_code read_banner(Table *table, Market *market, starsolve_error *error) {
  int line = 0;
  while (!strcasestr(table->sample[line], "MatrixMarket")) line++;
  table->place.number = line + 1;
  char object[32] = "", layout[32] = "", field[32] = "", symmetry[32] = "";
  if (sscanf(table->sample[line], "%*s %31s %31s %31s %31s", object, layout, field, symmetry) != 4 ||
      strcasecmp(object, "matrix") != 0)
    return BAD_LINE(&table->place, error, "expected a line such as '%%%%MatrixMarket matrix coordinate real general'");
  market->array = strcasecmp(layout, "array") == 0;
  if (!market->array && strcasecmp(layout, "coordinate") != 0)
    return BAD_LINE(&table->place, error, "the layout is '%s'; it must be coordinate or array", layout);
  market->pattern = strcasecmp(field, "pattern") == 0 && !market->array;
  if (!market->pattern && strcasecmp(field, "real") != 0 && strcasecmp(field, "double") != 0 &&
      !strcasestr(field, "integer"))
    return BAD_LINE(&table->place, error, "the entries are '%s'; they must be real, integer or a coordinate pattern",
                    field);
  market->mirror = (strcasecmp(symmetry, "symmetric") == 0 || strcasecmp(symmetry, "hermitian") == 0) -
                   (strcasecmp(symmetry, "skew-symmetric") == 0);
  if (!market->mirror && strcasecmp(symmetry, "general") != 0)
    return BAD_LINE(&table->place, error, "the symmetry is '%s'; it must be general, symmetric or skew-symmetric",
                    symmetry);
  return STARSOLVE_OK;
}

/* Of an array's column. */
static int top_row(const Market *market, int column) { return market->mirror ? column + (market->mirror < 0) : 0; }

starsolve_code market_begin(Table *table, Market *market, starsolve_error *error) {
  *market = (Market){0};
  TRY(read_banner(table, market, error));
  TRY(table_next(table, error));
  int64_t rows = 0, columns = 0;
  TRY(table_whole(table, 0, "the number of rows", 1, INT_MAX, &rows, error));
  TRY(table_whole(table, 1, "the number of columns", 1, INT_MAX, &columns, error));
  market->rows = (int)rows;
  market->columns = (int)columns;
  market->row = top_row(market, 0) - 1;
  if (market->mirror && rows != columns) return BAD_LINE(&table->place, error, "a symmetric matrix must be square");
  market->entries = market->mirror ? rows * (rows + market->mirror) / 2 : rows * columns;
  return market->array ? STARSOLVE_OK
                       : table_whole(table, 2, "the number of entries", 0, INT64_MAX, &market->entries, error);
}

starsolve_code market_next(Table *table, Market *market, starsolve_error *error) {
  TRY(table_next(table, error));
  if (!table->count)
    return BAD_LINE(&table->place, error, "the file ends after %" PRId64 " of its %" PRId64 " entries", market->read,
                    market->entries);
  market->read++;
  const int cells = market->array ? 1 : 3 - market->pattern;
  if (table->count > cells)
    return BAD_LINE(&table->place, error, "the entry has %d numbers, not %d", table->count, cells);
  if (!market->array) {
    int64_t row = 0, column = 0;
    TRY(table_whole(table, 0, "the row", 1, market->rows, &row, error));
    TRY(table_whole(table, 1, "the column", 1, market->columns, &column, error));
    market->row = (int)row - 1;
    market->column = (int)column - 1;
  } else if (++market->row == market->rows) {
    market->row = top_row(market, ++market->column);
  }
  market->value = 1;
  return market->pattern ? STARSOLVE_OK : table_number(table, cells - 1, "the entry", &market->value, error);
}

starsolve_code market_end(Table *table, const Market *market, starsolve_error *error) {
  TRY(table_next(table, error));
  if (!table->count) return STARSOLVE_OK;
  return BAD_LINE(&table->place, error, "there are more entries than the %" PRId64 " that the size line gives",
                  market->entries);
}
