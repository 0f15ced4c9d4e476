#include "analysis/spans/fold.h"

#include "analysis/spans/metrics.h"

#include <stdlib.h>

enum {
	/* A span may come this many late on its thread, and still be nested in any way. */
	LATEST_KEPT = 1024
};

static struct sv_folded_name *entry_of(struct sv_folded_spans *folded, uint32_t track,
				       uint32_t name)
{
	/* The map folds a key's halves together, so the track is kept out of step with them. */
	const int64_t key = (int64_t)name << 20 | track;
	const uint32_t index = sv_idmap_find(&folded->by_key, key);

	_Static_assert(SV_TRACK_LIMIT <= 1 << 20, "a track fits below its name");
	if (index != SV_NONE)
		return &folded->list.items[index];
	return SV_APPEND(folded->list, (struct sv_folded_name){ .track = track, .name = name }) &&
			       sv_idmap_put(&folded->by_key, key, (uint32_t)folded->list.count - 1)
		       ? &folded->list.items[folded->list.count - 1]
		       : NULL;
}

static bool fold_spans(struct sv_run *run, uint32_t index, int64_t time_ns, struct sv_range window)
{
	const struct sv_track *track = &run->track_store.tracks.items[index];

	for (size_t i = sv_span_seek(track, window.from_ns),
		    last = sv_span_seek(track, sv_min(time_ns, window.to_ns));
	     sv_family_of(track) != SV_FAMILY_NONE && i < last; i++) {
		const struct sv_span span = sv_track_span(track, i);

		if (!sv_span_is_past(&span, time_ns) || !sv_run_is_long_enough(run, &span))
			continue;

		struct sv_folded_name *entry = entry_of(&run->folded_spans, index, span.name);

		if (!entry)
			return false;
		if (span.stop_ns == SV_UNKNOWN) {
			entry->spans.unclosed++;
			continue;
		}
		sv_span_sum_add(&entry->spans, span.stop_ns - span.start_ns, span.self_ns);
		if (run->track_store.forgets)
			sv_digest_add(&entry->spans.digest, span.stop_ns - span.start_ns);
		else if (!SV_APPEND(entry->spans.durations.list, span.stop_ns - span.start_ns))
			return false;
	}
	return true;
}

static bool count_point(struct sv_run *run, uint32_t track, uint32_t name)
{
	struct sv_folded_name *entry = entry_of(&run->folded_spans, track, name);

	if (entry)
		entry->points++;
	return entry != NULL;
}

static bool fold_points(struct sv_run *run, uint32_t index, struct sv_range range)
{
	const struct sv_track *track = &run->track_store.tracks.items[index];
	bool ok = true;

	if (!sv_counts_points(track))
		return true;
	for (size_t i = 0; ok && i < track->instants.count; i++)
		ok = !sv_range_holds(range, sv_track_instant(track, i).time_ns) ||
		     count_point(run, index, sv_track_instant(track, i).name);
	for (size_t i = 0; ok && i < track->samples.count; i++)
		ok = !sv_range_holds(range, sv_track_sample(track, i).time_ns) ||
		     count_point(run, index, SV_NONE);
	return ok;
}

static bool fold_track(struct sv_run *run, uint32_t index, struct sv_track_cut cut)
{
	const struct sv_range window = sv_selection_window(run->selection, &run->registry.info);
	const struct sv_track *track = &run->track_store.tracks.items[index];

	if (track->forgotten.count)
		cut.spans_ns =
			sv_max(cut.spans_ns,
			       track->forgotten.items[track->forgotten.count - 1].stop_ns + 1);
	return fold_spans(run, index, cut.spans_ns, window) &&
	       fold_points(
		       run, index,
		       (struct sv_range){ window.from_ns, sv_min(window.to_ns, cut.points_ns) }) &&
	       sv_track_store_forget(&run->track_store, index, cut);
}

bool sv_thin_spans(struct sv_run *run)
{
	for (uint32_t index = 0; index < run->track_store.tracks.count; index++) {
		const struct sv_track *track = &run->track_store.tracks.items[index];
		struct sv_track_cut cut = { INT64_MAX, INT64_MAX, !track->has_late_spans };

		if (track->kind == SV_TRACK_JOBS || (index && track[-1].kind == SV_TRACK_JOBS) ||
		    track->spans.count + track->instants.count + track->samples.count <
			    2 * (track->spared_spans + LATEST_KEPT))
			continue;
		if (sv_track_nests(track))
			cut.spans_ns =
				track->spans.count > LATEST_KEPT
					? sv_track_span(track, track->spans.count - LATEST_KEPT)
						  .start_ns
					: -INT64_MAX;
		if (!fold_track(run, index, cut))
			return false;
	}
	return true;
}

static void fold_links(struct sv_run *run, int64_t time_ns)
{
	struct sv_track_store *track_store = &run->track_store;
	size_t kept = 0;

	for (size_t i = 0; i < track_store->links.count; i++) {
		const struct sv_span_link *link = &track_store->links.items[i];

		if (sv_span_is_past(&link->from.span, time_ns) ||
		    sv_span_is_past(&link->to.span, time_ns))
			run->folded_spans.flows += sv_run_counts_link(run, run->scope.window, link);
		else
			track_store->links.items[kept++] = *link;
	}
	track_store->links.count = kept;
}

bool sv_forget_spans(struct sv_run *run, int64_t time_ns)
{
	run->track_store.forgets = true;
	run->track_store.kept_from_ns = time_ns;
	fold_links(run, time_ns);
	for (uint32_t index = 0; index < run->track_store.tracks.count; index++)
		if (!fold_track(run, index, (struct sv_track_cut){ time_ns, time_ns, true }))
			return false;
	return sv_track_store_arrange(&run->track_store);
}

void sv_folded_spans_free(struct sv_folded_spans *folded)
{
	for (size_t i = 0; i < folded->list.count; i++)
		sv_times_free(&folded->list.items[i].spans.durations);
	free(folded->list.items);
	sv_idmap_free(&folded->by_key);
	*folded = (struct sv_folded_spans){ 0 };
}
