/* Files that are known and not read: the message names the cause, and its remedy works. */
#include "tests/support/shell.h"

#include <stdlib.h>

#define FIGURES "schedview --format csv --deadline hi=25ms"

static int write_trace(void **state)
{
	(void)state;
	output_of("gzip -dc '%s' >clean", sample_path("linux/inversion.txt.gz").text);
	return 0;
}

TEST(each_format_is_named)
{
	static const char *const cases[][2] = {
		{ "printf PERFFILE | gzip", "perf script" },
		{ "for i in $(seq 20); do printf '\\n\\6\\100\\1\\62\\2\\20\\6'; done",
		  "no kernel events" },
		{ "printf 'capturing trace... done\\r\\nTRACE:\\r\\nx\\234\\1\\2'", "exec-out" },
		{ "tar -cz clean", "tar -x" },
		{ "tar -c --format ustar clean", "tar -x" },
		{ "printf 'PK\\3\\4'; cat clean", "unzip" },
		{ "printf 'BZh91AY&SY'", "bzip2 -d" },
		{ "printf '\\4\\42M\\30'; cat clean", "lz4 -d" },
		{ "gzip <clean | gzip", "twice" },
	};

	for (size_t i = 0; i < SV_COUNT(cases); i++)
		expect_failure(1, cases[i][1], "(%s) >refused; schedview refused", cases[i][0]);
}

TEST(the_remedy_gives_the_clean_files_figures)
{
	static const char *const spoilers[] = {
		"iconv -t UTF-16 clean",
		"iconv -t UTF-16LE clean",
		"iconv -t UTF-16BE clean",
		"iconv -t UTF-32 clean",
		"tr '\\n' '\\r' <clean",
		"grep --color=always -e sched_ -e '' clean",
		"seq 50000; grep --color=always -e sched_ -e '' clean",
		"seq 50000; tr '\\n' '\\r' <clean",
		"sed 's/.*/\\x1b[32m&\\x1b[0m/' clean",
		("printf '<!DOCTYPE HTML>\\n<title>Android System Trace</title>\\n<script>\\n'; seq 50000;"
		 "printf '%s\\n' '  var linuxPerfData = \"\\'; sed 's/$/\\\\n\\\\/' clean; echo '\";'"),
	};
	const char *figures = shell(FIGURES " clean").out;

	assert_contains(figures, "context_switches");
	for (size_t i = 0; i < SV_COUNT(spoilers); i++) {
		const char *message =
			expect_failure(1, " with: ", "(%s) >FILE; schedview FILE", spoilers[i]).err;
		const char *remedy = strstr(message, " with: ") + strlen(" with: ");

		assert_string_equal(shell("(%s) <FILE | " FIGURES " -", remedy).out, figures);
	}
}

TEST(a_file_beside_the_trace_gets_the_same_messages)
{
	expect_failure(
		1, "UTF-16",
		"iconv -t UTF-16LE backlog.scenario.json >wide; schedview --scenario wide backlog.json");
	expect_failure(1, "(CR)",
		       "printf '# a\\rb(int c)\\r' >events; schedview --trace-events events '%s'",
		       sample_path("qemu/trace-writes.gz").text);
}

TEST(what_only_resembles_them_is_read)
{
	assert_string_equal(
		shell("(printf '\\033[32mboard\\033[0m# grep sched_switch: trace\\n'; cat clean) >near;"
		      "schedview --table slices near")
			.out,
		output_of("schedview --table slices clean"));
	assert_string_equal(
		output_of("tr '\\n' '\\r' <stopped.json >near; schedview --format csv near"),
		output_of("schedview --format csv stopped.json"));
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_format_is_named),
		cmocka_unit_test(the_remedy_gives_the_clean_files_figures),
		cmocka_unit_test(a_file_beside_the_trace_gets_the_same_messages),
		cmocka_unit_test(what_only_resembles_them_is_read),
	};

	return cmocka_run_group_tests(tests, write_trace, NULL);
}
