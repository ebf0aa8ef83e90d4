/* Coulomb's problem: find forces x, with w = offset + matrix x, such that each row keeps its law.
 * It serves for impulses and velocities as for forces and accelerations. The matrix is symmetric
 * and positive semidefinite. The problem is not convex, and may have no solution or several. */
#ifndef PENDULA_CONTACT_COULOMB_PROBLEM_H
#define PENDULA_CONTACT_COULOMB_PROBLEM_H

#include <math.h>

#include "contact/block_matrix.h"
#include "contact/complementarity.h"

typedef enum {
    LAW_NORMAL,  /* x >= least, and w >= 0, and one of them is equal */
    LAW_PLANAR,  /* |x| <= coefficient x[normal], and is that and against w unless w is 0 */
    LAW_ROUND,   /* the same for the vector of this row and its `partner` */
    LAW_SLIDING, /* x = coefficient x[normal] */
    LAW_DRY      /* as planar with the caller's limit, or that times a `coefficient` of 1 or -1 */
} ForceLaw;

typedef struct {
    ForceLaw law;
    size_t normal, partner;
    double coefficient, least;
    bool pulls;         /* a normal with no bound: w is 0, unless the row depends on the others */
    BasisStatus status; /* a guess, and then the result; a round pair at its limit is AT_HIGH */
    int rank;           /* among rows that depend on each other, the lowest are kept */
} CoulombRow;

/* What depends only on which rows there are and which are coupled. It is kept while that is so. */
typedef struct {
    Arena arena;
    size_t size, coupling_count;
    size_t *normals;
    IndexPair *couplings;

    size_t *order;      /* of the rows, such that eliminating them keeps the matrix sparse */
    BlockMatrix matrix; /* room for factors, with the contacts in that order */
    PairBlock **blocks; /* for each coupling, its own and that of its mirror image */
} CoulombPattern;

typedef struct {
    size_t size;
    const double *matrix, *offset;
    const IndexPair *couplings; /* the entries below the diagonal that may not be zero */
    size_t coupling_count;
    const double *scale; /* of the terms that made each offset, to judge its rounding */
    CoulombRow *rows;
    double (*dry_limit)(void *context, size_t row); /* at the present x */
    void *context;

    double *x;
    double *roots; /* of the diagonal: x times them and w over them have one unit */
    CoulombPattern pattern;
    Arena scratch; /* shows a lack of memory, until the next solve */
} CoulombProblem;

/* A residual below this share of coulomb_size is rounding. */
#define COULOMB_ROUNDING 1e-12

/* The size of the problem and its solution, in that one unit. */
static inline double coulomb_size(const CoulombProblem *problem)
{
    double size = 0;
    for (size_t i = 0; i < problem->size; i++) {
        const double given = problem->scale[i] / problem->roots[i];
        const double found = fabs(problem->x[i]) * problem->roots[i];
        size = given > size ? given : size;
        size = found > size ? found : size;
    }
    return size;
}

#endif
