#include "plan/search.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>

#include "base/array.h"
#include "base/threads.h"
#include "plan/guess.h"

/* Of a round's new guesses, those that lead to good minima are mostly in the cheaper half after a
 * few iterations, so the rest are dropped. Variations are not ranked like that, since the cheapest
 * would be those that fall back to their parents. */
enum { NEW_STARTS = 16, VARIED_STARTS = 8, SKETCH_ITERATIONS = 12, MAX_FINE_STARTS = 3 };
static const size_t kept_after_sketch[] = {9, 5};

enum { ROUNDS_IN_VAIN = 8, HURRIED_ROUNDS = 2, MAX_SEARCHERS = 8, MAX_SEEN = 256 };

/* In iterations, times segments, times the square of a point's width: about four seconds' worth. */
#define MAX_WORK 8e7

/* A coarse segment spans this many radians of the fastest swing, unless the whole motion has fewer
 * or more radians than these. */
#define COARSE_PHASE 0.5
#define MIN_PHASE 12.0
#define MAX_PHASE 200.0
/* A motion that lasts more radians than this has more ways to swing, in proportion. */
#define USUAL_PHASE 15.0
/* Costs closer than this share belong to one minimum, as do coordinates closer than this size. */
#define SAME_COST 1e-3
#define SAME_SHAPE 0.4
/* A start is given up once it is dearer than the best by this share. */
#define HOPELESS 0.3
/* The prices at which the rounds set out by turns, as shares of one that would hold the best motion
 * known. A lower one forgets more of the guess. */
static const double price_shares[] = {0.015, 0.005, 0.05};
#define RISE_IN_VAIN 2.5
#define GUESSED_PRICE 1e3
/* The share of the rounds that vary a known minimum grows from the first of these to the second. */
#define FIRST_VARIED_SHARE 0.4
#define LAST_VARIED_SHARE 0.9

/* A coarse mesh flatters motions that are too quick for it, so whatever might be worth keeping is
 * solved again on one twice as fine, and judged there. */
typedef enum { LEVEL_COARSE, LEVEL_FINE, LEVELS } Level;

typedef enum { STAGE_SKETCH, STAGE_COARSE, STAGE_FINE } SearchStage;

typedef struct {
    Trajectory trajectories[LEVELS];
    Relaxed result; /* of the latest stage */
    size_t iterations;
    double coarse_cost;
} Start;

typedef struct PlanSearch PlanSearch;

typedef struct {
    PlanSearch *search;
    Evaluator evaluator;
    Merit merits[LEVELS];
    pthread_t thread;
} Searcher;

struct PlanSearch {
    Arena *arena;
    Transfer *transfer;
    Findings *findings;
    Transcription programs[LEVELS];
    Searcher searchers[MAX_SEARCHERS];
    size_t searcher_count;

    Start starts[NEW_STARTS];
    size_t running; /* the starts that have not been dropped come first */
    SearchStage stage;
    atomic_size_t next;
    double price, max_cost;

    size_t rounds, discoveries, whirls;
    double work;
    double varied_rounds_due;
    double seen[MAX_SEEN]; /* the latest costs from which a start has gone on */
    size_t seen_count;
};

static Level level_of(SearchStage stage)
{
    return stage == STAGE_FINE ? LEVEL_FINE : LEVEL_COARSE;
}

static bool take_start(Searcher *searcher)
{
    PlanSearch *search = searcher->search;
    const size_t index = atomic_fetch_add(&search->next, 1);
    if (index >= search->running)
        return false;
    Start *start = &search->starts[index];
    const Level level = level_of(search->stage);
    Merit *merit = &searcher->merits[level];
    double *points = start->trajectories[level].points;
    const double price = level == LEVEL_FINE
                             ? relaxation_holding_price(search->transfer, start->coarse_cost)
                             : search->price;
    start->result = search->stage == STAGE_SKETCH
                        ? relaxation_sketch(merit, points, price, SKETCH_ITERATIONS)
                        : relaxation_solve(merit, points, price, search->max_cost);
    start->iterations = merit->iterations;
    return true;
}

static void *help(void *searcher)
{
    while (take_start(searcher))
        continue;
    return NULL;
}

/* The share of the effort that has been spent. Minima come of how the angles swing and whirl, and
 * each that ranks among the best shows that there may be more, so both earn further rounds. */
static double progress(const PlanSearch *search)
{
    const Transfer *transfer = search->transfer;
    const size_t discoveries = search->discoveries, angles = transfer_angle_count(transfer);
    const double length = fmax(1, transfer->duration * transfer->scales.swing_rate / USUAL_PHASE);
    double rounds =
        discoveries ? length * (double)(angles * angles) + (double)discoveries : ROUNDS_IN_VAIN;
    if (transfer->request->is_hurried)
        rounds = fmin(rounds, HURRIED_ROUNDS);
    return fmin(fmax((double)search->rounds / rounds, search->work / MAX_WORK), 1);
}

/* A thread that cannot be had leaves its starts to the others. */
static bool run_stage(PlanSearch *search, SearchStage stage, Error *error)
{
    search->stage = stage;
    Searcher *searchers = search->searchers;
    atomic_store(&search->next, 0);
    size_t threads = 1;
    while (threads < search->searcher_count && threads < search->running &&
           thread_start(&searchers[threads].thread, help, &searchers[threads]))
        threads++;
    bool goes_on = true;
    while (goes_on && take_start(&searchers[0]))
        goes_on = plan_report(search->transfer->request, SEARCH_SHARE * progress(search), error);
    atomic_store(&search->next, NEW_STARTS);
    while (--threads > 0)
        pthread_join(searchers[threads].thread, NULL);
    const size_t width = search->transfer->dynamics.width;
    const size_t segments = search->programs[level_of(stage)].mesh->segments;
    for (size_t k = 0; k < search->running; k++)
        search->work += (double)(search->starts[k].iterations * segments * width * width);
    return goes_on;
}

static bool has_seen(const PlanSearch *search, double cost)
{
    const size_t count = search->seen_count < MAX_SEEN ? search->seen_count : MAX_SEEN;
    for (size_t k = 0; k < count; k++)
        if (fabs(search->seen[k] - cost) <= SAME_COST * fabs(cost))
            return true;
    return false;
}

static void swap_starts(Start *a, Start *b)
{
    const Start former = *a;
    *a = *b;
    *b = former;
}

/* Keeps the cheapest `most` running, but none at a minimum from which another has gone on. It notes
 * their minima if they are now sure to go on. */
static void select_starts(PlanSearch *search, size_t most, bool go_on)
{
    Start *starts = search->starts;
    size_t kept = 0;
    for (size_t k = 0; k < search->running && kept < most; k++) {
        for (size_t other = k + 1; other < search->running; other++)
            if (starts[other].result.cost < starts[k].result.cost)
                swap_starts(&starts[other], &starts[k]);
        const double cost = starts[k].result.cost;
        const bool is_minimum = starts[k].result.kind == RELAXED_SOLVED;
        if (!isfinite(cost) || (is_minimum && has_seen(search, cost)))
            continue;
        if (go_on && is_minimum)
            search->seen[search->seen_count++ % MAX_SEEN] = cost;
        swap_starts(&starts[k], &starts[kept++]);
    }
    search->running = kept;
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
    found->cost = start->result.cost;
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
    minima[place].doubt = fabs(found->cost - start->coarse_cost) / 2;
    return trajectory_copy(search->arena, search->transfer, found, &minima[place].trajectory,
                           error);
}

static bool note_miss(PlanSearch *search, Start *start, Level level, Error *error)
{
    Findings *findings = search->findings;
    const Relaxed miss = start->result;
    start->result.cost = INFINITY;
    findings->stuck += miss.kind == RELAXED_STUCK;
    if (!(miss.violation < findings->miss.violation))
        return true;
    findings->miss = miss;
    trajectory_update(&start->trajectories[level], search->transfer);
    return trajectory_copy(search->arena, search->transfer, &start->trajectories[level],
                           &findings->nearest_miss, error);
}

static bool solve_starts(PlanSearch *search, Error *error)
{
    Findings *findings = search->findings;
    const double best = findings->minimum_count ? findings->minima[0].trajectory.cost : INFINITY;
    search->max_cost = best + HOPELESS * fabs(best);
    if (!run_stage(search, STAGE_COARSE, error))
        return false;
    for (Start *start = search->starts; start < search->starts + search->running; start++) {
        if (start->result.kind != RELAXED_SOLVED && !note_miss(search, start, LEVEL_COARSE, error))
            return false;
        findings->solved += start->result.kind == RELAXED_SOLVED;
        findings->least_coarse_cost = fmin(findings->least_coarse_cost, start->result.cost);
    }
    select_starts(search, MAX_FINE_STARTS, true);
    for (Start *start = search->starts; start < search->starts + search->running; start++) {
        Trajectory *meshes = start->trajectories;
        start->coarse_cost = start->result.cost;
        trajectory_update(&meshes[LEVEL_COARSE], search->transfer);
        trajectory_sample(&meshes[LEVEL_COARSE], search->transfer, &meshes[LEVEL_FINE]);
    }
    bool good = run_stage(search, STAGE_FINE, error);
    for (Start *start = search->starts; good && start < search->starts + search->running; start++)
        good = start->result.kind == RELAXED_SOLVED ? keep_minimum(search, start, error)
                                                    : note_miss(search, start, LEVEL_FINE, error);
    return good;
}

static bool sketch_new_starts(PlanSearch *search, Error *error)
{
    for (search->running = 0; search->running < NEW_STARTS; search->running++) {
        Trajectory *guess = &search->starts[search->running].trajectories[LEVEL_COARSE];
        uint64_t seed = search->findings->tried++;
        guess_directly(search->transfer, guess);
        if (seed > 0)
            guess_add_swings(search->transfer, &seed, guess);
    }
    for (size_t k = 0; k < ARRAY_LENGTH(kept_after_sketch); k++) {
        if (!run_stage(search, STAGE_SKETCH, error))
            return false;
        select_starts(search, kept_after_sketch[k], k + 1 == ARRAY_LENGTH(kept_after_sketch));
    }
    return true;
}

/* The cheaper a minimum is, the more often it is a parent. */
static void vary_minima(PlanSearch *search)
{
    Findings *findings = search->findings;
    for (search->running = 0; search->running < VARIED_STARTS; search->running++) {
        Trajectory *guess = &search->starts[search->running].trajectories[LEVEL_COARSE];
        uint64_t seed = findings->tried++;
        const double rank = pow(guess_draw(&seed), 2) * (double)findings->minimum_count;
        const Trajectory *parent = &findings->minima[(size_t)rank].trajectory;
        if (search->running % 2 && transfer_angle_count(search->transfer))
            guess_whirl(search->transfer, &seed, parent, search->whirls++, guess);
        else
            guess_vary(search->transfer, &seed, parent, guess);
    }
}

/* While no motion is known, help may have been too cheap for any to be worth making. */
static double choose_price(const PlanSearch *search)
{
    const Findings *findings = search->findings;
    const double share = price_shares[search->rounds % ARRAY_LENGTH(price_shares)];
    if (findings->minimum_count)
        return share *
               relaxation_holding_price(search->transfer, findings->minima[0].trajectory.cost);
    return share * relaxation_holding_price(search->transfer, 0) *
           pow(RISE_IN_VAIN, (double)search->rounds);
}

static bool search_widely(PlanSearch *search, Error *error)
{
    const Findings *findings = search->findings;
    for (; progress(search) < 1; search->rounds++) {
        search->price = choose_price(search);
        if (findings->minimum_count)
            search->varied_rounds_due +=
                FIRST_VARIED_SHARE + progress(search) * (LAST_VARIED_SHARE - FIRST_VARIED_SHARE);
        if (search->varied_rounds_due >= 1) {
            search->varied_rounds_due--;
            vary_minima(search);
        } else if (!sketch_new_starts(search, error)) {
            return false;
        }
        if (!solve_starts(search, error))
            return false;
    }
    return true;
}

static bool search_from_guess(PlanSearch *search, const Dataset *guess, Error *error)
{
    search->price = GUESSED_PRICE;
    search->running = search->findings->tried = 1;
    return guess_read(search->arena, search->transfer, guess,
                      &search->starts[0].trajectories[LEVEL_COARSE], error) &&
           solve_starts(search, error);
}

static bool prepare(PlanSearch *search, double fineness, Arena *scratch, Error *error)
{
    const Transfer *transfer = search->transfer;
    /* A duration that is free is taken to be on the long side. */
    const double duration = sqrt(transfer->duration * transfer->request->longest);
    const double phase = fineness * fmax(duration * transfer->scales.swing_rate, MIN_PHASE);
    const size_t segments = (size_t)ceil(fmin(phase, MAX_PHASE) / COARSE_PHASE);
    for (Start *start = search->starts; start < search->starts + NEW_STARTS; start++) {
        Trajectory *meshes = start->trajectories;
        if (!trajectory_create(scratch, transfer, segments, &meshes[LEVEL_COARSE], error) ||
            !trajectory_split(scratch, transfer, &meshes[LEVEL_COARSE], NULL, 0,
                              &meshes[LEVEL_FINE], error))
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
            searcher->merits[level] =
                merit_create(scratch, &search->programs[level], &searcher->evaluator);
    } while (search->searcher_count < MAX_SEARCHERS &&
             search->searcher_count < transfer->request->threads);
    return !scratch->failed || error_no_memory(error);
}

bool search_minima(Arena *arena, Transfer *transfer, const Dataset *guess, double fineness,
                   Findings *findings, Error *error)
{
    Arena scratch = {0};
    *findings = (Findings){.least_coarse_cost = INFINITY, .miss.violation = INFINITY};
    PlanSearch search = {.arena = arena, .transfer = transfer, .findings = findings};
    const bool good =
        prepare(&search, fineness, &scratch, error) &&
        (guess ? search_from_guess(&search, guess, error) : search_widely(&search, error));
    for (size_t k = 0; k < search.searcher_count; k++)
        evaluator_free(&search.searchers[k].evaluator);
    arena_free(&scratch);
    return good;
}
