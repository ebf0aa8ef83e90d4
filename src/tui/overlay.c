#include "tui/overlay.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int by_column(const void *a, const void *b)
{
    const MeasuredSeries *first = a, *second = b;
    return (first->column > second->column) - (first->column < second->column);
}

bool measurements_rebind(Measurements *bound, const Measurements *file, const Model *original,
                         const Model *model, Arena *arena)
{
    if (strcmp(original->description.source.name, model->description.source.name) != 0)
        return false;
    *bound = *file;
    bound->series = arena_duplicate(arena, file->series, file->series_count, sizeof *file->series);
    if (!bound->series)
        return false;
    for (MeasuredSeries *series = bound->series; series < bound->series + bound->series_count;
         series++) {
        Error unheard;
        if (!column_find(model, column_label(original, series->column).name, &series->column,
                         &unheard))
            return false;
        const bool is_input =
            series->column - columns_of(model).inputs < model->description.input_count;
        if (is_input == (series->role == MEASURED_RESPONSE))
            return false;
    }
    qsort(bound->series, bound->series_count, sizeof *bound->series, by_column);
    return true;
}

static void carry_marks(Overlay *fresh, const Overlay *old)
{
    const Description *now = &fresh->model->description, *before = &old->model->description;
    for (size_t i = 0; i < now->parameter_count; i++)
        for (size_t k = 0; k < before->parameter_count; k++)
            if (!strcmp(now->parameters[i].label.name, before->parameters[k].label.name))
                fresh->is_marked[i] = old->is_marked[k];
}

static bool allocate(Overlay *overlay)
{
    Arena *arena = &overlay->arena;
    const Measurements *data = &overlay->data;
    const size_t parameters = overlay->model->description.parameter_count;
    overlay->ghost_row = ARENA_NEW(arena, double, columns_of(overlay->model).count);
    overlay->is_marked = ARENA_NEW(arena, bool, parameters);
    overlay->estimates = ARENA_NEW(arena, Estimate, parameters);
    overlay->residuals = ARENA_NEW(arena, Residual, data->series_count);
    for (size_t i = 0; !arena->failed && i < data->series_count; i++)
        if (data->series[i].role == MEASURED_RESPONSE)
            overlay->residuals[overlay->residual_count++] = (Residual){
                .series = &data->series[i], .misses = ARENA_NEW(arena, double, data->row_count)};
    return !arena->failed;
}

bool overlay_adopt(Overlay *overlay, const Measurements *file, const Model *original,
                   const Model *model, Error *error)
{
    Overlay old = *overlay;
    *overlay = (Overlay){0};
    if (file && measurements_rebind(&overlay->data, file, original, model, &overlay->arena)) {
        overlay->model = model;
        if (allocate(overlay) && old.model)
            carry_marks(overlay, &old);
    } else {
        overlay->data = (Measurements){0};
    }
    overlay_free(&old);
    if (overlay->arena.failed)
        return error_no_memory(error);
    if (overlay->residual_count == 0)
        return true;
    overlay->motion = measured_motion_create(model, &overlay->data, error);
    return overlay->motion != NULL;
}

void overlay_free(Overlay *overlay)
{
    measured_motion_destroy(overlay->motion);
    arena_free(&overlay->arena);
    *overlay = (Overlay){0};
}

double overlay_due(const Overlay *overlay)
{
    return overlay->model && overlay->next < overlay->data.row_count
               ? overlay->data.times[overlay->next]
               : INFINITY;
}

static void add_miss(Residual *residual, double miss)
{
    if (isnan(miss))
        return;
    residual->squares += miss * miss;
    residual->count++;
}

void overlay_compare(Overlay *overlay, const double *row)
{
    const size_t number = overlay->next++;
    for (size_t i = 0; i < overlay->residual_count; i++) {
        Residual *residual = &overlay->residuals[i];
        const size_t column = residual->series->column;
        residual->misses[number] = measured_difference(overlay->model, column, row[column],
                                                       residual->series->values[number]);
        add_miss(residual, residual->misses[number]);
    }
}

void overlay_rewind(Overlay *overlay, double time)
{
    if (!overlay->model)
        return;
    const size_t kept = measurements_row_from(&overlay->data, time);
    overlay->next = kept < overlay->next ? kept : overlay->next;
    for (size_t i = 0; i < overlay->residual_count; i++) {
        Residual *residual = &overlay->residuals[i];
        residual->squares = 0;
        residual->count = 0;
        for (size_t row = 0; row < overlay->next; row++)
            add_miss(residual, residual->misses[row]);
    }
}

const double *overlay_ghost(Overlay *overlay, const Setup *setup, const double *row)
{
    if (!overlay->motion)
        return NULL;
    Error unheard;
    bool is_known = false;
    memcpy(overlay->ghost_row, row, columns_of(overlay->model).count * sizeof *row);
    return measured_motion_row(overlay->motion, setup, overlay->ghost_row, &is_known, &unheard) &&
                   is_known
               ? overlay->ghost_row
               : NULL;
}
