#include "sim/counts.h"

#include <string.h>

#include "base/text.h"

/* The defaults, but for the counts among the assignments. */
static Setup *create_with_counts(const Model *model, const char *const *assignments, size_t count,
                                 Error *error)
{
    if (description_has_counts(&model->description, assignments, count))
        return setup_create(model, error);
    ModelSource source = model->description.source;
    source.settings = assignments;
    source.setting_count = count;
    const Model *derived = model_load(&source, error);
    Setup *setup = derived ? setup_create(derived, error) : NULL;
    model_release(derived);
    return setup;
}

/* An empty one if there is none. */
static Preset preset_named(const Description *description, const char *name)
{
    for (size_t i = 0; name && i < description->preset_count; i++)
        if (!strcmp(description->presets[i].label.name, name))
            return description->presets[i];
    return (Preset){0};
}

static Setup *create_for_preset(const Model *model, const char *name,
                                const char *const *assignments, size_t count, Error *error)
{
    const Preset preset = preset_named(&model->description, name);
    Arena arena = {0};
    const char **all = ARENA_NEW(&arena, const char *, preset.setting_count + count);
    Setup *setup = NULL;
    if (all) {
        for (size_t i = 0; i < preset.setting_count + count; i++)
            all[i] = i < preset.setting_count ? preset.settings[i]
                                              : assignments[i - preset.setting_count];
        setup = create_with_counts(model, all, preset.setting_count + count, error);
    } else {
        (void)error_no_memory(error);
    }
    arena_free(&arena);
    return setup;
}

Setup *setup_configure(const Model *model, const char *preset, const char *const *assignments,
                       size_t count, Error *error)
{
    Setup *setup = create_for_preset(model, preset, assignments, count, error);
    if (setup && (!preset || setup_use_preset(setup, preset, error)) &&
        (count == 0 || setup_assign(setup, assignments, count, error)))
        return setup;
    setup_destroy(setup);
    return NULL;
}

static bool has_setting(const Setup *setup, const char *name)
{
    for (size_t i = 0; i < setup->setting_count; i++)
        if (!strcmp(setup_label(setup, i)->name, name))
            return true;
    return false;
}

/* A signal knows its inputs by their numbers. */
static bool carry_signal(const Setup *old, Setup *setup, Error *error)
{
    const Description *before = &old->model->description, *after = &setup->model->description;
    for (size_t i = 0; old->signal && i < old->signal->channel_count; i++) {
        const size_t input = old->signal->channels[i].input;
        const char *name = before->inputs[input].label.name;
        if (input >= after->input_count || strcmp(after->inputs[input].label.name, name) != 0)
            return error_set(
                error, ERROR_INPUT,
                "this count moves or removes the measured input %s; set it on the command line",
                name);
    }
    setup->signal = signal_retain(old->signal);
    return true;
}

Setup *setup_recount(const Setup *old, size_t setting, const char *text, RecountStart start,
                     Error *error)
{
    Arena arena = {0};
    const char **assignments = ARENA_NEW(&arena, const char *, old->setting_count);
    const char **names = ARENA_NEW(&arena, const char *, old->setting_count);
    size_t count = 0, kept = 0, index;
    for (size_t i = 0; !arena.failed && i < old->setting_count; i++) {
        const char *given = i == setting ? text : old->texts[i];
        if (!given ||
            (start == RECOUNT_FORGETS_START && setup_kind(old, i, &index) == SETTING_START))
            continue;
        names[count] = setup_label(old, i)->name;
        assignments[count] = arena_format(&arena, "%s=%s", names[count], given);
        count++;
    }
    Setup *setup = NULL;
    if (arena.failed)
        (void)error_no_memory(error);
    else
        setup = create_with_counts(old->model, assignments, count, error);
    for (size_t i = 0; setup && i < count; i++)
        if (has_setting(setup, names[i]))
            assignments[kept++] = assignments[i];
    if (setup && setup_assign(setup, assignments, kept, error) && carry_signal(old, setup, error)) {
        setup->integration = old->integration;
    } else {
        setup_destroy(setup);
        setup = NULL;
    }
    arena_free(&arena);
    return setup;
}
