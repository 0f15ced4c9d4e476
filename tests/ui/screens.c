/* Whole screens against the files in tests/screens: their text, and in colour their styles too.
 * UPDATE_SCREENS=1 writes those anew. */
#include "tests/support/saved.h"
#include "tests/support/screen.h"
#include "tests/support/unit.h"
#include "tests/ui/fixtures.h"
#include "ui/control/key_list.h"
#include "ui/print.h"

#include <stdio.h>
#include <stdlib.h>

static struct screen *open_sample(void)
{
	return screen_open(sample_path("biglittle.json").text,
			   OPTIONS("scenario", sample_path("biglittle.scenario.json").text));
}

TEST(the_timeline_and_the_help_at_80x24_in_colour_and_in_plain_ascii)
{
	static const char *const cases[][2] = {
		{ "timeline", "" },
		{ "miss", "e e e" },
		{ "range", "e Space v L" },
		{ "help", "?" },
	};

	for (size_t i = 0; i < 2 * SV_COUNT(cases); i++) {
		struct screen *screen = open_sample();

		sv_viewer_set_capabilities(&screen->viewer, i % 2 ? IN_ASCII : IN_COLOUR);
		screen_press(screen, cases[i / 2][1]);
		(i % 2 ? compare_in_ascii : compare_in_colour)(cases[i / 2][0], screen);
		screen_close(screen);
	}
}

TEST(each_format_at_80x24_in_colour_and_in_plain_ascii)
{
	static const struct {
		const char *name, *sample, *keys, *commands[3];
	} cases[] = {
		{ "litmus", "litmus/pfp", "", { NULL } },
		{ "litmus-inversion", "litmus/gedf", "i i", { NULL } },
		{ "chrome", "chrome/compile.json.gz", "j j w w", { NULL } },
		{ "chrome-miss", "chrome/control-loop.json", "e", { ":deadline cycle=150us" } },
		{ "qemu", "qemu/trace-writes.gz", "", { NULL } },
		{ "linux-latency", "linux/inversion.txt.gz", "e", { NULL } },
		{ "linux-blame",
		  "linux/inversion.txt.gz",
		  "e",
		  { ":period hi=50ms", ":deadline hi=25ms" } },
	};

	for (size_t i = 0; i < 2 * SV_COUNT(cases); i++) {
		struct screen *screen = screen_open(sample_path(cases[i / 2].sample).text, NULL);

		sv_viewer_set_capabilities(&screen->viewer, i % 2 ? IN_ASCII : IN_COLOUR);
		for (const char *const *command = cases[i / 2].commands; *command; command++)
			screen_enter(screen, *command);
		screen_press(screen, cases[i / 2].keys);
		(i % 2 ? compare_in_ascii : compare_in_colour)(cases[i / 2].name, screen);
		screen_close(screen);
	}
}

TEST(two_runs_at_80x24_in_colour_and_in_plain_ascii)
{
	for (int ascii = 0; ascii <= 1; ascii++) {
		struct screen *screen = screen_open_pair(sample_path("stopped.json").text,
							 sample_path("backlog.json").text, NULL);

		sv_viewer_set_capabilities(&screen->viewer, ascii ? IN_ASCII : IN_COLOUR);
		screen_press(screen, "e");
		(ascii ? compare_in_ascii : compare_in_colour)("diff", screen);
		screen_close(screen);
	}
}

TEST(a_large_screen_shows_every_lane_around_a_miss)
{
	struct screen *screen = open_sample();

	sv_viewer_resize(&screen->viewer, 160, 48);
	screen_press(screen, "e e e");
	compare_in_colour("miss-160x48", screen);
	screen_close(screen);
}

static char *printed(struct sv_options *options, const char *command, enum sv_colour_choice colour)
{
	struct sv_trace *trace = load_file(sample_path("biglittle.json").text, options);
	struct sv_ui_settings settings = { .colour = colour,
					   .ascii = true,
					   .commands = { &command, command != NULL, 1 } };
	struct sv_error error;
	char *text;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	assert_true(sv_print_timeline(trace, NULL, options, &settings, 90, out, &error));
	fclose(out);
	sv_trace_free(trace);
	sv_options_free(options);
	return text;
}

TEST(the_printed_timeline_has_every_lane_and_colour_only_on_request)
{
	char *window = printed(OPTIONS("from", "120ms", "to", "145ms", "implicit-deadlines", ""),
			       NULL, SV_COLOUR_AUTO);
	char *job = printed(OPTIONS("task", "2", "cpu", "0-3", "implicit-deadlines", ""), "T2:12",
			    SV_COLOUR_AUTO);
	char *coloured = printed(OPTIONS("from", "0"), NULL, SV_COLOUR_ALWAYS);

	compare_saved("print", window);
	compare_saved("print-job", job);
	assert_contains(coloured, "\033[0;1;38;5;231;48;5;160m!");
	free(window);
	free(job);
	free(coloured);
}

/* T2's job 12 is released at 128.204 ms, so it is not of this window, but its miss is in it. */
TEST(a_printed_window_shows_the_miss_of_a_job_released_before_it)
{
	char *text = printed(OPTIONS("from", "135ms", "to", "140ms"), NULL, SV_COLOUR_AUTO);
	const char *lane = strstr(text, "\n  T2 ");

	assert_non_null(lane);
	assert_non_null(memchr(lane, '!', strcspn(lane + 1, "\n")));
	free(text);
}

TEST(reload_leaves_a_printed_trace_to_its_owner)
{
	char *plain = printed(OPTIONS("from", "0"), "repaint", SV_COLOUR_AUTO);
	char *reloaded = printed(OPTIONS("from", "0"), "reload", SV_COLOUR_AUTO);

	assert_string_equal(reloaded, plain);
	free(plain);
	free(reloaded);
}

TEST(the_manual_lists_the_keys_of_the_action_table)
{
	struct sv_error error;
	char *keys;
	size_t size;
	FILE *out = open_memstream(&keys, &size);

	assert_true(sv_list_keys(out, &error));
	fclose(out);
	assert_contains(keys, "| `e` | `next-miss` |");
	assert_true(is_saved_between("docs/guide/keys.md", "<!-- BEGIN", "<!-- END", keys));
	free(keys);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_timeline_and_the_help_at_80x24_in_colour_and_in_plain_ascii),
		cmocka_unit_test(each_format_at_80x24_in_colour_and_in_plain_ascii),
		cmocka_unit_test(two_runs_at_80x24_in_colour_and_in_plain_ascii),
		cmocka_unit_test(a_large_screen_shows_every_lane_around_a_miss),
		cmocka_unit_test(the_printed_timeline_has_every_lane_and_colour_only_on_request),
		cmocka_unit_test(a_printed_window_shows_the_miss_of_a_job_released_before_it),
		cmocka_unit_test(reload_leaves_a_printed_trace_to_its_owner),
		cmocka_unit_test(the_manual_lists_the_keys_of_the_action_table),
	};

	screen_prepare();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
