#include "common/run.h"
#include "common/script.h"

struct params {
	const char *script;
};

static int
read_stages(struct fx_call *call, struct fx_script *script, struct fx_error *error)
{
	const struct params *p = call->stage.params;

	if (p->script)
		return fx_script_read(script, p->script, error);
	if (call->operand_count > 0) {
		const char *text = call->operands[0];

		memmove(call->operands, call->operands + 1,
		    (size_t)--call->operand_count * sizeof *call->operands);
		if (fx_script_add(script, text, error))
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
	struct fx_script script = { .outer = call };
	struct fx_error error;
	int status = read_stages(call, &script, &error)
	    ? fx_give_up(call, &error)
	    : fx_run(call, script.calls, script.count, NULL);

	fx_script_free(&script);
	return status;
}

static const struct params defaults = { 0 };

static const struct fx_option options[] = {
	FX_FILE("script", offsetof(struct params, script),
	    "read the stages from this file; every operand is then an input"),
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
	.main = chain,
};
