/* --diff, as a report and in the viewer. */
#include "tests/support/kernel.h"
#include "tests/support/screen.h"
#include "tests/support/shell.h"
#include "tests/support/simulator.h"
#include "tests/support/sketch.h"

#define MS INT64_C(1000000)

/* Two tasks on one processor. In B, T2 goes first in the second period, and T1 is late. */
#define FIRST_PERIOD                                                                                 \
	"0 job_arrival tid=1 deadline=0.004; 0 job_arrival tid=2 deadline=0.010; "                   \
	"0 task_scheduled tid=1 cpu=0; 0.002 job_finished tid=1; 0.002 task_scheduled tid=2 cpu=0; " \
	"0.005 job_finished tid=2; 0.010 job_arrival tid=1 deadline=0.014; "                         \
	"0.010 job_arrival tid=2 deadline=0.020; "
#define IN_ORDER                                                                                   \
	"0.010 task_scheduled tid=1 cpu=0; 0.012 job_finished tid=1; "                             \
	"0.012 task_scheduled tid=2 cpu=0; 0.015 job_finished tid=2"
#define OUT_OF_ORDER                                                                               \
	"0.010 task_scheduled tid=2 cpu=0; 0.013 job_finished tid=2; "                             \
	"0.013 task_scheduled tid=1 cpu=0; 0.015 job_finished tid=1"

static int write_runs(void **state)
{
	(void)state;
	scratch_file("a.json", sketch(FIRST_PERIOD IN_ORDER));
	scratch_file("b.json", sketch(FIRST_PERIOD OUT_OF_ORDER));
	return 0;
}

static struct screen *open_runs(void)
{
	return screen_open_pair(scratch_path("a.json").text, scratch_path("b.json").text, NULL);
}

TEST(the_text_leads_with_what_got_worse)
{
	const char *text = output_of("schedview -s --diff a.json b.json");

	assert_contains(text, "1 task misses more in B; in all, 1 miss against 0 in A.\n");
	assert_contains(
		text,
		"The schedules part at 10 ms: T1 runs on cpu 0 in A, and does not run in B.\n");
	assert_contains(text, "\nT1           0  1            2 ms  5 ms   +3 ms  +150%\nT2 ");
	assert_contains(
		text,
		"Missed only in B:\n  T1 job 2 missed by 1 ms; in A it finished with 2 ms to spare\n");
	assert_null(strstr(text, "A/s"));
}

TEST(csv_gives_totals_first_and_then_each_task_worst_first)
{
	const char *csv = output_of("schedview --diff a.json b.json --format csv");

	assert_contains(csv,
			"metric,task,a,b,change\nduration,,0.015000000,0.015000000,0.000000000\n");
	assert_contains(csv, "\ndeadline_misses,,0,1,1\n");
	assert_contains(csv, "\ntotal_energy_mj,,,,\n");
	assert_contains(csv,
			"\nfirst_difference,,0.010000000,0.010000000,\ndeadline_misses,T1,0,1,1\n");
	assert_contains(csv, "\nmin_slack,T1,0.002000000,-0.001000000,-0.003000000\n");
	assert_contains(csv, "\nmissed_job_2,T1,0,1,1\n");
}

TEST(json_has_both_summaries_and_the_jobs_that_changed)
{
	const json_t *json = json_of("schedview --diff b.json a.json --format json");

	assert_true(json_equal(member_at(json, "a"), json_of("schedview --format json b.json")));
	assert_true(json_equal(member_at(json, "b"), json_of("schedview --format json a.json")));
	assert_equal(ns_at(json, "first_difference"), 10 * MS);
	assert_equal(json_array_size(member_at(json, "changed_jobs")), 1);
	assert_string_equal(string_at(json, "changed_jobs/0/missed_in"), "a");
	assert_equal(integer_at(json, "changed_jobs/0/job"), 2);
	assert_equal(ns_at(json, "changed_jobs/0/a_lateness"), 1 * MS);
	assert_equal(ns_at(json, "changed_jobs/0/b_lateness"), -2 * MS);
}

TEST(the_gate_fails_only_on_a_task_that_misses_more_in_b)
{
	scratch_file("moved.json",
		     sketch("0 job_arrival tid=1 deadline=1; 0 job_arrival tid=2 deadline=1; "
			    "1 job_finished tid=1; 2 job_finished tid=2"));
	assert_equal(shell("schedview --fail-on-miss --diff a.json b.json").status, 3);
	assert_equal(shell("schedview --fail-on-miss --diff b.json a.json").status, 0);
	assert_equal(shell("schedview --fail-on-miss --diff b.json b.json").status, 0);
	assert_equal(shell("schedview --fail-on-miss --diff a.json b.json --task T2").status, 0);
	assert_equal(shell("schedview --fail-on-miss --diff a.json b.json --to 10ms").status, 0);
	/* As many misses, but of another task. */
	assert_equal(shell("schedview --fail-on-miss --diff b.json moved.json").status, 3);
}

TEST(the_gate_cannot_pass_on_what_it_cannot_see)
{
	const struct path frames = sample_path("chrome/control-loop.json");

	output_of("head -c -40 a.json > cut.json");
	expect_failure(2, "cut.json", "schedview --fail-on-miss --diff a.json cut.json");
	expect_failure(2, "no deadline is known", "schedview --fail-on-miss --diff %s %s",
		       frames.text, frames.text);
	expect_failure(2, "only spans", "schedview --fail-on-miss --diff %s b.json", frames.text);
}

/* Jobs of 1 s, 10 s apart or as given. T2 stops after as many as it is given. */
static void write_periodic(const char *name, int jobs, int jobs_of_t2, int period_s)
{
	struct sv_text script = { 0 };

	for (int i = 0; i < jobs; i++)
		for (int task = 1; task <= (i < jobs_of_t2 ? 2 : 1); task++)
			sv_text_format(
				&script,
				"%s%d job_arrival tid=%d deadline=999; %d job_finished tid=%d",
				script.bytes.count ? "; " : "", i * period_s + task, task,
				i * period_s + task + 1, task);
	scratch_file(name, sketch(sv_text_string(&script)));
	sv_text_free(&script);
}

TEST(the_gate_cannot_pass_on_a_run_or_a_task_that_died_early)
{
	write_periodic("full.json", 20, 20, 10);
	write_periodic("nearly.json", 19, 18, 10);
	write_periodic("quicker.json", 20, 20, 5);
	write_periodic("died.json", 15, 15, 10);
	write_periodic("lame.json", 20, 9, 10);
	output_of("schedview --fail-on-miss --diff full.json nearly.json");
	output_of("schedview --fail-on-miss --diff full.json quicker.json");
	output_of("schedview --fail-on-miss --diff died.json full.json");
	expect_failure(2, "B ends at 143 s, after 30 jobs to A's 40",
		       "schedview --fail-on-miss --diff full.json died.json");
	output_of("schedview --fail-on-miss --diff full.json died.json --to 143s");
	expect_failure(2, "T2 has 9 of its 20 jobs in B",
		       "schedview --fail-on-miss --diff full.json lame.json");
	output_of("schedview --fail-on-miss --diff full.json lame.json --task T1");
}

/* Threads of one name, each with a short job every 10 ms. */
static void write_workers(const char *name, int first_tid, int count)
{
	struct kernel kernel = { 0 };

	for (int64_t period = 0; period < 30; period++) {
		for (int i = 0; i < count; i++) {
			const int64_t from_us = period * 10000 + 100 * (int64_t)(i + 1);

			kernel_burst(&kernel, from_us, from_us + 50,
				     &(struct thread){ "w", first_tid + i, 19 });
		}
	}
	scratch_file(name, sv_text_string(&kernel.text));
	kernel_free(&kernel);
}

TEST(the_gate_cannot_pass_without_a_task_that_had_deadlines)
{
	write_periodic("both.json", 20, 20, 10);
	write_periodic("one.json", 20, 0, 10);
	expect_failure(2, "T2 has deadlines in A, and is not in B",
		       "schedview --fail-on-miss --diff both.json one.json");
	output_of("schedview --fail-on-miss --diff both.json one.json --task T1");
	output_of("schedview --fail-on-miss --diff one.json both.json");

	write_workers("workers.txt", 10, 3);
	write_workers("rebooted.txt", 20, 3);
	write_workers("fewer.txt", 20, 2);
	output_of("schedview --fail-on-miss --period w=10ms --diff workers.txt rebooted.txt");
	expect_failure(2, "has deadlines in A, and is not in B",
		       "schedview --fail-on-miss --period w=10ms --diff workers.txt fewer.txt");
}

/* Two threads of one name. The one of priority 10 takes 3 ms, and the other 1 ms. */
static void write_twins(const char *file, int slow_tid, int quick_tid)
{
	const struct thread slow = { "worker", slow_tid, 10 }, quick = { "worker", quick_tid, 20 };
	struct kernel kernel = { 0 };

	for (int64_t us = 10000; us <= 200000; us += 10000) {
		kernel_burst(&kernel, us, us + 3000, &slow);
		kernel_burst(&kernel, us + 5000, us + 6000, &quick);
	}
	scratch_file(file, sv_text_string(&kernel.text));
	kernel_free(&kernel);
}

TEST(threads_that_share_a_name_go_by_what_they_are_and_not_by_their_ids)
{
	write_twins("before.txt", 11, 12);
	write_twins("after.txt", 12, 11);
	assert_equal(shell("schedview --fail-on-miss --deadline worker=2ms after.txt").status, 3);
	assert_equal(
		shell("schedview --fail-on-miss --deadline worker=2ms --diff before.txt after.txt")
			.status,
		0);
}

TEST(tasks_go_by_name_where_that_tells_them_apart_and_a_new_one_may_fail_the_gate)
{
	static const char before[] = "[{\"ph\":\"X\",\"name\":\"Old\",\"ts\":0,\"dur\":1},"
				     "{\"ph\":\"X\",\"name\":\"Frame\",\"ts\":10,\"dur\":9}]",
			  after[] = "[{\"ph\":\"X\",\"name\":\"Frame\",\"ts\":0,\"dur\":9},"
				    "{\"ph\":\"X\",\"name\":\"New\",\"ts\":10,\"dur\":7}]";

	scratch_file("before.json", before);
	scratch_file("after.json", after);

	const json_t *json =
		json_of("schedview --format json --diff --deadline '*=5us' before.json after.json");

	assert_string_equal(string_at(json, "only_in_a/0/name"), "Old");
	assert_string_equal(string_at(json, "only_in_b/0/name"), "New");
	assert_equal(json_array_size(member_at(json, "changed_jobs")), 1);
	assert_true(json_is_null(member_at(json, "changed_jobs/0/a_status")));
	assert_contains(output_of("schedview --format csv --diff before.json after.json"),
			"\nspan_total,New,0.000000000,0.000007000,0.000007000\n");
	assert_equal(
		shell("schedview --fail-on-miss --diff --deadline '*=5us' before.json after.json")
			.status,
		3);
}

TEST(counts_of_runs_of_different_length_come_with_their_rates)
{
	scratch_file("longer.json", sketch(FIRST_PERIOD IN_ORDER "; 0.020 sim_finished"));
	assert_contains(
		output_of("schedview --format csv --diff a.json longer.json"),
		"\ntotal_jobs,,4,4,0\ntotal_jobs_per_second,,266.666666666667,200,-66.6666666666667\n");

	const char *text = output_of("schedview -s --diff a.json longer.json");

	assert_contains(text, "The schedules are the same.");
	assert_contains(text, "266.7  200\n");
}

TEST(without_dispatches_runs_part_at_a_release_or_a_finish)
{
	scratch_file("early.json",
		     sketch("0 job_arrival tid=1; 1 job_finished tid=1; 4 job_arrival tid=1"));
	scratch_file("late.json",
		     sketch("0 job_arrival tid=1; 2 job_finished tid=1; 3 job_arrival tid=1"));
	assert_contains(output_of("schedview -s --diff early.json late.json"),
			"part at 1 s: T1 finishes a job in A");
}

TEST(a_trace_shows_no_difference_from_itself_or_its_export)
{
	static const struct {
		const char *sample;
		bool schedules;
	} cases[] = {
		{ "biglittle.json", true },         { "dropped.json.gz", true },
		{ "legacy.json.gz", true },         { "litmus/pfp", true },
		{ "linux/inversion.txt.gz", true }, { "chrome/control-loop.json", false },
		{ "qemu/trace-writes.gz", false },
	};

	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		const struct path path = sample_path(cases[i].sample);

		assert_contains(output_of("schedview -s --diff %s %s", path.text, path.text),
				"No difference.\n");
		for (int kind = 0; kind <= cases[i].schedules; kind++) {
			output_of("schedview --export %s -o export.json %s",
				  kind ? "schedsim" : "chrome", path.text);
			assert_contains(output_of("schedview -s --diff %s export.json", path.text),
					"No difference.\n");
		}
	}
	/* Its last record is in no span, and its one span has no name. */
	scratch_file("odd.json", "[{\"ph\":\"X\",\"name\":\"\",\"ts\":0,\"dur\":2},"
				 "{\"ph\":\"c\",\"name\":\"clock_sync\",\"ts\":9}]");
	output_of("schedview --export chrome -o export.json odd.json");
	assert_contains(
		output_of(
			"schedview --fail-on-miss --deadline '*=1us' --diff odd.json export.json"),
		"No difference.\n");
}

TEST(an_export_that_was_changed_shows_where)
{
	static const char *const cases[][2] = {
		{ "/\"T2\".*\"ts\":10000,/s/\"dur\":3000/\"dur\":2999/",
		  "part at 12.999 ms: T2 on CPU 0 goes on in A, and ends in B." },
		{ "/deadline miss/d",
		  "part at 14 ms: deadline miss on T1 occurs in A, and does not occur in B." },
		{ "s/CPU 0/CPU 1/", "T1 on CPU 0 starts in A, and does not start in B." },
		{ "s/\"value\":1/\"value\":0/", "active cores is 1 in A, and is 0 in B." },
	};

	output_of("schedview --export chrome -o export.json b.json");
	output_of("schedview --fail-on-miss --diff b.json export.json");
	output_of("schedview --fail-on-miss --diff export.json b.json --task T1 --from 1ms");
	expect_failure(2, "only spans", "schedview --fail-on-miss --diff a.json export.json");
	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		output_of("sed '%s' export.json > changed.json", cases[i][0]);
		assert_contains(output_of("schedview -s --diff b.json changed.json | tr '\\n' ' '"),
				cases[i][1]);
		assert_contains(output_of("schedview -s --diff export.json changed.json"),
				"The spans part at");
	}

	struct screen *screen = screen_open_pair(scratch_path("a.json").text,
						 scratch_path("export.json").text, NULL);

	screen_press(screen, "d");
	assert_shows(screen, "part at 10 ms");
	screen_close(screen);
}

TEST(runs_that_differ_only_in_a_frequency_part_there)
{
	for (int mhz = 1; mhz <= 2; mhz++) {
		char script[256];

		snprintf(script, sizeof(script),
			 "0 frequency_update cluster_id=0 frequency=900; 0 job_arrival tid=1; "
			 "1 frequency_update cluster_id=0 frequency=%d00; 2 job_finished tid=1",
			 mhz);
		scratch_file(mhz == 1 ? "slow.json" : "fast.json", sketch(script));
	}
	assert_contains(output_of("schedview -s --diff slow.json fast.json"),
			"part at 1 s: cluster 0 runs at 100 MHz in A, and at 200 MHz in B.");
}

TEST(an_option_of_one_format_is_for_the_run_that_has_it)
{
	const struct path log = sample_path("qemu/trace-writes.gz"),
			  events = sample_path("qemu/trace-events-all");

	output_of("schedview --trace-events %s --export chrome -o export.json %s", events.text,
		  log.text);
	assert_contains(output_of("schedview --trace-events %s -s --diff export.json %s",
				  events.text, log.text),
			"No difference.\n");
	expect_failure(64, "takes no", "schedview --trace-events %s -s --diff a.json export.json",
		       events.text);
}

/* Who runs on a processor, from its own lane: the comparison goes by the tasks' lanes. */
static int64_t running_on(const struct sv_run *run, int64_t cpu_id, int64_t time_ns)
{
	const uint32_t cpu = sv_idmap_find(&run->registry.processor_ids, cpu_id);
	const struct sv_lane_slice *slice = cpu == SV_NONE
						    ? NULL
						    : sv_lane_at(&run->store->cpus.items[cpu].lane,
								 time_ns, SV_LOCAL(sv_lane_slice));

	return slice ? run->registry.tasks.items[slice->who].id : SV_UNKNOWN;
}

static int64_t first_edge_that_differs(const struct sv_run *run, const struct sv_run *other)
{
	int64_t first_ns = INT64_MAX;

	for (uint32_t cpu = 0; cpu < run->registry.processors.count; cpu++) {
		const struct sv_lane *lane = &run->store->cpus.items[cpu].lane;
		const int64_t id = run->registry.processors.items[cpu].id;

		for (size_t i = 0; i < 2 * lane->slices.count; i++) {
			const int64_t edge_ns = i % 2 ? sv_lane_slice(lane, i / 2).stop_ns
						      : sv_lane_slice(lane, i / 2).start_ns;

			if (running_on(run, id, edge_ns) != running_on(other, id, edge_ns))
				first_ns = sv_min(first_ns, edge_ns);
		}
	}
	return first_ns;
}

TEST(the_first_difference_is_the_first_edge_at_which_a_processor_differs)
{
	size_t after_start = 0;

	for (uint64_t seed = 1; seed <= 12; seed++) {
		struct simulation simulation = { seed,
						 .processors = 1 + (uint32_t)seed % 4,
						 .tasks = 8,
						 .load = 0.9,
						 .overruns = 0.1,
						 .bytes = 60000 };
		struct sv_trace *a =
			load_file(simulate_file(&simulation, "one.json", NULL).text, NULL);

		simulation.drop_late = true;

		struct sv_trace *b =
			load_file(simulate_file(&simulation, "two.json", NULL).text, NULL);
		const int64_t expected_ns = sv_min(first_edge_that_differs(&a->run, &b->run),
						   first_edge_that_differs(&b->run, &a->run));
		struct sv_comparison comparison = { 0 };

		assert_true(sv_compare_runs(&comparison, &a->run, &b->run));
		assert_equal(comparison.divergence.kind == SV_DIVERGENCE_SLICE
				     ? comparison.divergence.time_ns
				     : INT64_MAX,
			     expected_ns);
		after_start += expected_ns > 0 && expected_ns < INT64_MAX;
		sv_comparison_free(&comparison);
		sv_trace_free(a);
		sv_trace_free(b);
	}
	assert_true(after_start >= 6);
}

TEST(wrong_uses_are_refused)
{
	expect_failure(64, "--diff takes two traces", "schedview -s --diff a.json");
	expect_failure(64, "--diff takes two traces", "schedview -s --diff a.json b.json a.json");
	expect_failure(64, "does not go with --table",
		       "schedview --table jobs --diff a.json b.json");
	expect_failure(64, "only one trace can be standard input",
		       "schedview -s --diff - - < a.json");
	expect_failure(64, "b.json", "schedview -s --diff a.json b.json -o b.json");
	expect_failure(1, "nothing.json", "schedview -s --diff a.json nothing.json");
	assert_contains(output_of("schedview -s --diff %s/*.bin %s/*.bin",
				  sample_path("litmus/pfp").text, sample_path("litmus/gedf").text),
			"st-gedf-*.bin");
}

TEST(the_viewer_has_a_above_b_on_one_axis)
{
	struct screen *screen = open_runs();
	const int row = screen_find(screen, "  T1 ");

	assert_contains(screen_row(screen, row), " A ");
	assert_null(strstr(screen_row(screen, row), "✗"));
	assert_contains(screen_row(screen, row + 1), " B ");
	assert_contains(screen_row(screen, row + 1), "✗");
	assert_shows(screen, "1 task misses more in B");
	screen_point(screen, SV_MOUSE_PRESS, 40, screen_find(screen, "  cpu 0 ") + 1);
	assert_equal(screen->viewer.doc->at.lane.kind, SV_LANE_CPU);
	screen_close(screen);
}

TEST(d_goes_to_the_first_difference_and_e_gives_both_explanations)
{
	struct screen *screen = open_runs();

	screen_press(screen, "d");
	assert_equal(screen->viewer.doc->at.cursor_ns, 10 * MS);
	assert_shows(screen, "The schedules part at 10 ms");
	screen_press(screen, "x e");
	assert_equal(screen->viewer.doc->side, SV_B);
	assert_shows(screen, "T1 job 2 missed only in B");
	assert_shows(screen, "A  It finished with 2 ms to spare.");
	assert_shows(screen, "B  It missed by 1 ms. It waited 3 ms");
	screen_press(screen, "x");
	assert_shows(screen, "T1 job 2 missed only in B");
	screen_press(screen, "e");
	assert_shows(screen, "This is the only job whose verdict changed.");
	screen_close(screen);
}

TEST(x_gives_the_other_views_to_the_other_run_and_back_returns)
{
	struct screen *screen = open_runs();

	screen_press(screen, "3");
	assert_shows(screen, "missed by 1 ms");
	screen_press(screen, "m a x");
	assert_hides(screen, "missed by 1 ms");
	screen_press(screen, "y");
	assert_contains(sv_text_string(&screen->viewer.clipboard), "--diff -c other-run");
	assert_true(strstr(sv_text_string(&screen->viewer.clipboard), "/a.json") <
		    strstr(sv_text_string(&screen->viewer.clipboard), "/b.json"));
	screen_press(screen, "' a");
	assert_equal(screen->viewer.doc->side, SV_B);
	screen_close(screen);
}

TEST(a_deadline_and_a_reload_reach_both_runs)
{
	const struct path a = scratch_file("first.json",
					   sketch("0 job_arrival tid=1; 2 job_finished tid=1")),
			  b = scratch_file("second.json",
					   sketch("0 job_arrival tid=1; 3 job_finished tid=1"));
	struct screen *screen = screen_open_pair(a.text, b.text, NULL);

	screen_enter(screen, ":deadline T1=2.5s");
	assert_equal(screen->viewer.doc->comparison->changed.count, 1);
	screen_enter(screen, ":deadline T1=1s");
	assert_equal(screen->viewer.doc->comparison->changed.count, 0);
	scratch_file("first.json", sketch("0 job_arrival tid=1; 1 job_finished tid=1"));
	screen_press(screen, "r");
	assert_equal(screen->viewer.doc->comparison->changed.count, 1);
	screen_close(screen);
}

TEST(print_draws_both_runs)
{
	const char *text = output_of("schedview -p --ascii --diff a.json b.json -c next-miss");

	assert_equal(count_of(text, "  A "), 3 + 1);
	assert_contains(text, "T1 job 2 missed only in B");
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_text_leads_with_what_got_worse),
		cmocka_unit_test(csv_gives_totals_first_and_then_each_task_worst_first),
		cmocka_unit_test(json_has_both_summaries_and_the_jobs_that_changed),
		cmocka_unit_test(the_gate_fails_only_on_a_task_that_misses_more_in_b),
		cmocka_unit_test(the_gate_cannot_pass_on_what_it_cannot_see),
		cmocka_unit_test(the_gate_cannot_pass_without_a_task_that_had_deadlines),
		cmocka_unit_test(
			tasks_go_by_name_where_that_tells_them_apart_and_a_new_one_may_fail_the_gate),
		cmocka_unit_test(
			threads_that_share_a_name_go_by_what_they_are_and_not_by_their_ids),
		cmocka_unit_test(counts_of_runs_of_different_length_come_with_their_rates),
		cmocka_unit_test(without_dispatches_runs_part_at_a_release_or_a_finish),
		cmocka_unit_test(a_trace_shows_no_difference_from_itself_or_its_export),
		cmocka_unit_test(an_export_that_was_changed_shows_where),
		cmocka_unit_test(runs_that_differ_only_in_a_frequency_part_there),
		cmocka_unit_test(an_option_of_one_format_is_for_the_run_that_has_it),
		cmocka_unit_test(the_gate_cannot_pass_on_a_run_or_a_task_that_died_early),
		cmocka_unit_test(
			the_first_difference_is_the_first_edge_at_which_a_processor_differs),
		cmocka_unit_test(wrong_uses_are_refused),
		cmocka_unit_test(the_viewer_has_a_above_b_on_one_axis),
		cmocka_unit_test(d_goes_to_the_first_difference_and_e_gives_both_explanations),
		cmocka_unit_test(x_gives_the_other_views_to_the_other_run_and_back_returns),
		cmocka_unit_test(a_deadline_and_a_reload_reach_both_runs),
		cmocka_unit_test(print_draws_both_runs),
	};

	screen_prepare();
	return cmocka_run_group_tests(tests, write_runs, NULL);
}
