#include "run/group.h"

#include <stdlib.h>

#include "base/memory.h"
#include "cpu/threads.h"

/* A band of this many pixels in half a dozen float planes fits any second-level cache. */
enum { BAND_PIXELS = 16384 };

int
fx_group_add(struct fx_group *group, const struct fx_frame *frame, struct fx_step step,
    struct fx_error *error)
{
	struct fx_step *steps = realloc(group->steps, (size_t)(group->count + 1) * sizeof *steps);

	if (!steps) {
		if (step.finish)
			step.finish(step.context);
		return fx_no_memory(error);
	}
	group->steps = steps;
	steps[group->count++] = step;
	group->width = frame->width;
	group->height = frame->height;
	return 0;
}

struct widening {
	struct fx_plane plane;
	int width;
};

static void
widen_rows(void *context, int y0, int y1)
{
	const struct widening *widening = context;

	fx_plane_widen_rows(&widening->plane, widening->width, y0, y1);
}

static void
widen_finish(void *context)
{
	struct widening *widening = context;

	fx_release(widening->plane.pixels);
	free(widening);
}

int
fx_group_widen(struct fx_group *group, struct fx_frame *frame, fx_set which, struct fx_error *error)
{
	for (enum fx_channel c = 0; c < FX_CHANNELS; c++) {
		struct fx_plane *plane =
		    which & FX_BIT(c) ? fx_frame_plane(frame, fx_channels[c].name) : NULL;

		if (!plane || !plane->pixels || plane->type == FX_FLOAT || plane->wide)
			continue;
		struct widening *widening = malloc(sizeof *widening);
		if (!widening || !(plane->wide = fx_alloc(fx_frame_area(frame) * sizeof(float)))) {
			free(widening);
			return fx_no_memory(error);
		}
		*widening = (struct widening){ *plane, frame->width };
		fx_hold(plane->pixels);
		group->writes |= FX_BIT(c);
		if (fx_group_add(group, frame,
		        (struct fx_step){ widen_rows, widen_finish, widening }, error))
			return -1;
	}
	return 0;
}

static void
run_band(void *context, int y0, int y1)
{
	const struct fx_group *group = context;

	for (int i = 0; i < group->count; i++)
		group->steps[i].rows(group->steps[i].context, y0, y1);
}

void
fx_group_run(struct fx_group *group)
{
	if (group->count > 0)
		fx_parallel_rows(
		    group->height, fx_iclamp(BAND_PIXELS / group->width, 8, 32), run_band, group);
	fx_group_discard(group);
}

void
fx_group_discard(struct fx_group *group)
{
	for (int i = 0; i < group->count; i++)
		if (group->steps[i].finish)
			group->steps[i].finish(group->steps[i].context);
	free(group->steps);
	*group = (struct fx_group){ 0 };
}
