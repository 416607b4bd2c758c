/* Checks for passes that must cope with any frame. */
#ifndef FX_TESTS_SPREADING_H
#define FX_TESTS_SPREADING_H

#include "support/support.h"

/*
 * On noise of every test size, with bad values in colour, alpha and motion: the same bits
 * everywhere, and a NaN or an infinity in just those samples that had one.
 */
void test_contains_bad_pixels(const char *stages, fx_set channels);

/* The sum of a channel. */
double test_total(const struct fx_frame *frame, enum fx_channel channel);

/* Sets a channel within a box. */
void test_paint(struct fx_frame *frame, enum fx_channel channel, struct fx_box box, float value);

#endif
