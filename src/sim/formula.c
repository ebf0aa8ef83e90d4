#include "sim/formula.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lang/scope.h"
#include "table/labels.h"

/* The parser knows no dollar sign, so each reference becomes a parameter in a scope of its own. */
typedef struct {
    Formula *formula;
    const Csv *csv;
    Graph *graph;
    Scope scope;
    Expr *symbols;
    Text plain;
} Translation;

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] & 0x80)
        length++;
    return length;
}

static bool read_number(const Csv *csv, const char **at, size_t *column, Error *error)
{
    char *end;
    const unsigned long number = strtoul(*at, &end, 10);
    if (number > csv->column_count)
        return error_set(error, ERROR_INPUT, "%s has no column $%.*s; it has %zu", csv_name(csv),
                         (int)(end - *at), *at, csv->column_count);
    *column = number == 0 ? FORMULA_ROW_NUMBER : number - 1;
    *at = end;
    return true;
}

/* reference = "$" (DIGITS | NAME | '"' TEXT '"'), with `at` past the dollar sign */
static bool read_reference(Translation *translation, const char **at, size_t *column, Error *error)
{
    const Csv *csv = translation->csv;
    if (isdigit((unsigned char)**at))
        return read_number(csv, at, column, error);
    const bool is_quoted = **at == '"';
    const char *start = *at + is_quoted;
    const size_t length = is_quoted ? strcspn(start, "\"") : name_length(start);
    if (length == 0 || (is_quoted && !start[length]))
        return error_set(error, ERROR_INPUT,
                         "write a column of the file as $2, $angle or $\"Angle (deg)\"");
    *at = start + length + is_quoted;
    const char *name = arena_copy_span(&translation->formula->arena, start, length);
    if (!name)
        return error_no_memory(error);
    return labels_find(csv_name(csv), csv->labels, csv->column_count, name, column, error);
}

static bool add_source(Translation *translation, size_t column, Error *error)
{
    Formula *formula = translation->formula;
    Text *plain = &translation->plain;
    const size_t start = plain->length + 1;
    text_format(plain, " column%zu", column + 1);
    if (plain->failed)
        return error_no_memory(error);
    if (!formula_uses(formula, column)) {
        const size_t index = formula->source_count++;
        formula->sources[index] = column;
        translation->symbols[index] = expr_symbol(translation->graph, SYMBOL_PARAMETER, index);
        const Name name = {.text = arena_copy_string(&formula->arena, plain->data + start),
                           .value = {.size = 1, .component = {translation->symbols[index]}}};
        if (!name.text || !scope_add(&translation->scope, &formula->arena, name))
            return error_no_memory(error);
    }
    text_append(plain, " ");
    return true;
}

static bool translate(Translation *translation, const char *at, Error *error)
{
    if (!strchr(at, '$'))
        return error_set(error, ERROR_INPUT,
                         "it uses no column of the file; write one as $2 or $name, within single "
                         "quotes so that the shell leaves it alone");
    while (*at) {
        const size_t length = strcspn(at, "$");
        text_append_span(&translation->plain, at, length);
        at += length;
        if (!*at)
            break;
        at++;
        size_t column = 0;
        if (!read_reference(translation, &at, &column, error) ||
            !add_source(translation, column, error))
            return false;
    }
    return !translation->plain.failed || error_no_memory(error);
}

static bool compile(Translation *translation, Error *error)
{
    Formula *formula = translation->formula;
    const Description names = {.scope = &translation->scope, .graph = translation->graph};
    Expr result;
    if (!description_parse_expression(&names, translation->graph, text_string(&translation->plain),
                                      USE_CONSTANT, &result, error))
        return false;
    formula->is_copy = formula->source_count == 1 && result == translation->symbols[0];
    const KernelSpec spec = {translation->graph, translation->symbols, formula->source_count,
                             &result, 1};
    formula->kernel = kernel_build(&spec, error);
    return formula->kernel != NULL;
}

static bool parse(Translation *translation, const char *text, Error *error)
{
    Formula *formula = translation->formula;
    const char *name = text + strspn(text, " "), *equals = strchr(name, '=');
    if (!equals || equals == name)
        return error_set(error, ERROR_INPUT, "write NAME=EXPR, as in 'theta=$2*1deg'");
    size_t length = (size_t)(equals - name);
    while (name[length - 1] == ' ')
        length--;
    formula->text = arena_copy_string(&formula->arena, text);
    formula->name = arena_copy_span(&formula->arena, name, length);
    formula->sources = ARENA_NEW(&formula->arena, size_t, strlen(equals));
    translation->symbols = ARENA_NEW(&formula->arena, Expr, strlen(equals));
    if (formula->arena.failed || !translation->graph)
        return error_no_memory(error);
    return translate(translation, equals + 1, error) && compile(translation, error);
}

bool formula_parse(Formula *formula, const char *text, const Csv *csv, Error *error)
{
    *formula = (Formula){0};
    Translation translation = {.formula = formula, .csv = csv, .graph = graph_create()};
    const bool parsed = parse(&translation, text, error);
    graph_destroy(translation.graph);
    text_free(&translation.plain);
    return parsed || error_prefix(error, "--column '%s': ", text);
}

void formula_free(Formula *formula)
{
    kernel_destroy(formula->kernel);
    arena_free(&formula->arena);
    *formula = (Formula){0};
}

bool formula_uses(const Formula *formula, size_t column)
{
    for (size_t i = 0; i < formula->source_count; i++)
        if (formula->sources[i] == column)
            return true;
    return false;
}

bool formula_evaluate(const Formula *formula, const Csv *csv, size_t row_number, double *value,
                      Error *error)
{
    double *cells = kernel_arguments(formula->kernel);
    bool is_empty = false;
    for (size_t i = 0; i < formula->source_count; i++) {
        const size_t source = formula->sources[i];
        if (source != FORMULA_ROW_NUMBER && !csv_check_cell(csv, source, error))
            return false;
        cells[i] = source == FORMULA_ROW_NUMBER ? (double)row_number : csv->row[source];
        is_empty |= isnan(cells[i]);
    }
    *value = NAN;
    if (is_empty)
        return true;
    kernel_run(formula->kernel, cells, value);
    return isfinite(*value) ||
           lines_refuse(&csv->lines, error, "--column '%s' is not a finite number here",
                        formula->text);
}
