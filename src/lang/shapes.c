#include "lang/shapes.h"

#define NEEDED true
#define OPTIONAL false
#define VECTOR(name, required, slot)                                                               \
    {                                                                                              \
        name, SHAPE_VECTOR, required, NULL, slot                                                   \
    }
#define SCALAR(name, required, slot)                                                               \
    {                                                                                              \
        name, SHAPE_SCALAR, required, NULL, slot                                                   \
    }
#define STYLE(words)                                                                               \
    {                                                                                              \
        "style", SHAPE_WORD, OPTIONAL, words, SLOT_STYLE                                           \
    }
#define ROTATION                                                                                   \
    {                                                                                              \
        "rotation", SHAPE_ROTATION, OPTIONAL, NULL, SLOT_ROTATION                                  \
    }
#define COLOUR SCALAR("colour", OPTIONAL, SLOT_COLOUR)
#define AT VECTOR("at", NEEDED, SLOT_AT)
#define FROM_TO VECTOR("from", NEEDED, SLOT_AT), VECTOR("to", NEEDED, SLOT_TO)

static const char *const rod_styles[] = {[ROD_THIN] = "thin", [ROD_THICK] = "thick", NULL};
static const char *const box_styles[] = {[BOX_BODY] = "body", [BOX_HOLLOW] = "hollow", NULL};
static const char *const wire_styles[] = {
    [WIRE_SOLID] = "solid", [WIRE_DOTTED] = "dotted", [WIRE_WALL] = "wall", NULL};

const Shape shapes[DRAW_KIND_COUNT] = {
    [DRAW_ROD] = {"rod", {FROM_TO, STYLE(rod_styles), ROTATION, COLOUR}},
    [DRAW_STRING] = {"string", {FROM_TO, SCALAR("length", OPTIONAL, SLOT_SIZE)}},
    [DRAW_SPRING] = {"spring",
                     {FROM_TO, SCALAR("coils", OPTIONAL, SLOT_AMOUNT),
                      SCALAR("width", OPTIONAL, SLOT_SIZE)}},
    [DRAW_BOB] = {"bob",
                  {AT, SCALAR("mass", OPTIONAL, SLOT_AMOUNT), SCALAR("radius", OPTIONAL, SLOT_SIZE),
                   COLOUR}},
    [DRAW_PIVOT] = {"pivot", {AT}},
    [DRAW_CART] = {"cart",
                   {AT, SCALAR("width", NEEDED, SLOT_SIZE), SCALAR("height", NEEDED, SLOT_HEIGHT)}},
    [DRAW_BOX] = {"box",
                  {AT, SCALAR("width", OPTIONAL, SLOT_SIZE),
                   SCALAR("height", OPTIONAL, SLOT_HEIGHT), VECTOR("size", OPTIONAL, SLOT_VECTOR),
                   SCALAR("angle", OPTIONAL, SLOT_ANGLE), STYLE(box_styles), ROTATION, COLOUR}},
    [DRAW_RING] = {"ring",
                   {AT, SCALAR("radius", NEEDED, SLOT_SIZE), VECTOR("axis", OPTIONAL, SLOT_VECTOR),
                    SCALAR("angle", OPTIONAL, SLOT_ANGLE), SCALAR("spokes", OPTIONAL, SLOT_AMOUNT),
                    ROTATION, COLOUR}},
    [DRAW_SPHERE] = {"sphere",
                     {AT, SCALAR("radius", NEEDED, SLOT_SIZE), SCALAR("cut", OPTIONAL, SLOT_HEIGHT),
                      ROTATION, COLOUR}},
    [DRAW_CONE] = {"cone", {FROM_TO, SCALAR("radius", NEEDED, SLOT_SIZE), ROTATION, COLOUR}},
    [DRAW_TRACK] = {"track", {AT}},
    [DRAW_WALL] = {"wall", {FROM_TO}},
    [DRAW_CURVE] =
        {"curve",
         {AT, {"range", SHAPE_RANGE, NEEDED, NULL, SLOT_VECTOR}, STYLE(wire_styles), COLOUR}},
    [DRAW_FLOOR] = {"floor", {AT, SCALAR("radius", NEEDED, SLOT_SIZE)}},
    [DRAW_GRID] = {"grid", {SCALAR("spacing", NEEDED, SLOT_SIZE)}},
    [DRAW_ARROW] = {"arrow", {AT, VECTOR("force", NEEDED, SLOT_VECTOR)}},
    [DRAW_TORQUE] = {"torque",
                     {AT, SCALAR("value", NEEDED, SLOT_AMOUNT),
                      VECTOR("axis", OPTIONAL, SLOT_VECTOR)}},
    [DRAW_TRAIL] = {"trail", {AT, {"duration", SHAPE_DURATION, OPTIONAL, NULL, SLOT_AMOUNT}}},
    [DRAW_IMPACT] = {"impact", {AT}},
    [DRAW_VIEW] = {"view", {FROM_TO, VECTOR("follow", OPTIONAL, SLOT_VECTOR)}},
};
