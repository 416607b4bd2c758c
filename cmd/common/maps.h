/* The sun's depth map that an option names: one file for all frames, or a pattern with one for
 * each. */
#ifndef FX_COMMON_MAPS_H
#define FX_COMMON_MAPS_H

#include "pass/shadow.h"

int fx_open_map(struct fx_shadow_map *map, struct fx_error *error);

#endif
