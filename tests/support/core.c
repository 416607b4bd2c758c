#include "support/core.h"

#include <stdlib.h>

#define CHANNELS \
	(FX_COLOR | FX_ALPHA | FX_DEPTH | FX_NORMAL | FX_MOTION | FX_BIT(FX_CLASS_ID) | \
	    FX_BIT(FX_AO))

void
core_expect(const char *stages, const struct fx_frame *in, struct core_picture want, fx_set writes,
    double absolute)
{
	struct fx_frame *out = test_run(stages, in);
	struct core_picture got = core_picture_of(out);

	for (int i = 0; i < in->width * in->height; i++) {
		for (int k = 0; k < 3; k++)
			assert_close(
			    got.pixels[i].c[k], want.pixels[i].c[k], CORE_TOLERANCE, absolute);
		assert_close(got.pixels[i].A, want.pixels[i].A, CORE_TOLERANCE, absolute);
	}
	assert_int_equal(fx_frame_channels(out), fx_frame_channels(in));
	test_equal(in, out, fx_frame_channels(in) & ~writes);
	fx_frame_free(out);
	free(got.pixels);
	free(want.pixels);
}

void
core_paint(struct fx_frame *frame, int x, int y, float r, float g, float b)
{
	*test_at(frame, FX_R, x, y) = r;
	*test_at(frame, FX_G, x, y) = g;
	*test_at(frame, FX_B, x, y) = b;
}

void
core_fill(struct fx_frame *frame, float r, float g, float b)
{
	for (int y = 0; y < frame->height; y++)
		for (int x = 0; x < frame->width; x++)
			core_paint(frame, x, y, r, g, b);
}

struct fx_frame *
core_random_frame(int width, int height, uint32_t seed)
{
	return test_random_frame(width, height, CHANNELS, seed);
}

void
core_same_bits(const char *stages)
{
	for (int i = 0; i < TEST_SIZES; i++) {
		struct fx_frame *in = core_random_frame(test_sizes[i][0], test_sizes[i][1], 70 + i);

		test_same_bits(stages, &in, 1);
		fx_frame_free(in);
	}
}

static struct fx_frame *
mirrored(const struct fx_frame *frame, bool sideways)
{
	struct fx_frame *mirror = test_frame(frame->width, frame->height, fx_frame_channels(frame));

	for (enum fx_channel channel = 0; channel < FX_CHANNELS; channel++)
		for (int y = 0; fx_frame_channel(frame, channel) && y < frame->height; y++)
			for (int x = 0; x < frame->width; x++)
				*test_at(mirror, channel, x, y) =
				    *test_at(frame, channel, sideways ? frame->width - 1 - x : x,
				        sideways ? y : frame->height - 1 - y);
	return mirror;
}

void
core_mirrors(const char *stages, int width, int height)
{
	struct fx_frame *in = core_random_frame(width, height, 5), *out = test_run(stages, in);

	for (int sideways = 0; sideways < 2; sideways++) {
		struct fx_frame *mirror_in = mirrored(in, sideways),
		                *want = mirrored(out, sideways);

		core_expect(stages, mirror_in, core_picture_of(want), FX_EVERYTHING, 1e-6);
		fx_frame_free(mirror_in);
		fx_frame_free(want);
	}
	fx_frame_free(in);
	fx_frame_free(out);
}

static void
expect_finite_but_at(const struct fx_frame *frame, int bad_x, int bad_y)
{
	for (enum fx_channel channel = 0; channel < FX_CHANNELS; channel++)
		for (int y = 0; fx_frame_channel(frame, channel) && y < frame->height; y++)
			for (int x = 0; x < frame->width; x++)
				if ((x != bad_x || y != bad_y) &&
				    !isfinite(*test_at(frame, channel, x, y)))
					fail_msg("%s is not finite at %d,%d",
					    fx_channels[channel].name, x, y);
}

void
core_contains_bad_pixels(const char *stages)
{
	static const float bad[] = { NAN, INFINITY, -INFINITY };

	for (enum fx_channel channel = 0; channel < FX_CHANNELS; channel++) {
		for (int i = 0; (CHANNELS & FX_BIT(channel)) && i < FX_COUNT(bad); i++) {
			struct fx_frame *in = core_random_frame(37, 21, 9), *out;

			/* Nearest of all, so that an outline would hand its motion on. */
			*test_at(in, FX_Z, 20, 9) = 0.01f;
			*test_at(in, channel, 20, 9) = bad[i];
			out = test_run(stages, in);
			expect_finite_but_at(out, 20, 9);
			fx_frame_free(in);
			fx_frame_free(out);
		}
	}
}
