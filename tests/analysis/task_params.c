/* What a user adds to a trace: scenarios, platforms, deadlines and selections. */
#include "tests/support/sketch.h"
#include "tests/support/unit.h"

#include "analysis/metrics/intervals.h"
#include "analysis/metrics/metrics.h"

#include <math.h>

#define SECOND INT64_C(1000000000)

static struct sv_trace *trace;
static struct sv_options *options;
static struct sv_error error;

static int end(void **state)
{
	(void)state;
	sv_trace_free(trace);
	sv_options_free(options);
	trace = NULL;
	options = NULL;
	return 0;
}

/* T1 has a period of 2 s and takes 3 s. T2 has no period and takes 4 s. NULL on failure. */
static const struct sv_metrics *load(struct sv_options *given)
{
	const char *text = sketch(
		"0 serv_ready tid=1 deadline=2; 0 job_arrival tid=1; 0 task_scheduled tid=1 cpu=1;"
		"1 job_arrival tid=2; 1 proc_activated cpu=2 cluster_id=1; 1 task_scheduled tid=2 cpu=2;"
		"2 frequency_update cluster_id=1 frequency=800; 3 job_finished tid=1;"
		"5 job_finished tid=2; 8 energy proc=1 energy_mj=1");

	end(NULL);
	options = given;
	trace = try_load_bytes(text, strlen(text), options, &error);
	return trace ? trace->run.metrics : NULL;
}

static void check_deadlines(struct sv_options *given, int64_t first_ns, int64_t second_ns,
			    int64_t misses)
{
	const struct sv_metrics *metrics = load(given);

	if (!metrics)
		FAIL("%s", error.text);
	assert_equal(sv_metrics_task(metrics, 0)->deadline_ns, first_ns);
	assert_equal(sv_metrics_task(metrics, 1)->deadline_ns, second_ns);
	assert_equal(metrics->totals.deadline_misses, misses);
}

static void check_refused(struct sv_options *given, const char *message)
{
	assert_null(load(given));
	assert_contains(error.text, message);
}

#define FILE_OF(json) scratch_file("given.json", json).text

TEST(rules_override_the_scenario_and_both_override_the_period)
{
	const struct path scenario = scratch_file(
		"scenario.json",
		"\xef\xbb\xbf{\"tasks\": [{\"id\": 1, \"period\": 2, \"name\": \"video\","
		" \"relative_deadline\": 3}, {\"name\": \"T2\", \"period\": \"3.5\"}]}");

	check_deadlines(NULL, SV_UNKNOWN, SV_UNKNOWN, 0);
	check_deadlines(OPTIONS("implicit-deadlines", ""), 2 * SECOND, SV_UNKNOWN, 1);
	check_deadlines(OPTIONS("period", "2=4s"), SV_UNKNOWN, 4 * SECOND, 0);
	check_deadlines(OPTIONS("deadline", "*=1", "deadline", "T2=5"), SECOND, 5 * SECOND, 1);
	check_deadlines(OPTIONS("scenario", scenario.text, "implicit-deadlines", ""), 3 * SECOND,
			3500000000, 1);
	check_deadlines(OPTIONS("deadline", "vid*=2999999999ns", "scenario", scenario.text),
			3 * SECOND - 1, 3500000000, 2);
}

TEST(an_id_overrides_a_name)
{
	check_deadlines(
		OPTIONS("scenario", FILE_OF("{\"tasks\": [{\"id\": 1, \"relative_deadline\": 5},"
					    " {\"name\": \"T1\", \"period\": 1}]}")),
		5 * SECOND, SV_UNKNOWN, 0);
}

TEST(a_scenario_time_is_exact)
{
	check_deadlines(
		OPTIONS("scenario",
			FILE_OF("{\"tasks\": [{\"id\": 1, \"relative_deadline\": 1.0000000005},"
				" {\"id\": 2, \"period\": 8.7e-05}]}")),
		SECOND + 1, 87000, 2);
}

TEST(a_deadline_of_the_trace_stands_with_a_warning)
{
	options = OPTIONS("deadline", "1=1s");
	trace = load_text(sketch("0 job_arrival tid=1 deadline=3; 2 job_finished tid=1"), options);
	assert_string_equal(sketch_jobs(trace), "T1#1 0..2 finished");
	assert_contains(sv_metrics_warning(trace->run.metrics, 0)->text, "its own deadlines");
}

TEST(what_matches_nothing_is_an_error)
{
	check_refused(OPTIONS("deadline", "7=1s"), "no task matches '7'");
	check_refused(OPTIONS("task", "x*"), "the trace has T1, T2");
	check_refused(OPTIONS("cpu", "1,3-5"), "no processor in 3-5");
	check_refused(OPTIONS("event", "nothing"), "no event matches");
	check_refused(OPTIONS("from", "8"), "holds none of the trace");
	check_refused(OPTIONS("scenario", FILE_OF("{\"tasks\": [{\"id\": 7, \"period\": 1}]}")),
		      "no task of");
}

TEST(a_selection_narrows_the_figures)
{
	const struct sv_metrics *metrics = load(OPTIONS("task", "2"));

	assert_string_equal(sketch_jobs(trace), "T2#1 1..5 finished ran 4");
	assert_equal(metrics->totals.total_jobs, 1);

	metrics = load(OPTIONS("cpu", "1"));
	assert_equal(metrics->totals.context_switches, 1);
	assert_true(metrics->totals.average_utilization == 3.0 / 8);
	assert_equal(sv_metrics_task(metrics, 1)->run_time_ns, 0);

	metrics = load(OPTIONS("from", "1", "to", "3"));
	assert_string_equal(sketch_jobs(trace), "T2#1 1..5 finished ran 4");
	assert_true(metrics->totals.average_utilization == 1);
	assert_true(isnan(metrics->totals.total_energy_mj));
	assert_string_equal(sketch_intervals(trace, SV_INTERVALS_FREQUENCY), "c1 2..3 800MHz");
	assert_equal(load(OPTIONS("to", "1"))->totals.total_jobs, 1);
}

/* "processor@cluster/top MHz" for each processor. */
static const char *machine_of(const char *records, const char *platform)
{
	static char machine[200];
	size_t length = 0;

	end(NULL);
	options = OPTIONS("platform", FILE_OF(platform));
	trace = load_text(sketch(records), options);
	for (size_t i = 0; i < trace->run.metrics->processors.count; i++) {
		const struct sv_processor_metrics *cpu =
			sv_metrics_processor(trace->run.metrics, i);

		length += (size_t)snprintf(
			machine + length, sizeof(machine) - length, "%" PRId64 "@%" PRId64 "/%g ",
			cpu->id, cpu->cluster,
			sv_top_mhz(&trace->run,
				   sv_idmap_find(&trace->run.registry.cluster_ids, cpu->cluster)));
	}
	return machine;
}

TEST(a_platform_adds_unused_processors_and_the_top_frequency)
{
	load(NULL);
	assert_equal(sv_top_mhz(&trace->run, 0), 800);

	const struct sv_metrics *metrics = load(
		OPTIONS("platform",
			FILE_OF("{\"clusters\": [{\"procs\": 4, \"frequencies\": [2000, 800]}]}")));

	assert_true(metrics->totals.average_utilization == 7.0 / 32);
	assert_equal(sv_top_mhz(&trace->run, 0), 2000);
	assert_string_equal(sketch_intervals(trace, SV_INTERVALS_CORES), "c1 0..8 4cores");
}

TEST(clusters_count_from_zero_unless_the_trace_counts_from_one)
{
	static const char platform[] = "{\"clusters\": [{\"procs\": 2, \"frequencies\": [9.0]},"
				       " {\"procs\": 1, \"frequencies\": [5.0]}]}";
	static const char from_zero[] = "0@0/9 1@0/9 2@1/5 ", from_one[] = "1@1/9 2@1/9 3@2/5 ";

	assert_string_equal(machine_of("0 proc_idled cpu=0 cluster_id=0", platform), from_zero);
	assert_string_equal(machine_of("0 proc_idled cpu=2 cluster_id=1", platform), from_zero);
	assert_string_equal(machine_of("0 proc_idled cpu=1", platform), from_zero);
	assert_string_equal(machine_of("0 proc_idled cpu=1 cluster_id=1", platform), from_one);
	assert_string_equal(machine_of("0 proc_idled cpu=3", platform), from_one);
}

TEST(a_clock_domain_is_numbered_by_its_position)
{
	assert_string_equal(
		machine_of("0 proc_idled cpu=0 cluster_id=1",
			   "{\"clock_domains\": [{\"id\": 1, \"frequencies_mhz\": [9]},"
			   " {\"id\": 7, \"frequencies_mhz\": [5]}],"
			   " \"processors\": [{\"clock_domain\": 7}, {\"clock_domain\": 1}]}"),
		"0@1/5 1@0/9 ");
}

TEST(another_machines_platform_is_refused)
{
	check_refused(OPTIONS("platform", FILE_OF("{\"clusters\": [{\"procs\": 1}]}")),
		      "processor 2");
	check_refused(
		OPTIONS("platform", FILE_OF("{\"clusters\": [{\"procs\": 1}, {\"procs\": 1}]}")),
		"processor 2 in cluster 2");
}

#define ARRIVALS "0 job_arrival tid=1; 2 job_arrival tid=1; 5 job_arrival tid=1"
#define WITH_SERVER "0 serv_ready tid=1 deadline=2;" ARRIVALS

/* For a scenario of T1 with that period, and with arrivals at those digits' seconds. */
static bool is_its_scenario(const char *records, const char *period, const char *arrivals)
{
	struct sv_text scenario = { 0 };
	const char *text = sketch(records);

	sv_text_format(&scenario, "{\"tasks\": [{\"name\": \"T1\", \"period\": %s, \"jobs\": [",
		       period);
	for (const char *at = arrivals; *at; at++)
		sv_text_format(&scenario, "{\"arrival\": %c.0000000004}%s", *at, at[1] ? "," : "");
	sv_text_add(&scenario, "]}]}");
	end(NULL);
	options = OPTIONS("scenario", FILE_OF(sv_text_string(&scenario)));
	sv_text_free(&scenario);
	trace = try_load_bytes(text, strlen(text), options, &error);
	if (!trace)
		assert_equal(error.code, SV_ERROR_ARGUMENT);
	return trace != NULL;
}

TEST(a_scenario_with_another_period_is_refused)
{
	assert_true(is_its_scenario(WITH_SERVER, "2", ""));
	assert_true(is_its_scenario(WITH_SERVER, "2.001", ""));
	assert_false(is_its_scenario(WITH_SERVER, "2.01", ""));
	assert_false(is_its_scenario(WITH_SERVER, "1", "025"));
	assert_true(is_its_scenario(ARRIVALS, "1", ""));
	assert_true(is_its_scenario(ARRIVALS, "2.5", ""));
	assert_false(is_its_scenario(ARRIVALS, "3", ""));
	assert_true(is_its_scenario(ARRIVALS, "3", "025"));
}

TEST(a_scenario_with_other_arrivals_is_refused)
{
	assert_true(is_its_scenario(WITH_SERVER, "2", "520"));
	assert_true(is_its_scenario(WITH_SERVER, "2", "02579"));
	assert_true(is_its_scenario(WITH_SERVER, "2", "0245"));
	assert_false(is_its_scenario(WITH_SERVER, "2", "125"));
	assert_false(is_its_scenario(WITH_SERVER, "2", "035"));
	assert_false(is_its_scenario(WITH_SERVER, "2", "0246"));
	assert_false(is_its_scenario(WITH_SERVER, "2", "05"));
	assert_false(is_its_scenario(WITH_SERVER, "2", "9"));
}

TEST(a_utilization_gives_the_wcet)
{
	load(OPTIONS("scenario",
		     FILE_OF("{\"tasks\": [{\"id\": 2, \"period\": 4, \"utilization\": 0.25}]}")));
	assert_equal(trace->run.params.items[1].wcet_ns, SECOND);
}

/* The trace lasts 10 s. T1 has two jobs; T2 has one, and a period of 20 s. */
static bool passes_gate(struct sv_options *given)
{
	end(NULL);
	options = given;
	trace = load_text(sketch("0 job_arrival tid=1; 0 serv_ready tid=2 deadline=20;"
				 "0 job_arrival tid=2; 1 job_finished tid=1; 5 job_arrival tid=1;"
				 "6 job_finished tid=1; 10 job_finished tid=2"),
			  options);
	assert_true(trace->run.metrics->warnings.count <= 1);
	return sv_metrics_prove_no_miss(trace->run.metrics);
}

TEST(a_deadline_far_longer_than_the_trace_proves_nothing)
{
	assert_true(passes_gate(OPTIONS("deadline", "1=100s")));
	assert_false(passes_gate(OPTIONS("deadline", "1=100.000000001s")));
	assert_false(passes_gate(OPTIONS("period", "1=101s")));
	assert_false(passes_gate(OPTIONS("deadline", "1=101")));
	assert_true(passes_gate(OPTIONS("deadline", "2=1000s")));
	assert_true(passes_gate(OPTIONS("deadline", "1=1000s", "task", "2")));
	assert_true(passes_gate(OPTIONS("deadline", "1=100s", "from", "0", "to", "6")));
}

#define DEADLINE_OF(id, seconds)                                                                   \
	"scenario", FILE_OF("{\"tasks\": [{\"id\": " #id ", \"relative_deadline\": " #seconds "}]}")

TEST(a_scenarios_deadline_longer_than_the_trace_proves_nothing)
{
	assert_true(passes_gate(OPTIONS(DEADLINE_OF(1, 10))));
	assert_false(passes_gate(OPTIONS(DEADLINE_OF(1, 11))));
	assert_true(passes_gate(OPTIONS(DEADLINE_OF(1, 11), "deadline", "1=12s")));
	assert_true(passes_gate(OPTIONS(DEADLINE_OF(1, 11), "task", "2")));
	/* The period in the trace bears the unit out. */
	assert_true(passes_gate(OPTIONS(DEADLINE_OF(2, 20))));
	assert_false(passes_gate(OPTIONS(DEADLINE_OF(2, 21))));
}

TEST(a_bad_companion_file_is_told_where)
{
	static const struct {
		enum sv_option option;
		const char *text, *message;
	} cases[] = {
		{ SV_OPTION_SCENARIO, "", "given.json: the file is empty" },
		{ SV_OPTION_SCENARIO, "{\n\"tasks\": [,]}", "line 2: broken JSON" },
		{ SV_OPTION_SCENARIO, "[]", "not a schedsim scenario" },
		{ SV_OPTION_SCENARIO, "{\"tasks\": [3]}", "tasks[0]: expected an object" },
		{ SV_OPTION_SCENARIO, "{\"tasks\": [{\"id\": 1}]}", "expected a \"period\"" },
		{ SV_OPTION_SCENARIO, "{\"tasks\": [{\"id\": 1, \"period\": 0}]}",
		  "tasks[0].period" },
		{ SV_OPTION_SCENARIO, "{\"tasks\": [{\"id\": 1, \"period\": 1e10}]}",
		  "tasks[0].period" },
		{ SV_OPTION_SCENARIO,
		  "{\"tasks\": [{\"id\": 1, \"period\": 1, \"utilization\": -1}]}",
		  "tasks[0].utilization" },
		{ SV_OPTION_PLATFORM, "{\"tasks\": []}", "not a schedsim platform" },
		{ SV_OPTION_PLATFORM, "{\"clusters\": [{}]}", "clusters[0].procs" },
		{ SV_OPTION_PLATFORM, "{\"clusters\": [{\"procs\": 1e15}]}", "than the limit" },
		{ SV_OPTION_PLATFORM, "{\"clusters\": [{\"procs\": 1, \"frequencies\": [0]}]}",
		  "above 0" },
		{ SV_OPTION_PLATFORM,
		  "{\"clock_domains\": [{\"id\": 0}, {\"id\": 0}], \"processors\": []}",
		  "clock_domains[1].id" },
		{ SV_OPTION_PLATFORM,
		  "{\"clock_domains\": [], \"processors\": [{\"clock_domain\": 0}]}",
		  "processors[0].clock_domain" },
	};

	options = sv_options_new(&error);
	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		assert_false(
			sv_options_set(options, cases[i].option, FILE_OF(cases[i].text), &error));
		assert_contains(error.text, cases[i].message);
	}
}

TEST(a_scenario_finds_the_very_misses_that_the_simulator_reported)
{
	trace = load_file(sample_path("biglittle.json").text, NULL);

	struct sv_text reported = { 0 };

	sv_text_add(&reported, sketch_jobs(trace));
	end(NULL);
	options = OPTIONS("scenario", sample_path("biglittle.scenario.json").text, "platform",
			  sample_path("biglittle.platform.json").text);
	trace = load_file(sample_path("biglittle.json").text, options);
	assert_string_equal(sketch_jobs(trace), sv_text_string(&reported));
	for (size_t i = 0; i < trace->run.metrics->tasks.count; i++) {
		const struct sv_task_metrics *task = sv_metrics_task(trace->run.metrics, i);

		assert_equal(task->min_slack_ns<0, task->deadline_misses> 0);
	}
	sv_text_free(&reported);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(rules_override_the_scenario_and_both_override_the_period,
					  end),
		cmocka_unit_test_teardown(an_id_overrides_a_name, end),
		cmocka_unit_test_teardown(a_scenario_time_is_exact, end),
		cmocka_unit_test_teardown(a_deadline_of_the_trace_stands_with_a_warning, end),
		cmocka_unit_test_teardown(what_matches_nothing_is_an_error, end),
		cmocka_unit_test_teardown(a_selection_narrows_the_figures, end),
		cmocka_unit_test_teardown(a_platform_adds_unused_processors_and_the_top_frequency,
					  end),
		cmocka_unit_test_teardown(clusters_count_from_zero_unless_the_trace_counts_from_one,
					  end),
		cmocka_unit_test_teardown(a_clock_domain_is_numbered_by_its_position, end),
		cmocka_unit_test_teardown(a_scenario_with_another_period_is_refused, end),
		cmocka_unit_test_teardown(a_scenario_with_other_arrivals_is_refused, end),
		cmocka_unit_test_teardown(a_utilization_gives_the_wcet, end),
		cmocka_unit_test_teardown(a_deadline_far_longer_than_the_trace_proves_nothing, end),
		cmocka_unit_test_teardown(a_scenarios_deadline_longer_than_the_trace_proves_nothing,
					  end),
		cmocka_unit_test_teardown(another_machines_platform_is_refused, end),
		cmocka_unit_test_teardown(a_bad_companion_file_is_told_where, end),
		cmocka_unit_test_teardown(
			a_scenario_finds_the_very_misses_that_the_simulator_reported, end),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
