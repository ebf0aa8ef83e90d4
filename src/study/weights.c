#include "study/weights.h"

#include <math.h>
#include <string.h>

#include "expr/calculus.h"

/* With no stiffness at the start, the motion is taken to turn this many radians in the run. */
#define SLOWEST_TURN 100.0

/* Column by column. NULL on failure. */
static const double *find_jacobian(Equations *equations, const double *state, Error *error)
{
    const System *system = equations->system;
    const size_t size = system->size;
    Expr *derivatives = ARENA_NEW(&equations->arena, Expr, size);
    double *jacobian = ARENA_NEW(&equations->arena, double, size *size);
    if (derivatives)
        expr_differentiate_along(system->graph, system->rates, size, system->state,
                                 system->arguments + system->at.extras, size, derivatives);
    Kernel *kernel = equations_kernel(equations, derivatives, size, error);
    double *direction = equations->point + system->at.extras;
    for (size_t j = 0; kernel && j < size; j++) {
        memset(direction, 0, size * sizeof *direction);
        direction[j] = 1;
        equations_run(equations, kernel, 0, state, NULL, jacobian + j * size);
    }
    return kernel ? jacobian : NULL;
}

/* A first-order state is weighed by how strongly it drives an earlier entry, or is driven by one.
 */
static double weigh_by_coupling(const double *jacobian, size_t size, const double *weights,
                                size_t entry, double rate)
{
    double drives = 0, is_driven = 0;
    for (size_t j = 0; j < entry; j++) {
        drives = fmax(drives, fabs(jacobian[entry * size + j]) * weights[j]);
        is_driven = fmax(is_driven, fabs(jacobian[j * size + entry]) / weights[j]);
    }
    if (isnormal(drives) && isnormal(is_driven))
        return sqrt(drives / is_driven);
    return isnormal(drives) ? drives / rate : rate / is_driven;
}

bool weights_choose(Equations *equations, const double *state, const double *masses,
                    size_t coordinate_count, double duration, double *weights, Error *error)
{
    const size_t size = equations->system->size, n = coordinate_count;
    const double *jacobian = find_jacobian(equations, state, error);
    if (!jacobian)
        return false;
    double rate = SLOWEST_TURN / duration;
    for (size_t i = 0; i < size - n; i++) {
        const double own =
            i < n ? sqrt(fabs(jacobian[i * size + n + i])) : fabs(jacobian[(n + i) * (size + 1)]);
        rate = isfinite(own) ? fmax(rate, own) : rate;
    }
    for (size_t i = 0; i < n; i++) {
        weights[i] = sqrt(masses[i] / masses[0]);
        weights[n + i] = weights[i] / rate;
    }
    double length = 0;
    for (size_t i = 0; i < size; i++) {
        if (i >= 2 * n)
            weights[i] = weigh_by_coupling(jacobian, size, weights, i, rate);
        if (!isnormal(weights[i]))
            weights[i] = isnormal(length / state[i]) ? fabs(length / state[i]) : 1;
        length = fmax(length, weights[i] * fabs(state[i]));
    }
    return true;
}
