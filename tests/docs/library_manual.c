/* docs/guide/library.md and the shared library are held to the header, and the manual to the
 * examples. */
#include "tests/support/shell.h"

static const char *manual(void)
{
	return output_of("cat '%s'", source_path("docs/guide/library.md").text);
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
			source_path("docs/guide/library.md").text,
			source_path("lib/schedview.h").text),
		"");
}

TEST(the_shared_library_exports_just_what_the_header_declares)
{
	const char *declared =
		output_of("grep -v ^typedef '%s' | grep -oE '\\<sv_[a-z_]+\\(' | tr -d '(' | sort",
			  source_path("lib/schedview.h").text);

	assert_contains(declared, "sv_version\n");
	assert_string_equal(
		output_of(
			"nm -D --defined-only '%s/lib/.libs/libschedview.so' | awk '{ print $3 }' | sort",
			build_folder),
		declared);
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

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_examples_report_errors),
		cmocka_unit_test(the_code_shown_is_the_examples),
		cmocka_unit_test(the_manual_names_only_what_the_header_has),
		cmocka_unit_test(the_shared_library_exports_just_what_the_header_declares),
		cmocka_unit_test(the_header_is_also_cxx),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
