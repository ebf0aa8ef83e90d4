#include "support/linear.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "config.h"

const char *analyse(const char *arguments)
{
#ifndef HAVE_LAPACKE
    assert_contains(shell("pendula lqr pendulum").err, "liblapacke-dev");
    skip();
#endif
    return shell_ok("pendula %s", arguments);
}

double entry(const char *csv, const char *key)
{
    const char *start = test_format("\n%s,", key);
    assert_contains(csv, start);
    const char *found = strstr(csv, start);
    return found ? strtod(found + strlen(start), NULL) : NAN;
}
