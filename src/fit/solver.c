#include "fit/solver.h"

#include <math.h>
#include <string.h>

#include "base/linear.h"

/* The longest step: of an unknown, in its own scale, and of an angle, in radians. */
static const double MAX_STEP = 1.5, MAX_TURN = 1;
static const double FIRST_DAMPING = 1e-5, MIN_DAMPING = 1e-10, DAMPING_FACTOR = 10;
static const double DAMPING_AFTER_FAILURE = 1e-3;
/* An unknown that the cost hardly feels stays put, as if it were known to 100 times its scale. */
static const double MIN_STIFFNESS = 1e-4;
enum { MAX_FAILURES = 6 };

/* A block that has been moved along with the unknowns is given a few steps of its own, if it is
 * still this far from its least cost. */
static const Stopping CATCHING_UP = {3, 1, 0.1};

typedef struct {
    const BlockProblem *problem;
    Arena arena;
    size_t size, count, width; /* of a state, of the unknowns, and of both */
    size_t length;             /* of a block, stored as its state, its equations and its tangent */
    Elimination elimination;
    double *step, *spare;
} Mover;

typedef struct {
    Mover mover;
    double *blocks, *trial_blocks;
    double *shares; /* of its own step that each block takes: less where that has misled */
    double *values, *trial_values, *anchors, *parameters;
    double *scales; /* what counts as a large change of each unknown; may be infinite */
    Allowed *allowed;
    double *reduced, *effects, *shared_step, *matrix, *factors;
    bool *fixed;
    double cost, damping;
} Descent;

static Mover mover_create(const BlockProblem *problem)
{
    const size_t size = problem->size, count = problem->unknowns->count, width = size + count;
    Mover mover = {.problem = problem,
                   .size = size,
                   .count = count,
                   .width = width,
                   .length =
                       size + normal_length(width) + (problem->constrained ? size * width : 0)};
    mover.elimination = elimination_create(&mover.arena, size, width);
    mover.step = ARENA_NEW(&mover.arena, double, width);
    mover.spare = ARENA_NEW(&mover.arena, double, mover.length);
    return mover;
}

static Block block_at(const Mover *mover, double *stored)
{
    double *normal = stored + mover->size;
    return (Block){stored, normal,
                   mover->problem->constrained ? normal + normal_length(mover->width) : NULL};
}

static double cost_of(const Mover *mover, const double *stored)
{
    return stored[mover->size];
}

static bool evaluate(const Mover *mover, size_t index, double *stored, Error *error)
{
    const Block block = block_at(mover, stored);
    memset(block.normal, 0, normal_length(mover->width) * sizeof(double));
    return mover->problem->evaluate(mover->problem->context, index, &block, error);
}

/* Moves a block's state by the mover's step, and evaluates it there. */
static bool move(Mover *mover, size_t index, double *from, double *to, Error *error)
{
    const Variable *variables = mover->problem->unknowns->setup->model->description.variables;
    const double *tangent = block_at(mover, from).tangent;
    double excess = 1;
    for (size_t i = 0; i < mover->size; i++) {
        to[i] = tangent ? linear_dot(tangent + i * mover->width, mover->step, mover->width)
                        : mover->step[i];
        if (variables[i].is_angle)
            excess = fmax(excess, fabs(to[i]) / MAX_TURN);
    }
    for (size_t i = 0; i < mover->size; i++)
        to[i] = from[i] + to[i] / excess;
    return evaluate(mover, index, to, error);
}

static bool is_worth(Stopping stopping, double gain, double cost)
{
    return gain > stopping.gain && gain > stopping.relative_gain * cost;
}

static bool settle(Mover *mover, Stopping stopping, size_t index, double *stored, Error *error)
{
    const double *normal = stored + mover->size;
    double damping = 0;
    memset(mover->step, 0, mover->width * sizeof *mover->step);
    for (int i = 0; i < stopping.steps && mover->size; i++) {
        elimination_factor(&mover->elimination, normal, damping);
        if (!is_worth(stopping, elimination_step(&mover->elimination, normal, 1, mover->step),
                      *normal))
            break;
        if (!move(mover, index, stored, mover->spare, error))
            return false;
        if (cost_of(mover, mover->spare) < *normal) {
            memcpy(stored, mover->spare, mover->length * sizeof *stored);
            damping /= DAMPING_FACTOR;
        } else {
            damping = fmax(damping * DAMPING_FACTOR, DAMPING_AFTER_FAILURE * DAMPING_FACTOR);
        }
    }
    return true;
}

bool solver_settle(const BlockProblem *problem, Stopping stopping, size_t index, double *state,
                   double *cost, Error *error)
{
    Mover mover = mover_create(problem);
    double *stored = ARENA_NEW(&mover.arena, double, mover.length);
    bool done = !mover.arena.failed || error_no_memory(error);
    if (done) {
        memcpy(stored, state, mover.size * sizeof *state);
        done = evaluate(&mover, index, stored, error) &&
               settle(&mover, stopping, index, stored, error);
        memcpy(state, stored, mover.size * sizeof *state);
        *cost = cost_of(&mover, stored);
    }
    arena_free(&mover.arena);
    return done;
}

/* Such an unknown moves by factors of its distance from its lower bound. */
static bool is_logarithmic(const Descent *descent, size_t j)
{
    const Allowed allowed = descent->allowed[j];
    return allowed.open || (descent->mover.problem->reluctance > 0 && isfinite(allowed.low) &&
                            descent->anchors[j] > allowed.low && descent->values[j] > allowed.low);
}

static void find_scales(Descent *descent)
{
    const Unknowns *unknowns = descent->mover.problem->unknowns;
    (void)unknowns_expand(unknowns, descent->values, descent->parameters);
    for (size_t j = 0; j < unknowns->count; j++) {
        const double value = descent->values[j], guess = unknowns->guesses[j];
        descent->allowed[j] = unknowns_allowed(unknowns, j, descent->parameters);
        descent->scales[j] = is_logarithmic(descent, j) ? value - descent->allowed[j].low
                             : guess != 0               ? fmax(fabs(value), fabs(guess))
                                                        : INFINITY;
    }
}

/* How many e-folds an unknown has moved, and the derivative of that. */
static double departure(const Descent *descent, size_t j, double value, double *slope)
{
    const double anchor = descent->anchors[j], low = descent->allowed[j].low;
    if (is_logarithmic(descent, j) && anchor > low) {
        *slope = 1 / (value - low);
        return log((value - low) / (anchor - low));
    }
    *slope = anchor == 0 ? 0 : 1 / hypot(anchor, value - anchor);
    return anchor == 0 ? 0 : asinh((value - anchor) / fabs(anchor));
}

/* The cost of having moved the unknowns. `reduced` may be NULL, or gets its derivatives. */
static double add_reluctance(const Descent *descent, const double *values, double *reduced)
{
    const size_t count = descent->mover.count;
    const double weight = descent->mover.problem->reluctance;
    double cost = 0, slope;
    for (size_t j = 0; weight > 0 && j < count; j++) {
        const double moved = departure(descent, j, values[j], &slope);
        cost += weight * moved * moved;
        if (reduced) {
            reduced[1 + j] += weight * moved * slope;
            reduced[normal_entry(count, j, j)] += weight * slope * slope;
        }
    }
    return cost;
}

/* Returns what the blocks promise to gain by themselves. */
static double reduce(Descent *descent)
{
    Mover *mover = &descent->mover;
    double gain = 0;
    memset(descent->reduced, 0, normal_length(mover->count) * sizeof(double));
    memset(mover->step, 0, mover->width * sizeof *mover->step);
    memset(descent->effects, 0, mover->count * sizeof(double));
    for (size_t k = 0; k < mover->problem->block_count; k++) {
        const double *normal = descent->blocks + k * mover->length + mover->size;
        for (size_t j = mover->size; j < mover->width; j++)
            descent->effects[j - mover->size] += normal[normal_entry(mover->width, j, j)];
        elimination_factor(&mover->elimination, normal, 0);
        elimination_reduce(&mover->elimination, normal, descent->reduced);
        gain += descent->shares[k] * elimination_step(&mover->elimination, normal, 1, mover->step);
    }
    for (size_t j = 0; mover->problem->distinctness && j < mover->count; j++)
        mover->problem->distinctness[j] =
            descent->reduced[normal_entry(mover->count, j, j)] / descent->effects[j];
    descent->cost = *descent->reduced + add_reluctance(descent, descent->values, descent->reduced);
    return gain;
}

/* Solves for the unknowns that are not fixed; the others keep the steps that they have. */
static bool solve_free(Descent *descent, double stiffness)
{
    const size_t count = descent->mover.count;
    const double *reduced = descent->reduced;
    double *step = descent->shared_step, *matrix = descent->matrix;
    for (size_t j = 0; j < count; j++) {
        if (!descent->fixed[j])
            step[j] = -reduced[1 + j];
        for (size_t k = 0; k < count; k++) {
            const double entry = reduced[normal_entry(count, j, k)];
            matrix[j * count + k] = descent->fixed[j] || descent->fixed[k] ? j == k : entry;
            if (descent->fixed[k] && !descent->fixed[j])
                step[j] -= entry * step[k];
        }
        if (!descent->fixed[j])
            matrix[j * count + j] += descent->damping * matrix[j * count + j] +
                                     stiffness / (descent->scales[j] * descent->scales[j]);
    }
    if (cholesky_factor(matrix, count, 0, descent->factors) < count)
        return false;
    cholesky_solve(descent->factors, count, step);
    return true;
}

/* The step of an unknown, cut short at its bounds. */
static double step_within_bounds(const Descent *descent, size_t j, double step)
{
    const Allowed allowed = descent->allowed[j];
    const double value = descent->values[j], scale = descent->scales[j];
    if (is_logarithmic(descent, j))
        return fmin(step, scale * log((allowed.high - allowed.low) / scale));
    return fmin(fmax(step, allowed.low - value), allowed.high - value);
}

/* An unknown that would cross a bound is fixed there, and the others are solved for again. */
static bool solve_within_bounds(Descent *descent, double stiffness)
{
    const size_t count = descent->mover.count;
    const bool *frozen = descent->mover.problem->frozen;
    double *step = descent->shared_step;
    for (size_t j = 0; j < count; j++) {
        const double downhill = descent->reduced[1 + j] > 0 ? -INFINITY : INFINITY;
        step[j] = 0;
        descent->fixed[j] = (frozen && frozen[j]) ||
                            !(descent->reduced[normal_entry(count, j, j)] > 0) ||
                            step_within_bounds(descent, j, downhill) == 0;
    }
    for (bool again = true; again;) {
        if (!solve_free(descent, stiffness))
            return false;
        again = false;
        for (size_t j = 0; j < count; j++) {
            const double allowed = step_within_bounds(descent, j, step[j]);
            if (!descent->fixed[j] && allowed != step[j] && isfinite(step[j])) {
                step[j] = allowed;
                again = descent->fixed[j] = true;
            }
        }
    }
    return normal_change(descent->reduced, count, step) <= 0;
}

/* Holds the weakest directions back until the step is short enough. Returns what it promises. */
static double find_shared_step(Descent *descent)
{
    const size_t count = descent->mover.count;
    double stiffness = MIN_STIFFNESS;
    while (stiffness < 1e20) {
        bool good = solve_within_bounds(descent, stiffness);
        for (size_t j = 0; j < count; j++)
            good = good && fabs(descent->shared_step[j]) <= MAX_STEP * descent->scales[j];
        if (good)
            return -normal_change(descent->reduced, count, descent->shared_step);
        stiffness *= 3;
    }
    memset(descent->shared_step, 0, count * sizeof(double));
    return 0;
}

static bool choose(const Descent *descent, const double *values)
{
    const BlockProblem *problem = descent->mover.problem;
    if (!unknowns_expand(problem->unknowns, values, descent->parameters))
        return false;
    problem->choose(problem->context, descent->parameters);
    return true;
}

static bool choose_trial_values(Descent *descent)
{
    for (size_t j = 0; j < descent->mover.count; j++) {
        const Allowed allowed = descent->allowed[j];
        const double step = descent->shared_step[j], scale = descent->scales[j];
        const double change = is_logarithmic(descent, j) ? scale * expm1(step / scale) : step;
        descent->trial_values[j] =
            fmin(fmax(descent->values[j] + change, allowed.low), allowed.high);
    }
    return choose(descent, descent->trial_values);
}

/* Gives the cost after the step, or enough of it to show that it is no better. */
static bool try_step(Descent *descent, double *cost, Error *error)
{
    Mover *mover = &descent->mover;
    *cost = choose_trial_values(descent) ? add_reluctance(descent, descent->trial_values, NULL)
                                         : INFINITY;
    for (size_t k = 0; k < mover->problem->block_count && *cost < descent->cost; k++) {
        double *from = descent->blocks + k * mover->length, *share = &descent->shares[k];
        double *to = descent->trial_blocks + k * mover->length;
        const double *normal = from + mover->size;
        memcpy(mover->step + mover->size, descent->shared_step, mover->count * sizeof(double));
        elimination_factor(&mover->elimination, normal, 0);
        const double gain =
            *share * elimination_step(&mover->elimination, normal, *share, mover->step);
        const double promised = *normal + normal_change(normal, mover->width, mover->step);
        if (!move(mover, k, from, to, error))
            return false;
        const bool misled = cost_of(mover, to) > fmax(promised + gain, *normal);
        *share = misled ? *share / 4 : fmin(*share * 4, 1);
        if (!settle(mover, CATCHING_UP, k, to, error))
            return false;
        *cost += cost_of(mover, to);
    }
    return true;
}

static void accept(Descent *descent)
{
    double *blocks = descent->blocks;
    descent->blocks = descent->trial_blocks;
    descent->trial_blocks = blocks;
    memcpy(descent->values, descent->trial_values, descent->mover.count * sizeof(double));
}

static bool descend(Descent *descent, Stopping stopping, Error *error)
{
    for (int steps = 0, failures = 0; steps < stopping.steps && failures < MAX_FAILURES; steps++) {
        find_scales(descent);
        const double own_gain = reduce(descent);
        if (!is_worth(stopping, own_gain + find_shared_step(descent), descent->cost))
            break;
        double cost;
        if (!try_step(descent, &cost, error))
            return false;
        if (cost < descent->cost) {
            accept(descent);
            failures = 0;
            descent->damping = fmax(descent->damping / DAMPING_FACTOR, MIN_DAMPING);
        } else {
            failures++;
            descent->damping = fmax(descent->damping * DAMPING_FACTOR, DAMPING_AFTER_FAILURE);
        }
    }
    return true;
}

static bool allocate(Descent *descent)
{
    Mover *mover = &descent->mover;
    Arena *arena = &mover->arena;
    const size_t blocks = mover->problem->block_count, count = mover->count;
    descent->blocks = ARENA_NEW(arena, double, (blocks * mover->length));
    descent->trial_blocks = ARENA_NEW(arena, double, (blocks * mover->length));
    descent->shares = ARENA_NEW(arena, double, blocks);
    descent->trial_values = ARENA_NEW(arena, double, count);
    descent->anchors = arena_duplicate(arena, descent->values, count, sizeof(double));
    descent->parameters = ARENA_NEW(
        arena, double, mover->problem->unknowns->setup->model->description.parameter_count);
    descent->scales = ARENA_NEW(arena, double, count);
    descent->allowed = ARENA_NEW(arena, Allowed, count);
    descent->reduced = ARENA_NEW(arena, double, normal_length(count));
    descent->effects = ARENA_NEW(arena, double, count);
    descent->shared_step = ARENA_NEW(arena, double, count);
    descent->matrix = ARENA_NEW(arena, double, (count * count));
    descent->factors = ARENA_NEW(arena, double, (count * count));
    descent->fixed = ARENA_NEW(arena, bool, count);
    return !arena->failed;
}

static bool solve(Descent *descent, Stopping stopping, double *states, Error *error)
{
    Mover *mover = &descent->mover;
    const size_t blocks = mover->problem->block_count, size = mover->size;
    (void)choose(descent, descent->values);
    for (size_t k = 0; k < blocks; k++) {
        double *stored = descent->blocks + k * mover->length;
        descent->shares[k] = 1;
        for (size_t i = 0; i < size; i++)
            stored[i] = states[k * size + i];
        if (!evaluate(mover, k, stored, error) || !settle(mover, CATCHING_UP, k, stored, error))
            return false;
    }
    if (!descend(descent, stopping, error))
        return false;
    for (size_t k = 0; k < blocks; k++)
        for (size_t i = 0; i < size; i++)
            states[k * size + i] = descent->blocks[k * mover->length + i];
    (void)choose(descent, descent->values);
    return true;
}

bool solver_run(const BlockProblem *problem, Stopping stopping, double *values, double *states,
                Error *error)
{
    Descent descent = {.mover = mover_create(problem), .damping = FIRST_DAMPING};
    descent.values = values;
    const bool done =
        allocate(&descent) ? solve(&descent, stopping, states, error) : error_no_memory(error);
    arena_free(&descent.mover.arena);
    return done;
}
