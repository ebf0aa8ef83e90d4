#include "draw/heatmap.h"

#include <stdlib.h>

#include "draw/heatmap_grid.h"

Heatmap *heatmap_create(const HeatmapSpec *spec, Error *error)
{
    size_t width = (size_t)clamp_between((double)spec->x_count, 1, HEATMAP_MAX_SIDE);
    size_t height = (size_t)clamp_between((double)spec->y_count, 1, HEATMAP_MAX_SIDE);
    Heatmap *map = calloc(1, sizeof *map + width * height * sizeof *map->bins);
    if (!map) {
        (void)error_no_memory(error);
        return NULL;
    }
    *map = (Heatmap){*spec, width, height, INFINITY, -INFINITY, 0};
    return map;
}

void heatmap_destroy(Heatmap *map)
{
    free(map);
}

static void bin_merge(Bin *bin, Bin other)
{
    if (other.count == 0)
        return;
    bin->count += other.count;
    double share = other.count / bin->count;
    bin->mean = (1 - share) * bin->mean + share * other.mean;
}

static size_t bin_index(const Axis *axis, size_t index, size_t count, size_t bins)
{
    size_t rising = axis->low > axis->high ? count - 1 - index : index;
    return (size_t)fmin((double)rising * (double)bins / (double)count, (double)bins - 1);
}

void heatmap_set(Heatmap *map, size_t x_index, size_t y_index, double value)
{
    const HeatmapSpec *spec = &map->spec;
    double measure = axis_measure(&spec->value, value);
    if (!isfinite(measure) || x_index >= spec->x_count || y_index >= spec->y_count)
        return;
    size_t x = bin_index(&spec->x, x_index, spec->x_count, map->width);
    size_t y = bin_index(&spec->y, y_index, spec->y_count, map->height);
    bin_merge(&map->bins[y * map->width + x], (Bin){value, 1});
    map->lowest = fmin(map->lowest, measure);
    map->highest = fmax(map->highest, measure);
    map->set_count++;
}

bool heatmap_has_gaps(const Heatmap *map)
{
    return map->set_count < (double)map->spec.x_count * (double)map->spec.y_count;
}

Scale heatmap_value_scale(const Heatmap *map)
{
    return scale_between(map->lowest, map->highest, map->spec.value.logarithmic, 0);
}

Scale heatmap_grid_scale(const Axis *axis, size_t count)
{
    return scale_between(fmin(axis->low, axis->high), fmax(axis->low, axis->high), false,
                         count > 1 ? 0.5 / (double)(count - 1) : 0);
}

double heatmap_sample(const Heatmap *map, const Scale *scale, int x, int y, int width, int height)
{
    size_t from_bottom = (size_t)(height - 1 - y);
    size_t left = (size_t)x * map->width / (size_t)width;
    size_t right = (size_t)(x + 1) * map->width / (size_t)width;
    size_t bottom = from_bottom * map->height / (size_t)height;
    size_t top = (from_bottom + 1) * map->height / (size_t)height;
    Bin total = {0};
    for (size_t row = bottom; row == bottom || row < top; row++) {
        for (size_t column = left; column == left || column < right; column++)
            bin_merge(&total, map->bins[row * map->width + column]);
    }
    return total.count > 0 ? clamp_between(scale_fraction(scale, total.mean), 0, 1) : NAN;
}
