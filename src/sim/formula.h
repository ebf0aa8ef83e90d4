/* A column worked out from those of a table, as --column NAME=EXPR gives it. The expression names a
 * cell as $2, $angle or $"Angle (deg)", and the row's number from 0 as $0. */
#ifndef PENDULA_SIM_FORMULA_H
#define PENDULA_SIM_FORMULA_H

#include "kernel/kernel.h"
#include "table/csv.h"

#define FORMULA_ROW_NUMBER SIZE_MAX

typedef struct {
    Arena arena;
    const char *text; /* NAME=EXPR */
    const char *name;
    size_t *sources; /* the table's columns that it uses, or FORMULA_ROW_NUMBER */
    size_t source_count;
    bool is_copy;    /* of its one source */
    bool is_wrapped; /* it is wrap() of something */
    Kernel *kernel;
} Formula;

/* Free the formula even if this fails. */
bool formula_parse(Formula *formula, const char *text, const Csv *csv, Error *error);

typedef struct {
    const char *file;
    const char *const *labels;
    size_t count;
} FormulaColumns;

/* The same for a bare expression, which may also name a column with no dollar sign. */
bool formula_parse_expression(Formula *formula, const char *text, FormulaColumns columns,
                              Error *error);
void formula_free(Formula *formula);

bool formula_uses(const Formula *formula, size_t column);

/* Its value in a row: NaN if a cell that it uses is. */
double formula_value(const Formula *formula, const double *row, size_t row_number);

/* Its value in the table's latest row: NaN if a cell that it uses is empty. Words in such a cell
 * are refused, and so is a result that is not finite. */
bool formula_evaluate(const Formula *formula, const Csv *csv, size_t row_number, double *value,
                      Error *error);

#endif
