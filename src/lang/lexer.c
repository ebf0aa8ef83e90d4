#include "lang/lexer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/number.h"
#include "base/utf8.h"
#include "lang/characters.h"
#include "lang/encoding.h"
#include "lang/limits.h"

enum { DOUBLE_PRIME = 0x2033, ONE_HALF = 0xBD, SUPERSCRIPT_MINUS = 0x207B, SQUARE_ROOT = 0x221A };

/* Two characters come before either alone. */
static const struct {
    uint32_t first, second;
    TokenKind kind;
} punctuation[] = {{'*', '*', TOKEN_POWER},
                   {'<', '=', TOKEN_LESS_EQUAL},
                   {'>', '=', TOKEN_GREATER_EQUAL},
                   {'=', '=', TOKEN_EQUALS},
                   {'.', '.', TOKEN_RANGE},
                   {'(', 0, TOKEN_OPEN},
                   {')', 0, TOKEN_CLOSE},
                   {',', 0, TOKEN_COMMA},
                   {'.', 0, TOKEN_DOT},
                   {'\'', 0, TOKEN_PRIME},
                   {'=', 0, TOKEN_EQUALS},
                   {'+', 0, TOKEN_PLUS},
                   {'-', 0, TOKEN_MINUS},
                   {'*', 0, TOKEN_TIMES},
                   {'/', 0, TOKEN_DIVIDE},
                   {'^', 0, TOKEN_POWER},
                   {'<', 0, TOKEN_LESS},
                   {'>', 0, TOKEN_GREATER},
                   {0x2264, 0, TOKEN_LESS_EQUAL},
                   {0x2265, 0, TOKEN_GREATER_EQUAL}};

/* Habits from other languages. */
static const struct {
    uint32_t code;
    const char *advice;
} strays[] = {
    {';', "write one statement a line, with nothing after it"},
    {'&', "join conditions with 'and'"},
    {'|', "write abs(x) or norm(v) for a size, and join conditions with 'or'"},
    {'!', "turn the comparison round to negate it"},
    {'%', "write mod(a, b) for a remainder, and start a comment with '#'"},
    {'{', "group with round brackets"},
    {'}', "group with round brackets"},
    {']', "group with round brackets; square ones hold a unit or an index, and do not nest"},
    {'\\', "a line goes on while a bracket is open, and names need no backslash"},
    {':', "give a value with '=', and write a range as 1..N"},
    {'?', "write if(condition, a, b) for a choice"},
    {'`', "a time derivative is written with a prime, as in x'"},
    {0x307, "a time derivative is written with a prime, as in x'"},
    {SQUARE_ROOT, "write sqrt(x)"},
    {CHARACTER_DEGREE, "it can only follow a number"}};

static size_t decode(const char *at, uint32_t *code)
{
    size_t available = 1;
    while (available < UTF8_MAX_BYTES && at[available - 1])
        available++;
    return utf8_decode(at, available, code);
}

static uint32_t peek_raw(const Lexer *lexer)
{
    uint32_t code;
    decode(lexer->cursor, &code);
    return code;
}

static uint32_t peek(const Lexer *lexer)
{
    return character_fold(peek_raw(lexer));
}

static uint32_t advance(Lexer *lexer)
{
    uint32_t code;
    size_t size = decode(lexer->cursor, &code);
    if (!code)
        return 0;
    lexer->cursor += size;
    lexer->position.column++;
    if (code == '\n')
        lexer->position = (Position){lexer->position.line + 1, 1};
    return character_fold(code);
}

static uint32_t peek_second(const Lexer *lexer)
{
    Lexer ahead = *lexer;
    advance(&ahead);
    return peek(&ahead);
}

static bool at_line_end(const Lexer *lexer)
{
    return *lexer->cursor == '\n' || !*lexer->cursor;
}

static bool skip_blanks(Lexer *lexer, bool cross_lines)
{
    const char *start = lexer->cursor;
    for (uint32_t code; (code = peek(lexer));) {
        if (code == '#')
            while (!at_line_end(lexer))
                advance(lexer);
        else if (code == ' ' || (code == '\n' && cross_lines))
            advance(lexer);
        else
            break;
    }
    return lexer->cursor != start;
}

static bool read_name(Lexer *lexer, Token *token, Error *error)
{
    char name[MODEL_MAX_NAME_BYTES + UTF8_MAX_BYTES];
    size_t length = 0;
    while (character_continues_name(peek(lexer))) {
        length += utf8_encode(advance(lexer), name + length);
        if (length > MODEL_MAX_NAME_BYTES)
            return error_set(error, ERROR_INPUT, "this name is over the limit of %d bytes",
                             MODEL_MAX_NAME_BYTES);
    }
    name[length] = '\0';
    token->kind = !strcmp(name, "and") ? TOKEN_AND : !strcmp(name, "or") ? TOKEN_OR : TOKEN_NAME;
    token->content = strcmp(name, "π") ? arena_copy_string(&lexer->arena, name) : "pi";
    return true;
}

static bool accept_degrees(Lexer *lexer)
{
    Lexer ahead = *lexer;
    while (peek(&ahead) == ' ')
        advance(&ahead);
    if (!strncmp(ahead.cursor, "deg", 3)) {
        ahead.cursor += 3;
        ahead.position.column += 3;
        if (character_continues_name(peek(&ahead)))
            return false;
    } else if (advance(&ahead) != CHARACTER_DEGREE) {
        return false;
    }
    *lexer = ahead;
    return true;
}

/* number = (digits ["." [digits]] | "." digits) [("e" | "E") ["+" | "-"] digits] ["deg" | "°"] */
static bool read_number(Lexer *lexer, Token *token, Error *error)
{
    /* Folded first, since an exponent may have a typographic minus. */
    char plain[MODEL_MAX_LABEL_BYTES];
    size_t length = 0;
    Lexer ahead = *lexer;
    for (uint32_t code = advance(&ahead), last = 0; length < sizeof plain; code = advance(&ahead)) {
        bool is_sign = (code == '+' || code == '-') && (last == 'e' || last == 'E');
        if (!character_is_digit(code) && code != '.' && code != 'e' && code != 'E' && !is_sign)
            break;
        if (code == '.' && peek(&ahead) == '.')
            break;
        plain[length++] = (char)code;
        last = code;
    }
    size_t used = number_scan(plain, length, &token->number);
    if (length == sizeof plain)
        return error_set(error, ERROR_INPUT, "this number has too many digits");
    if (used == 0 || !isfinite(token->number))
        return error_set(error, ERROR_INPUT, "this number is too large");
    while (used-- > 0)
        advance(lexer);
    if (peek(lexer) == '.' && character_is_digit(peek_second(lexer)))
        return error_set(error, ERROR_INPUT, "a number has one decimal point, before any exponent");
    if (accept_degrees(lexer))
        token->number = token->number / 180 * NUMBER_PI;
    token->kind = TOKEN_NUMBER;
    return true;
}

static void read_superscript(Lexer *lexer, Token *token)
{
    bool negative = peek(lexer) == SUPERSCRIPT_MINUS && advance(lexer);
    while (character_superscript(peek(lexer)) >= 0)
        token->number = 10 * token->number + character_superscript(advance(lexer));
    token->number = negative ? -token->number : token->number;
    token->kind = TOKEN_SUPERSCRIPT;
}

/* Moves to the first `closer` on the line: as written, or else in any of its typographic forms. */
static bool find_closer(Lexer *lexer, uint32_t closer, bool exact)
{
    Lexer ahead = *lexer;
    while (!at_line_end(&ahead) && (exact ? peek_raw(&ahead) : peek(&ahead)) != closer)
        advance(&ahead);
    if (at_line_end(&ahead))
        return false;
    *lexer = ahead;
    return true;
}

static bool read_label(Lexer *lexer, Token *token, Error *error)
{
    bool straight = peek_raw(lexer) == '"';
    token->kind = advance(lexer) == '[' ? TOKEN_UNIT : TOKEN_STRING;
    uint32_t closer = token->kind == TOKEN_UNIT ? ']' : '"';
    const char *start = lexer->cursor;
    if (!find_closer(lexer, closer, straight) && !find_closer(lexer, closer, false))
        return error_set(error, ERROR_INPUT, "this %s is never closed%s",
                         token->kind == TOKEN_UNIT ? "'['" : "quote",
                         token->kind == TOKEN_STRING && !token->after_space
                             ? "; a second derivative takes two primes, as in x''"
                             : "");
    size_t length = (size_t)(lexer->cursor - start);
    if (length > MODEL_MAX_LABEL_BYTES)
        return error_set(error, ERROR_INPUT, "this text is over the limit of %d bytes",
                         MODEL_MAX_LABEL_BYTES);
    token->content = encoding_decode_line(&lexer->arena, start, length);
    advance(lexer);
    return true;
}

static bool refuse_character(const Lexer *lexer, Error *error)
{
    uint32_t code = peek(lexer);
    if (code == UTF8_INVALID)
        return error_set(error, ERROR_INPUT,
                         "unexpected control character or damaged byte; a model is plain text");
    char shown[UTF8_MAX_BYTES + 1] = {0};
    utf8_encode(code, shown);
    for (size_t i = 0; i < ARRAY_LENGTH(strays); i++)
        if (strays[i].code == code)
            return error_set(error, ERROR_INPUT, "unexpected '%s'; %s", shown, strays[i].advice);
    return error_set(error, ERROR_INPUT, "unexpected '%s' (U+%04X)", shown, (unsigned)code);
}

static bool read_punctuation(Lexer *lexer, Token *token, Error *error)
{
    uint32_t first = peek(lexer), second = peek_second(lexer);
    if (first == '/' && (second == '/' || second == '*'))
        return error_set(error, ERROR_INPUT, "a comment starts with '#'");
    for (size_t i = 0; i < ARRAY_LENGTH(punctuation); i++) {
        if (punctuation[i].first != first ||
            (punctuation[i].second && punctuation[i].second != second))
            continue;
        advance(lexer);
        if (punctuation[i].second)
            advance(lexer);
        token->kind = punctuation[i].kind;
        return true;
    }
    return refuse_character(lexer, error);
}

static bool read_token(Lexer *lexer, Token *token, Error *error)
{
    uint32_t code = peek(lexer);
    if (character_starts_name(code))
        return read_name(lexer, token, error);
    if (character_is_digit(code) || (code == '.' && character_is_digit(peek_second(lexer))))
        return read_number(lexer, token, error);
    if (code == '[' || code == '"')
        return read_label(lexer, token, error);
    if (character_superscript(code == SUPERSCRIPT_MINUS ? peek_second(lexer) : code) >= 0) {
        read_superscript(lexer, token);
        return true;
    }
    if (code != ONE_HALF)
        return read_punctuation(lexer, token, error);
    advance(lexer);
    token->kind = TOKEN_NUMBER;
    token->number = 0.5;
    return true;
}

static bool append(Lexer *lexer, Token token, Error *error)
{
    if (!ARRAY_RESERVE(lexer->tokens, lexer->capacity, lexer->count + 1) || lexer->arena.failed)
        return error_no_memory(error);
    lexer->tokens[lexer->count++] = token;
    return true;
}

/* Word processors and TeX turn two primes into a closing quote. */
static bool at_double_prime(const Lexer *lexer, bool after_space)
{
    TokenKind last = lexer->count > 1 ? lexer->tokens[lexer->count - 1].kind : TOKEN_END;
    bool follows_operand = !after_space && (last == TOKEN_NAME || last == TOKEN_CLOSE);
    return peek(lexer) == DOUBLE_PRIME ||
           (peek_raw(lexer) == CHARACTER_CLOSING_QUOTE && follows_operand);
}

static bool append_next(Lexer *lexer, bool after_space, Error *error)
{
    Token token = {TOKEN_PRIME, after_space, lexer->position, "'", "", 0, lexer->cursor};
    if (at_double_prime(lexer, after_space)) {
        advance(lexer);
        if (!append(lexer, token, error))
            return false;
        token.after_space = false;
        return append(lexer, token, error);
    }
    const char *start = lexer->cursor;
    if (!read_token(lexer, &token, error)) {
        lexer->position = token.position;
        return false;
    }
    token.text = arena_copy_span(&lexer->arena, start, (size_t)(lexer->cursor - start));
    return append(lexer, token, error);
}

bool lexer_read_statement(Lexer *lexer, Error *error)
{
    Position open[MODEL_MAX_NESTING];
    size_t depth = 0;
    lexer->count = 0;
    arena_free(&lexer->arena);
    for (Position end = lexer->position;; end = lexer->position) {
        bool after_space = skip_blanks(lexer, depth > 0 || lexer->count == 0);
        if (at_line_end(lexer) && depth == 0)
            return append(lexer, (Token){TOKEN_END, true, end, "", "", 0, lexer->cursor}, error);
        if (at_line_end(lexer)) {
            lexer->position = open[depth - 1];
            return error_set(error, ERROR_INPUT, "this '(' is never closed");
        }
        uint32_t code = peek(lexer);
        if (code == ')' && depth == 0)
            return error_set(error, ERROR_INPUT, "this ')' has no '(' to close");
        if (code == '(' && depth == MODEL_MAX_NESTING)
            return error_set(error, ERROR_INPUT, "brackets are nested over the limit of %d deep",
                             MODEL_MAX_NESTING);
        if (code == '(')
            open[depth++] = lexer->position;
        depth -= code == ')';
        if (!append_next(lexer, after_space, error))
            return false;
    }
}

void lexer_free(Lexer *lexer)
{
    arena_free(&lexer->arena);
    free(lexer->tokens);
}
