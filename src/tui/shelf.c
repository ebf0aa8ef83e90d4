#include "tui/shelf.h"

#include <stdlib.h>
#include <string.h>

#include "models/catalogue.h"

static bool same_text(const ModelSource *source, const char *text, size_t length)
{
    return source->length == length && memcmp(source->text, text, length) == 0;
}

static bool is_embedded(const ModelSource *source, const CatalogueEntry *entry)
{
    return !source->path && strcmp(source->name, entry->name) == 0 &&
           same_text(source, entry->text, strlen(entry->text));
}

bool shelf_stock(Shelf *shelf, const Setup *first, Error *error)
{
    const ModelSource *source = &first->model->description.source;
    *shelf = (Shelf){.entries = calloc(catalogue_count + 1, sizeof *shelf->entries)};
    if (!shelf->entries)
        return error_no_memory(error);
    shelf->first = shelf->count = catalogue_count;
    for (size_t i = 0; i < catalogue_count; i++) {
        const CatalogueEntry *entry = &catalogue[i];
        shelf->entries[i] =
            (ShelfEntry){.name = entry->name, .text = entry->text, .in_cycle = !entry->is_example};
        if (is_embedded(source, entry))
            shelf->first = i;
    }
    if (shelf->first == catalogue_count) {
        text_append(&shelf->own_name, source->name);
        shelf->entries[shelf->count++].name = text_string(&shelf->own_name);
    }
    shelf->current = shelf->first;
    shelf->entries[shelf->first].in_cycle = true;
    return shelf_keep(shelf, shelf->first, first, error);
}

void shelf_free(Shelf *shelf)
{
    for (size_t i = 0; i < shelf->count; i++)
        setup_destroy(shelf->entries[i].setup);
    free(shelf->entries);
    text_free(&shelf->own_name);
    *shelf = (Shelf){0};
}

size_t shelf_neighbour(const Shelf *shelf, size_t from, int direction)
{
    do
        from = (from + (direction > 0 ? 1 : shelf->count - 1)) % shelf->count;
    while (!shelf->entries[from].in_cycle);
    return from;
}

static Setup *load(const ModelSource *source, Error *error)
{
    const Model *model = model_load(source, error);
    Setup *setup = model ? setup_create(model, error) : NULL;
    model_release(model);
    return setup;
}

Setup *shelf_setup(Shelf *shelf, size_t index, Error *error)
{
    ShelfEntry *entry = &shelf->entries[index];
    if (!entry->setup) {
        ModelSource source = {
            .name = entry->name, .text = entry->text, .length = strlen(entry->text)};
        entry->setup = load(&source, error);
    }
    return entry->setup;
}

bool shelf_keep(Shelf *shelf, size_t index, const Setup *setup, Error *error)
{
    Setup *copy = setup_copy(setup, error);
    if (!copy)
        return false;
    setup_destroy(shelf->entries[index].setup);
    shelf->entries[index].setup = copy;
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
bool shelf_reread(const Setup *old, Setup **fresh, Text *dropped, Error *error)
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
        carry_settings(old, *fresh, dropped);
    }
    return true;
}
