#include "analysis/explain/interferers.h"

#include "analysis/causes/throttling.h"

#include <math.h>
#include <stdlib.h>

enum {
	BLOCK_SLICES = 128
};

/* What an interferer's words need of some of its slices. */
struct extremes {
	struct sv_lane_slice longest;
	int64_t earliest_deadline_ns, latest_deadline_ns; /* of its server */
};

static const struct extremes of_no_slice = { .earliest_deadline_ns = INT64_MAX,
					     .latest_deadline_ns = INT64_MIN };

/* A busy task has the same slices in the waits of all that it starves, so the extremes of each
 * whole block of its lane are kept. */
struct sv_slice_block {
	int64_t affinity; /* only slices on its processors count */
	struct extremes extremes;
};

/* Of equal slices, the one on the lower processor is taken, and then the earlier. */
static void add_extremes(struct extremes *sum, const struct extremes *later, bool by_processor)
{
	const int64_t longer_ns = (later->longest.stop_ns - later->longest.start_ns) -
				  (sum->longest.stop_ns - sum->longest.start_ns);

	if (longer_ns > 0 || (!longer_ns && by_processor && later->longest.who < sum->longest.who))
		sum->longest = later->longest;
	sum->earliest_deadline_ns = sv_min(sum->earliest_deadline_ns, later->earliest_deadline_ns);
	sum->latest_deadline_ns = sv_max(sum->latest_deadline_ns, later->latest_deadline_ns);
}

/* Returns false if the slice comes after the piece. */
static bool add_slice(const struct sv_run *run, uint32_t task, size_t index,
		      struct sv_wait_piece piece, struct extremes *sum)
{
	struct sv_lane_slice slice = sv_lane_slice(&sv_run_task(run, task)->lane, index);

	if (slice.start_ns >= piece.range.to_ns)
		return false;
	if (!sv_affinity_has_cpu(run, piece.affinity, slice.who))
		return true;
	slice.start_ns = sv_max(slice.start_ns, piece.range.from_ns);
	slice.stop_ns = sv_min(slice.stop_ns, piece.range.to_ns);

	const int64_t first_ns = sv_server_deadline_at(run, task, slice.start_ns),
		      last_ns = sv_server_deadline_at(run, task, slice.stop_ns - 1);

	add_extremes(sum, &(struct extremes){ slice, first_ns, sv_max(first_ns, last_ns) }, true);
	return true;
}

/* The block starts at that slice, and lies within the piece. */
static bool add_block(const struct sv_run *run, uint32_t task, size_t first,
		      struct sv_wait_piece piece, struct sv_interferers *found,
		      struct extremes *sum)
{
	const int64_t key = (int64_t)(first / BLOCK_SLICES) << 32 | task;
	const uint32_t known = sv_idmap_find(&found->block_of_key, key),
		       index = known == SV_NONE ? (uint32_t)found->blocks.count : known;

	if (known == SV_NONE && (!SV_EXTEND(found->blocks, (size_t)index + 1) ||
				 !sv_idmap_put(&found->block_of_key, key, index)))
		return false;

	struct sv_slice_block *block = &found->blocks.items[index];

	if (known == SV_NONE || block->affinity != piece.affinity) {
		*block = (struct sv_slice_block){ piece.affinity, of_no_slice };
		for (size_t i = first; i < first + BLOCK_SLICES; i++)
			add_slice(run, task, i, piece, &block->extremes);
	}
	add_extremes(sum, &block->extremes, true);
	return true;
}

static bool add_piece(const struct sv_run *run, uint32_t task, struct sv_wait_piece piece,
		      struct sv_interferers *found, struct extremes *whole)
{
	const struct sv_lane *lane = &sv_run_task(run, task)->lane;
	const size_t first = sv_lane_seek(lane, piece.range.from_ns);
	struct extremes sum = of_no_slice;

	for (size_t i = first; i < lane->slices.count;) {
		if (i % BLOCK_SLICES == 0 && i > first && i + BLOCK_SLICES <= lane->slices.count &&
		    sv_lane_slice(lane, i + BLOCK_SLICES - 1).stop_ns <= piece.range.to_ns) {
			if (!add_block(run, task, i, piece, found, &sum))
				return false;
			i += BLOCK_SLICES;
		} else if (!add_slice(run, task, i++, piece, &sum)) {
			break;
		}
	}
	add_extremes(whole, &sum, false);
	return true;
}

static void note_rank(const struct sv_run *run, struct sv_lane_slice longest,
		      struct sv_interferer *interferer)
{
	const uint32_t task = interferer->task;
	const struct sv_job *job = run->registry.info.scheduler.lacks_job_deadlines
					   ? NULL
					   : sv_run_job(run, task, longest.job, SV_LOCAL(sv_job));

	interferer->job_deadline_ns = job ? job->deadline_ns : SV_UNKNOWN;
	interferer->priority = sv_counter_at(run, task, SV_COUNTER_PRIORITY, longest.start_ns);
	interferer->boosted = sv_counter_at(run, task, SV_COUNTER_BOOSTED, longest.start_ns) > 0;
	interferer->non_preemptive =
		sv_counter_at(run, task, SV_COUNTER_NON_PREEMPTIVE, longest.start_ns) > 0;
}

static bool add_interferer(const struct sv_run *run, struct sv_held_time time,
			   struct sv_interferers *found)
{
	struct sv_interferer interferer = { time.task, time.held_ns, SV_UNKNOWN,
					    .job_deadline_ns = SV_UNKNOWN, .priority = NAN };
	const bool named = found->list.count < SV_NAMED_HOLDERS;
	struct extremes extremes = of_no_slice;

	for (size_t i = 0; i < found->pieces.list.count && (named || sv_has_server(run, time.task));
	     i++)
		if (!add_piece(run, time.task, found->pieces.list.items[i], found, &extremes))
			return false;
	if (extremes.longest.start_ns < extremes.longest.stop_ns) {
		interferer.server_deadline_ns = extremes.earliest_deadline_ns;
		interferer.deadline_moved =
			extremes.latest_deadline_ns > extremes.earliest_deadline_ns;
		if (named)
			note_rank(run, extremes.longest, &interferer);
	}
	return SV_APPEND(found->list, interferer);
}

bool sv_find_interferers(const struct sv_run *run, const struct sv_job *job,
			 struct sv_interferer_request request, struct sv_interferers *found)
{
	const size_t most_listed = request.most_listed;
	const bool known = request.longest && (request.longest->count > most_listed ||
					       request.longest->count <= SV_NAMED_HOLDERS);

	found->list.count = found->count = 0;
	if (!sv_find_wait_pieces(run, job, &found->pieces) ||
	    (!known && !sv_count_held_times(run, &found->pieces, &found->times)))
		return false;

	const struct sv_longest_holders longest =
		known ? *request.longest : sv_longest_holders(&found->times);
	const struct sv_held_time *list = longest.list;
	size_t listed = longest.count;

	if (listed > SV_NAMED_HOLDERS && listed <= most_listed) {
		if (!SV_COPY(found->sorted, found->times.heap))
			return false;
		sv_sort_held_times(found->sorted.items, listed);
		list = found->sorted.items;
	} else if (listed > SV_NAMED_HOLDERS) {
		listed = SV_NAMED_HOLDERS;
	}
	for (size_t i = 0; i < listed; i++)
		if (!add_interferer(run, list[i], found))
			return false;
	found->count = longest.count;
	return true;
}

void sv_interferers_free(struct sv_interferers *found)
{
	free(found->list.items);
	free(found->pieces.list.items);
	sv_held_times_free(&found->times);
	free(found->sorted.items);
	free(found->blocks.items);
	sv_idmap_free(&found->block_of_key);
	*found = (struct sv_interferers){ 0 };
}
