#include "io/table.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum { MOST_COLUMNS = 64 };

static const char blanks[] = " \t\f\v";

int
fx_lines_open(struct fx_lines *lines, const char *path, struct fx_error *error)
{
	FILE *file = fopen(path, "re");
	size_t capacity = 0;

	*lines = (struct fx_lines){ 0 };
	if (!file)
		return fx_fail(error, "%s: %m", path);
	/* All of it, since text has no null. */
	ssize_t size = getdelim(&lines->text, &capacity, '\0', file);
	if (size <= 0)
		fx_fail(error, feof(file) ? "%s: the file is empty" : "%s: %m", path);
	else if (!lines->text[size - 1])
		size =
		    fx_fail(error, "%s: not UTF-8 text; if it is UTF-16, save it as UTF-8", path);
	fclose(file);
	if (size <= 0) {
		fx_lines_close(lines);
		return -1;
	}
	lines->rest = lines->text + (strncmp(lines->text, "\xef\xbb\xbf", 3) ? 0 : 3);
	return 0;
}

/* A # begins a comment, unless it begins a spreadsheet's error, which must not vanish with its row.
 */
static bool
is_comment(const char *text)
{
	static const char *const errors[] = { "#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NAME?",
		"#NUM!", "#NULL!" };

	for (int i = 0; i < FX_COUNT(errors); i++)
		if (!strncmp(text, errors[i], strlen(errors[i])))
			return false;
	return *text == '#';
}

char *
fx_lines_next(struct fx_lines *lines)
{
	while (*lines->rest) {
		char *line = lines->rest + strspn(lines->rest, blanks);
		char *end = line + strcspn(line, "\r\n");

		lines->rest = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] ? 1 : 0);
		lines->number++;
		while (end > line && strchr(blanks, end[-1]))
			end--;
		*end = '\0';
		if (*line && !is_comment(line))
			return line;
	}
	return NULL;
}

void
fx_lines_close(struct fx_lines *lines)
{
	free(lines->text);
	*lines = (struct fx_lines){ 0 };
}

/*
 * Whether a comma between two digits may be a decimal one: so it may where something else parts
 * the fields as well, as in "1 0,5 0,25" or "1;0,5". "1 0.5,0.25" is safe, for it has points.
 */
static bool
comma_is_ambiguous(const char *line)
{
	bool between_digits = false, other = false;

	for (const char *at = line; *at; at++) {
		size_t gap = strspn(at, " \t\f\v;\",");

		if (gap == 1 && *at == ',')
			between_digits |= at > line && isdigit((unsigned char)at[-1]) &&
			    isdigit((unsigned char)at[1]);
		else if (gap > 0 && at > line && at[gap])
			other |= !memchr(at, ',', gap) || memchr(at, '"', gap);
		at += gap ? gap - 1 : 0;
	}
	return between_digits && other && !strchr(line, '.');
}

int
fx_split_fields(char *line, char **fields, int most, struct fx_error *error)
{
	static const char gaps[] = " \t\f\v;\",";
	int count = 0;

	char *hash = strchr(line, '#');
	if (hash && is_comment(hash))
		*hash = '\0';
	if (comma_is_ambiguous(line))
		return fx_fail(error,
		    "'%.60s' may hold decimal commas; write decimals with a point, and "
		    "part all fields alike",
		    line);
	for (line += strspn(line, gaps); *line; count++) {
		char *end = line + strcspn(line, gaps), *next = end + strspn(end, gaps);
		int separators = 0;

		for (const char *at = end; at < next; at++)
			separators += *at == ',' || *at == ';';
		if (separators > 1 && *next)
			return fx_fail(error, "field %d is empty", count + 2);
		*end = '\0';
		if (count < most)
			fields[count] = line;
		line = next;
	}
	return count;
}

static int
grow(struct fx_table *table)
{
	/* Room doubles whenever the count of rows is a power of two. */
	if (table->rows & (table->rows - 1))
		return 0;
	size_t room = table->rows ? 2 * (size_t)table->rows : 1;
	double *cells = realloc(table->cells, room * (size_t)table->columns * sizeof *cells);
	if (!cells)
		return -1;
	table->cells = cells;
	int *lines = realloc(table->lines, room * sizeof *lines);
	if (!lines)
		return -1;
	table->lines = lines;
	return 0;
}

/* A heading begins with a word and does not go on with numbers alone, as a mistyped row would. */
static bool
is_heading(const char *line)
{
	const char *first = line + strspn(line, "\",; \t");
	const char *rest = first + strcspn(first, "\",; \t");

	if (!*first || strchr("#+-.0123456789", *first))
		return false;
	return !strchr(rest, '.') || rest[strspn(rest, "\",; \t+-.0123456789eE")];
}

static int
add_row(struct fx_table *table, char *line, int number, int fewest, int most, const char *form,
    struct fx_error *error)
{
	char *fields[MOST_COLUMNS];
	int count = fx_split_fields(line, fields, MOST_COLUMNS, error);

	if (count <= 0)
		return count;
	if (count < fewest || count > most || count > MOST_COLUMNS ||
	    (table->rows && count != table->columns))
		return fx_fail(error, "it has %d field%s, but every line must be '%s'", count,
		    count == 1 ? "" : "s", form);
	table->columns = count;
	if (grow(table))
		return fx_no_memory(error);
	for (int i = 0; i < count; i++)
		if (!fx_parse_number(
		        fields[i], &table->cells[(size_t)table->rows * (size_t)count + (size_t)i]))
			return fx_fail(error, "'%.60s' is not a number", fields[i]);
	table->lines[table->rows++] = number;
	return 0;
}

int
fx_table_read(struct fx_table *table, const char *path, int fewest_columns, int most_columns,
    const char *form, struct fx_error *error)
{
	struct fx_lines lines;
	int status = 0;

	*table = (struct fx_table){ 0 };
	if (fx_lines_open(&lines, path, error))
		return -1;
	for (char *line; !status && (line = fx_lines_next(&lines));)
		if ((table->rows || !is_heading(line)) &&
		    add_row(table, line, lines.number, fewest_columns, most_columns, form, error))
			status = fx_blame(error, "%s: line %d", path, lines.number);
	if (!status && table->rows == 0)
		status = fx_fail(error, "%s: no line of the form '%s'", path, form);
	fx_lines_close(&lines);
	if (status)
		fx_table_free(table);
	return status;
}

const double *
fx_table_row(const struct fx_table *table, int row)
{
	return table->cells + (size_t)row * (size_t)table->columns;
}

static int
by_frame(const void *a, const void *b)
{
	double first = *(const double *)a, second = *(const double *)b;

	return (first > second) - (first < second);
}

static int
lines_by_frame(const void *a, const void *b, void *table)
{
	return by_frame(fx_table_row(table, *(const int *)a), fx_table_row(table, *(const int *)b));
}

static int
sort_frames(struct fx_table *table, const char *path, struct fx_error *error)
{
	int *order = malloc((size_t)table->rows * sizeof *order);

	if (!order)
		return fx_no_memory(error);
	for (int i = 0; i < table->rows; i++)
		order[i] = i;
	qsort_r(order, (size_t)table->rows, sizeof *order, lines_by_frame, table);
	for (int i = 0; i < table->rows; i++)
		order[i] = table->lines[order[i]];
	free(table->lines);
	table->lines = order;
	qsort(table->cells, (size_t)table->rows, (size_t)table->columns * sizeof(double), by_frame);

	for (int i = 0; i < table->rows; i++) {
		double frame = fx_table_row(table, i)[0];

		if (frame != floor(frame) || fabs(frame) > INT_MAX)
			return fx_fail(error, "%s: line %d: %g is not a frame's number", path,
			    order[i], frame);
		if (i > 0 && frame == fx_table_row(table, i - 1)[0])
			return fx_fail(error, "%s: lines %d and %d are both for frame %.0f", path,
			    order[i - 1], order[i], frame);
	}
	return 0;
}

int
fx_table_read_frames(struct fx_table *table, const char *path, int fewest_columns, int most_columns,
    const char *form, struct fx_error *error)
{
	if (fx_table_read(table, path, fewest_columns, most_columns, form, error))
		return -1;
	if (sort_frames(table, path, error)) {
		fx_table_free(table);
		return -1;
	}
	return 0;
}

int
fx_table_floor(const struct fx_table *table, int number)
{
	int low = 0, high = table->rows;

	while (low < high) {
		int middle = low + (high - low) / 2;

		if (fx_table_row(table, middle)[0] <= number)
			low = middle + 1;
		else
			high = middle;
	}
	return low - 1;
}

void
fx_table_free(struct fx_table *table)
{
	free(table->cells);
	free(table->lines);
	*table = (struct fx_table){ 0 };
}
