#include "tui/loading.h"

#include "sim/counts.h"
#include "tui/live.h"
#include "tui/steering.h"
#include "tui/tuning.h"

/* The method goes along from model to model, unless the new one cannot use it. */
static bool load(App *app, Setup *setup, Error *error)
{
    Command command = {.kind = COMMAND_LOAD, .setup = setup};
    setup->integration = app_setup(app)->integration;
    if (!tuning_prepare(app, setup, error))
        return false;
    app->overlay.has_estimates = false;
    if (live_try(app, &command, error))
        return true;
    if (!setup->integration.method)
        return false;
    setup->integration.method = NULL;
    return live_try(app, &command, error);
}

static bool shows_watched_file(const App *app)
{
    return app->watch.path && app->models.current == app->models.first;
}

static void reload(App *app)
{
    ControlMode mode = steering_mode(app);
    Setup *fresh = NULL;
    Text dropped = {0};
    Error error;
    if (!app->motion.has_failed)
        text_clear(&app->problem.text);
    app->needs_frame = true;
    if (!model_list_reread(app_setup(app), &fresh, &dropped, &error) ||
        (fresh && !load(app, fresh, &error))) {
        app_show_problem(app, "%s", error.message);
        app_note(app, "the last good version runs on");
    } else if (fresh) {
        app->models.entries[app->models.current].preset = 0;
        app_note(app, "reloaded %s%s%s", app->model->description.source.path,
                 dropped.length ? ", without the settings of " : "", text_string(&dropped));
        steering_redesign(app, mode);
    }
    setup_destroy(fresh);
    text_free(&dropped);
}

void loading_check_file(App *app, double now)
{
    if (file_watch_was_saved(&app->watch, now) && shows_watched_file(app))
        reload(app);
}

bool loading_show_model(App *app, size_t index)
{
    ModelList *list = &app->models;
    Error error;
    Setup *setup = model_list_store(list, list->current, app_setup(app), &error)
                       ? model_list_setup(list, index, &error)
                       : NULL;
    if (!setup || !load(app, setup, &error)) {
        app_complain(app, &error);
        return false;
    }
    if (shows_watched_file(app) && !app->motion.has_failed)
        text_clear(&app->problem.text);
    list->current = index;
    list->entries[index].in_cycle = true;
    if (shows_watched_file(app))
        reload(app);
    return true;
}

/* A model that will not start must not block the way to those behind it. */
void loading_next_model(App *app, int direction)
{
    size_t index = app->models.current;
    do
        index = model_list_neighbour(&app->models, index, direction);
    while (index != app->models.current && !loading_show_model(app, index));
}

void loading_next_preset(App *app)
{
    const Description *description = &app->model->description;
    if (description->preset_count == 0) {
        app_note(app, "%s has no presets", description->source.name);
        return;
    }
    ListedModel *entry = &app->models.entries[app->models.current];
    entry->preset = (entry->preset + 1) % (description->preset_count + 1);
    const Label *label = entry->preset ? &description->presets[entry->preset - 1].label : NULL;
    ControlMode mode = steering_mode(app);
    Error error;
    /* A preset may set a count, and then the label's model is replaced. */
    const Model *labelled = model_retain(app->model);
    Setup *setup = setup_configure(app->model, label ? label->name : NULL, NULL, 0, &error);
    if (setup && load(app, setup, &error)) {
        if (label)
            app_note(app, "preset %s%s%s", label->name, *label->description ? ": " : "",
                     label->description);
        else
            app_note(app, "the defaults");
        steering_redesign(app, mode);
    } else {
        app_complain(app, &error);
    }
    setup_destroy(setup);
    model_release(labelled);
}

/* Start values that were dragged or typed for one size make no sense for another. */
bool loading_recount(App *app, size_t setting, const char *text)
{
    ControlMode mode = steering_mode(app);
    Error error;
    Setup *setup = setup_recount(app_setup(app), setting, text, RECOUNT_FORGETS_START, &error);
    const bool loaded = setup && load(app, setup, &error);
    setup_destroy(setup);
    if (!loaded) {
        app_complain(app, &error);
        return false;
    }
    app->view.selected = setting;
    steering_redesign(app, mode);
    return true;
}
