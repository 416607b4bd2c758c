/* The set as the sun sees it: an orthographic depth map. */
#ifndef FX_SCENE_SUN_H
#define FX_SCENE_SUN_H

#include "frame/frame.h"
#include "scene/world.h"

struct fx_sun_view {
	struct fx_matrix axes; /* right, up and ahead */
	fx_vec corner;         /* the map's top left at depth 0, along those axes */
	float width, height;   /* in metres */
};

/* A view that holds everything that casts a shadow, and is the same all through the loop. */
struct fx_sun_view fx_sun_view_of(const struct fx_world *world);

/* Sets the attributes worldToCamera and worldToNDC. Returns -1 if memory runs out. */
int fx_sun_describe(const struct fx_sun_view *view, struct fx_frame *frame);

/* The depth at (u, v), which run from 0 to 1 from the top left, or FX_SKY. */
float fx_sun_depth(const struct fx_world *world, const struct fx_moment *moment,
    const struct fx_sun_view *view, float u, float v);

#endif
