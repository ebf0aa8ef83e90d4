#include <string.h>

#include "base/array.h"
#include "support/test.h"
#include "tui/bindings.h"

static const char *key_name(Key key)
{
    static const char *const names[] = {"Up",       "Down",      "Left",   "Right", "PageUp",
                                        "PageDown", "Home",      "End",    "Tab",   "Enter",
                                        "Esc",      "Backspace", "Delete", "F1"};
    Key plain = key & ~(Key)(WITH_SHIFT | WITH_CONTROL);
    if (key & WITH_CONTROL)
        return test_format("Ctrl-%c", (char)(plain - 'a' + 'A'));
    if (plain >= PRESS_UP)
        return test_format("%s%s", key & WITH_SHIFT ? "Shift-" : "", names[plain - PRESS_UP]);
    return key == ' ' ? "Space" : test_format("%c", (char)key);
}

/* The text from a heading of the manual to the next, with mdoc's escapes for punctuation removed.
 */
static const char *manual_part(const char *heading)
{
    const char *start = strstr(test_read_file(test_source_path("man/pendula-screen.7")), heading);
    if (!start)
        fail_with("pendula-screen(7) has no %s", heading);
    Text part = {0};
    for (const char *at = start + 1; *at && strncmp(at, "\n.S", 3) != 0; at++) {
        if (strncmp(at, "\\&", 2) == 0)
            at++;
        else if (*at != '\\')
            text_append_span(&part, at, 1);
    }
    return test_keep(part.data);
}

static bool manual_names(const char *part, const char *name)
{
    return strstr(part, test_format("Ic %s\n", name)) || strstr(part, test_format("Ic %s ", name));
}

static void for_each_key(void (*check)(const KeyBinding *binding, const Stroke *stroke, Key key))
{
    for (const KeyBinding *binding = bindings; binding < bindings + binding_count; binding++) {
        for (size_t i = 0; i < ARRAY_LENGTH(binding->strokes) * BINDING_MAX_KEYS; i++) {
            const Stroke *stroke = &binding->strokes[i / BINDING_MAX_KEYS];
            if (stroke->keys[i % BINDING_MAX_KEYS] != PRESS_NONE)
                check(binding, stroke, stroke->keys[i % BINDING_MAX_KEYS]);
        }
    }
}

static void check_is_reachable(const KeyBinding *binding, const Stroke *stroke, Key key)
{
    for (unsigned context = 1; context <= WHEN_CHOOSING; context *= 2) {
        if ((binding->context & context) && bindings_find(key, context) != stroke)
            fail_with("%s is bound twice", key_name(key));
    }
}

TEST(no_key_is_bound_twice)
{
    for_each_key(check_is_reachable);
}

static void check_is_in_manual(const KeyBinding *binding, const Stroke *stroke, Key key)
{
    (void)stroke;
    const char *heading = binding->context == WHEN_REPLAYING ? "\n.Sh REPLAY\n" : "\n.Sh KEYS\n";
    if (!manual_names(manual_part(heading), key_name(key)))
        fail_with("pendula-screen(7) lacks the key %s under%s", key_name(key), heading);
}

TEST(the_manual_lists_every_key)
{
    for_each_key(check_is_in_manual);
}

static bool is_bound(const char *name, unsigned contexts)
{
    static const Key modifiers[] = {0, WITH_SHIFT, WITH_CONTROL};
    for (Key key = ' '; key <= PRESS_F1; key = key == '~' ? PRESS_UP : key + 1) {
        for (size_t i = 0; i < ARRAY_LENGTH(modifiers); i++) {
            if (bindings_find(key | modifiers[i], contexts) &&
                strcmp(key_name(key | modifiers[i]), name) == 0)
                return true;
        }
    }
    return false;
}

static void check_listed_keys(const char *heading, unsigned contexts)
{
    size_t count = 0;
    for (const char *at = manual_part(heading); (at = strstr(at, "\n.It ")); at++) {
        const char *line = test_format("%.*s", (int)strcspn(at + 1, "\n"), at + 1);
        for (; (line = strstr(line, "Ic ")); line++, count++) {
            const char *name = test_format("%.*s", (int)strcspn(line + 3, " "), line + 3);
            if (!is_bound(name, contexts))
                fail_with("pendula-screen(7) lists the key %s, which does nothing", name);
        }
    }
    assert_true(count > 0);
}

TEST(the_manual_lists_no_other_key)
{
    check_listed_keys("\n.Sh KEYS\n", WHEN_LIVE);
    check_listed_keys("\n.Sh REPLAY\n", WHEN_REPLAYING);
}
