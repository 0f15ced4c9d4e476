#include "export/chrome/tracks.h"

#include "analysis/spans/metrics.h"
#include "export/chrome/lanes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct track_writer {
	struct sv_chrome_writer *writer;
	const struct sv_run *run;
	const struct sv_track_store *track_store;
	bool from_chrome;
	/* These have a tid of 0 until they are first needed. The last group is that of no group. */
	struct sv_exported_thread *groups, *tracks;
	struct sv_idmap moved; /* the tid of each span that is not on its track's first lane */
	struct sv_record record;
	struct sv_error *error;
	bool unreadable;
};

/* The id as Perfetto can take it, or -1. */
static int32_t usable_id(const char *id, int64_t least)
{
	int64_t number;

	return sv_is_plain_integer(id, &number) && number >= least && number <= INT32_MAX
		       ? (int32_t)number
		       : -1;
}

void sv_chrome_reserve_ids(struct sv_chrome_writer *writer)
{
	const struct sv_track_store *track_store = &writer->run->track_store;

	for (size_t i = 0; i < track_store->groups.count; i++)
		writer->text.failed |= !sv_idmap_put(
			&writer->taken_ids, usable_id(track_store->groups.items[i].id, 0), 0);
	for (size_t i = 0; i < track_store->tracks.count; i++)
		writer->text.failed |=
			!sv_idmap_put(&writer->taken_ids,
				      usable_id(track_store->tracks.items[i].heading.id, 1), 0);
}

static bool going(const struct track_writer *self)
{
	return !self->unreadable && sv_chrome_going(self->writer);
}

static struct sv_exported_thread group_home(struct track_writer *self, uint32_t group)
{
	struct sv_exported_thread *thread =
		&self->groups[group == SV_NONE ? self->track_store->groups.count : group];

	if (thread->tid)
		return *thread;
	if (group == SV_NONE)
		return *thread = sv_chrome_put_process(self->writer, "Trace");

	const struct sv_heading *heading = &self->track_store->groups.items[group];
	const int32_t pid = usable_id(heading->id, 0);

	thread->tid = pid > 0 ? pid : sv_chrome_fresh_id(self->writer);
	thread->pid = pid < 0 ? thread->tid : pid;
	if (pid < 0 && !heading->name)
		sv_chrome_put_heading(self->writer, "process", *thread, heading->id, 0);
	thread->own_pid = pid < 0 ? heading->id : NULL;
	sv_chrome_put_heading(self->writer, "process", *thread, heading->name, heading->order);
	return *thread;
}

static bool is_async(const struct sv_track *track)
{
	return track->kind >= SV_TRACK_ASYNC && track->kind <= SV_TRACK_JOBS;
}

static struct sv_exported_thread track_home(struct track_writer *self, uint32_t index)
{
	const struct sv_track *track = &self->track_store->tracks.items[index];
	const struct sv_heading *heading = &track->heading;
	struct sv_exported_thread *thread = &self->tracks[index];

	if (thread->tid)
		return *thread;
	*thread = group_home(self, track->group);
	if (is_async(track) || track->kind == SV_TRACK_COUNTER)
		return *thread;
	if (track->kind != SV_TRACK_THREAD)
		return *thread = sv_chrome_put_thread(self->writer, *thread,
						      sv_heading_label(heading));
	if (usable_id(heading->id, 1) > 0) {
		thread->tid = usable_id(heading->id, 1);
	} else {
		*thread = sv_chrome_put_thread(self->writer, *thread,
					       heading->name ? NULL : heading->id);
		thread->own_tid = heading->id;
	}
	sv_chrome_put_heading(self->writer, "thread", *thread, heading->name, heading->order);
	return *thread;
}

static int64_t key_of(struct sv_span_ref ref)
{
	return (int64_t)ref.span * SV_TRACK_LIMIT + ref.track;
}

static struct sv_exported_thread span_home(struct track_writer *self, struct sv_span_ref ref)
{
	const struct sv_track *track = &self->track_store->tracks.items[ref.track];
	struct sv_exported_thread thread = track_home(self, ref.track);
	const uint32_t tid = sv_idmap_find(&self->moved, key_of(ref));

	if (tid != SV_NONE) {
		thread.tid = (int32_t)tid;
		thread.own_tid = track->kind == SV_TRACK_THREAD ? track->heading.id : NULL;
	}
	return thread;
}

static bool wants_track(const struct sv_run *run, const struct sv_track *track)
{
	return track->kind != SV_TRACK_INTERRUPTS || sv_chosen(&run->scope.cpus, track->owner);
}

static bool wants_span(const struct sv_run *run, struct sv_span_ref ref)
{
	const struct sv_span span = sv_track_store_span(&run->track_store, ref);

	return sv_range_holds(run->scope.window, span.start_ns) &&
	       wants_track(run, &run->track_store.tracks.items[ref.track]) &&
	       sv_run_selects_span(run, ref.track, &span);
}

static uint32_t add_lane(struct track_writer *self, uint32_t track, uint32_t lane)
{
	struct sv_text name = { 0 };

	sv_text_format(&name, "%s (overlap %" PRIu32 ")",
		       sv_heading_label(&self->track_store->tracks.items[track].heading), lane);

	const struct sv_exported_thread thread =
		sv_chrome_put_thread(self->writer, track_home(self, track), sv_text_string(&name));

	self->writer->text.failed |= name.failed;
	sv_text_free(&name);
	return (uint32_t)thread.tid;
}

static void plan_lanes(struct track_writer *self, uint32_t index)
{
	const struct sv_track *track = &self->track_store->tracks.items[index];
	struct sv_lane_packer packer = { .nests = sv_track_nests(track) };
	SV_ARRAY(uint32_t) tids = { 0 };
	bool ok = true;

	for (uint32_t i = 0; ok && !is_async(track) && i < track->spans.count; i++) {
		const struct sv_span span = sv_track_span(track, i);
		const struct sv_span_ref ref = { index, i };
		const uint32_t lane =
			wants_span(self->run, ref)
				? sv_pack_span(&packer, span.start_ns,
					       span.stop_ns == SV_UNKNOWN ? INT64_MAX
									  : span.stop_ns)
				: 0;

		ok = lane != SV_NONE &&
		     (lane <= tids.count || SV_APPEND(tids, add_lane(self, index, lane))) &&
		     (!lane || sv_idmap_put(&self->moved, key_of(ref), tids.items[lane - 1]));
	}
	self->writer->text.failed |= !ok;
	sv_lane_packer_free(&packer);
	free(tids.items);
}

/* Reads the record behind a span or a moment, if it has more to say; else leaves it no fields. */
static void recall(struct track_writer *self, const struct sv_track *track, int64_t position)
{
	const struct sv_record_log *log = &self->run->store->log;
	const bool tells =
		self->from_chrome
			? track->kind == SV_TRACK_THREAD || track->kind == SV_TRACK_ASYNC
			: track->kind == SV_TRACK_REQUESTS || track->kind == SV_TRACK_DENSITY;

	sv_record_start(&self->record, 0, "");
	if (tells && sv_log_count(log))
		self->unreadable |=
			!log->read_back(log->source, position, &self->record, self->error);
}

static void add_category(struct track_writer *self, const struct sv_track *track)
{
	struct sv_field field;

	if (self->from_chrome && sv_record_field(&self->record, "cat", &field) && *field.text)
		sv_chrome_add_string(self->writer, "cat", field.text);
	else if (is_async(track))
		sv_chrome_add_string(self->writer, "cat",
				     track->kind == SV_TRACK_CHAINS ? "chain"
				     : self->from_chrome            ? "async"
							 : sv_heading_label(&track->heading));
}

static void add_args(struct track_writer *self)
{
	struct sv_text *text = &self->writer->text;
	struct sv_field field;

	if (!self->from_chrome) {
		if (sv_record_field_count(&self->record)) {
			sv_text_add(text, ",\"args\":");
			sv_record_add_json(text, &self->record, ",");
		}
	} else if (sv_record_field(&self->record, "args", &field) &&
		   strcmp(field.text, "{}") != 0) {
		/* Perfetto takes only an object. */
		const bool object = field.kind == SV_FIELD_JSON && *field.text == '{';

		sv_text_add(text, object ? ",\"args\":" : ",\"args\":{");
		if (object)
			sv_text_add(text, field.text);
		else
			sv_field_add_json(text, &field);
		sv_text_add(text, object ? "" : "}");
	}
}

static void put_span(struct track_writer *self, struct sv_span_ref ref)
{
	struct sv_chrome_writer *writer = self->writer;
	const struct sv_track *track = &self->track_store->tracks.items[ref.track];
	const struct sv_span span = sv_track_store_span(self->track_store, ref);
	const char *name = sv_names_text(&self->track_store->names, span.name);
	const struct sv_exported_thread thread = span_home(self, ref);
	const bool closed = span.stop_ns != SV_UNKNOWN;

	recall(self, track, span.position);
	sv_chrome_begin(writer,
			(char)(is_async(track) ? 'b'
			       : closed        ? 'X'
					       : 'B'),
			name, thread, span.start_ns);
	if (is_async(track))
		sv_chrome_add_link(writer, ++writer->last_link);
	else if (closed)
		sv_chrome_add_length(writer, span.stop_ns - span.start_ns);
	add_category(self, track);
	if (track->kind == SV_TRACK_CHAINS)
		sv_text_format(&writer->text, ",\"args\":{\"events\":%d}", (int)span.events);
	else if (track->kind == SV_TRACK_INVERSIONS)
		sv_text_format(&writer->text, ",\"args\":{\"job\":%" PRIu32 "}", span.number);
	else
		add_args(self);
	sv_chrome_end(writer);
	if (!is_async(track) || !closed)
		return;
	sv_chrome_begin(writer, 'e', name, thread, span.stop_ns);
	sv_chrome_add_link(writer, writer->last_link);
	add_category(self, track);
	if (span.self_ns < span.stop_ns - span.start_ns)
		sv_text_format(&writer->text, ",\"sv_self\":%s",
			       sv_exactly_in_unit(span.self_ns, SV_UNIT_US).text);
	sv_chrome_end(writer);
}

static bool wants_instant(const struct sv_run *run, uint32_t track,
			  const struct sv_instant *instant)
{
	const char *name = sv_names_text(&run->track_store.names, instant->name);

	return sv_range_holds(run->scope.window, instant->time_ns) &&
	       sv_run_selects_instant(run, track, instant) &&
	       (run->track_store.tracks.items[track].kind != SV_TRACK_DENSITY ||
		sv_chosen(&run->scope.types,
			  sv_names_find(&run->registry.types, name, strlen(name))));
}

/* The steps of async spans share an id, so that each name takes one row. */
static void put_instant(struct track_writer *self, uint32_t index, const struct sv_instant *instant,
			uint64_t link)
{
	const struct sv_track *track = &self->track_store->tracks.items[index];
	const struct sv_exported_thread thread = track_home(self, index);
	const bool step = is_async(track) && track->uncounted;

	recall(self, track, instant->position);
	sv_chrome_begin(self->writer, step ? 'n' : 'i',
			sv_names_text(&self->track_store->names, instant->name), thread,
			instant->time_ns);
	if (step)
		sv_chrome_add_link(self->writer, link);
	else
		sv_chrome_add_string(self->writer, "s",
				     !is_async(track)          ? "t"
				     : track->group == SV_NONE ? "g"
							       : "p");
	add_category(self, track);
	add_args(self);
	sv_chrome_end(self->writer);
}

static void put_track(struct track_writer *self, uint32_t index)
{
	const struct sv_run *run = self->run;
	const struct sv_track *track = &self->track_store->tracks.items[index];
	const uint64_t link = ++self->writer->last_link;

	for (uint32_t i = 0; i < track->spans.count && going(self); i++)
		if (wants_span(run, (struct sv_span_ref){ index, i }))
			put_span(self, (struct sv_span_ref){ index, i });
	for (size_t i = 0; i < track->instants.count && going(self); i++)
		if (wants_instant(run, index, SV_COPIED(sv_track_instant(track, i))))
			put_instant(self, index, SV_COPIED(sv_track_instant(track, i)), link);
	for (size_t i = 0; i < track->samples.count && going(self); i++) {
		const struct sv_counter_sample sample = sv_track_sample(track, i);

		if (sv_chosen(&run->scope.tracks, index) &&
		    sv_range_holds(run->scope.window, sample.time_ns))
			sv_chrome_put_counter(self->writer, sv_heading_label(&track->heading),
					      track_home(self, index), sample.time_ns,
					      sample.value);
	}
}

/* A point binds to the innermost span around it. Where the target has a child from its very
 * start, only a plain finish, which binds to the next span, can name it. */
static bool needs_plain_finish(const struct sv_track_store *track_store, const struct sv_flow *flow)
{
	const struct sv_track *track = &track_store->tracks.items[flow->to.track];

	return flow->to.span + 1 < track->spans.count &&
	       sv_track_span(track, flow->to.span).start_ns == flow->to_ns &&
	       sv_track_span(track, flow->to.span + 1).start_ns == flow->to_ns;
}

static void put_point(struct track_writer *self, char phase, size_t index, bool enclosed)
{
	const struct sv_flow *flow = &self->track_store->flows.items[index];
	const struct sv_exported_thread thread =
		span_home(self, phase == 's' ? flow->from : flow->to);

	sv_chrome_begin(self->writer, phase, sv_names_text(&self->track_store->names, flow->name),
			thread, phase == 's' ? flow->from_ns : flow->to_ns);
	sv_chrome_add_link(self->writer, index + 1);
	sv_text_add(&self->writer->text,
		    enclosed ? ",\"cat\":\"flow\",\"bp\":\"e\"" : ",\"cat\":\"flow\"");
	sv_chrome_end(self->writer);
}

/* At equal times, a plain finish must come before its span and after its start; other points must
 * come after their spans. */
static void put_flows(struct track_writer *self, bool before_spans)
{
	for (size_t i = 0; i < self->track_store->flows.count && going(self); i++) {
		const struct sv_flow *flow = &self->track_store->flows.items[i];
		const bool plain = needs_plain_finish(self->track_store, flow);

		if (!wants_span(self->run, flow->from) || !wants_span(self->run, flow->to))
			continue;
		if ((plain && flow->from_ns == flow->to_ns) == before_spans)
			put_point(self, 's', i, false);
		if (plain == before_spans)
			put_point(self, 'f', i, !plain);
	}
}

bool sv_chrome_put_tracks(struct sv_chrome_writer *writer, struct sv_error *error)
{
	const struct sv_track_store *track_store = &writer->run->track_store;
	struct track_writer self = {
		.writer = writer,
		.run = writer->run,
		.track_store = track_store,
		.from_chrome = strcmp(writer->run->registry.info.format, "chrome") == 0,
		.groups = calloc(track_store->groups.count + 1, sizeof(*self.groups)),
		.tracks = calloc(track_store->tracks.count + 1, sizeof(*self.tracks)),
		.error = error,
	};

	if (self.groups && self.tracks) {
		for (uint32_t i = 0; i < track_store->tracks.count && going(&self); i++)
			plan_lanes(&self, i);
		put_flows(&self, true);
		for (uint32_t i = 0; i < track_store->tracks.count && going(&self); i++)
			put_track(&self, i);
		put_flows(&self, false);
	} else {
		writer->text.failed = true;
	}
	free(self.groups);
	free(self.tracks);
	sv_idmap_free(&self.moved);
	sv_record_release(&self.record);
	return !self.unreadable;
}
