#include "pass/reflect/march.h"

/* `condition ? a : b` as masks, which gcc cannot turn into a branch. */
FX_INLINE int
choose(int condition, int a, int b)
{
	return b ^ ((a ^ b) & -condition);
}

FX_INLINE float
choose_float(int condition, float a, float b)
{
	return fx_from_bits(choose(condition, fx_bits(a), fx_bits(b)));
}

void
FX_ISA(fx_reflect_march)(
    struct packet *restrict p, const struct fx_pyramid *front_, const struct fx_pyramid *back)
{
	const struct fx_pyramid front = *front_;
	const float *back_texels = back->texels;
	int going = 1;

	for (int step = 0; going && step < MOST_STEPS; step++) {
		going = 0;
		FX_EACH (i, 0, PACKET) {
			const int level = fx_imax(p->level[i], 0), moving = p->level[i] >= 0;
			const int x = column_of(p, i, &front), y = row_of(p, i, &front);
			const int index = fx_pyramid_index(&front, level, x, y);
			const float t = p->t[i], nearest = front.texels[index];

			/* Where the ray leaves this texel, and its w on the way. */
			float wall_x = (float)(((x >> level) + ascending(p->dx[i])) << level);
			float wall_y = (float)(((y >> level) + ascending(p->dy[i])) << level);
			float leave = fx_min(fx_min((wall_x - p->x[i]) * p->per_dx[i],
			                         (wall_y - p->y[i]) * p->per_dy[i]),
			    p->end[i]);
			float w_in = p->w[i] + p->dw[i] * t, w_out = p->w[i] + p->dw[i] * leave;
			int behind_front = fx_min(w_in, w_out) <= nearest;
			int before_back = fx_max(w_in, w_out) >= back_texels[index];

			/* It cannot meet what lies in the plane that it left, or under it. */
			float plane = p->w[i] + p->slope_x[i] * ((float)x + 0.5f - p->x[i]) +
			    p->slope_y[i] * ((float)y + 0.5f - p->y[i]);

			int touches =
			    behind_front & before_back & ((level > 0) | (nearest > plane * 1.001f));

			float touch =
			    choose_float(w_in > nearest, (nearest - p->w[i]) * p->per_dw[i], t);
			int onward =
			    choose(leave < p->end[i], fx_imin(level + 1, FX_PYRAMID_TOP), MISSED);
			int next = choose(moving, choose(touches, level - 1, onward), p->level[i]);

			p->t[i] = choose_float(moving & (!touches | (level > 0)),
			    fx_max(choose_float(touches, fx_min(touch, leave), leave), t), t);
			p->level[i] = next;
			going |= next >= 0;
		}
	}
}
