/* The toon figure's textures, at (u, v) from 0 to 1 from the top left. Colour is linear. */
#ifndef FX_SCENE_TEXTURE_H
#define FX_SCENE_TEXTURE_H

#include "cpu/vec.h"

enum { FX_SCENE_RAMP_ROWS = 128 };

struct fx_texel {
	fx_vec color; /* not premultiplied */
	float alpha;
};

/* Eight faces, two across and four down. */
struct fx_texel fx_scene_atlas(float u, float v);

/* The colour of shadow, from the deepest at the left to white at the right. */
struct fx_texel fx_scene_ramp(float u, float v);

#endif
