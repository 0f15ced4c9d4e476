#include "tables/explanations.h"

#include "analysis/explain/explain.h"
#include "analysis/explain/long_waits.h"
#include "tables/tables.h"

#include <stdlib.h>

/* Where thousands wait behind thousands, their lists of holders would be as long as the product. A
 * longer list than this is given only for a job that is asked for alone. */
enum {
	MOST_LISTED_HOLDERS = 1000
};

struct rows {
	SV_ARRAY(struct sv_miss) misses; /* worst first */
	SV_ARRAY(uint32_t) ranks;        /* of each, among all the run's misses */
	struct sv_long_waits long_waits;
};

struct explanations {
	struct sv_explanation_row row;
	struct sv_explanation *owned;
	struct sv_text holders;
	const struct rows *rows; /* its own, or those of the cursor that it shares */
	struct rows own_rows;
};

static bool find_misses(const struct sv_cursor *cursor, struct rows *rows)
{
	const struct sv_job *job = cursor->job;

	if (job)
		return SV_APPEND(rows->misses, sv_miss_at(cursor->run, job, job->end_ns)) &&
		       SV_APPEND(rows->ranks, 0);

	const struct sv_misses *all = sv_run_misses(cursor->run);

	if (!all || !SV_RESERVE(rows->misses, all->list.count) ||
	    !SV_RESERVE(rows->ranks, all->list.count) ||
	    !sv_rank_misses(cursor->run, all->list.items, all->list.count, rows->misses.items))
		return false;
	for (uint32_t rank = 0; rank < all->list.count; rank++) {
		if (sv_cursor_has_miss(cursor, &rows->misses.items[rank])) {
			rows->misses.items[rows->misses.count++] = rows->misses.items[rank];
			rows->ranks.items[rows->ranks.count++] = rank;
		}
	}
	return true;
}

static bool open_explanations(struct sv_cursor *cursor, struct sv_error *error)
{
	struct explanations *state = cursor->state;
	struct rows *rows = &state->own_rows;

	state->rows = rows;
	if (!find_misses(cursor, rows) ||
	    !sv_find_long_waits(cursor->run, rows->misses.items, rows->misses.count,
				&rows->long_waits))
		return sv_fail_memory(error);
	cursor->count = rows->misses.count;
	return true;
}

bool sv_share_explanations(struct sv_cursor *copy, const struct sv_cursor *cursor,
			   struct sv_run *run)
{
	struct explanations *state = calloc(1, sizeof(*state));

	*copy = *cursor;
	copy->run = run;
	copy->state = state;
	if (state)
		state->rows = ((const struct explanations *)cursor->state)->rows;
	return state != NULL;
}

const struct sv_miss *sv_explained_miss(const struct sv_cursor *cursor, size_t number)
{
	const struct explanations *state = cursor->state;

	return &state->rows->misses.items[number];
}

static uint64_t identify_explanation(const struct sv_cursor *cursor, size_t number)
{
	const struct explanations *state = cursor->state;

	return state->rows->ranks.items[number];
}

static const char *holders_as_json(struct sv_text *text, const struct sv_explanation *explanation,
				   int64_t origin_ns)
{
	sv_text_clear(text);
	sv_text_add(text, "[");
	for (size_t i = 0; i < explanation->holder_count; i++) {
		const struct sv_holder *holder = &explanation->holders[i];

		sv_text_add(text, i ? ", {\"task\": " : "{\"task\": ");
		sv_text_add(text, sv_plain_integer(holder->task).text);
		sv_text_add(text, ", \"name\": ");
		sv_text_add_json(text, holder->name);
		sv_text_add(text, ", \"held\": ");
		sv_value_add(text, SV_INTEGER(DURATION, holder->held_ns), SV_FORM_JSON);
		sv_text_add(text, ", \"server_deadline\": ");
		sv_value_add(
			text,
			sv_from_origin(SV_INTEGER(INSTANT, holder->server_deadline_ns), origin_ns),
			SV_FORM_JSON);
		sv_text_add(text, "}");
	}
	sv_text_add(text, "]");
	return sv_text_string(text);
}

static const void *read_explanation(struct sv_cursor *cursor, size_t number, struct sv_error *error)
{
	struct sv_run *run = cursor->run;
	struct explanations *state = cursor->state;
	struct sv_explanation_row *row = &state->row;
	const struct sv_miss *miss = sv_explained_miss(cursor, number);
	const struct sv_job *job = sv_job_of_miss(run, miss, SV_LOCAL(sv_job));
	const struct sv_interferer_request request = {
		.most_listed = cursor->quick ? 0
			       : cursor->job ? SIZE_MAX
					     : MOST_LISTED_HOLDERS,
		.longest = sv_long_wait_of(&state->rows->long_waits, number),
	};

	*row = (struct sv_explanation_row){ sv_miss_row(run, miss), .why = sv_unknown_explanation,
					    .diagnosis = sv_diagnosis_row(NULL) };
	if (!job)
		return row;
	if (!sv_explain_again(run, job, request, &state->owned, error))
		return NULL;
	row->why = *state->owned;
	row->diagnosis = sv_diagnosis_row(row->why.diagnosis);
	row->cause = sv_cause_name(row->why.cause);
	if (row->why.first_job != SV_UNKNOWN)
		row->first_cause = sv_cause_name(row->why.first_cause);
	if (!cursor->quick && row->why.holder_count <= request.most_listed)
		row->holders = holders_as_json(&state->holders, &row->why, sv_run_origin(run));
	return !state->holders.failed || sv_fail_memory(error) ? row : NULL;
}

static void release_explanations(void *own)
{
	struct explanations *state = own;

	sv_explanation_free(state->owned);
	sv_text_free(&state->holders);
	free(state->own_rows.misses.items);
	free(state->own_rows.ranks.items);
	sv_long_waits_free(&state->own_rows.long_waits);
}

#define COLUMN(...) SV_COLUMN(struct sv_explanation_row, __VA_ARGS__)

static const struct sv_column columns[] = {
	SV_JOB_COLUMNS,
	{ COLUMN("cause", STRING, cause) },
	{ COLUMN("summary", STRING, why.summary) },
	{ COLUMN("end", INSTANT, job.info.end_ns) },
	{ COLUMN("median_running", DURATION, why.median_running_ns) },
	{ COLUMN("wcet", DURATION, why.wcet_ns) },
	{ COLUMN("lowest_mhz", REAL, why.lowest_mhz) },
	{ COLUMN("mean_mhz", REAL, why.mean_mhz) },
	{ COLUMN("highest_mhz", REAL, why.highest_mhz) },
	{ COLUMN("top_mhz", REAL, why.top_mhz) },
	{ COLUMN("running_at_top", DURATION, why.running_at_top_ns) },
	{ COLUMN("would_fit_at_top", FLAG, why.would_fit_at_top) },
	{ COLUMN("behind_job", ID, why.behind_job) },
	{ COLUMN("first_job", ID, why.first_job) },
	{ COLUMN("first_cause", STRING, first_cause) },
	{ COLUMN("holders", JSON, holders), .slow = true },
	{ COLUMN("idle", DURATION, why.idle_ns) },
	{ COLUMN("asleep", DURATION, why.asleep_ns) },
	{ COLUMN("budget_exhaustions", COUNT, why.budget_exhaustions) },
	{ COLUMN("throttled", DURATION, why.throttled_ns) },
	{ COLUMN("running_text", STRING, why.running_text) },
	{ COLUMN("backlog_text", STRING, why.backlog_text) },
	{ COLUMN("waiting_text", STRING, why.waiting_text) },
	{ COLUMN("blocked_text", STRING, why.blocked_text) },
	SV_EFFECTIVE_PREEMPTIONS_COLUMN,
	{ COLUMN("root_cause", STRING, diagnosis.root_cause) },
	{ COLUMN("culprit", STRING, diagnosis.culprit) },
	{ COLUMN("culprit_job", ID, diagnosis.culprit_job) },
	{ COLUMN("certain", FLAG, diagnosis.certain) },
	{ COLUMN("remedy", STRING, diagnosis.remedy) },
	{ COLUMN("interrupted", DURATION, why.interrupted_ns) },
	{ COLUMN("release_delay", DURATION, why.release_delay_ns) },
	{ 0 },
};

const struct sv_table sv_explanations_table = {
	.name = "explanations",
	.columns = columns,
	.needs = SV_KEEP_SCHEDULE,
	.state_size = sizeof(struct explanations),
	.open = open_explanations,
	.read = read_explanation,
	.identify = identify_explanation,
	.release = release_explanations,
};
