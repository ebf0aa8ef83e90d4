/* The coefficients of the explicit Runge-Kutta methods. */
#ifndef PENDULA_BASE_TABLEAU_H
#define PENDULA_BASE_TABLEAU_H

#include <stddef.h>

enum { MAX_STAGES = 4 };

/* An explicit Runge-Kutta method in which each stage follows the slope of the one before, for its
 * node's share of the step. */
typedef struct {
    size_t stage_count;
    double nodes[MAX_STAGES];
    double weights[MAX_STAGES], total_weight; /* in proportion; the first is 1 */
} Tableau;

static const Tableau TABLEAU_EULER = {1, .nodes = {0}, .weights = {1}, 1};
static const Tableau TABLEAU_HEUN = {2, .nodes = {0, 1}, .weights = {1, 1}, 2};
static const Tableau TABLEAU_RK4 = {4, .nodes = {0, 0.5, 0.5, 1}, .weights = {1, 2, 2, 1}, 6};

#endif
