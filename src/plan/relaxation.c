/* Each price is minimised by Newton's method, damped as by Levenberg and Marquardt, with a
 * second-order correction for the curve of the conditions (Nocedal and Wright, "Numerical
 * Optimization", chapters 15 and 17). */
#include "plan/relaxation.h"

#include <math.h>
#include <string.h>

#include "base/linear.h"
#include "plan/envelope.h"

enum { MAX_ITERATIONS = 160, MAX_ITERATIONS_AT_A_PRICE = 40, MAX_HALVINGS = 3, MAX_STALLS = 3 };

#define PRICE_RISE 5
#define MAX_PRICE 1e10
/* By this price a motion has its shape, and the guides would only fight the mesh's own error. */
#define MAX_GUIDED_PRICE 1e4
/* The share of the cost, and of the conditions' sizes, that is good enough to rank minima by. */
#define TOLERANCE 1e-4
#define ROUGH_VIOLATION 3e-3
/* Time that could bend at the same price would make any motion easy. */
#define STRETCH_WEIGHT 100

/* In the metric of the scales. A step that is damped less than LIGHT_DAMPING is Newton's own. */
#define FIRST_DAMPING 0.1
#define LIGHT_DAMPING 0.01
#define MIN_DAMPING 1e-7
/* Once a step promises less than this share of the merit, a minimum is near. */
#define NEAR_PROMISE 0.03
/* A cost that is still falling may be above the most allowed by this share. */
#define BENEFIT_OF_DOUBT 0.5

/* The variables, with the cost and the conditions there. */
typedef struct {
    double *variables, *values;
    double cost, penalty;
} Iterate;

struct Relaxation {
    const Transcription *program;
    Evaluation evaluation;
    double cost_weight;
    double *weights, *metric; /* of each condition's square, and of each variable's in a step */
    Envelope normal, factors;
    double *gradient, *terms, *step, *correction;
    double *shifts;      /* each multiplier over its weight and the price */
    double *foreseen;    /* the conditions after the step, to first order */
    double *multipliers; /* from those, which spares them the step's second-order error */
    Iterate now, trial;
    size_t count; /* of the conditions in force */
    double price, damping;
    bool uses_curvature;
    size_t iterations;
};

static void fill_weights(Relaxation *solver, size_t *first)
{
    const Transcription *program = solver->program;
    const Transfer *transfer = program->transfer;
    const Scales *scales = &transfer->scales;
    const size_t width = transfer->dynamics.width;
    solver->cost_weight = scales->swing_rate / scales->functions[transfer->dynamics.at.cost];
    for (size_t k = 0; k < program->condition_count; k++) {
        const Condition *condition = &program->conditions[k];
        solver->weights[k] = condition->span / (condition->size * condition->size);
        if (condition->kind == CONDITION_DEFECT &&
            condition->entry >= transfer->dynamics.model_size)
            solver->weights[k] *= STRETCH_WEIGHT;
    }
    for (size_t i = 0; i < program->variable_count; i++) {
        const size_t point = i / width;
        const double size = scales->entries[i % width];
        first[i] = point ? (point - 1) / 2 * 2 * width : 0;
        solver->metric[i] =
            trajectory_weight(program->mesh, point) * scales->swing_rate / (size * size);
    }
}

Relaxation *relaxation_create(Arena *arena, const Transcription *program, Evaluator *evaluator)
{
    const size_t size = program->variable_count, count = program->condition_count;
    Relaxation *solver = ARENA_NEW(arena, Relaxation, 1);
    size_t *first = ARENA_NEW(arena, size_t, size);
    if (arena->failed)
        return NULL;
    *solver = (Relaxation){.program = program,
                           .evaluation = evaluation_create(arena, program, evaluator),
                           .weights = ARENA_NEW(arena, double, count),
                           .metric = ARENA_NEW(arena, double, size),
                           .gradient = ARENA_NEW(arena, double, size),
                           .terms = ARENA_NEW(arena, double, program->first_term[count]),
                           .step = ARENA_NEW(arena, double, size),
                           .correction = ARENA_NEW(arena, double, size),
                           .shifts = ARENA_NEW(arena, double, count),
                           .foreseen = ARENA_NEW(arena, double, count),
                           .multipliers = ARENA_NEW(arena, double, count),
                           .now = {.variables = ARENA_NEW(arena, double, size),
                                   .values = ARENA_NEW(arena, double, count)},
                           .trial = {.variables = ARENA_NEW(arena, double, size),
                                     .values = ARENA_NEW(arena, double, count)}};
    if (arena->failed)
        return NULL;
    fill_weights(solver, first);
    solver->normal = envelope_create(arena, first, size);
    solver->factors = envelope_create(arena, first, size);
    return arena->failed ? NULL : solver;
}

/* A NaN passes. */
static double excess(const Condition *condition, double value)
{
    if (value > condition->high)
        return value - condition->high;
    return value >= condition->low ? 0 : value - condition->low;
}

static double residual(const Relaxation *solver, const double *values, size_t k)
{
    return excess(&solver->program->conditions[k], values[k] + solver->shifts[k]);
}

static bool is_active(const Relaxation *solver, size_t k)
{
    const Condition *condition = &solver->program->conditions[k];
    return condition->low == condition->high || residual(solver, solver->now.values, k) != 0;
}

static void evaluate(Relaxation *solver, Iterate *at)
{
    at->cost = solver->cost_weight *
               evaluate_conditions(&solver->evaluation, at->variables, solver->count, at->values);
    double sum = 0;
    for (size_t k = 0; k < solver->count; k++) {
        const double miss = residual(solver, at->values, k);
        sum += solver->weights[k] * miss * miss;
    }
    at->penalty = solver->price * sum / 2;
}

static void add_row(const Relaxation *solver, size_t k, double factor, double *vector)
{
    const Transcription *program = solver->program;
    for (size_t e = program->first_term[k]; e < program->first_term[k + 1]; e++)
        vector[program->terms[e].variable] += factor * solver->terms[e];
}

/* Adds a sparse vector's outer product, four rows at a time so that they share their loads. */
static void add_square(const Envelope *matrix, double weight, const JacobianTerm *terms,
                       const double *values, size_t count)
{
    for (size_t a = 0; a < count;) {
        const size_t shared = a >= count % 4 ? a : 0, end = a + (a >= count % 4 ? 4 : 1);
        if (shared) {
            double *p = envelope_row(matrix, terms[a].variable),
                   *q = envelope_row(matrix, terms[a + 1].variable);
            double *r = envelope_row(matrix, terms[a + 2].variable),
                   *s = envelope_row(matrix, terms[a + 3].variable);
            const double weighted[] = {weight * values[a], weight * values[a + 1],
                                       weight * values[a + 2], weight * values[a + 3]};
            for (size_t b = 0; b < shared; b++) {
                const size_t column = terms[b].variable;
                const double value = values[b];
                p[column] += weighted[0] * value;
                q[column] += weighted[1] * value;
                r[column] += weighted[2] * value;
                s[column] += weighted[3] * value;
            }
        }
        for (; a < end; a++) {
            double *row = envelope_row(matrix, terms[a].variable);
            const double weighted = weight * values[a];
            for (size_t b = shared; b <= a; b++)
                row[terms[b].variable] += weighted * values[b];
        }
    }
}

/* The gradient of the merit, and the part of its Hessian that Gauss and Newton would take. */
static void linearise(Relaxation *solver)
{
    const Transcription *program = solver->program;
    evaluate_slopes(&solver->evaluation, solver->now.variables, solver->count, solver->gradient,
                    solver->terms);
    for (size_t i = 0; i < program->variable_count; i++)
        solver->gradient[i] *= solver->cost_weight;
    memset(solver->normal.entries, 0, solver->normal.count * sizeof(double));
    for (size_t k = 0; k < solver->count; k++) {
        if (!is_active(solver, k))
            continue;
        const double weight = solver->price * solver->weights[k];
        add_row(solver, k, weight * residual(solver, solver->now.values, k), solver->gradient);
        const JacobianTerm *terms = program->terms + program->first_term[k];
        const double *values = solver->terms + program->first_term[k];
        add_square(&solver->normal, weight, terms, values,
                   program->first_term[k + 1] - program->first_term[k]);
    }
}

static void find_curvatures(Relaxation *solver, bool of_conditions)
{
    evaluate_curvatures(&solver->evaluation, solver->now.variables, solver->cost_weight,
                        of_conditions ? solver->count : 0, solver->multipliers);
}

static bool factor(Relaxation *solver)
{
    const Transcription *program = solver->program;
    const Dynamics *dynamics = &program->transfer->dynamics;
    Envelope *factors = &solver->factors;
    solver->iterations++;
    memcpy(factors->entries, solver->normal.entries, factors->count * sizeof(double));
    const double *curvature = solver->evaluation.curvatures;
    for (size_t first = 0; first < program->variable_count; first += dynamics->width)
        for (size_t e = 0; e < dynamics->curvatures.count; e++) {
            const JacobianEntry at = dynamics->curvatures.entries[e];
            envelope_row(factors, first + at.row)[first + at.column] += *curvature++;
        }
    for (size_t i = 0; i < program->variable_count; i++)
        envelope_row(factors, i)[i] +=
            program->low[i] == program->high[i] ? INFINITY : solver->damping * solver->metric[i];
    return envelope_factor(factors);
}

/* Returns the fall of the merit that the step promises. */
static double find_step(Relaxation *solver)
{
    const Transcription *program = solver->program;
    for (size_t i = 0; i < program->variable_count; i++)
        solver->step[i] = -solver->gradient[i];
    envelope_solve(&solver->factors, solver->step);
    double fall = 0;
    for (size_t i = 0; i < program->variable_count; i++)
        fall += solver->step[i] *
                (solver->damping * solver->metric[i] * solver->step[i] - solver->gradient[i]);
    return fall / 2;
}

static double fall_at_trial(Relaxation *solver)
{
    evaluate(solver, &solver->trial);
    return solver->now.cost + solver->now.penalty - solver->trial.cost - solver->trial.penalty;
}

/* Tries a share of the step, and returns the fall of the merit. */
static double try_step(Relaxation *solver, double share, double promise)
{
    const Transcription *program = solver->program;
    const size_t size = program->variable_count;
    for (size_t i = 0; i < size; i++)
        solver->trial.variables[i] = solver->now.variables[i] + share * solver->step[i];
    for (size_t k = 0; k < solver->count; k++) {
        double change = 0;
        for (size_t e = program->first_term[k]; e < program->first_term[k + 1]; e++)
            change += solver->terms[e] * solver->step[program->terms[e].variable];
        solver->foreseen[k] = solver->now.values[k] + share * change;
    }
    const double fall = fall_at_trial(solver);
    if (fall > 0.75 * promise || isnan(fall))
        return fall;
    memset(solver->correction, 0, size * sizeof(double));
    for (size_t k = 0; k < solver->count; k++)
        if (is_active(solver, k))
            add_row(solver, k,
                    solver->price * solver->weights[k] *
                        (solver->foreseen[k] - solver->trial.values[k]),
                    solver->correction);
    envelope_solve(&solver->factors, solver->correction);
    linear_add_scaled(solver->trial.variables, 1, solver->correction, size);
    const double corrected = fall_at_trial(solver);
    if (corrected >= fall || !(fall > 0))
        return corrected;
    linear_add_scaled(solver->trial.variables, -1, solver->correction, size);
    return fall_at_trial(solver);
}

static void accept_trial(Relaxation *solver)
{
    for (size_t k = 0; k < solver->count; k++)
        solver->multipliers[k] = is_active(solver, k) ? solver->price * solver->weights[k] *
                                                            residual(solver, solver->foreseen, k)
                                                      : 0;
    const Iterate former = solver->now;
    solver->now = solver->trial;
    solver->trial = former;
}

static double merit_size(const Relaxation *solver)
{
    return fabs(solver->now.cost) + solver->now.penalty + TOLERANCE * TOLERANCE;
}

/* Takes one step, if it can. Returns the promise of it, as a share of the merit. */
static double descend(Relaxation *solver, size_t last_iteration)
{
    linearise(solver);
    find_curvatures(solver, solver->uses_curvature);
    while (solver->iterations < last_iteration) {
        if (!factor(solver)) {
            solver->damping = fmax(4 * solver->damping, LIGHT_DAMPING / 10);
            continue;
        }
        const double promise = find_step(solver);
        for (int halvings = 0; halvings < MAX_HALVINGS; halvings++) {
            const double share = ldexp(1, -halvings), due = promise * share * (2 - share);
            const double fall = try_step(solver, share, due);
            if (!(fall > 0.01 * due))
                continue;
            accept_trial(solver);
            if (halvings || fall < 0.25 * due)
                solver->damping *= 3;
            else if (fall > 0.6 * due)
                solver->damping = fmax(solver->damping / 4, MIN_DAMPING);
            return promise / merit_size(solver);
        }
        if (promise < TOLERANCE * TOLERANCE * merit_size(solver))
            return 0;
        solver->damping = fmax(8 * solver->damping, LIGHT_DAMPING / 10);
    }
    return INFINITY;
}

/* False if it was not given long enough. */
static bool minimise(Relaxation *solver)
{
    const size_t last = solver->iterations + MAX_ITERATIONS_AT_A_PRICE;
    evaluate(solver, &solver->now);
    while (solver->iterations < last) {
        const double promise = descend(solver, last);
        if (promise < 2 * TOLERANCE &&
            (solver->damping < LIGHT_DAMPING || promise < TOLERANCE / 30))
            return true;
        /* Far from a minimum, the conditions' curvature only makes the Hessian indefinite. */
        solver->uses_curvature |= promise < NEAR_PROMISE;
    }
    return false;
}

/* The dual function, which is just below the cost of the minimum that lies ahead. */
static double estimate_cost(const Relaxation *solver)
{
    double sum = 0;
    for (size_t k = 0; k < solver->count; k++)
        sum += solver->weights[k] * solver->shifts[k] * solver->shifts[k];
    return solver->now.cost + solver->now.penalty - solver->price * sum / 2;
}

static double measure_violation(const Relaxation *solver)
{
    const Transcription *program = solver->program;
    double sum = 0;
    for (size_t k = 0; k < solver->count; k++) {
        const double miss = excess(&program->conditions[k], solver->now.values[k]);
        sum += solver->weights[k] * miss * miss;
    }
    return sqrt(sum / (program->transfer->duration * program->transfer->scales.swing_rate));
}

static size_t find_obstacle(const Relaxation *solver)
{
    const Dynamics *dynamics = &solver->program->transfer->dynamics;
    size_t obstacle = SIZE_MAX;
    double hardest = 0;
    for (size_t k = 0; k < solver->count; k++) {
        const Condition *condition = &solver->program->conditions[k];
        const double press = fabs(residual(solver, solver->now.values, k)) / condition->size;
        if ((condition->kind != CONDITION_BOUND && condition->kind != CONDITION_OUTPUT) ||
            !(press > hardest))
            continue;
        hardest = press;
        obstacle = condition->kind == CONDITION_BOUND
                       ? condition->entry
                       : dynamics->width + condition->function - dynamics->at.outputs;
    }
    return obstacle;
}

static void raise_price(Relaxation *solver, bool has_converged)
{
    const Condition *conditions = solver->program->conditions;
    for (size_t k = 0; k < solver->count; k++)
        solver->shifts[k] = (has_converged && conditions[k].kind != CONDITION_GUIDE
                                 ? residual(solver, solver->now.values, k)
                                 : solver->shifts[k]) /
                            PRICE_RISE;
    solver->price *= PRICE_RISE;
}

static bool is_guided(const Relaxation *solver)
{
    return solver->program->conditions[solver->count - 1].kind == CONDITION_GUIDE;
}

/* The help outweighs the cost, and yet a higher price has hardly lessened it. */
static bool has_stalled(const Relaxation *solver, double violation, double before)
{
    return violation > 0.8 * before && solver->now.penalty > 10 * fabs(solver->now.cost) &&
           !is_guided(solver);
}

static Relaxed tighten(Relaxation *solver, double max_cost)
{
    Relaxed result = {.kind = RELAXED_UNFINISHED, .violation = INFINITY};
    int stalls = 0;
    while (solver->iterations < MAX_ITERATIONS && solver->price < MAX_PRICE) {
        while (solver->price > MAX_GUIDED_PRICE && is_guided(solver))
            solver->count--;
        const bool has_converged = minimise(solver);
        const double estimate = estimate_cost(solver), before = result.violation;
        result.cost = estimate / solver->cost_weight;
        result.violation = measure_violation(solver);
        stalls = has_stalled(solver, result.violation, before) ? stalls + 1 : 0;
        if (!isfinite(estimate))
            return (Relaxed){.kind = RELAXED_UNFINISHED, .violation = INFINITY};
        if (result.cost > max_cost + (has_converged ? 0 : BENEFIT_OF_DOUBT * fabs(max_cost)))
            result.kind = RELAXED_TOO_DEAR;
        else if (has_converged && !is_guided(solver) && result.violation < 10 * TOLERANCE &&
                 fabs(estimate - solver->now.cost) < 10 * TOLERANCE * merit_size(solver))
            result.kind = RELAXED_SOLVED;
        else if (stalls == MAX_STALLS)
            result.kind = RELAXED_STUCK;
        if (result.kind != RELAXED_UNFINISHED)
            break;
        /* A motion that needs no more help finds its minimum sooner at the price that it has. */
        if (has_converged || result.violation > 10 * TOLERANCE || is_guided(solver))
            raise_price(solver, has_converged);
    }
    /* Along a long, flat valley it is as good as it will soon get. */
    if (result.kind == RELAXED_UNFINISHED && result.violation < ROUGH_VIOLATION)
        result.kind = RELAXED_SOLVED;
    return result;
}

Relaxed relaxation_solve(Relaxation *solver, double *points, double price, double max_cost)
{
    const Transcription *program = solver->program;
    for (size_t i = 0; i < program->variable_count; i++)
        solver->now.variables[i] = fmin(fmax(points[i], program->low[i]), program->high[i]);
    solver->count = program->condition_count;
    memset(solver->shifts, 0, solver->count * sizeof(double));
    memset(solver->multipliers, 0, solver->count * sizeof(double));
    solver->price = price;
    solver->damping = FIRST_DAMPING;
    solver->uses_curvature = false;
    solver->iterations = 0;
    Relaxed result = tighten(solver, max_cost);
    result.iterations = solver->iterations;
    result.obstacle = find_obstacle(solver);
    memcpy(points, solver->now.variables, program->variable_count * sizeof *points);
    return result;
}
