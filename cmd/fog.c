#include "pass/fog.h"
#include "common/command.h"

#define AT(field) offsetof(struct fx_fog_params, field)

static const struct fx_fog_params defaults = FX_FOG_DEFAULTS;

static const struct fx_option options[] = {
	FX_NUMBER("density", AT(density), 0, 1e6, "extinction per unit of distance"),
	FX_NUMBER("start", AT(start), 0, 1e9, "the distance at which fog begins"),
	FX_RGB("color", AT(color), "the colour of the fog"),
	FX_RGB(
	    "far-color", AT(far_color), "its colour where it is thick", .unset = "that of --color"),
	FX_NUMBER("falloff", AT(falloff), 0, 1e6,
	    "how fast the fog thins per unit of height; needs a camera", .value = "K"),
	FX_NUMBER("height", AT(height), -1e9, 1e9,
	    "the world height at which the fog has its density, with --falloff", .value = "H"),
	FX_NUMBER("max-opacity", AT(max_opacity), 0, 1, "the most of the scene that fog may hide"),
	FX_FLAG("keep-sky", AT(keep_sky), "leave the sky alone"),
	FX_FLAG("antialiased", AT(antialiased),
	    "fog both surfaces in an edge pixel, for renders whose colour is antialiased"),
	{ 0 },
};

const struct fx_command fx_fog_command = {
	.name = "fog",
	.summary = "add distance and height fog",
	.example = "fx-fog shot.####.exr --density 0.01 --start 5 -o out.####.png",
	.options = options,
	.defaults = &defaults,
	.params_size = sizeof defaults,
	.pass = FX_PASS(fx_fog),
};
