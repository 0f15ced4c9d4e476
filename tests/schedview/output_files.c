/* What -o writes, and what it may write over. */
#include "tests/support/script.h"
#include "tests/support/shell.h"

#include <unistd.h>

static const char *const reports[] = {
	"-s",
	"--format csv",
	"--format json",
	"--batch --format json",
	"--diff stopped.json --format json",
	"--explain --format json",
	"--table misses --format json",
	"--table events",
	"--table events --format csv",
	"--table events --format json",
	"-p -c events",
	"--export svg",
};

/* Each prints a trace, or something that may be one. */
static const char *const traces[] = {
	"cat stopped.json",
	"cat legacy.json.gz",
	"head -c 20 legacy.json.gz",
	"head -c 50 stopped.json",
	"echo '{\"time\": 0, \"type\": \"resched\"}'",
	"cat chrome/control-loop.json",
	"cat qemu/trace-writes.gz",
	"cat linux/inversion.dat",
	"seq 100000; gzip -dc linux/inversion.txt.gz",
	"gzip -dc linux/inversion.txt.gz | tail -9 | iconv -t UTF-16LE",
	"cat litmus/gedf/*-0.bin",
	"head -c 7 litmus/gedf/*-0.bin",
	"head -c 4800 /dev/zero",
	"printf PERFILE2",
	"printf '#version 2.2.0\\n#timeScale us\\n'",
	"tar -c stopped.json",
	"schedview --export chrome fine.json | gzip",
};

static int write_traces(void **state)
{
	(void)state;
	scratch_file("fine.json", JOB(0, 1, 1));
	output_of(
		"for name in chrome linux litmus qemu; do cp -r '%s'$name .; done; chmod -R u+w .",
		sample_path("").text);
	return 0;
}

static void expect_kept(const char *file, const char *arguments)
{
	const char *before = output_of("cksum %s", file);

	assert_string_equal(expect_failure(64, file, "schedview %s -o %s", arguments, file).out,
			    "");
	assert_string_equal(output_of("cksum %s", file), before);
}

static void expect_replaced(const char *file, const char *arguments)
{
	assert_string_equal(output_of("schedview %s -o %s && cat %s", arguments, file, file),
			    shell("schedview %s", arguments).out);
}

TEST(a_report_replaces_any_earlier_one)
{
	static const char *const sources[] = { "stopped.json", "linux/inversion.txt.gz" };

	for (size_t i = 0; i < SV_COUNT(reports); i++) {
		for (size_t source = 0; source < SV_COUNT(sources); source++) {
			output_of("schedview %s %s -o report 2>/dev/null", reports[i],
				  sources[source]);
			expect_replaced("report", "fine.json");
		}
	}
}

TEST(a_report_replaces_a_note_or_an_empty_file)
{
	scratch_file("note", "We recorded sched_switch and nothing else.\n");
	expect_replaced("note", "fine.json");
	scratch_file("empty", "");
	expect_replaced("empty", "fine.json");
	scratch_file("blank", "\n");
	expect_replaced("blank", "fine.json");
}

TEST(only_a_forced_export_replaces_a_trace)
{
	for (size_t i = 0; i < SV_COUNT(traces); i++) {
		output_of("(%s) >victim", traces[i]);
		expect_kept("victim", "--force fine.json");
		expect_kept("victim", "--export schedsim fine.json");
		expect_replaced("victim", "--export svg --force fine.json");
	}
}

TEST(a_forgotten_name_costs_no_file_of_a_recording)
{
	const char *before = output_of("cp -r litmus/gedf run; cksum run/*");

	expect_failure(64, "run/", "schedview -s -o run/*.bin");
	assert_string_equal(output_of("cksum run/*"), before);
	scratch_file("run/st-idle-0.bin", "");
	expect_kept("run/st-idle-0.bin", "fine.json");
}

TEST(nothing_replaces_a_scenario_a_platform_or_declarations)
{
	static const char *const files[] = { "backlog.scenario.json", "biglittle.platform.json",
					     "qemu/trace-events-all", "packed.gz" };

	output_of("gzip <backlog.scenario.json >packed.gz");
	for (size_t i = 0; i < SV_COUNT(files); i++) {
		expect_kept(files[i], "fine.json");
		expect_kept(files[i], "--export chrome --force fine.json");
	}
}

TEST(an_earlier_export_gives_way_to_an_export_alone)
{
	static const char *const exports[] = {
		"schedview --export chrome stopped.json",
		"schedview --export chrome chrome/control-loop.json",
		"schedview --export schedsim stopped.json",
		"schedview --export schedsim litmus/pfp",
		/* As version 0.1.0 wrote them. */
		"schedview --export schedsim litmus/pfp | sed '1s/.*/[/'",
		"printf '%s\\n' '{\"traceEvents\":[' '{\"ph\":\"B\",\"name\":\"a\",\"pid\":1,\"tid\":1,\"ts\":0}' '],\"displayTimeUnit\":\"ns\"}'",
	};

	for (size_t i = 0; i < SV_COUNT(exports); i++) {
		output_of("%s >export", exports[i]);
		expect_kept("export", "fine.json");
		expect_replaced("export", "--export chrome fine.json");
	}
}

TEST(not_even_force_replaces_an_input)
{
	static const char *const cases[] = {
		"--export svg --force fine.json -o ./fine.json",
		"--export svg --force fine.json -o soft",
		"--export svg --force soft -o hard",
		"--export svg --force - -o hard <fine.json",
		"-s stopped.json fine.json -o hard",
		"-d . -o soft",
	};
	const char *before = output_of("ln -s fine.json soft && ln fine.json hard && cksum *.json");

	for (size_t i = 0; i < SV_COUNT(cases); i++)
		assert_equal(shell("schedview %s", cases[i]).status, 64);
	assert_string_equal(output_of("cksum *.json"), before);
}

TEST(a_link_is_followed_and_the_mode_is_kept)
{
	output_of("echo old >private; chmod 640 private; ln -s private link");
	expect_replaced("link", "fine.json");
	assert_string_equal(output_of("stat -c %%F link; stat -c %%a private"),
			    "symbolic link\n640\n");
}

TEST(a_descriptor_is_added_to)
{
	output_of("echo '# tracer: nop' >log");
	output_of(
		"schedview fine.json -o /dev/stdout >>log; schedview fine.json -o /dev/fd/3 3>>log");
	assert_string_equal(output_of("grep -c -e tracer -e fine.json log"), "3\n");
}

TEST(the_owner_is_kept)
{
	if (geteuid() != 0 || shell("setpriv --bounding-set -chown true").status != 0)
		skip();
	output_of("mkdir shared; seq 9999 >shared/theirs; chown 12:34 shared/theirs");
	/* First as a user who may write the file but cannot give one away, then as root. */
	assert_string_equal(
		output_of(
			"setpriv --bounding-set -chown schedview stopped.json -o shared/theirs; cat shared/theirs"),
		output_of("schedview stopped.json"));
	assert_string_equal(output_of("ls -A shared; stat -c %%u:%%g shared/theirs"),
			    "theirs\n12:34\n");
	expect_replaced("shared/theirs", "fine.json");
	assert_string_equal(output_of("stat -c %%u:%%g shared/theirs"), "12:34\n");
}

TEST(output_is_whole_or_not_at_all)
{
	output_of("mkdir whole && echo old >whole/kept");
	expect_failure(1, "whole/kept: cannot write: File too large",
		       "ulimit -f 8; schedview --table events backlog.json -o whole/kept");
	expect_failure(1, "cannot write",
		       "ulimit -f 8; schedview --export svg backlog.json -o whole/new");
	expect_failure(1, "absent", "schedview absent -o whole/kept");
	expect_failure(64, "no job 99", "schedview --explain=1:99 fine.json -o whole/kept");
	expect_failure(1, "whole/no/file: cannot write", "schedview fine.json -o whole/no/file");
	assert_string_equal(output_of("ls -A whole; cat whole/kept"), "kept\nold\n");
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_report_replaces_any_earlier_one),
		cmocka_unit_test(a_report_replaces_a_note_or_an_empty_file),
		cmocka_unit_test(only_a_forced_export_replaces_a_trace),
		cmocka_unit_test(a_forgotten_name_costs_no_file_of_a_recording),
		cmocka_unit_test(nothing_replaces_a_scenario_a_platform_or_declarations),
		cmocka_unit_test(an_earlier_export_gives_way_to_an_export_alone),
		cmocka_unit_test(not_even_force_replaces_an_input),
		cmocka_unit_test(a_link_is_followed_and_the_mode_is_kept),
		cmocka_unit_test(a_descriptor_is_added_to),
		cmocka_unit_test(the_owner_is_kept),
		cmocka_unit_test(output_is_whole_or_not_at_all),
	};

	return cmocka_run_group_tests(tests, write_traces, NULL);
}
