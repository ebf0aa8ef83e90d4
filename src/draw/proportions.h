/* What a scene asks of the room that it is drawn in. */
#ifndef PENDULA_DRAW_PROPORTIONS_H
#define PENDULA_DRAW_PROPORTIONS_H

#include "draw/scene.h"

typedef struct {
    double columns_per_row; /* that it fills */
    double least_rows;      /* in which its smallest parts can be told apart; 0 if any will do */
} Proportions;

/* Of its first view. */
Proportions scene_proportions(const Scene *scene);

#endif
