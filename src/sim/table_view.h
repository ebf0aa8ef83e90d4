/* A table with the columns that formulas give. One named like a column of the table takes its
 * place, and the others come last. */
#ifndef PENDULA_SIM_TABLE_VIEW_H
#define PENDULA_SIM_TABLE_VIEW_H

#include "sim/formula.h"

enum { VIEW_MAX_EXPRESSIONS = 40 };

typedef struct {
    Arena arena;
    const Csv *csv;
    size_t column_count;
    size_t labelled_count; /* the columns before the expressions */
    const char **names, **labels;
    Formula *formulas; /* for each column; zeroed for one of the table's own */
    bool has_formulas;
    double *row;
    size_t rows_read;
} TableView;

/* `formulas` ends in NULL. Close the view even if this fails. */
bool table_view_open(TableView *view, const Csv *csv, const char *const *formulas, Error *error);
void table_view_close(TableView *view);

/* Finds or adds a column for an expression of the labelled ones, once a row has been taken. It is
 * named by its text, and is NaN where it has no finite value. */
bool table_view_add_expression(TableView *view, const char *text, size_t *column, Error *error);

/* Takes the table's latest row. */
bool table_view_take_row(TableView *view, Error *error);
bool table_view_is_derived(const TableView *view, size_t column);
/* As csv_check_cell. */
bool table_view_check_cell(const TableView *view, size_t column, Error *error);

#endif
