#include "sim/history.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"

#define CHECKPOINT_INTERVAL 1.0
/* Two moments for each such gap fit into a full history, so there is always one to let go. */
#define MAX_GAP 0.25

struct Moment {
    Checkpoint checkpoint;
    double valid_until; /* no command came before this */
    double *answers;    /* end to end */
    size_t answer_length, answer_capacity;
};

static double time_of(const History *history, size_t index)
{
    return history->moments[index].checkpoint.time;
}

static void forget(History *history, size_t index)
{
    Moment *moment = &history->moments[index];
    checkpoint_free(&moment->checkpoint);
    free(moment->answers);
    memmove(moment, moment + 1, (--history->count - index) * sizeof *moment);
}

static void make_room(History *history, double now)
{
    while (history->count > 1 && time_of(history, 1) <= now - HISTORY_SECONDS)
        forget(history, 0);
    if (history->count < HISTORY_MAX_MOMENTS)
        return;
    size_t crowded = 1;
    while (crowded + 2 < history->count &&
           time_of(history, crowded + 1) - time_of(history, crowded - 1) > MAX_GAP)
        crowded++;
    forget(history, crowded);
}

static bool append(History *history, const Sim *sim, Error *error)
{
    if (!ARRAY_RESERVE(history->moments, history->capacity, history->count + 1))
        return error_no_memory(error);
    Moment *moment = &history->moments[history->count];
    *moment = (Moment){.valid_until = INFINITY};
    if (!sim_checkpoint(sim, &moment->checkpoint, error)) {
        checkpoint_free(&moment->checkpoint);
        return false;
    }
    history->count++;
    return true;
}

bool history_mark(History *history, const Sim *sim, Error *error)
{
    const double now = sim_time(sim);
    if (history->count > 0) {
        const size_t last = history->count - 1;
        history->moments[last].valid_until = fmin(now, history->moments[last].valid_until);
        if (time_of(history, last) == now)
            forget(history, last);
    }
    make_room(history, now);
    return append(history, sim, error);
}

bool history_follow(History *history, const Sim *sim, Error *error)
{
    const bool is_due = history->count == 0 ||
                        sim_time(sim) >= time_of(history, history->count - 1) + CHECKPOINT_INTERVAL;
    return !is_due || history_mark(history, sim, error);
}

bool history_add_answer(History *history, Answer answer, Error *error)
{
    if (history->count == 0)
        return true;
    Moment *moment = &history->moments[history->count - 1];
    if (!ARRAY_RESERVE(moment->answers, moment->answer_capacity,
                       moment->answer_length + answer.count))
        return error_no_memory(error);
    memcpy(moment->answers + moment->answer_length, answer.values, answer.count * sizeof(double));
    moment->answer_length += answer.count;
    return true;
}

/* Gives the moment's answers again on the way to `time`, and forgets those that are left. */
static bool relive(Moment *moment, Sim *sim, double time, Error *error)
{
    size_t used = 0;
    while (sim_advance(sim, time, SIZE_MAX, error) != SIM_REACHED) {
        if (!sim_awaits_answer(sim))
            return false;
        if (used == moment->answer_length)
            break;
        const Answer answer = {moment->answers + used,
                               controller_actuator_count(sim_controller(sim))};
        if (!sim_answer(sim, answer, error))
            return false;
        used += answer.count;
    }
    moment->answer_length = used;
    return true;
}

Sim *history_rewind(History *history, double time, const SimOptions *options, Error *error)
{
    if (history->count == 0) {
        error_format(error, ERROR_FAILED, "there is no history to rewind through");
        return NULL;
    }
    size_t index = history->count - 1;
    while (index > 0 && time_of(history, index) > time)
        index--;
    Moment *moment = &history->moments[index];
    Sim *sim = sim_restore(&moment->checkpoint, options, error);
    if (!sim)
        return NULL;
    const double target = fmax(moment->checkpoint.time, fmin(time, moment->valid_until));
    if (!relive(moment, sim, target, error)) {
        sim_destroy(sim);
        return NULL;
    }
    moment->valid_until = INFINITY;
    while (history->count > index + 1)
        forget(history, history->count - 1);
    return sim;
}

void history_free(History *history)
{
    while (history->count > 0)
        forget(history, history->count - 1);
    free(history->moments);
    *history = (History){0};
}
