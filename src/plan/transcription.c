#include "plan/transcription.h"

#include <math.h>
#include <string.h>

enum { DEFECTS = 2 };

/* A segment's two defects weigh the states, and the rates times its length, at its three points.
 * The first puts the middle on the Hermite cubic, and the second is Simpson's rule. */
static const double state_weights[DEFECTS][MAX_CONDITION_POINTS] = {{-0.5, 1, -0.5}, {-1, 0, 1}};
static const double rate_weights[DEFECTS][MAX_CONDITION_POINTS] = {{-1.0 / 8, 0, 1.0 / 8},
                                                                   {-1.0 / 6, -4.0 / 6, -1.0 / 6}};

static void fill_bounds(Transcription *program)
{
    const Transfer *transfer = program->transfer;
    const size_t width = transfer->dynamics.width, last = program->variable_count - width;
    for (size_t p = 0; p < program->point_count; p++) {
        memcpy(program->low + p * width, transfer->low, width * sizeof(double));
        memcpy(program->high + p * width, transfer->high, width * sizeof(double));
    }
    for (size_t i = 0; i < transfer->dynamics.model_size; i++) {
        program->low[i] = program->high[i] = transfer->start[i];
        if (transfer->end_kinds[i] == END_FIXED)
            program->low[last + i] = program->high[last + i] = transfer->end[i];
    }
}

static void add_defects(Transcription *program, size_t segment)
{
    const Scales *scales = &program->transfer->scales;
    const size_t size = program->transfer->dynamics.state_size;
    const double length = trajectory_length(program->mesh, segment);
    for (size_t k = 0; k < DEFECTS * size; k++) {
        const size_t defect = k / size, i = k % size;
        Condition *condition = &program->conditions[program->condition_count++];
        *condition = (Condition){.kind = CONDITION_DEFECT,
                                 .first_point = 2 * segment,
                                 .point_count = MAX_CONDITION_POINTS,
                                 .function = i,
                                 .entry = i,
                                 .size = length * scales->entries[i] * (defect ? 1 : 0.25) *
                                         fmax(scales->swing_rate, scales->decay_rates[i]),
                                 .span = length * scales->swing_rate};
        for (size_t node = 0; node < MAX_CONDITION_POINTS; node++) {
            condition->function_weights[node] = length * rate_weights[defect][node];
            condition->entry_weights[node] = state_weights[defect][node];
        }
    }
}

static Condition *add_at_point(Transcription *program, ConditionKind kind, size_t point, double low,
                               double high)
{
    Condition *condition = &program->conditions[program->condition_count++];
    *condition = (Condition){.kind = kind,
                             .first_point = point,
                             .point_count = 1,
                             .low = low,
                             .high = high,
                             .span = trajectory_weight(program->mesh, point) *
                                     program->transfer->scales.swing_rate};
    return condition;
}

static void on_function(const Transcription *program, Condition *condition, size_t function)
{
    condition->function = function;
    condition->function_weights[0] = 1;
    condition->size = program->transfer->scales.functions[function];
}

static void on_entry(const Transcription *program, Condition *condition, size_t entry)
{
    condition->entry = entry;
    condition->entry_weights[0] = 1;
    condition->size = program->transfer->scales.entries[entry];
}

/* One that the ends settle would leave an interior-point method no interior. */
static void add_outputs(Transcription *program, size_t point)
{
    const Transfer *transfer = program->transfer;
    const FunctionLayout at = transfer->dynamics.at;
    const bool is_end = point == 0 || point == program->point_count - 1;
    for (size_t k = at.outputs; k < at.constraints; k++) {
        const size_t limit = transfer->dynamics.width + k - at.outputs;
        if (!is_end || !transfer_settles(transfer, k, point > 0))
            on_function(program,
                        add_at_point(program, CONDITION_OUTPUT, point, transfer->low[limit],
                                     transfer->high[limit]),
                        k);
    }
}

static void add_bounds_and_guides(Transcription *program)
{
    const Transfer *transfer = program->transfer;
    const Dynamics *dynamics = &transfer->dynamics;
    for (size_t i = 0; i < program->variable_count; i++) {
        const double low = program->low[i], high = program->high[i];
        if (low < high && (isfinite(low) || isfinite(high)))
            on_entry(program,
                     add_at_point(program, CONDITION_BOUND, i / dynamics->width, low, high),
                     i % dynamics->width);
    }
    for (size_t p = 1; p < program->point_count; p++)
        for (size_t k = dynamics->at.constraints; k < dynamics->at.count; k++)
            on_function(program, add_at_point(program, CONDITION_GUIDE, p, 0, 0), k);
    for (size_t i = 0; i < dynamics->model_size; i++)
        if (transfer->end_kinds[i] == END_IMPLIED) {
            Condition *guide = add_at_point(program, CONDITION_GUIDE, program->point_count - 1,
                                            transfer->end[i], transfer->end[i]);
            on_entry(program, guide, i);
            guide->span = transfer->duration * transfer->scales.swing_rate;
        }
}

/* Returns how many there are, and writes them unless `terms` is NULL. */
static size_t list_terms(const Dynamics *dynamics, const Condition *condition, JacobianTerm *terms)
{
    size_t count = 0;
    for (size_t node = 0; node < condition->point_count; node++) {
        const size_t point = condition->first_point + node;
        const double weight = condition->function_weights[node];
        const double constant = condition->entry_weights[node];
        if (weight == 0 && terms)
            terms[count] =
                (JacobianTerm){point * dynamics->width + condition->entry, 0, constant, 0};
        count += weight == 0;
        for (size_t e = dynamics->first_slope[condition->function];
             weight != 0 && e < dynamics->first_slope[condition->function + 1]; e++, count++) {
            const size_t entry = dynamics->slopes.entries[e].column;
            if (terms)
                terms[count] = (JacobianTerm){point * dynamics->width + entry,
                                              point * dynamics->slopes.count + e,
                                              entry == condition->entry ? constant : 0, weight};
        }
    }
    return count;
}

bool transcription_build(Arena *arena, const Transfer *transfer, const Trajectory *mesh,
                         Transcription *program, Error *error)
{
    const Dynamics *dynamics = &transfer->dynamics;
    const size_t points = trajectory_point_count(mesh), variables = points * dynamics->width;
    const size_t most = variables + points * dynamics->at.count;
    *program = (Transcription){.transfer = transfer,
                               .mesh = mesh,
                               .point_count = points,
                               .variable_count = variables,
                               .low = ARENA_NEW(arena, double, variables),
                               .high = ARENA_NEW(arena, double, variables),
                               .conditions = ARENA_NEW(arena, Condition, most),
                               .first_term = ARENA_NEW(arena, size_t, most + 1)};
    if (arena->failed)
        return error_no_memory(error);
    fill_bounds(program);
    for (size_t segment = 0; segment < mesh->segments; segment++)
        add_defects(program, segment);
    for (size_t p = 0; p < points; p++)
        add_outputs(program, p);
    program->exact_count = program->condition_count;
    add_bounds_and_guides(program);
    size_t *first = program->first_term;
    for (size_t k = 0; k < program->condition_count; k++)
        first[k + 1] = first[k] + list_terms(dynamics, &program->conditions[k], NULL);
    program->terms = ARENA_NEW(arena, JacobianTerm, first[program->condition_count]);
    if (!program->terms)
        return error_no_memory(error);
    for (size_t k = 0; k < program->condition_count; k++)
        list_terms(dynamics, &program->conditions[k], program->terms + first[k]);
    return true;
}

Evaluation evaluation_create(Arena *arena, const Transcription *program, Evaluator *evaluator)
{
    const Dynamics *dynamics = &program->transfer->dynamics;
    const size_t points = program->point_count;
    return (Evaluation){.program = program,
                        .evaluator = evaluator,
                        .functions = ARENA_NEW(arena, double, (points * dynamics->at.count)),
                        .weights = ARENA_NEW(arena, double, (points * dynamics->at.count)),
                        .slopes = ARENA_NEW(arena, double, (points * dynamics->slopes.count)),
                        .curvatures =
                            ARENA_NEW(arena, double, (points * dynamics->curvatures.count))};
}

double evaluate_conditions(Evaluation *evaluation, const double *variables, size_t count,
                           double *values)
{
    const Transcription *program = evaluation->program;
    const Dynamics *dynamics = &program->transfer->dynamics;
    const size_t stride = dynamics->at.count, width = dynamics->width;
    evaluator_run(evaluation->evaluator, ORDER_VALUES, program->point_count, program->mesh->times,
                  variables, NULL, evaluation->functions);
    for (size_t k = 0; k < count; k++) {
        const Condition *condition = &program->conditions[k];
        const double *functions =
            evaluation->functions + condition->first_point * stride + condition->function;
        const double *entries = variables + condition->first_point * width + condition->entry;
        double sum = 0;
        for (size_t node = 0; node < condition->point_count; node++)
            sum += condition->function_weights[node] * functions[node * stride] +
                   condition->entry_weights[node] * entries[node * width];
        values[k] = sum;
    }
    double cost = 0;
    for (size_t p = 0; p < program->point_count; p++)
        cost += trajectory_weight(program->mesh, p) *
                evaluation->functions[p * stride + dynamics->at.cost];
    return cost;
}

void evaluate_slopes(Evaluation *evaluation, const double *variables, size_t count,
                     double *gradient, double *terms)
{
    const Transcription *program = evaluation->program;
    const Dynamics *dynamics = &program->transfer->dynamics;
    const double *slopes = evaluation->slopes;
    evaluator_run(evaluation->evaluator, ORDER_SLOPES, program->point_count, program->mesh->times,
                  variables, NULL, evaluation->slopes);
    for (size_t e = 0; e < program->first_term[count]; e++) {
        const JacobianTerm *term = &program->terms[e];
        terms[e] = term->constant + term->weight * slopes[term->slope];
    }
    memset(gradient, 0, program->variable_count * sizeof *gradient);
    const size_t *first = dynamics->first_slope + dynamics->at.cost;
    for (size_t p = 0; p < program->point_count; p++)
        for (size_t e = first[0]; e < first[1]; e++)
            gradient[p * dynamics->width + dynamics->slopes.entries[e].column] =
                trajectory_weight(program->mesh, p) * slopes[p * dynamics->slopes.count + e];
}

void evaluate_curvatures(Evaluation *evaluation, const double *variables, double cost_weight,
                         size_t count, const double *multipliers)
{
    const Transcription *program = evaluation->program;
    const FunctionLayout at = program->transfer->dynamics.at;
    double *weights = evaluation->weights;
    memset(weights, 0, program->point_count * at.count * sizeof *weights);
    for (size_t p = 0; p < program->point_count; p++)
        weights[p * at.count + at.cost] = cost_weight * trajectory_weight(program->mesh, p);
    for (size_t k = 0; k < count; k++) {
        const Condition *condition = &program->conditions[k];
        for (size_t node = 0; node < condition->point_count; node++)
            weights[(condition->first_point + node) * at.count + condition->function] +=
                condition->function_weights[node] * multipliers[k];
    }
    evaluator_run(evaluation->evaluator, ORDER_CURVATURES, program->point_count,
                  program->mesh->times, variables, weights, evaluation->curvatures);
}
