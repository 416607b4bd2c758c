/* The game's temporal pass, in the steps that the manual numbers. Each works on one row. */
#include "pass/motion.h"
#include "pass/temporal/blendable.h"
#include "pass/temporal/history.h"
#include "pass/temporal/method.h"
#include "pass/temporal/picture.h"

enum { BAND = 32, TAPS = 4, ALPHA = 3, PAD = 16 };

#define MOST_SUM 12.0f

struct merge {
	struct fx_job *job;
	int channels; /* 3, or 4 with alpha */
	bool fresh;   /* there is no history */
	const float *past[FX_HISTORY_PLANES];
	float *memory[FX_HISTORY_PLANES];
	struct fx_matrix sky;
	int first_x, first_y;       /* from a pixel to the first of its 4 x 4 */
	int centre_x, centre_y;     /* which of those is nearest: 1 or 2 */
	float distance[TAPS][TAPS]; /* the square of each one's offset */
};

/* What one step leaves for the next: rows in a thread's scratch memory. */
struct rows {
	float *source[TAPS][4]; /* blendable colour; [j][c][x + i] is tap (i, j) of pixel x */
	float *z, *class, *flag, *hold;
	float *px, *py, *sum, *speed; /* history's position and accumulation; sat(6000 |v|) */
	float *w[TAPS * TAPS], *total, *widen;
	float *history[4], *current[4], *low[4], *high[4];
};

enum { ROWS = sizeof(struct rows) / sizeof(float *) };

/* Rows lie an odd number of cache lines apart, so that they do not compete for the same ones. */
static size_t
row_floats(int width)
{
	return (size_t)(((width + TAPS) / PAD + 1) | 1) * PAD;
}

static struct rows
scratch_rows(const struct fx_job *job)
{
	union {
		struct rows named;
		float *all[ROWS];
	} rows;

	for (size_t i = 0; i < ROWS; i++)
		rows.all[i] = fx_scratch(job) + i * row_floats(job->width);
	return rows.named;
}

static float *
remember(const struct merge *m, enum fx_history_plane plane, int y, float *otherwise)
{
	return m->memory[plane] ? m->memory[plane] + (size_t)y * (size_t)m->job->width : otherwise;
}

/* A pixel with a NaN or an infinity lends its neighbours the colour of the one beside it. */
static void
patch(float *const out[4], const float *good, int from, int to)
{
	int last = from;

	while (last < to - 1 && !good[last])
		last++;
	for (int x = from; x < to; x++) {
		last = good[x] ? x : last;
		for (int c = 0; c < 4; c++)
			out[c][x] = good[last] ? out[c][last] : 0;
	}
}

/* Input row y in blendable form, moved by first_x and extended past its ends. */
static void
load_source(const struct merge *m, int y, float *const out[4], float *good)
{
	const struct fx_job *job = m->job;
	const int width = job->width, shift = fx_iclamp(m->first_x, -width - TAPS + 2, width - 1);
	const int from = fx_imax(-shift, 0), to = fx_imin(width - shift, width + TAPS - 1);
	const bool linear = job->state == FX_LINEAR;
	const float least = job->state == FX_SRGB ? FX_LEAST_ALPHA : 1;
	const struct fx_in3 in = fx_in3(job, FX_R, y);
	const struct fx_out3 color = { out[0], out[1], out[2] };
	const float *in_alpha = fx_in(job, FX_A, y);
	float *alpha = out[ALPHA];
	int bad = 0;

	FX_EACH (x, from, to) {
		fx_vec c = fx_load(in, x + shift);
		float a = in_alpha[x + shift];
		bool finite = (int)fx_all_finite(c) & fx_finite(a);

		bad |= !finite;
		good[x] = finite ? 1 : 0;
		alpha[x] = fx_sat(a);
		fx_store(color, x, fx_scale(fx_bounded(c), fx_clamp(a, least, 1)));
	}
	if (linear) {
		FX_EACH (x, from, to)
			fx_store(color, x, fx_compress(fx_v(color.x[x], color.y[x], color.z[x])));
	}
	if (bad)
		patch(out, good, from, to);
	for (int c = 0; c < 4; c++) {
		for (int x = 0; x < from; x++)
			out[c][x] = out[c][from];
		for (int x = to; x < width + TAPS - 1; x++)
			out[c][x] = out[c][to - 1];
	}
}

/* Step 1: `out` takes the channel from the nearest of the centre and the four at (+-2, +-2). */
FX_INLINE float
of_nearest(const float *const z[3], const float *const from[3], int x, int left, int right)
{
	float nearest = z[1][x], value = from[1][x];

	FX_UNROLL
	for (int i = 0; i < 4; i++) {
		int j = i & 2, at = i & 1 ? right : left;
		float depth = z[j][at], other = from[j][at];

		value = depth < nearest ? other : value;
		nearest = fx_min(depth, nearest);
	}
	return value;
}

static void
take_nearest(const struct fx_job *job, enum fx_channel channel, int y, float *out)
{
	const int width = job->width, above = y >= 2 ? y - 2 : y + 2;
	const int below = y + 2 < job->height ? y + 2 : above;
	const float *z[3] = { fx_in(job, FX_Z, above), fx_in(job, FX_Z, y),
		fx_in(job, FX_Z, below) };
	const float *from[3] = { fx_in(job, channel, above), fx_in(job, channel, y),
		fx_in(job, channel, below) };

	/* A corner that lies outside the picture is replaced by one inside, if there is any. */
	if (!job->in[FX_Z] || !job->in[channel] || above >= job->height) {
		memcpy(out, from[1], (size_t)width * sizeof *out);
		return;
	}
	FX_EACH (x, 2, width - 2)
		out[x] = of_nearest(z, from, x, x - 2, x + 2);
	for (int x = 0; x < width; x = x == 1 ? fx_imax(2, width - 2) : x + 1) {
		int other = x < 2 ? x + 2 : x - 2;

		out[x] = other < width ? of_nearest(z, from, x, other, other) : from[1][x];
	}
}

/* Completes the motion, and finds where in the history it leads. */
static void
follow(const struct merge *m, const struct rows *r, int y, float *vx, float *vy, const float *z)
{
	const struct fx_job *job = m->job;
	const struct fx_matrix sky = m->sky;
	const float right = (float)job->width - 0.5f, bottom = (float)job->height - 0.5f;
	const float per_x = 6000 / (float)job->frame->display.width;
	const float per_y = 6000 / (float)job->frame->display.height;
	float *px = r->px, *py = r->py, *inside = r->sum, *speed = r->speed;

	FX_EACH (x, 0, job->width) {
		struct fx_shift v = fx_motion_or_sky(
		    sky, (float)x + 0.5f, (float)y + 0.5f, z[x], (struct fx_shift){ vx[x], vy[x] });
		float was_x = (float)x - v.x, was_y = (float)y - v.y;
		float ux = v.x * per_x, uy = v.y * per_y;

		px[x] = fx_clamp(was_x, -0.5f, right);
		py[x] = fx_clamp(was_y, -0.5f, bottom);
		inside[x] = ((px[x] == was_x) & (py[x] == was_y)) ? 1 : 0;
		speed[x] = fx_min(fx_sqrt(ux * ux + uy * uy), 1);
		vx[x] = fx_tame(v.x);
		vy[x] = fx_tame(v.y);
		fx_trace2(job, x, y, "v", v.x, v.y);
		fx_show_motion(job, x, y, SHOW_MOTION, v.x, v.y);
	}
}

FX_INLINE int
nearest_pixel(float px, float py, int width, int height)
{
	return fx_imin((int)(py + 0.5f), height - 1) * width + fx_imin((int)(px + 0.5f), width - 1);
}

/*
 * The accumulation at the history's position. It is 0 off screen, and where the history belongs
 * to something nearer that moved another way and has now uncovered this pixel.
 */
static void
fetch_sum(
    const struct merge *m, const struct rows *r, const float *vx, const float *vy, const float *z)
{
	const int width = m->job->width, height = m->job->height;
	const float *past_sum = m->past[FX_HISTORY_SUM], *past_z = m->past[FX_HISTORY_Z];
	const float *past_vx = m->past[FX_HISTORY_MOTION_X],
	            *past_vy = m->past[FX_HISTORY_MOTION_Y];
	const float *px = r->px, *py = r->py;
	float *sum = r->sum;

	FX_EACH (x, 0, width)
		sum[x] *= past_sum[nearest_pixel(px[x], py[x], width, height)];
	if (!past_z)
		return;
	FX_EACH (x, 0, width) {
		int at = nearest_pixel(px[x], py[x], width, height);
		float dx = past_vx[at] - vx[x], dy = past_vy[at] - vy[x], kept = sum[x];
		bool uncovered = (past_z[at] < 0.9f * z[x]) & (dx * dx + dy * dy > 0.5f * 0.5f);

		sum[x] = uncovered ? 0 : kept;
	}
}

/* Step 4's hold state, which is above 0 while history goes unclamped. */
static void
update_hold(const struct merge *m, const struct rows *r, int y, float *hold, float *flag)
{
	const struct fx_job *job = m->job;
	const struct fx_temporal_params *p = job->params;
	const int width = job->width, height = job->height;
	const float fall = 1 / (float)(p->hold + 1);
	const float *past_hold = m->past[FX_HISTORY_HOLD], *past_flag = m->past[FX_HISTORY_FLAG];
	const float *px = r->px, *py = r->py, *sum = r->sum, *class = r->class;

	take_nearest(job, FX_MOTION_FLAG, y, flag);
	FX_EACH (x, 0, width) {
		flag[x] = fx_tame(flag[x]);
		hold[x] = class[x] == CLASS_HOLD ? 1 : 0;
	}
	if (m->fresh)
		return;
	FX_EACH (x, 0, width) {
		int at = nearest_pixel(px[x], py[x], width, height);
		float left = past_hold[at] - fall;
		bool lasts = (left > 0.5f * fall) & (sum[x] > 0);
		float state = fx_max(hold[x], lasts ? left : 0);

		hold[x] = fx_abs(past_flag[at] - flag[x]) < 0.5f ? state : 0;
		fx_trace(job, x, y, "hold", hold[x]);
	}
}

/* Step 3's weights. Their kernel narrows as history builds up, which only a still view allows. */
static void
weigh(const struct merge *m, const struct rows *r, int y)
{
	const struct merge local = *m;
	const struct rows rows = *r;

	FX_EACH (x, 0, m->job->width) {
		float scale = 1 + 0.5f * fx_sat((rows.sum[x] - 2) * (1 / (MOST_SUM - 2)));
		float total = 0;

		FX_UNROLL
		for (int i = 0; i < TAPS * TAPS; i++) {
			float d2 = fx_min(local.distance[i / TAPS][i % TAPS] * (scale * scale), 4);
			float base = 0.4f * d2 - 1, window = 0.25f * d2 - 1;
			float w = (1.5625f * base * base - 0.5625f) * window * window;

			rows.w[i][x] = w;
			total += w;
		}
		rows.total[x] = fx_max(total, 0);
		fx_trace(m->job, x, y, "scale", scale);
		fx_trace(m->job, x, y, "W", rows.total[x]);
	}
}

FX_INLINE fx_vec
load3(float *const rows[4], int x)
{
	return fx_v(rows[0][x], rows[1][x], rows[2][x]);
}

/* Step 4: the range is widest where nothing moves, and history is as bright as the picture. */
static void
choose_widening(const struct merge *m, const struct rows *r, int y)
{
	const struct rows rows = *r;
	float *const *centre = rows.source[m->centre_y];
	const struct fx_in3 sample = { centre[0] + m->centre_x, centre[1] + m->centre_x,
		centre[2] + m->centre_x };

	FX_EACH (x, 0, m->job->width) {
		float change =
		    fx_abs(fx_luma(load3(rows.history, x)) - fx_luma(fx_load(sample, x)));

		rows.widen[x] = 1 - rows.speed[x] * fx_sat(0.75f + change);
		fx_trace(m->job, x, y, "widen", rows.widen[x]);
	}
}

/* Step 3 for one channel, and step 4's range, which comes from the same pixels. */
static void
rebuild(const struct merge *m, const struct rows *r, int c)
{
	const struct rows rows = *r;
	const float *above = r->source[m->centre_y - 1][c] + m->centre_x;
	const float *centre = r->source[m->centre_y][c] + m->centre_x;
	const float *below = r->source[m->centre_y + 1][c] + m->centre_x;
	const float *source[TAPS] = { r->source[0][c], r->source[1][c], r->source[2][c],
		r->source[3][c] };
	float *current = r->current[c], *low = r->low[c], *high = r->high[c];

	FX_EACH (x, 0, m->job->width) {
		float sum = 0, least = centre[x], most = centre[x], total = rows.total[x];

		FX_UNROLL
		for (int i = 0; i < TAPS * TAPS; i++) {
			float tap = source[i / TAPS][x + i % TAPS];

			sum += rows.w[i][x] * tap;
			least = fx_min(least, tap);
			most = fx_max(most, tap);
		}
		float value = fx_clamp(sum / (total < 0.001f ? 1 : total), least, most);
		float lo =
		    fx_min(fx_min(above[x - 1], above[x + 1]), fx_min(below[x - 1], below[x + 1]));
		float hi =
		    fx_max(fx_max(above[x - 1], above[x + 1]), fx_max(below[x - 1], below[x + 1]));

		current[x] = value;
		low[x] = fx_mix(fx_min(lo, value), least, rows.widen[x]);
		high[x] = fx_mix(fx_max(hi, value), most, rows.widen[x]);
	}
}

/* Steps 4 and 5. The results go into `memory`. */
static void
blend(const struct merge *m, const struct rows *r, int y, const float *hold, float *const out[4])
{
	const struct fx_job *job = m->job;
	const struct rows rows = *r;
	float *next_sum = remember(m, FX_HISTORY_SUM, y, NULL), *share = r->px;

	FX_EACH (x, 0, job->width) {
		float w = rows.total[x], sum = rows.sum[x];
		float t = w / fx_max(w + sum, 1e-9f);

		share[x] = sum > 0 ? t : 1;
		next_sum[x] = fx_min(sum + w, MOST_SUM - 10 * rows.speed[x]);
		fx_trace3(job, x, y, "history", load3(rows.history, x));
		fx_trace3(job, x, y, "current", load3(rows.current, x));
		fx_trace3(job, x, y, "lo", load3(rows.low, x));
		fx_trace3(job, x, y, "hi", load3(rows.high, x));
		fx_trace(job, x, y, "H", sum / MOST_SUM);
		fx_trace(job, x, y, "t", share[x]);
		fx_show_color(job, x, y, SHOW_HISTORY,
		    m->fresh ? load3(rows.current, x) : fx_scale(load3(rows.history, x), sum > 0));
		fx_show_color(
		    job, x, y, SHOW_RANGE, fx_sub(load3(rows.high, x), load3(rows.low, x)));
		fx_show(job, x, y, SHOW_WEIGHT, share[x]);
	}
	for (int c = 0; c < m->channels; c++) {
		const float *history = r->history[c], *current = r->current[c];
		const float *low = r->low[c], *high = r->high[c];
		const float most = c == ALPHA || job->state == FX_SRGB ? 1 : FX_MOST_LIGHT;
		float *merged = out[c];

		FX_EACH (x, 0, job->width) {
			/* Unclamped, the cubic's overshoot must not become negative light. */
			float held = fx_clamp(history[x], fx_min(low[x], 0), fx_max(high[x], most));
			float clamped = fx_clamp(history[x], low[x], high[x]);
			float mixed =
			    fx_mix(current[x], hold[x] > 0 ? held : clamped, 1 - share[x]);
			float brightest = fx_max(mixed, current[x]);

			merged[x] = rows.class[x] == CLASS_SPARKLE ? brightest : mixed;
		}
	}
}

/* Back from the blendable form. A NaN or an infinity stays in the pixel that it came in. */
static void
store(const struct merge *m, int y, float *const merged[4])
{
	const struct fx_job *job = m->job;
	const struct fx_in3 in = fx_in3(job, FX_R, y), color = { merged[0], merged[1], merged[2] };
	const struct fx_out3 out = fx_out3(job, FX_R, y);
	const float *in_alpha = fx_in(job, FX_A, y), *alpha = merged[ALPHA];
	float *out_alpha = fx_out(job, FX_A, y);

	if (job->state == FX_LINEAR) {
		FX_EACH (x, 0, job->width)
			fx_store(out, x, fx_keep_bad(fx_load(in, x), fx_expand(fx_load(color, x))));
	} else if (job->state == FX_SRGB && job->in[FX_A]) {
		FX_EACH (x, 0, job->width) {
			fx_vec c =
			    fx_scale(fx_load(color, x), 1 / fx_max(alpha[x], FX_LEAST_ALPHA));

			fx_store(out, x,
			    fx_keep_bad(
			        fx_load(in, x), fx_v(fx_sat(c.x), fx_sat(c.y), fx_sat(c.z))));
		}
	} else {
		FX_EACH (x, 0, job->width)
			fx_store(out, x, fx_keep_bad(fx_load(in, x), fx_load(color, x)));
	}
	if (job->in[FX_A]) {
		FX_EACH (x, 0, job->width) {
			float a = alpha[x];

			out_alpha[x] = fx_finite(in_alpha[x]) ? a : in_alpha[x];
		}
	}
}

static void
merge_row(const struct merge *m, const struct rows *r, int y)
{
	const struct fx_job *job = m->job;
	const size_t bytes = (size_t)job->width * sizeof(float);
	const float *past[4] = { m->past[FX_HISTORY_R], m->past[FX_HISTORY_G],
		m->past[FX_HISTORY_B], m->past[FX_HISTORY_A] };
	float *merged[4] = { remember(m, FX_HISTORY_R, y, NULL), remember(m, FX_HISTORY_G, y, NULL),
		remember(m, FX_HISTORY_B, y, NULL), remember(m, FX_HISTORY_A, y, NULL) };
	float *vx = remember(m, FX_HISTORY_MOTION_X, y, NULL);
	float *vy = remember(m, FX_HISTORY_MOTION_Y, y, NULL);
	float *z = remember(m, FX_HISTORY_Z, y, r->z);
	float *hold = remember(m, FX_HISTORY_HOLD, y, r->hold);

	take_nearest(job, FX_MOTION_X, y, vx);
	take_nearest(job, FX_MOTION_Y, y, vy);
	if (job->in[FX_Z]) {
		take_nearest(job, FX_Z, y, z);
		FX_EACH (x, 0, job->width)
			z[x] = fx_clamp(z[x], 0, FX_SKY);
	}
	follow(m, r, y, vx, vy, z);
	if (m->fresh) {
		memset(r->sum, 0, bytes);
	} else {
		fetch_sum(m, r, vx, vy, z);
		FX_ISA(fx_fetch_cubic)
		(past, m->channels, job->width, job->height, r->px, r->py, r->history);
	}
	if (job->in[FX_CLASS_HISTORY]) {
		take_nearest(job, FX_CLASS_HISTORY, y, r->class);
		update_hold(m, r, y, hold, remember(m, FX_HISTORY_FLAG, y, NULL));
	}
	weigh(m, r, y);
	choose_widening(m, r, y);
	for (int c = 0; c < m->channels; c++)
		rebuild(m, r, c);
	blend(m, r, y, hold, merged);
	store(m, y, merged);
}

static void
merge_band(void *context, int y0, int y1)
{
	const struct merge *m = context;
	struct rows r = scratch_rows(m->job);
	float *const absent[] = { r.z, r.class, r.hold, r.history[0], r.history[1], r.history[2],
		r.history[3] };

	for (int i = 0; i < FX_COUNT(absent); i++)
		memset(absent[i], 0, (size_t)m->job->width * sizeof(float));

	/* The four source rows roll down the band. */
	for (int y = y0 - (TAPS - 1); y < y1; y++) {
		float *oldest[4];

		memcpy(oldest, r.source[0], sizeof oldest);
		memmove(r.source[0], r.source[1], (TAPS - 1) * sizeof oldest);
		memcpy(r.source[TAPS - 1], oldest, sizeof oldest);
		load_source(m, y + m->first_y + TAPS - 1, oldest, r.total);
		if (y >= y0)
			merge_row(m, &r, y);
	}
}

/* The 4 x 4 pixels whose jittered samples lie around an output pixel's centre. */
static void
place_taps(struct merge *m)
{
	float jx = fx_clamp(m->job->view.jitter_x, -FX_MAX_SIDE, FX_MAX_SIDE);
	float jy = fx_clamp(m->job->view.jitter_y, -FX_MAX_SIDE, FX_MAX_SIDE);

	m->first_x = fx_floor(-jx) - 1;
	m->first_y = fx_floor(-jy) - 1;
	jx += (float)m->first_x;
	jy += (float)m->first_y;
	m->centre_x = jx >= -1.5f ? 1 : 2;
	m->centre_y = jy >= -1.5f ? 1 : 2;
	for (int j = 0; j < TAPS; j++)
		for (int i = 0; i < TAPS; i++)
			m->distance[j][i] =
			    (jx + (float)i) * (jx + (float)i) + (jy + (float)j) * (jy + (float)j);
}

/* Makes this frame's memory, and finds the last one's if it is of the same kind. */
static int
open_history(struct merge *m)
{
	const struct fx_job *job = m->job;
	const bool unused[FX_HISTORY_PLANES] = {
		[FX_HISTORY_A] = !job->in[FX_A],
		[FX_HISTORY_Z] = !job->in[FX_Z],
		[FX_HISTORY_HOLD] = !job->in[FX_CLASS_HISTORY],
		[FX_HISTORY_FLAG] = !job->in[FX_CLASS_HISTORY],
	};

	m->fresh = !job->past || job->past->state != job->state;
	for (int i = 0; i < FX_HISTORY_PLANES; i++) {
		if (unused[i])
			continue;
		m->memory[i] = fx_frame_add(job->memory, fx_history_name(i));
		if (!m->memory[i])
			return fx_no_memory(job->error);
		m->past[i] = job->past ? fx_frame_floats(job->past, fx_history_name(i)) : NULL;
		m->fresh |= !m->past[i];
	}
	if (m->fresh && job->past)
		fx_remark(job->frame, FX_NOTE,
		    "frame %d has other channels or another colour state; history starts afresh",
		    job->frame->number);
	return 0;
}

int
FX_ISA(fx_merge_captured)(struct fx_job *job)
{
	struct merge m = { .job = job, .channels = job->in[FX_A] ? 4 : 3 };
	const struct fx_picture now = { job->frame, { job->in[FX_R], job->in[FX_G], job->in[FX_B] },
		job->state == FX_SRGB ? job->in[FX_A] : NULL, job->in[FX_Z],
		{ job->in[FX_MOTION_X], job->in[FX_MOTION_Y] } };

	if (open_history(&m) || fx_job_reserve(job, ROWS * row_floats(job->width)))
		return -1;
	place_taps(&m);
	m.sky = FX_ISA(fx_sky_warp)(&now, job->past);
	if (!m.fresh) {
		const struct fx_picture before = { .frame = job->past,
			.color = { m.past[FX_HISTORY_R], m.past[FX_HISTORY_G],
			    m.past[FX_HISTORY_B] },
			.z = m.past[FX_HISTORY_Z] };

		m.fresh = FX_ISA(fx_is_cut)(&now, &before, m.sky);
		if (m.fresh)
			fx_note_cut(job->frame);
	}
	fx_parallel_rows(job->height, BAND, merge_band, &m);
	return 0;
}
