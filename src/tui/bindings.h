/* The table of keys. Dispatch, the help page, the key bar and the manual's test all read it. */
#ifndef PENDULA_TUI_BINDINGS_H
#define PENDULA_TUI_BINDINGS_H

#include "tui/app.h"

typedef enum {
    WHEN_LIVE = 1,
    WHEN_REPLAYING = 2,
    WHEN_EITHER = WHEN_LIVE | WHEN_REPLAYING,
    WHEN_CAMERA = 4, /* these three come before the first two */
    WHEN_READING = 8,
    WHEN_CHOOSING = 16
} KeyContext;

enum { BINDING_MAX_KEYS = 4 };

typedef struct {
    Key keys[BINDING_MAX_KEYS];
    void (*act)(App *app); /* or NULL, and then `act_by` is called with `argument` */
    void (*act_by)(App *app, int argument);
    int argument;
} Stroke;

/* One line of help: an action, or a pair of opposite ones. */
typedef struct {
    KeyContext context;
    const char *label, *help; /* NULL for what the key bar alone explains */
    Stroke strokes[2];
    struct {
        int rank; /* when room runs out, the highest goes first; 0 is never shown */
        const char *key, *word;
    } bar;
} KeyBinding;

extern const KeyBinding bindings[];
extern const size_t binding_count;

/* The stroke that `key` makes in one of the contexts, or NULL. */
const Stroke *bindings_find(Key key, unsigned contexts);

/* WHEN_LIVE or WHEN_REPLAYING. */
KeyContext bindings_base_context(const App *app);
/* What an open page or the camera adds, or 0. */
unsigned bindings_extra_context(const App *app);

#endif
