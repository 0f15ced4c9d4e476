#include "formats/ctf/decoder/stream.h"

#include "base/decimal.h"
#include "formats/ctf/decoder/guard.h"
#include "formats/ctf/decoder/output.h"
#include "formats/ctf/decoder/sources.h"

#include <stdlib.h>

enum {
	NS_A_SECOND = 1000000000,
	/* An interrupt can write its events between another's stamp and its writing. */
	LONGEST_STEP_BACK_NS = 1000000,
};

#define WRAP_NS (INT64_C(1) << 32)

static unsigned loss_cpu(const struct stream *stream)
{
	return stream->is_kernel ? stream->cpu : SV_CTF_NO_CPU;
}

void send_resumption(struct stream *stream)
{
	if (stream->is_losing)
		send_message(SV_CTF_RESUME, loss_cpu(stream), 0);
	stream->is_losing = false;
}

void send_loss(struct stream *stream, int64_t count)
{
	if (!stream->context->types)
		return;
	send_resumption(stream);
	send_message(SV_CTF_LOSS, loss_cpu(stream), count);
	stream->is_losing = true;
}

/* Each of LTTng's tracers measures the offset of the monotonic clock by itself, to a few
 * microseconds. Their events are in order only if all use one offset. Returns that. */
static int64_t take_clock(struct stream *stream, const bt_clock_class *clock)
{
	struct stream_context *context = stream->context;
	int64_t offset_ns = 0;

	stream->has_clock = clock != NULL;
	context->lacks_clock |= !clock;
	if (!clock || bt_clock_class_cycles_to_ns_from_origin(clock, 0, &offset_ns) ||
	    offset_ns <= -SV_TIME_LIMIT_NS || offset_ns >= SV_TIME_LIMIT_NS) {
		bt_current_thread_clear_error();
		return 0;
	}
	if (!context->clock_offset_ns)
		context->clock_offset_ns = offset_ns;
	if (offset_ns && llabs(context->clock_offset_ns - offset_ns) < NS_A_SECOND)
		stream->shift_ns = context->clock_offset_ns - offset_ns;
	return offset_ns + stream->shift_ns;
}

static void begin_stream(struct stream *stream, const bt_stream *own)
{
	const int64_t offset_ns =
		take_clock(stream, bt_stream_class_borrow_default_clock_class_const(
					   bt_stream_borrow_class_const(own)));

	stream->file = find_named_file(stream->context->staging, bt_stream_get_name(own));
	stream->is_kernel = kernel_tracer_of(own);
	stream->cpu = SV_CTF_NO_CPU;
	stream->begin_ns = INT64_MIN;
	if (stream->context->types)
		send_types(stream->context->types, own, offset_ns);
}

static inline bool time_of(const struct stream *stream, const bt_clock_snapshot *snapshot,
			   int64_t *time_ns)
{
	if (bt_clock_snapshot_get_ns_from_origin(snapshot, time_ns) ||
	    *time_ns <= -SV_TIME_LIMIT_NS / 2 || *time_ns >= SV_TIME_LIMIT_NS) {
		bt_current_thread_clear_error();
		return false;
	}
	*time_ns += stream->shift_ns;
	return true;
}

static void begin_packet(struct stream *stream, const bt_message *message)
{
	const bt_packet *packet = bt_message_packet_beginning_borrow_packet_const(message);
	const bt_field *context = bt_packet_borrow_context_field_const(packet);
	const bt_field *cpu =
		context ? bt_field_structure_borrow_member_field_by_name_const(context, "cpu_id")
			: NULL;

	if (cpu && bt_field_get_class_type(cpu) == BT_FIELD_CLASS_TYPE_UNSIGNED_INTEGER &&
	    bt_field_integer_unsigned_get_value(cpu) < SV_PROCESSOR_LIMIT && !stream->is_losing)
		stream->cpu = (unsigned)bt_field_integer_unsigned_get_value(cpu);
	if (stream->begin_ns == INT64_MIN &&
	    bt_stream_class_packets_have_beginning_default_clock_snapshot(
		    bt_stream_borrow_class_const(bt_packet_borrow_stream_const(packet))) &&
	    !time_of(stream,
		     bt_message_packet_beginning_borrow_default_clock_snapshot_const(message),
		     &stream->begin_ns))
		stream->begin_ns = INT64_MIN;
}

/* The library announces discarded events before the packet at whose end they were discarded. */
static void take_other_message(struct stream *stream, const bt_message *message)
{
	uint64_t count;

	switch (bt_message_get_type(message)) {
	case BT_MESSAGE_TYPE_STREAM_BEGINNING:
		begin_stream(stream, bt_message_stream_beginning_borrow_stream_const(message));
		break;
	case BT_MESSAGE_TYPE_PACKET_BEGINNING:
		begin_packet(stream, message);
		break;
	case BT_MESSAGE_TYPE_DISCARDED_EVENTS:
		stream->announced_losses =
			bt_message_discarded_events_get_count(message, &count) && count <= INT64_MAX
				? (int64_t)count
				: SV_UNKNOWN;
		break;
	case BT_MESSAGE_TYPE_PACKET_END:
		if (stream->announced_losses)
			send_loss(stream, stream->announced_losses);
		stream->announced_losses = 0;
		note_progress();
		break;
	case BT_MESSAGE_TYPE_DISCARDED_PACKETS:
		send_loss(stream, SV_UNKNOWN);
		break;
	default:
		break;
	}
}

static bool has_packets(const struct stream *stream)
{
	return !stream->file ||
	       stream->context->staging->parts.list.items[stream->file->part].stream_kind ==
		       SV_CTF_PACKET_STREAM;
}

/* The library takes any step back of Zephyr's 32-bit stamp for a wrap. */
static inline enum stream_state take_event(struct stream *stream, const bt_message *message)
{
	int64_t time_ns = 0;

	if (stream->has_clock &&
	    !time_of(stream, bt_message_event_borrow_default_clock_snapshot_const(message),
		     &time_ns))
		return STREAM_BROKEN;
	if (stream->events) {
		int64_t step_ns = time_ns - stream->time_ns;

		if (step_ns < WRAP_NS && step_ns > WRAP_NS - LONGEST_STEP_BACK_NS &&
		    !has_packets(stream)) {
			stream->shift_ns -= WRAP_NS;
			step_ns -= WRAP_NS;
		}
		if (step_ns < -LONGEST_STEP_BACK_NS)
			return STREAM_BROKEN;
		stream->context->steps_back += step_ns < 0;
		time_ns = stream->time_ns + sv_max(step_ns, 0);
	}
	bt_message_put_ref(stream->event);
	stream->event = message;
	stream->time_ns = time_ns;
	stream->events++;
	return STREAM_AT_EVENT;
}

enum stream_state advance_stream(struct stream *stream)
{
	for (;;) {
		if (stream->taken == stream->count) {
			const bt_message_iterator_next_status status = bt_message_iterator_next(
				stream->iterator, &stream->batch, &stream->count);

			stream->taken = 0;
			if (status == BT_MESSAGE_ITERATOR_NEXT_STATUS_END)
				return STREAM_ENDED;
			if (status != BT_MESSAGE_ITERATOR_NEXT_STATUS_OK) {
				bt_current_thread_clear_error();
				return STREAM_BROKEN;
			}
		}

		const bt_message *message = stream->batch[stream->taken++];

		if (bt_message_get_type(message) == BT_MESSAGE_TYPE_EVENT)
			return take_event(stream, message);
		take_other_message(stream, message);
		bt_message_put_ref(message);
	}
}
