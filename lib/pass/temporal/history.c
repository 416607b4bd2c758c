#include "pass/temporal/history.h"

enum { BLOCK = 16 };

struct cubic {
	float w[4];
};

/* Catmull-Rom, for the pixels at -1, 0, 1 and 2 from a position t. */
FX_INLINE struct cubic
cubic(float t)
{
	float s = 1 - t, outer = -0.5f * s * t;

	return (struct cubic){ { outer * s, s + s * t * (1 - 1.5f * t), t + s * t * (1 - 1.5f * s),
	    outer * t } };
}

/*
 * The game reads five bilinear taps, which weigh the 4 x 4 pixels without their corners.
 * Pixel (i, j) of them is at[row[j] + column[i]].
 */
FX_INLINE float
twelve_taps(const float *at, const int column[4], const int row[4], struct cubic h, struct cubic v)
{
	float sum = 0;

	FX_UNROLL
	for (int j = 0; j < 4; j++) {
		float line = h.w[1] * at[row[j] + column[1]] + h.w[2] * at[row[j] + column[2]];

		if (j == 1 || j == 2)
			line += h.w[0] * at[row[j] + column[0]] + h.w[3] * at[row[j] + column[3]];
		sum += v.w[j] * line;
	}
	return sum;
}

/* The taps of up to BLOCK neighbouring pixels. */
struct block {
	int x[BLOCK], y[BLOCK]; /* of tap (1, 1) */
	float h[4][BLOCK], v[4][BLOCK];
};

FX_INLINE struct cubic
weights(const float w[4][BLOCK], int i)
{
	return (struct cubic){ { w[0][i], w[1][i], w[2][i], w[3][i] } };
}

/* Returns whether the taps lie side by side as the pixels do, and away from the edges. */
FX_INLINE bool
place(struct block *b, int n, const float *px, const float *py, int width, int height)
{
	int left = width, right = -BLOCK, top = height, bottom = -1;

	FX_EACH (i, 0, n) {
		int x = fx_floor(px[i]), y = fx_floor(py[i]);
		struct cubic h = cubic(px[i] - (float)x), v = cubic(py[i] - (float)y);
		float normalise = 1 / (1 - (h.w[0] + h.w[3]) * (v.w[0] + v.w[3]));

		FX_UNROLL
		for (int k = 0; k < 4; k++) {
			b->h[k][i] = h.w[k];
			b->v[k][i] = v.w[k] * normalise;
		}
		b->x[i] = x;
		b->y[i] = y;
		left = fx_imin(left, x - i);
		right = fx_imax(right, x - i);
		top = fx_imin(top, y);
		bottom = fx_imax(bottom, y);
	}
	return left == right && top == bottom && left >= 1 && left + n + 1 < width && top >= 1 &&
	    top + 2 < height;
}

static void
fetch_aligned(const struct block *b, const float *plane, int width, float *out)
{
	const float *first = plane + b->y[0] * width + b->x[0];
	const int column[4] = { -1, 0, 1, 2 }, row[4] = { -width, 0, width, 2 * width };

	FX_EACH (i, 0, BLOCK)
		out[i] = twelve_taps(first + i, column, row, weights(b->h, i), weights(b->v, i));
}

static void
fetch_scattered(const struct block *b, int n, const float *plane, int width, int height, float *out)
{
	FX_EACH (i, 0, n) {
		int column[4], row[4];

		FX_UNROLL
		for (int k = 0; k < 4; k++) {
			column[k] = fx_iclamp(b->x[i] + k - 1, 0, width - 1);
			row[k] = fx_iclamp(b->y[i] + k - 1, 0, height - 1) * width;
		}
		out[i] = twelve_taps(plane, column, row, weights(b->h, i), weights(b->v, i));
	}
}

/* Motion is smooth, so most blocks can do with plain loads, which cost a fraction of gathers. */
void
FX_ISA(fx_fetch_cubic)(const float *const *planes, int count, int width, int height,
    const float *px, const float *py, float *const *out)
{
	for (int x = 0; x < width; x += BLOCK) {
		struct block block;
		int n = fx_imin(BLOCK, width - x);
		bool aligned = place(&block, n, px + x, py + x, width, height) && n == BLOCK;

		for (int c = 0; c < count; c++) {
			if (aligned)
				fetch_aligned(&block, planes[c], width, out[c] + x);
			else
				fetch_scattered(&block, n, planes[c], width, height, out[c] + x);
		}
	}
}
