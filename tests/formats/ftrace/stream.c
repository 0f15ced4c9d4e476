/* A trace_pipe with everything in it is read once, and its misses become final as it goes. */
#include "analysis/metrics/metrics.h"
#include "tests/support/kernel.h"
#include "tests/support/shell.h"

#include <stdlib.h>
#include <string.h>

#define PARAMS "--period 'ctl*=10ms' --deadline 'ctl*=5ms' "
/* The pipe stays open until the reader ends, or for longer than a test should take. */
#define OPEN_PIPE(arguments)                                                                       \
	"rm -f pipe; mkfifo pipe; timeout -s KILL 60 schedview -f " arguments                      \
	" pipe & exec 3>pipe; cat kernel.txt >&3; wait $!"

enum {
	THREADS = 3, /* each has two processors, but the first keeps to one */
	JOBS = 700,
	PERIOD_US = 10000,
	DEADLINE_US = 5000,
};

static const struct thread threads[THREADS] = { { "ctl0", 10, 19 },
						{ "ctl1", 11, 29 },
						{ "ctl2", 12, 39 } };

struct step {
	int64_t us;
	int cpu, thread;
	enum {
		WAKE,
		RUN,
		PREEMPT,
		SLEEP,
		BEGIN,
		END,
		CLOCK,
	} what;
	bool lost;
};

static struct load {
	SV_ARRAY(struct step) steps;
	bool late[THREADS][JOBS];
	int64_t misses;
} load;

static struct kernel kernel;

static int forget(void **state)
{
	(void)state;
	kernel_free(&kernel);
	free(load.steps.items);
	load = (struct load){ 0 };
	return 0;
}

static void add_step(int64_t us, int cpu, int thread, typeof(load.steps.items->what) what)
{
	REQUIRE(SV_APPEND(load.steps, (struct step){ us, cpu, thread, what, false }));
}

static int compare_steps(const void *left, const void *right)
{
	const struct step *a = left, *b = right;

	return a->us != b->us ? sv_compare(a->us, b->us) : sv_compare(a->cpu, b->cpu);
}

static void add_job(struct random *random, int thread, int job)
{
	const int first = 2 * thread + (thread && random_chance(random, 0.5)),
		  second = thread ? first ^ 1 : first;
	const int64_t release_us = (int64_t)job * PERIOD_US + (int64_t)thread * 700 + 100;
	const bool late = job > 0 && random_chance(random, 0.05);
	const int64_t end_us =
		release_us + DEADLINE_US + random_between(random, 200, 3000) * (late ? 1 : -1);

	add_step(release_us + random_between(random, 0, 40), first, thread, WAKE);
	add_step(release_us + 50, first, thread, RUN);
	add_step(release_us + 60, first, thread, BEGIN);
	add_step(release_us + 500, first, thread, PREEMPT);
	add_step(release_us + 600, second, thread, RUN);
	if (job % 7 == 0)
		add_step(release_us + 620, second, thread, CLOCK);
	add_step(end_us - 10, second, thread, END);
	add_step(end_us, second, thread, SLEEP);
	load.misses += load.late[thread][job] = late;
}

static void make_load(struct random *random)
{
	for (int thread = 0; thread < THREADS; thread++)
		for (int job = 0; job < JOBS; job++)
			add_job(random, thread, job);
	SV_SORT(load.steps, compare_steps);
}

static void lose_events(struct random *random)
{
	const int cpu = (int)random_below(random, (size_t)2 * THREADS);
	const int64_t from_us = random_between(random, 50000, (int64_t)JOBS * PERIOD_US * 9 / 10),
		      to_us = from_us + random_between(random, 1000, 200000);

	for (struct step *step = load.steps.items; step < load.steps.items + load.steps.count;
	     step++)
		step->lost |= step->cpu == cpu && step->us >= from_us && step->us < to_us;
}

/* As when a line was still being written while another processor's was read. */
static void delay_lines(struct random *random)
{
	for (struct step *step = load.steps.items + 2; step < load.steps.items + load.steps.count;
	     step += 3) {
		const struct step earlier = step[-1];

		if (earlier.thread != step->thread && earlier.what != CLOCK &&
		    random_chance(random, 0.3)) {
			step[-1] = *step;
			*step = earlier;
		}
	}
}

static void write_step(const struct step *step)
{
	const struct thread *thread = &threads[step->thread];
	const int64_t us = step->us;
	const int cpu = step->cpu;

	switch (step->what) {
	case WAKE:
		kernel_event(&kernel, us, cpu, "irq_handler_entry: irq=3 name=timer");
		kernel_timer(&kernel, us, cpu, thread);
		kernel_event(&kernel, us, cpu, "irq_handler_exit: irq=3 ret=handled");
		break;
	case RUN:
		kernel_event(&kernel, us, cpu, "cpu_idle: state=4294967295 cpu_id=%d", cpu);
		kernel_switch(&kernel, us, cpu, "R", thread);
		break;
	case PREEMPT:
	case SLEEP:
		kernel_switch(&kernel, us, cpu, step->what == SLEEP ? "S" : "R+", NULL);
		kernel_event(&kernel, us, cpu, "cpu_idle: state=1 cpu_id=%d", cpu);
		break;
	case BEGIN:
	case END:
		kernel_event(&kernel, us, cpu, "tracing_mark_write: %c|%d|io|%" PRId64,
			     step->what == BEGIN ? 'S' : 'F', thread->tid, us / PERIOD_US);
		break;
	case CLOCK:
		for (int member = 0; member < 2; member++)
			kernel_event(&kernel, us, cpu, "cpu_frequency: state=%" PRId64 " cpu_id=%d",
				     (5 + step->thread + us / PERIOD_US % 2) * 100000,
				     2 * step->thread + member);
		break;
	}
}

static void write_load(const char *name)
{
	bool losing[2 * THREADS] = { 0 };

	kernel_free(&kernel);
	kernel_event(&kernel, 0, 0, "start: ");
	for (const struct step *step = load.steps.items; step < load.steps.items + load.steps.count;
	     step++) {
		const size_t length = kernel.text.bytes.count;

		if (losing[step->cpu] && !step->lost)
			sv_text_format(&kernel.text, "CPU:%d [LOST 9 EVENTS]\n", step->cpu);
		write_step(step);
		if (step->lost)
			kernel.text.bytes.count = length;
		losing[step->cpu] = step->lost;
	}
	kernel_event(&kernel, (int64_t)JOBS * PERIOD_US, 0, "stop: ");
	scratch_file(name, sv_text_string(&kernel.text));
}

static bool check_verdict(const struct sv_job_info *job, void *jobs)
{
	const int64_t thread = job->task - threads[0].tid;
	const int64_t since_us = job->release_ns / 1000 - thread * 700 - 100;

	assert_true(since_us % PERIOD_US <= 40);
	assert_equal(job->missed, load.late[thread][since_us / PERIOD_US]);
	++*(int64_t *)jobs;
	return true;
}

static const struct sv_trace *load_written(void)
{
	return kernel_load(&kernel, OPTIONS("period", "ctl*=10ms", "deadline", "ctl*=5ms"));
}

static int64_t count_true_jobs(void)
{
	const struct sv_trace *trace = load_written();
	int64_t jobs = 0;

	assert_equal(trace->restarts, 0);
	sv_trace_walk_jobs(trace, check_verdict, &jobs);
	return jobs;
}

TEST(one_pass_finds_every_job)
{
	make_load(&(struct random){ 1 });
	write_load("kernel.txt");
	assert_equal(count_true_jobs(), (int64_t)THREADS * JOBS);

	const struct sv_totals *totals = &kernel.trace->run.metrics->totals;

	assert_equal(totals->deadline_misses, load.misses);
	assert_equal(totals->migrations, (int64_t)(THREADS - 1) * JOBS);
	assert_equal(totals->transitions, (int64_t)THREADS * JOBS / 7);
	assert_equal(totals->frequency_requests, 2 * totals->transitions);
}

TEST(lost_events_make_no_false_verdict)
{
	for (uint64_t seed = 2; seed < 5; seed++) {
		struct random random = { seed };

		forget(NULL);
		make_load(&random);
		for (int i = 0; i < 25; i++)
			lose_events(&random);
		write_load("kernel.txt");
		assert_true(count_true_jobs() > JOBS);
	}
}

/* But for the lines of figures that the limit costs. */
static const char *summary_by(const char *command)
{
	return shell("%s " PARAMS "--format json | grep -vE '\"(median|p95|p99|stddev)\"'", command)
		.out;
}

TEST(a_pipe_past_the_limit_ends_with_the_figures_of_the_sorted_file)
{
	struct random random = { 5 };

	make_load(&random);
	for (int i = 0; i < 5; i++)
		lose_events(&random);
	write_load("sorted.txt");

	const char *const whole = summary_by("schedview sorted.txt");

	assert_contains(whole, "\"complete\": true");
	for (size_t i = 0; i < load.steps.count; i++)
		load.steps.items[i].lost = false;
	assert_string_equal(summary_by("cat sorted.txt | schedview -f --keep 1M -"), whole);
	write_load("sorted.txt");
	delay_lines(&random);
	write_load("kernel.txt");
	assert_int_not_equal(shell("cmp -s sorted.txt kernel.txt").status, 0);
	assert_string_equal(summary_by("cat kernel.txt | schedview -f --keep 1M -"),
			    summary_by("schedview sorted.txt"));
}

TEST(a_file_with_slightly_late_lines_is_begun_again_once)
{
	struct random random = { 7 };

	make_load(&random);
	delay_lines(&random);
	write_load("kernel.txt");

	const struct sv_trace *trace = load_written();

	assert_equal(trace->restarts, 1);
	assert_equal(trace->run.metrics->totals.deadline_misses, load.misses);
}

/* The line is the only late one, and comes when the pipe can no longer be read again. */
static struct result follow_with_last_line_late_by(int64_t late_us)
{
	write_load("kernel.txt");
	kernel_event(&kernel, (int64_t)JOBS * PERIOD_US - late_us, 1, "late: ");
	scratch_file("kernel.txt", sv_text_string(&kernel.text));
	return shell(
		"cat kernel.txt | schedview -f --keep 1M --period 'ctl*=10ms' --deadline 'ctl*=9ms' --fail-on-miss -");
}

TEST(a_first_late_line_past_the_limit_cannot_pass_the_gate)
{
	make_load(&(struct random){ 8 });
	assert_equal(follow_with_last_line_late_by(0).status, 0);

	const struct result slightly = follow_with_last_line_late_by(25);

	assert_equal(slightly.status, 2);
	assert_contains(slightly.err, "25 ");
	assert_equal(follow_with_last_line_late_by(200000).status, 1);
}

TEST(a_late_line_still_lengthens_the_slice_of_a_thread_that_turned_up_elsewhere)
{
	static const struct thread roamer = { "roamer", 121, 120 };
	struct sv_error error;

	kernel_switch(&kernel, 0, 0, "R", &roamer);
	kernel_switch(&kernel, 100, 1, "R", &roamer);
	kernel_switch(&kernel, 110, 1, "S", NULL);
	/* The line is the idle task's, so that only its processor tells that it is too late. */
	kernel.running[0] = NULL;
	kernel_event(&kernel, 50, 0, "softirq_raise: vec=7 [action=SCHED]");

	struct sv_metrics *metrics = sv_metrics_of_file(
		scratch_file("late.txt", sv_text_string(&kernel.text)).text, NULL, &error);

	assert_equal(sv_metrics_task(metrics, 0)->run_time_ns, 60000);
	sv_metrics_free(metrics);
}

TEST(a_late_switch_still_ends_the_slice_that_its_thread_had_elsewhere)
{
	static const struct thread roamer = { "roamer", 121, 120 };
	struct sv_error error;

	kernel_switch(&kernel, 0, 0, "R", &roamer);
	kernel.running[0] = NULL;
	kernel_event(&kernel, 20, 0, "softirq_raise: vec=7 [action=SCHED]");
	kernel_event(&kernel, 100, 0, "softirq_raise: vec=7 [action=SCHED]");
	kernel_switch(&kernel, 50, 1, "R", &roamer);
	kernel_switch(&kernel, 110, 1, "S", NULL);

	struct sv_metrics *metrics = sv_metrics_of_file(
		scratch_file("late.txt", sv_text_string(&kernel.text)).text, NULL, &error);

	assert_equal(sv_metrics_task(metrics, 0)->run_time_ns, US(20) + US(60));
	sv_metrics_free(metrics);
}

TEST(a_thread_is_named_by_its_earliest_line_even_if_that_comes_late)
{
	struct sv_error error;
	struct sv_metrics *metrics =
		sv_metrics_of_file(scratch_file("late.txt", "<idle>-0 [000] 5.000000: note: x\n"
							    "second-7 [000] 5.000200: note: x\n"
							    "first-7 [001] 5.000100: note: x\n")
					   .text,
				   NULL, &error);

	assert_string_equal(sv_metrics_task(metrics, 0)->name, "first");
	sv_metrics_free(metrics);
}

TEST(a_followed_table_has_the_rows_of_the_whole)
{
	struct random random = { 6 };

	make_load(&random);
	for (int i = 0; i < 10; i++)
		lose_events(&random);
	write_load("kernel.txt");

	const char *const rows =
		shell("schedview " PARAMS "--table misses --format csv kernel.txt | sort").out;

	assert_true(count_of(rows, "finished") > 50);
	assert_string_equal(shell("cat kernel.txt | schedview -f --keep 1M " PARAMS
				  "--table misses --format csv - | sort")
				    .out,
			    rows);
}

static void begin_with(int64_t jobs)
{
	kernel_burst(&kernel, 100, 200, &threads[0]);
	for (int64_t n = 1; n <= jobs; n++)
		kernel_burst(&kernel, n * PERIOD_US, n * PERIOD_US + 1000, &threads[0]);
}

TEST(the_gate_trips_while_the_pipe_is_open)
{
	begin_with(30);
	kernel_burst(&kernel, 310000, 311000, &threads[0]);
	kernel_burst(&kernel, 315000, 316000, &threads[0]);
	kernel_timer(&kernel, 320000, 0, &threads[0]);
	scratch_file("kernel.txt", sv_text_string(&kernel.text));
	expect_failure(3, "job 32 of ctl0 missed", OPEN_PIPE(PARAMS "--fail-on-miss"));
	expect_failure(3, "job 32 of ctl0 missed", OPEN_PIPE("--deadline ctl0=5ms --fail-on-miss"));
}

TEST(a_miss_under_every_rule_trips_it_before_any_period_is_known)
{
	begin_with(1);
	kernel_burst(&kernel, 17000, 23000, &threads[0]);
	scratch_file("kernel.txt", sv_text_string(&kernel.text));
	expect_failure(3, "ctl0 missed a deadline",
		       OPEN_PIPE("--deadline ctl0=5ms --fail-on-miss"));
}

TEST(a_thread_that_is_stuck_trips_it_without_ever_sleeping)
{
	begin_with(3);
	kernel_timer(&kernel, 40000, 0, &threads[0]);
	kernel_switch(&kernel, 40000, 0, "R", &threads[0]);
	kernel_switch(&kernel, 41000, 0, "D", NULL);
	kernel_event(&kernel, 60000, 0, "later: ");
	scratch_file("kernel.txt", sv_text_string(&kernel.text));
	expect_failure(3, "ctl0", OPEN_PIPE("--deadline ctl0=5ms --fail-on-miss"));
}

TEST(a_marked_span_has_one_task_id_in_every_report)
{
	kernel_switch(&kernel, 1, 0, "R", &threads[0]);
	kernel_event(&kernel, 2, 0, "irq_handler_entry: irq=9 name=eth0");
	kernel_event(&kernel, 3, 0, "irq_handler_exit: irq=9 ret=handled");
	kernel_event(&kernel, 4, 0, "tracing_mark_write: B|10|frame");
	kernel_event(&kernel, 9, 0, "tracing_mark_write: E|10");
	scratch_file("kernel.txt", sv_text_string(&kernel.text));
	assert_string_equal(
		output_of(
			"schedview --deadline frame=1us --format json kernel.txt | grep -om1 'task_1000000[0-9]' | cut -c6-"),
		output_of(
			"schedview --deadline frame=1us --table jobs --format csv kernel.txt | grep -o '^1000000[0-9]'"));
}

TEST(a_threads_events_are_those_that_it_logged_and_those_about_it)
{
	kernel_switch(&kernel, 1, 1, "R", &threads[1]);
	kernel_wake(&kernel, 2, 1, &threads[0]);
	kernel_event(&kernel, 3, 1,
		     "sched_migrate_task: comm=ctl0 pid=10 prio=19 orig_cpu=1 dest_cpu=0");
	kernel_switch(&kernel, 4, 0, "R", &threads[0]);
	kernel_switch(&kernel, 5, 1, "S", NULL);
	kernel_switch(&kernel, 6, 0, "S", NULL);
	scratch_file("kernel.txt", sv_text_string(&kernel.text));
	assert_string_equal(
		output_of(
			"schedview --table events --task ctl0 --format csv kernel.txt | cut -d, -f1"),
		"index\n2\n3\n4\n5\n7\n");
}

TEST(a_line_of_a_marker_that_names_a_processor_is_no_loss)
{
	scratch_file(
		"marker.txt",
		"<idle>-0 [000] d..2 1.000000: sched_switch: prev_comm=swapper/0 prev_pid=0 prev_prio=120 prev_state=R ==> next_comm=a next_pid=7 next_prio=120\n"
		"a-7 [000] .... 1.001500: tracing_mark_write: state of the pool\n"
		"CPU:0 [busy]\n"
		"a-7 [000] d..2 1.002000: sched_switch: prev_comm=a prev_pid=7 prev_prio=120 prev_state=S ==> next_comm=swapper/0 next_pid=0 next_prio=120\n");

	const json_t *lost =
		member_at(json_of("schedview --format json marker.txt"), "lost_events");

	assert_true(json_is_integer(lost) && json_integer_value(lost) == 0);
}

#define HUGE_LOSS                                                                                  \
	"CPU:0 [LOST 900000000000000000 EVENTS]\nCPU:0 [LOST 900000000000000000 EVENTS]\nCPU:0 [LOST 900000000000000000 EVENTS]\n"

TEST(the_greatest_count_of_lost_events_is_explained_beside_a_miss)
{
	scratch_file(
		"lost.txt",
		"<idle>-0 [000] d..2 1.000000: sched_switch: prev_comm=swapper/0 prev_pid=0 prev_prio=120 prev_state=R ==> next_comm=a next_pid=7 next_prio=120\n"
		"a-7 [000] .... 1.001000: tracing_mark_write: B|7|step\n"
		"a-7 [000] .... 1.004000: tracing_mark_write: E|7\n" HUGE_LOSS HUGE_LOSS HUGE_LOSS
			HUGE_LOSS
		"a-7 [000] d..2 1.005000: sched_switch: prev_comm=a prev_pid=7 prev_prio=120 prev_state=S ==> next_comm=swapper/0 next_pid=0 next_prio=120\n");
	assert_string_equal(
		output_of("schedview --deadline step=1ms --table findings --format csv lost.txt "
			  "2>/dev/null | cut -d, -f2,5 | sort"),
		"kind,count\nlost,9223372036854775807\nmiss,1\n");
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(one_pass_finds_every_job, forget),
		cmocka_unit_test(the_greatest_count_of_lost_events_is_explained_beside_a_miss),
		cmocka_unit_test_teardown(lost_events_make_no_false_verdict, forget),
		cmocka_unit_test_teardown(
			a_pipe_past_the_limit_ends_with_the_figures_of_the_sorted_file, forget),
		cmocka_unit_test_teardown(
			a_late_line_still_lengthens_the_slice_of_a_thread_that_turned_up_elsewhere,
			forget),
		cmocka_unit_test_teardown(
			a_thread_is_named_by_its_earliest_line_even_if_that_comes_late, forget),
		cmocka_unit_test_teardown(
			a_late_switch_still_ends_the_slice_that_its_thread_had_elsewhere, forget),
		cmocka_unit_test_teardown(a_file_with_slightly_late_lines_is_begun_again_once,
					  forget),
		cmocka_unit_test_teardown(a_first_late_line_past_the_limit_cannot_pass_the_gate,
					  forget),
		cmocka_unit_test_teardown(a_followed_table_has_the_rows_of_the_whole, forget),
		cmocka_unit_test_teardown(the_gate_trips_while_the_pipe_is_open, forget),
		cmocka_unit_test_teardown(
			a_miss_under_every_rule_trips_it_before_any_period_is_known, forget),
		cmocka_unit_test_teardown(a_thread_that_is_stuck_trips_it_without_ever_sleeping,
					  forget),
		cmocka_unit_test_teardown(a_marked_span_has_one_task_id_in_every_report, forget),
		cmocka_unit_test_teardown(
			a_threads_events_are_those_that_it_logged_and_those_about_it, forget),
		cmocka_unit_test_teardown(a_line_of_a_marker_that_names_a_processor_is_no_loss,
					  forget),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
