/* The most that a model may hold. Each is far above real use, and pendula-model(5) states it. */
#ifndef PENDULA_LANG_LIMITS_H
#define PENDULA_LANG_LIMITS_H

enum {
    MODEL_MAX_BYTES = 1 << 20,
    MODEL_MAX_NESTING = 200,
    MODEL_MAX_NAME_BYTES = 64,
    MODEL_MAX_LABEL_BYTES = 400,
    MODEL_MAX_COORDINATES = 128,
    MODEL_MAX_STATES = 256,
    MODEL_MAX_CONSTRAINTS = 10000,
    MODEL_MAX_LETS = 20000,
    MODEL_MAX_ITEMS = 1000, /* of parameters, inputs, outputs, contacts, presets or drawings */
    MODEL_MAX_DIFFERENTIATED = 2000000, /* operations, summed over every derivative taken */
    MODEL_MAX_NODES = 500000            /* in the statements, before any equation is derived */
};

#endif
