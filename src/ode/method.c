#include "ode/method.h"

#include <string.h>

#include "base/array.h"
#include "base/suggest.h"

static const Method *const methods[] = {&method_euler,  &method_heun,   &method_rk4,
                                        &method_gauss4, &method_dop853, &method_taylor};

size_t method_count(void)
{
    return ARRAY_LENGTH(methods);
}

const Method *method_at(size_t index)
{
    return methods[index];
}

const char *method_name(const Method *method)
{
    return method ? method->name : METHOD_AUTO_NAME;
}

bool method_find(const char *name, const Method **method, Error *error)
{
    Suggestion suggestion = {.typed = name};
    char known[128] = METHOD_AUTO_NAME;
    for (size_t i = 0; i <= method_count(); i++) {
        const Method *candidate = i < method_count() ? methods[i] : NULL;
        if (strcmp(name, method_name(candidate)) == 0) {
            *method = candidate;
            return true;
        }
        suggestion_consider(&suggestion, method_name(candidate));
        if (candidate) {
            strncat(known, ", ", sizeof known - strlen(known) - 1);
            strncat(known, candidate->name, sizeof known - strlen(known) - 1);
        }
    }
    if (suggestion.best)
        return error_set(error, ERROR_INPUT, "unknown method '%s'%s", name,
                         suggestion_hint(&suggestion).text);
    return error_set(error, ERROR_INPUT, "unknown method '%s'; the methods are %s", name, known);
}
