#include "tui/bindings.h"

#include "base/array.h"
#include "tui/editing.h"
#include "tui/live.h"
#include "tui/loading.h"
#include "tui/motion.h"
#include "tui/pages.h"
#include "tui/recording.h"
#include "tui/replay.h"
#include "tui/steering.h"
#include "tui/viewing.h"

#define SHIFT(key) (WITH_SHIFT | (key))
#define CONTROL(key) (WITH_CONTROL | (key))

/* clang-format off */
#define NOT_IN_BAR {0}

const KeyBinding bindings[] = {
    {WHEN_CAMERA, NULL, NULL,
     {{{PRESS_RIGHT, 'l'}, viewing_pan, 1}, {{PRESS_LEFT, 'h'}, viewing_pan, -1}},
     {3, "arrows", "move the camera"}},
    {WHEN_CAMERA, NULL, NULL,
     {{{PRESS_UP, 'k'}, viewing_tilt, 1}, {{PRESS_DOWN, 'j'}, viewing_tilt, -1}}, NOT_IN_BAR},
    {WHEN_CAMERA, NULL, NULL, {{{'+'}, viewing_zoom, 1}}, {4, "+ -", "zoom"}},
    {WHEN_CAMERA, NULL, NULL, {{{PRESS_BACKSPACE, PRESS_HOME}, viewing_reset_camera, 0}},
     {5, "backspace", "reset"}},
    {WHEN_CAMERA, NULL, NULL, {{{PRESS_ESCAPE}, viewing_toggle_camera, 0}}, {2, "esc", "done"}},

    {WHEN_READING, NULL, NULL,
     {{{PRESS_DOWN, 'j'}, pages_scroll, 1}, {{PRESS_UP, 'k'}, pages_scroll, -1}},
     {3, "arrows", "scroll"}},
    {WHEN_READING, NULL, NULL,
     {{{PRESS_PAGE_DOWN}, pages_scroll, PAGE_LEAP}, {{PRESS_PAGE_UP}, pages_scroll, -PAGE_LEAP}},
     NOT_IN_BAR},
    {WHEN_CHOOSING, NULL, NULL,
     {{{PRESS_DOWN, 'j'}, pages_scroll, 1}, {{PRESS_UP, 'k'}, pages_scroll, -1}},
     {4, "arrows", "select"}},
    {WHEN_CHOOSING, NULL, NULL, {{{PRESS_ENTER}, pages_choose, 0}}, {3, "enter", "load"}},
    {WHEN_READING, NULL, NULL, {{{PRESS_ESCAPE, PRESS_ENTER}, pages_toggle, PAGE_NONE}},
     {2, "esc", "close"}},
    {WHEN_CHOOSING, NULL, NULL, {{{PRESS_ESCAPE}, pages_toggle, PAGE_NONE}}, {2, "esc", "close"}},

    {WHEN_EITHER, "Space", "pause, or go on", {{{' '}, motion_toggle_pause, 0}},
     {3, "space", "pause"}},
    {WHEN_EITHER, ".", "one step", {{{'.'}, motion_step, 0}}, {19, ".", "step"}},
    {WHEN_LIVE, ",", "rewind a second", {{{','}, live_rewind, 1}}, {17, ",", "rewind"}},
    {WHEN_REPLAYING, "<", "one step back", {{{'<'}, replay_step, -1}}, NOT_IN_BAR},
    {WHEN_EITHER, "[ ]", "slower, faster",
     {{{']'}, motion_change_speed, 1}, {{'['}, motion_change_speed, -1}}, {11, "[ ]", "speed"}},
    {WHEN_LIVE, "r", "restart", {{{'r'}, live_restart, 0}}, {6, "r", "restart"}},
    {WHEN_LIVE, "z", "put at rest", {{{'z'}, live_rest, 0}}, NOT_IN_BAR},
    {WHEN_LIVE, "Tab Shift-Tab", "next, previous model",
     {{{PRESS_TAB}, switching_next_model, 1}, {{SHIFT(PRESS_TAB)}, switching_next_model, -1}},
     {4, "tab", "model"}},
    {WHEN_LIVE, "m", "menu of models", {{{'m'}, pages_toggle, PAGE_MODELS}}, NOT_IN_BAR},
    {WHEN_LIVE, "P", "next preset", {{{'P'}, switching_next_preset, 0}}, {16, "P", "preset"}},

    {WHEN_REPLAYING, "Left Right h l ,", "seek by a second",
     {{{PRESS_RIGHT, 'l'}, replay_seek_by, 1}, {{PRESS_LEFT, 'h', ','}, replay_seek_by, -1}},
     {5, "arrows", "seek"}},
    {WHEN_REPLAYING, "H L", "by 10 s (Shift-arrow)",
     {{{SHIFT(PRESS_RIGHT), 'L'}, replay_seek_by, 10},
      {{SHIFT(PRESS_LEFT), 'H'}, replay_seek_by, -10}}, NOT_IN_BAR},
    {WHEN_REPLAYING, "Home r End", "to the start, the end",
     {{{PRESS_HOME, 'r'}, replay_seek_end, -1}, {{PRESS_END}, replay_seek_end, 1}},
     {12, "r", "restart"}},
    {WHEN_REPLAYING, "Tab Shift-Tab", "next, previous segment",
     {{{PRESS_TAB}, replay_seek_segment, 1}, {{SHIFT(PRESS_TAB)}, replay_seek_segment, -1}},
     {13, "tab", "segment"}},
    {WHEN_REPLAYING, "Enter", "take over, live", {{{PRESS_ENTER}, replay_take_over, 0}},
     {4, "enter", "take over"}},

    {WHEN_EITHER, "Up Down k j", "select a row",
     {{{PRESS_DOWN, 'j'}, editing_move_selection, 1},
      {{PRESS_UP, 'k'}, editing_move_selection, -1}}, NOT_IN_BAR},
    {WHEN_LIVE, "Left Right h l", "adjust it",
     {{{PRESS_RIGHT, 'l'}, editing_adjust, 1}, {{PRESS_LEFT, 'h'}, editing_adjust, -1}},
     {5, "arrows", "adjust"}},
    {WHEN_LIVE, "H L", "by more (Shift-arrow)",
     {{{SHIFT(PRESS_RIGHT), 'L'}, editing_adjust, BIG_STEP},
      {{SHIFT(PRESS_LEFT), 'H'}, editing_adjust, -BIG_STEP}}, NOT_IN_BAR},
    {WHEN_LIVE, "Enter 0-9", "type a value", {{{PRESS_ENTER}, editing_open_prompt, 0}},
     {18, "enter", "type"}},
    {WHEN_LIVE, "Backspace", "back to its default",
     {{{PRESS_BACKSPACE, PRESS_DELETE}, editing_restore_default, 0}}, NOT_IN_BAR},
    {WHEN_LIVE, "a d", "push left, right", {{{'d'}, live_push, 1}, {{'a'}, live_push, -1}},
     {12, "a d", "push"}},
    {WHEN_LIVE, "c", "off, balance, swing up", {{{'c'}, steering_next_mode, 0}},
     {13, "c", "control"}},
    {WHEN_LIVE, "i", "next method", {{{'i'}, live_next_method, 0}}, NOT_IN_BAR},
    {WHEN_LIVE, "R", "start or stop recording", {{{'R'}, recording_toggle, 0}}, {7, "R", "record"}},
    {WHEN_EITHER, "y", "show as a command line", {{{'y'}, viewing_show_command_line, 0}},
     NOT_IN_BAR},

    {WHEN_EITHER, "p", "next kind of chart", {{{'p'}, viewing_next_chart, 0}}, {9, "p", "chart"}},
    {WHEN_LIVE, "g", "ghosts: twins, methods", {{{'g'}, live_next_ghosts, 0}}, {10, "g", "ghosts"}},
    {WHEN_LIVE, "PageUp PageDown", "scroll their list",
     {{{PRESS_PAGE_DOWN}, viewing_scroll_ghosts, 3}, {{PRESS_PAGE_UP}, viewing_scroll_ghosts, -3}},
     NOT_IN_BAR},
    {WHEN_EITHER, "t", "trail", {{{'t'}, viewing_toggle_trail, 0}}, NOT_IN_BAR},
    {WHEN_EITHER, "f", "force arrows", {{{'f'}, viewing_toggle_forces, 0}}, {15, "f", "forces"}},
    {WHEN_EITHER, "e", "the equations", {{{'e'}, pages_toggle, PAGE_EQUATIONS}},
     {14, "e", "equations"}},
    {WHEN_EITHER, "v", "arrows move the camera", {{{'v'}, viewing_toggle_camera, 0}}, NOT_IN_BAR},
    {WHEN_EITHER, "+ -", "zoom in, out", {{{'+', '='}, viewing_zoom, 1}, {{'-'}, viewing_zoom, -1}},
     NOT_IN_BAR},
    {WHEN_EITHER, "u", "braille, blocks, ASCII", {{{'u'}, viewing_next_glyphs, 0}}, NOT_IN_BAR},
    {WHEN_EITHER, "Esc", "dismiss a message", {{{PRESS_ESCAPE}, viewing_dismiss, 0}}, NOT_IN_BAR},
    {WHEN_EITHER, "Ctrl-L Ctrl-Z", "repaint, suspend",
     {{{CONTROL('l')}, viewing_repaint, 0}, {{CONTROL('z')}, viewing_suspend, true}}, NOT_IN_BAR},
    {WHEN_EITHER, "? F1", "this help", {{{'?', PRESS_F1}, pages_toggle, PAGE_HELP}},
     {2, "?", "help"}},
    {WHEN_EITHER, "q Ctrl-C", "quit", {{{'q', CONTROL('c')}, viewing_quit, 0}}, {1, "q", "quit"}},
};
/* clang-format on */

const size_t binding_count = ARRAY_LENGTH(bindings);

static bool is_made_by(const Stroke *stroke, Key key)
{
    for (size_t i = 0; i < BINDING_MAX_KEYS; i++) {
        if (stroke->act && stroke->keys[i] == key)
            return true;
    }
    return false;
}

const Stroke *bindings_find(Key key, unsigned contexts)
{
    for (const KeyBinding *binding = bindings; binding < bindings + binding_count; binding++) {
        for (size_t i = 0; (binding->context & contexts) && i < ARRAY_LENGTH(binding->strokes);
             i++) {
            if (is_made_by(&binding->strokes[i], key))
                return &binding->strokes[i];
        }
    }
    return NULL;
}

KeyContext bindings_base_context(const App *app)
{
    return app->player ? WHEN_REPLAYING : WHEN_LIVE;
}

unsigned bindings_extra_context(const App *app)
{
    if (app->view.page.kind != PAGE_NONE)
        return app->view.page.kind == PAGE_MODELS ? WHEN_CHOOSING : WHEN_READING;
    return app->view.moves_camera ? WHEN_CAMERA : 0;
}
