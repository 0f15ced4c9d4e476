/* The layout of a live stream: a line that names it, and then frames. A frame is a head, which is
 * little-endian, and `size` bytes more. docs/formats/recordings.md describes it. */
#ifndef SV_LIVE_FRAMES_H
#define SV_LIVE_FRAMES_H

#include "formats/tracefs/bytes.h"

#define SV_LIVE_MAGIC "schedview live 1\n"

enum {
	SV_FRAME_HEAD = 16
};

enum sv_frame_kind {
	/* It comes first, with the parts of enum sv_tracing_part up to the kernel's symbols. `cpu`
	 * counts the processors, and `value` is 1 if the kernel is big-endian. */
	SV_FRAME_KERNEL = 1,
	SV_FRAME_RECORD, /* `value` is its time */
	SV_FRAME_FACT,   /* likewise */
	SV_FRAME_LOSS, /* before the processor's next record; `value` is a count, or 0 if unknown */
	SV_FRAME_END,
};

struct sv_frame {
	uint32_t size;
	uint16_t kind, cpu;
	int64_t value;
};

static inline void sv_store_frame(char *at, struct sv_frame frame)
{
	const uint64_t words[] = { htole64(frame.size | (uint64_t)frame.kind << 32 |
					   (uint64_t)frame.cpu << 48),
				   htole64((uint64_t)frame.value) };

	memcpy(at, words, SV_FRAME_HEAD);
}

static inline struct sv_frame sv_load_frame(const char *at)
{
	const uint64_t first = sv_load_unsigned(at, sizeof(first), false);

	return (struct sv_frame){ (uint32_t)first, (uint16_t)(first >> 32), (uint16_t)(first >> 48),
				  sv_load_signed(at + sizeof(first), sizeof(int64_t), false) };
}

#endif
