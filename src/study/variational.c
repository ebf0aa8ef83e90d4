#include "study/variational.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/linear.h"
#include "base/number.h"
#include "expr/calculus.h"
#include "ode/stepper.h"
#include "sim/constraints.h"
#include "sim/monitor.h"
#include "sim/sim.h"
#include "study/tangent.h"
#include "study/weights.h"

/* A free flight that ends further than this from the simulation's was not free. */
#define GUIDE_AGREEMENT 1e-6

struct Variational {
    Arena arena;
    const Model *model;
    size_t size, count;
    Equations equations;
    Constraints *constraints; /* NULL for none */
    Stepper *stepper;
    Kernel *momenta, *divergence, **impacts;
    double *point;   /* the time, the state and the vectors */
    double *images;  /* the vectors in coordinates and momenta */
    double *masses;  /* at the start, to bring momenta to the size of velocities */
    double *weights; /* see study/weights.h */
    double *results;
    double *sample; /* the state and the vectors within a step */
    double *shares; /* of each vector, row by row, in those that are tracked; NULL for none */
    double duration;
    double largest; /* of the weighted state so far */
    VolumeGrowth volume;
    Error warning;

    /* A model with contacts or discontinuities follows a simulation, which finds the impacts and
     * jumps. */
    Sim *guide;
    double *row;
    Notice notice;
    size_t notice_count;
    bool may_miss_jumps;
};

static double *vector_at(const Variational *variational, size_t k)
{
    return variational->point + 1 + (1 + k) * variational->size;
}

static void run_on_vector(Variational *variational, Kernel *kernel, size_t k)
{
    Equations *equations = &variational->equations;
    memcpy(equations->point + equations->system->at.extras, vector_at(variational, k),
           variational->size * sizeof(double));
    equations_run(equations, kernel, *variational->point, variational->point + 1, NULL,
                  variational->results);
}

/* Vector k becomes `keep` times itself plus `scale` times vector j, and so does its image. */
static void combine(Variational *variational, size_t k, double keep, size_t j, double scale)
{
    size_t size = variational->size;
    double *vector = vector_at(variational, k), *image = &variational->images[k * size];
    const double *other = vector_at(variational, j), *other_image = &variational->images[j * size];
    for (size_t i = 0; i < size; i++) {
        vector[i] = keep * vector[i] + scale * other[i];
        image[i] = keep * image[i] + scale * other_image[i];
    }
    const size_t count = variational->count;
    for (size_t m = 0; variational->shares && m < count; m++) {
        variational->shares[k * count + m] /= keep;
        variational->shares[j * count + m] -= scale * variational->shares[k * count + m];
    }
}

/* Momentum along a constraint's force is no part of the state, and may grow at a rate of its own,
 * as that of a driven rod does while a bead flies off it. So only what moves the model counts. */
static bool find_image(Variational *variational, size_t k, double *image, Error *error)
{
    const size_t size = variational->size, n = variational->model->description.coordinate_count;
    run_on_vector(variational, variational->momenta, k);
    memcpy(image, variational->results, size * sizeof *image);
    if (variational->constraints) {
        if (!constraints_respond(variational->constraints, image + n, error))
            return false;
    } else {
        for (size_t i = 0; i < n; i++)
            image[n + i] /= variational->masses[i];
    }
    for (size_t i = 0; i < size; i++)
        image[i] *= variational->weights[i];
    return true;
}

/* Modified Gram-Schmidt. `growth` may be NULL. */
static bool orthonormalise(Variational *variational, double *growth, Error *error)
{
    const size_t size = variational->size;
    for (size_t k = 0; k < variational->count; k++) {
        double *image = &variational->images[k * size];
        if (!find_image(variational, k, image, error))
            return false;
        double before = sqrt(linear_dot(image, image, size));
        for (size_t j = 0; j < k; j++)
            combine(variational, k, 1, j, -linear_dot(image, &variational->images[j * size], size));
        double length = sqrt(linear_dot(image, image, size));
        if (!(length > 1e-13 * before) || !isfinite(length))
            return error_set(error, ERROR_FAILED,
                             "at t = %s: neighbouring runs merge or part too fast for exponent %zu "
                             "to be measured",
                             number_rounded(*variational->point, 6).text, k + 1);
        combine(variational, k, 1 / length, k, 0);
        if (growth)
            growth[k] += log(length);
    }
    return true;
}

/* Simpson's rule, whose distance from the trapezium rule is taken as its error. */
static void add_volume(Variational *variational)
{
    Stepper *stepper = variational->stepper;
    const double start = stepper_start_time(stepper), end = stepper_time(stepper);
    const double times[] = {start, (start + end) / 2, end};
    double rates[3];
    for (size_t i = 0; i < 3; i++) {
        stepper_interpolate(stepper, times[i], variational->sample);
        equations_run(&variational->equations, variational->divergence, times[i],
                      variational->sample, NULL, &rates[i]);
    }
    const double bend = (end - start) * (2 * rates[1] - rates[0] - rates[2]) / 3;
    if (!isfinite(bend))
        return;
    variational->volume.growth += (end - start) * (rates[0] + rates[2]) / 2 + bend;
    variational->volume.error += fabs(bend);
}

static double *tuning_of(const Variational *variational)
{
    return variational->equations.point + variational->equations.system->at.tuning;
}

/* Keeps the vectors to the motions that the constraints allow at the state, which meets them. */
static bool confine(Variational *variational, Error *error)
{
    const PointLayout *at = &variational->equations.system->at;
    memcpy(tuning_of(variational), constraints_tuning(variational->constraints),
           (at->inputs - at->tuning) * sizeof(double));
    return constraints_confine(variational->constraints, vector_at(variational, 0),
                               variational->count, error);
}

static bool take_step(Variational *variational, double limit, bool measures, Error *error)
{
    Stepper *stepper = variational->stepper;
    StepFailure failure;
    stepper_restart(stepper, *variational->point, variational->point + 1, tuning_of(variational));
    if (!stepper_step(stepper, limit, &failure)) {
        const Variable *variables = variational->model->description.variables;
        step_failure_describe(&failure, variables[failure.index % variational->size].label.name,
                              error);
        return error_prefix(error, "at t = %s: ", number_rounded(*variational->point, 6).text);
    }
    if (stepper_pole(stepper)->is_seen && variational->warning.kind == ERROR_NONE)
        pole_describe(variational->model, variational->equations.system, stepper,
                      &variational->warning);
    if (measures && variational->divergence)
        add_volume(variational);
    *variational->point = stepper_time(stepper);
    memcpy(variational->point + 1, stepper_state(stepper),
           (1 + variational->count) * variational->size * sizeof(double));
    if (!variational->constraints)
        return true;
    if (!constraints_project(variational->constraints, *variational->point, variational->point + 1,
                             error))
        return error_at_time(error, *variational->point);
    return confine(variational, error);
}

static bool fly_to(Variational *variational, double time, double *growth, Error *error)
{
    while (*variational->point < time)
        if (!take_step(variational, time, growth != NULL, error) ||
            !orthonormalise(variational, growth, error))
            return false;
    return true;
}

static bool strike(Variational *variational, size_t contact, double *growth, Error *error)
{
    Kernel **kernel = &variational->impacts[contact];
    if (!*kernel)
        *kernel =
            tangent_impact_kernel(&variational->equations, variational->model, contact, error);
    if (!*kernel)
        return false;
    size_t size = variational->size;
    for (size_t k = 0; k < variational->count; k++) {
        run_on_vector(variational, *kernel, k);
        memcpy(vector_at(variational, k), variational->results + size, size * sizeof(double));
    }
    memcpy(variational->point + 1, variational->results, size * sizeof(double));
    /* An impact has no step to resolve, so its change of volume is taken as the vectors give it. */
    for (size_t k = 0; growth && k < variational->count; k++)
        variational->volume.growth -= growth[k];
    const bool done = orthonormalise(variational, growth, error);
    for (size_t k = 0; growth && k < variational->count; k++)
        variational->volume.growth += growth[k];
    return done;
}

static void take_notice(void *context, const Notice *notice)
{
    Variational *variational = context;
    variational->notice = *notice;
    variational->notice_count++;
}

static bool refuse_contact(double time, Error *error)
{
    return error_set(error, ERROR_FAILED,
                     "at t = %s: a contact rests, or several are struck at once; exponents are "
                     "measured only through single impacts",
                     number_rounded(time, 6).text);
}

static bool refuse_disagreement(const Variational *variational, double time, Error *error)
{
    if (!system_has_discontinuities(variational->equations.system))
        return refuse_contact(time, error);
    return error_set(error, ERROR_FAILED,
                     "at t = %s: a velocity jumps, and exponents are measured only through single "
                     "impacts; smooth the Lagrangian with tanh()",
                     number_rounded(time, 6).text);
}

static bool follow_guide(Variational *variational, double limit, double *growth, Error *error)
{
    const Notice *notice = &variational->notice;
    variational->notice_count = 0;
    if (sim_advance(variational->guide, limit, 1, error) == SIM_FAILED ||
        !sim_read_row(variational->guide, variational->row, error))
        return false;
    if (variational->notice_count > 1 ||
        (variational->notice_count && notice->kind != NOTICE_IMPACT))
        return refuse_contact(notice->time, error);
    if (variational->notice_count && (!fly_to(variational, notice->time, growth, error) ||
                                      !strike(variational, notice->index, growth, error)))
        return false;
    double began = *variational->point;
    if (!fly_to(variational, sim_time(variational->guide), growth, error))
        return false;
    const double *guided = variational->row + columns_of(variational->model).state;
    for (size_t i = 0; i < variational->size; i++)
        variational->largest =
            fmax(variational->largest, variational->weights[i] * fabs(guided[i]));
    for (size_t i = 0; i < variational->size; i++) {
        if (variational->weights[i] * fabs(variational->point[1 + i] - guided[i]) >
            GUIDE_AGREEMENT * variational->largest)
            return refuse_disagreement(variational, began, error);
        variational->point[1 + i] = guided[i];
    }
    return true;
}

bool variational_step(Variational *variational, double limit, double *growth, Error *error)
{
    if (variational->guide)
        return follow_guide(variational, limit, growth, error);
    return take_step(variational, limit, growth != NULL, error) &&
           orthonormalise(variational, growth, error);
}

static bool can_follow_guide(const Integration *integration)
{
    return (!integration->method || integration->method->adaptive) &&
           integration->tolerance <= GUIDE_AGREEMENT / 1000;
}

static bool check_suitable(const Setup *setup, Error *error)
{
    const Description *description = &setup->model->description;
    const Friction *friction = model_active_friction(setup->model, setup->parameters);
    if (friction)
        return error_set(error, ERROR_INPUT,
                         "the dry friction on %s has no variational equations: runs merge when "
                         "it sticks; set its coefficients to 0",
                         description->variables[friction->coordinate].label.name);
    const Contact *rough = model_rough_contact(setup->model, setup->parameters);
    if (rough)
        return error_set(error, ERROR_INPUT,
                         "the rough contact \"%s\" has no variational equations: runs merge when "
                         "it sticks; set its friction to 0",
                         rough->label.name);
    if (description->contact_count && !can_follow_guide(&setup->integration))
        return error_set(
            error, ERROR_INPUT,
            "a model with contacts needs an adaptive method, at a tolerance of 1e-9 or "
            "less");
    return true;
}

static bool allocate(Variational *variational, Error *error)
{
    Arena *arena = &variational->arena;
    size_t size = variational->size;
    variational->impacts =
        ARENA_NEW(arena, Kernel *, variational->model->description.contact_count);
    variational->point = ARENA_NEW(arena, double, 1 + (1 + variational->count) * size);
    variational->images = ARENA_NEW(arena, double, variational->count *size);
    variational->masses = ARENA_NEW(arena, double, size);
    variational->weights = ARENA_NEW(arena, double, size);
    variational->sample = ARENA_NEW(arena, double, (1 + variational->count) * size);
    variational->results = ARENA_NEW(arena, double, 2 * size);
    variational->row = ARENA_NEW(arena, double, columns_of(variational->model).count);
    return !arena->failed || error_no_memory(error);
}

static bool build(Variational *variational, const Setup *setup, const KernelCompiler *compiler,
                  Error *error)
{
    const Integration *integration = &setup->integration;
    StepperOptions options = {integration->method, integration->step, integration->tolerance,
                              compiler};
    SimOptions guiding = {.compiler = compiler,
                          .on_notice = take_notice,
                          .context = variational,
                          .duration = variational->duration};
    Problem problem;
    /* Friction has been refused, and the guide finds the impacts. */
    SystemOptions flight = {
        .omit_contacts_and_friction = true, .holds_tuning = true, .extra_count = variational->size};
    if (!equations_build(&variational->equations, setup, &flight, error) ||
        !tangent_problem(variational->equations.system, variational->count, &variational->arena,
                         &problem, error))
        return false;
    variational->stepper = stepper_create(&problem, &options, error);
    if (variational->stepper)
        variational->momenta =
            tangent_momentum_kernel(&variational->equations, setup->model, error);
    if (!variational->momenta)
        return false;
    kernel_use_compiler(variational->momenta, compiler);
    stepper_expect(variational->stepper, variational->duration);
    /* With some exponents only, the divergence can judge a fixed step, and nothing else. */
    if (variational->count == variational->size ||
        !stepper_method(variational->stepper)->adaptive) {
        variational->divergence = tangent_divergence_kernel(&variational->equations, error);
        if (!variational->divergence)
            return false;
        kernel_use_compiler(variational->divergence, compiler);
    }
    if (setup->model->description.contact_count == 0 &&
        !(system_has_discontinuities(variational->equations.system) &&
          can_follow_guide(integration)))
        return true;
    variational->guide = sim_create(setup, &guiding, error);
    if (variational->guide)
        sim_require_outputs(variational->guide, NULL, 0);
    return variational->guide != NULL;
}

/* The vectors start in no special direction, since an axis may miss the fastest growth. A cosine
 * basis off its usual grid has no zero entries, and is well conditioned. */
static bool start(Variational *variational, const Setup *setup, Error *error)
{
    size_t size = variational->size;
    double *state = variational->point + 1;
    memcpy(state, setup->start, size * sizeof *state);
    if (setup->model->description.constraint_count &&
        (!(variational->constraints = constraints_create(setup, error)) ||
         !constraints_assemble_start(variational->constraints, setup, state, error) ||
         !confine(variational, error)))
        return false;
    for (size_t k = 0; k < variational->count; k++)
        for (size_t i = 0; i < size; i++)
            vector_at(variational, k)[i] =
                cos(NUMBER_PI * ((double)i + 0.41) * ((double)k + 0.47) / (double)size);
    run_on_vector(variational, variational->momenta, 0);
    const double *masses = variational->constraints ? constraints_inertia(variational->constraints)
                                                    : variational->results + size;
    for (size_t i = 0; i < setup->model->description.coordinate_count; i++) {
        variational->masses[i] = masses[i];
        if (!(variational->masses[i] > 0))
            return error_set(error, ERROR_FAILED, "at t = 0: the mass matrix is singular for %s",
                             setup->model->description.variables[i].label.name);
    }
    if (!weights_choose(&variational->equations, state, variational->masses,
                        setup->model->description.coordinate_count, variational->duration,
                        variational->weights, error))
        return false;
    for (size_t k = 0; k < variational->count; k++)
        for (size_t i = 0; i < size; i++)
            vector_at(variational, k)[i] /= variational->weights[i];
    return (!variational->constraints || confine(variational, error)) &&
           orthonormalise(variational, NULL, error);
}

static bool find_missed_jumps(Variational *variational, Error *error)
{
    const System *system = variational->equations.system;
    variational->may_miss_jumps = tangent_may_miss_jumps(system) ||
                                  (!variational->guide && system_has_discontinuities(system));
    return graph_check(system->graph, error);
}

bool variational_dimension(const Setup *setup, size_t *count, Error *error)
{
    *count = setup->model->description.variable_count;
    if (setup->model->description.constraint_count == 0)
        return true;
    double *state = calloc(*count, sizeof *state);
    if (!state)
        return error_no_memory(error);
    Constraints *constraints = constraints_create(setup, error);
    const bool met = constraints && constraints_assemble_start(constraints, setup, state, error);
    if (met)
        *count = constraints_dimension(constraints);
    constraints_destroy(constraints);
    free(state);
    if (met && *count == 0)
        return error_set(error, ERROR_INPUT,
                         "the constraints prescribe the whole motion, so it has no exponents");
    return met;
}

Variational *variational_create(const Setup *setup, size_t count, double duration,
                                const KernelCompiler *compiler, Error *error)
{
    Arena arena = {0};
    Variational *variational = ARENA_NEW(&arena, Variational, 1);
    if (!variational) {
        (void)error_no_memory(error);
        return NULL;
    }
    *variational = (Variational){.arena = arena,
                                 .model = setup->model,
                                 .size = setup->model->description.variable_count,
                                 .count = count,
                                 .duration = duration};
    if (check_suitable(setup, error) && allocate(variational, error) &&
        build(variational, setup, compiler, error) && start(variational, setup, error) &&
        find_missed_jumps(variational, error))
        return variational;
    variational_destroy(variational);
    return NULL;
}

void variational_destroy(Variational *variational)
{
    if (!variational)
        return;
    sim_destroy(variational->guide);
    constraints_destroy(variational->constraints);
    stepper_destroy(variational->stepper);
    equations_free(&variational->equations);
    Arena arena = variational->arena;
    arena_free(&arena);
}

double variational_time(const Variational *variational)
{
    return *variational->point;
}

const double *variational_state(const Variational *variational)
{
    return variational->point + 1;
}

void variational_put_state(Variational *variational, const double *state)
{
    memcpy(variational->point + 1, state, variational->size * sizeof *state);
}

const double *variational_weights(const Variational *variational)
{
    return variational->weights;
}

bool variational_track(Variational *variational, Error *error)
{
    const size_t count = variational->count;
    variational->shares = ARENA_NEW(&variational->arena, double, (count * count));
    for (size_t k = 0; variational->shares && k < count; k++)
        variational->shares[k * count + k] = 1;
    return variational->shares || error_no_memory(error);
}

void variational_read_tracked(const Variational *variational, double *matrix)
{
    const size_t count = variational->count;
    memset(matrix, 0, variational->size * count * sizeof *matrix);
    for (size_t i = 0; i < variational->size; i++)
        for (size_t k = 0; k < count; k++)
            linear_add_scaled(matrix + i * count,
                              variational->weights[i] * vector_at(variational, k)[i],
                              variational->shares + k * count, count);
}

const Method *variational_method(const Variational *variational)
{
    return stepper_method(variational->stepper);
}

bool variational_may_miss_jumps(const Variational *variational)
{
    return variational->may_miss_jumps;
}

VolumeGrowth variational_volume(const Variational *variational)
{
    return variational->volume;
}

const Error *variational_warning(const Variational *variational)
{
    return &variational->warning;
}
