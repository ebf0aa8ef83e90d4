#include "tui/browsing.h"

#include <string.h>

#include "tui/loading.h"

static void end_preview(Gallery *gallery)
{
    preview_stop(&gallery->preview);
    gallery->previewed = NULL;
}

void browsing_open(App *app)
{
    Gallery *gallery = &app->gallery;
    Error error;
    end_preview(gallery);
    if (!exhibits_read(&gallery->exhibits, &app->models, app->model, &error)) {
        app_complain(app, &error);
        return;
    }
    prompt_open(&gallery->filter, "", false);
    app->view.page.kind = PAGE_MODELS;
    app->view.page.scroll = 0;
}

bool browsing_is_open(const App *app)
{
    return app->view.page.kind == PAGE_MODELS;
}

void browsing_move(App *app, int steps)
{
    exhibits_move(&app->gallery.exhibits, steps);
}

void browsing_move_to_topic(App *app, int direction)
{
    exhibits_move_to_topic(&app->gallery.exhibits, direction);
}

void browsing_type(App *app, Key key)
{
    Prompt *filter = &app->gallery.filter;
    const size_t length = strlen(filter->text);
    prompt_edit(filter, key);
    if (strlen(filter->text) != length)
        exhibits_filter(&app->gallery.exhibits, filter->text);
}

void browsing_click(App *app, size_t place)
{
    Exhibits *exhibits = &app->gallery.exhibits;
    if (place == exhibits->choice)
        browsing_choose(app);
    else if (place < exhibits->shown_count)
        exhibits->choice = place;
}

void browsing_choose(App *app)
{
    const double reading_time = 6; /* seconds more than a note usually stays */
    const Exhibit *chosen = exhibits_chosen(&app->gallery.exhibits);
    if (!chosen)
        return;
    app->view.page.kind = PAGE_NONE;
    end_preview(&app->gallery);
    if (chosen->model == app->models.current || !loading_show_model(app, chosen->model))
        return;
    if (*chosen->suggestion && app->note.text.length == 0) {
        app_note(app, "Try: %s", chosen->suggestion);
        app->note.expiry += reading_time;
    }
}

void browsing_tend(App *app)
{
    Gallery *gallery = &app->gallery;
    gallery->filter.is_open = browsing_is_open(app);
    const Exhibit *wanted = browsing_is_open(app) ? exhibits_chosen(&gallery->exhibits) : NULL;
    if (wanted != gallery->previewed)
        end_preview(gallery);
    preview_tend(&gallery->preview);
    if (!wanted || wanted == gallery->previewed)
        return;
    const ListedModel *entry = &app->models.entries[wanted->model];
    if (preview_start(&gallery->preview, entry,
                      wanted->model == app->models.current ? app_setup(app) : entry->setup))
        gallery->previewed = wanted;
}

void browsing_end(App *app)
{
    preview_free(&app->gallery.preview);
    exhibits_free(&app->gallery.exhibits);
}
