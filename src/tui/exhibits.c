#include "tui/exhibits.h"

#include <string.h>
#include <strings.h>

static Exhibit describe(Arena *arena, const ModelList *list, size_t model,
                        const Description *description)
{
    const ListedModel *entry = &list->entries[model];
    const char *topic = description->topic ? description->topic : entry->text ? "Others" : "Yours";
    return (Exhibit){
        model, entry->name, arena_copy_string(arena, description->title),
        arena_copy_string(arena, topic),
        arena_copy_string(arena, description->suggestion ? description->suggestion : "")};
}

/* Parsing is quick; it is deriving the equations that takes time. */
static bool read_exhibit(Arena *arena, const ModelList *list, size_t model, const Model *current,
                         Exhibit *exhibit, Error *error)
{
    const ListedModel *entry = &list->entries[model];
    if (model == list->current || entry->setup) {
        const Model *loaded = model == list->current ? current : entry->setup->model;
        *exhibit = describe(arena, list, model, &loaded->description);
        return true;
    }
    const ModelSource source = {
        .name = entry->name, .text = entry->text, .length = strlen(entry->text)};
    Description description;
    if (!description_parse(&description, &source, error))
        return false;
    *exhibit = describe(arena, list, model, &description);
    description_free(&description);
    return true;
}

static void insert(Exhibits *exhibits, Exhibit exhibit)
{
    size_t place = exhibits->count;
    while (place > 0 && strcmp(exhibits->all[place - 1].topic, exhibit.topic) != 0)
        place--;
    if (place == 0)
        place = exhibits->count;
    memmove(&exhibits->all[place + 1], &exhibits->all[place],
            (exhibits->count++ - place) * sizeof exhibit);
    exhibits->all[place] = exhibit;
}

bool exhibits_read(Exhibits *exhibits, const ModelList *list, const Model *current, Error *error)
{
    Arena *arena = &exhibits->arena;
    exhibits_free(exhibits);
    exhibits->all = ARENA_NEW(arena, Exhibit, list->count);
    exhibits->shown = ARENA_NEW(arena, const Exhibit *, list->count);
    const size_t first = list->entries[list->first].text ? 0 : list->first;
    for (size_t i = 0; i < list->count; i++) {
        Exhibit exhibit;
        if (!read_exhibit(arena, list, (first + i) % list->count, current, &exhibit, error))
            return false;
        if (arena->failed)
            return error_no_memory(error);
        insert(exhibits, exhibit);
    }
    exhibits_filter(exhibits, "");
    while (exhibits_chosen(exhibits)->model != list->current)
        exhibits->choice++;
    return true;
}

void exhibits_free(Exhibits *exhibits)
{
    arena_free(&exhibits->arena);
    *exhibits = (Exhibits){0};
}

static bool contains(const char *text, const char *word, size_t length)
{
    while (*text && strncasecmp(text, word, length) != 0)
        text++;
    return *text;
}

static bool matches(const Exhibit *exhibit, const char *words)
{
    for (words += strspn(words, " "); *words; words += strspn(words, " ")) {
        const size_t length = strcspn(words, " ");
        if (!contains(exhibit->name, words, length) && !contains(exhibit->title, words, length) &&
            !contains(exhibit->topic, words, length))
            return false;
        words += length;
    }
    return true;
}

/* From 4 down to 0: the first word is the name, starts it, is in it, is in the title, or is not. */
static int likeness(const Exhibit *exhibit, const char *words)
{
    const char *word = words + strspn(words, " "), *name = exhibit->name;
    const size_t length = strcspn(word, " ");
    if (length == 0)
        return 0;
    if (!contains(name, word, length))
        return contains(exhibit->title, word, length);
    return 2 + (strncasecmp(name, word, length) == 0) + (strlen(name) == length);
}

void exhibits_filter(Exhibits *exhibits, const char *words)
{
    const Exhibit *before = exhibits_chosen(exhibits);
    const bool was_erased = strlen(words) < exhibits->filter_length;
    exhibits->filter_length = strlen(words);
    int best = 0;
    exhibits->shown_count = exhibits->choice = 0;
    for (const Exhibit *exhibit = exhibits->all; exhibit < exhibits->all + exhibits->count;
         exhibit++) {
        if (!matches(exhibit, words))
            continue;
        const int fit = before && was_erased ? 0 : likeness(exhibit, words);
        const int score = 2 * fit + (exhibit == before);
        if (score > best) {
            best = score;
            exhibits->choice = exhibits->shown_count;
        }
        exhibits->shown[exhibits->shown_count++] = exhibit;
    }
}

const Exhibit *exhibits_chosen(const Exhibits *exhibits)
{
    return exhibits->choice < exhibits->shown_count ? exhibits->shown[exhibits->choice] : NULL;
}

bool exhibits_starts_topic(const Exhibits *exhibits, size_t index)
{
    return index == 0 ||
           strcmp(exhibits->shown[index]->topic, exhibits->shown[index - 1]->topic) != 0;
}

void exhibits_move(Exhibits *exhibits, int steps)
{
    const long count = (long)exhibits->shown_count, wanted = (long)exhibits->choice + steps;
    if (count == 0)
        return;
    if (steps == 1 || steps == -1)
        exhibits->choice = (size_t)((wanted + count) % count);
    else
        exhibits->choice = (size_t)(wanted < 0 ? 0 : wanted < count ? wanted : count - 1);
}

void exhibits_move_to_topic(Exhibits *exhibits, int direction)
{
    do
        exhibits_move(exhibits, direction);
    while (!exhibits_starts_topic(exhibits, exhibits->choice));
}
