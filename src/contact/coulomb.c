/* Where contacts are redundant, many sharings of the load are right. The one nearest to the guess
 * is sought first, and with no friction that is not needed. */
#include "contact/coulomb.h"

#include <float.h>
#include <string.h>

#include "base/array.h"
#include "base/linear.h"
#include "contact/coulomb_methods.h"

/* A row with less than this share of its own stiffness left depends on the others. */
static const double DEPENDENT = 1e-11;
static const double WEAK = 1e-3; /* likewise, for one that nearly does */
/* As shares of the diagonal. */
static const double COMPLIANCES[] = {1e-9, 1e-7, 1e-5};
/* In sizes of the problem. */
static const double FAST_SLIPS[] = {1e4, 1e2, 1e7};
/* A jam is judged beside the slips, and so more coarsely than forces are, by up to the last of
 * these. A contact that is left free on that account is still guarded, and is struck if it closes.
 */
static const double COARSENESSES[] = {1, 1e3, 1e5, 1e7};
/* A residual sums a whole row of products, each with its rounding. */
static const double RESIDUAL_ROUNDING = 4 * COULOMB_ROUNDING;

double coulomb_residual(const CoulombProblem *problem, size_t row, double size)
{
    const double w = problem->offset[row] +
                     linear_dot(problem->matrix + row * problem->size, problem->x, problem->size);
    return fabs(w) <= RESIDUAL_ROUNDING * size * problem->roots[row] ? 0 : w;
}

/* An entry of Cholesky's factor, in the list of those in its column. */
typedef struct FactorEntry {
    size_t row;
    double value;
    const struct FactorEntry *next;
} FactorEntry;

/* The factor of the rows that are kept, and the row last tried as the next of it. */
typedef struct {
    size_t *kept, count, *waiting;
    const FactorEntry **columns;
    double *inverse_diagonal;
    double *tried;
    size_t *met, met_count; /* where that is not zero */
} KeptRows;

/* Returns the stiffness that the row has left. */
static double try_keeping(const CoulombProblem *problem, KeptRows *rows, size_t row)
{
    const double *entries = problem->matrix + row * problem->size;
    double *own = rows->tried, left = entries[row];
    size_t met = 0;
    for (size_t k = 0; k < rows->count; k++)
        own[k] = entries[rows->kept[k]];
    for (size_t k = 0; k < rows->count; k++)
        if (own[k] != 0) {
            const double value = own[k] *= rows->inverse_diagonal[k];
            left -= value * value;
            rows->met[met++] = k;
            for (const FactorEntry *entry = rows->columns[k]; entry; entry = entry->next)
                own[entry->row] -= value * entry->value;
        }
    rows->met_count = met;
    return left;
}

/* The rounding of what the row last tried has left. It grows with the multiples of the kept rows
 * that make it up, which are large where one of those was weak. */
static double rounding_left(const CoulombProblem *problem, const KeptRows *rows)
{
    double sum = 0;
    for (const size_t *k = rows->met; k < rows->met + rows->met_count; k++) {
        const double part =
            rows->tried[*k] * rows->inverse_diagonal[*k] * problem->roots[rows->kept[*k]];
        sum += part * part;
    }
    return 64 * DBL_EPSILON * sum;
}

static void keep(KeptRows *rows, size_t row, double left, Arena *arena)
{
    FactorEntry *entries = ARENA_NEW(arena, FactorEntry, rows->met_count);
    for (size_t j = 0; entries && j < rows->met_count; j++) {
        const size_t k = rows->met[j];
        entries[j] = (FactorEntry){rows->count, rows->tried[k], rows->columns[k]};
        rows->columns[k] = &entries[j];
    }
    rows->inverse_diagonal[rows->count] = 1 / sqrt(left);
    rows->kept[rows->count++] = row;
}

/* Forgets the rows that were kept after the first `count`. */
static void drop_from(KeptRows *rows, size_t count)
{
    for (size_t k = 0; k < rows->count; k++)
        while (rows->columns[k] && rows->columns[k]->row >= count)
            rows->columns[k] = rows->columns[k]->next;
    rows->count = count;
}

static bool has_rank(const CoulombProblem *problem, const bool *chosen, int rank)
{
    for (size_t i = 0; i < problem->size; i++)
        if (chosen[i] && problem->rows[i].rank == rank)
            return true;
    return false;
}

/* Tries the rows of some ranks together. The weak ones wait, since one that is kept early magnifies
 * the rounding of the rest, and a dependent row then looks independent. Returns the lowest rank
 * that has lost a row. */
static int keep_ranks(CoulombProblem *problem, KeptRows *rows, const bool *chosen, int low,
                      int high)
{
    const double least_shares[] = {WEAK, DEPENDENT};
    size_t count = 0;
    for (const size_t *i = problem->pattern.order; i < problem->pattern.order + problem->size; i++)
        if (chosen[*i] && problem->rows[*i].rank >= low && problem->rows[*i].rank <= high)
            rows->waiting[count++] = *i;
    int lowest = COULOMB_RANKS;
    for (size_t pass = 0; pass < ARRAY_LENGTH(least_shares); pass++) {
        const size_t tries = count;
        count = 0;
        for (size_t k = 0; k < tries; k++) {
            const size_t i = rows->waiting[k];
            const double left = try_keeping(problem, rows, i),
                         own = problem->roots[i] * problem->roots[i];
            const double sure = left - rounding_left(problem, rows);
            if (sure > least_shares[pass] * own)
                keep(rows, i, left, &problem->scratch);
            else if (sure > DEPENDENT * own)
                rows->waiting[count++] = i;
            else if (problem->rows[i].rank < lowest)
                lowest = problem->rows[i].rank;
        }
    }
    return lowest;
}

/* Taking all the normals before the slips fills the factor in. So ranks 1 and 2 are first tried
 * together, which is as good unless a row of rank 1 is then lost. */
void coulomb_keep_independent(CoulombProblem *problem, bool *chosen)
{
    const size_t m = problem->size;
    Arena *scratch = &problem->scratch;
    KeptRows rows = {.kept = ARENA_NEW(scratch, size_t, m),
                     .waiting = ARENA_NEW(scratch, size_t, m),
                     .columns = ARENA_NEW(scratch, const FactorEntry *, m),
                     .inverse_diagonal = ARENA_NEW(scratch, double, m),
                     .tried = ARENA_NEW(scratch, double, m),
                     .met = ARENA_NEW(scratch, size_t, m)};
    if (scratch->failed)
        return;
    keep_ranks(problem, &rows, chosen, 0, 0);
    const size_t first = rows.count;
    if (keep_ranks(problem, &rows, chosen, 1, 2) == 1 && has_rank(problem, chosen, 2)) {
        drop_from(&rows, first);
        keep_ranks(problem, &rows, chosen, 1, 1);
        keep_ranks(problem, &rows, chosen, 2, 2);
    }
    keep_ranks(problem, &rows, chosen, 3, 3);
    memset(chosen, 0, m * sizeof *chosen);
    for (size_t k = 0; k < rows.count; k++)
        chosen[rows.kept[k]] = true;
}

/* A slip that the constraints forbid has a diagonal of mere rounding, so it borrows its normal's.
 */
static void find_roots(const CoulombProblem *problem)
{
    const size_t diagonal = problem->size + 1;
    for (size_t i = 0; i < problem->size; i++) {
        const CoulombRow *row = &problem->rows[i];
        const double own = problem->matrix[i * diagonal];
        const bool has_normal = row->law != LAW_NORMAL && row->law != LAW_DRY;
        const double normal = has_normal ? problem->matrix[row->normal * diagonal] : 0;
        const double entry = own > DEPENDENT * normal ? own : normal;
        problem->roots[i] = entry > 0 ? sqrt(entry) : 1;
        problem->x[i] = 0;
    }
}

/* Tries with no force on the planar rows that the guess makes redundant. If those then slip, it
 * tries again with them at their limits. */
static bool pivot_from_guess(CoulombProblem *problem)
{
    const size_t m = problem->size;
    bool *basic = ARENA_NEW(&problem->scratch, bool, m);
    const CoulombRow *given = arena_duplicate(&problem->scratch, problem->rows, m, sizeof *given);
    if (problem->scratch.failed)
        return false;
    for (size_t i = 0; i < m; i++)
        basic[i] = given[i].status == BASIC && given[i].law != LAW_SLIDING;
    coulomb_keep_independent(problem, basic);
    for (size_t i = 0; i < m; i++)
        if (given[i].status == BASIC && !basic[i]) {
            problem->rows[i].status = AT_LOW;
            if (given[i].law == LAW_PLANAR)
                problem->rows[i] = (CoulombRow){.law = LAW_SLIDING, .normal = given[i].normal};
        }
    const bool found = coulomb_pivot(problem, true);
    const double size = coulomb_size(problem);
    bool slips = false;
    for (size_t i = 0; i < m; i++)
        if (problem->rows[i].law != given[i].law) {
            problem->rows[i] = given[i];
            slips |= coulomb_residual(problem, i, size) != 0;
        }
    for (size_t i = 0; slips && i < m; i++)
        if (given[i].law == LAW_PLANAR && given[i].status == BASIC && !basic[i])
            problem->rows[i].status = coulomb_residual(problem, i, size) > 0 ? AT_LOW : AT_HIGH;
    return found && (!slips || coulomb_pivot(problem, true));
}

static bool pivot_from_nothing(CoulombProblem *problem)
{
    return coulomb_pivot(problem, false);
}

/* Contacts that are wedged can bear any force among themselves, and rounding may then send the path
 * off to infinity. A slight compliance, which no such force escapes, keeps it finite. */
static bool pivot_softly(CoulombProblem *problem, bool (*pivot)(CoulombProblem *problem))
{
    const size_t m = problem->size;
    const double *rigid = problem->matrix;
    double *soft = arena_duplicate(&problem->scratch, rigid, m * m, sizeof *soft);
    const CoulombRow *given = arena_duplicate(&problem->scratch, problem->rows, m, sizeof *given);
    if (problem->scratch.failed)
        return false;
    bool found = false;
    problem->matrix = soft;
    for (size_t k = 0; !found && k < ARRAY_LENGTH(COMPLIANCES); k++) {
        for (size_t i = 0; i < m; i++)
            soft[i * m + i] = rigid[i * m + i] * (1 + COMPLIANCES[k]);
        if (!(found = pivot(problem)))
            memcpy(problem->rows, given, m * sizeof *given);
    }
    problem->matrix = rigid;
    return found;
}

/* Where a row slides, a failure is more likely to be a jam than rounding. */
static bool pivot_cold(CoulombProblem *problem)
{
    if (pivot_from_nothing(problem))
        return true;
    for (size_t i = 0; i < problem->size; i++)
        if (problem->rows[i].law == LAW_SLIDING)
            return false;
    return pivot_softly(problem, pivot_from_nothing);
}

/* Lemke's method is sure to end only where no row's direction is given (Anitescu and Potra). So
 * this lets the sliding rows choose theirs, with rates so large that they can stop only in a jam.
 * It leaves the statuses as a guess. */
static bool pivot_with_fast_slips(CoulombProblem *problem, double speed)
{
    const size_t m = problem->size;
    Arena *scratch = &problem->scratch;
    double *offset = arena_duplicate(scratch, problem->offset, m, sizeof *offset);
    double *scale = arena_duplicate(scratch, problem->scale, m, sizeof *scale);
    const CoulombRow *given = arena_duplicate(scratch, problem->rows, m, sizeof *given);
    if (scratch->failed)
        return false;
    find_roots(problem);
    const double fast = speed * coulomb_size(problem);
    for (size_t i = 0; i < m; i++)
        if (given[i].law == LAW_SLIDING) {
            problem->rows[i].law = LAW_PLANAR;
            problem->rows[i].coefficient = fabs(given[i].coefficient);
            scale[i] = fast * problem->roots[i];
            offset[i] = -copysign(scale[i], given[i].coefficient);
        }
    const double *own_offset = problem->offset, *own_scale = problem->scale;
    problem->offset = offset;
    problem->scale = scale;
    const bool found = pivot_cold(problem);
    problem->offset = own_offset;
    problem->scale = own_scale;
    for (size_t i = 0; i < m; i++)
        if (given[i].law == LAW_SLIDING)
            problem->rows[i] = given[i];
    return found;
}

static bool pattern_fits(const CoulombProblem *problem)
{
    const CoulombPattern *pattern = &problem->pattern;
    if (!pattern->order || pattern->size != problem->size ||
        pattern->coupling_count != problem->coupling_count)
        return false;
    for (size_t i = 0; i < problem->size; i++)
        if (pattern->normals[i] != problem->rows[i].normal)
            return false;
    return memcmp(pattern->couplings, problem->couplings,
                  pattern->coupling_count * sizeof(IndexPair)) == 0;
}

/* The rows of each contact go together, with its normal first. */
static bool order_rows(CoulombPattern *pattern, Arena *scratch)
{
    const SparsePattern *contacts = &pattern->matrix.pattern;
    size_t *places = ARENA_NEW(scratch, size_t, contacts->size + 1);
    if (!places || !(pattern->order = ARENA_NEW(&pattern->arena, size_t, pattern->size)))
        return false;
    for (size_t i = 0; i < pattern->size; i++)
        places[contacts->turn[pattern->normals[i]] + 1]++;
    for (size_t turn = 0; turn < contacts->size; turn++)
        places[turn + 1] += places[turn];
    for (size_t i = 0; i < pattern->size; i++)
        pattern->order[places[contacts->turn[pattern->normals[i]]]++] = i;
    return true;
}

static bool find_pattern(CoulombProblem *problem)
{
    CoulombPattern *pattern = &problem->pattern;
    const size_t count = problem->coupling_count;
    arena_free(&pattern->arena);
    *pattern = (CoulombPattern){.size = problem->size, .coupling_count = count};
    pattern->normals = ARENA_NEW(&pattern->arena, size_t, problem->size);
    pattern->couplings =
        arena_duplicate(&pattern->arena, problem->couplings, count, sizeof(IndexPair));
    pattern->blocks = ARENA_NEW(&pattern->arena, PairBlock *, 2 * count);
    IndexPair *pairs = ARENA_NEW(&problem->scratch, IndexPair, count);
    if (pattern->arena.failed || problem->scratch.failed)
        return false;
    size_t contacts = 0;
    for (size_t i = 0; i < problem->size; i++)
        contacts += (pattern->normals[i] = problem->rows[i].normal) == i;
    for (size_t k = 0; k < count; k++)
        pairs[k] = (IndexPair){pattern->normals[problem->couplings[k].row],
                               pattern->normals[problem->couplings[k].column]};
    if (!block_matrix_analyse(&pattern->matrix, &pattern->arena, contacts, pairs, count))
        return false;
    for (size_t k = 0; k < count; k++) {
        pattern->blocks[2 * k] = block_matrix_at(&pattern->matrix, pairs[k].row, pairs[k].column);
        pattern->blocks[2 * k + 1] =
            block_matrix_at(&pattern->matrix, pairs[k].column, pairs[k].row);
    }
    return order_rows(pattern, &problem->scratch);
}

static bool prepare(CoulombProblem *problem)
{
    arena_free(&problem->scratch);
    problem->roots = ARENA_NEW(&problem->scratch, double, problem->size);
    if (!problem->roots || !(pattern_fits(problem) || find_pattern(problem))) {
        problem->scratch.failed = true;
        return false;
    }
    find_roots(problem);
    return true;
}

void coulomb_free(CoulombProblem *problem)
{
    arena_free(&problem->scratch);
    arena_free(&problem->pattern.arena);
}

bool coulomb_solve_near_guess(CoulombProblem *problem)
{
    return prepare(problem) && pivot_from_guess(problem);
}

static bool is_polyhedral(const CoulombProblem *problem)
{
    for (size_t i = 0; i < problem->size; i++)
        if (problem->rows[i].law == LAW_ROUND || problem->rows[i].law == LAW_DRY)
            return false;
    return true;
}

static bool pivot_coarsely(CoulombProblem *problem, double coarseness)
{
    const double *own = problem->scale;
    double *scale = ARENA_NEW(&problem->scratch, double, problem->size);
    if (!scale)
        return false;
    linear_add_scaled(scale, coarseness, own, problem->size);
    problem->scale = scale;
    const bool found = pivot_from_guess(problem);
    problem->scale = own;
    return found;
}

bool coulomb_solve_unjammed(CoulombProblem *problem)
{
    if (!is_polyhedral(problem))
        return coulomb_solve(problem);
    const size_t m = problem->size;
    const CoulombRow *guess =
        prepare(problem) ? arena_duplicate(&problem->scratch, problem->rows, m, sizeof *guess)
                         : NULL;
    if (!guess)
        return false;
    for (size_t k = 0; k < ARRAY_LENGTH(COARSENESSES); k++) {
        if (pivot_coarsely(problem, COARSENESSES[k]))
            return true;
        memcpy(problem->rows, guess, m * sizeof *guess);
        if (k == 0 && pivot_softly(problem, pivot_from_guess))
            return true;
    }
    return !problem->scratch.failed && coulomb_solve(problem);
}

bool coulomb_solve(CoulombProblem *problem)
{
    if (!prepare(problem))
        return false;
    const bool polyhedral = is_polyhedral(problem);
    if (polyhedral && (pivot_from_guess(problem) || pivot_cold(problem)))
        return true;
    bool jammed = false;
    for (size_t k = 0; polyhedral && k < ARRAY_LENGTH(FAST_SLIPS); k++)
        if (pivot_with_fast_slips(problem, FAST_SLIPS[k])) {
            if (pivot_from_guess(problem))
                return true;
            jammed = true;
        }
    if (jammed)
        return false;
    return !problem->scratch.failed && coulomb_relax(problem);
}
