#include "formats/tracedat/records.h"

#include <stdlib.h>

/* A processor's own times never step back this far, so one of the two is damaged. */
enum {
	IMPOSSIBLE_STEP_NS = 1000000000
};

static void count_damage(struct sv_tracedat_records *records,
			 const struct sv_tracedat_source *source, const char *cause)
{
	sv_note_damage(&records->damage, sv_tracedat_page_offset(&source->stream), cause);
}

static bool take_time(const struct sv_tracedat_records *records, struct sv_tracedat_source *source)
{
	const int64_t before_ns = source->time_ns;

	if (sv_tracedat_clock_to_ns(&records->headers->clock, source->stream.extent->cpu,
				    source->stream.page.timestamp, &source->time_ns))
		return source->time_ns > before_ns - IMPOSSIBLE_STEP_NS;
	source->time_ns = before_ns;
	return false;
}

/* Moves a source to its next record that has a time. */
static enum sv_step move_on(struct sv_tracedat_records *records, struct sv_tracedat_source *source,
			    struct sv_error *error)
{
	bool damaged = false;

	for (source->after_loss = false;; source->after_loss = true) {
		const enum sv_tracedat_step step =
			sv_tracedat_stream_next(&source->stream, records->file, error);

		if (step == SV_TRACEDAT_AT_RECORD && take_time(records, source)) {
			records->cpus.items[source->stream.extent->cpu].losing +=
				source->after_loss;
			return SV_STEP_MORE;
		}
		if (step == SV_TRACEDAT_AT_FAILURE)
			return SV_STEP_FAILED;
		if (step == SV_TRACEDAT_AT_CUT || (step == SV_TRACEDAT_AT_END && damaged)) {
			records->broken = source;
			records->cut = step == SV_TRACEDAT_AT_CUT;
		}
		if (step == SV_TRACEDAT_AT_CUT || step == SV_TRACEDAT_AT_END)
			return SV_STEP_END;
		if (step == SV_TRACEDAT_AT_LOSS) {
			sv_count_lost(&records->lost_events, source->stream.page.lost_events);
			continue;
		}
		damaged = true;
		count_damage(records, source,
			     step == SV_TRACEDAT_AT_RECORD
				     ? "has an impossible time"
				     : "is a page or a compressed chunk that cannot be read");
	}
}

/* At equal times the main buffer comes first, and then the lower processor, as in trace-cmd. */
static struct sv_merge_head head_of(struct sv_tracedat_source *source)
{
	const struct sv_tracedat_extent *extent = source->stream.extent;

	return (struct sv_merge_head){ source->time_ns, (int64_t)extent->buffer << 32 | extent->cpu,
				       source };
}

static bool add_source(struct sv_tracedat_records *records, const struct sv_tracedat_extent *extent,
		       struct sv_error *error)
{
	const struct sv_tracedat_headers *headers = records->headers;
	struct sv_tracedat_source *source = &records->sources.items[records->sources.count++];

	*source = (struct sv_tracedat_source){
		.stream = { extent, &headers->buffers.items[extent->buffer],
			    &headers->kernel.layout, .started = false }
	};
	if (!SV_EXTEND(records->cpus, (size_t)extent->cpu + 1))
		return sv_fail_memory(error);

	const enum sv_step step = move_on(records, source, error);

	if (step != SV_STEP_MORE)
		return step == SV_STEP_END;
	records->starts_with_loss |= source->after_loss;
	return sv_merge_add(&records->merge, head_of(source)) || sv_fail_memory(error);
}

bool sv_tracedat_records_start(struct sv_tracedat_records *records, const char *clock,
			       struct sv_error *error)
{
	const struct sv_tracedat_headers *headers = records->headers;

	records->lost_events = headers->dropped_events;
	if (!SV_RESERVE(records->sources, headers->extents.count))
		return sv_fail_memory(error);
	for (size_t i = 0; i < headers->extents.count && !records->broken; i++) {
		const struct sv_tracedat_extent *extent = &headers->extents.items[i];

		if (strcmp(headers->buffers.items[extent->buffer].clock.text, clock) == 0 &&
		    !add_source(records, extent, error))
			return false;
	}
	return true;
}

/* A source is moved on only now, since the last event's texts were in its chunk. */
static enum sv_step take_earliest(struct sv_tracedat_records *records, struct sv_error *error)
{
	if (records->taken) {
		const enum sv_step step = move_on(records, records->taken, error);

		if (step == SV_STEP_FAILED)
			return step;
		if (step == SV_STEP_MORE)
			sv_merge_advance(&records->merge, head_of(records->taken));
		else
			sv_merge_remove(&records->merge);
	}

	const struct sv_merge_head *first = sv_merge_first(&records->merge);

	records->taken = first && !records->broken ? first->cursor : NULL;
	return records->taken ? SV_STEP_MORE : SV_STEP_END;
}

enum sv_step sv_tracedat_records_next(struct sv_tracedat_records *records,
				      struct sv_linux_event *event, struct sv_error *error)
{
	const struct sv_tracepoints *tracepoints = &records->headers->kernel.tracepoints;
	enum sv_step step;

	while ((step = take_earliest(records, error)) == SV_STEP_MORE) {
		const struct sv_tracedat_source *source = records->taken;
		const struct sv_tracedat_extent *extent = source->stream.extent;
		const struct sv_tracefs_record *record = &source->stream.page.record;
		struct sv_tracedat_cpu *cpu = &records->cpus.items[extent->cpu];
		bool repeated = false;

		cpu->losing -= source->after_loss;
		cpu->lost |= source->after_loss;
		event->time_ns = source->time_ns;
		event->cpu = extent->cpu;
		if (!sv_tracepoints_decode(tracepoints, record, event)) {
			count_damage(records, source, sv_tracepoints_damage(tracepoints, record));
			continue;
		}
		if (records->headers->buffers.count > 1 &&
		    !sv_tracefs_repeats_take(&records->repeats,
					     &tracepoints->list.items[event->type].format, record,
					     event, extent->buffer, &repeated)) {
			sv_fail_memory(error);
			return SV_STEP_FAILED;
		}
		if (repeated)
			continue;
		/* A gap in one buffer lasts through the processor's events in the others. */
		event->after_loss = cpu->lost || cpu->losing;
		cpu->lost = false;
		break;
	}
	return step;
}

void sv_tracedat_records_free(struct sv_tracedat_records *records)
{
	for (size_t i = 0; i < records->sources.count; i++)
		sv_tracedat_block_free(records->file, &records->sources.items[i].stream.chunk);
	free(records->sources.items);
	free(records->cpus.items);
	sv_merge_free(&records->merge);
	sv_tracefs_repeats_free(&records->repeats);
}
