/* Recordings on the command line: their files, batches, listings and exports. */
#include "tests/support/recording.h"
#include "tests/support/shell.h"

static void save(const char *folder, const char *tag, const char *script)
{
	struct recording recording = { 0 };

	recording_script(&recording, script);
	recording_save(&recording, folder, tag);
	recording_free(&recording);
}

/* Four files, of which the third is empty. Both jobs are in time. */
static void save_calm(const char *folder, const char *tag)
{
	save(folder, tag,
	     "0 name 7 spin; 0 params 7 2 10 0; 0 sys -1000 0; 0 release 0 7 3 10; 0 to 1 7 3;"
	     "0 done 3 7 3 2; 0 away 3.5 7 4; 1 release 10 7 4 20; 1 to 10 7 4; 1 away 11 7 4 1;"
	     "3 to 14 7 4; 3 done 15 7 4 2");
}

TEST(the_files_in_any_order_or_their_folder_are_one_trace)
{
	save_calm("one", "a");
	output_of(
		"cd one && echo notes >SOURCE && echo '[{\"a\": 1}]' >results.json && : >log.txt");

	const char *jobs = output_of("schedview --table jobs one");

	assert_equal(count_of(jobs, "finished"), 2);
	assert_string_equal(output_of("schedview --table jobs $(ls -r one/st-*)"), jobs);
	assert_string_equal(output_of("cat one/st-* | schedview --table jobs -"), jobs);
	assert_equal(integer_at(json_of("schedview -s --format json one/st-*"), "records"), 12);
	assert_contains(output_of("schedview one/"), "one/st-a-*.bin: ");
}

TEST(files_may_be_compressed_renamed_or_pipes)
{
	save_calm("forms", "a");

	const char *events = output_of("schedview --table events forms");

	assert_string_equal(
		output_of(
			"cp -r forms packed && gzip packed/*-[012].bin && schedview --table events packed"),
		events);
	assert_string_equal(
		output_of(
			"cp forms/*-0.bin x && cp forms/*-1.bin y && cp forms/*-3.bin z && schedview --table events z y x"),
		events);
	assert_string_equal(
		output_of(
			"cat forms/*-1.bin | { cat forms/*-3.bin | { cat forms/*-0.bin | "
			"schedview --table events --input-format litmus /dev/fd/3 /dev/fd/4 /dev/fd/5 3<&0; } 5<&0; } 4<&0"),
		events);
	assert_contains(shell("cat y | schedview -s x -").err, "--input-format litmus joins it");
	/* Beside its own compressed copy, a recording is still whole. */
	assert_equal(count_of(output_of("cp -r forms both && gzip -k both/* && schedview -s both"),
			      "st-a-*.bin"),
		     2);
}

TEST(files_that_were_left_out_are_named)
{
	save_calm("part", "a");

	const struct result result = shell("schedview -s part/st-a-0.bin");

	assert_equal(result.status, 0);
	assert_contains(result.err,
			"2 files of this recording were left out (part/st-a-1.bin, ...)");
	expect_failure(2, "(part/st-a-3.bin)", "schedview --fail-on-miss part/st-a-[01].bin");
	/* An empty one is no loss. */
	assert_contains(output_of("schedview --fail-on-miss part/st-a-[013].bin"), "2 jobs");
}

TEST(several_recordings_are_a_batch)
{
	save_calm("many", "a");
	save_calm("many", "b1");
	save_calm("many/deeper", "c");

	const json_t *rows = json_of("schedview -s --format json many");

	assert_equal(json_array_size(rows), 2);
	assert_string_equal(string_at(rows, "1/filename"), "st-b1-*.bin");
	assert_equal(integer_at(rows, "1/metrics/total_jobs"), 2);
	assert_equal(json_array_size(json_of("schedview -s --format json many/st-*")), 2);
	assert_string_equal(string_at(json_of("schedview -r -d many --format json"), "0/filename"),
			    "deeper/st-c-*.bin");
	assert_equal(json_array_size(json_of("schedview -d many/deeper --format json")), 1);
	expect_failure(64, "takes one trace", "schedview -p many");

	rows = json_of("cp backlog.json many/deeper && schedview -s --format json many/deeper");
	assert_string_equal(string_at(rows, "0/metrics/format"), "schedsim");
	assert_string_equal(string_at(rows, "1/metrics/format"), "litmus");
}

TEST(numbered_runs_of_one_processor_are_not_one_recording)
{
	save("runs", "a", "0 release 0 7 3 10; 0 done 2 7 3");
	assert_equal(json_array_size(json_of(
			     "cd runs && for n in 0 1 2; do cp st-a-0.bin run$n.bin; done && "
			     "schedview -s --format json run?.bin")),
		     3);
}

TEST(bad_files_of_a_recording_are_named)
{
	save_calm("bad", "a");
	expect_failure(2, "bad/st-a-2.bin: byte 0: cut short",
		       "printf abc >bad/st-a-2.bin && schedview -s bad");
	expect_failure(2, "bad/st-a-2.bin: byte 0: skipped 2 damaged",
		       "head -c 48 /dev/zero >bad/st-a-2.bin && schedview -s bad");
	expect_failure(1, "bad/st-a-2.bin: not a LITMUS^RT file",
		       "cp backlog.json bad/st-a-2.bin && schedview -s bad");
	expect_failure(1, "its files are all empty",
		       "for f in bad/*; do : >$f; done; schedview -p bad");
}

TEST(the_output_never_replaces_a_file_of_the_recording)
{
	save_calm("kept", "a");
	assert_int_not_equal(shell("schedview --table jobs kept -o kept/st-a-1.bin").status, 0);
	assert_int_not_equal(shell("schedview -d kept -o kept/st-a-2.bin").status, 0);
	assert_equal(integer_at(json_of("schedview --format json kept"), "records"), 12);
}

TEST(the_job_listing_has_the_old_layout)
{
	save_calm("stats", "a");
	assert_string_equal(
		output_of("schedview --table jobs --format st-job-stats stats"),
		"# Task,   Job,     Period,   Response, DL Miss?,   Lateness,  Tardiness, Forced?,       ACET,  Preemptions,   Migrations\n"
		"# task NAME=spin PID=7 COST=2000000 PERIOD=10000000 CPU=0\n"
		"     7,     3,   10000000,    3000000,        0,   -7000000,          0,       0,    2000000,            0,            0\n"
		"     7,     4,   10000000,    5000000,        0,   -5000000,          0,       0,    2000000,            1,            1\n");
	expect_failure(64, "is for litmus traces",
		       "schedview --table jobs --format st-job-stats backlog.json");
}

TEST(the_job_listing_has_none_of_the_old_faults)
{
	struct sv_text script = { 0 };

	/* A stub, a release written twice, a backlog of 30 with junk execution times, an exit. */
	sv_text_add(
		&script,
		"0 name 8 idle; 0 sys -1000 0; 0 release -9 7 2 -8; 0 done -8.5 7 2 9999; 0 release 0 7 3 1;");
	for (int i = 0; i < 30; i++)
		sv_text_format(
			&script,
			"0 release %d 7 %d %d; 0 to %d 7 %d; 0 %s %d.5 7 %d 9999; 0 away %d.6 7 %d;",
			i, 3 + i, i + 1, 100 + i, 3 + i, i < 29 ? "done" : "forced", 100 + i, 3 + i,
			100 + i, i < 29 ? 4 + i : 3 + i);
	save("faults", "a", sv_text_string(&script));
	sv_text_free(&script);

	const char *all = output_of("schedview --table jobs --format st-job-stats faults");

	assert_contains(all, "# task NAME=<unknown> PID=7 COST=0 PERIOD=0 CPU=-1\n");
	assert_equal(count_of(all, "\n     7,"), 31);
	assert_equal(count_of(all, ",        1, "), 30);
	assert_equal(count_of(all, ",          0,            0,            0\n"), 31);

	const char *chosen =
		output_of("schedview --table jobs --format st-job-stats --from 0 --task 7 faults");

	assert_equal(count_of(chosen, "\n     7,"), 30);
	assert_equal(count_of(chosen, "# task"), 1);
}

TEST(the_gedf_check_says_what_it_is_and_needs_switches)
{
	save_calm("gedf", "a");

	const char *text = output_of("schedview --table inversions gedf");

	assert_contains(text, "global EDF");
	assert_contains(text, "2 inversions: min 1 ms, mean 2 ms, max 3 ms");
	assert_string_equal(
		output_of(
			"schedview --table inversions --min-duration 2ms --format csv gedf | tail -n +2 | cut -d, -f1,2"),
		"7,4\n");
	save("blind", "a", "0 release 0 7 3 10; 0 done 2 7 3");
	expect_failure(64, "switch records", "schedview --table inversions blind");
}

TEST(an_export_keeps_the_time_that_a_task_stays_on_after_a_completion)
{
	save_calm("tail", "a");

	const json_t *copy =
		json_of("schedview --export schedsim tail | schedview --format json -");

	assert_equal(ns_at(copy, "processors/proc_0/busy"), 2500000);
	assert_equal(integer_at(copy, "completed_jobs"), 2);
}

TEST(an_export_says_no_more_than_the_recording)
{
	save("unseen", "a", "0 release 0 7 3 1; 0 done 2 7 3");

	const json_t *copy =
		json_of("schedview --export schedsim unseen | schedview --format json -");

	assert_equal(integer_at(copy, "deadline_misses"), 1);
	assert_true(json_is_null(member_at(copy, "average_utilization")));

	save("lost", "a", "0 release 0 7 3 10; 0 release 10 7 4 20; 0 done 12 7 4");
	assert_string_equal(
		expect_failure(64, "job 4 of T7 finished while", "schedview --export schedsim lost")
			.out,
		"");
	save("names", "a", "0 name 7 spin");
	expect_failure(64, "no jobs or slices", "schedview --export schedsim names");
}

TEST(a_gate_that_knows_no_deadline_says_what_to_give)
{
	save("bare", "a", "0 to 0 7 3; 0 away 1 7 3 1");
	expect_failure(2, "no deadline is known; give --deadline", "schedview --fail-on-miss bare");
	expect_failure(2, "bare/st-a-0.bin: --fail-on-miss cannot pass",
		       "schedview --fail-on-miss -d bare");
	assert_contains(output_of("schedview -s bare"), "litmus");
}

TEST(a_gate_says_that_events_were_lost)
{
	scratch_file(
		"lost.txt",
		"# tracer: nop\nCPU:0 [LOST 5 EVENTS]\n"
		"  a-7 [000] d..2. 1.000000: sched_switch: prev_comm=a prev_pid=7 prev_prio=120 prev_state=S ==> next_comm=b next_pid=8 next_prio=120\n");
	expect_failure(2, "5 events were lost, and a miss may be among them",
		       "schedview --fail-on-miss lost.txt");
}

/* The first is so long that the damage in the second is met sooner. */
TEST(of_two_damaged_files_the_first_is_blamed)
{
	output_of(
		"mkdir two && cp %s block && for i in $(seq 13); do cat block block >twice && mv twice block; done && "
		"gzip -1 <block >two/st-x-0.bin.gz && head -c 2400000 block | gzip -1 >two/st-x-1.bin.gz && "
		"for f in two/*; do truncate -s -8 $f && printf 12345678 >>$f; done",
		sample_path("litmus/pfp/st-pfp-0.bin").text);
	expect_failure(1, "st-x-0.bin.gz", "schedview -s two");
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_files_in_any_order_or_their_folder_are_one_trace),
		cmocka_unit_test(files_may_be_compressed_renamed_or_pipes),
		cmocka_unit_test(files_that_were_left_out_are_named),
		cmocka_unit_test(several_recordings_are_a_batch),
		cmocka_unit_test(numbered_runs_of_one_processor_are_not_one_recording),
		cmocka_unit_test(bad_files_of_a_recording_are_named),
		cmocka_unit_test(the_output_never_replaces_a_file_of_the_recording),
		cmocka_unit_test(the_job_listing_has_the_old_layout),
		cmocka_unit_test(the_job_listing_has_none_of_the_old_faults),
		cmocka_unit_test(the_gedf_check_says_what_it_is_and_needs_switches),
		cmocka_unit_test(an_export_keeps_the_time_that_a_task_stays_on_after_a_completion),
		cmocka_unit_test(an_export_says_no_more_than_the_recording),
		cmocka_unit_test(a_gate_that_knows_no_deadline_says_what_to_give),
		cmocka_unit_test(a_gate_says_that_events_were_lost),
		cmocka_unit_test(of_two_damaged_files_the_first_is_blamed),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
