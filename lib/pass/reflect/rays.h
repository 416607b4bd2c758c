/* The light that each cell's reflected ray brings back. */
#ifndef FX_PASS_REFLECT_RAYS_H
#define FX_PASS_REFLECT_RAYS_H

#include "pass/reflect.h"
#include "pass/surface/cells.h"
#include "pass/surface/pyramid.h"

enum {
	SHOW_HIT,
	SHOW_RAYS,
	SHOW_REFLECTED,
	SHOW_FRESNEL,
	SHOW_GATHERED,
	SHOW_BOUNCE,
	SHOW_INDIRECT
};

/* Fills cells of three values with L. */
int FX_ISA(fx_reflect_cast)(
    const struct fx_cells *cells, struct fx_job *job, const struct fx_pyramid color[3]);

#endif
