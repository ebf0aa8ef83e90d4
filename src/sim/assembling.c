#include "sim/assembling.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"

/* A move is large if it is this share of a radian, or of all the positions or all the velocities,
 * each weighed by its inertia. */
static const double LARGE_MOVE = 0.01;
enum { MAX_LISTED = 3, MAX_ALTERNATIONS = 30 };

static double weighed_size(const double *inertia, const double *values, size_t count)
{
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, sqrt(inertia[i]) * fabs(values[i]));
    return largest;
}

bool assembly_describe_move(const Description *description, const double *inertia,
                            const double *before, const double *after, AssemblyNote *note)
{
    const Variable *variables = description->variables;
    const size_t n = description->coordinate_count;
    Text text = {0};
    size_t count = 0;
    for (size_t first = 0; first < 2 * n; first += n) {
        const double size =
            fmax(weighed_size(inertia, before + first, n), weighed_size(inertia, after + first, n));
        for (size_t i = first; i < first + n; i++) {
            const double scale = variables[i].is_angle ? 1 : size / sqrt(inertia[i - first]);
            if (fabs(after[i] - before[i]) > LARGE_MOVE * scale && count++ < MAX_LISTED)
                text_format(&text, "%s%s from %s to %s", count > 1 ? ", " : "",
                            variables[i].label.name, number_rounded(before[i], 4).text,
                            number_rounded(after[i], 4).text);
        }
    }
    if (count > MAX_LISTED)
        text_format(&text, " and %zu more", count - MAX_LISTED);
    snprintf(note->text, sizeof note->text, "%s", text_string(&text));
    const bool written = !text.failed;
    text_free(&text);
    return written;
}

/* Leaving a contact follows the constraints to first order, so the two are mended by turns. */
static bool separate(Engine *engine, Error *error)
{
    double *point = engine->point;
    for (int i = 0; i < MAX_ALTERNATIONS; i++) {
        Error ignored;
        if (contact_check(engine->solver, point, engine_gap_rounding(engine, point), &ignored))
            break;
        engine_separate(engine, point);
        if (!equality_assemble(engine->equalities, point, NULL, error))
            return false;
    }
    return true;
}

bool engine_assemble(Engine *engine, bool separates, AssemblyNote *note, Error *error)
{
    if (!engine->equalities)
        return true;
    const size_t size = engine->at.work - engine->at.state;
    double *before = engine->spare_point;
    memcpy(before, engine_whole_state(engine, engine->point), size * sizeof *before);
    const bool met = equality_assemble(engine->equalities, engine->point, engine->kept, error);
    memset(engine->kept, 0, size * sizeof *engine->kept);
    if (!met || (separates && engine->terms.contacts && !separate(engine, error)))
        return false;
    equality_evaluate(engine->equalities, engine->point);
    return assembly_describe_move(&engine->setup->model->description,
                                  equality_inertia(engine->equalities), before,
                                  engine_whole_state(engine, engine->point), note) ||
           error_no_memory(error);
}

static bool assemble_start(Engine *engine, const Setup *setup, Error *error)
{
    const size_t size = engine->at.work - engine->at.state;
    double *point = engine->spare_point;
    system_start_point(engine_system(engine), setup, setup_start_time(setup), setup->start, point);
    const bool met = equality_assemble(engine->equalities, point, engine->kept, error);
    memset(engine->kept, 0, size * sizeof *engine->kept);
    return met;
}

bool engine_reconcile_start(Engine *engine, Setup *setup, size_t entry, Error *error)
{
    if (!engine->equalities)
        return true;
    const Description *description = &setup->model->description;
    const double *state = engine->spare_point + engine->at.state;
    setup_mark_given_starts(setup, engine->kept);
    if (!assemble_start(engine, setup, error))
        return false;
    if (state[entry] == setup->start[entry])
        return true;
    engine->kept[entry] = true;
    if (!assemble_start(engine, setup, error))
        return false;
    for (size_t i = 0; i < description->variable_count; i++) {
        const size_t setting = description->parameter_count + i;
        if (i != entry && setup->texts[setting] && state[i] != setup->start[i] &&
            !setup_set(setup, setting, number_text(state[i]).text, error))
            return false;
    }
    return true;
}
