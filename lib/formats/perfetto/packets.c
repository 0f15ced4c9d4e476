#include "formats/perfetto/packets.h"

#include <stdlib.h>

enum packet_field {
	TIME = 8,
	SEQUENCE = 10,
	INTERNED = 12,
	FLAGS = 13,
	CONFIG = 33,
	STATE_CLEARED = 41,
	PREVIOUS_DROPPED = 42,
	CLOCK = 58,
	DEFAULTS = 59,
};

enum {
	FLAG_CLEARS_STATE = 1,
	FLAG_NEEDS_STATE = 2,
	PACKET_TAG = '\n',
	PROBED_PACKETS = 3,
	/* A compressed packet may grow this many times, as a compressed file may. */
	GROWTH_LIMIT = 1000,
	INFLATING_STEP = 256 << 10,
};

bool sv_perfetto_next_packet(struct sv_wire *packets, struct sv_perfetto_packet *packet)
{
	struct sv_wire rest = *packets;
	struct sv_wire_value value;
	uint64_t field;

	if (!sv_wire_next(&rest, &field, &value) || *packets->at != PACKET_TAG)
		return false;
	*packets = rest;
	*packet = (struct sv_perfetto_packet){ .kind = SV_PERFETTO_NO_PAYLOAD };
	for (rest = sv_wire_of(value); sv_wire_next(&rest, &field, &value);) {
		switch (field) {
		case TIME:
			packet->time = value.number;
			packet->has_time = true;
			break;
		case SEQUENCE:
			packet->sequence = (uint32_t)value.number;
			break;
		case CLOCK:
			packet->clock = (uint32_t)value.number;
			break;
		case FLAGS:
			packet->clears_state |= (value.number & FLAG_CLEARS_STATE) != 0;
			packet->needs_state = value.number & FLAG_NEEDS_STATE;
			break;
		case STATE_CLEARED:
			packet->clears_state |= value.number != 0;
			break;
		case PREVIOUS_DROPPED:
			packet->after_loss = value.number;
			break;
		case INTERNED:
			packet->interned = value;
			break;
		case DEFAULTS:
			packet->defaults = value;
			break;
		case SV_PERFETTO_BUNDLE:
		case SV_PERFETTO_PROCESS_TREE:
		case SV_PERFETTO_SNAPSHOT:
		case SV_PERFETTO_TRACK_EVENT:
		case SV_PERFETTO_KERNEL_STATS:
		case SV_PERFETTO_BUFFER_STATS:
		case SV_PERFETTO_ZLIB:
		case SV_PERFETTO_TRACK:
		case SV_PERFETTO_FRAME:
		case SV_PERFETTO_ZSTD:
			packet->kind = (enum sv_perfetto_payload)field;
			packet->payload = value;
			packet->malformed |= !value.bytes;
			break;
		default:
			break;
		}
	}
	packet->malformed |= !sv_wire_ended(&rest);
	return true;
}

/* Text has no byte below a tab, and a trace has one within its first few. */
static bool is_binary(const struct sv_window *head)
{
	for (const char *at = head->at; at < head->end; at++)
		if ((unsigned char)*at < '\t')
			return true;
	return false;
}

/* Whether a packet starts here, and runs past the end of the head. */
static bool is_cut(struct sv_wire rest)
{
	if (*rest.at++ != PACKET_TAG)
		return false;

	const uint64_t length = sv_wire_varint(&rest);

	return rest.at > rest.end ||
	       (length <= SV_RECORD_LIMIT && length > (size_t)(rest.end - rest.at));
}

/* There is no magic number, and a trace may even begin with a newline and a bracket. */
enum sv_match sv_perfetto_probe(const struct sv_window *head, bool enough, struct sv_error *error)
{
	struct sv_wire packets = { head->at, head->end };
	struct sv_perfetto_packet packet;
	bool has_known_field = false;
	int count = 0;

	(void)error;
	for (; count < PROBED_PACKETS && sv_perfetto_next_packet(&packets, &packet); count++) {
		if (packet.malformed)
			return SV_MATCH_NO;
		has_known_field |= packet.kind || packet.has_time || packet.sequence;
	}
	if (count == PROBED_PACKETS)
		return has_known_field ? SV_MATCH_YES : SV_MATCH_NO;
	if ((packets.at < packets.end && !is_cut(packets)) || !is_binary(head))
		return SV_MATCH_NO;
	/* A first packet may be longer than the head, as a compressed one is. */
	if (!count && enough) {
		packets.at++;
		sv_wire_varint(&packets);

		const uint64_t tag = packets.at < packets.end ? sv_wire_varint(&packets) : 0;
		const uint64_t field = tag % 8 == SV_WIRE_BYTES ? tag >> 3 : 0;

		has_known_field = field == SV_PERFETTO_BUNDLE || field == SV_PERFETTO_SNAPSHOT ||
				  field == CONFIG || field == SV_PERFETTO_ZLIB ||
				  field == SV_PERFETTO_ZSTD;
	}
	return !enough ? SV_MATCH_UNDECIDED : has_known_field ? SV_MATCH_YES : SV_MATCH_NO;
}

/* Returns whether the stream was whole. It sets the error's code in any case. */
static bool inflate_all(struct sv_perfetto_buffer *buffer, struct sv_decompressor *decoder,
			struct sv_wire_value packed, struct sv_error *error)
{
	const int64_t most = sv_min(SV_RECORD_LIMIT, GROWTH_LIMIT * (int64_t)packed.number);
	struct sv_codec_buffers step = { .in = packed.bytes, .in_left = packed.number };

	error->code = SV_OK;
	do {
		if (!SV_RESERVE(buffer->inflated,
				buffer->inflated.count + INFLATING_STEP + SV_PADDING))
			return sv_fail_memory(error);
		step.out = buffer->inflated.items + buffer->inflated.count;
		step.out_left = INFLATING_STEP;
		if (!sv_decompressor_step(decoder, &step, error))
			return false;
		buffer->inflated.count += INFLATING_STEP - step.out_left;
	} while (!step.out_left && (int64_t)buffer->inflated.count <= most);
	memset(step.out, 0, SV_PADDING);
	return (int64_t)buffer->inflated.count <= most && !step.in_left &&
	       sv_decompressor_between_members(decoder);
}

static bool inflate_block(struct sv_perfetto_buffer *buffer, struct sv_error *error)
{
	static const char malformed[1 + SV_PADDING];
	struct sv_perfetto_packet packet;

	if (!sv_perfetto_next_packet(&buffer->packets, &packet) || !packet.payload.bytes)
		return sv_fail(error, SV_ERROR_INPUT, SV_CHANGED);

	struct sv_decompressor *decoder = sv_decompressor_new(
		sv_codec_named(packet.kind == SV_PERFETTO_ZSTD ? "zstd" : "zlib"), error);

	buffer->inflated.count = 0;
	if (decoder && inflate_all(buffer, decoder, packet.payload, error))
		buffer->packets =
			(struct sv_wire){ buffer->inflated.items,
					  buffer->inflated.items + buffer->inflated.count };
	else
		buffer->packets = (struct sv_wire){ malformed, malformed + 1 };
	sv_decompressor_free(decoder);
	return error->code != SV_ERROR_MEMORY;
}

bool sv_perfetto_load(struct sv_perfetto_buffer *buffer, struct sv_input *input,
		      const struct sv_perfetto_block *block, struct sv_error *error)
{
	struct sv_window *window = &buffer->window;

	if (!sv_input_seek(input, window, block->offset, block->length, error))
		return false;
	if (sv_window_left(window) < block->length)
		return sv_fail(error, SV_ERROR_INPUT, SV_CHANGED);
	buffer->packets = (struct sv_wire){ window->at, window->at + block->length };
	return !block->compression || inflate_block(buffer, error);
}

void sv_perfetto_buffer_free(struct sv_perfetto_buffer *buffer)
{
	free(buffer->window.bytes);
	free(buffer->inflated.items);
	*buffer = (struct sv_perfetto_buffer){ 0 };
}
