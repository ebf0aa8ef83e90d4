/* Reads any bytes as a table and as a trace, then replays them and sets their segments going. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "table/dataset.h"
#include "trace/player.h"
#include "trace/reconstruct.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { STEP_BUDGET = 8 };

static void require_printable(const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        if ((*at < ' ' && *at != '\n') || *at == 0x7F || (*at == 0xC2 && at[1] < 0xA0))
            abort();
}

static void read_as_table(const char *path)
{
    Error error;
    Dataset dataset;
    if (!dataset_read(&dataset, path, &error))
        require_printable(error.message);
    for (size_t i = 0; dataset.names && i < dataset.column_count; i++)
        require_printable(dataset.names[i]);
    dataset_free(&dataset);
}

static void check_event(void *context, const PlayedEvent *event)
{
    (void)context;
    require_printable(event->description);
}

/* A trace that has opened must play to its end and seek anywhere. */
static void replay(const char *path)
{
    Error error;
    Player *player = player_open(path, &error);
    if (!player) {
        require_printable(error.message);
        return;
    }
    if (!player_play(player, INFINITY, &(PlayerListener){.on_event = check_event}, &error) ||
        player_status(player).position != player_status(player).duration ||
        !player_seek(player, player_status(player).duration / 2, &error) ||
        !player_step_back(player, &error))
        abort();
    require_printable(player_status(player).method);
    player_close(player);
}

/* As `verify` does, but for a few steps only, since a trace may ask for any amount of work. */
static void simulate(const char *path)
{
    Error error;
    TraceReader reader;
    ModelCache models = {0};
    Sim *sim = NULL;
    Sampler sampler;
    bool goes_on = trace_open(&reader, path, &error);
    while (goes_on) {
        const TraceItem item = trace_read(&reader, &error);
        goes_on = item != ITEM_END && item != ITEM_FAILED;
        if (item == ITEM_OPENING) {
            sim_destroy(sim);
            goes_on = reconstruct_sim(&reader, &models, (SimOptions){0}, &sim, &sampler, &error);
        } else if (item == ITEM_COMMAND) {
            goes_on = reconstruct_command(&reader, sim, &error);
        } else if (item == ITEM_ROW) {
            sampler_next(&sampler, sim, reader.place.time, STEP_BUDGET, reader.csv.row, &error);
        }
    }
    sim_destroy(sim);
    model_cache_free(&models);
    trace_close(&reader);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char path[] = "/tmp/pendula-fuzz-XXXXXX";
    const int file = mkstemp(path);
    if (file < 0 || write(file, data, size) != (ssize_t)size)
        abort();
    close(file);
    read_as_table(path);
    replay(path);
    simulate(path);
    unlink(path);
    return 0;
}
