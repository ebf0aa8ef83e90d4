/* Block principal pivoting (Judice and Pires), from the guess that all the contacts hold. It takes
 * only a solution that no rounding could alter, which is then the only one. */
#include "contact/pile_choice.h"

#include <string.h>

#include "base/linear.h"

/* More would cost as much as the method that is sure to end. */
enum { MAX_GUESSES = 4 };

/* A force or an acceleration below this share of its scale is not plainly on either side. */
static const double PLAIN = 1e-8;

/* A contact's force if it holds, and otherwise its acceleration, over the scale of that. */
static double margin_of(const ContactSolver *solver, const PileMotion *motion, size_t row,
                        bool holds, double largest_force, double largest_acceleration)
{
    if (holds)
        return motion->forces[row] / largest_force;
    const double *gradient = workspace_gradient(solver, row);
    const double bias = solver->terms[solver->layout.bias + row];
    return (bias + linear_dot(gradient, motion->accelerations, solver->layout.coordinates)) /
           (fabs(bias) + workspace_slope(solver, gradient) * largest_acceleration);
}

typedef enum { GUESS_RIGHT, GUESS_AMENDED, GUESS_UNCLEAR } GuessVerdict;

static GuessVerdict try_guess(ContactSolver *solver, Mode *mode, double *accelerations)
{
    const TermLayout *layout = &solver->layout;
    if (!pile_set_mode(solver->pile, mode))
        return GUESS_UNCLEAR;
    const PileMotion motion = pile_solve(solver->pile, solver->evaluated_point);
    if (!pile_rows_are_independent(solver->pile))
        return GUESS_UNCLEAR;
    for (size_t i = 0; i < layout->coordinates; i++)
        accelerations[i] = solver->terms[layout->force + i] * solver->pile_terms.inverse_masses[i];
    const double acceleration =
        workspace_size(solver, accelerations) + workspace_size(solver, motion.accelerations);
    const double force = linear_largest(motion.forces, layout->contacts);
    memcpy(accelerations, motion.accelerations, layout->coordinates * sizeof *accelerations);
    GuessVerdict verdict = GUESS_RIGHT;
    for (size_t k = 0; k < solver->problem.size; k++) {
        const size_t row = solver->in_hand[k]->number;
        const bool holds = mode_holds(mode[row]);
        const double margin = margin_of(solver, &motion, row, holds, force, acceleration);
        if (!(fabs(margin) > PLAIN))
            return GUESS_UNCLEAR;
        if (margin < 0) {
            mode[row].state = holds ? ROW_FREE : ROW_HOLDS;
            verdict = GUESS_AMENDED;
        }
    }
    return verdict;
}

static void set_all(const ContactSolver *solver, Mode *mode, RowState state)
{
    for (size_t k = 0; k < solver->problem.size; k++)
        mode[solver->in_hand[k]->number].state = state;
}

bool pile_choose(ContactSolver *solver, Mode *mode, double *accelerations)
{
    set_all(solver, mode, ROW_HOLDS);
    GuessVerdict verdict = GUESS_AMENDED;
    for (int i = 0; i < MAX_GUESSES && verdict == GUESS_AMENDED; i++)
        verdict = try_guess(solver, mode, accelerations);
    if (verdict != GUESS_RIGHT)
        set_all(solver, mode, ROW_FREE);
    return verdict == GUESS_RIGHT;
}
