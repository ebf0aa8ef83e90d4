#include "plan/relaxation.h"

#include <math.h>

enum { MAX_ITERATIONS = 160, MAX_ITERATIONS_AT_A_PRICE = 40, MAX_STALLS = 3 };

#define PRICE_RISE 5
#define MAX_PRICE 1e10
/* By this price a motion has its shape, and the guides would only fight the mesh's own error. */
#define MAX_GUIDED_PRICE 1e4
/* For each unit of the cost: the price that holds a shape, and one beyond which the rounding of the
 * Hessian would cost more precision than the price gains. */
#define HOLDING_PRICE 2e3
#define SHARPENING_PRICE 3e5

/* The share of the cost, and of the conditions' sizes, that is good enough to rank minima by. */
#define TOLERANCE 1e-3
#define ROUGH_VIOLATION 3e-3
/* The same for full precision, at which integrating the inputs shows only the mesh's error. */
#define SHARP_TOLERANCE 1e-9
/* A cost that is still falling may be above the most allowed by this share. */
#define BENEFIT_OF_DOUBT 0.5

double relaxation_holding_price(const Transfer *transfer, double cost)
{
    return HOLDING_PRICE * fmax(1, merit_cost_weight(transfer) * fabs(cost));
}

/* The dual function, which is just below the cost of the minimum that lies ahead. */
static double estimate_cost(const Merit *merit)
{
    Quad sum = {0};
    for (size_t k = 0; k < merit->count; k++)
        sum += merit->weights[k] * merit->shifts[k] * merit->shifts[k];
    const Iterate *now = &merit->now;
    return now->cost + now->penalty - now->debt - merit->price * quad_sum(&sum) / 2;
}

static size_t find_obstacle(const Merit *merit)
{
    const Dynamics *dynamics = &merit->program->transfer->dynamics;
    size_t obstacle = SIZE_MAX;
    double hardest = 0;
    for (size_t k = 0; k < merit->count; k++) {
        const ConditionForm *form = merit->program->conditions[k].form;
        if (form->kind != CONDITION_BOUND && form->kind != CONDITION_OUTPUT)
            continue;
        for (size_t part = 0; part < PARTS; part++) {
            const double press = fabs(merit->now.residuals[k][part]) / form->size;
            if (merit->weights[k][part] == 0 || !(press > hardest))
                continue;
            hardest = press;
            obstacle = form->kind == CONDITION_BOUND
                           ? form->entry
                           : dynamics->width + form->function - dynamics->at.outputs;
        }
    }
    return obstacle;
}

static bool is_guided(const Merit *merit)
{
    return merit->program->conditions[merit->count - 1].form->kind == CONDITION_GUIDE;
}

/* Only the residuals at a minimum are estimates of the multipliers. */
static void raise_price(Merit *merit, double rise, bool has_converged)
{
    const Condition *conditions = merit->program->conditions;
    for (size_t k = 0; k < merit->count; k++) {
        if (has_converged && conditions[k].form->kind != CONDITION_GUIDE)
            merit->shifts[k] = merit->now.residuals[k];
        merit->shifts[k] /= rise;
    }
    merit->price *= rise;
}

static bool minimise(Merit *merit)
{
    while (merit->price > MAX_GUIDED_PRICE && is_guided(merit))
        merit->count--;
    return merit_minimise(merit, MAX_ITERATIONS_AT_A_PRICE);
}

/* The help outweighs the cost, and yet a higher price has hardly lessened it. */
static bool has_stalled(const Merit *merit, double violation, double before)
{
    return violation > 0.8 * before && merit->now.penalty > 10 * fabs(merit->now.cost) &&
           !is_guided(merit);
}

static bool needs_no_help(const Merit *merit, double tolerance)
{
    return !is_guided(merit) && merit_violation(merit) < tolerance &&
           fabs(estimate_cost(merit) - merit->now.cost) <
               tolerance * fmax(merit_size(merit), tolerance);
}

static Relaxed tighten(Merit *merit, double max_cost)
{
    Relaxed result = {.kind = RELAXED_UNFINISHED, .violation = INFINITY};
    int stalls = 0;
    while (merit->iterations < MAX_ITERATIONS && merit->price < MAX_PRICE) {
        const bool has_converged = minimise(merit);
        const double before = result.violation;
        result.cost = estimate_cost(merit) / merit->cost_weight;
        result.violation = merit_violation(merit);
        stalls = has_stalled(merit, result.violation, before) ? stalls + 1 : 0;
        if (!isfinite(result.cost))
            return (Relaxed){.kind = RELAXED_UNFINISHED, .violation = INFINITY};
        if (result.cost > max_cost + (has_converged ? 0 : BENEFIT_OF_DOUBT * fabs(max_cost)))
            result.kind = RELAXED_TOO_DEAR;
        else if (has_converged && needs_no_help(merit, TOLERANCE))
            result.kind = RELAXED_SOLVED;
        else if (stalls == MAX_STALLS)
            result.kind = RELAXED_STUCK;
        if (result.kind != RELAXED_UNFINISHED)
            break;
        /* A motion that needs no more help finds its minimum sooner at the price that it has. */
        if (has_converged || result.violation > TOLERANCE || is_guided(merit))
            raise_price(merit, PRICE_RISE, has_converged);
    }
    /* Along a long, flat valley it is as good as it will soon get. */
    if (result.kind == RELAXED_UNFINISHED && result.violation < ROUGH_VIOLATION)
        result.kind = RELAXED_SOLVED;
    return result;
}

Relaxed relaxation_sketch(Merit *merit, double *points, double price, size_t iterations)
{
    merit_set_out(merit, points, price);
    const bool has_converged = merit_minimise(merit, iterations);
    transcription_store(merit->program, merit->now.variables, points);
    const double cost = estimate_cost(merit) / merit->cost_weight;
    return (Relaxed){.kind = has_converged ? RELAXED_SOLVED : RELAXED_UNFINISHED,
                     .cost = isfinite(cost) ? cost : INFINITY};
}

Relaxed relaxation_solve(Merit *merit, double *points, double price, double max_cost)
{
    merit_set_out(merit, points, price);
    Relaxed result = tighten(merit, max_cost);
    result.obstacle = find_obstacle(merit);
    transcription_store(merit->program, merit->now.variables, points);
    return result;
}

bool relaxation_sharpen(Merit *merit, double *points)
{
    const size_t last = merit->iterations + MAX_ITERATIONS;
    for (bool has_converged = true; merit->iterations < last;) {
        const bool is_cheap = merit->price < SHARPENING_PRICE * fmax(1, fabs(merit->now.cost));
        raise_price(merit, has_converged && is_cheap ? PRICE_RISE : 1, has_converged);
        has_converged = minimise(merit);
        if (merit->remainder < SHARP_TOLERANCE && needs_no_help(merit, SHARP_TOLERANCE)) {
            transcription_store(merit->program, merit->now.variables, points);
            return true;
        }
    }
    return false;
}
