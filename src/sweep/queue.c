#include "sweep/queue.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/threads.h"

static const double READER_PATIENCE = 0.1; /* in seconds */

typedef struct {
    SweepResult result;
    bool is_finished;
} Slot;

struct SweepQueue {
    pthread_mutex_t lock;
    pthread_cond_t has_results, has_room;
    Slot *slots; /* a ring */
    size_t window;
    uint64_t head, next, end; /* the reader is at `head`, and the workers at `next` */
    uint64_t finished;
    bool head_is_lent;
    atomic_bool cancelled;
};

SweepQueue *queue_create(uint64_t first, uint64_t end, size_t window)
{
    SweepQueue *queue = malloc(sizeof *queue);
    Slot *slots = calloc(window, sizeof *slots);
    if (!queue || !slots) {
        free(queue);
        free(slots);
        return NULL;
    }
    *queue =
        (SweepQueue){.slots = slots, .window = window, .head = first, .next = first, .end = end};
    pthread_mutex_init(&queue->lock, NULL);
    pthread_cond_init(&queue->has_results, NULL);
    pthread_cond_init(&queue->has_room, NULL);
    return queue;
}

static void clear(Slot *slot)
{
    free(slot->result.cells);
    free(slot->result.failure);
    free(slot->result.warning);
    slot->result.warning = NULL;
    free(slot->result.moved);
    slot->result.moved = NULL;
    free(slot->result.remarks);
    *slot = (Slot){0};
}

void queue_destroy(SweepQueue *queue)
{
    if (!queue)
        return;
    for (size_t i = 0; i < queue->window; i++)
        clear(&queue->slots[i]);
    pthread_mutex_destroy(&queue->lock);
    pthread_cond_destroy(&queue->has_results);
    pthread_cond_destroy(&queue->has_room);
    free(queue->slots);
    free(queue);
}

static Slot *slot_of(const SweepQueue *queue, uint64_t point)
{
    return &queue->slots[point % queue->window];
}

static bool has_points(const SweepQueue *queue)
{
    return queue->next < queue->end && !queue_is_cancelled(queue);
}

static bool is_full(const SweepQueue *queue)
{
    return queue->next - queue->head == queue->window;
}

SweepResult *queue_take(SweepQueue *queue, bool wait)
{
    pthread_mutex_lock(&queue->lock);
    while (wait && has_points(queue) && is_full(queue))
        pthread_cond_wait(&queue->has_room, &queue->lock);
    SweepResult *result = NULL;
    if (has_points(queue) && !is_full(queue)) {
        result = &slot_of(queue, queue->next)->result;
        result->point = queue->next++;
    }
    pthread_mutex_unlock(&queue->lock);
    return result;
}

void queue_finish(SweepQueue *queue, SweepResult *result, const Error *failure)
{
    result->failed = failure != NULL;
    if (failure && (result->failure = malloc(sizeof *failure)))
        *result->failure = *failure;
    pthread_mutex_lock(&queue->lock);
    slot_of(queue, result->point)->is_finished = true;
    queue->finished++;
    /* Waking the reader for each point would cost more than a short run does. */
    bool pressing = queue->next == queue->end || queue->next - queue->head > queue->window / 4;
    if (pressing && slot_of(queue, queue->head)->is_finished)
        pthread_cond_signal(&queue->has_results);
    pthread_mutex_unlock(&queue->lock);
}

SweepStatus queue_read(SweepQueue *queue, const SweepResult **result)
{
    pthread_mutex_lock(&queue->lock);
    if (queue->head_is_lent) {
        clear(slot_of(queue, queue->head++));
        pthread_cond_broadcast(&queue->has_room);
    }
    const Slot *slot = slot_of(queue, queue->head);
    if (queue->head < queue->end && !slot->is_finished)
        thread_await(&queue->has_results, &queue->lock, READER_PATIENCE);
    queue->head_is_lent = slot->is_finished;
    *result = &slot->result;
    SweepStatus status = slot->is_finished          ? SWEEP_RESULT
                         : queue->head < queue->end ? SWEEP_WAITING
                                                    : SWEEP_DONE;
    pthread_mutex_unlock(&queue->lock);
    return status;
}

uint64_t queue_finished_count(SweepQueue *queue)
{
    pthread_mutex_lock(&queue->lock);
    uint64_t count = queue->finished;
    pthread_mutex_unlock(&queue->lock);
    return count;
}

void queue_cancel(SweepQueue *queue)
{
    pthread_mutex_lock(&queue->lock);
    queue->cancelled = true;
    pthread_cond_broadcast(&queue->has_room);
    pthread_mutex_unlock(&queue->lock);
}

bool queue_is_cancelled(const SweepQueue *queue)
{
    return atomic_load_explicit(&queue->cancelled, memory_order_relaxed);
}

bool result_add_row(SweepResult *result, const SweepSpec *spec, const double *row,
                    const Tally *tally, Error *error)
{
    size_t width = spec->column_count + spec->statistic_count;
    double *cells = array_reserve(result->cells, &result->capacity, (result->row_count + 1) * width,
                                  sizeof *cells);
    if (!cells)
        return error_no_memory(error);
    result->cells = cells;
    cells += result->row_count++ * width;
    for (size_t i = 0; i < spec->column_count; i++)
        cells[i] = row[spec->columns[i]];
    if (tally)
        tally_finish(tally, row[0] - spec->from, row, cells + spec->column_count);
    return true;
}

bool result_note_move(SweepResult *result, const char *moved, Error *error)
{
    free(result->moved);
    result->moved = moved ? strdup(moved) : NULL;
    return !moved || result->moved || error_no_memory(error);
}
