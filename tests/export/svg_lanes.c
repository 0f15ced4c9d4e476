/* --export svg: which lanes a figure has, and what they show. */
#include "tests/export/svg_reader.h"
#include "tests/support/kernel.h"
#include "tests/support/script.h"
#include "tests/support/simulator.h"

#include <stdlib.h>

#define BIGLITTLE "biglittle.json --scenario biglittle.scenario.json"

static const char *svg_of_script(const char *script, const char *options)
{
	char arguments[256];

	scratch_file("script.json", script);
	snprintf(arguments, sizeof(arguments), "script.json --time-unit ms %s", options);
	return svg_of(arguments);
}

static const char *svg_of_text(struct sv_text *text, const char *options)
{
	const char *svg = svg_of_script(sv_text_string(text), options);

	sv_text_free(text);
	return svg;
}

static void add_job(struct sv_text *text, double from_ms, double to_ms, int task, int cpu)
{
	sv_text_format(text,
		       "{\"time\": %.4f, \"type\": \"job_arrival\", \"tid\": %d}\n"
		       "{\"time\": %.4f, \"type\": \"task_scheduled\", \"tid\": %d, \"cpu\": %d}\n"
		       "{\"time\": %.4f, \"type\": \"job_finished\", \"tid\": %d}\n",
		       from_ms, task, from_ms, task, cpu, to_ms, task);
}

TEST(the_caption_has_the_headline_and_the_leading_findings)
{
	const char *caption = group_at(svg_of(BIGLITTLE), "caption", 0);

	assert_contains(caption, ">biglittle.json: 4 of 102 jobs missed their deadline (3.9%)<");
	assert_contains(caption,
			string_at(json_of("schedview --table findings --format json " BIGLITTLE),
				  "0/summary"));
	assert_null(strstr(svg_of("samples/linux/irqoff.txt.gz --to 100ms"), "nothing stands out"));
}

TEST(tasks_in_trouble_come_first_and_unused_processors_are_left_out)
{
	const char *svg = svg_of(BIGLITTLE);
	const char *const order[] = {
		"T1", "T2", "cpu 0", "cpu 3", "cpu 6", "cpu 7", "Other tasks"
	};

	for (size_t i = 1; i < SV_COUNT(order); i++)
		assert_true(number_in(tag_of_text(svg, order[i - 1]), "y") <
			    number_in(tag_of_text(svg, order[i]), "y"));
	assert_equal(count_of(svg, "<g class=\"task\">"), 10);
	assert_equal(count_of(svg, "<g class=\"processor\">"), 6);
	assert_contains(svg, ">2 cpus unused, 900 MHz<");
	assert_equal(count_of(lane_of(svg, "task", "T1"), "\"#miss\""), 3);
	assert_equal(count_of(lane_of(svg, "processor", "cpu 2"), "\"#miss\""), 1);
}

TEST(a_finding_without_a_deadline_is_framed_and_its_culprit_shown)
{
	const char *svg = svg_of("samples/linux/irqoff.txt.gz");
	const char *frame = find(group_at(svg, "task", 0), "<rect class=\"worst\"");
	const double worst_s =
		(double)ns_at(
			json_of("schedview --table findings --format json samples/linux/irqoff.txt.gz"),
			"0/time") /
		1e9;

	assert_contains(group_at(svg, "task", 0), ">ctl<");
	assert_contains(group_at(svg, "task", 1), ">logger<");
	assert_near(time_at(svg, number_in(frame, "x")), worst_s, 0.003);
}

TEST(the_selection_decides_the_lanes_and_the_legend_has_only_what_is_drawn)
{
	const char *svg = svg_of("biglittle.json --task T3 --cpu 4");

	assert_equal(count_of(svg, ">cpu "), 1);
	assert_equal(count_of(lane_of(svg, "task", "T3"), "\"#release\""), 8);
	assert_string_equal(legend_of(svg_of_script(JOB(0, 5, 1), "")), "release,running");
	assert_string_equal(legend_of(svg_of_script(JOB(0, 5, 1), "--deadline 1=4ms")),
			    "miss,late,release,deadline,running");
}

TEST(a_job_released_before_the_window_shows_its_miss)
{
	const char *svg = svg_of(BIGLITTLE " --from 135ms --to 140ms"),
		   *lane = lane_of(svg, "task", "T2");

	assert_near(time_at(svg, number_in(find(lane, "\"#miss\""), "x")), 136.204, 0.01);
	expect_stretch(svg, lane, "late", 136.204, 138.709);
	assert_contains(group_at(svg, "caption", 0), "; 1 earlier job misses in it<");
}

TEST(a_column_has_a_colour_only_where_one_task_held_most_of_it)
{
	struct sv_text text = { 0 };

	/* Three tasks take equal turns, and then the first takes 8 parts in 10. */
	for (int i = 0; i < 3000; i++)
		add_job(&text, i * 0.01, (i + 1) * 0.01, 1 + i % 3, 0);
	for (int i = 0; i < 1500; i++) {
		add_job(&text, 30 + i * 0.02, 30.016 + i * 0.02, 1, 0);
		add_job(&text, 30.016 + i * 0.02, 30.02 + i * 0.02, 2, 0);
	}

	const char *svg = svg_of_text(&text, ""), *lane = lane_of(svg, "processor", "cpu 0");

	expect_stretch(svg, lane, "load", 0, 30);
	expect_stretch(svg, lane, "running", 30, 60);
	assert_equal(count_of(lane, "<rect"), 2);
	assert_equal(colour_in(find(lane, "\"running\""), "fill"),
		     colour_in(find(lane_of(svg, "task", "T1"), "\"running\""), "fill"));
}

TEST(lanes_have_gaps_and_bars_have_labels_only_with_room_to_spare)
{
	/* The bars are some 360, 14 and 25 pixels wide, and a label takes 12. */
	const char *svg = svg_of_script(SCRIPT(JOB(0, 40, 1), JOB(50, 51.5, 2), JOB(60, 62.8, 3),
					       ARRIVE(70, 4), RUN(70, 4, 1), FINISH(100, 4)),
					"");
	const char *upper = lane_of(svg, "processor", "cpu 0"), *bar = find(upper, "<rect");

	assert_equal(count_of(upper, ">T1<") + count_of(upper, ">T3<"), 2);
	assert_equal(count_of(upper, ">T2<"), 0);
	assert_near(number_in(find(lane_of(svg, "processor", "cpu 1"), "<rect"), "y") -
			    number_in(bar, "y") - number_in(bar, "height"),
		    4, 0.01);
}

TEST(the_axis_has_the_unit_of_the_window)
{
	const char *axis =
		group_at(svg_of("samples/linux/irqoff.txt.gz --from 1.2 --to 1.235"), "axis", 0);

	assert_contains(axis, ">time (ms)<");
	assert_contains(axis, ">1205<");
	assert_contains(svg_of("samples/linux/irqoff.txt.gz"), ">time (s)<");
	axis = group_at(svg_of("samples/linux/irqoff.txt.gz --from 1.2 --to 1.20005"), "axis", 0);
	assert_contains(axis, ">time (µs) after 1.2 s<");
	assert_contains(axis, ">25<");
}

TEST(a_stall_is_neither_idle_nor_asleep)
{
	const char *svg = svg_of_script(SCRIPT(JOB(0, 2, 1), SLEEP(3, 0), IDLE(5, 0),
					       RECORD(6, "proc_change", FIELD(cpu, 0)),
					       ARRIVE(6, 1), RUN(8, 1, 0), FINISH(10, 1)),
					"");
	const char *lane = lane_of(svg, "processor", "cpu 0");

	expect_stretch(svg, lane, "asleep", 3, 5);
	expect_stretch(svg, lane, "stalled", 6, 8);
	expect_stretch(svg, lane_of(svg, "task", "T1"), "waiting", 6, 8);
	assert_contains(lane, "url(#stalled)");
}

static const char *svg_of_kernel(struct kernel *kernel, const char *options)
{
	char arguments[256];

	scratch_file("kernel.txt", sv_text_string(&kernel->text));
	kernel_free(kernel);
	snprintf(arguments, sizeof(arguments), "kernel.txt %s", options);
	return svg_of(arguments);
}

TEST(states_s_and_d_and_throttling_each_have_a_pattern)
{
	static const struct thread ctl = { "ctl", 10, -1 }, peer = { "peer", 11, 50 };
	struct kernel kernel = { 0 };

	for (int64_t job = 0; job < 12; job++) {
		const int64_t us = job * 20000;

		kernel_timer(&kernel, us, 0, &ctl);
		kernel_switch(&kernel, us, 0, "R", &ctl);
		if (job == 3) {
			kernel_switch(&kernel, us + 1000, 0, "D", NULL);
			kernel_timer(&kernel, us + 3000, 0, &ctl);
			kernel_switch(&kernel, us + 3000, 0, "R", &ctl);
			kernel_switch(&kernel, us + 4000, 0, "S", &peer);
			kernel_wake(&kernel, us + 7000, 0, &ctl);
			kernel_switch(&kernel, us + 7000, 0, "S", &ctl);
			kernel_switch(&kernel, us + 8000, 0, "R", NULL);
			kernel_switch(&kernel, us + 12000, 0, "R", &ctl);
		}
		kernel_switch(&kernel, us + (job == 3 ? 13000 : 2000), 0, "S", NULL);
	}

	const char *svg = svg_of_kernel(
			   &kernel, "--period ctl=20ms --from 60ms --to 80ms --theme monochrome"),
		   *lane = lane_of(svg, "task", "ctl");

	expect_stretch(svg, lane, "state-d", 61, 63);
	expect_stretch(svg, lane, "state-s", 64, 67);
	expect_stretch(svg, lane, "throttled", 68, 72);
	assert_contains(legend_of(svg), "blocked (S),blocked (D),throttled");
	assert_equal(count_of(svg, "<pattern"), 3);
}

TEST(interrupts_are_named)
{
	static const struct thread ctl = { "ctl", 10, 19 };
	struct kernel kernel = { 0 };

	kernel_switch(&kernel, 0, 0, "R", &ctl);
	kernel_event(&kernel, 2000, 0, "irq_handler_entry: irq=3 name=slowdev");
	kernel_event(&kernel, 5000, 0, "irq_handler_exit: irq=3 ret=handled");
	kernel_event(&kernel, 7000, 0, "irq_handler_entry: irq=4 name=brief");
	kernel_event(&kernel, 7050, 0, "irq_handler_exit: irq=4 ret=handled");
	kernel_switch(&kernel, 10000, 0, "S", NULL);

	const char *svg = svg_of_kernel(&kernel, ""), *lane = lane_of(svg, "interrupts", "irq");

	expect_stretch(svg, lane, "interrupt", 2, 5);
	assert_near(time_at(svg, number_in(tag_of_text(lane, "irq 3 slowdev"), "x")), 3.5, 0.05);
	assert_near(time_at(svg, number_in(tag_of_text(lane, "irq 4 brief"), "x")), 7.35, 0.2);
}

TEST(lost_events_are_not_drawn_as_idle_or_waiting)
{
	const char *svg = svg_of("samples/linux/lost.dat.gz --from 730ms --to 800ms --task ctl");

	expect_stretch(svg, lane_of(svg, "processor", "cpu 1"), "lost", 730, 800);
	assert_null(strstr(lane_of(svg, "task", "ctl"), "waiting"));
}

TEST(a_rejected_task_is_in_trouble)
{
	const char *svg = svg_of_script(
		SCRIPT(JOB(0, 2, 1), RECORD(4, "task_rejected", FIELD(tid, 2)), END(10)), "");
	const char *lane = group_at(svg, "task", 0);

	assert_contains(lane, ">T2<");
	assert_near(time_at(svg, number_in(find(lane, "\"#rejection\""), "x")), 4, 0.02);
}

/* The height at which a strip's line starts. */
static double first_level_y(const char *strip)
{
	return strtod(find(find(find(strip, "\"level\""), " d=\"M") + 1, " "), NULL);
}

static double label_y(const char *strip, const char *words)
{
	const char *tag = tag_of_text(strip, words);

	return number_in(tag, "y") - 0.35 * number_in(tag, "font-size");
}

TEST(frequency_levels_are_labelled_and_a_constant_one_has_no_strip)
{
	const char *svg = svg_of_script(
		SCRIPT(CLOCK(0, 1600), JOB(0, 2, 1), CLOCK(3, 1200), CLOCK(5, 2000), END(9)),
		"--width 3.5in");
	const char *strip = lane_of(svg, "frequency", "MHz");

	assert_near(first_level_y(strip), label_y(strip, "1600"), 0.02);
	assert_true(label_y(strip, "1200") - label_y(strip, "1600") >= 8);
	assert_true(label_y(strip, "1600") - label_y(strip, "2000") >= 8);
	svg = svg_of_script(SCRIPT(CLOCK(0, 1600), JOB(0, 2, 1)), "");
	assert_contains(svg, ">1600 MHz<");
	assert_equal(count_of(svg, "\"level\""), 0);
	assert_equal(count_of(svg_of("samples/linux/inversion.dat"), "\"level\""), 0);
}

TEST(a_diff_has_a_above_b_on_one_frequency_scale)
{
	scratch_file("a.json", SCRIPT(CLOCK(0, 1600), JOB(0, 4, 1), CLOCK(5, 1200), END(10)));
	scratch_file("b.json",
		     SCRIPT(CLOCK(0, 2000), JOB(0, 7, 1), CLOCK(8, 1200), JOB(12, 14, 2), END(20)));

	const char *svg = svg_of("--diff a.json b.json --time-unit ms --deadline 1=5ms");
	const char *a = group_at(svg, "task", 0), *b = group_at(svg, "task", 1);

	assert_true(number_in(tag_of_text(a, "A"), "y") < number_in(tag_of_text(b, "B"), "y"));
	expect_stretch(svg, a, "running", 0, 4);
	expect_stretch(svg, b, "running", 0, 7);
	assert_equal(colour_in(find(a, "<rect"), "fill"), colour_in(find(b, "<rect"), "fill"));
	assert_equal(count_of(a, "\"#miss\""), 0);
	assert_equal(count_of(b, "\"#miss\""), 1);
	expect_stretch(svg, lane_of(svg, "task", "T2"), "running", 12, 14);
	assert_contains(group_at(svg, "caption", 0), "1 task misses more in B");
	assert_contains(legend_of(svg), "first difference");

	a = group_at(svg, "frequency", 0);
	b = group_at(svg, "frequency", 1);
	assert_near(label_y(a, "1200") - first_level_y(a),
		    (label_y(b, "1200") - first_level_y(b)) / 2, 0.02);
	assert_equal(
		shell("schedview --export svg --diff a.json b.json --time-unit ms --deadline 1=5ms --fail-on-miss")
			.status,
		3);
}

TEST(the_viewer_exports_both_runs_in_its_theme)
{
	output_of(
		"schedview -p --diff stopped.json backlog.json -c 'theme dark' -c 'export svg viewer.svg'");

	const char *svg = output_of("cat viewer.svg"),
		   *direct = svg_of("--diff stopped.json backlog.json --theme dark");

	assert_contains(svg, "height=\"100%\" fill=\"#1c1c1c\"");
	assert_string_equal(group_at(svg, "caption", 0), group_at(direct, "caption", 0));
	assert_equal(count_of(svg, ">A<"), count_of(direct, ">A<"));
	assert_equal(count_of(svg, ">B<"), count_of(direct, ">B<"));
}

TEST(a_dense_trace_stays_small)
{
	simulate_file(&(struct simulation){ .seed = 3,
					    .processors = 2,
					    .tasks = 4,
					    .load = 0.8,
					    .overruns = 0.1,
					    .bytes = 8000000 },
		      "dense.json", NULL);

	const char *svg = svg_of("dense.json --implicit-deadlines");

	assert_contains(legend_of(svg), "miss");
	assert_contains(legend_of(svg), "load");
	assert_true(strlen(svg) < 500000);
}

TEST(many_tasks_and_processors_fold_and_hide_no_miss)
{
	struct sv_text text = { 0 };

	/* Each task has a processor to itself, and misses once. The misses are 9 pixels apart. */
	for (int task = 0; task < 100; task++)
		add_job(&text, task * 10, task * 10 + 8, task, task);

	const char *svg = svg_of_text(&text, "--deadline '*=5ms'");
	size_t misses = count_of(lane_of(svg, "folded", "76 more"), "\"#miss\"");

	assert_equal(count_of(svg, "<g class=\"task\">"), 24);
	for (size_t i = 0; i < 24; i++)
		misses += count_of(group_at(svg, "task", i), "\"#miss\"");
	assert_equal(misses, 100);
	assert_equal(count_of(svg, "<g class=\"processor\">"), 20);
	assert_equal(count_of(lane_of(svg, "processor", "cpu 95-99"), "\"#miss\""), 5);
	assert_equal(
		count_of(svg_of("script.json --time-unit ms --task '*'"), "<g class=\"task\">"),
		100);
}

TEST(of_many_tracks_those_that_show_most_are_kept)
{
	const char *svg = svg_of("samples/chrome/compile.json.gz --width 3.5in");

	assert_equal(count_of(svg, "<g class=\"spans\">"), 24);
	assert_contains(group_at(svg, "spans", 1), ">Frontend<");
	assert_contains(group_at(svg, "spans", 2), "\"worst\"");
	assert_contains(svg, ">78 more rows not shown<");
}

TEST(next_to_nothing)
{
	scratch_file("empty.json", "[]");
	scratch_file("instant.json", SCRIPT(CLOCK(0, 800), JOB(0, 0, 1)));
	scratch_file("long.json",
		     SCRIPT(JOB(0, 1, 1), JOB(4000000000, 4600000000, 1), LATE(4600000000, 1)));
	assert_null(strstr(svg_of("empty.json"), ">Tasks<"));
	assert_contains(svg_of("instant.json"), ">T1<");
	assert_contains(lane_of(svg_of("long.json"), "task", "T1"), "\"#miss\"");
	assert_contains(svg_of("stopped.json --from 50ms --to 50000001ns"),
			">time (ns) after 50 ms<");
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_caption_has_the_headline_and_the_leading_findings),
		cmocka_unit_test(tasks_in_trouble_come_first_and_unused_processors_are_left_out),
		cmocka_unit_test(a_finding_without_a_deadline_is_framed_and_its_culprit_shown),
		cmocka_unit_test(
			the_selection_decides_the_lanes_and_the_legend_has_only_what_is_drawn),
		cmocka_unit_test(a_job_released_before_the_window_shows_its_miss),
		cmocka_unit_test(a_column_has_a_colour_only_where_one_task_held_most_of_it),
		cmocka_unit_test(lanes_have_gaps_and_bars_have_labels_only_with_room_to_spare),
		cmocka_unit_test(the_axis_has_the_unit_of_the_window),
		cmocka_unit_test(a_stall_is_neither_idle_nor_asleep),
		cmocka_unit_test(states_s_and_d_and_throttling_each_have_a_pattern),
		cmocka_unit_test(interrupts_are_named),
		cmocka_unit_test(lost_events_are_not_drawn_as_idle_or_waiting),
		cmocka_unit_test(a_rejected_task_is_in_trouble),
		cmocka_unit_test(frequency_levels_are_labelled_and_a_constant_one_has_no_strip),
		cmocka_unit_test(a_diff_has_a_above_b_on_one_frequency_scale),
		cmocka_unit_test(the_viewer_exports_both_runs_in_its_theme),
		cmocka_unit_test(a_dense_trace_stays_small),
		cmocka_unit_test(many_tasks_and_processors_fold_and_hide_no_miss),
		cmocka_unit_test(of_many_tracks_those_that_show_most_are_kept),
		cmocka_unit_test(next_to_nothing),
	};

	return cmocka_run_group_tests(tests, link_samples, NULL);
}
