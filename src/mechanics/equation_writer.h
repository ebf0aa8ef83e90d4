/* Headings and lines of equations, in a model's own names. Private to mechanics. */
#ifndef PENDULA_MECHANICS_EQUATION_WRITER_H
#define PENDULA_MECHANICS_EQUATION_WRITER_H

#include "expr/print.h"
#include "mechanics/model.h"

typedef struct {
    const Model *model;
    const Description *description;
    bool latex;
    size_t width;
    Graph *graph; /* a fork of the model's */
    Printer *printer;
    Text *text;
    Text line;
    size_t start; /* of what this writes, within `text` */
    Arena arena;
    Expr *reactions;          /* the constraints' force on each coordinate */
    const char **multipliers; /* their names */
    const char **momenta;     /* the name of each coordinate's */
    const char **auxiliaries; /* of each SYMBOL_AUXILIARY */
    bool shows_momenta;       /* a velocity's symbol then stands for the momentum */
} EquationWriter;

/* It must stay where it is. False without memory; close it even then. */
bool equation_writer_open(EquationWriter *writer, const Model *model, bool latex, size_t width,
                          Text *text);
/* False, with the cause, if anything has failed. */
bool equation_writer_close(EquationWriter *writer, Error *error);

/* Names them Delta, or Delta1, Delta2 and so on. False without memory. */
bool equation_writer_name_auxiliaries(EquationWriter *writer, size_t count);

bool equation_writer_is_full(const EquationWriter *writer);
/* `name` may be NULL. */
void write_heading(EquationWriter *writer, const char *words, const char *name);
/* A sentence of plain ASCII words. */
void write_remark(EquationWriter *writer, const char *sentence);
/* These add to the line, and the last two end it. */
void write_partial(EquationWriter *writer, char letter, const char *name, unsigned primes);
void write_line(EquationWriter *writer);
void write_value(EquationWriter *writer, Expr value); /* as "= value" */
/* Defines the parts that have been given names. */
void write_definitions(EquationWriter *writer);

#endif
