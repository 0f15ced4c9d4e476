/* Puts a book's tracks in order, and finds each span's depth and self time. */
#include "model/book.h"
#include "model/time_sort.h"

#include <stdlib.h>

struct open_span {
	struct sv_span *span;
	int64_t covered_to_ns; /* by its children so far */
};

struct stack {
	SV_ARRAY(struct open_span) spans;
};

static int64_t stop_for_order(const struct sv_span *span)
{
	return span->stop_ns == SV_UNKNOWN ? INT64_MAX : span->stop_ns;
}

static int compare_tied_spans(const void *left, const void *right)
{
	const struct sv_span *a = left, *b = right;

	return a->stop_ns != b->stop_ns ? sv_compare(stop_for_order(b), stop_for_order(a))
					: sv_compare(a->place, b->place);
}

/* A span's parent is the latest that does not end before it does. One that was never closed is
 * no parent, and children may overlap, so self time is what their union leaves. */
static bool nest(struct sv_track *track, struct stack *stack)
{
	stack->spans.count = 0;
	for (size_t i = 0; i < track->spans.count; i++) {
		struct sv_span *span = &track->spans.items[i];
		const bool closed = span->stop_ns != SV_UNKNOWN;

		span->self_ns = closed ? span->stop_ns - span->start_ns : SV_UNKNOWN;
		if (!sv_track_nests(track))
			continue;
		while (stack->spans.count &&
		       stack->spans.items[stack->spans.count - 1].span->stop_ns <
			       (closed ? span->stop_ns : span->start_ns))
			stack->spans.count--;
		span->depth = (uint32_t)stack->spans.count;
		if (!closed)
			continue;
		if (stack->spans.count) {
			struct open_span *parent = &stack->spans.items[stack->spans.count - 1];

			parent->span->self_ns -= sv_max(
				0, span->stop_ns - sv_max(span->start_ns, parent->covered_to_ns));
			parent->covered_to_ns = sv_max(parent->covered_to_ns, span->stop_ns);
		}
		if (!SV_APPEND(stack->spans, (struct open_span){ span, span->start_ns }))
			return false;
	}
	return true;
}

bool sv_book_arrange(struct sv_book *book)
{
	struct stack stack = { 0 };
	bool sound = true;

	for (size_t index = 0; index < book->tracks.count && sound && !book->arranged; index++) {
		struct sv_track *track = &book->tracks.items[index];

		SV_TIME_SORT(track->spans, compare_tied_spans);
		SV_TIME_SORT(track->moments, sv_compare_places);
		SV_TIME_SORT(track->readings, sv_compare_places);
		sound = nest(track, &stack);
	}
	free(stack.spans.items);
	book->arranged = sound;
	return sound;
}
