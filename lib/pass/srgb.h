/* Between linear light and the sRGB curve. The runner also uses it to give a pass what it takes. */
#ifndef FX_PASS_SRGB_H
#define FX_PASS_SRGB_H

#include "pass/pass.h"

struct fx_srgb_params {
	bool decode;
	bool to_rec709; /* with `decode`: linear colour in other primaries is converted too */
};

#define FX_SRGB_DEFAULTS \
	{ \
		.decode = false \
	}

FX_DECLARE_PASS(fx_srgb);

#endif
