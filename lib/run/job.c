#include "run/job.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

/* A job, with what it keeps alive until its last row is done. */
struct task {
	struct fx_job job;
	const struct fx_pass *pass;
	struct fx_frame
	    *header; /* what `rows` sees as job->frame, while later stages change the real one */
};

/* Takes over a block, or fails if there is none. */
static void *
own(struct fx_job *job, void *block)
{
	void **blocks =
	    block ? realloc(job->blocks, (size_t)(job->block_count + 1) * sizeof *blocks) : NULL;

	if (!blocks) {
		fx_release(block);
		fx_no_memory(job->error);
		return NULL;
	}
	job->blocks = blocks;
	return blocks[job->block_count++] = block;
}

void *
fx_job_alloc(struct fx_job *job, size_t bytes)
{
	return own(job, fx_alloc(bytes));
}

float *
fx_job_plane(struct fx_job *job)
{
	return fx_job_alloc(job, (size_t)job->width * (size_t)job->height * sizeof(float));
}

void *
fx_job_state(struct fx_job *job, size_t bytes)
{
	struct fx_kept *kept = job->kept;

	if (!kept->block || kept->bytes != bytes) {
		fx_release(kept->block);
		*kept = (struct fx_kept){ fx_alloc(bytes), bytes };
		if (kept->block)
			memset(kept->block, 0, bytes);
		else
			fx_no_memory(job->error);
	}
	return kept->block;
}

int
fx_job_reserve(struct fx_job *job, size_t floats)
{
	job->scratch_floats = (floats + 15) / 16 * 16;
	job->scratch =
	    fx_job_alloc(job, job->scratch_floats * (size_t)fx_thread_count() * sizeof(float));
	return job->scratch ? 0 : -1;
}

void
fx_job_trace(const struct fx_job *job, const char *symbol, int count, const float *values)
{
	char text[200] = "";

	for (int i = 0; i < count; i++)
		fx_append(text, sizeof text, " %.9g", values[i]);
	fx_remark(job->frame, FX_TRACED, "  %s =%s", symbol, text);
}

static void
task_rows(void *context, int y0, int y1)
{
	struct task *task = context;

	task->pass->rows(&task->job, y0, y1);
}

static void
task_free(void *context)
{
	struct task *task = context;

	for (int i = 0; i < task->job.block_count; i++)
		fx_release(task->job.blocks[i]);
	free(task->job.blocks);
	fx_frame_free(task->header);
	free(task);
}

/* Rows that stand in for missing channels, and for those that nobody wants written. */
static int
make_stand_ins(struct fx_job *job)
{
	size_t width = (size_t)job->width;

	for (enum fx_channel c = 0; c < FX_CHANNELS; c++) {
		for (enum fx_channel other = 0; other < c; other++)
			if (fx_channels[other].absent == fx_channels[c].absent)
				job->absent[c] = job->absent[other];
		if (job->absent[c])
			continue;
		float *row = fx_job_alloc(job, width * sizeof *row);
		if (!row)
			return -1;
		for (size_t x = 0; x < width; x++)
			row[x] = fx_channels[c].absent;
		job->absent[c] = row;
	}
	job->discard = fx_job_alloc(job, width * (size_t)fx_thread_count() * sizeof(float));
	return job->discard ? 0 : -1;
}

/*
 * Points the job at the frame's planes. A plane is written in place unless someone else holds it
 * or some band still has to read around it. Deferred jobs hold nothing that stays in the frame, so
 * whoever takes a plane out of the frame must keep it until the group has run.
 */
static int
bind(struct fx_job *job, const struct fx_needs *needs, fx_set written, fx_set not_in_place)
{
	struct fx_frame *frame = job->frame;

	for (enum fx_channel c = 0; c < FX_CHANNELS; c++) {
		const char *name = fx_channels[c].name;
		float *floats = fx_frame_channel(frame, c);

		if ((needs->reads | needs->uses) & FX_BIT(c))
			job->in[c] = floats;
		if (!(written & FX_BIT(c)))
			continue;
		bool in_place = floats && !fx_shared(floats) && !(not_in_place & FX_BIT(c));
		if (floats && !in_place && !own(job, fx_hold(floats)))
			return -1;
		job->out[c] =
		    in_place ? fx_hold(floats) : fx_alloc(fx_frame_area(frame) * sizeof(float));
		if (!job->out[c] || fx_frame_put(frame, name, FX_FLOAT, job->out[c]))
			return fx_no_memory(job->error);
	}
	return make_stand_ins(job);
}

static int
begin_probes(struct fx_job *job, const struct fx_order *order)
{
	const struct fx_box *display = &job->frame->display;

	for (int i = 0; order->show >= 0 && i < 3; i++) {
		if (!(job->shown[i] = fx_job_plane(job)))
			return -1;
		memset(job->shown[i], 0, fx_frame_area(job->frame) * sizeof(float));
	}
	if (!order->trace)
		return 0;
	if (order->trace[0] >= display->width || order->trace[1] >= display->height)
		return fx_fail(job->error, "--trace %d,%d lies outside its %d x %d pixels",
		    order->trace[0], order->trace[1], display->width, display->height);
	job->trace_x = display->x + order->trace[0];
	job->trace_y = display->y + order->trace[1];
	fx_remark(job->frame, FX_TRACED, "frame %d, pixel %d,%d", job->frame->number,
	    order->trace[0], order->trace[1]);
	return 0;
}

/* A trace ends with what is really in the planes, colour last. */
static void
trace_written(const struct fx_job *job)
{
	size_t at = (size_t)job->trace_y * (size_t)job->width + (size_t)job->trace_x;
	char symbol[64];

	for (enum fx_channel c = FX_A; c < FX_CHANNELS; c++) {
		snprintf(symbol, sizeof symbol, "written %s", fx_channels[c].name);
		if (job->out[c])
			fx_job_trace(job, symbol, 1, job->out[c] + at);
	}
	if (job->out[FX_R] && job->out[FX_G] && job->out[FX_B])
		fx_job_trace(job, "written R G B", 3,
		    (float[]){ job->out[FX_R][at], job->out[FX_G][at], job->out[FX_B][at] });
}

static int
end_probes(struct fx_job *job, const struct fx_order *order)
{
	if (order->trace)
		trace_written(job);
	if (order->show < 0)
		return 0;
	job->frame->state = FX_DATA;
	job->frame->primaries = fx_spaces->primaries;
	fx_frame_remove(job->frame, fx_channels[FX_A].name);
	for (int i = 0; i < 3; i++)
		if (fx_frame_put(
		        job->frame, fx_channels[FX_R + i].name, FX_FLOAT, fx_hold(job->shown[i])))
			return fx_no_memory(job->error);
	return 0;
}

static int
start(
    struct task *task, const struct fx_order *order, struct fx_needs *needs, struct fx_group *group)
{
	struct fx_job *job = &task->job;
	struct fx_frame *frame = job->frame;
	const struct fx_pass *pass = task->pass;
	void *params = fx_job_alloc(job, order->params_size);

	if (!params)
		return -1;
	job->params = memcpy(params, order->params, order->params_size);
	if (pass->shape) {
		/* It may take planes away, so they are held while it does. */
		struct fx_frame *before = group->count ? fx_frame_copy(frame) : NULL;
		int status = group->count && !before
		    ? fx_no_memory(job->error)
		    : pass->shape(params, frame, needs, job->error);

		if (before && !status &&
		    (frame->plane_count < before->plane_count || frame->width != before->width ||
		        frame->height != before->height))
			fx_group_run(group);
		fx_frame_free(before);
		if (status ||
		    fx_check_size(frame->width, frame->height,
		        sizeof(float) * (size_t)__builtin_popcount(needs->creates), job->error))
			return -1;
	}
	job->width = frame->width;
	job->height = frame->height;
	job->state = frame->state;
	job->view = fx_view_of(frame, &frame->camera);

	/* Channels go unwritten role by role, so that a kernel finds all of a vector or none. */
	fx_set read = needs->reads | needs->uses,
	       wanted = order->wanted | FX_COLOR * (order->trace || order->show >= 0);
	for (int role = 0; role < FX_ROLES; role++)
		wanted |= wanted & fx_role_channels(role) ? fx_role_channels(role) : 0;
	fx_set written = ((needs->writes & fx_frame_channels(frame)) | needs->creates) & wanted;
	if (fx_group_widen(group, frame, read, job->error))
		return -1;
	if (pass->frame || needs->around & group->writes)
		fx_group_run(group);
	if (bind(job, needs, written, needs->around | group->around) || begin_probes(job, order))
		return -1;
	group->writes |= written;
	group->around |= needs->around;
	if (pass->start && pass->start(job))
		return -1;
	return pass->frame ? pass->frame(job) : 0;
}

int
fx_job_run(const struct fx_order *order, struct fx_frame **frame, struct fx_group *group,
    struct fx_error *error)
{
	bool probed = order->show >= 0 || order->trace;
	struct task *task = malloc(sizeof *task);
	struct fx_needs needs = order->needs;

	if (!task)
		return fx_no_memory(error);
	*task = (struct task){
		.job = { .frame = *frame,
		    .near = order->near,
		    .past = order->past,
		    .memory = order->memory,
		    .kept = order->kept,
		    .error = error,
		    .show = order->show,
		    .trace_x = -1,
		    .trace_y = -1 },
		.pass = order->variants[probed ? FX_ISAS : fx_isa],
	};
	struct fx_job *job = &task->job;
	int status = start(task, order, &needs, group);
	bool has_rows = task->pass->rows && !job->replace;
	bool alone = probed || job->replace || needs.history || needs.before || needs.after ||
	    needs.drops || !has_rows;

	if (!status && !alone) {
		if ((task->header = fx_frame_like(*frame))) {
			job->frame = task->header;
			return fx_group_add(
			    group, *frame, (struct fx_step){ task_rows, task_free, task }, error);
		}
		status = fx_no_memory(error);
	}
	if (!status && has_rows)
		status =
		    fx_group_add(group, *frame, (struct fx_step){ task_rows, NULL, task }, error);
	if (status) {
		fx_group_discard(group);
		fx_frame_free(job->replace);
	} else {
		fx_group_run(group);
		fx_frame_keep(*frame, ~needs.drops);
		if (job->replace && order->show < 0) {
			fx_frame_pass_remarks(*frame, job->replace);
			fx_frame_free(*frame);
			*frame = job->replace;
		} else {
			fx_frame_free(job->replace);
			status = end_probes(job, order);
		}
	}
	task_free(task);
	return status;
}
