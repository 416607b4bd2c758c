/* The surface that a pixel shows: where it is, and which way it faces. It needs needs.fov. */
#ifndef FX_PASS_SURFACE_GEOMETRY_H
#define FX_PASS_SURFACE_GEOMETRY_H

#include "pass/pass.h"

/* Whether a depth is a surface's, not the sky's or a bad pixel's. */
FX_INLINE bool
fx_solid(float z)
{
	return (z > 0) & (z < FX_SKY_FROM);
}

/* w = 1 / Z, which is linear across the picture on any plane. It is 0 in the sky. */
FX_INLINE float
fx_nearness(float z)
{
	float w = 1 / fx_max(z, 1e-9f);

	return fx_solid(z) ? w : 0;
}

/* The point that pixel (x, y) shows at depth z, in view space. */
FX_INLINE fx_vec
fx_view_point(const struct fx_view *view, int x, int y, float z)
{
	return fx_scale(fx_view_ray(view, x, y), z);
}

FX_INLINE fx_vec
fx_world_point(const struct fx_view *view, int x, int y, float z)
{
	return fx_along(view->eye, fx_world_ray(view, x, y), z);
}

/*
 * The change in w per pixel at the middle one of five in a line, `at` of `count`. It comes from
 * the side whose two pixels predict the middle one better, so that it stays on its own surface at
 * an edge. Where neither side does, on a wire, it is 0.
 */
FX_INLINE float
fx_nearness_slope(const float w[5], int at, int count)
{
	float miss_before = fx_abs(w[2] - 2 * w[1] + w[0]);
	float miss_after = fx_abs(w[2] - 2 * w[3] + w[4]);

	miss_before = at > 0 ? miss_before : 1e30f;
	miss_after = at < count - 1 ? miss_after : 1e30f;

	float slope = miss_before < miss_after ? w[2] - w[1] : w[3] - w[2];

	return fx_min(miss_before, miss_after) < 0.05f * w[2] ? slope : 0;
}

/* The world-space normal at (x, y) from the depth of rows y - 2 to y + 2. */
FX_INLINE fx_vec
fx_normal_from_depth(const struct fx_view *view, const float *const depth[5], int x, int y,
    int width, int height, bool near_edge)
{
	float across[5], down[5];

	FX_UNROLL
	for (int i = 0; i < 5; i++) {
		across[i] = fx_nearness(
		    depth[2][near_edge ? fx_iclamp(x + i - 2, 0, width - 1) : x + i - 2]);
		down[i] = fx_nearness(depth[i][x]);
	}

	/* On a plane, w = m . ray, and m points away from the eye. */
	fx_vec ray = fx_view_ray(view, x, y);
	float mx = fx_nearness_slope(across, x, width) * view->focal_x;
	float my = -fx_nearness_slope(down, y, height) * view->focal_y;

	return fx_unit(fx_to_world(view, fx_v(-mx, -my, mx * ray.x + my * ray.y - down[2])));
}

/*
 * Fills `out` with row y's world-space normals: finite, and of unit length or, in the sky, 0. They
 * are the frame's, or without those they come from depth. A pass that calls this from `rows` has
 * FX_NORMAL in needs.uses and FX_DEPTH in needs.around.
 */
static inline void
fx_normal_row(const struct fx_job *job, int y, struct fx_out3 out)
{
	const struct fx_view view = job->view;
	const int width = job->width, height = job->height;
	const float *const depth[5] = { fx_in(job, FX_Z, y - 2), fx_in(job, FX_Z, y - 1),
		fx_in(job, FX_Z, y), fx_in(job, FX_Z, y + 1), fx_in(job, FX_Z, y + 2) };

	if (job->in[FX_NX]) {
		const struct fx_in3 in = fx_in3(job, FX_NX, y);
		const fx_vec back = fx_scale(view.forward, -1);

		FX_EACH (x, 0, width) {
			fx_vec N = fx_load(in, x);
			float away = fx_min(fx_abs(fx_dot(N, N) - 1), 1);
			float solid = fx_nearness(depth[2][x]) > 0 ? 1 : 0;

			fx_store(out, x, fx_scale(fx_pick(away < 0.1f, N, back), solid));
		}
		return;
	}
	FX_EACH (x, 2, width - 2)
		fx_store(out, x, fx_normal_from_depth(&view, depth, x, y, width, height, false));
	for (int x = 0; x < width; x = x == 1 ? fx_imax(width - 2, 2) : x + 1)
		fx_store(out, x, fx_normal_from_depth(&view, depth, x, y, width, height, true));
}

#endif
