#include "recording.h"

#include <stdlib.h>
#include <string.h>

const char spring_source[] = "title \"A mass; 100% ideal, na\xC3\xAFve\"\n"
                             "param w = 2, above = 0 [1/s]\n"
                             "\n"
                             "coord x = 1 [m]\t# 5\" long | or so  \n"
                             "input F = 0\n"
                             "kinetic x'^2/2\n"
                             "potential w^2*x^2/2\n"
                             "force x = F\n";

const char ball_source[] = "param g = 2\n"
                           "coord y = 1\n"
                           "kinetic y'^2/2\n"
                           "potential g*y\n"
                           "contact y >= 0, restitution = 0.5 \"floor\"\n";

Setup *setup_of_source(const char *name, const char *source)
{
    Error error;
    const Model *model =
        model_load(&(ModelSource){.name = name, .text = source, .length = strlen(source)}, &error);
    assert_ok(model, &error);
    Setup *setup = setup_create(model, &error);
    assert_ok(setup, &error);
    model_release(model);
    return setup;
}

Session *session_of_source(const char *source, const SessionOptions *options)
{
    Error error;
    SessionOptions chosen = options ? *options : (SessionOptions){.rows = SCHEDULE_EVERY(0.01)};
    chosen.can_rewind = true;
    Setup *setup = setup_of_source("test", source);
    Session *session = session_create(setup, &chosen, &error);
    assert_ok(session, &error);
    setup_destroy(setup);
    return session;
}

void advance_to(Session *session, double time)
{
    Error error = {0};
    assert_ok(session_advance(session, time, SIZE_MAX, &error) == SIM_REACHED, &error);
}

void apply_command(Session *session, Command command)
{
    Error error;
    assert_ok(session_apply(session, &command, &error), &error);
}

void start_recording(Session *session, const char *path)
{
    Error error;
    assert_ok(session_record(session, path, true, &error), &error);
}

void finish_recording(Session *session)
{
    Error error;
    assert_ok(session_stop_recording(session, &error), &error);
    session_destroy(session);
}

const double *current_row(const Session *session)
{
    Error error;
    Sim *sim = session_sim(session);
    double *row = test_keep(calloc(columns_of(sim_setup(sim)->model).count, sizeof *row));
    assert_ok(sim_read_row(sim, row, &error), &error);
    return row;
}

Verification verify_file(const char *path)
{
    Error error;
    TraceReader reader;
    Verification verification;
    assert_ok(trace_open(&reader, path, &error), &error);
    assert_ok(trace_verify(&reader, NULL, &verification, &error), &error);
    trace_close(&reader);
    return verification;
}

void assert_verifies(const char *path)
{
    const Verification verification = verify_file(path);
    assert_false(verification.is_foreign);
    assert_ok(!verification.difference.kind, &verification.difference);
}

const char *replaced(const char *text, const char *old, const char *new)
{
    const char *found = strstr(text, old);
    if (!found)
        fail_with("'%s' is not in the text", old);
    return test_format("%.*s%s%s", (int)(found - text), text, new, found + strlen(old));
}

const char *line_starting(const char *text, const char *start)
{
    const char *found = strstr(text, test_format("\n%s", start));
    if (!found)
        fail_with("no line starts with '%s'", start);
    return test_format("%.*s", (int)strcspn(found + 1, "\n") + 1, found + 1);
}
