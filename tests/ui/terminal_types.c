/* What the built program sends to each type of terminal, and in each locale. */
#include "tests/support/pty.h"
#include "tests/support/simulator.h"
#include "tests/support/unit.h"

#include "base/unicode.h"

#include <math.h>
#include <stdlib.h>
#include <wchar.h>

enum {
	DEFAULT = -1,
	DIRECT = 1 << 24, /* added to a colour that is given as red, green and blue */
};

/* The colours in force as a character was sent. */
struct ink {
	int32_t fg, bg;
	bool blank; /* only ever used for spaces */
};

static struct pty pty;
static SV_ARRAY(struct ink) inks;

static int end(void **state)
{
	(void)state;
	pty_close(&pty);
	free(inks.items);
	memset(&inks, 0, sizeof(inks));
	return 0;
}

static void start_with(const char *const *arguments, const char *const *environment)
{
	end(NULL);
	pty_start(&pty, &(struct pty_plan){ .arguments = arguments,
					    .environment = environment,
					    .columns = 120,
					    .rows = 40 });
}

static void start(const char *const *environment)
{
	start_with(ARGUMENTS(built_program, "--scenario",
			     sample_path("biglittle.scenario.json").text,
			     sample_path("biglittle.json").text),
		   environment);
}

static const char *quit(void)
{
	pty_send(&pty, "q");
	assert_equal(pty_wait_exit(&pty), 0);
	return pty_output(&pty);
}

/* Shows every view and kind of lane, quits, and returns all that was sent. */
static const char *tour(void)
{
	for (const char *key = "e -vll0eee+2345?1y"; *key; key++) {
		pty_wait_idle(&pty);
		pty_send(&pty, (const char[]){ *key, '\0' });
	}
	pty_wait_idle(&pty);
	assert_contains(pty_output(&pty), "missed");
	return quit();
}

static void assert_lacks(const char *text, const char *part)
{
	if (strstr(text, part))
		FAIL("byte %td begins what should not be there", strstr(text, part) - text);
}

static void assert_no_alternate_set(const char *sent)
{
	static const char *const ways_in[] = { "\033(0", "\016", "\033[11m", ";11m", "\033[12m" };

	for (size_t i = 0; i < SV_COUNT(ways_in); i++)
		assert_lacks(sent, ways_in[i]);
}

TEST(without_a_utf8_locale_all_is_ascii)
{
	static const char *const locales[] = { "LANG", "LC_ALL=C", "LANG=xx_XX.UTF-8" };

	for (size_t i = 0; i < SV_COUNT(locales); i++) {
		start(ARGUMENTS(locales[i], i ? "TERM=xterm-256color" : "TERM=screen"));

		const char *sent = tour();

		assert_contains(sent, "!");
		assert_contains(sent, "###");
		assert_no_alternate_set(sent);
		for (; *sent; sent++)
			assert_in_range((unsigned char)*sent, 1, 126);
	}
}

TEST(in_utf8_there_is_no_braille_and_no_alternate_set)
{
	start(NULL);

	const char *sent = tour();

	assert_contains(sent, "✗");
	assert_no_alternate_set(sent);
	while (*sent)
		assert_not_in_range(sv_utf8_next(&sent), 0x2800, 0x28ff);
}

TEST(the_linux_console_gets_only_what_its_font_has)
{
	static const wchar_t in_code_page_437[] = L"░▒▓█▄▀▌▐■·─│═↑↓↕→▲▼≡≈┌┐└┘├┤┬┴┼±";

	start(ARGUMENTS("TERM=linux"));

	const char *sent = tour();

	assert_contains(sent, "▄");
	assert_no_alternate_set(sent);
	assert_lacks(sent, "\033]52");
	while (*sent) {
		const uint32_t code = sv_utf8_next(&sent);

		if (code >= 0x80 && !wcschr(in_code_page_437, (wchar_t)code))
			FAIL("U+%04X was sent", code);
	}
}

/* A failed newterm leaks the screen that it had begun, and an entry that it refused. */
static void start_unknown(const char *term, const char *terminfo)
{
	char options[1200];

	snprintf(options, sizeof(options),
		 "LSAN_OPTIONS=fast_unwind_on_malloc=0:print_suppressions=0:suppressions=%s",
		 scratch_file("leaks", "leak:new_prescr\nleak:_nc_setupterm\n").text);
	start(ARGUMENTS(term, terminfo, options));
	pty_wait_idle(&pty);
}

/* Compiles terminfo source, and returns the setting that puts it before the machine's own. */
static struct path own_terminfo(const char *source)
{
	const struct path folder = scratch_path("terminfo");
	struct sv_text said = { 0 };
	struct path setting;

	remove_tree(folder.text);
	if (!process_run(
		    ARGUMENTS("tic", "-x", "-o", folder.text, scratch_file("entry", source).text),
		    &said))
		give_up(sv_text_string(&said));
	sv_text_free(&said);
	snprintf(setting.text, sizeof(setting.text), "TERMINFO=%.1000s", folder.text);
	return setting;
}

TEST(an_unknown_terminal_is_taken_for_a_common_one)
{
	start_unknown("TERM=xterm-of-tomorrow", "TERMINFO");
	assert_contains(
		pty_repaint(&pty),
		"TERM=xterm-of-tomorrow is not in this machine's terminfo; carrying on as xterm-256color.");
	assert_contains(tour(), "\033[38;5;");
}

TEST(so_is_one_with_no_name)
{
	static const char *const settings[] = { "TERM", "TERM=" };

	for (size_t i = 0; i < SV_COUNT(settings); i++) {
		start(ARGUMENTS(settings[i]));
		pty_wait_idle(&pty);
		assert_contains(pty_repaint(&pty),
				"TERM is not set; carrying on as xterm-256color.");
		quit();
	}
}

/* The machine's terminfo cannot be hidden, but curses refuses a hard-copy entry just the same. */
TEST(with_no_terminfo_the_built_in_entry_serves)
{
	start_unknown("TERM=xterm-256color", own_terminfo("xterm-256color|a printer, hc,\n").text);
	assert_contains(pty_repaint(&pty), "carrying on as a plain xterm.");
	pty_press(&pty, "\033[B");
	assert_contains(pty_repaint(&pty), "T2: has no job");

	const char *sent = tour();

	assert_contains(sent, "\033[48;5;160m");
	assert_contains(sent, "\033[?1049l");
	start_unknown("TERM=serial", own_terminfo("xterm-256color|a printer, hc,\n").text);
	sent = tour();
	assert_contains(sent, "\033[41m");
	assert_null(strstr(sent, "8;5;"));
}

TEST(a_dumb_terminal_is_told_what_works)
{
	start(ARGUMENTS("TERM=dumb"));
	assert_equal(pty_wait_exit(&pty), 1 << 8);
	assert_contains(pty_output(&pty), "cannot move its cursor: set TERM, or use -p or -s");
	assert_lacks(pty_output(&pty), "\033");
}

TEST(only_terminals_that_have_a_mouse_are_asked_for_it)
{
	static const struct {
		const char *term;
		bool asked;
	} cases[] = { { "TERM=vt100", false },
		      { "TERM=linux", false },
		      { "TERM=vte-256color", true },
		      { "TERM=screen", true } };

	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		start(ARGUMENTS(cases[i].term));
		pty_wait_idle(&pty);
		assert_equal(strstr(quit(), "\033[?1006h") != NULL, cases[i].asked);
	}
}

static int32_t next_number(const char **at)
{
	*at += strspn(*at, ";:");
	return (int32_t)strtol(*at, (char **)at, 10);
}

static int32_t extended_colour(const char **at)
{
	int32_t rgb = 0;

	if (next_number(at) == 5)
		return next_number(at);
	for (int i = 0; i < 3; i++)
		rgb = rgb << 8 | next_number(at);
	return DIRECT + rgb;
}

static void apply_rendition(const char *at, struct ink *ink)
{
	do {
		const int32_t code = next_number(&at), tens = code / 10, units = code % 10;
		int32_t *side = tens == 3 || tens == 9 ? &ink->fg : &ink->bg;

		if (code == 0)
			ink->fg = ink->bg = DEFAULT;
		else if (tens == 9 || tens == 10)
			*side = 8 + units;
		else if (tens == 3 || tens == 4)
			*side = units == 9 ? DEFAULT : units == 8 ? extended_colour(&at) : units;
	} while (*at != 'm');
}

static void note_ink(struct ink ink)
{
	for (size_t i = 0; i < inks.count; i++) {
		if (inks.items[i].fg == ink.fg && inks.items[i].bg == ink.bg) {
			inks.items[i].blank &= ink.blank;
			return;
		}
	}
	REQUIRE(SV_APPEND(inks, ink));
}

static void read_inks(const char *at)
{
	for (struct ink ink = { DEFAULT, DEFAULT, false }; *at; at++) {
		if (strncmp(at, "\033[", 2) == 0) {
			const char *parameters = at + 2;

			at = parameters + strspn(parameters, "0123456789;:?");
			if (*at == 'm')
				apply_rendition(parameters, &ink);
		} else if (*at == '\033') {
			at += at[1] == '(' || at[1] == ')' ? 2 : 1;
		} else if ((unsigned char)*at >= ' ') {
			note_ink((struct ink){ ink.fg, ink.bg, *at == ' ' });
		}
	}
}

static int32_t highest_colour(void)
{
	int64_t highest = DEFAULT;

	for (size_t i = 0; i < inks.count; i++)
		highest = sv_max(highest, sv_max(inks.items[i].fg, inks.items[i].bg));
	return (int32_t)highest;
}

static bool has_background(int32_t colour)
{
	for (size_t i = 0; i < inks.count; i++)
		if (inks.items[i].bg == colour)
			return true;
	return false;
}

TEST(each_terminal_gets_the_colours_that_it_has)
{
	static const struct {
		const char *term, *other;
		int32_t above, up_to, red;
	} cases[] = {
		{ "TERM=xterm-direct", NULL, DIRECT, 2 * DIRECT, DIRECT + 0xd70000 },
		{ "TERM=xterm-256color", NULL, 15, 255, 160 },
		{ "TERM=xterm-256color", "NO_COLOR=", 15, 255, 160 },
		{ "TERM=xterm-88color", NULL, 7, 15, 1 },
		{ "TERM=xterm-16color", NULL, 7, 15, 1 },
		{ "TERM=xterm", NULL, 0, 7, 1 },
	};

	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		start(ARGUMENTS(cases[i].term, cases[i].other));
		read_inks(tour());
		assert_in_range(highest_colour(), cases[i].above + 1, cases[i].up_to);
		assert_true(has_background(cases[i].red));
	}
}

/* Its first 256 numbers are the palette, not shades of blue. */
TEST(black_is_black_on_a_terminal_with_a_palette_and_direct_colour)
{
	start(ARGUMENTS("TERM=xterm-direct256"));
	read_inks(tour());
	assert_true(has_background(DIRECT + 0xd70000));
	for (size_t i = 0; i < inks.count; i++)
		assert_not_in_range(inks.items[i].fg, 0, DIRECT - 1);
}

TEST(without_colour_a_miss_still_shows)
{
	static const char *const settings[] = { "NO_COLOR=1", "TERM=vt100", "TERM=xterm-mono" };

	for (size_t i = 0; i < SV_COUNT(settings); i++) {
		start(ARGUMENTS(settings[i]));
		read_inks(tour());
		assert_equal(highest_colour(), DEFAULT);
		assert_contains(pty_output(&pty), "✗");
	}
}

static size_t count_pairs(const char *trace, const char *const *environment)
{
	start_with(ARGUMENTS(built_program, "--implicit-deadlines", trace), environment);
	read_inks(tour());
	return inks.count;
}

/* curses recolours cells only once it is asked for more pairs than there are. */
TEST(a_terminal_with_64_pairs_is_never_asked_for_more)
{
	const struct simulation plan = { .seed = 1,
					 .processors = 24,
					 .tasks = 100,
					 .load = 0.9,
					 .overruns = 0.1,
					 .duration_ns = 100000000 };
	const struct path trace = simulate_file(&plan, "many.json", NULL),
			  terminfo = own_terminfo("few|64 pairs, pairs#64, use=xterm-256color,\n");

	assert_in_range(count_pairs(trace.text, NULL), 24, 63);
	assert_in_range(count_pairs(trace.text, ARGUMENTS("TERM=few", terminfo.text)), 24, 63);
	assert_in_range(count_pairs(trace.text, ARGUMENTS("TERM=xterm")), 10, 63);
}

/* As the Web Content Accessibility Guidelines define it, for xterm's cube and greys. */
static double luminance(int32_t colour)
{
	static const double weights[] = { 0.2126, 0.7152, 0.0722 };
	const int32_t steps[] = { (colour - 16) / 36, (colour - 16) / 6 % 6, (colour - 16) % 6 };
	double sum = 0;

	for (size_t i = 0; i < SV_COUNT(steps); i++) {
		const int32_t level = colour >= 232 ? 8 + 10 * (colour - 232)
				      : steps[i]    ? 55 + 40 * steps[i]
						    : 0;

		sum += level ? weights[i] * pow((level / 255.0 + 0.055) / 1.055, 2.4) : 0;
	}
	return sum;
}

static double contrast(double a, double b)
{
	return (fmax(a, b) + 0.05) / (fmin(a, b) + 0.05);
}

TEST(the_default_theme_assumes_no_background)
{
	start(NULL);
	read_inks(tour());
	assert_true(inks.count > 20);
	for (size_t i = 0; i < inks.count; i++) {
		const struct ink ink = inks.items[i];

		if (ink.blank || (ink.fg == DEFAULT && ink.bg == DEFAULT))
			continue;
		if (ink.fg == DEFAULT)
			FAIL("text on colour %d is left to the terminal's foreground", ink.bg);
		if (ink.bg == DEFAULT &&
		    fmin(contrast(luminance(ink.fg), 0), contrast(luminance(ink.fg), 1)) < 1.5)
			FAIL("colour %d vanishes on black or on white", ink.fg);
	}
}

/* Sets the title, by 7-bit and 8-bit controls; rings; and turns the text's direction. */
#define CONTROLS_JSON "\\u001b]0;x\\u0007\\u009d0;x\\u009c\\u202e"
#define CONTROLS_NAME "\033]0;x\a\xc2\x9d\x9d.json"

static void assert_no_controls(const char *sent)
{
	assert_contains(sent, "]0;x");
	assert_lacks(sent, "\033]0;");
	for (const char *at = sent; *at;) {
		const uint32_t code = sv_utf8_next(&at);

		assert_not_in_range(code, 0x80, 0x9f);
		assert_int_not_equal(code, 0x202e);
		if (code == SV_REPLACEMENT)
			assert_memory_equal(at - 3, "\xef\xbf\xbd", 3);
	}
}

TEST(control_bytes_in_names_never_reach_the_terminal)
{
	static const char *const reports[] = { "--summary",      "--print",       "--explain",
					       "--table=events", "--table=tasks", "--batch" };
	const struct path scenario = scratch_file(
		"controls.json", "{\"tasks\": [{\"id\": 1, \"name\": \"" CONTROLS_JSON
				 "\", \"period\": 1, \"relative_deadline\": 1, \"wcet\": 1}]}");
	const struct path trace = scratch_file(
		CONTROLS_NAME,
		"[{\"time\": 0, \"type\": \"job_arrival\", \"tid\": 1, \"job_id\": 1},"
		"{\"time\": 0, \"type\": \"task_scheduled\", \"tid\": 1, \"job_id\": 1, \"cpu\": 0},"
		"{\"time\": 1, \"type\": \"" CONTROLS_JSON "\", \"" CONTROLS_JSON
		"\": \"" CONTROLS_JSON "\"},"
		"{\"time\": 2, \"type\": \"job_completion\", \"tid\": 1, \"job_id\": 1},"
		"{\"time\": 3, \"type\": \"sim_finished\"}]");

	start_with(ARGUMENTS(built_program, "--scenario", scenario.text, trace.text), NULL);
	assert_no_controls(tour());
	for (size_t i = 0; i < SV_COUNT(reports); i++) {
		start_with(ARGUMENTS(built_program, reports[i], "--scenario", scenario.text,
				     trace.text),
			   NULL);
		assert_equal(pty_wait_exit(&pty), 0);
		assert_no_controls(pty_output(&pty));
	}
	start_with(ARGUMENTS(built_program, "absent" CONTROLS_NAME), NULL);
	assert_equal(pty_wait_exit(&pty), 1 << 8);
	assert_no_controls(pty_output(&pty));
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(without_a_utf8_locale_all_is_ascii, end),
		cmocka_unit_test_teardown(in_utf8_there_is_no_braille_and_no_alternate_set, end),
		cmocka_unit_test_teardown(the_linux_console_gets_only_what_its_font_has, end),
		cmocka_unit_test_teardown(an_unknown_terminal_is_taken_for_a_common_one, end),
		cmocka_unit_test_teardown(so_is_one_with_no_name, end),
		cmocka_unit_test_teardown(with_no_terminfo_the_built_in_entry_serves, end),
		cmocka_unit_test_teardown(a_dumb_terminal_is_told_what_works, end),
		cmocka_unit_test_teardown(only_terminals_that_have_a_mouse_are_asked_for_it, end),
		cmocka_unit_test_teardown(each_terminal_gets_the_colours_that_it_has, end),
		cmocka_unit_test_teardown(
			black_is_black_on_a_terminal_with_a_palette_and_direct_colour, end),
		cmocka_unit_test_teardown(without_colour_a_miss_still_shows, end),
		cmocka_unit_test_teardown(a_terminal_with_64_pairs_is_never_asked_for_more, end),
		cmocka_unit_test_teardown(the_default_theme_assumes_no_background, end),
		cmocka_unit_test_teardown(control_bytes_in_names_never_reach_the_terminal, end),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
