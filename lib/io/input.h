/* The frames of a run: which they are (-f, --shard, --resume, --handles), one after another. */
#ifndef FX_IO_INPUT_H
#define FX_IO_INPUT_H

#include "io/image.h"
#include "io/pattern.h"

#define FX_ALL_HANDLES INT_MAX

/* A file, a pattern or "-". */
struct fx_operand {
	struct fx_pattern pattern;
	bool counted;             /* its frames are known beforehand: */
	struct fx_numbers frames; /* those to read, handles and missing ones among them */
	struct fx_numbers wanted; /* those that are no handles */
};

struct fx_input {
	/* The options. */
	char *const *paths;
	int path_count;
	const char
	    *generator; /* if set, there are no files, but empty frames with this as their source */
	struct fx_numbers range; /* empty for all */
	int shard, shards;       /* 0 for none */
	const char *resume;      /* the pattern of outputs that need not be made again */
	int handles;
	bool skip_handles; /* nothing has a use for them */
	bool keep_going;
	const atomic_bool *cancel;

	/* What it has learnt. */
	char note[PATH_MAX + 200]; /* about gaps; "" if there is none */
	atomic_int total;          /* of frames that are no handles; 0 while unknown */
	atomic_bool progress;      /* a command upstream draws the progress bar */
	int status;                /* the worst of the end records, once the input has ended */

	struct fx_operand *operands;
	int operand_count, operand, frame;
	struct fx_numbers cut;  /* the range, or this shard of it */
	struct fx_numbers seen; /* in plain files and streams */
	int unseen;             /* how far `cut` has been checked against that */
	bool preselected; /* by a command upstream, whose --shard or --resume may leave gaps */
	struct fx_source source;
	char path[PATH_MAX];
	int place;     /* of the last frame, from 1 */
	int in_source; /* how many pictures the source has given */
	bool promised; /* the last frame said that more follows */
};

enum fx_next { FX_NEXT_FRAME, FX_NEXT_FAILED, FX_NEXT_END };

/* Lists the folders, and refuses a frame missing from the range unless told to keep going. */
int fx_input_open(struct fx_input *input, struct fx_error *error);

/*
 * Opens the next frame, numbered and with its source. `last` is set if it is certain that none
 * follows. After a failure it goes on with what it can. Close the image whatever it returns.
 */
enum fx_next fx_input_next(
    struct fx_input *input, struct fx_image *image, bool *last, struct fx_error *error);

void fx_input_close(struct fx_input *input);

/* Whether --resume finds this frame's output. Either way, it clears a dead draft of it. */
bool fx_input_is_done(const struct fx_input *input, int number);

#endif
