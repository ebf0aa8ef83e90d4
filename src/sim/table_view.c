#include "sim/table_view.h"

#include <math.h>
#include <string.h>

static bool add_formula(TableView *view, const char *text, Error *error)
{
    Formula formula;
    if (!formula_parse(&formula, text, view->csv, error)) {
        formula_free(&formula);
        return false;
    }
    size_t column = 0;
    while (column < view->column_count && strcmp(view->names[column], formula.name) != 0)
        column++;
    if (table_view_is_derived(view, column)) {
        formula_free(&formula);
        return error_set(error, ERROR_INPUT, "--column gives %s twice", view->names[column]);
    }
    view->column_count += column == view->column_count;
    view->formulas[column] = formula;
    view->names[column] = view->labels[column] = printable_cell(&view->arena, formula.name);
    view->has_formulas = true;
    return !view->arena.failed || error_no_memory(error);
}

bool table_view_open(TableView *view, const Csv *csv, const char *const *formulas, Error *error)
{
    *view = (TableView){.csv = csv};
    size_t most = csv->column_count + VIEW_MAX_EXPRESSIONS;
    for (size_t i = 0; formulas[i]; i++)
        most++;
    view->names = ARENA_NEW(&view->arena, const char *, most);
    view->labels = ARENA_NEW(&view->arena, const char *, most);
    view->formulas = ARENA_NEW(&view->arena, Formula, most);
    view->row = ARENA_NEW(&view->arena, double, most);
    for (size_t i = 0; !view->arena.failed && i < csv->column_count; i++) {
        view->names[i] = arena_copy_string(&view->arena, csv->names[i]);
        view->labels[i] = arena_copy_string(&view->arena, csv->labels[i]);
    }
    if (view->arena.failed)
        return error_no_memory(error);
    view->column_count = csv->column_count;
    for (; *formulas; formulas++)
        if (!add_formula(view, *formulas, error))
            return false;
    view->labelled_count = view->column_count;
    return true;
}

void table_view_close(TableView *view)
{
    for (size_t i = 0; i < view->column_count; i++)
        formula_free(&view->formulas[i]);
    arena_free(&view->arena);
    *view = (TableView){0};
}

static bool evaluate_expression(TableView *view, size_t column, Error *error)
{
    const Formula *formula = &view->formulas[column];
    for (size_t i = 0; i < formula->source_count; i++)
        if (formula->sources[i] != FORMULA_ROW_NUMBER &&
            !table_view_check_cell(view, formula->sources[i], error))
            return false;
    const double value = formula_value(formula, view->row, view->rows_read - 1);
    view->row[column] = isfinite(value) ? value : NAN;
    return true;
}

bool table_view_add_expression(TableView *view, const char *text, size_t *column, Error *error)
{
    for (*column = view->labelled_count; *column < view->column_count; ++*column)
        if (!strcmp(view->formulas[*column].text, text))
            return true;
    if (*column == view->labelled_count + VIEW_MAX_EXPRESSIONS)
        return error_set(error, ERROR_INPUT, "there may be at most %d expressions",
                         VIEW_MAX_EXPRESSIONS);
    view->names[*column] = view->labels[*column] = printable_cell(&view->arena, text);
    if (view->arena.failed)
        return error_no_memory(error);
    view->column_count++;
    const FormulaColumns columns = {csv_name(view->csv), view->labels, view->labelled_count};
    return formula_parse_expression(&view->formulas[*column], text, columns, error) &&
           evaluate_expression(view, *column, error);
}

bool table_view_take_row(TableView *view, Error *error)
{
    const size_t number = view->rows_read++;
    memcpy(view->row, view->csv->row, view->csv->column_count * sizeof *view->row);
    for (size_t i = 0; view->has_formulas && i < view->labelled_count; i++)
        if (table_view_is_derived(view, i) &&
            !formula_evaluate(&view->formulas[i], view->csv, number, &view->row[i], error))
            return false;
    for (size_t i = view->labelled_count; i < view->column_count; i++)
        if (!evaluate_expression(view, i, error))
            return false;
    return true;
}

bool table_view_is_derived(const TableView *view, size_t column)
{
    return view->formulas[column].kernel != NULL;
}

bool table_view_check_cell(const TableView *view, size_t column, Error *error)
{
    return table_view_is_derived(view, column) || csv_check_cell(view->csv, column, error);
}
