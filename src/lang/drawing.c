/* The `draw` statement. */
#include <math.h>
#include <string.h>

#include "base/suggest.h"
#include "expr/calculus.h"
#include "lang/functions.h"
#include "lang/statements.h"

static bool parse_word(Parser *parser, const ShapeOption *option, Value *value)
{
    const Token *word = parser_advance(parser);
    for (size_t i = 0; option->words[i]; i++) {
        if (!strcmp(option->words[i], word->content)) {
            *value = value_scalar(expr_constant(parser->graph, (double)i));
            return true;
        }
    }
    Text words = {0};
    for (size_t i = 0; option->words[i]; i++)
        text_format(&words, "%s%s", i ? ", " : "", option->words[i]);
    parser_report(parser, word, "'%s' must be one of %s", option->name, text_string(&words));
    text_free(&words);
    return false;
}

static bool parse_drawn(Builder *builder, const char *name, ShapeValueKind kind, Value *value)
{
    static const char advice[] = "make that an 'output', and draw the output";
    static const Context context = {"a drawing",
                                    USES_ROW | USES(SYMBOL_ACCELERATION),
                                    {[SYMBOL_CONTACT_FORCE] = advice,
                                     [SYMBOL_MULTIPLIER] = advice,
                                     [SYMBOL_TANGENTIAL_FORCE] = advice}};
    Parser *parser = &builder->parser;
    const Token *start = parser->token;
    parser->drawing = true;
    bool ok = (kind == SHAPE_ROTATION ? expression_parse_rotation
                                      : expression_parse)(parser, &context, value);
    parser->drawing = false;
    if (ok && usage_of(parser, *value) & USES(SYMBOL_ACCELERATION))
        builder->drawn_acceleration = start->position;
    if (ok && kind == SHAPE_SCALAR && value->size != 1)
        return parser_fail(parser, start, "'%s' must be a scalar, but this is %s", name,
                           value_kind_text(*value));
    if (ok && kind == SHAPE_VECTOR && (value->size == 1 || value->size == ROTATION_SIZE))
        return parser_fail(parser, start, "'%s' must be a vector, such as (x, 0), but this is %s",
                           name, value_kind_text(*value));
    return ok;
}

/* A model's own name `all` hides the word. */
static bool is_word_all(const Parser *parser)
{
    const Token *token = parser->token;
    const Scope *scope = parser_scope(parser);
    return token->kind == TOKEN_NAME && !strcmp(token->content, "all") &&
           !scope_find(scope, "all") && !scope_find_family(scope, "all") &&
           !parser_find_local(parser, "all");
}

static bool parse_range(Builder *builder, const char *name, Value *range)
{
    Value first, last;
    if (!parse_drawn(builder, name, SHAPE_SCALAR, &first) ||
        !parser_expect(&builder->parser, TOKEN_RANGE, "'..' and the end of the range") ||
        !parse_drawn(builder, name, SHAPE_SCALAR, &last))
        return false;
    *range = (Value){2, .component = {first.component[0], last.component[0]}};
    return true;
}

/* shape-value = NAME | expression [".." expression] */
static bool parse_shape_value(Builder *builder, const StatementOption *option)
{
    Parser *parser = &builder->parser;
    const ShapeOption *wanted = option->detail;
    Value *value = option->target;
    if (wanted->kind == SHAPE_WORD)
        return parse_word(parser, wanted, value);
    if (wanted->kind == SHAPE_RANGE)
        return parse_range(builder, option->name, value);
    if (wanted->kind != SHAPE_DURATION)
        return parse_drawn(builder, option->name, wanted->kind, value);
    if (!is_word_all(parser))
        return parse_drawn(builder, option->name, SHAPE_SCALAR, value);
    parser_advance(parser);
    *value = value_scalar(expr_constant(parser->graph, INFINITY));
    return true;
}

/* The name in `, NAME = FIRST..LAST`, which may come after its first use; or NULL. */
static const Token *find_range_name(const Token *token)
{
    const Token *name = NULL;
    for (size_t depth = 0; token->kind != TOKEN_END; token++) {
        depth += token->kind == TOKEN_OPEN;
        depth -= token->kind == TOKEN_CLOSE;
        if (depth == 0 && token->kind == TOKEN_RANGE)
            return name;
        if (depth == 0 && token->kind == TOKEN_COMMA)
            name = token[1].kind == TOKEN_NAME && token[2].kind == TOKEN_EQUALS ? token + 1 : NULL;
    }
    return NULL;
}

/* The symbol that a curve's variable takes the place of, so that lets follow it. For a name that
 * has none, it is a parameter that no model declares: primes take that as constant. */
static Expr swept_symbol(const Parser *parser, const char *text)
{
    const Name *name = scope_find(parser_scope(parser), text);
    if (!strcmp(text, "t"))
        return expr_symbol(parser->graph, SYMBOL_TIME, 0);
    if (name && name->kind != NAME_LET && name->drawn.size == 1 &&
        graph_node(parser->graph, name->drawn.component[0]).op == OP_SYMBOL)
        return name->drawn.component[0];
    return expr_symbol(parser->graph, SYMBOL_PARAMETER, MODEL_MAX_ITEMS);
}

/* Its `detail` is the token that names the curve's variable. */
static bool parse_curve_point(Builder *builder, const StatementOption *option)
{
    Parser *parser = &builder->parser;
    const Token *name = option->detail, *start = parser->token;
    const Expr swept = swept_symbol(parser, name->content);
    const Local local = {name->content, value_scalar(swept), false, parser->locals};
    Value *point = option->target;
    parser->locals = &local;
    const bool parsed = parse_drawn(builder, option->name, SHAPE_VECTOR, point);
    parser->locals = local.outer;
    if (!parsed)
        return false;
    const Expr variable = expr_symbol(parser->graph, SYMBOL_AUXILIARY, 0);
    expr_substitute(parser->graph, point->component, point->size, &swept, &variable, 1,
                    point->component);
    if (!graph_check(parser->graph, parser->error))
        return false;
    if (!(usage_of(parser, *point) & USES(SYMBOL_AUXILIARY)))
        return parser_fail(parser, start, "this point does not depend on '%s', so it is no curve",
                           name->content);
    return true;
}

static bool prepare_curve(Parser *parser, const Token *at, StatementOption *options)
{
    const Token *name = find_range_name(parser->token);
    if (!name)
        return parser_fail(parser, at,
                           "'draw curve' needs a variable and its range, as in "
                           "draw curve, at = (s, s^2), s = -1..1");
    options[CURVE_OPTION_RANGE].name = name->content;
    options[CURVE_OPTION_AT].parse = parse_curve_point;
    options[CURVE_OPTION_AT].detail = name;
    return true;
}

static const Shape *parse_shape(Parser *parser)
{
    const Token *name = parser->token;
    if (!parser_expect(parser, TOKEN_NAME, "a shape"))
        return NULL;
    for (size_t i = 0; i < DRAW_KIND_COUNT; i++)
        if (!strcmp(shapes[i].name, name->content))
            return &shapes[i];
    Suggestion suggestion = {.typed = name->content};
    Text known = {0};
    for (size_t i = 0; i < DRAW_KIND_COUNT; i++) {
        suggestion_consider(&suggestion, shapes[i].name);
        text_format(&known, "%s%s", i ? ", " : "; the shapes are ", shapes[i].name);
    }
    parser_report(parser, name, "unknown shape '%s'%s", name->content,
                  suggestion.best ? suggestion_hint(&suggestion).text : text_string(&known));
    text_free(&known);
    return NULL;
}

/* A box's `size` stands for its width and height, which are filled in from it. */
static bool settle_box(Builder *builder, const Token *at, Value *options)
{
    const Value size = options[BOX_OPTION_SIZE];
    if (!size.size)
        return options[BOX_OPTION_WIDTH].size ||
               parser_fail(&builder->parser, at, "'draw box' needs the option 'width' or 'size'");
    if (options[BOX_OPTION_WIDTH].size || options[BOX_OPTION_HEIGHT].size)
        return parser_fail(&builder->parser, at,
                           "give a box its 'size', or its 'width' and 'height', but not both");
    options[BOX_OPTION_WIDTH] = value_scalar(size.component[0]);
    options[BOX_OPTION_HEIGHT] = value_scalar(size.component[1]);
    return true;
}

/* draw = "draw" NAME tail, with the options of that shape */
bool statement_draw(Builder *builder)
{
    const Token *at = builder->parser.token;
    Drawing drawing = {.label = builder_blank_label(builder),
                       .contacts_before = builder->description->contact_count};
    const Shape *shape = drawing.shape = parse_shape(&builder->parser);
    if (!shape)
        return false;
    drawing.label.name = shape->name;
    StatementOption options[SHAPE_MAX_OPTIONS];
    size_t count = 0;
    for (; count < SHAPE_MAX_OPTIONS && shape->options[count].name; count++)
        options[count] = (StatementOption){shape->options[count].name, parse_shape_value,
                                           &shape->options[count], &drawing.options[count], false};
    if (shape == &shapes[DRAW_CURVE] && !prepare_curve(&builder->parser, at, options))
        return false;
    if (!builder_parse_tail(builder, options, count, &drawing.label))
        return false;
    for (size_t i = 0; i < count; i++)
        if (shape->options[i].required && !options[i].given)
            return parser_fail(&builder->parser, at, "'draw %s' needs the option '%s'", shape->name,
                               options[i].name);
    if (shape == &shapes[DRAW_BOX] && !settle_box(builder, at, drawing.options))
        return false;
    return BUILDER_APPEND(builder, drawing, drawing, MODEL_MAX_PARTS);
}
