#include "pass/pack.h"

#include <fnmatch.h>
#include <stdio.h>

static void
adjust(const void *params, struct fx_needs *needs)
{
	const struct fx_pack_params *p = params;

	needs->drops = p->keep ? FX_EVERYTHING & ~p->keep : 0;
}

static bool
names(const char *pattern, const char *channel)
{
	size_t length = strlen(pattern);

	return !strcmp(pattern, channel) || fnmatch(pattern, channel, 0) == 0 ||
	    (!strncmp(pattern, channel, length) && channel[length] == '.');
}

static int
shape(const void *params, struct fx_frame *frame, struct fx_needs *needs, struct fx_error *error)
{
	const struct fx_pack_params *p = params;

	(void)needs, (void)error;
	for (const char *at = p->drop; at && *at;) {
		int length = (int)strcspn(at, ","), before = frame->plane_count;
		char pattern[256];

		snprintf(pattern, sizeof pattern, "%.*s", length, at);
		for (int i = frame->plane_count - 1; i >= 0; i--)
			if (names(pattern, frame->planes[i].name))
				fx_frame_remove(frame, frame->planes[i].name);
		if (frame->plane_count == before)
			fx_remark(frame, FX_NOTE_ONCE,
			    "--drop: no channel is called '%s'; fx-info lists the names that they "
			    "have once decoded",
			    pattern);
		at += length + (at[length] == ',');
	}
	return 0;
}

const struct fx_pass FX_ISA(fx_pack) = { .adjust = adjust, .shape = shape };
