#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

void
fx_error_set(struct fx_error *error, int status, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(error->text, sizeof error->text, format, args);
	va_end(args);
	error->status = status;
}

void
fx_error_prefix(struct fx_error *error, const char *format, ...)
{
	char cause[sizeof error->text];
	va_list args;

	memcpy(cause, error->text, sizeof cause);
	va_start(args, format);
	/* However long the name, half of the line is left for the cause. */
	vsnprintf(error->text, sizeof error->text / 2, format, args);
	va_end(args);
	fx_append(error->text, sizeof error->text, ": %s", cause);
}
