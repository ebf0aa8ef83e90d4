/* The most that a model may hold. Each is far above real use, and pendula-model(5) states it. */
#ifndef PENDULA_LANG_LIMITS_H
#define PENDULA_LANG_LIMITS_H

enum {
    MODEL_MAX_BYTES = 1 << 20,
    MODEL_MAX_NESTING = 200,
    MODEL_MAX_NAME_BYTES = 64,
    MODEL_MAX_LABEL_BYTES = 400,
    MODEL_MAX_COORDINATES = 2000,
    MODEL_MAX_STATES = 2000,
    MODEL_MAX_LETS = 20000,
    MODEL_MAX_ITEMS = 1000,       /* of parameters, inputs or presets */
    MODEL_MAX_PARTS = 10000,      /* of outputs, contacts, components of constraints, or drawings */
    MODEL_MAX_EXPANDED = 4000000, /* bytes read again, by loops, sums and lets with arguments */
    MODEL_MAX_DIFFERENTIATED = 2000000, /* operations, summed over every derivative taken */
    MODEL_MAX_NODES = 500000            /* in the statements, before any equation is derived */
};

#endif
