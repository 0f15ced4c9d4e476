#include "analysis/span_metrics.h"

#include "analysis/stats.h"

#include <stdlib.h>
#include <string.h>

struct sum {
	int64_t total_ns, self_ns;
	struct sv_times durations;
};

struct sv_span_count sv_span_count_at(const struct sv_span_metrics *metrics, size_t index)
{
	const struct sv_span_count counts[SV_SPAN_COUNTS] = {
		{ "count", "span", "spans", metrics->count },
		{ "unclosed", "unclosed span", "unclosed spans", metrics->unclosed },
		{ "async", "async span", "async spans", metrics->async },
		{ "threads", "thread", "threads", metrics->threads },
		{ "instants", "instant", "instants", metrics->instants },
		{ "counter_samples", "counter sample", "counter samples",
		  metrics->counter_samples },
		{ "flows", "flow", "flows", metrics->flows },
		{ "chains", "chain", "chains", metrics->chains },
	};

	return counts[index];
}

bool sv_run_selects_span(const struct sv_run *run, uint32_t track, const struct sv_span *span)
{
	const int64_t least_ns = run->selection->min_duration_ns;

	if (least_ns && sv_span_end(span, run->roster.facts.end_ns) - span->start_ns < least_ns)
		return false;
	return sv_chosen(&run->scope.tracks, track) ||
	       sv_chosen(&run->scope.span_names, span->name);
}

bool sv_run_selects_moment(const struct sv_run *run, uint32_t track, const struct sv_moment *moment)
{
	return sv_chosen(&run->scope.tracks, track) ||
	       sv_chosen(&run->scope.span_names, moment->name);
}

size_t sv_span_seek(const struct sv_track *track, int64_t time_ns)
{
	return time_ns == INT64_MIN ? 0 : SV_COUNT_UP_TO(track->spans, start_ns, time_ns - 1);
}

static void add_time(int64_t *sum_ns, int64_t time_ns)
{
	if (*sum_ns == SV_UNKNOWN || __builtin_add_overflow(*sum_ns, time_ns, sum_ns))
		*sum_ns = SV_UNKNOWN;
}

static bool add_spans(const struct sv_run *run, uint32_t index, struct sv_range window,
		      struct sum *sums, struct sv_span_metrics *metrics)
{
	const struct sv_track *track = &run->book.tracks.items[index];
	const enum sv_span_family family = sv_family_of(track);
	int64_t *const counts[SV_FAMILY_COUNT] = { &metrics->count, &metrics->async,
						   &metrics->chains };
	bool any = false;

	for (size_t i = sv_span_seek(track, window.from_ns),
		    last = sv_span_seek(track, window.to_ns);
	     family != SV_FAMILY_NONE && i < last; i++) {
		const struct sv_span *span = &track->spans.items[i];
		struct sum *sum = &sums[(size_t)span->name * SV_FAMILY_COUNT + family];

		if (!sv_run_selects_span(run, index, span))
			continue;
		any = true;
		if (span->stop_ns == SV_UNKNOWN) {
			metrics->unclosed += family == SV_FAMILY_SPANS;
			continue;
		}
		++*counts[family];
		add_time(&sum->total_ns, span->stop_ns - span->start_ns);
		add_time(&sum->self_ns, span->self_ns);
		if (!SV_APPEND(sum->durations.list, span->stop_ns - span->start_ns))
			return false;
	}
	metrics->threads += any && track->kind == SV_TRACK_THREAD;
	return true;
}

static void count_points(const struct sv_run *run, struct sv_range window,
			 struct sv_span_metrics *metrics)
{
	const struct sv_book *book = &run->book;

	for (uint32_t index = 0; index < book->tracks.count; index++) {
		const struct sv_track *track = &book->tracks.items[index];

		if (track->uncounted || track->kind >= SV_TRACK_DENSITY)
			continue;
		for (size_t i = 0; i < track->moments.count; i++)
			metrics->instants +=
				sv_range_holds(window, track->moments.items[i].time_ns) &&
				sv_run_selects_moment(run, index, &track->moments.items[i]);
		for (size_t i = 0;
		     sv_chosen(&run->scope.tracks, index) && i < track->readings.count; i++)
			metrics->counter_samples +=
				sv_range_holds(window, track->readings.items[i].time_ns);
	}
	for (size_t i = 0; i < book->flows.count; i++)
		metrics->flows += sv_range_holds(window, book->flows.items[i].from_ns) &&
				  sv_run_selects_flow(run, &book->flows.items[i]);
}

bool sv_run_selects_flow(const struct sv_run *run, const struct sv_flow *flow)
{
	return sv_run_selects_span(run, flow->from.track, sv_book_span(&run->book, flow->from)) ||
	       sv_run_selects_span(run, flow->to.track, sv_book_span(&run->book, flow->to));
}

/* A total is unknown only because it is too large. */
static int64_t total_for_order(const struct sv_span_row *row)
{
	return row->total_ns == SV_UNKNOWN ? INT64_MAX : row->total_ns;
}

static int compare_rows(const void *left, const void *right)
{
	const struct sv_span_row *a = left, *b = right;

	if (a->total_ns != b->total_ns)
		return sv_compare(total_for_order(b), total_for_order(a));
	return a->name != b->name ? strcmp(a->name, b->name) : sv_compare(a->family, b->family);
}

static bool add_row(const struct sv_book *book, size_t key, struct sum *sum,
		    struct sv_names *strings, struct sv_span_metrics *metrics)
{
	struct sv_span_row row = { NULL,
				   (uint32_t)(key / SV_FAMILY_COUNT),
				   (enum sv_span_family)(key % SV_FAMILY_COUNT),
				   sum->total_ns,
				   sum->self_ns,
				   { 0 } };
	const char *name = sv_names_text(&book->names, row.name_index);
	const uint32_t kept = sv_names_add(strings, name, strlen(name));

	row.name = kept == SV_NONE ? NULL : sv_names_text(strings, kept);
	return row.name && sv_times_stats(&sum->durations, &row.durations) &&
	       SV_APPEND(metrics->rows, row);
}

bool sv_measure_spans(const struct sv_run *run, struct sv_range window, struct sv_names *strings,
		      struct sv_span_metrics *metrics)
{
	const struct sv_book *book = &run->book;
	const size_t keys = book->names.list.count * SV_FAMILY_COUNT;

	if (!book->arranged)
		return true;

	struct sum *sums = calloc(keys + 1, sizeof(*sums));
	bool sound = sums != NULL;

	metrics->present = run->roster.facts.has_spans;
	for (uint32_t track = 0; sound && track < book->tracks.count; track++)
		sound = add_spans(run, track, window, sums, metrics);
	for (size_t key = 0; sums && key < keys; key++) {
		if (!sums[key].durations.list.count)
			continue;
		sound = sound && add_row(book, key, &sums[key], strings, metrics);
		sv_times_free(&sums[key].durations);
	}
	free(sums);
	count_points(run, window, metrics);
	SV_SORT(metrics->rows, compare_rows);
	return sound;
}
