/* Every job of simulated runs is explained, and its figures are held to a count by brute force. */
#include "analysis/explain/causes.h"
#include "tests/support/simulator.h"
#include "tests/support/unit.h"

#include <stdlib.h>

enum {
	RUNS = 24,
	MOST_TASKS = 12
};

struct account {
	int64_t waiting_ns, idle_ns, asleep_ns, behind_ns, held_ns[MOST_TASKS];
};

/* What all the runs together have exercised. */
struct coverage {
	int64_t causes[SV_CAUSE_STALLED + 1], idle_ns, asleep_ns, behind_ns;
};

static const struct sv_lane_slice *slice_at(const struct sv_lane *lane, int64_t time_ns,
					    struct sv_lane_slice *copy)
{
	for (size_t i = 0; i < lane->slices.count; i++) {
		*copy = sv_lane_slice(lane, i);
		if (copy->start_ns <= time_ns && time_ns < copy->stop_ns)
			return copy;
	}
	return NULL;
}

static void count_moment(const struct sv_run *run, const struct sv_job *job, int64_t time_ns,
			 int64_t length_ns, struct account *account)
{
	const struct sv_lane_slice *own =
		slice_at(&sv_run_task(run, job->task)->lane, time_ns, SV_LOCAL(sv_lane_slice));
	bool idle = false, asleep = false, held = false;

	if (own && own->job == job->number)
		return;
	for (uint32_t cpu = 0; cpu < run->store->cpus.count; cpu++) {
		const struct sv_stored_cpu *stored = &run->store->cpus.items[cpu];
		const struct sv_lane_slice *slice =
			slice_at(&stored->lane, time_ns, SV_LOCAL(sv_lane_slice));

		if (!sv_run_may_use(run, job->task, cpu, time_ns))
			continue;
		if (slice)
			account->held_ns[run->registry.tasks.items[slice->who].id] += length_ns;
		held |= slice != NULL;
		asleep |= !slice && sv_series_at(&stored->asleep.series, time_ns) > 0;
		idle |= !slice && !(sv_series_at(&stored->asleep.series, time_ns) > 0);
	}
	account->waiting_ns += length_ns;
	account->idle_ns += idle ? length_ns : 0;
	account->asleep_ns += asleep && !idle ? length_ns : 0;
	account->behind_ns += held && !idle ? length_ns : 0;
}

/* Nothing changes between one record and the next. */
static struct account count_by_brute_force(const struct sv_run *run, const struct sv_job *job)
{
	const struct sv_record_log *log = &run->store->log;
	struct account account = { 0 };
	struct sv_error error;
	struct sv_record record = { 0 };
	int64_t at_ns = job->release_ns + job->backlog_ns;
	size_t index;

	REQUIRE(sv_log_seek(log, at_ns, &index, &error));
	for (; at_ns < job->end_ns; index++) {
		REQUIRE(sv_log_read(log, index, &record, &error));
		if (record.time_ns > at_ns)
			count_moment(run, job, at_ns, record.time_ns - at_ns, &account);
		at_ns = record.time_ns;
	}
	sv_record_release(&record);
	return account;
}

static void check_parts(const struct sv_explanation *why, const struct true_task *task)
{
	const struct sv_job_info *job = &why->job;
	const struct true_job *truth = &task->jobs.items[job->job - 1];

	assert_equal(job->running_ns, truth->running_ns);
	assert_equal(job->backlog_ns,
		     job->job > 1 ? sv_max(0, truth[-1].end_ns - truth->release_ns) : 0);
	assert_equal(job->blocked_ns, 0);
	assert_equal(job->running_ns + job->backlog_ns + job->waiting_ns + job->blocked_ns,
		     truth->end_ns - truth->release_ns);
	assert_equal(why->behind_job, job->backlog_ns ? job->job - 1 : SV_UNKNOWN);
}

static void check_waits(const struct sv_explanation *why, const struct account *account)
{
	size_t holders = 0;

	assert_equal(why->job.waiting_ns, account->waiting_ns);
	assert_equal(why->idle_ns, account->idle_ns);
	assert_equal(why->asleep_ns, account->asleep_ns);
	for (size_t task = 0; task < MOST_TASKS; task++)
		holders += account->held_ns[task] > 0;
	assert_equal(why->holder_count, holders);
	for (size_t i = 0; i < holders; i++) {
		assert_equal(why->holders[i].held_ns, account->held_ns[why->holders[i].task]);
		if (i)
			assert_in_range(why->holders[i].held_ns, 0, why->holders[i - 1].held_ns);
	}
}

/* Groups take a short cut to the cause, which must lead to the same one. */
static void check_costs(struct sv_run *run, const struct sv_job *job,
			const struct sv_explanation *why, const struct account *account)
{
	struct sv_evidence evidence;

	assert_true(sv_gather_evidence(run, job, &evidence));
	assert_equal(sv_largest_cause(&evidence), why->cause);
	assert_equal(evidence.waits->throttled_ns, why->throttled_ns);
	if (!why->budget_exhaustions) {
		assert_equal(why->throttled_ns, 0);
		assert_equal(evidence.behind_ns, account->behind_ns);
	}
}

/* Each stretch of a job goes to one root cause, but for its backlog and the work that was due. */
static void check_shares(struct sv_run *run, const struct sv_job *job)
{
	struct sv_excess excess;
	struct sv_shares shares;
	int64_t total_ns = job->backlog_ns;

	assert_true(sv_share_out(run, job, &excess, &shares));
	for (size_t cause = 0; cause < SV_ROOT_CAUSES; cause++)
		total_ns += shares.by_cause_ns[cause];
	assert_equal(total_ns + excess.due_ns, job->end_ns - job->release_ns);
}

static void check_job(struct sv_trace *trace, const struct sv_job *job, const struct truth *truth,
		      struct coverage *coverage)
{
	const int64_t task = trace->run.registry.tasks.items[job->task].id;
	const struct account account = count_by_brute_force(&trace->run, job);
	struct sv_error error;
	struct sv_explanation *why = sv_explanation_of_job(trace, task, job->number, &error);

	if (!why)
		FAIL("%s", error.text);
	if (truth)
		check_parts(why, &truth->tasks.items[task]);
	check_waits(why, &account);
	check_costs(&trace->run, job, why, &account);
	check_shares(&trace->run, job);
	assert_null(strstr(why->summary, "unknown"));
	assert_null(strstr(why->running_text, "unknown"));
	assert_null(strstr(why->waiting_text, "unknown"));
	coverage->causes[why->cause]++;
	coverage->asleep_ns += why->asleep_ns;
	coverage->idle_ns += why->idle_ns;
	coverage->behind_ns += account.behind_ns;
	sv_explanation_free(why);
}

/* `truth` may be NULL. */
static void check_trace(const char *text, const struct sv_options *options,
			const struct truth *truth, struct coverage *coverage)
{
	struct sv_trace *trace = load_text(text, options);

	for (uint32_t task = 0; task < trace->run.registry.tasks.count; task++) {
		const struct sv_stored_task *stored = sv_run_task(&trace->run, task);

		for (size_t i = 0; i < stored->jobs.count; i++)
			check_job(trace, SV_COPIED(sv_stored_job(stored, i)), truth, coverage);
	}
	sv_trace_free(trace);
}

TEST(simulated_runs_agree_with_brute_force)
{
	struct sv_options *options = OPTIONS("implicit-deadlines", "");
	struct coverage coverage = { 0 };

	for (uint32_t seed = 0; seed < RUNS; seed++) {
		const struct simulation simulation = {
			.seed = seed,
			.processors = 2 + seed % 3,
			.tasks = 5 + seed % (MOST_TASKS - 4),
			.clusters = 1 + seed / 3 % 2,
			.load = 0.4 + 0.15 * (seed % 5),
			.overruns = 0.15,
			.drop_late = seed % 4 == 3,
			.duration_ns = 200000000,
		};
		struct truth truth;
		char *text = simulate_text(&simulation, &truth);

		check_trace(text, options, &truth, &coverage);
		truth_free(&truth);
		free(text);
	}
	sv_options_free(options);
	assert_int_not_equal(coverage.causes[SV_CAUSE_OVERRUN], 0);
	assert_int_not_equal(coverage.causes[SV_CAUSE_BACKLOG], 0);
	assert_int_not_equal(coverage.causes[SV_CAUSE_INTERFERENCE], 0);
	assert_int_not_equal(coverage.causes[SV_CAUSE_THROTTLED], 0);
	assert_int_not_equal(coverage.causes[SV_CAUSE_LOW_FREQUENCY], 0);
}

/* A real scheduler seldom leaves a job waiting beside a free processor. This one acts at random. */
TEST(careless_schedules_agree_with_brute_force)
{
	static const char *const types[] = {
		"job_arrival",  "task_scheduled",        "task_scheduled", "task_preempted",
		"job_finished", "job_finished",          "proc_idled",     "proc_sleep",
		"proc_sleep",   "serv_budget_exhausted",
	};
	struct coverage coverage = { 0 };

	for (uint64_t seed = 0; seed < RUNS; seed++) {
		struct random random = { seed };
		struct sv_text text = { 0 };

		for (int64_t records = 0, time_s = 0; records < 400; records++) {
			const char *type = RANDOM_PICK(&random, types);
			const uint32_t task = random_below(&random, 4),
				       cpu = random_below(&random, 1 + seed % 3);

			time_s += random_below(&random, 3);
			sv_text_format(&text,
				       "{\"time\": %" PRId64
				       ", \"type\": \"%s\", \"tid\": %u, \"cpu\": %u}\n",
				       time_s, type, task, cpu);
		}
		check_trace(sv_text_string(&text), NULL, NULL, &coverage);
		sv_text_free(&text);
	}
	assert_int_not_equal(coverage.idle_ns, 0);
	assert_int_not_equal(coverage.asleep_ns, 0);
	assert_int_not_equal(coverage.behind_ns, 0);
	assert_int_not_equal(coverage.causes[SV_CAUSE_UNDISPATCHED], 0);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(simulated_runs_agree_with_brute_force),
		cmocka_unit_test(careless_schedules_agree_with_brute_force),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
