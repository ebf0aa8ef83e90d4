/* Reading and writing numbers, with a decimal point whatever the locale. */
#ifndef PENDULA_BASE_NUMBER_H
#define PENDULA_BASE_NUMBER_H

#include <stdbool.h>
#include <stddef.h>

#define NUMBER_PI 3.14159265358979323846

enum { NUMBER_TEXT_SIZE = 32 };

typedef struct {
    char text[NUMBER_TEXT_SIZE];
} NumberText;

/* Writes the shortest form that reads back to the same double, and returns its length. */
size_t number_format(double value, char text[NUMBER_TEXT_SIZE]);

/* For use as an argument, as in `number_text(x).text`. */
NumberText number_text(double value);
NumberText number_rounded(double value, int significant_digits); /* like %.*g */
NumberText number_fixed(double value, int decimals);             /* like %.*f */
NumberText number_trim_exponent(NumberText number); /* 1e-05 becomes 1e-5, and 1e+06 1e6 */

/* Reads a signed decimal number, correctly rounded, from the start of `length` bytes. Returns the
 * bytes used, or 0. It reads no "nan", "inf" or hexadecimal; an overflow gives an infinity. */
size_t number_scan(const char *text, size_t length, double *value);

/* True when the whole string is one finite number. */
bool number_parse(const char *text, double *value);

#endif
