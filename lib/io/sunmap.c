#include "io/sunmap.h"

#include "io/file.h"

int
fx_sunmap_read(struct fx_sunmap *map, const char *path, struct fx_error *error)
{
	struct fx_frame *picture = fx_read_file(path, error);

	*map = (struct fx_sunmap){ 0 };
	if (!picture)
		return -1;
	int status = fx_sunmap_of(map, picture, error);
	fx_frame_free(picture);
	return status ? fx_blame(error, "%s", path) : 0;
}
