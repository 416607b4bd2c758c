#include "base/text.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

void
fx_append(char *text, size_t size, const char *format, ...)
{
	size_t used = strlen(text);
	va_list args;

	va_start(args, format);
	vsnprintf(text + used, size - used, format, args);
	va_end(args);
}

void
fx_append_choices(char *text, size_t size, const char *const *choices)
{
	for (int i = 0; choices[i]; i++)
		fx_append(text, size, "%s%s",
		    i == 0               ? ""
		        : choices[i + 1] ? ", "
		                         : " or ",
		    choices[i]);
}

int
fx_choice(const char *const *choices, const char *name)
{
	for (int i = 0; choices[i]; i++)
		if (strcmp(choices[i], name) == 0)
			return i;
	return -1;
}

bool
fx_scan_number(const char **text, double *value)
{
	size_t decimal = strspn(*text, "+-0123456789.eE");
	char *end;

	*value = strtod(*text, &end);
	if (end == *text || end > *text + decimal || !isfinite(*value))
		return false;
	*text = end;
	return true;
}

bool
fx_scan_int(const char **text, int *value)
{
	char *end;

	errno = 0;
	long number = strtol(*text, &end, 10);
	if (end == *text || !strchr("+-0123456789", **text) || errno || number < -INT_MAX ||
	    number > INT_MAX)
		return false;
	*value = (int)number;
	*text = end;
	return true;
}

bool
fx_parse_number(const char *text, double *value)
{
	return fx_scan_number(&text, value) && !*text;
}

bool
fx_parse_int(const char *text, int *value)
{
	return fx_scan_int(&text, value) && !*text;
}

int
fx_parse_numbers(const char *text, double *values, int most)
{
	for (int count = 0; count < most && fx_scan_number(&text, &values[count]); count++) {
		if (!*text)
			return count + 1;
		if (*text++ != ',')
			break;
	}
	return -1;
}

/* The length of the character at `text` if a terminal shows it as it is, else 0. */
static size_t
printable(const char *text)
{
	mbstate_t state = { 0 };
	wchar_t c;
	size_t length = mbrtowc(&c, text, strnlen(text, 4), &state);

	if (length > 4 || c < 0x20 || (c >= 0x7f && c < 0xa0) || c > 0x10ffff)
		return 0;
	bool turns_or_breaks = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
	return turns_or_breaks ? 0 : length;
}

static void
put_text(FILE *out, const char *text, const char *quoted, const char *escape)
{
	while (*text) {
		size_t length = printable(text);

		if (length == 0) {
			fprintf(out, "%s%02x", escape, (unsigned char)*text++);
			continue;
		}
		if (strchr(quoted, *text))
			fputc('\\', out);
		fwrite(text, 1, length, out);
		text += length;
	}
}

void
fx_put_escaped(FILE *out, const char *text)
{
	put_text(out, text, "", "\\x");
}

void
fx_put_json(FILE *out, const char *text)
{
	fputc('"', out);
	put_text(out, text, "\"\\", "\\u00");
	fputc('"', out);
}
