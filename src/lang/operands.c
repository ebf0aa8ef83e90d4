#include "lang/operands.h"

#include "lang/rotation.h"

bool operand_require_scalar(const Parser *parser, const Token *at, Value value, const char *what)
{
    if (value.size == 1)
        return true;
    if (value.size == ROTATION_SIZE)
        return parser_fail(parser, at,
                           "%s must be a scalar, but this is a rotation; turn a vector with it, as "
                           "in (R*(0, 0, 1)).z",
                           what);
    return parser_fail(parser, at,
                       "%s must be a scalar, but this is a vector; take a component, as in v.y, "
                       "or use dot(u, v) or norm(v)%s",
                       what, parser_comma_advice(parser));
}

static bool check_axis(const Parser *parser, const Token *at, Value axis)
{
    if (axis.size != 3)
        return parser_fail(
            parser, at,
            "an axis is a vector of 3 components, as in turn(angle, (0, 0, 1)); in a "
            "plane, use rotate(v, angle)");
    const Expr *n = axis.component;
    return n[0] != EXPR_ZERO || n[1] != EXPR_ZERO || n[2] != EXPR_ZERO ||
           parser_fail(parser, at, "an axis cannot be the zero vector");
}

bool operand_check_argument(const Parser *parser, const Token *at, const Function *function,
                            char wanted, Value argument)
{
    if (wanted == 's')
        return operand_require_scalar(parser, at, argument, "this argument");
    if (wanted == 'x')
        return check_axis(parser, at, argument);
    const bool is_rotation = argument.size == ROTATION_SIZE;
    if (is_rotation == (wanted == 'r') && (wanted != 'v' || argument.size > 1))
        return true;
    return parser_fail(parser, at, "%s(%s) needs %s here, not %s", function_name(function),
                       function->arguments,
                       wanted == 'r'   ? "a rotation"
                       : wanted == 'v' ? "a vector"
                                       : "a scalar or a vector",
                       value_kind_text(argument));
}

static const char *size_fault(Op op, size_t left, size_t right)
{
    if (left == 1 && right == 1)
        return NULL;
    if (left == ROTATION_SIZE || right == ROTATION_SIZE)
        return op == OP_MUL && left == ROTATION_SIZE && right >= 3 ? NULL
               : op == OP_DIV || op == OP_POW
                   ? "does not apply to a rotation; inverse(R) undoes one"
                   : "does not apply to these; a rotation multiplies a rotation or a 3-vector on "
                     "its right, as in R*(0, 0, 1)";
    if (op == OP_ADD || op == OP_SUB)
        return left == right ? NULL
               : left == 1 || right == 1
                   ? "cannot join a scalar and a vector; take a component, as in v.y"
                   : "cannot join vectors of 2 and 3 components";
    if (op == OP_MUL)
        return left == 1 || right == 1
                   ? NULL
                   : "cannot multiply two vectors; use dot(u, v) or cross(u, v)";
    if (op == OP_DIV)
        return right == 1 ? NULL : "cannot divide by a vector";
    if (op == OP_POW)
        return "needs scalars, not a vector; the square of a vector is dot(v, v)";
    return "needs scalars, not a vector; take a component, as in v.y, or norm(v)";
}

bool operands_combine(Parser *parser, const Token *at, Op op, Value left, Value right, Value *value)
{
    const char *fault = size_fault(op, left.size, right.size);
    if (fault)
        return parser_fail(parser, at, "'%s' %s%s", at->text, fault, parser_comma_advice(parser));
    if (left.size == ROTATION_SIZE) {
        *value = rotation_multiply(parser->graph, left, right);
        return parser_allow_expansion(parser, at, (double)(3 * right.size));
    }
    *value = value_combine(parser->graph, op, left, right);
    return true;
}
