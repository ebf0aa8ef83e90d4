#include "lang/expression.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "expr/calculus.h"
#include "lang/functions.h"
#include "lang/mistakes.h"
#include "lang/operands.h"

static Rule parse_disjunction, parse_unary;

/* list = "(" disjunction {"," disjunction} ")"
 * Keeps the first `room` items, with their first tokens, and counts them all. */
static bool parse_list(Parser *parser, Value *items, const Token **starts, size_t room,
                       size_t *count)
{
    parser_advance(parser);
    *count = 0;
    do {
        const Token *start = parser->token;
        Value item;
        if (!parse_disjunction(parser, &item))
            return false;
        if (*count < room) {
            items[*count] = item;
            starts[*count] = start;
        }
        ++*count;
    } while (parser_accept(parser, TOKEN_COMMA));
    return parser_expect(parser, TOKEN_CLOSE, "')'");
}

/* group = list, of one item for brackets, or of two or three for a vector */
static bool parse_group(Parser *parser, Value *value)
{
    const Token *open = parser->token, *starts[3];
    Value items[3];
    size_t count;
    if (!parse_list(parser, items, starts, 3, &count))
        return false;
    if (count > 3)
        return parser_fail(parser, open, "a vector has 2 or 3 components, not %zu%s", count,
                           parser_comma_advice(parser));
    *value = count == 1 ? items[0] : (Value){.size = count};
    for (size_t i = 0; count > 1 && i < count; i++) {
        if (!operand_require_scalar(parser, starts[i], items[i], "a component"))
            return false;
        value->component[i] = items[i].component[0];
    }
    return true;
}

/* call = NAME list */
static bool parse_call(Parser *parser, const Function *function, Value *value)
{
    static const Context spin = {
        "a spin",
        USES_ANYTHING,
        {[SYMBOL_AUXILIARY] = "put the state's 'rate' line before the turn"}};
    const Token *name = parser_advance(parser), *starts[FUNCTION_MAX_ARGUMENTS];
    Value arguments[FUNCTION_MAX_ARGUMENTS];
    size_t count, size = 0, arity = strlen(function->signature);
    if (!parse_list(parser, arguments, starts, FUNCTION_MAX_ARGUMENTS, &count))
        return false;
    if (count != arity)
        return parser_fail(parser, name, "%s(%s) takes %zu argument%s, not %zu%s", name->content,
                           function->arguments, arity, arity == 1 ? "" : "s", count,
                           parser_comma_advice(parser));
    for (size_t i = 0; i < count && i < FUNCTION_MAX_ARGUMENTS; i++) {
        char wanted = function->signature[i];
        if (!operand_check_argument(parser, starts[i], function, wanted, arguments[i]))
            return false;
        if (wanted != 's' && size && size != arguments[i].size)
            return parser_fail(parser, starts[i], "%s(%s) needs equal sizes, not %zu and %zu",
                               name->content, function->arguments, size, arguments[i].size);
        size = wanted == 's' ? size : arguments[i].size;
    }
    *value = function_apply(function, parser_scope(parser), parser->graph, arguments);
    if (value->component[0] == EXPR_NONE)
        return parser_fail(parser, name,
                           "this rotation has no spin, since it depends on an input, an "
                           "acceleration or a force; write a prescribed motion in t");
    usage_note(parser, name, *value);
    return usage_check(parser, &spin, *value) &&
           (value->size != ROTATION_SIZE || parser_allow_derivatives(parser, name, *value, 1));
}

/* A function's unit and description label nothing, but may be written. */
static bool skip_labels(Parser *parser)
{
    while (parser->token->kind == TOKEN_UNIT || parser->token->kind == TOKEN_STRING ||
           parser->token->kind == TOKEN_COMMA)
        parser_advance(parser);
    return parser_expect(parser, TOKEN_END, "the end of the line");
}

static bool parse_body(Parser *parser, const Token *at, const Name *name, const Local *locals,
                       Value *value)
{
    const LetFunction *function = name->function;
    for (const Call *active = parser->call; active; active = active->outer)
        if (active->name == name)
            return parser_fail(parser, at, "'%s' cannot call itself", name->text);
    const Call call = {name, at->position.line, parser->locals, parser->call};
    Parser inner = parser_enter(parser, function->body, function->position);
    inner.locals = locals;
    inner.call = &call;
    const bool parsed =
        parser_read_statement(&inner) && parse_disjunction(&inner, value) && skip_labels(&inner);
    const double length = (double)(inner.lexer.cursor - function->body);
    parser_leave(parser, &inner);
    return parsed && parser_allow_expansion(parser, at, length);
}

/* The list that follows a `let` with arguments. */
static bool parse_let_call(Parser *parser, const Token *at, const Name *name, Value *value)
{
    const LetFunction *function = name->function;
    const Token *starts[LET_MAX_ARGUMENTS];
    Value arguments[LET_MAX_ARGUMENTS];
    Local locals[LET_MAX_ARGUMENTS];
    size_t count = 0;
    if (parser->token->kind == TOKEN_OPEN &&
        !parse_list(parser, arguments, starts, LET_MAX_ARGUMENTS, &count))
        return false;
    if (count != function->argument_count)
        return parser_fail(parser, at, "'%s' takes %zu argument%s, not %zu%s", name->text,
                           function->argument_count, function->argument_count == 1 ? "" : "s",
                           count, parser_comma_advice(parser));
    const Local *innermost = function->locals;
    for (size_t i = 0; i < count; i++) {
        locals[i] = (Local){function->arguments[i], arguments[i], false, innermost};
        innermost = &locals[i];
    }
    if (!parse_body(parser, at, name, innermost, value))
        return false;
    usage_note(parser, at, *value);
    return true;
}

/* momentum = "momentum" list
 * It is that of the energies so far, which may then gain no more velocities. */
static bool parse_momentum(Parser *parser, Value *value)
{
    const Token *name = parser_advance(parser), *start;
    const Description *description = parser->description;
    Value argument;
    size_t count;
    if (!parse_list(parser, &argument, &start, 1, &count))
        return false;
    const Node node = graph_node(parser->graph, argument.component[0]);
    if (count != 1 || argument.size != 1 || node.op != OP_SYMBOL ||
        node.symbol.kind != SYMBOL_COORDINATE)
        return parser_fail(parser, start, "momentum(coordinate) takes the name of one coordinate");
    const Expr lagrangian =
        description->has_energies
            ? expr_sub(parser->graph, description->kinetic, description->potential)
            : description->lagrangian;
    if (!parser_allow_derivatives(parser, name, value_scalar(lagrangian), 1))
        return false;
    *value = value_scalar(expr_differentiate(
        parser->graph, lagrangian, expr_symbol(parser->graph, SYMBOL_VELOCITY, node.symbol.index)));
    parser->has_used_momentum = true;
    usage_note(parser, name, *value);
    return true;
}

/* reference = call | sum | momentum | name [list]
 * Only a bracket makes a name a function, so a model may have a `floor` of its own. */
static bool parse_reference(Parser *parser, Value *value)
{
    const Token *token = parser->token;
    if (token[1].kind == TOKEN_OPEN) {
        const Name *own = scope_find(parser_scope(parser), token->content);
        const Function *function = own && own->function ? NULL : function_find(token->content);
        if (function)
            return parse_call(parser, function, value);
        if (!(own && own->function) && !strcmp(token->content, "sum"))
            return index_parse_sum(parser, parse_disjunction, value);
        if (!(own && own->function) && !strcmp(token->content, "momentum"))
            return parse_momentum(parser, value);
    }
    IndexedName meant;
    if (!index_parse_name(parser, parse_disjunction, &meant))
        return false;
    const Local *local = meant.is_indexed ? NULL : parser_find_local(parser, meant.text);
    const Name *name = scope_find(parser_scope(parser), meant.text);
    size_t measure = local || name ? measure_count : measure_find(meant.text);
    if (local)
        *value = local->value;
    else if (name && name->function)
        return parse_let_call(parser, token, name, value);
    else if (name)
        *value = parser->drawing ? name->drawn : name->value;
    else if (!strcmp(meant.text, "pi"))
        *value = value_scalar(expr_constant(parser->graph, NUMBER_PI));
    else if (!strcmp(meant.text, "t"))
        *value = value_scalar(expr_symbol(parser->graph, SYMBOL_TIME, 0));
    else if (measure < measure_count)
        *value = value_scalar(expr_symbol(parser->graph, SYMBOL_MEASURE, measure));
    else {
        if (token[1].kind == TOKEN_OPEN)
            mistake_unknown_function(parser, token);
        else
            mistake_unknown_name(parser, token, &meant);
        return false;
    }
    if (measure < measure_count) {
        parser->measure_use = token->position;
        if (!parser->in_file && parser->description && !parser->description->coordinate_count)
            return parser_fail(parser, token, "a model without coordinates has no '%s'",
                               meant.text);
    }
    bool is_energy_part = measure == MEASURE_KINETIC || measure == MEASURE_POTENTIAL;
    if (is_energy_part)
        parser->energy_part_use = token->position;
    if (is_energy_part && parser->description && !parser->description->has_energies)
        return parser_fail(parser, token, "a 'lagrangian' model has no '%s'; use 'energy'",
                           token->content);
    usage_note(parser, token, *value);
    return true;
}

/* primary = NUMBER | reference | group */
static bool parse_primary(Parser *parser, Value *value)
{
    const Token *token = parser->token;
    if (token->kind == TOKEN_NAME)
        return parse_reference(parser, value);
    if (token->kind == TOKEN_OPEN)
        return parse_group(parser, value);
    if (token->kind == TOKEN_END && parser->in_file && token > parser->lexer.tokens &&
        token[-1].kind > TOKEN_EQUALS)
        return parser_fail(parser, token,
                           "expected a value; a line goes on only while a bracket is open");
    *value = value_scalar(expr_constant(parser->graph, token->number));
    return parser_expect(parser, TOKEN_NUMBER, "a value");
}

static bool differentiate(Parser *parser, const Token *prime, Value *value)
{
    static const Context before = {
        "what a prime follows",
        USES_STATE,
        {[SYMBOL_ACCELERATION] = "there are no third derivatives",
         [SYMBOL_INPUT] = "an input can jump, so write a prescribed motion as a 'let' in t"}};
    static const Context after = {
        "a derivative", USES_ANYTHING, {[SYMBOL_AUXILIARY] = "put the state's 'rate' line first"}};
    if (value->size == ROTATION_SIZE)
        return parser_fail(parser, prime,
                           "a rotation takes no prime; its angular velocity is spin(R)");
    if (!usage_check(parser, &before, *value) ||
        !parser_allow_derivatives(parser, prime, *value, 1))
        return false;
    scope_differentiate(parser_scope(parser), parser->graph, value->component, value->size,
                        value->component);
    usage_note(parser, prime, *value);
    return usage_check(parser, &after, *value);
}

/* component = "." ("x" | "y" | "z") */
static bool parse_component(Parser *parser, Value *value)
{
    const Token *dot = parser_advance(parser), *name = parser_advance(parser);
    if (value->size == 1)
        return parser_fail(
            parser, dot,
            "this is a scalar, so it has no components; a product is written with '*'");
    if (value->size == ROTATION_SIZE)
        return parser_fail(parser, dot, "a rotation has no components; its x axis is R*(1, 0, 0)");
    size_t index = name->kind == TOKEN_NAME ? (size_t)(name->content[0] - 'x') : value->size;
    if (index >= value->size || name->content[1])
        return parser_fail(parser, name, "this vector has the components %s",
                           value->size == 2 ? ".x and .y" : ".x, .y and .z");
    *value = value_scalar(value->component[index]);
    return true;
}

/* postfix = primary {"'" | component} */
static bool parse_postfix(Parser *parser, Value *value)
{
    bool ok = parse_primary(parser, value);
    while (ok) {
        if (parser->token->kind == TOKEN_PRIME && !parser->token->after_space)
            ok = differentiate(parser, parser_advance(parser), value);
        else if (parser->token->kind == TOKEN_DOT)
            ok = parse_component(parser, value);
        else
            break;
    }
    return ok;
}

/* Reads the operator that comes next and its right operand, and applies it to `value`. */
static bool parse_operation(Parser *parser, Op op, Rule *operand, Value *value)
{
    const Token *at = parser_advance(parser);
    Value right;
    return operand(parser, &right) && operands_combine(parser, at, op, *value, right, value);
}

/* power = postfix [("^" | "**") unary | SUPERSCRIPT] */
static bool parse_power(Parser *parser, Value *value)
{
    if (!parse_postfix(parser, value))
        return false;
    const Token *at = parser->token;
    if (parser_accept(parser, TOKEN_SUPERSCRIPT))
        return operands_combine(parser, at, OP_POW, *value,
                                value_scalar(expr_constant(parser->graph, at->number)), value);
    return at->kind != TOKEN_POWER || parse_operation(parser, OP_POW, parse_unary, value);
}

/* unary = ("-" | "+") unary | power
 * Every cycle in the grammar passes through here, so this bounds the stack. */
static bool parse_unary(Parser *parser, Value *value)
{
    if (parser->depth > MODEL_MAX_NESTING)
        return parser_fail(parser, parser->token, "this is nested over the limit of %d deep",
                           MODEL_MAX_NESTING);
    const Token *start = parser->token;
    parser->depth++;
    bool negated = parser_accept(parser, TOKEN_MINUS);
    bool ok = negated || parser_accept(parser, TOKEN_PLUS) ? parse_unary(parser, value)
                                                           : parse_power(parser, value);
    if (ok && negated && value->size == ROTATION_SIZE)
        ok = parser_fail(parser, start, "a rotation has no negative; inverse(R) undoes one");
    for (size_t i = 0; ok && negated && i < value->size; i++)
        value->component[i] = expr_neg(parser->graph, value->component[i]);
    parser->depth--;
    return ok;
}

static bool refuse_juxtaposition(const Parser *parser)
{
    const Token *right = parser->token, *left = right - 1;
    if (right->kind != TOKEN_NAME && right->kind != TOKEN_NUMBER && right->kind != TOKEN_OPEN)
        return true;
    if (right->position.line != left->position.line)
        return parser_fail(parser, right,
                           "expected an operator; is a bracket left open on an earlier line?");
    bool is_unit = left->kind == TOKEN_NUMBER && right->kind == TOKEN_NAME && right->after_space &&
                   parser->in_file;
    bool is_operand = left->kind == TOKEN_NAME || left->kind == TOKEN_NUMBER;
    return parser_fail(parser, right, "missing '*': a product is written %s*%s%s%s",
                       is_operand ? left->text : "...", right->text,
                       right->kind == TOKEN_OPEN ? "...)" : "",
                       is_unit ? ", and a unit goes in [square brackets]" : "");
}

/* product = unary {("*" | "/") unary} */
static bool parse_product(Parser *parser, Value *value)
{
    bool ok = parse_unary(parser, value);
    while (ok && (parser->token->kind == TOKEN_TIMES || parser->token->kind == TOKEN_DIVIDE))
        ok = parse_operation(parser, parser->token->kind == TOKEN_TIMES ? OP_MUL : OP_DIV,
                             parse_unary, value);
    return ok && refuse_juxtaposition(parser);
}

/* sum = product {("+" | "-") product} */
static bool parse_sum(Parser *parser, Value *value)
{
    bool ok = parse_product(parser, value);
    while (ok && (parser->token->kind == TOKEN_PLUS || parser->token->kind == TOKEN_MINUS))
        ok = parse_operation(parser, parser->token->kind == TOKEN_PLUS ? OP_ADD : OP_SUB,
                             parse_product, value);
    return ok;
}

static bool is_comparison(const Token *token)
{
    return token->kind >= TOKEN_LESS && token->kind <= TOKEN_GREATER_EQUAL;
}

/* comparison = sum [("<" | "<=" | ">" | ">=") sum] */
static bool parse_comparison(Parser *parser, Value *value)
{
    if (!parse_sum(parser, value))
        return false;
    const Token *at = parser->token;
    if (at->kind == TOKEN_EQUALS)
        return parser_fail(parser, at,
                           "unexpected '%s'; compare with <, <=, > or >=, since a moving value is "
                           "hardly ever exactly equal",
                           at->text);
    if (!is_comparison(at))
        return true;
    parser_advance(parser);
    Value right;
    if (!parse_sum(parser, &right))
        return false;
    if (is_comparison(parser->token))
        return parser_fail(parser, parser->token,
                           "comparisons cannot be chained; write a < b and b < c");
    Op op = at->kind == TOKEN_LESS || at->kind == TOKEN_GREATER ? OP_LESS : OP_LESS_EQUAL;
    return at->kind >= TOKEN_GREATER ? operands_combine(parser, at, op, right, *value, value)
                                     : operands_combine(parser, at, op, *value, right, value);
}

/* conjunction = comparison {"and" comparison} */
static bool parse_conjunction(Parser *parser, Value *value)
{
    bool ok = parse_comparison(parser, value);
    while (ok && parser->token->kind == TOKEN_AND)
        ok = parse_operation(parser, OP_AND, parse_comparison, value);
    return ok;
}

/* disjunction = conjunction {"or" conjunction} */
static bool parse_disjunction(Parser *parser, Value *value)
{
    bool ok = parse_conjunction(parser, value);
    while (ok && parser->token->kind == TOKEN_OR)
        ok = parse_operation(parser, OP_OR, parse_conjunction, value);
    return ok;
}

static bool parse_checked(Parser *parser, Rule *rule, const Context *context, Value *value)
{
    const Token *start = parser->token;
    for (size_t i = 0; i < USAGE_COUNT; i++)
        parser->first_use[i] = NULL;
    if (!rule(parser, value) || !parser_check_size(parser, start))
        return false;
    for (size_t i = 0; i < value->size; i++) {
        double constant;
        if (expr_is_constant(parser->graph, value->component[i], &constant) && !isfinite(constant))
            return parser_fail(parser, start, "%s must be a finite number, but this is %s",
                               context->what, isnan(constant) ? "undefined" : "infinite");
    }
    return usage_check(parser, context, *value);
}

static bool parse_checked_scalar(Parser *parser, Rule *rule, const Context *context, Expr *expr)
{
    const Token *start = parser->token;
    Value value;
    if (!parse_checked(parser, rule, context, &value) ||
        !operand_require_scalar(parser, start, value, context->what))
        return false;
    *expr = value.component[0];
    return true;
}

bool expression_parse(Parser *parser, const Context *context, Value *value)
{
    return parse_checked(parser, parse_disjunction, context, value);
}

bool expression_parse_scalar(Parser *parser, const Context *context, Expr *expr)
{
    return parse_checked_scalar(parser, parse_disjunction, context, expr);
}

bool expression_parse_rotation(Parser *parser, const Context *context, Value *value)
{
    const Token *start = parser->token;
    if (!expression_parse(parser, context, value))
        return false;
    return value->size == ROTATION_SIZE ||
           parser_fail(parser, start,
                       "expected a rotation, such as turn(30deg, (1, 0, 0)), but this is %s",
                       value_kind_text(*value));
}

bool expression_parse_side(Parser *parser, const Context *context, Value *value)
{
    return parse_checked(parser, parse_sum, context, value);
}

bool expression_parse_scalar_side(Parser *parser, const Context *context, Expr *expr)
{
    return parse_checked_scalar(parser, parse_sum, context, expr);
}

bool expression_parse_name(Parser *parser, IndexedName *name)
{
    return index_parse_name(parser, parse_disjunction, name);
}

bool expression_parse_new_name(Parser *parser, BracketUse use, IndexedName *name)
{
    return index_parse_new_name(parser, parse_disjunction, use, name);
}

bool expression_parse_range(Parser *parser, IndexRange *range)
{
    return index_parse_range(parser, parse_disjunction, range);
}

const Context *expression_context(ExpressionUse use)
{
    static const char constant[] = "it may use numbers and parameters";
    static const Context contexts[] = {
        [USE_CONSTANT] = {"this value",
                          USES_CONSTANTS,
                          {[SYMBOL_TIME] = "only an input or a 'let' can change with time",
                           [SYMBOL_COORDINATE] = constant,
                           [SYMBOL_VELOCITY] = constant,
                           [SYMBOL_STATE] = constant,
                           [SYMBOL_INPUT] = constant}},
        [USE_INPUT] = {"an input",
                       USES_STATE,
                       {[SYMBOL_INPUT] = "it may use t, the state and parameters"}},
        [USE_COLUMN] = {"a column", USES_ANYTHING, {NULL}}};
    return &contexts[use];
}
