#include "config.h"

#include "draw/gif.h"

#ifdef HAVE_GIFLIB

#include <errno.h>
#include <gif_lib.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "draw/ink.h"

enum { PALETTE_BITS = 8, PALETTE_SIZE = 1 << PALETTE_BITS, CACHE_BITS = 14 };
enum { UNCHANGED, FIRST_COLOUR }; /* the first is transparent, and lets the last frame show */

typedef struct {
    uint32_t code;
    uint8_t index; /* UNCHANGED while it is empty */
} Match;

/* From `left` and `top` up to `right` and `bottom`. */
typedef struct {
    int left, top, right, bottom;
} Patch;

struct Gif {
    GifFileType *encoder;
    Colour palette[PALETTE_SIZE];
    int colour_count;
    Match matches[1 << CACHE_BITS];
    Bitmap shown;
    bool has_frame;
    GifPixelType *line;
};

bool gif_check(Error *error)
{
    (void)error;
    return true;
}

static void add_colour(Gif *gif, Colour colour)
{
    for (int i = FIRST_COLOUR; i < gif->colour_count; i++) {
        if (colour_equal(gif->palette[i], colour))
            return;
    }
    if (gif->colour_count < PALETTE_SIZE)
        gif->palette[gif->colour_count++] = colour;
}

/* What room the strengths leave goes to the edges where a rod meets another ink. */
static void mix_palette(Gif *gif, Ground ground)
{
    gif->palette[UNCHANGED] = ground_colour(ground);
    gif->colour_count = FIRST_COLOUR;
    for (int ink = 0; ink < INK_COUNT; ink++) {
        for (int strength = 0; strength <= INK_STRENGTHS; strength++)
            add_colour(gif, ink_thinned((Ink)ink, ground, strength));
    }
    for (int ink = 0; ink < INK_COUNT; ink++) {
        for (int quarters = 1; quarters < 4; quarters++)
            add_colour(gif, colour_mix(ink_colour((Ink)ink, ground), ink_colour(INK_ROD, ground),
                                       quarters / 4.0));
    }
}

/* The weights are roughly the eye's. */
static int difference(Colour a, Colour b)
{
    const int red = a.red - b.red, green = a.green - b.green, blue = a.blue - b.blue;
    return 3 * red * red + 4 * green * green + 2 * blue * blue;
}

static uint8_t nearest_colour(Gif *gif, Colour colour)
{
    const uint32_t code = colour_code(colour), golden_ratio = 0x9E3779B1;
    Match *match = &gif->matches[code * golden_ratio >> (32 - CACHE_BITS)];
    if (match->index != UNCHANGED && match->code == code)
        return match->index;
    for (int i = FIRST_COLOUR, least = INT_MAX; i < gif->colour_count; i++) {
        const int apart = difference(colour, gif->palette[i]);
        if (apart < least) {
            least = apart;
            *match = (Match){code, (uint8_t)i};
        }
    }
    return match->index;
}

static int write_bytes(GifFileType *encoder, const GifByteType *bytes, int count)
{
    return (int)fwrite(bytes, 1, (size_t)count, encoder->UserData);
}

static bool refuse(const Gif *gif, Error *error)
{
    return error_set(error, ERROR_FAILED, "cannot write the GIF: %s",
                     ferror(gif->encoder->UserData) ? strerror(errno)
                                                    : GifErrorString(gif->encoder->Error));
}

static bool write_heading(Gif *gif)
{
    static const char looping[] = "NETSCAPE2.0";
    static const GifByteType for_ever[] = {1, 0, 0};
    GifColorType colours[PALETTE_SIZE];
    for (int i = 0; i < PALETTE_SIZE; i++)
        colours[i] =
            (GifColorType){gif->palette[i].red, gif->palette[i].green, gif->palette[i].blue};
    const ColorMapObject map = {PALETTE_SIZE, PALETTE_BITS, false, colours};
    GifFileType *encoder = gif->encoder;
    EGifSetGifVersion(encoder, true);
    return EGifPutScreenDesc(encoder, gif->shown.width, gif->shown.height, PALETTE_BITS,
                             FIRST_COLOUR, &map) &&
           EGifPutExtensionLeader(encoder, APPLICATION_EXT_FUNC_CODE) &&
           EGifPutExtensionBlock(encoder, sizeof looping - 1, looping) &&
           EGifPutExtensionBlock(encoder, sizeof for_ever, for_ever) &&
           EGifPutExtensionTrailer(encoder);
}

static bool start(Gif *gif, int width, int height, Ground ground, FILE *file, Error *error)
{
    int ignored;
    mix_palette(gif, ground);
    gif->line = malloc((size_t)width * sizeof *gif->line);
    gif->encoder = EGifOpen(file, write_bytes, &ignored);
    if (!gif->line || !gif->encoder)
        return error_no_memory(error);
    if (!bitmap_create(&gif->shown, width, height, ground_colour(ground), error))
        return false;
    return write_heading(gif) || refuse(gif, error);
}

Gif *gif_create(int width, int height, Ground ground, FILE *file, Error *error)
{
    Gif *gif = calloc(1, sizeof *gif);
    if (!gif)
        (void)error_no_memory(error);
    else if (start(gif, width, height, ground, file, error))
        return gif;
    gif_close(gif);
    return NULL;
}

/* A frame must hold a pixel, even if none has changed. */
static Patch changed_patch(const Bitmap *before, const Bitmap *after)
{
    const int width = after->width;
    Patch patch = {width, after->height, 0, 0};
    for (int y = 0; y < after->height; y++) {
        const Colour *old = bitmap_row(before, y), *now = bitmap_row(after, y);
        if (memcmp(old, now, (size_t)width * sizeof *old) == 0)
            continue;
        int left = 0, right = width;
        while (left < patch.left && colour_equal(old[left], now[left]))
            left++;
        while (right > patch.right && colour_equal(old[right - 1], now[right - 1]))
            right--;
        patch = (Patch){left, y < patch.top ? y : patch.top, right, y + 1};
    }
    return patch.bottom > 0 ? patch : (Patch){0, 0, 1, 1};
}

/* Most of a row is as it was, so that is passed over in blocks. */
static void encode_row(Gif *gif, const Colour *old, const Colour *now, int width)
{
    enum { BLOCK = 32 };
    memset(gif->line, UNCHANGED, (size_t)width);
    for (int left = 0; left < width; left += BLOCK) {
        if (gif->has_frame && left + BLOCK <= width &&
            memcmp(old + left, now + left, BLOCK * sizeof *old) == 0)
            continue;
        for (int x = left; x < left + BLOCK && x < width; x++) {
            if (!gif->has_frame || !colour_equal(old[x], now[x]))
                gif->line[x] = nearest_colour(gif, now[x]);
        }
    }
}

static bool write_patch(Gif *gif, const Bitmap *frame, Patch patch)
{
    const int width = patch.right - patch.left;
    if (!EGifPutImageDesc(gif->encoder, patch.left, patch.top, width, patch.bottom - patch.top,
                          false, NULL))
        return false;
    for (int y = patch.top; y < patch.bottom; y++) {
        const Colour *now = bitmap_row(frame, y) + patch.left;
        Colour *old = bitmap_row(&gif->shown, y) + patch.left;
        encode_row(gif, old, now, width);
        memcpy(old, now, (size_t)width * sizeof *old);
        if (!EGifPutLine(gif->encoder, gif->line, width))
            return false;
    }
    return true;
}

bool gif_add_frame(Gif *gif, const Bitmap *frame, int ticks, Error *error)
{
    const GraphicsControlBlock control = {DISPOSE_DO_NOT, false, ticks, UNCHANGED};
    GifByteType block[4];
    const int length = (int)EGifGCBToExtension(&control, block);
    const Patch patch = gif->has_frame ? changed_patch(&gif->shown, frame)
                                       : (Patch){0, 0, frame->width, frame->height};
    if (!EGifPutExtension(gif->encoder, GRAPHICS_EXT_FUNC_CODE, length, block) ||
        !write_patch(gif, frame, patch))
        return refuse(gif, error);
    gif->has_frame = true;
    return true;
}

void gif_close(Gif *gif)
{
    int ignored;
    if (!gif)
        return;
    if (gif->encoder)
        EGifCloseFile(gif->encoder, &ignored);
    bitmap_free(&gif->shown);
    free(gif->line);
    free(gif);
}

#else

bool gif_check(Error *error)
{
    return error_set(error, ERROR_FAILED,
                     "this build has no giflib: install libgif-dev and build pendula again");
}

Gif *gif_create(int width, int height, Ground ground, FILE *file, Error *error)
{
    (void)width, (void)height, (void)ground, (void)file;
    (void)gif_check(error);
    return NULL;
}

bool gif_add_frame(Gif *gif, const Bitmap *frame, int ticks, Error *error)
{
    (void)gif, (void)frame, (void)ticks;
    return gif_check(error);
}

void gif_close(Gif *gif)
{
    (void)gif;
}

#endif
