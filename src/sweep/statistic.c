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

const char *const statistic_names[STATISTIC_KIND_COUNT] = {"max", "min", "mean", "rms"};

typedef struct {
    double times[NODES];
    double values[MAX_STATISTICS][NODES];
} Panel;

bool statistic_parse(const Model *model, const char *text, Statistic *statistic, Error *error)
{
    text += strspn(text, " ");
    size_t length = strcspn(text, ":");
    for (size_t i = 0; text[length] && i < STATISTIC_KIND_COUNT; i++) {
        if (strlen(statistic_names[i]) == length && !strncmp(statistic_names[i], text, length)) {
            statistic->kind = (StatisticKind)i;
            return column_find(model, text + length + 1, &statistic->column, error);
        }
    }
    return error_set(error, ERROR_INPUT,
                     "write max, min, mean or rms, a colon and a column, as in max:%s",
                     model->description.variables[0].label.name);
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
    for (size_t i = 0; i < count; i++)
        tally->totals[i] = statistic_is_extreme(&statistics[i]) ? -INFINITY : 0;
}

static bool read_measures(const Tally *tally, const Piece *piece, double time, double *values,
                          Error *error)
{
    if (!piece->read_row(piece->context, time, piece->row, error))
        return false;
    for (size_t i = 0; i < tally->count; i++)
        values[i] = measure(&tally->statistics[i], piece->row);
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

static bool is_resolved(const Tally *tally, const Panel *panel)
{
    for (size_t i = 0; i < tally->count; i++) {
        const double *values = panel->values[i];
        double size = fabs(values[0]) + fabs(values[NODES / 2]) + fabs(values[NODES - 1]);
        if (fabs(weigh(lobatto_weights, values) - weigh(simpson_weights, values)) >
            AGREEMENT * size + AGREEMENT_FLOOR)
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

/* Golden-section search. It keeps only values that it has read, so no kink or jump misleads it. */
static bool climb(Tally *tally, size_t i, const Piece *piece, double near, double far, Error *error)
{
    const double golden = 0.6180339887498949;
    double best_time = far + golden * (near - far), best;
    if (!probe(tally, i, piece, best_time, &best, error))
        return false;
    for (int step = 0; step < GOLDEN_STEPS; step++) {
        double time = near + golden * (far - near), value;
        if (!probe(tally, i, piece, time, &value, error))
            return false;
        if (value > best) {
            near = best_time;
            best_time = time;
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
        if (!probe(tally, i, piece, times[top] + 1e-5 * inward, &inside, error))
            return false;
        if (inside <= values[top])
            return true;
    }
    return climb(tally, i, piece, before, after, error);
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
        for (size_t i = 0; i < tally->count; i++) {
            if (!statistic_is_extreme(&tally->statistics[i]))
                tally->totals[i] += (to - from) * weigh(lobatto_weights, panel.values[i]);
            else if (!add_extreme(tally, i, piece, &panel, error))
                return false;
        }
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
