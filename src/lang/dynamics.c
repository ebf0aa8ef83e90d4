/* Statements that say how the model moves. */
#include "base/array.h"
#include "expr/calculus.h"
#include "lang/functions.h"
#include "lang/statements.h"

/* term = ["="] expression tail */
static bool parse_term(Builder *builder, Expr *sum)
{
    static const Context context = {
        "an energy",
        USES_STATE,
        {[SYMBOL_ACCELERATION] =
             "it is written in positions and velocities, with one prime at most",
         [SYMBOL_INPUT] =
             "apply the input with 'force', or write a prescribed motion as a 'let' in t"}};
    Parser *parser = &builder->parser;
    Expr term;
    parser_accept(parser, TOKEN_EQUALS);
    if (parser->token->kind == TOKEN_NAME && parser->token[1].kind == TOKEN_EQUALS)
        return parser_fail(parser, parser->token, "an energy takes no name: write '%s EXPRESSION'",
                           builder->keyword->content);
    if (!expression_parse_scalar(parser, &context, &term))
        return false;
    *sum = expr_add(parser->graph, *sum, term);
    return builder_parse_tail(builder, NULL, 0, NULL);
}

static bool refuse_mixture(const Builder *builder)
{
    return parser_fail(&builder->parser, builder->keyword,
                       "use either 'lagrangian', or 'kinetic' and 'potential', but not both");
}

/* energy = ("kinetic" | "potential") term */
static bool parse_energy(Builder *builder, Expr *sum)
{
    builder->has_energy_terms = true;
    return builder->description->has_energies ? parse_term(builder, sum) : refuse_mixture(builder);
}

bool statement_kinetic(Builder *builder)
{
    return parse_energy(builder, &builder->description->kinetic);
}

bool statement_potential(Builder *builder)
{
    return parse_energy(builder, &builder->description->potential);
}

/* dissipation = "dissipation" term */
bool statement_dissipation(Builder *builder)
{
    return parse_term(builder, &builder->description->dissipation);
}

/* lagrangian = "lagrangian" term */
bool statement_lagrangian(Builder *builder)
{
    if (builder->has_energy_terms)
        return refuse_mixture(builder);
    builder->description->has_energies = false;
    return parse_term(builder, &builder->description->lagrangian);
}

static const Context force_context = {
    "a force",
    USES_DRIVEN_STATE,
    {[SYMBOL_ACCELERATION] = "inertia belongs in 'kinetic', and dry friction in 'friction'"}};

/* By virtual work, each coordinate gains force . d(point)/d(coordinate). */
static bool parse_force_at_point(Builder *builder, const Token *at, const Name *point)
{
    static const Context context = {
        "the point that a force acts at", USES_POSITIONS | USES(SYMBOL_STATE), {NULL}};
    Parser *parser = &builder->parser;
    Description *description = builder->description;
    const Token *start = parser->token;
    Value force;
    if (point->value.size == 1)
        return parser_fail(parser, at,
                           "a force acts on a coordinate or at a point, but '%s' is a scalar let",
                           point->text);
    if (!expression_parse(parser, &force_context, &force))
        return false;
    if (force.size != point->value.size)
        return parser_fail(parser, start, "a force at '%s' must be a vector of %zu components",
                           point->text, point->value.size);
    for (size_t i = 0; i < USAGE_COUNT; i++)
        parser->first_use[i] = at;
    if (!usage_check(parser, &context, point->value) ||
        !parser_allow_derivatives(parser, at, point->value, description->coordinate_count))
        return false;
    for (size_t i = 0; i < description->coordinate_count; i++) {
        Expr slope[3];
        expr_differentiate_all(parser->graph, point->value.component, force.size,
                               builder->coordinates[i].symbol, slope);
        Expr share = expr_add_dot(parser->graph, EXPR_ZERO, force.component, slope, force.size);
        description->forces[i] = expr_add(parser->graph, description->forces[i], share);
    }
    return true;
}

/* force = "force" target "=" expression tail */
bool statement_force(Builder *builder)
{
    Parser *parser = &builder->parser;
    const Token *at = parser->token;
    const Name *target = builder_parse_target(builder, 1u << NAME_COORDINATE | 1u << NAME_LET,
                                              "a coordinate or a point");
    if (!target || !parser_expect(parser, TOKEN_EQUALS, "'='"))
        return false;
    if (target->kind == NAME_LET)
        return parse_force_at_point(builder, at, target) &&
               builder_parse_tail(builder, NULL, 0, NULL);
    Expr force, *sum = &builder->description->forces[target->index];
    if (!expression_parse_scalar(parser, &force_context, &force))
        return false;
    *sum = expr_add(parser->graph, *sum, force);
    return builder_parse_tail(builder, NULL, 0, NULL);
}

/* rate = "rate" target "=" expression tail */
bool statement_rate(Builder *builder)
{
    static const Context context = {"a rate", USES_DRIVEN_STATE, {NULL}};
    Parser *parser = &builder->parser;
    const Token *at = parser->token;
    const Name *name = builder_parse_target(builder, 1u << NAME_STATE, "a first-order state");
    if (!name)
        return false;
    Variable *state = builder_variable(builder, name);
    if (state->rate)
        return parser_fail(parser, at, "'%s' already has a rate", name->text);
    if (!parser_expect(parser, TOKEN_EQUALS, "'='") ||
        !expression_parse_scalar(parser, &context, &state->rate))
        return false;
    scope_set_rate(builder->description->scope, state->symbol, state->rate);
    return builder_parse_tail(builder, NULL, 0, NULL);
}

static bool check_linear(Parser *parser, const Token *at, Expr load, SymbolKind kind, size_t count)
{
    if (!parser_allow_derivatives(parser, at, value_scalar(load), count))
        return false;
    for (size_t i = 0; i < count; i++) {
        Expr unknown = expr_symbol(parser->graph, kind, i);
        Expr slope = expr_differentiate(parser->graph, load, unknown);
        bool jumps = slope == EXPR_ZERO && expr_depends_on(parser->graph, load, unknown);
        if (usage_of(parser, value_scalar(slope)) & USES_SOLUTION || jumps)
            return parser_fail(
                parser, at,
                "a load must be linear in the accelerations and contact forces; it needs no abs(), "
                "since friction uses its size");
    }
    return true;
}

static bool parse_load(Builder *builder, const StatementOption *option)
{
    Parser *parser = &builder->parser;
    const Description *description = builder->description;
    const Token *start = parser->token;
    const Expr *load = option->target;
    return option_parse_scalar(builder, option) &&
           check_linear(parser, start, *load, SYMBOL_ACCELERATION, description->coordinate_count) &&
           check_linear(parser, start, *load, SYMBOL_CONTACT_FORCE, description->contact_count);
}

/* friction = "friction" target tail, with the options static, sliding and load */
bool statement_friction(Builder *builder)
{
    static const Context load_context = {"a load",
                                         USES_DRIVEN_STATE | USES(SYMBOL_ACCELERATION) |
                                             USES(SYMBOL_CONTACT_FORCE),
                                         {NULL}};
    Parser *parser = &builder->parser;
    const Token *at = parser->token;
    const Name *name = builder_parse_target(builder, 1u << NAME_COORDINATE, "a coordinate");
    if (!name)
        return false;

    Friction friction = {at->position, .coordinate = name->index};
    const Context *constant = expression_context(USE_CONSTANT);
    StatementOption options[] = {
        {"static", option_parse_scalar, constant, &friction.static_coefficient, false},
        {"sliding", option_parse_scalar, constant, &friction.sliding_coefficient, false},
        {"load", parse_load, &load_context, &friction.load, false}};
    if (!builder_parse_tail(builder, options, ARRAY_LENGTH(options), NULL))
        return false;
    if (!friction.static_coefficient)
        friction.static_coefficient = friction.sliding_coefficient;
    if (!friction.sliding_coefficient)
        friction.sliding_coefficient = friction.static_coefficient;
    if (!friction.static_coefficient || !friction.load)
        return parser_fail(parser, at,
                           "friction needs a coefficient and a load, as in 'friction %s, static = "
                           "0.3, sliding = 0.2, load = m*g'",
                           name->text);
    return BUILDER_APPEND(builder, friction, friction, MODEL_MAX_COORDINATES);
}
