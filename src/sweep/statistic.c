#include "sweep/statistic.h"

#include <math.h>
#include <string.h>

#include "sim/columns.h"

/* A panel is sampled at the five nodes of Lobatto's rule, which is exact to degree 7. Its ends and
 * middle also give Simpson's rule, and a panel on which the two disagree is halved. */
enum { NODES = 5, MAX_HALVINGS = 48, GOLDEN_STEPS = 40 };

static const double lobatto_nodes[NODES] = {0, 0.17267316464601143, 0.5, 0.82732683535398857, 1};
static const double lobatto_weights[NODES] = {9.0 / 180, 49.0 / 180, 64.0 / 180, 49.0 / 180,
                                              9.0 / 180};
static const double simpson_weights[NODES] = {1.0 / 6, 0, 4.0 / 6, 0, 1.0 / 6};

/* When Simpson's rule is this good, Lobatto's is good to about its square. The floor keeps a column
 * of mere rounding errors from being halved. */
static const double AGREEMENT = 1e-5, AGREEMENT_FLOOR = 1e-13;

static const double LIMIT_OFFSET = 1e-3; /* of a stretch */
static const double EDGE_OFFSET = 1e-5;  /* of the way to the next node, to find the slope */

const char *const statistic_names[STATISTIC_KIND_COUNT] = {"max", "min",    "mean",
                                                           "rms", "period", "lyapunov"};

typedef struct {
    double times[NODES];
    double values[MAX_STATISTICS][NODES];
} Panel;

bool statistic_parse(const Model *model, const char *text, Statistic *statistic, Error *error)
{
    text += strspn(text, " ");
    size_t length = strcspn(text, ":");
    *statistic = (Statistic){.kind = STATISTIC_LYAPUNOV};
    if (!strcmp(text, statistic_names[STATISTIC_LYAPUNOV]))
        return true;
    for (size_t i = 0; text[length] && i < STATISTIC_LYAPUNOV; i++) {
        if (strlen(statistic_names[i]) == length && !strncmp(statistic_names[i], text, length)) {
            statistic->kind = (StatisticKind)i;
            return column_find(model, text + length + 1, &statistic->column, error);
        }
    }
    return error_set(error, ERROR_INPUT,
                     "write period, max, min, mean or rms, a colon and a column, as in max:%s; "
                     "or lyapunov alone",
                     model->description.variables[0].label.name);
}

Label statistic_label(const Model *model, const Statistic *statistic, Arena *arena)
{
    const char *kind = statistic_names[statistic->kind];
    if (statistic->kind == STATISTIC_LYAPUNOV)
        return (Label){.name = kind, .unit = "1/s"};
    const Label column = column_label(model, statistic->column);
    return (Label){.name = arena_format(arena, "%s_%s", kind, column.name),
                   .unit = statistic->kind == STATISTIC_PERIOD ? "s" : column.unit};
}

bool statistic_is_total(const Statistic *statistic)
{
    return statistic->kind <= STATISTIC_RMS;
}

bool statistic_is_extreme(const Statistic *statistic)
{
    return statistic->kind == STATISTIC_MAX || statistic->kind == STATISTIC_MIN;
}

/* What a statistic takes the greatest of, or integrates. */
static double measure(const Statistic *statistic, const double *row)
{
    double value = row[statistic->column];
    return statistic->kind == STATISTIC_MIN   ? -value
           : statistic->kind == STATISTIC_RMS ? value * value
                                              : value;
}

void tally_start(Tally *tally, const Statistic *statistics, size_t count)
{
    tally->statistics = statistics;
    tally->count = count;
    tally->swings = NULL;
    tally->of_sine = false;
    for (size_t i = 0; i < count; i++)
        tally->totals[i] = statistic_is_extreme(&statistics[i]) ? -INFINITY : 0;
}

static bool read_measures(const Tally *tally, const Piece *piece, double time, double *values,
                          Error *error)
{
    if (!piece->read_row(piece->context, time, piece->row, error))
        return false;
    for (size_t i = 0; i < tally->count; i++) {
        const double value = measure(&tally->statistics[i], piece->row);
        values[i] = tally->of_sine ? sin(value) : value;
    }
    return true;
}

/* The limits at a time when a column has no value, as sin(t)/t has none at 0. They are extrapolated
 * from 1, 2 and 4 offsets away. False unless the gap is an instant, and the values draw together
 * towards it, which those beside a pole do not. */
static bool read_limits(const Tally *tally, const Piece *piece, double time, double offset,
                        double *limits)
{
    const double instant = 1e-3, contraction = 0.75;
    double near[MAX_STATISTICS], middle[MAX_STATISTICS], far[MAX_STATISTICS];
    Error ignored;
    if (!read_measures(tally, piece, time + instant * offset, near, &ignored) ||
        !read_measures(tally, piece, time + offset, near, &ignored) ||
        !read_measures(tally, piece, time + 2 * offset, middle, &ignored) ||
        !read_measures(tally, piece, time + 4 * offset, far, &ignored))
        return false;
    for (size_t i = 0; i < tally->count; i++) {
        if (fabs(near[i] - middle[i]) >
            contraction * fabs(middle[i] - far[i]) + AGREEMENT * fabs(near[i]))
            return false;
        limits[i] = (8 * near[i] - 6 * middle[i] + far[i]) / 3;
    }
    return true;
}

/* The measures at a time within a stretch, or else their limits there. */
static bool read_instant(const Tally *tally, const Piece *piece, double time, double from,
                         double to, double *values, Error *error)
{
    const double offset = LIMIT_OFFSET * (time - from < to - time ? to - from : from - to);
    return read_measures(tally, piece, time, values, error) ||
           read_limits(tally, piece, time, offset, values);
}

static bool sample(const Tally *tally, const Piece *piece, double from, double to, Panel *panel,
                   Error *error)
{
    for (size_t node = 0; node < NODES; node++) {
        double time = node == NODES - 1 ? to : from + lobatto_nodes[node] * (to - from);
        double values[MAX_STATISTICS];
        if (!read_instant(tally, piece, time, from, to, values, error))
            return false;
        panel->times[node] = time;
        for (size_t i = 0; i < tally->count; i++)
            panel->values[i][node] = values[i];
    }
    return true;
}

static double weigh(const double weights[NODES], const double values[NODES])
{
    double sum = 0;
    for (size_t node = 0; node < NODES; node++)
        sum += weights[node] * values[node];
    return sum;
}

/* A period must not depend on an offset, so its panels are judged by their change. */
static double allowance(const Tally *tally, const double values[NODES])
{
    const double first = values[0], middle = values[NODES / 2], last = values[NODES - 1];
    const double size = fabs(first) + fabs(middle) + fabs(last);
    if (tally->swings)
        return AGREEMENT * (fabs(middle - first) + fabs(last - middle)) + AGREEMENT_FLOOR * size;
    return AGREEMENT * size + AGREEMENT_FLOOR;
}

static bool is_resolved(const Tally *tally, const Panel *panel)
{
    for (size_t i = 0; i < tally->count; i++) {
        const double *values = panel->values[i];
        if (fabs(weigh(lobatto_weights, values) - weigh(simpson_weights, values)) >
            allowance(tally, values))
            return false;
    }
    return true;
}

/* Reads one statistic's measure, and keeps it if it is a record. */
static bool probe(Tally *tally, size_t i, const Piece *piece, double time, double *value,
                  Error *error)
{
    double values[MAX_STATISTICS];
    if (!read_instant(tally, piece, time, piece->from, piece->to, values, error))
        return false;
    *value = values[i];
    tally->totals[i] = fmax(tally->totals[i], *value);
    return true;
}

/* Golden-section search for a peak, or with a `sign` of -1 a trough. It keeps only values that it
 * has read, so no kink or jump misleads it. */
static bool climb(Tally *tally, size_t i, const Piece *piece, double sign, double near, double far,
                  double *best_time, Error *error)
{
    const double golden = 0.6180339887498949;
    double best;
    *best_time = far + golden * (near - far);
    if (!probe(tally, i, piece, *best_time, &best, error))
        return false;
    for (int step = 0; step < GOLDEN_STEPS; step++) {
        double time = near + golden * (far - near), value;
        if (!probe(tally, i, piece, time, &value, error))
            return false;
        if (sign * value > sign * best) {
            near = *best_time;
            *best_time = time;
            best = value;
        } else {
            far = near;
            near = time;
        }
    }
    return true;
}

static bool add_extreme(Tally *tally, size_t i, const Piece *piece, const Panel *panel,
                        Error *error)
{
    const double *values = panel->values[i], *times = panel->times;
    size_t top = 0;
    double least = values[0];
    for (size_t node = 1; node < NODES; node++) {
        top = values[node] > values[top] ? node : top;
        least = fmin(least, values[node]);
    }
    tally->totals[i] = fmax(tally->totals[i], values[top]);
    if (values[top] + (values[top] - least) <= tally->totals[i])
        return true;

    double before = times[top ? top - 1 : 0], after = times[top < NODES - 1 ? top + 1 : top];
    if (top == 0 || top == NODES - 1) {
        /* Most such panels only climb to their edge. */
        double inward = top ? before - after : after - before, inside;
        if (!probe(tally, i, piece, times[top] + EDGE_OFFSET * inward, &inside, error))
            return false;
        if (inside <= values[top])
            return true;
    }
    double peak;
    return climb(tally, i, piece, 1, before, after, &peak, error);
}

static void add_stretch(SwingRecord *swings, const Panel *panel)
{
    const double *values = panel->values[0];
    swings_add(swings, panel->times[NODES - 1], values[NODES - 1], weigh(lobatto_weights, values));
}

/* The panel is cut at each turning point that its nodes, and the slopes at its ends, reveal. */
static bool add_turns(Tally *tally, const Piece *piece, const Panel *panel, Error *error)
{
    const double *at = panel->times, *nodes = panel->values[0];
    const double inward = EDGE_OFFSET * (at[1] - at[0]);
    const double times[] = {at[0], at[0] + inward, at[1], at[2], at[3], at[4] - inward, at[4]};
    double values[] = {nodes[0], 0, nodes[1], nodes[2], nodes[3], 0, nodes[4]};
    if (!probe(tally, 0, piece, times[1], &values[1], error) ||
        !probe(tally, 0, piece, times[NODES], &values[NODES], error))
        return false;
    swings_add(tally->swings, at[0], nodes[0], nodes[0]);
    double from = at[0];
    Panel part = *panel;
    for (size_t k = 1; k <= NODES; k++) {
        const double sign = values[k] > values[k - 1] ? 1 : -1;
        if (values[k] == values[k - 1] || sign * values[k + 1] > sign * values[k])
            continue;
        double turn;
        if (!climb(tally, 0, piece, sign, fmax(times[k - 1], from), times[k + 1], &turn, error) ||
            !sample(tally, piece, from, turn, &part, error))
            return false;
        add_stretch(tally->swings, &part);
        from = turn;
    }
    if (from > at[0] && !sample(tally, piece, from, at[4], &part, error))
        return false;
    add_stretch(tally->swings, &part);
    return true;
}

static bool add_totals(Tally *tally, const Piece *piece, const Panel *panel, Error *error)
{
    const double length = panel->times[NODES - 1] - panel->times[0];
    for (size_t i = 0; i < tally->count; i++) {
        if (!statistic_is_extreme(&tally->statistics[i]))
            tally->totals[i] += length * weigh(lobatto_weights, panel->values[i]);
        else if (!add_extreme(tally, i, piece, panel, error))
            return false;
    }
    return true;
}

static bool add_panel(Tally *tally, const Piece *piece, double from, double to, Error *error)
{
    double ends[MAX_HALVINGS + 1] = {to};
    size_t waiting = 1, halvings = 0;
    while (waiting) {
        Panel panel;
        to = ends[waiting - 1];
        if (!sample(tally, piece, from, to, &panel, error))
            return false;
        /* The depth is capped too, so that one jump cannot spend all the halvings. */
        if (halvings < MAX_HALVINGS && waiting < MAX_HALVINGS / 2 && !is_resolved(tally, &panel)) {
            ends[waiting++] = panel.times[NODES / 2];
            halvings++;
            continue;
        }
        if (!(tally->swings ? add_turns : add_totals)(tally, piece, &panel, error))
            return false;
        from = to;
        waiting--;
    }
    return true;
}

bool tally_add(Tally *tally, const Piece *piece, double spacing, Error *error)
{
    double longest = (NODES - 1) * spacing;
    for (double from = piece->from; from < piece->to;) {
        double to = fmin(from + longest, piece->to);
        to = to > from ? to : piece->to;
        if (!add_panel(tally, piece, from, to, error))
            return false;
        from = to;
    }
    return true;
}

bool tally_swings(SwingRecord *swings, size_t column, bool of_sine, const Piece *piece,
                  double spacing, Error *error)
{
    const Statistic period = {STATISTIC_PERIOD, column};
    Tally tally = {.statistics = &period, .count = 1, .swings = swings, .of_sine = of_sine};
    return tally_add(&tally, piece, spacing, error);
}

void tally_finish(const Tally *tally, double duration, const double *last_row, double *values)
{
    for (size_t i = 0; i < tally->count; i++) {
        const Statistic *statistic = &tally->statistics[i];
        double value = measure(statistic, last_row);
        if (statistic_is_extreme(statistic))
            value = fmax(value, tally->totals[i]);
        else if (duration > 0)
            value = tally->totals[i] / duration;
        value = statistic->kind == STATISTIC_MIN   ? -value
                : statistic->kind == STATISTIC_RMS ? sqrt(fmax(value, 0))
                                                   : value;
        values[i] = duration >= 0 ? value : NAN;
    }
}
