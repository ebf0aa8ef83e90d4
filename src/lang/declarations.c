/* Statements that introduce a name. */
#include <string.h>

#include "base/array.h"
#include "base/number.h"
#include "lang/functions.h"
#include "lang/statements.h"

/* head = NAME "=" */
static bool parse_head(Builder *builder, Label *label)
{
    return builder_parse_new_name(builder, label) &&
           parser_expect(&builder->parser, TOKEN_EQUALS, "'=' and a value");
}

/* definition = head expression tail */
static bool parse_definition(Builder *builder, ExpressionUse use, StatementOption *options,
                             size_t count, Label *label, Expr *value)
{
    return parse_head(builder, label) &&
           expression_parse_scalar(&builder->parser, expression_context(use), value) &&
           builder_parse_tail(builder, options, count, label);
}

static bool declare_symbol(Builder *builder, Label label, NameKind kind, SymbolKind symbol_kind,
                           size_t index)
{
    Value symbol = value_scalar(expr_symbol(builder->parser.graph, symbol_kind, index));
    return builder_declare(builder, label, kind, index, symbol, symbol);
}

static StatementOption constant_option(const char *name, Expr *target)
{
    return (StatementOption){name, option_parse_scalar, expression_context(USE_CONSTANT), target,
                             false};
}

/* param = "param" definition, with the options above, min and max */
bool statement_param(Builder *builder)
{
    Parameter parameter = {0};
    StatementOption options[] = {constant_option("above", &parameter.above),
                                 constant_option("min", &parameter.min),
                                 constant_option("max", &parameter.max)};
    return parse_definition(builder, USE_CONSTANT, options, ARRAY_LENGTH(options), &parameter.label,
                            &parameter.value) &&
           declare_symbol(builder, parameter.label, NAME_PARAMETER, SYMBOL_PARAMETER,
                          builder->description->parameter_count) &&
           BUILDER_APPEND(builder, parameter, parameter, MODEL_MAX_ITEMS);
}

static bool declare_velocity(Builder *builder, const Token *at, size_t index)
{
    Description *description = builder->description;
    const Variable *coordinate = &builder->coordinates[index];
    Variable *velocity = &builder->velocities[index];
    Label label = coordinate->label;
    label.name = builder_join(builder, label.name, "_dot");
    label.unit = builder_join(builder, label.unit, *label.unit ? "/s" : "");
    label.description = "";
    if (!label.name || !label.unit)
        return false;
    *velocity =
        (Variable){label, .symbol = expr_symbol(description->graph, SYMBOL_VELOCITY, index)};
    scope_set_rate(description->scope, coordinate->symbol, velocity->symbol);
    scope_set_rate(description->scope, velocity->symbol,
                   expr_symbol(description->graph, SYMBOL_ACCELERATION, index));
    return builder_check_free(builder, at, label.name) &&
           declare_symbol(builder, label, NAME_VELOCITY, SYMBOL_VELOCITY, index);
}

/* A unit is only a label, so `30 [deg]` would quietly be 30 radians. */
static bool check_radians(const Builder *builder, const Token *name, const Variable *angle)
{
    const Token *value = name + 2 + (name[2].kind == TOKEN_MINUS);
    bool in_degrees = !strncmp(angle->label.unit, "deg", 3) || !strcmp(angle->label.unit, "°");
    double number;
    if (in_degrees && value[1].kind == TOKEN_UNIT && number_parse(value->text, &number) &&
        number != 0)
        return parser_fail(&builder->parser, value,
                           "angles are in radians, and a unit is only a label; write %sdeg",
                           value->text);
    return true;
}

/* coordinate = ("coord" | "angle") definition */
static bool parse_coordinate(Builder *builder, bool is_angle)
{
    Description *description = builder->description;
    const Token *name = builder->parser.token;
    size_t index = description->coordinate_count;
    Variable coordinate = {.is_angle = is_angle};
    if (!builder_check_limit(builder, index, MODEL_MAX_COORDINATES, "coordinates") ||
        !parse_definition(builder, USE_CONSTANT, NULL, 0, &coordinate.label, &coordinate.start) ||
        (is_angle && !check_radians(builder, name, &coordinate)))
        return false;
    if (is_angle && !*coordinate.label.unit)
        coordinate.label.unit = "rad";
    coordinate.symbol = expr_symbol(description->graph, SYMBOL_COORDINATE, index);
    builder->coordinates[index] = coordinate;
    description->forces[index] = EXPR_ZERO;
    description->coordinate_count++;
    return declare_symbol(builder, coordinate.label, NAME_COORDINATE, SYMBOL_COORDINATE, index) &&
           declare_velocity(builder, name, index);
}

bool statement_coord(Builder *builder)
{
    return parse_coordinate(builder, false);
}

bool statement_angle(Builder *builder)
{
    return parse_coordinate(builder, true);
}

/* state = "state" definition */
bool statement_state(Builder *builder)
{
    Graph *graph = builder->parser.graph;
    size_t index = builder->state_count;
    Variable state = {0};
    if (!builder_check_limit(builder, index, MODEL_MAX_STATES, "first-order states") ||
        !parse_definition(builder, USE_CONSTANT, NULL, 0, &state.label, &state.start))
        return false;
    state.symbol = expr_symbol(graph, SYMBOL_STATE, index);
    builder->states[builder->state_count++] = state;
    /* A marker, by which a prime that comes before the `rate` line is caught. */
    scope_set_rate(builder->description->scope, state.symbol,
                   expr_symbol(graph, SYMBOL_AUXILIARY, 0));
    return declare_symbol(builder, state.label, NAME_STATE, SYMBOL_STATE, index);
}

/* input = "input" definition, with the option limit */
bool statement_input(Builder *builder)
{
    Input input = {0};
    StatementOption limit = constant_option("limit", &input.limit);
    if (!parse_definition(builder, USE_INPUT, &limit, 1, &input.label, &input.value))
        return false;
    double value;
    if (limit.given && expr_is_constant(builder->parser.graph, input.limit, &value) && value < 0)
        return parser_fail(&builder->parser, builder->keyword,
                           "a limit is a size, so it cannot be negative");
    return declare_symbol(builder, input.label, NAME_INPUT, SYMBOL_INPUT,
                          builder->description->input_count) &&
           BUILDER_APPEND(builder, input, input, MODEL_MAX_ITEMS);
}

/* let = "let" head expression tail */
bool statement_let(Builder *builder)
{
    static const Context context = {"a let", USES_ANYTHING, {NULL}};
    Parser *parser = &builder->parser;
    Let let;
    if (!parse_head(builder, &let.label))
        return false;
    const Token *start = parser->token;
    if (!expression_parse(parser, &context, &let.value))
        return false;

    Value drawn = let.value;
    if (usage_of(parser, let.value) & USES_SOLUTION) {
        const Token *end = parser->token;
        parser->token = start;
        parser->drawing = true;
        /* What cannot be read from a row is refused if it is ever drawn. */
        if (!expression_parse(parser, &context, &drawn))
            drawn = let.value;
        parser->drawing = false;
        parser->token = end;
    }
    return builder_parse_tail(builder, NULL, 0, &let.label) &&
           builder_declare(builder, let.label, NAME_LET, builder->description->let_count, let.value,
                           drawn) &&
           BUILDER_APPEND(builder, let, let, MODEL_MAX_LETS);
}

bool statement_add_output(Builder *builder, Label label, Expr value)
{
    size_t index = builder->description->output_count;
    Output output = {label, value};
    unsigned usage = usage_of(&builder->parser, value_scalar(value));
    Expr drawn =
        usage & USES_SOLUTION ? expr_symbol(builder->parser.graph, SYMBOL_OUTPUT, index) : value;
    return builder_declare(builder, label, NAME_OUTPUT, index, value_scalar(value),
                           value_scalar(drawn)) &&
           BUILDER_APPEND(builder, output, output, MODEL_MAX_ITEMS);
}

/* output = "output" definition */
bool statement_output(Builder *builder)
{
    Label label;
    Expr value;
    return parse_definition(builder, USE_COLUMN, NULL, 0, &label, &value) &&
           statement_add_output(builder, label, value);
}
