#include "tui/charting.h"

#include "tui/command_line.h"
#include "tui/items.h"
#include "tui/numerals.h"
#include "tui/plot_choice.h"

/* A recording's crossings are found as it plays, and a seek plays up to its goal. */
static void show(App *app, PlotKind kind)
{
    plotter_show(&app->plotter, kind);
    if (kind == PLOT_SECTION && app->feed->seek)
        app->feed->seek(app, app->motion.target);
}

static bool check_section(App *app, const char *expression, Error *error)
{
    if (app->session)
        return session_watch(app->session, expression, error);
    Sim *sim =
        sim_create_at(app_setup(app), app->row[0], app->row + app->columns.state, 0, NULL, error);
    const bool is_sound = sim && sim_watch(sim, NULL, expression, error);
    sim_destroy(sim);
    return is_sound;
}

static bool set_section(App *app, const char *expression, Error *error)
{
    Section *section = &app->plotter.section;
    if (*expression && !check_section(app, expression, error))
        return false;
    section->choice = 0;
    text_clear(&section->typed);
    text_append(&section->typed, expression);
    plotter_restart_section(&app->plotter);
    return true;
}

bool charting_start(App *app, Error *error)
{
    const Launch *launch = app->launch;
    Plotter *plotter = &app->plotter;
    if (launch->chart && !plotter_choose(plotter, launch->chart, error))
        return error_prefix(error, "--chart: ");
    if (launch->section && !set_section(app, launch->section, error))
        return false;
    if (launch->chart_kind == PLOT_GHOSTS && app->ghosts.kind == GHOSTS_NONE)
        return error_set(error, ERROR_INPUT, "--chart-kind ghosts needs --ghosts N");
    if (launch->chart_kind < PLOT_KINDS)
        plotter_show(plotter, (PlotKind)launch->chart_kind);
    else if (launch->section)
        plotter_show(plotter, PLOT_SECTION);
    return true;
}

void charting_write_options(const App *app, Text *line)
{
    const Plotter *plotter = &app->plotter;
    const Section *section = &plotter->section;
    const PlotKind kind = plotter->kind;
    if (plotter->kept_count > 0 || plotter->has_own_x ||
        (plotter->was_asked_for && kind != PLOT_NONE && plotter_follows_choice(plotter))) {
        size_t columns[MAX_KEPT_COLUMNS + 1];
        const size_t count = plotter_columns(plotter, columns);
        Text names = {0};
        text_append(&names,
                    quantity_of_column(app->model, plotter->has_own_x ? plotter->phase_x : 0).name);
        for (size_t i = 0; i < count && i < MAX_KEPT_COLUMNS; i++)
            text_format(&names, "%c%s", i == 0 ? ':' : ',',
                        quantity_of_column(app->model, columns[i]).name);
        command_line_add_words(line, (const char *[]){"--chart", text_string(&names), NULL});
        text_free(&names);
    }
    if (kind == PLOT_SECTION && (section->choice > 0 || section->typed.length > 0))
        command_line_add_words(
            line, (const char *[]){"--section", text_string(&section->expression), NULL});
    else if (kind != PLOT_GHOSTS && kind != (plotter->has_own_x ? PLOT_PHASE : PLOT_TIME))
        command_line_add_words(line, (const char *[]){"--chart-kind", plot_kind_names[kind], NULL});
}

/* A small window hides the chart until it is asked for. */
void charting_next_kind(App *app)
{
    Plotter *plotter = &app->plotter;
    const bool is_shown = plotter->was_asked_for || !rect_is_empty(app->view.layout.chart);
    const PlotKind kind = is_shown ? plotter_next_kind(plotter, &app->ghosts) : plotter->kind;
    app_note(app, "chart: %s%s", plot_kind_names[kind],
             kind == PLOT_SECTION ? "; s takes the next, and S asks for one" : "");
    show(app, kind);
}

void charting_toggle_kept(App *app)
{
    Plotter *plotter = &app->plotter;
    const size_t column = item_column(app, app->view.selected);
    const char *name = item_label(app, app->view.selected)->name;
    const size_t place = plotter_place_of(plotter, column);
    Error error;
    if (column == COLUMN_ABSENT) {
        app_note(app, "%s is a parameter; the chart takes rows of the state", name);
    } else if (place < plotter->kept_count) {
        plotter_drop(plotter, place);
        app_note(app, "%s is no longer kept on the chart", name);
    } else if (plotter_keep(plotter, column, &error)) {
        plotter_show(plotter, plotter->kind == PLOT_SPECTRUM ? PLOT_SPECTRUM : PLOT_TIME);
        app_note(app, "%s stays on the chart; select another to add it", name);
    } else {
        app_complain(app, &error);
    }
}

void charting_drop_all(App *app)
{
    Plotter *plotter = &app->plotter;
    const size_t column = item_column(app, app->view.selected);
    plotter->kept_count = 0;
    plotter_follow(plotter, column == COLUMN_ABSENT ? plotter->time_column : column);
    app_note(app, "the chart keeps no columns");
}

static void show_section(App *app)
{
    app_note(app, "section %s", text_string(&app->plotter.section.words));
    show(app, PLOT_SECTION);
}

void charting_next_section(App *app)
{
    Section *section = &app->plotter.section;
    if (app->plotter.kind == PLOT_SECTION) {
        section->choice += section->typed.length == 0;
        text_clear(&section->typed);
        plotter_restart_section(&app->plotter);
    }
    show_section(app);
}

void charting_ask_section(App *app)
{
    const Section *section = &app->plotter.section;
    prompt_open(&app->prompt,
                text_string(section->refused.length ? &section->refused : &section->expression),
                false);
    app->prompt.is_for_section = true;
}

void charting_type_section(App *app, const char *expression)
{
    Error error;
    Text *refused = &app->plotter.section.refused;
    text_clear(refused);
    if (set_section(app, expression, &error)) {
        show_section(app);
    } else {
        text_append(refused, expression);
        app_complain(app, &error);
    }
}
