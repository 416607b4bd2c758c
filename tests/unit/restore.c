#include "support/core.h"

static void
matches_the_formula(void **state)
{
	(void)state;
	for (int i = 0; i < TEST_SIZES; i++) {
		struct fx_frame *in = core_random_frame(test_sizes[i][0], test_sizes[i][1], i);
		struct core_picture restored = core_picture_of(in), packed = core_picture_of(in);

		for (int at = 0; at < in->width * in->height; at++) {
			for (int k = 0; k < 3; k++) {
				restored.pixels[at].c[k] = 16 * pow(restored.pixels[at].c[k], 2);
				packed.pixels[at].c[k] = sqrt(fmax(packed.pixels[at].c[k], 0) / 5);
			}
		}
		core_expect("restore", in, restored, FX_COLOR, 0);
		core_expect("restore --inverse --scale 5", in, packed, FX_COLOR, 0);
		fx_frame_free(in);
	}
}

static void
reads_stored_values_in_any_state(void **state)
{
	static const enum fx_state states[] = { FX_LINEAR, FX_SRGB, FX_DATA };

	(void)state;
	for (int i = 0; i < FX_COUNT(states); i++) {
		struct fx_frame *in = test_frame(1, 1, FX_COLOR | FX_ALPHA), *out;

		core_fill(in, 0.5f, 0.25f, 1);
		*test_at(in, FX_A, 0, 0) = 0.5f;
		in->state = states[i];
		out = test_run("restore", in);
		assert_int_equal(out->state, FX_LINEAR);
		assert_close(*test_at(out, FX_R, 0, 0), 4, 0, 0);
		assert_close(*test_at(out, FX_G, 0, 0), 1, 0, 0);
		assert_close(*test_at(out, FX_B, 0, 0), 16, 0, 0);
		fx_frame_free(in);
		fx_frame_free(out);
	}
}

static void
packs_light_as_data(void **state)
{
	struct fx_frame *in = test_frame(1, 1, FX_COLOR), *out;

	(void)state;
	core_fill(in, 0.5f, -1, 1);
	in->state = FX_SRGB;
	out = test_run("restore --inverse", in);
	assert_int_equal(out->state, FX_DATA);
	assert_close(
	    *test_at(out, FX_R, 0, 0), sqrt(test_srgb_decode(0.5) / 16), CORE_TOLERANCE, 0);
	assert_close(*test_at(out, FX_G, 0, 0), 0, 0, 0);
	test_refused("restore --inverse", out, FX_EXIT_FAILURE, "data");
	fx_frame_free(in);
	fx_frame_free(out);
}

static void
is_the_same_everywhere(void **state)
{
	(void)state;
	core_same_bits("restore");
	core_same_bits("restore --inverse");
	core_mirrors("restore", 37, 21);
	core_contains_bad_pixels("restore --inverse | restore");
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(matches_the_formula),
		cmocka_unit_test(reads_stored_values_in_any_state),
		cmocka_unit_test(packs_light_as_data),
		cmocka_unit_test(is_the_same_everywhere),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
