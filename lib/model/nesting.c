/* Keeps a track store's tracks in order as they grow and forget, and finds depths and self times.
 */
#include "base/parallel.h"
#include "base/time_sort.h"
#include "model/track_store.h"

#include <stdlib.h>

/* The name of a span that the next arranging removes. */
#define CANCELLED SV_NONE

struct parent {
	struct sv_span *span;
	int64_t covered_to_ns; /* by its children so far */
};

struct stack {
	SV_ARRAY(struct parent) spans;
};

uint32_t sv_track_store_begin(struct sv_track_store *track_store, uint32_t track,
			      struct sv_span span)
{
	struct sv_track *own = &track_store->tracks.items[track];
	const struct sv_span_ref ref = { track, (uint32_t)own->spans.count };
	const uint32_t handle = track_store->free_handle ? track_store->free_handle - 1
							 : (uint32_t)track_store->begun.count;

	span.stop_ns = SV_UNKNOWN;
	span.self_ns = SV_UNKNOWN + 1 + handle;
	if (!SV_EXTEND(track_store->begun, (size_t)handle + 1) || !sv_track_add_span(own, span))
		return SV_NONE;
	track_store->free_handle = track_store->begun.items[handle].span;
	track_store->begun.items[handle] = ref;
	return handle;
}

struct sv_span *sv_track_store_begun(struct sv_track_store *track_store, uint32_t handle)
{
	const struct sv_span_ref ref = track_store->begun.items[handle];

	return sv_unsealed_span(&track_store->tracks.items[ref.track], ref.span);
}

static void note_move(struct sv_track_store *track_store, const struct sv_span *span, size_t index)
{
	if (sv_span_is_begun(span))
		track_store->begun.items[span->self_ns - SV_UNKNOWN - 1].span = (uint32_t)index;
}

/* Whether the span may be a child of a forgotten one, or covers only a part of a forgotten range.
 */
static bool cuts_forgotten(const struct sv_track *track, const struct sv_span *span)
{
	if (!track->forgotten.count || span->stop_ns <= span->start_ns ||
	    span->start_ns >= track->forgotten.items[track->forgotten.count - 1].stop_ns)
		return false;

	const size_t ends[] = { SV_COUNT_UP_TO(track->forgotten, start_ns, span->start_ns),
				SV_COUNT_BELOW(track->forgotten, start_ns, span->stop_ns) };

	for (size_t i = 0; i < SV_COUNT(ends); i++) {
		const struct sv_coverage *range =
			ends[i] ? &track->forgotten.items[ends[i] - 1] : NULL;

		if (range && range->stop_ns > span->start_ns &&
		    (range->start_ns < span->start_ns || range->stop_ns > span->stop_ns ||
		     range->covered_ns == span->stop_ns - span->start_ns))
			return true;
	}
	return false;
}

void sv_track_store_end(struct sv_track_store *track_store, uint32_t handle, int64_t stop_ns)
{
	const struct sv_span_ref ref = track_store->begun.items[handle];
	struct sv_track *track = &track_store->tracks.items[ref.track];
	struct sv_span *span = sv_unsealed_span(track, ref.span);

	span->stop_ns = stop_ns;
	span->self_ns = SV_UNKNOWN;
	if (ref.span < track->sorted_spans)
		track->sorted_spans = ref.span;
	if (ref.span < track->seen_spans)
		track_store->self_times_unknown |= cuts_forgotten(track, span);
	track_store->begun.items[handle] =
		(struct sv_span_ref){ SV_NONE, track_store->free_handle };
	track_store->free_handle = handle + 1;
}

void sv_track_store_cancel(struct sv_track_store *track_store, uint32_t handle)
{
	sv_track_store_begun(track_store, handle)->name = CANCELLED;
	sv_track_store_end(track_store, handle, SV_UNKNOWN);
}

void sv_track_store_checkpoint(struct sv_track_store *track_store)
{
	for (size_t i = 0; i < track_store->tracks.count; i++)
		track_store->tracks.items[i].checkpoint_spans =
			track_store->tracks.items[i].spans.count;
}

static size_t lesser(size_t a, size_t b)
{
	return a < b ? a : b;
}

void sv_track_store_rollback(struct sv_track_store *track_store, int64_t time_ns)
{
	for (size_t index = 0; index < track_store->tracks.count; index++) {
		struct sv_track *track = &track_store->tracks.items[index];
		size_t added = track->spans.count - track->checkpoint_spans;

		for (size_t i = track->spans.count; added && i-- > 0;) {
			if (sv_unsealed_span(track, i)->stop_ns >= time_ns) {
				sv_unsealed_span(track, i)->name = CANCELLED;
				track->sorted_spans = lesser(track->sorted_spans, i);
				added--;
			}
		}
	}
}

void sv_track_store_leave_unclosed(struct sv_track_store *track_store)
{
	for (uint32_t handle = 0; handle < track_store->begun.count; handle++)
		if (track_store->begun.items[handle].track != SV_NONE)
			sv_track_store_end(track_store, handle, SV_UNKNOWN);
}

static int64_t stop_for_order(const struct sv_span *span)
{
	return span->stop_ns == SV_UNKNOWN ? INT64_MAX : span->stop_ns;
}

static int compare_tied_spans(const void *left, const void *right)
{
	const struct sv_span *a = left, *b = right;

	return a->stop_ns != b->stop_ns ? sv_compare(stop_for_order(b), stop_for_order(a))
					: sv_compare(a->position, b->position);
}

/* Leaves on the stack the spans that last until `held_ns`, and takes what the child covers from the
 * self time of the innermost. Children may overlap, so that is what their union leaves. */
static void give_to_parent(struct stack *stack, int64_t held_ns, struct sv_coverage child)
{
	while (stack->spans.count &&
	       stack->spans.items[stack->spans.count - 1].span->stop_ns < held_ns)
		stack->spans.count--;
	if (!stack->spans.count || child.stop_ns == SV_UNKNOWN)
		return;

	struct parent *parent = &stack->spans.items[stack->spans.count - 1];

	parent->span->self_ns -=
		sv_max(0, child.covered_ns - sv_max(0, parent->covered_to_ns - child.start_ns));
	parent->covered_to_ns = sv_max(parent->covered_to_ns, child.stop_ns);
}

static size_t give_forgotten(const struct sv_track *track, size_t next, int64_t before_ns,
			     struct stack *stack)
{
	for (; next < track->forgotten.count && track->forgotten.items[next].start_ns < before_ns;
	     next++)
		give_to_parent(stack, track->forgotten.items[next].stop_ns,
			       track->forgotten.items[next]);
	return next;
}

/* A span's parent is the latest that does not end before it does. One that was never closed is
 * no parent. The work starts at the last span before `first` that has none. */
static bool nest(struct sv_track *track, size_t first, struct stack *stack)
{
	const bool nests = sv_track_nests(track);

	while (nests && first > 0 && sv_track_span(track, --first).depth > 0)
		;
	if (!sv_packed_unseal(&track->spans, &sv_span_packing, first))
		return false;

	size_t next = first && first < track->spans.count
			      ? SV_COUNT_BELOW(track->forgotten, start_ns,
					       sv_track_span(track, first).start_ns)
			      : 0;

	stack->spans.count = 0;
	for (size_t i = first; i < track->spans.count; i++) {
		struct sv_span *span = sv_unsealed_span(track, i);
		const bool closed = span->stop_ns != SV_UNKNOWN;

		/* Async spans nest by key, which only their reader knows, so it may set this. */
		if (!sv_span_is_begun(span) &&
		    (track->kind != SV_TRACK_ASYNC || span->self_ns == SV_UNKNOWN))
			span->self_ns = closed ? span->stop_ns - span->start_ns : SV_UNKNOWN;
		if (!nests)
			continue;
		next = give_forgotten(track, next, span->start_ns, stack);
		give_to_parent(
			stack, closed ? span->stop_ns : span->start_ns,
			(struct sv_coverage){ span->start_ns, span->stop_ns, span->self_ns });
		span->depth = (uint32_t)stack->spans.count;
		if (closed && !SV_APPEND(stack->spans, (struct parent){ span, span->start_ns }))
			return false;
	}
	give_forgotten(track, next, INT64_MAX, stack);
	return true;
}

/* Sorts rows that begin with their time, of which the first `*sorted` are in order already. Lowers
 * that to how many stay where they were. */
static bool sort_rest(struct sv_packed *table, const struct sv_packing *packing, size_t *sorted,
		      int (*compare_ties)(const void *, const void *))
{
	int64_t least_ns = INT64_MAX;

	if (*sorted == table->count)
		return true;
	for (size_t i = *sorted; i < table->count; i++)
		least_ns = sv_min(least_ns, *(const int64_t *)sv_unsealed_row(table, packing, i));
	*sorted =
		least_ns == INT64_MIN ? 0 : sv_packed_search(table, packing, *sorted, least_ns - 1);

	void *rows = sv_packed_unseal(table, packing, *sorted);

	if (rows)
		sv_time_sort(rows, table->count - *sorted, packing->row_size, compare_ties);
	return rows != NULL;
}

static void take_changed_spans(struct sv_track *track)
{
	size_t kept = track->sorted_spans;
	int64_t changed_ns = INT64_MAX;

	for (size_t i = kept; i < track->spans.count; i++) {
		const struct sv_span *span = sv_unsealed_span(track, i);

		changed_ns = sv_min(changed_ns, span->start_ns);
		if (span->name == CANCELLED)
			continue;
		if (i >= track->seen_spans) {
			track->self_times_unknown |= cuts_forgotten(track, span);
			track->has_late_spans |=
				kept && span->start_ns < sv_track_span(track, kept - 1).start_ns;
		}
		*sv_unsealed_span(track, kept++) = *span;
	}
	track->spans.count = kept;
	track->changed_ns = changed_ns;
}

/* This is the part of arranging that changes nothing of the track store but one track, and the
 * handles of its begun spans. */
static bool arrange_track(void *self, size_t index)
{
	struct sv_track_store *track_store = self;
	struct sv_track *track = &track_store->tracks.items[index];

	if (!sort_rest(&track->instants, &sv_instant_packing, &track->seen_instants,
		       sv_compare_positions) ||
	    !sort_rest(&track->samples, &sv_counter_packing, &track->seen_samples,
		       sv_compare_positions))
		return false;
	track->drawn_samples = lesser(track->drawn_samples, track->seen_samples);
	track->seen_instants = track->instants.count;
	track->seen_samples = track->samples.count;
	track->changed_ns = INT64_MAX;
	if (track->sorted_spans == track->spans.count)
		return true;
	take_changed_spans(track);
	if (!sort_rest(&track->spans, &sv_span_packing, &track->sorted_spans, compare_tied_spans))
		return false;

	const size_t first = track->sorted_spans;
	struct stack stack = { 0 };

	for (size_t i = first; track_store->begun.count && i < track->spans.count; i++)
		note_move(track_store, sv_unsealed_span(track, i), i);
	track->drawn_spans = lesser(track->drawn_spans, first);
	track->seen_spans = track->sorted_spans = track->spans.count;

	const bool ok = nest(track, first, &stack);

	free(stack.spans.items);
	return ok;
}

static bool is_at(const struct sv_track *track, size_t index, const struct sv_span *span)
{
	return index < track->spans.count &&
	       sv_track_span(track, index).start_ns == span->start_ns &&
	       sv_track_span(track, index).position == span->position;
}

static bool find_link_end(const struct sv_track_store *track_store, struct sv_span_link_end *end)
{
	const struct sv_track *track = &track_store->tracks.items[end->track];

	if (is_at(track, end->index, &end->span))
		return true;

	size_t lo = sv_span_seek(track, end->span.start_ns),
	       hi = sv_span_seek(track, end->span.start_ns + 1);

	while (lo < hi) {
		const size_t mid = lo + (hi - lo) / 2;

		if (compare_tied_spans(SV_COPIED(sv_track_span(track, mid)), &end->span) < 0)
			lo = mid + 1;
		else
			hi = mid;
	}
	end->index = (uint32_t)lo;
	return is_at(track, lo, &end->span);
}

static bool make_flows(struct sv_track_store *track_store)
{
	if (track_store->links.count || track_store->folded)
		track_store->flows.count = 0;
	for (size_t i = 0; i < track_store->links.count; i++) {
		struct sv_span_link *link = &track_store->links.items[i];

		if (find_link_end(track_store, &link->from) &&
		    find_link_end(track_store, &link->to) &&
		    !SV_APPEND(track_store->flows,
			       (struct sv_flow){ { link->from.track, link->from.index },
						 { link->to.track, link->to.index },
						 link->from.time_ns,
						 link->to.time_ns,
						 link->name }))
			return false;
	}
	return true;
}

bool sv_track_store_arrange(struct sv_track_store *track_store)
{
	const struct sv_track *const tracks = track_store->tracks.items;
	size_t unsorted = 0;

	for (size_t i = 0; i < track_store->tracks.count; i++)
		unsorted += tracks[i].spans.count - tracks[i].sorted_spans;

	const bool ok =
		sv_for_each(track_store->tracks.count, unsorted, arrange_track, track_store);

	for (size_t i = 0; i < track_store->tracks.count; i++) {
		track_store->unchanged_ns = sv_min(track_store->unchanged_ns, tracks[i].changed_ns);
		track_store->self_times_unknown |= tracks[i].self_times_unknown;
	}
	return track_store->arranged = ok && make_flows(track_store);
}

/* What comes next is likely to be sorted in among the latest rows. */
static size_t all_but_latest(const struct sv_packed *table)
{
	return table->count - lesser(table->count, SV_BLOCK_ROWS);
}

static size_t count_final_spans(struct sv_track *track)
{
	const size_t most = track->kind == SV_TRACK_ASYNC ? 0 : all_but_latest(&track->spans);
	size_t count = track->spans.sealed_count;

	while (count < most && !sv_span_is_begun(sv_unsealed_span(track, count)))
		count++;
	return count;
}

static bool pack_track(void *tracks, size_t index)
{
	struct sv_track *track = (struct sv_track *)tracks + index;

	return sv_packed_seal(&track->spans, &sv_span_packing, count_final_spans(track)) &&
	       sv_packed_seal(&track->instants, &sv_instant_packing,
			      all_but_latest(&track->instants)) &&
	       sv_packed_seal(&track->samples, &sv_counter_packing,
			      all_but_latest(&track->samples));
}

bool sv_track_store_pack(struct sv_track_store *track_store)
{
	struct sv_track *const tracks = track_store->tracks.items;
	size_t unsealed = 0;

	for (size_t i = 0; i < track_store->tracks.count; i++)
		unsealed += tracks[i].spans.count - tracks[i].spans.sealed_count;
	return sv_for_each(track_store->tracks.count, unsealed, pack_track, tracks);
}

/* A track's forgotten ranges are rebuilt from its old ones and its past spans, in their order. */
struct rebuild {
	typeof(((struct sv_track *)NULL)->forgotten) forgotten;
	bool coalesces;
	/* Whether any span has been kept since the last range, and whether a closed one has. */
	bool kept_any, kept_closed;
};

static bool add_forgotten(struct rebuild *rebuild, struct sv_coverage next)
{
	struct sv_coverage *last = rebuild->forgotten.count
					   ? &rebuild->forgotten.items[rebuild->forgotten.count - 1]
					   : NULL;

	if (last && !rebuild->kept_closed && next.stop_ns <= last->stop_ns)
		return true;
	if (last && rebuild->coalesces && !rebuild->kept_any) {
		last->covered_ns += next.covered_ns - sv_max(0, last->stop_ns - next.start_ns);
		last->stop_ns = next.stop_ns;
		return true;
	}
	rebuild->kept_any = rebuild->kept_closed = false;
	return SV_APPEND(rebuild->forgotten, next);
}

static bool note_forgotten(struct sv_track *track, int64_t time_ns, bool coalesces)
{
	/* Those before the first span are left alone, lest a long list be copied time and again. */
	const size_t first = coalesces ? 0
				       : SV_COUNT_BELOW(track->forgotten, start_ns,
							sv_track_span(track, 0).start_ns);
	typeof(track->forgotten) old = { 0 };
	size_t next = 0;
	bool ok = true;

	for (size_t i = first; ok && i < track->forgotten.count; i++)
		ok = SV_APPEND(old, track->forgotten.items[i]);
	track->forgotten.count = first;

	struct rebuild rebuild = { track->forgotten, .coalesces = coalesces };

	for (size_t i = 0; ok && i < track->spans.count; i++) {
		const struct sv_span *span = sv_unsealed_span(track, i);

		while (ok && next < old.count && old.items[next].start_ns < span->start_ns)
			ok = add_forgotten(&rebuild, old.items[next++]);
		if (!sv_span_is_past(span, time_ns)) {
			rebuild.kept_any = true;
			rebuild.kept_closed |= span->stop_ns != SV_UNKNOWN;
		} else if (ok && span->stop_ns > span->start_ns) {
			ok = add_forgotten(&rebuild,
					   (struct sv_coverage){ span->start_ns, span->stop_ns,
								 span->stop_ns - span->start_ns });
		}
	}
	while (ok && next < old.count)
		ok = add_forgotten(&rebuild, old.items[next++]);
	track->forgotten = rebuild.forgotten;
	free(old.items);
	return ok;
}

bool sv_track_store_forget(struct sv_track_store *track_store, uint32_t index,
			   struct sv_track_cut cut)
{
	struct sv_track *track = &track_store->tracks.items[index];
	size_t kept = 0;

	if (track->spans.count && !sv_packed_unseal(&track->spans, &sv_span_packing, 0))
		return false;
	if (sv_track_nests(track) && track->spans.count &&
	    !note_forgotten(track, cut.spans_ns, cut.coalesces))
		return false;
	for (size_t i = 0; i < track->spans.count; i++) {
		if (sv_span_is_past(sv_unsealed_span(track, i), cut.spans_ns))
			continue;
		note_move(track_store, sv_unsealed_span(track, i), kept);
		*sv_unsealed_span(track, kept++) = *sv_unsealed_span(track, i);
	}
	sv_packed_drop_first(&track->instants, &sv_instant_packing,
			     sv_instant_seek(track, cut.points_ns));
	sv_packed_drop_first(
		&track->samples, &sv_counter_packing,
		sv_packed_count_below(&track->samples, &sv_counter_packing, cut.points_ns));
	track->spared_spans = track->seen_spans = track->sorted_spans = track->spans.count = kept;
	track->seen_instants = track->instants.count;
	track->seen_samples = track->samples.count;
	track->drawn_spans = track->drawn_samples = 0;
	track_store->unchanged_ns = INT64_MIN;
	track_store->folded = true;
	return true;
}
