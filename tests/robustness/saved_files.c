/* Files as editors, scripts and other systems save them: the clean file's result, or a message
 * that names the cause. */
#include "tests/support/screen.h"
#include "tests/support/shell.h"
#include "tests/support/small_traces.h"

#include "base/unicode.h"

#include <locale.h>
#include <stdlib.h>

typedef void rewriter(struct sv_text *saved, const char *clean);

static void with_crlf(struct sv_text *saved, const char *clean)
{
	for (; *clean; clean++)
		sv_text_format(saved, "%s%c", *clean == '\n' ? "\r" : "", *clean);
}

static void with_byte_order_mark(struct sv_text *saved, const char *clean)
{
	sv_text_add(saved, SV_BYTE_ORDER_MARK);
	with_crlf(saved, clean);
}

static void add_dumped(struct sv_text *saved, const char *clean, size_t flags)
{
	json_t *json = json_loads(clean, 0, NULL);
	char *text = json_dumps(json, flags | JSON_REAL_PRECISION(15));

	REQUIRE(text);
	sv_text_add(saved, text);
	free(text);
	json_decref(json);
}

static void pretty_and_sorted(struct sv_text *saved, const char *clean)
{
	add_dumped(saved, clean, JSON_INDENT(4) | JSON_SORT_KEYS | JSON_ENSURE_ASCII);
}

static void on_one_line(struct sv_text *saved, const char *clean)
{
	add_dumped(saved, clean, JSON_COMPACT);
}

/* The formats are for a whole number and for one with a fraction. */
static void respell_numbers(struct sv_text *saved, const char *clean, const char *whole,
			    const char *fraction)
{
	for (bool in_string = false; *clean;) {
		const size_t length = in_string ? 0 : strspn(clean, "-0123456789.");

		if (length)
			sv_text_format(saved, memchr(clean, '.', length) ? fraction : whole,
				       (int)length, clean);
		else
			sv_text_add_bytes(saved, clean, 1);
		in_string ^= *clean == '"';
		clean += length ? length : 1;
	}
}

static void with_quoted_numbers(struct sv_text *saved, const char *clean)
{
	respell_numbers(saved, clean, "\"%.*s\"", "\"%.*s\"");
}

static void with_points(struct sv_text *saved, const char *clean)
{
	respell_numbers(saved, clean, "%.*s.0", "%.*s000");
}

static void with_exponents(struct sv_text *saved, const char *clean)
{
	respell_numbers(saved, clean, "%.*sE+0", "%.*se0");
}

static void with_decimal_commas(struct sv_text *saved, const char *clean)
{
	respell_numbers(saved, clean, "%.*s,0", "0%.*s");
}

static void as_utf16(struct sv_text *saved, const char *clean)
{
	sv_text_add(saved, "\xff\xfe");
	for (; *clean; clean++)
		sv_text_add_bytes(saved, (const char[]){ *clean, 0 }, 2);
}

static void under_a_log_line(struct sv_text *saved, const char *clean)
{
	sv_text_format(saved, "Loaded 3 tasks\n%s", clean);
}

static void save(const char *name, const struct sv_text *clean, rewriter *rewrite)
{
	struct sv_text saved = { 0 };

	rewrite(&saved, sv_text_string(clean));
	assert_false(saved.bytes.count == clean->bytes.count &&
		     strcmp(sv_text_string(&saved), sv_text_string(clean)) == 0);
	scratch_bytes(name, saved.bytes.items, saved.bytes.count);
	sv_text_free(&saved);
}

enum syntax {
	TEXT,
	JSON_DOCUMENT,
	JSON_RECORDS, /* text may stand around them */
	JSON_EVENTS,  /* and a broken one is skipped */
};

/* The command reads the scratch file of that name. */
static void check_file(const char *name, enum syntax syntax, const char *command)
{
	static rewriter *const harmless[] = { with_crlf,           with_byte_order_mark,
					      pretty_and_sorted,   on_one_line,
					      with_quoted_numbers, with_points,
					      with_exponents };
	const bool is_json = syntax != TEXT;
	struct sv_text clean = read_file(scratch_path(name).text);
	const struct result usual = shell("%s", command);

	assert_int_not_equal(usual.status, 1);
	assert_true(strlen(usual.out) > 100);
	for (size_t i = 0; i < (is_json ? SV_COUNT(harmless) : 2); i++) {
		save(name, &clean, harmless[i]);

		const struct result result = shell("%s", command);

		if (result.status != usual.status || strcmp(result.out, usual.out) != 0)
			FAIL("%s in form %zu gave %s%s", name, i, result.err, result.out);
	}
	save(name, &clean, as_utf16);
	expect_failure(1, "iconv -f UTF-16", "%s", command);
	if (is_json) {
		save(name, &clean, under_a_log_line);

		const struct result logged = shell("%s", command);

		if (syntax == JSON_DOCUMENT)
			assert_contains(logged.err, ": line 1: ");
		assert_equal(logged.status, syntax == JSON_DOCUMENT ? 1 : usual.status);
		assert_string_equal(logged.out, syntax == JSON_DOCUMENT ? "" : usual.out);
		save(name, &clean, with_decimal_commas);
		expect_failure(syntax == JSON_EVENTS ? 2 : 1, "broken JSON", "%s", command);
	}
	scratch_file(name, sv_text_string(&clean));
	sv_text_free(&clean);
}

TEST(schedsim_files_may_be_saved_in_any_way)
{
	static const char command[] =
		"schedview --explain --format json small.json "
		"--scenario small.scenario.json --platform small.platform.json";

	small_schedsim();
	check_file("small.json", JSON_RECORDS, command);
	check_file("small.scenario.json", JSON_DOCUMENT, command);
	check_file("small.platform.json", JSON_DOCUMENT, command);
}

TEST(trace_events_may_be_saved_in_any_way)
{
	small_chrome();
	check_file("small-chrome.json", JSON_EVENTS,
		   "schedview -s --format json --chain 'c=a+*a-' small-chrome.json; "
		   "schedview --table spans small-chrome.json");
}

TEST(kernel_text_and_declarations_may_be_saved_on_windows)
{
	small_linux();
	check_file("small.txt", TEXT, "schedview --table events small.txt");
	small_qemu();
	check_file("trace-events-all", TEXT,
		   "schedview --table events --trace-events trace-events-all small.bin");
}

TEST(text_after_compressed_data_gets_a_warning_in_every_format)
{
	const struct subject subjects[] = { small_schedsim(), small_litmus(), small_chrome(),
					    small_qemu(), small_linux() };

	for (size_t i = 0; i < SV_COUNT(subjects); i++) {
		output_of("gzip -dcf $(find '%s' -type f | sort | head -1) >plain",
			  subjects[i].path.text);
		output_of("gzip <plain >packed; echo 'Connection closed.' >>packed");
		assert_string_equal(expect_failure(shell("schedview plain").status, "gzip",
						   "schedview --format csv packed")
					    .out,
				    shell("schedview --format csv plain").out);
		expect_failure(2, "gzip", "echo '# tracer: nop' >>packed; schedview packed");
	}
}

TEST(a_theme_and_the_configuration_may_be_saved_in_any_way)
{
	static const char command[] = "schedview -p --color always stopped.json";
	const char *plain = output_of(command);

	scratch_file("mine.json",
		     "{\"version\": 1,\n\"colours\": {\"quiet\": 100}, \"tasks\": [31, 32]}");
	scratch_file("schedview/config.json", "{\"version\": 1,\n\"theme\": \"mine.json\"}");
	assert_string_not_equal(output_of(command), plain);
	check_file("mine.json", JSON_DOCUMENT, command);
	check_file("schedview/config.json", JSON_DOCUMENT, command);
	REQUIRE(remove(scratch_path("schedview/config.json").text) == 0);
}

/* The program sets only the character set, but another that uses the library may set more. */
TEST(a_locale_with_decimal_commas_changes_nothing)
{
	const struct subject subjects[] = { small_schedsim(), small_litmus(), small_chrome(),
					    small_qemu(), small_linux() };

	scratch_file("definition", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\n"
				   "grouping 3\nEND LC_NUMERIC\n");
	shell("localedef -c -i definition ./commas");
	REQUIRE(setenv("LOCPATH", scratch_path("").text, 1) == 0);
	if (!setlocale(LC_NUMERIC, "commas"))
		skip();
	for (size_t i = 0; i < SV_COUNT(subjects) * use_count(); i++) {
		const struct subject *subject = &subjects[i / use_count()];

		setlocale(LC_NUMERIC, "C");

		char *usual = strdup(exercise(subject, use_at(i % use_count())).text);

		setlocale(LC_NUMERIC, "commas");
		assert_string_equal(localeconv()->decimal_point, ",");
		assert_string_equal(exercise(subject, use_at(i % use_count())).text, usual);
		free(usual);
	}
	setlocale(LC_NUMERIC, "C");
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(schedsim_files_may_be_saved_in_any_way),
		cmocka_unit_test(trace_events_may_be_saved_in_any_way),
		cmocka_unit_test(kernel_text_and_declarations_may_be_saved_on_windows),
		cmocka_unit_test(text_after_compressed_data_gets_a_warning_in_every_format),
		cmocka_unit_test(a_theme_and_the_configuration_may_be_saved_in_any_way),
		cmocka_unit_test(a_locale_with_decimal_commas_changes_nothing),
	};

	screen_prepare();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
