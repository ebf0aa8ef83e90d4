#include "native/identifier.h"

#include <stdint.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "base/utf8.h"

/* Keywords of C and C++, which microcontroller tools often compile C as; the functions that the
 * code may call; and macros that compilers and <math.h> define. Spaces enclose each. */
static const char reserved[] =
    " alignas alignof and asm auto bool break case catch char class compl const constexpr continue"
    " default delete do double else enum explicit export extern false float for friend goto if"
    " inline int long mutable namespace new not nullptr operator or private protected public"
    " register restrict return short signed sizeof static struct switch template this throw true"
    " try typedef typeid typename typeof union unsigned using virtual void volatile while xor"
    " acos asin atan atan2 cos cosh exp fabs floor fmod isnan log pow remainder sin sinh sqrt"
    " tan tanh main linux unix i386 math_errhandling HUGE HUGE_VAL INFINITY MAXFLOAT NAN NULL"
    " M_E M_LN2 M_LN10 M_LOG2E M_LOG10E M_PI M_PI_2 M_PI_4 M_1_PI M_2_PI M_SQRT2 M_SQRT1_2 ";

enum { GREEK_CAPITALS = 0x391, GREEK_SMALL = 0x3B1 };

static const char *const greek[] = {
    "alpha", "beta",   "gamma",   "delta", "epsilon", "zeta",    "eta",  "theta", "iota",
    "kappa", "lambda", "mu",      "nu",    "xi",      "omicron", "pi",   "rho",   "sigma",
    "sigma", "tau",    "upsilon", "phi",   "chi",     "psi",     "omega"};

bool identifiers_start(Identifiers *identifiers, size_t count, Arena *arena)
{
    const size_t capacity = 2 * count + 1;
    *identifiers = (Identifiers){arena, ARENA_NEW(arena, const char *, capacity), capacity};
    return !arena->failed;
}

static bool is_letter(uint32_t code)
{
    return (code >= 'a' && code <= 'z') || (code >= 'A' && code <= 'Z');
}

static void append_character(Text *text, uint32_t code)
{
    if (code - GREEK_SMALL < ARRAY_LENGTH(greek)) {
        text_append(text, greek[code - GREEK_SMALL]);
    } else if (code - GREEK_CAPITALS < ARRAY_LENGTH(greek)) {
        const char *spelling = greek[code - GREEK_CAPITALS];
        text_format(text, "%c%s", spelling[0] - 'a' + 'A', spelling + 1);
    } else {
        const bool plain = is_letter(code) || (code >= '0' && code <= '9');
        text_format(text, "%s%c", text->length || is_letter(code) ? "" : "v",
                    plain ? (char)code : '_');
    }
}

static bool is_reserved(const char *name)
{
    const size_t length = strlen(name);
    for (const char *at = reserved; (at = strstr(at, name)); at++)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

/* The entry that holds the name, or the empty one where it belongs. */
static const char **find(const Identifiers *identifiers, const char *name)
{
    size_t hash = 0;
    for (const char *at = name; *at; at++)
        hash = (hash ^ (unsigned char)*at) * 16777619;
    size_t index = hash % identifiers->capacity;
    while (identifiers->taken[index] && strcmp(identifiers->taken[index], name) != 0)
        index = (index + 1) % identifiers->capacity;
    return &identifiers->taken[index];
}

const char *identifier_claim(Identifiers *identifiers, const char *name)
{
    Text text = {0};
    for (size_t left = strlen(name); left;) {
        uint32_t code;
        const size_t size = utf8_decode(name, left, &code);
        append_character(&text, code);
        name += size;
        left -= size;
    }
    if (!text.length)
        text_append(&text, "v");
    while (!text.failed && (is_reserved(text.data) || *find(identifiers, text.data)))
        text_append(&text, "_");
    const char *claimed = text.failed ? NULL : arena_copy_string(identifiers->arena, text.data);
    text_free(&text);
    if (!claimed) {
        identifiers->arena->failed = true;
        return "v";
    }
    return *find(identifiers, claimed) = claimed;
}
