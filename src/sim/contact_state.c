/* What the contacts are doing. */
#include "sim/running.h"

static ContactStatus status_in(const TermLayout *layout, const Mode *mode, size_t contact)
{
    if (!mode_bears(mode[contact]))
        return CONTACT_OPEN;
    const Mode slip = layout->slips ? mode[layout_slip_row(layout, contact)] : (Mode){0};
    return mode_bears(slip) ? CONTACT_STUCK : mode_slides(slip) ? CONTACT_SLIDING : CONTACT_RESTING;
}

bool sim_read_contacts(Sim *sim, ContactState *states, Error *error)
{
    Engine *engine = sim->engine;
    const TermLayout *layout = &engine->terms;
    if (!sim_read_point(sim, sim->time, engine->point, error) ||
        !engine_columns(engine, sim->phase, engine->point, error))
        return false;
    const double *forces =
        engine->columns + columns_of(sim->setup->model).count + layout->frictions;
    for (size_t i = 0; i < layout->contacts; i++) {
        states[i] = (ContactState){status_in(layout, sim->phase->mode, i), forces[i], {0}};
        for (size_t k = 0; k < layout->slip_width; k++)
            states[i].tangential[k] = forces[layout_slip_row(layout, i) + k];
    }
    return true;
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

bool sim_blame_jam(Sim *sim, Error *error)
{
    Engine *engine = sim->engine;
    if (!engine->terms.slips)
        return false;
    sim_read_raw_point(sim, sim->time, engine->point);
    return contact_blame_jam(engine->solver, engine->point, sim->phase->mode, error);
}
