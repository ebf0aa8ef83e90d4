/* The printed code does the operations of sim/observer.c and of balancing, in their order. */
#include "study/c_controller.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "native/standalone.h"
#include "sim/belief.h"
#include "sim/observer.h"

static const char INTERFACE[] = "/* All that it remembers. Fill it with zeros to start. */\n"
                                "typedef struct {\n"
                                "%s"
                                "    double effort[INPUTS];\n"
                                "} pendula_controller;\n\n"
                                "void pendula_control(pendula_controller *c, double t, const "
                                "double measured[PENDULA_MEASURED],\n"
                                "                     double effort[PENDULA_ACTUATORS]);\n\n";

static const char FILTER_MEMORY[] = "    int has_started;\n"
                                    "    double estimate[STATES], covariance[STATES][STATES];\n";

static const char PREDICTION[] =
    "static double dot(const double a[STATES], const double b[STATES])\n"
    "{\n"
    "    double sum = 0;\n"
    "    for (int i = 0; i < STATES; i++)\n"
    "        sum += a[i] * b[i];\n"
    "    return sum;\n"
    "}\n\n"
    "/* The estimate takes a Runge-Kutta step, and its errors grow by I + h A + (h A)^2 / 2. */\n"
    "static void predict(pendula_controller *c, double t, double h)\n"
    "{\n"
    "    static const double node[4] = {0, 0.5, 0.5, 1}, weight[4] = {1, 2, 2, 1};\n"
    "    double a[STATES * STATES], transition[STATES][STATES], product[STATES][STATES];\n"
    "    double stage[STATES], rate[STATES] = {0}, sum[STATES] = {0};\n"
    "    model_slopes(t, c->estimate, c->effort, a);\n"
    "    for (int k = 0; k < 4; k++) {\n"
    "        for (int i = 0; i < STATES; i++)\n"
    "            stage[i] = c->estimate[i] + node[k] * h * rate[i];\n"
    "        model_rates(t + node[k] * h, stage, c->effort, rate);\n"
    "        for (int i = 0; i < STATES; i++)\n"
    "            sum[i] += weight[k] * rate[i];\n"
    "    }\n"
    "    for (int i = 0; i < STATES; i++) {\n"
    "        c->estimate[i] += h / 6 * sum[i];\n"
    "        for (int j = 0; j < STATES; j++) {\n"
    "            double square = 0;\n"
    "            for (int k = 0; k < STATES; k++)\n"
    "                square += a[i * STATES + k] * a[k * STATES + j];\n"
    "            transition[i][j] = (i == j) + h * (a[i * STATES + j] + h / 2 * square);\n"
    "        }\n"
    "        for (int j = 0; j < STATES; j++)\n"
    "            product[i][j] = dot(transition[i], c->covariance[j]);\n"
    "    }\n"
    "    for (int i = 0; i < STATES; i++) {\n"
    "        for (int j = 0; j <= i; j++)\n"
    "            c->covariance[i][j] = c->covariance[j][i] = dot(product[i], transition[j]);\n"
    "        c->covariance[i][i] += h * process[i];\n"
    "    }\n"
    "}\n\n";

static const char CORRECTION[] =
    "/* The sensors' errors are independent, so taking them one by one needs no inverse. */\n"
    "static void correct(pendula_controller *c, double t, const double "
    "measured[PENDULA_MEASURED])\n"
    "{\n"
    "    double expected[PENDULA_MEASURED], slopes[PENDULA_MEASURED * STATES];\n"
    "    double change[STATES] = {0}, spread[STATES];\n"
    "    model_sensors(t, c->estimate, c->effort, expected, slopes);\n"
    "    for (int k = 0; k < PENDULA_MEASURED; k++) {\n"
    "        const double *slope = slopes + k * STATES;\n"
    "        double innovation = measured[k] - expected[k] - dot(slope, change);\n"
    "        if (period[k] > 0)\n"
    "            innovation = remainder(innovation, period[k]);\n"
    "        for (int i = 0; i < STATES; i++)\n"
    "            spread[i] = dot(c->covariance[i], slope);\n"
    "        const double total = dot(slope, spread) + variance[k];\n"
    "        for (int i = 0; i < STATES; i++) {\n"
    "            change[i] += spread[i] / total * innovation;\n"
    "            for (int j = 0; j < STATES; j++)\n"
    "                c->covariance[i][j] -= spread[i] * spread[j] / total;\n"
    "        }\n"
    "    }\n"
    "    for (int i = 0; i < STATES; i++)\n"
    "        c->estimate[i] += change[i];\n"
    "}\n\n"
    "static const double *observe(pendula_controller *c, double t,\n"
    "                             const double measured[PENDULA_MEASURED])\n"
    "{\n"
    "    const double h = 1 / (PENDULA_RATE * PREDICTION_STEPS);\n"
    "    if (c->has_started) {\n"
    "        for (int left = PREDICTION_STEPS; left > 0; left--)\n"
    "            predict(c, t - left * h, h);\n"
    "        correct(c, t, measured);\n"
    "        return c->estimate;\n"
    "    }\n"
    "    for (int i = 0; i < STATES; i++)\n"
    "        c->estimate[i] = guess[i];\n"
    "    for (int pass = 0; pass < FIRST_PASSES; pass++) {\n"
    "        for (int i = 0; i < STATES; i++)\n"
    "            for (int j = 0; j < STATES; j++)\n"
    "                c->covariance[i][j] = i == j ? doubt[i] : 0;\n"
    "        correct(c, t, measured);\n"
    "    }\n"
    "    c->has_started = 1;\n"
    "    return c->estimate;\n"
    "}\n\n";

static const char NEARER_QUATERNION[] =
    "/* A quaternion and its negative are one attitude. */\n"
    "static void take_nearer(const double *state, int first, int first_rate, double *error)\n"
    "{\n"
    "    double agreement = 0;\n"
    "    for (int i = 0; i < 4; i++)\n"
    "        agreement += state[first + i] * goal[first + i];\n"
    "    for (int i = 0; agreement < 0 && i < 4; i++) {\n"
    "        error[first + i] -= 2 * state[first + i];\n"
    "        error[first_rate + i] -= 2 * state[first_rate + i];\n"
    "    }\n"
    "}\n\n";

static const char BALANCING[] =
    "void pendula_control(pendula_controller *c, double t, const double "
    "measured[PENDULA_MEASURED],\n"
    "                     double effort[PENDULA_ACTUATORS])\n"
    "{\n"
    "    const double *state = %s;\n"
    "    double error[STATES];\n"
    "    for (int i = 0; i < STATES; i++) {\n"
    "        error[i] = state[i] - (goal[i] + drift[i] * t);\n"
    "        if (turn[i] > 0)\n"
    "            error[i] = remainder(error[i], turn[i]);\n"
    "    }\n"
    "%s"
    "    for (int k = 0; k < PENDULA_ACTUATORS; k++) {\n"
    "        const int j = actuator[k];\n"
    "        double u = steady[j];\n"
    "        for (int i = 0; i < STATES; i++)\n"
    "            u -= gain[j * STATES + i] * error[i];\n"
    "        effort[k] = c->effort[j] = u < low[j] ? low[j] : u > high[j] ? high[j] : u;\n"
    "    }\n"
    "}\n\n"
    "#ifdef PENDULA_MAIN\n"
    "#include <stdio.h>\n"
    "#include <string.h>\n\n";

static const char MAIN[] =
    "/* Reads a CSV header, and answers each row that follows with a line of efforts. */\n"
    "int main(void)\n"
    "{\n"
    "    static pendula_controller controller;\n"
    "    int place[PENDULA_MEASURED] = {0}, columns = 0;\n"
    "    char name[256];\n"
    "    for (int next = ','; next == ',' && scanf(\"%255[^,\\n]\", name) == 1; columns++) {\n"
    "        for (int k = 0; k < PENDULA_MEASURED; k++)\n"
    "            if (strcmp(name, names[k]) == 0)\n"
    "                place[k] = columns;\n"
    "        next = getchar();\n"
    "    }\n"
    "    for (int k = 0; k < PENDULA_MEASURED; k++) {\n"
    "        if (place[k] == 0) {\n"
    "            fprintf(stderr, \"this controller needs a column %s\\n\", names[k]);\n"
    "            return 1;\n"
    "        }\n"
    "    }\n"
    "    for (double t; scanf(\"%lf\", &t) == 1;) {\n"
    "        double measured[PENDULA_MEASURED] = {0}, effort[PENDULA_ACTUATORS], value;\n"
    "        for (int column = 1; column < columns; column++) {\n"
    "            if (scanf(\",%lf\", &value) != 1)\n"
    "                return 1;\n"
    "            for (int k = 0; k < PENDULA_MEASURED; k++)\n"
    "                if (place[k] == column)\n"
    "                    measured[k] = value;\n"
    "        }\n"
    "        pendula_control(&controller, t, measured, effort);\n"
    "        for (int k = 0; k < PENDULA_ACTUATORS; k++)\n"
    "            printf(\"%s%.17g\", k ? \",\" : \"\", effort[k]);\n"
    "        putchar('\\n');\n"
    "        fflush(stdout);\n"
    "    }\n"
    "    return 0;\n"
    "}\n"
    "#endif\n";

enum { NUMBERS_IN_A_LINE = 4 };

typedef struct {
    Text *text;
    Arena arena;
    const Controller *controller;
    const Description *description;
    Equations equations; /* only with a filter */
    bool is_defined[OP_COUNT];
} Export;

static bool is_actuator(const Controller *controller, size_t input)
{
    return controller->low[input] != 0 || controller->high[input] != 0;
}

static size_t count_measured(const Controller *controller)
{
    return controller->filter.sensor_count ? controller->filter.sensor_count
                                           : controller->shape.state_size;
}

/* Without a filter it takes the state, from sensors that read an entry as it is if there are any.
 */
static const char *name_measured(const Export *export, size_t index)
{
    const Description *description = export->description;
    if (export->controller->filter.sensor_count)
        return description->outputs[description->sensors[index].output].label.name;
    for (size_t k = 0; k < description->sensor_count; k++) {
        const Output *output = &description->outputs[description->sensors[k].output];
        if (output->value == description->variables[index].symbol)
            return output->label.name;
    }
    return description->variables[index].label.name;
}

/* The names of a model's quantities hold nothing that could end a comment. */
static void write_heading(const Export *export)
{
    const Controller *controller = export->controller;
    const Description *description = export->description;
    Text *text = export->text;
    text_format(text,
                "/* A linear-quadratic regulator%s, written by pendula.\n"
                " * Call pendula_control PENDULA_RATE times a second, with t in seconds from the "
                "first call.\n"
                " * With -DPENDULA_MAIN it is a program for 'pendula run --controller'.\n *\n"
                " * measured:",
                controller->filter.sensor_count ? " with an extended Kalman filter" : "");
    for (size_t k = 0; k < count_measured(controller); k++)
        text_format(text, " %s", name_measured(export, k));
    text_append(text, "\n * state:");
    for (size_t i = 0; i < description->variable_count; i++)
        text_format(text, " %s", description->variables[i].label.name);
    text_append(text, "\n * effort:");
    size_t actuators = 0;
    for (size_t j = 0; j < description->input_count; j++) {
        if (!is_actuator(controller, j))
            continue;
        text_format(text, " %s", description->inputs[j].label.name);
        actuators++;
    }
    text_format(text,
                " */\n#include <math.h>\n\n#define PENDULA_RATE ((double)%s)\n"
                "enum { PENDULA_MEASURED = %zu, PENDULA_ACTUATORS = %zu };\n"
                "enum { STATES = %zu, INPUTS = %zu };\n\n",
                number_text(controller->rate).text, count_measured(controller), actuators,
                description->variable_count, description->input_count);
    text_format(text, INTERFACE, controller->filter.sensor_count ? FILTER_MEMORY : "");
}

static void write_array(Text *text, const char *name, const char *comment, const double *values,
                        size_t count)
{
    text_format(text, "/* %s */\nstatic const double %s[] = {", comment, name);
    for (size_t i = 0; i < count; i++) {
        const NumberText number = number_text(values[i]);
        text_append(text, i % NUMBERS_IN_A_LINE ? ", " : i ? ",\n    " : "\n    ");
        if (isinf(values[i]))
            text_append(text, values[i] < 0 ? "-INFINITY" : "INFINITY");
        else
            text_format(text, "%s%s", number.text, strpbrk(number.text, ".e") ? "" : ".0");
    }
    text_append(text, "};\n");
}

static void write_regulator(Export *export)
{
    const Controller *controller = export->controller;
    const size_t size = controller->shape.state_size, inputs = controller->shape.input_count;
    Text *text = export->text;
    double *turns = ARENA_NEW(&export->arena, double, size);
    if (!turns)
        return;
    for (size_t i = 0; i < size; i++)
        turns[i] = export->description->variables[i].is_angle ? 2 * NUMBER_PI : 0;
    write_array(text, "goal", "effort = steady - gain (state - goal)", controller->goal, size);
    write_array(text, "drift", "How fast the goal moves", controller->drift, size);
    write_array(text, "turn", "The errors of angles are wrapped", turns, size);
    write_array(text, "steady", "For each of the model's inputs", controller->steady, inputs);
    write_array(text, "gain", "A row for each input", controller->gain, inputs * size);
    write_array(text, "low", "The least effort", controller->low, inputs);
    write_array(text, "high", "The most", controller->high, inputs);
    text_append(text, "/* The inputs that it drives */\nstatic const int actuator[] = {");
    for (size_t j = 0, count = 0; j < inputs; j++)
        if (is_actuator(controller, j))
            text_format(text, "%s%zu", count++ ? ", " : "", j);
    text_append(text, "};\n\n");
}

/* A function of the time, the state and the efforts. */
static bool write_function(Export *export, const char *name, const Expr *results,
                           const StandaloneGroup *outputs, size_t output_count, Error *error)
{
    const Description *description = export->description;
    const System *system = export->equations.system;
    const size_t size = system->size, count = 1 + size + description->input_count;
    Expr *symbols = ARENA_NEW(&export->arena, Expr, count);
    const char **names = ARENA_NEW(&export->arena, const char *, count);
    if (!results || export->arena.failed)
        return error_no_memory(error);
    for (size_t i = 0; i < count; i++) {
        symbols[i] = system->arguments[i <= size ? i : system->at.inputs + i - size - 1];
        names[i] = i == 0      ? "t"
                   : i <= size ? description->variables[i - 1].label.name
                               : description->inputs[i - size - 1].label.name;
    }
    const StandaloneGroup inputs[] = {
        {"t", 1, true}, {"state", size, false}, {"effort", description->input_count, false}};
    const KernelSpec spec = {system->graph, symbols, count, results,
                             outputs[0].count + (output_count > 1 ? outputs[1].count : 0)};
    const StandaloneNames standalone = {.function = name,
                                        .argument_names = names,
                                        .inputs = inputs,
                                        .input_count = 3,
                                        .outputs = outputs,
                                        .output_count = output_count,
                                        .is_defined = export->is_defined};
    if (!graph_check(system->graph, error) ||
        !standalone_write(export->text, &spec, &standalone, error))
        return false;
    text_append(export->text, "\n");
    return true;
}

static bool write_filter(Export *export, const Setup *setup, Error *error)
{
    const KalmanFilter *filter = &export->controller->filter;
    Equations *equations = &export->equations;
    Text *text = export->text;
    if (!belief_build(equations, setup, error))
        return false;
    const System *system = equations->system;
    const size_t size = system->size, count = filter->sensor_count;
    const Expr *rates = belief_with_jacobian(equations, system->rates, size, size);
    const Expr *sensed = belief_with_jacobian(equations, system->sensed, count, size);
    double *periods = ARENA_NEW(&export->arena, double, count);
    if (!rates || !periods)
        return error_no_memory(error);
    for (size_t k = 0; k < count; k++)
        periods[k] = belief_sensor_period(equations, k);
    text_format(text, "enum { PREDICTION_STEPS = %zu, FIRST_PASSES = %d };\n", filter->steps,
                OBSERVER_FIRST_PASSES);
    write_array(text, "guess", "The estimate before the first readings", filter->guess, size);
    write_array(text, "doubt", "Its variances", filter->doubt, size);
    write_array(text, "process", "The variances that a second adds", filter->process, size);
    write_array(text, "variance", "Of each sensor", filter->variance, count);
    write_array(text, "period", "After which its readings repeat, or 0", periods, count);
    text_append(text, "\n");
    const StandaloneGroup rate = {"rate", size, false}, slopes = {"slopes", size * size, false};
    const StandaloneGroup sensors[] = {{"expected", count, false}, {"slopes", count * size, false}};
    if (!write_function(export, "model_rates", rates, &rate, 1, error) ||
        !write_function(export, "model_slopes", rates + size, &slopes, 1, error) ||
        !write_function(export, "model_sensors", sensed, sensors, 2, error))
        return false;
    text_append(text, PREDICTION);
    text_append(text, CORRECTION);
    return true;
}

static void write_balancing(const Export *export, const char *state)
{
    const Description *description = export->description;
    Text calls = {0};
    for (size_t k = 0; k < description->orientation_count; k++) {
        const size_t first = description->orientations[k].coordinate;
        text_format(&calls, "    take_nearer(state, %zu, %zu, error);\n", first,
                    description->coordinate_count + first);
    }
    if (description->orientation_count)
        text_append(export->text, NEARER_QUATERNION);
    text_format(export->text, BALANCING, state, text_string(&calls));
    export->text->failed |= calls.failed;
    text_free(&calls);
}

static void write_main(const Export *export)
{
    Text *text = export->text;
    text_append(text, "static const char *const names[] = {");
    for (size_t k = 0; k < count_measured(export->controller); k++) {
        text_append(text, k ? ", \"" : "\"");
        for (const unsigned char *at = (const unsigned char *)name_measured(export, k); *at; at++)
            text_format(text, *at <= '~' ? "%c" : "\\%03o", *at);
        text_append(text, "\"");
    }
    text_append(text, "};\n\n");
    text_append(text, MAIN);
}

bool c_controller_write(Text *text, const Controller *controller, const Setup *setup, Error *error)
{
    Export export = {
        .text = text, .controller = controller, .description = &setup->model->description};
    const bool has_filter = controller->filter.sensor_count > 0;
    write_heading(&export);
    write_regulator(&export);
    bool good = !has_filter || write_filter(&export, setup, error);
    write_balancing(&export, has_filter ? "observe(c, t, measured)" : "measured");
    write_main(&export);
    good = good && (!(export.arena.failed || text->failed) || error_no_memory(error));
    equations_free(&export.equations);
    arena_free(&export.arena);
    return good;
}
