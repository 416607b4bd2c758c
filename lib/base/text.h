/* Small pieces of text: strict numbers, lists of names, and escaping. */
#ifndef FX_BASE_TEXT_H
#define FX_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#include "base/error.h"

/* Appends to a string in a buffer of `size` bytes, cutting what does not fit. */
void fx_append(char *text, size_t size, const char *format, ...) FX_PRINTF(3, 4);

/* Appends "a, b or c" for a list that ends in NULL. */
void fx_append_choices(char *text, size_t size, const char *const *choices);

/* The place of `name` in a list that ends in NULL, or -1. */
int fx_choice(const char *const *choices, const char *name);

/* Reads a decimal number at *text and steps past it. No blanks, hexadecimal, NaN or infinity. */
bool fx_scan_number(const char **text, double *value);
bool fx_scan_int(const char **text, int *value);

/* The same, where the number must be all of the text. */
bool fx_parse_number(const char *text, double *value);
bool fx_parse_int(const char *text, int *value);

/* Reads up to `most` numbers between commas. Returns how many, or -1 if there is anything else. */
int fx_parse_numbers(const char *text, double *values, int most);

/* Writes text that came from outside, with controls and bytes that are not UTF-8 as \xNN. */
void fx_put_escaped(FILE *out, const char *text);

/* Writes text as a JSON string, quotes included. */
void fx_put_json(FILE *out, const char *text);

#endif
