#include "plan/search.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "base/threads.h"
#include "plan/guess.h"

enum {
    ROUND = 8,
    MIN_SEGMENTS = 24,
    MAX_SEGMENTS = 400,
    STARTS_A_DISCOVERY = 8,
    STARTS_IN_VAIN = 64,
    HURRIED_STARTS = 2 * ROUND,
    MAX_SEEN = 64
};

/* In iterations, times segments, times the square of a point's width: about six seconds' worth. */
#define MAX_WORK 5e7

/* A segment spans this many radians of the fastest swing. */
#define COARSE_PHASE 0.5
/* A motion that lasts more radians than this has more ways to swing, in proportion. */
#define USUAL_PHASE 15.0
/* Costs closer than this share belong to one minimum, as do coordinates closer than this size. */
#define SAME_COST 1e-3
#define SAME_SHAPE 0.4
/* A start is given up once it is dearer than the best by this share. */
#define HOPELESS 0.2
/* The prices at which a start may set out. A lower one forgets more of the guess. */
#define MIN_PRICE 10.0
#define MAX_PRICE 1000.0
#define GUESSED_PRICE 1e3
/* The share of the starts that vary a known minimum grows from the first of these to the second. */
#define FIRST_VARIED_SHARE 0.25
#define LAST_VARIED_SHARE 0.9

/* A coarse mesh flatters motions that are too quick for it, so whatever might be worth keeping is
 * solved again on one twice as fine, and judged there. */
typedef enum { LEVEL_COARSE, LEVEL_FINE, LEVELS } Level;

typedef struct {
    Trajectory trajectories[LEVELS];
    double price;
    Relaxed results[LEVELS];
    bool is_promising; /* so it goes on to the fine mesh */
} Start;

typedef struct PlanSearch PlanSearch;

typedef struct {
    PlanSearch *search;
    Evaluator evaluator;
    Relaxation *solvers[LEVELS];
    pthread_t thread;
} Searcher;

struct PlanSearch {
    Arena *arena;
    Transfer *transfer;
    Findings *findings;
    Transcription programs[LEVELS];
    Level level;
    Searcher searchers[ROUND];
    size_t searcher_count;
    Start starts[ROUND];
    size_t start_count;
    atomic_size_t next;
    double max_cost;
    double work;
    size_t discoveries;
    double seen[MAX_SEEN]; /* the latest costs on the coarse mesh */
    size_t seen_count;
};

static bool take_start(Searcher *searcher)
{
    PlanSearch *search = searcher->search;
    const size_t index = atomic_fetch_add(&search->next, 1);
    if (index >= search->start_count)
        return false;
    Start *start = &search->starts[index];
    const Level level = search->level;
    if (level == LEVEL_COARSE || start->is_promising)
        start->results[level] = relaxation_solve(
            searcher->solvers[level], start->trajectories[level].points,
            level == LEVEL_COARSE ? start->price : REFINING_PRICE, search->max_cost);
    return true;
}

static void *help(void *searcher)
{
    while (take_start(searcher))
        continue;
    return NULL;
}

/* The share of the effort that has been spent. Minima come of how the angles swing and whirl, and
 * each that ranks among the best shows that there may be more, so both earn further starts. */
static double progress(const PlanSearch *search)
{
    const size_t discoveries = search->discoveries, angles = transfer_angle_count(search->transfer);
    const double length =
        fmax(1, search->transfer->duration * search->transfer->scales.swing_rate / USUAL_PHASE);
    const double starts = discoveries ? length * (double)(ROUND * angles * angles) +
                                            (double)(STARTS_A_DISCOVERY * discoveries)
                                      : STARTS_IN_VAIN;
    return fmin(fmax((double)search->findings->tried / starts, search->work / MAX_WORK), 1);
}

/* A thread that cannot be had leaves its starts to the others. */
static bool run_level(PlanSearch *search, Level level, Error *error)
{
    search->level = level;
    Searcher *searchers = search->searchers;
    atomic_store(&search->next, 0);
    size_t running = 1;
    while (running < search->searcher_count &&
           thread_start(&searchers[running].thread, help, &searchers[running]))
        running++;
    bool goes_on = true;
    while (goes_on && take_start(&searchers[0]))
        goes_on = plan_report(search->transfer->request, SEARCH_SHARE * progress(search), error);
    atomic_store(&search->next, ROUND);
    while (--running > 0)
        pthread_join(searchers[running].thread, NULL);
    return goes_on;
}

static void draw_start(PlanSearch *search, size_t number, Start *start)
{
    const Findings *findings = search->findings;
    Trajectory *guess = &start->trajectories[LEVEL_COARSE];
    uint64_t seed = number;
    start->price = MIN_PRICE * pow(MAX_PRICE / MIN_PRICE, guess_draw(&seed));
    const double varied =
        FIRST_VARIED_SHARE + progress(search) * (LAST_VARIED_SHARE - FIRST_VARIED_SHARE);
    if (findings->minimum_count && guess_draw(&seed) < varied) {
        const double rank = pow(guess_draw(&seed), 2) * (double)findings->minimum_count;
        guess_vary(search->transfer, &seed, &findings->minima[(size_t)rank].trajectory, guess);
        return;
    }
    guess_directly(search->transfer, guess);
    if (number > 0)
        guess_add_swings(search->transfer, &seed, guess);
}

/* Mirror images have the same cost, and rough solutions of one minimum have the same shape. */
static bool is_same_minimum(const Transfer *transfer, const Trajectory *a, const Trajectory *b)
{
    const size_t width = transfer->dynamics.width, count = transfer->description->coordinate_count;
    double distance = 0;
    for (size_t p = 0; p < trajectory_point_count(a); p++)
        for (size_t i = 0; i < count; i++)
            distance = fmax(distance, fabs(a->points[p * width + i] - b->points[p * width + i]) /
                                          transfer->scales.entries[i]);
    return distance < SAME_SHAPE || fabs(a->cost - b->cost) <= SAME_COST * fabs(a->cost);
}

static bool keep_minimum(PlanSearch *search, Start *start, Error *error)
{
    Findings *findings = search->findings;
    Minimum *minima = findings->minima;
    Trajectory *found = &start->trajectories[LEVEL_FINE];
    trajectory_update(found, search->transfer);
    found->cost = start->results[LEVEL_FINE].cost;
    size_t place = 0;
    while (place < findings->minimum_count &&
           !is_same_minimum(search->transfer, &minima[place].trajectory, found))
        place++;
    const bool is_new = place == findings->minimum_count;
    if (place == MAX_MINIMA)
        place--;
    if (place == findings->minimum_count)
        findings->minimum_count++;
    else if (minima[place].trajectory.cost <= found->cost)
        return true;
    search->discoveries += is_new;
    for (; place > 0 && minima[place - 1].trajectory.cost > found->cost; place--)
        minima[place] = minima[place - 1];
    minima[place].doubt = fabs(found->cost - start->results[LEVEL_COARSE].cost) / 2;
    return trajectory_copy(search->arena, search->transfer, found, &minima[place].trajectory,
                           error);
}

static bool take_result(PlanSearch *search, Start *start, Error *error)
{
    Findings *findings = search->findings;
    const Level level = start->is_promising ? LEVEL_FINE : LEVEL_COARSE;
    const Relaxed *result = &start->results[level];
    const size_t width = search->transfer->dynamics.width;
    findings->tried++;
    findings->solved += result->kind == RELAXED_SOLVED;
    findings->stuck += result->kind == RELAXED_STUCK;
    for (Level k = 0; k <= level; k++)
        search->work += (double)(start->results[k].iterations * start->trajectories[k].segments *
                                 width * width);
    if (result->kind == RELAXED_SOLVED)
        return !start->is_promising || keep_minimum(search, start, error);
    if (!(result->violation < findings->miss.violation))
        return true;
    findings->miss = *result;
    trajectory_update(&start->trajectories[level], search->transfer);
    return trajectory_copy(search->arena, search->transfer, &start->trajectories[level],
                           &findings->nearest_miss, error);
}

/* Notes the cost too. */
static bool is_new_on_coarse_mesh(PlanSearch *search, double cost)
{
    const size_t count = search->seen_count < MAX_SEEN ? search->seen_count : MAX_SEEN;
    for (size_t k = 0; k < count; k++)
        if (fabs(search->seen[k] - cost) <= SAME_COST * fabs(cost))
            return false;
    search->seen[search->seen_count++ % MAX_SEEN] = cost;
    return true;
}

static void move_to_fine_mesh(PlanSearch *search, Start *start)
{
    Transfer *transfer = search->transfer;
    const Relaxed *result = &start->results[LEVEL_COARSE];
    start->is_promising =
        result->kind == RELAXED_SOLVED && is_new_on_coarse_mesh(search, result->cost);
    if (!start->is_promising)
        return;
    trajectory_update(&start->trajectories[LEVEL_COARSE], transfer);
    trajectory_sample(&start->trajectories[LEVEL_COARSE], transfer,
                      &start->trajectories[LEVEL_FINE]);
}

static bool search_round(PlanSearch *search, Error *error)
{
    const Findings *findings = search->findings;
    const double best = findings->minimum_count ? findings->minima[0].trajectory.cost : INFINITY;
    search->max_cost = best + HOPELESS * fabs(best);
    if (!run_level(search, LEVEL_COARSE, error))
        return false;
    for (size_t k = 0; k < search->start_count; k++)
        move_to_fine_mesh(search, &search->starts[k]);
    bool good = run_level(search, LEVEL_FINE, error);
    for (size_t k = 0; good && k < search->start_count; k++)
        good = take_result(search, &search->starts[k], error);
    return good;
}

/* A duration that is free is taken to be on the long side. */
static size_t count_segments(const Transfer *transfer)
{
    const double duration = sqrt(transfer->duration * transfer->request->longest);
    const double needed = duration * transfer->scales.swing_rate / COARSE_PHASE;
    return (size_t)fmin(fmax(ceil(needed), MIN_SEGMENTS), MAX_SEGMENTS);
}

static bool prepare(PlanSearch *search, Arena *scratch, Error *error)
{
    const Transfer *transfer = search->transfer;
    for (size_t k = 0; k < search->start_count; k++) {
        Trajectory *meshes = search->starts[k].trajectories;
        if (!trajectory_create(scratch, transfer, count_segments(transfer), &meshes[LEVEL_COARSE],
                               error) ||
            !trajectory_split(scratch, transfer, &meshes[LEVEL_COARSE], NULL, &meshes[LEVEL_FINE],
                              error))
            return false;
    }
    for (Level level = 0; level < LEVELS; level++)
        if (!transcription_build(scratch, transfer, &search->starts[0].trajectories[level],
                                 &search->programs[level], error))
            return false;
    do {
        Searcher *searcher = &search->searchers[search->searcher_count++];
        searcher->search = search;
        if (!evaluator_create(&searcher->evaluator, &transfer->dynamics, error))
            return false;
        for (Level level = 0; level < LEVELS; level++)
            searcher->solvers[level] =
                relaxation_create(scratch, &search->programs[level], &searcher->evaluator);
    } while (search->searcher_count < search->start_count &&
             search->searcher_count < transfer->request->threads);
    return !scratch->failed || error_no_memory(error);
}

static bool search_from_guess(PlanSearch *search, const Dataset *guess, Error *error)
{
    search->starts[0].price = GUESSED_PRICE;
    return guess_read(search->arena, search->transfer, guess,
                      &search->starts[0].trajectories[LEVEL_COARSE], error) &&
           search_round(search, error);
}

static bool search_widely(PlanSearch *search, Error *error)
{
    const bool is_hurried = search->transfer->request->is_hurried;
    while (progress(search) < 1 && !(is_hurried && search->findings->tried >= HURRIED_STARTS)) {
        for (size_t k = 0; k < ROUND; k++)
            draw_start(search, search->findings->tried + k, &search->starts[k]);
        if (!search_round(search, error))
            return false;
    }
    return true;
}

bool search_minima(Arena *arena, Transfer *transfer, const Dataset *guess, Findings *findings,
                   Error *error)
{
    Arena scratch = {0};
    *findings = (Findings){.miss.violation = INFINITY};
    PlanSearch search = {.arena = arena,
                         .transfer = transfer,
                         .findings = findings,
                         .start_count = guess ? 1 : ROUND};
    const bool good =
        prepare(&search, &scratch, error) &&
        (guess ? search_from_guess(&search, guess, error) : search_widely(&search, error));
    for (size_t k = 0; k < search.searcher_count; k++)
        evaluator_free(&search.searchers[k].evaluator);
    arena_free(&scratch);
    return good;
}
