#include "term/charset.h"

#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/array.h"

static bool names_utf8(const char *codeset)
{
    return strncasecmp(codeset, "UTF-8", 5) == 0 || strncasecmp(codeset, "UTF8", 4) == 0;
}

static const char *users_locale(void)
{
    static const char *const variables[] = {"LC_ALL", "LC_CTYPE", "LANG"};
    for (size_t i = 0; i < ARRAY_LENGTH(variables); i++) {
        const char *name = getenv(variables[i]);
        if (name && *name)
            return name;
    }
    return "C";
}

/* The C locale is what ssh and containers leave behind, and says nothing about the terminal. */
static bool locale_rules_out_utf8(void)
{
    const char *name = users_locale(), *dot = strchr(name, '.');
    if (strcmp(name, "C") == 0 || strcmp(name, "POSIX") == 0)
        return false;
    if (setlocale(LC_CTYPE, name))
        return !names_utf8(nl_langinfo(CODESET));
    return dot && !names_utf8(dot + 1);
}

static bool adopt_utf8_locale(void)
{
    static const char *const candidates[] = {"", "C.UTF-8", "en_US.UTF-8", "UTF-8"};
    for (size_t i = 0; i < ARRAY_LENGTH(candidates); i++) {
        if (setlocale(LC_CTYPE, candidates[i]) && names_utf8(nl_langinfo(CODESET)))
            return true;
    }
    return false;
}

static bool lacks_braille(const char *terminal_name)
{
    bool is_vt = strncmp(terminal_name, "vt", 2) == 0 && strncmp(terminal_name, "vte", 3) != 0;
    return is_vt || strncmp(terminal_name, "linux", 5) == 0;
}

Charset charset_choose(const char *terminal_name)
{
    bool is_plain = locale_rules_out_utf8() || lacks_braille(terminal_name);
    bool has_unicode = adopt_utf8_locale();
    return (Charset){has_unicode, has_unicode && !is_plain};
}
