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
    };
}

/* An entry that cancels to within rounding becomes zero: on a light body, that rounding would
 * outweigh all that is left on a heavy one. */
static void subtract(double *vector, double share, const double *other, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        const double left = vector[i] - share * other[i];
        vector[i] = fabs(left) <= 16 * DBL_EPSILON * fabs(vector[i]) ? 0 : left;
    }
}

static void orthogonalise(const RowBasis *basis, bool again)
{
    const size_t n = basis->coordinates, k = basis->count;
    double *gradient = basis->gradients + k * n, *mobility = basis->mobilities + k * n;
    /* A gradient has few entries, and gains more only from the rows that it meets. */
    size_t first = 0, end = n;
    while (first < n && gradient[first] == 0)
        first++;
    while (end > first && gradient[end - 1] == 0)
        end--;
    for (size_t j = 0; j < k; j++) {
        const double *its_gradient = basis->gradients + j * n;
        const double *its_mobility = basis->mobilities + j * n;
        const double share =
            linear_dot(gradient + first, its_mobility + first, end - first) / basis->stiffnesses[j];
        /* The two differ by rounding alone, which is what the second pass is for. */
        const double moved =
            again ? linear_dot(its_gradient, mobility, n) / basis->stiffnesses[j] : share;
        basis->shares[k * basis->capacity + j] += share;
        if (share != 0)
            subtract(gradient, share, its_gradient, n);
        for (size_t i = 0; share != 0 && i < first; i++)
            first = gradient[i] != 0 ? i : first;
        for (size_t i = n; share != 0 && i > end; i--)
            end = gradient[i - 1] != 0 ? i : end;
        if (moved != 0)
            subtract(mobility, moved, its_mobility, n);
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
    basis->rows[basis->count++] = row;
}
