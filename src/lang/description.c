#include "lang/description.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lang/encoding.h"
#include "lang/statements.h"

static const char *const *copy_lines(Arena *arena, const char *const *lines, size_t count)
{
    const char **copies = ARENA_NEW(arena, const char *, count);
    for (size_t i = 0; copies && i < count; i++)
        copies[i] = encoding_decode_line(arena, lines[i], strlen(lines[i]));
    return copies;
}

static bool copy_source(Description *description, const ModelSource *source, Error *error)
{
    Arena *arena = &description->arena;
    ModelSource *copy = &description->source;
    const char *name = source->name ? source->name : "model";
    *copy = *source;
    copy->settings = NULL;
    copy->setting_count = 0;
    copy->name = encoding_decode_line(arena, name, strlen(name));
    copy->path = source->path ? arena_copy_string(arena, source->path) : NULL;
    copy->parameters = copy_lines(arena, source->parameters, source->parameter_count);
    copy->outputs = copy_lines(arena, source->outputs, source->output_count);
    if (source->length <= MODEL_MAX_BYTES)
        copy->text = encoding_decode(arena, source->text, source->length);
    if (arena->failed)
        return error_no_memory(error);
    /* The decoded text is what a trace keeps, so it too must be fit to load. */
    if (source->length <= MODEL_MAX_BYTES)
        copy->length = strlen(copy->text);
    return copy->length <= MODEL_MAX_BYTES ||
           description_fail(description, (Position){0, 0}, error,
                            "the file is too large: the limit is %d bytes", MODEL_MAX_BYTES);
}

static bool begin(Description *description, Error *error)
{
    Graph *graph = description->graph = graph_create();
    description->scope = ARENA_NEW(&description->arena, Scope, 1);
    description->forces = ARENA_NEW(&description->arena, Expr, MODEL_MAX_COORDINATES);
    if (!graph || description->arena.failed)
        return error_no_memory(error);
    description->time = expr_symbol(graph, SYMBOL_TIME, 0);
    description->has_energies = true;
    description->kinetic = description->potential = EXPR_ZERO;
    description->dissipation = description->lagrangian = EXPR_ZERO;
    return true;
}

/* Each line is a statement without its keyword. */
static bool parse_additions(Builder *builder, const char *option, StatementParser *parse,
                            const char *const *lines, size_t count)
{
    Parser *parser = &builder->parser;
    parser->in_file = false;
    for (size_t i = 0; i < count; i++) {
        parser->lexer.cursor = lines[i];
        bool ok = parser_read_statement(parser);
        builder->keyword = parser->token;
        if (!ok || !parse(builder))
            return error_prefix(parser->error, "%s %.200s: ", option, lines[i]);
    }
    return true;
}

/* A model of first-order states alone has no energy. */
static bool check_first_order(const Builder *builder, Error *error)
{
    Description *description = builder->description;
    const Position use = builder->parser.measure_use;
    if (use.line)
        return description_fail(description, use, error,
                                "a model without coordinates has no energy or work");
    if (builder->has_energy_terms || !description->has_energies ||
        description->dissipation != EXPR_ZERO)
        return description_fail(
            description, (Position){1, 1}, error,
            "the model has energies but no coordinates; declare one, as in 'coord x = 0'");
    description->has_energies = false;
    return true;
}

static bool check_complete(const Builder *builder, Error *error)
{
    const Description *description = builder->description;
    if (description->coordinate_count + builder->state_count == 0)
        return description_fail(description, (Position){1, 1}, error,
                                "the model has no coordinates; declare one, as in 'coord x = 0' or "
                                "'angle theta = 1'");
    if (description->coordinate_count == 0 && !check_first_order(builder, error))
        return false;
    if (builder->drawn_acceleration.line &&
        description->contact_count + description->friction_count > 0)
        return description_fail(
            description, builder->drawn_acceleration, error,
            "with contacts or friction, a drawing cannot depend on an acceleration; "
            "make that an 'output', and draw the output");
    for (size_t i = 0; i < builder->state_count; i++) {
        const Label *label = &builder->states[i].label;
        if (!builder->states[i].rate)
            return description_fail(description, label->position, error,
                                    "the state '%s' has no rate; add 'rate %s = ...'", label->name,
                                    label->name);
    }
    return true;
}

static bool finish(const Builder *builder, Error *error)
{
    Description *description = builder->description;
    size_t count = description->coordinate_count;
    description->variable_count = 2 * count + builder->state_count;
    Variable *variables = ARENA_NEW(&description->arena, Variable, description->variable_count);
    if (!variables)
        return error_no_memory(error);
    memcpy(variables, builder->coordinates, count * sizeof *variables);
    memcpy(variables + count, builder->velocities, count * sizeof *variables);
    memcpy(variables + 2 * count, builder->states, builder->state_count * sizeof *variables);
    for (size_t i = 0; i < description->variable_count; i++) {
        variables[i].start = variables[i].start ? variables[i].start : EXPR_ZERO;
        variables[i].has_goal = variables[i].goal != EXPR_NONE;
        variables[i].goal = variables[i].goal ? variables[i].goal : EXPR_ZERO;
    }
    description->variables = variables;
    for (size_t i = 0; i < description->orientation_count; i++) {
        Variable *quaternion = &variables[description->orientations[i].coordinate];
        if (!quaternion[0].has_goal && !quaternion[1].has_goal && !quaternion[2].has_goal &&
            !quaternion[3].has_goal)
            quaternion[0].goal = EXPR_ONE;
    }

    if (!description->title || !*description->title)
        description->title = description->source.name;
    if (description->has_energies)
        description->lagrangian =
            expr_sub(description->graph, description->kinetic, description->potential);
    else
        description->kinetic = description->potential = EXPR_NONE;
    return graph_check(description->graph, error);
}

static bool build(Description *description, const ModelSource *given, Error *error)
{
    const ModelSource *source = &description->source;
    Builder *builder = calloc(1, sizeof *builder);
    if (!builder)
        return error_no_memory(error);
    builder->description = description;
    builder->parser = parser_open(description, description->graph, source->text, error);
    builder->parser.in_file = true;
    builder->source = given;
    bool ok = statements_parse(builder) && check_complete(builder, error) &&
              parse_additions(builder, "--param", statement_param, source->parameters,
                              source->parameter_count) &&
              (!source->has_estimate || sensors_add_estimate(builder)) &&
              parse_additions(builder, "--output", statement_output, source->outputs,
                              source->output_count) &&
              finish(builder, error);
    lexer_free(&builder->parser.lexer);
    free(builder);
    return ok;
}

bool description_parse(Description *description, const ModelSource *source, Error *error)
{
    *description = (Description){0};
    if (copy_source(description, source, error) && begin(description, error) &&
        build(description, source, error))
        return true;
    description_free(description);
    return false;
}

void description_free(Description *description)
{
    graph_destroy(description->graph);
    arena_free(&description->arena);
    *description = (Description){0};
}

bool description_parse_expression(const Description *description, Graph *graph, const char *text,
                                  ExpressionUse use, Expr *expr, Error *error)
{
    Arena arena = {0};
    const char *line = encoding_decode_line(&arena, text, strlen(text));
    if (!line)
        return error_no_memory(error);
    Parser parser = parser_open(description, graph, line, error);
    bool ok = parser_read_statement(&parser) &&
              expression_parse_scalar(&parser, expression_context(use), expr) &&
              parser_expect(&parser, TOKEN_END, "an operator");
    lexer_free(&parser.lexer);
    arena_free(&arena);
    return ok;
}

PlainName description_plain_name(const char *text, size_t length)
{
    Arena arena = {0};
    const char *line = encoding_decode_line(&arena, text, length);
    Error error = {0};
    /* Only an index needs a graph. */
    Graph *graph = line && strchr(line, '[') ? graph_create() : NULL;
    const bool ready = line && (graph || !strchr(line, '['));
    Parser parser = {.graph = graph,
                     .error = &error,
                     .lexer.cursor = line,
                     .is_trying = true,
                     .node_limit = MODEL_MAX_NODES};
    IndexedName meant;
    const bool is_name = ready && parser_read_statement(&parser) &&
                         parser.token->kind == TOKEN_NAME &&
                         expression_parse_new_name(&parser, BRACKET_IS_INDEX, &meant);
    PlainName name = {.failed = !ready || error.kind == ERROR_FAILED};
    const bool has_prime = is_name && parser_accept(&parser, TOKEN_PRIME);
    if (is_name && parser.token->kind == TOKEN_END)
        snprintf(name.text, sizeof name.text, "%s%s", meant.text, has_prime ? "_dot" : "");
    else
        snprintf(name.text, sizeof name.text, "%s", line ? line : "");
    lexer_free(&parser.lexer);
    graph_destroy(graph);
    arena_free(&arena);
    return name;
}

const char *description_find_setting(const char *name, const char *const *settings, size_t count)
{
    while (count-- > 0) {
        const char *equals = strchr(settings[count], '=');
        if (equals &&
            !strcmp(
                description_plain_name(settings[count], (size_t)(equals - settings[count])).text,
                name))
            return equals + 1 + strspn(equals + 1, " \t");
    }
    return NULL;
}

bool description_has_counts(const Description *description, const char *const *settings,
                            size_t count)
{
    for (size_t i = 0; i < description->parameter_count; i++) {
        const Parameter *parameter = &description->parameters[i];
        if (!parameter->is_count)
            continue;
        const char *text = description_find_setting(parameter->label.name, settings, count);
        const char *had = parameter->count_text;
        if (text && had ? strcmp(text, had) != 0 : text != had)
            return false;
    }
    return true;
}
