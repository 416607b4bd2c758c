#include "pass/temporal/method.h"
#include "pass/temporal/samples.h"

static const struct fx_show shows[] = {
	[SHOW_MOTION] = { "motion", "v, the motion that each pixel follows: x in red, y in green" },
	[SHOW_HISTORY] = { "history", "what the other frames give, moved into place" },
	[SHOW_RANGE] = { "range", "hi - lo, the room that history has before it is clamped" },
	[SHOW_WEIGHT] = { "weight",
	    "t, the current frame's share: white where there is no history" },
	{ 0 },
};

static bool
is_offline(const void *params)
{
	const struct fx_temporal_params *p = params;

	return p->method == FX_TEMPORAL_OFFLINE;
}

static void
adjust(const void *params, struct fx_needs *needs)
{
	const struct fx_temporal_params *p = params;

	if (is_offline(p)) {
		needs->uses |= FX_NEXT | FX_BIT(FX_CLASS_ID);
		needs->before = needs->after = p->window;
	} else {
		needs->uses |= FX_BIT(FX_MOTION_FLAG);
	}
}

static int
admit(const void *params, struct fx_frame *frame, struct fx_error *error)
{
	return is_offline(params) ? FX_ISA(fx_admit_samples)(frame, error) : 0;
}

static int
merge(struct fx_job *job)
{
	int status = is_offline(job->params) ? FX_ISA(fx_merge_offline)(job)
	                                     : FX_ISA(fx_merge_captured)(job);

	for (int axis = 0; axis < 2; axis++)
		job->frame->jitter[axis] = job->memory->jitter[axis] = 0;
	return status;
}

const struct fx_pass FX_ISA(fx_temporal) = {
	.needs = {
		.reads = FX_COLOR | FX_MOTION,
		.uses = FX_ALPHA | FX_DEPTH | FX_BIT(FX_CLASS_HISTORY),
		.around = FX_COLOR | FX_ALPHA,
		.writes = FX_COLOR | FX_ALPHA,
		.history = true,
	},
	.shows = shows,
	.adjust = adjust,
	.admit = admit,
	.frame = merge,
};
