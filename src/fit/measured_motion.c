#include "fit/measured_motion.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "fit/inversion.h"

/* Of a start value that was worked out from smoothed data, and so is not exact anyway. */
enum { ESTIMATE_DIGITS = 9 };

struct MeasuredMotion {
    Record record;
    /* These are built for one set of parameters. */
    Setup *setup;
    Unknowns none;
    Inversion inversion;
    Kernel *columns;
};

MeasuredMotion *measured_motion_create(const Model *model, const Measurements *measurements,
                                       Error *error)
{
    MeasuredMotion *motion = calloc(1, sizeof *motion);
    if (!motion) {
        (void)error_no_memory(error);
        return NULL;
    }
    if (record_create(&motion->record, model, measurements, error))
        return motion;
    measured_motion_destroy(motion);
    return NULL;
}

static void forget_parameters(MeasuredMotion *motion)
{
    kernel_destroy(motion->columns);
    inversion_free(&motion->inversion);
    unknowns_free(&motion->none);
    setup_destroy(motion->setup);
    *motion = (MeasuredMotion){.record = motion->record};
}

void measured_motion_destroy(MeasuredMotion *motion)
{
    if (!motion)
        return;
    forget_parameters(motion);
    record_free(&motion->record);
    free(motion);
}

static bool follow_parameters(MeasuredMotion *motion, const Setup *setup, Error *error)
{
    const size_t bytes = setup->model->description.parameter_count * sizeof(double);
    if (motion->columns && !memcmp(motion->setup->parameters, setup->parameters, bytes))
        return true;
    forget_parameters(motion);
    motion->setup = setup_copy(setup, error);
    if (!motion->setup || !unknowns_create(&motion->none, motion->setup, NULL, 0, error) ||
        !inversion_create(&motion->inversion, &(GradientOptions){.unknowns = &motion->none},
                          &motion->record, error))
        return false;
    const System *system = motion->inversion.system;
    motion->columns = system_kernel(system, system->columns, columns_of(setup->model).count, error);
    return motion->columns != NULL;
}

/* A measured entry of the state needs no smoothing, unless it must be made to meet constraints. */
static double direct_reading(const MeasuredMotion *motion, size_t entry, double time)
{
    const Model *model = motion->setup->model;
    const Measurements *file = motion->record.file;
    const MeasuredSeries *series = measurements_find(file, columns_of(model).state + entry);
    if (!series || (model->description.constraint_count > 0 && motion->inversion.is_direct))
        return NAN;
    return measurements_value_at(file, series, time);
}

bool measured_motion_row(MeasuredMotion *motion, const Setup *setup, double *row, bool *is_known,
                         Error *error)
{
    const Measurements *file = motion->record.file;
    const Description *description = &setup->model->description;
    const double time = row[0];
    *is_known = false;
    if (time < file->times[0] || time > file->times[file->row_count - 1])
        return true;
    if (!follow_parameters(motion, setup, error))
        return false;
    Inversion *inversion = &motion->inversion;
    double *state = row + columns_of(setup->model).state;
    Arena arena = {0};
    const Instant instant = instant_read(inversion, time, &arena);
    const bool found = arena.failed ? error_no_memory(error)
                                    : !inversion->is_direct || instant_find(&instant, state, error);
    *is_known = found && inversion->is_direct;
    for (size_t i = 0; found && i < description->variable_count; i++) {
        const double reading = direct_reading(motion, i, time);
        state[i] = isnan(reading) ? state[i] : reading;
        *is_known |= !isnan(reading) && i < description->coordinate_count;
    }
    if (*is_known) {
        instant_place(&instant, state);
        kernel_run(motion->columns, inversion->point, row);
    }
    arena_free(&arena);
    return found;
}

/* At the edge of the data a cubic's slope is biased by the third power of its reach, and its noise
 * falls with about the first. The usual reach suits noise of a thousandth of the motion. */
static double edge_reach(const Record *record)
{
    const double usual_noise = 1e-3;
    double noise = 0;
    for (size_t i = 0; i < record->response_count; i++)
        noise = fmax(noise, record->responses[i].noise / record->responses[i].scale);
    return record->time_scale * fmin(1, pow(noise / usual_noise, 0.25));
}

static bool take_start(MeasuredMotion *motion, Setup *setup, double *state, Text *taken,
                       Error *error)
{
    const Description *description = &setup->model->description;
    const double time = motion->record.file->times[0];
    if (!follow_parameters(motion, setup, error))
        return false;
    motion->record.time_scale = edge_reach(&motion->record);
    if (!inversion_find(&motion->inversion, time, state, error))
        return false;
    for (size_t i = 0; i < description->variable_count; i++) {
        const size_t setting = description->parameter_count + i;
        if (setup->texts[setting] || !motion->inversion.is_shown[i])
            continue;
        const double reading = direct_reading(motion, i, time);
        const NumberText value =
            isnan(reading) ? number_rounded(state[i], ESTIMATE_DIGITS) : number_text(reading);
        if (!setup_set(setup, setting, value.text, error))
            return error_prefix(error, "from the data, ");
        text_format(taken, " %s=%s", setup_label(setup, setting)->name, value.text);
    }
    return true;
}

bool measured_motion_start(Setup *setup, const Measurements *measurements, Text *taken,
                           Error *error)
{
    if (measurements_response_count(measurements) == 0)
        return true;
    const size_t size = setup->model->description.variable_count;
    double *state = malloc((size + 1) * sizeof *state);
    if (!state)
        return error_no_memory(error);
    memcpy(state, setup->start, size * sizeof *state);
    MeasuredMotion *motion = measured_motion_create(setup->model, measurements, error);
    const bool started = motion && take_start(motion, setup, state, taken, error);
    measured_motion_destroy(motion);
    free(state);
    return started;
}
