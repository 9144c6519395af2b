#include "tiles/io/read.h"

#include <stdlib.h>

#include "tiles/io/npy.h"
#include "tiles/matrix.h"

static starsolve_code allocate(const MatrixReading *r, int rows, int columns, starsolve_error *error) {
  TRY(starsolve_matrix_check_room(rows, columns, r->copies, error));
  return starsolve_matrix_allocate(r->transposed ? columns : rows, r->transposed ? rows : columns, r->matrix, error);
}

static double *entry(const MatrixReading *r, int row, int column) {
  return r->transposed ? column_of(r->matrix, row) + column : column_of(r->matrix, column) + row;
}

/* Copies lines that lie one after another into rows of the matrix. */
static void lay_across(const starsolve_matrix *matrix, int first, int count, const double *lines) {
  const size_t length = (size_t)matrix->columns;
  for (int j = 0; j < matrix->columns; j++)
    for (int i = 0; i < count; i++) column_of(matrix, j)[first + i] = lines[(size_t)i * length + (size_t)j];
}

starsolve_code matrix_from_npy(const MatrixReading *r, starsolve_error *error) {
  enum { LINES_AT_ONCE = 32 };
  const Lines *source = &r->table->lines;
  const starsolve_matrix *m = r->matrix;
  Npy npy;
  TRY(npy_begin(source, &npy, error));
  TRY(allocate(r, npy.rows, npy.columns, error));
  if (npy.by_columns != r->transposed) {
    for (int j = 0; j < m->columns; j++) TRY(npy_read(source, &npy, column_of(m, j), (size_t)m->rows, error));
    return STARSOLVE_OK;
  }
  double *lines = calloc((size_t)m->columns, LINES_AT_ONCE * sizeof *lines);
  starsolve_code code = lines ? STARSOLVE_OK : OUT_OF_MEMORY(error);
  for (int first = 0, count = 0; !code && first < m->rows; first += count) {
    count = m->rows - first < LINES_AT_ONCE ? m->rows - first : LINES_AT_ONCE;
    code = npy_read(source, &npy, lines, (size_t)count * (size_t)m->columns, error);
    if (!code) lay_across(m, first, count, lines);
  }
  free(lines);
  return code;
}

/* Repeated entries add up, as in assembling finite elements. */
starsolve_code matrix_from_market(const MatrixReading *r, Market *market, starsolve_error *error) {
  TRY(allocate(r, market->rows, market->columns, error));
  bool above = false, below = false;
  while (market->read < market->entries) {
    TRY(market_next(r->table, market, error));
    const int i = market->row, j = market->column;
    above |= i < j;
    below |= i > j;
    if (market->mirror && above && below && i != j && *entry(r, i, j) != 0)
      return BAD_LINE(&r->table->place, error,
                      "entry (%d, %d) comes twice, and a symmetric file gives one triangle only", i + 1, j + 1);
    *entry(r, i, j) = market->pattern || market->array ? market->value : *entry(r, i, j) + market->value;
    if (market->mirror && i != j) *entry(r, j, i) = market->mirror * *entry(r, i, j);
  }
  return market_end(r->table, market, error);
}

typedef struct {
  int first_column, columns; /* of numbers */
  bool labelled;             /* the header has an empty corner, so the rows' labels may be numbers */
  int rows, capacity;
  double *values;
} Sheet;

/* As pandas writes it: an empty corner, then names, or numbers that count up. */
static bool heads_labels(const Table *table) {
  if (*table->cells[0] || !*table_cell(table, 1)) return false;
  const int start = whole_number(table->cells[1]);
  for (int j = 1; j < table->count; j++)
    if (table_holds_number(table, j) && (start < 0 || start > 1 || whole_number(table->cells[j]) != start + j - 1))
      return false;
  return table->place.number < table->sampled && table->sample[table->place.number][0] != table->separator;
}

/* Passes over titles and a header, and leaves the first row of numbers. */
static starsolve_code find_numbers(Table *table, Sheet *sheet, starsolve_error *error) {
  for (;;) {
    TRY(table_next(table, error));
    if (!table->count) return BAD_INPUT(error, "%s: there is no row of numbers", table->lines.path);
    if (!sheet->labelled && heads_labels(table)) {
      sheet->labelled = true;
      continue;
    }
    int first = 0;
    while (!*table->cells[first]) first++;
    first += sheet->labelled || (!table_holds_number(table, first) && table->separator != ' ');
    sheet->first_column = first;
    sheet->columns = table->count - first;
    if (table_holds_number(table, first)) return STARSOLVE_OK;
  }
}

static starsolve_code read_row(Table *table, Sheet *sheet, starsolve_error *error) {
  const int first = sheet->first_column;
  if (table->count - first != sheet->columns)
    return BAD_LINE(&table->place, error, "the row ends in column %d, and the first in column %d", table->count,
                    first + sheet->columns);
  for (int j = 0; j < first - sheet->labelled; j++)
    if (table_holds_number(table, j))
      return BAD_LINE(&table->place, error, "column %d holds a number here, and none in the first row", j + 1);
  double *values = grow(sheet->values, sheet->rows, &sheet->capacity, (size_t)sheet->columns * sizeof *values);
  if (!values) return OUT_OF_MEMORY(error);
  sheet->values = values;
  values += (size_t)sheet->rows++ * (size_t)sheet->columns;
  for (int j = 0; j < sheet->columns; j++) TRY(table_number(table, first + j, "an entry", &values[j], error));
  return STARSOLVE_OK;
}

static starsolve_code read_sheet(const MatrixReading *r, Sheet *sheet, starsolve_error *error) {
  TRY(find_numbers(r->table, sheet, error));
  while (r->table->count) {
    TRY(read_row(r->table, sheet, error));
    TRY(table_next(r->table, error));
  }
  TRY(table_check_marks(r->table, error));
  TRY(allocate(r, sheet->rows, sheet->columns, error));
  lay_across(r->matrix, 0, sheet->rows, sheet->values);
  return STARSOLVE_OK;
}

static starsolve_code read_any(const MatrixReading *r, starsolve_error *error) {
  if (r->table->kind == FILE_NPY) return matrix_from_npy(r, error);
  if (r->table->kind == FILE_DIMACS) return BAD_INPUT(error, "%s: this is a graph, not a matrix", r->table->lines.path);
  if (r->table->kind == FILE_MARKET) {
    Market market;
    TRY(market_begin(r->table, &market, error));
    return matrix_from_market(r, &market, error);
  }
  Sheet sheet = {0};
  const starsolve_code code = read_sheet(r, &sheet, error);
  free(sheet.values);
  return code;
}

starsolve_code starsolve_matrix_read(const char *path, starsolve_decimal_mark mark, int copies,
                                     starsolve_matrix *matrix, starsolve_error *error) {
  *matrix = (starsolve_matrix){0};
  Table table;
  TRY(table_open(&table, path, mark, error));
  const starsolve_code code = read_any(&(MatrixReading){&table, copies, false, matrix}, error);
  table_close(&table);
  if (code) starsolve_matrix_free(matrix);
  return code;
}
