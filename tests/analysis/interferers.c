/* Who held the processors, however the waits are found, is what a walk over every slice gives. */
#include "analysis/explain/interferers.h"
#include "analysis/causes/throttling.h"
#include "analysis/explain/long_waits.h"
#include "load/trace.h"
#include "output/explanations.h"
#include "output/tables.h"
#include "tables/tables.h"
#include "tests/support/simulator.h"
#include "tests/support/unit.h"

#include <inttypes.h>
#include <stdlib.h>

static void add_by_walking(const struct sv_run *run, struct sv_wait_piece piece, uint32_t cpu,
			   struct sv_interferer *by_task)
{
	const struct sv_lane *lane = &sv_run_cpu(run, cpu)->lane;

	for (size_t i = sv_lane_seek(lane, piece.range.from_ns);
	     i < sv_lane_started_before(lane, piece.range.to_ns); i++) {
		const struct sv_lane_slice slice = sv_lane_slice(lane, i);
		const int64_t deadline_ns = sv_server_deadline_at(
			run, slice.who, sv_max(slice.start_ns, piece.range.from_ns));
		struct sv_interferer *sum = &by_task[slice.who];

		if (!sum->held_ns || deadline_ns < sum->server_deadline_ns)
			sum->server_deadline_ns = deadline_ns;
		sum->held_ns += sv_range_overlap(piece.range, slice.start_ns, slice.stop_ns);
	}
}

static void check_against_a_walk(const struct sv_run *run, const struct sv_interferers *found)
{
	struct sv_interferer *by_task = calloc(run->registry.tasks.count, sizeof(*by_task));
	size_t count = 0;

	REQUIRE(by_task);
	for (size_t i = 0; i < found->pieces.list.count; i++)
		for (uint32_t cpu = 0; cpu < run->registry.processors.count; cpu++)
			if (sv_affinity_has_cpu(run, found->pieces.list.items[i].affinity, cpu))
				add_by_walking(run, found->pieces.list.items[i], cpu, by_task);
	for (size_t task = 0; task < run->registry.tasks.count; task++)
		count += by_task[task].held_ns > 0;
	assert_equal(found->count, count);
	for (size_t i = 0; i < found->list.count; i++) {
		const struct sv_interferer *own = &found->list.items[i];
		uint32_t longest = 0;

		for (uint32_t task = 1; task < run->registry.tasks.count; task++)
			longest = by_task[task].held_ns > by_task[longest].held_ns ? task : longest;
		assert_equal(own->task, longest);
		assert_equal(own->held_ns, by_task[longest].held_ns);
		assert_equal(own->server_deadline_ns, by_task[longest].server_deadline_ns);
		by_task[longest].held_ns = 0;
	}
	free(by_task);
}

static struct sv_trace *load_overload(struct sv_options *options)
{
	char *text = simulate_text(&(struct simulation){ .seed = 5,
							 .processors = 4,
							 .clusters = 2,
							 .tasks = 120,
							 .load = 1.6,
							 .overruns = 0.3,
							 .bytes = 3000000 },
				   NULL);
	struct sv_trace *trace = load_text(text, options);

	free(text);
	return trace;
}

TEST(waits_in_any_order_have_the_holders_of_a_walk)
{
	struct sv_options *options = OPTIONS("deadline", "*=1us");
	struct sv_trace *trace = load_overload(options);
	struct sv_run *run = &trace->run;
	const struct sv_misses *misses = sv_run_misses(run);
	struct sv_interferers found = { 0 };
	struct sv_long_waits long_waits = { 0 };

	REQUIRE(misses);
	assert_true(sv_find_long_waits(run, misses->list.items, misses->list.count, &long_waits));
	assert_true(long_waits.list.count > 100);
	for (size_t i = 0; i < misses->list.count; i++) {
		const struct sv_job *job =
			sv_job_of_miss(run, &misses->list.items[i], SV_LOCAL(sv_job));
		const struct sv_interferer_request request = { i % 2 ? SIZE_MAX : 0,
							       sv_long_wait_of(&long_waits, i) };

		if (!job)
			continue;
		assert_true(sv_find_interferers(run, job, request, &found));
		assert_equal(found.list.count, i % 2 || found.count < SV_NAMED_HOLDERS
						       ? found.count
						       : SV_NAMED_HOLDERS);
		check_against_a_walk(run, &found);
	}
	sv_long_waits_free(&long_waits);
	sv_interferers_free(&found);
	sv_trace_free(trace);
	sv_options_free(options);
}

/* Free the result. */
static char *report_of(struct sv_run *run, const struct sv_job *job, enum sv_form form)
{
	struct sv_error error;
	char *report;
	size_t length;
	FILE *out = open_memstream(&report, &length);

	assert_true(sv_write_explanations(run, job, form, out, &error));
	assert_equal(fclose(out), 0);
	return report;
}

/* All are released at once, and task 0 then runs before each of the others. */
static struct sv_trace *load_crowd(int tasks, int turns, struct sv_options *options)
{
	struct sv_text text = { 0 };
	int64_t us = 0;

	for (int task = 1; task <= tasks; task++)
		sv_text_format(&text, "{\"time\":0,\"type\":\"job_arrival\",\"tid\":%d}\n", task);
	for (int task = 1; task <= tasks; task++) {
		for (int turn = 0; turn <= turns; turn++)
			sv_text_format(&text,
				       "{\"time\":%" PRId64
				       "e-6,\"type\":\"task_scheduled\",\"tid\":%d,\"cpu\":0}\n",
				       us++, turn < turns ? 0 : task);
		sv_text_format(&text,
			       "{\"time\":%" PRId64 "e-6,\"type\":\"job_finished\",\"tid\":%d}\n",
			       us, task);
	}

	struct sv_trace *trace = load_text(sv_text_string(&text), options);

	sv_text_free(&text);
	return trace;
}

static const char *text_from(const char *text, const char *start)
{
	static char part[600];

	assert_contains(text, start);
	snprintf(part, sizeof(part), "%s", strstr(text, start));
	return part;
}

TEST(each_of_very_many_misses_has_its_holders_named)
{
	struct sv_options *options = OPTIONS("deadline", "*=1us");
	struct sv_trace *trace = load_crowd(600, 39, options);
	char *report = report_of(&trace->run, NULL, SV_FORM_TEXT);

	assert_contains(text_from(report, "\nT600 job 1 "), "held by T0 for 23.4 ms");
	assert_contains(text_from(report, "\nT100 job 1 "), "held by T0 for 3.9 ms");
	assert_contains(text_from(report, "\nT100 job 1 "), "96 more");
	assert_contains(text_from(report, "\nT2 job 1 "), "T0 for 78 us, T1");
	free(report);
	sv_trace_free(trace);
	sv_options_free(options);
}

static int count_of(const char *part, const char *text)
{
	int count = 0;

	for (; *text; text++)
		count += *text == *part && strncmp(text, part, strlen(part)) == 0;
	return count;
}

TEST(over_a_thousand_holders_are_listed_only_for_one_job)
{
	struct sv_options *options = OPTIONS("deadline", "*=1999us");
	struct sv_trace *trace = load_crowd(1002, 1, options);
	struct sv_run *run = &trace->run;
	struct sv_error error;
	char *all = report_of(run, NULL, SV_FORM_JSON),
	     *one = report_of(run, sv_run_job_named(run, "1002:1", &error, SV_LOCAL(sv_job)),
			      SV_FORM_JSON);

	assert_equal(count_of("\"holders\": null", all), 2);
	assert_equal(count_of("\"held\":", all), 1000);
	assert_contains(all, "and 998 more");
	assert_equal(count_of("\"held\":", one), 1002);
	free(all);
	free(one);
	sv_trace_free(trace);
	sv_options_free(options);
}

TEST(rows_made_on_several_threads_are_those_of_the_table)
{
	struct sv_options *options = OPTIONS("deadline", "*=1980us");
	struct sv_trace *trace = load_crowd(4200, 1, options);
	char *report = report_of(&trace->run, NULL, SV_FORM_CSV), *table;
	struct sv_error error;
	size_t length;
	FILE *out = open_memstream(&table, &length);

	assert_true(sv_run_misses(&trace->run)->list.count > 2048);
	assert_true(sv_write_table(sv_cursor_on(&sv_explanations_table, &trace->run), SV_FORM_CSV,
				   out, &error));
	assert_equal(fclose(out), 0);
	assert_true(strcmp(report, table) == 0);
	free(report);
	free(table);
	sv_trace_free(trace);
	sv_options_free(options);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(waits_in_any_order_have_the_holders_of_a_walk),
		cmocka_unit_test(rows_made_on_several_threads_are_those_of_the_table),
		cmocka_unit_test(each_of_very_many_misses_has_its_holders_named),
		cmocka_unit_test(over_a_thousand_holders_are_listed_only_for_one_job),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
