#include "tui/ghosts.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/number.h"

enum { DEFAULT_TWINS = 3 };

/* Coarse enough that the three methods part company within seconds. */
static const double default_step = 0.01;
static const Method *const compared_methods[] = {&method_euler, &method_heun, &method_rk4};

Sim *ghosts_copy_sim(const Sim *original, Error *error)
{
    Checkpoint checkpoint = {0};
    Sim *copy =
        sim_checkpoint(original, &checkpoint, error) ? sim_restore(&checkpoint, NULL, error) : NULL;
    checkpoint_free(&checkpoint);
    return copy;
}

static size_t first_angle(const Description *description)
{
    for (size_t i = 0; i < description->coordinate_count; i++) {
        if (description->variables[i].is_angle)
            return i;
    }
    return 0;
}

static bool shift(Sim *sim, const double *row, size_t variable, double amount, Error *error)
{
    const Model *model = sim_setup(sim)->model;
    NumberText value = number_text(row[columns_of(model).state + variable] + amount);
    Command command = {.kind = COMMAND_SET,
                       .name = model->description.variables[variable].label.name,
                       .text = value.text};
    return sim_apply(sim, &command, error);
}

/* A contact may forbid one direction or both, but never a change of speed along it. */
static bool make_twin(GhostRun *twin, size_t index, const double *row, double nudge, Error *error)
{
    static const char marks[LAUNCH_MAX_GHOSTS + 1] = "123456789abcdefghijklmnopqrstuvw";
    const Description *description = &sim_setup(twin->sim)->model->description;
    size_t variable = first_angle(description);
    double amount = nudge * (double)(index + 1);
    twin->mark = marks[index];
    snprintf(twin->name, sizeof twin->name, "twin %c", twin->mark);
    return shift(twin->sim, row, variable, amount, error) ||
           shift(twin->sim, row, variable, -amount, error) ||
           shift(twin->sim, row, description->coordinate_count + variable, amount, error);
}

static bool use_method(GhostRun *member, const Method *method, double step, Error *error)
{
    snprintf(member->name, sizeof member->name, "%s", method->name);
    member->mark = (char)toupper((unsigned char)method->name[0]);
    Command command = {.kind = COMMAND_METHOD, .integration = {.method = method, .step = step}};
    return sim_apply(member->sim, &command, error);
}

static bool add_member(Ghosts *ghosts, const Sim *original, const double *row, double nudge,
                       Error *error)
{
    size_t index = ghosts->count++;
    GhostRun *member = &ghosts->members[index];
    member->row = calloc(columns_of(sim_setup(original)->model).count, sizeof *member->row);
    if (!member->row)
        return error_no_memory(error);
    member->sim = ghosts_copy_sim(original, error);
    if (!member->sim)
        return false;
    return ghosts->kind == GHOSTS_TWINS
               ? make_twin(member, index, row, nudge, error)
               : use_method(member, compared_methods[index], ghosts->step, error);
}

bool ghosts_spawn(Ghosts *ghosts, const Sim *original, const double *row, const Launch *launch,
                  Error *error)
{
    ghosts_dismiss(ghosts);
    if (ghosts->kind == GHOSTS_NONE)
        return true;
    if (controller_is_outside(sim_controller(original)))
        return error_set(
            error, ERROR_INPUT,
            "there are no ghosts with --controller, whose program answers for one run");
    const Setup *setup = sim_setup(original);
    Columns columns = columns_of(setup->model);
    size_t twins = launch->ghost_count > 0 ? launch->ghost_count : DEFAULT_TWINS;
    size_t count = ghosts->kind == GHOSTS_TWINS ? twins : ARRAY_LENGTH(compared_methods);
    ghosts->time = sim_time(original);
    ghosts->step = setup->integration.step > 0 ? setup->integration.step : default_step;
    ghosts->baseline = column_balance(&columns, row);

    bool is_sound = samples_reset(&ghosts->log, 1 + count) || error_no_memory(error);
    while (is_sound && ghosts->count < count)
        is_sound = add_member(ghosts, original, row, launch->nudge, error);
    if (is_sound)
        ghosts_measure(ghosts, setup->model, row);
    else
        ghosts_dismiss(ghosts);
    return is_sound;
}

void ghosts_dismiss(Ghosts *ghosts)
{
    for (size_t i = 0; i < ghosts->count; i++) {
        sim_destroy(ghosts->members[i].sim);
        free(ghosts->members[i].row);
    }
    samples_free(&ghosts->log);
    *ghosts = (Ghosts){.kind = ghosts->kind};
}

static void retire(GhostRun *member)
{
    sim_destroy(member->sim);
    member->sim = NULL;
    member->measure = NAN;
}

bool ghosts_advance(Ghosts *ghosts, double time, size_t step_budget)
{
    bool are_level = true;
    for (size_t i = 0; i < ghosts->count; i++) {
        GhostRun *member = &ghosts->members[i];
        if (!member->sim || sim_time(member->sim) >= time)
            continue;
        Error failure;
        SimStatus status = sim_advance(member->sim, time, step_budget, &failure);
        if (status == SIM_FAILED)
            retire(member);
        are_level = are_level && status != SIM_BUSY;
    }
    if (are_level)
        ghosts->time = time;
    return are_level;
}

static double distance(const Model *model, const double *a, const double *b)
{
    const Description *description = &model->description;
    size_t first = columns_of(model).state;
    double total = 0;
    for (size_t i = 0; i < description->variable_count; i++) {
        double difference = a[first + i] - b[first + i];
        if (i < description->coordinate_count && description->variables[i].is_angle)
            difference = remainder(difference, 2 * NUMBER_PI);
        total = hypot(total, difference);
    }
    return total;
}

void ghosts_measure(Ghosts *ghosts, const Model *model, const double *row)
{
    if (ghosts->count == 0 || ghosts->time != row[0])
        return;
    Columns columns = columns_of(model);
    double entry[1 + LAUNCH_MAX_GHOSTS] = {row[0]};
    for (size_t i = 0; i < ghosts->count; i++) {
        GhostRun *member = &ghosts->members[i];
        Error failure;
        if (!member->sim || !sim_read_row(member->sim, member->row, &failure))
            retire(member);
        else if (ghosts_measure_separation(ghosts, model))
            member->measure = distance(model, member->row, row);
        else
            member->measure = column_balance(&columns, member->row) - ghosts->baseline;
        entry[1 + i] = fabs(member->measure);
    }
    samples_add(&ghosts->log, entry);
}
