#include "contact/equality_workspace.h"

#include <string.h>

#include "base/linear.h"
#include "base/text.h"

enum { MAX_NAMED = 4 };
/* A row is named if it has this share of the largest blame. */
static const double FAIR_SHARE = 0.02;

static bool allocate(EqualitySolver *solver)
{
    const EqualityLayout *layout = solver->layout;
    const size_t size = layout->pattern.size, rows = layout->rows;
    const size_t gaps = program_slot_count(&solver->misses[LEVEL_POSITIONS]);
    const size_t rates = program_slot_count(&solver->misses[LEVEL_VELOCITIES]);
    const struct {
        double **array;
        size_t count;
    } arrays[] = {{&solver->terms, layout->gap},
                  {&solver->other_terms, layout->gap},
                  {&solver->tuning, TUNING_PARTS * rows},
                  {&solver->inertia, layout->coordinates},
                  {&solver->masses, layout->coordinates},
                  {&solver->saved, layout->coordinates},
                  {&solver->factors, layout->pattern.count},
                  {&solver->least, size},
                  {&solver->inverses, size},
                  {&solver->unknowns, size},
                  {&solver->miss, rows},
                  {&solver->first_miss, rows},
                  {&solver->stage, solver->point_size},
                  {&solver->blame, rows},
                  {&solver->old_holds, rows},
                  {&solver->trial, solver->point_size},
                  {&solver->origin, solver->point_size},
                  {&solver->neighbour, solver->point_size}};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        *arrays[i].array = ARENA_NEW(&solver->arena, double, arrays[i].count);
    solver->slots = ARENA_NEW(&solver->arena, Rounded, gaps > rates ? gaps : rates);
    return !solver->arena.failed;
}

static bool prepare(EqualitySolver *solver, const KernelSpec *terms, Error *error)
{
    const EqualityLayout *layout = solver->layout;
    KernelSpec spec = *terms;
    spec.result_count = layout->gap;
    if (!(solver->kernel = kernel_build(&spec, error)))
        return false;
    spec.result_count = layout->rows;
    for (Level level = LEVEL_POSITIONS; level < LEVEL_COUNT; level++) {
        spec.results = terms->results + (level == LEVEL_POSITIONS ? layout->gap : layout->rate);
        if (!program_build(&solver->misses[level], &spec, &solver->arena, error))
            return false;
    }
    return allocate(solver) || error_no_memory(error);
}

EqualitySolver *equality_solver_create(const EqualityLayout *layout, const KernelSpec *terms,
                                       size_t tuning, Error *error)
{
    Arena arena = {0};
    EqualitySolver *solver = ARENA_NEW(&arena, EqualitySolver, 1);
    if (!solver) {
        (void)error_no_memory(error);
        return NULL;
    }
    const size_t end = tuning + TUNING_PARTS * layout->rows;
    *solver =
        (EqualitySolver){.arena = arena,
                         .layout = layout,
                         .description = &layout->model->description,
                         .tuning_start = tuning,
                         .point_size = end > terms->argument_count ? end : terms->argument_count};
    if (prepare(solver, terms, error))
        return solver;
    equality_solver_destroy(solver);
    return NULL;
}

void equality_solver_destroy(EqualitySolver *solver)
{
    if (!solver)
        return;
    kernel_destroy(solver->kernel);
    Arena arena = solver->arena;
    arena_free(&arena);
}

void copy_point(const EqualitySolver *solver, double *to, const double *from)
{
    memcpy(to, from, solver->point_size * sizeof *to);
}

void take_tuning(EqualitySolver *solver, const double *point)
{
    memcpy(solver->tuning, point + solver->tuning_start,
           TUNING_PARTS * solver->layout->rows * sizeof *point);
}

void equality_evaluate(EqualitySolver *solver, const double *point)
{
    kernel_run(solver->kernel, point, solver->terms);
    take_tuning(solver, point);
}

static double row_weight(const EqualitySolver *solver, size_t row)
{
    return solver->layout->augmented ? 1 / row_tuning(solver, TUNING_MOBILITY, row) : 0;
}

static void augment(const EqualitySolver *solver, size_t k)
{
    const EqualityLayout *layout = solver->layout;
    const SparseRow *row = equality_gradient(layout, k);
    const size_t *entries = layout->gradients[k];
    const double weight = row_weight(solver, k);
    for (size_t a = 0; a < row->count; a++)
        for (size_t b = 0; b <= a; b++)
            solver->factors[sparse_place(&layout->pattern, row->columns[a], row->columns[b])] +=
                weight * solver->terms[entries[a]] * solver->terms[entries[b]];
}

static void fill_matrix(EqualitySolver *solver)
{
    const EqualityLayout *layout = solver->layout;
    memcpy(solver->factors, solver->terms, layout->pattern.count * sizeof(double));
    for (size_t k = 0; layout->augmented && k < layout->rows; k++)
        augment(solver, k);
    for (size_t i = 0; i < layout->coordinates; i++)
        solver->inertia[i] = fabs(solver->factors[i]);
}

const double *equality_inertia(EqualitySolver *solver)
{
    fill_matrix(solver);
    return solver->inertia;
}

static double row_softness(const EqualitySolver *solver, const RowChoice *choice, size_t row)
{
    return choice->damping * row_tuning(solver, TUNING_MOBILITY, row) +
           choice->softness * row_tuning(solver, TUNING_STRENGTH, row);
}

void rows_factor(EqualitySolver *solver, const RowChoice *choice)
{
    const EqualityLayout *layout = solver->layout;
    const size_t n = layout->coordinates;
    fill_matrix(solver);
    for (size_t i = 0; i < n; i++)
        solver->least[i] =
            choice->locked && choice->locked[i] ? INFINITY : EQUALITY_ROUNDING * solver->inertia[i];
    for (size_t k = 0; k < layout->rows; k++) {
        const bool taken = row_is_on_level(solver, choice->level, k) &&
                           (choice->with_redundant || row_tuning(solver, TUNING_HOLDS, k) != 0);
        solver->factors[n + k] = -row_softness(solver, choice, k);
        solver->least[n + k] =
            taken ? choice->weakest * row_tuning(solver, TUNING_STRENGTH, k) : INFINITY;
    }
    sparse_factor(&layout->pattern, solver->factors, solver->least, solver->inverses);
}

bool rows_measure(EqualitySolver *solver, const double *point, Level level)
{
    const Program *program = &solver->misses[level];
    Rounded *slot = solver->slots;
    for (size_t i = 0; i < program->argument_count; i++)
        *slot++ = rounding_of(point[i], 0);
    for (size_t i = 0; i < program->constant_count; i++)
        *slot++ = rounding_of(program->constants[i], 0);
    for (size_t i = 0; i < program->operation_count; i++)
        *slot++ = rounding_apply(&program->operations[i], solver->slots);
    bool misses = false;
    double blur = 0;
    for (size_t k = 0; k < solver->layout->rows; k++) {
        Rounded miss = solver->slots[program->results[k]];
        if (solver->allowed_share > 0)
            miss.value -= solver->allowed_share * solver->first_miss[k];
        solver->miss[k] = miss.value;
        blur = fmax(blur, miss.error * miss.error / row_tuning(solver, TUNING_MOBILITY, k));
        /* The bound is a worst case, which real errors stay well within. */
        misses |= !(fabs(miss.value) <= miss.error / 4);
    }
    solver->blur = sqrt(blur);
    return misses;
}

void rows_solve_misses(EqualitySolver *solver)
{
    const size_t n = solver->layout->coordinates;
    memset(solver->unknowns, 0, n * sizeof *solver->unknowns);
    for (size_t k = 0; k < solver->layout->rows; k++)
        solver->unknowns[n + k] = -solver->miss[k];
    sparse_solve(&solver->layout->pattern, solver->factors, solver->inverses, solver->unknowns);
}

double inertial_norm(const EqualitySolver *solver, const double *vector)
{
    double sum = 0;
    for (size_t i = 0; i < solver->layout->coordinates; i++)
        sum += solver->inertia[i] * vector[i] * vector[i];
    if (!(sum < DBL_MIN))
        return sqrt(sum);
    /* The squares underflow in a mechanism that has come to rest. */
    double norm = 0;
    for (size_t i = 0; i < solver->layout->coordinates; i++)
        if (vector[i] != 0)
            norm = hypot(norm, sqrt(solver->inertia[i]) * vector[i]);
    return norm;
}

double row_excess(const EqualitySolver *solver, size_t row, double norm)
{
    const double spread =
        (DBL_EPSILON * norm + solver->blur) * sqrt(row_tuning(solver, TUNING_MOBILITY, row));
    if (!isfinite(solver->miss[row]))
        return INFINITY;
    return fabs(solver->miss[row]) / (spread + DBL_MIN);
}

bool rows_fail(const EqualitySolver *solver, ErrorKind kind, const char *one, const char *several,
               Error *error)
{
    const double least = FAIR_SHARE * linear_largest(solver->blame, solver->layout->rows);
    const char *names[MAX_NAMED] = {0}, *last = "";
    size_t count = 0;
    for (size_t k = 0; k < solver->layout->rows; k++) {
        const char *name = solver->description->constraints[k].label.name;
        if (fabs(solver->blame[k]) < least || (count && strcmp(name, last) == 0))
            continue;
        if (count < MAX_NAMED)
            names[count] = name;
        last = name;
        count++;
    }
    Text list = {0};
    for (size_t i = 0; i < count && i < MAX_NAMED; i++)
        text_format(&list, "%s\"%s\"", i == 0 ? "" : i + 1 == count ? " and " : ", ", names[i]);
    if (count > MAX_NAMED)
        text_format(&list, " and %zu more", count - MAX_NAMED);
    error_format(error, kind, "the constraint%s %s %s", count > 1 ? "s" : "", text_string(&list),
                 count > 1 ? several : one);
    text_free(&list);
    return false;
}

static const RowChoice AS_IN_THE_EQUATIONS = {
    .level = LEVEL_VELOCITIES, .damping = EQUALITY_ROUNDING, .softness = EQUALITY_SOFTNESS};

bool equality_prepare(EqualitySolver *solver, const bool *locked)
{
    RowChoice choice = AS_IN_THE_EQUATIONS;
    choice.locked = locked;
    rows_factor(solver, &choice);
    for (size_t i = 0; i < solver->layout->coordinates; i++)
        if (solver->inverses[i] == 0 && !(locked && locked[i]))
            return false;
    return true;
}

double equality_move(EqualitySolver *solver, bool whole, double *vector)
{
    const EqualityLayout *layout = solver->layout;
    const size_t n = layout->coordinates;
    const double *bias = solver->terms + layout->bias;
    double *pulls = solver->unknowns + n;
    memset(pulls, 0, layout->rows * sizeof *pulls);
    for (int sweep = 0; sweep <= EQUALITY_SWEEPS; sweep++) {
        memcpy(solver->unknowns, vector, n * sizeof *vector);
        for (size_t k = 0; k < layout->rows; k++)
            pulls[k] =
                -row_softness(solver, &AS_IN_THE_EQUATIONS, k) * pulls[k] - (whole ? bias[k] : 0);
        sparse_solve(&layout->pattern, solver->factors, solver->inverses, solver->unknowns);
    }
    memcpy(vector, solver->unknowns, n * sizeof *vector);
    double power = 0;
    for (size_t k = 0; k < layout->rows; k++)
        power += (pulls[k] - (whole ? row_weight(solver, k) * bias[k] : 0)) *
                 solver->terms[layout->wall_rate + k];
    return power;
}
