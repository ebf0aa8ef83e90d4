#include "control/reference.h"

#include <math.h>
#include <string.h>

#include "base/array.h"
#include "base/hermite.h"
#include "base/number.h"

/* Nodes lie as close as the plan's own rows, and a coarse plan still has this many. */
#define MIN_NODES 100.0

/* Shorter steps of the Riccati recursion than a tenth of a node's would change no gain to speak of.
 */
enum { MAX_STEPS_PER_NODE = 10 };

static const char PLAN_FILE[] = "plan for this model";

bool reference_read_times(const Dataset *rows, double *times, Error *error)
{
    if (!dataset_copy_column(rows, PLAN_FILE, "t", times, 1, error))
        return false;
    if (rows->row_count < 2)
        return error_set(error, ERROR_INPUT, "%s is no plan: it needs at least two rows",
                         rows->path);
    for (size_t row = rows->row_count; row-- > 0;)
        times[row] -= times[0];
    for (size_t row = 1; row < rows->row_count; row++)
        if (!(times[row] > times[row - 1]))
            return error_set(error, ERROR_INPUT, "%s is no plan: t does not rise at row %zu",
                             rows->path, row + 1);
    return true;
}

/* Turns the row's inputs into efforts, and finds its rates. */
static bool complete_row(Reference *reference, size_t row, Error *error)
{
    Plant *plant = reference->plant;
    const Setup *setup = plant->setup;
    const double *state = &MATRIX_AT(reference->states, row, 0);
    double *efforts = &MATRIX_AT(reference->efforts, row, 0);
    const double time = reference->departure + reference->times[row];
    if (!plant_evaluate(plant, time, state, NULL, error))
        return false;
    for (size_t j = 0; j < plant->input_count; j++) {
        double planned = efforts[j];
        efforts[j] -= plant->inputs[j];
        bool is_set = setup->texts[setup_input_setting(setup, j)] != NULL;
        MATRIX_AT(reference->ahead, row, j) = is_set ? planned : efforts[j];
        reference->is_used[j] |= planned != 0 && fabs(efforts[j]) > 1e-9 * fabs(planned);
    }
    if (!plant_evaluate(plant, time, state, efforts, error))
        return false;
    size_t other = row ? row - 1 : 1;
    double gap = reference->times[row] - reference->times[other];
    for (size_t i = 0; i < plant->state_size; i++) {
        /* The rate of a state that settles between two rows says nothing of its path. */
        bool is_stiff = fabs(MATRIX_AT(plant->jacobian, i, i) * gap) > 1;
        MATRIX_AT(reference->rates, row, i) =
            is_stiff ? (state[i] - MATRIX_AT(reference->states, other, i)) / gap : plant->rates[i];
    }
    return true;
}

bool reference_read(Arena *arena, const Dataset *rows, double departure, Plant *plant,
                    Reference *reference, Error *error)
{
    const Description *description = &plant->setup->model->description;
    size_t count = rows->row_count;
    *reference = (Reference){.plant = plant,
                             .departure = departure,
                             .times = ARENA_NEW(arena, double, count),
                             .states = matrix_zero(arena, count, plant->state_size),
                             .rates = matrix_zero(arena, count, plant->state_size),
                             .efforts = matrix_zero(arena, count, plant->input_count),
                             .ahead = matrix_zero(arena, count, plant->input_count),
                             .is_used = ARENA_NEW(arena, bool, plant->input_count)};
    if (arena->failed)
        return error_no_memory(error);
    bool good = reference_read_times(rows, reference->times, error);
    reference->duration = reference->times[count - 1];
    for (size_t i = 0; good && i < plant->state_size; i++)
        good = dataset_copy_column(rows, PLAN_FILE, description->variables[i].label.name,
                                   reference->states.entries + i, plant->state_size, error);
    for (size_t j = 0; good && j < plant->input_count; j++)
        good = dataset_copy_column(rows, PLAN_FILE, description->inputs[j].label.name,
                                   reference->efforts.entries + j, plant->input_count, error);
    for (size_t row = 0; good && row < count; row++)
        good = complete_row(reference, row, error) ||
               error_prefix(error, "in row %zu of %s ", row + 1, rows->path);
    bool any_used = false;
    for (size_t j = 0; j < plant->input_count; j++)
        any_used |= reference->is_used[j];
    for (size_t j = 0; !any_used && j < plant->input_count; j++)
        reference->is_used[j] = true;
    return good;
}

/* A time, as a row and the share of the way to the next. */
typedef struct {
    size_t row;
    double share, width;
} Place;

static Place locate(const Reference *reference, double time)
{
    size_t low = array_find_interval(reference->times, reference->states.rows, time),
           high = low + 1;
    double width = reference->times[high] - reference->times[low];
    return (Place){low, fmin((time - reference->times[low]) / width, 1), width};
}

static void interpolate_state(const Reference *reference, Place place, double *state)
{
    for (size_t i = 0; i < reference->states.columns; i++)
        state[i] =
            hermite_cubic(MATRIX_AT(reference->states, place.row, i),
                          MATRIX_AT(reference->states, place.row + 1, i),
                          place.width * MATRIX_AT(reference->rates, place.row, i),
                          place.width * MATRIX_AT(reference->rates, place.row + 1, i), place.share);
}

static double interpolate_input(Matrix inputs, Place place, size_t input)
{
    double before = MATRIX_AT(inputs, place.row, input);
    return before + place.share * (MATRIX_AT(inputs, place.row + 1, input) - before);
}

static double ticks_per_node(const Reference *reference, double rate)
{
    const double intervals =
        fmin(fmax((double)reference->states.rows - 1, MIN_NODES), CONTROLLER_MAX_NODES / 2.0);
    return fmax(1, round(reference->duration / intervals * rate));
}

size_t reference_node_count(const Reference *reference, double rate)
{
    double intervals = ceil(reference->duration * rate / ticks_per_node(reference, rate));
    return 1 + (size_t)fmin(fmax(intervals, 1), CONTROLLER_MAX_NODES);
}

/* Takes `cost` back over the interval that starts at `time`, and gives the gain at its start. */
static bool step_back_interval(const Reference *reference, const Choices *choices,
                               const Controller *controller, double time, Arena *arena,
                               Matrix *gain, Matrix *cost, Error *error)
{
    Plant *plant = reference->plant;
    double *point = ARENA_NEW(arena, double, plant->jacobian.columns);
    if (!point)
        return error_no_memory(error);
    double middle = time + controller->node_spacing / 2;
    Place place = locate(reference, middle);
    interpolate_state(reference, place, point);
    for (size_t j = 0; j < plant->input_count; j++)
        point[plant->state_size + j] = interpolate_input(reference->efforts, place, j);
    if (!plant_evaluate(plant, reference->departure + middle, point, point + plant->state_size,
                        error))
        return false;
    int steps = (int)fmin(ticks_per_node(reference, controller->rate), MAX_STEPS_PER_NODE);
    double period = controller->node_spacing / steps;
    LinearSystem sampled = linear_increments(
        arena, plant_linear(plant, arena, choices->inputs, choices->input_count), period);
    do {
        if (!regulator_step_back(arena, sampled, choices->weights, period, gain, cost, error))
            return false;
    } while (--steps > 0);
    return true;
}

static void fill_node(const Reference *reference, const Choices *choices, Controller *controller,
                      size_t index, Matrix gain)
{
    const ControllerShape *shape = &controller->shape;
    double time = (double)index * controller->node_spacing;
    double *state = controller->nodes + index * controller_node_size(shape);
    double *ahead = state + shape->state_size, *gains = ahead + shape->input_count;
    interpolate_state(reference, locate(reference, time), state);
    /* An effort is held for a tick, so the value in the middle of the tick serves best. */
    Place middle = locate(reference, time + 0.5 / controller->rate);
    for (size_t k = 0; k < choices->input_count; k++) {
        size_t input = choices->inputs[k];
        ahead[input] = interpolate_input(reference->ahead, middle, input);
        memcpy(gains + input * shape->state_size, &MATRIX_AT(gain, k, 0),
               shape->state_size * sizeof(double));
    }
}

/* The equations keep a state on its constraints, so the recursion may run on the whole state: what
 * it finds for the changes that they forbid is never used. */
static Choices widen_weights(Arena *arena, Choices choices, Subspace allowed)
{
    if (choices.weight_count == allowed.basis.columns)
        choices.weights.outputs =
            subspace_widen(arena, allowed, matrix_identity(arena, allowed.basis.columns));
    return choices;
}

bool reference_track(const Reference *reference, const Choices *given, Subspace allowed,
                     Matrix final_cost, Controller *controller, Error *error)
{
    controller->duration = reference->duration;
    controller->node_spacing = ticks_per_node(reference, controller->rate) / controller->rate;
    Arena later = {0}; /* holds `cost` */
    Arena lasting = {0};
    const Choices wide = widen_weights(&lasting, *given, allowed), *choices = &wide;
    Matrix cost = subspace_widen_symmetric(&lasting, allowed, final_cost);
    bool good = !lasting.failed || error_no_memory(error);
    for (size_t index = controller->shape.node_count; good && index-- > 0;) {
        Arena arena = {0};
        Matrix gain;
        double time = (double)index * controller->node_spacing;
        good =
            step_back_interval(reference, choices, controller, time, &arena, &gain, &cost, error) ||
            error_prefix(error, "cannot follow the plan at t = %s: ", number_rounded(time, 6).text);
        if (good)
            fill_node(reference, choices, controller, index, gain);
        arena_free(&later);
        later = arena;
    }
    arena_free(&later);
    arena_free(&lasting);
    return good;
}
