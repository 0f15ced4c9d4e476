/* Charts of plain series. */
#include "tests/support/random.h"
#include "tests/support/unit.h"
#include "tests/ui/fixtures.h"
#include "ui/views/histogram.h"

#include <stdlib.h>

static void check_same_histograms(struct sv_viewer *viewer, const struct sv_distribution *spreads)
{
	struct sv_grid grids[2] = { 0 };

	for (size_t i = 0; i < SV_COUNT(grids); i++) {
		sv_grid_reset(&grids[i], 80, 40, &viewer->display.palette);
		sv_draw_histogram(&grids[i], (struct sv_area){ 1, 0, 79, 40 }, &spreads[i]);
	}
	for (size_t i = 0; i < grids[0].cells.count; i++)
		assert_equal(grids[0].cells.items[i].code, grids[1].cells.items[i].code);
	sv_grid_free(&grids[0]);
	sv_grid_free(&grids[1]);
}

TEST(sorted_times_make_the_histogram_of_unsorted_ones)
{
	struct screen *screen = screen_open(sample_path("biglittle.json").text, NULL);
	struct random random = { 1 };

	for (size_t count = 1; count < 3000; count += 1 + count / 2) {
		struct sv_times times = { 0 };
		struct sv_distribution spreads[2] = {
			{ .deadline_ns = SV_UNKNOWN, .noun = "spans" },
			{ .sorted = &times, .deadline_ns = SV_UNKNOWN, .noun = "spans" }
		};

		for (size_t i = 0; i < count; i++)
			assert_true(
				SV_APPEND(times.list,
					  random_below(&random, 10U << random_below(&random, 8))));
		assert_true(SV_COPY(spreads[0].in_time, times.list));
		assert_true(sv_times_sort(&times));
		check_same_histograms(&screen->viewer, spreads);
		free(spreads[0].in_time.items);
		sv_times_free(&times);
	}
	screen_close(screen);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(sorted_times_make_the_histogram_of_unsorted_ones),
	};

	screen_prepare();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
