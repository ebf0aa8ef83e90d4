#include "lang/builder.h"

#include <stdio.h>
#include <string.h>

#include "base/suggest.h"
#include "base/text.h"
#include "lang/mistakes.h"

bool option_parse_scalar(Builder *builder, const StatementOption *option)
{
    return expression_parse_scalar(&builder->parser, option->detail, option->target);
}

static bool refuse_option(const Builder *builder, const Token *name, const StatementOption *options,
                          size_t count)
{
    Suggestion suggestion = {.typed = name->content};
    Text known = {0};
    for (size_t i = 0; i < count; i++) {
        suggestion_consider(&suggestion, options[i].name);
        text_format(&known, "%s%s", i ? ", " : "; the options here are ", options[i].name);
    }
    parser_report(&builder->parser, name, "unknown option '%s'%s", name->content,
                  suggestion.best ? suggestion_hint(&suggestion).text
                  : count         ? text_string(&known)
                                  : "; this statement takes none, so start a new line");
    text_free(&known);
    return false;
}

/* option = NAME "=" value */
static bool parse_option(Builder *builder, StatementOption *options, size_t count)
{
    Parser *parser = &builder->parser;
    const Token *name = parser->token;
    if (!parser_expect(parser, TOKEN_NAME, "an option's name"))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (strcmp(options[i].name, name->content) != 0)
            continue;
        if (options[i].given)
            return parser_fail(parser, name, "the option '%s' is given twice", name->content);
        options[i].given = true;
        return parser_expect(parser, TOKEN_EQUALS, "'='") && options[i].parse(builder, &options[i]);
    }
    return refuse_option(builder, name, options, count);
}

static bool parse_text(Builder *builder, const char **text, bool *given)
{
    const Token *token = parser_advance(&builder->parser);
    if (*given)
        return parser_fail(&builder->parser, token, "this statement already has a %s",
                           token->kind == TOKEN_UNIT ? "unit" : "description");
    *given = true;
    *text = arena_copy_string(&builder->description->arena, token->content);
    return *text || error_no_memory(builder->parser.error);
}

/* tail = {"," option | [","] UNIT | [","] STRING} END */
bool builder_parse_tail(Builder *builder, StatementOption *options, size_t option_count,
                        Label *label)
{
    Parser *parser = &builder->parser;
    Label unused;
    label = label ? label : &unused;
    bool has_unit = false, has_description = false, ok = true;
    while (ok) {
        bool after_comma = parser_accept(parser, TOKEN_COMMA);
        if (parser->token->kind == TOKEN_UNIT)
            ok = parse_text(builder, &label->unit, &has_unit);
        else if (parser->token->kind == TOKEN_STRING)
            ok = parse_text(builder, &label->description, &has_description);
        else if (after_comma)
            ok = parse_option(builder, options, option_count);
        else
            return parser_expect(parser, TOKEN_END,
                                 option_count ? "',' or the end of the line"
                                              : "the end of the line");
    }
    return false;
}

Label builder_blank_label(const Builder *builder)
{
    const Parser *parser = &builder->parser;
    return (Label){"", "", "", parser->in_file ? parser->token->position : (Position){0, 0}};
}

const char *builder_join(Builder *builder, const char *text, const char *suffix)
{
    char *joined = arena_format(&builder->description->arena, "%s%s", text, suffix);
    if (!joined)
        (void)error_no_memory(builder->parser.error);
    return joined;
}

/* A name from the command line may hide a let, which has no column, unless a preset might read it.
 */
static bool may_hide(const Builder *builder, const Name *name)
{
    const Description *description = builder->description;
    for (size_t i = 0; i < description->preset_count; i++)
        for (size_t k = 0; k < description->presets[i].setting_count; k++)
            if (strstr(strchr(description->presets[i].settings[k], '='), name->text))
                return false;
    return name->kind == NAME_LET;
}

bool builder_check_free(const Builder *builder, const Token *at, const char *name)
{
    const Parser *parser = &builder->parser;
    if (name_is_built_in(name) || !strcmp(name, "segment"))
        return parser_fail(parser, at, "'%s' is reserved for %s; choose another name", name,
                           !strcmp(name, "t")    ? "time"
                           : !strcmp(name, "pi") ? "3.14159..."
                                                 : "a column");
    const Name *other = scope_find(parser_scope(parser), name);
    if (!other || (!parser->in_file && may_hide(builder, other)))
        return true;
    if (other->position.line == 0)
        return parser_fail(parser, at, "'%s' is already defined, as %s", name,
                           name_kind_text(other->kind));
    return parser_fail(parser, at, "'%s' is already defined, as %s on line %u%s", name,
                       name_kind_text(other->kind), other->position.line,
                       parser->in_file ? "" : " of the model");
}

bool builder_parse_new_name(Builder *builder, BracketUse use, Label *label)
{
    Parser *parser = &builder->parser;
    Description *description = builder->description;
    const Token *at = parser->token;
    IndexedName name;
    *label = builder_blank_label(builder);
    if (at->kind != TOKEN_NAME)
        return parser_expect(parser, TOKEN_NAME, "a name");
    if (!expression_parse_new_name(parser, use, &name) ||
        !builder_check_free(builder, at, name.text))
        return false;
    label->name = arena_copy_string(&description->arena, name.text);
    if (!label->name ||
        (name.is_indexed &&
         !scope_add_member(description->scope, &description->arena, at->content, name.written)))
        return error_no_memory(parser->error);
    return true;
}

bool builder_declare(Builder *builder, Label label, NameKind kind, size_t index, Value value,
                     Value drawn)
{
    Description *description = builder->description;
    Name name = {label.name, label.position, kind, index, value, drawn, NULL, NULL, NULL};
    return scope_add(description->scope, &description->arena, name) ||
           error_no_memory(builder->parser.error);
}

/* target = name ["'"] */
const Name *builder_parse_target(Builder *builder, unsigned kinds, const char *wanted)
{
    Parser *parser = &builder->parser;
    const Token *token = parser->token;
    IndexedName meant;
    if (token->kind != TOKEN_NAME) {
        parser_expect(parser, TOKEN_NAME, wanted);
        return NULL;
    }
    if (!expression_parse_name(parser, &meant))
        return NULL;
    const Name *name = scope_find(parser_scope(parser), meant.text);
    if (!name) {
        mistake_unknown_name(parser, token, &meant);
        return NULL;
    }
    /* A velocity is declared straight after its coordinate. */
    if (name->kind == NAME_COORDINATE && parser_accept(parser, TOKEN_PRIME))
        name = name->next;
    if (kinds & 1u << name->kind)
        return name;
    parser_report(parser, token, "'%s' needs %s, but '%s' is %s", builder->keyword->content, wanted,
                  name->text, name_kind_text(name->kind));
    return NULL;
}

Variable *builder_variable(Builder *builder, const Name *name)
{
    Variable *variables = name->kind == NAME_COORDINATE ? builder->coordinates
                          : name->kind == NAME_VELOCITY ? builder->velocities
                                                        : builder->states;
    return &variables[name->index];
}

bool builder_check_limit(const Builder *builder, size_t count, size_t limit, const char *plural)
{
    return count < limit || parser_fail(&builder->parser, builder->keyword,
                                        "too many %s: the limit is %zu", plural, limit);
}

/* The capacity is the count rounded up to a power of two, so it need not be stored. */
void *builder_append(Builder *builder, void *items, size_t *count, const void *item, size_t size)
{
    char *room = items;
    if ((*count & (*count - 1)) == 0) {
        room = arena_allocate(&builder->description->arena, *count ? 2 * *count : 1, size);
        if (!room) {
            (void)error_no_memory(builder->parser.error);
            return NULL;
        }
        if (*count)
            memcpy(room, items, *count * size);
    }
    memcpy(room + (*count)++ * size, item, size);
    return room;
}
