#include "tui/dispatch.h"

#include "tui/bindings.h"
#include "tui/browsing.h"
#include "tui/charting.h"
#include "tui/dragging.h"
#include "tui/editing.h"
#include "tui/viewing.h"

enum { WHEEL_LINES = 3 };

static void perform(App *app, const Stroke *stroke)
{
    if (stroke->act)
        stroke->act(app);
    else
        stroke->act_by(app, stroke->argument);
}

/* Help makes way for whatever else is asked. The equations stay, to be read beside the
 * panels. */
static void press_unclaimed(App *app, Key key)
{
    const Stroke *stroke = bindings_find(key, bindings_base_context(app));
    bool keeps_page = app->view.page.kind == PAGE_EQUATIONS || (key & WITH_CONTROL) ||
                      (stroke && stroke->act_by == viewing_toggle_page);
    if (!keeps_page)
        app->view.page.kind = PAGE_NONE;
    if (stroke) {
        perform(app, stroke);
    } else if (app->feed->takes_commands && key_is_digit(key)) {
        editing_open_prompt(app);
        if (app->prompt.is_open)
            editing_type(app, key);
    } else if (!app->feed->takes_commands && (key_is_digit(key) || bindings_find(key, WHEN_LIVE))) {
        app_note(app, "this is a replay; Enter takes over from here");
    }
}

static void press(App *app, Key key)
{
    text_clear(&app->note.text);
    dragging_release(app);
    bool outranks_prompt = (key & WITH_CONTROL) && bindings_find(key, WHEN_EITHER);
    if (app->prompt.is_open && !outranks_prompt) {
        editing_type(app, key);
        return;
    }
    const Stroke *stroke = bindings_find(key, bindings_extra_context(app));
    if (stroke)
        perform(app, stroke);
    else if (browsing_is_open(app) && !outranks_prompt && key != PRESS_F1)
        browsing_type(app, key);
    else
        press_unclaimed(app, key);
}

/* The last one drawn lies on top. */
static const Target *target_at(const App *app, const Event *event)
{
    for (size_t i = app->view.target_count; i-- > 0;) {
        if (rect_contains(app->view.targets[i].rect, event->column, event->row))
            return &app->view.targets[i];
    }
    return NULL;
}

static void scrub(App *app, const Target *timeline, const Event *event)
{
    double fraction = (event->column - timeline->rect.x) / fmax(timeline->rect.width - 1, 1);
    if (app->feed->seek)
        app->feed->seek(app, fraction * app->feed->status(app).duration);
}

static void click_target(App *app, const Target *target, const Event *event)
{
    if (target->kind == TARGET_KEY) {
        press(app, (Key)target->value);
    } else if (target->kind == TARGET_TIMELINE) {
        scrub(app, target, event);
    } else if (target->kind == TARGET_MODEL && browsing_is_open(app)) {
        browsing_click(app, target->value);
    } else if (target->kind == TARGET_ITEM && target->value == app->view.selected) {
        charting_toggle_kept(app);
    } else if (target->kind == TARGET_ITEM) {
        editing_select(app, target->value);
    }
}

static void click(App *app, const Event *event)
{
    const Target *target = target_at(app, event);
    app->prompt.is_open = false;
    dragging_release(app);
    if (target)
        click_target(app, target, event);
    else if (browsing_is_open(app))
        return;
    else if (app->view.page.kind != PAGE_NONE)
        app->view.page.kind = PAGE_NONE;
    else if (rect_contains(app->view.layout.picture, event->column, event->row))
        dragging_grab(app, event->column, event->row);
}

static void turn_wheel(App *app, const Event *event, int up)
{
    const Target *target = target_at(app, event);
    if (app->prompt.is_open)
        return;
    if (browsing_is_open(app)) {
        browsing_move(app, -up);
    } else if (target && target->kind == TARGET_ITEM) {
        editing_select(app, target->value);
        if (app->feed->takes_commands)
            editing_adjust(app, up);
    } else if (app->view.page.kind != PAGE_NONE) {
        viewing_scroll_page(app, -up * WHEEL_LINES);
    } else if (rect_contains(app->view.layout.picture, event->column, event->row)) {
        viewing_zoom(app, up);
    } else if (rect_contains(app->view.layout.panels[PANEL_GHOSTS], event->column, event->row)) {
        viewing_scroll_ghosts(app, -up);
    }
}

static void drag(App *app, const Event *event)
{
    const Target *target = target_at(app, event);
    if (app->is_dragging)
        dragging_move(app, event->column, event->row);
    else if (target && target->kind == TARGET_TIMELINE)
        scrub(app, target, event);
}

static void dispatch(App *app, const Event *event)
{
    app->needs_frame = true;
    switch (event->kind) {
    case EVENT_KEY:
        press(app, event->key);
        break;
    case EVENT_PASTED:
        if (app->prompt.is_open)
            editing_type(app, event->key);
        else if (browsing_is_open(app))
            browsing_type(app, event->key);
        break;
    case EVENT_MOUSE_PRESS:
        click(app, event);
        break;
    case EVENT_MOUSE_DRAG:
        drag(app, event);
        break;
    case EVENT_MOUSE_RELEASE:
        /* Some terminals report no motion, only where the button came up. */
        dragging_move(app, event->column, event->row);
        dragging_release(app);
        break;
    case EVENT_WHEEL_UP:
    case EVENT_WHEEL_DOWN:
        turn_wheel(app, event, event->kind == EVENT_WHEEL_UP ? 1 : -1);
        break;
    default:
        break;
    }
}

static bool is_overtaken_drag(const Events *events, size_t index)
{
    return events->items[index].kind == EVENT_MOUSE_DRAG && index + 1 < events->count &&
           events->items[index + 1].kind == EVENT_MOUSE_DRAG;
}

void dispatch_events(App *app, PasteGuard *guard, const Events *events, double now)
{
    for (size_t i = 0; i < events->count && !app->must_quit; i++) {
        const bool takes_text = app->prompt.is_open || browsing_is_open(app);
        bool is_pasted = !takes_text && paste_guard_stops(guard, events, i, now);
        if (!is_pasted && !is_overtaken_drag(events, i))
            dispatch(app, &events->items[i]);
    }
}
