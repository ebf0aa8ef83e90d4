/* Snapshots and recordings. Both pass the simulation on through a checkpoint. */
#include <stdlib.h>

#include "api/handle.h"
#include "base/array.h"

struct pendula_snapshot {
    Checkpoint checkpoint;
};

pendula_status pendula_save(pendula_sim *sim, pendula_snapshot **snapshot)
{
    if (snapshot)
        *snapshot = NULL;
    if (!handle_is_given(sim, (const void *)snapshot, "the place for the snapshot") ||
        !handle_has_model(sim))
        return PENDULA_BAD_INPUT;
    pendula_snapshot *taken = malloc(sizeof *taken);
    const bool is_taken = taken ? sim_checkpoint(sim->running, &taken->checkpoint, &sim->error)
                                : error_no_memory(&sim->error);
    if (is_taken)
        *snapshot = taken;
    else
        free(taken);
    return handle_status(sim, is_taken);
}

void pendula_snapshot_destroy(pendula_snapshot *snapshot)
{
    if (snapshot)
        checkpoint_free(&snapshot->checkpoint);
    free(snapshot);
}

static bool restore(pendula_sim *sim, const Checkpoint *checkpoint)
{
    if (sim->recording)
        return error_set(&sim->error, ERROR_INPUT, "stop the recording before restoring");
    if (!ARRAY_RESERVE(sim->row, sim->row_capacity, columns_of(checkpoint->setup->model).count))
        return error_no_memory(&sim->error);
    Sim *restored = sim_restore_reusing(checkpoint, NULL, sim->spare, &sim->error);
    sim->spare = restored ? sim->running : NULL;
    if (restored)
        sim->running = restored;
    return restored != NULL;
}

pendula_status pendula_restore(pendula_sim *sim, const pendula_snapshot *snapshot)
{
    return handle_status(sim, handle_is_given(sim, snapshot, "the snapshot") &&
                                  restore(sim, &snapshot->checkpoint));
}

static bool record(pendula_sim *sim, const char *path, double every, bool replace)
{
    if (sim->recording)
        return error_set(&sim->error, ERROR_INPUT, "a recording is being made already");
    Checkpoint checkpoint;
    if (!sim_checkpoint(sim->running, &checkpoint, &sim->error))
        return false;
    Session *session =
        session_restore(&checkpoint, &(SessionOptions){.rows = SCHEDULE_EVERY(every)}, &sim->error);
    checkpoint_free(&checkpoint);
    if (!session || !session_record(session, path, replace, &sim->error)) {
        session_destroy(session);
        return false;
    }
    sim_destroy(sim->running);
    sim->recording = session;
    sim->running = session_sim(session);
    return true;
}

pendula_status pendula_record(pendula_sim *sim, const char *path, double every, int replace)
{
    return handle_status(sim, handle_is_given(sim, path, "the path") && handle_has_model(sim) &&
                                  record(sim, path, every, replace != 0));
}

static bool stop_recording(pendula_sim *sim)
{
    Checkpoint checkpoint;
    if (!sim_checkpoint(sim->running, &checkpoint, &sim->error))
        return false;
    Sim *running = sim_restore(&checkpoint, NULL, &sim->error);
    checkpoint_free(&checkpoint);
    if (!running)
        return false;
    const bool is_closed = session_stop_recording(sim->recording, &sim->error);
    session_destroy(sim->recording);
    sim->recording = NULL;
    sim->running = running;
    return is_closed;
}

pendula_status pendula_stop_recording(pendula_sim *sim)
{
    return handle_status(sim, sim && (!sim->recording || stop_recording(sim)));
}
