#include <stdio.h>

#include "support/cel.h"

static const double light[3] = { -2, 3, 1 };

/* The capture's formulas for one pixel, as the manual has them. */
struct shading {
	double s, h, g, rim, c[3];
};

static void
view_ray(const struct fx_frame *in, int x, int y, double ray[3], double right[3])
{
	const struct fx_camera *camera = &in->camera;
	const double f[3] = { camera->forward.x, camera->forward.y, camera->forward.z };
	const double up[3] = { camera->up.x, camera->up.y, camera->up.z };
	double focal = in->height / 2.0 / tan(camera->fov * M_PI / 360);

	for (int k = 0; k < 3; k++) {
		right[k] = f[(k + 1) % 3] * up[(k + 2) % 3] - f[(k + 2) % 3] * up[(k + 1) % 3];
		ray[k] = f[k] + right[k] * (x + 0.5 + in->jitter[0] - in->width / 2.0) / focal -
		    up[k] * (y + 0.5 + in->jitter[1] - in->height / 2.0) / focal;
	}
}

static double
glint(int band, double n_dot_h, double h, double mx)
{
	static const double materials[][3] = { { 0.35, 0.001, 0.5 }, { 0.35, 0.001, 0.5 },
		{ 1, 0, 0.5 }, { 1, 0, 0.5 }, { 0.5, 1, 0 }, { 1, 0, 1 } };
	const double *material = materials[band > 5 ? 0 : band];
	double x = material[0], y = material[1], z = material[2];
	double D = x * x / (1 - n_dot_h * n_dot_h + pow(x * x * n_dot_h, 2));
	double p = (x + 1) / 4 * fmin(D * D, 2048), over = test_sat((p + mx) / 2) - 0.49;
	double G = z > 0 ? test_sat((over + z) / (2 * z)) : over >= 0;

	return G * test_mix(test_sat(p), p, z * z) * 2 * y * h * mx;
}

static double
rim(const double N[3], const double V[3], const double right[3], int up, double height, double my)
{
	double e = test_smooth(0, 1, fabs(height) / 100), n_dot_v = test_sat(cel_dot(N, V));
	double side = test_mix(
	    1, test_smooth(0.2, test_mix(1, 0.9, e), fabs(cel_dot(N, right))), test_mix(0.9, 1, e));
	double cut = 1 - test_sat((n_dot_v - 0.05) / (0.4 - 0.4 * fabs(V[up])));

	return 0.2 * my * test_sat(((1 - n_dot_v) * side * cut - 0.5) / 0.4);
}

static struct shading
reference(const struct fx_frame *in, const struct fx_frame *ramp, double environment, int x, int y)
{
	static const double tint[3] = { 1, 0, 0.35 };
	double N[3], L[3] = { light[0], light[1], light[2] }, V[3], Hv[3], ray[3], right[3];
	int band = (int)*test_at(in, FX_CLASS_ID, x, y), up = in->z_up ? 2 : 1;
	int row = band == 2 || band == 3 ? 0 : band == 4 ? 7 : 6;
	struct shading o;

	cel_load(in, FX_NX, x, y, N);
	view_ray(in, x, y, ray, right);
	cel_unit(L);
	for (int k = 0; k < 3; k++) {
		V[k] = -ray[k] / sqrt(cel_dot(ray, ray));
		Hv[k] = L[k] + V[k];
	}
	cel_unit(Hv);
	o.s = cel_shade(N, L, *test_at(in, FX_LIFT, x, y));
	o.h = cel_band(o.s);
	o.g = glint(band, test_sat(cel_dot(N, Hv)), o.h, *test_at(in, FX_MX, x, y));
	o.rim = rim(N, V, right, up, *test_at(in, FX_Z, x, y) * ray[up], *test_at(in, FX_MY, x, y));
	for (int k = 0; k < 3; k++) {
		double base = cel_expand(*test_at(in, FX_ALBEDO_R + k, x, y));
		double r = cel_sample(
		    ramp, FX_R + k, test_mix(0.6 + 0.4 * o.s, 1, o.h), (row + 0.5) / 128, false);
		double r1 = test_mix(0.85 * r, r, 0.2508), r2 = test_mix(r1, 1, o.h);
		double r3 = test_mix(0.4375, r2, 0.8);

		o.c[k] = test_mix((base * o.h + base * o.g) / M_PI + r3 * base,
		             test_mix(0.5, 1, o.h) / M_PI, test_sat(o.rim)) +
		    environment * tint[k] *
		        test_sat(1.1111 * (*test_at(in, FX_ALBEDO_A, x, y) - 0.04));
	}
	return o;
}

/* Classes from `first` to `last` must be shaded, and all else keep its bits. */
static void
expect(const char *stage, const struct fx_frame *in, const struct fx_frame *ramp,
    double environment, float first, float last)
{
	struct fx_frame *out = test_run(stage, in);

	for (int y = 0; y < in->height; y++) {
		for (int x = 0; x < in->width; x++) {
			struct shading want = reference(in, ramp, environment, x, y);
			float id = *test_at(in, FX_CLASS_ID, x, y), A = *test_at(in, FX_A, x, y);
			bool shaded = *test_at(in, FX_Z, x, y) < 1e9 && id >= first && id <= last;

			for (int k = 0; k < 3; k++)
				assert_close(*test_at(out, FX_R + k, x, y),
				    shaded ? want.c[k] * A : *test_at(in, FX_R + k, x, y),
				    shaded * 1e-4, shaded * 1e-5);
		}
	}
	test_equal(in, out, FX_EVERYTHING & ~FX_COLOR);
	fx_frame_free(out);
}

static void
matches_the_formula(void **state)
{
	struct fx_frame *ramp = test_random_frame(19, 128, FX_COLOR, 1);

	(void)state;
	for (int i = 0; i < 3 * 19 * 128; i++)
		fx_frame_channel(ramp, FX_R + i % 3)[i / 3] = fx_random(i, 0, 0);
	for (int i = 0; i < TEST_SIZES; i++) {
		struct fx_frame *in = cel_random_frame(test_sizes[i][0], test_sizes[i][1], i);

		expect(cel_stage_with("toon --ramp", ramp, "--light -2,3,1"), in, ramp, 0, 0, 7);
		in->z_up = true;
		expect(cel_stage_with(
		           "toon --ramp", ramp, "--light -2,3,1 --only 3-6 --environment 1"),
		    in, ramp, 1, 3, 6);
		fx_frame_free(in);
	}
	fx_frame_free(ramp);
}

/* The dull glint and the rim are too faint to be sure of in the colour. */
static void
shows_its_terms(void **state)
{
	static const char *const names[] = { "shade", "band", "glint", "rim" };
	struct fx_frame *in = cel_random_frame(131, 67, 3), *ramp = test_frame(1, 1, FX_COLOR);
	char stage[64];

	(void)state;
	for (int i = 0; i < FX_COUNT(names); i++) {
		int bright = 0;

		snprintf(stage, sizeof stage, "toon --light -2,3,1 --show %s", names[i]);
		struct fx_frame *out = test_run(stage, in);
		for (int at = 0; at < 131 * 67; at++) {
			int x = at % 131, y = at / 131;
			struct shading o = reference(in, ramp, 0, x, y);
			double want[] = { o.s, o.h, o.g / (o.g + 0.001), 5 * o.rim };

			if (*test_at(in, FX_Z, x, y) >= 1e9)
				want[i] = 0;
			assert_close(*test_at(out, FX_G, x, y), want[i], 0, 1e-3);
			bright += want[i] > 0.5;
		}
		assert_true(bright > 50);
		fx_frame_free(out);
	}
	fx_frame_free(in);
	fx_frame_free(ramp);
}

static void
needs_only_a_plain_g_buffer(void **state)
{
	struct fx_frame *in =
	    test_random_frame(131, 67, FX_COLOR | FX_DEPTH | FX_NORMAL | FX_ALBEDO, 2);
	struct fx_frame *out = test_run("toon --fov 40 --light 0,1,0 --show band", in);

	(void)state;
	for (int at = 0; at < 131 * 67; at++) {
		double s = (fx_frame_channel(in, FX_NY)[at] / 2 + 1) / 2;

		if (fx_frame_channel(in, FX_Z)[at] < 1e9)
			assert_close(fx_frame_channel(out, FX_R)[at], cel_band(s), 0, 1e-3);
	}
	test_refused("toon", in, FX_EXIT_FAILURE, "--fov");
	test_refused("toon --fov 40 --only 2", in, FX_EXIT_FAILURE, "-b class=");
	test_refused("toon --light 0,0,0", in, FX_EXIT_USAGE, "no direction");
	fx_frame_free(in);
	fx_frame_free(out);
}

static void
takes_a_ramp_of_128_rows_or_one(void **state)
{
	struct fx_frame *in = cel_random_frame(33, 35, 5),
	                *own = test_run("scene --texture ramp", NULL);
	struct fx_frame *strip = test_random_frame(4, 1, FX_COLOR, 1),
	                *odd = test_frame(4, 8, FX_COLOR);

	(void)state;
	expect("toon --light -2,3,1", in, own, 0, 0, 7);
	expect(cel_stage_with("toon --ramp", strip, "--light -2,3,1"), in, strip, 0, 0, 7);
	test_refused(cel_stage_with("toon --ramp", odd, ""), in, FX_EXIT_FAILURE,
	    "texture.exr: a ramp has 128 rows");
	fx_frame_free(in);
	fx_frame_free(own);
	fx_frame_free(strip);
	fx_frame_free(odd);
}

/* Straight down, V.up is 1 and the rim's divisor 0; a light behind the figure leaves no Hv. */
static void
survives_degenerate_directions(void **state)
{
	struct fx_frame *in = test_frame(1, 1, FX_COLOR | FX_DEPTH | FX_NORMAL | FX_ALBEDO);

	(void)state;
	in->camera = (struct fx_camera){ 40, { 0, 10, 0 }, { 0, -1, 0 }, { 0, 0, -1 } };
	*test_at(in, FX_NY, 0, 0) = 0.05f;
	*test_at(in, FX_NX, 0, 0) = sqrtf(1 - 0.05f * 0.05f);
	struct fx_frame *out = test_run("toon --light 0,-1e9,0 --environment 1e6", in);
	assert_true(isfinite(*test_at(out, FX_R, 0, 0)));
	fx_frame_free(in);
	fx_frame_free(out);
}

static void
is_the_same_everywhere(void **state)
{
	(void)state;
	cel_is_robust("toon --only 1-6 --environment 0.5");
	cel_ignores_primaries("toon --environment 0.5");
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(matches_the_formula),
		cmocka_unit_test(shows_its_terms),
		cmocka_unit_test(needs_only_a_plain_g_buffer),
		cmocka_unit_test(takes_a_ramp_of_128_rows_or_one),
		cmocka_unit_test(survives_degenerate_directions),
		cmocka_unit_test(is_the_same_everywhere),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
