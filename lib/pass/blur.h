/* Motion blur: each pixel is drawn out along its motion, in front of what is farther away. */
#ifndef FX_PASS_BLUR_H
#define FX_PASS_BLUR_H

#include "pass/pass.h"

enum { FX_BLUR_MAX_LENGTH = 512 };

struct fx_blur_params {
	float shutter;    /* how long it is open, in frames */
	float max_length; /* of a streak, in pixels along its longer axis */
};

#define FX_BLUR_DEFAULTS \
	{ \
		.shutter = 0.5f, .max_length = 256 \
	}

FX_DECLARE_PASS(fx_blur);

#endif
