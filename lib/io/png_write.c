#include "io/png_write.h"

#include <string.h>

#include <libdeflate.h>

#include "base/memory.h"
#include "cpu/threads.h"
#include "kernel/png.h"

enum { MARGIN = 64, CHUNK_LIMIT = 1 << 30 };

/* A row of the widest kind, after a margin of zeros. Each thread has two. */
static size_t
scratch_row(const struct fx_frame *frame)
{
	return MARGIN + ((size_t)frame->display.width * 8 + MARGIN - 1) / MARGIN * MARGIN;
}

int
fx_png_begin(struct fx_png_writer *writer, const struct fx_frame *frame, struct fx_error *error)
{
	for (int c = 0; c < 4; c++)
		writer->channels[c] = fx_frame_channel(frame, FX_R + c);
	writer->frame = frame;
	writer->row_bytes =
	    (size_t)frame->display.width * (writer->channels[3] ? 4 : 3) * (writer->deep ? 2 : 1);
	writer->filtered = fx_alloc((writer->row_bytes + 1) * (size_t)frame->display.height);
	writer->scratch = fx_alloc(2 * scratch_row(frame) * (size_t)fx_thread_count());
	return writer->filtered && writer->scratch ? 0 : fx_no_memory(error);
}

void
fx_png_rows(void *context, int y0, int y1)
{
	struct fx_png_writer *writer = context;
	const struct fx_frame *frame = writer->frame;
	const struct fx_box *display = &frame->display;
	const struct fx_png *png = FX_KERNELS(fx_png);
	unsigned char *rows[2];

	for (int i = 0; i < 2; i++) {
		rows[i] = writer->scratch +
		    scratch_row(frame) * (size_t)(2 * fx_thread_index() + i) + MARGIN;
		memset(rows[i] - MARGIN, 0, MARGIN);
	}
	y0 = fx_imax(y0 - display->y, 0);
	y1 = fx_imin(y1 - display->y, display->height);
	for (int y = y0; y < y1; y++) {
		struct fx_png_row row = { .width = display->width,
			.deep = writer->deep,
			.dither = writer->dither,
			.y = y,
			.number = frame->number };
		size_t at = (size_t)(display->y + y) * (size_t)frame->width + (size_t)display->x;
		unsigned char *out = writer->filtered + (writer->row_bytes + 1) * (size_t)y;

		for (int c = 0; c < 4; c++)
			row.channels[c] = writer->channels[c] ? writer->channels[c] + at : NULL;
		if (png->join(rows[y & 1], &row))
			writer->hides_color = true;
		/* The row above a band belongs to another thread. */
		out[0] = y == y0 ? FX_PNG_SUB : FX_PNG_PAETH;
		png->filter(out + 1, rows[y & 1], rows[~y & 1], (int)writer->row_bytes,
		    (int)writer->row_bytes / display->width, out[0]);
	}
}

static unsigned char *
put_number(unsigned char *to, size_t number)
{
	return mempcpy(to, &(uint32_t){ __builtin_bswap32((uint32_t)number) }, 4);
}

/* The data may already lie in place, or further on. */
static unsigned char *
put_chunk(unsigned char *to, const char *type, const void *data, size_t size)
{
	memcpy(put_number(to, size), type, 4);
	if (data != to + 8)
		memmove(to + 8, data, size);
	return put_number(to + 8 + size, libdeflate_crc32(0, to + 4, size + 4));
}

int
fx_png_finish(struct fx_png_writer *writer, struct fx_error *error)
{
	const struct fx_frame *frame = writer->frame;
	size_t size = (writer->row_bytes + 1) * (size_t)frame->display.height;
	size_t bound = libdeflate_zlib_compress_bound(NULL, size), seams = bound / CHUNK_LIMIT * 12;
	struct libdeflate_compressor *deflater = libdeflate_alloc_compressor(writer->level);
	unsigned char header[13] = {
		[8] = writer->deep ? 16 : 8, [9] = writer->channels[3] ? 6 : 2
	};

	writer->bytes = deflater ? fx_alloc(128 + seams + bound) : NULL;
	if (!writer->bytes) {
		libdeflate_free_compressor(deflater);
		return fx_no_memory(error);
	}
	put_number(put_number(header, (size_t)frame->display.width), (size_t)frame->display.height);
	unsigned char *to = mempcpy(writer->bytes, "\x89PNG\r\n\x1a\n", 8);
	to = put_chunk(to, "IHDR", header, sizeof header);
	if (frame->state == FX_SRGB)
		to = put_chunk(to, "sRGB", "", 1);

	unsigned char *deflated = to + 8 + seams;
	size = libdeflate_zlib_compress(deflater, writer->filtered, size, deflated, bound);
	libdeflate_free_compressor(deflater);
	for (size_t done = 0; done < size; done += CHUNK_LIMIT)
		to = put_chunk(to, "IDAT", deflated + done,
		    size - done < CHUNK_LIMIT ? size - done : CHUNK_LIMIT);
	writer->size = (size_t)(put_chunk(to, "IEND", "", 0) - writer->bytes);
	fx_release(writer->filtered);
	writer->filtered = NULL;
	return 0;
}

void
fx_png_free(struct fx_png_writer *writer)
{
	fx_release(writer->filtered);
	fx_release(writer->scratch);
	fx_release(writer->bytes);
	writer->filtered = writer->scratch = writer->bytes = NULL;
}
