#include "lang/mistakes.h"

#include <string.h>

#include "base/array.h"
#include "lang/functions.h"

typedef struct {
    const char *typed, *meant;
} Synonym;

static const Synonym function_synonyms[] = {
    {"ln", "log"},      {"arcsin", "asin"},   {"arccos", "acos"},
    {"arctan", "atan"}, {"arctan2", "atan2"}, {"sgn", "sign"},
    {"fabs", "abs"},    {"length", "norm"},   {"transpose", "inverse"},
    {"inv", "inverse"}, {"rotation", "turn"}};

static const Synonym statement_synonyms[] = {
    {"parameter", "param"},     {"const", "param"},   {"constant", "param"},
    {"coordinate", "coord"},    {"var", "coord"},     {"torque", "force"},
    {"damping", "dissipation"}, {"initial", "start"}, {"T", "kinetic"},
    {"V", "potential"},         {"U", "potential"},   {"L", "lagrangian"},
    {"endfor", "end"},          {"done", "end"},      {"next", "end"}};

static const char *find_synonym(const Synonym *synonyms, size_t count, const char *typed)
{
    for (size_t i = 0; i < count; i++)
        if (!strcmp(synonyms[i].typed, typed))
            return synonyms[i].meant;
    return NULL;
}

static bool is_one_of(const char *word, const char *const *words)
{
    while (*words && strcmp(*words, word) != 0)
        words++;
    return *words != NULL;
}

/* The line on which the rest of the file declares `name`, or 0. */
static unsigned find_later_declaration(const Parser *parser, const char *name)
{
    static const char *const declarers[] = {"param", "coord",  "angle", "state",       "input",
                                            "let",   "output", "count", "orientation", NULL};
    Lexer rest = {.cursor = parser->lexer.cursor, .position = parser->lexer.position};
    Error ignored;
    unsigned line = 0;
    while (!line && lexer_read_statement(&rest, &ignored) && rest.count > 1)
        if (is_one_of(rest.tokens[0].content, declarers) && !strcmp(rest.tokens[1].content, name))
            line = rest.tokens[1].position.line;
    lexer_free(&rest);
    return line;
}

/* Spells a name such as `mgl` as "m*g*l", taking the longest declared name each time. */
static bool spell_as_product(const Scope *scope, const char *typed, char *product)
{
    for (char *end = product; *typed;) {
        size_t length = strlen(typed);
        memcpy(end, typed, length + 1);
        while (length > 0 && !scope_find(scope, end) && !name_is_built_in(end))
            end[--length] = '\0';
        if (length == 0)
            return false;
        typed += length;
        end += length;
        if (*typed)
            *end++ = '*';
    }
    return true;
}

static SuggestionHint nearest_name(const Scope *scope, const char *typed)
{
    Suggestion suggestion = {.typed = typed};
    for (const Name *name = scope ? scope->first : NULL; name; name = name->next)
        suggestion_consider(&suggestion, name->text);
    suggestion_consider(&suggestion, "pi");
    for (size_t i = 0; i < measure_count; i++)
        suggestion_consider(&suggestion, measure_names[i]);
    return suggestion_hint(&suggestion);
}

/* True if the name's stem is that of a family, or it has an index. */
static bool explain_family(const Parser *parser, const Token *name, const IndexedName *meant)
{
    const Family *family = scope_find_family(parser_scope(parser), name->content);
    if (family && meant->is_indexed)
        parser_report(parser, name, "%s is out of range: those declared so far are %s%s%s",
                      meant->written, family->first, family->first == family->last ? "" : " to ",
                      family->first == family->last ? "" : family->last);
    else if (family)
        parser_report(parser, name, "'%s' needs an index, with no space before it, as in %s",
                      name->content, family->first);
    else if (meant->is_indexed)
        parser_report(parser, name, "unknown name '%s', written %s%s", meant->text, meant->written,
                      nearest_name(parser_scope(parser), meant->text).text);
    return family || meant->is_indexed;
}

void mistake_unknown_name(const Parser *parser, const Token *name, const IndexedName *meant)
{
    static const char *const not_finite[] = {"nan", "NaN", "NAN",      "inf",
                                             "Inf", "INF", "infinity", NULL};
    const char *typed = name->content;
    if (parser->is_trying) {
        parser_report(parser, name, "unknown name");
        return;
    }
    if (explain_family(parser, name, meant))
        return;
    char product[2 * MODEL_MAX_NAME_BYTES + 1];
    SuggestionHint hint = nearest_name(parser_scope(parser), typed);
    unsigned line = parser->in_file ? find_later_declaration(parser, typed) : 0;
    if (line)
        parser_report(parser, name,
                      "'%s' is used before it is declared, on line %u; move that line up", typed,
                      line);
    else if (function_find(typed))
        parser_report(parser, name, "'%s' is a function; write %s(%s)", typed, typed,
                      function_find(typed)->arguments);
    else if (is_one_of(typed, not_finite))
        parser_report(parser, name, "'%s' is not allowed; a value must be a finite number", typed);
    else if (spell_as_product(parser_scope(parser), typed, product))
        parser_report(parser, name, "unknown name '%s'%s%s the product '%s'?", typed, hint.text,
                      *hint.text ? " Or" : "; did you mean", product);
    else
        parser_report(parser, name, "unknown name '%s'%s", typed, hint.text);
}

void mistake_unknown_function(const Parser *parser, const Token *name)
{
    static const char *const derivatives[] = {"diff", "der", "ddt", "derivative", NULL};
    Suggestion suggestion = {.typed = name->content};
    suggestion.best =
        find_synonym(function_synonyms, ARRAY_LENGTH(function_synonyms), name->content);
    if (!suggestion.best)
        for (size_t i = 0; i < function_count; i++)
            suggestion_consider(&suggestion, function_name(&functions[i]));
    const Scope *scope = parser->is_trying ? NULL : parser_scope(parser);
    for (const Name *own = scope ? scope->first : NULL; own; own = own->next)
        if (own->function)
            suggestion_consider(&suggestion, own->text);
    const char *advice = is_one_of(name->content, derivatives)
                             ? "; a time derivative is written with a prime, as in x'"
                         : !strcmp(name->content, "pow") ? "; a power is written x^2"
                                                         : NULL;
    parser_report(parser, name, "unknown function '%s'%s", name->content,
                  advice ? advice : suggestion_hint(&suggestion).text);
}

void mistake_unknown_statement(const Parser *parser, const Token *first, Suggestion nearest)
{
    static const char *const restrictions[] = {"loop",         "holonomic", "roll", "rolling",
                                               "nonholonomic", "noslip",    NULL};
    const char *typed = first->content;
    Suggestion suggestion = {.typed = typed};
    suggestion.best = find_synonym(statement_synonyms, ARRAY_LENGTH(statement_synonyms), typed);

    if (first->kind != TOKEN_NAME) {
        parser_report(parser, first,
                      "a statement starts with a keyword; a line goes on only while a bracket is "
                      "open");
    } else if (is_one_of(typed, restrictions)) {
        parser_report(parser, first,
                      "unknown statement '%s'; a closed loop or rolling is a 'constraint', as in "
                      "constraint x' = r*phi'",
                      typed);
    } else if (first[1].kind == TOKEN_EQUALS && !suggestion.best) {
        parser_report(parser, first,
                      "a statement starts with a keyword, as in 'param %s = ...' or 'let %s = ...'",
                      typed, typed);
    } else {
        parser_report(parser, first, "unknown statement '%s'%s", typed,
                      suggestion_hint(suggestion.best ? &suggestion : &nearest).text);
    }
}
