#include "models/catalogue.h"

#include <string.h>
#include <unistd.h>

#include "base/suggest.h"
#include "base/utf8.h"

/* Only a guard against endless files: the language sets its own, lower limit. */
enum { LARGEST_FILE = 16 << 20 };

static const char suffix[] = ".model";

static bool read_file(ModelText *found, const char *path, Error *error)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    size_t length = strlen(name);
    if (length > strlen(suffix) && !strcmp(name + length - strlen(suffix), suffix))
        length -= strlen(suffix);
    text_append_span(&found->name, name, length);
    if (found->name.failed)
        return error_no_memory(error);
    utf8_make_printable(found->name.data);
    found->is_file = true;
    return text_read_file(&found->text, path, LARGEST_FILE, error);
}

static bool refuse_name(const char *name, Suggestion suggestion, Error *error)
{
    Text path = {0};
    text_format(&path, "%s%s", name, suffix);
    if (access(text_string(&path), F_OK) == 0)
        suggestion.best = text_string(&path);
    error_format(error, ERROR_INPUT, "unknown model '%s'%s", name,
                 suggestion.best ? suggestion_hint(&suggestion).text
                                 : "; `pendula list` shows the models");
    text_free(&path);
    return false;
}

const CatalogueEntry *catalogue_find(const char *name)
{
    for (size_t i = 0; i < catalogue_count; i++)
        if (!strcmp(catalogue[i].name, name))
            return &catalogue[i];
    return NULL;
}

bool model_text_find(ModelText *found, const char *name_or_path, Error *error)
{
    *found = (ModelText){0};
    const CatalogueEntry *entry = catalogue_find(name_or_path);
    if (entry) {
        text_append(&found->name, entry->name);
        text_append(&found->text, entry->text);
        return !(found->name.failed || found->text.failed) || error_no_memory(error);
    }
    if (strpbrk(name_or_path, "./") || access(name_or_path, F_OK) == 0)
        return read_file(found, name_or_path, error);
    Suggestion suggestion = {.typed = name_or_path};
    for (size_t i = 0; i < catalogue_count; i++)
        suggestion_consider(&suggestion, catalogue[i].name);
    return refuse_name(name_or_path, suggestion, error);
}

void model_text_free(ModelText *found)
{
    text_free(&found->name);
    text_free(&found->text);
}
