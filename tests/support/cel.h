/* What the tests of fx-toon, fx-face and fx-backdrop share. */
#ifndef FX_TESTS_CEL_H
#define FX_TESTS_CEL_H

#include "support/support.h"

/* A random frame with alpha and all that the three read, under a camera that looks askew. */
struct fx_frame *cel_random_frame(int width, int height, uint32_t seed);

/* Saves a picture as a scratch EXR, and returns "BEFORE PATH AFTER" until the next call. */
const char *cel_stage_with(const char *before, const struct fx_frame *picture, const char *after);

/* A channel of a picture, bilinearly, with texel centres at +0.5; premultiplied if the file is. */
double cel_sample(
    const struct fx_frame *picture, enum fx_channel channel, double u, double v, bool repeat);

/* The expand curve, found by bisection on the filmic one. */
double cel_expand(double v);

/* The captured s for a normal and a light of any length, and h for s. */
double cel_shade(const double N[3], const double light[3], double lift);
double cel_band(double s);

double cel_dot(const double a[3], const double b[3]);
void cel_unit(double a[3]);

/* Three channels in a row at a pixel. */
void cel_load(const struct fx_frame *frame, enum fx_channel first, int x, int y, double to[3]);

/* The stages must give the same bits everywhere, and keep each bad value in its own pixel. */
void cel_is_robust(const char *stages);

/* The stages must make the same picture of a frame in Rec. 709 and of its twin in ACEScg. */
void cel_ignores_primaries(const char *stages);

#endif
