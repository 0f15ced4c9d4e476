/* --export: schedsim JSON that reads back the same. */
#include "tests/support/script.h"
#include "tests/support/shell.h"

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

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(schedsim_reads_back_with_the_same_figures),
		cmocka_unit_test(schedsim_carries_a_platforms_processors),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
