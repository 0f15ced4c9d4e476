#include "ui/document/document.h"

#include "analysis/metrics/range.h"
#include "follow/trial_flush.h"
#include "ui/document/scale.h"

#include <stdlib.h>

enum {
	/* Set-up before the origin is left out when it is longer than the rest divided by this. */
	SETUP_DIVISOR = 20
};

void sv_document_open(struct sv_document *doc, struct sv_trace *trace, enum sv_side side)
{
	*doc = (struct sv_document){ .growing = !trace->ended,
				     .at = { .whole = true, .lane.kind = SV_LANE_NONE },
				     .side = side };
	sv_document_set_trace(doc, trace);
}

void sv_document_drop_finishing(struct sv_document *doc)
{
	sv_finishing_drop(doc->finishing);
	doc->finishing = NULL;
	doc->deadlines_changed = false;
}

static void free_trace(struct sv_document *doc)
{
	sv_document_drop_finishing(doc);
	sv_runner_stop(&doc->discarding);
	if (doc->live.follower)
		sv_follower_free(doc->live.follower);
	else
		sv_trace_free(doc->trace);
}

static void free_derived(struct sv_document *doc)
{
	sv_explained_forget(&doc->explained);
	sv_misses_free(doc->misses);
	sv_tracks_free(&doc->tracks);
	sv_lanes_free(&doc->lanes);
	free(doc->partner_tracks.items);
}

void sv_document_free(struct sv_document *doc)
{
	free_trace(doc);
	free_derived(doc);
	free(doc);
}

void sv_document_free_traces(struct sv_document *doc)
{
	if (doc->replacement)
		sv_document_free(doc->replacement);
	doc->replacement = NULL;
	free_trace(doc);
}

void sv_document_close(struct sv_document *doc)
{
	sv_document_free_traces(doc);
	free_derived(doc);
}

void sv_document_set_trace(struct sv_document *doc, struct sv_trace *trace)
{
	doc->trace = trace;
	doc->run = &trace->run;
	doc->stale = true;
	sv_tracks_free(&doc->tracks);
}

struct sv_range sv_trace_extent(const struct sv_document *doc)
{
	const struct sv_store *store = doc->run->store;
	const int64_t from_ns = store->forgets ? store->kept_from_ns
				: store->log.sampled_times.count
					? sv_min(0, store->log.sampled_times.items[0])
					: 0;
	const int64_t end_ns = sv_max(doc->run->registry.info.end_ns,
				      doc->other ? doc->other->run->registry.info.end_ns : from_ns);

	return (struct sv_range){ from_ns, sv_max(from_ns, end_ns) + 1 };
}

struct sv_range sv_main_extent(const struct sv_document *doc)
{
	const struct sv_trace_info *info = &doc->run->registry.info;
	struct sv_range extent = sv_trace_extent(doc);

	if (info->strays && !doc->other)
		return (struct sv_range){ info->bulk_from_ns, info->bulk_to_ns + 1 };
	if (extent.to_ns > 1 && extent.from_ns < -extent.to_ns / SETUP_DIVISOR)
		extent.from_ns = 0;
	return extent;
}

static void scroll_to_newest(struct sv_document *doc)
{
	const struct sv_range extent = sv_trace_extent(doc);
	struct sv_view_position *at = &doc->at;
	const int64_t length_ns = sv_range_length(at->window);

	at->window.from_ns = sv_max(extent.from_ns, extent.to_ns - length_ns);
	at->window.to_ns = at->window.from_ns + length_ns;
	at->cursor_ns = extent.to_ns - 1;
	at->job.number = SV_NO_JOB;
}

/* Brings the run and the misses up to date. */
static bool refresh_run(struct sv_document *doc, struct sv_error *error)
{
	struct sv_run *run = doc->run;
	const bool maxima_only = doc->growing && !doc->live.follower && sv_is_large(run);

	if (doc->finishing && !doc->growing) {
		sv_misses_free(doc->misses);
		doc->misses = sv_finishing_take(doc->finishing);
		doc->finishing = NULL;
		return true;
	}
	sv_document_drop_finishing(doc);
	/* While a large trace loads, the misses and wake-ups are only added to. A restart of the
	 * reader clears the run's flag. */
	if (!maxima_only || !run->maxima_only) {
		sv_misses_free(doc->misses);
		doc->misses = NULL;
		doc->wakeups.count = doc->wakeups.samples_seen = 0;
	}
	run->maxima_only = maxima_only;
	if ((doc->live.follower && !sv_trial_flush(doc->trace, error)) ||
	    !sv_trace_refresh(doc->trace, error))
		return false;
	sv_must((doc->misses = sv_extend_misses(doc->misses, run)));
	return true;
}

bool sv_document_refresh(struct sv_document *doc, struct sv_error *error)
{
	struct sv_run *run = doc->run;

	sv_end_range_worker(run);
	sv_explained_forget(&doc->explained);
	doc->findings = NULL;
	doc->causes_prepared = false;
	doc->lanes.stale = true;
	doc->lanes.widest_label = 0;
	doc->lanes.overview.count = 0;
	if (!refresh_run(doc, error))
		return false;
	/* A range whose start is no longer kept would have the metrics of only a part of it. */
	if (run->store->forgets && sv_chosen_range(doc).from_ns < run->store->kept_from_ns)
		doc->range.active = doc->range.follows_cursor = false;
	if (doc->live.auto_scroll)
		scroll_to_newest(doc);
	sv_must(sv_update_tracks(&doc->tracks, run) &&
		sv_place_misses(doc->misses, run, &doc->tracks));
	if (run->track_store.arranged && !doc->live.follower)
		sv_must(sv_track_store_pack(&run->track_store));
	sv_find_wakeups(run, &doc->wakeups);
	if (!doc->growing)
		sv_must((doc->findings = sv_run_findings(run, SV_LEADING_FINDINGS)));
	doc->stale = false;
	return true;
}

/* The records are taken to be spread evenly. */
static bool is_large_range(const struct sv_document *doc, struct sv_range range)
{
	return (double)doc->run->registry.info.records * (double)sv_range_length(range) >
	       SV_FEW_RECORDS * (double)sv_range_length(sv_main_extent(doc));
}

/* Sets `awaits_metrics` if they are not ready, and otherwise leaves it. */
static const struct sv_metrics *ask_range_metrics(struct sv_document *doc,
						  const struct sv_document *of, bool wait)
{
	const struct sv_range range = sv_chosen_range(doc);
	const struct sv_metrics *metrics = NULL;

	if (!doc->range.active || range.from_ns == range.to_ns)
		return NULL;

	/* A worker would have to be stopped for each step of a load, or of following. */
	const bool at_once = wait || !sv_is_large(of->run) ||
			     (of->growing && (of->live.follower || !is_large_range(of, range)));
	const enum sv_range_outcome outcome =
		at_once || !of->growing ? sv_ask_range_metrics(of->run, range, at_once, &metrics)
					: SV_RANGE_UNDER_WAY;

	sv_must(outcome != SV_RANGE_NO_MEMORY);
	doc->range.awaits_metrics |= outcome == SV_RANGE_UNDER_WAY;
	return metrics;
}

struct sv_range_metrics sv_range_metrics(struct sv_document *doc, bool wait)
{
	struct sv_range_metrics metrics = { 0 };

	doc->range.awaits_metrics = false;
	metrics.own = ask_range_metrics(doc, doc, wait);
	if (doc->comparison)
		metrics.other = ask_range_metrics(doc, doc->other, wait);
	return metrics;
}
