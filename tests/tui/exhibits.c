#include "tui/exhibits.h"

#include <string.h>

#include "support/setups.h"
#include "tui/bindings.h"

static size_t count_of(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

/* A suggestion names a key as "press KEY". */
static void check_keys(const Exhibit *exhibit, const char *source)
{
    for (const char *at = exhibit->suggestion; (at = strstr(at, "ress ")); at++) {
        const Key key = (Key)at[strlen("ress ")];
        if (!bindings_find(key, WHEN_LIVE) || !strchr(" ,.:", at[strlen("ress ") + 1]))
            fail_with("%s suggests a key that does nothing", exhibit->name);
        if (key == 'P' && count_of(source, "\npreset ") <= count_of(at, "again"))
            fail_with("%s has too few presets for its suggestion", exhibit->name);
    }
}

TEST(every_model_has_a_topic_and_a_suggestion_whose_keys_exist)
{
    Setup *setup = test_setup("pendulum", "");
    ModelList list;
    Exhibits exhibits = {0};
    Error error;
    assert_ok(model_list_init(&list, setup, &error), &error);
    assert_ok(exhibits_read(&exhibits, &list, setup->model, &error), &error);
    assert_true(exhibits.shown_count == list.count && list.count > 30);
    for (size_t i = 0; i < exhibits.shown_count; i++) {
        const Exhibit *exhibit = exhibits.shown[i];
        assert_string_not_equal(exhibit->topic, "Others");
        assert_string_not_equal(exhibit->suggestion, "");
        check_keys(exhibit, list.entries[exhibit->model].text);
        for (size_t k = 0; k < i && exhibits_starts_topic(&exhibits, i); k++)
            assert_string_not_equal(exhibits.shown[k]->topic, exhibit->topic);
    }
    for (size_t i = 0; i < list.count; i++) {
        exhibits_filter(&exhibits, list.entries[i].name);
        assert_int_equal(exhibits_chosen(&exhibits)->model, i);
        exhibits_filter(&exhibits, "");
        assert_int_equal(exhibits_chosen(&exhibits)->model, i);
    }
    exhibits_free(&exhibits);
    model_list_free(&list);
    setup_destroy(setup);
}
