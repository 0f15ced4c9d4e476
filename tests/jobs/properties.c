/* The jobs and the gate's verdict, against simulated loops whose true jobs are known.
 * LOOP_SEEDS=50 makes the runs that many times as many. */
#include "analysis/metrics/metrics.h"
#include "tests/support/loops.h"
#include "tests/support/unit.h"

#include <stdio.h>
#include <stdlib.h>

enum {
	/* A job that ends this near its deadline may be called either late or in time. */
	TOO_CLOSE_US = 100,
	SEEDS_A_KIND = 12,
	CUTS = 12,
};

static struct loop loop;

static uint64_t seed_count(void)
{
	const char *times = getenv("LOOP_SEEDS");

	return (uint64_t)SEEDS_A_KIND * LOOP_KINDS * (times ? strtoull(times, NULL, 10) : 1);
}

static void simulate(uint64_t seed, struct random *random)
{
	*random = (struct random){ seed + 1 };

	const struct loop_plan plan = loop_random_plan(random, (enum loop_kind)(seed % LOOP_KINDS));

	loop_free(&loop);
	loop_simulate(&loop, &plan, random);
}

static struct sv_options *options_for(bool with_period)
{
	char period[40], deadline[40];

	snprintf(period, sizeof(period), "ctl=%" PRId64 "us", loop.plan.period_us);
	snprintf(deadline, sizeof(deadline), "ctl=%" PRId64 "us", loop.plan.deadline_us);
	return with_period ? OPTIONS("period", period, "deadline", deadline)
			   : OPTIONS("deadline", deadline);
}

static int64_t lateness_us(const struct loop_job *job)
{
	return job->finish_us - job->release_us - loop.plan.deadline_us;
}

struct score {
	int64_t late, found, invented;
};

static bool score_job(const struct sv_job_info *job, void *context)
{
	struct score *score = context;
	const struct loop_job *truth = NULL;

	for (size_t i = 0; i < loop.jobs.count; i++)
		if (llabs(US(loop.jobs.items[i].release_us) - job->release_ns) < US(TOO_CLOSE_US))
			truth = &loop.jobs.items[i];
	if (job->missed && (!truth || lateness_us(truth) < -TOO_CLOSE_US))
		score->invented++;
	else if (job->missed && lateness_us(truth) > TOO_CLOSE_US)
		score->found += llabs(US(truth->finish_us) - job->end_ns) < US(TOO_CLOSE_US);
	return true;
}

TEST(whole_traces_give_the_true_misses)
{
	struct score total = { 0 };

	for (uint64_t seed = 0; seed < seed_count(); seed++) {
		struct random random;

		simulate(seed, &random);
		for (int with_period = 0; with_period < 2; with_period++) {
			struct score score = { 0 };

			for (size_t i = 0; i < loop.jobs.count; i++)
				score.late += lateness_us(&loop.jobs.items[i]) > TOO_CLOSE_US;
			sv_trace_walk_jobs(kernel_load(&loop.kernel, options_for(with_period)),
					   score_job, &score);
			total.late += score.late;
			total.found += score.found;
			total.invented += score.invented;
		}
	}
	printf("%" PRId64 " misses: %" PRId64 " found, %" PRId64 " invented\n", total.late,
	       total.found, total.invented);
	assert_in_range(100 * total.found, 99 * total.late, 100 * total.late);
	assert_in_range(100 * total.invented, 0, total.late);
}

static int64_t time_of_line(const char *line)
{
	char *fraction;
	const int64_t seconds = strtoll(strchr(line, ']') + strlen("] d..2."), &fraction, 10);

	return (seconds - KERNEL_ORIGIN_S) * 1000000 + strtoll(fraction + 1, NULL, 10);
}

static const char *line_around(const char *text, size_t offset)
{
	return (const char *)memrchr(text, '\n', offset) + 1;
}

/* A cut that lies wholly in a thread's loop. Its start-up and clean-up look like any long job when
 * the birth or the exit is cut off. */
static void check_cut(uint64_t seed, const char *first, const char *last, bool with_period,
		      int64_t *passes)
{
	const int64_t from_us = time_of_line(first), to_us = time_of_line(last);
	const size_t length = (size_t)(strchr(last, '\n') + 1 - first);
	struct sv_options *options = options_for(with_period);
	struct sv_error error;
	struct sv_trace *trace = try_load_bytes(first, length, options, &error);
	bool has_whole_miss = false, touches_miss = false;

	for (const struct loop_job *job = loop.jobs.items; job < loop.jobs.items + loop.jobs.count;
	     job++) {
		has_whole_miss |= lateness_us(job) > TOO_CLOSE_US && job->release_us >= from_us &&
				  job->finish_us < to_us;
		touches_miss |= lateness_us(job) > -TOO_CLOSE_US && job->release_us <= to_us &&
				job->finish_us >= from_us;
	}

	const bool passed = trace && sv_metrics_prove_no_miss(trace->run.metrics);
	const bool failed = trace && trace->run.metrics->totals.deadline_misses > 0;

	sv_trace_free(trace);
	sv_options_free(options);
	*passes += passed;
	if ((passed && has_whole_miss) || (failed && !touches_miss))
		FAIL("seed %" PRIu64 ", from %" PRId64 " to %" PRId64 " us: the gate %s", seed,
		     from_us, to_us, passed ? "passed a miss" : "invented a miss");
}

TEST(no_cut_passes_a_miss_or_invents_one)
{
	int64_t cuts = 0, passes = 0;

	for (uint64_t seed = 0; seed < seed_count(); seed++) {
		struct random random;

		simulate(seed, &random);

		const char *const text = sv_text_string(&loop.kernel.text);
		const int64_t size = (int64_t)strlen(text), header = strchr(text, '\n') + 1 - text;

		for (int i = 0; i < CUTS; i++) {
			const int64_t from = random_between(&random, header, size - 1);
			const int64_t to = random_between(
				&random, from,
				sv_min(size - 1, from + (size >> random_below(&random, 5))));
			const char *const first = line_around(text, (size_t)from),
					  *const last = line_around(text, (size_t)to);

			if (time_of_line(first) < loop.jobs.items[0].release_us ||
			    time_of_line(last) > loop.jobs.items[loop.jobs.count - 1].finish_us)
				continue;
			check_cut(seed, first, last, i % 2, &passes);
			cuts++;
		}
	}
	printf("%" PRId64 " cuts: %" PRId64 " pass\n", cuts, passes);
	/* A gate that never passed would meet both conditions. */
	assert_in_range(passes, cuts / 4, cuts);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(whole_traces_give_the_true_misses),
		cmocka_unit_test(no_cut_passes_a_miss_or_invents_one),
	};
	const int failed = cmocka_run_group_tests(tests, NULL, NULL);

	loop_free(&loop);
	return failed;
}
