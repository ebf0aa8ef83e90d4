/* The piecewise polynomials that try to solve a transfer. */
#ifndef PENDULA_PLAN_TRAJECTORY_H
#define PENDULA_PLAN_TRAJECTORY_H

#include "plan/transfer.h"

/* In each segment the state is cubic and the actuators are quadratic. */
typedef struct {
    size_t segments; /* a multiple of PARTS */
    double *times;   /* of the ends and the middles of the segments */
    double *points;  /* at those times */
    double *rates;   /* of the state there; see trajectory_update */
    double cost;
} Trajectory;

/* How far integrating the inputs strays from the states, as a share of each state's size. */
typedef struct {
    double whole;        /* from the start to the end */
    double stretch;      /* when it starts again from the trajectory every half swing */
    double limits;       /* how far an output passes its limit, between the points */
    bool needs_feedback; /* so that only the stretches need agree */
    double *local;       /* how much each segment is to blame */
} Mismatch;

/* All zeros, on at least so many equal segments, of which the first is split further if a state
 * settles fast. */
bool trajectory_create(Arena *arena, const Transfer *transfer, size_t segments,
                       Trajectory *trajectory, Error *error);
/* The same curves, on segments that should make the sum of their `errors` smaller by a factor of
 * `gain`. If the errors are NULL, all are halved. */
bool trajectory_split(Arena *arena, const Transfer *transfer, const Trajectory *coarse,
                      const double *errors, double gain, Trajectory *fine, Error *error);
/* Fills in the points of another mesh. */
void trajectory_sample(const Trajectory *original, const Transfer *transfer, Trajectory *other);
bool trajectory_copy(Arena *arena, const Transfer *transfer, const Trajectory *original,
                     Trajectory *copy, Error *error);

size_t trajectory_point_count(const Trajectory *trajectory);
double trajectory_length(const Trajectory *trajectory, size_t segment);
/* The segment that a time lies in. */
size_t trajectory_segment(const Trajectory *trajectory, double time);
/* The weight of a point in an integral over time, by Simpson's rule. */
double trajectory_weight(const Trajectory *trajectory, size_t point);

/* Brings the rates and the cost up to date with the points. */
void trajectory_update(Trajectory *trajectory, Transfer *transfer);
/* Never outside the limits. */
void trajectory_at(const Trajectory *trajectory, const Transfer *transfer, double time,
                   double *point);
bool trajectory_compare(Arena *arena, const Trajectory *trajectory, Transfer *transfer,
                        Mismatch *mismatch, Error *error);

#endif
