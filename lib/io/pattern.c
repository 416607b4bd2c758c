#include "io/pattern.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

enum { WIDEST = 20 };

static const char digits[] = "0123456789";

static const char *
own_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

struct fx_pattern
fx_pattern_parse(const char *text)
{
	struct fx_pattern pattern = { .text = text, .name = own_name(text) };
	const char *hash = strrchr(pattern.name, '#');

	if (hash) {
		pattern.rest = hash + 1;
		while (hash > pattern.name && hash[-1] == '#')
			hash--;
		pattern.number = hash;
		pattern.any_width = pattern.rest - hash == 1;
		pattern.width = pattern.any_width ? 4 : (int)(pattern.rest - hash);
		return pattern;
	}
	for (const char *at = pattern.name; (at = strchr(at, '%')); at++) {
		size_t count = strspn(at + 1, digits);

		/* "%20d" is more likely an escaped blank than a padding. */
		if (at[1 + count] == 'd' && (count <= 1 || (at[1] == '0' && count <= 3))) {
			pattern.number = at;
			pattern.rest = at + count + 2;
			pattern.width = count ? (int)strtol(at + 1, NULL, 10) : 1;
		}
	}
	return pattern;
}

struct fx_pattern
fx_pattern_parse_input(const char *text)
{
	struct fx_pattern pattern = fx_pattern_parse(text);

	if (pattern.number && access(text, F_OK) == 0)
		pattern.number = NULL;
	return pattern;
}

static void
format(const struct fx_pattern *pattern, int number, int width, char path[PATH_MAX])
{
	if (pattern->number)
		snprintf(path, PATH_MAX, "%.*s%0*d%s", (int)(pattern->number - pattern->text),
		    pattern->text, width, number, pattern->rest);
	else
		snprintf(path, PATH_MAX, "%s", pattern->text);
}

void
fx_pattern_format(const struct fx_pattern *pattern, int number, char path[PATH_MAX])
{
	format(pattern, number, pattern->width, path);
}

void
fx_pattern_find(const struct fx_pattern *pattern, int number, char path[PATH_MAX])
{
	/* Some programs do not count the minus sign in the padding. */
	int width = pattern->any_width ? 1 : pattern->width + 1;
	int widest = pattern->any_width ? WIDEST : pattern->width + (number < 0);

	fx_pattern_format(pattern, number, path);
	if (width > widest || access(path, F_OK) == 0)
		return;
	for (; width <= widest; width++) {
		format(pattern, number, width, path);
		if (access(path, F_OK) == 0)
			return;
	}
	fx_pattern_format(pattern, number, path);
}

bool
fx_pattern_match(const struct fx_pattern *pattern, const char *name, int *number)
{
	size_t before = (size_t)(pattern->number - pattern->name), after = strlen(pattern->rest),
	       length = strlen(name);
	char text[WIDEST + 1];

	if (length <= before + after || length - before - after > WIDEST ||
	    memcmp(name, pattern->name, before) != 0 ||
	    memcmp(name + length - after, pattern->rest, after) != 0)
		return false;

	int width = (int)(length - before - after);
	*(char *)mempcpy(text, name + before, (size_t)width) = '\0';
	bool negative = *text == '-', padded = text[negative] == '0' && width > 1;
	if (*text == '+' || !fx_parse_int(text, number) || (negative && *number == 0))
		return false;
	return pattern->any_width || width == pattern->width ||
	    width == pattern->width + negative || (width > pattern->width && !padded);
}

int
fx_pattern_list(
    const struct fx_pattern *pattern, struct fx_numbers *numbers, struct fx_error *error)
{
	char folder[PATH_MAX];
	int number, status = 0;

	snprintf(
	    folder, sizeof folder, "%.*s.", (int)(pattern->name - pattern->text), pattern->text);
	DIR *listing = opendir(folder);
	if (!listing)
		return fx_fail(error, "%s: %m", pattern->text);
	for (const struct dirent *entry; !status && (entry = readdir(listing));)
		if (fx_pattern_match(pattern, entry->d_name, &number) &&
		    fx_numbers_add(numbers, number))
			status = fx_no_memory(error);
	closedir(listing);
	if (!status && fx_numbers_sort(numbers, &number))
		return fx_fail(error, "%s: two files match frame %d; give the padding, as in ####",
		    pattern->text, number);
	return status;
}

bool
fx_number_in_name(const char *path, int *number)
{
	const char *name = own_name(path), *dot = strrchr(name, '.');
	const char *end = dot && !isdigit((unsigned char)dot[1]) ? dot : name + strlen(name);

	while (end > name && !isdigit((unsigned char)end[-1]))
		end--;
	const char *start = end;
	while (start > name && isdigit((unsigned char)start[-1]))
		start--;
	/* In f.-002.exr the dash is a sign; in shot-002.exr it is not. */
	if (start > name + 1 && start[-1] == '-' && strchr("._", start[-2]))
		start--;
	return start < end && fx_scan_int(&start, number);
}
