/* What the gallery lists: each model's own words about itself, by topic, through a filter. */
#ifndef PENDULA_TUI_EXHIBITS_H
#define PENDULA_TUI_EXHIBITS_H

#include "tui/model_list.h"

typedef struct {
    size_t model; /* on the ModelList */
    const char *name, *title, *topic, *suggestion;
} Exhibit;

/* Zeroed, it is empty. */
typedef struct {
    Arena arena;
    Exhibit *all; /* the user's own, and then each topic where its first model stands */
    size_t count;
    const Exhibit **shown; /* those that pass the filter */
    size_t shown_count;
    size_t choice; /* among them */
    size_t filter_length;
} Exhibits;

/* Shows all, and chooses the list's current model, which is `current`. Free it even on failure. */
bool exhibits_read(Exhibits *exhibits, const ModelList *list, const Model *current, Error *error);
void exhibits_free(Exhibits *exhibits);

/* Keeps those with every word in the name, title or topic, in any case. As the words grow it
 * chooses the best match, and as they shrink it keeps its choice. */
void exhibits_filter(Exhibits *exhibits, const char *words);
/* NULL if none is shown. */
const Exhibit *exhibits_chosen(const Exhibits *exhibits);
bool exhibits_starts_topic(const Exhibits *exhibits, size_t index);

/* One step wraps round, and more stop at the end. */
void exhibits_move(Exhibits *exhibits, int steps);
/* To the start of the next or the previous topic. */
void exhibits_move_to_topic(Exhibits *exhibits, int direction);

#endif
