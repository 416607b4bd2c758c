/* Reads the captured method's history at the places that a row's motion leads to. */
#ifndef FX_PASS_TEMPORAL_HISTORY_H
#define FX_PASS_TEMPORAL_HISTORY_H

#include "pass/pass.h"

/*
 * For each x, `out[c][x]` becomes plane c, read with a cubic filter at (px[x], py[x]). Pixel
 * centres lie at whole numbers here, and the positions are within a pixel of the planes.
 */
void FX_ISA(fx_fetch_cubic)(const float *const *planes, int count, int width, int height,
    const float *px, const float *py, float *const *out);

#endif
