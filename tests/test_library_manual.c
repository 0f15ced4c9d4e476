/* docs/library.md is held to the header, and to the examples and what they print. */
#include "tests/support/shell.h"

static const char *manual(void)
{
	return output_of("cat '%s'", source_path("docs/library.md").text);
}

static void check_example(const char *command, const char *expected)
{
	assert_string_equal(output_of("%s", command), expected);
	assert_contains(manual(), output_of("echo '$ %s'; %s", command, command));
}

TEST(the_examples_print_what_the_manual_shows)
{
	check_example("count_records stopped.json",
		      "task 4 is late at 100000000 ns\nafter 34 arrivals and 411 other records\n");
	check_example("emit_records run.json",
		      "memory: 3 jobs, mean response 4000000 ns, utilization 0.46\n"
		      "file: 3 jobs, mean response 4000000 ns, utilization 0.46\n");
	check_example(
		"explain_misses biglittle.json biglittle.scenario.json",
		"T2 job 12 (overrun): It overran, doing 2.6 times its usual work in 10.51 ms; it also ran at a low frequency (on average 1250 of 1600 MHz), which cost 2.295 ms.\n");
}

TEST(the_examples_report_errors)
{
	expect_failure(1, "absent: ", "count_records absent");
	expect_failure(1, "No space left", "emit_records /dev/full");
	expect_failure(1, "not a schedsim scenario", "explain_misses stopped.json stopped.json");
}

TEST(the_code_shown_is_the_examples)
{
	static const char opening[] = "```c\n";
	const char *examples = output_of("cat '%s'/*.c", source_path("docs/examples").text);
	size_t blocks = 0;

	for (const char *at = manual(); (at = strstr(at, opening)); blocks++) {
		struct sv_text block = { 0 };

		at += strlen(opening);
		sv_text_add_bytes(&block, at, (size_t)(strstr(at, "```") - at));
		assert_contains(examples, sv_text_string(&block));
		sv_text_free(&block);
	}
	assert_true(blocks >= 3);
}

TEST(the_manual_names_only_what_the_header_has)
{
	assert_string_equal(
		output_of(
			"for name in $(grep -oE '\\<(sv|SV)_[A-Za-z_]+' '%s' | sort -u); do grep -qw $name '%s' || echo $name; done",
			source_path("docs/library.md").text, source_path("lib/schedview.h").text),
		"");
}

TEST(the_header_is_also_cxx)
{
	if (!has_program("c++"))
		skip();
	/* The second declaration clashes unless the first has C linkage. */
	scratch_file(
		"user.cc",
		"#include <schedview.h>\nextern \"C\" const char *sv_version(void);\n"
		"bool known(const sv_job_info &job) { return job.deadline_ns != SV_UNKNOWN; }\n");
	assert_string_equal(
		output_of("c++ -std=c++11 -pedantic -Wall -Wextra -fsyntax-only -I'%s' user.cc",
			  source_path("lib").text),
		"");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_examples_print_what_the_manual_shows),
		cmocka_unit_test(the_examples_report_errors),
		cmocka_unit_test(the_code_shown_is_the_examples),
		cmocka_unit_test(the_manual_names_only_what_the_header_has),
		cmocka_unit_test(the_header_is_also_cxx),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
