/* Inputs that come from outside the model, as values at rising times: its knots. Each input is held
 * from one knot to the next, or follows a straight line, and keeps its value beyond the ends.
 *
 * The piece between two knots is an argument of the kernels, and a step ends on every knot. Once it
 * is filled, set-ups and threads share a signal. */
#ifndef PENDULA_SIM_SIGNAL_H
#define PENDULA_SIM_SIGNAL_H

#include <stdatomic.h>

#include "expr/graph.h"

typedef struct {
    size_t input; /* of the model */
    bool is_held;
} SignalChannel;

typedef struct {
    atomic_size_t references;
    SignalChannel *channels;
    size_t channel_count;
    double *times;
    double *values; /* for each knot, one for each channel */
    size_t knot_count, time_capacity, value_capacity;
} Signal;

/* It has no knots yet, and needs one before it is used. */
Signal *signal_create(const SignalChannel *channels, size_t count, Error *error);
/* Refuses a time that is not after the last, and a slope that is not finite. */
bool signal_add_knot(Signal *signal, double time, const double *values, Error *error);

/* Both take NULL. */
const Signal *signal_retain(const Signal *signal);
void signal_release(const Signal *signal);

/* The first knot after `time`; INFINITY if there is none, or `signal` is NULL. */
double signal_next_knot(const Signal *signal, double time);

/* A piece is the time when it starts, then each channel's value there and its slope. A NULL signal
 * has pieces of no size. */
size_t signal_piece_size(const Signal *signal);
void signal_read_piece(const Signal *signal, double time, double *piece);
/* An input in terms of the time and a piece's symbols; EXPR_NONE if no channel gives it. */
Expr signal_express(const Signal *signal, size_t input, Graph *graph, const Expr *piece);

#endif
