/* Statements that restrict the motion: one-sided contacts, and equalities. */
#include <math.h>

#include "base/array.h"
#include "expr/calculus.h"
#include "lang/functions.h"
#include "lang/statements.h"

/* The option that names a force's column. Its `name` stays NULL unless it is given. */
typedef struct {
    const Token *at;
    Label label;
} ForceName;

static bool parse_force_name(Builder *builder, const StatementOption *option)
{
    ForceName *force = option->target;
    force->at = builder->parser.token;
    return builder_parse_new_name(builder, BRACKET_MAY_BE_UNIT, &force->label);
}

/* A scalar force is one column, and a vector has one for each component. They take the unit of the
 * statement, which is labelled `owner`. */
static bool declare_force(Builder *builder, const ForceName *force, const Label *owner,
                          SymbolKind kind, size_t first, size_t size)
{
    Description *description = builder->description;
    Graph *graph = description->graph;
    Label label = force->label;
    if (!label.name)
        return true;
    label.unit = owner->unit;
    label.description = owner->name;
    Value value = {.size = size}, drawn = {.size = size};
    for (size_t i = 0; i < size; i++) {
        Label column = label;
        if (size > 1 &&
            !(column.name = builder_join(builder, label.name, (char[]){'_', "xyz"[i], '\0'})))
            return false;
        value.component[i] = expr_symbol(graph, kind, first + i);
        drawn.component[i] = expr_symbol(graph, SYMBOL_OUTPUT, description->output_count);
        if (!builder_check_free(builder, force->at, column.name) ||
            !statement_add_output(builder, column, value.component[i]))
            return false;
    }
    return size == 1 || (builder_check_free(builder, force->at, label.name) &&
                         builder_declare(builder, label, NAME_OUTPUT, 0, value, drawn));
}

/* Reads the tail, and names the statement by its description, or else by the condition before, with
 * the indices of its loops. */
static bool parse_named_tail(Builder *builder, const Token *start, StatementOption *options,
                             size_t count, Label *label)
{
    const char *condition = parser_copy_text(&builder->parser, start, &builder->description->arena);
    if (!condition)
        return error_no_memory(builder->parser.error);
    if (!builder_parse_tail(builder, options, count, label))
        return false;
    Text indices = {0};
    parser_list_indices(&builder->parser, builder->parser.locals, ", ", &indices);
    label->name = builder_join(builder, *label->description ? label->description : condition,
                               text_string(&indices));
    const bool named = label->name && !indices.failed;
    text_free(&indices);
    return named || error_no_memory(builder->parser.error);
}

/* inequality = side (">=" | "<=" | ">" | "<") side */
static bool parse_inequality(Parser *parser, Expr *gap)
{
    static const Context context = {
        "a contact",
        USES_POSITIONS,
        {[SYMBOL_VELOCITY] =
             "write rolling as a 'constraint', or give the contact a 'friction' and a 'slip'"}};
    const Token *start = parser->token;
    Expr left, right;
    if (!expression_parse_scalar_side(parser, &context, &left))
        return false;
    const Token *relation = parser->token;
    if (relation->kind == TOKEN_EQUALS)
        return parser_fail(
            parser, relation,
            "a contact is one-sided, with >= or <=; write 'constraint' for an equality");
    bool below = parser_accept(parser, TOKEN_LESS) || parser_accept(parser, TOKEN_LESS_EQUAL);
    if (!below && !parser_accept(parser, TOKEN_GREATER) &&
        !parser_expect(parser, TOKEN_GREATER_EQUAL, "'>=' or '<='"))
        return false;
    if (!expression_parse_scalar_side(parser, &context, &right))
        return false;
    if (parser->token->kind >= TOKEN_LESS)
        return parser_fail(parser, parser->token,
                           "a contact has one inequality; write a 'contact' line for each");
    *gap = below ? expr_sub(parser->graph, right, left) : expr_sub(parser->graph, left, right);
    return usage_of(parser, value_scalar(*gap)) & USES(SYMBOL_COORDINATE) ||
           parser_fail(parser, start, "a contact must depend on a coordinate");
}

static bool parse_slip(Builder *builder, const StatementOption *option)
{
    static const Context context = {"a slip", USES_POSITIONS | USES(SYMBOL_VELOCITY), {NULL}};
    Parser *parser = &builder->parser;
    const Token *start = parser->token;
    Value *slip = option->target;
    if (!expression_parse(parser, &context, slip))
        return false;
    if (slip->size > 2)
        return parser_fail(parser, start,
                           "a slip is along the surface, so it is a scalar or has 2 components, as "
                           "in (v.x, v.y)");
    if (!(usage_of(parser, *slip) & USES(SYMBOL_VELOCITY)))
        return parser_fail(parser, start,
                           "a slip is the velocity of the point in contact, as in slip = foot.x'");
    return usage_require_affine(
        parser, start, *slip, USES(SYMBOL_VELOCITY),
        "a slip must be linear in the velocities; it keeps its sign, and needs no "
        "abs() or norm()");
}

static bool is_constant_outside(const Graph *graph, Expr expr, double low, double high)
{
    double value;
    return expr_is_constant(graph, expr, &value) && (value < low || value > high);
}

/* Either coefficient defaults to the other. */
static bool settle_roughness(Parser *parser, const Token *at, Contact *contact, bool names_force)
{
    Expr *sticking = &contact->static_coefficient, *sliding = &contact->sliding_coefficient;
    const bool has_coefficient = *sticking || *sliding;
    if (has_coefficient != (contact->slip.size > 0) || (names_force && !has_coefficient))
        return parser_fail(parser, at,
                           "a rough contact needs both a coefficient and the velocity along the "
                           "surface, as in 'friction = 0.3, slip = foot.x''");
    if (!*sliding)
        *sliding = has_coefficient ? *sticking : EXPR_ZERO;
    if (!*sticking)
        *sticking = *sliding;
    if (is_constant_outside(parser->graph, *sticking, 0, INFINITY) ||
        is_constant_outside(parser->graph, *sliding, 0, INFINITY))
        return parser_fail(parser, at, "a coefficient of friction cannot be negative");
    return true;
}

/* contact = "contact" inequality tail,
 * with the options restitution, force, friction, static, slip and tangential */
bool statement_contact(Builder *builder)
{
    Parser *parser = &builder->parser;
    const size_t index = builder->description->contact_count;
    const Token *start = parser->token;
    const Context *constant = expression_context(USE_CONSTANT);
    Contact contact = {builder_blank_label(builder), .restitution = EXPR_ONE};
    ForceName normal = {0}, tangential = {0};
    StatementOption options[] = {
        {"restitution", option_parse_scalar, constant, &contact.restitution, false},
        {"force", parse_force_name, NULL, &normal, false},
        {"friction", option_parse_scalar, constant, &contact.sliding_coefficient, false},
        {"static", option_parse_scalar, constant, &contact.static_coefficient, false},
        {"slip", parse_slip, NULL, &contact.slip, false},
        {"tangential", parse_force_name, NULL, &tangential, false}};
    if (!parse_inequality(parser, &contact.gap) ||
        !parse_named_tail(builder, start, options, ARRAY_LENGTH(options), &contact.label))
        return false;
    if (is_constant_outside(parser->graph, contact.restitution, 0, 1))
        return parser_fail(parser, start, "the restitution must be from 0 to 1");
    return settle_roughness(parser, start, &contact, tangential.at != NULL) &&
           declare_force(builder, &normal, &contact.label, SYMBOL_CONTACT_FORCE, index, 1) &&
           declare_force(builder, &tangential, &contact.label, SYMBOL_TANGENTIAL_FORCE, 2 * index,
                         contact.slip.size) &&
           BUILDER_APPEND(builder, contact, contact, MODEL_MAX_PARTS);
}

/* equality = side "=" side */
static bool parse_equality(Parser *parser, Value *first, Value *residual)
{
    static const Context context = {
        "a constraint",
        USES_POSITIONS | USES(SYMBOL_VELOCITY),
        {[SYMBOL_ACCELERATION] = "integrate it once, and constrain the velocities or the positions",
         [SYMBOL_INPUT] = "an input can jump, so write a prescribed motion in t"}};
    const Token *start = parser->token;
    Value left, right;
    if (!expression_parse_side(parser, &context, &left))
        return false;
    const Token *relation = parser->token;
    if (relation->kind >= TOKEN_LESS && relation->kind <= TOKEN_GREATER_EQUAL)
        return parser_fail(parser, relation,
                           "a constraint is an equality; write 'contact' for a one-sided one");
    if (!parser_expect(parser, TOKEN_EQUALS, "'=' and the other side") ||
        !expression_parse_side(parser, &context, &right))
        return false;
    if (parser->token->kind == TOKEN_EQUALS || parser->token->kind >= TOKEN_LESS)
        return parser_fail(parser, parser->token,
                           "a constraint has one equality; write a 'constraint' line for each");
    if (left.size == ROTATION_SIZE || right.size == ROTATION_SIZE)
        return parser_fail(parser, relation,
                           "a constraint equates scalars or vectors; line up an axis of each "
                           "rotation, as in A*(0, 0, 1) = B*(0, 0, 1) for a hinge");
    if (left.size != right.size)
        return parser_fail(parser, relation,
                           "the sides must be of one size, not %zu and %zu components; the zero "
                           "vector is (0, 0) or (0, 0, 0)",
                           left.size, right.size);
    *first = left;
    *residual = value_combine(parser->graph, OP_SUB, left, right);
    if (!(usage_of(parser, *residual) & (USES(SYMBOL_COORDINATE) | USES(SYMBOL_VELOCITY))))
        return parser_fail(parser, start, "a constraint must depend on a coordinate or a velocity");
    return usage_require_affine(
        parser, start, *residual, USES(SYMBOL_VELOCITY),
        "a constraint must be linear in the velocities, as rolling is; nothing "
        "says what force would hold any other");
}

/* constraint = "constraint" equality tail, with the option force */
bool statement_constraint(Builder *builder)
{
    Parser *parser = &builder->parser;
    const Description *description = builder->description;
    const Token *start = parser->token;
    const size_t first_column = description->output_count;
    Label label = builder_blank_label(builder);
    ForceName force = {0};
    StatementOption option = {"force", parse_force_name, NULL, &force, false};
    Value left, residual;
    if (!parse_equality(parser, &left, &residual) ||
        !parse_named_tail(builder, start, &option, 1, &label) ||
        !declare_force(builder, &force, &label, SYMBOL_MULTIPLIER, description->constraint_count,
                       residual.size))
        return false;
    for (size_t i = 0; i < residual.size; i++) {
        const Expr component = residual.component[i];
        Constraint constraint = {
            label,
            component,
            option.given ? description->outputs[first_column + i].label.name : NULL,
            .on_velocities = usage_of(parser, value_scalar(component)) & USES(SYMBOL_VELOCITY),
            .left = left.component[i],
            .size = left.size};
        if (!BUILDER_APPEND(builder, constraint, constraint, MODEL_MAX_PARTS))
            return false;
    }
    return true;
}
