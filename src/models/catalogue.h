/* The table of embedded models, and finding a model's text by name or path. */
#ifndef PENDULA_MODELS_CATALOGUE_H
#define PENDULA_MODELS_CATALOGUE_H

#include "base/text.h"

typedef struct {
    const char *name;
    const char *text;
    bool is_example; /* the built-in models come first, the default at their head */
} CatalogueEntry;

extern const CatalogueEntry catalogue[];
extern const size_t catalogue_count;

/* NULL if none has that name. */
const CatalogueEntry *catalogue_find(const char *name);

typedef struct {
    Text name; /* a file's name without its folder and `.model` */
    Text text;
    bool is_file;
} ModelText;

/* The error suggests the nearest name. Free the result even if this fails. */
bool model_text_find(ModelText *found, const char *name_or_path, Error *error);
void model_text_free(ModelText *found);

#endif
