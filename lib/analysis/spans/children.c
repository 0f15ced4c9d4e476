#include "analysis/spans/children.h"

#include "analysis/spans/metrics.h"
#include "analysis/spans/stages.h"
#include "model/job_tracks.h"

#include <stdlib.h>

enum {
	LONG_RUN = 256
};

static bool add_child(struct sv_children *children, uint32_t name, enum sv_span_side side,
		      int64_t time_ns)
{
	uint32_t index = sv_idmap_find(&children->by_name, name);

	if (index >= children->list.count) {
		index = (uint32_t)children->list.count;
		if (!sv_idmap_put(&children->by_name, name, index) ||
		    !SV_APPEND(children->list, (struct sv_child){ .name = name }))
			return false;
	}

	struct sv_child *child = &children->list.items[index];

	child->time_ns[side] =
		sv_min(SV_TIME_LIMIT_NS - 1 - time_ns, child->time_ns[side]) + time_ns;
	child->calls[side]++;
	return true;
}

/* The index of the parent's next child after a span, or the count. With `leap`, a long run of
 * descendants is passed by time, which would also pass a child that overlaps that span. */
static size_t next_child(const struct sv_track *track, const struct sv_span *parent, size_t after,
			 bool leap)
{
	const struct sv_span *spans = track->spans.items;

	for (size_t at = after + 1;
	     at < track->spans.count && spans[at].start_ns <= parent->stop_ns; at++) {
		if (spans[at].stop_ns != SV_UNKNOWN && spans[at].depth <= parent->depth + 1)
			return spans[at].depth > parent->depth ? at : track->spans.count;
		if (leap && at == after + LONG_RUN && &spans[after] != parent)
			at = (size_t)sv_max((int64_t)at,
					    (int64_t)sv_span_seek(track, spans[after].stop_ns) - 1);
	}
	return track->spans.count;
}

/* Leaping keeps deep recursion from being quadratic. It is trusted if the children that it finds
 * leave exactly the parent's self time. */
static bool may_leap(const struct sv_track *track, size_t index)
{
	const struct sv_span *parent = &track->spans.items[index];
	int64_t self_ns = parent->stop_ns - parent->start_ns, covered_to_ns = parent->start_ns;

	for (size_t at = index; (at = next_child(track, parent, at, true)) < track->spans.count;) {
		const struct sv_span *child = &track->spans.items[at];

		self_ns -= sv_max(0, child->stop_ns - sv_max(child->start_ns, covered_to_ns));
		covered_to_ns = sv_max(covered_to_ns, child->stop_ns);
	}
	return self_ns == parent->self_ns;
}

static bool add_stages(const struct sv_run *run, struct sv_span_ref chain, enum sv_span_side side,
		       struct sv_children *children)
{
	for (const struct sv_span *stage = NULL; (stage = sv_next_stage(run, chain, stage));)
		if (!add_child(children, stage->name, side,
			       sv_span_end(stage, run->registry.info.end_ns) - stage->start_ns))
			return false;
	return true;
}

bool sv_add_children(const struct sv_run *run, struct sv_span_ref ref, enum sv_span_side side,
		     struct sv_children *children)
{
	const struct sv_track *track = &run->track_store.tracks.items[ref.track];
	const struct sv_span *parent = sv_track_store_span(&run->track_store, ref);

	if (sv_holds_stages(&run->track_store, ref.track + 1))
		return add_stages(run, ref, side, children);
	if (!sv_track_nests(track) || parent->stop_ns == SV_UNKNOWN)
		return true;

	const bool leap = may_leap(track, ref.span);

	for (size_t at = ref.span;
	     (at = next_child(track, parent, at, leap)) < track->spans.count;) {
		const struct sv_span *child = &track->spans.items[at];

		if (!add_child(children, child->name, side, child->stop_ns - child->start_ns))
			return false;
	}
	return add_child(children, SV_NONE, side, parent->self_ns);
}

void sv_children_free(struct sv_children *children)
{
	free(children->list.items);
	sv_idmap_free(&children->by_name);
}
