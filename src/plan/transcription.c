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
    const size_t width = transfer->dynamics.width, last = 2 * program->mesh->segments * width;
    for (size_t first = 0; first <= last; first += width) {
        memcpy(program->low + first, transfer->low, width * sizeof(double));
        memcpy(program->high + first, transfer->high, width * sizeof(double));
    }
    for (size_t i = 0; i < transfer->dynamics.model_size; i++) {
        program->low[i] = program->high[i] = transfer->start[i];
        if (transfer->end_kinds[i] == END_FIXED)
            program->low[last + i] = program->high[last + i] = transfer->end[i];
    }
}

static void fill_times(Transcription *program)
{
    const size_t last = program->point_count - 1;
    for (size_t part = 0; part < PARTS; part++)
        for (size_t p = 0; p <= last; p++) {
            program->times[p][part] = program->mesh->times[part * last + p];
            if (p < last || part == PARTS - 1)
                program->durations[p][part] = trajectory_weight(program->mesh, part * last + p);
        }
}

/* A lasting copy, with its terms. NULL without memory. */
static const ConditionForm *complete_form(Arena *arena, const Dynamics *dynamics,
                                          ConditionForm form)
{
    JacobianTerm *terms = ARENA_NEW(arena, JacobianTerm, (form.point_count * dynamics->width));
    form.terms = terms;
    for (size_t node = 0; terms && node < form.point_count; node++) {
        const double weight = form.function_weights[node], constant = form.entry_weights[node];
        if (weight == 0)
            terms[form.term_count++] =
                (JacobianTerm){(uint32_t)(node * dynamics->width + form.entry), 0, constant, 0};
        for (size_t e = dynamics->first_slope[form.function];
             weight != 0 && e < dynamics->first_slope[form.function + 1]; e++) {
            const size_t entry = dynamics->slopes.entries[e].column;
            terms[form.term_count++] = (JacobianTerm){(uint32_t)(node * dynamics->width + entry),
                                                      (uint32_t)(node * dynamics->slopes.count + e),
                                                      entry == form.entry ? constant : 0, weight};
        }
    }
    return terms ? arena_duplicate(arena, &form, 1, sizeof form) : NULL;
}

static Condition *add_condition(Transcription *program, const ConditionForm *form, size_t point)
{
    Condition *condition = &program->conditions[program->condition_count++];
    *condition = (Condition){form, point, program->term_count, 1 + (Quad){0},
                             program->durations[point] * program->transfer->scales.swing_rate};
    program->term_count += form->term_count;
    return condition;
}

static void add_defects(Arena *arena, Transcription *program)
{
    const Dynamics *dynamics = &program->transfer->dynamics;
    const Scales *scales = &program->transfer->scales;
    const size_t count = DEFECTS * dynamics->state_size;
    const ConditionForm **forms = ARENA_NEW(arena, const ConditionForm *, count);
    for (size_t k = 0; forms && k < count; k++) {
        const size_t defect = k / dynamics->state_size, i = k % dynamics->state_size;
        ConditionForm form = {.kind = CONDITION_DEFECT,
                              .point_count = MAX_CONDITION_POINTS,
                              .function = i,
                              .entry = i,
                              .size = scales->entries[i] * (defect ? 1 : 0.25) *
                                      fmax(scales->swing_rate, scales->decay_rates[i])};
        memcpy(form.function_weights, rate_weights[defect], sizeof form.function_weights);
        memcpy(form.entry_weights, state_weights[defect], sizeof form.entry_weights);
        forms[k] = complete_form(arena, dynamics, form);
    }
    for (size_t p = 0; !arena->failed && p + 1 < program->point_count; p += 2)
        for (size_t k = 0; k < count; k++) {
            Condition *condition = add_condition(program, forms[k], p);
            condition->length = program->times[p + 2] - program->times[p];
            condition->span = condition->length * scales->swing_rate;
        }
}

static ConditionForm on_function(const Transfer *transfer, ConditionKind kind, size_t function,
                                 double low, double high)
{
    return (ConditionForm){kind,
                           1,
                           .function = function,
                           .function_weights = {1},
                           .low = low,
                           .high = high,
                           .size = transfer->scales.functions[function]};
}

static ConditionForm on_entry(const Transfer *transfer, ConditionKind kind, size_t entry,
                              double low, double high)
{
    return (ConditionForm){kind,
                           1,
                           .entry = entry,
                           .entry_weights = {1},
                           .low = low,
                           .high = high,
                           .size = transfer->scales.entries[entry]};
}

static void add_at_points(Arena *arena, Transcription *program, ConditionForm draft, bool at_start,
                          bool at_end)
{
    const ConditionForm *form = complete_form(arena, &program->transfer->dynamics, draft);
    for (size_t p = 0; form && p < program->point_count; p++) {
        Condition *condition = add_condition(program, form, p);
        if (p == 0 && !at_start)
            condition->span[0] = 0;
        if (p + 1 == program->point_count && !at_end)
            condition->span[PARTS - 1] = 0;
    }
}

/* One that the ends settle would leave an interior-point method no interior. */
static void add_outputs(Arena *arena, Transcription *program)
{
    const Transfer *transfer = program->transfer;
    const FunctionLayout at = transfer->dynamics.at;
    for (size_t k = at.outputs; k < at.constraints; k++) {
        const size_t limit = transfer->dynamics.width + k - at.outputs;
        add_at_points(
            arena, program,
            on_function(transfer, CONDITION_OUTPUT, k, transfer->low[limit], transfer->high[limit]),
            !transfer_settles(transfer, k, false), !transfer_settles(transfer, k, true));
    }
}

static void add_bounds_and_guides(Arena *arena, Transcription *program)
{
    const Transfer *transfer = program->transfer;
    const Dynamics *dynamics = &transfer->dynamics;
    for (size_t i = 0; i < dynamics->width; i++) {
        const double low = transfer->low[i], high = transfer->high[i];
        if (low < high && (isfinite(low) || isfinite(high)))
            add_at_points(arena, program, on_entry(transfer, CONDITION_BOUND, i, low, high), true,
                          true);
    }
    for (size_t k = dynamics->at.constraints; k < dynamics->at.count; k++)
        add_at_points(arena, program, on_function(transfer, CONDITION_GUIDE, k, 0, 0), false, true);
    for (size_t i = 0; i < dynamics->model_size; i++) {
        if (transfer->end_kinds[i] != END_IMPLIED)
            continue;
        const double end = transfer->end[i];
        const ConditionForm *form =
            complete_form(arena, dynamics, on_entry(transfer, CONDITION_GUIDE, i, end, end));
        if (form)
            add_condition(program, form, program->point_count - 1)->span =
                (Quad){0, 0, 0, transfer->duration * transfer->scales.swing_rate};
    }
}

bool transcription_build(Arena *arena, const Transfer *transfer, const Trajectory *mesh,
                         Transcription *program, Error *error)
{
    const Dynamics *dynamics = &transfer->dynamics;
    const size_t points = 2 * mesh->segments / PARTS + 1, variables = points * dynamics->width;
    const size_t numbers = trajectory_point_count(mesh) * dynamics->width;
    const size_t most = variables + points * dynamics->at.count + dynamics->model_size;
    *program = (Transcription){.transfer = transfer,
                               .mesh = mesh,
                               .point_count = points,
                               .variable_count = variables,
                               .times = quads_create(arena, points),
                               .durations = quads_create(arena, points),
                               .low = ARENA_NEW(arena, double, numbers),
                               .high = ARENA_NEW(arena, double, numbers),
                               .conditions = ARENA_NEW(arena, Condition, most)};
    if (arena->failed)
        return error_no_memory(error);
    fill_bounds(program);
    fill_times(program);
    add_defects(arena, program);
    program->defect_count = program->condition_count;
    add_outputs(arena, program);
    program->exact_count = program->condition_count;
    add_bounds_and_guides(arena, program);
    return !arena->failed || error_no_memory(error);
}

void transcription_load(const Transcription *program, const double *points, Quad *variables)
{
    for (size_t part = 0; part < PARTS; part++)
        for (size_t i = 0; i < program->variable_count; i++)
            variables[i][part] = points[transcription_place(program, i, part)];
}

void transcription_store(const Transcription *program, const Quad *variables, double *points)
{
    for (size_t part = 0; part < PARTS; part++)
        for (size_t i = 0; i < program->variable_count; i++)
            points[transcription_place(program, i, part)] = variables[i][part];
}

Evaluation evaluation_create(Arena *arena, const Transcription *program, Evaluator *evaluator)
{
    const Dynamics *dynamics = &program->transfer->dynamics;
    const size_t points = program->point_count;
    return (Evaluation){.program = program,
                        .evaluator = evaluator,
                        .functions = quads_create(arena, points * dynamics->at.count),
                        .weights = quads_create(arena, points * dynamics->at.count),
                        .slopes = quads_create(arena, points * dynamics->slopes.count),
                        .curvatures = quads_create(arena, points * dynamics->curvatures.count)};
}

VECTORISED static double sum_conditions(const Evaluation *evaluation, const Quad *variables,
                                        size_t count, Quad *values)
{
    const Transcription *program = evaluation->program;
    const Dynamics *dynamics = &program->transfer->dynamics;
    const size_t stride = dynamics->at.count, width = dynamics->width;
    for (size_t k = 0; k < count; k++) {
        const Condition *condition = &program->conditions[k];
        const ConditionForm *form = condition->form;
        const Quad *functions =
            evaluation->functions + condition->first_point * stride + form->function;
        const Quad *entries = variables + condition->first_point * width + form->entry;
        Quad of_functions = {0}, of_entries = {0};
        for (size_t node = 0; node < form->point_count; node++) {
            of_functions += form->function_weights[node] * functions[node * stride];
            of_entries += form->entry_weights[node] * entries[node * width];
        }
        values[k] = of_entries + condition->length * of_functions;
    }
    Quad cost = {0};
    for (size_t p = 0; p < program->point_count; p++)
        cost += program->durations[p] * evaluation->functions[p * stride + dynamics->at.cost];
    return quad_sum(&cost);
}

double evaluate_conditions(Evaluation *evaluation, const Quad *variables, size_t count,
                           Quad *values)
{
    const Transcription *program = evaluation->program;
    evaluator_run_quads(evaluation->evaluator, ORDER_VALUES, program->point_count, program->times,
                        variables, NULL, evaluation->functions);
    return sum_conditions(evaluation, variables, count, values);
}

VECTORISED static void fill_terms(const Evaluation *evaluation, size_t count, Quad *terms)
{
    const Transcription *program = evaluation->program;
    const size_t stride = program->transfer->dynamics.slopes.count;
    for (size_t k = 0; k < count; k++) {
        const Condition *condition = &program->conditions[k];
        const Quad *slopes = evaluation->slopes + condition->first_point * stride;
        const Quad length = condition->length;
        const JacobianTerm *term = condition->form->terms;
        for (const JacobianTerm *end = term + condition->form->term_count; term < end; term++)
            *terms++ = term->constant + term->weight * length * slopes[term->slope];
    }
}

void evaluate_slopes(Evaluation *evaluation, const Quad *variables, size_t count, Quad *gradient,
                     Quad *terms)
{
    const Transcription *program = evaluation->program;
    const Dynamics *dynamics = &program->transfer->dynamics;
    evaluator_run_quads(evaluation->evaluator, ORDER_SLOPES, program->point_count, program->times,
                        variables, NULL, evaluation->slopes);
    fill_terms(evaluation, count, terms);
    memset(gradient, 0, program->variable_count * sizeof *gradient);
    const size_t *first = dynamics->first_slope + dynamics->at.cost;
    for (size_t p = 0; p < program->point_count; p++)
        for (size_t e = first[0]; e < first[1]; e++)
            gradient[p * dynamics->width + dynamics->slopes.entries[e].column] =
                program->durations[p] * evaluation->slopes[p * dynamics->slopes.count + e];
}

VECTORISED static void weigh_functions(Evaluation *evaluation, double cost_weight, size_t count,
                                       const Quad *multipliers)
{
    const Transcription *program = evaluation->program;
    const FunctionLayout at = program->transfer->dynamics.at;
    Quad *weights = evaluation->weights;
    memset(weights, 0, program->point_count * at.count * sizeof *weights);
    for (size_t p = 0; p < program->point_count; p++)
        weights[p * at.count + at.cost] = cost_weight * program->durations[p];
    for (size_t k = 0; k < count; k++) {
        const Condition *condition = &program->conditions[k];
        const ConditionForm *form = condition->form;
        const Quad weight = condition->length * multipliers[k];
        for (size_t node = 0; node < form->point_count; node++)
            weights[(condition->first_point + node) * at.count + form->function] +=
                form->function_weights[node] * weight;
    }
}

void evaluate_curvatures(Evaluation *evaluation, const Quad *variables, double cost_weight,
                         size_t count, const Quad *multipliers)
{
    const Transcription *program = evaluation->program;
    weigh_functions(evaluation, cost_weight, count, multipliers);
    evaluator_run_quads(evaluation->evaluator, count ? ORDER_CURVATURES : ORDER_COST_CURVATURES,
                        program->point_count, program->times, variables, evaluation->weights,
                        evaluation->curvatures);
}
