/* What the unit tests share. Each function fails the running test rather than return an error. */
#ifndef FX_TESTS_SUPPORT_H
#define FX_TESTS_SUPPORT_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "frame/frame.h"

/* Odd sizes down to 1 x 1, on either side of each vector width. */
enum { TEST_SIZES = 8 };
extern const int test_sizes[TEST_SIZES][2];

/* A repeatable number from 0 to just under 1. */
double test_random(uint32_t *seed);

/* A decoded frame of float planes: black, at depth 10, and otherwise as if they were absent. */
struct fx_frame *test_frame(int width, int height, fx_set channels);

/* The same with plausible noise: HDR colour, depth with sky, unit normals, motion, classes. */
struct fx_frame *test_random_frame(int width, int height, fx_set channels, uint32_t seed);

/* One sample, to read or to write. */
float *test_at(const struct fx_frame *frame, enum fx_channel channel, int x, int y);

/* Runs stages, written as for fx-chain, on a copy of the frame. The caller frees both. */
struct fx_frame *test_run(const char *stages, const struct fx_frame *frame);

/* The same for a shot; `in` may be NULL if the first stage is a generator. */
void test_run_shot(
    const char *stages, struct fx_frame *const *in, int count, struct fx_frame **out);

/* Frames from a file or pattern, through the stages. Returns how many, up to `most`. */
int test_run_files(const char *stages, const char *input, struct fx_frame **out, int most);

/* The stages must refuse the frame with this exit status and these words in the message. */
void test_refused(const char *stages, const struct fx_frame *frame, int status, const char *words);

/* The stages must give the same bits for each instruction set, thread count, and the probe. */
void test_same_bits(const char *stages, struct fx_frame *const *in, int count);

/* The channels must hold the same bits; any NaN counts as any other. */
void test_equal(const struct fx_frame *a, const struct fx_frame *b, fx_set channels);

/* |got - want| <= relative * |want| + absolute */
#define assert_close(got, want, relative, absolute) \
	test_close(got, want, relative, absolute, #got, __FILE__, __LINE__)
void test_close(double got, double want, double relative, double absolute, const char *what,
    const char *file, int line);

/* The path of a file under ../shared/data, valid until the next call. If missing, the test skips.
 */
const char *test_data(const char *name);

/* A path in a folder that is removed when the program ends. Valid for eight calls. */
const char *test_scratch(const char *name);

/* The same, with this text written to it. */
const char *test_text_file(const char *name, const char *text);

/* Reference formulas in double precision. */
double test_sat(double x);
double test_mix(double a, double b, double t);
double test_smooth(double a, double b, double x);
double test_srgb_encode(double linear);
double test_srgb_decode(double encoded);

#endif
