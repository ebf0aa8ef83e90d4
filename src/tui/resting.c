#include "tui/resting.h"

#include <string.h>

#include "base/linear.h"
#include "base/number.h"
#include "control/equilibria.h"
#include "statics/equilibrium.h"
#include "tui/live.h"

/* A state this near to an equilibrium, in each entry's scale, is in it. */
#define IN_EQUILIBRIUM 1e-6
/* Enough for some hundreds of equilibria, in a few tenths of a second. */
#define EFFORT (3 * EQUILIBRIA_QUICK_EFFORT)

enum { SHOWN_FREQUENCIES = 4, SHOWN_DIGITS = 4 };

/* The list is empty if the search fails. */
static void search(Equilibria *list, const Setup *setup, const double *origin)
{
    Error ignored;
    equilibria_free(list);
    if (equilibria_find(list, setup, &(RestRequest){.origin = origin, .effort = EFFORT}, &ignored))
        return;
    list->count = 0;
    list->found.was_cut_short = true;
}

/* The one that the search's origin is in, or the count. */
static size_t find_origin(const Equilibria *list)
{
    size_t index = 0;
    while (index < list->count && list->items[index].distance > IN_EQUILIBRIUM)
        index++;
    return index;
}

/* The first-order states go first, and the coordinates are left as the start. */
static bool place(App *app, const double *state, bool with_states, Error *error)
{
    const Description *description = &app->model->description;
    const size_t count = description->coordinate_count;
    for (size_t i = 2 * count; with_states && i < description->variable_count; i++) {
        const NumberText value = number_text(state[i]);
        Command command = {
            .kind = COMMAND_SET, .name = description->variables[i].label.name, .text = value.text};
        if (!live_try(app, &command, error))
            return false;
    }
    return !count ||
           live_try(app, &(Command){.kind = COMMAND_PLACE, .values = state, .value_count = count},
                    error);
}

static void describe(App *app, const Equilibria *list, size_t index)
{
    const Equilibrium *item = &list->items[index];
    const RestVerdict *verdict = &item->verdict;
    const Setup *setup = app_setup(app);
    Text text = {0};
    text_format(&text, "equilibrium %zu of %zu%s: %s", index + 1, list->count,
                list->found.was_cut_short ? " or more" : "",
                list->uses_time ? "its stability depends on the drive"
                                : stability_name(verdict->stability));
    for (size_t k = 0; k < verdict->frequency_count && k < SHOWN_FREQUENCIES; k++)
        text_format(&text, "%s%s", k ? ", " : "; ",
                    number_rounded(verdict->frequencies[k], SHOWN_DIGITS).text);
    if (verdict->frequency_count)
        text_append(&text, verdict->frequency_count > SHOWN_FREQUENCIES ? " ... rad/s" : " rad/s");
    if (item->family)
        text_append(&text, "; one of a family");
    if (model_active_friction(setup->model, setup->parameters) ||
        model_rough_contact(setup->model, setup->parameters))
        text_append(&text, "; without friction");
    if (list->equations.omits_inputs)
        text_append(&text, "; without inputs that use t");
    app_note(app, "%s", text_string(&text));
    text_free(&text);
}

static bool starts_at(const App *app, const Equilibria *list, const double *state)
{
    const double *scales = list->equations.scales + list->equations.multipliers;
    for (size_t i = 0; i < app->model->description.coordinate_count; i++)
        if (fabs(app_setup(app)->start[i] - state[i]) > IN_EQUILIBRIUM * scales[i])
            return false;
    return true;
}

static bool restart_at(App *app, const double *state, Error *error)
{
    const Description *description = &app->model->description;
    Setup *setup = setup_copy(app_setup(app), error);
    bool done = setup != NULL;
    for (size_t i = 0; done && i < description->variable_count; i++)
        done =
            setup_set(setup, description->parameter_count + i, number_text(state[i]).text, error);
    done = done && live_try(app, &(Command){.kind = COMMAND_LOAD, .setup = setup}, error);
    setup_destroy(setup);
    return done;
}

/* Placing stops at a contact that is in the way, and then the run starts afresh beyond it. */
static bool visit(App *app, const Equilibria *list, size_t index, double *state, Error *error)
{
    memcpy(state, list->items[index].state, app->model->description.variable_count * sizeof *state);
    if (!equilibrium_leave_singularity(app_setup(app), app->row, state, error) ||
        !place(app, state, true, error) ||
        (!starts_at(app, list, state) && !restart_at(app, state, error)))
        return error_prefix(error, "equilibrium %zu of %zu: ", index + 1, list->count);
    describe(app, list, index);
    return true;
}

/* One that no run can start from would stop every press, so this passes on. */
static bool visit_from(App *app, const Equilibria *list, size_t first, double *state, Error *error)
{
    for (size_t k = 0; k < list->count; k++)
        if (visit(app, list, (first + k) % list->count, state, error))
            return true;
    return false;
}

static size_t find_nearest(const Equilibria *list)
{
    size_t nearest = 0;
    for (size_t k = 1; k < list->count; k++)
        nearest = list->items[k].distance < list->items[nearest].distance ? k : nearest;
    return nearest;
}

static bool step(App *app, Equilibria *list, double *state, Error *error)
{
    const Setup *setup = app_setup(app);
    const size_t size = app->model->description.variable_count;
    const size_t count = app->model->description.coordinate_count;
    bool is_placed = linear_largest(setup->start + count, count) == 0;
    for (size_t i = 0; i < size; i++)
        is_placed &= setup->texts[app->model->description.parameter_count + i] != NULL;
    if (is_placed) {
        search(list, setup, setup->start);
        if (find_origin(list) < list->count)
            return visit_from(app, list, find_origin(list) + 1, state, error);
    }
    memcpy(state, app->row + app->columns.state, size * sizeof *state);
    const bool has_bottom = count && equilibrium_downhill(setup, app->row, state, error);
    if (!has_bottom)
        memcpy(state, app->row + app->columns.state, size * sizeof *state);
    search(list, setup, state);
    if (find_origin(list) < list->count)
        return visit_from(app, list, find_origin(list), state, error);
    const bool trusts_list = !list->found.was_cut_short && !list->uses_time;
    if (list->count && (trusts_list || !has_bottom))
        return visit_from(app, list, find_nearest(list), state, error);
    if (trusts_list || !count)
        return error_set(error, ERROR_FAILED, "no resting place: found no equilibrium");
    if (!has_bottom)
        return false;
    if (!place(app, state, false, error))
        return false;
    app_note(app, list->uses_time ? "at rest, where the forces balance without the drive"
                                  : "at rest in equilibrium");
    return true;
}

void resting_step(App *app)
{
    Arena arena = {0};
    Equilibria list = {0};
    Error error;
    double *state = ARENA_NEW(&arena, double, app->model->description.variable_count);
    if (!(state ? step(app, &list, state, &error) : error_no_memory(&error)))
        app_complain(app, &error);
    equilibria_free(&list);
    arena_free(&arena);
}
