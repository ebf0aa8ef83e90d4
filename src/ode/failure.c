#include "ode/failure.h"

void step_failure_describe(const StepFailure *failure, const char *name, Error *error)
{
    const char *subject = name ? name : "the state";
    switch (failure->cause) {
    case STEP_NOT_FINITE:
        error_format(error, ERROR_FAILED, "%s or its rate is no longer finite", subject);
        break;
    case STEP_SINGULAR:
        error_format(
            error, ERROR_FAILED,
            "the mass matrix is singular: %s has no inertia here, as at a pole of the coordinates",
            name ? name : "a coordinate");
        break;
    case STEP_UNDERFLOW:
        error_format(error, ERROR_FAILED,
                     "the solution diverges: %s changes too fast for the smallest step", subject);
        break;
    case STEP_STALLED:
        error_format(error, ERROR_FAILED,
                     "%s changes so fast that the steps stay too short to get anywhere; the motion "
                     "diverges, or is stiff and needs the method gauss4, or is very fast and needs "
                     "a smaller unit of time",
                     subject);
        break;
    case STEP_CHATTER:
        error_format(error, ERROR_FAILED,
                     "a force chatters: a sign(), if() or other jump switches back and forth "
                     "without end; smooth it with tanh(), or use a friction statement");
        break;
    case STEP_NO_SOLUTION:
        error_format(error, ERROR_FAILED,
                     "Newton's method does not converge in the implicit step; try a smaller one");
        break;
    }
}
