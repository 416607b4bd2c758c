/* The file of --map. */
#ifndef FX_IO_SUNMAP_H
#define FX_IO_SUNMAP_H

#include "frame/sunmap.h"

/* Reads the sun's depth map. Errors name the file. Free it with fx_sunmap_free. */
int fx_sunmap_read(struct fx_sunmap *map, const char *path, struct fx_error *error);

#endif
