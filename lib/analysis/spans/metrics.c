#include "analysis/spans/metrics.h"

#include "analysis/metrics/stats.h"
#include "base/parallel.h"

#include <stdlib.h>
#include <string.h>

enum {
	FEWEST_COMPARED = 8,
	LEAST_FAR_OUT_NS = 1000000, /* above the median */
};

struct longest {
	struct sv_span_ref span;
	int64_t length_ns;
};

struct work {
	const struct sv_run *run;
	struct sv_range window;
	struct sv_span_metrics *metrics;
	struct sv_span_sum *sums; /* by name and family */
	struct longest *longest;  /* likewise */
	bool *busy;               /* by track: it has a span that counts */
	/* Lists of the folded entries of each sum: one more than an index, or 0 at the end. */
	uint32_t *first_folded, *next_folded;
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

bool sv_run_is_long_enough(const struct sv_run *run, const struct sv_span *span)
{
	const int64_t least_ns = run->selection->min_duration_ns;

	return !least_ns ||
	       sv_span_end(span, run->registry.info.end_ns) - span->start_ns >= least_ns;
}

static bool selects_name(const struct sv_run *run, uint32_t track, uint32_t name)
{
	return sv_chosen(&run->scope.tracks, track) ||
	       (name != SV_NONE && sv_chosen(&run->scope.span_names, name));
}

bool sv_run_selects_span(const struct sv_run *run, uint32_t track, const struct sv_span *span)
{
	return sv_run_is_long_enough(run, span) && selects_name(run, track, span->name);
}

bool sv_run_selects_instant(const struct sv_run *run, uint32_t track,
			    const struct sv_instant *instant)
{
	return selects_name(run, track, instant->name);
}

static void add_time(int64_t *sum_ns, int64_t time_ns)
{
	if (*sum_ns == SV_UNKNOWN || __builtin_add_overflow(*sum_ns, time_ns, sum_ns) ||
	    time_ns == SV_UNKNOWN)
		*sum_ns = SV_UNKNOWN;
}

void sv_span_sum_add(struct sv_span_sum *sum, int64_t total_ns, int64_t self_ns)
{
	add_time(&sum->total_ns, total_ns);
	add_time(&sum->self_ns, self_ns);
}

static bool add_spans(struct work *work, uint32_t index)
{
	const struct sv_track *track = &work->run->track_store.tracks.items[index];
	const enum sv_span_family family = sv_family_of(track);

	for (size_t i = sv_span_seek(track, work->window.from_ns),
		    last = sv_span_seek(track, work->window.to_ns);
	     family != SV_FAMILY_NONE && i < last; i++) {
		const struct sv_span span = sv_track_span(track, i);
		const size_t key = (size_t)span.name * SV_FAMILY_COUNT + family;
		struct sv_span_sum *sum = &work->sums[key];

		if (!sv_run_selects_span(work->run, index, &span))
			continue;
		work->busy[index] = true;
		if (span.stop_ns == SV_UNKNOWN) {
			sum->unclosed++;
			continue;
		}

		const int64_t length_ns = span.stop_ns - span.start_ns;

		if (!sum->durations.list.count || length_ns > work->longest[key].length_ns)
			work->longest[key] = (struct longest){ { index, (uint32_t)i }, length_ns };
		sv_span_sum_add(sum, length_ns, span.self_ns);
		if (!SV_APPEND(sum->durations.list, length_ns))
			return false;
	}
	return true;
}

static void add_folded(struct work *work, uint32_t index)
{
	const struct sv_folded_name *folded = &work->run->folded_spans.list.items[index];
	const struct sv_span_sum *spans = &folded->spans;

	if (!selects_name(work->run, folded->track, folded->name))
		return;
	*(folded->name == SV_NONE ? &work->metrics->counter_samples : &work->metrics->instants) +=
		folded->points;
	if (!spans->unclosed && !spans->digest.count && !spans->durations.list.count)
		return;

	const size_t key = (size_t)folded->name * SV_FAMILY_COUNT +
			   sv_family_of(&work->run->track_store.tracks.items[folded->track]);

	work->busy[folded->track] = true;
	work->sums[key].unclosed += spans->unclosed;
	sv_span_sum_add(&work->sums[key], spans->total_ns, spans->self_ns);
	sv_digest_join(&work->sums[key].digest, &spans->digest);
	work->next_folded[index] = work->first_folded[key];
	work->first_folded[key] = index + 1;
}

static void count_points(const struct sv_run *run, struct sv_range window,
			 struct sv_span_metrics *metrics)
{
	const struct sv_track_store *track_store = &run->track_store;

	for (uint32_t index = 0; index < track_store->tracks.count; index++) {
		const struct sv_track *track = &track_store->tracks.items[index];

		if (!sv_counts_points(track))
			continue;
		for (size_t i = 0; i < track->instants.count; i++)
			metrics->instants +=
				sv_range_holds(window, sv_track_instant(track, i).time_ns) &&
				sv_run_selects_instant(run, index,
						       SV_COPIED(sv_track_instant(track, i)));
		for (size_t i = 0; sv_chosen(&run->scope.tracks, index) && i < track->samples.count;
		     i++)
			metrics->counter_samples +=
				sv_range_holds(window, sv_track_sample(track, i).time_ns);
	}
	for (size_t i = 0; i < track_store->links.count; i++)
		metrics->flows += sv_run_counts_link(run, window, &track_store->links.items[i]);
	for (size_t i = 0; !track_store->links.count && i < track_store->flows.count; i++)
		metrics->flows += sv_range_holds(window, track_store->flows.items[i].from_ns) &&
				  sv_run_selects_flow(run, &track_store->flows.items[i]);
}

bool sv_run_counts_link(const struct sv_run *run, struct sv_range window,
			const struct sv_span_link *link)
{
	return sv_range_holds(window, link->from.time_ns) &&
	       (sv_run_selects_span(run, link->from.track, &link->from.span) ||
		sv_run_selects_span(run, link->to.track, &link->to.span));
}

bool sv_run_selects_flow(const struct sv_run *run, const struct sv_flow *flow)
{
	return sv_run_selects_span(run, flow->from.track,
				   SV_COPIED(sv_track_store_span(&run->track_store, flow->from))) ||
	       sv_run_selects_span(run, flow->to.track,
				   SV_COPIED(sv_track_store_span(&run->track_store, flow->to)));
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

/* The durations that were folded are copied for one name at a time, since they are most of the
 * memory of a summary. */
static bool take_folded_durations(const struct work *work, size_t key)
{
	struct sv_times *times = &work->sums[key].durations;

	for (uint32_t at = work->first_folded[key]; at; at = work->next_folded[at - 1]) {
		const struct sv_times *folded =
			&work->run->folded_spans.list.items[at - 1].spans.durations;

		for (size_t i = 0; i < folded->list.count; i++)
			if (!SV_APPEND(times->list, folded->list.items[i]))
				return false;
	}
	return true;
}

static bool is_whole_scope(const struct work *work)
{
	return sv_same_range(work->window, work->run->scope.window);
}

/* Spans vary more than jobs do, so one must also lie beyond Tukey's outer fence. */
static bool count_far_out(struct sv_times *times, struct sv_span_row *row)
{
	const size_t count = times->list.count, ranks[] = { count / 4, count - 1 - count / 4 };
	const int64_t median_ns = row->durations.median_ns;
	int64_t quartiles_ns[SV_COUNT(ranks)];

	if (count < FEWEST_COMPARED || median_ns == SV_UNKNOWN ||
	    row->durations.max_ns > SV_TIME_LIMIT_NS / 8)
		return true;
	if (!sv_times_select(times, ranks, SV_COUNT(ranks), quartiles_ns))
		return false;

	const int64_t fence_ns = sv_max(median_ns + sv_max(median_ns, LEAST_FAR_OUT_NS),
					quartiles_ns[1] + 3 * (quartiles_ns[1] - quartiles_ns[0]));
	int64_t beyond = 0;

	for (size_t i = 0; i < count; i++)
		beyond += times->list.items[i] >= fence_ns;
	row->far_out_ns = fence_ns;
	row->far_out = beyond;
	return true;
}

/* The row has no statistics yet. */
static bool add_row(struct work *work, size_t key, struct sv_names *strings)
{
	const struct sv_track_store *track_store = &work->run->track_store;
	const struct sv_span_sum *sum = &work->sums[key];
	struct sv_span_row row = { .name_index = (uint32_t)(key / SV_FAMILY_COUNT),
				   .family = (enum sv_span_family)(key % SV_FAMILY_COUNT),
				   .total_ns = sum->total_ns,
				   .self_ns = track_store->self_times_unknown ? SV_UNKNOWN
									      : sum->self_ns,
				   .has_longest = sum->durations.list.count > 0,
				   .longest = work->longest[key].span };
	size_t count = sum->durations.list.count + (size_t)sum->digest.count;

	for (uint32_t at = work->first_folded[key]; at; at = work->next_folded[at - 1])
		count += work->run->folded_spans.list.items[at - 1].spans.durations.list.count;
	work->metrics->unclosed += row.family == SV_FAMILY_SPANS ? sum->unclosed : 0;
	if (!count)
		return true;

	const char *name = sv_names_text(&track_store->names, row.name_index);
	const uint32_t kept = sv_names_add(strings, name, strlen(name));
	int64_t *const counts[SV_FAMILY_COUNT] = { &work->metrics->count, &work->metrics->async,
						   &work->metrics->chains };

	if (kept == SV_NONE)
		return false;
	row.name = sv_names_text(strings, kept);
	*counts[row.family] += (int64_t)count;
	return SV_APPEND(work->metrics->rows, row);
}

static bool add_statistics(void *self, size_t index)
{
	const struct work *work = self;
	struct sv_span_row *row = &work->metrics->rows.items[index];
	const size_t key = (size_t)row->name_index * SV_FAMILY_COUNT + row->family;
	struct sv_span_sum *sum = &work->sums[key];
	const bool ok = take_folded_durations(work, key) &&
			sv_digest_stats(sum->digest, &sum->durations, &row->durations) &&
			count_far_out(&sum->durations, row);

	sv_times_free(&sum->durations);
	return ok;
}

static bool add_all(struct work *work)
{
	const struct sv_run *run = work->run;

	if (is_whole_scope(work)) {
		work->metrics->flows += run->folded_spans.flows;
		for (uint32_t i = 0; i < run->folded_spans.list.count; i++)
			add_folded(work, i);
	}
	for (uint32_t track = 0; track < run->track_store.tracks.count; track++) {
		if (!add_spans(work, track))
			return false;
		work->metrics->threads +=
			work->busy[track] &&
			run->track_store.tracks.items[track].kind == SV_TRACK_THREAD;
	}
	count_points(run, work->window, work->metrics);
	return true;
}

bool sv_measure_spans(const struct sv_run *run, struct sv_range window, struct sv_names *strings,
		      struct sv_span_metrics *metrics)
{
	const struct sv_track_store *track_store = &run->track_store;
	const size_t keys = track_store->names.list.count * SV_FAMILY_COUNT;

	if (!track_store->arranged || run->maxima_only)
		return true;

	struct work work = { run,
			     window,
			     metrics,
			     calloc(keys + 1, sizeof(*work.sums)),
			     calloc(keys + 1, sizeof(*work.longest)),
			     calloc(track_store->tracks.count + 1, sizeof(*work.busy)),
			     calloc(keys + 1, sizeof(*work.first_folded)),
			     calloc(run->folded_spans.list.count + 1, sizeof(*work.next_folded)) };
	bool ok = work.sums && work.longest && work.busy && work.first_folded && work.next_folded &&
		  add_all(&work);

	metrics->present = run->registry.info.has_spans;
	for (size_t key = 0; ok && key < keys; key++)
		ok = add_row(&work, key, strings);
	ok = ok && sv_for_each(metrics->rows.count,
			       (size_t)(metrics->count + metrics->async + metrics->chains),
			       add_statistics, &work);
	for (size_t key = 0; work.sums && key < keys; key++)
		sv_times_free(&work.sums[key].durations);
	free(work.sums);
	free(work.longest);
	free(work.busy);
	free(work.first_folded);
	free(work.next_folded);
	SV_SORT(metrics->rows, compare_rows);
	return ok;
}

void sv_span_metrics_free(struct sv_span_metrics *metrics)
{
	free(metrics->rows.items);
}
