/* A second pass that resumes stores what one from the beginning does. */
#include "tests/support/process.h"
#include "tests/support/recording.h"
#include "tests/support/simulator.h"
#include "tests/support/unit.h"

#include <math.h>
#include <stdlib.h>

static void add_series(struct sv_text *text, const struct sv_series *series)
{
	for (size_t i = 0; i < sv_series_count_up_to(series, INT64_MAX); i++)
		sv_text_format(text, "%" PRId64 "=%g ", sv_series_point(series, i).time_ns,
			       sv_series_point(series, i).value);
	sv_text_add(text, "\n");
}

static bool add_slice(void *text, const struct sv_slice *slice)
{
	sv_text_format(text, "%u:%u on %u %" PRId64 "-%" PRId64 "\n", slice->task, slice->job,
		       slice->cpu, slice->start_ns, slice->stop_ns);
	return true;
}

static bool add_job(void *text, const struct sv_job *job)
{
	sv_text_format(text, "%u:%u is %d %" PRId64 "-%" PRId64 " %" PRId64 " %" PRId64 " %u %u\n",
		       job->task, job->number, (int)job->status, job->release_ns, job->end_ns,
		       job->backlog_ns, job->reported_ns, job->preemptions, job->migrations);
	return true;
}

static bool add_point(void *text, const struct sv_point_event *point)
{
	sv_text_format(text, "%u: %d at %" PRId64 "\n", point->task, (int)point->kind,
		       point->time_ns);
	return true;
}

static bool add_sample(void *text, const struct sv_sample *sample)
{
	sv_text_format(text, "%u: sample at %" PRId64 "\n", sample->owner, sample->time_ns);
	return true;
}

static void add_store(struct sv_text *text, const struct sv_store *store)
{
	REQUIRE(sv_store_replay(store, SV_ALL_TIME,
				&(struct sv_sink){ text, .slice = add_slice, .job = add_job,
						   .point = add_point, .sample = add_sample }));
	for (size_t i = 0; i < store->tasks.count; i++)
		for (size_t kind = 0; kind < SV_TASK_COUNTERS; kind++)
			add_series(text, &store->tasks.items[i].counters[kind]);
	for (size_t i = 0; i < store->cpus.count; i++)
		add_series(text, &store->cpus.items[i].asleep.series);
	for (size_t i = 0; i < store->clusters.count; i++) {
		add_series(text, &store->clusters.items[i].frequency.series);
		sv_text_format(text, "at most %g\n", store->clusters.items[i].frequency.highest);
	}
}

/* What is stored from that share of the trace on. */
static struct sv_text second_pass(const char *path, double share, bool resumes)
{
	struct sv_text stored = { 0 };
	struct sv_error error;
	struct sv_trace *trace =
		sv_trace_read(sv_reader_new(path, NULL, &error), NULL, SV_KEEP_METRICS, &error);
	enum sv_step step;

	REQUIRE(trace);

	const int64_t records = trace->run.registry.info.records,
		      from_ns = llround(share * (double)trace->run.registry.info.end_ns);

	if (!resumes)
		sv_resume_points_free(&trace->resume_points);
	assert_true(sv_trace_read_again_storing(trace, from_ns, &error));
	assert_equal(trace->tracker.now_ns > 0, resumes);
	while ((step = sv_trace_advance(trace, &error)) == SV_STEP_MORE)
		;
	assert_equal(step, SV_STEP_END);
	assert_true(sv_trace_refresh(trace, &error));
	assert_equal(trace->run.registry.info.records, records);
	add_store(&stored, &trace->store);
	sv_trace_free(trace);
	return stored;
}

static void check_resuming(const char *path)
{
	static const double shares[] = { 0.6, 0.95 };

	for (size_t i = 0; i < SV_COUNT(shares); i++) {
		struct sv_text resumed = second_pass(path, shares[i], true),
			       whole = second_pass(path, shares[i], false);

		assert_true(whole.bytes.count > 10000);
		assert_equal(resumed.bytes.count, whole.bytes.count);
		assert_equal(strcmp(sv_text_string(&resumed), sv_text_string(&whole)), 0);
		sv_text_free(&resumed);
		sv_text_free(&whole);
	}
}

TEST(schedsim_resumes_whether_late_jobs_go_on_or_are_dropped_and_when_compressed)
{
	for (int drops = 0; drops < 2; drops++) {
		const struct simulation plan = { .seed = 3,
						 .processors = 4,
						 .clusters = 2,
						 .tasks = 12,
						 .load = 0.55,
						 .overruns = 0.1,
						 .drop_late = drops,
						 .bytes = 9000000 };
		const struct path path = simulate_file(&plan, "run.json", NULL);
		struct sv_text said = { 0 };

		if (drops)
			REQUIRE(process_run(ARGUMENTS("gzip", "-1f", path.text), &said));
		check_resuming(drops ? scratch_path("run.json.gz").text : path.text);
		sv_text_free(&said);
	}
}

TEST(litmus_resumes_among_late_and_blocked_jobs)
{
	for (int runs_on = 0; runs_on < 2; runs_on++) {
		const struct gedf_plan plan = { .seed = 5,
						.processors = 4,
						.tasks = 12,
						.load = 0.9,
						.overruns = 0.1,
						.blocking = 0.05,
						.runs_on = runs_on,
						.records = 110000 };
		struct recording recording = { 0 };

		recording_simulate(&recording, &plan, NULL);
		check_resuming(recording_save(&recording, "run", "late").text);
		recording_free(&recording);
	}
}

static void *save_nothing(void *reader)
{
	(void)reader;
	return malloc(1);
}

TEST(resume_points_stay_few_and_evenly_spaced)
{
	const struct sv_format format = { .save = save_nothing };
	const struct sv_reader reader = { .format = &format };
	struct sv_registry registry = { 0 };
	struct sv_tracker tracker = { .registry = &registry };
	struct sv_resume_points points = { 0 };

	for (; tracker.now_ns < 100000; tracker.now_ns++)
		assert_true(sv_resume_points_step(&points, &reader, &tracker));
	assert_in_range(points.list.count, SV_MOST_RESUME_POINTS / 2, SV_MOST_RESUME_POINTS);
	for (int64_t time_ns = 100; time_ns < 100000; time_ns += 100)
		assert_in_range(time_ns - sv_resume_point_before(&points, time_ns)->tracker.now_ns,
				1, 100000 / (SV_MOST_RESUME_POINTS / 2));
	sv_resume_points_free(&points);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(
			schedsim_resumes_whether_late_jobs_go_on_or_are_dropped_and_when_compressed),
		cmocka_unit_test(litmus_resumes_among_late_and_blocked_jobs),
		cmocka_unit_test(resume_points_stay_few_and_evenly_spaced),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
