/* What the command line asks of the interactive program. */
#ifndef PENDULA_TUI_LAUNCH_OPTIONS_H
#define PENDULA_TUI_LAUNCH_OPTIONS_H

#include "control/request.h"
#include "draw/canvas.h"
#include "kernel/kernel.h"
#include "sim/measurements.h"
#include "sim/setup.h"

#define LAUNCH_FRAME_RATE 30.0
#define LAUNCH_NUDGE 1e-3
#define LAUNCH_SLOWEST (1.0 / 1024)
#define LAUNCH_FASTEST 1024.0

enum { LAUNCH_MAX_GHOSTS = 32 };

/* Either `setup` is simulated or `trace` is replayed. */
typedef struct {
    const Setup *setup;
    const char *trace;

    bool has_glyphs; /* otherwise they suit the terminal */
    Glyphs glyphs;
    double frame_rate, speed;
    bool use_mouse, paused;
    const char *chart;   /* X:Y, or NULL */
    const char *section; /* or NULL */
    size_t chart_kind;   /* a PlotKind, or SIZE_MAX for the one that suits the rest */
    size_t ghost_count;
    double nudge;

    const Measurements *data;      /* of the set-up's model, or NULL */
    const char *const *data_words; /* the options that gave them, and then NULL */
    const size_t *marked;          /* the parameters to fit */
    size_t marked_count;

    const char *record; /* or NULL */
    bool replace_record;
    ControlRequest control;
    const KernelCompiler *compiler;
} Launch;

#endif
