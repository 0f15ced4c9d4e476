#include "analysis/causes/shares.h"

struct sv_share sv_share_of(enum sv_root_cause cause, enum sv_state state, struct sv_range stretch)
{
	return (struct sv_share){ .cause = cause,
				  .state = state,
				  .task = SV_NONE,
				  .name = SV_NONE,
				  .cost_ns = sv_range_length(stretch),
				  .longest = stretch,
				  .job = SV_NO_JOB,
				  .waker = SV_NONE,
				  .cpu = SV_NONE,
				  .certain = true };
}

static bool same_culprit(const struct sv_share *a, const struct sv_share *b)
{
	return a->task == b->task && a->cause == b->cause && a->name == b->name &&
	       a->by_earlier_job == b->by_earlier_job;
}

void sv_add_share(struct sv_shares *shares, const struct sv_share *share)
{
	if (share->cost_ns <= 0)
		return;
	shares->by_cause_ns[share->cause] += share->cost_ns;
	for (struct sv_share *known = shares->list; known < shares->list + shares->count; known++) {
		if (same_culprit(known, share) && known->state == share->state) {
			const int64_t cost_ns = known->cost_ns + share->cost_ns;

			if (sv_range_length(share->longest) > sv_range_length(known->longest))
				*known = *share;
			known->cost_ns = cost_ns;
			return;
		}
	}
	if (shares->count < SV_MOST_SHARES) {
		shares->list[shares->count++] = *share;
		return;
	}

	struct sv_share *least = shares->list;

	for (struct sv_share *known = least + 1; known < shares->list + SV_MOST_SHARES; known++)
		least = known->cost_ns < least->cost_ns ? known : least;
	if (share->cost_ns > least->cost_ns)
		*least = *share;
}

enum sv_root_cause sv_costliest_cause(const struct sv_shares *shares, enum sv_root_cause except)
{
	enum sv_root_cause best = SV_ROOT_UNKNOWN;
	int64_t most_ns = 0;

	for (size_t i = 0; i < shares->count; i++) {
		const enum sv_root_cause cause = shares->list[i].cause;

		if (cause != except && cause != SV_ROOT_OWN_WORK &&
		    shares->by_cause_ns[cause] > most_ns) {
			best = cause;
			most_ns = shares->by_cause_ns[cause];
		}
	}
	return best;
}

struct sv_share sv_largest_share(const struct sv_shares *shares, enum sv_root_cause cause)
{
	const struct sv_share *const end = shares->list + shares->count;
	struct sv_share best = sv_share_of(cause, SV_STATE_RUNNING, (struct sv_range){ 0 });
	int64_t most_ns = 0;

	for (const struct sv_share *share = shares->list; share < end; share++) {
		int64_t total_ns = 0;

		if (share->cause != cause)
			continue;
		for (const struct sv_share *other = shares->list; other < end; other++)
			if (same_culprit(share, other))
				total_ns += other->cost_ns;
		if (total_ns > most_ns || (total_ns == most_ns && share->cost_ns > best.cost_ns)) {
			best = *share;
			most_ns = total_ns;
		}
	}
	best.others_ns = shares->by_cause_ns[cause] - most_ns;
	return best;
}
