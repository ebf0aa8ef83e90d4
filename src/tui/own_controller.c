#include "tui/own_controller.h"

#include <string.h>

/* Enough for the end of a Python traceback. */
enum { SHOWN_LINES = 4 };

/* In seconds. Keys wait for both. */
static const double patience = 0.01, grace = 0.2;

static void show_message(void *context, const char *line)
{
    App *app = context;
    Text *log = &app->controller_log.text;
    size_t count = 0;
    for (const char *at = text_string(log); *at; at++)
        count += *at == '\n';
    if (count >= SHOWN_LINES)
        text_drop_start(log, strcspn(log->data, "\n") + 1);
    text_format(log, "%s\n", line);
}

bool own_controller_open(App *app, Error *error)
{
    const UserProgramOptions options = {.command = app->launch->control.command,
                                        .max_silence = PROGRAM_MAX_SILENCE,
                                        .patience = patience,
                                        .grace = grace,
                                        .on_message = show_message,
                                        .context = app};
    if (!options.command)
        return true;
    app->controller_log.style = STYLE_PLAIN;
    app->program = program_create(&options, error);
    return app->program != NULL;
}
