/* From a pass's declaration to its job: the planes that it reads and writes, and when it runs. */
#ifndef FX_RUN_JOB_H
#define FX_RUN_JOB_H

#include "pass/pass.h"
#include "run/group.h"

struct fx_order {
	const struct fx_pass *const *variants;
	struct fx_needs needs;
	const void *params; /* the job takes a copy */
	size_t params_size;
	fx_set wanted; /* what is needed after it */

	int show;         /* or -1 */
	const int *trace; /* x and y in the display window, or NULL */

	const struct fx_frame *const *near;
	const struct fx_frame *past;
	struct fx_frame *memory;
	struct fx_kept *kept;
};

/* Runs the pass on *frame, which it may replace, or leaves its rows in the group to run later. */
int fx_job_run(const struct fx_order *order, struct fx_frame **frame, struct fx_group *group,
    struct fx_error *error);

#endif
