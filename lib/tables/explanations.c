#include "tables/explanations.h"

#include "analysis/explain/explain.h"
#include "analysis/explain/waits.h"
#include "tables/tables.h"

#include <inttypes.h>
#include <stdlib.h>

/* Where thousands wait behind thousands, naming who held the processors for each of them would take
 * their product. The worst misses get that, as far as these counts of slices go, and so does any
 * short wait. */
enum {
	NAMED_ANYWAY = 4000000,
	NAMED_FOR_EACH_SLICE = 16,
	SHORT_WAIT = 256,
};

struct explanations {
	struct sv_explanation_row row;
	struct sv_explanation *owned;
	struct sv_text holders;
	SV_ARRAY(struct sv_miss) misses; /* worst first */
	size_t always_named;             /* how many of those, from the first */
};

static int64_t slices_in_wait(const struct sv_run *run, const struct sv_job *job)
{
	if (!job || sv_run_hides_running(run, job->task) || sv_job_waiting_ns(job) <= 0)
		return 0;
	return sv_slices_within(
		run, (struct sv_range){ job->release_ns + job->backlog_ns, job->end_ns });
}

static bool find_misses(struct sv_cursor *cursor, struct explanations *state)
{
	const struct sv_job *job = cursor->job;

	if (job)
		return SV_APPEND(state->misses, sv_miss_at(cursor->run, job, job->end_ns));

	const struct sv_misses *misses = sv_run_misses(cursor->run);

	return misses && SV_EXTEND(state->misses, misses->list.count) &&
	       sv_rank_misses(cursor->run, misses->list.items, misses->list.count,
			      state->misses.items);
}

static bool open_explanations(struct sv_cursor *cursor, struct sv_error *error)
{
	struct explanations *state = cursor->state;
	int64_t slices =
		NAMED_ANYWAY + NAMED_FOR_EACH_SLICE * sv_slices_within(cursor->run, SV_ALL_TIME);

	if (!find_misses(cursor, state))
		return sv_fail_memory(error);
	for (uint32_t i = 0; i < state->misses.count; i++) {
		const struct sv_miss *miss = &state->misses.items[i];
		const struct sv_job *job = sv_job_of_miss(cursor->run, miss, SV_LOCAL(sv_job));

		if (slices > 0) {
			slices -= slices_in_wait(cursor->run, job);
			state->always_named++;
		}
		if ((cursor->job || sv_cursor_has_miss(cursor, miss)) &&
		    !SV_APPEND(cursor->keys, (struct sv_row_key){ { i }, 0, i }))
			return sv_fail_memory(error);
	}
	return true;
}

const struct sv_miss *sv_explained_miss(const struct sv_cursor *cursor, size_t number)
{
	const struct explanations *state = cursor->state;

	return &state->misses.items[cursor->keys.items[number].index];
}

static const char *holders_as_json(struct sv_text *text, const struct sv_explanation *explanation,
				   int64_t origin_ns)
{
	sv_text_clear(text);
	sv_text_add(text, "[");
	for (size_t i = 0; i < explanation->holder_count; i++) {
		const struct sv_holder *holder = &explanation->holders[i];

		sv_text_format(text, "%s{\"task\": %" PRId64 ", \"name\": ", i ? ", " : "",
			       holder->task);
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
	const bool named = cursor->keys.items[number].index < state->always_named ||
			   slices_in_wait(run, job) <= SHORT_WAIT;

	*row = (struct sv_explanation_row){ sv_miss_row(run, miss), .why = sv_unknown_explanation,
					    .diagnosis = sv_diagnosis_row(NULL) };
	if (!job)
		return row;
	sv_explanation_free(state->owned);
	state->owned = (named ? sv_explain : sv_explain_without_holders)(run, job, error);
	if (!state->owned)
		return NULL;
	row->why = *state->owned;
	row->diagnosis = sv_diagnosis_row(row->why.diagnosis);
	row->cause = sv_cause_name(row->why.cause);
	if (row->why.first_job != SV_UNKNOWN)
		row->first_cause = sv_cause_name(row->why.first_cause);
	if (named && !cursor->quick)
		row->holders = holders_as_json(&state->holders, &row->why, sv_run_origin(run));
	return !state->holders.failed || sv_fail_memory(error) ? row : NULL;
}

static void release_explanations(void *own)
{
	struct explanations *state = own;

	sv_explanation_free(state->owned);
	sv_text_free(&state->holders);
	free(state->misses.items);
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
	.release = release_explanations,
};
