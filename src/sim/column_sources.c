#include "sim/column_sources.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/array.h"
#include "base/number.h"
#include "table/labels.h"

enum { MAX_LISTING_BYTES = 300 };

#define DEGREE (NUMBER_PI / 180)

static const struct {
    const char *name, *base;
    double factor;
} units[] = {
    {"deg", "rad", DEGREE}, {"degree", "rad", DEGREE}, {"degrees", "rad", DEGREE},
    {"°", "rad", DEGREE},   {"radian", "rad", 1},      {"radians", "rad", 1},
    {"mm", "m", 1e-3},      {"cm", "m", 1e-2},         {"ms", "s", 1e-3},
    {"us", "s", 1e-6},      {"µs", "s", 1e-6},         {"μs", "s", 1e-6},
    {"ns", "s", 1e-9},      {"min", "s", 60},          {"sec", "s", 1},
    {"second", "s", 1},     {"seconds", "s", 1},
};

typedef struct {
    ColumnSources *sources;
    const Model *model;
    const Csv *csv;
    Text *notes;
} Matching;

/* Blanks and signs of multiplication do not count. */
static bool is_same_unit(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, " *.");
        b += strspn(b, " *.");
        if (*a != *b || !*a)
            return *a == *b;
    }
}

double unit_factor(const char *from, const char *to)
{
    if (is_same_unit(from, to))
        return 1;
    const size_t length = strcspn(from, "/");
    for (size_t i = 0; i < ARRAY_LENGTH(units); i++) {
        const size_t base = strlen(units[i].base);
        if (strlen(units[i].name) == length && !strncasecmp(from, units[i].name, length) &&
            !strncmp(to, units[i].base, base) && is_same_unit(from + length, to + base))
            return units[i].factor;
    }
    return 0;
}

static const ColumnSource *source_of(const ColumnSources *sources, size_t column)
{
    for (size_t i = 0; i < sources->count; i++)
        if (sources->sources[i].column == column)
            return &sources->sources[i];
    return NULL;
}

static bool is_used(const ColumnSources *sources, size_t cell)
{
    for (size_t i = 0; i < sources->count; i++) {
        const ColumnSource *source = &sources->sources[i];
        if (source->formula.kernel ? formula_uses(&source->formula, cell) : source->cell == cell)
            return true;
    }
    return false;
}

static bool add_formula(Matching *matching, const char *text, Error *error)
{
    ColumnSources *sources = matching->sources;
    ColumnSource *source = &sources->sources[sources->count++];
    const Formula *formula = &source->formula;
    if (!formula_parse(&source->formula, text, matching->csv, error))
        return false;
    if (!column_find(matching->model, formula->name, &source->column, error))
        return error_prefix(error, "--column '%s': ", text);
    const Label label = column_label(matching->model, source->column);
    if (source_of(sources, source->column) != source)
        return error_set(error, ERROR_INPUT, "--column gives %s twice", label.name);
    if (!formula->is_copy || formula->sources[0] == FORMULA_ROW_NUMBER)
        return true;
    const LabelUnit unit = label_unit(matching->csv->labels[formula->sources[0]]);
    const double factor = unit_factor(unit.text, label.unit);
    if (factor != 0 && factor != 1)
        text_format(matching->notes,
                    "--column converts no units: for %s in %s from %s, write '%s*%s'\n", label.name,
                    label.unit, unit.text, text,
                    factor == DEGREE ? "1deg" : number_text(factor).text);
    return true;
}

static LabelMatch match_of(const Matching *matching, size_t column, size_t cell)
{
    const char *label = matching->csv->labels[cell];
    const LabelMatch match = label_match(label, column_label(matching->model, column).name);
    /* "Time" is a better sign of t than "T" is, which may be a temperature. */
    if (column == 0 && match <= MATCH_ANY_CASE && label_match(label, "time") != MATCH_NONE)
        return MATCH_PART;
    const bool is_clock = column == 0 && matching->csv->readers[cell].holds_stamps;
    return is_clock && match == MATCH_NONE ? MATCH_ANY_CASE : match;
}

static bool add_by_name(Matching *matching, size_t column, LabelMatch quality, Error *error)
{
    ColumnSources *sources = matching->sources;
    const Csv *csv = matching->csv;
    const Label label = column_label(matching->model, column);
    const ColumnSource *found = NULL;
    for (size_t cell = 0; cell < csv->column_count; cell++) {
        if (match_of(matching, column, cell) != quality || is_used(sources, cell))
            continue;
        if (found)
            return error_set(error, ERROR_INPUT,
                             "columns %zu and %zu of %s may both be %s; choose one, as in "
                             "--column '%s=$%zu'",
                             found->cell + 1, cell + 1, csv_name(csv), label.name, label.name,
                             found->cell + 1);
        const LabelUnit unit = label_unit(csv->labels[cell]);
        const double factor = unit_factor(unit.text, label.unit);
        if (factor == 0 && *unit.text && *label.unit)
            text_format(
                matching->notes,
                "%s is in %s, but %s is in %s; it is not converted, which --column can do\n",
                csv->labels[cell], unit.text, label.name, label.unit);
        sources->sources[sources->count] =
            (ColumnSource){.column = column, .cell = cell, .factor = factor == 0 ? 1 : factor};
        found = &sources->sources[sources->count++];
    }
    return true;
}

static int by_column(const void *a, const void *b)
{
    const ColumnSource *first = a, *second = b;
    return (first->column > second->column) - (first->column < second->column);
}

static void list_unused(const Matching *matching, const char *opening, Text *out)
{
    const size_t start = out->length;
    for (size_t cell = 0; cell < matching->csv->column_count; cell++) {
        if (is_used(matching->sources, cell))
            continue;
        if (out->length > start + MAX_LISTING_BYTES) {
            text_append(out, " and more");
            return;
        }
        const char *label = matching->csv->labels[cell];
        text_append(out, out->length > start ? ", " : opening);
        if (*label)
            text_format(out, "%.60s", label);
        else
            text_format(out, "$%zu", cell + 1);
    }
}

static void describe(const Matching *matching)
{
    Text *notes = matching->notes;
    text_format(notes, "%s gives ", csv_name(matching->csv));
    for (size_t i = 0; i < matching->sources->count; i++) {
        const ColumnSource *source = &matching->sources->sources[i];
        const Label label = column_label(matching->model, source->column);
        text_format(notes, "%s%s", i ? ", " : "", label.name);
        if (source->formula.kernel)
            text_format(notes, " from %s", strchr(source->formula.text, '=') + 1);
        else if (strcmp(matching->csv->labels[source->cell], label.name) != 0)
            text_format(notes, " from \"%s\"", matching->csv->labels[source->cell]);
        if (!source->formula.kernel && source->factor != 1)
            text_format(notes, " converted to %s", label.unit);
    }
    list_unused(matching, "; left out: ", notes);
    text_append(notes, "\n");
}

static bool refuse_unmatched(const Matching *matching, Error *error)
{
    const char *file = csv_name(matching->csv);
    Text unused = {0};
    list_unused(matching, " (it has ", &unused);
    text_append(&unused, unused.length ? ")" : "");
    if (source_of(matching->sources, 0))
        error_format(error, ERROR_INPUT,
                     "no column of %s%s is named like one of %s; say which is which, as in "
                     "--column '%s=$2'",
                     file, text_string(&unused), matching->model->description.source.name,
                     column_label(matching->model, 1).name);
    else
        error_format(error, ERROR_INPUT,
                     "%s has no column t or time%s; give one, as in --column 't=$1', or "
                     "--column 't=$0/30' for 30 rows a second",
                     file, text_string(&unused));
    text_free(&unused);
    return false;
}

bool column_sources_match(ColumnSources *sources, const Model *model, const Csv *csv,
                          const char *const *formulas, size_t formula_count, Text *notes,
                          Error *error)
{
    const size_t column_count = columns_of(model).count;
    *sources = (ColumnSources){calloc(column_count + formula_count, sizeof(ColumnSource)), 0};
    if (!sources->sources)
        return error_no_memory(error);
    Matching matching = {sources, model, csv, notes};
    for (size_t i = 0; i < formula_count; i++)
        if (!add_formula(&matching, formulas[i], error))
            return false;
    /* The work counts from the start of its own run, so another's says nothing of this one. */
    const size_t work = columns_of(model).work;
    for (LabelMatch quality = MATCH_WHOLE; quality != MATCH_NONE; quality--)
        for (size_t column = 0; column < column_count; column++)
            if (column != work && !source_of(sources, column) &&
                !add_by_name(&matching, column, quality, error))
                return false;
    if (!source_of(sources, 0) || sources->count == 1)
        return refuse_unmatched(&matching, error);
    qsort(sources->sources, sources->count, sizeof(ColumnSource), by_column);
    describe(&matching);
    return true;
}

void column_sources_free(ColumnSources *sources)
{
    for (size_t i = 0; i < sources->count; i++)
        formula_free(&sources->sources[i].formula);
    free(sources->sources);
    *sources = (ColumnSources){0};
}

bool column_source_read(const ColumnSource *source, const Csv *csv, size_t row_number,
                        double *value, Error *error)
{
    if (source->formula.kernel)
        return formula_evaluate(&source->formula, csv, row_number, value, error);
    /* Dividing by 1000 rounds once, so that 350 ms is the double nearest to 0.35 s. */
    const double cell = csv->row[source->cell];
    *value = source->factor < 1 ? cell / (1 / source->factor) : cell * source->factor;
    return csv_check_cell(csv, source->cell, error);
}
