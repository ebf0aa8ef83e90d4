/* The inside of a Scene, shared by the files that keep it, draw it and drag in it. */
#ifndef PENDULA_DRAW_SCENE_PRIVATE_H
#define PENDULA_DRAW_SCENE_PRIVATE_H

#include "draw/chart.h"
#include "draw/paint.h"
#include "draw/trail.h"
#include "draw/vantage.h"
#include "sim/constraints.h"

enum { FLASH_FRAMES = 6, TRAIL_FRAMES = 64, PORTRAIT_FRAMES = 900 };

/* What a figure remembers between frames. */
typedef struct {
    Trail trail;
    int flash;    /* frames left */
    bool rattles; /* it came before the last had faded, so it is small, and hides little */
} FigureMemory;

typedef struct {
    const Figure *figure;
    double rank; /* the lowest is painted first */
} Queued;

struct Scene {
    Arena arena;
    Setup *setup;
    Figures figures;
    FigureMemory *memories; /* for each figure */
    const Figure **struck;  /* for each contact, or NULL */
    Touches touches;
    Constraints *constraints; /* for the forces that no column has; made when first needed */
    Queued *queue;
    double *scratch_row;
    double time;                         /* of the latest row in the trails */
    double frame_times[PORTRAIT_FRAMES]; /* a ring, for the trails that are measured in frames */
    size_t frame_count;
    double trail_duration;

    Framing framing;
    CameraControls controls;
    Camera camera;
    const char *caption; /* or NULL */
    Vantage vantage;     /* once it is in use, it takes the place of the controls */
    double bob_mass, largest_force, largest_torque;

    Point *portrait_points;
    ChartMemory portrait_ranges;

    Drag *drag;
    Point grab_offset; /* from the pointer to the held point */
};

/* The part of a placed trail to show. */
TrailSpan scene_trail_span(const struct Scene *scene, const Figure *trail);

/* With no canvas yet. */
Painter scene_painter(const struct Scene *scene);

#endif
