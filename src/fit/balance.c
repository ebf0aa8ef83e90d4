#include "fit/balance.h"

#include <math.h>
#include <string.h>

#include "base/linear.h"
#include "base/quantile.h"
#include "base/random.h"
#include "expr/calculus.h"

/* A window has an instant at each end and one in the middle, for Simpson's rule. */
enum { MAX_WINDOWS = 120, INSTANTS = 3, ROUNDS = 3 };
static const double SIMPSON[INSTANTS] = {1.0 / 6, 4.0 / 6, 1.0 / 6};
/* Smoothing leaves at least this share of an equation unbalanced. */
static const double MIN_IMBALANCE = 0.02;
/* Keeps an unknown that short windows hardly show, such as a slight damping, near its guess. */
static const double RELUCTANCE = 0.5;

struct Balance {
    Arena arena;
    Fitting *fitting;
    size_t equations; /* one for each velocity and each first-order state */
    /* For each track: what each equation lacks, and then its momentum's rate, when the state's
     * rates are the extras. */
    Gradients *terms;
    bool *in_motion; /* for each unknown: the equations depend on it */

    size_t window_count;
    Instant *instants;
    size_t *tracks; /* of each window */
    double *states; /* of each instant */
    /* For each window and term: its mean, and then that mean's derivatives by the unknowns. */
    double *means;
    double *imbalances; /* the size of each equation's residuals */
    double *derivatives, *sizes, *room;
};

static bool build_terms(Balance *balance, size_t track, Error *error)
{
    const Fitting *fitting = balance->fitting;
    System *system = fitting->tracks[track].inversion.system;
    Graph *graph = system->graph;
    const Model *model = fitting->request->setup->model;
    const size_t n = model->description.coordinate_count, count = balance->equations;
    const Expr *given = system->arguments + system->at.extras + n;
    Expr *terms = ARENA_NEW(&balance->arena, Expr, 3 * count);
    if (!terms)
        return error_no_memory(error);
    Expr *lacks = terms + 2 * count;
    for (size_t i = 0; i < count; i++)
        lacks[i] = expr_sub(graph, given[i], system->rates[n + i]);
    for (size_t i = 0; i < count; i++) {
        const Expr *inertia = system->terms + terms_layout(model).mass + (i < n ? i * n : 0);
        terms[i] = i < n ? expr_add_dot(graph, EXPR_ZERO, inertia, lacks, n) : lacks[i];
        terms[count + i] = i < n ? expr_add_dot(graph, EXPR_ZERO, inertia, given, n) : given[i];
    }
    Gradients *gradients = &balance->terms[track];
    if (!gradients_build(gradients, system, terms, 2 * count, BY_UNKNOWNS, &fitting->options,
                         error))
        return false;
    for (size_t k = 0; k < gradients->entry_count; k++)
        balance->in_motion[gradients->entries[k].column - fitting->size] = true;
    return true;
}

static void add_windows(Balance *balance, size_t track, size_t most)
{
    Track *own = &balance->fitting->tracks[track];
    const Record *record = &own->record;
    const double reach = record->time_scale, *times = record->file->times;
    const size_t rows = record->file->row_count;
    const size_t count = (size_t)fmin(ceil(record->duration / reach), (double)most);
    for (size_t k = 0; k < count; k++) {
        /* Uneven steps keep the windows from falling on one phase of a swing. */
        const double place = ((double)k + 0.5 + quasi_random(k, 0) / 2) / (double)count;
        const double row_time = times[(size_t)(place * (double)(rows - 1))];
        const double middle = fmin(fmax(row_time, times[0] + reach), times[rows - 1] - reach);
        for (size_t i = 0; i < INSTANTS; i++)
            balance->instants[INSTANTS * balance->window_count + i] =
                instant_read(&own->inversion, middle + ((double)i - 1) * reach, &balance->arena);
        balance->tracks[balance->window_count++] = track;
    }
}

static bool prepare(Balance *balance, Error *error)
{
    const Fitting *fitting = balance->fitting;
    Arena *arena = &balance->arena;
    const size_t each = 1 + MAX_WINDOWS / fitting->track_count, most = each * fitting->track_count;
    const size_t terms = 2 * balance->equations, stride = 1 + fitting->unknowns.count;
    balance->terms = ARENA_NEW(arena, Gradients, fitting->track_count);
    balance->in_motion = ARENA_NEW(arena, bool, fitting->unknowns.count);
    balance->instants = ARENA_NEW(arena, Instant, (INSTANTS * most));
    balance->tracks = ARENA_NEW(arena, size_t, most);
    balance->states = ARENA_NEW(arena, double, (INSTANTS * most * fitting->size));
    balance->means = ARENA_NEW(arena, double, (most * terms * stride));
    balance->imbalances = ARENA_NEW(arena, double, balance->equations);
    balance->derivatives = ARENA_NEW(arena, double, stride);
    balance->sizes = ARENA_NEW(arena, double, stride);
    balance->room = ARENA_NEW(arena, double, most);
    for (size_t k = 0; !arena->failed && k < fitting->track_count; k++) {
        if (!build_terms(balance, k, error))
            return false;
        add_windows(balance, k, each);
    }
    return !arena->failed || error_no_memory(error);
}

Balance *balance_create(Fitting *fitting, Error *error)
{
    Arena arena = {0};
    Balance *balance = ARENA_NEW(&arena, Balance, 1);
    if (!balance) {
        (void)error_no_memory(error);
        return NULL;
    }
    const size_t n = fitting->request->setup->model->description.coordinate_count;
    *balance = (Balance){.arena = arena, .fitting = fitting, .equations = fitting->size - n};
    if (prepare(balance, error))
        return balance;
    balance_destroy(balance);
    return NULL;
}

void balance_destroy(Balance *balance)
{
    if (!balance)
        return;
    for (size_t k = 0; balance->terms && k < balance->fitting->track_count; k++)
        gradients_free(&balance->terms[k]);
    Arena arena = balance->arena;
    arena_free(&arena);
}

static void choose(void *context, const double *parameters)
{
    fitting_choose(((Balance *)context)->fitting, parameters);
}

bool balance_centre_offsets(Balance *balance)
{
    const Fitting *fitting = balance->fitting;
    Inversion *inversion = &fitting->tracks[0].inversion;
    Gradients *functions = &inversion->functions;
    bool any = false;
    memset(balance->states, 0, fitting->size * sizeof(double));
    for (size_t k = 0; k < functions->entry_count; k++) {
        const JacobianEntry entry = functions->entries[k];
        if (entry.row >= inversion->record->response_count || entry.column < fitting->size ||
            balance->in_motion[entry.column - fitting->size] ||
            !gradients_is_constant(functions, k))
            continue;
        (void)fitting_choose_values(fitting);
        instant_place(&balance->instants[0], balance->states);
        gradients_run(functions, inversion->point);
        double *value = &fitting->values[entry.column - fitting->size];
        const double old = *value, median = inversion->record->responses[entry.row].median;
        *value += (median - functions->values[entry.row]) / functions->slopes[k];
        if (fitting_choose_values(fitting))
            any = true;
        else
            *value = old;
    }
    return any;
}

static bool find_states(Balance *balance, Error *error)
{
    const Fitting *fitting = balance->fitting;
    const double *guess = fitting->request->setup->start;
    (void)fitting_choose_values(fitting);
    for (size_t k = 0; k < INSTANTS * balance->window_count; k++) {
        double *state = balance->states + k * fitting->size;
        memcpy(state, guess, fitting->size * sizeof *state);
        if (!instant_find(&balance->instants[k], state, error))
            return false;
        guess = state;
    }
    return fitting_poll(fitting, error);
}

static bool compare_instant(void *context, size_t index, const Block *block, Error *error)
{
    (void)error;
    instant_compare(&((Balance *)context)->instants[index], block);
    return true;
}

/* Where the columns say more than the state, as x and y do of an angle, they show the unknowns of
 * the measurement itself: a camera's scale, say. */
static bool calibrate(Balance *balance, Error *error)
{
    Fitting *fitting = balance->fitting;
    bool any = false;
    for (size_t j = 0; j < fitting->unknowns.count; j++)
        any |= !balance->in_motion[j];
    if (!any || fitting->tracks[0].inversion.functions.count <= fitting->size)
        return true;
    const BlockProblem problem = {.unknowns = &fitting->unknowns,
                                  .block_count = INSTANTS * balance->window_count,
                                  .size = fitting->size,
                                  .frozen = balance->in_motion,
                                  .reluctance = RELUCTANCE,
                                  .choose = choose,
                                  .evaluate = compare_instant,
                                  .context = balance};
    return solver_run(&problem, (Stopping){40, 1, 1e-3}, fitting->values, balance->states, error);
}

static double *mean_of(const Balance *balance, size_t window, size_t term)
{
    return balance->means +
           (window * 2 * balance->equations + term) * (1 + balance->fitting->unknowns.count);
}

static void average_window(const Balance *balance, size_t window)
{
    const size_t size = balance->fitting->size;
    const Instant *instants = balance->instants + INSTANTS * window;
    const double *states = balance->states + INSTANTS * window * size;
    const Inversion *inversion = instants->inversion;
    Gradients *terms = &balance->terms[balance->tracks[window]];
    for (size_t i = 0; i < size; i++)
        inversion->point[inversion->system->at.extras + i] =
            (states[2 * size + i] - states[i]) / (instants[2].time - instants[0].time);
    memset(mean_of(balance, window, 0), 0,
           terms->count * (1 + balance->fitting->unknowns.count) * sizeof(double));
    for (size_t i = 0; i < INSTANTS; i++) {
        instant_place(&instants[i], states + i * size);
        gradients_run(terms, inversion->point);
        for (size_t term = 0; term < terms->count; term++)
            *mean_of(balance, window, term) += SIMPSON[i] * terms->values[term];
        for (size_t k = 0; k < terms->entry_count; k++)
            mean_of(balance, window, terms->entries[k].row)[1 + terms->entries[k].column - size] +=
                SIMPSON[i] * terms->slopes[k];
    }
}

/* The root mean square of an equation's momentum term. The derivatives of its logarithm are left
 * in `sizes`. */
static double momentum_size(const Balance *balance, size_t equation)
{
    const size_t stride = 1 + balance->fitting->unknowns.count;
    double *sums = balance->sizes;
    memset(sums, 0, stride * sizeof *sums);
    for (size_t w = 0; w < balance->window_count; w++) {
        const double *mean = mean_of(balance, w, balance->equations + equation);
        if (isfinite(linear_largest(mean, stride)))
            linear_add_scaled(sums, *mean, mean, stride);
    }
    for (size_t j = 1; j < stride; j++)
        sums[j] /= *sums;
    return sqrt(*sums / (double)balance->window_count);
}

/* Each equation is divided by the size of its momentum term, or shrinking every mass to nothing
 * would balance them all. */
static bool compare_windows(void *context, size_t index, const Block *block, Error *error)
{
    (void)index;
    const Balance *balance = context;
    const size_t count = balance->fitting->unknowns.count;
    for (size_t w = 0; w < balance->window_count; w++)
        average_window(balance, w);
    for (size_t i = 0; i < balance->equations; i++) {
        const double size = momentum_size(balance, i);
        for (size_t w = 0; size > 0 && w < balance->window_count; w++) {
            const double *lack = mean_of(balance, w, i);
            for (size_t j = 0; j < count; j++)
                balance->derivatives[j] = (lack[1 + j] - *lack * balance->sizes[1 + j]) / size;
            normal_add(block->normal, count, *lack / size, balance->derivatives,
                       balance->imbalances[i]);
        }
    }
    return fitting_poll(balance->fitting, error);
}

static void weigh_equations(const Balance *balance)
{
    for (size_t w = 0; w < balance->window_count; w++)
        average_window(balance, w);
    for (size_t i = 0; i < balance->equations; i++) {
        const double size = momentum_size(balance, i);
        for (size_t w = 0; w < balance->window_count; w++)
            balance->room[w] = fmin(fabs(*mean_of(balance, w, i)) / size, 1);
        balance->imbalances[i] =
            fmax(quantile(balance->room, balance->window_count, 0.7), MIN_IMBALANCE);
    }
}

bool balance_improve(Balance *balance, Error *error)
{
    Fitting *fitting = balance->fitting;
    const BlockProblem problem = {.unknowns = &fitting->unknowns,
                                  .block_count = 1,
                                  .reluctance = RELUCTANCE,
                                  .choose = choose,
                                  .evaluate = compare_windows,
                                  .context = balance};
    if (!find_states(balance, error) || !calibrate(balance, error))
        return false;
    for (int round = 0; round < ROUNDS; round++) {
        weigh_equations(balance);
        if (!solver_run(&problem, (Stopping){30, 0.1, 1e-3}, fitting->values, NULL, error))
            return false;
    }
    return true;
}
