#include "trace/player.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/utf8.h"
#include "trace/describe.h"
#include "trace/takeover.h"

/* A seek reads at most this much, in a millisecond or two. A gigabyte takes 1 MB of index. */
enum { BYTES_BETWEEN_BOOKMARKS = 1 << 17 };

/* Keeps a segment's first row apart from the last row before it. */
#define SEGMENT_GAP 0.01

/* What is in force, beside the row. */
typedef struct {
    Setup *setup;
    const Controller *controller;
    char method[32];
} Conditions;

typedef struct {
    TracePlace place; /* before a row */
    double position;  /* of that row */
    size_t conditions;
} Bookmark;

typedef struct {
    TracePlace start;            /* before its opening */
    double position, first_time; /* of its first row; the time is NaN if it has none */
} Segment;

struct Player {
    TraceReader reader;
    ModelCache models;
    bool ends_early;
    double duration;

    Segment *segments;
    Bookmark *bookmarks;
    Conditions *saved; /* bookmarks share them until one changes */
    size_t segment_count, bookmark_count, saved_count;
    size_t segment_capacity, bookmark_capacity, saved_capacity;

    Conditions now;
    TracePlace place; /* after the row */
    double position;
    double *row;
    size_t row_capacity;
    Text description;
};

static void conditions_free(Conditions *conditions)
{
    setup_destroy(conditions->setup);
    controller_release(conditions->controller);
    *conditions = (Conditions){0};
}

static bool conditions_assign(Conditions *to, const Conditions *from, Error *error)
{
    Setup *setup = setup_copy(from->setup, error);
    if (!setup)
        return false;
    conditions_free(to);
    *to = *from;
    to->setup = setup;
    if (to->controller)
        controller_retain(to->controller);
    return true;
}

static void follow_method(Conditions *conditions, const RecordedMethod *method)
{
    snprintf(conditions->method, sizeof conditions->method, "%s", method->used);
    utf8_make_printable(conditions->method);
}

static bool follow_controller(Player *player, const char *text, Error *error)
{
    controller_release(player->now.controller);
    return reconstruct_controller(&player->reader, text, &player->now.controller, error);
}

static bool follow_opening(Player *player, Error *error)
{
    const Opening *opening = &player->reader.opening;
    Setup *setup = reconstruct_setup(&player->reader, &player->models, error);
    if (!setup)
        return false;
    setup_destroy(player->now.setup);
    player->now.setup = setup;
    follow_method(&player->now, &opening->method);
    return follow_controller(player, opening->controller.data, error);
}

static bool follow_command(Player *player, Error *error)
{
    const RecordedCommand *recorded = &player->reader.command;
    if (recorded->command.kind == COMMAND_CONTROL)
        return follow_controller(player, recorded->controller, error);
    if (recorded->command.kind == COMMAND_METHOD)
        follow_method(&player->now, &recorded->method);
    return reconstruct_edit(&player->reader, player->now.setup, error);
}

static bool follow_item(Player *player, TraceItem item, Error *error)
{
    return item == ITEM_OPENING   ? follow_opening(player, error)
           : item == ITEM_COMMAND ? follow_command(player, error)
                                  : item != ITEM_FAILED;
}

/* Of the row that the reader has just read. NaN if the file has since been changed. */
static double position_of_row(const Player *player)
{
    const TracePlace *place = &player->reader.place;
    if (place->segment > player->segment_count)
        return NAN;
    const Segment *segment = &player->segments[place->segment - 1];
    return segment->position + (place->time - segment->first_time);
}

static bool index_segment(Player *player, const TracePlace *start, Error *error)
{
    if (!ARRAY_RESERVE(player->segments, player->segment_capacity, player->segment_count + 1) ||
        !ARRAY_RESERVE(player->row, player->row_capacity, player->reader.csv.column_count))
        return error_no_memory(error);
    const double position = player->bookmark_count > 0 ? player->duration + SEGMENT_GAP : 0;
    player->segments[player->segment_count++] = (Segment){*start, position, NAN};
    return true;
}

static bool save_conditions(Player *player, Error *error)
{
    if (!ARRAY_RESERVE(player->saved, player->saved_capacity, player->saved_count + 1))
        return error_no_memory(error);
    player->saved[player->saved_count] = (Conditions){0};
    return conditions_assign(&player->saved[player->saved_count++], &player->now, error);
}

static bool index_row(Player *player, const TracePlace *before, bool *has_changed, Error *error)
{
    Segment *segment = &player->segments[player->segment_count - 1];
    const bool is_first = isnan(segment->first_time);
    if (is_first)
        segment->first_time = player->reader.place.time;
    player->duration = position_of_row(player);
    if (!is_first &&
        before->line.offset - player->bookmarks[player->bookmark_count - 1].place.line.offset <
            BYTES_BETWEEN_BOOKMARKS)
        return true;
    if (*has_changed && !save_conditions(player, error))
        return false;
    *has_changed = false;
    if (!ARRAY_RESERVE(player->bookmarks, player->bookmark_capacity, player->bookmark_count + 1))
        return error_no_memory(error);
    player->bookmarks[player->bookmark_count++] =
        (Bookmark){*before, player->duration, player->saved_count - 1};
    return true;
}

static bool build_index(Player *player, Error *error)
{
    TraceReader *reader = &player->reader;
    for (bool has_changed = false;;) {
        const TracePlace before = reader->place;
        const TraceItem item = trace_read(reader, error);
        if (item == ITEM_END)
            break;
        has_changed |= item == ITEM_OPENING || item == ITEM_COMMAND;
        if (!follow_item(player, item, error) ||
            (item == ITEM_OPENING && !index_segment(player, &before, error)) ||
            (item == ITEM_ROW && !index_row(player, &before, &has_changed, error)))
            return false;
    }
    player->ends_early = reader->ends_early;
    return player->bookmark_count > 0 ||
           error_set(error, ERROR_INPUT, "%s %s", csv_name(&reader->csv),
                     reader->ends_early ? "ends early, before its first row" : "holds no rows");
}

Player *player_open(const char *path, Error *error)
{
    Player *player = calloc(1, sizeof *player);
    if (!player) {
        (void)error_no_memory(error);
        return NULL;
    }
    if (trace_open(&player->reader, path, error) && build_index(player, error) &&
        player_seek(player, 0, error))
        return player;
    player_close(player);
    return NULL;
}

void player_close(Player *player)
{
    if (!player)
        return;
    for (size_t i = 0; i < player->saved_count; i++)
        conditions_free(&player->saved[i]);
    conditions_free(&player->now);
    model_cache_free(&player->models);
    trace_close(&player->reader);
    text_free(&player->description);
    free(player->segments);
    free(player->bookmarks);
    free(player->saved);
    free(player->row);
    free(player);
}

static void tell_event(Player *player, TraceItem item, const PlayerListener *listener)
{
    const TraceReader *reader = &player->reader;
    trace_describe(&player->description, reader, item, player->now.setup->model);
    PlayedEvent event = {.kind = PLAYED_SEGMENT,
                         .time = reader->place.time,
                         .description = text_string(&player->description)};
    if (item == ITEM_COMMAND) {
        event.kind = PLAYED_COMMAND;
        event.command = &reader->command.command;
    } else if (item == ITEM_NOTICE) {
        event.kind = PLAYED_NOTICE;
        event.time = reader->notice.time;
        event.notice = reader->notice;
    }
    listener->on_event(listener->context, &event);
}

/* There is one, unless the file has been changed. */
static bool move_to_next_row(Player *player, const PlayerListener *listener, Error *error)
{
    TraceReader *reader = &player->reader;
    if (!trace_seek(reader, &player->place, error))
        return false;
    TraceItem item;
    while ((item = trace_read(reader, error)) != ITEM_ROW && item != ITEM_END) {
        if (!follow_item(player, item, error))
            return false;
        if (item != ITEM_CLOSE && item != ITEM_HALT && item != ITEM_ANSWER && listener &&
            listener->on_event)
            tell_event(player, item, listener);
    }
    if (item == ITEM_END || reader->csv.column_count > player->row_capacity)
        return error_set(error, ERROR_FAILED, "%s has changed since it was opened",
                         csv_name(&reader->csv));
    memcpy(player->row, reader->csv.row, reader->csv.column_count * sizeof *player->row);
    player->place = reader->place;
    player->position = position_of_row(player);
    if (listener && listener->on_row)
        listener->on_row(listener->context, player->row);
    return true;
}

/* NaN at the end. */
static bool peek_position(Player *player, double *position, Error *error)
{
    if (!trace_seek(&player->reader, &player->place, error))
        return false;
    TraceItem item = ITEM_CLOSE;
    while (item != ITEM_ROW && item != ITEM_END && item != ITEM_FAILED)
        item = trace_read(&player->reader, error);
    *position = item == ITEM_ROW ? position_of_row(player) : NAN;
    return item != ITEM_FAILED;
}

bool player_play(Player *player, double position, const PlayerListener *listener, Error *error)
{
    for (double next; peek_position(player, &next, error);) {
        if (!(next <= position))
            return true;
        if (!move_to_next_row(player, listener, error))
            break;
    }
    return false;
}

bool player_step(Player *player, const PlayerListener *listener, Error *error)
{
    double next;
    return peek_position(player, &next, error) &&
           (isnan(next) || move_to_next_row(player, listener, error));
}

bool player_seek(Player *player, double position, Error *error)
{
    size_t low = 0, high = player->bookmark_count;
    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        if (player->bookmarks[middle].position <= position)
            low = middle;
        else
            high = middle;
    }
    const Bookmark *bookmark = &player->bookmarks[low];
    if (!conditions_assign(&player->now, &player->saved[bookmark->conditions], error))
        return false;
    player->place = bookmark->place;
    return move_to_next_row(player, NULL, error) && player_play(player, position, NULL, error);
}

bool player_step_back(Player *player, Error *error)
{
    return player_seek(player, nextafter(player->position, -INFINITY), error);
}

bool player_checkpoint(Player *player, Checkpoint *checkpoint, Error *error)
{
    const Segment *segment = &player->segments[player->place.segment - 1];
    Sim *sim = takeover_exactly(&player->reader, &player->models, &segment->start, &player->place);
    if (!sim)
        sim = takeover_from_row(player->now.setup, player->now.controller, player->row, error);
    const bool taken = sim && sim_checkpoint(sim, checkpoint, error);
    sim_destroy(sim);
    return taken;
}

double player_segment_position(const Player *player, size_t segment)
{
    if (segment < 1 || segment > player->segment_count)
        return segment < 1 ? 0 : player->duration;
    return fmin(player->segments[segment - 1].position, player->duration);
}

PlayerStatus player_status(const Player *player)
{
    return (PlayerStatus){.ends_early = player->ends_early,
                          .duration = player->duration,
                          .segment_count = player->segment_count,
                          .position = player->position,
                          .segment = player->place.segment,
                          .impacts = player->place.impacts,
                          .row = player->row,
                          .setup = player->now.setup,
                          .method = player->now.method,
                          .controller = player->now.controller};
}
