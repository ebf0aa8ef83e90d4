/* The models that one can switch between, each with the edits made to it. */
#ifndef PENDULA_TUI_MODEL_LIST_H
#define PENDULA_TUI_MODEL_LIST_H

#include "base/text.h"
#include "sim/setup.h"

typedef struct {
    const char *name;
    const char *text; /* of an embedded model; NULL for the user's own */
    Setup *setup;     /* NULL until it is first needed */
    size_t preset;    /* the one last chosen, from 1; 0 for none */
    bool in_cycle;    /* an example joins the cycle once it has been visited */
} ListedModel;

typedef struct {
    ListedModel *entries;
    size_t count;
    size_t first, current; /* the model that the program started with, and the one on screen */
    Text user_model_name;
} ModelList;

/* Holds the embedded models, and `first` as well if it is none of them. Free it even on failure. */
bool model_list_init(ModelList *list, const Setup *first, Error *error);
void model_list_free(ModelList *list);

/* The next or previous entry in the cycle. */
size_t model_list_neighbour(const ModelList *list, size_t from, int direction);
/* A new set-up of an embedded model. Any thread may call it. */
Setup *model_list_load(const char *name, const char *text, Error *error);
/* Loads it when first asked. The list owns it. */
Setup *model_list_setup(ModelList *list, size_t index, Error *error);
bool model_list_store(ModelList *list, size_t index, const Setup *setup, Error *error);

/* Reads the file of `old` again, and gives the new model each setting that it still accepts. The
 * names of the others are appended to `dropped`. `fresh` is NULL if the text has not changed. */
bool model_list_reread(const Setup *old, Setup **fresh, Text *dropped, Error *error);

#endif
