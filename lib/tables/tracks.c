/* The tables of the track store: `spans`, `chains`, `inversions`, `counters` and `flows`. */
#include "analysis/metrics/stats.h"
#include "analysis/spans/metrics.h"
#include "tables/tables.h"

#include <string.h>

/* NULL and SV_UNKNOWN stand for what the span's kind of track does not have. */
struct span_row {
	const char *pid, *tid, *thread, *name;
	int64_t task, start_ns, stop_ns, self_ns, depth;
	int64_t number; /* a chain's events, or an inversion's job */
};

/* Ids are text, but most are numbers and should be written as such. */
static struct sv_value as_id(struct sv_value value, const void *row)
{
	int64_t number;

	if (value.text && sv_is_plain_integer(value.text, &number))
		return SV_INTEGER(ID, number);
	return sv_optional(value, row);
}

static const char *pid_of(const struct sv_track_store *track_store, const struct sv_track *track)
{
	return track->group == SV_NONE ? NULL : track_store->groups.items[track->group].id;
}

/* Inversions are listed longest first, and the others by their start. */
static bool find_spans(struct sv_cursor *cursor, enum sv_track_kind first_kind,
		       enum sv_track_kind last_kind, struct sv_error *error)
{
	const struct sv_run *run = cursor->run;

	for (uint32_t index = 0; index < run->track_store.tracks.count; index++) {
		const struct sv_track *track = &run->track_store.tracks.items[index];
		const bool by_length = track->kind == SV_TRACK_INVERSIONS;
		/* The stages of a recorded job would repeat the spans that it is made of. */
		const bool repeats = index && track[-1].kind == SV_TRACK_JOBS;
		const size_t last =
			track->kind >= first_kind && track->kind <= last_kind && !repeats
				? sv_span_seek(track, cursor->window.to_ns)
				: 0;

		for (size_t i = sv_span_seek(track, cursor->window.from_ns); i < last; i++) {
			const struct sv_span span = sv_track_span(track, i);
			const int64_t length_ns =
				sv_span_end(&span, run->registry.info.end_ns) - span.start_ns;
			const struct sv_row_key key = {
				{ by_length ? -length_ns : span.start_ns,
				  by_length ? span.start_ns : -length_ns, span.position },
				index,
				(uint32_t)i,
			};

			if (sv_run_selects_span(run, index, &span) && !SV_APPEND(cursor->keys, key))
				return sv_fail_memory(error);
		}
	}
	return true;
}

static const void *read_span(struct sv_cursor *cursor, size_t number, struct sv_error *error)
{
	const struct sv_run *run = cursor->run;
	const struct sv_row_key *key = &cursor->keys.items[number];
	const struct sv_track *track = &run->track_store.tracks.items[key->owner];
	const struct sv_span span = sv_track_span(track, key->index);
	const bool on_thread = track->kind == SV_TRACK_THREAD;
	struct span_row *row = cursor->state;

	(void)error;
	*row = (struct span_row){
		.pid = pid_of(&run->track_store, track),
		.tid = on_thread ? track->heading.id : NULL,
		.thread = on_thread && !track->heading.name ? NULL
							    : sv_heading_label(&track->heading),
		.name = sv_names_text(&run->track_store.names, span.name),
		.task = track->kind == SV_TRACK_INVERSIONS
				? run->registry.tasks.items[track->owner].id
				: SV_UNKNOWN,
		.start_ns = span.start_ns,
		.stop_ns = span.stop_ns,
		.self_ns = span.self_ns,
		.depth = on_thread ? span.depth : SV_UNKNOWN,
		.number = track->kind == SV_TRACK_CHAINS ? span.events : span.number,
	};
	return row;
}

#define SPAN(...) SV_COLUMN(struct span_row, __VA_ARGS__)

static bool open_spans(struct sv_cursor *cursor, struct sv_error *error)
{
	return find_spans(cursor, SV_TRACK_THREAD, SV_TRACK_REQUESTS, error);
}

static const struct sv_column span_columns[] = {
	{ SPAN("pid", STRING, pid), .amend = as_id, .mixed = true },
	{ SPAN("tid", STRING, tid), .amend = as_id, .mixed = true },
	{ SPAN("thread", STRING, thread), .amend = sv_optional },
	{ SPAN("name", STRING, name) },
	{ SPAN("start", INSTANT, start_ns), .index = SV_BY_TIME },
	{ SPAN("stop", INSTANT, stop_ns) },
	{ SPAN("depth", COUNT, depth), .amend = sv_optional },
	{ SPAN("self", DURATION, self_ns) },
	{ 0 },
};

const struct sv_table sv_spans_table = {
	.name = "spans",
	.columns = span_columns,
	.needs = SV_KEEP_TRACKS,
	.selects = SV_SELECTS_TASKS | SV_SELECTS_DURATIONS,
	.state_size = sizeof(struct span_row),
	.open = open_spans,
	.read = read_span,
};

static bool open_chains(struct sv_cursor *cursor, struct sv_error *error)
{
	return find_spans(cursor, SV_TRACK_CHAINS, SV_TRACK_CHAINS, error);
}

static const struct sv_column chain_columns[] = {
	{ SPAN("name", STRING, name) },
	{ SPAN("start", INSTANT, start_ns), .index = SV_BY_TIME },
	{ SPAN("stop", INSTANT, stop_ns) },
	{ SPAN("events", COUNT, number) },
	{ 0 },
};

const struct sv_table sv_chains_table = {
	.name = "chains",
	.columns = chain_columns,
	.needs = SV_KEEP_TRACKS,
	.selects = SV_SELECTS_TASKS | SV_SELECTS_DURATIONS,
	.state_size = sizeof(struct span_row),
	.open = open_chains,
	.read = read_span,
};

static bool open_inversions(struct sv_cursor *cursor, struct sv_error *error)
{
	return find_spans(cursor, SV_TRACK_INVERSIONS, SV_TRACK_INVERSIONS, error);
}

static bool check_inversions(const struct sv_run *run, struct sv_error *error)
{
	return run->registry.info.checked_inversions ||
	       sv_fail(error, SV_ERROR_ARGUMENT,
		       "%s: the G-EDF check needs a LITMUS^RT recording with switch records, and this %s",
		       run->name, run->registry.info.hides_running ? "has none" : "is not one");
}

static bool add_inversion_preface(const struct sv_cursor *cursor, struct sv_text *text)
{
	struct sv_times lengths = { 0 };
	struct sv_stats stats;
	bool ok = true;

	for (size_t i = 0; ok && i < cursor->count; i++)
		ok = SV_APPEND(lengths.list, -cursor->keys.items[i].order[0]);
	ok = ok && sv_times_stats(&lengths, &stats);
	sv_times_free(&lengths);
	if (!ok)
		return false;
	sv_text_format(
		text,
		"This is a check against global EDF; it means nothing under another scheduler.\n"
		"Ordinary dispatch latency counts too, so --min-duration is useful.\n%s %s",
		sv_count(stats.count).text, sv_plural(stats.count, "inversion", "inversions"));
	if (stats.count)
		sv_text_format(text, ": min %s, mean %s, max %s",
			       sv_exact_duration(stats.min_ns).text,
			       sv_exact_duration(stats.mean_ns).text,
			       sv_exact_duration(stats.max_ns).text);
	sv_text_add(text, "\n\n");
	return true;
}

static const struct sv_column inversion_columns[] = {
	{ SPAN("task", ID, task) },
	{ SPAN("job", ID, number) },
	{ SPAN("start", INSTANT, start_ns), .index = SV_BY_TIME },
	{ SPAN("stop", INSTANT, stop_ns) },
	{ SPAN("duration", DURATION, self_ns) },
	{ 0 },
};

const struct sv_table sv_inversions_table = {
	.name = "inversions",
	.columns = inversion_columns,
	.needs = SV_KEEP_SCHEDULE,
	.selects = SV_SELECTS_TASKS | SV_SELECTS_DURATIONS,
	.state_size = sizeof(struct span_row),
	.open = open_inversions,
	.read = read_span,
	.check = check_inversions,
	.add_preface = add_inversion_preface,
};

struct counter_row {
	const char *pid, *name;
	int64_t time_ns;
	double value;
};

static bool open_counters(struct sv_cursor *cursor, struct sv_error *error)
{
	const struct sv_run *run = cursor->run;

	for (uint32_t index = 0; index < run->track_store.tracks.count; index++) {
		const struct sv_track *track = &run->track_store.tracks.items[index];

		for (uint32_t i = 0;
		     sv_chosen(&run->scope.tracks, index) && i < track->samples.count; i++) {
			const struct sv_counter_sample sample = sv_track_sample(track, i);
			const struct sv_row_key key = { { sample.time_ns, sample.position },
							index,
							i };

			if (sv_range_holds(cursor->window, sample.time_ns) &&
			    !SV_APPEND(cursor->keys, key))
				return sv_fail_memory(error);
		}
	}
	return true;
}

static const void *read_counter(struct sv_cursor *cursor, size_t number, struct sv_error *error)
{
	const struct sv_track_store *track_store = &cursor->run->track_store;
	const struct sv_row_key *key = &cursor->keys.items[number];
	const struct sv_track *track = &track_store->tracks.items[key->owner];
	const struct sv_counter_sample sample = sv_track_sample(track, key->index);
	struct counter_row *row = cursor->state;

	(void)error;
	*row = (struct counter_row){ pid_of(track_store, track), sv_heading_label(&track->heading),
				     sample.time_ns, sample.value };
	return row;
}

#define COUNTER(...) SV_COLUMN(struct counter_row, __VA_ARGS__)

static const struct sv_column counter_columns[] = {
	{ COUNTER("pid", STRING, pid), .amend = as_id, .mixed = true },
	{ COUNTER("name", STRING, name) },
	{ COUNTER("time", INSTANT, time_ns), .index = SV_BY_TIME },
	{ COUNTER("value", EXACT_REAL, value) },
	{ 0 },
};

const struct sv_table sv_counters_table = {
	.name = "counters",
	.columns = counter_columns,
	.needs = SV_KEEP_TRACKS,
	.selects = SV_SELECTS_TASKS,
	.state_size = sizeof(struct counter_row),
	.open = open_counters,
	.read = read_counter,
};

struct flow_row {
	const char *name, *from_span, *to_span;
	int64_t from_ns, to_ns;
};

static bool open_flows(struct sv_cursor *cursor, struct sv_error *error)
{
	const struct sv_run *run = cursor->run;

	for (uint32_t i = 0; i < run->track_store.flows.count; i++) {
		const struct sv_flow *flow = &run->track_store.flows.items[i];
		const struct sv_row_key key = { { flow->from_ns, flow->to_ns, i }, 0, i };

		if (sv_range_holds(cursor->window, flow->from_ns) &&
		    sv_run_selects_flow(run, flow) && !SV_APPEND(cursor->keys, key))
			return sv_fail_memory(error);
	}
	return true;
}

static const void *read_flow(struct sv_cursor *cursor, size_t number, struct sv_error *error)
{
	const struct sv_track_store *track_store = &cursor->run->track_store;
	const struct sv_names *names = &track_store->names;
	const struct sv_flow *flow = &track_store->flows.items[cursor->keys.items[number].index];
	struct flow_row *row = cursor->state;

	(void)error;
	*row = (struct flow_row){
		.name = sv_names_text(names, flow->name),
		.from_span =
			sv_names_text(names, sv_track_store_span(track_store, flow->from).name),
		.to_span = sv_names_text(names, sv_track_store_span(track_store, flow->to).name),
		.from_ns = flow->from_ns,
		.to_ns = flow->to_ns,
	};
	return row;
}

#define FLOW(...) SV_COLUMN(struct flow_row, __VA_ARGS__)

static const struct sv_column flow_columns[] = {
	{ FLOW("name", STRING, name) },
	{ FLOW("from_span", STRING, from_span) },
	{ FLOW("from_time", INSTANT, from_ns), .index = SV_BY_TIME },
	{ FLOW("to_span", STRING, to_span) },
	{ FLOW("to_time", INSTANT, to_ns) },
	{ 0 },
};

const struct sv_table sv_flows_table = {
	.name = "flows",
	.columns = flow_columns,
	.needs = SV_KEEP_TRACKS,
	.selects = SV_SELECTS_TASKS | SV_SELECTS_DURATIONS,
	.state_size = sizeof(struct flow_row),
	.open = open_flows,
	.read = read_flow,
};
