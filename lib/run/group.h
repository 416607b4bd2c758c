/* Row work that has been put off, so that it can be done together, band by band, in cache. */
#ifndef FX_RUN_GROUP_H
#define FX_RUN_GROUP_H

#include "frame/frame.h"

struct fx_step {
	void (*rows)(void *context, int y0, int y1);
	void (*finish)(void *context); /* optional; called whether the rows ran or not */
	void *context;
};

/* Zeros are an empty group. */
struct fx_group {
	struct fx_step *steps;
	int count;
	int width, height;
	fx_set writes; /* channels that are not ready until it has run */
	fx_set around; /* channels that it reads across bands, and that must not change in place */
};

/* On failure the step is finished. */
int fx_group_add(struct fx_group *group, const struct fx_frame *frame, struct fx_step step,
    struct fx_error *error);

/* Adds steps that make fx_frame_floats true for these channels. */
int fx_group_widen(
    struct fx_group *group, struct fx_frame *frame, fx_set which, struct fx_error *error);

/* Both leave it empty. */
void fx_group_run(struct fx_group *group);
void fx_group_discard(struct fx_group *group);

#endif
