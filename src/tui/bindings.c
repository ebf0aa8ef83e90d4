#include "tui/bindings.h"

#include "base/array.h"
#include "tui/browsing.h"
#include "tui/charting.h"
#include "tui/control_modes.h"
#include "tui/editing.h"
#include "tui/live.h"
#include "tui/loading.h"
#include "tui/motion.h"
#include "tui/recording.h"
#include "tui/replay.h"
#include "tui/resting.h"
#include "tui/steering.h"
#include "tui/tuning.h"
#include "tui/viewing.h"

enum { PAGE_LEAP = 12, WHOLE_WAY = 1000 };

#define SHIFT(key) (WITH_SHIFT | (key))
#define CONTROL(key) (WITH_CONTROL | (key))

/* clang-format off */
#define NOT_IN_BAR {0}

const KeyBinding bindings[] = {
    {WHEN_CAMERA, NULL, NULL, {{{PRESS_RIGHT, 'l'}, NULL, viewing_pan, 1},
      {{PRESS_LEFT, 'h'}, NULL, viewing_pan, -1}}, {3, "arrows", "move the camera"}},
    {WHEN_CAMERA, NULL, NULL, {{{PRESS_UP, 'k'}, NULL, viewing_tilt, 1},
      {{PRESS_DOWN, 'j'}, NULL, viewing_tilt, -1}}, NOT_IN_BAR},
    {WHEN_CAMERA, NULL, NULL, {{{'+'}, NULL, viewing_zoom, 1}}, {4, "+ -", "zoom"}},
    {WHEN_CAMERA, NULL, NULL, {{{PRESS_BACKSPACE, PRESS_HOME}, .act = viewing_reset_camera}},
     {5, "backspace", "reset"}},
    {WHEN_CAMERA, NULL, NULL, {{{PRESS_ESCAPE}, .act = viewing_toggle_camera}}, {2, "esc", "done"}},

    {WHEN_READING, NULL, NULL, {{{PRESS_DOWN, 'j'}, NULL, viewing_scroll_page, 1},
      {{PRESS_UP, 'k'}, NULL, viewing_scroll_page, -1}}, {3, "arrows", "scroll"}},
    {WHEN_READING, NULL, NULL, {{{PRESS_PAGE_DOWN}, NULL, viewing_scroll_page, PAGE_LEAP},
      {{PRESS_PAGE_UP}, NULL, viewing_scroll_page, -PAGE_LEAP}}, NOT_IN_BAR},
    {WHEN_CHOOSING, NULL, NULL, {{{PRESS_DOWN}, NULL, browsing_move, 1},
      {{PRESS_UP}, NULL, browsing_move, -1}}, {3, "arrows", "select"}},
    {WHEN_CHOOSING, NULL, NULL, {{{PRESS_TAB, PRESS_RIGHT}, NULL, browsing_move_to_topic, 1},
      {{SHIFT(PRESS_TAB), PRESS_LEFT}, NULL, browsing_move_to_topic, -1}}, {4, "tab", "topic"}},
    {WHEN_CHOOSING, NULL, NULL, {{{PRESS_PAGE_DOWN}, NULL, browsing_move, PAGE_LEAP},
      {{PRESS_PAGE_UP}, NULL, browsing_move, -PAGE_LEAP}}, NOT_IN_BAR},
    {WHEN_CHOOSING, NULL, NULL, {{{PRESS_END}, NULL, browsing_move, WHOLE_WAY},
      {{PRESS_HOME}, NULL, browsing_move, -WHOLE_WAY}}, NOT_IN_BAR},
    {WHEN_CHOOSING, NULL, NULL, {{{PRESS_ENTER}, .act = browsing_choose}}, {2, "enter", "load"}},
    {WHEN_READING, NULL, NULL,
     {{{PRESS_ESCAPE, PRESS_ENTER}, NULL, viewing_toggle_page, PAGE_NONE}}, {2, "esc", "close"}},
    {WHEN_CHOOSING, NULL, NULL, {{{PRESS_ESCAPE}, NULL, viewing_toggle_page, PAGE_NONE}},
     {1, "esc", "close"}},

    {WHEN_EITHER, "Space", "pause, or go on", {{{' '}, .act = motion_toggle_pause}},
     {3, "space", "pause"}},
    {WHEN_EITHER, ".", "one step", {{{'.'}, .act = motion_step}}, {19, ".", "step"}},
    {WHEN_LIVE, ",", "rewind a second", {{{','}, NULL, live_rewind, 1}}, {17, ",", "rewind"}},
    {WHEN_REPLAYING, "<", "one step back", {{{'<'}, NULL, replay_step, -1}}, NOT_IN_BAR},
    {WHEN_EITHER, "[ ]", "slower, faster", {{{']'}, NULL, motion_change_speed, 1},
      {{'['}, NULL, motion_change_speed, -1}}, {11, "[ ]", "speed"}},
    {WHEN_LIVE, "r", "restart", {{{'r'}, .act = live_restart}}, {6, "r", "restart"}},
    {WHEN_LIVE, "z", "rest; next equilibrium", {{{'z'}, .act = resting_step}}, NOT_IN_BAR},
    {WHEN_LIVE, "Tab Shift-Tab", "next, previous model",
     {{{PRESS_TAB}, NULL, loading_next_model, 1},
      {{SHIFT(PRESS_TAB)}, NULL, loading_next_model, -1}}, {4, "tab", "model"}},
    {WHEN_LIVE, "m", "gallery of models", {{{'m'}, .act = browsing_open}},
     {8, "m", "gallery"}},
    {WHEN_LIVE, "P", "next preset", {{{'P'}, .act = loading_next_preset}}, {16, "P", "preset"}},

    {WHEN_REPLAYING, "Left Right h l ,", "seek by a second",
     {{{PRESS_RIGHT, 'l'}, NULL, replay_seek_by, 1},
      {{PRESS_LEFT, 'h', ','}, NULL, replay_seek_by, -1}}, {5, "arrows", "seek"}},
    {WHEN_REPLAYING, "H L", "by 10 s (Shift-arrow)",
     {{{SHIFT(PRESS_RIGHT), 'L'}, NULL, replay_seek_by, 10},
      {{SHIFT(PRESS_LEFT), 'H'}, NULL, replay_seek_by, -10}}, NOT_IN_BAR},
    {WHEN_REPLAYING, "Home r End", "to the start, the end",
     {{{PRESS_HOME, 'r'}, NULL, replay_seek_end, -1}, {{PRESS_END}, NULL, replay_seek_end, 1}},
     {12, "r", "restart"}},
    {WHEN_REPLAYING, "Tab Shift-Tab", "next, previous segment",
     {{{PRESS_TAB}, NULL, replay_seek_segment, 1},
      {{SHIFT(PRESS_TAB)}, NULL, replay_seek_segment, -1}}, {13, "tab", "segment"}},
    {WHEN_REPLAYING, "Enter", "take over, live", {{{PRESS_ENTER}, .act = replay_take_over}},
     {4, "enter", "take over"}},

    {WHEN_EITHER, "Up Down k j", "select a row",
     {{{PRESS_DOWN, 'j'}, NULL, editing_move_selection, 1},
      {{PRESS_UP, 'k'}, NULL, editing_move_selection, -1}}, NOT_IN_BAR},
    {WHEN_EITHER, "K J { }", "by ten, by group",
     {{{SHIFT(PRESS_DOWN), 'J'}, NULL, editing_move_selection, 10},
      {{SHIFT(PRESS_UP), 'K'}, NULL, editing_move_selection, -10}}, NOT_IN_BAR},
    {WHEN_EITHER, NULL, NULL, {{{'}'}, NULL, editing_select_group, 1},
      {{'{'}, NULL, editing_select_group, -1}}, NOT_IN_BAR},
    {WHEN_LIVE, "Left Right h l", "adjust it", {{{PRESS_RIGHT, 'l'}, NULL, editing_adjust, 1},
      {{PRESS_LEFT, 'h'}, NULL, editing_adjust, -1}}, {5, "arrows", "adjust"}},
    {WHEN_LIVE, "H L", "by more (Shift-arrow)",
     {{{SHIFT(PRESS_RIGHT), 'L'}, NULL, editing_adjust, BIG_STEP},
      {{SHIFT(PRESS_LEFT), 'H'}, NULL, editing_adjust, -BIG_STEP}}, NOT_IN_BAR},
    {WHEN_LIVE, "Enter 0-9", "type a value", {{{PRESS_ENTER}, .act = editing_open_prompt}},
     {18, "enter", "type"}},
    {WHEN_LIVE, "Backspace", "back to its default",
     {{{PRESS_BACKSPACE, PRESS_DELETE}, .act = editing_restore_default}}, NOT_IN_BAR},
    {WHEN_LIVE, "a d", "push left, right",
     {{{'d'}, NULL, live_push, 1}, {{'a'}, NULL, live_push, -1}}, {12, "a d", "push"}},
    {WHEN_LIVE, "c C", "next controller, plan",
     {{{'c'}, .act = control_modes_next}, {{'C'}, .act = control_modes_toggle_planning}},
     {13, "c", "control"}},
    {WHEN_LIVE, "D", "freeze design, or not", {{{'D'}, .act = steering_toggle_design}},
     NOT_IN_BAR},
    {WHEN_LIVE, "x F", "mark it, fit to --data",
     {{{'x'}, .act = tuning_toggle_mark}, {{'F'}, .act = tuning_toggle_fit}}, NOT_IN_BAR},
    {WHEN_LIVE, "i", "next method", {{{'i'}, .act = live_next_method}}, NOT_IN_BAR},
    {WHEN_LIVE, "R", "start or stop recording", {{{'R'}, .act = recording_toggle}},
     {7, "R", "record"}},
    {WHEN_EITHER, "y", "show as a command line", {{{'y'}, .act = viewing_show_command_line}},
     NOT_IN_BAR},

    {WHEN_EITHER, "p", "next kind of chart", {{{'p'}, .act = charting_next_kind}},
     {9, "p", "chart"}},
    {WHEN_EITHER, "s S", "section: next, typed",
     {{{'s'}, .act = charting_next_section}, {{'S'}, .act = charting_ask_section}},
     {20, "s", "section"}},
    {WHEN_EITHER, "o O", "keep on chart, clear",
     {{{'o'}, .act = charting_toggle_kept}, {{'O'}, .act = charting_drop_all}},
     {21, "o", "overlay"}},
    {WHEN_LIVE, "g", "ghosts: twins, methods", {{{'g'}, .act = live_next_ghosts}},
     {10, "g", "ghosts"}},
    {WHEN_LIVE, "PageUp PageDown", "scroll their list",
     {{{PRESS_PAGE_DOWN}, NULL, viewing_scroll_ghosts, 3},
      {{PRESS_PAGE_UP}, NULL, viewing_scroll_ghosts, -3}}, NOT_IN_BAR},
    {WHEN_EITHER, "t T", "trail, its length",
     {{{'t'}, .act = viewing_toggle_trail}, {{'T'}, .act = viewing_next_trail_duration}},
     NOT_IN_BAR},
    {WHEN_EITHER, "f", "force arrows", {{{'f'}, .act = viewing_toggle_forces}},
     {15, "f", "forces"}},
    {WHEN_EITHER, "e", "the equations", {{{'e'}, NULL, viewing_toggle_page, PAGE_EQUATIONS}},
     {14, "e", "equations"}},
    {WHEN_EITHER, "v", "arrows move the camera", {{{'v'}, .act = viewing_toggle_camera}},
     NOT_IN_BAR},
    {WHEN_EITHER, "+ -", "zoom in, out",
     {{{'+', '='}, NULL, viewing_zoom, 1}, {{'-'}, NULL, viewing_zoom, -1}}, NOT_IN_BAR},
    {WHEN_EITHER, "u", "braille, blocks, ASCII", {{{'u'}, .act = viewing_next_glyphs}}, NOT_IN_BAR},
    {WHEN_EITHER, "Esc", "dismiss a message", {{{PRESS_ESCAPE}, .act = viewing_dismiss}},
     NOT_IN_BAR},
    {WHEN_EITHER, "Ctrl-L Ctrl-Z", "repaint, suspend", {{{CONTROL('l')}, .act = viewing_repaint},
      {{CONTROL('z')}, NULL, viewing_suspend, true}}, NOT_IN_BAR},
    {WHEN_EITHER, "? F1", "this help", {{{'?', PRESS_F1}, NULL, viewing_toggle_page, PAGE_HELP}},
     {2, "?", "help"}},
    {WHEN_EITHER, "q Ctrl-C", "quit", {{{'q', CONTROL('c')}, .act = viewing_quit}},
     {1, "q", "quit"}},
};
/* clang-format on */

const size_t binding_count = ARRAY_LENGTH(bindings);

static bool is_made_by(const Stroke *stroke, Key key)
{
    for (size_t i = 0; i < BINDING_MAX_KEYS; i++) {
        if (key != PRESS_NONE && stroke->keys[i] == key)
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
    return app->feed->takes_commands ? WHEN_LIVE : WHEN_REPLAYING;
}

unsigned bindings_extra_context(const App *app)
{
    if (app->view.page.kind != PAGE_NONE)
        return app->view.page.kind == PAGE_MODELS ? WHEN_CHOOSING : WHEN_READING;
    return app->view.moves_camera ? WHEN_CAMERA : 0;
}
