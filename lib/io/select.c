/* Which frames a run reads: -f selects, --shard cuts, --resume drops, --handles widens. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/text.h"
#include "io/input.h"
#include "io/sink.h"

bool
fx_input_is_done(const struct fx_input *input, int number)
{
	char path[PATH_MAX];
	struct stat status;

	if (!input->resume)
		return false;
	struct fx_pattern pattern = fx_pattern_parse(input->resume);
	fx_pattern_format(&pattern, number, path);
	fx_draft_clear(path);
	return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
}

static void
note_gaps(struct fx_input *input, const struct fx_operand *operand, const struct fx_numbers *found)
{
	long missing = (long)found->at[found->count - 1] - found->at[0] + 1 - found->count;
	int gaps = 0;

	if (missing == 0 || *input->note)
		return;
	fx_append(input->note, sizeof input->note, "%s: a gap in the numbers: no frame",
	    operand->pattern.text);
	for (int i = 1; i < found->count && gaps < 6; i++) {
		int first = found->at[i - 1] + 1, last = found->at[i] - 1;

		if (first > last)
			continue;
		gaps++;
		fx_append(input->note, sizeof input->note,
		    gaps == 6           ? ", ..."
		        : first == last ? "%s%d"
		                        : "%s%d-%d",
		    gaps == 1 ? " " : ", ", first, last);
	}
}

/* The frames that exist for a generator: its range, and as far around it as the handles reach. */
static int
imagine(const struct fx_input *input, struct fx_numbers *found)
{
	long reach = input->handles == FX_ALL_HANDLES ? 0 : input->handles, next = -INT_MAX;

	for (int i = 0; i < input->range.count; i++) {
		long number = input->range.at[i];

		for (next = next > number - reach ? next : number - reach;
		     next <= number + reach && next <= INT_MAX; next++)
			if (fx_numbers_add(found, (int)next))
				return -1;
	}
	return 0;
}

static int
choose(struct fx_input *input, struct fx_operand *operand, const struct fx_numbers *found,
    struct fx_error *error)
{
	const struct fx_numbers *asked = input->range.count ? &input->cut : found;
	char path[PATH_MAX];

	if (input->resume && asked->count > 1 && !fx_pattern_parse(input->resume).number)
		return fx_fail(error,
		    "%s: --resume cannot tell frames apart by one name; use a pattern such as "
		    "out.####.png",
		    input->resume);
	for (int i = 0; i < asked->count; i++) {
		int number = asked->at[i];

		if (fx_input_is_done(input, number))
			continue;
		if (asked != found && !input->keep_going && !fx_numbers_near(found, number, 0)) {
			fx_pattern_format(&operand->pattern, number, path);
			return fx_fail(
			    error, "%s: frame %d is missing; -k does the others", path, number);
		}
		if (fx_numbers_add(&operand->wanted, number) ||
		    fx_numbers_add(&operand->frames, number))
			return fx_no_memory(error);
	}
	for (int i = 0; input->handles && !input->skip_handles && i < found->count; i++)
		if (fx_numbers_near(&operand->wanted, found->at[i], input->handles) &&
		    fx_numbers_add(&operand->frames, found->at[i]))
			return fx_no_memory(error);
	if (operand->frames.count > operand->wanted.count)
		fx_numbers_sort(&operand->frames, NULL);
	return 0;
}

static int
count_frames(struct fx_input *input, struct fx_operand *operand, struct fx_error *error)
{
	struct fx_numbers found = { 0 };
	int status = input->generator ? (imagine(input, &found) ? fx_no_memory(error) : 0)
	                              : fx_pattern_list(&operand->pattern, &found, error);

	if (!status && found.count == 0)
		status = fx_fail(error, "%s: no file matches", operand->pattern.text);
	if (!status && input->range.count == 0)
		note_gaps(input, operand, &found);
	if (!status)
		status = choose(input, operand, &found, error);
	fx_numbers_free(&found);
	return status;
}

int
fx_input_open(struct fx_input *input, struct fx_error *error)
{
	long count = input->range.count, shards = input->shards ? input->shards : 1,
	     shard = input->shards ? input->shard : 1;
	int total = 0;
	bool has_streams = false;

	input->source.fd = -1;
	for (long i = count * (shard - 1) / shards; i < count * shard / shards; i++)
		if (fx_numbers_add(&input->cut, input->range.at[i]))
			return fx_no_memory(error);
	input->operands = calloc((size_t)input->path_count + 1, sizeof *input->operands);
	if (!input->operands)
		return fx_no_memory(error);
	input->operand_count = input->path_count ? input->path_count : 1;
	for (int i = 0; i < input->operand_count; i++) {
		struct fx_operand *operand = &input->operands[i];

		operand->pattern =
		    fx_pattern_parse_input(input->path_count ? input->paths[i] : "-");
		operand->counted = input->generator || operand->pattern.number;
		if (operand->counted && count_frames(input, operand, error))
			return -1;
		has_streams |= !operand->counted && fx_is_special(operand->pattern.text);
		total += operand->counted ? operand->wanted.count : 1;
	}
	input->total = has_streams ? 0 : total;
	return 0;
}

void
fx_input_close(struct fx_input *input)
{
	for (int i = 0; i < input->operand_count; i++) {
		fx_numbers_free(&input->operands[i].frames);
		fx_numbers_free(&input->operands[i].wanted);
	}
	if (input->operands)
		fx_source_close(&input->source);
	free(input->operands);
	input->operands = NULL;
	input->operand_count = 0;
	fx_numbers_free(&input->range);
	fx_numbers_free(&input->cut);
	fx_numbers_free(&input->seen);
}
