/* Statements that introduce a name. */
#include <math.h>
#include <string.h>

#include "base/array.h"
#include "base/number.h"
#include "expr/calculus.h"
#include "lang/functions.h"
#include "lang/rotation.h"
#include "lang/statements.h"

/* head = name "=" */
static bool parse_head(Builder *builder, Label *label)
{
    return builder_parse_new_name(builder, BRACKET_IS_INDEX, label) &&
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

/* Whether a definition that has been parsed, from its name on, gives a number of degrees alone. */
static bool is_in_degrees(const Token *name)
{
    const Token *value = name;
    while (value->kind != TOKEN_EQUALS)
        value++;
    value += value[1].kind == TOKEN_MINUS ? 2 : 1;
    if (value->kind != TOKEN_NUMBER || !(strstr(value->text, "deg") || strstr(value->text, "°")))
        return false;
    const TokenKind next = value[1].kind;
    return next == TOKEN_END || next == TOKEN_COMMA || next == TOKEN_UNIT || next == TOKEN_STRING;
}

/* param = "param" definition, with the options above, min and max */
bool statement_param(Builder *builder)
{
    const Token *name = builder->parser.token;
    Parameter parameter = {0};
    StatementOption options[] = {constant_option("above", &parameter.above),
                                 constant_option("min", &parameter.min),
                                 constant_option("max", &parameter.max)};
    if (!parse_definition(builder, USE_CONSTANT, options, ARRAY_LENGTH(options), &parameter.label,
                          &parameter.value))
        return false;
    parameter.in_degrees = is_in_degrees(name);
    return declare_symbol(builder, parameter.label, NAME_PARAMETER, SYMBOL_PARAMETER,
                          builder->description->parameter_count) &&
           BUILDER_APPEND(builder, parameter, parameter, MODEL_MAX_ITEMS);
}

/* The value of a count, from a setting such as N=8. */
static bool read_count_setting(Builder *builder, Parameter *count)
{
    Parser *parser = &builder->parser;
    const char *name = count->label.name;
    const char *text =
        description_find_setting(name, builder->source->settings, builder->source->setting_count);
    if (!text)
        return true;
    count->count_text = arena_copy_string(&builder->description->arena, text);
    if (!count->count_text)
        return error_no_memory(parser->error);
    return description_parse_expression(builder->description, parser->graph, text, USE_CONSTANT,
                                        &count->value, parser->error) ||
           error_prefix(parser->error, "%s=%.200s: ", name, text);
}

/* count = "count" definition, with the options min and max */
bool statement_count(Builder *builder)
{
    Parser *parser = &builder->parser;
    const Token *at = parser->token;
    Parameter count = {.min = EXPR_ZERO, .is_count = true};
    StatementOption options[] = {constant_option("min", &count.min),
                                 constant_option("max", &count.max)};
    if (!parse_definition(builder, USE_CONSTANT, options, ARRAY_LENGTH(options), &count.label,
                          &count.value) ||
        !read_count_setting(builder, &count))
        return false;
    const double value = expr_evaluate(parser->graph, count.value, NULL);
    const double min = expr_evaluate(parser->graph, count.min, NULL);
    const double max = count.max ? expr_evaluate(parser->graph, count.max, NULL) : INFINITY;
    const char *name = count.label.name;
    if (isnan(value + min) || isnan(max))
        return parser_fail(parser, at,
                           "the count '%s' may use numbers and earlier counts, but no parameter",
                           name);
    if (value != floor(value) || value < min || value > max) {
        error_format(parser->error, ERROR_INPUT, "%s must be a whole number from %s%s%s, not %s",
                     name, number_text(min).text, count.max ? " to " : "",
                     count.max ? number_text(max).text : "", number_text(value).text);
        const Error fault = *parser->error;
        return count.count_text ? error_prefix(parser->error, "%s=%.200s: ", name, count.count_text)
                                : parser_fail(parser, at, "%s", fault.message);
    }
    const Value constant = value_scalar(count.value);
    return builder_declare(builder, count.label, NAME_PARAMETER,
                           builder->description->parameter_count, constant, constant) &&
           BUILDER_APPEND(builder, parameter, count, MODEL_MAX_ITEMS);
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
    return builder_check_free(builder, at, label.name) &&
           declare_symbol(builder, label, NAME_VELOCITY, SYMBOL_VELOCITY, index);
}

/* A unit is only a label, so `30 [deg]` would quietly be 30 radians. */
static bool check_radians(const Builder *builder, const Token *name, const Variable *angle)
{
    const Token *value = name + (name[1].kind == TOKEN_UNIT ? 3 : 2);
    value += value->kind == TOKEN_MINUS;
    bool in_degrees = !strncmp(angle->label.unit, "deg", 3) || !strcmp(angle->label.unit, "°");
    double number;
    if (in_degrees && value[1].kind == TOKEN_UNIT && number_parse(value->text, &number) &&
        number != 0)
        return parser_fail(&builder->parser, value,
                           "angles are in radians, and a unit is only a label; write %sdeg",
                           value->text);
    return true;
}

static bool add_coordinate(Builder *builder, const Token *at, Variable coordinate)
{
    Description *description = builder->description;
    const size_t index = description->coordinate_count;
    if (!builder_check_limit(builder, index, MODEL_MAX_COORDINATES, "coordinates"))
        return false;
    coordinate.symbol = expr_symbol(description->graph, SYMBOL_COORDINATE, index);
    builder->coordinates[index] = coordinate;
    description->forces[index] = EXPR_ZERO;
    description->coordinate_count++;
    return declare_symbol(builder, coordinate.label, NAME_COORDINATE, SYMBOL_COORDINATE, index) &&
           declare_velocity(builder, at, index);
}

/* coordinate = ("coord" | "angle") definition */
static bool parse_coordinate(Builder *builder, bool is_angle)
{
    const Token *name = builder->parser.token;
    Variable coordinate = {.is_angle = is_angle};
    if (!parse_definition(builder, USE_CONSTANT, NULL, 0, &coordinate.label, &coordinate.start) ||
        (is_angle && !check_radians(builder, name, &coordinate)))
        return false;
    if (is_angle && !*coordinate.label.unit)
        coordinate.label.unit = "rad";
    return add_coordinate(builder, name, coordinate);
}

bool statement_coord(Builder *builder)
{
    return parse_coordinate(builder, false);
}

bool statement_angle(Builder *builder)
{
    return parse_coordinate(builder, true);
}

/* Half the excess of the squared length, so that its gradient is a unit vector. */
static bool add_unit_length(Builder *builder, Label label, const Expr quaternion[4])
{
    Graph *graph = builder->parser.graph;
    const Expr excess =
        expr_sub(graph, expr_add_dot(graph, EXPR_ZERO, quaternion, quaternion, 4), EXPR_ONE);
    Constraint constraint = {label, expr_mul(graph, expr_constant(graph, 0.5), excess),
                             .is_unit_length = true};
    constraint.label.name = builder_join(builder, "unit length of ", label.name);
    return constraint.label.name &&
           BUILDER_APPEND(builder, constraint, constraint, MODEL_MAX_PARTS);
}

static bool label_parts(Builder *builder, Orientation *orientation)
{
    static const char *const endings[ORIENTATION_PARTS] = {".roll", ".pitch", ".yaw",
                                                           ").x",   ").y",    ").z"};
    const Label *owner = &orientation->label;
    const char *spin = builder_join(builder, "spin(", owner->name);
    for (size_t i = 0; spin && i < ORIENTATION_PARTS; i++) {
        const bool is_angle = i < ORIENTATION_ANGLES;
        const char *name = builder_join(builder, is_angle ? owner->name : spin, endings[i]);
        if (!name)
            return false;
        orientation->parts[i] =
            (Label){name, is_angle ? "rad" : "rad/s",
                    is_angle ? owner->description : "in its own axes", owner->position};
    }
    return spin != NULL;
}

/* orientation = "orientation" head expression tail */
bool statement_orientation(Builder *builder)
{
    Parser *parser = &builder->parser;
    const Description *description = builder->description;
    const Token *at = parser->token;
    Orientation orientation = {.coordinate = description->coordinate_count,
                               .constraint = description->constraint_count};
    Label *label = &orientation.label;
    Value start;
    if (!parse_head(builder, label) ||
        !expression_parse_rotation(parser, expression_context(USE_CONSTANT), &start) ||
        !builder_parse_tail(builder, NULL, 0, label))
        return false;
    Expr quaternion[4], rate[4];
    for (size_t i = 0; i < 4; i++) {
        const char *name = builder_join(builder, label->name, (char[]){'_', "wxyz"[i], '\0'});
        const Variable coordinate = {{name, "", "", label->position}, .start = start.quaternion[i]};
        if (!name || !builder_check_free(builder, at, name) ||
            !add_coordinate(builder, at, coordinate))
            return false;
        quaternion[i] = builder->coordinates[orientation.coordinate + i].symbol;
        rate[i] = builder->velocities[orientation.coordinate + i].symbol;
    }
    const Value value = rotation_of_quaternion(parser->graph, quaternion, rate);
    orientation.rotation = value;
    return label_parts(builder, &orientation) && add_unit_length(builder, *label, quaternion) &&
           builder_declare(builder, *label, NAME_ORIENTATION, orientation.coordinate, value,
                           value) &&
           BUILDER_APPEND(builder, orientation, orientation, MODEL_MAX_COORDINATES);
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
    builder->description->scope->state_rates[index] = expr_symbol(graph, SYMBOL_AUXILIARY, 0);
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

/* arguments = "(" NAME {"," NAME} ")" */
static bool parse_arguments(Builder *builder, LetFunction *function)
{
    Parser *parser = &builder->parser;
    parser_advance(parser);
    do {
        const Token *name = parser->token;
        if (!parser_expect(parser, TOKEN_NAME, "an argument's name") ||
            !builder_check_limit(builder, function->argument_count, LET_MAX_ARGUMENTS, "arguments"))
            return false;
        for (size_t i = 0; i < function->argument_count; i++)
            if (!strcmp(function->arguments[i], name->content))
                return parser_fail(parser, name, "two arguments are called '%s'", name->content);
        function->arguments[function->argument_count] = builder_join(builder, name->content, "");
        if (!function->arguments[function->argument_count++])
            return false;
    } while (parser_accept(parser, TOKEN_COMMA));
    return parser_expect(parser, TOKEN_CLOSE, "')'");
}

/* Copies the parser's locals, in their order, to outlast their loops. */
static const Local *keep_locals(Builder *builder)
{
    Arena *arena = &builder->description->arena;
    const Local *first = NULL, **link = &first;
    for (const Local *local = builder->parser.locals; local; local = local->outer) {
        Local *copy = arena_duplicate(arena, local, 1, sizeof *local);
        if (!copy)
            return NULL;
        copy->text = arena_copy_string(arena, local->text);
        *link = copy;
        link = &copy->outer;
    }
    return first;
}

/* function = arguments "=" expression tail */
static bool parse_function(Builder *builder, Label label)
{
    Parser *parser = &builder->parser;
    Description *description = builder->description;
    LetFunction *function = ARENA_NEW(&description->arena, LetFunction, 1);
    if (!function)
        return error_no_memory(parser->error);
    if (!parse_arguments(builder, function) ||
        !parser_expect(parser, TOKEN_EQUALS, "'=' and a value"))
        return false;
    if (parser->token->kind == TOKEN_END)
        return parser_expect(parser, TOKEN_NUMBER, "a value");
    function->body = parser->token->source;
    function->position = parser->token->position;
    function->locals = keep_locals(builder);
    const Name name = {label.name, label.position, NAME_FUNCTION, .function = function};
    return (scope_add(description->scope, &description->arena, name) &&
            !description->arena.failed) ||
           error_no_memory(parser->error);
}

/* let = "let" name (function | "=" expression tail) */
bool statement_let(Builder *builder)
{
    static const Context context = {"a let", USES_ANYTHING, {NULL}};
    Parser *parser = &builder->parser;
    Let let;
    if (!builder_check_limit(builder, builder->let_count++, MODEL_MAX_LETS, "lets") ||
        !builder_parse_new_name(builder, BRACKET_IS_INDEX, &let.label))
        return false;
    if (parser->token->kind == TOKEN_OPEN)
        return parse_function(builder, let.label);
    if (!parser_expect(parser, TOKEN_EQUALS, "'=' and a value"))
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
           (let.value.size == ROTATION_SIZE || BUILDER_APPEND(builder, let, let, MODEL_MAX_LETS));
}

bool statement_add_output(Builder *builder, Label label, Expr value)
{
    size_t index = builder->description->output_count;
    Output output = {label, value, .is_reading = false};
    unsigned usage = usage_of(&builder->parser, value_scalar(value));
    Expr drawn =
        usage & USES_SOLUTION ? expr_symbol(builder->parser.graph, SYMBOL_OUTPUT, index) : value;
    return builder_declare(builder, label, NAME_OUTPUT, index, value_scalar(value),
                           value_scalar(drawn)) &&
           BUILDER_APPEND(builder, output, output, MODEL_MAX_PARTS);
}

/* output = "output" definition */
bool statement_output(Builder *builder)
{
    Label label;
    Expr value;
    return parse_definition(builder, USE_COLUMN, NULL, 0, &label, &value) &&
           statement_add_output(builder, label, value);
}
