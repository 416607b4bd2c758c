/*
 * --antialiased. A pixel on a silhouette holds two surfaces and the depth of one. Its neighbours
 * tell what each surface looks like, and its colour then tells how much of each it holds.
 */
#include "pass/fog/medium.h"

enum { REACH = 2, RING = 8 };

/* A step in T that is smaller leaves no rim to be seen. */
#define LEAST_STEP 0.002f

/* A difference in alpha tells coverage far better than one in colour does. */
#define ALPHA_WEIGHT 64.0f

/* What is known of a row's fog. Each array runs from -1 to the width. */
struct fog_row {
	float *T;
	float *other; /* the T among the eight neighbours that differs most */
	float *rough; /* the sum of their differences: 0 where a pixel holds one surface */
};

size_t
FX_ISA(fx_fog_edge_floats)(int width)
{
	return (size_t)(width + 2) * 3 * RING;
}

static struct fog_row
fog_row(const struct fx_job *job, int y)
{
	size_t stride = (size_t)job->width + 2;
	float *T = fx_scratch(job) + 1 + 3 * stride * (fx_iclamp(y, 0, job->height - 1) % RING);

	return (struct fog_row){ T, T + stride, T + 2 * stride };
}

static void
find_transmittance(const struct fx_job *job, int y)
{
	const struct fx_fog_params p = medium_of(job);
	float *T = fog_row(job, y).T;

	optical_depth(job, y, false, T);
	FX_EACH (x, 0, job->width)
		T[x] = transmittance(&p, T[x]);
	T[-1] = T[0];
	T[job->width] = T[job->width - 1];
}

static void
find_steps(const struct fx_job *job, int y)
{
	const struct fog_row row = fog_row(job, y);
	const float *around[3] = { fog_row(job, y - 1).T, row.T, fog_row(job, y + 1).T };

	FX_EACH (x, 0, job->width) {
		float T = row.T[x], least = T, most = T, rough = 0;

		FX_UNROLL
		for (int i = 0; i < 9; i++) {
			float neighbour = around[i / 3][x + i % 3 - 1];

			least = fx_min(least, neighbour);
			most = fx_max(most, neighbour);
			rough += fx_abs(neighbour - T);
		}
		row.other[x] = most - T > T - least ? most : least;
		row.rough[x] = rough;
	}
}

/* A surface, or while it is being gathered, weighted sums for one. */
struct surface {
	fx_vec c;
	float A, T;
	float weight;
};

static struct surface
surface_at(const struct fx_job *job, int x, int y, float T)
{
	size_t at = (size_t)y * (size_t)job->width + (size_t)x;

	return (struct surface){ fx_v(job->in[FX_R][at], job->in[FX_G][at], job->in[FX_B][at]),
		job->in[FX_A] ? job->in[FX_A][at] : 1, T, 1 };
}

/* False for a NaN or an infinity, and for whatever would become one when squared. */
static bool
usable(struct surface s)
{
	return fx_dot(s.c, s.c) + s.A * s.A < 1e24f;
}

static void
gather(struct surface *sum, struct surface s, float weight)
{
	sum->c = fx_along(sum->c, s.c, weight);
	sum->A += s.A * weight;
	sum->T += s.T * weight;
	sum->weight += weight;
}

static struct surface
mean(struct surface sum)
{
	float share = 1 / sum.weight;

	return (struct surface){ fx_scale(sum.c, share), sum.A * share, sum.T * share, 1 };
}

/* The surfaces on the pixel's own side of the step and across it; false if one is not seen. */
static bool
find_surfaces(const struct fx_job *job, int x, int y, struct surface *own, struct surface *other)
{
	const struct fog_row centre = fog_row(job, y);
	const float step = centre.other[x] - centre.T[x], per_step = 1 / fx_abs(step);
	struct surface sums[2] = { 0 };

	for (int j = fx_imax(y - REACH, 0); j <= fx_imin(y + REACH, job->height - 1); j++) {
		const struct fog_row row = fog_row(job, j);

		for (int i = fx_imax(x - REACH, 0); i <= fx_imin(x + REACH, job->width - 1); i++) {
			struct surface s = surface_at(job, i, j, row.T[i]);
			float across = (s.T - centre.T[x]) / step;

			/* Pixels on the step are mixtures themselves, and far ones less alike. */
			float doubt = 0.25f + row.rough[i] * per_step;
			float apart = (float)(1 + (i - x) * (i - x) + (j - y) * (j - y));

			if (usable(s) && across > -0.5f && across < 1.5f)
				gather(&sums[across > 0.5f], s, 1 / (doubt * doubt * apart));
		}
	}
	if (!(sums[0].weight > 0 && sums[1].weight > 0))
		return false;
	*own = mean(sums[0]);
	*other = mean(sums[1]);
	return true;
}

/* Where the pixel lies on the line from one surface to the other; 0 if they look alike. */
static float
coverage(struct surface pixel, struct surface own, struct surface other)
{
	fx_vec line = fx_sub(other.c, own.c);
	float alpha_line = other.A - own.A;
	float along =
	    fx_dot(fx_sub(pixel.c, own.c), line) + ALPHA_WEIGHT * (pixel.A - own.A) * alpha_line;
	float length = fx_dot(line, line) + ALPHA_WEIGHT * alpha_line * alpha_line;

	return fx_sat(along / (length + 1e-4f * fx_dot(pixel.c, pixel.c) + 1e-20f));
}

/* A part is no more than the whole, and of its sign. */
static float
within(float part, float whole)
{
	return fx_clamp(part, fx_min(whole, 0), fx_max(whole, 0));
}

static fx_vec
fogged(const struct fx_fog_params *p, fx_vec c, float A, float T)
{
	return fx_along(fx_scale(c, T), fog_color(p, T), (1 - T) * A);
}

static void
mend(const struct fx_job *job, const struct fx_fog_params *p, int x, int y)
{
	struct surface pixel = surface_at(job, x, y, fog_row(job, y).T[x]), own, other;

	if (!usable(pixel) || !find_surfaces(job, x, y, &own, &other))
		return;

	/* What the mixture does not explain is shared as alpha is: a clear sky gets none of it. */
	float k = coverage(pixel, own, other);
	float share = fx_sat((k * other.A + 1e-9f * k) / (fx_mix(own.A, other.A, k) + 1e-9f));
	fx_vec rest = fx_sub(pixel.c, fx_blend(own.c, other.c, k));
	fx_vec part = fx_along(fx_scale(other.c, k), rest, share);

	part =
	    fx_v(within(part.x, pixel.c.x), within(part.y, pixel.c.y), within(part.z, pixel.c.z));
	fx_trace3(job, x, y, "c_own", own.c);
	fx_trace3(job, x, y, "c_other", other.c);
	fx_trace(job, x, y, "T_other", other.T);
	fx_trace(job, x, y, "k", k);
	fx_store(fx_out3(job, FX_R, y), x,
	    fx_add(fogged(p, part, pixel.A * share, other.T),
	        fogged(p, fx_sub(pixel.c, part), pixel.A * (1 - share), pixel.T)));
}

void
FX_ISA(fx_fog_mend_edges)(const struct fx_job *job, int y0, int y1)
{
	const struct fx_fog_params p = medium_of(job);
	int have_T = fx_imax(y0 - REACH - 1, 0), have_steps = fx_imax(y0 - REACH, 0);

	for (int y = y0; y < y1; y++) {
		const struct fog_row row = fog_row(job, y);

		while (have_T <= fx_imin(y + REACH + 1, job->height - 1))
			find_transmittance(job, have_T++);
		while (have_steps <= fx_imin(y + REACH, job->height - 1))
			find_steps(job, have_steps++);
		for (int x = 0; x < job->width; x++)
			if (fx_abs(row.other[x] - row.T[x]) > LEAST_STEP)
				mend(job, &p, x, y);
	}
}
