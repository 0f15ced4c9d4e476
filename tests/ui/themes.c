/* Themes and the configuration file. */
#include "tests/support/screen.h"
#include "tests/support/simulator.h"
#include "tests/support/unit.h"
#include "ui/control/configuration.h"

#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const shipped[] = { "default", "dark", "light", "colour-blind", "monochrome" };

static struct sv_theme load(const char *name)
{
	struct sv_theme theme = sv_default_theme(256);
	struct sv_error error;

	if (!sv_theme_load(name, &theme, &error))
		FAIL("%s", error.text);
	return theme;
}

/* Within 30 degrees of red in hue, and not greyish. */
static bool is_red(int colour)
{
	const int64_t rgb = colour == SV_DEFAULT_COLOUR ? 0 : sv_colour_rgb(colour),
		      red = rgb >> 16, green = rgb >> 8 & 255, blue = rgb & 255;
	const int64_t chroma = red - sv_min(green, blue);

	return red > sv_max(green, blue) && chroma > red / 5 &&
	       2 * (sv_max(green, blue) - sv_min(green, blue)) < chroma;
}

static double luminance(uint32_t rgb)
{
	return 0.2126 * pow((rgb >> 16) / 255.0, 2.2) +
	       0.7152 * pow((rgb >> 8 & 255) / 255.0, 2.2) + 0.0722 * pow((rgb & 255) / 255.0, 2.2);
}

static double contrast(uint32_t a, uint32_t b)
{
	return (fmax(luminance(a), luminance(b)) + 0.05) /
	       (fmin(luminance(a), luminance(b)) + 0.05);
}

TEST(only_misses_are_red_in_any_theme_on_any_terminal)
{
	static const int depths[] = { 8, 16, 256 };

	for (size_t i = 0; i < SV_COUNT(shipped) * SV_COUNT(depths); i++) {
		const struct sv_theme theme = load(shipped[i / SV_COUNT(depths)]);
		const struct sv_palette palette = sv_palette_for(
			&theme, (struct sv_capabilities){ depths[i % SV_COUNT(depths)], 64,
							  &sv_unicode_glyphs });

		for (enum sv_role role = 0; role < SV_ROLE_COUNT; role++)
			if ((is_red(palette.theme.roles[role].fg) ||
			     is_red(palette.theme.roles[role].bg)) !=
			    (palette.coloured && (role == SV_ROLE_MISS || role == SV_ROLE_LATE)))
				FAIL("role %d of %s", role, shipped[i / SV_COUNT(depths)]);
		for (size_t task = 0; task < palette.theme.task_count; task++) {
			assert_false(is_red(palette.theme.tasks[task]));
			assert_true(palette.theme.tasks[task] < palette.capabilities.colours);
		}
	}
}

static void assert_reads_on(const char *name, uint32_t background)
{
	const struct sv_theme theme = load(name);
	const struct sv_palette palette = sv_palette_for(&theme, IN_COLOUR);

	for (enum sv_role role = 0; role < SV_ROLE_COUNT; role++) {
		const struct sv_style style = theme.roles[role];
		const double least = role == SV_ROLE_RULE || role == SV_ROLE_LOAD ? 1.7 : 2.9;

		if (style.fg != SV_DEFAULT_COLOUR &&
		    contrast(sv_colour_rgb(style.fg),
			     style.bg == SV_DEFAULT_COLOUR ? background : sv_colour_rgb(style.bg)) <
			    least)
			FAIL("role %d of %s is faint on %06x", role, name, background);
		if (style.bg != SV_DEFAULT_COLOUR)
			assert_int_not_equal(style.fg, SV_DEFAULT_COLOUR);
	}
	for (size_t task = 0; task < theme.task_count; task++) {
		const uint32_t rgb = sv_colour_rgb(theme.tasks[task]);

		if (contrast(rgb, background) < 1.7 ||
		    contrast(rgb, sv_colour_rgb(sv_text_on(&palette, theme.tasks[task]).fg)) < 4)
			FAIL("task colour %d of %s is faint on %06x", theme.tasks[task], name,
			     background);
	}
}

TEST(the_default_reads_on_dark_and_light_and_the_others_on_their_own)
{
	assert_reads_on("default", 0x000000);
	assert_reads_on("default", 0xffffff);
	assert_reads_on("dark", 0x000000);
	assert_reads_on("light", 0xffffff);
}

TEST(neighbouring_task_lanes_differ_in_colour)
{
	const struct simulation simulation = { 5,           .processors = 8, .tasks = 120,
					       .load = 1.2, .overruns = 0.1, .bytes = 2000000 };
	struct screen *screen = screen_open(simulate_file(&simulation, "many.json", NULL).text,
					    OPTIONS("implicit-deadlines", ""));
	const struct sv_lanes *lanes = &screen->viewer.doc->lanes;
	size_t pairs = 0;

	for (int step = 0; step < 12; step++) {
		sv_viewer_set_capabilities(
			&screen->viewer,
			(struct sv_capabilities){ step % 2 ? 8 : 256, 64, &sv_unicode_glyphs });
		screen_press(screen, step < 2 ? "0" : "e");
		for (const struct sv_lane_row *row = lanes->rows.items + 1;
		     row < lanes->rows.items + lanes->rows.count; row++) {
			if (row->kind == SV_LANE_TASK && row[-1].kind == SV_LANE_TASK) {
				assert_true(sv_task_ink(&screen->viewer.display.palette,
							lanes->tasks.items[row->index].colour)
						    .fg !=
					    sv_task_ink(&screen->viewer.display.palette,
							lanes->tasks.items[row[-1].index].colour)
						    .fg);
				pairs++;
			}
		}
	}
	assert_true(pairs > 1000);
	screen_close(screen);
}

TEST(a_theme_in_the_users_folder_comes_first_and_may_be_saved_by_windows)
{
	REQUIRE(mkdir(scratch_path("schedview/themes").text, 0700) == 0);

	const struct path path = scratch_file(
		"schedview/themes/dark.json",
		"\xef\xbb\xbf{\r\n\"colours\": {\"quiet\": \"#5f87af\", \"miss\": {\"bg\": \"magenta\", \"underline\": true}},\r\n\"tasks\": [33, \"34\", 35.0]}\r\n");
	const struct sv_theme theme = load("dark");

	assert_equal(theme.roles[SV_ROLE_QUIET].fg, 67);
	assert_true(sv_same_style(theme.roles[SV_ROLE_MISS],
				  (struct sv_style){ SV_DEFAULT_COLOUR, 5, SV_UNDERLINE }));
	assert_true(sv_same_style(theme.roles[SV_ROLE_CORES],
				  sv_default_theme(256).roles[SV_ROLE_CORES]));
	assert_equal(theme.task_count, 3);
	assert_equal(theme.tasks[1], 34);
	assert_equal(theme.tasks[2], 35);
	unlink(path.text);
}

TEST(a_bad_theme_is_refused_with_its_file_and_its_line_or_key)
{
	static const char *const cases[][2] = {
		{ "{\n\"colours\": {\n\"miss\" 3}}", "bad.json: line 3: " },
		{ "{\"colours\": {\"mis\": 3}}", "bad.json: colours.mis: " },
		{ "{\"colours\": {\"miss\": {\"fg\": 256}}}", "bad.json: colours.miss.fg: " },
		{ "{\"colours\": {\"miss\": {\"blink\": true}}}",
		  "bad.json: colours.miss.blink: " },
		{ "{\"tasks\": [1, \"#12\"]}", "bad.json: tasks[1]: " },
		{ "{\"colors\": {}}", "bad.json: colors: " },
		{ "{\"version\": 2}", "bad.json: version: " },
		{ "[]", "bad.json: " },
	};
	struct sv_theme theme = sv_default_theme(256);
	struct sv_error error;

	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		assert_false(
			sv_theme_load(scratch_file("bad.json", cases[i][0]).text, &theme, &error));
		assert_contains(error.text, cases[i][1]);
		assert_equal(theme.roles[SV_ROLE_MISS].bg,
			     sv_default_theme(256).roles[SV_ROLE_MISS].bg);
	}
	assert_false(sv_theme_load("drak", &theme, &error));
	assert_contains(error.text, "colour-blind, dark, default, light, monochrome");
}

TEST(the_configuration_sets_the_theme_and_rebinds_keys)
{
	const struct path path = scratch_file(
		"schedview/config.json",
		"{\"version\": 1, \"theme\": \"monochrome\", \"keys\": {\"e\": null, \"x\": \"next-miss\", \"F2\": \"theme light\"}}");
	struct screen *screen = screen_open(sample_path("biglittle.json").text, NULL);

	assert_false(screen->viewer.display.palette.coloured);
	assert_contains(screen_row(screen, 23), "x E miss");
	screen_press(screen, "e");
	assert_true(screen->viewer.doc->at.whole);
	screen_press(screen, "x F2");
	assert_job(screen, "T1:1");
	assert_true(screen->viewer.display.palette.coloured);
	screen_press(screen, "?");
	assert_contains(screen_row(screen, screen_find(screen, "next-miss")), "  x  ");
	screen_close(screen);
	unlink(path.text);
}

TEST(a_bad_configuration_is_refused_with_its_file_and_key)
{
	static const char *const cases[][2] = {
		{ "{\"keys\": {\"Hyper-x\": \"quit\"}}", "config.json: keys.Hyper-x: " },
		{ "{\"keys\": {\"x\": \"explode\"}}", "config.json: keys.x: " },
		{ "{\"theme\": \"drak\"}", "config.json: theme: " },
		{ "{\"theme\": \"dark\",}", "config.json: line 1: " },
	};
	struct sv_keymap keymap = { 0 };
	struct sv_theme theme;
	struct sv_error error;

	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		const struct path path = scratch_file("schedview/config.json", cases[i][0]);

		assert_false(sv_read_configuration(&keymap, &theme, &error));
		assert_contains(error.text, cases[i][1]);
		unlink(path.text);
	}
	sv_keymap_free(&keymap);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_misses_are_red_in_any_theme_on_any_terminal),
		cmocka_unit_test(the_default_reads_on_dark_and_light_and_the_others_on_their_own),
		cmocka_unit_test(neighbouring_task_lanes_differ_in_colour),
		cmocka_unit_test(
			a_theme_in_the_users_folder_comes_first_and_may_be_saved_by_windows),
		cmocka_unit_test(a_bad_theme_is_refused_with_its_file_and_its_line_or_key),
		cmocka_unit_test(the_configuration_sets_the_theme_and_rebinds_keys),
		cmocka_unit_test(a_bad_configuration_is_refused_with_its_file_and_key),
	};

	screen_prepare();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
