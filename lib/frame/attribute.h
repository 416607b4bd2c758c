/*
 * Header attributes, kept as EXR stores them (name, type, size, little-endian value), so that
 * every one passes through whether we know its type or not.
 */
#ifndef FX_FRAME_ATTRIBUTE_H
#define FX_FRAME_ATTRIBUTE_H

#include "frame/frame.h"

struct fx_attribute {
	const char *name, *type;
	const unsigned char *value;
	size_t size;
};

/* Reads the attribute at *at and steps past it. Returns false at the end, or if it is cut short. */
bool fx_attribute_next(
    const unsigned char **at, const unsigned char *end, struct fx_attribute *found);

bool fx_attribute_find(const struct fx_frame *frame, const char *name, struct fx_attribute *found);

/* Copies the value of an attribute of that name, type ("int", "m44f") and size, if there is one. */
bool fx_attribute_get(
    const struct fx_frame *frame, const char *name, const char *type, void *value, size_t size);

/* The same for a string, which is cut to fit. */
bool fx_attribute_text(const struct fx_frame *frame, const char *name, char *text, size_t size);

int fx_attribute_set(
    struct fx_frame *frame, const char *name, const char *type, const void *value, size_t size);

void fx_attribute_remove(struct fx_frame *frame, const char *name);

#endif
