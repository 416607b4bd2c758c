#include "common/say.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/text.h"

static char program[64] = "fxpipe";
static bool is_quiet, bar_is_up;

void
fx_say_as(const char *command, bool quiet)
{
	snprintf(program, sizeof program, "fx-%s", command);
	is_quiet = quiet;
}

void
fx_say(const char *format, ...)
{
	char text[6000];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof text, format, args);
	va_end(args);
	fprintf(stderr, "%s%s: ", bar_is_up ? "\r\033[K" : "", program);
	fx_put_escaped(stderr, text);
	fputc('\n', stderr);
	bar_is_up = false;
}

int
fx_complain(const struct fx_error *error)
{
	fx_say("%s", error->text);
	return error->status;
}

static bool
said_before(const char *topic)
{
	static const char *said[64];

	for (int i = 0; i < FX_COUNT(said); i++) {
		if (said[i] == topic)
			return true;
		if (!said[i]) {
			said[i] = topic;
			break;
		}
	}
	return false;
}

void
fx_tell(const struct fx_frame *frame, const struct fx_remark *remark)
{
	if (remark->kind == FX_TRACED)
		fx_say("%s", remark->text);
	else if (!is_quiet && (remark->kind == FX_NOTE || !said_before(remark->topic)))
		fx_say("%s: %s", frame->source, remark->text);
}

static void
append_time(char *text, size_t size, double seconds, const char *after)
{
	long whole = (long)(seconds + 0.5);

	if (whole >= 3600)
		fx_append(text, size, ", %ld:%02ld:%02ld %s", whole / 3600, whole / 60 % 60,
		    whole % 60, after);
	else
		fx_append(text, size, ", %ld:%02ld %s", whole / 60, whole % 60, after);
}

void
fx_progress(int done, int total, double seconds, bool finished)
{
	enum { CELLS = 20 };
	static double drawn = -1e9;
	bool terminal = isatty(STDERR_FILENO);
	double rate = done / (seconds + 1e-9);
	char text[160] = "";

	/* A log gets whole lines, and few of them. */
	if (!finished && seconds - drawn < (terminal ? 0.1 : 5))
		return;
	drawn = seconds;
	if (total >= done && total > 0) {
		int full = (int)((long)CELLS * done / total);

		fx_append(text, sizeof text, "[%.*s%*s] %d/%d frames, %.1f frames/s", full,
		    "====================", CELLS - full, "", done, total, rate);
	} else {
		fx_append(text, sizeof text, "%d frames, %.1f frames/s", done, rate);
	}
	if (finished)
		append_time(text, sizeof text, seconds, "in all");
	else if (total >= done && done > 0)
		append_time(text, sizeof text, (total - done) / rate, "left");
	bar_is_up = terminal && !finished;
	fprintf(
	    stderr, "%s%s: %s%s", terminal ? "\r\033[K" : "", program, text, bar_is_up ? "" : "\n");
	fflush(stderr);
}

int
fx_finish_printing(int status, int trouble)
{
	if (fflush(stdout) == 0 && !ferror(stdout))
		return status;
	fx_say("standard output: %m");
	return trouble;
}
