/* Sets of frame numbers, and the ranges that name them. */
#ifndef FX_IO_NUMBERS_H
#define FX_IO_NUMBERS_H

#include <stdbool.h>

#include "base/error.h"

/* Ascending, once fx_numbers_sort has run. Zeros are the empty set. */
struct fx_numbers {
	int *at;
	int count, room;
};

int fx_numbers_add(struct fx_numbers *numbers, int number);

/* Sorts, and drops repeats. Returns whether there was one, and puts it in *repeated if not NULL. */
bool fx_numbers_sort(struct fx_numbers *numbers, int *repeated);

/* How many are less than `number`. */
int fx_numbers_rank(const struct fx_numbers *numbers, long number);

/* Whether any lies within `reach` of `number`. */
bool fx_numbers_near(const struct fx_numbers *numbers, int number, int reach);

/* Adds "1-100", "1-100x2", "1,5,9-12" or "-5-5", and sorts. */
int fx_numbers_parse(struct fx_numbers *numbers, const char *range, struct fx_error *error);

void fx_numbers_free(struct fx_numbers *numbers);

#endif
