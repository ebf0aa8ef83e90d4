#include "expr/latex.h"

#include <stdint.h>
#include <string.h>

#include "base/array.h"
#include "base/utf8.h"

/* What LaTeX has a math command for. The Greek letters come first, and also go by their names. */
static const struct {
    uint32_t code;
    const char *command;
} symbols[] = {
    {0x3B1, "alpha"},    {0x3B2, "beta"},     {0x3B3, "gamma"},  {0x3B4, "delta"},
    {0x3B5, "epsilon"},  {0x3B6, "zeta"},     {0x3B7, "eta"},    {0x3B8, "theta"},
    {0x3B9, "iota"},     {0x3BA, "kappa"},    {0x3BB, "lambda"}, {0x3BC, "mu"},
    {0x3BD, "nu"},       {0x3BE, "xi"},       {0x3C0, "pi"},     {0x3C1, "rho"},
    {0x3C2, "varsigma"}, {0x3C3, "sigma"},    {0x3C4, "tau"},    {0x3C5, "upsilon"},
    {0x3C6, "phi"},      {0x3C7, "chi"},      {0x3C8, "psi"},    {0x3C9, "omega"},
    {0x3D1, "vartheta"}, {0x3D5, "phi"},      {0x393, "Gamma"},  {0x394, "Delta"},
    {0x398, "Theta"},    {0x39B, "Lambda"},   {0x39E, "Xi"},     {0x3A0, "Pi"},
    {0x3A3, "Sigma"},    {0x3A5, "Upsilon"},  {0x3A6, "Phi"},    {0x3A8, "Psi"},
    {0x3A9, "Omega"},    {0x2126, "Omega"},   {0xB5, "mu"},      {0x2113, "ell"},
    {0xB7, "cdot"},      {0xD7, "times"},     {0xB1, "pm"},      {0x2264, "le"},
    {0x2265, "ge"},      {'\\', "backslash"}, {'~', "sim"},      {'|', "vert"},
};
enum { LAST_NAMED_SYMBOL = 0x2113 };

static const struct {
    uint32_t code;
    const char *prose;
} replacements[] = {
    {'<', "$<$"},   {'>', "$>$"},   {'^', "\\^{}"}, {'"', "''"},     {'$', "\\symbol{36}"},
    {'[', "{[}"},   {'*', "$*$"},   {'{', "$\\{$"}, {'}', "$\\}$"},  {0xB0, "$^\\circ$"},
    {0xB2, "$^2$"}, {0xB3, "$^3$"}, {0x2013, "--"}, {0x2014, "---"}, {0x2018, "`"},
    {0x2019, "'"},  {0x201C, "``"}, {0x201D, "''"}, {0x2032, "$'$"}, {0x2212, "$-$"},
    {0xA0, "~"},
};

static const char *command_for(uint32_t code)
{
    for (size_t i = 0; i < ARRAY_LENGTH(symbols); i++)
        if (symbols[i].code == code)
            return symbols[i].command;
    return NULL;
}

static bool names_a_letter(const char *word, size_t length)
{
    for (size_t i = 0;; i++) {
        if (strlen(symbols[i].command) == length && memcmp(symbols[i].command, word, length) == 0)
            return true;
        if (symbols[i].code == LAST_NAMED_SYMBOL)
            return false;
    }
}

/* The letters of Latin-1, but for eth and thorn, can be made from accents. */
static bool is_accented_letter(uint32_t code)
{
    uint32_t small = code | 0x20;
    return code >= 0xC0 && code <= 0xFF && small != 0xF0 && small != 0xF7 && small != 0xFE;
}

static void write_character(Text *text, const char *bytes, size_t size, uint32_t code)
{
    for (size_t i = 0; i < ARRAY_LENGTH(replacements); i++)
        if (replacements[i].code == code) {
            text_append(text, replacements[i].prose);
            return;
        }
    if (command_for(code))
        text_format(text, "$\\%s$", command_for(code));
    else if (code < 0x80 && strchr("#%&_", (int)code))
        text_format(text, "\\%c", (int)code);
    else if (code < 0x80 || is_accented_letter(code))
        text_append_span(text, bytes, size);
    else
        text_format(text, "{\\scriptsize U+%04X}", code);
}

static void write_prose(Text *text, const char *bytes, size_t length)
{
    for (size_t at = 0, size; at < length; at += size) {
        uint32_t code;
        size = utf8_decode(bytes + at, length - at, &code);
        if (code == '^' && at + 1 < length && bytes[at + 1] >= '0' && bytes[at + 1] <= '9')
            text_format(text, "$^%c$", bytes[at + size++]);
        else
            write_character(text, bytes + at, size, code);
    }
}

void latex_prose(Text *text, const char *prose)
{
    write_prose(text, prose, strlen(prose));
}

/* `length` is not 0. */
static void write_word(Text *text, const char *word, size_t length, const char *font)
{
    uint32_t code;
    bool is_one_character = utf8_decode(word, length, &code) == length;
    if (names_a_letter(word, length)) {
        text_format(text, "\\%.*s ", (int)length, word);
    } else if (is_one_character && command_for(code)) {
        text_format(text, "\\%s ", command_for(code));
    } else if ((is_one_character && code < 0x80 && code != '_') ||
               strspn(word, "0123456789") >= length) {
        text_append_span(text, word, length);
    } else {
        text_format(text, "\\%s{", font);
        write_prose(text, word, length);
        text_append(text, "}");
    }
}

void latex_name(Text *text, const char *name, unsigned dots)
{
    size_t stem = 1 + strcspn(name + 1, "_0123456789");
    const char *subscript = name + stem + (name[stem] == '_' && name[stem + 1]);
    text_append(text, dots == 0 ? "" : dots == 1 ? "\\dot{" : "\\ddot{");
    write_word(text, name, stem, "textit");
    text_append(text, dots ? "}" : "");
    if (*subscript) {
        text_append(text, "_{");
        write_word(text, subscript, strlen(subscript), "textrm");
        text_append(text, "}");
    }
}
