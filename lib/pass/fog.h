/* Distance and height fog. Linear light in and out; lengths are in the depth buffer's unit. */
#ifndef FX_PASS_FOG_H
#define FX_PASS_FOG_H

#include <math.h>

#include "pass/pass.h"

struct fx_fog_params {
	float density;     /* extinction per unit of distance */
	float start;       /* the distance at which fog begins */
	float falloff;     /* how fast it thins per unit of height; 0 for even fog */
	float height;      /* where it has `density` */
	float max_opacity; /* the most of the scene that it may hide */
	fx_vec color;      /* of thin fog */
	fx_vec far_color;  /* of thick fog; NAN for `color` */
	bool keep_sky;
	bool antialiased; /* colour is antialiased and depth is not */
};

#define FX_FOG_DEFAULTS \
	{ \
		.density = 0.005f, .max_opacity = 1, .color = { 0.0945f, 0.4788f, 1.26f }, \
		.far_color = { \
			NAN, \
			NAN, \
			NAN \
		} \
	}

FX_DECLARE_PASS(fx_fog);

#endif
