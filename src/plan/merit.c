/* Newton's method, damped as by Levenberg and Marquardt, with a second-order correction for the
 * curve of the conditions (Nocedal and Wright, "Numerical Optimization", chapters 15 and 17). A
 * step that runs into limits is found again with those limits active, as in the primal-dual
 * active-set method. */
#include "plan/merit.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { MAX_HALVINGS = 3, MAX_REVISIONS = 4 };

/* Time that could bend at the same price would make any motion easy. */
#define STRETCH_WEIGHT 100

/* In the metric of the scales. A step that is damped less than LIGHT_DAMPING is Newton's own. */
#define FIRST_DAMPING 0.1
#define LIGHT_DAMPING 0.01
#define MIN_DAMPING 1e-7

/* Shares of the merit that a step may promise: a minimum is near, is reached, and is reached
 * however heavy the damping. */
#define NEAR_PROMISE 0.03
#define FINAL_PROMISE 2e-4
#define FINAL_DAMPED_PROMISE 3e-6
#define NEGLIGIBLE_PROMISE 1e-8

/* A high price makes a narrow, curved valley, which a step of any length leaves. The next step will
 * mend that error, so meanwhile it is charged at this price only, and the rest is a debt. The debt
 * is at most a share of the cost, and of what the next step promises. */
#define PRICE_OF_ERRORS 100
#define MAX_DEBT_OF_COST 0.3
#define MAX_DEBT_OF_PROMISE 0.9

double merit_cost_weight(const Transfer *transfer)
{
    return transfer->scales.swing_rate / transfer->scales.functions[transfer->dynamics.at.cost];
}

static void fill_weights(Merit *merit)
{
    const Transcription *program = merit->program;
    const Transfer *transfer = program->transfer;
    const Scales *scales = &transfer->scales;
    const size_t width = transfer->dynamics.width;
    for (size_t k = 0; k < program->condition_count; k++) {
        const Condition *condition = &program->conditions[k];
        const ConditionForm *form = condition->form;
        const Quad size = form->size * condition->length;
        merit->weights[k] = condition->span / (size * size);
        if (form->kind == CONDITION_DEFECT && form->entry >= transfer->dynamics.model_size)
            merit->weights[k] *= STRETCH_WEIGHT;
    }
    for (size_t i = 0; i < program->variable_count; i++) {
        const double size = scales->entries[i % width];
        merit->metric[i] = program->durations[i / width] * (scales->swing_rate / (size * size));
        for (size_t part = 0; part < PARTS; part++) {
            const size_t place = transcription_place(program, i, part);
            merit->holds[i][part] = program->low[place] == program->high[place] ? INFINITY : 0;
        }
    }
}

static Iterate iterate_create(Arena *arena, const Transcription *program)
{
    return (Iterate){.variables = quads_create(arena, program->variable_count),
                     .values = quads_create(arena, program->condition_count),
                     .residuals = quads_create(arena, program->condition_count),
                     .errors = quads_create(arena, program->condition_count)};
}

Merit merit_create(Arena *arena, const Transcription *program, Evaluator *evaluator)
{
    const size_t size = program->variable_count, count = program->condition_count;
    Merit merit = {
        .program = program,
        .cost_weight = merit_cost_weight(program->transfer),
        .weights = quads_create(arena, count),
        .shifts = quads_create(arena, count),
        .now = iterate_create(arena, program),
        .evaluation = evaluation_create(arena, program, evaluator),
        .hessian = band_create(arena, program->transfer->dynamics.width, program->point_count / 2),
        .metric = quads_create(arena, size),
        .holds = quads_create(arena, size),
        .gradient = quads_create(arena, size),
        .terms = quads_create(arena, program->term_count),
        .diagonal = quads_create(arena, size),
        .step = quads_create(arena, size),
        .correction = quads_create(arena, size),
        .stiffnesses = quads_create(arena, count),
        .extensions = quads_create(arena, count),
        .changes = quads_create(arena, count),
        .active = ARENA_NEW(arena, size_t, count),
        .multipliers = quads_create(arena, count),
        .trial = iterate_create(arena, program)};
    if (merit.weights && merit.metric && merit.holds)
        fill_weights(&merit);
    return merit;
}

void merit_set_out(Merit *merit, double *points, double price)
{
    const Transcription *program = merit->program;
    const size_t numbers = trajectory_point_count(program->mesh) * merit->hessian.width;
    for (size_t i = 0; i < numbers; i++)
        points[i] = fmin(fmax(points[i], program->low[i]), program->high[i]);
    transcription_load(program, points, merit->now.variables);
    merit->count = program->condition_count;
    memset(merit->shifts, 0, merit->count * sizeof(Quad));
    memset(merit->multipliers, 0, merit->count * sizeof(Quad));
    merit->price = price;
    merit->damping = FIRST_DAMPING;
    merit->uses_curvature = false;
    merit->iterations = 0;
}

INLINED bool is_equation(const Merit *merit, size_t k)
{
    return merit->program->conditions[k].form->low == merit->program->conditions[k].form->high;
}

/* Leaves how far a condition's value is out of range. A NaN passes. */
INLINED void keep_excess(const Merit *merit, size_t k, Quad *value)
{
    const ConditionForm *form = merit->program->conditions[k].form;
    if (is_equation(merit, k))
        *value -= form->low;
    else
        *value = QUAD_WHERE(*value > form->high, *value - form->high) +
                 QUAD_WHERE(~(*value >= form->low), *value - form->low);
}

double merit_size(const Merit *merit)
{
    return fabs(merit->now.cost) + merit->now.penalty + NEGLIGIBLE_PROMISE;
}

double merit_violation(const Merit *merit)
{
    const Transfer *transfer = merit->program->transfer;
    Quad sum = {0};
    for (size_t k = 0; k < merit->count; k++) {
        Quad miss = merit->now.values[k];
        keep_excess(merit, k, &miss);
        sum += merit->weights[k] * miss * miss;
    }
    return sqrt(quad_sum(&sum) / (transfer->duration * transfer->scales.swing_rate));
}

VECTORISED static void evaluate_iterate(Merit *merit, Iterate *at)
{
    at->cost = merit->cost_weight *
               evaluate_conditions(&merit->evaluation, at->variables, merit->count, at->values);
    Quad sum = {0};
    for (size_t k = 0; k < merit->count; k++) {
        Quad miss = at->values[k] + merit->shifts[k];
        keep_excess(merit, k, &miss);
        at->residuals[k] = miss;
        sum += merit->weights[k] * miss * miss;
    }
    at->penalty = merit->price * quad_sum(&sum) / 2;
}

/* Adds a multiple of a condition's gradient. */
INLINED void add_row(const Merit *merit, size_t k, const Quad *factor, Quad *vector)
{
    const Condition *condition = &merit->program->conditions[k];
    const JacobianTerm *terms = condition->form->terms;
    const Quad *values = merit->terms + condition->first_term, multiple = *factor;
    vector += condition->first_point * merit->hessian.width;
    for (size_t e = 0, count = condition->form->term_count; e < count; e++)
        vector[terms[e].variable] += multiple * values[e];
}

/* Adds a multiple of its outer product to the Hessian, two rows at a time to share their loads. */
INLINED void add_square(const Merit *merit, size_t k, const Quad *factor)
{
    const Condition *condition = &merit->program->conditions[k];
    const JacobianTerm *terms = condition->form->terms;
    const Quad *values = merit->terms + condition->first_term, multiple = *factor;
    const Band matrix = merit->hessian;
    const size_t count = condition->form->term_count, point = condition->first_point;
    if (count % 2)
        band_row(&matrix, point, terms[0].variable)[terms[0].variable] +=
            multiple * values[0] * values[0];
    for (size_t a = count % 2; a < count; a += 2) {
        Quad *upper = band_row(&matrix, point, terms[a].variable);
        Quad *lower = band_row(&matrix, point, terms[a + 1].variable);
        const Quad of_upper = multiple * values[a], of_lower = multiple * values[a + 1];
        for (size_t b = 0; b <= a; b++) {
            const size_t column = terms[b].variable;
            const Quad value = values[b];
            upper[column] += of_upper * value;
            lower[column] += of_lower * value;
        }
        lower[terms[a + 1].variable] += of_lower * values[a + 1];
    }
}

/* Gives the quadratic model the conditions that are active after the `changes`, from `first` on. */
VECTORISED static void activate_conditions(Merit *merit, size_t first)
{
    merit->active_count = first;
    for (size_t k = first; k < merit->count; k++) {
        Quad miss = merit->now.values[k] + merit->shifts[k] + merit->changes[k];
        keep_excess(merit, k, &miss);
        Quad stiffness = merit->price * merit->weights[k];
        if (!is_equation(merit, k))
            stiffness = QUAD_WHERE(miss != 0, stiffness);
        const bool is_active = quad_sum(&stiffness) != 0;
        if (is_active)
            merit->active[merit->active_count++] = k;
        if (!is_active && quad_sum(&merit->stiffnesses[k]) == 0)
            continue;
        const Quad extension = miss - merit->changes[k], more = stiffness - merit->stiffnesses[k];
        const Quad force = stiffness * extension - merit->stiffnesses[k] * merit->extensions[k];
        add_row(merit, k, &force, merit->gradient);
        add_square(merit, k, &more);
        merit->stiffnesses[k] = stiffness;
        merit->extensions[k] = extension;
    }
}

VECTORISED static void build_quadratic_model(Merit *merit)
{
    const Transcription *program = merit->program;
    const Jacobian *pattern = &program->transfer->dynamics.curvatures;
    evaluate_slopes(&merit->evaluation, merit->now.variables, merit->count, merit->gradient,
                    merit->terms);
    evaluate_curvatures(&merit->evaluation, merit->now.variables, merit->cost_weight,
                        merit->uses_curvature ? merit->count : 0, merit->multipliers);
    for (size_t i = 0; i < program->variable_count; i++)
        merit->gradient[i] *= merit->cost_weight;
    band_clear(&merit->hessian);
    const Quad *curvature = merit->evaluation.curvatures;
    const JacobianEntry *end = pattern->entries + pattern->count;
    for (size_t p = 0; p < program->point_count; p++)
        for (const JacobianEntry *at = pattern->entries; at < end; at++)
            band_row(&merit->hessian, p, at->row)[at->column] = *curvature++;
    for (size_t k = 0; k < merit->count; k++)
        merit->stiffnesses[k] = merit->extensions[k] = merit->changes[k] = (Quad){0};
    activate_conditions(merit, 0);
}

VECTORISED static bool factor_hessian(Merit *merit)
{
    merit->iterations++;
    for (size_t i = 0; i < merit->program->variable_count; i++)
        merit->diagonal[i] = merit->holds[i] + merit->damping * merit->metric[i];
    return band_factor(&merit->hessian, merit->diagonal);
}

/* Returns how far the step lowers the quadratic model. */
VECTORISED static double find_newton_step(Merit *merit)
{
    const Transcription *program = merit->program;
    for (size_t i = 0; i < program->variable_count; i++)
        merit->step[i] = -merit->gradient[i];
    band_solve(&merit->hessian, merit->step);
    for (size_t k = 0; k < merit->count; k++) {
        const Condition *condition = &program->conditions[k];
        const Quad *values = merit->terms + condition->first_term;
        const Quad *step = merit->step + condition->first_point * merit->hessian.width;
        Quad change = {0};
        for (size_t e = 0; e < condition->form->term_count; e++)
            change += values[e] * step[condition->form->terms[e].variable];
        merit->changes[k] = change;
    }
    Quad fall = {0};
    for (size_t i = 0; i < program->variable_count; i++)
        fall += merit->step[i] *
                (merit->damping * merit->metric[i] * merit->step[i] - merit->gradient[i]);
    return quad_sum(&fall) / 2;
}

/* How far the limits' true penalties lie above the quadratic model's, before and after the step. */
VECTORISED static void weigh_kinks(const Merit *merit, double *before, double *after)
{
    Quad at_start = {0}, at_end = {0};
    for (size_t k = merit->program->defect_count; k < merit->count; k++) {
        if (is_equation(merit, k))
            continue;
        const Quad weight = merit->price * merit->weights[k], now = merit->now.residuals[k];
        const Quad from = merit->extensions[k], to = from + merit->changes[k];
        Quad miss = merit->now.values[k] + merit->shifts[k] + merit->changes[k];
        keep_excess(merit, k, &miss);
        at_start += weight * now * now - merit->stiffnesses[k] * from * from;
        at_end += weight * miss * miss - merit->stiffnesses[k] * to * to;
    }
    *before = quad_sum(&at_start) / 2;
    *after = quad_sum(&at_end) / 2;
}

static void damp_more(Merit *merit, double factor)
{
    merit->damping = fmax(factor * merit->damping, LIGHT_DAMPING / 10);
}

/* Finds a step and the fall of the merit that it promises, or else raises the damping. */
static bool find_step(Merit *merit, double *promise)
{
    for (int revisions = 0;; revisions++) {
        if (!factor_hessian(merit)) {
            damp_more(merit, 4);
            return false;
        }
        double before, after;
        const double fall = find_newton_step(merit);
        weigh_kinks(merit, &before, &after);
        *promise = fall + before - after;
        const double least = revisions < MAX_REVISIONS ? fabs(fall + before) / 2 : 0;
        if (*promise >= least - DBL_EPSILON * merit_size(merit))
            return true;
        activate_conditions(merit, merit->program->defect_count);
        if (revisions == MAX_REVISIONS) {
            damp_more(merit, 8);
            return false;
        }
    }
}

/* Moves the trial by a share of the step, or else by the correction to that. Returns the fall of
 * the merit. */
VECTORISED static double fall_at_trial(Merit *merit, double share, bool corrects)
{
    const Iterate *now = &merit->now;
    Iterate *trial = &merit->trial;
    for (size_t i = 0; i < merit->program->variable_count; i++)
        trial->variables[i] = corrects ? trial->variables[i] + merit->correction[i]
                                       : now->variables[i] + share * merit->step[i];
    evaluate_iterate(merit, trial);
    Quad sum = {0};
    for (size_t k = 0; k < merit->program->defect_count; k++) {
        const Quad foreseen = now->values[k] + share * merit->changes[k];
        trial->errors[k] = trial->values[k] - foreseen + (1 - share) * now->errors[k];
        sum += merit->weights[k] * trial->errors[k] * trial->errors[k];
    }
    const double spared = fmax(merit->price - PRICE_OF_ERRORS, 0);
    trial->debt = fmin(spared * quad_sum(&sum) / 2, merit->max_debt);
    return now->cost + now->penalty - now->debt - (trial->cost + trial->penalty - trial->debt);
}

/* Returns the fall of the merit. */
VECTORISED static double try_share_of_step(Merit *merit, double share, double due)
{
    const double fall = fall_at_trial(merit, share, false);
    if (fall > 0.75 * due || isnan(fall))
        return fall;
    memset(merit->correction, 0, merit->program->variable_count * sizeof(Quad));
    for (size_t a = 0; a < merit->active_count; a++) {
        const size_t k = merit->active[a];
        const Quad foreseen = merit->now.values[k] + share * merit->changes[k];
        const Quad force = merit->stiffnesses[k] * (foreseen - merit->trial.values[k]);
        add_row(merit, k, &force, merit->correction);
    }
    band_solve(&merit->hessian, merit->correction);
    const double corrected = fall_at_trial(merit, share, true);
    return corrected >= fall || !(fall > 0) ? corrected : fall_at_trial(merit, share, false);
}

/* The multipliers come from the forecast, which spares them the errors. */
VECTORISED static void accept_trial(Merit *merit, double share)
{
    const Iterate former = merit->now;
    memset(merit->multipliers, 0, merit->count * sizeof(Quad));
    for (size_t a = 0; a < merit->active_count; a++) {
        const size_t k = merit->active[a];
        Quad miss = former.values[k] + merit->shifts[k] + share * merit->changes[k] -
                    (1 - share) * former.errors[k];
        keep_excess(merit, k, &miss);
        merit->multipliers[k] = merit->stiffnesses[k] * miss;
    }
    merit->now = merit->trial;
    merit->trial = former;
}

/* Takes the step or a share of it, if that gains enough, and adjusts the damping. */
static bool take_step(Merit *merit, double promise)
{
    merit->now.debt = fmin(merit->now.debt, MAX_DEBT_OF_PROMISE * promise);
    for (int halvings = 0; halvings < MAX_HALVINGS; halvings++) {
        const double share = ldexp(1, -halvings);
        const double due = (promise - merit->now.debt) * share * (2 - share);
        const double fall = try_share_of_step(merit, share, due);
        /* Next to a minimum the fall is lost in rounding, but the step is still good. */
        const double rounding = 100 * DBL_EPSILON * merit_size(merit);
        if (!(fall > 0.01 * due - rounding))
            continue;
        accept_trial(merit, share);
        if (halvings || fall < 0.25 * due - rounding)
            merit->damping *= 3;
        else if (fall > 0.6 * due - rounding)
            merit->damping = fmax(merit->damping / 4, MIN_DAMPING);
        return true;
    }
    return false;
}

/* Takes one step, if it can. Returns the promise of it, as a share of the merit. */
static double descend(Merit *merit, size_t last_iteration)
{
    build_quadratic_model(merit);
    while (merit->iterations < last_iteration) {
        double promise;
        if (!find_step(merit, &promise))
            continue;
        if (take_step(merit, promise) || promise < NEGLIGIBLE_PROMISE * merit_size(merit))
            return promise / merit_size(merit);
        damp_more(merit, 8);
    }
    return INFINITY;
}

bool merit_minimise(Merit *merit, size_t iterations)
{
    const size_t last = merit->iterations + iterations;
    evaluate_iterate(merit, &merit->now);
    memset(merit->now.errors, 0, merit->count * sizeof(Quad));
    merit->now.debt = 0;
    merit->max_debt = MAX_DEBT_OF_COST * fabs(merit->now.cost);
    while (merit->iterations < last) {
        const double promise = descend(merit, last);
        merit->remainder = promise * fmax(1, merit->damping / LIGHT_DAMPING);
        if (promise < (merit->damping < LIGHT_DAMPING ? FINAL_PROMISE : FINAL_DAMPED_PROMISE))
            return true;
        /* Far from a minimum, the conditions' curvature only makes the Hessian indefinite. */
        merit->uses_curvature |= promise < NEAR_PROMISE;
    }
    return false;
}
