/* --plot, as text and as SVG. tests/ui/views/charts.c has the viewer's small charts. */
#include "tests/support/shell.h"
#include "tests/support/sketch.h"

#include <math.h>
#include <stdlib.h>

#define PLOT "LC_ALL=C.UTF-8 schedview biglittle.json --plot %s --query \"%s\" %s"
#define NUMBERS(count)                                                                             \
	"with recursive n(i) as (select 0 union all select i + 1 from n where i < " #count " - 1) "
#define TWO_POLICIES                                                                               \
	"with t(load, power_mw, ci95, policy) as (values (1, 100, 20, 'b'), (2, 300, 50, 'b'), "   \
	"(1, 200, null, 'a'), (2, 400, 100, 'a')) select * from t"

static const char *const kinds[] = { "line", "points", "bars", "histogram", "cdf" };

static const char *svg_of(const char *kind, const char *sql)
{
	return output_of(PLOT, kind, sql, "--format svg --color never");
}

/* Of the nth element that starts so. */
static double attribute_of(const char *svg, const char *start, int nth, const char *name)
{
	char key[32];

	for (int i = 0; i <= nth; i++) {
		assert_contains(svg, start);
		svg = strstr(svg, start) + 1;
	}
	snprintf(key, sizeof(key), " %s=\"", name);
	assert_contains(svg, key);
	return strtod(strstr(svg, key) + strlen(key), NULL);
}

static void assert_near(double found, double expected)
{
	if (fabs(found - expected) > 0.02)
		FAIL("%f is not %f", found, expected);
}

TEST(a_line_runs_in_order_of_x_and_breaks_at_a_null)
{
	const struct result result = shell(
		PLOT, "line",
		"with t(at_ns, y) as (values (2e6, 4), (0, 0), (3e6, null), (4e6, 1), (5e6, 1)) select * from t",
		"--ascii --width 30");

	assert_string_equal(result.out, "y\n"
					"4+         .o\n"
					" |        .'\n"
					"3+       .'\n"
					" |      .'\n"
					"2+    .-'\n"
					" |   .'\n"
					"1+  .'                 o-----o\n"
					" | .'\n"
					"0+o'---+----+-----+----+-----+\n"
					"  0    1    2     3    4     5\n"
					"            at (ms)\n");
	assert_contains(result.err, "1 of 5 rows is left out");
	assert_equal(result.status, 0);
}

TEST(bars_with_names_lie_in_the_order_of_their_rows)
{
	assert_string_equal(
		output_of(
			PLOT, "bars",
			"with t(cause, n, ci95) as (values ('preempted', 8, 2), ('lock', 2, null), (null, 0, null)) select * from t",
			"--ascii --width 40"),
		"cause\n"
		"preempted|##################|---+ 8 +- 2\n"
		"     lock|####| 2\n"
		"  unknown| 0\n"
		"         ++---+----+---+----+---+\n"
		"          0   2    4   6    8    10\n"
		"                     n\n");
}

TEST(series_and_negative_bars_differ_without_colour)
{
	assert_string_equal(
		output_of(
			PLOT, "bars",
			"with t(x, y, cpu) as (values (2, -2, 0), (2, 3, 1), (1, 1, 0), (1, 2, 1)) select * from t",
			"--ascii --width 30"),
		"cpu:  ## 0   // 1\n"
		"y\n"
		" 3+                   /////\n"
		"  |                   /////\n"
		" 2+      /////        /////\n"
		"  |      /////        /////\n"
		" 1+ #####/////        /////\n"
		"  |_#####/////________/////__\n"
		" 0+              #####\n"
		"  |              #####\n"
		"-1+              #####\n"
		"  |              #####\n"
		"-2+--------------------------\n"
		"         1            2\n"
		"               x\n");
}

/* 3 x 0.1 is over 0.3 in binary. */
TEST(a_histogram_counts_a_value_on_an_edge_in_the_bin_that_it_starts)
{
	const char *svg = svg_of("histogram", NUMBERS(20) "select i / 10.0 from n");

	assert_equal(count_of(svg, "class=\"bar\""), 20);
	svg = svg_of("histogram", "values (1), (2), (2), (2), (4), (4)");
	assert_equal(count_of(svg, "class=\"bar\""), 3);
	assert_near(attribute_of(svg, "class=\"bar\"", 1, "height") /
			    attribute_of(svg, "class=\"bar\"", 0, "height"),
		    3);
	assert_near(attribute_of(svg, "class=\"bar\"", 2, "height") /
			    attribute_of(svg, "class=\"bar\"", 0, "height"),
		    2);
}

TEST(each_series_of_a_cdf_reaches_all_of_its_own_values)
{
	assert_string_equal(
		output_of(
			PLOT, "cdf",
			"with t(wait_ns, who) as (values (1000, 'a'), (2000, 'a'), (4000, 'b'), (5000, 'b'), (6000, 'b'), (8000, 'b')) select * from t",
			"--ascii --width 40"),
		"-o- a  -x- b\n"
		"cumulative share\n"
		"100%+        o-----------------------x-\n"
		"    |        |                       |\n"
		" 80%+        |               .-------'\n"
		"    |        |               |\n"
		" 60%+        |               |\n"
		"    |    o---'           x---'\n"
		" 40%+    |               |\n"
		"    |    |           x---'\n"
		" 20%+    |           |\n"
		"    |    |           |\n"
		"  0%++---|---+---+---|---+---+---+---+-\n"
		"     0   1   2   3   4   5   6   7   8\n"
		"                 wait (us)\n");
}

TEST(a_figure_has_units_a_legend_and_error_bars_to_scale)
{
	const char *svg = svg_of("line", TWO_POLICIES);
	const double at_100 = attribute_of(svg, "href=\"#marker1\"", 1, "y"),
		     at_300 = attribute_of(svg, "href=\"#marker1\"", 2, "y"),
		     at_400 = attribute_of(svg, "href=\"#marker0\"", 2, "y");
	const char *error_bar = strstr(svg, "class=\"error\"");

	assert_contains(svg, "width=\"3.5in\"");
	assert_contains(svg, ">power (mW)<");
	assert_contains(svg, ">load<");
	assert_true(strstr(svg, ">a<") < strstr(svg, ">b<"));
	assert_near((at_100 - at_300) / (at_300 - at_400), 2);
	assert_equal(count_of(svg, "class=\"error\""), 3);
	/* The first is that of 400, from 300 to 500. */
	assert_near(strtod(strstr(error_bar, "l0 ") + 3, NULL), at_100 - at_300);
	assert_equal(count_of(svg, "stroke-dasharray=\"none\""), 2);
	assert_equal(count_of(svg, "stroke-dasharray=\"5 2\""), 2);
	assert_contains(svg_of("bars", TWO_POLICIES), "fill=\"url(#fill1)\"");
}

/* A run of one second with ten arrivals, of a task whose utilization is that many tenths. */
static void write_run(const char *policy, int tenths, int seed, int rejected, int power_mw)
{
	struct sv_text records = { 0 };
	char path[64], scenario[128];

	for (int job = 0; job < 10; job++)
		sv_text_format(
			&records,
			job < rejected
				? "0.%d job_arrival tid=1; 0.%d task_rejected tid=1;"
				: "0.%d job_arrival tid=1; 0.%d task_scheduled tid=1 cpu=0; 0.%d1 job_finished tid=1;",
			job, job, job);
	sv_text_format(&records, "1 energy proc=0 energy_mj=%d; 1 sim_finished", power_mw);
	output_of("mkdir -p sweep/%s/%d-%d", policy, tenths, seed);
	snprintf(path, sizeof(path), "sweep/%s/%d-%d/trace.json", policy, tenths, seed);
	scratch_file(path, sketch(sv_text_string(&records)));
	snprintf(path, sizeof(path), "sweep/%s/%d-%d/scenario.json", policy, tenths, seed);
	snprintf(scenario, sizeof(scenario),
		 "{\"tasks\": [{\"id\": 1, \"period\": 0.1, \"wcet\": 0.0%d}]}", tenths);
	scratch_file(path, scenario);
	sv_text_free(&records);
}

TEST(a_sweep_gives_acceptance_and_power_against_utilization_for_each_policy)
{
	static const char command[] =
		"schedview -d sweep -r --scenario '{dir}/scenario.json' --plot line %s --query "
		"'select round(taskset_utilization, 1), avg(%s), dir1, ci95(%s) from runs group by 1, 3'";

	for (int run = 0; run < 9; run++) {
		const int level = run / 3, seed = run % 3;

		write_run("edf", 2 + 3 * level, seed, 2 * level, 200 + 200 * level + 10 * seed);
		write_run("ffa", 2 + 3 * level, seed, 4 * level, 100 + 100 * level + 10 * seed);
	}
	assert_string_equal(
		output_of(command, "--ascii --width 40", "acceptance_rate", "acceptance_rate"),
		"-o- edf  -x- ffa\n"
		"mean acceptance rate\n"
		"1.0+ o-.-.\n"
		"   |   '---.------.\n"
		"0.8+       '----. '---o---.\n"
		"   |            '---.     '-------.\n"
		"0.6+                '-x-.         '---o\n"
		"   |                    '---.\n"
		"0.4+                        '---.\n"
		"   |                            '---.\n"
		"0.2+                                '-x\n"
		"   |\n"
		"0.0+-+----+-----+-----+----+-----+----+-\n"
		"    0.2  0.3   0.4   0.5  0.6   0.7  0.8\n"
		"            taskset utilization\n");

	const char *svg =
		output_of(command, "--format svg", "average_power_mw", "average_power_mw");
	/* The means are 210 and 410 mW, and Student's t for three runs is 4.303. */
	const double per_mw = (attribute_of(svg, "href=\"#marker0\"", 1, "y") -
			       attribute_of(svg, "href=\"#marker0\"", 2, "y")) /
			      200;

	assert_contains(svg, ">mean average power (mW)<");
	assert_contains(svg, ">taskset utilization<");
	assert_equal(count_of(svg, "class=\"error\""), 6);
	assert_near(strtod(strstr(strstr(svg, "class=\"error\""), "l0 ") + 3, NULL),
		    2 * 4.303 * 10 / sqrt(3) * per_mw);
}

TEST(no_two_series_look_alike_in_grey)
{
	static const char many[] = NUMBERS(24) "select 1, i, i from n";

	scratch_file("points.svg", svg_of("points", many));
	scratch_file("bars.svg", svg_of("bars", many));
	assert_string_equal(
		output_of("sed -n 's/<path id=\"marker[0-9]*\"//p' points.svg | sort -u | wc -l"),
		"24\n");
	assert_string_equal(
		output_of("sed -n 's/<pattern id=\"fill[0-9]*\"//p' bars.svg | sort -u | wc -l"),
		"23\n");
}

TEST(titles_word_a_column_and_claim_no_unit_that_was_divided_away)
{
	static const char *const cases[][2] = {
		{ "avg(response_ns)", ">mean response (ms)<" },
		{ "percentile(response_ns, 99)", ">p99 response (ms)<" },
		{ "max(response_ns) / 1000", ">max(response_ns) / 1000<" },
		{ "max(response_ns) / 1e6 as worst_ms", ">worst (ms)<" },
		{ "count(*)", ">count<" },
	};

	for (size_t i = 0; i < SV_COUNT(cases); i++)
		assert_contains(
			output_of(
				"schedview biglittle.json --plot bars --format svg --query 'select name, %s from jobs group by 1'",
				cases[i][0]),
			cases[i][1]);
}

TEST(one_outlier_among_many_points_shows_and_the_figure_stays_small)
{
	static const char sql[] =
		NUMBERS(100000) "select i, case i when 54321 then 1000 else i % 97 end from n";

	for (size_t kind = 0; kind < 3; kind++) {
		const char *top =
			strstr(output_of(PLOT, kinds[kind], sql, "--ascii --width 60"), "1000+");

		assert_non_null(top);
		/* The scale starts in column 5, and has 55 columns. */
		assert_in_range(5 + strspn(top + 5, " "), 33, 35);
		assert_true(strlen(svg_of(kinds[kind], sql)) < 200000);
	}
}

TEST(names_stay_text)
{
	static const char sql[] =
		"select '<a>&' || char(27) || '[2J' as \\\"</text>\\\", 1, '\\\"<b>' || char(10)";
	const char *svg = svg_of("bars", sql), *text = output_of(PLOT, "bars", sql, "");

	assert_contains(svg, ">&#60;a&#62;&#38;\\x1b[2J<");
	assert_null(strstr(svg, "<b>"));
	assert_contains(text, "<a>&\\x1b[2J");
	assert_null(strchr(text, 27));
	assert_contains(output_of(PLOT, "bars", sql, "--ascii --width 20"), "~|########");
}

TEST(awkward_values_are_drawn_within_any_width)
{
	static const char *const rows[] = {
		"(0, 0)",
		"(-5, -5)",
		"(1e199, -1e199), (-1e199, 1e199)",
		"(1e-300, 1e-300), (2e-300, 3e-300)",
		"(9e18, 9e18), (9e18 + 2048, -9e18)",
		"(1700000000000000000, 1), (1700000000000000900, 2)",
		"(1, 9e999), (2, 1), (null, 1)",
		"(0.1, 0.30000000000000004), (0.1, 0.3)",
	};

	for (size_t i = 0; i < SV_COUNT(rows) * SV_COUNT(kinds) * 2; i++) {
		const size_t kind = i % SV_COUNT(kinds), row = i / SV_COUNT(kinds) / 2;
		const char *ending = i / SV_COUNT(kinds) % 2 ? "_ns" : "";
		const int width = 32 + (int)(i * 37 % 150);
		char sql[256], options[32];

		snprintf(sql, sizeof(sql),
			 "with t(x, y) as (values %s) select x as a%s, y%s from t", rows[row],
			 ending, kind < 3 ? "" : " > 0");
		snprintf(options, sizeof(options), "--ascii --width %d", width);

		const struct result text = shell(PLOT, kinds[kind], sql, options),
				    svg = shell(PLOT, kinds[kind], sql, "--format svg");

		if (text.status || svg.status || strstr(svg.out, "\"unknown") ||
		    !strstr(svg.out, "</svg>"))
			FAIL("%s of %s: %s%s%s", kinds[kind], sql, text.err, text.out, svg.err);
		assert_true(strstr(svg.out, "<use") || strstr(svg.out, "class=\"bar\""));
		for (const char *line = text.out; *line; line += strcspn(line, "\n") + 1)
			assert_in_range(strcspn(line, "\n"), 0, width);
	}
}

TEST(an_empty_result_is_no_failure)
{
	for (size_t kind = 0; kind < SV_COUNT(kinds); kind++) {
		assert_string_equal(output_of(PLOT, kinds[kind], "select 1, 2 where 0", ""),
				    "There is nothing to plot.\n");
		assert_contains(svg_of(kinds[kind], "select 1, 2 where 0"), "nothing to plot");
	}
}

TEST(rows_that_share_a_bar_are_warned_of)
{
	assert_contains(shell(PLOT, "bars", "values ('a', 1), ('a', 2), ('b', 1)", "").err,
			"1 row shares a bar");
}

TEST(what_cannot_be_drawn_is_refused)
{
	expect_failure(64, "takes x, y", PLOT, "line", "select 1", "");
	expect_failure(64, "gives 3 columns", PLOT, "cdf", "select 1, 2, 3", "");
	expect_failure(64, "'name' has text", PLOT, "bars", "select 1, 'a' as name", "");
	expect_failure(64, "over 24 series", PLOT, "line", NUMBERS(25) "select 1, 1, i from n", "");
	expect_failure(64, "over 200 names", PLOT, "bars", NUMBERS(201) "select 'n' || i, 1 from n",
		       "");
	expect_failure(64, "histogram or cdf", PLOT, "pie", "select 1", "");
	expect_failure(64, "text or svg", PLOT, "cdf", "select 1", "--format csv");
	expect_failure(64, "in columns", PLOT, "cdf", "select 1", "--width 3in");
	expect_failure(64, "--query", "schedview biglittle.json --plot cdf");
	expect_failure(64, "goes with --plot",
		       "schedview biglittle.json --format svg --query 'select 1'");
}

TEST(a_file_named_svg_gets_svg_unless_a_format_is_given)
{
	assert_contains(output_of(PLOT, "cdf", "select 1", "-o p.svg && cat p.svg"), "<svg");
	assert_equal(
		count_of(output_of(PLOT, "cdf", "select 1", "--format text -o q.svg && cat q.svg"),
			 "<svg"),
		0);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_file_named_svg_gets_svg_unless_a_format_is_given),
		cmocka_unit_test(a_line_runs_in_order_of_x_and_breaks_at_a_null),
		cmocka_unit_test(bars_with_names_lie_in_the_order_of_their_rows),
		cmocka_unit_test(series_and_negative_bars_differ_without_colour),
		cmocka_unit_test(a_histogram_counts_a_value_on_an_edge_in_the_bin_that_it_starts),
		cmocka_unit_test(each_series_of_a_cdf_reaches_all_of_its_own_values),
		cmocka_unit_test(a_figure_has_units_a_legend_and_error_bars_to_scale),
		cmocka_unit_test(
			a_sweep_gives_acceptance_and_power_against_utilization_for_each_policy),
		cmocka_unit_test(no_two_series_look_alike_in_grey),
		cmocka_unit_test(titles_word_a_column_and_claim_no_unit_that_was_divided_away),
		cmocka_unit_test(one_outlier_among_many_points_shows_and_the_figure_stays_small),
		cmocka_unit_test(names_stay_text),
		cmocka_unit_test(awkward_values_are_drawn_within_any_width),
		cmocka_unit_test(an_empty_result_is_no_failure),
		cmocka_unit_test(rows_that_share_a_bar_are_warned_of),
		cmocka_unit_test(what_cannot_be_drawn_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
