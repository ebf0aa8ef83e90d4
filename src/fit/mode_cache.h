/* The gradients that a shot needs in each mode of a simulation, built on demand and kept. */
#ifndef PENDULA_FIT_MODE_CACHE_H
#define PENDULA_FIT_MODE_CACHE_H

#include "fit/gradients.h"
#include "fit/record.h"
#include "sim/place.h"

typedef struct ModeGradients {
    struct ModeGradients *next;
    Mode *mode;
    bool is_inexact; /* the rates change in a way that their derivatives do not show */
    Gradients rates;
    Gradients responses;  /* the record's measured columns */
    Gradients guards;     /* of the mode */
    Gradients conditions; /* zero on each state that the mode and the constraints allow */
} ModeGradients;

typedef struct ImpactGradients ImpactGradients;

/* Fill in the first two fields, and zero the rest. */
typedef struct {
    GradientOptions options;
    const Record *record;
    Arena arena;
    ModeGradients *modes;
    ImpactGradients *impacts;
    size_t count; /* of both */
} ModeCache;

ModeGradients *mode_cache_find(ModeCache *cache, const SimPlace *place, Error *error);
/* The state after these contacts are struck together; the place gives only its system. */
Gradients *mode_cache_impact(ModeCache *cache, const SimPlace *place, const bool *struck,
                             Error *error);
/* Empties it if it has grown large, as it may where a mode has a share of a load in it. */
void mode_cache_trim(ModeCache *cache);
void mode_cache_free(ModeCache *cache);

#endif
