#include "tui/model_list.h"

#include <stdlib.h>
#include <string.h>

#include "models/catalogue.h"
#include "sim/counts.h"

static bool same_text(const ModelSource *source, const char *text, size_t length)
{
    return source->length == length && memcmp(source->text, text, length) == 0;
}

static bool is_embedded(const ModelSource *source, const CatalogueEntry *entry)
{
    return !source->path && strcmp(source->name, entry->name) == 0 &&
           same_text(source, entry->text, strlen(entry->text));
}

bool model_list_init(ModelList *list, const Setup *first, Error *error)
{
    const ModelSource *source = &first->model->description.source;
    *list = (ModelList){.entries = calloc(catalogue_count + 1, sizeof *list->entries)};
    if (!list->entries)
        return error_no_memory(error);
    list->first = list->count = catalogue_count;
    for (size_t i = 0; i < catalogue_count; i++) {
        const CatalogueEntry *entry = &catalogue[i];
        list->entries[i] =
            (ListedModel){.name = entry->name, .text = entry->text, .in_cycle = !entry->is_example};
        if (is_embedded(source, entry))
            list->first = i;
    }
    if (list->first == catalogue_count) {
        text_append(&list->user_model_name, source->name);
        list->entries[list->count++].name = text_string(&list->user_model_name);
    }
    list->current = list->first;
    list->entries[list->first].in_cycle = true;
    return model_list_store(list, list->first, first, error);
}

void model_list_free(ModelList *list)
{
    for (size_t i = 0; i < list->count; i++)
        setup_destroy(list->entries[i].setup);
    free(list->entries);
    text_free(&list->user_model_name);
    *list = (ModelList){0};
}

size_t model_list_neighbour(const ModelList *list, size_t from, int direction)
{
    do
        from = (from + (direction > 0 ? 1 : list->count - 1)) % list->count;
    while (!list->entries[from].in_cycle);
    return from;
}

static Setup *load(const ModelSource *source, Error *error)
{
    const Model *model = model_load(source, error);
    Setup *setup = model ? setup_create(model, error) : NULL;
    model_release(model);
    return setup;
}

Setup *model_list_load(const char *name, const char *text, Error *error)
{
    return load(&(ModelSource){.name = name, .text = text, .length = strlen(text)}, error);
}

Setup *model_list_setup(ModelList *list, size_t index, Error *error)
{
    ListedModel *entry = &list->entries[index];
    if (!entry->setup)
        entry->setup = model_list_load(entry->name, entry->text, error);
    return entry->setup;
}

bool model_list_store(ModelList *list, size_t index, const Setup *setup, Error *error)
{
    Setup *copy = setup_copy(setup, error);
    if (!copy)
        return false;
    setup_destroy(list->entries[index].setup);
    list->entries[index].setup = copy;
    return true;
}

static bool carry_setting(const Setup *old, size_t setting, Setup *fresh)
{
    Error refusal;
    size_t found;
    return !old->texts[setting] ||
           (setup_find(fresh, setup_label(old, setting)->name, &found, &refusal) &&
            setup_set(fresh, found, old->texts[setting], &refusal));
}

/* The counts come first, since they decide which other settings there are. */
static Setup *carry_counts(const Setup *old, Setup *fresh)
{
    for (size_t i = 0; i < old->setting_count; i++) {
        Error refusal;
        size_t found;
        if (!old->texts[i] || !setup_find(fresh, setup_label(old, i)->name, &found, &refusal) ||
            !setup_is_count(fresh, found))
            continue;
        Setup *resized = setup_recount(fresh, found, old->texts[i], RECOUNT_KEEPS_START, &refusal);
        if (resized) {
            setup_destroy(fresh);
            fresh = resized;
        }
    }
    return fresh;
}

/* A setting may be out of bounds until a later one is in place, so there are two rounds. */
static void carry_settings(const Setup *old, Setup *fresh, Text *dropped)
{
    fresh->integration = old->integration;
    for (size_t i = 0; i < old->setting_count; i++)
        carry_setting(old, i, fresh);
    for (size_t i = 0; i < old->setting_count; i++) {
        if (!carry_setting(old, i, fresh))
            text_format(dropped, "%s%s", dropped->length ? ", " : "", setup_label(old, i)->name);
    }
}

/* A model keeps its text as decoded, so only a loaded one can be compared with it. */
bool model_list_reread(const Setup *old, Setup **fresh, Text *dropped, Error *error)
{
    ModelSource source = old->model->description.source;
    ModelText found;
    *fresh = NULL;
    if (model_text_find(&found, source.path, error)) {
        source.text = text_string(&found.text);
        source.length = found.text.length;
        *fresh = load(&source, error);
    }
    model_text_free(&found);
    if (!*fresh)
        return false;
    const ModelSource *read = &(*fresh)->model->description.source;
    if (same_text(&old->model->description.source, read->text, read->length)) {
        setup_destroy(*fresh);
        *fresh = NULL;
    } else {
        *fresh = carry_counts(old, *fresh);
        carry_settings(old, *fresh, dropped);
    }
    return true;
}
