/* --export: schedsim JSON that reads back the same, and SVG. */
#include "tests/support/script.h"
#include "tests/support/shell.h"
#include "tests/support/simulator.h"

static void check_reads_back(const char *arguments)
{
	static const char *const reports[] = { "--format json", "--table jobs --format csv",
					       "--table slices --format csv",
					       "--table config --format csv" };

	output_of("schedview %s --export schedsim -o export.json", arguments);
	for (size_t i = 0; i < SV_COUNT(reports); i++)
		assert_string_equal(output_of("schedview export.json %s", reports[i]),
				    output_of("schedview %s %s", arguments, reports[i]));
	assert_string_equal(output_of("schedview export.json --export schedsim"),
			    output_of("cat export.json"));
}

TEST(schedsim_reads_back_with_the_same_figures)
{
	scratch_file("unsorted.json", SCRIPT(SERVER(0, 1, 5, 0.5), JOB(0, 4, 1), ARRIVE(2, 2),
					     RUN(2, 2, 1), FINISH(3, 2), JOB(5, 11.000001, 1)));
	check_reads_back("biglittle.json");
	check_reads_back("dropped.json.gz");
	check_reads_back("legacy.json.gz");
	check_reads_back("backlog.json --scenario backlog.scenario.json");
	check_reads_back("unsorted.json --time-unit ms --implicit-deadlines");
}

TEST(schedsim_carries_a_platforms_processors)
{
	const json_t *
		json = json_of(
		       "schedview stopped.json --platform biglittle.platform.json --export schedsim | schedview --format json -"),
	       *direct = json_of(
		       "schedview stopped.json --platform biglittle.platform.json --format json");

	assert_true(json_equal(member_at(json, "processors"), member_at(direct, "processors")));
	assert_equal(integer_at(json, "records"), integer_at(direct, "records") + 8);
}

/* Tags nest and close, quotes pair up, and there is no stray markup or number that is not one. */
static void check_well_formed(const char *svg)
{
	const char *open[8];
	size_t depth = 0;

	assert_equal(count_of(svg, "&"), count_of(svg, "&#"));
	assert_equal(count_of(svg, "<"), count_of(svg, ">"));
	assert_equal(count_of(svg, "nan") + count_of(svg, "inf") + count_of(svg, "unknown") +
			     count_of(svg, "width=\"-"),
		     0);
	for (const char *tag = strstr(svg, "<svg"); tag; tag = strchr(tag + 1, '<')) {
		const char *end = tag;

		while (*(end += strcspn(end, "\">")) == '"')
			end += strcspn(end + 1, "\"<") + 2;
		assert_equal(*end, '>');
		if (tag[1] == '/') {
			REQUIRE(depth > 0);
			assert_memory_equal(open[--depth], tag + 2, (size_t)(end - tag - 2));
		} else if (end[-1] != '/') {
			REQUIRE(depth < SV_COUNT(open));
			open[depth++] = tag + 1;
		}
	}
	assert_equal(depth, 0);
	assert_contains(svg, "</svg>\n");
}

static const char *svg_of(const char *arguments)
{
	const char *svg = output_of("schedview --export svg %s", arguments);

	check_well_formed(svg);
	return svg;
}

TEST(svg_shows_lanes_strips_and_each_miss)
{
	const char *svg = svg_of("biglittle.json --scenario biglittle.scenario.json");

	assert_contains(svg, ">Cluster 1<");
	assert_contains(svg, ">cpu 7<");
	assert_contains(svg, ">time (ms)<");
	assert_equal(count_of(svg, ">MHz<"), 2);
	/* On the task, on the processor, and one in the legend. */
	assert_equal(count_of(svg, "\"#miss\""), 2 * 4 + 1);
	assert_equal(count_of(svg, "\"#release\""), 102 + 1);
}

TEST(svg_keeps_to_the_selection_and_its_legend_to_what_is_drawn)
{
	const char *svg = svg_of("biglittle.json --task T3 --cpu 7");

	assert_equal(count_of(svg, ">cpu "), 1);
	assert_equal(count_of(svg, "\"#release\""), 8 + 1);
	assert_null(strstr(svg, ">miss<"));
	assert_null(strstr(svg, ">deadline<"));
}

TEST(svg_shows_the_miss_of_a_job_released_before_the_window)
{
	const char *svg = svg_of("biglittle.json --from 135ms --to 138ms");

	assert_equal(count_of(svg, "\"#miss\""), 2 + 1);
	assert_contains(svg, ">late<");
}

TEST(svg_of_a_dense_trace_stays_small)
{
	simulate_file(&(struct simulation){ .seed = 3,
					    .processors = 2,
					    .tasks = 4,
					    .load = 0.8,
					    .overruns = 0.1,
					    .bytes = 8000000 },
		      "dense.json", NULL);

	const char *svg = svg_of("dense.json --implicit-deadlines");

	assert_contains(svg, ">share busy<");
	assert_contains(svg, ">miss<");
	assert_true(strlen(svg) < 1000000);
}

TEST(svg_of_next_to_nothing)
{
	scratch_file("empty.json", "[]");
	scratch_file("instant.json", SCRIPT(CLOCK(0, 800), JOB(0, 0, 1)));
	scratch_file("long.json",
		     SCRIPT(JOB(0, 1, 1), JOB(4000000000, 4600000000, 1), LATE(4600000000, 1)));
	assert_null(strstr(svg_of("empty.json"), ">Tasks<"));
	assert_contains(svg_of("instant.json"), ">T1<");
	assert_contains(svg_of("long.json"), ">time (s)<");
	assert_contains(svg_of("stopped.json --from 50ms --to 50000001ns"), ">50.000001<");
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(schedsim_reads_back_with_the_same_figures),
		cmocka_unit_test(schedsim_carries_a_platforms_processors),
		cmocka_unit_test(svg_shows_lanes_strips_and_each_miss),
		cmocka_unit_test(svg_keeps_to_the_selection_and_its_legend_to_what_is_drawn),
		cmocka_unit_test(svg_shows_the_miss_of_a_job_released_before_the_window),
		cmocka_unit_test(svg_of_a_dense_trace_stays_small),
		cmocka_unit_test(svg_of_next_to_nothing),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
