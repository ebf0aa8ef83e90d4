/* Cuts the bytes from a terminal into whole characters and whole, short escape sequences.
 *
 * Nothing else may reach libtermkey, which crashes on long numbers, on long argument lists and on
 * punctuation among the arguments. */
#ifndef PENDULA_TERM_FILTER_H
#define PENDULA_TERM_FILTER_H

#include <stdbool.h>
#include <stddef.h>

enum { TOKEN_SIZE = 48 };

typedef enum {
    TOKEN_CHARACTER, /* one UTF-8 character, which may be a control or a lone Esc */
    TOKEN_SEQUENCE,  /* a key, a mouse report or a reply */
    TOKEN_JUNK       /* bytes that no keyboard sends */
} InputTokenKind;

typedef struct {
    InputTokenKind kind;
    size_t length;
    char bytes[TOKEN_SIZE]; /* terminated */
} InputToken;

typedef enum {
    FILTER_GROUND,
    FILTER_UTF8,
    FILTER_ESCAPE,
    FILTER_CSI,
    FILTER_COUNTED, /* a fixed number of bytes completes the sequence */
    FILTER_STRING_START,
    FILTER_STRING /* OSC or DCS, which is skipped */
} FilterState;

/* A zeroed Filter is ready. */
typedef struct {
    FilterState state;
    InputToken pending;
    size_t missing; /* bytes, in FILTER_UTF8 and FILTER_COUNTED */
    bool overflowed;
    double since; /* when the first pending byte came */
} Filter;

enum { FILTER_MAX_TOKENS = 2 };

/* Returns how many tokens the byte completes. */
size_t filter_push(Filter *filter, char byte, double now, InputToken tokens[FILTER_MAX_TOKENS]);

/* When to stop waiting for the rest of what is pending. */
double filter_deadline(const Filter *filter);

/* Gives up on what is pending. True if that was a lone Esc, which `token` receives. */
bool filter_expire(Filter *filter, InputToken *token);

#endif
