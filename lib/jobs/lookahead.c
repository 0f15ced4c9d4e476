#include "jobs/lookahead.h"

#include <stdlib.h>

enum {
	/* A rhythm is searched for after this many held sleeps, and after each doubling. */
	FIRST_SEARCH = 20,
	MOST_SEARCHES = 4,
	FEWEST_STRAYS = 3, /* that show a change of rhythm, where no more waits can come */
	HISTORY = 64,      /* waits that are kept after they are split */
	KEPT_FOR_EXIT = 4, /* waits that may prove to be part of the thread's clean-up */
	WAITS_A_REFIT = 128,
	/* Of a normal thread that another releases: */
	SHORTEST_PERIOD_NS = 900000,
	FEWEST_BURSTS = 5,
};

static struct sv_waits waits_from(const struct sv_lookahead *lookahead, size_t first)
{
	if (!lookahead->waits.items)
		return (struct sv_waits){ 0 };
	return (struct sv_waits){ lookahead->waits.items + first, lookahead->waits.count - first };
}

/* Whether its wake-ups may be messages that another thread passes as fast as it can. Their even
 * intervals measure that thread's work, and a few bursts of them may lie on a grid by chance. */
static bool may_be_exchange(const struct sv_lookahead *lookahead, const struct sv_rhythm *rhythm)
{
	return lookahead->is_normal && !lookahead->given_ns &&
	       rhythm->releaser.kind == SV_WAKER_THREAD && rhythm->grid.period_ns > 0;
}

static struct sv_rhythm find_rhythm(const struct sv_lookahead *lookahead, size_t first)
{
	struct sv_rhythm rhythm = sv_find_rhythm(waits_from(lookahead, first), lookahead->given_ns,
						 lookahead->has_slept, &lookahead->rhythm);

	if (may_be_exchange(lookahead, &rhythm) && rhythm.grid.period_ns < SHORTEST_PERIOD_NS)
		rhythm.grid = (struct sv_release_grid){ 0 };
	return rhythm;
}

/* The rhythm of the held waits. Those before them count too, unless they had another. */
static struct sv_rhythm find_held_rhythm(const struct sv_lookahead *lookahead)
{
	const struct sv_rhythm of_all = find_rhythm(lookahead, 0);

	if (!lookahead->split)
		return of_all;

	const struct sv_rhythm of_held = find_rhythm(lookahead, lookahead->split);
	size_t explained = 0;

	for (size_t i = lookahead->split; i < lookahead->waits.count; i++)
		explained += sv_is_on_rhythm(&of_all, &lookahead->waits.items[i]);
	return !sv_is_irregular_timer(&of_all) && 2 * explained > of_held.evidence ? of_all
										   : of_held;
}

static bool counts_as_sleep(const struct sv_lookahead *lookahead, const struct sv_wait *wait)
{
	return sv_wait_length(wait) > 0 && (wait->kind != SV_WAIT_BLOCKED || !lookahead->has_slept);
}

static void make_ready(struct sv_lookahead *lookahead, size_t end)
{
	if (end > lookahead->ready)
		lookahead->ready = end;
	lookahead->held_sleeps = lookahead->failed_searches = 0;
	for (size_t i = lookahead->ready; i < lookahead->waits.count; i++)
		lookahead->held_sleeps += counts_as_sleep(lookahead, &lookahead->waits.items[i]);
}

/* The held waits are ready up to the last that is plainly a release by the new rhythm. */
static void change_rhythm(struct sv_lookahead *lookahead, struct sv_rhythm rhythm)
{
	size_t end = lookahead->waits.count;

	lookahead->former = lookahead->rhythm;
	lookahead->rhythm = rhythm;
	lookahead->next_refit = lookahead->wait_count + FIRST_SEARCH;
	while (end > lookahead->split &&
	       !sv_is_plain_release(&rhythm, &lookahead->waits.items[end - 1]))
		end--;
	make_ready(lookahead, end);
}

/* Whether so many of the held waits, over several periods, are strays. A thread on a timer's rhythm
 * may nap, catch up and wait for locks, though not for locks alone. */
static bool has_left_rhythm(const struct sv_lookahead *lookahead, size_t fewest)
{
	const struct sv_rhythm *rhythm = &lookahead->rhythm;
	const struct sv_waits held = waits_from(lookahead, lookahead->split);
	double periods = 0;
	size_t strays = 0;

	if (rhythm->rule != SV_RULE_GRID && rhythm->rule != SV_RULE_RELATIVE_SLEEP)
		return true;
	for (size_t i = 0; i < held.count; i++) {
		const struct sv_wait *wait = &held.items[i];

		periods = (double)(wait->to_ns - held.items[0].from_ns) / rhythm->grid.period_ns;
		strays += sv_may_end_job(rhythm, wait) && !sv_is_brief(rhythm, wait) &&
			  !sv_is_usual_nap(rhythm, wait) &&
			  periods > (sv_wait_is_timed(wait) ? 0.5 : SV_CONVINCING_RELEASES);
	}
	return strays >= fewest && periods > FEWEST_STRAYS - 1;
}

static int count_bursts(struct sv_waits waits, const struct sv_rhythm *rhythm)
{
	int64_t last_ns = 0;
	int bursts = 0;

	for (size_t i = 0; i < waits.count; i++) {
		if (!sv_is_on_rhythm(rhythm, &waits.items[i]))
			continue;
		bursts += !bursts ||
			  (double)(waits.items[i].to_ns - last_ns) > rhythm->grid.period_ns / 2;
		last_ns = waits.items[i].to_ns;
	}
	return bursts;
}

/* A first sleep may yet come to a thread that has only blocked, and a loop to one that starts up.
 */
static bool is_convincing(const struct sv_lookahead *lookahead, const struct sv_rhythm *rhythm)
{
	if (sv_is_irregular_timer(rhythm) || rhythm->wait_kind == SV_WAIT_BLOCKED)
		return false;
	if (may_be_exchange(lookahead, rhythm))
		return count_bursts(waits_from(lookahead, 0), rhythm) >= FEWEST_BURSTS;
	return rhythm->rule == SV_RULE_WAKEUP
		       ? !lookahead->starting_up || rhythm->grid.period_ns > 0
		       : rhythm->evidence >= SV_CONVINCING_RELEASES;
}

static void search(struct sv_lookahead *lookahead, bool forced)
{
	const bool is_due = lookahead->wanted || lookahead->rhythm.rule == SV_RULE_NONE ||
			    lookahead->wait_count >= lookahead->next_refit;

	if (is_due && has_left_rhythm(lookahead, SV_CONVINCING_RELEASES)) {
		const struct sv_rhythm found = find_held_rhythm(lookahead);

		if (!is_convincing(lookahead, &found) &&
		    ++lookahead->failed_searches < MOST_SEARCHES && !forced)
			return;
		change_rhythm(lookahead, found);
		if (!lookahead->wanted)
			lookahead->next_refit = 4 * lookahead->wait_count;
		if (lookahead->held_sleeps < FIRST_SEARCH && !forced)
			return;
	}
	make_ready(lookahead, lookahead->waits.count - KEPT_FOR_EXIT);
}

/* Follows a clock that drifts, and takes what a longer stretch shows better. */
static void refit(struct sv_lookahead *lookahead)
{
	const struct sv_rhythm found = find_rhythm(lookahead, 0);

	if (found.evidence >= SV_CONVINCING_RELEASES &&
	    sv_is_plain_release(&found, &lookahead->waits.items[lookahead->waits.count - 1]))
		lookahead->rhythm = found;
	lookahead->last_refit = lookahead->wait_count;
	lookahead->next_refit = lookahead->wait_count +
				(lookahead->wanted ? sv_min(lookahead->wait_count, WAITS_A_REFIT)
						   : lookahead->wait_count);
}

/* A grid that has drifted would make responses seem late, so it is fitted again even unwanted. */
static bool is_refit_due(const struct sv_lookahead *lookahead)
{
	const struct sv_rhythm *rhythm = &lookahead->rhythm;
	const struct sv_wait *last = &lookahead->waits.items[lookahead->waits.count - 1];

	return lookahead->wait_count >= lookahead->next_refit ||
	       (rhythm->rule == SV_RULE_GRID &&
		lookahead->wait_count >= lookahead->last_refit + WAITS_A_REFIT &&
		llabs(sv_grid_lateness_ns(rhythm->grid, last->due_ns)) > rhythm->jitter_ns);
}

bool sv_lookahead_add(struct sv_lookahead *lookahead, const struct sv_wait *wait)
{
	if (lookahead->rhythm.wait_kind == SV_WAIT_BLOCKED && lookahead->has_slept)
		lookahead->rhythm = (struct sv_rhythm){ .rule = SV_RULE_NONE };
	if (lookahead->split == lookahead->waits.count && lookahead->split &&
	    is_refit_due(lookahead))
		refit(lookahead);
	if (lookahead->split >= 2 * (size_t)HISTORY) {
		SV_DROP_FIRST(lookahead->waits, lookahead->split - HISTORY);
		lookahead->split = lookahead->ready = HISTORY;
	}
	if (!SV_APPEND(lookahead->waits, *wait))
		return false;

	const bool full = lookahead->waits.count - lookahead->split >= SV_MOST_HELD;

	lookahead->wait_count++;
	lookahead->held_sleeps += counts_as_sleep(lookahead, wait);
	if (sv_is_plain_release(&lookahead->rhythm, wait))
		make_ready(lookahead, lookahead->waits.count);
	else if (full || lookahead->held_sleeps >= (size_t)FIRST_SEARCH
							   << lookahead->failed_searches)
		search(lookahead, full);
	return true;
}

bool sv_lookahead_drain(struct sv_lookahead *lookahead)
{
	const enum sv_release_rule rule = lookahead->rhythm.rule;

	if (rule != SV_RULE_NONE && (rule == SV_RULE_WAKEUP || !lookahead->wanted ||
				     !has_left_rhythm(lookahead, FEWEST_STRAYS)))
		return false;
	change_rhythm(lookahead, find_held_rhythm(lookahead));
	return lookahead->ready > lookahead->split;
}

void sv_lookahead_clear(struct sv_lookahead *lookahead)
{
	free(lookahead->waits.items);
	lookahead->waits = (typeof(lookahead->waits)){ 0 };
	lookahead->split = lookahead->ready = lookahead->held_sleeps = lookahead->failed_searches =
		0;
}
