#include "tui/section.h"

#include <math.h>

#include "expr/calculus.h"
#include "sim/columns.h"
#include "study/drive_period.h"
#include "tui/numerals.h"

/* Three whole swings, since an irregular motion may keep to one side for a while. */
enum { TURNS_TO_JUDGE = 6 };

void section_free(Section *section)
{
    text_free(&section->typed);
    text_free(&section->refused);
    text_free(&section->expression);
    text_free(&section->words);
    *section = (Section){0};
}

/* The coordinates from the last to the first, angles before the others, and then the same for the
 * first-order states. The charts begin with the first, which the section then leaves free. */
static size_t variable_in_turn(const Description *description, size_t turn)
{
    const size_t coordinates = description->coordinate_count;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = coordinates; i-- > 0;) {
            if (description->variables[i].is_angle == (pass == 0) && turn-- == 0)
                return i;
        }
    }
    return description->variable_count - 1 - turn;
}

static void describe_crossing(Section *section, const Model *model)
{
    const Quantity quantity =
        quantity_of_column(model, columns_of(model).state + section->variable);
    const double level = section->level * quantity.scale;
    const int digits = 9;
    text_format(&section->expression, "%s%s", quantity.is_angle ? "wrap(" : "", quantity.name);
    if (level != 0)
        text_format(&section->expression, " %c %s%s", level > 0 ? '-' : '+',
                    number_rounded(fabs(level), digits).text, quantity.is_angle ? "deg" : "");
    text_append(&section->expression, quantity.is_angle ? ")" : "");
    text_format(&section->words, "at %s = %s%s", quantity.name, number_rounded(level, digits).text,
                quantity.is_angle && level != 0 ? "deg" : "");
}

static size_t only_variable_in(const Description *description, const char *text)
{
    size_t only = SECTION_NO_VARIABLE, count = 0;
    Graph *graph = graph_fork(description->graph);
    Expr expr;
    Error ignored;
    if (graph &&
        description_parse_expression(description, graph, text, USE_INPUT, &expr, &ignored)) {
        for (size_t i = 0; i < description->variable_count && count < 2; i++) {
            if (expr_depends_on(graph, expr, description->variables[i].symbol)) {
                only = i;
                count++;
            }
        }
    }
    graph_destroy(graph);
    return count == 1 ? only : SECTION_NO_VARIABLE;
}

void section_settle(Section *section, const Setup *setup)
{
    const Description *description = &setup->model->description;
    const size_t before = section->variable;
    section->period = drive_period(setup);
    const size_t drives = section->period > 0;
    const size_t turn =
        section->choice % (drives + description->variable_count - description->coordinate_count);
    const bool is_typed = section->typed.length > 0;
    section->variable = is_typed || turn < drives ? SECTION_NO_VARIABLE
                                                  : variable_in_turn(description, turn - drives);
    section->fixed =
        is_typed ? only_variable_in(description, section->typed.data) : section->variable;
    if (section->variable != before)
        section->level = 0;
    section->swings = (Swings){.low = INFINITY, .high = -INFINITY, .latest = NAN};
    section->is_watched = false;
    text_clear(&section->expression);
    text_clear(&section->words);
    if (is_typed) {
        text_append(&section->expression, section->typed.data);
        text_format(&section->words, "at %s = 0", section->typed.data);
    } else if (turn < drives) {
        text_format(&section->expression, "sin(2*pi*t/%s)", number_text(section->period).text);
        text_format(&section->words, "every %s s", number_rounded(section->period, 4).text);
    } else {
        describe_crossing(section, setup->model);
    }
}

bool section_is_worthwhile(const Section *section, const Model *model)
{
    return section->period > 0 || model->description.variable_count > 2 || section->choice > 0 ||
           section->typed.length > 0;
}

bool section_seek_level(Section *section, const Model *model, const double *row)
{
    if (section->variable == SECTION_NO_VARIABLE)
        return false;
    Swings *swings = &section->swings;
    const size_t column = columns_of(model).state + section->variable;
    const double value = row[column], rounding = 1e-9;
    const int direction = (value > swings->latest) - (value < swings->latest);
    swings->turns += direction * swings->direction < 0 && swings->turns < TURNS_TO_JUDGE;
    swings->direction = direction ? direction : swings->direction;
    swings->latest = value;
    swings->low = fmin(swings->low, value);
    swings->high = fmax(swings->high, value);
    const double span = swings->high - swings->low;
    if (swings->turns < TURNS_TO_JUDGE || !(span > rounding * fabs(value)))
        return false;
    const double scale = quantity_of_column(model, column).scale;
    const double step = pow(10, floor(log10(scale * span / 4))) / scale;
    section->level = step * round((swings->low + span / 2) / step) + 0.0;
    return true;
}
