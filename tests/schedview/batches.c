/* Many traces at once, in one process or spread by GNU parallel. */
#include "output/summary.h"
#include "tests/support/script.h"
#include "tests/support/shell.h"
#include "tests/support/simulator.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAMES " --format csv | sed 1d | cut -d, -f1 | tr '\\n' ' '"

static int write_traces(void **state)
{
	(void)state;
	REQUIRE(mkdir(scratch_path("runs").text, 0777) == 0 &&
		mkdir(scratch_path("tree").text, 0777) == 0 &&
		mkdir(scratch_path("tree/sub").text, 0777) == 0);
	/* The first are the longest, so that they end out of order. */
	for (int run = 0; run < 13; run++) {
		char name[32];

		snprintf(name, sizeof(name), "runs/run %d.json", run);
		simulate_file(&(struct simulation){ .seed = (uint64_t)run,
						    .processors = 2,
						    .tasks = 5,
						    .load = 0.8,
						    .overruns = 0.1,
						    .bytes = 200000 / (1 + run) },
			      name, NULL);
	}
	scratch_file("tree/b.json", JOB(0, 1, 1));
	scratch_file("tree/Z", JOB(0, 1, 2));
	scratch_file("tree/.hidden.json", JOB(0, 1, 1));
	scratch_file("tree/sub/a.json", JOB(0, 1, 1));
	scratch_file("tree/scenario.json", "{\"tasks\": [{\"id\": 1, \"period\": 1}]}");
	scratch_file("cut.json", SCRIPT(JOB(0, 1, 1), "{\"ti"));
	scratch_file("bad.json", "oops");
	return 0;
}

TEST(rows_are_in_name_order_and_pass_over_scenarios)
{
	assert_string_equal(output_of("schedview -d tree" NAMES), "Z b.json ");
	assert_string_equal(output_of("schedview -s tree/" NAMES), "Z b.json ");
	assert_string_equal(output_of("ln -s .. tree/sub/loop; schedview -r -d tree" NAMES),
			    "Z b.json sub/a.json ");
	assert_string_equal(output_of("schedview -s tree/b.json tree/scenario.json tree/Z" NAMES),
			    "tree/b.json tree/Z ");
	assert_string_equal(output_of("schedview -d tree/sub -d tree" NAMES),
			    "tree/sub/a.json tree/Z tree/b.json ");
	assert_string_equal(output_of("schedview --batch tree/Z" NAMES), "tree/Z ");
}

TEST(the_number_of_threads_changes_nothing)
{
	const char *alone = output_of("schedview -d runs -j 1 --format json");

	assert_string_equal(output_of("schedview -d runs -j 7 --format json"), alone);
	assert_string_equal(output_of("schedview -d runs -j 100 --format json"), alone);
}

TEST(a_row_is_the_traces_own_summary)
{
	const json_t *rows =
		json_of("schedview -d runs --format json --implicit-deadlines --from 1ms");

	assert_equal(json_array_size(rows), 13);
	assert_string_equal(string_at(rows, "2/filename"), "run 10.json");
	assert_true(json_equal(
		member_at(rows, "2/metrics"),
		json_of("schedview 'runs/run 10.json' --format json --implicit-deadlines --from 1ms")));
}

TEST(csv_keeps_the_columns_of_schedsims_analyser)
{
#define LEADING                                                                                    \
	"filename,total_jobs,completed_jobs,deadline_misses,preemptions,context_switches,average_utilization,transitions,cluster_migrations,core_state_requests,frequency_requests"
	assert_string_equal(
		output_of("schedview --batch stopped.json --format csv | cut -d, -f1-14"), LEADING
		",format,records,complete\nstopped.json,37,31,1,18,57,0.868735,0,0,0,0,schedsim,460,true\n");
	assert_string_equal(
		output_of("schedview --batch stopped.json --energy --format csv | cut -d, -f1-12"),
		LEADING ",total_energy_mj\nstopped.json,37,31,1,18,57,0.868735,0,0,0,0,97.6\n");
}

TEST(text_counts_the_traces_with_misses)
{
	const struct sv_batch_row unjudged = { "a", { .deadline_misses = SV_UNKNOWN }, "" };
	FILE *out = fopen(scratch_path("rows").text, "w");
	struct sv_error error;

	assert_contains(output_of("schedview -s stopped.json tree/Z"),
			"\n1 of 2 traces had deadline misses.\n");
	assert_true(
		sv_write_batch(&unjudged, 1, (struct sv_sections){ 0 }, SV_FORM_TEXT, out, &error));
	fclose(out);
	assert_contains(output_of("cat rows"), ", and 1 had no deadlines to judge by.\n");
}

TEST(a_bad_trace_spoils_no_other_row)
{
	const struct result result = expect_failure(
		1, "bad.json: line 1", "schedview --format csv tree/Z bad.json absent cut.json");

	assert_equal(count_of(result.out, "\n"), 3);
	assert_contains(result.out, "\ncut.json,1,");
	assert_contains(strstr(result.err, "bad.json"), "absent: ");
	assert_contains(strstr(result.err, "absent"), "warning: cut.json");
}

TEST(the_status_is_the_first_of_3_1_2)
{
	assert_equal(shell("schedview --fail-on-miss cut.json bad.json stopped.json").status, 3);
	assert_equal(shell("schedview --fail-on-miss cut.json bad.json tree/Z").status, 1);
	assert_equal(shell("schedview --fail-on-miss cut.json tree/Z").status, 2);
	assert_equal(shell("schedview --fail-on-miss -d tree").status, 0);
	expect_failure(1, "tree/Z: no task matches", "schedview -d tree --task 1");
	expect_failure(64, "no task matches", "schedview -d tree --task 9");
	expect_failure(1, "no trace was found; -r", "mkdir none; schedview -d none");
	expect_failure(1, "no trace was found\n", "schedview --batch tree/scenario.json");
	expect_failure(1, "absent: cannot list", "schedview -d absent");
}

TEST(a_folder_may_hold_notes_and_the_last_table)
{
	output_of("mkdir kept; cp tree/Z kept; schedview -d kept --format csv >kept/all.csv");
	assert_string_equal(
		output_of(
			"schedview -d kept --format csv -o kept/all.csv; cut -d, -f1 kept/all.csv"),
		"filename\nZ\n");
	expect_failure(0, "kept/all.csv: passed over", "schedview -d kept");
	expect_failure(1, "kept/bad.json", "cp bad.json kept; schedview -d kept");
}

TEST(a_note_is_passed_over_however_it_was_saved)
{
	static const char *const notes[] = {
		"echo 'no deadline_misses today'",
		"printf '\\033[32mok\\033[0m\\n'",
		"printf 'one\\rtwo\\r'",
		"echo 'notes on this run' | iconv -t UTF-16",
		"schedview --table events --format csv stopped.json",
		"schedview --format json stopped.json",
	};

	output_of("mkdir noted; cp tree/Z noted");
	for (size_t i = 0; i < SV_COUNT(notes); i++)
		assert_equal(shell("%s >noted/n.txt; schedview -d noted --fail-on-miss", notes[i])
				     .status,
			     0);
}

TEST(what_may_be_a_trace_is_never_passed_over)
{
	static const char *const traces[] = {
		"echo 'we enabled sched_switch'",
		"seq 100000; echo '# tracer: unheard_of'",
		"seq 100000; printf 'time?? sched_\\033[1mwaking\\033[0m comm'",
		"echo '1,sched_switch,2' | gzip",
		"echo '0 job_arrival 1' | iconv -t UTF-16BE",
		"printf '#version 2.2.0\\n#timeScale us\\n'",
		"printf 'BZh91AY&SY'",
		"echo '{\"tasks\": []}'; cat stopped.json",
	};

	output_of("mkdir doubtful; cp tree/Z doubtful");
	for (size_t i = 0; i < SV_COUNT(traces); i++)
		expect_failure(1, "doubtful/run.log: ",
			       "(%s) >doubtful/run.log; schedview -d doubtful --fail-on-miss",
			       traces[i]);
}

TEST(progress_is_shown_only_on_a_terminal)
{
	const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
	char shown[256] = "";

	if (terminal < 0 || grantpt(terminal) != 0 || unlockpt(terminal) != 0)
		skip();
	assert_string_equal(output_of("schedview -d runs 2>%s", ptsname(terminal)),
			    output_of("schedview -d runs"));
	assert_true(read(terminal, shown, sizeof(shown) - 1) > 0);
	assert_contains(shown, "0 of 13 files read");
	close(terminal);
}

/* The manual's own recipe, on this machine alone and in chunks that leave one file over. */
TEST(rows_from_gnu_parallel_join_up)
{
	if (shell("parallel --version | grep -q GNU").status != 0)
		skip();

	const char *recipe = output_of(
		"sed -n '/^```sh$/,/^```$/p' '%s' | sed '/^```/d; s/-S [^ ]*/-S :/; s/-n 500/-n 3/'",
		source_path("docs/guide/batches.md").text);

	assert_contains(recipe, "parallel -S : ");
	assert_string_equal(
		output_of(
			"export PARALLEL_HOME=$PWD/.parallel PARALLEL='--will-cite --plain'; (%s) && cat all.csv",
			recipe),
		output_of("schedview -d runs --format csv"));
}

TEST(a_file_whose_first_bytes_are_damaged_is_named)
{
	output_of(
		"mkdir spoilt && : | gzip | head -c -8 >spoilt/a.gz && printf 12345678 >>spoilt/a.gz");
	expect_failure(1, "spoilt/a.gz: byte", "schedview -d spoilt");
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(rows_are_in_name_order_and_pass_over_scenarios),
		cmocka_unit_test(the_number_of_threads_changes_nothing),
		cmocka_unit_test(a_row_is_the_traces_own_summary),
		cmocka_unit_test(csv_keeps_the_columns_of_schedsims_analyser),
		cmocka_unit_test(text_counts_the_traces_with_misses),
		cmocka_unit_test(a_bad_trace_spoils_no_other_row),
		cmocka_unit_test(the_status_is_the_first_of_3_1_2),
		cmocka_unit_test(a_folder_may_hold_notes_and_the_last_table),
		cmocka_unit_test(a_note_is_passed_over_however_it_was_saved),
		cmocka_unit_test(what_may_be_a_trace_is_never_passed_over),
		cmocka_unit_test(progress_is_shown_only_on_a_terminal),
		cmocka_unit_test(rows_from_gnu_parallel_join_up),
		cmocka_unit_test(a_file_whose_first_bytes_are_damaged_is_named),
	};

	return cmocka_run_group_tests(tests, write_traces, NULL);
}
