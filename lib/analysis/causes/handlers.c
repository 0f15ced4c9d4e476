#include "analysis/causes/handlers.h"

struct sv_handler_walk sv_walk_handlers(const struct sv_run *run, uint32_t cpu,
					struct sv_range range)
{
	const uint32_t index = run->registry.processors.items[cpu].interrupt_track;
	struct sv_handler_walk walk = { .piece.to_ns = range.from_ns, .to_ns = range.to_ns };

	if (index == SV_NONE || !run->track_store.tracks.items[index].spans.count)
		return walk;
	walk.track = &run->track_store.tracks.items[index];
	/* A handler that is under way began no earlier than the last outermost one. */
	walk.next = sv_span_seek(walk.track, range.from_ns + 1);
	while (walk.next > 0 && sv_track_span(walk.track, --walk.next).depth > 0)
		;
	walk.end = walk.track->spans.count;
	return walk;
}

static int64_t stop_of(const struct sv_handler_walk *walk, size_t index)
{
	const int64_t stop_ns = sv_track_span(walk->track, index).stop_ns;

	return stop_ns == SV_UNKNOWN ? INT64_MAX : stop_ns;
}

bool sv_next_handler(struct sv_handler_walk *walk)
{
	const int64_t now_ns = walk->piece.to_ns;

	if (now_ns >= walk->to_ns)
		return false;
	while (walk->depth && stop_of(walk, walk->open[walk->depth - 1]) <= now_ns)
		walk->depth--;
	for (; walk->next != walk->end && sv_track_span(walk->track, walk->next).start_ns <= now_ns;
	     walk->next++)
		if (stop_of(walk, walk->next) > now_ns && walk->depth < SV_COUNT(walk->open))
			walk->open[walk->depth++] = (uint32_t)walk->next;

	const size_t innermost = walk->depth ? walk->open[walk->depth - 1] : 0;

	walk->name = walk->depth ? sv_track_span(walk->track, innermost).name : SV_NONE;
	walk->piece = (struct sv_range){ now_ns,
					 walk->depth ? sv_min(walk->to_ns, stop_of(walk, innermost))
						     : walk->to_ns };
	if (walk->next != walk->end)
		walk->piece.to_ns =
			sv_min(walk->piece.to_ns, sv_track_span(walk->track, walk->next).start_ns);
	return true;
}

int64_t sv_handlers_ns(const struct sv_run *run, uint32_t cpu, struct sv_range range)
{
	int64_t total_ns = 0;

	if (run->registry.processors.items[cpu].interrupt_track == SV_NONE)
		return 0;
	for (struct sv_handler_walk walk = sv_walk_handlers(run, cpu, range);
	     sv_next_handler(&walk);)
		total_ns += walk.name == SV_NONE ? 0 : sv_range_length(walk.piece);
	return total_ns;
}

bool sv_has_handlers(const struct sv_run *run)
{
	for (size_t i = 0; i < run->registry.processors.count; i++)
		if (run->registry.processors.items[i].interrupt_track != SV_NONE)
			return true;
	return false;
}
