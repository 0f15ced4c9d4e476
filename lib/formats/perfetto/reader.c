/* Prescans a trace, and then gives the kernel's events and the entries as one stream in time order.
 * A record's position is its number in that stream. */
#include "formats/perfetto/reader.h"

#include "formats/kernel/reader.h"
#include "formats/perfetto/frames.h"
#include "formats/perfetto/index.h"
#include "formats/perfetto/tracks.h"

#include <stdlib.h>

/* What a restart forgets. */
struct pass {
	bool started;
	struct sv_names names;
	struct sv_perfetto_types types;
	struct sv_perfetto_ftrace ftrace;
	struct sv_perfetto_entries entries;
	struct sv_perfetto_index index;
	struct sv_perfetto_record last;
	struct sv_perfetto_named_entry named; /* the last, if it is an entry */
	int64_t kernel_ns, entry_ns;          /* of the next of each, or INT64_MAX */
	int64_t records;

	/* The rest is for `take`, which may run beside `next`. */
	struct sv_perfetto_tracks tracks;
	struct sv_perfetto_frames frames;
	uint32_t registry_types[SV_PERFETTO_ENTRY_KINDS]; /* one more than each, or 0 */
	/* Up to the first kernel event: the records, and the longest gap between them. */
	bool has_begun;
	int64_t taken, before_gap;
	struct sv_range gap;
};

struct decoder {
	struct sv_input *input;
	const struct sv_read_settings *settings;
	struct sv_perfetto_prescan prescan;
	struct pass pass;
};

static void *open_decoder(struct sv_input *input, const struct sv_read_settings *settings,
			  struct sv_error *error)
{
	struct decoder *decoder = sv_allocate(sizeof(*decoder), error);

	if (decoder) {
		decoder->input = input;
		decoder->settings = settings;
	}
	return decoder;
}

static void rewind_decoder(void *self)
{
	struct pass *pass = &((struct decoder *)self)->pass;

	sv_names_free(&pass->names);
	sv_perfetto_types_free(&pass->types);
	sv_perfetto_ftrace_free(&pass->ftrace);
	sv_perfetto_entries_free(&pass->entries);
	sv_perfetto_index_free(&pass->index);
	sv_perfetto_tracks_free(&pass->tracks);
	sv_perfetto_frames_free(&pass->frames);
	*pass = (struct pass){ 0 };
}

static void close_decoder(void *self)
{
	struct decoder *decoder = self;

	rewind_decoder(decoder);
	sv_perfetto_prescan_free(&decoder->prescan);
	free(decoder);
}

static enum sv_step start(struct decoder *decoder, struct sv_error *error)
{
	const struct sv_perfetto_prescan *prescan = &decoder->prescan;
	struct pass *pass = &decoder->pass;
	const enum sv_step step =
		prescan->made ? SV_STEP_END
			      : sv_perfetto_make_prescan(&decoder->prescan, decoder->input, error);

	if (step != SV_STEP_END)
		return step;
	pass->ftrace = sv_perfetto_ftrace_new(prescan, &pass->names);
	pass->entries = sv_perfetto_entries_new(prescan, &pass->names);
	pass->index.prescan = pass->tracks.prescan = pass->frames.drawings.prescan = prescan;
	pass->index.types = &pass->types;
	pass->index.names = &pass->names;
	pass->started = true;
	return SV_STEP_MORE;
}

static struct sv_damage all_damage(const struct decoder *decoder)
{
	const struct sv_damage parts[] = { decoder->prescan.damage, decoder->pass.ftrace.damage,
					   decoder->pass.entries.damage };
	struct sv_damage all = { 0 };

	for (size_t i = 0; i < SV_COUNT(parts); i++) {
		const int64_t count = all.count + parts[i].count;

		if (parts[i].count && (!all.count || parts[i].first_offset < all.first_offset))
			all = parts[i];
		all.count = count;
	}
	return all;
}

static enum sv_step fail_as_empty(const struct decoder *decoder, struct sv_error *error)
{
	const struct sv_perfetto_prescan *prescan = &decoder->prescan;
	const struct sv_damage damage = all_damage(decoder);

	if (damage.count) {
		sv_error_set(error, SV_ERROR_INPUT, "no record can be used: the first %s",
			     damage.first_cause);
		error->offset = damage.first_offset;
	} else if (prescan->whole_size < prescan->size || prescan->cut_in_compression) {
		sv_error_set(error, SV_ERROR_INPUT,
			     "the Perfetto trace is %s before its first event",
			     prescan->cut || prescan->cut_in_compression ? "cut short" : "damaged");
		error->offset = prescan->whole_size;
	} else {
		sv_error_set(error, SV_ERROR_INPUT,
			     "the Perfetto trace has no kernel events, track events or frames; "
			     "record the data source linux.ftrace or track_event");
	}
	return SV_STEP_FAILED;
}

static void interpret(const struct pass *pass, const struct sv_perfetto_kernel_event *from,
		      struct sv_linux_event *event)
{
	sv_perfetto_interpret(&pass->types, from->type, &from->raw, event);
	event->time_ns = from->time_ns;
	event->cpu = from->cpu;
	event->after_loss = from->after_loss;
}

static void give_entry(struct pass *pass, struct sv_linux_event *event)
{
	pass->last.entry = sv_perfetto_take_entry(&pass->entries);
	pass->named = sv_perfetto_name_entry(&pass->last.entry, &pass->names);
	*event = (struct sv_linux_event){ .time_ns = pass->last.entry.time_ns,
					  .comm.at = "",
					  .kind = SV_LINUX_FOREIGN,
					  .foreign = { (const char *)&pass->named,
						       sizeof(pass->named) } };
}

/* At equal times, an entry comes first. */
static enum sv_step find_next(struct pass *pass, struct sv_linux_event *event,
			      struct sv_error *error)
{
	struct sv_perfetto_kernel_event *kernel = &pass->last.event;
	const bool first = !pass->records;

	do {
		/* Only the part that the last record was taken from has moved on. */
		if (((first || !pass->last.is_entry) &&
		     !sv_perfetto_peek_ftrace(&pass->ftrace, &pass->kernel_ns, error)) ||
		    ((first || pass->last.is_entry) &&
		     !sv_perfetto_peek_entry(&pass->entries, &pass->entry_ns, error)))
			return SV_STEP_FAILED;
		pass->last.is_entry = pass->entry_ns <= pass->kernel_ns;
		if (pass->last.is_entry) {
			if (pass->entry_ns == INT64_MAX)
				return SV_STEP_END;
			give_entry(pass, event);
			return SV_STEP_MORE;
		}
		kernel->time_ns = pass->kernel_ns;
		if (!sv_perfetto_take_ftrace(&pass->ftrace, &pass->types, kernel, error))
			return SV_STEP_FAILED;
	} while (kernel->type == SV_NONE);
	interpret(pass, kernel, event);
	/* The thread may have been renamed since the switch that named it. */
	if (event->kind == SV_LINUX_SWITCH && !kernel->raw.plain.body.bytes)
		event->sched_switch.prev.comm.length = 0;
	return SV_STEP_MORE;
}

static enum sv_step next(void *self, struct sv_linux_event *event, struct sv_error *error)
{
	struct decoder *decoder = self;
	struct pass *pass = &decoder->pass;
	enum sv_step step = pass->started ? SV_STEP_MORE : start(decoder, error);

	if (step == SV_STEP_MORE)
		step = find_next(pass, event, error);
	if (step != SV_STEP_MORE)
		return step == SV_STEP_END && !pass->records ? fail_as_empty(decoder, error) : step;
	event->position = pass->records++;
	return sv_step_of(!decoder->settings->keeps_records ||
			  sv_perfetto_index_add(&pass->index, &pass->last) ||
			  sv_fail_memory(error));
}

static bool describe_record(const struct decoder *decoder, const struct sv_perfetto_record *from,
			    struct sv_record *record, struct sv_error *error)
{
	const struct pass *pass = &decoder->pass;

	if (from->is_entry) {
		const struct sv_perfetto_named_entry named =
			sv_perfetto_name_entry(&from->entry, &pass->names);

		sv_perfetto_describe_entry(&decoder->prescan, &named, record);
	} else {
		struct sv_linux_event event;

		interpret(pass, &from->event, &event);
		sv_perfetto_describe_raw(&pass->types.list.items[event.type], &from->event.raw,
					 &event, record);
	}
	return !record->text.failed || sv_fail_memory(error);
}

static bool describe(void *self, struct sv_record *record, struct sv_error *error)
{
	const struct decoder *decoder = self;

	return describe_record(decoder, &decoder->pass.last, record, error);
}

static bool read_back(void *self, int64_t position, struct sv_record *record,
		      struct sv_error *error)
{
	struct decoder *decoder = self;
	struct sv_perfetto_record found;

	return sv_perfetto_index_find(&decoder->pass.index, position, &found, error) &&
	       describe_record(decoder, &found, record, error);
}

static struct sv_kernel_stats stats(const void *self)
{
	const struct decoder *decoder = self;
	const struct sv_perfetto_prescan *prescan = &decoder->prescan;
	const bool lost_uncounted = prescan->dropped_packets || decoder->pass.ftrace.has_gaps;

	return (struct sv_kernel_stats){
		.events = decoder->pass.records,
		.damaged = all_damage(decoder).count,
		.lost_events = lost_uncounted && !prescan->dropped_events ? SV_UNKNOWN
									  : prescan->dropped_events,
		.may_start_late = prescan->starts_late,
	};
}

static void add_warnings(const void *self, struct sv_warning_list *warnings)
{
	const struct decoder *decoder = self;
	const struct sv_perfetto_prescan *prescan = &decoder->prescan;
	const struct sv_damage damage = all_damage(decoder);
	const int64_t records = decoder->pass.records;

	if (prescan->cut)
		sv_warn_of_cut(warnings, "in this packet", records)->offset = prescan->whole_size;
	else if (prescan->whole_size < prescan->size)
		sv_warn(warnings, SV_WARN_PARTIAL,
			"damaged: no packet starts here, so the trace ends after %s %s",
			sv_count(records).text, sv_plural(records, "record", "records"))
			->offset = prescan->whole_size;
	else if (prescan->cut_in_compression)
		sv_warn_of_cut(warnings, "in its compressed data", records);
	if (damage.count)
		sv_warn_of_damage(warnings, damage.count, damage.first_cause)->offset =
			damage.first_offset;
	if (prescan->dropped_packets)
		sv_warn(warnings, SV_WARN_INCONCLUSIVE,
			"misses may go unseen: the recorder dropped packets, and does not say how many "
			"events were lost with them; give it a larger buffer");
	if (prescan->kernel_clock_unknown && decoder->pass.entries.scan.next_block)
		sv_warn(warnings, SV_WARN_NOTE,
			"the kernel's events are on a clock that the trace does not relate to its own, "
			"so they may be shifted against track events and frames");
}

static bool take(void *self, const struct sv_linux_event *event, int64_t time_ns,
		 struct sv_tracker *tracker, struct sv_error *error)
{
	struct decoder *decoder = self;
	struct pass *pass = &decoder->pass;
	struct sv_perfetto_named_entry named;

	if (!pass->has_begun && pass->taken++ &&
	    time_ns - tracker->now_ns > sv_range_length(pass->gap)) {
		pass->gap = (struct sv_range){ tracker->now_ns, time_ns };
		pass->before_gap = pass->taken - 1;
	}
	if (event->kind != SV_LINUX_FOREIGN) {
		pass->has_begun = true;
		return !decoder->prescan.has_frames ||
		       sv_perfetto_watch_kernel(&pass->frames.drawings, event, time_ns) ||
		       sv_fail_memory(error);
	}
	memcpy(&named, event->foreign.at, sizeof(named));

	uint32_t *type = &pass->registry_types[named.entry.kind];
	const char *const type_name = sv_perfetto_entry_type(&named.entry);

	if (!*type &&
	    !(*type = sv_registry_type(tracker->registry, type_name, strlen(type_name), error) + 1))
		return false;
	sv_tracker_record(tracker, &(struct sv_record_note){ time_ns, event->position, *type - 1,
							     SV_NONE, SV_NONE, 0 });
	tracker->registry->info.has_spans = true;
	if (sv_perfetto_is_frame(&named.entry))
		return sv_perfetto_take_frame(&pass->frames, &named, time_ns, event->position) ||
		       sv_fail_memory(error);
	return sv_perfetto_take_track_event(&pass->tracks, tracker, &named, event->position, error);
}

static bool publish(void *self, struct sv_tracker *tracker, bool ended, struct sv_error *error)
{
	struct decoder *decoder = self;
	const struct pass *pass = &decoder->pass;
	struct sv_trace_info *info = &tracker->registry->info;

	/* The compositor may report a frame from long before the recording began. */
	if (ended && pass->has_begun && sv_range_length(pass->gap) > info->end_ns / 2) {
		info->strays = pass->before_gap;
		info->bulk_from_ns = pass->gap.to_ns;
		info->bulk_to_ns = info->end_ns;
	}
	return (!ended ||
		sv_perfetto_give_frames(&decoder->pass.frames, tracker->track_store, error)) &&
	       sv_perfetto_name_tasks(&decoder->prescan, tracker, error);
}

static void *open_reader(struct sv_input *input, const struct sv_read_settings *settings,
			 struct sv_error *error)
{
	static const struct sv_kernel_decoder decoder = {
		.open = open_decoder,
		.close = close_decoder,
		.next = next,
		.describe = describe,
		.read_back = read_back,
		.stats = stats,
		.add_warnings = add_warnings,
		.rewind = rewind_decoder,
		.take = take,
		.publish = publish,
	};

	return sv_kernel_open(&decoder, input, settings, error);
}

const struct sv_format sv_perfetto_format = {
	.name = "perfetto",
	.takes = SV_TAKES_CHAINS,
	.probe = sv_perfetto_probe,
	.open = open_reader,
	SV_KERNEL_READER,
};
