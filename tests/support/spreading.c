#include "support/spreading.h"

void
test_contains_bad_pixels(const char *stages, fx_set channels)
{
	static const float bad[] = { NAN, INFINITY, -INFINITY };

	for (int i = 0; i < TEST_SIZES; i++) {
		struct fx_frame *in =
		    test_random_frame(test_sizes[i][0], test_sizes[i][1], channels, (uint32_t)i);
		uint32_t seed = 1000;

		for (enum fx_channel c = 0; c < FX_CHANNELS; c++) {
			float *pixels = c == FX_Z ? NULL : fx_frame_channel(in, c);

			for (size_t at = 0; pixels && at < fx_frame_area(in); at++)
				if (test_random(&seed) < 0.01)
					pixels[at] = bad[at % 3];
		}

		struct fx_frame *out = test_run(stages, in);
		for (enum fx_channel c = FX_R; c <= FX_A; c++) {
			const float *was = fx_frame_channel(in, c), *is = fx_frame_channel(out, c);

			for (size_t at = 0; was && at < fx_frame_area(in); at++)
				assert_int_equal(fx_finite(is[at]), fx_finite(was[at]));
		}
		test_same_bits(stages, &in, 1);
		fx_frame_free(in);
		fx_frame_free(out);
	}
}

double
test_total(const struct fx_frame *frame, enum fx_channel channel)
{
	const float *pixels = test_at(frame, channel, 0, 0);
	double sum = 0;

	for (size_t at = 0; at < fx_frame_area(frame); at++)
		sum += pixels[at];
	return sum;
}

void
test_paint(struct fx_frame *frame, enum fx_channel channel, struct fx_box box, float value)
{
	for (int y = box.y; y < box.y + box.height; y++)
		for (int x = box.x; x < box.x + box.width; x++)
			*test_at(frame, channel, x, y) = value;
}
