#include "formats/perf/event.h"

#include "formats/tracefs/describe.h"
#include "formats/tracefs/stack.h"
#include "linux/brief.h"

#include <inttypes.h>

/* In a call chain, values from here up say whose frames follow, and are no addresses. */
#define CONTEXT_MAX ((uint64_t)-4095)

enum {
	LOST_COUNT_OFFSET = SV_PERF_HEADER_SIZE + SV_PERF_WORD
};

static int64_t id_at(const struct sv_perf_record *record, size_t offset)
{
	return sv_max((int32_t)sv_perf_number(record, offset, sizeof(uint32_t)), -1);
}

/* Its type comes after those of the tracepoints. */
static void decode_other(const struct sv_perf_headers *headers, size_t index, const char *name,
			 int64_t tid, struct sv_linux_event *event)
{
	event->tid = tid;
	event->comm = (struct sv_substring){ "", 0 };
	event->type_name = name;
	event->type = (uint32_t)(headers->kernel.tracepoints.list.count + index);
	event->context = SV_LINUX_CONTEXT_UNKNOWN;
	event->needs_resched = false;
	event->kind = SV_LINUX_OTHER;
	event->other_tid = -1;
}

const char *sv_perf_decode(const struct sv_perf_headers *headers, const struct sv_perf_item *item,
			   struct sv_perf_event *own, struct sv_linux_event *event)
{
	const struct sv_tracepoints *tracepoints = &headers->kernel.tracepoints;
	const struct sv_perf_record *record = &item->record;
	const struct sv_perf_attr *attr = &headers->attrs.list.items[item->stamp.source.attr];
	size_t base;
	const size_t ids = sv_perf_offsets_of(attr, record, &base)->tid;

	own->tid = ids ? id_at(record, base + ids + sizeof(uint32_t)) : -1;
	own->lost = 0;
	event->time_ns = item->stamp.time_ns;
	event->cpu = item->stamp.source.cpu;
	event->after_loss = record->type == SV_PERF_LOST;
	if (record->type == SV_PERF_LOST) {
		if (record->size < LOST_COUNT_OFFSET + SV_PERF_WORD)
			return "lacks its count of lost events";
		own->payload = (struct sv_perf_payload){ 0 };
		own->lost =
			sv_max((int64_t)sv_perf_number(record, LOST_COUNT_OFFSET, SV_PERF_WORD), 0);
		decode_other(headers, headers->attrs.list.count, "PERF_RECORD_LOST", own->tid,
			     event);
	} else if (!sv_perf_payload_of(attr, record, &own->payload)) {
		return "is shorter than its own lengths say";
	} else if (attr->type != SV_PERF_TYPE_TRACEPOINT || !own->payload.raw.bytes) {
		own->payload.raw.bytes = NULL;
		decode_other(headers, item->stamp.source.attr,
			     attr->name && *attr->name ? attr->name : "sample", own->tid, event);
	} else if (!sv_tracepoints_decode(tracepoints, &own->payload.raw, event)) {
		return sv_tracepoints_damage(tracepoints, &own->payload.raw);
	}
	/* In a container perf has ids of its own, and a tracepoint has the kernel's. */
	event->tgid = ids && event->tid == own->tid ? id_at(record, base + ids) : -1;
	return NULL;
}

static void add_counter_fields(const struct sv_perf_offsets *offsets,
			       const struct sv_perf_record *sample, struct sv_record *record)
{
	if (offsets->ip) {
		sv_text_format(sv_record_begin_string(record, "ip"), "0x%" PRIx64,
			       sv_perf_number(sample, offsets->ip, SV_PERF_WORD));
	}
	if (offsets->period)
		sv_record_add_integer(
			record, "period",
			(int64_t)sv_perf_number(sample, offsets->period, SV_PERF_WORD));
}

static void add_frames(struct sv_record_brief *brief, struct sv_substring chain, bool big_endian)
{
	int count = 0;

	for (size_t at = 0; at < chain.length && count < SV_LINUX_MOST_FRAMES; at += SV_PERF_WORD) {
		const uint64_t address = sv_load_unsigned(chain.at + at, SV_PERF_WORD, big_endian);

		if (address && address < CONTEXT_MAX) {
			sv_tracefs_add_frame(brief, address, NULL);
			count++;
		}
	}
}

bool sv_perf_describe(const struct sv_perf_headers *headers, const struct sv_perf_item *item,
		      const struct sv_perf_event *own, const struct sv_linux_event *event,
		      struct sv_record *record)
{
	if (own->payload.raw.bytes) {
		sv_tracepoints_describe(&headers->kernel.tracepoints, &own->payload.raw, event,
					record);
	} else {
		sv_record_start(record, event->time_ns, event->type_name);
		if (item->record.type == SV_PERF_LOST)
			sv_record_add_integer(record, "lost", own->lost);
		else
			add_counter_fields(
				&headers->attrs.list.items[item->stamp.source.attr].in_sample,
				&item->record, record);
		sv_tracefs_finish_record(record, event);
	}
	if (record->brief)
		add_frames(record->brief, own->payload.callchain, item->record.big_endian);
	return !record->text.failed;
}
