#include "analysis/spans/children.h"

#include "analysis/spans/metrics.h"
#include "analysis/spans/stages.h"
#include "model/job_tracks.h"

#include <stdlib.h>
#include <string.h>

enum {
	LONG_RUN = 256,
	MOST_SPANS_BACK = 65536,
};

static bool add_keyed(struct sv_children *children, uint32_t key, uint32_t name,
		      enum sv_span_side side, int64_t time_ns)
{
	uint32_t index = sv_idmap_find(&children->by_name, key);

	if (index >= children->list.count) {
		index = (uint32_t)children->list.count;
		if (!sv_idmap_put(&children->by_name, key, index) ||
		    !SV_APPEND(children->list, (struct sv_child){ .name = name }))
			return false;
	}

	struct sv_child *child = &children->list.items[index];

	child->time_ns[side] =
		sv_min(SV_TIME_LIMIT_NS - 1 - time_ns, child->time_ns[side]) + time_ns;
	child->calls[side]++;
	return true;
}

static bool add_child(struct sv_children *children, uint32_t name, enum sv_span_side side,
		      int64_t time_ns)
{
	return add_keyed(children, name, name, side, time_ns);
}

/* The index of the parent's next child after a span, or the count. With `leap`, a long run of
 * descendants is passed by time, which would also pass a child that overlaps that span. */
static size_t next_child(const struct sv_track *track, size_t index, size_t after, bool leap)
{
	const struct sv_span parent = sv_track_span(track, index);

	for (size_t at = after + 1; at < track->spans.count; at++) {
		const struct sv_span span = sv_track_span(track, at);

		if (span.start_ns > parent.stop_ns)
			break;
		if (span.stop_ns != SV_UNKNOWN && span.depth <= parent.depth + 1)
			return span.depth > parent.depth ? at : track->spans.count;
		if (leap && at == after + LONG_RUN && after != index)
			at = (size_t)sv_max(
				(int64_t)at,
				(int64_t)sv_span_seek(track, sv_track_span(track, after).stop_ns) -
					1);
	}
	return track->spans.count;
}

/* Leaping keeps deep recursion from being quadratic. It is trusted if the children that it finds
 * leave exactly the parent's self time. */
static bool may_leap(const struct sv_track *track, size_t index)
{
	const struct sv_span parent = sv_track_span(track, index);
	int64_t self_ns = parent.stop_ns - parent.start_ns, covered_to_ns = parent.start_ns;

	for (size_t at = index; (at = next_child(track, index, at, true)) < track->spans.count;) {
		const struct sv_span child = sv_track_span(track, at);

		self_ns -= sv_max(0, child.stop_ns - sv_max(child.start_ns, covered_to_ns));
		covered_to_ns = sv_max(covered_to_ns, child.stop_ns);
	}
	return self_ns == parent.self_ns;
}

static bool add_stages(const struct sv_run *run, struct sv_span_ref chain, enum sv_span_side side,
		       struct sv_children *children)
{
	for (struct sv_stage_walk walk = sv_walk_stages(run, chain); sv_next_stage(&walk);)
		if (!add_child(children, walk.stage.name, side,
			       sv_span_end(&walk.stage, run->registry.info.end_ns) -
				       walk.stage.start_ns))
			return false;
	return true;
}

bool sv_add_children(const struct sv_run *run, struct sv_span_ref ref, enum sv_span_side side,
		     struct sv_children *children)
{
	const struct sv_track *track = &run->track_store.tracks.items[ref.track];
	const struct sv_span parent = sv_track_store_span(&run->track_store, ref);

	if (sv_holds_stages(&run->track_store, ref.track + 1))
		return add_stages(run, ref, side, children);
	if (!sv_track_nests(track) || parent.stop_ns == SV_UNKNOWN)
		return true;

	const bool leap = may_leap(track, ref.span);

	for (size_t at = ref.span;
	     (at = next_child(track, ref.span, at, leap)) < track->spans.count;) {
		const struct sv_span child = sv_track_span(track, at);

		if (!add_child(children, child.name, side, child.stop_ns - child.start_ns))
			return false;
	}
	return add_child(children, SV_NONE, side, parent.self_ns);
}

/* Android ends the names of some spans with the number of their frame. */
static bool add_by_stem(const struct sv_run *run, struct sv_children *children, uint32_t name,
			enum sv_span_side side, int64_t time_ns)
{
	const char *const text = sv_names_text(&run->track_store.names, name), *const space =
										       strrchr(text,
											       ' ');
	const bool numbered = space && !space[1 + strspn(space + 1, "0123456789")];
	const uint32_t stem = sv_names_add(&children->stems, text,
					   numbered ? (size_t)(space - text) : strlen(text));

	return stem != SV_NONE && add_keyed(children, stem, name, side, time_ns);
}

bool sv_add_self_times(const struct sv_run *run, const struct sv_span *stage,
		       enum sv_span_side side, struct sv_children *children)
{
	const struct sv_track *track =
		stage ? sv_thread_track(&run->track_store, SV_NONE, stage->number) : NULL;

	if (!track)
		return true;

	const struct sv_range range = { stage->start_ns,
					sv_span_end(stage, run->registry.info.end_ns) };
	size_t at = sv_span_seek(track, range.from_ns);

	/* Spans that began earlier may still be open. */
	for (size_t back = 0; back < MOST_SPANS_BACK && at && sv_track_span(track, --at).depth;
	     back++)
		;
	for (; at < track->spans.count && sv_track_span(track, at).start_ns < range.to_ns; at++) {
		int64_t self_ns = sv_range_overlap(range, sv_track_span(track, at).start_ns,
						   sv_track_span(track, at).stop_ns);

		for (size_t child = at;
		     self_ns > 0 &&
		     (child = next_child(track, at, child, true)) < track->spans.count &&
		     sv_track_span(track, child).start_ns < range.to_ns;)
			self_ns -= sv_range_overlap(range, sv_track_span(track, child).start_ns,
						    sv_track_span(track, child).stop_ns);
		if (self_ns > 0 &&
		    !add_by_stem(run, children, sv_track_span(track, at).name, side, self_ns))
			return false;
	}
	return true;
}

static int compare_growth(const void *a, const void *b)
{
	const int order = sv_compare(sv_growth_ns(b), sv_growth_ns(a));

	return order ? order
		     : sv_compare(((const struct sv_child *)a)->name,
				  ((const struct sv_child *)b)->name);
}

void sv_sort_by_growth(struct sv_children *children)
{
	SV_SORT(children->list, compare_growth);
}

void sv_children_free(struct sv_children *children)
{
	free(children->list.items);
	sv_idmap_free(&children->by_name);
	sv_names_free(&children->stems);
}
