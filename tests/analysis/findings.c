/* What stands out in a trace with no options, in what order, and that -s finds the same. */
#include "analysis/findings/outliers.h"
#include "load/second_pass.h"
#include "tests/support/kernel.h"
#include "tests/support/shell.h"

static const struct thread ctl = { "ctl", 1, 19 }, hog = { "hog", 2, 9 }, app = { "app", 3, 120 },
			   worker = { "kworker/0:1", 4, 120 }, alarm_thread = { "alarm", 5, 29 };
static struct kernel kernel;

static int forget(void **state)
{
	(void)state;
	kernel_free(&kernel);
	return 0;
}

static const struct sv_findings *find(struct sv_options *options)
{
	const struct sv_findings *findings =
		sv_run_findings(&kernel_load(&kernel, options)->run, SV_ALL_FINDINGS);

	REQUIRE(findings);
	return findings;
}

/* The thread is woken then, waits that long behind hog, and runs for 1 ms. */
static void wake_behind_hog(int64_t us, int64_t wait_us, const struct thread *thread)
{
	if (wait_us) {
		kernel_timer(&kernel, us - 100, 0, &hog);
		kernel_switch(&kernel, us - 100, 0, "R", &hog);
	}
	kernel_timer(&kernel, us, 0, thread);
	kernel_switch(&kernel, us + wait_us, 0, wait_us ? "S" : "R", thread);
	kernel_switch(&kernel, us + wait_us + 1000, 0, "S", NULL);
}

/* Two threads with a period of 20 ms. Of each, the jobs numbered 7 modulo 10 wait that long. */
static void write_loops(int64_t jobs, int64_t ctl_wait_us, int64_t app_wait_us)
{
	forget(NULL);
	for (int64_t job = 1; job <= jobs; job++) {
		wake_behind_hog(job * 20000, job % 10 == 7 ? ctl_wait_us : 0, &ctl);
		wake_behind_hog(job * 20000 + 8000, job % 10 == 7 ? app_wait_us : 0, &app);
	}
}

TEST(a_response_stands_out_from_twice_the_usual_and_a_tenth_of_a_period_above)
{
	write_loops(40, 1500, 0);
	assert_equal(find(NULL)->list.count, 0);
	write_loops(40, 3000, 0);

	const struct sv_findings *findings = find(NULL);

	assert_equal(findings->list.count, 1);
	assert_equal(findings->list.items->info.count, 4);
	assert_equal(findings->list.items->info.cost_ns, US(3000));
	assert_string_equal(
		findings->list.items->info.summary,
		"ctl (FIFO 80, every 20 ms) started up to 3 ms late, 4 times: hog (FIFO 90) outranked it.");
	assert_equal(sv_metrics_totals(sv_trace_metrics(kernel.trace))->deadline_misses,
		     SV_UNKNOWN);
	assert_equal(sv_metrics_totals(sv_trace_metrics(kernel.trace))->total_jobs, 0);
}

TEST(misses_come_first_and_then_real_time_threads)
{
	write_loops(40, 3000, 9000);
	assert_equal(find(NULL)->list.count, 2);
	assert_equal(find(NULL)->list.items[0].info.task, ctl.tid);
	assert_equal(find(OPTIONS("deadline", "app=5ms"))->list.items[0].info.task, app.tid);
	assert_equal(find(OPTIONS("deadline", "app=5ms"))->list.items[0].info.kind,
		     SV_FINDING_MISS);
}

TEST(a_deadline_that_is_met_or_a_selection_leaves_a_thread_out)
{
	write_loops(40, 3000, 0);
	assert_equal(find(OPTIONS("deadline", "ctl=10ms"))->list.count, 0);
	assert_equal(find(OPTIONS("task", "app"))->list.count, 0);
	assert_equal(find(OPTIONS("from", "200ms"))->list.items->info.count, 3);
}

static void write_wakeups(const struct thread *thread, int64_t wait_us)
{
	forget(NULL);
	for (int64_t i = 1; i <= 8; i++)
		wake_behind_hog(i * i * 317000 + i % 3 * 41000, i == 5 ? wait_us : 0, thread);
}

TEST(a_long_wake_up_stands_out_unless_it_is_a_kernel_workers)
{
	write_wakeups(&alarm_thread, 4000);
	assert_equal(find(NULL)->list.count, 1);
	assert_equal(find(NULL)->list.items->info.kind, SV_FINDING_LATENCY);
	assert_string_equal(find(NULL)->list.items->info.diagnosis->culprit, "hog");
	write_wakeups(&app, 4000);
	assert_equal(find(NULL)->list.count, 0);
	write_wakeups(&worker, 200000);
	assert_equal(find(NULL)->list.count, 0);
}

static void write_last_sleep(const char *state, int64_t quiet_us)
{
	forget(NULL);
	kernel_burst(&kernel, 1000, 2000, &app);
	kernel_timer(&kernel, 5000, 0, &app);
	kernel_switch(&kernel, 5000, 0, "R", &app);
	kernel_switch(&kernel, 6000, 0, state, NULL);
	kernel_burst(&kernel, 5000 + quiet_us, 6000 + quiet_us, &worker);
}

TEST(a_thread_that_stays_in_state_d_is_stuck)
{
	write_last_sleep("D", 2000000);
	assert_equal(find(NULL)->list.count, 1);
	assert_equal(find(NULL)->list.items->info.kind, SV_FINDING_STUCK);
	assert_equal(find(NULL)->list.items->info.cost_ns, US(2000000));
	assert_equal(find(NULL)->list.items->info.diagnosis->root_cause, SV_ROOT_IO);
	write_last_sleep("D", 200000);
	assert_equal(find(NULL)->list.count, 0);
	write_last_sleep("S", 2000000);
	assert_equal(find(NULL)->list.count, 0);
}

TEST(a_slow_span_has_the_root_cause_of_its_thread)
{
	forget(NULL);
	for (int64_t i = 1; i <= 12; i++) {
		const int64_t us = i * i * 31700 + i % 3 * 4100, lost_us = i == 5 ? 7000 : 0;

		kernel_timer(&kernel, us, 0, &app);
		kernel_switch(&kernel, us, 0, "R", &app);
		kernel_event(&kernel, us, 0, "tracing_mark_write: B|3|draw");
		if (lost_us) {
			kernel_switch(&kernel, us + 500, 0, "R", &hog);
			kernel_switch(&kernel, us + 500 + lost_us, 0, "S", &app);
		}
		kernel_event(&kernel, us + 2000 + lost_us, 0, "tracing_mark_write: E|3");
		kernel_switch(&kernel, us + 2000 + lost_us, 0, "S", NULL);
	}
	for (int judged = 0; judged < 2; judged++) {
		const struct sv_findings *findings =
			find(judged ? OPTIONS("deadline", "draw=4ms") : NULL);

		assert_equal(findings->list.count, 1);
		assert_equal(findings->list.items->info.kind,
			     judged ? SV_FINDING_MISS : SV_FINDING_SLOW_SPAN);
		assert_string_equal(findings->list.items->info.name, "draw");
		assert_equal(findings->list.items->info.diagnosis->root_cause, SV_ROOT_PREEMPTED);
		assert_string_equal(findings->list.items->info.diagnosis->culprit, "hog");
	}
}

TEST(a_clock_that_drifts_makes_no_finding)
{
	forget(NULL);
	for (int64_t job = 1, us = 0; job <= 20000; job++) {
		us += 2000 + (job > 3000 && job % 8 == 0);
		kernel_burst(&kernel, us, us + 100, &ctl);
	}
	assert_equal(find(NULL)->list.count, 0);
}

TEST(a_histogram_counts_exactly_from_a_buckets_start)
{
	struct random random = { 1 };
	struct sv_outliers outliers = { 0 };
	const struct sv_sink sink = sv_outliers_sink(&outliers, SV_ALL_TIME);
	int64_t times_ns[500];

	for (size_t i = 0; i < SV_COUNT(times_ns); i++) {
		times_ns[i] = (int64_t)random_below(&random, 40) << random_below(&random, 50);
		REQUIRE(sink.sample(sink.self, &(struct sv_sample){ times_ns[i], SV_SAMPLE_RESPONSE,
								    .duration_ns = times_ns[i] }));
	}
	for (size_t i = 0; i < SV_COUNT(times_ns); i++) {
		int64_t least_ns = times_ns[i] + 1024, expected = 0;
		const int64_t count =
			sv_count_at_least(&outliers.tasks.items->responses, &least_ns);

		assert_in_range(least_ns, times_ns[i] + 1024, (times_ns[i] + 1024) / 8 * 9 + 8);
		for (size_t other = 0; other < SV_COUNT(times_ns); other++)
			expected += times_ns[other] >= least_ns;
		assert_equal(count, expected);
	}
	sv_outliers_free(&outliers);
}

/* Sets *bytes to the size of what the second pass stored. */
static struct sv_findings *find_streaming(const struct sv_options *options, size_t *bytes)
{
	struct sv_error error;
	struct sv_trace *trace =
		sv_trace_read(sv_reader_new_memory("trace", kernel.text.bytes.items,
						   kernel.text.bytes.count, options, &error),
			      options, SV_KEEP_METRICS, &error);

	REQUIRE(trace);

	const int64_t records = sv_trace_metrics(trace)->totals.records;
	struct sv_findings *findings = sv_find_in_second_pass(trace, &error);

	REQUIRE(findings);
	assert_equal(sv_trace_metrics(trace)->totals.records, records);
	*bytes = trace->restarts ? sv_store_bytes(&trace->store) : 0;
	sv_trace_free(trace);
	return findings;
}

TEST(a_summary_reads_again_only_what_it_must_explain)
{
	size_t bytes;

	write_loops(40, 0, 0);
	sv_findings_free(find_streaming(NULL, &bytes));
	assert_equal(bytes, 0);

	write_loops(40, 3000, 0);

	struct sv_findings *findings = find_streaming(NULL, &bytes);

	assert_string_equal(findings->list.items->info.summary,
			    find(NULL)->list.items->info.summary);
	sv_findings_free(findings);

	write_loops(60006, 3000, 0);
	wake_behind_hog(60007 * INT64_C(20000), 5000, &ctl);
	findings = find_streaming(NULL, &bytes);
	assert_contains(findings->list.items->info.summary, "in the worst");
	assert_equal(findings->list.items->info.count, 6001);
	assert_equal(findings->list.items->info.cost_ns, US(5000));
	assert_string_equal(findings->list.items->info.diagnosis->culprit, "hog");
	assert_in_range(bytes, 1, sv_store_bytes(&kernel_load(&kernel, NULL)->store) / 2);
	sv_findings_free(findings);
}

/* The second pass stops long before the highest frequency, and before `alarm` first runs. */
TEST(a_summary_knows_what_comes_after_the_part_that_it_reads_again)
{
	size_t bytes;

	forget(NULL);
	for (int64_t job = 1; job <= 80000; job++) {
		const int64_t us = job * 20000;

		if (job == 1 || job == 80000)
			kernel_event(&kernel, us - 500, 0, "cpu_frequency: state=%d cpu_id=0",
				     job == 1 ? 600000 : 1800000);
		kernel_burst(&kernel, us, us + (job == 10 ? 1100 : 1000), &ctl);
		if (job > 79900)
			wake_behind_hog(us + 8000, job == 79950 ? 3000 : 0, &alarm_thread);
	}

	struct sv_options *options = OPTIONS("deadline", "ctl=900us");
	struct sv_findings *findings = find_streaming(options, &bytes);

	assert_equal(findings->list.count, 2);
	assert_equal(findings->list.items[0].info.diagnosis->root_cause, SV_ROOT_LOW_FREQUENCY);
	assert_contains(findings->list.items[1].info.summary, "alarm");
	sv_findings_free(findings);
	sv_options_free(options);
}

TEST(reports_lead_with_the_findings)
{
	output_of("cp '%s' .", sample_path("linux/irqoff.txt.gz").text);

	const json_t *json = json_of("schedview --table findings --format json irqoff.txt.gz");

	assert_equal(json_array_size(json), 1);
	assert_string_equal(string_at(json, "0/root_cause"), "interrupts_off");
	assert_string_equal(string_at(json, "0/culprit"), "logger");
	assert_equal(integer_at(json, "0/count"), 7);
	assert_equal(integer_at(json, "0/certain"), 0);
	assert_contains(output_of("gzip -dc irqoff.txt.gz | schedview -s - | sed -n 2p"),
			"- ctl (FIFO 80, every 20 ms)");
	assert_contains(output_of("schedview --explain irqoff.txt.gz | sed -n 3p"),
			"- ctl (FIFO 80, every 20 ms)");
	assert_contains(output_of("schedview -s --task logger irqoff.txt.gz | sed 1q"),
			"nothing stands out");
}

TEST(handlers_are_listed_and_summed)
{
	forget(NULL);
	for (int64_t us = 1000; us <= 3000; us += 1000) {
		kernel_event(&kernel, us, 0, "softirq_entry: vec=3 [action=NET_RX]");
		kernel_event(&kernel, us + 10, 0, "irq_handler_entry: irq=3 name=eth0");
		kernel_event(&kernel, us + 10 + us / 100, 0, "irq_handler_exit: irq=3 ret=handled");
		kernel_event(&kernel, us + 100, 0, "softirq_exit: vec=3 [action=NET_RX]");
	}
	scratch_file("irq.txt", sv_text_string(&kernel.text));

	const json_t *json = json_of("schedview --format json --from 2ms irq.txt 2>/dev/null");

	assert_equal(integer_at(json, "interrupts/irq 3 eth0/count"), 2);
	assert_equal(ns_at(json, "interrupts/irq 3 eth0/total"), US(50));
	assert_equal(ns_at(json, "interrupts/irq 3 eth0/longest"), US(30));
	assert_string_equal(
		output_of(
			"schedview --table interrupts --format csv --from 3ms irq.txt 2>/dev/null"),
		"cpu,name,start,stop\n0,softirq NET_RX,0.003000000,0.003100000\n0,irq 3 eth0,0.003010000,0.003040000\n");
	assert_true(json_is_null(
		member_at(json_of("schedview --format json biglittle.json"), "interrupts")));
}

static bool count_finding(const struct sv_finding_info *finding, void *context)
{
	*(int64_t *)context += finding->count;
	return true;
}

static bool add_slice(const struct sv_slice_info *slice, void *context)
{
	*(int64_t *)context +=
		slice->task == ctl.tid ? slice->stop_ns - slice->start_ns : INT32_MIN;
	return true;
}

TEST(the_library_walks_findings_and_slices)
{
	struct sv_error error;
	int64_t occurrences = 0, run_ns = 0;

	write_loops(40, 3000, 9000);
	assert_true(sv_trace_walk_findings(kernel_load(&kernel, NULL), count_finding, &occurrences,
					   &error));
	assert_equal(occurrences, 8);
	sv_trace_walk_slices(kernel_load(&kernel, OPTIONS("task", "ctl", "to", "40.5ms")),
			     add_slice, &run_ns);
	assert_equal(run_ns, US(1500));
}

/* After `jobs` periods, app waits for 2 s to be woken by hog, and then keeps its period again. */
static const struct sv_findings *find_after_long_wait(int64_t jobs)
{
	const int64_t us = (jobs + 1) * 20000;

	forget(NULL);
	for (int64_t job = 1; job <= jobs; job++)
		wake_behind_hog(job * 20000, 0, &app);
	wake_behind_hog(us, 0, &app);
	kernel_switch(&kernel, us + 2005000, 0, "R", &hog);
	kernel_wake(&kernel, us + 2005000, 0, &app);
	kernel_switch(&kernel, us + 2005000, 0, "S", &app);
	kernel_switch(&kernel, us + 2006000, 0, "S", NULL);
	wake_behind_hog(us + 2020000, 0, &app);
	return find(NULL);
}

TEST(a_normal_thread_is_periodic_only_if_its_loop_outlasts_its_responses)
{
	assert_equal(find_after_long_wait(30)->list.count, 0);
	assert_equal(find_after_long_wait(150)->list.count, 1);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(
			a_response_stands_out_from_twice_the_usual_and_a_tenth_of_a_period_above),
		cmocka_unit_test(misses_come_first_and_then_real_time_threads),
		cmocka_unit_test(a_deadline_that_is_met_or_a_selection_leaves_a_thread_out),
		cmocka_unit_test(a_long_wake_up_stands_out_unless_it_is_a_kernel_workers),
		cmocka_unit_test(a_thread_that_stays_in_state_d_is_stuck),
		cmocka_unit_test(a_slow_span_has_the_root_cause_of_its_thread),
		cmocka_unit_test(a_clock_that_drifts_makes_no_finding),
		cmocka_unit_test(a_histogram_counts_exactly_from_a_buckets_start),
		cmocka_unit_test(a_summary_reads_again_only_what_it_must_explain),
		cmocka_unit_test(a_summary_knows_what_comes_after_the_part_that_it_reads_again),
		cmocka_unit_test(reports_lead_with_the_findings),
		cmocka_unit_test(handlers_are_listed_and_summed),
		cmocka_unit_test(the_library_walks_findings_and_slices),
		cmocka_unit_test_teardown(
			a_normal_thread_is_periodic_only_if_its_loop_outlasts_its_responses,
			forget),
	};

	return cmocka_run_group_tests(tests, NULL, forget);
}
