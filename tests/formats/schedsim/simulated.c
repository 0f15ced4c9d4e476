/* Properties of whole traces, held to what the simulator knows to have happened. */
#include "tests/support/simulator.h"
#include "tests/support/unit.h"

#include "analysis/metrics/metrics.h"

#include <math.h>
#include <stdlib.h>

enum {
	RUNS = 60
};

/* From nearly idle to twice overloaded, under both policies, stopped at any moment. */
static struct simulation plan_for(uint64_t seed)
{
	struct random random = { seed };
	struct simulation plan = { .seed = seed, .drop_late = seed % 2 };

	plan.processors = 1 + random_below(&random, 6);
	plan.clusters = 1 + random_below(&random, (plan.processors + 1) / 2);
	plan.tasks = plan.processors + 1 + random_below(&random, 8);
	plan.load = (double)random_between(&random, 2, 20) / 10;
	plan.overruns = (double)random_below(&random, 4) / 10;
	plan.duration_ns = random_between(&random, 100, 250) * 1000000;
	return plan;
}

struct comparison {
	const struct truth *truth;
	bool knows_deadlines;
	int64_t jobs, misses, inferred, migrations, by_status[SV_JOB_PENDING + 1];
};

static bool compare_job(const struct sv_job_info *job, void *context)
{
	struct comparison *seen = context;
	const struct true_task *task = &seen->truth->tasks.items[job->task];

	assert_true(job->job >= 1);
	assert_true(job->job <= (int64_t)task->jobs.count);

	const struct true_job *real = &task->jobs.items[job->job - 1];
	const int64_t turn_ns =
		job->job > 1 ? sv_max(real[-1].end_ns, real->release_ns) : real->release_ns;

	assert_equal(job->release_ns, real->release_ns);
	assert_equal(job->deadline_ns, seen->knows_deadlines ? real->deadline_ns : SV_UNKNOWN);
	assert_equal(job->start_ns, real->start_ns);
	assert_equal(job->end_ns, real->end_ns);
	assert_equal(job->status, real->status);
	if (seen->knows_deadlines || job->missed)
		assert_equal(job->missed, real->missed);
	if (!seen->knows_deadlines && (real->reported || real->status != SV_JOB_PENDING))
		assert_equal(job->missed, real->reported);
	seen->inferred += !seen->knows_deadlines && job->missed && !real->reported;
	assert_equal(job->preemptions, real->preemptions);
	assert_equal(job->migrations, real->migrations);
	assert_equal(job->running_ns, real->running_ns);
	assert_equal(job->backlog_ns, turn_ns - real->release_ns);
	assert_equal(job->blocked_ns, 0);
	assert_equal(job->waiting_ns, real->end_ns - turn_ns - real->running_ns);
	assert_true(job->waiting_ns >= 0);
	seen->jobs++;
	seen->misses += job->missed;
	seen->migrations += job->migrations;
	seen->by_status[job->status]++;
	return true;
}

/* Returns its number of jobs. */
static int64_t compare_task(const struct sv_task_metrics *figures, const struct true_task *task)
{
	SV_ARRAY(int64_t) responses_ns = { 0 };
	int64_t running_ns = 0;
	struct sv_stats expected;
	struct sv_error error;

	for (size_t i = 0; i < task->jobs.count; i++) {
		const struct true_job *job = &task->jobs.items[i];

		running_ns += job->running_ns;
		if (job->status == SV_JOB_FINISHED)
			REQUIRE(SV_APPEND(responses_ns, job->end_ns - job->release_ns));
	}
	assert_equal(figures->period_ns, task->period_ns);
	assert_equal(figures->run_time_ns, running_ns);
	assert_equal(figures->response.count, responses_ns.count);
	if (sv_stats_compute(responses_ns.items, responses_ns.count, &expected, &error)) {
		assert_memory_equal(&figures->response, &expected, sizeof(expected));
		if (figures->deadline_ns != SV_UNKNOWN)
			assert_equal(figures->min_slack_ns, task->period_ns - expected.max_ns);
	}
	free(responses_ns.items);
	return (int64_t)task->jobs.count;
}

static struct comparison compare_with_truth(const struct sv_trace *trace, const struct truth *truth)
{
	const struct sv_metrics *metrics = trace->run.metrics;
	const struct sv_totals *totals = &metrics->totals;
	struct comparison seen = { truth, trace->options->timing.implicit, .jobs = 0 };
	int64_t jobs = 0;

	sv_trace_walk_jobs(trace, compare_job, &seen);
	assert_equal(metrics->tasks.count, truth->tasks.count);
	for (size_t i = 0; i < truth->tasks.count; i++)
		jobs += compare_task(sv_metrics_task(metrics, i), &truth->tasks.items[i]);
	for (size_t i = 0; i < truth->busy_ns.count; i++)
		assert_equal(sv_metrics_processor(metrics, i)->busy_ns, truth->busy_ns.items[i]);
	assert_equal(seen.jobs, jobs);
	assert_equal(totals->total_jobs, jobs);
	assert_equal(totals->completed_jobs, seen.by_status[SV_JOB_FINISHED]);
	assert_equal(totals->aborted_jobs, seen.by_status[SV_JOB_ABORTED]);
	assert_equal(totals->deadline_misses, seen.misses);
	assert_equal(totals->migrations, seen.migrations);
	assert_equal(totals->records, truth->records);
	assert_equal(totals->duration_ns, truth->end_ns);
	assert_equal(totals->context_switches, truth->dispatches);
	assert_equal(totals->preemptions, truth->preemptions);
	assert_equal(totals->cluster_migrations, truth->cluster_moves);
	assert_equal(totals->frequency_requests, truth->frequency_requests);
	return seen;
}

TEST(jobs_and_totals_are_the_true_ones)
{
	struct sv_options *implicit = OPTIONS("implicit-deadlines", "");
	int64_t late = 0, inferred = 0, aborted = 0;

	for (uint64_t seed = 0; seed < RUNS; seed++) {
		const struct simulation plan = plan_for(seed);
		struct truth truth;
		char *text = simulate_text(&plan, &truth);

		for (int with_deadlines = 0; with_deadlines <= 1; with_deadlines++) {
			struct sv_trace *trace = load_text(text, with_deadlines ? implicit : NULL);
			const struct comparison seen = compare_with_truth(trace, &truth);

			late += plan.drop_late ? 0 : seen.misses;
			inferred += seen.inferred;
			aborted += seen.by_status[SV_JOB_ABORTED];
			assert_equal(trace->restarts, 0);
			sv_trace_free(trace);
		}
		truth_free(&truth);
		free(text);
	}
	/* The runs reach the hard cases. */
	assert_true(late > 500);
	assert_true(inferred > 50);
	assert_true(aborted > 500);
	sv_options_free(implicit);
}

TEST(a_large_machine_is_read_as_truly)
{
	struct truth truth;
	char *text = simulate_text(
		&(struct simulation){ 1, 64, 500, 4, 0.8, 0.1, .duration_ns = 50000000 }, &truth);
	struct sv_trace *trace = load_text(text, NULL);

	assert_true(compare_with_truth(trace, &truth).jobs > 1000);
	sv_trace_free(trace);
	truth_free(&truth);
	free(text);
}

static void check_same_real(double found, double expected)
{
	assert_true(found == expected || (isnan(found) && isnan(expected)));
}

#define assert_same_members(found, expected, first, last)                                          \
	assert_memory_equal(&(found)->first, &(expected)->first,                                   \
			    offsetof(typeof(*(found)), last) + sizeof((found)->last) -             \
				    offsetof(typeof(*(found)), first))

static void check_same_metrics(const struct sv_metrics *found, const struct sv_metrics *expected)
{
	assert_same_members(&found->totals, &expected->totals, records, core_state_requests);
	check_same_real(found->totals.miss_rate, expected->totals.miss_rate);
	check_same_real(found->totals.total_energy_mj, expected->totals.total_energy_mj);
	check_same_real(found->totals.average_utilization, expected->totals.average_utilization);
	assert_equal(found->tasks.count, expected->tasks.count);
	for (size_t i = 0; i < found->tasks.count; i++)
		assert_same_members(sv_metrics_task(found, i), sv_metrics_task(expected, i),
				    period_ns, waiting);
	assert_equal(found->processors.count, expected->processors.count);
	for (size_t i = 0; i < found->processors.count; i++)
		assert_same_members(sv_metrics_processor(found, i),
				    sv_metrics_processor(expected, i), id, busy_ns);
}

/* The same records as JSON Lines, with the instants in random order and each kept together. */
static struct sv_text shuffle_instants(const char *text, struct random *random)
{
	SV_ARRAY(struct sv_range) instants = { 0 }; /* of bytes */
	struct sv_text shuffled = { 0 };

	for (const char *at = text, *before = text; (at = strchr(at, '{')); before = at++) {
		if (strncmp(at, before, strcspn(at, ",") + 1) != 0)
			REQUIRE(SV_APPEND(instants, (struct sv_range){ at - text, 0 }));
		REQUIRE(instants.items);
		instants.items[instants.count - 1].to_ns = strchr(at, '}') + 1 - text;
	}
	while (instants.count) {
		struct sv_range *chosen = &instants.items[random_below(random, instants.count)];

		sv_text_add_bytes(&shuffled, text + chosen->from_ns,
				  (size_t)(chosen->to_ns - chosen->from_ns));
		sv_text_add(&shuffled, "\n");
		*chosen = instants.items[--instants.count];
	}
	free(instants.items);
	return shuffled;
}

TEST(shuffled_instants_give_the_same_figures)
{
	struct random random = { 1 };

	for (uint64_t seed = 0; seed < RUNS / 3; seed++) {
		const struct simulation plan = plan_for(seed);
		struct truth truth;
		char *text = simulate_text(&plan, &truth);
		struct sv_text shuffled = shuffle_instants(text, &random);
		struct sv_trace *ordered = load_text(text, NULL);
		struct sv_trace *sorted = load_text(sv_text_string(&shuffled), NULL);

		assert_true(sorted->store.log.reordered);
		compare_with_truth(sorted, &truth);
		check_same_metrics(sorted->run.metrics, ordered->run.metrics);
		sv_trace_free(sorted);
		sv_trace_free(ordered);
		sv_text_free(&shuffled);
		truth_free(&truth);
		free(text);
	}
}

static void check_window(const struct sv_trace *whole, const char *text, struct sv_range window)
{
	struct sv_options *options =
		OPTIONS("implicit-deadlines", "", "from", sv_time_argument(window.from_ns).text,
			"to", sv_time_argument(window.to_ns).text);
	struct sv_error error;
	struct sv_metrics *streamed = sv_metrics_of_reader(
		sv_reader_new_memory("trace", text, strlen(text), options, &error), options,
		&error);
	struct sv_metrics *stored = sv_metrics_of_range(&whole->run, window, &error);

	REQUIRE(streamed && stored);
	check_same_metrics(stored, streamed);
	for (size_t i = 0; i < stored->processors.count; i++) {
		const struct sv_processor_row *row = &stored->processors.items[i];

		assert_equal(row->figures.busy_ns,
			     sv_lane_busy_ns(&whole->store.cpus.items[row->index].lane, window));
	}
	sv_metrics_free(stored);
	sv_metrics_free(streamed);
	sv_options_free(options);
}

TEST(a_streamed_window_equals_that_range_of_the_store)
{
	struct sv_options *implicit = OPTIONS("implicit-deadlines", "");
	struct random random = { 2 };
	struct sv_error error;

	for (uint64_t seed = 0; seed < RUNS / 3; seed++) {
		const struct simulation plan = plan_for(seed);
		char *text = simulate_text(&plan, NULL);
		struct sv_trace *whole = load_text(text, implicit);
		struct sv_metrics *all = sv_metrics_of_range(&whole->run, SV_ALL_TIME, &error);
		/* Releases fall on this grid, so they meet the edges. */
		const int64_t grid_ns = 100000, steps = plan.duration_ns / grid_ns;

		REQUIRE(all);
		check_same_metrics(all, whole->run.metrics);
		for (int i = 0; i < 5; i++) {
			const int64_t from_ns = random_between(&random, 0, steps - 1) * grid_ns;

			check_window(whole, text,
				     (struct sv_range){
					     from_ns, from_ns + random_between(&random, 1, steps) *
									grid_ns });
		}
		sv_metrics_free(all);
		sv_trace_free(whole);
		free(text);
	}
	sv_options_free(implicit);
}

TEST(settling_at_every_step_changes_nothing)
{
	const struct simulation plan = { 3, 4, 12, 2, 1.1, 0.1, true, .bytes = 2000000 };
	struct truth truth;
	char *text = simulate_text(&plan, &truth);
	struct sv_error error;
	struct sv_trace *at_once = load_text(text, NULL);
	struct sv_trace *trace =
		sv_trace_begin(sv_reader_new_memory("trace", text, strlen(text), NULL, &error),
			       NULL, SV_KEEP_SCHEDULE, &error);
	enum sv_step step;

	do {
		step = sv_trace_advance(trace, &error);
		assert_true(sv_trace_refresh(trace, &error));
	} while (step == SV_STEP_MORE);
	compare_with_truth(trace, &truth);
	check_same_metrics(trace->run.metrics, at_once->run.metrics);
	for (size_t i = 0; i < plan.clusters; i++)
		check_same_real(sv_gauge_area(&trace->store.clusters.items[i].sleeping,
					      trace->run.metrics->range),
				sv_gauge_area(&at_once->store.clusters.items[i].sleeping,
					      trace->run.metrics->range));
	sv_trace_free(trace);
	sv_trace_free(at_once);
	truth_free(&truth);
	free(text);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(jobs_and_totals_are_the_true_ones),
		cmocka_unit_test(a_large_machine_is_read_as_truly),
		cmocka_unit_test(shuffled_instants_give_the_same_figures),
		cmocka_unit_test(a_streamed_window_equals_that_range_of_the_store),
		cmocka_unit_test(settling_at_every_step_changes_nothing),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
