/* Textures from files. */
#ifndef FX_IO_TEXTURE_H
#define FX_IO_TEXTURE_H

#include "frame/texture.h"

/* Reads an EXR or a PNG. Errors name the file. */
int fx_texture_read(struct fx_texture *texture, const char *path, struct fx_error *error);

#endif
