#include "contact/row_basis.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/linear.h"

/* A row with less than this share of its own stiffness left depends on the basis, unless what is
 * left merely moves a far heavier body. */
static const double DEPENDENT = 1e-11;
/* With less than this share left, cancellation has cost digits, which a second pass wins back. */
static const double CANCELLED = 1e-3;

void row_basis_allocate(RowBasis *basis, Arena *arena, size_t rows, size_t coordinates)
{
    const size_t capacity = (rows < coordinates ? rows : coordinates) + 1;
    *basis = (RowBasis){
        .coordinates = coordinates,
        .capacity = capacity,
        .rows = ARENA_NEW(arena, size_t, capacity),
        .gradients = ARENA_NEW(arena, double, (capacity * coordinates)),
        .mobilities = ARENA_NEW(arena, double, (capacity * coordinates)),
        .stiffnesses = ARENA_NEW(arena, double, capacity),
        .shares = ARENA_NEW(arena, double, (capacity * capacity)),
        .gradient_spans = ARENA_NEW(arena, Span, capacity),
        .mobility_spans = ARENA_NEW(arena, Span, capacity),
    };
}

Span row_span(const double *row, size_t size)
{
    Span span = {0, size};
    while (span.first < span.end && row[span.first] == 0)
        span.first++;
    while (span.end > span.first && row[span.end - 1] == 0)
        span.end--;
    return span;
}

static double dot_within(const double *a, Span of_a, const double *b, Span of_b)
{
    const size_t first = of_a.first > of_b.first ? of_a.first : of_b.first;
    const size_t end = of_a.end < of_b.end ? of_a.end : of_b.end;
    return first < end ? linear_dot(a + first, b + first, end - first) : 0;
}

/* An entry that cancels to within rounding becomes zero: on a light body, that rounding would
 * outweigh all that is left on a heavy one. */
static void subtract(double *vector, double share, const double *other, Span span)
{
    for (size_t i = span.first; i < span.end; i++) {
        const double left = vector[i] - share * other[i];
        vector[i] = fabs(left) <= 16 * DBL_EPSILON * fabs(vector[i]) ? 0 : left;
    }
}

static void orthogonalise(const RowBasis *basis, bool again)
{
    const size_t n = basis->coordinates, k = basis->count;
    double *gradient = basis->gradients + k * n, *mobility = basis->mobilities + k * n;
    /* A gradient has few entries, and gains more only from the rows that it meets. */
    Span span = row_span(gradient, n);
    for (size_t j = 0; j < k; j++) {
        const double *its_gradient = basis->gradients + j * n;
        const double *its_mobility = basis->mobilities + j * n;
        const double share = dot_within(gradient, span, its_mobility, basis->mobility_spans[j]) /
                             basis->stiffnesses[j];
        /* The two differ by rounding alone, which is what the second pass is for. */
        const double moved =
            again ? linear_dot(its_gradient, mobility, n) / basis->stiffnesses[j] : share;
        basis->shares[k * basis->capacity + j] += share;
        if (share != 0) {
            const Span met = basis->gradient_spans[j];
            subtract(gradient, share, its_gradient, met);
            span.first = met.first < span.first ? met.first : span.first;
            span.end = met.end > span.end ? met.end : span.end;
        }
        if (moved != 0)
            subtract(mobility, moved, its_mobility, basis->mobility_spans[j]);
    }
}

/* Whether much of the gradient is left, and the mobility along it has not cancelled. */
static bool moves_heavier_body(const RowBasis *basis, const double *whole_gradient,
                               const double *whole_mobility, double stiffness)
{
    const size_t n = basis->coordinates, k = basis->count;
    const double *gradient = basis->gradients + k * n;
    if (!(linear_largest(gradient, n) > CANCELLED * linear_largest(whole_gradient, n)))
        return false;
    double size = linear_dot_size(gradient, whole_mobility, n);
    for (size_t j = 0; j < k; j++)
        size += fabs(basis->shares[k * basis->capacity + j]) *
                linear_dot_size(gradient, basis->mobilities + j * n, n);
    return stiffness > CANCELLED * CANCELLED * size;
}

double row_basis_try(RowBasis *basis, const double *gradient, const double *mobility)
{
    const size_t n = basis->coordinates, k = basis->count;
    double *left = memcpy(basis->gradients + k * n, gradient, n * sizeof *left);
    double *motion = memcpy(basis->mobilities + k * n, mobility, n * sizeof *motion);
    memset(basis->shares + k * basis->capacity, 0, k * sizeof *basis->shares);
    const double own = linear_dot(gradient, mobility, n);
    orthogonalise(basis, false);
    if (linear_dot(left, motion, n) < CANCELLED * own)
        orthogonalise(basis, true);
    const double stiffness = linear_dot(left, motion, n);
    const bool independent =
        k + 1 < basis->capacity && stiffness > 0 &&
        (stiffness > DEPENDENT * own || moves_heavier_body(basis, gradient, mobility, stiffness));
    return basis->stiffnesses[k] = independent ? stiffness : 0;
}

const double *row_basis_motion(const RowBasis *basis)
{
    return basis->mobilities + basis->count * basis->coordinates;
}

void row_basis_reactions(const RowBasis *basis, double *reactions)
{
    memcpy(reactions, basis->shares + basis->count * basis->capacity,
           basis->count * sizeof *reactions);
    for (size_t j = basis->count; j-- > 0;)
        linear_add_scaled(reactions, -reactions[j], basis->shares + j * basis->capacity, j);
}

void row_basis_accept(RowBasis *basis, size_t row)
{
    const size_t n = basis->coordinates, k = basis->count++;
    basis->rows[k] = row;
    basis->gradient_spans[k] = row_span(basis->gradients + k * n, n);
    basis->mobility_spans[k] = row_span(basis->mobilities + k * n, n);
}
