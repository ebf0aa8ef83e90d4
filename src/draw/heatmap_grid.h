/* The inside of a heat map, for the files that draw one. */
#ifndef PENDULA_DRAW_HEATMAP_GRID_H
#define PENDULA_DRAW_HEATMAP_GRID_H

#include "draw/heatmap.h"
#include "draw/scale.h"

#define HEATMAP_MISSING_LABEL "no value"

typedef struct {
    double mean, count;
} Bin;

/* The bins run from low to high along both axes, row by row. */
struct Heatmap {
    HeatmapSpec spec;
    size_t width, height;
    double lowest, highest; /* of the values' measures */
    double set_count;
    Bin bins[];
};

bool heatmap_has_gaps(const Heatmap *map);
Scale heatmap_value_scale(const Heatmap *map);
/* Each point of the grid is the middle of its patch. */
Scale heatmap_grid_scale(const Axis *axis, size_t count);

/* Where pixel (x, y) from the top left of a width x height picture lies on the scale, or NaN. */
double heatmap_sample(const Heatmap *map, const Scale *scale, int x, int y, int width, int height);

#endif
