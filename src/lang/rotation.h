/* The algebra of rotations. Each is built in three forms at once, since each is simplest when it
 * comes straight from the factors: the matrix, the quaternion and the spin. */
#ifndef PENDULA_LANG_ROTATION_H
#define PENDULA_LANG_ROTATION_H

#include "lang/scope.h"

/* Right-handed about a 3-vector of any length but 0. `scope` may be NULL. */
Value rotation_about(const Scope *scope, Graph *graph, Expr angle, Value axis);
/* From a unit quaternion and its rate. */
Value rotation_of_quaternion(Graph *graph, const Expr quaternion[4], const Expr rate[4]);

/* `factor` is a rotation, which acts first, or a 3-vector. */
Value rotation_multiply(Graph *graph, Value rotation, Value factor);
Value rotation_inverse(Graph *graph, Value rotation);
/* A 3-vector in the rotation's own axes. */
Value rotation_spin(Value rotation);

/* The rate of a unit quaternion that has a spin. */
void quaternion_rate(Graph *graph, const Expr quaternion[4], const Expr spin[3], Expr rate[4]);

#endif
