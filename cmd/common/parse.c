/* From words to a call. */
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "common/call.h"

enum { MOST_OPTIONS = 128, FIRST_LONG = 256 };

/* The options that one command line may have, in getopt_long's form and in ours. */
struct grammar {
	struct option longs[MOST_OPTIONS + 1];
	char letters[2 * MOST_OPTIONS + 3];
	const struct fx_option *rows[MOST_OPTIONS];
	int own, count; /* the command's own options come first */
};

const struct fx_command *
fx_command_named(const char *name)
{
	name += strncmp(name, "fx-", 3) ? 0 : 3;
	for (int i = 0; fx_commands[i]; i++)
		if (!strcmp(fx_commands[i]->name, name))
			return fx_commands[i];
	return NULL;
}

static void
learn(struct grammar *grammar, const struct fx_option *row)
{
	for (; row && row->name && grammar->count < MOST_OPTIONS; row++) {
		int argument = row->type == FX_OPTION_FLAG ? no_argument
		    : row->optional                        ? optional_argument
		                                           : required_argument;
		char *end = strchr(grammar->letters, '\0');

		grammar->longs[grammar->count] =
		    (struct option){ row->name, argument, NULL, FIRST_LONG + grammar->count };
		grammar->rows[grammar->count++] = row;
		end[0] = row->letter;
		end[1] = row->letter && argument ? ':' : '\0';
	}
}

/* The row for what getopt_long returned, or -1. */
static int
row_for(const struct grammar *grammar, int code)
{
	for (int i = 0; i < grammar->count; i++)
		if (code == FIRST_LONG + i || (code && code == grammar->rows[i]->letter))
			return i;
	return -1;
}

static int
set_own(
    struct fx_call *call, const struct fx_option *option, const char *text, struct fx_error *error)
{
	int track = 0;

	/* The last word on an option counts, be it a file or a value. */
	while (track < call->track_count && call->tracks[track].option != option)
		track++;
	if (track < call->track_count)
		call->tracks[track] = call->tracks[--call->track_count];
	if (*text != '@' || !fx_option_width(option))
		return fx_option_parse(option, text, call->stage.params, error);
	if (option->fixed || !call->command->pass[0] || !text[1])
		return fx_misuse(
		    error, text[1] ? "it cannot be animated" : "a file's name should follow the @");
	call->tracks[call->track_count++] = (struct fx_track){ .option = option, .path = text + 1 };
	return 0;
}

static int
take(struct fx_call *call, const struct grammar *grammar, int code, const char *word,
    struct fx_error *error)
{
	bool is_long = !strncmp(word, "--", 2), wrong = code == '?' || code == ':';
	int index = row_for(grammar, wrong ? optopt : code), length = (int)strcspn(word, "=");
	const struct fx_option *row = index < 0 ? NULL : grammar->rows[index];

	/* getopt_long takes abbreviations, and a script that used one would break with a new
	 * option. */
	if (is_long && (!row || strlen(row->name) != (size_t)length - 2))
		return fx_misuse(error, "unknown option %.*s; fx-%s --help lists them", length,
		    word, call->command->name);
	if (!row)
		return fx_misuse(error, "unknown option -%c; fx-%s --help lists them", optopt,
		    call->command->name);
	if (wrong)
		return fx_misuse(
		    error, code == ':' ? "--%s needs a value" : "--%s takes no value", row->name);

	const char *text = optarg ? optarg : "";
	if (index < grammar->own ? set_own(call, row, text, error)
	                         : fx_option_parse(row, text, call, error)) {
		error->status = FX_EXIT_USAGE;
		return is_long ? fx_blame(error, "--%s", row->name)
		               : fx_blame(error, "-%c", row->letter);
	}
	return 0;
}

int
fx_call_parse(
    struct fx_call *call, int count, char **words, unsigned groups, struct fx_error *error)
{
	/* A leading - hands us operands in their place, whatever POSIXLY_CORRECT says. */
	struct grammar grammar = { .letters = "-:" };
	struct fx_error later;
	int status = 0;

	learn(&grammar, call->command->options);
	grammar.own = grammar.count;
	for (const struct fx_option_group *group = fx_option_groups; group->bit; group++)
		if (groups & ~call->command->without & group->bit)
			learn(&grammar, group->options);
	call->operands = calloc((size_t)count, sizeof *call->operands);
	call->tracks = calloc((size_t)count, sizeof *call->tracks);
	if (!call->operands || !call->tracks)
		return fx_no_memory(error);

	optind = 0;
	for (;;) {
		const char *word = words[optind ? optind : 1];
		int code = getopt_long(count, words, grammar.letters, grammar.longs, NULL);

		if (code == -1)
			break;
		if (code == 1)
			call->operands[call->operand_count++] = optarg;
		else if (take(call, &grammar, code, word, status ? &later : error))
			status = -1;
	}
	while (optind < count)
		call->operands[call->operand_count++] = words[optind++];
	return status;
}
