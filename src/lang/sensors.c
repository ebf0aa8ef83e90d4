/* The columns that a controller's ticks fill in: the sensors, and an observer's estimate. */
#include "base/array.h"
#include "lang/functions.h"
#include "lang/statements.h"

/* Expressions that name it get the reading, and not the exact value. */
static bool add_reading(Builder *builder, Label label, Expr exact)
{
    const size_t index = builder->description->output_count;
    const Value reading = value_scalar(expr_symbol(builder->parser.graph, SYMBOL_OUTPUT, index));
    Output output = {label, exact, .is_reading = true};
    return builder_declare(builder, label, NAME_OUTPUT, index, reading, reading) &&
           BUILDER_APPEND(builder, output, output, MODEL_MAX_PARTS);
}

static bool check_size(Builder *builder, const char *option, Expr size)
{
    double value;
    return !expr_is_constant(builder->parser.graph, size, &value) || value >= 0 ||
           parser_fail(&builder->parser, builder->keyword,
                       "a sensor's %s is a size, so it cannot be negative", option);
}

/* sensor = "sensor" name "=" expression tail, with the options noise and step */
bool statement_sensor(Builder *builder)
{
    static const Context context = {
        "a sensor", USES_DRIVEN_STATE | USES_SOLUTION, {[SYMBOL_OUTPUT] = "write it in the state"}};
    const Context *constant = expression_context(USE_CONSTANT);
    Sensor sensor = {builder->description->output_count, EXPR_ZERO, EXPR_ZERO};
    StatementOption options[] = {{"noise", option_parse_scalar, constant, &sensor.noise, false},
                                 {"step", option_parse_scalar, constant, &sensor.step, false}};
    Label label;
    Expr exact;
    return builder_parse_new_name(builder, BRACKET_IS_INDEX, &label) &&
           parser_expect(&builder->parser, TOKEN_EQUALS, "'=' and a value") &&
           expression_parse_scalar(&builder->parser, &context, &exact) &&
           builder_parse_tail(builder, options, ARRAY_LENGTH(options), &label) &&
           check_size(builder, "noise", sensor.noise) && check_size(builder, "step", sensor.step) &&
           add_reading(builder, label, exact) &&
           BUILDER_APPEND(builder, sensor, sensor, MODEL_MAX_ITEMS);
}

static bool add_estimates(Builder *builder, const Variable *variables, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        Label label = variables[i].label;
        label.description = "estimate";
        if (!(label.name = builder_join(builder, label.name, "_hat")))
            return false;
        if (scope_find(builder->description->scope, label.name))
            return error_set(builder->parser.error, ERROR_INPUT,
                             "--observer needs the name %s for a column, but the model has it",
                             label.name);
        if (!add_reading(builder, label, variables[i].symbol))
            return false;
    }
    return true;
}

bool sensors_add_estimate(Builder *builder)
{
    Description *description = builder->description;
    description->first_estimate = description->output_count;
    if (!description->sensor_count)
        return error_set(
            builder->parser.error, ERROR_INPUT,
            "--observer needs sensors, and %s has none; add a line such as 'sensor "
            "measured = %s, noise = 0.001'",
            description->source.name,
            (description->coordinate_count ? builder->coordinates : builder->states)->label.name);
    return add_estimates(builder, builder->coordinates, description->coordinate_count) &&
           add_estimates(builder, builder->velocities, description->coordinate_count) &&
           add_estimates(builder, builder->states, builder->state_count);
}
