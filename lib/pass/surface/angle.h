/* Angles without libm, so that they vectorise. */
#ifndef FX_PASS_SURFACE_ANGLE_H
#define FX_PASS_SURFACE_ANGLE_H

#include "cpu/vmath.h"

/* The angle from 0 to pi whose cotangent is x, within 1e-5. x must be finite. */
FX_INLINE float
fx_arccot(float x)
{
	/* atan |x| = pi/4 + atan t, with |t| at most 1: Abramowitz and Stegun, 4.4.47. */
	float t = (fx_abs(x) - 1) / (fx_abs(x) + 1), q = t * t;
	float rest = t *
	    (0.9998660f +
	        q * (-0.3302995f + q * (0.1801410f + q * (-0.0851330f + q * 0.0208351f))));

	return FX_PI / 2 - __builtin_copysignf(FX_PI / 4 + rest, x);
}

/* tan x for x from 0 to pi/2, within 0.1% until it passes 1000, and always finite. */
FX_INLINE float
fx_tan(float x)
{
	float q = x * x;

	return x * (1 - q * (0.07195f + q * 0.001955f)) /
	    fx_max(1 - q * (4 / (FX_PI * FX_PI)), 1e-7f);
}

#endif
