/* What each record of a BTF file becomes. */
#include "tests/support/ecu.h"
#include "tests/support/shell.h"

#define HEAD "#version 2.2.0\n#timeScale us\n"
#define FREERTOS "#version 2.2.0\n#creator FreeRTOS trace logger\n#timeScale us\n"
#define US(count) ((int64_t)(count)*1000)

static const json_t *report(const char *options, const char *text)
{
	remove(scratch_path("trace.btf").text);
	scratch_file("trace.btf", text);
	return json_of("schedview --format json %s trace.btf", options);
}

static struct result attempt(const char *options, const char *text)
{
	remove(scratch_path("trace.btf").text);
	scratch_file("trace.btf", text);
	return shell("schedview %s trace.btf", options);
}

static void expect(int status, const char *message, const char *options, const char *text)
{
	const struct result result = attempt(options, text);

	assert_equal(result.status, status);
	assert_contains(result.err, message);
}

TEST(jobs_are_those_of_the_simulation)
{
	for (uint64_t seed = 0; seed < 3; seed++) {
		struct ecu_truth truth[ECU_TASKS];
		FILE *file = fopen(scratch_path("ecu.btf").text, "w");

		REQUIRE(file);
		ecu_simulate(file, seed, 1000000, INT64_MAX, truth);
		REQUIRE(fclose(file) == 0);
		for (int i = 0; i < ECU_TASKS; i++) {
			const json_t *summary = json_of(
				"schedview -s --format json --task %s ecu.btf", truth[i].name);
			const json_t *task =
				json_of("schedview --table tasks --format json --task %s ecu.btf",
					truth[i].name);

			assert_equal(integer_at(summary, "completed_jobs"), truth[i].jobs);
			assert_equal(ns_at(task, "0/response_max"), US(truth[i].longest_us));
		}
	}
}

TEST(a_spin_is_blamed_on_the_holder_of_the_lock)
{
	const struct path path = sample_path("btf/engine.btf");
	const json_t *misses = json_of(
		"schedview --deadline Task_Inject=1ms --explain --format json '%s'", path.text);

	assert_equal(json_array_size(member_at(misses, "groups")), 1);
	assert_equal(integer_at(misses, "groups/0/misses"), 3);
	assert_string_equal(string_at(misses, "groups/0/cause"), "blocked");
	assert_string_equal(string_at(misses, "groups/0/root_cause"), "blocked");
	assert_string_equal(string_at(misses, "groups/0/culprit"), "Task_Log");
	assert_contains(string_at(misses, "explanations/0/summary"), "FuelMap");
}

static const char waits[] = HEAD "0,S,0,T,lo,0,activate\n"
				 "0,Core_0,0,T,lo,0,start\n"
				 "1,lo,0,SEM,bus,0,assigned\n"
				 "10,S,0,T,hi,0,activate\n"
				 "10,Core_0,0,T,lo,0,preempt\n"
				 "10,Core_0,0,T,hi,0,start\n"
				 "12,hi,0,SEM,bus,0,requestsemaphore\n"
				 "12,Core_0,0,T,hi,0,wait\n"
				 "12,Core_0,0,T,lo,0,resume\n"
				 "90,Core_0,0,T,hi,0,release\n"
				 "90,lo,0,SEM,bus,0,released\n"
				 "90,hi,0,SEM,bus,0,assigned\n"
				 "93,Core_0,0,T,lo,0,terminate\n"
				 "93,Core_0,0,T,hi,0,resume\n"
				 "99,Core_0,0,T,hi,0,terminate\n";

TEST(a_wait_is_a_sleep_that_the_holder_ends)
{
	const json_t *job = report("--table jobs --task hi", waits);

	assert_equal(ns_at(job, "0/blocked"), US(78));
	assert_equal(ns_at(job, "0/waiting"), US(3));
	assert_equal(ns_at(report("--table tasks --task hi", waits), "0/max_wakeup_latency"),
		     US(3));
	assert_contains(attempt("--deadline hi=20us --explain", waits).out,
			"lock bus, which lo held");
}

TEST(an_event_names_its_setter)
{
	assert_contains(output_of("schedview --explain=Task_Diag:2 '%s'",
				  sample_path("btf/engine.btf").text),
			"waker Task_Lambda");
}

TEST(a_parked_task_waits_for_its_core)
{
	const json_t *job = report("--table jobs", HEAD "0,S,0,T,a,0,activate\n"
							"0,Core_0,0,T,a,0,start\n"
							"1,Core_0,0,T,a,0,poll\n"
							"3,Core_0,0,T,a,0,park\n"
							"7,Core_0,0,T,a,0,poll_parking\n"
							"8,Core_0,0,T,a,0,park\n"
							"9,Core_0,0,T,a,0,release_parking\n"
							"10,Core_0,0,T,a,0,resume\n"
							"12,Core_0,0,T,a,0,terminate\n");

	assert_equal(ns_at(job, "0/running"), US(6));
	assert_equal(ns_at(job, "0/waiting"), US(6));
	assert_equal(integer_at(job, "0/preemptions"), 2);
}

TEST(a_job_from_before_the_trace_ends_no_other)
{
	static const char *const texts[] = {
		HEAD "0,Core_0,0,T,a,4,resume\n1,S,0,T,a,5,activate\n3,Core_0,0,T,a,4,terminate\n"
		     "3,Core_0,0,T,a,5,start\n8,Core_0,0,T,a,5,terminate\n",
		HEAD "0,Core_0,,T,a,,resume\n1,S,,T,a,,activate\n3,Core_0,,T,a,,terminate\n"
		     "3,Core_0,-1,T,a,-1,start\n8,Core_0,,T,a,,terminate\n",
	};

	for (size_t i = 0; i < SV_COUNT(texts); i++) {
		const json_t *task = report("--table tasks", texts[i]);

		assert_equal(integer_at(task, "0/jobs"), 1);
		assert_equal(ns_at(task, "0/response_max"), US(7));
		assert_equal(ns_at(task, "0/run_time"), US(8));
	}
}

TEST(a_job_is_found_deep_in_a_backlog)
{
	struct sv_text text = { 0 };

	sv_text_add(&text, HEAD);
	for (int i = 0; i < 100; i++)
		sv_text_format(&text, "%d,S,0,T,a,%d,activate\n", i, i);
	sv_text_add(&text, "200,Core_0,0,T,a,50,start\n210,Core_0,0,T,a,50,terminate\n");
	assert_equal(ns_at(report("--table tasks", sv_text_string(&text)), "0/response_max"),
		     US(160));
	sv_text_free(&text);
}

TEST(a_gate_does_not_pass_over_a_dropped_activation)
{
	static const char *const drops[] = { "", "2,S,0,T,a,1,activate\n" };
	char text[256];

	for (size_t i = 0; i < SV_COUNT(drops); i++) {
		snprintf(
			text, sizeof(text),
			HEAD
			"0,S,0,T,a,0,activate\n0,Core_0,0,T,a,0,start\n%s2,S,0,T,a,1,mtalimitexceeded\n"
			"3,Core_0,0,T,a,0,terminate\n90,S,0,STI,S,0,trigger\n",
			drops[i]);
		expect(2, "1 activation was dropped", "--deadline a=5us --fail-on-miss", text);
		assert_contains(attempt("-s --format csv", text).out, "\nrejected_arrivals,1");
	}
}

TEST(runnables_nest_and_end_with_their_job)
{
	const json_t *spans = report("--table spans", HEAD "0,Core_0,0,T,a,0,start\n"
							   "1,a,0,R,outer,0,start\n"
							   "2,outer,0,R,inner,0,start\n"
							   "4,outer,0,R,inner,0,terminate\n"
							   "9,Core_0,0,T,a,0,terminate\n"
							   "20,S,0,STI,S,0,trigger\n");

	assert_string_equal(string_at(spans, "0/name"), "outer");
	assert_equal(ns_at(spans, "0/stop"), US(9));
	assert_equal(ns_at(spans, "0/self"), US(6));
}

TEST(cores_keep_their_numbers_and_share_a_clock_until_one_changes)
{
	static const char text[] = HEAD "0,A_3,0,C,A_3,0,set_frequency,8000000\n"
					"0,B_3,0,C,B_3,0,set_frequence,8000000\n"
					"0,dsp,0,C,dsp,0,set_frequency,8000000\n"
					"5,B_3,0,C,B_3,0,set_frequency,2000000\n"
					"9,S,0,STI,S,0,trigger\n";
	const json_t *summary = report("-s", text);

	assert_equal(integer_at(summary, "processors/proc_3/cluster"), 0);
	assert_equal(integer_at(summary, "processors/proc_0/cluster"), 1);
	assert_equal(integer_at(summary, "processors/proc_1/cluster"), 0);
	assert_equal(json_array_size(report("--table frequency", text)), 3);
}

TEST(only_even_activations_give_a_period)
{
	const json_t *tasks =
		report("--table tasks", HEAD "0,S,0,T,a,0,activate\n0,S,0,T,b,0,activate\n"
					     "70,S,0,T,b,1,activate\n102,S,0,T,a,1,activate\n"
					     "200,S,0,T,a,2,activate\n200,S,0,T,b,2,activate\n");

	assert_equal(ns_at(tasks, "0/period"), US(100));
	assert_true(json_is_null(member_at(tasks, "1/period")));
}

static const char freertos[] = FREERTOS "100,Core_0,0,T,[0/0007]work,0,preempt,create pri:3\n"
					"100,Core_0,0,T,[0/0008]work,0,preempt,create pri:3\n"
					"101,[0/0000],0,T,[0/0007]work,0,resume,\n"
					"102,Core_0,0,STI,interval_start,0,trigger,4 tid:7\n"
					"103,Core_0,0,T,[0/0009]new,0,preempt,create pri:1\n"
					"110,Core_0,0,T,[0/0007]work,0,preempt,\n"
					"111,[0/0007]work,0,T,[0/0008]work,0,resume,\n"
					"140,Core_0,0,STI,tag0_event,0,trigger,55\n"
					"150,Core_0,0,T,[0/0008]work,0,preempt,\n"
					"151,[0/0008]work,0,T,[0/0002]IDLE0,0,resume,\n"
					"152,[1/0003]IDLE1,0,T,[1/0007]work,0,resume,\n"
					"155,Core_1,0,STI,interval_stop,0,trigger,4 tid:7\n"
					"156,Core_1,0,T,[1/0007]work,0,preempt,\n";

TEST(freertos_has_slices_and_intervals_but_no_jobs)
{
	const json_t *summary = report("-s", freertos);

	assert_equal(ns_at(summary, "tasks/task_7/run_time"), US(13));
	assert_equal(ns_at(summary, "processors/proc_0/busy"), US(48));
	assert_equal(integer_at(summary, "context_switches"), 4);
	assert_equal(integer_at(summary, "total_jobs"), 0);
	assert_true(json_is_null(member_at(summary, "preemptions")));
	assert_equal(json_object_size(member_at(summary, "tasks")), 3);
	assert_equal(integer_at(summary, "spans/by_name/interval_4/count"), 1);
	assert_equal(json_array_size(report("--table counters", freertos)), 1);
}

TEST(freertos_does_not_say_why_a_task_stopped)
{
	assert_string_equal(string_at(report("--deadline interval_4=20us --explain", freertos),
				      "groups/0/root_cause"),
			    "unknown");
}

TEST(the_older_freertos_writer_has_one_core)
{
	assert_equal(ns_at(report("-s", FREERTOS "1,(0002)IDLE,0,T,(0001)Main,0,resume,\n"
						 "5,Core_1,0,R,(0004)task,0,preempt,delete\n"
						 "8,(0000),0,T,(0001)Main,0,preempt,\n"),
			   "processors/proc_1/busy"),
		     US(7));
}

#define JOB "0,S,0,T,a,0,activate\n0,Core_0,0,T,a,0,start\n4000,Core_0,0,T,a,0,terminate"

TEST(a_file_may_be_saved_in_any_usual_way)
{
	static const char *const texts[] = {
		HEAD JOB,
		"\xef\xbb\xbf\n# a note\n#TIMESCALE us\r\n\r\n" JOB "\r\n",
		HEAD
		"0, S, 0, T, a, 0, activate\n0,Core_0,0,T,a,0,start,a, b\n 4000,Core_0,0,T,a,0,terminate ,\n",
		HEAD
		"4000,Core_0,0,T,a,0,terminate\n0,S,0,T,a,0,activate\n0,Core_0,0,T,a,0,start\n",
	};

	for (size_t i = 0; i < SV_COUNT(texts); i++)
		assert_equal(ns_at(report("--table jobs", texts[i]), "0/response"), US(4000));
}

TEST(times_have_a_unit_or_are_refused)
{
	assert_equal(ns_at(report("-s", "#timeScale ps\n" JOB), "duration"), 4);
	assert_equal(ns_at(report("-s --time-unit 25ns", HEAD JOB), "duration"), US(100));
	expect(1, "--time-unit", "-s", "#version 2.2.0\n" JOB);
	expect(1, "line 1", "-s", "#timeScale ticks\n" JOB);
	expect(1, "line 6", "-s", HEAD JOB "\n#timeScale ns\n");
}

TEST(damage_is_counted_and_placed)
{
	expect(2, "line 6", "-s", HEAD JOB "\n5000,S,0,T,a,1,activ");
	expect(2, "line 3", "-s", HEAD "1.5,S,0,T,a,0,activate\n" JOB);
	expect(2, "line 3", "-s", HEAD "9999999999999999999,S,0,T,a,0,activate\n" JOB);
	expect(2, "cut short", "-s", HEAD "#truncated true\n" JOB);
	expect(1, "(CR)", "-s", "#version 2.2.0\r#timeScale us\r0,S,0,T,a,0,activate\r");
	expect(1, "no records", "-s", HEAD);
	expect(1, "line 3", "-s", HEAD "0;S;0;T;a;0;activate\n");
	expect(1, "not a trace", "-s", "#version 330\nvoid main() {}\n");
}

TEST(records_keep_their_fields)
{
	const json_t *events =
		report("--table events --task a", HEAD JOB "\n4000,a,0,SIG,speed,-1,write,1, 2\n");

	assert_string_equal(string_at(events, "3/type"), "SIG.write");
	assert_string_equal(string_at(events, "3/fields/target"), "speed");
	assert_string_equal(string_at(events, "3/fields/note"), "1, 2");
}

TEST(response_times_are_listed_for_jobs_that_have_no_deadline)
{
	assert_contains(
		output_of("schedview --response-times %s", sample_path("btf/engine.btf").text),
		"Response times (release to finish)");
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(jobs_are_those_of_the_simulation),
		cmocka_unit_test(a_spin_is_blamed_on_the_holder_of_the_lock),
		cmocka_unit_test(a_wait_is_a_sleep_that_the_holder_ends),
		cmocka_unit_test(an_event_names_its_setter),
		cmocka_unit_test(a_parked_task_waits_for_its_core),
		cmocka_unit_test(a_job_from_before_the_trace_ends_no_other),
		cmocka_unit_test(a_job_is_found_deep_in_a_backlog),
		cmocka_unit_test(a_gate_does_not_pass_over_a_dropped_activation),
		cmocka_unit_test(runnables_nest_and_end_with_their_job),
		cmocka_unit_test(cores_keep_their_numbers_and_share_a_clock_until_one_changes),
		cmocka_unit_test(only_even_activations_give_a_period),
		cmocka_unit_test(freertos_has_slices_and_intervals_but_no_jobs),
		cmocka_unit_test(freertos_does_not_say_why_a_task_stopped),
		cmocka_unit_test(the_older_freertos_writer_has_one_core),
		cmocka_unit_test(a_file_may_be_saved_in_any_usual_way),
		cmocka_unit_test(times_have_a_unit_or_are_refused),
		cmocka_unit_test(damage_is_counted_and_placed),
		cmocka_unit_test(records_keep_their_fields),
		cmocka_unit_test(response_times_are_listed_for_jobs_that_have_no_deadline),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
