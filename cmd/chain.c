#include "common/run.h"
#include "report/report.h"

#define AT(field) offsetof(struct fx_report, field)

static int
read_stages(struct fx_call *call, struct fx_script *script, struct fx_error *error)
{
	struct fx_report *p = call->stage.params;

	if (p->script)
		return fx_script_read(script, p->script, error);
	if (call->operand_count > 0) {
		p->stages = call->operands[0];
		memmove(call->operands, call->operands + 1,
		    (size_t)--call->operand_count * sizeof *call->operands);
		if (fx_script_add(script, p->stages, error))
			return -1;
	}
	return script->count
	    ? 0
	    : fx_misuse(
	          error, "no stages: give them first, as 'fog | tone', or with --script FILE");
}

static int
chain(struct fx_call *call)
{
	const struct fx_report *p = call->stage.params;
	struct fx_script script = { .outer = call };
	struct fx_error error;
	int status;

	if (read_stages(call, &script, &error))
		status = fx_give_up(call, &error);
	else if (p->folder)
		status = fx_run_reported(call, &script, p);
	else
		status = fx_run(call, script.calls, script.count, NULL);
	fx_script_free(&script);
	return status;
}

static int
check(const void *params, struct fx_error *error)
{
	const struct fx_report *p = params;

	return p->frame != FX_ANY_FRAME && !p->folder
	    ? fx_misuse(error, "--report-frame needs --report DIR")
	    : 0;
}

static const struct fx_report defaults = { .frame = FX_ANY_FRAME };

static const struct fx_option options[] = {
	FX_FILE(
	    "script", AT(script), "read the stages from this file; every operand is then an input"),
	FX_TEXT("report", AT(folder), "DIR",
	    "write DIR/index.html, a page that shows one frame at every stage"),
	FX_INTEGER("report-frame", AT(frame), -INT_MAX, INT_MAX, "the number of that frame",
	    .unset = "the first at which history is warm"),
	{ 0 },
};

const struct fx_command fx_chain_command = {
	.name = "chain",
	.summary = "run several passes in one process",
	.operands = "'STAGE | STAGE...' [INPUT...]",
	.example =
	    "fx-chain 'fog --density 0.01 | bloom | srgb | smaa' shot.####.exr -o out.####.png",
	.options = options,
	.defaults = &defaults,
	.params_size = sizeof defaults,
	.check = check,
	.main = chain,
};
