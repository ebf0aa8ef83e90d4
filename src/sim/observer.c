/* study/c_controller.c prints the same filter for a microcontroller: change both together. */
#include "sim/observer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/linear.h"
#include "sim/belief.h"

struct Observer {
    const Controller *controller;
    Equations equations;
    Kernel *rates, *slopes, *sensors;
    double *results, *transition, *product, *change, *spread;
};

typedef struct {
    double *has_started, *efforts, *estimate, *covariance;
} Memory;

size_t observer_memory_size(const Controller *controller)
{
    const size_t size = controller->shape.state_size;
    return controller->filter.sensor_count ? 1 + controller->shape.input_count + size * (1 + size)
                                           : 0;
}

static Memory lay_out(const Observer *observer, double *memory)
{
    const ControllerShape *shape = &observer->controller->shape;
    double *estimate = memory + 1 + shape->input_count;
    return (Memory){memory, memory + 1, estimate, estimate + shape->state_size};
}

static bool prepare(Observer *observer, const Setup *believed, Error *error)
{
    Equations *equations = &observer->equations;
    if (!belief_build(equations, believed, error))
        return false;
    const System *system = equations->system;
    const size_t size = system->size, count = observer->controller->filter.sensor_count;
    observer->results = ARENA_NEW(&equations->arena, double, ((size + count) * (1 + size)));
    observer->transition = ARENA_NEW(&equations->arena, double, (size * size));
    observer->product = ARENA_NEW(&equations->arena, double, (size * size));
    observer->change = ARENA_NEW(&equations->arena, double, size);
    observer->spread = ARENA_NEW(&equations->arena, double, size);
    return (observer->rates = equations_kernel(equations, system->rates, size, error)) &&
           (observer->slopes = belief_kernel(equations, system->rates, size, size, error)) &&
           (observer->sensors = belief_kernel(equations, system->sensed, count, size, error));
}

Observer *observer_create(const Controller *controller, const Setup *believed, Error *error)
{
    Observer *observer = calloc(1, sizeof *observer);
    if (!observer) {
        (void)error_no_memory(error);
        return NULL;
    }
    observer->controller = controller;
    if (prepare(observer, believed, error))
        return observer;
    observer_destroy(observer);
    return NULL;
}

void observer_destroy(Observer *observer)
{
    if (observer)
        equations_free(&observer->equations);
    free(observer);
}

static void multiply(const double *a, const double *b, size_t size, double *product)
{
    memset(product, 0, size * size * sizeof *product);
    for (size_t i = 0; i < size; i++)
        for (size_t k = 0; k < size; k++)
            linear_add_scaled(product + i * size, a[i * size + k], b + k * size, size);
}

/* The estimate takes a Runge-Kutta step, and its errors grow by I + h A + (h A)^2 / 2. */
static void predict(Observer *observer, double time, double step, Memory memory)
{
    const size_t size = observer->controller->shape.state_size;
    const double *slopes = observer->results + size, *efforts = memory.efforts;
    double *transition = observer->transition, *product = observer->product;
    equations_run(&observer->equations, observer->slopes, time, memory.estimate, efforts,
                  observer->results);
    equations_step(&observer->equations, observer->rates, time, step,
                   (const double *[]){efforts, efforts, efforts}, memory.estimate);
    multiply(slopes, slopes, size, product);
    for (size_t i = 0; i < size * size; i++)
        transition[i] = (i % (size + 1) == 0) + step * (slopes[i] + step / 2 * product[i]);
    multiply(transition, memory.covariance, size, product);
    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j <= i; j++)
            memory.covariance[i * size + j] = memory.covariance[j * size + i] =
                linear_dot(product + i * size, transition + j * size, size);
        memory.covariance[i * size + i] += step * observer->controller->filter.process[i];
    }
}

/* The sensors' errors are independent, so taking them one by one needs no inverse. */
static void correct(Observer *observer, double time, const double *readings, Memory memory)
{
    const KalmanFilter *filter = &observer->controller->filter;
    const size_t size = observer->controller->shape.state_size;
    double *change = observer->change, *spread = observer->spread;
    equations_run(&observer->equations, observer->sensors, time, memory.estimate, memory.efforts,
                  observer->results);
    memset(change, 0, size * sizeof *change);
    for (size_t k = 0; k < filter->sensor_count; k++) {
        const double *slope = observer->results + filter->sensor_count + k * size;
        const double period = belief_sensor_period(&observer->equations, k);
        double innovation = readings[k] - observer->results[k] - linear_dot(slope, change, size);
        if (period > 0)
            innovation = remainder(innovation, period);
        for (size_t i = 0; i < size; i++)
            spread[i] = linear_dot(memory.covariance + i * size, slope, size);
        const double variance = linear_dot(slope, spread, size) + filter->variance[k];
        for (size_t i = 0; i < size; i++) {
            change[i] += spread[i] / variance * innovation;
            for (size_t j = 0; j < size; j++)
                memory.covariance[i * size + j] -= spread[i] * spread[j] / variance;
        }
    }
    linear_add_scaled(memory.estimate, 1, change, size);
}

static void start(Observer *observer, double time, const double *readings, Memory memory)
{
    const KalmanFilter *filter = &observer->controller->filter;
    const size_t size = observer->controller->shape.state_size;
    memcpy(memory.estimate, filter->guess, size * sizeof(double));
    for (int pass = 0; pass < OBSERVER_FIRST_PASSES; pass++) {
        for (size_t i = 0; i < size * size; i++)
            memory.covariance[i] = i % (size + 1) == 0 ? filter->doubt[i / size] : 0;
        correct(observer, time, readings, memory);
    }
    *memory.has_started = 1;
}

const double *observer_estimate(Observer *observer, double time, const double *readings,
                                double *memory)
{
    const Controller *controller = observer->controller;
    const Memory parts = lay_out(observer, memory);
    if (*parts.has_started == 0) {
        start(observer, time, readings, parts);
        return parts.estimate;
    }
    const double step = 1 / (controller->rate * (double)controller->filter.steps);
    for (size_t left = controller->filter.steps; left > 0; left--)
        predict(observer, time - (double)left * step, step, parts);
    correct(observer, time, readings, parts);
    return parts.estimate;
}

void observer_note_efforts(const Observer *observer, const double *efforts, double *memory)
{
    memcpy(lay_out(observer, memory).efforts, efforts,
           observer->controller->shape.input_count * sizeof *efforts);
}
