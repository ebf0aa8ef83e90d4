#include "table/cell.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/array.h"
#include "base/number.h"

enum { MAX_NUMBER_BYTES = 128, NANOSECONDS = 1000000000 };

#define MINUS_SIGN "\xE2\x88\x92"
#define DIGITS "0123456789"

static const char *after_sign(const char *text)
{
    if (!strncmp(text, MINUS_SIGN, strlen(MINUS_SIGN)))
        return text + strlen(MINUS_SIGN);
    return text + (*text == '-' || *text == '+');
}

static bool read_number(const char *text, CellValue *cell)
{
    const bool has_minus_sign = !strncmp(text, MINUS_SIGN, strlen(MINUS_SIGN));
    const char *digits = has_minus_sign ? text + strlen(MINUS_SIGN) : text;
    const size_t length = strlen(digits);
    if (length >= MAX_NUMBER_BYTES)
        return false;
    char plain[MAX_NUMBER_BYTES + 1];
    plain[0] = '-';
    memcpy(plain + has_minus_sign, digits, length + 1);
    char *mark = plain + strcspn(plain, ".,");
    const char found = *mark;
    if (found)
        *mark = '.';
    double value;
    if (!number_parse(plain, &value))
        return false;
    *cell = (CellValue){.kind = CELL_NUMBER, .value = value, .mark = found};
    return true;
}

static bool read_tagged(const char *text, CellValue *cell)
{
    size_t length = strcspn(text, ":=");
    if (!isalpha((unsigned char)*text) || !text[length] ||
        !read_number(text + length + 1 + strspn(text + length + 1, " "), cell))
        return false;
    while (text[length - 1] == ' ')
        length--;
    cell->kind = CELL_TAGGED;
    cell->tag_length = length;
    return true;
}

/* Takes `before`, unless that is NUL, and then just so many digits. */
static bool take_field(const char **at, char before, size_t digits, int most, int *value)
{
    const char *start = *at + (before != '\0');
    if ((before && **at != before) || strspn(start, DIGITS) < digits)
        return false;
    *value = 0;
    for (size_t i = 0; i < digits; i++)
        *value = 10 * *value + (start[i] - '0');
    *at = start + digits;
    return *value <= most;
}

/* date = YYYY ("-" MM "-" | "/" MM "/") DD */
static bool take_date(const char **at, Stamp *stamp)
{
    int year, month, day;
    if (!take_field(at, '\0', 4, 9999, &year) || (**at != '-' && **at != '/'))
        return false;
    const char mark = **at;
    if (!take_field(at, mark, 2, 12, &month) || !take_field(at, mark, 2, 31, &day) || year == 0 ||
        month == 0 || day == 0)
        return false;
    /* Years start in March, which puts the leap day last, and five months then have 153 days. */
    const int64_t years = year - (month < 3), months = (month + 9) % 12;
    const int64_t leap_days = years / 4 - years / 100 + years / 400;
    stamp->seconds = (365 * years + leap_days + (153 * months + 2) / 5 + day) * 24 * 3600;
    stamp->has_date = true;
    return true;
}

/* clock = [H] H ":" MM [":" SS [("." | ",") DIGITS]]. Alone it needs its seconds, or else 12:30
 * might be minutes and seconds. */
static bool take_clock(const char **at, Stamp *stamp)
{
    int hours, minutes, seconds = 0;
    if (!take_field(at, '\0', strspn(*at, DIGITS) == 1 ? 1 : 2, 24, &hours) ||
        !take_field(at, ':', 2, 59, &minutes))
        return false;
    if ((**at == ':' || !stamp->has_date) && !take_field(at, ':', 2, 60, &seconds))
        return false;
    stamp->seconds += (hours * 60 + minutes) * 60 + seconds;
    if ((**at == '.' || **at == ',') && isdigit((unsigned char)(*at)[1])) {
        ++*at;
        for (int64_t place = NANOSECONDS / 10; isdigit((unsigned char)**at); place /= 10, ++*at)
            stamp->nanoseconds += place * (**at - '0');
    }
    return true;
}

/* zone = ["Z" | ("+" | "-") HH [[":"] MM]], which ends the cell */
static bool take_zone(const char *at, Stamp *stamp)
{
    const char sign = *at;
    if (sign != '+' && sign != '-')
        return !*at || !strcmp(at, "Z");
    int hours, minutes = 0;
    if (!take_field(&at, sign, 2, 23, &hours) ||
        (*at && !take_field(&at, *at == ':' ? ':' : '\0', 2, 59, &minutes)))
        return false;
    stamp->seconds += (int64_t)(sign == '+' ? -60 : 60) * (hours * 60 + minutes);
    return !*at;
}

static bool read_stamp(const char *text, Stamp *stamp)
{
    const char *at = text;
    if (take_date(&at, stamp)) {
        if (*at != 'T' && *at != ' ')
            return !*at;
        text = at + 1;
    }
    return take_clock(&text, stamp) && take_zone(text, stamp);
}

static bool is_one_of(const char *text, const char *const *words)
{
    for (; *words; words++)
        if (!strcasecmp(text, *words))
            return true;
    return false;
}

CellValue cell_read(const char *text)
{
    static const char *const missing[] = {"nan", "na", "n/a", "#n/a", "null", NULL};
    static const char *const clipped[] = {"inf",      "infinity", "∞",         "ovf", "ol",
                                          "overload", "overflow", "overrange", NULL};
    CellValue cell = {.value = NAN};
    const char *bare = after_sign(text);
    if (read_number(text, &cell) || !text[strspn(text, "-")] || is_one_of(bare, missing) ||
        read_tagged(text, &cell))
        return cell;
    if (read_stamp(text, &cell.stamp))
        cell.kind = CELL_STAMP;
    else if (is_one_of(bare, clipped))
        cell.kind = CELL_CLIPPED;
    else if (isdigit((unsigned char)bare[*bare == '.']) || text[strspn(text, "?*")] == '\0' ||
             starts_with_spreadsheet_error(text, strlen(text)))
        cell.kind = CELL_DAMAGED;
    else
        cell.kind = CELL_WORDS;
    return cell;
}

bool number_may_be_grouped(const char *number)
{
    number = after_sign(number);
    const size_t whole = strspn(number, DIGITS);
    return whole >= 1 && whole <= 3 && number[0] != '0' &&
           (number[whole] == ',' || number[whole] == '.') &&
           strspn(number + whole + 1, DIGITS) == 3 && !number[whole + 4];
}

bool starts_with_spreadsheet_error(const char *text, size_t length)
{
    static const char *const errors[] = {"#DIV/0!", "#N/A",  "#NAME?", "#NULL!",
                                         "#NUM!",   "#REF!", "#VALUE!"};
    for (size_t i = 0; i < ARRAY_LENGTH(errors); i++)
        if (length >= strlen(errors[i]) && !memcmp(text, errors[i], strlen(errors[i])))
            return true;
    return false;
}
