#include "lang/rotation.h"

#include <string.h>

/* The product of two quaternions, term by term: entry [i][j] is the component of the second that
 * multiplies component j of the first in component i, from 1, with the sign of that term. */
static const int hamilton[4][4] = {{1, -2, -3, -4}, {2, 1, 4, -3}, {3, -4, 1, 2}, {4, 3, -2, 1}};

static void multiply_quaternions(Graph *graph, const Expr a[4], const Expr b[4], Expr product[4])
{
    for (size_t i = 0; i < 4; i++) {
        Expr factors[4];
        for (size_t j = 0; j < 4; j++) {
            const int term = hamilton[i][j];
            factors[j] = term < 0 ? expr_neg(graph, b[-term - 1]) : b[term - 1];
        }
        product[i] = expr_add_dot(graph, EXPR_ZERO, a, factors, 4);
    }
}

static void conjugate(Graph *graph, const Expr quaternion[4], Expr result[4])
{
    for (size_t i = 0; i < 4; i++)
        result[i] = i ? expr_neg(graph, quaternion[i]) : quaternion[i];
}

/* Fills in the matrix diagonal I + outer n n' + skew [n]x, where [n]x v is n x v. */
static void compose_matrix(Graph *graph, Expr diagonal, Expr outer, Expr skew, const Expr n[3],
                           Expr *matrix)
{
    for (size_t i = 0; i < 3; i++) {
        const size_t j = (i + 1) % 3, k = (i + 2) % 3;
        const Expr square = expr_mul(graph, n[i], n[i]);
        matrix[4 * i] = expr_add(graph, diagonal, expr_mul(graph, outer, square));
        const Expr even = expr_mul(graph, outer, expr_mul(graph, n[j], n[k]));
        const Expr odd = expr_mul(graph, skew, n[i]);
        matrix[3 * k + j] = expr_add(graph, even, odd);
        matrix[3 * j + k] = expr_sub(graph, even, odd);
    }
}

static bool can_differentiate(const Graph *graph, const Expr *exprs, size_t count)
{
    const unsigned allowed = 1U << SYMBOL_TIME | 1U << SYMBOL_PARAMETER | 1U << SYMBOL_COORDINATE |
                             1U << SYMBOL_VELOCITY | 1U << SYMBOL_STATE;
    for (size_t i = 0; i < count; i++)
        if (expr_symbol_kinds(graph, exprs[i]) & ~allowed)
            return false;
    return true;
}

/* Rodrigues' formula. The spin is a' n + sin(a) n' - (1 - cos(a)) n x n'. */
Value rotation_about(const Scope *scope, Graph *graph, Expr angle, Value axis)
{
    const Expr squared = expr_add_dot(graph, EXPR_ZERO, axis.component, axis.component, 3);
    const Expr length = expr_unary(graph, OP_SQRT, squared);
    const Expr half = expr_mul(graph, expr_constant(graph, 0.5), angle);
    const Expr sine = expr_unary(graph, OP_SIN, angle), cosine = expr_unary(graph, OP_COS, angle);
    const Expr versine = expr_sub(graph, EXPR_ONE, cosine);
    Value rotation = {ROTATION_SIZE, .quaternion = {expr_unary(graph, OP_COS, half)}};
    Expr given[4] = {[3] = angle}, rates[4];
    Expr *n = given;
    for (size_t i = 0; i < 3; i++) {
        n[i] = expr_div(graph, axis.component[i], length);
        rotation.quaternion[1 + i] = expr_mul(graph, expr_unary(graph, OP_SIN, half), n[i]);
    }
    compose_matrix(graph, cosine, versine, sine, n, rotation.component);
    /* About a coordinate axis, cos(a) + (1 - cos(a)) is exactly 1. */
    for (size_t i = 0; i < 3; i++)
        if (n[(i + 1) % 3] == EXPR_ZERO && n[(i + 2) % 3] == EXPR_ZERO)
            rotation.component[4 * i] = EXPR_ONE;
    if (!can_differentiate(graph, given, 4))
        return rotation;
    Expr by_axis[ROTATION_SIZE];
    scope_differentiate(scope, graph, given, 4, rates);
    compose_matrix(graph, sine, EXPR_ZERO, expr_neg(graph, versine), n, by_axis);
    for (size_t i = 0; i < 3; i++)
        rotation.spin[i] =
            expr_add_dot(graph, expr_mul(graph, rates[3], n[i]), by_axis + 3 * i, rates, 3);
    return rotation;
}

Value rotation_of_quaternion(Graph *graph, const Expr quaternion[4], const Expr rate[4])
{
    const Expr w = quaternion[0], *u = quaternion + 1, two = expr_constant(graph, 2);
    const Expr sine_squared = expr_add_dot(graph, EXPR_ZERO, u, u, 3);
    const Expr diagonal = expr_sub(graph, expr_mul(graph, w, w), sine_squared);
    Value rotation = {.size = ROTATION_SIZE};
    compose_matrix(graph, diagonal, two, expr_mul(graph, two, w), u, rotation.component);
    memcpy(rotation.quaternion, quaternion, sizeof rotation.quaternion);
    Expr inverse[4], half_spin[4];
    conjugate(graph, quaternion, inverse);
    multiply_quaternions(graph, inverse, rate, half_spin);
    for (size_t i = 0; i < 3; i++)
        rotation.spin[i] = expr_mul(graph, two, half_spin[1 + i]);
    return rotation;
}

static void column_of(const Value *rotation, size_t j, Expr column[3])
{
    for (size_t i = 0; i < 3; i++)
        column[i] = rotation->component[3 * i + j];
}

/* The spin of A B is inverse(B) spin(A) + spin(B). */
Value rotation_multiply(Graph *graph, Value rotation, Value factor)
{
    Value product = {.size = factor.size};
    if (factor.size != ROTATION_SIZE) {
        for (size_t i = 0; i < 3; i++)
            product.component[i] =
                expr_add_dot(graph, EXPR_ZERO, rotation.component + 3 * i, factor.component, 3);
        return product;
    }
    for (size_t j = 0; j < 3; j++) {
        Expr column[3];
        column_of(&factor, j, column);
        for (size_t i = 0; i < 3; i++)
            product.component[3 * i + j] =
                expr_add_dot(graph, EXPR_ZERO, rotation.component + 3 * i, column, 3);
        if (rotation.spin[0] && factor.spin[0])
            product.spin[j] = expr_add_dot(graph, factor.spin[j], column, rotation.spin, 3);
    }
    multiply_quaternions(graph, rotation.quaternion, factor.quaternion, product.quaternion);
    return product;
}

/* The spin of inverse(R) is -R spin(R). */
Value rotation_inverse(Graph *graph, Value rotation)
{
    Value inverse = {.size = ROTATION_SIZE};
    for (size_t i = 0; i < 3; i++) {
        column_of(&rotation, i, inverse.component + 3 * i);
        if (rotation.spin[0])
            inverse.spin[i] =
                expr_neg(graph, expr_add_dot(graph, EXPR_ZERO, rotation.component + 3 * i,
                                             rotation.spin, 3));
    }
    conjugate(graph, rotation.quaternion, inverse.quaternion);
    return inverse;
}

Value rotation_spin(Value rotation)
{
    return (Value){3, .component = {rotation.spin[0], rotation.spin[1], rotation.spin[2]}};
}

void quaternion_rate(Graph *graph, const Expr quaternion[4], const Expr spin[3], Expr rate[4])
{
    multiply_quaternions(graph, quaternion, (Expr[]){EXPR_ZERO, spin[0], spin[1], spin[2]}, rate);
    for (size_t i = 0; i < 4; i++)
        rate[i] = expr_mul(graph, expr_constant(graph, 0.5), rate[i]);
}
