/* Charts of plain series. */
#include "tests/support/unit.h"
#include "tests/ui/fixtures.h"
#include "ui/views/chart.h"

#include <math.h>

typedef void draw_chart(struct sv_grid *, struct sv_area, const char *,
			const struct sv_chart_series *);

static struct sv_figure number(double value)
{
	return sv_real(value, 6);
}

static struct sv_chart_series series_of(const double *values, size_t count, double limit)
{
	struct sv_chart_series series = {
		.to_x = (double)count, .limit = limit, .x_label = number, .y_label = number
	};

	for (size_t i = 0; i < count; i++)
		sv_chart_add(&series, (double)i + 0.5, values[i],
			     values[i] > limit || isnan(values[i]));
	return series;
}

/* In ASCII. The text lasts until the next call. */
static const char *drawn(draw_chart *draw, const struct sv_chart_series *series, int columns,
			 int rows)
{
	static struct sv_text text;
	const struct sv_theme theme = sv_default_theme(0);
	const struct sv_palette palette = sv_palette_for(&theme, IN_ASCII);
	struct sv_grid grid = { 0 };

	sv_grid_reset(&grid, columns, rows, &palette);
	draw(&grid, (struct sv_area){ 0, 0, columns, rows }, "title", series);
	sv_text_clear(&text);
	for (int y = 0; y < rows; y++)
		sv_grid_add_row(&grid, y, false, &text);
	sv_grid_free(&grid);
	return sv_text_string(&text);
}

TEST(peaks_show_each_value_the_limit_and_a_miss_that_has_no_value)
{
	static const double values[] = { 20, 20, 40, 20, 80, 20, NAN, 20, 20, 20 };
	struct sv_chart_series series = series_of(values, SV_COUNT(values), 50);

	assert_string_equal(drawn(sv_draw_peaks, &series, 13, 7), "   title\n"
								  "80     #\n"
								  "50 ----#-----\n"
								  "     # #\n"
								  "   ###### ###\n"
								  "   ----!-!---\n"
								  "   0    5\n");
	sv_chart_series_free(&series);
}

TEST(a_value_on_the_limit_is_counted_before_it)
{
	static const double values[] = { 10, 50, 50, 50, 50, 51, 51, 100 };
	struct sv_chart_series series = series_of(values, SV_COUNT(values), 50);

	assert_string_equal(drawn(sv_draw_histogram, &series, 13, 7), "  title\n"
								      "4     #|\n"
								      "      #|\n"
								      "      ##\n"
								      "   #  ##    #\n"
								      "  -----!----!\n"
								      "  0    v50\n");
	assert_string_equal(drawn(sv_draw_cdf, &series, 16, 7), "     title\n"
								"100%      :::::#\n"
								"         :######\n"
								" 50%     #######\n"
								"      :::#######\n"
								"     -----------\n"
								"     0    v50\n");
	sv_chart_series_free(&series);
}

TEST(a_histogram_spreads_close_values_and_leaves_out_a_far_limit)
{
	static const double values[] = { 1001, 1010, 1019, 1019 };
	struct sv_chart_series series = series_of(values, SV_COUNT(values), 5000);

	assert_string_equal(drawn(sv_draw_histogram, &series, 22, 5), "  title\n"
								      "2                    #\n"
								      "   #        #        #\n"
								      "  --------------------\n"
								      "  1000      1010\n");
	sv_chart_series_free(&series);
}

TEST(every_size_keeps_a_miss_in_sight_or_draws_nothing)
{
	static const double values[] = { 0, 1, 4e18 };

	for (size_t first = 0; first < SV_COUNT(values); first++) {
		struct sv_chart_series series =
			series_of(values + first, SV_COUNT(values) - first, 1);

		for (int size = 0; size < 30 * 6; size++) {
			for (int kind = 0; kind < 2; kind++) {
				const char *text = drawn(kind ? sv_draw_peaks : sv_draw_histogram,
							 &series, 1 + size % 30, 1 + size / 30);

				assert_equal(strchr(text, '!') != NULL,
					     strstr(text, "title") != NULL);
			}
		}
		sv_chart_series_free(&series);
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
