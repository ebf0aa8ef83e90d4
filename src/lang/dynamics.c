/* Statements that say how the model moves. */
#include "base/array.h"
#include "expr/calculus.h"
#include "expr/sparse.h"
#include "lang/functions.h"
#include "lang/rotation.h"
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
    if (parser->has_used_momentum && sum != &builder->description->dissipation &&
        usage_of(parser, value_scalar(term)) & USES(SYMBOL_VELOCITY))
        return parser_fail(parser, builder->keyword,
                           "this changes a momentum that has been used; put every energy with "
                           "velocities above the first momentum()");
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

/* By virtual work, each coordinate gains force . d(motion)/d(symbol): the motion is a point and
 * the symbols are the coordinates, or it is an angular velocity and they are the velocities. */
static bool apply_force(Builder *builder, const Token *at, Value force, Value motion,
                        SymbolKind kind)
{
    Graph *graph = builder->parser.graph;
    Expr *forces = builder->description->forces;
    Arena arena = {0};
    SparseRow slopes[3];
    size_t next[3] = {0}, count = 0;
    expr_jacobian(graph, motion.component, motion.size, kind, JACOBIAN_WHOLE, &arena, slopes);
    for (;; count++) {
        size_t column = SIZE_MAX;
        for (size_t i = 0; i < motion.size; i++)
            if (next[i] < slopes[i].count && slopes[i].columns[next[i]] < column)
                column = slopes[i].columns[next[i]];
        if (column == SIZE_MAX)
            break;
        Expr share = EXPR_ZERO;
        for (size_t i = 0; i < motion.size; i++)
            if (next[i] < slopes[i].count && slopes[i].columns[next[i]] == column)
                share = expr_add(graph, share,
                                 expr_mul(graph, force.component[i], slopes[i].values[next[i]++]));
        forces[column] = expr_add(graph, forces[column], share);
    }
    arena_free(&arena);
    return parser_allow_derivatives(&builder->parser, at, motion, count ? count : 1);
}

/* A force at a point, or a torque on a rotation. */
static bool parse_vector_force(Builder *builder, const Token *at, const Name *target)
{
    static const Context point = {
        "the point that a force acts at", USES_POSITIONS | USES(SYMBOL_STATE), {NULL}};
    static const Context rotation = {"the rotation that a torque acts on", USES_POSITIONS, {NULL}};
    Parser *parser = &builder->parser;
    const Token *start = parser->token;
    const bool is_torque = target->value.size == ROTATION_SIZE;
    const size_t size = is_torque ? 3 : target->value.size;
    Value force;
    if (size == 1)
        return parser_fail(parser, at,
                           "a force acts on a coordinate or at a point, but '%s' is a scalar let",
                           target->text);
    if (!expression_parse(parser, &force_context, &force))
        return false;
    if (force.size != size)
        return parser_fail(parser, start, "a %s '%s' must be a vector of %zu components",
                           is_torque ? "torque on" : "force at", target->text, size);
    for (size_t i = 0; i < USAGE_COUNT; i++)
        parser->first_use[i] = at;
    if (!usage_check(parser, is_torque ? &rotation : &point, target->value))
        return false;
    if (!is_torque)
        return apply_force(builder, at, force, target->value, SYMBOL_COORDINATE);
    if (target->value.spin[0] == EXPR_NONE)
        return parser_fail(parser, at,
                           "'%s' has no spin, since a factor of it depends on an input, an "
                           "acceleration or a force",
                           target->text);
    const Value own =
        rotation_multiply(parser->graph, rotation_inverse(parser->graph, target->value), force);
    return apply_force(builder, at, own, rotation_spin(target->value), SYMBOL_VELOCITY);
}

/* force = "force" target "=" expression tail */
bool statement_force(Builder *builder)
{
    Parser *parser = &builder->parser;
    const Token *at = parser->token;
    const Name *target = builder_parse_target(
        builder, 1u << NAME_COORDINATE | 1u << NAME_LET | 1u << NAME_ORIENTATION,
        "a coordinate, a point or a rotation");
    if (!target || !parser_expect(parser, TOKEN_EQUALS, "'='"))
        return false;
    if (target->kind != NAME_COORDINATE)
        return parse_vector_force(builder, at, target) &&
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
    builder->description->scope->state_rates[name->index] = state->rate;
    return builder_parse_tail(builder, NULL, 0, NULL);
}

static bool parse_load(Builder *builder, const StatementOption *option)
{
    Parser *parser = &builder->parser;
    const Token *start = parser->token;
    const Expr *load = option->target;
    if (!option_parse_scalar(builder, option) ||
        !parser_allow_derivatives(parser, start, value_scalar(*load), 1))
        return false;
    return usage_require_affine(
        parser, start, value_scalar(*load), USES_SOLUTION,
        "a load must be linear in the accelerations and contact forces; it needs no "
        "abs(), since friction uses its size");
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
