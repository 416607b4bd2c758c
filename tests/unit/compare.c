#include "compare/compare.h"
#include "base/memory.h"
#include "support/support.h"

static struct fx_difference
compare(
    const struct fx_frame *a, const struct fx_frame *b, float tolerance, struct fx_frame *picture)
{
	const struct fx_comparison c = { a, b, { "R", "G", "B" }, 3, tolerance, picture, 0 };
	struct fx_difference difference;
	struct fx_error error;

	assert_int_equal(fx_compare(&c, &difference, &error), 0);
	return difference;
}

static void
matches_a_plain_reference_at_any_size(void **state)
{
	(void)state;
	for (int i = 0; i < TEST_SIZES; i++) {
		int width = test_sizes[i][0], height = test_sizes[i][1], at[3] = { 0 }, over = 0;
		struct fx_frame *a = test_random_frame(width, height, FX_COLOR, 1);
		struct fx_frame *b = test_random_frame(width + 3, height + 2, FX_COLOR, 2);
		double squares = 0, largest = 0;

		b->display = (struct fx_box){ 2, 1, width, height };
		for (int y = 0; y < height; y++) {
			for (int x = 0; x < width; x++) {
				bool exceeds = false;

				for (int c = 0; c < 3; c++) {
					double e = fabs((double)*test_at(a, c, x, y) -
					    *test_at(b, c, x + 2, y + 1));

					squares += e * e;
					exceeds |= e > 0.5;
					if (e > largest) {
						largest = e;
						memcpy(at, (int[]){ x, y, c }, sizeof at);
					}
				}
				over += exceeds;
			}
		}
		struct fx_difference d = compare(a, b, 0.5f, NULL);
		assert_close(d.largest, largest, 1e-7, 0);
		assert_close(fx_psnr(&d), -10 * log10(squares / (3.0 * width * height)), 0, 1e-5);
		assert_int_equal(d.over, over);
		assert_int_equal(d.x, at[0]);
		assert_int_equal(d.y, at[1]);
		assert_string_equal(d.channel, fx_channels[at[2]].name);
		fx_frame_free(a);
		fx_frame_free(b);
	}
}

static void
bad_pixels_agree_only_with_their_like(void **state)
{
	static const float values[] = { NAN, INFINITY, -INFINITY, 3 };
	struct fx_frame *a = test_frame(20, 5, FX_COLOR), *b = test_frame(20, 5, FX_COLOR);

	(void)state;
	for (int i = 0; i < 16; i++) {
		*test_at(a, FX_G, 9, 4) = values[i / 4];
		*test_at(b, FX_G, 9, 4) = values[i % 4];
		struct fx_difference d = compare(a, b, 1e30f, NULL);

		assert_true(d.largest == (i / 4 == i % 4 ? 0 : INFINITY));
		assert_int_equal(d.over, i / 4 != i % 4);
		assert_true(d.squares == (i / 4 != i % 4));
	}
	fx_frame_free(a);
	fx_frame_free(b);
}

static void
integers_differ_where_floats_could_not(void **state)
{
	struct fx_frame *frames[2];

	(void)state;
	for (int i = 0; i < 2; i++) {
		uint32_t *id = fx_alloc(sizeof *id);

		*id = 4000000000u + (uint32_t)i;
		frames[i] = test_frame(1, 1, FX_COLOR);
		assert_int_equal(fx_frame_put(frames[i], "B", FX_UINT, id), 0);
		assert_int_equal(fx_frame_widen(frames[i], FX_COLOR), 0);
	}
	assert_true(compare(frames[0], frames[1], 0, NULL).largest == 1);
	fx_frame_free(frames[0]);
	fx_frame_free(frames[1]);
}

static void
the_picture_has_a_colour_for_each_decade(void **state)
{
	static const float rows[][4] = { { 1e-7f, 0, 0, 0 }, { 1e-5f, 0, 0, 0.4f },
		{ 0.01f, 1, 0.1f, 0.1f }, { 0.1f, 1, 0.9f, 0 }, { 7, 1, 1, 1 }, { NAN, 1, 0, 1 } };
	struct fx_frame *a = test_frame(6, 1, FX_COLOR), *b = test_frame(6, 1, FX_COLOR);
	struct fx_frame *picture = fx_frame_new(6, 1);

	(void)state;
	for (int x = 0; x < 6; x++)
		*test_at(a, FX_B, x, 0) = rows[x][0];
	compare(a, b, 1e-6f, picture);
	for (int i = 0; i < 18; i++)
		assert_close(*test_at(picture, i % 3, i / 3, 0), rows[i / 3][1 + i % 3], 0, 1e-5);
	fx_frame_free(picture);
	fx_frame_free(a);
	fx_frame_free(b);
}

static void
same_sums_for_any_set_and_threads(void **state)
{
	struct fx_frame *a = test_random_frame(333, 200, FX_COLOR, 3),
	                *b = test_random_frame(333, 200, FX_COLOR, 4);
	double squares = compare(a, b, 0, NULL).squares;

	(void)state;
	for (fx_isa = FX_BASE;; fx_isa++) {
		fx_threads_start(2 + (int)fx_isa);
		assert_true(compare(a, b, 0, NULL).squares == squares);
		fx_threads_stop();
		if (fx_isa == fx_isa_best())
			break;
	}
	fx_frame_free(a);
	fx_frame_free(b);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(matches_a_plain_reference_at_any_size),
		cmocka_unit_test(bad_pixels_agree_only_with_their_like),
		cmocka_unit_test(integers_differ_where_floats_could_not),
		cmocka_unit_test(the_picture_has_a_colour_for_each_decade),
		cmocka_unit_test(same_sums_for_any_set_and_threads),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
