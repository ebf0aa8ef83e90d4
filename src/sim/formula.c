#include "sim/formula.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"
#include "lang/characters.h"
#include "lang/scope.h"
#include "table/labels.h"

/* The parser knows no dollar sign, so each reference becomes a parameter in a scope of its own. */
typedef struct {
    Formula *formula;
    FormulaColumns columns;
    bool takes_bare_names;
    const char *stranger; /* the first bare name that is no column */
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

static bool read_number(FormulaColumns columns, const char **at, size_t *column, Error *error)
{
    char *end;
    const unsigned long number = strtoul(*at, &end, 10);
    if (number > columns.count)
        return error_set(error, ERROR_INPUT, "%s has no column $%.*s; it has %zu", columns.file,
                         (int)(end - *at), *at, columns.count);
    *column = number == 0 ? FORMULA_ROW_NUMBER : number - 1;
    *at = end;
    return true;
}

/* reference = "$" (DIGITS | NAME | '"' TEXT '"'), with `at` past the dollar sign */
static bool read_reference(Translation *translation, const char **at, size_t *column, Error *error)
{
    const FormulaColumns columns = translation->columns;
    if (isdigit((unsigned char)**at))
        return read_number(columns, at, column, error);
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
    return labels_find(columns.file, columns.labels, columns.count, name, column, error);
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

/* A name or a number, so that the e of 1e3 is no column; or else one character. */
static size_t word_length(const char *text, bool *is_name)
{
    uint32_t code;
    size_t length = utf8_decode(text, strlen(text), &code);
    *is_name = character_starts_name(character_fold(code));
    if (!*is_name && !isdigit((unsigned char)*text))
        return length;
    while (text[length]) {
        const size_t size = utf8_decode(text + length, strlen(text + length), &code);
        if (!character_continues_name(character_fold(code)) && (*is_name || code != '.'))
            break;
        length += size;
    }
    if (*is_name && text[length] == '[' && strchr(text + length, ']'))
        length += strcspn(text + length, "]") + 1;
    return length + (*is_name && text[length] == '\'');
}

static bool translate_word(Translation *translation, const char **at, Error *error)
{
    const FormulaColumns columns = translation->columns;
    const char *word = *at;
    bool is_name;
    const size_t length = word_length(word, &is_name);
    *at += length;
    if (translation->takes_bare_names && is_name && (*at)[strspn(*at, " ")] != '(') {
        const PlainName plain = description_plain_name(word, length);
        const char *name = arena_copy_span(&translation->formula->arena, word, length);
        size_t column;
        if (!name || plain.failed)
            return error_no_memory(error);
        const char *spelling =
            labels_look_up(columns.labels, columns.count, name, &column) ? name : plain.text;
        if (labels_look_up(columns.labels, columns.count, spelling, &column))
            return labels_find(columns.file, columns.labels, columns.count, spelling, &column,
                               error) &&
                   add_source(translation, column, error);
        if (!translation->stranger && strcmp(plain.text, "pi") != 0)
            translation->stranger = name;
    }
    text_append_span(&translation->plain, word, length);
    return true;
}

static bool translate(Translation *translation, const char *at, Error *error)
{
    while (*at) {
        if (*at != '$') {
            if (!translate_word(translation, &at, error))
                return false;
            continue;
        }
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
    formula->is_wrapped = graph_node(translation->graph, result).op == OP_WRAP;
    const KernelSpec spec = {translation->graph, translation->symbols, formula->source_count,
                             &result, 1};
    formula->kernel = kernel_build(&spec, error);
    return formula->kernel != NULL;
}

static bool parse_expression(Translation *translation, const char *text, Error *error)
{
    Formula *formula = translation->formula;
    formula->sources = ARENA_NEW(&formula->arena, size_t, strlen(text));
    translation->symbols = ARENA_NEW(&formula->arena, Expr, strlen(text));
    translation->graph = graph_create();
    const bool parsed = formula->arena.failed || !translation->graph
                            ? error_no_memory(error)
                            : translate(translation, text, error) && compile(translation, error);
    graph_destroy(translation->graph);
    text_free(&translation->plain);
    return parsed;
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
    if (!strchr(equals, '$'))
        return error_set(error, ERROR_INPUT,
                         "it uses no column of the file; write one as $2 or $name, within single "
                         "quotes so that the shell leaves it alone");
    return parse_expression(translation, equals + 1, error);
}

bool formula_parse(Formula *formula, const char *text, const Csv *csv, Error *error)
{
    *formula = (Formula){0};
    Translation translation = {
        .formula = formula,
        .columns = {csv_name(csv), (const char *const *)csv->labels, csv->column_count}};
    return parse(&translation, text, error) || error_prefix(error, "--column '%s': ", text);
}

bool formula_parse_expression(Formula *formula, const char *text, FormulaColumns columns,
                              Error *error)
{
    *formula = (Formula){0};
    formula->text = formula->name = arena_copy_string(&formula->arena, text);
    Translation translation = {.formula = formula, .columns = columns, .takes_bare_names = true};
    const bool parsed = parse_expression(&translation, text, error);
    if (parsed && formula->source_count > 0)
        return true;
    if (!parsed && error_is_no_memory(error))
        return false;
    /* What uses no column and has no operator or call is more likely a mistyped label. */
    const bool is_label = formula->source_count == 0 && !strpbrk(text, "$+-*^") &&
                          (!strchr(text, '(') || strchr(text, ' '));
    const char *missing = parsed || is_label ? text : translation.stranger;
    size_t column;
    if (missing &&
        !labels_find(columns.file, columns.labels, columns.count, missing, &column, error))
        return false;
    return error_prefix(error, "in '%s': ", text);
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

static bool uses_empty_cell(const Formula *formula, const double *row)
{
    for (size_t i = 0; i < formula->source_count; i++)
        if (formula->sources[i] != FORMULA_ROW_NUMBER && isnan(row[formula->sources[i]]))
            return true;
    return false;
}

double formula_value(const Formula *formula, const double *row, size_t row_number)
{
    double *cells = kernel_arguments(formula->kernel), value = NAN;
    for (size_t i = 0; i < formula->source_count; i++) {
        const size_t source = formula->sources[i];
        cells[i] = source == FORMULA_ROW_NUMBER ? (double)row_number : row[source];
    }
    if (!uses_empty_cell(formula, row))
        kernel_run(formula->kernel, cells, &value);
    return value;
}

bool formula_evaluate(const Formula *formula, const Csv *csv, size_t row_number, double *value,
                      Error *error)
{
    for (size_t i = 0; i < formula->source_count; i++)
        if (formula->sources[i] != FORMULA_ROW_NUMBER &&
            !csv_check_cell(csv, formula->sources[i], error))
            return false;
    *value = formula_value(formula, csv->row, row_number);
    return isfinite(*value) || uses_empty_cell(formula, csv->row) ||
           lines_refuse(&csv->lines, error, "--column '%s' is not a finite number here",
                        formula->text);
}
