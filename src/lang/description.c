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
    scope_set_rate(description->scope, expr_symbol(graph, SYMBOL_TIME, 0), EXPR_ONE);
    description->has_energies = true;
    description->kinetic = description->potential = EXPR_ZERO;
    description->dissipation = description->lagrangian = EXPR_ZERO;
    return true;
}

/* model = {statement} */
static bool parse_text(Builder *builder)
{
    Description *description = builder->description;
    Parser *parser = &builder->parser;
    parser->in_file = true;
    while (parser_read_statement(parser)) {
        if (parser->token->kind == TOKEN_END)
            return true;
        if (!statement_parse(builder))
            return false;
        if (!description->has_energies && parser->energy_part_use.line)
            return description_fail(
                description, parser->energy_part_use, parser->error,
                "a 'lagrangian' model has no kinetic or potential; use 'energy'");
    }
    return false;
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

static bool check_complete(const Builder *builder, Error *error)
{
    const Description *description = builder->description;
    if (description->coordinate_count == 0)
        return description_fail(description, (Position){1, 1}, error,
                                "the model has no coordinates; declare one, as in 'coord x = 0' or "
                                "'angle theta = 1'");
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

    if (!description->title || !*description->title)
        description->title = description->source.name;
    if (description->has_energies)
        description->lagrangian =
            expr_sub(description->graph, description->kinetic, description->potential);
    else
        description->kinetic = description->potential = EXPR_NONE;
    return graph_check(description->graph, error);
}

static bool build(Description *description, Error *error)
{
    const ModelSource *source = &description->source;
    Builder *builder = calloc(1, sizeof *builder);
    if (!builder)
        return error_no_memory(error);
    builder->description = description;
    builder->parser = parser_open(description, description->graph, source->text, error);
    bool ok = parse_text(builder) && check_complete(builder, error) &&
              parse_additions(builder, "--param", statement_param, source->parameters,
                              source->parameter_count) &&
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
        build(description, error))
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
    Lexer lexer = {.cursor = line ? line : ""};
    Error error = {0};
    bool is_name = lexer_read_statement(&lexer, &error) && lexer.tokens[0].kind == TOKEN_NAME;
    PlainName name = {.failed = !line || error.kind == ERROR_FAILED};
    bool has_prime = is_name && lexer.tokens[1].kind == TOKEN_PRIME;
    if (is_name && lexer.tokens[1 + has_prime].kind == TOKEN_END)
        snprintf(name.text, sizeof name.text, "%s%s", lexer.tokens[0].content,
                 has_prime ? "_dot" : "");
    else
        snprintf(name.text, sizeof name.text, "%s", line ? line : "");
    lexer_free(&lexer);
    arena_free(&arena);
    return name;
}
