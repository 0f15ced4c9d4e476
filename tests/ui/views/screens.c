/* Whole screens of the list views, against the files in tests/screens. */
#include "tests/support/unit.h"
#include "tests/ui/fixtures.h"

static void compare_both_ways(const char *name, const char *sample, const char *scenario,
			      const char *keys)
{
	for (int ascii = 0; ascii <= 1; ascii++) {
		struct screen *screen = screen_open(
			sample_path(sample).text,
			scenario ? OPTIONS("scenario", sample_path(scenario).text) : NULL);

		sv_viewer_set_capabilities(&screen->viewer, ascii ? IN_ASCII : IN_COLOUR);
		screen_press(screen, keys);
		(ascii ? compare_in_ascii : compare_in_colour)(name, screen);
		screen_close(screen);
	}
}

TEST(each_view_at_80x24_in_colour_and_in_plain_ascii)
{
	static const char *const cases[][2] = {
		{ "tasks", "2" },         { "misses", "3 j" }, { "metrics", "4" },
		{ "metrics-end", "4 G" }, { "events", "e 5" },
	};

	for (size_t i = 0; i < SV_COUNT(cases); i++)
		compare_both_ways(cases[i][0], "biglittle.json", "biglittle.scenario.json",
				  cases[i][1]);
	compare_both_ways("chrome-names", "chrome/compile.json.gz", NULL, "2");
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_view_at_80x24_in_colour_and_in_plain_ascii),
	};

	screen_prepare();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
