/* Runs stages on frames in memory, through the real parser and the real frame loop. */
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

#include "common/script.h"

struct trial {
	const char *stages;
	struct fx_frame *const *in;
	const char *input; /* a file or pattern, instead of `in` */
	int count;         /* of `in`, and the most for `out` */
	struct fx_frame **out;
	bool probes;

	int fed, made;
	struct fx_error error;
};

__attribute__((constructor)) static void
use_the_best_set(void)
{
	struct fx_error ignored;

	fx_isa_choose(getenv("FXPIPE_ISA"), &ignored);
}

static enum fx_next
feed_memory(void *context, struct fx_image *image, bool *last, struct fx_error *error)
{
	struct trial *trial = context;

	(void)error;
	if (trial->fed == trial->count)
		return FX_NEXT_END;
	image->frame = trial->in ? fx_frame_copy(trial->in[trial->fed]) : fx_frame_new(1, 1);
	if (!trial->in) {
		image->frame->number = trial->fed + 1;
		image->frame->decoded = true;
	}
	*last = ++trial->fed == trial->count;
	return FX_NEXT_FRAME;
}

static enum fx_next
feed_files(void *input, struct fx_image *image, bool *last, struct fx_error *error)
{
	return fx_input_next(input, image, last, error);
}

static int
collect(void *context, struct fx_frame *frame, void *encoded, bool last, struct fx_error *error)
{
	struct trial *trial = context;

	(void)encoded, (void)last;
	if (trial->made == trial->count)
		return 0;
	struct fx_frame *copy = trial->out[trial->made++] = fx_frame_copy(frame);
	if (!copy || fx_frame_widen(copy, FX_EVERYTHING))
		return fx_no_memory(error);
	fx_frame_pass_remarks(frame, copy);
	return 0;
}

static void
ignore_remark(void *context, const struct fx_frame *frame, const struct fx_remark *remark)
{
	(void)context, (void)frame, (void)remark;
}

static void
keep_error(void *context, const struct fx_error *error)
{
	((struct trial *)context)->error = *error;
}

/* Returns the exit status. */
static int
attempt(struct trial *trial)
{
	struct fx_script script = { 0 };
	struct fx_stage *stages[32];
	struct fx_input input = { .paths = (char *const *)&trial->input, .path_count = 1 };
	struct fx_chain chain = {
		.stages = stages,
		.drain = { .wanted = FX_EVERYTHING,
		    .takes_handles = true,
		    .write = collect,
		    .context = trial },
		.feed = trial->input ? feed_files : feed_memory,
		.feed_context = trial->input ? (void *)&input : trial,
		.tell = ignore_remark,
		.complain = keep_error,
		.context = trial,
	};
	int failed = fx_script_add(&script, trial->stages, &trial->error);

	for (; !failed && chain.stage_count < script.count && chain.stage_count < FX_COUNT(stages);
	     chain.stage_count++) {
		struct fx_call *call = script.calls[chain.stage_count];

		failed = fx_call_check(call, &trial->error) || fx_call_open(call, &trial->error);
		call->stage.traces |= trial->probes;
		stages[chain.stage_count] = &call->stage;
	}
	if (!failed && !(trial->input && fx_input_open(&input, &trial->error))) {
		fx_chain_plan(&chain);
		failed = fx_chain_run(&chain);
		for (int i = 0; !failed && i < script.count; i++)
			failed = fx_call_finish(script.calls[i], &trial->error);
	}
	fx_input_close(&input);
	fx_script_free(&script);
	return trial->error.status;
}

static int
succeed(struct trial trial)
{
	if (attempt(&trial))
		fail_msg("%s: %s", trial.stages, trial.error.text);
	return trial.made;
}

void
test_run_shot(const char *stages, struct fx_frame *const *in, int count, struct fx_frame **out)
{
	assert_int_equal(
	    succeed((struct trial){ .stages = stages, .in = in, .count = count, .out = out }),
	    count);
}

struct fx_frame *
test_run(const char *stages, const struct fx_frame *frame)
{
	struct fx_frame *out = NULL;

	test_run_shot(stages, frame ? (struct fx_frame *const *)&frame : NULL, 1, &out);
	return out;
}

int
test_run_files(const char *stages, const char *input, struct fx_frame **out, int most)
{
	return succeed(
	    (struct trial){ .stages = stages, .input = input, .count = most, .out = out });
}

void
test_refused(const char *stages, const struct fx_frame *frame, int status, const char *words)
{
	struct fx_frame *out = NULL;
	struct trial trial = { .stages = stages,
		.in = frame ? (struct fx_frame *const *)&frame : NULL,
		.count = 1,
		.out = &out };

	if (attempt(&trial) != status || !strstr(trial.error.text, words))
		fail_msg("%s: wanted status %d and '%s', but got %d and '%s'", stages, status,
		    words, trial.error.status, trial.error.text);
	fx_frame_free(out);
}

void
test_same_bits(const char *stages, struct fx_frame *const *in, int count)
{
	struct fx_frame **first = calloc(2 * (size_t)count, sizeof(struct fx_frame *)),
	                **other = first + count;
	enum fx_isa chosen = fx_isa;
	int sets = (int)fx_isa_best() + 1;

	assert_non_null(first);
	/* Each set has a thread count of its own, and the last round is the probe's. */
	for (int round = 0; round <= sets; round++) {
		fx_isa = (enum fx_isa)(round % sets);
		fx_threads_start(1 + 2 * round);
		assert_int_equal(succeed((struct trial){ .stages = stages,
		                     .in = in,
		                     .count = count,
		                     .out = round ? other : first,
		                     .probes = round == sets }),
		    count);
		fx_threads_stop();
		for (int i = 0; round && i < count; i++) {
			test_equal(first[i], other[i], FX_EVERYTHING);
			fx_frame_free(other[i]);
		}
	}
	fx_isa = chosen;
	for (int i = 0; i < count; i++)
		fx_frame_free(first[i]);
	free(first);
}
