/* What a model file says: its statements as expressions, with names and primes resolved.
 *
 * "The state" is always the coordinates, then their velocities, then the first-order states. */
#ifndef PENDULA_LANG_DESCRIPTION_H
#define PENDULA_LANG_DESCRIPTION_H

#include "base/arena.h"
#include "expr/graph.h"
#include "lang/shapes.h"

typedef struct {
    const char *name;
    const char *path; /* NULL unless it came from a file */
    const char *text;
    size_t length;
    const char *const *parameters; /* NAME=VALUE, declared after the text: --param */
    size_t parameter_count;
    const char *const *outputs; /* NAME=EXPR, declared after those: --output */
    size_t output_count;
    const char *const *settings; /* NAME=EXPR; the last for each `count` replaces its value */
    size_t setting_count;
    bool has_estimate; /* adds a column NAME_hat for each entry of the state: --observer */
} ModelSource;

typedef struct {
    unsigned line, column; /* from 1; line 0 is outside the text */
} Position;

/* The strings are printable and never NULL. */
typedef struct {
    const char *name, *unit, *description;
    Position position;
} Label;

enum { ROTATION_SIZE = 9 };

typedef struct {
    size_t size; /* 1 for a scalar, 2 or 3 for a vector, ROTATION_SIZE for a rotation, 0 for none */
    Expr component[ROTATION_SIZE]; /* a rotation's are its matrix, row by row */
    /* A rotation also has its unit quaternion, w first, and its angular velocity in its own axes,
     * which is EXPR_NONE if it depends on what cannot be differentiated. */
    Expr quaternion[4], spin[3];
} Value;

typedef struct {
    Label label;
    Expr value, above, min, max; /* in earlier parameters; a bound may be EXPR_NONE */
    bool in_degrees;             /* its value is written as a number of them, such as 30deg */
    /* A `count` is written into the expressions as a number, so its value is that constant, and to
     * change it the model must be parsed again. */
    bool is_count;
    const char *count_text; /* from the source's settings, or NULL for its default */
} Parameter;

/* One entry of the state. A velocity is labelled NAME_dot. */
typedef struct {
    Label label;
    Expr symbol;
    Expr start, goal; /* in parameters */
    Expr rate;        /* of a first-order state only */
    bool is_angle;    /* of a coordinate only */
    bool has_goal;    /* a `goal` statement names it */
} Variable;

typedef struct {
    Label label;
    Expr value;
    Expr limit, pump; /* may be EXPR_NONE */
} Input;

typedef struct {
    Label label;
    Value value;
} Let;

/* The force that a contact or a constraint names is an output too, whose value is its symbol. */
typedef struct {
    Label label;
    Expr value;
    /* A sensor or an estimate, which a controller's ticks fill in. `value` is then the exact one,
     * and other expressions have its SYMBOL_OUTPUT. */
    bool is_reading;
} Output;

typedef struct {
    size_t output;
    Expr noise, step; /* in parameters */
} Sensor;

typedef struct {
    Label label; /* named by its description, or else by its condition as written */
    Expr gap;    /* allowed where it is not negative */
    Expr restitution;
    Value slip; /* linear in the velocities; of size 0 if the contact is smooth, or else 1 or 2 */
    Expr static_coefficient, sliding_coefficient; /* EXPR_ZERO if it is smooth */
} Contact;

/* One component of a `constraint` statement. Its force is the SYMBOL_MULTIPLIER of its index. */
typedef struct {
    Label label;         /* named like a contact; the components of a statement share one name */
    Expr residual;       /* A - B, which may be identically zero */
    const char *column;  /* of its force, or NULL */
    bool on_velocities;  /* and then linear in them */
    bool is_unit_length; /* an orientation's own */
    Expr left;           /* A */
    size_t size;         /* of A: how many components the statement has */
} Constraint;

enum { ORIENTATION_ANGLES = 3, ORIENTATION_PARTS = 6 };

/* A free attitude: a unit quaternion in four coordinates, NAME_w, NAME_x, NAME_y and NAME_z. */
typedef struct {
    Label label;
    size_t coordinate; /* the first of the four */
    size_t constraint; /* that keeps their length */
    Value rotation;
    Label parts[ORIENTATION_PARTS]; /* its roll, pitch and yaw, and its spins: see sim/attitude.h */
} Orientation;

typedef struct {
    Position position;
    size_t coordinate;
    Expr static_coefficient, sliding_coefficient, load;
} Friction;

typedef struct {
    Label label;
    const char **settings; /* NAME=EXPR */
    size_t setting_count;
} Preset;

/* Its expressions use parameters and the symbols of columns, so a row can be drawn. In a model
 * without contacts or friction, where a row determines them, they may also use accelerations. */
typedef struct {
    const Shape *shape;
    Label label;
    Value options[SHAPE_MAX_OPTIONS]; /* in the shape's order; a word is its index, as a constant */
    size_t contacts_before;           /* how many were declared above it */
} Drawing;

typedef struct Scope Scope;

typedef struct {
    Arena arena;
    Graph *graph;
    Scope *scope;
    ModelSource source; /* a copy, as printable UTF-8 with \n for line ends; the path is exact; no
                           settings */
    const char *title;  /* the name, if there is no title */
    const char *topic, *suggestion; /* for the gallery; NULL if not given */

    Parameter *parameters;
    Variable *variables;
    Input *inputs;
    Let *lets; /* the scalars and vectors */
    Output *outputs;
    Sensor *sensors;
    Contact *contacts;
    Constraint *constraints;
    Orientation *orientations;
    Friction *frictions;
    Preset *presets;
    Drawing *drawings;
    size_t parameter_count, coordinate_count, variable_count, input_count, let_count, output_count;
    size_t contact_count, constraint_count, orientation_count, friction_count, preset_count,
        drawing_count;

    size_t sensor_count;
    size_t first_estimate; /* among the outputs, if the source has one */

    bool has_energies; /* kinetic and potential: false for a `lagrangian` model, or one without
                          coordinates */
    bool has_goal;
    Expr time; /* its symbol */
    Expr kinetic, potential, dissipation;
    Expr lagrangian; /* always given */
    Expr *forces;    /* for each coordinate, with the forces at points included */
} Description;

/* The outputs that are readings: the sensors, and then any estimate. */
static inline size_t description_reading_count(const Description *description)
{
    return description->sensor_count +
           (description->source.has_estimate ? description->variable_count : 0);
}

/* The orientation that a coordinate is part of, or NULL. */
static inline const Orientation *description_orientation_of(const Description *description,
                                                            size_t coordinate)
{
    for (size_t i = 0; i < description->orientation_count; i++)
        if (coordinate - description->orientations[i].coordinate < 4)
            return &description->orientations[i];
    return NULL;
}

/* On failure there is nothing to free. */
bool description_parse(Description *description, const ModelSource *source, Error *error);
void description_free(Description *description);

/* Reports bad input as file:line:column, the line and a caret. */
void description_error(const Description *description, Position position, Error *error,
                       const char *format, ...) PRINTF_LIKE(4);
#define description_fail(...) (description_error(__VA_ARGS__), error_result())

typedef enum {
    USE_CONSTANT, /* parameters only */
    USE_INPUT,    /* also t and the state */
    USE_COLUMN    /* also inputs, accelerations, outputs and the measures; may be a condition */
} ExpressionUse;

/* Parses a scalar from the command line or a prompt into `graph`, a fork of the description's. With
 * a NULL description no names are known. The error is one line. */
bool description_parse_expression(const Description *description, Graph *graph, const char *text,
                                  ExpressionUse use, Expr *expr, Error *error);

typedef struct {
    char text[80];
    bool failed; /* memory ran out */
} PlainName;

/* A name from the command line as labels spell it: trimmed, with look-alike letters folded, with
 * x_dot for x' and x3 for x[3]. Anything but a name comes back as it is, made printable. */
PlainName description_plain_name(const char *text, size_t length);

/* The EXPR of the last of the NAME=EXPR settings for a name, or NULL. */
const char *description_find_setting(const char *name, const char *const *settings, size_t count);

/* Whether parsing with these settings would give every count the value that it has. */
bool description_has_counts(const Description *description, const char *const *settings,
                            size_t count);

#endif
