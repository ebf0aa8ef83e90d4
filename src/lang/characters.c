#include "lang/characters.h"

#include "base/array.h"

typedef struct {
    uint32_t first, last, plain;
} Range;

/* Every character of a range stands for its `plain`. */
static const Range look_alikes[] = {
    {'\t', '\t', ' '},       {0xA0, 0xA0, ' '},       {0x2000, 0x200A, ' '},
    {0x202F, 0x202F, ' '},   {0x205F, 0x205F, ' '},   {0x3000, 0x3000, ' '},
    {0x2010, 0x2015, '-'},   {0x2212, 0x2212, '-'},   {0xB7, 0xB7, '*'},
    {0xD7, 0xD7, '*'},       {0x2022, 0x2022, '*'},   {0x2062, 0x2062, '*'},
    {0x2217, 0x2217, '*'},   {0x2219, 0x2219, '*'},   {0x22C5, 0x22C5, '*'},
    {0xF7, 0xF7, '/'},       {0x2044, 0x2044, '/'},   {0x2215, 0x2215, '/'},
    {0x2C6, 0x2C6, '^'},     {0xB4, 0xB4, '\''},      {0x2B9, 0x2B9, '\''},
    {0x2BC, 0x2BC, '\''},    {0x2018, 0x2019, '\''},  {0x2032, 0x2032, '\''},
    {0xAB, 0xAB, '"'},       {0xBB, 0xBB, '"'},       {0x201C, 0x201F, '"'},
    {0xBA, 0xBA, 0xB0},      {0xB5, 0xB5, 0x3BC},     {0x2126, 0x2126, 0x3A9},
    {0x210E, 0x210E, 'h'},   {0x2206, 0x2206, 0x394}, {0x2A7D, 0x2A7D, 0x2264},
    {0x2A7E, 0x2A7E, 0x2265}};

/* A range runs on from its `plain`: full-width forms, and the italics of typeset formulas. */
static const Range alphabets[] = {{0xFF01, 0xFF5E, '!'},     {0x1D434, 0x1D44D, 'A'},
                                  {0x1D44E, 0x1D467, 'a'},   {0x1D6E2, 0x1D6FA, 0x391},
                                  {0x1D6FC, 0x1D714, 0x3B1}, {0x1D719, 0x1D719, 0x3D5}};

/* Latin with accents, Greek, Cyrillic, h-bar and the script l. */
static const Range letters[] = {{'A', 'Z', 0},       {'a', 'z', 0},      {'_', '_', 0},
                                {0xC0, 0x24F, 0},    {0x386, 0x3F5, 0},  {0x400, 0x481, 0},
                                {0x210F, 0x210F, 0}, {0x2113, 0x2113, 0}};

static const Range subscripts[] = {{0x2080, 0x2089, 0}, {0x2090, 0x209C, 0}, {0x1D62, 0x1D6A, 0}};

static const Range *find_range(const Range *ranges, size_t count, uint32_t code)
{
    for (size_t i = 0; i < count; i++)
        if (code >= ranges[i].first && code <= ranges[i].last)
            return &ranges[i];
    return NULL;
}

uint32_t character_fold(uint32_t code)
{
    if (code >= ' ' && code < 0x80)
        return code;
    const Range *range = find_range(look_alikes, ARRAY_LENGTH(look_alikes), code);
    if (range)
        return range->plain;
    range = find_range(alphabets, ARRAY_LENGTH(alphabets), code);
    return range ? range->plain + (code - range->first) : code;
}

bool character_is_digit(uint32_t code)
{
    return code >= '0' && code <= '9';
}

bool character_starts_name(uint32_t code)
{
    return find_range(letters, ARRAY_LENGTH(letters), code) != NULL;
}

bool character_continues_name(uint32_t code)
{
    return character_starts_name(code) || character_is_digit(code) ||
           find_range(subscripts, ARRAY_LENGTH(subscripts), code);
}

int character_superscript(uint32_t code)
{
    static const uint32_t digits[] = {0x2070, 0xB9,   0xB2,   0xB3,   0x2074,
                                      0x2075, 0x2076, 0x2077, 0x2078, 0x2079};
    for (size_t i = 0; i < ARRAY_LENGTH(digits); i++)
        if (code == digits[i])
            return (int)i;
    return -1;
}
