#include "config.h"

#include "draw/bitmap.h"

#include <stdlib.h>
#include <string.h>

#ifdef HAVE_LIBPNG
#include <png.h>
#endif

#include "base/array.h"
#include "base/utf8.h"

enum { FONT_COLUMNS = 5, FONT_SCALE = 2 };

/* From ' ' to '~'. Each digit, in base 32, is one row of five pixels, from the top down. */
static const char *const ascii_font[] = {
    "",         "4444404",   "AA",      "AAVAVAA",   "4FKE5U4",   "OP248J3",   "CIK8LID",
    "44",       "2488842",   "8422248", "04LEL4",    "044V44",    "00000448",  "000V",
    "00000CC",  "11248GG",   "EHJLPHE", "4C4444E",   "EH1248V",   "EH161HE",   "26AIV22",
    "VGU11HE",  "68GUHHE",   "V124888", "EHHEHHE",   "EHHF12C",   "0040040",   "00400448",
    "248G842",  "00V0V",     "8421248", "EH12404",   "EHNLNGE",   "4AHHVHH",   "UHHUHHU",
    "EHGGGHE",  "UHHHHHU",   "VGGUGGV", "VGGUGGG",   "EHGJHHF",   "HHHVHHH",   "E44444E",
    "1111HHE",  "HIKOKIH",   "GGGGGGV", "HRLLHHH",   "HPPLJJH",   "EHHHHHE",   "UHHUGGG",
    "EHHHLID",  "UHHUKIH",   "EHGE1HE", "V444444",   "HHHHHHE",   "HHHHAA4",   "HHHLLRH",
    "HHA4AHH",  "HHA4444",   "V1248GV", "E88888E",   "GG84211",   "E22222E",   "4AH",
    "0000000V", "84",        "00E1FHF", "GGUHHHU",   "00FGGGF",   "11FHHHF",   "00EHVGF",
    "68U8888",  "00FHHHF1E", "GGUHHHH", "40C444E",   "2062222IC", "GGIKSIH",   "C44444E",
    "00QLLLL",  "00UHHHH",   "00EHHHE", "00UHHHUGG", "00FHHHF11", "00MPGGG",   "00FGE1U",
    "88U8886",  "00HHHHF",   "00HHAA4", "00HHLLA",   "00HA4AH",   "00HHHHF1E", "00V248V",
    "3448443",  "4444444",   "O44244O", "008L2"};

/* From alpha to omega. */
static const char *const greek_font[] = {
    "00DIIID",   "CIISIHUGG", "00HHA4A4",  "E84EHHE",   "00FGEGF",   "F248GGE16", "00MPHHH11",
    "EHHVHHE",   "0088886",   "00IKOKI",   "844AAHH",   "00HHHJTGG", "00HHIKO",   "FGGEGGE16",
    "00EHHHE",   "00VAAA9",   "00EHHHUGG", "00FGGGE16", "00FIIIC",   "00V4443",   "00PHHHE",
    "04ELLLE44", "00HA4AHH",  "04LLLLE44", "00AHLLA"};

bool bitmap_create(Bitmap *bitmap, int width, int height, Error *error)
{
    size_t size = (size_t)width * (size_t)height * sizeof(Colour);
    *bitmap = (Bitmap){width, height, malloc(size)};
    if (!bitmap->pixels)
        return error_no_memory(error);
    memset(bitmap->pixels, UINT8_MAX, size);
    return true;
}

void bitmap_free(Bitmap *bitmap)
{
    free(bitmap->pixels);
    *bitmap = (Bitmap){0};
}

void bitmap_fill(Bitmap *bitmap, int left, int top, int width, int height, Colour colour)
{
    for (int y = top > 0 ? top : 0; y < top + height && y < bitmap->height; y++) {
        for (int x = left > 0 ? left : 0; x < left + width && x < bitmap->width; x++)
            bitmap->pixels[y * bitmap->width + x] = colour;
    }
}

static const char *letter_rows(uint32_t code)
{
    const uint32_t alpha = 0x3B1;
    if (code - alpha < ARRAY_LENGTH(greek_font))
        return greek_font[code - alpha];
    return ascii_font[code - ' ' < ARRAY_LENGTH(ascii_font) ? code - ' ' : '?' - ' '];
}

void bitmap_text(Bitmap *bitmap, int left, int top, const char *text)
{
    for (; *text; left += LETTER_ADVANCE) {
        uint32_t code;
        text += utf8_decode(text, strlen(text), &code);
        const char *rows = letter_rows(code);
        for (int row = 0; rows[row]; row++) {
            int bits = rows[row] <= '9' ? rows[row] - '0' : rows[row] - 'A' + 10;
            for (int column = 0; column < FONT_COLUMNS; column++) {
                if (bits >> (FONT_COLUMNS - 1 - column) & 1)
                    bitmap_fill(bitmap, left + column * FONT_SCALE, top + row * FONT_SCALE,
                                FONT_SCALE, FONT_SCALE, (Colour){0});
            }
        }
    }
}

#ifdef HAVE_LIBPNG

bool bitmap_check_png(Error *error)
{
    (void)error;
    return true;
}

bool bitmap_write_png(const Bitmap *bitmap, FILE *file, Error *error)
{
    _Static_assert(sizeof(Colour) == 3, "libpng reads packed pixels");
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)bitmap->width,
                       .height = (png_uint_32)bitmap->height,
                       .format = PNG_FORMAT_RGB};
    if (!png_image_write_to_stdio(&image, file, 0, bitmap->pixels, 0, NULL))
        return error_set(error, ERROR_FAILED, "cannot write the PNG: %s", image.message);
    return true;
}

#else

bool bitmap_check_png(Error *error)
{
    return error_set(error, ERROR_FAILED,
                     "this build cannot write PNG files: install libpng-dev and build again");
}

bool bitmap_write_png(const Bitmap *bitmap, FILE *file, Error *error)
{
    (void)bitmap;
    (void)file;
    return bitmap_check_png(error);
}

#endif
