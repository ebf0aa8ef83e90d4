#include "tui/recording.h"

#include <time.h>
#include <unistd.h>

enum { NAME_SIZE = 64 };

bool recording_start(App *app, const char *path, bool replace, Error *error)
{
    if (!session_record(app->session, path, replace, error))
        return false;
    text_format(&app->recordings, "recorded %s\n", path);
    return true;
}

static void pick_name(char name[NAME_SIZE])
{
    char stamp[NAME_SIZE / 2] = "";
    time_t now = time(NULL);
    struct tm local;
    if (localtime_r(&now, &local))
        strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", &local);
    snprintf(name, NAME_SIZE, "pendula-%s.csv", stamp);
    for (int copy = 2; access(name, F_OK) == 0; copy++)
        snprintf(name, NAME_SIZE, "pendula-%s-%d.csv", stamp, copy);
}

void recording_toggle(App *app)
{
    Error error;
    const char *current = session_recording(app->session);
    if (current) {
        app_note(app, "saved %s", current);
        if (!session_stop_recording(app->session, &error))
            app_complain(app, &error);
        return;
    }
    char name[NAME_SIZE];
    pick_name(name);
    if (recording_start(app, name, false, &error))
        app_note(app, "recording to %s", name);
    else
        app_complain(app, &error);
}
