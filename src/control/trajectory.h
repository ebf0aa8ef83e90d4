/* The piecewise polynomials that try to solve a transfer. */
#ifndef PENDULA_CONTROL_TRAJECTORY_H
#define PENDULA_CONTROL_TRAJECTORY_H

#include "control/transfer.h"

/* In each of its equal segments the state is cubic and the actuators are quadratic. */
typedef struct {
    size_t segments;
    double *points; /* at the ends and the middles of the segments */
    double *rates;  /* of the state there; see trajectory_update */
    double cost;
} Trajectory;

/* How far integrating the inputs strays from the states, as a share of each state's size. */
typedef struct {
    double whole;   /* from the start to the end */
    double stretch; /* when it starts again from the trajectory every half swing */
} Mismatch;

bool trajectory_create(Arena *arena, const Transfer *transfer, size_t segments,
                       Trajectory *trajectory, Error *error);
size_t trajectory_point_count(const Trajectory *trajectory);
double trajectory_time(const Trajectory *trajectory, const Transfer *transfer, size_t point);
/* The weight of a point in an integral over time, by Simpson's rule. */
double trajectory_weight(const Trajectory *trajectory, const Transfer *transfer, size_t point);

/* Brings the rates and the cost up to date with the points. */
void trajectory_update(Trajectory *trajectory, Transfer *transfer);
/* Never outside the limits. */
void trajectory_at(const Trajectory *trajectory, const Transfer *transfer, double time,
                   double *point);
bool trajectory_compare(Arena *arena, const Trajectory *trajectory, Transfer *transfer,
                        Mismatch *mismatch, Error *error);

#endif
