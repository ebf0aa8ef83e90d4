/* A grid of values as colours, with axes and a scale, as text or PNG. A grid of any size fits in
 * bounded memory: past HEATMAP_MAX_SIDE, neighbours are averaged. */
#ifndef PENDULA_DRAW_HEATMAP_H
#define PENDULA_DRAW_HEATMAP_H

#include "draw/chart.h"

enum { HEATMAP_MAX_SIDE = 1024 };

/* `low` and `high` of x and y are their values at the first and last index, in either order. The
 * range of `value` is fitted to the data. The strings must outlive the map. */
typedef struct {
    Axis x, y, value;
    size_t x_count, y_count;
} HeatmapSpec;

typedef struct Heatmap Heatmap;

Heatmap *heatmap_create(const HeatmapSpec *spec, Error *error);
void heatmap_destroy(Heatmap *map);

/* A point that is never set, or not finite, shows as missing. */
void heatmap_set(Heatmap *map, size_t x_index, size_t y_index, double value);

/* In at most `columns` x `rows` cells: 256 colours, or shading without `colour`. Write errors are
 * left on the file. False without memory. */
bool heatmap_print(const Heatmap *map, FILE *file, int columns, int rows, Glyphs glyphs,
                   bool colour);

/* Fails, naming libpng, in a build without it. Ask bitmap_check_png before a long job. */
bool heatmap_write_png(const Heatmap *map, FILE *file, Error *error);

#endif
