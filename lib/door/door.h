/* The door: whatever a renderer calls its buffers and however it packs them ends here. */
#ifndef FX_DOOR_DOOR_H
#define FX_DOOR_DOOR_H

#include "door/cameras.h"
#include "door/encoding.h"
#include "io/image.h"

/* -b ROLE=FILE:CHANNELS */
struct fx_binding {
	char *file;           /* a name or a pattern; "" for the main input; NULL if not bound */
	const char *channels; /* NULL if they were not listed */
};

/* The stage options. Begin with FX_DOOR_DEFAULTS. */
struct fx_door {
	struct fx_binding bindings[FX_ROLES];
	struct fx_encoding encodings[FX_ROLES];
	const char *layer;
	struct fx_cameras cameras;
	bool stored; /* leave colour as it is stored, whatever its alpha */
};

#define FX_DOOR_DEFAULTS \
	{ \
		.cameras.up = FX_UP_UNSAID \
	}

/* What the door made of each role, for fx-info. */
struct fx_verdict {
	bool plays;         /* if not, any channels only look like the role */
	char channels[600]; /* between commas */
	char encoding[80];
	const char *why;
};

/* The arguments of -b and -e. */
int fx_door_bind(struct fx_door *door, const char *text, struct fx_error *error);
int fx_door_encode(struct fx_door *door, const char *text, struct fx_error *error);

/* Gives a copy of a door that has not been opened bindings of its own. */
int fx_door_own_bindings(struct fx_door *door);

void fx_door_close(struct fx_door *door);

/* Whether it touches the planes of a frame that has been through a door before. */
bool fx_door_changes_planes(const struct fx_door *door);

/* The channels that must reach the door for `wanted` to come out of it. */
fx_set fx_door_needs(const struct fx_door *door, fx_set wanted);

/*
 * Turns the frame's channels into roles, in place. If it is `image`'s frame, this reads the planes
 * that the wanted channels come from, and no others. `image` and `verdicts` may be NULL.
 */
int fx_door_pass(const struct fx_door *door, struct fx_frame *frame, struct fx_image *image,
    fx_set wanted, struct fx_verdict verdicts[FX_ROLES], struct fx_error *error);

#endif
