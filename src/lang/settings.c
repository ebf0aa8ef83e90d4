/* Statements that present the model, and say how it starts and is controlled. */
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "expr/calculus.h"
#include "lang/functions.h"
#include "lang/rotation.h"
#include "lang/statements.h"

enum { VARIABLE_KINDS = 1u << NAME_COORDINATE | 1u << NAME_VELOCITY | 1u << NAME_STATE };

/* caption = ("title" | "topic" | "try") STRING */
static bool parse_caption(Builder *builder, const char *what, const char **caption)
{
    Parser *parser = &builder->parser;
    const Token *text = parser->token;
    if (*caption)
        return parser_fail(parser, builder->keyword, "the model already has %s", what);
    char wanted[64];
    snprintf(wanted, sizeof wanted, "%s in \"double quotes\"", what);
    if (!parser_expect(parser, TOKEN_STRING, wanted))
        return false;
    *caption = arena_copy_string(&builder->description->arena, text->content);
    if (!*caption)
        return error_no_memory(parser->error);
    return parser_expect(parser, TOKEN_END, "the end of the line");
}

bool statement_title(Builder *builder)
{
    return parse_caption(builder, "a title", &builder->description->title);
}

bool statement_topic(Builder *builder)
{
    return parse_caption(builder, "a topic", &builder->description->topic);
}

bool statement_try(Builder *builder)
{
    return parse_caption(builder, "a suggestion", &builder->description->suggestion);
}

/* assignment = "=" expression, for something that may be given once */
static bool parse_assignment(Builder *builder, const Token *at, const Name *name,
                             const Context *context, Expr *value)
{
    Parser *parser = &builder->parser;
    if (*value)
        return parser_fail(parser, at, "'%s' already has a '%s'", name->text,
                           builder->keyword->content);
    return parser_expect(parser, TOKEN_EQUALS, "'='") &&
           expression_parse_scalar(parser, context, value);
}

static bool accept_another(Parser *parser)
{
    return parser->token->kind == TOKEN_COMMA && parser->token[1].kind == TOKEN_NAME &&
           parser_advance(parser);
}

static bool names_spin(const Token *token)
{
    return token->kind == TOKEN_NAME && !strcmp(token->content, "spin") &&
           token[1].kind == TOKEN_OPEN;
}

/* spin-assignment = "spin" "(" target ")" "=" expression
 * It gives the four velocities, at the attitude that the start or the goal has by then. */
static bool parse_spin_assignment(Builder *builder, bool is_goal)
{
    Parser *parser = &builder->parser;
    const Token *at = parser->token += 2;
    const Name *name = builder_parse_target(builder, 1u << NAME_ORIENTATION, "an orientation");
    if (!name || !parser_expect(parser, TOKEN_CLOSE, "')'") ||
        !parser_expect(parser, TOKEN_EQUALS, "'='"))
        return false;
    const Token *start = parser->token;
    Value spin;
    if (!expression_parse(parser, expression_context(USE_CONSTANT), &spin))
        return false;
    if (spin.size != 3)
        return parser_fail(parser, start,
                           "a spin is a vector of 3 components, in the body's own axes");
    Expr quaternion[4], rate[4];
    for (size_t i = 0; i < 4; i++) {
        const Variable *coordinate = &builder->coordinates[name->index + i];
        quaternion[i] = !is_goal           ? coordinate->start
                        : coordinate->goal ? coordinate->goal
                        : i                ? EXPR_ZERO
                                           : EXPR_ONE;
    }
    quaternion_rate(parser->graph, quaternion, spin.component, rate);
    for (size_t i = 0; i < 4; i++) {
        Variable *velocity = &builder->velocities[name->index + i];
        Expr *value = is_goal ? &velocity->goal : &velocity->start;
        if (*value)
            return parser_fail(parser, at, "spin(%s) already has a '%s'", name->text,
                               builder->keyword->content);
        *value = rate[i];
    }
    return true;
}

/* start-item = target assignment | spin-assignment */
static bool parse_start_item(Builder *builder)
{
    const Token *at = builder->parser.token;
    if (names_spin(at))
        return parse_spin_assignment(builder, false);
    const Name *name = builder_parse_target(builder, VARIABLE_KINDS | 1u << NAME_ORIENTATION,
                                            "a velocity, such as x'");
    if (!name)
        return false;
    if (name->kind != NAME_VELOCITY)
        return parser_fail(&builder->parser, at,
                           "'%s' gets its start value where it is declared, on line %u; "
                           "'start' is for a velocity, as in %s",
                           name->text, name->position.line,
                           name->kind == NAME_ORIENTATION ? "start spin(R) = (0, 0, 1)"
                                                          : "start x' = 1");
    return parse_assignment(builder, at, name, expression_context(USE_CONSTANT),
                            &builder_variable(builder, name)->start);
}

/* start = "start" start-item {"," start-item} tail */
bool statement_start(Builder *builder)
{
    do {
        if (!parse_start_item(builder))
            return false;
    } while (accept_another(&builder->parser));
    return builder_parse_tail(builder, NULL, 0, NULL);
}

static bool parse_goal_attitude(Builder *builder, const Token *at, const Name *name)
{
    Parser *parser = &builder->parser;
    Value attitude;
    if (!parser_expect(parser, TOKEN_EQUALS, "'='") ||
        !expression_parse_rotation(parser, expression_context(USE_CONSTANT), &attitude))
        return false;
    if (builder->velocities[name->index].goal)
        return parser_fail(parser, at, "give the goal of '%s' before that of its spin", name->text);
    for (size_t i = 0; i < 4; i++) {
        Expr *goal = &builder->coordinates[name->index + i].goal;
        if (*goal)
            return parser_fail(parser, at, "'%s' already has a 'goal'", name->text);
        *goal = attitude.quaternion[i];
    }
    return true;
}

/* goal-item = target assignment | spin-assignment */
static bool parse_goal_item(Builder *builder)
{
    const Token *at = builder->parser.token;
    if (names_spin(at))
        return parse_spin_assignment(builder, true);
    const Name *name = builder_parse_target(builder, VARIABLE_KINDS | 1u << NAME_ORIENTATION,
                                            "a coordinate, a velocity or a state");
    if (!name)
        return false;
    if (name->kind == NAME_ORIENTATION)
        return parse_goal_attitude(builder, at, name);
    return parse_assignment(builder, at, name, expression_context(USE_CONSTANT),
                            &builder_variable(builder, name)->goal);
}

/* goal = "goal" goal-item {"," goal-item} tail */
bool statement_goal(Builder *builder)
{
    builder->description->has_goal = true;
    do {
        if (!parse_goal_item(builder))
            return false;
    } while (accept_another(&builder->parser));
    return builder_parse_tail(builder, NULL, 0, NULL);
}

/* pump = "pump" target assignment tail */
bool statement_pump(Builder *builder)
{
    static const Context context = {"a pump", USES_STATE | USES(SYMBOL_MEASURE), {NULL}};
    const Token *at = builder->parser.token;
    const Name *name = builder_parse_target(builder, 1u << NAME_INPUT, "an input");
    if (!name)
        return false;
    Graph *graph = builder->parser.graph;
    Expr *pump = &builder->description->inputs[name->index].pump;
    if (!parse_assignment(builder, at, name, &context, pump))
        return false;
    bool uses_work =
        expr_depends_on(graph, *pump, expr_symbol(graph, SYMBOL_MEASURE, MEASURE_WORK));
    if (!graph_check(graph, builder->parser.error))
        return false;
    if (uses_work)
        return parser_fail(&builder->parser, at, "a pump cannot depend on the work; use 'energy'");
    return builder_parse_tail(builder, NULL, 0, NULL);
}

/* setting = target "=" expression
 * It is checked here and kept as text, to be applied like one from the command line. */
static bool parse_setting(Builder *builder, Preset *preset)
{
    Parser *parser = &builder->parser;
    Arena *arena = &builder->description->arena;
    const Token *at = parser->token;
    if (names_spin(at))
        return parser_fail(
            parser, at, "a preset sets scalars; write the start spin in parameters, and set those");
    const Name *name =
        builder_parse_target(builder, VARIABLE_KINDS | 1u << NAME_PARAMETER | 1u << NAME_INPUT,
                             "a parameter, a start value or an input");
    if (!name || !parser_expect(parser, TOKEN_EQUALS, "'='"))
        return false;
    size_t length = strlen(name->text);
    for (size_t i = 0; i < preset->setting_count; i++)
        if (!strncmp(preset->settings[i], name->text, length) && preset->settings[i][length] == '=')
            return parser_fail(parser, at, "this preset sets '%s' twice", name->text);

    const Token *start = parser->token;
    ExpressionUse use = name->kind == NAME_INPUT ? USE_INPUT : USE_CONSTANT;
    Expr unused;
    if (!expression_parse_scalar(parser, expression_context(use), &unused))
        return false;
    const char *value = parser_copy_text(parser, start, arena);
    const char *setting = value ? arena_format(arena, "%s=%s", name->text, value) : NULL;
    if (!setting)
        return error_no_memory(parser->error);
    preset->settings =
        (const char **)builder_append(builder, (void *)preset->settings, &preset->setting_count,
                                      (const void *)&setting, sizeof setting);
    return preset->settings != NULL;
}

/* preset-name = NAME {"-" (NAME | NUMBER)}, with no spaces */
static bool parse_preset_name(Builder *builder, Label *label)
{
    Parser *parser = &builder->parser;
    Description *description = builder->description;
    const Token *first = parser->token;
    if (!parser_expect(parser, TOKEN_NAME, "the preset's name"))
        return false;
    while (!parser->token->after_space &&
           (parser_accept(parser, TOKEN_MINUS) || parser_accept(parser, TOKEN_NAME) ||
            parser_accept(parser, TOKEN_NUMBER)))
        continue;
    label->name = parser_copy_text(parser, first, &description->arena);
    if (!label->name)
        return error_no_memory(parser->error);
    if (strlen(label->name) > MODEL_MAX_NAME_BYTES)
        return parser_fail(parser, first, "this name is over the limit of %d bytes",
                           MODEL_MAX_NAME_BYTES);
    for (size_t i = 0; i < description->preset_count; i++)
        if (!strcmp(description->presets[i].label.name, label->name))
            return parser_fail(parser, first, "the preset '%s' is already defined, on line %u",
                               label->name, description->presets[i].label.position.line);
    return true;
}

/* preset = "preset" preset-name {"," setting} tail */
bool statement_preset(Builder *builder)
{
    Preset preset = {.label = builder_blank_label(builder)};
    if (!parse_preset_name(builder, &preset.label))
        return false;
    while (accept_another(&builder->parser))
        if (!parse_setting(builder, &preset))
            return false;
    return builder_parse_tail(builder, NULL, 0, &preset.label) &&
           BUILDER_APPEND(builder, preset, preset, MODEL_MAX_ITEMS);
}
