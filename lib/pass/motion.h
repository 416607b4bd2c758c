/* Motion vectors from depth and the cameras of two frames. */
#ifndef FX_PASS_MOTION_H
#define FX_PASS_MOTION_H

#include "pass/pass.h"

enum fx_motion_encode { FX_ENCODE_NONE, FX_ENCODE_SQRT };

struct fx_motion_params {
	bool replace; /* on surfaces too, where the dump has vectors of its own */
	int encode;
};

#define FX_MOTION_DEFAULTS \
	{ \
		.encode = FX_ENCODE_NONE \
	}

FX_DECLARE_PASS(fx_motion);

/* Between equal cameras motion is exactly 0, which projecting through both would miss by a hair. */
static inline bool
fx_camera_same(const struct fx_camera *a, const struct fx_camera *b)
{
	return a->fov == b->fov &&
	    fx_length(fx_sub(a->eye, b->eye)) + fx_length(fx_sub(a->forward, b->forward)) +
	        fx_length(fx_sub(a->up, b->up)) ==
	    0;
}

/* Motion as a picture: grey at rest, redder to the right, greener downwards. */
FX_INLINE void
fx_show_motion(const struct fx_job *job, int x, int y, int show, float vx, float vy)
{
	float scale = 0.5f / (2 + fx_sqrt(vx * vx + vy * vy));

	fx_show3(job, x, y, show, fx_v(0.5f + vx * scale, 0.5f + vy * scale, 0.5f));
}

#endif
