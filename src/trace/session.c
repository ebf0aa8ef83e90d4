#include "trace/session.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/array.h"
#include "sim/history.h"
#include "trace/writer.h"

/* While recording, the clock is read after at most this many steps. */
enum { STEPS_BETWEEN_FLUSH_CHECKS = 256 };

/* A command's notices wait until it is written, and a rewind's were given the first time. */
typedef enum { NOTICES_PASS, NOTICES_WAIT, NOTICES_DROP } NoticeHandling;

struct Session {
    Arena arena;
    SessionOptions options;
    SimOptions sim_options;
    Sim *sim;
    Sampler sampler;
    History history;
    TraceWriter *writer;
    atomic_bool file_is_held; /* see session_abandon_recording */
    double *row;
    size_t row_capacity;
    double last_told; /* the time of the latest row that `on_row` got */
    NoticeHandling handling;
    Notice *waiting;
    size_t waiting_count, waiting_capacity;
};

/* Held for each flush, and for each use of the writer while marked lines wait for one. */
static void hold_file(Session *session)
{
    while (atomic_exchange(&session->file_is_held, true))
        sched_yield();
}

static void pass_notice(Session *session, const Notice *notice)
{
    if (session->writer) {
        hold_file(session);
        writer_notice(session->writer, notice);
        session->file_is_held = false;
    }
    if (session->options.on_notice)
        session->options.on_notice(session->options.context, notice);
}

static void take_notice(void *context, const Notice *notice)
{
    Session *session = context;
    if (session->handling == NOTICES_DROP)
        return;
    if (session->handling == NOTICES_WAIT &&
        ARRAY_RESERVE(session->waiting, session->waiting_capacity, session->waiting_count + 1))
        session->waiting[session->waiting_count++] = *notice;
    else
        pass_notice(session, notice);
}

static void release_notices(Session *session)
{
    session->handling = NOTICES_PASS;
    for (size_t i = 0; i < session->waiting_count; i++)
        pass_notice(session, &session->waiting[i]);
    session->waiting_count = 0;
}

static bool reserve_row(Session *session, const Model *model, Error *error)
{
    const size_t count = columns_of(model).count;
    return ARRAY_RESERVE(session->row, session->row_capacity, count) || error_no_memory(error);
}

static bool start_rows(Session *session, Error *error)
{
    session->last_told = -INFINITY;
    return sampler_start(&session->sampler, &session->options.rows, session->sim, error);
}

static bool follow_history(Session *session, Error *error)
{
    return !session->options.can_rewind || history_follow(&session->history, session->sim, error);
}

static Session *start(const Setup *setup, const Checkpoint *checkpoint,
                      const SessionOptions *options, Error *error)
{
    Session *session = calloc(1, sizeof *session);
    if (!session) {
        (void)error_no_memory(error);
        return NULL;
    }
    session->options = *options;
    Schedule *rows = &session->options.rows;
    rows->until = rows->until ? arena_copy_string(&session->arena, rows->until) : NULL;
    rows->section = rows->section ? arena_copy_string(&session->arena, rows->section) : NULL;
    session->sim_options = schedule_sim_options(
        rows,
        (SimOptions){.compiler = options->compiler, .on_notice = take_notice, .context = session});
    session->sim = checkpoint ? sim_restore(checkpoint, &session->sim_options, error)
                              : sim_create(setup, &session->sim_options, error);
    if (session->sim && (!session->arena.failed || error_no_memory(error)) &&
        reserve_row(session, setup->model, error) && start_rows(session, error) &&
        follow_history(session, error))
        return session;
    session_destroy(session);
    return NULL;
}

Session *session_create(const Setup *setup, const SessionOptions *options, Error *error)
{
    return start(setup, NULL, options, error);
}

Session *session_restore(const Checkpoint *checkpoint, const SessionOptions *options, Error *error)
{
    return start(checkpoint->setup, checkpoint, options, error);
}

void session_destroy(Session *session)
{
    if (!session)
        return;
    Error ignored;
    session_stop_recording(session, &ignored);
    sim_destroy(session->sim);
    history_free(&session->history);
    arena_free(&session->arena);
    free(session->row);
    free(session->waiting);
    free(session);
}

Sim *session_sim(const Session *session)
{
    return session->sim;
}

/* A failure stops the recording. */
static bool write_out(Session *session, Error *error)
{
    if (!session->writer)
        return true;
    hold_file(session);
    const bool is_written = writer_flush(session->writer, sim_time(session->sim), error);
    if (!is_written) {
        writer_close(session->writer, error);
        session->writer = NULL;
    }
    session->file_is_held = false;
    return is_written;
}

static bool flush(Session *session, Error *error)
{
    const SessionOptions *options = &session->options;
    if (!options->on_recording_failed)
        return write_out(session, error);
    Error failure;
    if (!write_out(session, &failure))
        options->on_recording_failed(options->context, &failure);
    return true;
}

static bool deliver_row(Session *session, Error *error)
{
    if (session->writer) {
        hold_file(session);
        writer_row(session->writer, session->row);
        writer_mark(session->writer, sim_time(session->sim));
        session->file_is_held = false;
    }
    if (!session->options.on_row || session->sampler.last_row <= session->last_told)
        return true;
    session->last_told = session->sampler.last_row;
    return session->options.on_row(session->options.context, session->row, error);
}

static void tell_crossing(Session *session)
{
    Error ignored;
    if (session->options.on_crossing && sim_read_row(session->sim, session->row, &ignored))
        session->options.on_crossing(session->options.context, session->row);
}

static Reply take_answer(Session *session, Error *error)
{
    const Responder *responder = &session->options.responder;
    Answer answer;
    const Reply reply = responder->ask(responder->context, session->sim, &answer, error);
    if (reply != REPLY_ANSWERED)
        return reply;
    if (session->writer) {
        hold_file(session);
        writer_answer(session->writer, sim_time(session->sim), answer);
        session->file_is_held = false;
    }
    if (!history_add_answer(&session->history, answer, error))
        return REPLY_FAILED;
    return sim_answer(session->sim, answer, error) ? REPLY_ANSWERED : REPLY_FAILED;
}

static void restart_responder(const Session *session)
{
    const Responder *responder = &session->options.responder;
    if (responder->start_over)
        responder->start_over(responder->context);
}

static SimStatus advance(Session *session, double time, size_t budget, Error *error)
{
    Sim *sim = session->sim;
    bool has_asked = false;
    do {
        const uint64_t steps_before = sim_counts(sim).steps;
        const bool in_pieces = session->writer && budget > STEPS_BETWEEN_FLUSH_CHECKS;
        const SampleStatus status =
            sampler_next(&session->sampler, sim, time,
                         in_pieces ? STEPS_BETWEEN_FLUSH_CHECKS : budget, session->row, error);
        if (status == SAMPLE_FAILED && session->options.responder.ask && sim_awaits_answer(sim)) {
            const Reply reply = has_asked ? REPLY_PENDING : take_answer(session, error);
            if (reply == REPLY_PENDING)
                return SIM_BUSY;
            has_asked = true;
            /* A row at the tick must follow its answer before any command can. */
            if (reply == REPLY_ANSWERED)
                continue;
        }
        if (status == SAMPLE_FAILED && session->writer) {
            hold_file(session);
            writer_failure(session->writer, sim_time(sim), error);
            session->file_is_held = false;
        }
        if (status == SAMPLE_FAILED || (status == SAMPLE_ROW && !deliver_row(session, error)) ||
            !follow_history(session, error))
            return SIM_FAILED;
        if (session->sampler.crossed)
            tell_crossing(session);
        if (status == SAMPLE_REACHED || status == SAMPLE_UNTIL)
            return status == SAMPLE_UNTIL ? SIM_UNTIL : SIM_REACHED;
        if (session->writer && writer_is_due(session->writer, sim_time(sim)) &&
            !flush(session, error))
            return SIM_FAILED;
        const uint64_t spent = sim_counts(sim).steps - steps_before + 1;
        budget = spent < budget ? budget - (size_t)spent : 0;
    } while (budget > 0);
    return SIM_BUSY;
}

SimStatus session_advance(Session *session, double time, size_t step_budget, Error *error)
{
    const SimStatus status = advance(session, time, step_budget, error);
    return flush(session, error) ? status : SIM_FAILED;
}

bool session_watch(Session *session, const char *section, Error *error)
{
    return sim_watch(session->sim, session->options.rows.until, section, error);
}

static void record_segment(Session *session, double closing_time, SegmentCause cause)
{
    if (!session->writer)
        return;
    writer_close_segment(session->writer, closing_time);
    writer_open_segment(session->writer, cause, session->sim, &session->options.rows);
}

static bool apply_and_record(Session *session, Command *command, Error *error)
{
    const double now = sim_time(session->sim);
    const bool is_load = command->kind == COMMAND_LOAD;
    if ((is_load && !reserve_row(session, command->setup->model, error)) ||
        !sim_apply(session->sim, command, error))
        return false;
    if (command->kind == COMMAND_RESTART || !controller_is_outside(sim_controller(session->sim)))
        restart_responder(session);
    if (is_load || command->kind == COMMAND_RESTART) {
        history_free(&session->history);
        record_segment(session, now, is_load ? CAUSE_LOAD : CAUSE_RESTART);
        if (!start_rows(session, error))
            return false;
    } else if (session->writer) {
        writer_command(session->writer, command, session->sim);
    }
    return !session->options.can_rewind || history_mark(&session->history, session->sim, error);
}

bool session_apply(Session *session, Command *command, Error *error)
{
    session->handling = NOTICES_WAIT;
    const bool applied = apply_and_record(session, command, error);
    release_notices(session);
    return flush(session, error) && applied;
}

bool session_rewind(Session *session, double time, Error *error)
{
    const double now = sim_time(session->sim);
    session->handling = NOTICES_DROP;
    Sim *earlier = history_rewind(&session->history, fmin(time, now), &session->sim_options, error);
    session->handling = NOTICES_PASS;
    if (!earlier)
        return false;
    sim_destroy(session->sim);
    session->sim = earlier;
    restart_responder(session);
    record_segment(session, now, CAUSE_REWIND);
    return start_rows(session, error) && flush(session, error);
}

bool session_record(Session *session, const char *path, bool replace, Error *error)
{
    if (session->writer)
        return error_set(error, ERROR_INPUT, "already recording to %s", session_recording(session));
    /* A row that is due at this instant belongs in the recording, even if it has been told. */
    if (!sampler_start(&session->sampler, &session->options.rows, session->sim, error))
        return false;
    session->writer = writer_open(path, replace, error);
    if (!session->writer)
        return false;
    writer_open_segment(session->writer, CAUSE_START, session->sim, &session->options.rows);
    return write_out(session, error);
}

bool session_stop_recording(Session *session, Error *error)
{
    TraceWriter *writer = session->writer;
    if (!writer)
        return true;
    hold_file(session);
    session->writer = NULL;
    writer_close_segment(writer, sim_time(session->sim));
    const bool is_closed = writer_close(writer, error);
    session->file_is_held = false;
    return is_closed;
}

void session_abandon_recording(Session *session)
{
    hold_file(session);
    if (session->writer)
        writer_abandon(session->writer);
}

const char *session_recording(const Session *session)
{
    return session->writer ? writer_path(session->writer) : NULL;
}
