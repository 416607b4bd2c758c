/* Fog that is lit, with shafts and halos. Linear light in and out; lengths are those of depth. */
#ifndef FX_PASS_VOLUME_H
#define FX_PASS_VOLUME_H

#include "pass/fog.h"
#include "pass/shadow.h"
#include "pass/surface/lights.h"

struct fx_volume_params {
	struct fx_fog_params
	    fog;          /* density, start, falloff, height, and color as the ambient light */
	float anisotropy; /* Henyey and Greenstein's g: above 0, light scatters forwards */
	fx_vec sun;       /* towards the sun; NAN for the usual one */
	fx_vec sun_color;
	struct fx_points points;
	struct fx_shadow_map map; /* without it, shadows come from depth */
	float thickness;          /* how far a surface reaches behind what is seen of it */
	float feedback;           /* the weight of the last frame's shadows; NAN to follow `map` */
	float noise;              /* by what share the density varies */
	float noise_size;         /* the width of a patch */
	fx_vec wind;              /* how far the patches move in a frame */
	int grid[2], slices;
	float range; /* where the grid ends */
};

#define FX_VOLUME_DEFAULTS \
	{ \
		.fog = { .density = 0.01f, .falloff = 0.1f, .color = { 0.1f, 0.14f, 0.22f } }, \
		.anisotropy = 0.3f, .sun = { NAN, NAN, NAN }, .sun_color = { 4, 3.2f, 2.2f }, \
		.thickness = 4, .feedback = NAN, .noise_size = 8, .grid = { 160, 68 }, \
		.slices = 128, .range = 128 \
	}

FX_DECLARE_PASS(fx_volume);

#endif
