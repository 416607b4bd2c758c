#include <stdio.h>

#include "support/core.h"

static double
filmic_of(double c)
{
	return c * (1.36 * c + 0.047) / (c * (0.93 * c + 0.56) + 0.14);
}

static void
filmic(double c[3])
{
	for (int k = 0; k < 3; k++)
		c[k] = filmic_of(c[k]);
}

/* By bisection, which shares nothing with the pass's closed form. */
static void
expand(double c[3])
{
	for (int k = 0; k < 3; k++) {
		double root = 0;

		for (int bit = 0; bit < 50; bit++)
			if (filmic_of(root + ldexp(1, -bit)) <= fmin(c[k], 1))
				root += ldexp(1, -bit);
		c[k] = root;
	}
}

static void
reinhard(double c[3])
{
	for (int k = 0; k < 3; k++)
		c[k] /= 1 + c[k];
}

static double
hable_of(double x)
{
	return (x * (0.15 * x + 0.05) + 0.004) / (x * (0.15 * x + 0.5) + 0.06) - 0.02 / 0.3;
}

static void
hable(double c[3])
{
	for (int k = 0; k < 3; k++)
		c[k] = hable_of(2 * c[k]) / hable_of(11.2);
}

static void
transform(const double m[9], double c[3])
{
	const double r = c[0], g = c[1], b = c[2];

	for (int k = 0; k < 3; k++)
		c[k] = m[3 * k] * r + m[3 * k + 1] * g + m[3 * k + 2] * b;
}

static void
aces(double c[3])
{
	static const double input[9] = { 0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566,
		0.02840, 0.13383, 0.83777 };
	static const double output[9] = { 1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605,
		-0.00327, -0.07276, 1.07602 };

	transform(input, c);
	for (int k = 0; k < 3; k++)
		c[k] = (c[k] * c[k] + 0.0245786 * c[k] - 0.000090537) /
		    (0.983729 * c[k] * c[k] + 0.432951 * c[k] + 0.238081);
	transform(output, c);
	for (int k = 0; k < 3; k++)
		c[k] = test_sat(c[k]);
}

static void
agx(double c[3])
{
	static const double inset[9] = { 0.842479062253094, 0.0784336, 0.0792237451477643,
		0.0423282422610123, 0.878468636469772, 0.0791661274605434, 0.0423756549057051,
		0.0784336, 0.879142973793104 };
	static const double outset[9] = { 1.19687900512017, -0.0980208811401368,
		-0.0990297440797205, -0.0528968517574562, 1.15190312990417, -0.0989611768448433,
		-0.0529716355144438, -0.0980434501171241, 1.15107367264116 };

	transform(inset, c);
	for (int k = 0; k < 3; k++) {
		double x = test_sat((log2(c[k] / 0.18) + 10) / 16.5);

		c[k] = 15.5 * pow(x, 6) - 40.14 * pow(x, 5) + 31.96 * pow(x, 4) -
		    6.868 * pow(x, 3) + 0.4298 * x * x + 0.1191 * x - 0.00232;
	}
	transform(outset, c);
	for (int k = 0; k < 3; k++)
		c[k] = pow(test_sat(c[k]), 2.2);
}

static void
neutral(double c[3])
{
	double x = fmin(c[0], fmin(c[1], c[2])), f = x <= 0.08 ? x - x * x / 0.16 : 0.04;
	double p = fmax(c[0], fmax(c[1], c[2])) - f, pn = 1 - 0.24 * 0.24 / (p + 1 - 2 * 0.76);
	double g = 1 / (0.15 * (p - pn) + 1);

	for (int k = 0; k < 3; k++)
		c[k] = p <= 0.76 ? c[k] - f : (c[k] - f) * pn / p * g + pn * (1 - g);
}

/* The two that end in a matrix subtract there, so near 0 their error is not relative. */
static const struct {
	const char *name;
	void (*apply)(double c[3]);
	double absolute;
} curves[] = {
	{ "filmic", filmic, 1e-12 },
	{ "expand", expand, 1e-12 },
	{ "reinhard", reinhard, 1e-12 },
	{ "hable", hable, 1e-12 },
	{ "aces", aces, 1e-6 },
	{ "agx", agx, 1e-6 },
	{ "neutral", neutral, 1e-12 },
};

static const char *
with_curve(int curve, const char *options)
{
	static char stages[96];

	snprintf(stages, sizeof stages, "tone --curve %s %s", curves[curve].name, options);
	return stages;
}

static struct core_picture
exposed(const struct fx_frame *frame, double stops)
{
	struct core_picture picture = core_picture_of(frame);

	for (int i = 0; i < frame->width * frame->height; i++)
		for (int k = 0; k < 3; k++)
			picture.pixels[i].c[k] *= exp2(stops);
	return picture;
}

static void
toe_matches_the_reference(void **state)
{
	static const struct {
		const char *stages;
		double stops, range, gamma[3];
	} cases[] = {
		{ "tone", 0, 0.09, { 1.085, 1.085, 1.085 } },
		{ "tone --exposure -4 --gamma 1.085,1.037,1", -4, 0.09, { 1.085, 1.037, 1 } },
		{ "tone --exposure 9.5", 9.5, 0.09, { 1.085, 1.085, 1.085 } },
		{ "tone --range 0.5 --gamma 0.5,2,3", 0, 0.5, { 0.5, 2, 3 } },
	};

	(void)state;
	for (int n = 0; n < FX_COUNT(cases); n++) {
		for (int i = 0; i < TEST_SIZES; i++) {
			struct fx_frame *in =
			    core_random_frame(test_sizes[i][0], test_sizes[i][1], i);
			struct core_picture want = exposed(in, cases[n].stops);

			core_toe(want, cases[n].range, cases[n].gamma);
			core_expect(cases[n].stages, in, want, FX_COLOR, 1e-12);
			fx_frame_free(in);
		}
	}
}

static void
toe_moves_only_the_darks(void **state)
{
	struct fx_frame *in = test_frame(300, 1, FX_COLOR), *out;

	(void)state;
	core_fill(in, 0.3f, 0.1f, 0.001f);
	core_paint(in, 150, 0, 0.02f, -0.01f, 0);
	test_same_bits("tone", &in, 1);
	out = test_run("tone", in);
	assert_true(*test_at(out, FX_R, 150, 0) < 0.015f);
	*test_at(out, FX_R, 150, 0) = 0.02f;
	test_equal(in, out, FX_COLOR);
	fx_frame_free(out);

	core_paint(in, 150, 0, 0.045f, 0.045f, 0.045f);
	out = test_run("tone --show mask", in);
	assert_close(*test_at(out, FX_R, 150, 0), 0.5, 1e-5, 0);
	assert_close(*test_at(out, FX_R, 0, 0), 0, 0, 0);
	fx_frame_free(in);
	fx_frame_free(out);
}

static void
curves_match_their_formulas(void **state)
{
	(void)state;
	for (int n = 0; n < FX_COUNT(curves); n++) {
		for (int i = 0; i < TEST_SIZES; i++) {
			struct fx_frame *in =
			    core_random_frame(test_sizes[i][0], test_sizes[i][1], i);
			struct core_picture want = exposed(in, -1.5);

			for (int at = 0; at < in->width * in->height; at++) {
				double *c = want.pixels[at].c,
				       A = want.pixels[at].A > 0 ? want.pixels[at].A : 1;

				for (int k = 0; k < 3; k++)
					c[k] /= A;
				curves[n].apply(c);
				for (int k = 0; k < 3; k++)
					c[k] *= A;
			}
			core_expect(with_curve(n, "--exposure -1.5"), in, want, FX_COLOR,
			    curves[n].absolute);
			fx_frame_free(in);
		}
	}
}

static double
grey_through(const char *stages, float grey)
{
	struct fx_frame *in = test_frame(1, 1, FX_COLOR), *out;
	double result;

	core_fill(in, grey, grey, grey);
	out = test_run(stages, in);
	assert_int_equal(out->state, FX_LINEAR);
	result = *test_at(out, FX_G, 0, 0);
	fx_frame_free(in);
	fx_frame_free(out);
	return result;
}

static void
curves_meet_their_published_values(void **state)
{
	(void)state;
	assert_close(grey_through("tone --curve expand", 0.5f), 0.44, 0, 0.005);
	assert_close(grey_through("tone --curve expand", 1), 1.42, 0, 0.005);
	assert_close(grey_through("tone --curve expand | tone --curve filmic", 0.3f), 0.3, 1e-5, 0);
	assert_close(grey_through("tone --curve reinhard", 1), 0.5, 1e-6, 0);

	/* Hable's white point, under his exposure bias. */
	assert_close(grey_through("tone --curve hable", 11.2f / 2), 1, 1e-6, 0);

	/* The full ACES 1 transform shows 1 as sRGB 0.812, and 16.292 as white (ACESCentral). */
	assert_close(test_srgb_encode(grey_through("tone --curve aces", 1)), 0.812, 0, 0.005);
	assert_close(test_srgb_encode(grey_through("tone --curve aces", 16.292f)), 1, 0, 0.005);

	/* AgX pivots on middle grey at half the signal, and is white 6.5 stops above it. */
	assert_close(pow(grey_through("tone --curve agx", 0.18f), 1 / 2.2), 0.5, 0, 0.005);
	assert_close(
	    pow(grey_through("tone --curve agx --exposure 6.5", 0.18f), 1 / 2.2), 1, 0, 0.005);

	/* Khronos guarantees c - 0.04 from 0.08 to 0.8. */
	assert_close(grey_through("tone --curve neutral", 0.08f), 0.04, 1e-6, 0);
	assert_close(grey_through("tone --curve neutral", 0.8f), 0.76, 1e-6, 0);
}

static void
curves_rise_from_black_to_a_finite_white(void **state)
{
	static const float greys[] = { 1e-3f, 0.01f, 0.18f, 1, 4, 100, 1e30f, INFINITY };

	(void)state;
	for (int n = 0; n < FX_COUNT(curves); n++) {
		const char *stages = with_curve(n, "");
		double last = grey_through(stages, 0);

		assert_close(last, 0, 0, 0);
		assert_close(grey_through(stages, -1), 0, 0, 0);
		assert_true(isnan(grey_through(stages, NAN)));
		for (int i = 0; i < FX_COUNT(greys); i++) {
			double value = grey_through(stages, greys[i]);

			assert_true(value >= last && value < 1.5);
			last = value;
		}
		assert_true(last > 0.99);
	}
}

static void
rec709_curves_convert_other_primaries(void **state)
{
	(void)state;
	for (int n = 0; n < FX_COUNT(curves); n++) {
		struct fx_frame *in = test_frame(1, 1, FX_COLOR), *out;
		bool converts =
		    curves[n].apply == aces || curves[n].apply == agx || curves[n].apply == neutral;
		fx_vec c = fx_v(0.6f, 0.3f, 0.1f);
		double want[3];

		in->primaries = fx_spaces[1].primaries;
		core_fill(in, c.x, c.y, c.z);
		if (converts)
			c = fx_transform(
			    fx_primaries_matrix(&in->primaries, &fx_spaces[0].primaries), c);
		want[0] = c.x, want[1] = c.y, want[2] = c.z;
		curves[n].apply(want);
		out = test_run(with_curve(n, ""), in);
		assert_int_equal(fx_is_rec709(&out->primaries), converts);
		for (int k = 0; k < 3; k++)
			assert_close(*test_at(out, FX_R + k, 0, 0), want[k], CORE_TOLERANCE, 0);
		fx_frame_free(in);
		fx_frame_free(out);
	}
}

static void
is_the_same_everywhere(void **state)
{
	(void)state;
	core_same_bits("tone");
	core_same_bits("tone --exposure 8");
	core_same_bits("tone --range 0 --gamma 0.01,1,100 --exposure -64");
	core_mirrors("tone", 131, 5);
	core_contains_bad_pixels("tone");
	for (int n = 0; n < FX_COUNT(curves); n++)
		core_same_bits(with_curve(n, ""));
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(toe_matches_the_reference),
		cmocka_unit_test(toe_moves_only_the_darks),
		cmocka_unit_test(curves_match_their_formulas),
		cmocka_unit_test(curves_meet_their_published_values),
		cmocka_unit_test(curves_rise_from_black_to_a_finite_white),
		cmocka_unit_test(rec709_curves_convert_other_primaries),
		cmocka_unit_test(is_the_same_everywhere),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
