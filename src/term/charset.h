/* Which characters the terminal can be expected to show. */
#ifndef PENDULA_TERM_CHARSET_H
#define PENDULA_TERM_CHARSET_H

#include <stdbool.h>

typedef struct {
    bool has_unicode; /* false if the machine has no UTF-8 locale, which leaves only ASCII */
    bool has_braille;
} Charset;

/* Sets LC_CTYPE alone, so numbers keep their decimal point, and to UTF-8 whatever the user's locale
 * is: otherwise ncurses draws braille as spaces, and emits REP, which some terminals drop. */
Charset charset_choose(const char *terminal_name);

#endif
