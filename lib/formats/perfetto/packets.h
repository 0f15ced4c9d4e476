/* A trace is a run of packets. They are read in blocks: some 128 KiB of plain packets, or what one
 * compressed packet holds. */
#ifndef SV_PERFETTO_PACKETS_H
#define SV_PERFETTO_PACKETS_H

#include "formats/format.h"
#include "formats/perfetto/wire.h"
#include "formats/warnings.h"

/* A packet's payloads, by the numbers of their fields. */
enum sv_perfetto_payload {
	SV_PERFETTO_NO_PAYLOAD,
	SV_PERFETTO_BUNDLE = 1,
	SV_PERFETTO_PROCESS_TREE = 2,
	SV_PERFETTO_SNAPSHOT = 6,
	SV_PERFETTO_TRACK_EVENT = 11,
	SV_PERFETTO_KERNEL_STATS = 34,
	SV_PERFETTO_BUFFER_STATS = 35,
	SV_PERFETTO_ZLIB = 50,
	SV_PERFETTO_TRACK = 60,
	SV_PERFETTO_FRAME = 76,
	SV_PERFETTO_ZSTD = 133,
};

struct sv_perfetto_packet {
	enum sv_perfetto_payload kind;
	struct sv_wire_value payload, interned, defaults;
	uint64_t time;
	uint32_t clock, sequence;
	bool has_time, clears_state, needs_state, after_loss;
	bool malformed; /* then the rest means nothing */
};

/* What a trace's records come from. Each is read apart, since each may lie anywhere in the file. */
enum sv_perfetto_part {
	SV_PERFETTO_BUNDLES, /* the kernel's events */
	SV_PERFETTO_ENTRIES, /* track events and frames */
	SV_PERFETTO_PARTS,
};

struct sv_perfetto_block {
	int64_t offset;
	uint32_t length;
	uint8_t compression; /* SV_PERFETTO_ZLIB, SV_PERFETTO_ZSTD or 0 */
	bool holds[SV_PERFETTO_PARTS];
	/* No record of this block or a later one is earlier; INT64_MAX if there is none. */
	int64_t from_ns[SV_PERFETTO_PARTS];
};

/* A zeroed one is ready. */
struct sv_perfetto_buffer {
	struct sv_window window;
	SV_ARRAY(char) inflated;
	struct sv_wire packets; /* those of the block that was last loaded, yet to be taken */
};

enum sv_match sv_perfetto_probe(const struct sv_window *head, bool enough, struct sv_error *error);
/* False at the end, and where no whole packet follows: then `packets` stays at that place. */
bool sv_perfetto_next_packet(struct sv_wire *packets, struct sv_perfetto_packet *packet);
/* Compressed data that is damaged leaves the packets malformed, and is no failure. */
bool sv_perfetto_load(struct sv_perfetto_buffer *buffer, struct sv_input *input,
		      const struct sv_perfetto_block *block, struct sv_error *error);
void sv_perfetto_buffer_free(struct sv_perfetto_buffer *buffer);

#endif
