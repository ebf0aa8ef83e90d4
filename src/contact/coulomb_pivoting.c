/* Lemke's method, as a path through the cells of a piecewise linear map (Eaves and Scarf).
 *
 * One number z stands for both the force and the rate of a row: the force y is z brought within the
 * row's bounds, and the rate is y - z. A solution is a zero of F(z) = offset + matrix y - (y - z).
 * From any start, F(z) = t F(start) is a line within each cell, and it is followed from t = 1 to 0.
 * All is scaled to a unit diagonal. */
#include <string.h>

#include "base/array.h"
#include "base/linear.h"
#include "contact/coulomb_methods.h"

/* Below this share of the direction, a rate is rounding, and a pivot on it would be singular. */
static const double SMALLEST_RATE = 1e-10;
/* How deep in its cell a warm start lies, and how far out a cold one, in sizes of the problem. */
static const double WARM_DEPTH = 1e-4, COLD_DEPTH = 1e4;
/* A cold start opens the contacts far faster than it slides them, which is what ends its path. */
static const double COLD_SLIP = 1e-3;
/* The end of a path is checked afresh to this share, since the path gathers rounding. */
static const double CHECKED = 1e-9;

/* Where side z[row] equals the row's bound. `inward` makes that positive inside the cell. */
typedef struct {
    size_t row;
    double side, inward;
} Facet;

/* A change of the inverse, in product form: the facet as two entries, and the direction to it. */
typedef struct {
    size_t rows[2];
    double weights[2];
    const double *direction;
} Pivot;

/* The derivative of F in the cell where the path starts. It is the identity but for the columns of
 * the basic rows, so only their part is factored, in the pattern's matrix. */
typedef struct {
    bool *is_unknown; /* for each row; NULL for the identity */
    double *shares;   /* each row's force for a unit of the unknown that gives it; 0 for none */
    Pair *unknowns;
} FirstCell;

typedef struct {
    CoulombProblem *problem;
    size_t size;
    double *ratios, *least, *offset;
    double *z, *direction; /* with t as their last entry */
    double *y, *column;
    double *couplings, *diagonal; /* of the matrix */
    double *pushed, *pulled;      /* room for a product with it */
    FirstCell first;
    Pivot *pivots;
    size_t pivot_count;
    double tolerance, start_size;
} Path;

/* Unequal numbers from 1 to 2, which keep the path clear of ties. */
static double uneven(size_t row)
{
    const double turns = 0.6180339887498949 * (double)(row + 1);
    return 1 + (turns - (double)(size_t)turns);
}

/* With a `constant` of 0, these are of a change of z. */
static double normal_force(const Path *path, size_t row, const double *z, double constant)
{
    return path->problem->rows[row].status == BASIC ? z[row] : constant * path->least[row];
}

static double bound_of(const Path *path, size_t i, const double *z, double constant)
{
    const CoulombRow *row = &path->problem->rows[i];
    return row->law == LAW_NORMAL ? constant * path->least[i]
                                  : path->ratios[i] * normal_force(path, row->normal, z, constant);
}

static double facet_value(const Path *path, Facet facet, const double *z, double constant)
{
    return facet.inward * (facet.side * z[facet.row] - bound_of(path, facet.row, z, constant));
}

static size_t list_facets(const Path *path, size_t i, Facet facets[2])
{
    const CoulombRow *row = &path->problem->rows[i];
    if (row->law == LAW_SLIDING || row->pulls)
        return 0;
    if (row->law == LAW_NORMAL) {
        facets[0] = (Facet){i, 1, row->status == BASIC ? 1 : -1};
        return 1;
    }
    if (row->status != BASIC) {
        facets[0] = (Facet){i, row->status == AT_HIGH ? 1 : -1, 1};
        return 1;
    }
    facets[0] = (Facet){i, 1, -1};
    facets[1] = (Facet){i, -1, -1};
    return 2;
}

/* How a tangential row's force follows its normal's. */
static double following(const Path *path, size_t i)
{
    const CoulombRow *row = &path->problem->rows[i];
    if (row->law == LAW_SLIDING)
        return path->ratios[i];
    if (row->law == LAW_NORMAL || row->status == BASIC)
        return 0;
    return row->status == AT_HIGH ? path->ratios[i] : -path->ratios[i];
}

static void find_forces(const Path *path, const double *z)
{
    for (size_t i = 0; i < path->size; i++) {
        const CoulombRow *row = &path->problem->rows[i];
        if (row->law == LAW_NORMAL)
            path->y[i] = normal_force(path, i, z, 1);
        else if (row->law == LAW_PLANAR && row->status == BASIC)
            path->y[i] = z[i];
        else
            path->y[i] = following(path, i) * normal_force(path, row->normal, z, 1);
    }
}

/* Sets `product` to (matrix - I) y. */
static void respond(const Path *path, const double *y, double *product)
{
    for (size_t i = 0; i < path->size; i++)
        product[i] = (path->diagonal[i] - 1) * y[i];
    product[path->size] = 0;
    for (size_t k = 0; k < path->problem->coupling_count; k++) {
        const IndexPair at = path->problem->couplings[k];
        product[at.row] += path->couplings[k] * y[at.column];
        product[at.column] += path->couplings[k] * y[at.row];
    }
}

/* Sets `column` to that for a force on one row, and on those that follow it. */
static void respond_to_row(const Path *path, size_t row, double force)
{
    for (size_t i = 0; i < path->size; i++)
        path->y[i] = i == row                               ? force
                     : path->problem->rows[i].normal == row ? force * following(path, i)
                                                            : 0;
    respond(path, path->y, path->column);
}

/* Sets `column` to F(z), and returns its size. */
static double evaluate(const Path *path, const double *z)
{
    find_forces(path, z);
    respond(path, path->y, path->column);
    for (size_t i = 0; i < path->size; i++)
        path->column[i] += path->offset[i] + z[i];
    return linear_largest(path->column, path->size);
}

/* A row's place in the block of its contact. */
static size_t lane_of(const Path *path, size_t i)
{
    return path->problem->pattern.normals[i] != i;
}

/* That of the unknown which gives its force. */
static size_t leading_lane(const Path *path, size_t i)
{
    return path->first.is_unknown[i] & lane_of(path, i);
}

static void solve_first_cell(const Path *path, double *u)
{
    const FirstCell *first = &path->first;
    const size_t *normals = path->problem->pattern.normals;
    memset(first->unknowns, 0, path->size * sizeof *first->unknowns);
    for (size_t i = 0; i < path->size; i++)
        first->unknowns[normals[i]].at[lane_of(path, i)] = first->is_unknown[i] ? u[i] : 0;
    block_matrix_solve(&path->problem->pattern.matrix, first->unknowns);
    for (size_t i = 0; i < path->size; i++)
        path->pushed[i] = first->shares[i] * first->unknowns[normals[i]].at[leading_lane(path, i)];
    respond(path, path->pushed, path->pulled);
    for (size_t i = 0; i < path->size; i++)
        u[i] = first->is_unknown[i] ? path->pushed[i] : u[i] - path->pulled[i];
}

/* Turns `column` into the change of z and t that gives it, without leaving the last facet. */
static void solve(const Path *path)
{
    double *u = path->column;
    if (path->first.is_unknown)
        solve_first_cell(path, u);
    for (const Pivot *p = path->pivots; p < path->pivots + path->pivot_count; p++) {
        const double across = p->weights[0] * u[p->rows[0]] + p->weights[1] * u[p->rows[1]];
        if (across != 0)
            linear_add_scaled(u, -across, p->direction, path->size + 1);
    }
}

static inline void add_entry(const Path *path, PairBlock *block, size_t i, size_t j, double entry)
{
    block->rows[lane_of(path, i)].at[leading_lane(path, j)] +=
        path->first.is_unknown[i] * path->first.shares[j] * entry;
}

static bool factor(Path *path)
{
    const CoulombProblem *problem = path->problem;
    const BlockMatrix *matrix = &problem->pattern.matrix;
    const size_t m = path->size;
    Arena *scratch = &path->problem->scratch;
    FirstCell *first = &path->first;
    *first = (FirstCell){ARENA_NEW(scratch, bool, m), ARENA_NEW(scratch, double, m),
                         ARENA_NEW(scratch, Pair, m)};
    if (scratch->failed)
        return false;
    block_matrix_clear(matrix);
    for (size_t i = 0; i < m; i++) {
        const CoulombRow *row = &problem->rows[i];
        PairBlock *own = &matrix->upper[row->normal];
        if (row->normal == i)
            own->rows[0].at[0] = own->rows[1].at[1] = 1;
        first->is_unknown[i] = row->law != LAW_SLIDING && row->status == BASIC;
        first->shares[i] =
            first->is_unknown[i] ? 1 : first->is_unknown[row->normal] * following(path, i);
        if (first->is_unknown[i])
            own->rows[lane_of(path, i)].at[lane_of(path, i)] = path->diagonal[i];
    }
    for (size_t k = 0; k < problem->coupling_count; k++) {
        const IndexPair at = problem->couplings[k];
        add_entry(path, problem->pattern.blocks[2 * k], at.row, at.column, path->couplings[k]);
        add_entry(path, problem->pattern.blocks[2 * k + 1], at.column, at.row, path->couplings[k]);
    }
    return block_matrix_factor(matrix);
}

static bool is_inside(const Path *path, const double *z, double share)
{
    const double tolerance =
        fmax(path->tolerance, COULOMB_ROUNDING * linear_largest(z, path->size));
    for (size_t i = 0; i < path->size; i++) {
        Facet facets[2];
        for (size_t k = list_facets(path, i, facets); k-- > 0;)
            if (!(facet_value(path, facets[k], z, 1) >= -tolerance * share / COULOMB_ROUNDING))
                return false;
    }
    return true;
}

/* Moves the cell's own solution to just inside the cell; a cold start ignores it. */
static void place_start(const Path *path, bool warm)
{
    const double size = path->tolerance / COULOMB_ROUNDING;
    double *z = path->z;
    for (size_t i = 0; i < path->size; i++) {
        const CoulombRow *row = &path->problem->rows[i];
        const double depth = size * uneven(i) * (warm ? WARM_DEPTH : COLD_DEPTH);
        if (row->law == LAW_NORMAL)
            z[i] = row->status == BASIC ? fmax(z[i], path->least[i]) + depth
                                        : fmin(z[i], path->least[i]) - depth;
    }
    for (size_t i = 0; i < path->size; i++) {
        const CoulombRow *row = &path->problem->rows[i];
        if (row->law != LAW_PLANAR)
            continue;
        const double depth = size * uneven(i) * (warm ? WARM_DEPTH : COLD_DEPTH * COLD_SLIP);
        const double limit = bound_of(path, i, z, 1);
        if (row->status == BASIC)
            z[i] = fmin(fmax(z[i], -limit), limit) * (1 - WARM_DEPTH * uneven(i));
        else
            z[i] = row->status == AT_HIGH ? fmax(z[i], limit) + depth : fmin(z[i], -limit) - depth;
    }
    z[path->size] = 1;
}

static bool first_facet(const Path *path, Facet *first, double *length)
{
    const double least_rate = SMALLEST_RATE * linear_largest(path->direction, path->size);
    *length = INFINITY;
    for (size_t i = 0; i < path->size; i++) {
        Facet facets[2];
        for (size_t k = list_facets(path, i, facets); k-- > 0;) {
            const double rate = -facet_value(path, facets[k], path->direction, 0);
            if (!(rate > least_rate))
                continue;
            const double distance = fmax(facet_value(path, facets[k], path->z, 1), 0) / rate;
            if (distance < *length) {
                *length = distance;
                *first = facets[k];
            }
        }
    }
    return isfinite(*length);
}

static bool cross(Path *path, Facet facet)
{
    const size_t m = path->size, i = facet.row;
    CoulombRow *row = &path->problem->rows[i];
    double *direction = ARENA_NEW(&path->problem->scratch, double, m + 1);
    if (!direction)
        return false;
    linear_add_scaled(direction, -1 / facet_value(path, facet, path->direction, 0), path->direction,
                      m + 1);
    const bool is_normal = row->law == LAW_NORMAL;
    const bool bound_moves = !is_normal && path->problem->rows[row->normal].status == BASIC;
    path->pivots[path->pivot_count++] =
        (Pivot){{i, is_normal ? i : row->normal},
                {-facet.inward * facet.side, bound_moves ? facet.inward * path->ratios[i] : 0},
                direction};
    respond_to_row(path, i, is_normal ? 1 : -facet.side);
    solve(path);
    for (size_t k = 0; k <= m; k++)
        path->direction[k] = direction[k] - path->column[k];
    if (row->status != BASIC)
        row->status = BASIC;
    else
        row->status = !is_normal && facet.side > 0 ? AT_HIGH : AT_LOW;
    return true;
}

/* Whether the line reaches t = 0 within the cell, to within rounding. If so it goes there. */
static bool arrives(const Path *path)
{
    const size_t m = path->size;
    const double fall = -path->direction[m];
    if (!(fall * path->start_size > SMALLEST_RATE / 100 * linear_largest(path->direction, m)))
        return false;
    double *end = memcpy(path->column, path->z, (m + 1) * sizeof *end);
    linear_add_scaled(end, end[m] / fall, path->direction, m + 1);
    if (!is_inside(path, end, COULOMB_ROUNDING))
        return false;
    memcpy(path->z, end, m * sizeof *end);
    /* Iterative refinement. */
    evaluate(path, path->z);
    solve(path);
    linear_add_scaled(path->column, path->column[m] / fall, path->direction, m);
    linear_add_scaled(path->z, -1, path->column, m);
    return true;
}

static bool follow(Path *path, size_t most_pivots)
{
    const size_t m = path->size;
    path->pivots = ARENA_NEW(&path->problem->scratch, Pivot, most_pivots);
    if (!path->pivots)
        return false;
    path->start_size = evaluate(path, path->z);
    solve(path);
    for (size_t i = 0; i <= m; i++)
        path->direction[i] = i < m ? -path->column[i] : -1;
    while (!arrives(path)) {
        Facet facet = {0};
        double length;
        if (path->pivot_count == most_pivots || !first_facet(path, &facet, &length))
            return false;
        linear_add_scaled(path->z, length, path->direction, m + 1);
        if (path->z[m] * path->start_size <= path->tolerance)
            return true;
        if (!cross(path, facet))
            return false;
    }
    return true;
}

static bool begin(Path *path, CoulombProblem *problem, bool warm)
{
    const size_t m = problem->size;
    *path = (Path){.problem = problem, .size = m};
    double **vectors[] = {&path->ratios,    &path->least, &path->offset, &path->z,
                          &path->direction, &path->y,     &path->column, &path->diagonal,
                          &path->pushed,    &path->pulled};
    for (size_t k = 0; k < ARRAY_LENGTH(vectors); k++)
        *vectors[k] = ARENA_NEW(&problem->scratch, double, m + 1);
    path->couplings = ARENA_NEW(&problem->scratch, double, problem->coupling_count);
    if (problem->scratch.failed)
        return false;
    const double *roots = problem->roots;
    for (size_t k = 0; k < problem->coupling_count; k++) {
        const IndexPair at = problem->couplings[k];
        path->couplings[k] =
            problem->matrix[at.row * m + at.column] / (roots[at.row] * roots[at.column]);
    }
    for (size_t i = 0; i < m; i++) {
        CoulombRow *row = &problem->rows[i];
        if (row->law != LAW_NORMAL)
            path->ratios[i] = row->coefficient * roots[i] / roots[row->normal];
        path->diagonal[i] = problem->matrix[i * m + i] / (roots[i] * roots[i]);
        path->least[i] = row->least * roots[i];
        path->offset[i] = problem->offset[i] / roots[i];
        problem->x[i] = row->least;
        if (!warm)
            row->status = AT_LOW;
    }
    /* A row cannot stick within a limit of zero. */
    for (size_t i = 0; i < m; i++) {
        CoulombRow *row = &problem->rows[i];
        if (row->law == LAW_PLANAR && row->status == BASIC &&
            (problem->rows[row->normal].status != BASIC || row->coefficient == 0))
            row->status = AT_LOW;
    }
    path->tolerance = COULOMB_ROUNDING * coulomb_size(problem);
    return true;
}

/* The guess is often right, or wrong only in the side on which a row without a limit slips. */
static bool guess_is_right(const Path *path)
{
    evaluate(path, path->z);
    solve(path);
    linear_add_scaled(path->z, -1, path->column, path->size);
    for (size_t i = 0; i < path->size; i++) {
        CoulombRow *row = &path->problem->rows[i];
        if (row->law == LAW_PLANAR && path->problem->rows[row->normal].status != BASIC &&
            path->least[row->normal] == 0)
            row->status = path->z[i] > 0 ? AT_HIGH : AT_LOW;
    }
    return is_inside(path, path->z, COULOMB_ROUNDING);
}

bool coulomb_pivot(CoulombProblem *problem, bool warm)
{
    Path path;
    if (!begin(&path, problem, warm) || (warm && !factor(&path)))
        return false;
    if (!guess_is_right(&path)) {
        place_start(&path, warm);
        if (!follow(&path, (warm ? 3 : 20) * (path.size + 4)))
            return false;
    }
    const double miss = evaluate(&path, path.z);
    for (size_t i = 0; i < path.size; i++)
        problem->x[i] = path.y[i] / problem->roots[i];
    return miss <= CHECKED * path.tolerance / COULOMB_ROUNDING && is_inside(&path, path.z, CHECKED);
}
