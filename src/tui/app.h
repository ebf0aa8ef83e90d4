/* The state of the interactive program. Actions change it, and views draw it. */
#ifndef PENDULA_TUI_APP_H
#define PENDULA_TUI_APP_H

#include "draw/proportions.h"
#include "outside/program.h"
#include "term/terminal.h"
#include "trace/player.h"
#include "trace/session.h"
#include "tui/feed.h"
#include "tui/file_watch.h"
#include "tui/gallery.h"
#include "tui/ghosts.h"
#include "tui/job.h"
#include "tui/layout.h"
#include "tui/model_list.h"
#include "tui/overlay.h"
#include "tui/planning.h"
#include "tui/plotter.h"
#include "tui/prompt.h"

/* How the time on screen follows the wall clock. */
typedef struct {
    bool paused;
    bool has_failed;
    double speed;
    double target;         /* the simulated time, or the position in a replay, to be reached */
    double last_tick;      /* on the wall clock */
    bool is_behind;        /* the last tick ran out of time */
    bool is_hurrying;      /* to a target far ahead, while the wall clock does not count */
    double achieved_speed; /* the speed achieved, while that is too low; otherwise 0 */
    double lap_start, lap_progress;
} Motion;

/* The extremes so far, which set the scale of the energy bars. */
typedef struct {
    double baseline; /* energy - work at the start */
    double floor, ceiling;
} EnergyRange;

typedef struct {
    Text text;
    Style style;
    double expiry;
} Message;

typedef enum { PAGE_NONE, PAGE_HELP, PAGE_EQUATIONS, PAGE_MODELS } PageKind;

/* Something that covers the scene. */
typedef struct {
    PageKind kind;
    int scroll;
    Text text; /* the equations, as set for `text_width` */
    int text_width;
} Page;

typedef enum { TARGET_KEY, TARGET_ITEM, TARGET_MODEL, TARGET_TIMELINE } TargetKind;

/* Something on screen that the mouse can act on. */
typedef struct {
    Rect rect;
    TargetKind kind;
    size_t value; /* a key, an item or a place in the gallery */
} Target;

enum { MAX_TARGETS = 512 };

typedef struct {
    Glyphs glyphs;
    bool shows_trail, shows_forces, moves_camera;
    size_t selected; /* an item: a setting, or after those an output */
    int scroll[PANEL_COUNT];
    Page page;
    Layout layout;
    Proportions
        proportions; /* of the scene as it was loaded, so that edits do not move the panels */
    Target targets[MAX_TARGETS];
    size_t target_count;
    Surface surface;
    Canvas canvas;
    /* What the numbers show, which changes less often than the picture. */
    double *readings, *effort_readings;
    double ghost_readings[LAUNCH_MAX_GHOSTS], position_reading;
} View;

/* What the controller believes: at first the values of --design, and then what a key says. */
typedef struct {
    bool is_chosen; /* by the key, for `model` on the list */
    size_t model;
    Setup *frozen; /* NULL while it follows the plant */
    Text list;     /* the same, as for --design */
} DesignChoice;

struct App {
    const Launch *launch;
    Terminal *terminal;
    const Feed *feed;
    Session *session;     /* behind a live feed */
    UserProgram *program; /* of --controller, or NULL */
    Player *player;       /* behind a replay */
    size_t segment;       /* of the replay, as last seen */

    const Model *model; /* retained */
    Columns columns;
    double *row, *scratch;
    Scene *scene; /* NULL if the model cannot be drawn */
    double last_observed;
    EnergyRange energy_range;
    Plotter plotter;
    Ghosts ghosts;
    DesignChoice design;
    Overlay overlay;
    BackgroundJob job;
    Planning planning;
    Motion motion;
    bool is_dragging;
    struct {
        int x, y;
    } pointer;

    ModelList models;
    Gallery gallery;
    FileWatch watch;

    View view;
    Prompt prompt;
    Text refused;           /* the last entry for the selected item, if it was not accepted */
    Message note;           /* passes */
    Message problem;        /* stays until it is mended or dismissed */
    Message controller_log; /* the end of the program's standard error */
    Text exit_message;      /* printed on exit */
    Text recordings;        /* their names, a line each */

    bool needs_frame; /* something other than motion has changed since the last frame */
    bool must_quit;
    Error fatal; /* its kind is ERROR_NONE while all is well */
};

void app_free(App *app);

const Setup *app_setup(const App *app);

/* Takes up the set-up's model and parameters, and the present row. */
void app_refresh(App *app);
/* Clears what has built up on screen, and measures drift from the present row. */
void app_clear_history(App *app);
/* Feeds a row that has just been passed to the chart, the trail and the energy range. */
void app_observe(App *app, const double *row);
/* Clears the trail if the command has made the state jump. */
void app_observe_command(App *app, const Command *command);
void app_flash(App *app, const Notice *notice);

/* Pauses, with the cause on screen. */
void app_fail(App *app, const Error *error);
void app_clear_failure(App *app);
void app_note(App *app, const char *format, ...) PRINTF_LIKE(2);
void app_complain(App *app, const Error *error);
void app_show_problem(App *app, const char *format, ...) PRINTF_LIKE(2);

void app_add_target(App *app, Rect rect, TargetKind kind, size_t value);

#endif
