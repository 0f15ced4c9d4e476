/* The viewer's small charts, which have a limit and misses. */
#include "tests/support/unit.h"
#include "tests/ui/fixtures.h"
#include "ui/views/chart.h"

#include <math.h>

static struct sv_plot plot_of(const double *values, size_t count, double limit)
{
	struct sv_plot plot = sv_empty_plot();

	plot.series_count = 1;
	plot.limit = limit;
	sv_axis_include(&plot.x, 0);
	sv_axis_include(&plot.x, (double)count);
	for (size_t i = 0; i < count; i++)
		assert_true(sv_plot_add(
			&plot, 0,
			(struct sv_point){ (double)i + 0.5, values[i],
					   .marked = values[i] > limit || isnan(values[i]) }));
	return plot;
}

/* In ASCII. The text lasts until the next call. */
static const char *drawn(enum sv_plot_kind kind, const struct sv_plot *plot, int columns, int rows)
{
	static struct sv_text text;
	const struct sv_theme theme = sv_default_theme(0);
	const struct sv_palette palette = sv_palette_for(&theme, IN_ASCII);
	struct sv_grid grid = { 0 };

	sv_grid_reset(&grid, columns, rows, &palette);
	sv_draw_chart(&grid, (struct sv_area){ 0, 0, columns, rows },
		      (struct sv_chart){ plot, kind, "title" }, 0);
	sv_text_clear(&text);
	for (int y = 0; y < rows; y++)
		sv_grid_add_row(&grid, y, false, &text);
	sv_grid_free(&grid);
	return sv_text_string(&text);
}

TEST(peaks_show_each_value_the_limit_and_a_miss_that_has_no_value)
{
	static const double values[] = { 20, 20, 40, 20, 80, 20, NAN, 20, 20, 20 };
	struct sv_plot plot = plot_of(values, SV_COUNT(values), 50);

	assert_string_equal(drawn(SV_PLOT_BARS, &plot, 13, 7), "   title\n"
							       "80|    #\n"
							       "50|----#-----\n"
							       "  |  # #\n"
							       "  |###### ###\n"
							       " 0++---!+!--+\n"
							       "   0    5  10\n");
	sv_plot_free(&plot);
}

TEST(a_value_on_the_limit_is_counted_before_it)
{
	static const double values[] = { 10, 50, 50, 50, 50, 51, 51, 100 };
	struct sv_plot plot = plot_of(values, SV_COUNT(values), 50);

	assert_string_equal(drawn(SV_PLOT_HISTOGRAM, &plot, 13, 7), "  title\n"
								    "4|  #|\n"
								    " |  #|\n"
								    "2+  ##\n"
								    " |# ## #\n"
								    "0++--!-!\n"
								    "  0  50\n");
	assert_string_equal(drawn(SV_PLOT_CDF, &plot, 16, 7), "     title\n"
							      "100%|     ::::#\n"
							      "    |    :#####\n"
							      " 50%+    ######\n"
							      "    | :::######\n"
							      "  0%++----v---+\n"
							      "     0    50 100\n");
	sv_plot_free(&plot);
}

TEST(a_histogram_spreads_close_values_and_leaves_out_a_far_limit)
{
	static const double values[] = { 1001, 1010, 1019, 1019 };
	struct sv_plot plot = plot_of(values, SV_COUNT(values), 5000);

	assert_string_equal(drawn(SV_PLOT_HISTOGRAM, &plot, 22, 5), "  title\n"
								    "2|                  #\n"
								    " |#        #        #\n"
								    "0+---------+---------\n"
								    "          1010\n");
	sv_plot_free(&plot);
}

TEST(every_size_keeps_a_miss_in_sight_or_draws_nothing)
{
	static const double values[] = { 0, 1, 4e18 };

	for (size_t first = 0; first < SV_COUNT(values); first++) {
		struct sv_plot plot = plot_of(values + first, SV_COUNT(values) - first, 1);

		for (int size = 0; size < 30 * 6; size++) {
			for (int kind = 0; kind < 2; kind++) {
				const char *text = drawn(kind ? SV_PLOT_BARS : SV_PLOT_HISTOGRAM,
							 &plot, 1 + size % 30, 1 + size / 30);

				assert_equal(strchr(text, '!') != NULL,
					     strstr(text, "title") != NULL);
			}
		}
		sv_plot_free(&plot);
	}
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(peaks_show_each_value_the_limit_and_a_miss_that_has_no_value),
		cmocka_unit_test(a_value_on_the_limit_is_counted_before_it),
		cmocka_unit_test(a_histogram_spreads_close_values_and_leaves_out_a_far_limit),
		cmocka_unit_test(every_size_keeps_a_miss_in_sight_or_draws_nothing),
	};

	screen_prepare();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
