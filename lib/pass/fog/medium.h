/* The fog itself: how much of it lies along each ray, and what that does to a colour. */
#ifndef FX_PASS_FOG_MEDIUM_H
#define FX_PASS_FOG_MEDIUM_H

#include "pass/fog.h"

enum { SHOW_DISTANCE, SHOW_TRANSMITTANCE };

/* The options, with the far colour filled in. */
FX_INLINE struct fx_fog_params
medium_of(const struct fx_job *job)
{
	struct fx_fog_params p = *(const struct fx_fog_params *)job->params;

	if (!fx_all_finite(p.far_color))
		p.far_color = p.color;
	return p;
}

/*
 * The mean of exp(-K (h - H)) along a stretch that begins at height `from` and climbs by `rise`.
 * It is taken from the lower end, where the fog is thickest, so that nothing overflows on the way
 * to the sky; (1 - exp(-u)) / u tends to 1 for a level ray.
 */
FX_INLINE float
mean_thickness(const struct fx_fog_params *p, float from, float rise)
{
	float lowest = from + fx_min(rise, 0), u = fx_max(p->falloff * fx_abs(rise), 1e-12f);

	return fx_exp(-p->falloff * (lowest - p->height)) * (-fx_expm1(-u) / u);
}

/* The last two are constants, so that each kind of fog has a loop of its own. */
FX_INLINE void
integrate(const struct fx_job *job, int y, bool probed, float *tau, bool slanted, bool layered)
{
	const struct fx_fog_params p = medium_of(job);
	const struct fx_view view = job->view;
	const fx_vec up = fx_to_view(&view, view.world_up);
	const float eye = fx_dot(view.eye, view.world_up), *depth = fx_in(job, FX_Z, y);

	FX_EACH (x, 0, job->width) {
		fx_vec ray = fx_view_ray(&view, x, y);
		float stretch = slanted ? fx_length(ray) : 1;
		float d = fx_min(depth[x], FX_SKY) * stretch, path = fx_max(d - p.start, 0);
		float climb = fx_dot(ray, up) / stretch;
		float thickness =
		    layered ? mean_thickness(&p, eye + climb * p.start, climb * path) : 1;

		tau[x] = p.density * path * thickness;
		if (FX_PROBING && probed) {
			fx_trace(job, x, y, "Z", depth[x]);
			fx_trace(job, x, y, "d", d);
			if (layered)
				fx_trace(job, x, y, "h", eye + climb * d);
			fx_show(job, x, y, SHOW_DISTANCE, d / (d + 100));
		}
	}
	if (p.keep_sky) {
		FX_EACH (x, 0, job->width)
			tau[x] = depth[x] < FX_SKY_FROM ? tau[x] : 0;
	}
}

/* Row y of the optical depth. `probed` is false where a row is worked out a second time. */
static inline void
optical_depth(const struct fx_job *job, int y, bool probed, float *tau)
{
	const struct fx_fog_params *p = job->params;

	if (p->falloff > 0)
		integrate(job, y, probed, tau, true, true);
	else if (job->view.tan_y > 0)
		integrate(job, y, probed, tau, true, false);
	else
		integrate(job, y, probed, tau, false, false);
}

/* Beer-Lambert: the share of light that gets through. */
FX_INLINE float
transmittance(const struct fx_fog_params *p, float tau)
{
	return fx_max(fx_exp(-tau), 1 - p->max_opacity);
}

/* 1 - T, without the rounding that a subtraction would leave in thin fog. */
FX_INLINE float
opacity(const struct fx_fog_params *p, float tau)
{
	return fx_min(-fx_expm1(-tau), p->max_opacity);
}

/* F = mix(color, far-color, 1 - T) */
FX_INLINE fx_vec
fog_color(const struct fx_fog_params *p, float T)
{
	return fx_blend(p->far_color, p->color, T);
}

/* --antialiased: fogs again, in two parts, each pixel of the band that lies on a step in the fog.
 */
void FX_ISA(fx_fog_mend_edges)(const struct fx_job *job, int y0, int y1);

/* The scratch floats that it needs. */
size_t FX_ISA(fx_fog_edge_floats)(int width);

#endif
