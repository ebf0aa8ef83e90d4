/* What the contacts are doing. */
#include "sim/running.h"

/* A step of up to this many relaxation times is well within every adaptive method's stability.
 * Error control alone would go to the edge of that, where the dense output is far less accurate. */
static const double MAX_RELAXATIONS = 4;

static ContactStatus status_in(const TermLayout *layout, const Mode *mode, size_t contact)
{
    if (!mode_bears(mode[contact]))
        return CONTACT_OPEN;
    const Mode slip = layout->slips ? mode[layout_slip_row(layout, contact)] : (Mode){0};
    return mode_bears(slip) ? CONTACT_STUCK : mode_slides(slip) ? CONTACT_SLIDING : CONTACT_RESTING;
}

/* By row, from the columns that were last worked out. */
static const double *forces_of(const Sim *sim)
{
    return sim->engine->columns + columns_of(sim->setup->model).count +
           sim->engine->terms.frictions;
}

ContactStatus sim_contact_status(const Sim *sim, size_t contact)
{
    return status_in(&sim->engine->terms, sim->phase->mode, contact);
}

/* A planar slip that reverses is news, but a round one's change of leading row is not. */
void sim_announce_slips(const Sim *sim, const Mode *before, const Mode *after)
{
    const TermLayout *layout = &sim->engine->terms;
    for (size_t i = 0; layout->slips && sim->options.on_notice && i < layout->contacts; i++) {
        const ContactStatus status = status_in(layout, after, i);
        const size_t row = layout_slip_row(layout, i);
        const bool reverses = sim->setup->model->description.contacts[i].slip.size == 1 &&
                              mode_direction(before[row]) != mode_direction(after[row]);
        if ((status == CONTACT_STUCK || status == CONTACT_SLIDING) &&
            (status != status_in(layout, before, i) || reverses))
            sim->options.on_notice(
                sim->options.context,
                &(Notice){.kind = status == CONTACT_STUCK ? NOTICE_GRIP : NOTICE_SLIDE,
                          .time = sim->time,
                          .index = i});
    }
}

double sim_stiff_limit(Sim *sim)
{
    Engine *engine = sim->engine;
    const TermLayout *layout = &engine->terms;
    bool slides = false;
    for (size_t i = layout->contacts; layout->slip_width == 2 && i < layout->multipliers; i++)
        slides |= mode_slides(sim->phase->mode[i]);
    if (!slides || !sim_method(sim)->adaptive)
        return INFINITY;
    sim_read_raw_point(sim, sim->time, engine->point);
    Error ignored;
    if (!engine_columns(engine, sim->phase, engine->point, &ignored))
        return INFINITY;
    const double time =
        contact_slip_time(engine->solver, engine->point, sim->phase->mode, forces_of(sim));
    return fmax(sim->time + MAX_RELAXATIONS * time, same_instant(same_instant(sim->time)));
}

bool sim_blame_jam(Sim *sim, Error *error)
{
    Engine *engine = sim->engine;
    if (!engine->terms.slips)
        return false;
    sim_read_raw_point(sim, sim->time, engine->point);
    return contact_blame_jam(engine->solver, engine->point, sim->phase->mode, error);
}
