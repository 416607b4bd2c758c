/* A choice of classes, as in --only 2,10-17. */
#ifndef FX_PASS_IDS_H
#define FX_PASS_IDS_H

#include "cpu/vmath.h"

struct fx_ids {
	int count; /* of ranges; 0 if the option was not given */
	struct {
		float first, last;
	} ranges[64];
};

/* Sets chosen[x] to 1 where id[x] rounds to one of the classes, and to 0 elsewhere. */
static inline void
fx_ids_match(const struct fx_ids *ids, const float *id, float *chosen, int width)
{
	memset(chosen, 0, (size_t)width * sizeof *chosen);
	for (int i = 0; i < ids->count; i++) {
		float first = ids->ranges[i].first, last = ids->ranges[i].last;

		FX_EACH (x, 0, width)
			chosen[x] =
			    ((id[x] - first >= -0.5f) & (id[x] - last < 0.5f)) ? 1 : chosen[x];
	}
}

#endif
