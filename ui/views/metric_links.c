#include "ui/views/metric_links.h"

#include <string.h>

static bool find_first(const struct sv_point_events *points, enum sv_point_kind kind,
		       struct sv_range range, struct sv_stored_point_event *first)
{
	for (size_t i = sv_point_events_seek(points, range.from_ns);
	     i < points->list.count &&
	     sv_stored_point(points, i).time_ns < sv_min(range.to_ns, first->time_ns);
	     i++) {
		if (sv_stored_point(points, i).kind == kind) {
			*first = sv_stored_point(points, i);
			return true;
		}
	}
	return false;
}

static void go_to_first_point(struct sv_document *doc, enum sv_point_kind kind,
			      struct sv_range range)
{
	const struct sv_store *store = doc->run->store;
	struct sv_stored_point_event first = { .time_ns = INT64_MAX };

	if (find_first(&store->points, kind, range, &first))
		sv_select_lane(doc, SV_LANE_CPU, first.where);
	for (uint32_t cluster = 0; cluster < store->clusters.count; cluster++)
		if (find_first(&store->clusters.items[cluster].points, kind, range, &first))
			sv_select_lane(doc, SV_LANE_FREQUENCY, cluster);
	for (uint32_t task = 0; task < store->tasks.count; task++)
		if (sv_chosen(&doc->run->scope.tasks, task) &&
		    find_first(&store->tasks.items[task].points, kind, range, &first))
			sv_select_lane(doc, SV_LANE_TASK, task);
	if (first.time_ns != INT64_MAX)
		sv_set_cursor(doc, first.time_ns);
}

static void go_to_first_miss(struct sv_document *doc, struct sv_range range, bool unfinished)
{
	for (size_t i = sv_misses_seek(doc->misses, range.from_ns); i < doc->misses->list.count;
	     i++) {
		const struct sv_miss *miss = &doc->misses->list.items[i];
		const struct sv_job *job = sv_job_of_miss(doc->run, miss, SV_LOCAL(sv_job));

		if (sv_range_holds(range, job ? job->release_ns : miss->time_ns) &&
		    (!unfinished || (job && job->status != SV_JOB_FINISHED))) {
			sv_focus_miss(doc, miss);
			return;
		}
	}
}

/* A count leads to the first of what it counts. */
static void go_to_total(struct sv_document *doc, const char *key)
{
	static const struct {
		const char *key;
		enum sv_point_kind kind;
	} counted[] = {
		{ "rejected_arrivals", SV_POINT_REJECTION },
		{ "acceptance_rate", SV_POINT_REJECTION },
		{ "preemptions", SV_POINT_PREEMPTION },
		{ "effective_preemptions", SV_POINT_EFFECTIVE_PREEMPTION },
		{ "context_switches", SV_POINT_DISPATCH },
		{ "migrations", SV_POINT_MIGRATION },
		{ "cluster_migrations", SV_POINT_CLUSTER_MOVE },
		{ "transitions", SV_POINT_TRANSITION },
		{ "frequency_requests", SV_POINT_FREQUENCY_REQUEST },
		{ "core_state_requests", SV_POINT_CORE_STATE },
	};
	const struct sv_range range =
		sv_range_metrics(doc, false).own ? sv_chosen_range(doc) : SV_ALL_TIME;
	const bool unfinished =
		strcmp(key, "aborted_jobs") == 0 || strcmp(key, "unfinished_misses") == 0;

	if (unfinished || strstr(key, "miss")) {
		go_to_first_miss(doc, range, unfinished);
		return;
	}
	for (size_t i = 0; i < SV_COUNT(counted); i++) {
		if (strcmp(key, counted[i].key) == 0) {
			go_to_first_point(doc, counted[i].kind, range);
			return;
		}
	}
	if (sv_is_windowed(range))
		sv_zoom_to_range(doc, range);
	else
		doc->at.whole = true;
}

static void go_to_first_record(struct sv_document *doc, const char *name)
{
	const struct sv_record_log *log = &doc->run->store->log;
	const uint32_t type = sv_names_find(&doc->run->registry.types, name, strlen(name));
	struct sv_record record = { 0 };
	struct sv_error unread;
	size_t index = 0;

	while (index < sv_log_count(log) && sv_log_row(log, index).type != type)
		index++;
	if (index < sv_log_count(log) &&
	    sv_may_fail(sv_log_read(log, index, &record, &unread), &unread))
		sv_set_cursor(doc, record.time_ns);
	sv_record_release(&record);
}

static void go_to_longest_run(struct sv_document *doc, const char *handler)
{
	const struct sv_track_store *store = &doc->run->track_store;
	const uint32_t name = sv_names_find(&store->names, handler, strlen(handler));
	struct sv_range longest = { 0, -1 };
	uint32_t cpu = SV_NONE;

	for (size_t index = 0; index < store->tracks.count; index++) {
		const struct sv_track *track = &store->tracks.items[index];

		if (track->kind != SV_TRACK_INTERRUPTS ||
		    !sv_chosen(&doc->run->scope.cpus, track->owner))
			continue;
		for (uint32_t i = 0; (i = sv_find_span_named(track, i, name)) < track->spans.count;
		     i++) {
			const struct sv_span span = sv_track_span(track, i);

			if (span.stop_ns != SV_UNKNOWN &&
			    span.stop_ns - span.start_ns > sv_range_length(longest)) {
				longest = (struct sv_range){ span.start_ns, span.stop_ns };
				cpu = track->owner;
			}
		}
	}
	if (cpu == SV_NONE)
		return;
	sv_select_lane(doc, SV_LANE_CPU, cpu);
	sv_zoom_to_range(doc, longest);
	sv_set_cursor(doc, longest.from_ns);
}

void sv_go_to_metric(struct sv_document *doc, const struct sv_metric_link *link)
{
	if (link->handler)
		go_to_longest_run(doc, link->handler);
	if (link->type)
		go_to_first_record(doc, link->type);
	if (link->key)
		go_to_total(doc, link->key);
	if (link->lane.kind != SV_LANE_NONE)
		sv_select_lane(doc, link->lane.kind, link->lane.index);
	if (link->time_ns != SV_UNKNOWN)
		sv_set_cursor(doc, link->time_ns);
}
