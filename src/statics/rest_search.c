#include "statics/rest_search.h"

#include <string.h>

#include "base/array.h"
#include "base/number.h"
#include "base/random.h"
#include "expr/calculus.h"
#include "statics/equilibrium.h"
#include "statics/rest_family.h"

/* A time at which no ordinary drive has a special phase. */
#define SEARCH_TIME 0.7390851332151607
/* Two solutions for one rest that differ by more than this, in its scale, show that it moves. */
#define UNMOVED 1e-9
/* Lengths within this share of each other are taken to have one unit. */
#define ALIKE 0.01
/* A family may run to infinity, where rounding no longer tells it from its neighbours. So once
 * there is one, members this far off, in their scales, are passed over. */
#define FAR_ALONG 1e4
/* The share of the starts that first go downhill, and the cost of that per pair of coordinates. */
#define DESCENDING_SHARE 0.05
#define DESCENT_WORK 2e4
/* Lengths are tried up to this many powers of ten from their scales, which may be mere guesses. */
#define WIDEST_DECADES 24.0

enum {
    MAX_RESTS = 1100,
    MAX_PARTIAL_LIST = 100,
    MAX_MEMBERS = 2 * MAX_RESTS,
    MAX_LATTICE_ANGLES = 10,
    MIN_STARTS = 400,
    STARTS_PER_UNKNOWN = 200,
    PATIENCE = 4, /* the search lasts this many times as long as it took to find the last rest */
    NEAREST_FAMILIES = 3,
    MAX_DESCENDED = 64 /* coordinates; beyond that the way downhill costs more than the search */
};

/* A rest that was found. Those of one family share the number of its first. */
typedef struct {
    double *rest;
    size_t first, dimension;
} Member;

typedef struct {
    RestEquations *equations;
    RestList *list;
    double *low, *high;
    bool has_scale; /* or else the lengths' scale is a guess, until a rest gives one */
    bool has_family;
    Member *members;
    size_t member_count, last_news;
    uint64_t key;
} Search;

static double draw(Search *search)
{
    search->key = random_branch(search->key, 1);
    return random_uniform(search->key);
}

static double draw_between(Search *search, double low, double high)
{
    return low + (high - low) * draw(search);
}

static const double *draw_member(Search *search)
{
    const size_t index = (size_t)(draw(search) * (double)search->member_count);
    return search->member_count ? search->members[index].rest : search->list->origin;
}

static const Orientation *orientation_at(const RestEquations *equations, size_t unknown)
{
    return description_orientation_of(&equations->setup->model->description,
                                      unknown - equations->multipliers);
}

static bool is_length(const RestEquations *equations, size_t unknown)
{
    return unknown >= equations->multipliers && !rest_is_angle(equations, unknown) &&
           !orientation_at(equations, unknown);
}

/* A length with no size of its own takes that of the largest, and so does one that is like it.
 * False if there is none. */
static bool adopt_scales(RestEquations *equations, const double *sizes)
{
    double largest = 0;
    for (size_t j = 0; j < equations->size; j++)
        if (is_length(equations, j) && !equations->is_absent[j])
            largest = fmax(largest, fabs(sizes[j]));
    for (size_t j = 0; j < equations->size; j++) {
        const double share = fabs(sizes[j]) / largest;
        const double size = share > UNMOVED && share < ALIKE ? fabs(sizes[j]) : largest;
        equations->scales[j] = is_length(equations, j) && isnormal(size) ? size : 1;
    }
    return isnormal(largest);
}

static void prepare(Arena *arena, Search *search, const RestRequest *request)
{
    RestEquations *equations = search->equations;
    const Setup *setup = equations->setup;
    double *origin = search->list->origin, *sizes = ARENA_NEW(arena, double, equations->size);
    if (!sizes)
        return;
    for (size_t j = equations->multipliers; j < equations->size; j++) {
        const size_t entry = rest_entry(equations, j);
        const double usual =
            expr_evaluate(setup->model->graph, setup->model->description.variables[entry].start,
                          setup->parameters);
        search->low[j] = request->low ? request->low[entry] : -INFINITY;
        search->high[j] = request->high ? request->high[entry] : INFINITY;
        origin[j] = (request->origin ? request->origin : setup->start)[entry];
        origin[j] = fmin(fmax(origin[j], search->low[j]), search->high[j]);
        sizes[j] = fmax(fabs(usual), fmax(fabs(origin[j]), fabs(setup->start[entry])));
    }
    search->has_scale = adopt_scales(equations, sizes);
    equations->time = equations->uses_time ? SEARCH_TIME : 0;
    rest_find_periods(arena, equations, origin);
}

/* Takes angles to (-pi, pi], or else into their bounds, and gives an orientation the sign that is
 * nearer to `near`. False if it is out of bounds. */
static bool normalise(const Search *search, double *rest, const double *near)
{
    const RestEquations *equations = search->equations;
    const Description *description = &equations->setup->model->description;
    for (size_t k = 0; k < description->orientation_count; k++) {
        const Orientation *orientation = &description->orientations[k];
        const size_t first = equations->multipliers + orientation->coordinate;
        double agreement = 0;
        for (size_t j = first; j < first + 4; j++)
            agreement += rest[j] * near[j];
        for (size_t j = first; agreement < 0 && j < first + 4; j++)
            rest[j] = 0 - rest[j];
    }
    bool is_within = true;
    for (size_t j = equations->multipliers; j < equations->size; j++) {
        const double turn = 2 * NUMBER_PI,
                     margin = 1e-12 * fmax(fabs(rest[j]), equations->is_periodic[j]);
        const double low = search->low[j] - margin, high = search->high[j] + margin;
        if (equations->is_periodic[j] && !equations->is_absent[j]) {
            rest[j] = remainder(rest[j], turn) + 0.0;
            rest[j] += rest[j] < margin - NUMBER_PI ? turn : 0;
            if (rest[j] < low)
                rest[j] += turn * ceil((low - rest[j]) / turn);
            else if (rest[j] > high)
                rest[j] -= turn * ceil((rest[j] - high) / turn);
        }
        is_within &= rest[j] >= low && rest[j] <= high;
    }
    return is_within;
}

/* Whether it stays a rest, at times that suit any unit. */
static bool lasts(Arena *arena, RestEquations *equations, const double *rest)
{
    static const double times[] = {0, 1.3e-12, 1.7e-6, 2.3e-3, 0.29, 3.1, 370, 4.1e6};
    bool stays = true;
    for (size_t k = 0; equations->uses_time && stays && k < ARRAY_LENGTH(times); k++) {
        double *later = rest_copy(arena, equations, rest);
        equations->time = times[k];
        if (later && rest_evaluate(equations, later))
            stays = rest_solve(equations, later) && rest_distance(equations, rest, later) < UNMOVED;
        equations->time = SEARCH_TIME;
    }
    return stays;
}

/* The nearest member, among the isolated or the others, of a family that is not marked. */
static Member *nearest_member(Search *search, double *rest, bool of_families, const bool *skipped)
{
    Member *nearest = NULL;
    double least = INFINITY;
    const bool has_signs = search->equations->setup->model->description.orientation_count > 0;
    for (Member *member = search->members; member < search->members + search->member_count;
         member++) {
        if ((member->dimension > 0) != of_families || (skipped && skipped[member->first]))
            continue;
        if (has_signs)
            normalise(search, rest, member->rest);
        const double distance = rest_distance(search->equations, rest, member->rest);
        if (distance < least) {
            least = distance;
            nearest = member;
        }
    }
    search->equations->work += 10 * (double)(search->member_count * search->equations->size);
    if (nearest)
        normalise(search, rest, nearest->rest);
    return nearest;
}

/* Joins all the families that a rest can be walked to, and returns their first member's number. */
static size_t join_families(Arena *arena, Search *search, double *rest)
{
    size_t first = search->member_count;
    bool *tried = ARENA_NEW(arena, bool, search->member_count);
    for (int k = 0; tried && k < NEAREST_FAMILIES; k++) {
        const Member *nearest = nearest_member(search, rest, true, tried);
        double *walker = rest_copy(arena, search->equations, rest);
        if (!nearest || !walker)
            break;
        tried[nearest->first] = true;
        if (!rest_approach(arena, search->equations, walker, nearest->rest))
            continue;
        const size_t later = first > nearest->first ? first : nearest->first;
        first = first + nearest->first - later;
        for (size_t m = 0; m < search->member_count; m++)
            if (search->members[m].first == later)
                search->members[m].first = first;
    }
    return first;
}

static bool is_known(Arena *arena, Search *search, double *rest)
{
    const Member *nearest = nearest_member(search, rest, false, NULL);
    if (!nearest)
        return false;
    if (search->equations->multipliers &&
        rest_distance(search->equations, rest, nearest->rest) < REST_SINGULAR_DISTANCE)
        return true;
    return rest_coincides(arena, search->equations, rest, nearest->rest);
}

static bool solve(Arena *arena, Search *search, double *rest)
{
    RestEquations *equations = search->equations;
    if (!rest_solve(equations, rest) || !normalise(search, rest, search->list->origin))
        return false;
    if (rest_is_jammed(arena, equations, rest))
        equations->keeps_to_constraints = search->list->some_jam = true;
    /* Redundant constraints may have come to pull against each other on the way. */
    memset(rest, 0, equations->constraints * sizeof *rest);
    return rest_solve(equations, rest) && !rest_is_jammed(arena, equations, rest);
}

static void try_start(Arena *arena, Search *search, double *rest)
{
    RestEquations *equations = search->equations;
    RestList *list = search->list;
    list->starts++;
    for (size_t j = 0; j < equations->size; j++)
        rest[j] = equations->is_absent[j] ? list->origin[j] : rest[j];
    if (!solve(arena, search, rest) || is_known(arena, search, rest))
        return;
    rest_tidy(arena, equations, rest);
    if (!normalise(search, rest, list->origin) || is_known(arena, search, rest) ||
        rest_is_asymptotic(arena, equations, rest))
        return;
    if (!lasts(arena, equations, rest)) {
        list->some_move = true;
        return;
    }
    if (!search->has_scale)
        search->has_scale = adopt_scales(equations, rest);
    Member member = {.first = search->member_count,
                     .dimension = rest_family_dimension(arena, equations, rest)};
    if (member.dimension && search->has_family &&
        rest_distance(equations, rest, list->origin) > FAR_ALONG)
        return;
    search->has_family |= member.dimension && search->has_scale;
    if (member.dimension)
        member.first = join_families(arena, search, rest);
    const bool is_new = member.first == search->member_count;
    if (is_new)
        search->last_news = list->starts;
    if (!is_new && search->member_count >= MAX_RESTS / 2)
        return;
    member.rest = rest_copy(&equations->arena, equations, rest);
    if (member.rest)
        search->members[search->member_count++] = member;
}

static void close_some_contacts(Search *search, double *rest)
{
    const RestEquations *equations = search->equations;
    const double contacts = (double)(equations->multipliers - equations->constraints);
    const double chance = draw(search) * fmin(1, (double)equations->coordinates / contacts);
    for (size_t k = equations->constraints; k < equations->multipliers; k++)
        rest[k] = draw(search) < chance ? REST_CLOSED : 0;
}

static void start_downhill(Arena *arena, Search *search, double *rest)
{
    RestEquations *equations = search->equations;
    const Columns columns = columns_of(equations->setup->model);
    double *row = ARENA_NEW(arena, double, columns.count);
    if (!row || !equations->coordinates || equations->coordinates > MAX_DESCENDED)
        return;
    for (size_t j = equations->multipliers; j < equations->size; j++)
        row[columns.state + rest_entry(equations, j)] = rest[j];
    equations->work += DESCENT_WORK * pow((double)equations->coordinates, 2);
    Error ignored;
    equilibrium_downhill(equations->setup, row, rest + equations->multipliers, &ignored);
    for (size_t k = equations->constraints; k < equations->multipliers; k++)
        rest[k] = REST_CLOSED;
    rest_evaluate(equations, rest);
    for (size_t k = equations->constraints; k < equations->multipliers; k++) {
        double reach = 0;
        for (size_t j = equations->multipliers; j < equations->size; j++)
            reach += fabs(MATRIX_AT(equations->values, k, j)) * equations->units[j];
        rest[k] =
            MATRIX_AT(equations->values, k, equations->size) < UNMOVED * reach ? REST_CLOSED : 0;
    }
}

static bool is_on_lattice(const RestEquations *equations, size_t unknown)
{
    return equations->is_periodic[unknown] && !equations->is_absent[unknown];
}

/* Each angle is down or up, as the bits of `index` say, and all else is 0. */
static void start_on_lattice(const RestEquations *equations, size_t index, double *rest)
{
    for (size_t j = equations->multipliers; j < equations->size; j++) {
        if (!is_on_lattice(equations, j)) {
            rest[j] = orientation_at(equations, j) ? rest[j] : 0;
            continue;
        }
        rest[j] = index & 1 ? NUMBER_PI : 0;
        index /= 2;
    }
}

/* Within the bounds, and otherwise about `centre`, by some decades more or less than the scale. */
static void start_anywhere(Search *search, const double *centre, double decades, double *rest)
{
    const RestEquations *equations = search->equations;
    for (size_t j = equations->multipliers; j < equations->size; j++) {
        const double width = search->high[j] - search->low[j];
        if (equations->is_periodic[j] && !(width < 2 * NUMBER_PI))
            rest[j] = draw_between(search, -NUMBER_PI, NUMBER_PI);
        else if (orientation_at(equations, j))
            rest[j] = draw_between(search, -1, 1);
        else if (isfinite(width) && draw(search) < 0.7)
            rest[j] = draw_between(search, search->low[j], search->high[j]);
        else
            rest[j] = (centre ? centre[j] : 0) +
                      equations->scales[j] * pow(10, decades) * draw_between(search, -1, 1);
    }
    close_some_contacts(search, rest);
}

/* Rests that have just parted at a bifurcation lie close together, and draw few other starts. */
static void start_beside(Search *search, const double *member, double *rest)
{
    const RestEquations *equations = search->equations;
    const double share = pow(10, draw_between(search, -4, 0.7));
    memcpy(rest, member, equations->size * sizeof *rest);
    for (size_t j = equations->multipliers; j < equations->size; j++) {
        const double size = fmax(equations->scales[j], fabs(member[j]));
        rest[j] += share * (rest_is_angle(equations, j) ? 1 : size) * draw_between(search, -1, 1);
    }
}

/* Where two rests are close, symmetry often puts more at the same distance. */
static void start_in_cluster(Search *search, const double *member, double *rest)
{
    RestEquations *equations = search->equations;
    double radius = 1;
    for (size_t m = 0; m < search->member_count; m++) {
        const double distance = rest_distance(equations, member, search->members[m].rest);
        radius = distance > 0 ? fmin(radius, distance) : radius;
    }
    equations->work += 10 * (double)(search->member_count * equations->size);
    memcpy(rest, member, equations->size * sizeof *rest);
    for (size_t j = equations->multipliers; j < equations->size; j++)
        rest[j] += radius * equations->scales[j] * draw_between(search, -2, 2);
}

static void start_between(Search *search, double *rest)
{
    const double *a = draw_member(search), *b = draw_member(search);
    const double share = draw_between(search, 0.2, 0.8);
    for (size_t j = 0; j < search->equations->size; j++)
        rest[j] = a[j] + share * rest_difference(search->equations, a, b, j);
}

/* Small numbers are the likelier. */
static double draw_decades(Search *search)
{
    const double share = draw_between(search, -1, 1);
    return WIDEST_DECADES * share * fabs(share);
}

/* Within the box that holds the rests so far, and half as far again. */
static void start_among(Search *search, double *rest)
{
    const RestEquations *equations = search->equations;
    double reach = 0;
    for (size_t m = 0; m < search->member_count; m++)
        for (size_t j = equations->multipliers; j < equations->size; j++)
            if (!equations->is_periodic[j] && !search->members[m].dimension)
                reach = fmax(reach, fabs(search->members[m].rest[j]) / equations->scales[j]);
    start_anywhere(search, NULL, reach > 0 ? log10(1.5 * reach) : 0, rest);
}

static void start_at_random(Arena *arena, Search *search, double *rest)
{
    const double kind = draw(search);
    /* Where rests keep turning up nearby, those far off would only crowd them out. */
    const bool is_quiet = search->list->starts > 2 * search->last_news + 20;
    if (kind < 0.1)
        start_between(search, rest);
    else if (kind < 0.2)
        start_in_cluster(search, draw_member(search), rest);
    else if (kind < 0.3)
        start_beside(search, draw_member(search), rest);
    else if (kind < 0.55 && is_quiet)
        start_anywhere(search, NULL, draw_decades(search), rest);
    else if (kind > 0.75 && is_quiet)
        start_among(search, rest);
    else
        start_anywhere(search, draw(search) < 0.5 ? search->list->origin : NULL,
                       draw_between(search, -0.5, 1.2), rest);
    /* A narrow well draws Newton's method only from nearby, but a descent from all its valley. */
    if (kind > 1 - DESCENDING_SHARE && !search->equations->multipliers)
        start_downhill(arena, search, rest);
}

static size_t count_families(const Search *search)
{
    size_t count = 0;
    for (size_t m = 0; m < search->member_count; m++)
        count += search->members[m].first == m;
    return count;
}

static void explore(Search *search, double effort)
{
    RestEquations *equations = search->equations;
    RestList *list = search->list;
    size_t angles = 0, least = MIN_STARTS;
    for (size_t j = equations->multipliers; j < equations->size; j++) {
        angles += is_on_lattice(equations, j);
        least += equations->is_absent[j] ? 0 : STARTS_PER_UNKNOWN;
    }
    const size_t lattice = (size_t)1 << (angles < MAX_LATTICE_ANGLES ? angles : MAX_LATTICE_ANGLES);
    const size_t fixed = 2 + lattice;
    while (list->starts < fixed + least || list->starts < PATIENCE * search->last_news) {
        if (equations->is_linear && search->member_count)
            return;
        list->was_cut_short = (list->starts > 1 && equations->work > effort) ||
                              search->member_count == MAX_MEMBERS ||
                              count_families(search) == MAX_RESTS;
        if (list->was_cut_short || equations->arena.failed)
            return;
        Arena arena = {0};
        double *rest = rest_copy(&arena, equations, list->origin);
        if (rest) {
            if (list->starts == 1)
                start_downhill(&arena, search, rest);
            else if (list->starts >= fixed)
                start_at_random(&arena, search, rest);
            else if (list->starts > 1)
                start_on_lattice(equations, list->starts - 2, rest);
            try_start(&arena, search, rest);
        }
        equations->arena.failed |= arena.failed;
        arena_free(&arena);
    }
}

/* Its member nearest to the origin stands for a family, once it has come as near as it can. */
static FoundRest represent(Arena *arena, Search *search, size_t first)
{
    RestEquations *equations = search->equations;
    const double *origin = search->list->origin;
    FoundRest found = {search->members[first].rest, 0};
    for (const Member *member = search->members + first;
         member < search->members + search->member_count; member++) {
        if (member->first != first)
            continue;
        normalise(search, member->rest, origin);
        if (rest_distance(equations, member->rest, origin) <
            rest_distance(equations, found.rest, origin))
            found.rest = member->rest;
    }
    double *nearer = rest_copy(arena, equations, found.rest);
    if (nearer && search->members[first].dimension) {
        if (!rest_approach(arena, equations, nearer, origin))
            rest_tidy(arena, equations, nearer);
        if (normalise(search, nearer, origin) && lasts(arena, equations, nearer))
            memcpy(found.rest, nearer, equations->size * sizeof *nearer);
        found.family = rest_family_dimension(arena, equations, found.rest);
        found.family += !found.family;
    }
    for (size_t j = 0; j < equations->size; j++)
        found.family += equations->is_absent[j];
    return found;
}

/* Parts of a family that no walk has joined may still come to one member. */
static void add_to_list(const RestEquations *equations, RestList *list, FoundRest found)
{
    for (size_t k = 0; found.family && k < list->count; k++)
        if (list->items[k].family &&
            rest_distance(equations, list->items[k].rest, found.rest) < REST_SINGULAR_DISTANCE)
            return;
    list->items[list->count++] = found;
}

static void keep_nearest(const RestEquations *equations, RestList *list)
{
    for (size_t k = 0; k < MAX_PARTIAL_LIST; k++) {
        size_t nearest = k;
        for (size_t m = k + 1; m < list->count; m++)
            if (rest_distance(equations, list->items[m].rest, list->origin) <
                rest_distance(equations, list->items[nearest].rest, list->origin))
                nearest = m;
        const FoundRest found = list->items[nearest];
        list->items[nearest] = list->items[k];
        list->items[k] = found;
    }
    list->count = MAX_PARTIAL_LIST;
}

bool rest_search(RestEquations *equations, const RestRequest *request, RestList *list, Error *error)
{
    Arena *arena = &equations->arena;
    *list = (RestList){.origin = ARENA_NEW(arena, double, equations->size)};
    Search search = {.equations = equations,
                     .list = list,
                     .low = ARENA_NEW(arena, double, equations->size),
                     .high = ARENA_NEW(arena, double, equations->size),
                     .members = ARENA_NEW(arena, Member, MAX_MEMBERS)};
    if (!arena->failed)
        prepare(arena, &search, request);
    if (!arena->failed)
        explore(&search, request->effort);
    list->items = ARENA_NEW(arena, FoundRest, search.member_count);
    for (size_t m = 0; !arena->failed && m < search.member_count; m++)
        if (search.members[m].first == m)
            add_to_list(equations, list, represent(arena, &search, m));
    if (list->was_cut_short && list->count > MAX_PARTIAL_LIST)
        keep_nearest(equations, list);
    return !arena->failed || error_no_memory(error);
}
