/* A shot whose derivatives are forward differences. It serves where the exact ones are not known:
 * forces that jump with the state, rough impacts, and blows that pass from contact to contact. */
#ifndef PENDULA_FIT_DIFFERENCES_H
#define PENDULA_FIT_DIFFERENCES_H

#include "fit/shot.h"

bool differences_shoot(Shooter *shooter, const Unknowns *unknowns, const Record *record,
                       const Shot *shot, Error *error);

#endif
