#include "lang/usage.h"

#include "expr/calculus.h"

unsigned usage_of(const Parser *parser, Value value)
{
    unsigned usage = 0;
    for (size_t i = 0; i < value.size; i++)
        usage |= expr_symbol_kinds(parser->graph, value.component[i]);
    return usage;
}

void usage_note(Parser *parser, const Token *at, Value value)
{
    unsigned usage = usage_of(parser, value);
    for (size_t i = 0; i < USAGE_COUNT; i++)
        if (usage & USES(i) && !parser->first_use[i])
            parser->first_use[i] = at;
}

static const char *const usage_texts[USAGE_COUNT] = {[SYMBOL_TIME] = "time",
                                                     [SYMBOL_PARAMETER] = "a parameter",
                                                     [SYMBOL_COORDINATE] = "a coordinate",
                                                     [SYMBOL_VELOCITY] = "a velocity",
                                                     [SYMBOL_ACCELERATION] = "an acceleration",
                                                     [SYMBOL_STATE] = "a first-order state",
                                                     [SYMBOL_INPUT] = "an input",
                                                     [SYMBOL_MEASURE] = "the energy or the work",
                                                     [SYMBOL_OUTPUT] = "a sampled column",
                                                     [SYMBOL_CONTACT_FORCE] = "a contact's force",
                                                     [SYMBOL_MULTIPLIER] = "a constraint's force",
                                                     [SYMBOL_TANGENTIAL_FORCE] =
                                                         "a contact's friction",
                                                     [SYMBOL_AUXILIARY] = "a rate not yet given"};

bool usage_check(const Parser *parser, const Context *context, Value value)
{
    unsigned usage = usage_of(parser, value);
    for (size_t i = USAGE_COUNT; i-- > 0;) {
        if (!(usage & ~context->allowed & USES(i)))
            continue;
        const Token *at = parser->first_use[i] ? parser->first_use[i] : parser->token;
        const char *advice = context->advice[i];
        bool named = at->kind == TOKEN_NAME;
        return parser_fail(parser, at, "%s cannot depend on %s%s%s%s%s%s", context->what,
                           usage_texts[i], named ? " ('" : "", named ? at->text : "",
                           named ? "')" : "", advice ? "; " : "", advice ? advice : "");
    }
    return true;
}

bool usage_require_affine(const Parser *parser, const Token *at, Value value, unsigned usage,
                          const char *message)
{
    for (size_t i = 0; i < value.size; i++)
        if (!expr_is_affine(parser->graph, value.component[i], usage))
            return graph_check(parser->graph, parser->error) &&
                   parser_fail(parser, at, "%s", message);
    return true;
}
