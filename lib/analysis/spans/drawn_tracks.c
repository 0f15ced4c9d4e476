#include "analysis/spans/drawn_tracks.h"

#include "analysis/spans/jobs.h"
#include "analysis/spans/metrics.h"
#include "base/parallel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct sv_lane_slice *last_slice(const struct sv_drawn_track *drawn, size_t row,
					      struct sv_lane_slice *copy)
{
	const struct sv_lane *lane = row < drawn->rows.count ? &drawn->rows.items[row] : NULL;

	if (!lane || !lane->slices.count)
		return NULL;
	*copy = sv_lane_slice(lane, lane->slices.count - 1);
	return copy;
}

/* When a row is next free. A span that is not closed holds it for ever. */
static int64_t free_from_ns(const struct sv_drawn_track *drawn, const struct sv_track *track,
			    size_t row)
{
	const struct sv_lane_slice *last = last_slice(drawn, row, SV_LOCAL(sv_lane_slice));

	return !last                                                   ? INT64_MIN
	       : sv_track_span(track, last->job).stop_ns == SV_UNKNOWN ? INT64_MAX
								       : last->stop_ns;
}

static bool put_span(struct sv_drawn_track *drawn, size_t row, const struct sv_run *run,
		     const struct sv_track *track, uint32_t index)
{
	const struct sv_span span = sv_track_span(track, index);

	drawn->row_of.items[index] = (uint8_t)row;
	return SV_EXTEND(drawn->rows, row + 1) &&
	       sv_lane_append(
		       &drawn->rows.items[row], span.start_ns,
		       sv_max(sv_span_end(&span, run->registry.info.end_ns), span.start_ns + 1),
		       span.name, index);
}

/* Takes off the spans from `first` on, and stretches those that last to the end of the trace. */
static bool cut_rows(struct sv_drawn_track *drawn, const struct sv_run *run,
		     const struct sv_track *track, size_t first)
{
	for (size_t row = 0; row < drawn->rows.count; row++) {
		const struct sv_lane_slice *last;
		struct sv_lane_slice copy;

		while ((last = last_slice(drawn, row, &copy)) && last->job >= first)
			sv_lane_drop_last(&drawn->rows.items[row]);
		if (!last || sv_track_span(track, last->job).stop_ns != SV_UNKNOWN)
			continue;
		sv_lane_drop_last(&drawn->rows.items[row]);
		if (!put_span(drawn, row, run, track, last->job))
			return false;
	}
	return true;
}

/* A span goes on the first free row from its depth down. */
static bool lay_out_spans(struct sv_drawn_track *drawn, const struct sv_run *run, uint32_t index)
{
	struct sv_track *track = &run->track_store.tracks.items[index];
	const size_t most = track->kind == SV_TRACK_INTERRUPTS || track->kind == SV_TRACK_INVERSIONS
				    ? 1
				    : SV_MOST_SPAN_ROWS;
	/* The last span is laid out again, since its row depends on the span after it. */
	const size_t last = !drawn->made || !track->drawn_spans ? 0 : track->drawn_spans - 1,
		     first = last < drawn->undecided ? last : drawn->undecided;
	int64_t free_ns[SV_MOST_SPAN_ROWS] = { 0 };

	if (!SV_EXTEND(drawn->row_of, track->spans.count) || !cut_rows(drawn, run, track, first))
		return false;
	drawn->undecided = SIZE_MAX;
	for (size_t row = 0; row < drawn->rows.count; row++)
		free_ns[row] = free_from_ns(drawn, track, row);
	for (uint32_t i = (uint32_t)first; i < track->spans.count; i++) {
		const struct sv_span span = sv_track_span(track, i);
		const int64_t stop_ns = sv_span_end(&span, run->registry.info.end_ns);
		size_t row = sv_track_nests(track) ? span.depth : 0;

		drawn->row_of.items[i] = SV_MOST_SPAN_ROWS;
		if (span.stop_ns == SV_UNKNOWN && i < drawn->undecided &&
		    !sv_run_is_long_enough(run, &span))
			drawn->undecided = i;
		while (row < drawn->rows.count && free_ns[row] > span.start_ns)
			row++;
		if (row >= most || !sv_run_selects_span(run, index, &span))
			continue;
		/* One of no length takes a nanosecond, unless the next span needs that. */
		if (span.stop_ns == span.start_ns && i + 1 < track->spans.count &&
		    sv_track_span(track, i + 1).start_ns == stop_ns &&
		    sv_track_span(track, i + 1).stop_ns != stop_ns)
			continue;
		for (size_t added = drawn->rows.count; added < row; added++)
			free_ns[added] = INT64_MIN;
		free_ns[row] =
			span.stop_ns == SV_UNKNOWN ? INT64_MAX : sv_max(stop_ns, span.start_ns + 1);
		if (!put_span(drawn, row, run, track, i))
			return false;
	}
	track->drawn_spans = track->spans.count;
	while (drawn->rows.count && !drawn->rows.items[drawn->rows.count - 1].slices.count)
		sv_lane_free(&drawn->rows.items[--drawn->rows.count]);
	for (size_t row = 0; row < drawn->rows.count; row++)
		if (!sv_lane_update_index(&drawn->rows.items[row]))
			return false;
	return true;
}

static bool plot_counter(struct sv_drawn_track *drawn, struct sv_track *track)
{
	if (track->drawn_samples < drawn->plotted) {
		sv_gauge_free(&drawn->counter);
		drawn->plotted = 0;
		drawn->lowest = 0;
	}
	for (; drawn->plotted < track->samples.count; drawn->plotted++) {
		const struct sv_counter_sample sample = sv_track_sample(track, drawn->plotted);

		drawn->lowest = fmin(drawn->lowest, sample.value);
		if (!sv_gauge_set(&drawn->counter, sample.time_ns, sample.value))
			return false;
	}
	track->drawn_samples = drawn->plotted;
	return true;
}

static int compare_headings(const struct sv_heading *a, const struct sv_heading *b)
{
	return a->order != b->order ? sv_compare(a->order, b->order) : strverscmp(a->id, b->id);
}

/* Those of no group come first; within a group, threads come before the rest. */
static int compare_tracks(const void *left, const void *right, void *context)
{
	const struct sv_track_store *track_store = context;
	const struct sv_track *a = &track_store->tracks.items[*(const uint32_t *)left],
			      *b = &track_store->tracks.items[*(const uint32_t *)right];

	if (a->group != b->group && (a->group == SV_NONE || b->group == SV_NONE))
		return a->group == SV_NONE ? -1 : 1;
	if (a->group != b->group)
		return compare_headings(&track_store->groups.items[a->group],
					&track_store->groups.items[b->group]);
	if (a->group != SV_NONE && (a->kind == SV_TRACK_THREAD) != (b->kind == SV_TRACK_THREAD))
		return a->kind == SV_TRACK_THREAD ? -1 : 1;

	const int order = compare_headings(&a->heading, &b->heading);

	/* Jobs come before their stages. */
	if (order || a->kind == SV_TRACK_JOBS || b->kind == SV_TRACK_JOBS)
		return order ? order : (b->kind == SV_TRACK_JOBS) - (a->kind == SV_TRACK_JOBS);
	return sv_compare(a->kind, b->kind);
}

static bool chain_to_owner(struct sv_drawn_tracks *tracks, const struct sv_track *track,
			   uint32_t index)
{
	struct sv_idmap *first =
		track->kind == SV_TRACK_INTERRUPTS ? &tracks->first_of_cpu : &tracks->first_of_task;

	tracks->next_of_owner.items[index] = sv_idmap_find(first, track->owner);
	return track->owner == SV_NONE || sv_idmap_put(first, track->owner, index);
}

/* What a selector takes may change with any record. Returns whether it has, among what was known.
 */
static bool has_changed(const struct sv_choice *before, const struct sv_choice *now)
{
	return before->chosen.count > now->chosen.count ||
	       (before->chosen.count &&
		memcmp(before->chosen.items, now->chosen.items, SV_BYTES(before->chosen)) != 0);
}

static bool follow_scope(struct sv_drawn_tracks *tracks, const struct sv_scope *scope)
{
	if (!scope->tracks.narrowed)
		return true;
	if (has_changed(&tracks->tracks, &scope->tracks) ||
	    has_changed(&tracks->span_names, &scope->span_names))
		for (size_t i = 0; i < tracks->list.count; i++)
			tracks->list.items[i].made = false;
	return SV_COPY(tracks->tracks.chosen, scope->tracks.chosen) &&
	       SV_COPY(tracks->span_names.chosen, scope->span_names.chosen);
}

struct drawing {
	struct sv_drawn_tracks *tracks;
	const struct sv_run *run;
};

static bool draw_track(void *self, size_t index)
{
	const struct drawing *drawing = self;
	struct sv_drawn_track *drawn = &drawing->tracks->list.items[index];

	return drawn->made = lay_out_spans(drawn, drawing->run, (uint32_t)index) &&
			     plot_counter(drawn, &drawing->run->track_store.tracks.items[index]);
}

static bool make(struct sv_drawn_tracks *tracks, const struct sv_run *run)
{
	struct sv_track_store track_store = run->track_store;
	size_t undrawn = 0;

	if (!follow_scope(tracks, &run->scope) ||
	    !SV_EXTEND(tracks->list, track_store.tracks.count) ||
	    !SV_EXTEND(tracks->order, track_store.tracks.count) ||
	    !SV_EXTEND(tracks->next_of_owner, track_store.tracks.count))
		return false;
	sv_idmap_free(&tracks->first_of_task);
	sv_idmap_free(&tracks->first_of_cpu);
	for (uint32_t index = (uint32_t)track_store.tracks.count; index-- > 0;) {
		const struct sv_track *track = &track_store.tracks.items[index];

		tracks->order.items[index] = index;
		undrawn += track->spans.count - track->drawn_spans;
		if (!chain_to_owner(tracks, track, index))
			return false;
	}
	if (track_store.tracks.count)
		qsort_r(tracks->order.items, tracks->order.count, sizeof(uint32_t), compare_tracks,
			&track_store);
	return sv_for_each(track_store.tracks.count, undrawn, draw_track,
			   &(struct drawing){ tracks, run });
}

uint32_t sv_row_of_span(const struct sv_drawn_tracks *tracks, struct sv_span_ref ref)
{
	const struct sv_drawn_track *drawn = &tracks->list.items[ref.track];

	return (uint32_t)sv_clamp((int64_t)drawn->rows.count - 1, 0, drawn->row_of.items[ref.span]);
}

bool sv_update_tracks(struct sv_drawn_tracks *tracks, const struct sv_run *run)
{
	if (!run->track_store.arranged || run->track_store.tracks.count < tracks->list.count)
		sv_tracks_free(tracks);
	return !run->track_store.arranged || make(tracks, run);
}

static void unplace_from(struct sv_track_misses *track, int64_t time_ns)
{
	track->all.list.count = sv_times_before(&track->all, time_ns);
	for (size_t row = 0; row < track->rows.count; row++)
		track->rows.items[row].list.count =
			sv_times_before(&track->rows.items[row], time_ns);
}

static bool place(struct sv_misses *misses, const struct sv_miss *miss, const struct sv_run *run,
		  const struct sv_drawn_tracks *tracks)
{
	if (miss->job_index == SV_NONE || !run->registry.tasks.items[miss->task].jobs_are_spans)
		return true;

	const uint32_t number = sv_stored_job(sv_run_task(run, miss->task), miss->job_index).number;
	const struct sv_span_ref span =
		*sv_span_of_job(run, &(struct sv_job){ .task = miss->task, .number = number });
	struct sv_track_misses *track = &misses->tracks.items[span.track];
	const size_t row = sv_row_of_span(tracks, span);

	return !tracks->list.items[span.track].rows.count ||
	       (SV_EXTEND(track->rows, row + 1) && SV_APPEND(track->all.list, miss->time_ns) &&
		SV_APPEND(track->rows.items[row].list, miss->time_ns));
}

bool sv_place_misses(struct sv_misses *misses, const struct sv_run *run,
		     const struct sv_drawn_tracks *tracks)
{
	if (!tracks->list.count || misses->placed == misses->list.count)
		return true;

	const int64_t from_ns = misses->list.items[misses->placed].time_ns;
	bool ok = SV_EXTEND(misses->tracks, tracks->list.count);

	for (size_t i = 0; i < misses->tracks.count; i++)
		unplace_from(&misses->tracks.items[i], from_ns);
	for (misses->placed = sv_misses_seek(misses, from_ns);
	     ok && misses->placed < misses->list.count; misses->placed++)
		ok = place(misses, &misses->list.items[misses->placed], run, tracks);
	return ok;
}

static const struct sv_times no_misses;

const struct sv_times *sv_misses_of_track(const struct sv_misses *misses, uint32_t track)
{
	return track < misses->tracks.count ? &misses->tracks.items[track].all : &no_misses;
}

const struct sv_times *sv_misses_of_row(const struct sv_misses *misses, uint32_t track,
					uint32_t row)
{
	return track < misses->tracks.count && row < misses->tracks.items[track].rows.count
		       ? &misses->tracks.items[track].rows.items[row]
		       : &no_misses;
}

void sv_tracks_free(struct sv_drawn_tracks *tracks)
{
	for (size_t i = 0; i < tracks->list.count; i++) {
		struct sv_drawn_track *drawn = &tracks->list.items[i];

		for (size_t row = 0; row < drawn->rows.count; row++)
			sv_lane_free(&drawn->rows.items[row]);
		free(drawn->rows.items);
		free(drawn->row_of.items);
		sv_gauge_free(&drawn->counter);
	}
	free(tracks->list.items);
	free(tracks->order.items);
	free(tracks->tracks.chosen.items);
	free(tracks->span_names.chosen.items);
	free(tracks->next_of_owner.items);
	sv_idmap_free(&tracks->first_of_task);
	sv_idmap_free(&tracks->first_of_cpu);
	*tracks = (struct sv_drawn_tracks){ 0 };
}
