/* The table of statements, and the parser of each. */
#ifndef PENDULA_LANG_STATEMENTS_H
#define PENDULA_LANG_STATEMENTS_H

#include "lang/builder.h"

/* Reads all that follows the keyword. */
typedef bool StatementParser(Builder *builder);

typedef struct {
    const char *keyword;
    StatementParser *parse;
} Statement;

extern const Statement statements[];
extern const size_t keyword_count;

/* Parses statements to the end of the text. */
bool statements_parse(Builder *builder);

/* declarations.c: statements that introduce a name. */
StatementParser statement_param, statement_count, statement_orientation, statement_coord,
    statement_angle, statement_state, statement_input, statement_let, statement_output;
bool statement_add_output(Builder *builder, Label label, Expr value);

/* dynamics.c: statements that say how the model moves. */
StatementParser statement_kinetic, statement_potential, statement_dissipation, statement_lagrangian,
    statement_force, statement_rate, statement_friction;

/* constraints.c: statements that restrict its motion. */
StatementParser statement_contact, statement_constraint;

/* sensors.c: the columns that a controller reads and estimates. */
StatementParser statement_sensor;
bool sensors_add_estimate(Builder *builder);

/* settings.c: statements that present it, and say how it starts and is controlled. */
StatementParser statement_title, statement_topic, statement_try, statement_start, statement_goal,
    statement_pump, statement_preset;

/* drawing.c: the shapes of its picture. */
StatementParser statement_draw;

#endif
