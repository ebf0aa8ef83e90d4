/* An animation that loops for ever, written frame by frame. Its colours are the inks, each at many
 * strengths on the ground, so smooth edges stay smooth and nothing flickers. */
#ifndef PENDULA_DRAW_GIF_H
#define PENDULA_DRAW_GIF_H

#include "draw/bitmap.h"

/* A GIF counts time in ticks. Viewers stretch a frame that is shorter than GIF_MIN_TICKS. */
enum { GIF_TICKS_A_SECOND = 100, GIF_MIN_TICKS = 2 };

typedef struct Gif Gif;

/* Both fail, naming giflib, in a build without it. */
bool gif_check(Error *error);
Gif *gif_create(int width, int height, Ground ground, FILE *file, Error *error);

/* The frame has the GIF's size. */
bool gif_add_frame(Gif *gif, const Bitmap *frame, int ticks, Error *error);
/* Ends the file, on which write errors are left. It takes NULL. */
void gif_close(Gif *gif);

#endif
