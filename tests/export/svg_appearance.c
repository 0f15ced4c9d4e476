/* --export svg: its width, its text and its theme. */
#include "export/canvas.h"
#include "tests/export/svg_reader.h"

#include <math.h>
#include <stdlib.h>

static const char *const samples[] = {
	"biglittle.json --scenario biglittle.scenario.json",
	"samples/linux/inversion.dat --scenario samples/linux/inversion.scenario.json",
	"samples/linux/lost.dat.gz",
	"samples/litmus/pfp",
	"samples/chrome/control-loop.json --time-unit ms",
	"samples/qemu/trace-writes.gz",
	"--diff biglittle.json legacy.json.gz",
};

static const char *svg_with(const char *sample, const char *options)
{
	char arguments[256];

	snprintf(arguments, sizeof(arguments), "%s %s", sample, options);
	return svg_of(arguments);
}

TEST(the_width_is_in_pixels_millimetres_or_inches)
{
	static const char *const cases[][3] = {
		{ "", "width=\"960\"", "viewBox=\"0 0 960 " },
		{ "--width 600", "width=\"600\"", "viewBox=\"0 0 600 " },
		{ "--width 600px", "width=\"600px\"", "viewBox=\"0 0 600 " },
		{ "--width 3.5in", "width=\"3.5in\"", "viewBox=\"0 0 336 " },
		{ "--width 127mm", "width=\"127mm\"", "viewBox=\"0 0 480 " },
		{ "--width 20", "width=\"20\"", "viewBox=\"0 0 240 " },
		{ "--width 10000", "width=\"10000\"", "viewBox=\"0 0 10000 " },
	};

	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		const char *svg = svg_with("stopped.json", cases[i][0]);
		char *height;
		const double width =
			strtod(find(svg, "viewBox=\"0 0 ") + strlen("viewBox=\"0 0 "), &height);

		assert_ptr_equal(find(svg, cases[i][1]), find(svg, "width="));
		assert_contains(svg, cases[i][2]);
		assert_near(number_in(svg, "height") / number_in(svg, "width"),
			    strtod(height, NULL) / width, 0.0001);
	}
}

TEST(a_width_that_is_none_is_refused_and_print_keeps_its_columns)
{
	static const char *const widths[] = { "19",   "10001", "80.5",  "in",    "3.5cm",
					      "-3in", "0mm",   "200in", "nanin", "''" };

	for (size_t i = 0; i < SV_COUNT(widths); i++)
		expect_failure(64, "--width", "schedview --export svg --width %s stopped.json",
			       widths[i]);
	expect_failure(64, "columns", "schedview -p --width 3.5in stopped.json");
	assert_string_equal(output_of("schedview -p --ascii --width 57 stopped.json | wc -L"),
			    "57\n");
}

TEST(in_a_column_of_print_all_text_is_6_points_and_on_the_page)
{
	for (size_t i = 0; i < SV_COUNT(samples); i++) {
		const char *svg = svg_with(samples[i], "--width 3.5in");

		for (const char *tag = svg; (tag = strstr(tag + 1, "<text"));) {
			const char *start = find(tag, ">") + 1;
			const size_t length = (size_t)(start - tag);
			const struct sv_lettering lettering = { .size = number_in(tag, "font-size"),
								.bold = memmem(tag, length, "bold",
									       4) };
			char words[256];

			snprintf(words, sizeof(words), "%.*s", (int)strcspn(start, "<&"), start);

			const double width = sv_lettering_width(lettering, words),
				     left = number_in(tag, "x") -
					    (memmem(tag, length, "\"end", 4)      ? width
					     : memmem(tag, length, "\"middle", 7) ? width / 2
										  : 0);

			assert_true(lettering.size * 3.5 * 72 / 336 >= 6);
			if (left < 0 || left + width > 336.01)
				FAIL("'%s' is from %g to %g", words, left, left + width);
		}
	}
}

TEST(the_legend_is_one_line)
{
	static const char *const widths[] = { "", "--width 3.5in" };

	for (size_t i = 0; i < SV_COUNT(widths); i++) {
		const char *svg = svg_with(samples[0], widths[i]);

		assert_near(number_in(tag_of_text(svg, "miss"), "y"),
			    number_in(tag_of_text(svg, "asleep"), "y"), 0.001);
	}
}

static uint32_t background_of(const char *svg)
{
	return colour_in(find(svg, "</defs>"), "fill");
}

static uint32_t colour_of_t1(const char *svg)
{
	return colour_in(find(lane_of(svg, "task", "T1"), "\"running\""), "fill");
}

TEST(a_theme_gives_the_colours_and_text_stands_out_in_each)
{
	static const struct {
		const char *options;
		uint32_t background, task;
	} cases[] = {
		{ "", 0xffffff, 0x5fafd7 },
		{ "--theme light", 0xffffff, 0x0087d7 },
		{ "--theme dark", 0x1c1c1c, 0x5fafd7 },
		{ "--theme colour-blind", 0xffffff, 0x005faf },
		{ "--theme ./mine.json", 0x00005f, 0xff8700 },
	};

	scratch_file(
		"mine.json",
		"{\"version\": 1, \"colours\": {\"text\": {\"fg\": 231, \"bg\": 17}}, \"tasks\": [208, 40]}");
	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		const char *svg = svg_with(samples[0], cases[i].options);

		assert_equal(background_of(svg), cases[i].background);
		assert_equal(colour_of_t1(svg), cases[i].task);
		assert_true(sv_contrast(colour_in(tag_of_text(svg, "cpu 0"), "fill"),
					cases[i].background) > 7);
	}
}

TEST(the_configurations_theme_is_not_for_paper)
{
	output_of(
		"mkdir -p own/schedview; echo '{\"version\": 1, \"theme\": \"dark\"}' >own/schedview/config.json");
	assert_string_equal(
		output_of("XDG_CONFIG_HOME=$PWD/own schedview --export svg stopped.json"),
		svg_of("stopped.json"));
}

TEST(a_theme_that_cannot_be_read_is_only_a_warning)
{
	assert_string_equal(
		expect_failure(0, "warning: ", "schedview --export svg --theme absent stopped.json")
			.out,
		svg_of("stopped.json"));
}

TEST(monochrome_has_only_greys)
{
	for (size_t i = 0; i < SV_COUNT(samples); i++) {
		const char *svg = svg_with(samples[i], "--theme monochrome");

		for (const char *at = svg; (at = strstr(at + 1, "=\"#"));)
			if (strncmp(at - 4, "href", 4) != 0)
				assert_equal(strtoul(at + 3, NULL, 16) % 0x010101, 0);
		assert_string_equal(svg_with(samples[i], "--color never"), svg);
	}
}

TEST(a_canvas_shortens_wraps_and_escapes_text)
{
	struct sv_canvas canvas = sv_canvas_for((struct sv_appearance){ 0 });
	const struct sv_lettering lettering = { .size = 10 };
	const struct sv_text *drawn = &canvas.layers[SV_LAYER_FRONT];

	sv_canvas_text(&canvas, 0, 0, 45, lettering, "0123456789");
	sv_canvas_text(&canvas, 0, 0, INFINITY, lettering, "<&>\"\x1b");
	assert_near(sv_canvas_paragraph(&canvas, (struct sv_box){ 0, 0, 50, 30 }, lettering,
					"one 12 ms and so on and on"),
		    26, 0.001);
	assert_contains(sv_text_string(drawn), ">012&#8230;789<");
	assert_contains(sv_text_string(drawn), ">&#60;&#38;&#62;&#34;\\x1b<");
	assert_contains(sv_text_string(drawn), ">one 12 ms<");
	assert_contains(sv_text_string(drawn), ">and so&#8230;<");
	sv_canvas_free(&canvas);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_width_is_in_pixels_millimetres_or_inches),
		cmocka_unit_test(a_width_that_is_none_is_refused_and_print_keeps_its_columns),
		cmocka_unit_test(in_a_column_of_print_all_text_is_6_points_and_on_the_page),
		cmocka_unit_test(the_legend_is_one_line),
		cmocka_unit_test(a_theme_gives_the_colours_and_text_stands_out_in_each),
		cmocka_unit_test(the_configurations_theme_is_not_for_paper),
		cmocka_unit_test(a_theme_that_cannot_be_read_is_only_a_warning),
		cmocka_unit_test(monochrome_has_only_greys),
		cmocka_unit_test(a_canvas_shortens_wraps_and_escapes_text),
	};

	return cmocka_run_group_tests(tests, link_samples, NULL);
}
