#include "lang/statements.h"

#include <string.h>

#include "base/array.h"
#include "lang/mistakes.h"

const Statement statements[] = {
    {"title", statement_title},
    {"param", statement_param},
    {"coord", statement_coord},
    {"angle", statement_angle},
    {"start", statement_start},
    {"state", statement_state},
    {"rate", statement_rate},
    {"input", statement_input},
    {"let", statement_let},
    {"kinetic", statement_kinetic},
    {"potential", statement_potential},
    {"dissipation", statement_dissipation},
    {"lagrangian", statement_lagrangian},
    {"force", statement_force},
    {"output", statement_output},
    {"constraint", statement_constraint},
    {"contact", statement_contact},
    {"friction", statement_friction},
    {"preset", statement_preset},
    {"goal", statement_goal},
    {"pump", statement_pump},
    {"draw", statement_draw},
};

const size_t statement_count = ARRAY_LENGTH(statements);

/* statement = KEYWORD arguments tail */
bool statement_parse(Builder *builder)
{
    const Token *keyword = builder->keyword = parser_advance(&builder->parser);
    for (size_t i = 0; keyword->kind == TOKEN_NAME && i < statement_count; i++)
        if (!strcmp(statements[i].keyword, keyword->content))
            return statements[i].parse(builder) && parser_check_size(&builder->parser, keyword);
    Suggestion nearest = {.typed = keyword->content};
    for (size_t i = 0; i < statement_count; i++)
        suggestion_consider(&nearest, statements[i].keyword);
    mistake_unknown_statement(&builder->parser, keyword, nearest);
    return false;
}
