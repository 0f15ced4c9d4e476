/* How a schedsim trace may be written down, and how it may be broken. */
#include "tests/support/sketch.h"
#include "tests/support/unit.h"

#include "analysis/metrics/metrics.h"
#include "formats/schedsim/entries.h"

#include <math.h>
#include <stdlib.h>

#define ARRIVE "{\"time\": 1, \"type\": \"job_arrival\", \"tid\": 3}"
#define RUN "{\"time\": 1, \"type\": \"task_scheduled\", \"tid\": 3, \"cpu\": 0}"
#define FINISH "{\"time\": 2.5, \"type\": \"job_finished\", \"tid\": 3}"

static void check_refused(const char *text, enum sv_error_code code, const char *message)
{
	struct sv_error error;

	assert_null(try_load_bytes(text, strlen(text), NULL, &error));
	assert_contains(error.text, message);
	assert_equal(error.code, code);
}

TEST(every_spelling_reads_the_same)
{
	static const char *const texts[] = {
		"[" ARRIVE "," RUN "," FINISH "]",
		"\xef\xbb\xbf[\r\n" ARRIVE ",\r\n" RUN ",\r\n" FINISH ",\r\n]\r\n",
		ARRIVE "\n" RUN "\n" FINISH,
		"\xef\xbb\xbf" ARRIVE "\r\n\r\n" RUN "\r\n" FINISH "\r\n",
		"[" FINISH "," ARRIVE "," RUN "]",
		"[root@board ~]# cat run.json\n[" ARRIVE "," RUN "," FINISH "][root@board ~]# ",
		"$ simulate\n" ARRIVE "\n" RUN "\n" FINISH "\nConnection to board closed.\n",
		"[{\"tid\": \"3\", \"type\": \"job_arrival\", \"time\": \"1.0\"}," RUN "," FINISH
		"]",
		"[" ARRIVE "," RUN ", {\"time\": 25e-1, \"type\": \"job_finished\", \"tid\": 3.0}]",
		"[" ARRIVE "," RUN
		", {\"t\\u0069me\": 2.5, \"type\": \"job\\u005ffinished\", \"tid\": 3}]",
		"[" ARRIVE "," RUN ", {\"time\": 9, \"time\": 2.5, \"type\": \"job_finished\","
		" \"tid\": 3, \"load\": NaN, \"more\": {\"time\": 7, \"tid\": [4]}}]",
	};

	for (size_t i = 0; i < SV_COUNT(texts); i++) {
		struct sv_trace *trace = load_text(texts[i], NULL);

		assert_string_equal(sketch_jobs(trace), "T3#1 1..2.5 finished ran 1.5");
		assert_true(trace->run.metrics->totals.complete);
		assert_equal(trace->run.metrics->totals.records, 3);
		sv_trace_free(trace);
	}
}

TEST(times_may_be_in_another_unit)
{
	struct sv_options *options = OPTIONS("time-unit", "ms");
	struct sv_trace *trace = load_text(
		sketch("1000 job_arrival tid=1 deadline=1500; 2000 job_finished tid=1"), options);

	assert_string_equal(sketch_jobs(trace), "T1#1 1..2 finished missed");
	sv_trace_free(trace);
	sv_options_free(options);
}

static void check_cut(const char *text, size_t cut, bool is_array)
{
	struct sv_error error;
	struct sv_trace *trace = try_load_bytes(text, cut, NULL, &error);
	int64_t opened = 0, closed = 0;

	for (size_t i = 0; i < cut; i++) {
		opened += text[i] == '{';
		closed += text[i] == '}';
	}
	if (!trace)
		FAIL("cut at %zu: %s", cut, error.text);

	const bool whole = is_array ? memchr(text, ']', cut) != NULL : opened == closed;
	const struct sv_error *warning = sv_metrics_warning(trace->run.metrics, 0);

	assert_equal(trace->run.metrics->totals.records, closed);
	assert_equal(trace->run.metrics->totals.complete, whole);
	assert_equal(sv_metrics_prove_no_miss(trace->run.metrics), whole);
	assert_equal(warning ? warning->code : SV_OK, whole ? SV_OK : SV_ERROR_PARTIAL);
	sv_trace_free(trace);
}

TEST(a_cut_at_any_offset_keeps_the_whole_records)
{
	static const char lines[] = ARRIVE "\n" RUN "\n" FINISH "\n";
	const char *array = sketch("8.7e-05 job_arrival tid=3; 1 note a=null b=-1E+2 c=\"\\\\\";"
				   "2 job_finished tid=3");

	for (size_t cut = 1; cut <= strlen(array); cut++)
		check_cut(array, cut, true);
	for (size_t cut = strlen("{\"time\":"); cut <= strlen(lines); cut++)
		check_cut(lines, cut, false);
}

TEST(a_cut_that_a_newline_or_a_message_follows_is_still_a_cut)
{
	const char *array = sketch("0 resched; 8.7e-05 note a=null b=-1.5 c=\"x\" d=-Infinity");

	for (size_t cut = 1; array[cut - 1] != ']'; cut++) {
		struct sv_text text = { 0 };

		sv_text_format(&text, "%.*s\r\n", (int)cut, array);
		check_cut(sv_text_string(&text), cut + 2, true);
		sv_text_add(&text, "Connection closed.\r\n");
		if (memchr(array, '}', cut))
			check_cut(sv_text_string(&text), text.bytes.count, true);
		sv_text_free(&text);
	}
}

TEST(a_damaged_record_is_skipped_counted_and_placed)
{
	static const char *const cases[][2] = {
		{ "7", "is not an object" },
		{ "{\"type\": \"resched\"}", "\"time\"" },
		{ "{\"time\": NaN, \"type\": \"resched\"}", "\"time\"" },
		{ "{\"time\": 1e30, \"type\": \"resched\"}", "\"time\"" },
		{ "{\"time\": 1, \"type\": 4}", "\"type\"" },
		{ "{\"time\": 1, \"type\": \"\"}", "\"type\"" },
		{ "{\"time\": 1, \"type\": \"job_finished\"}", "\"tid\"" },
		{ "{\"time\": 1, \"type\": \"job_arrival\", \"tid\": 1.5}", "\"tid\"" },
		{ "{\"time\": 1, \"type\": \"job_start\", \"tid\": 3, \"cpu\": null}", "\"cpu\"" },
		{ "{\"time\": 1, \"type\": \"energy\", \"proc\": 0, \"energy_mj\": -1}",
		  "\"energy_mj\"" },
		{ "{\"time\": 1, \"type\": \"frequency_update\"}", "\"frequency\"" },
		{ "{\"time\": 1, \"type\": \"processor_active\", \"proc\": 0}", "\"duration\"" },
	};

	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		struct sv_text text = { 0 };

		sv_text_format(&text, "[" ARRIVE ",\n%s,\n" FINISH "]", cases[i][0]);

		struct sv_trace *trace = load_text(sv_text_string(&text), NULL);
		const struct sv_metrics *metrics = trace->run.metrics;

		assert_string_equal(sketch_jobs(trace), "T3#1 1..2.5 finished");
		assert_equal(metrics->totals.skipped_records, 1);
		assert_false(metrics->totals.complete);
		assert_contains(sv_metrics_warning(metrics, 0)->text, "trace: line 2: skipped 1");
		assert_contains(sv_metrics_warning(metrics, 0)->text, cases[i][1]);
		sv_trace_free(trace);
		sv_text_free(&text);
	}
}

TEST(faults_are_counted_once_across_a_restart)
{
	struct sv_trace *trace = load_text("[" FINISH ",\n{},\n" ARRIVE ",\n{\"ti", NULL);

	assert_equal(trace->run.metrics->totals.records, 3);
	assert_equal(trace->run.metrics->totals.skipped_records, 1);
	assert_contains(sv_metrics_warning(trace->run.metrics, 0)->text, "line 4: cut short");
	assert_contains(sv_metrics_warning(trace->run.metrics, 1)->text, "line 2: skipped 1");
	sv_trace_free(trace);
}

TEST(a_list_of_no_records_is_a_trace)
{
	struct sv_trace *trace = load_text(" [ ]\n", NULL);

	assert_true(trace->run.metrics->totals.complete);
	assert_equal(trace->run.metrics->totals.duration_ns, 0);
	sv_trace_free(trace);
}

TEST(what_is_no_trace_is_told_for_what_it_is)
{
	check_refused("", SV_ERROR_INPUT, "trace: the file is empty");
	check_refused(" \r\n", SV_ERROR_INPUT, "the file is empty");
	check_refused("\xff\xfe[", SV_ERROR_INPUT, "UTF-16");
	check_refused("time,type\n", SV_ERROR_FOREIGN, "starts with 'time,type'");
	check_refused("Our tasks:\n{\"tasks\": []}\n", SV_ERROR_FOREIGN, "not a trace");
	check_refused("[1, 2, 3]", SV_ERROR_FOREIGN, "not a trace");
	check_refused("[{\"ts\": 1}]", SV_ERROR_FOREIGN, "not a schedsim trace");
	check_refused("{\"tasks\": []}", SV_ERROR_COMPANION, "--scenario");
	check_refused("{\"clusters\": []}", SV_ERROR_COMPANION, "--platform");
	check_refused("{\"clock_domains\": [", SV_ERROR_COMPANION, "--platform");
	check_refused("[" ARRIVE ",\n{\"time\" 2},\n" FINISH "]", SV_ERROR_INPUT,
		      "trace: line 2: broken JSON: expected ':', but found '2},'");
	check_refused(ARRIVE "\nwarning\n" FINISH, SV_ERROR_INPUT, "trace: line 2: broken JSON");
}

TEST(more_processors_or_types_than_the_limit_are_refused)
{
	for (int types = 0; types <= 1; types++) {
		struct sv_text text = { 0 };

		for (int i = 0; i <= (types ? SV_TYPE_LIMIT : SV_PROCESSOR_LIMIT); i++)
			sv_text_format(&text,
				       types ? "{\"time\":0,\"type\":\"%d\"}\n"
					     : "{\"time\":0,\"type\":\"proc_idled\",\"cpu\":%d}\n",
				       i);
		check_refused(sv_text_string(&text), SV_ERROR_INPUT,
			      types ? "line 65001: more record types"
				    : "line 65001: more processors");
		sv_text_free(&text);
	}
}

TEST(records_are_found_by_time_and_keep_their_fields)
{
	struct sv_text text = { 0 };
	struct sv_record record = { 0 };
	struct sv_field field;
	struct sv_error error;
	size_t index;

	/* Three at each of the times 99 down to 0. */
	for (int i = 299; i >= 0; i--)
		sv_text_format(&text, "{\"time\": %de-9, \"type\": \"x\", \"n\": [%d,NaN]}\n",
			       i / 3, i);

	struct sv_trace *trace = load_text(sv_text_string(&text), NULL);

	for (int64_t time_ns = -1; time_ns <= 101; time_ns++) {
		assert_true(sv_log_seek(&trace->store.log, time_ns, &index, &error));
		assert_equal(index, 3 * sv_clamp(time_ns, 0, 100));
	}
	assert_true(sv_log_read(&trace->store.log, 3, &record, &error));
	assert_true(sv_record_field(&record, "n", &field));
	assert_string_equal(field.text, "[5, null]");
	sv_record_release(&record);
	sv_trace_free(trace);
	sv_text_free(&text);
}

TEST(a_mangled_sample_is_refused_or_gives_sound_jobs)
{
	struct sv_text sample = read_file(sample_path("stopped.json").text);
	struct random random = { 1 };
	int loaded = 0;

	/* Digits are changed for good, so that times, ids and their order drift ever further. */
	for (int i = 0; i < 1500; i++) {
		char *const at = &sample.bytes.items[random_below(&random, sample.bytes.count)];
		const char before = *at;
		const bool digit = before >= '0' && before <= '9';
		struct sv_error error;

		*at = (char)(digit ? random_between(&random, '0', '9')
				   : random_between(&random, 0, 127));

		struct sv_trace *trace =
			try_load_bytes(sample.bytes.items, sample.bytes.count, NULL, &error);

		if (!trace)
			assert_contains(error.text, "trace: ");
		for (size_t task = 0; trace && task < trace->store.tasks.count; task++)
			for (size_t job = 0; job < trace->store.tasks.items[task].jobs.count; job++)
				assert_true(sv_job_waiting_ns(SV_COPIED(sv_stored_job(
						    &trace->store.tasks.items[task], job))) >= 0);
		if (!trace || !digit)
			*at = before;
		loaded += trace != NULL;
		sv_trace_free(trace);
	}
	assert_true(loaded > 500);
	sv_text_free(&sample);
}

static struct sv_schedsim_entries *entries_of(struct sv_input *input, const struct sv_text *text,
					      struct sv_warning_list *warnings)
{
	struct sv_schedsim_entries *entries = calloc(1, sizeof(*entries));
	struct sv_error error;

	REQUIRE(entries &&
		sv_input_open_memory(input, "trace", text->bytes.items, text->bytes.count, &error));
	entries->list.input = input;
	entries->warnings = warnings;
	entries->decoder.style.tick = sv_tick_of(SV_UNIT_S);
	return entries;
}

static void check_same_entry(const struct sv_schedsim_entry *a, const struct sv_schedsim_entry *b)
{
	assert_memory_equal(a, b, offsetof(struct sv_schedsim_entry, real_value));
	assert_true(a->real_value == b->real_value ||
		    (isnan(a->real_value) && isnan(b->real_value)));
	assert_equal(a->type, b->type);
	assert_equal(a->kind, b->kind);
}

static void check_phrases_against_scanner(const struct sv_text *text)
{
	struct sv_input inputs[2];
	struct sv_warning_list warnings = { 0 };
	struct sv_schedsim_entries *quick = entries_of(&inputs[0], text, &warnings),
				   *slow = entries_of(&inputs[1], text, &warnings);
	struct sv_schedsim_entry room, entry;
	const struct sv_schedsim_entry *read;
	struct sv_error errors[2] = { 0 };
	enum sv_step step;

	while ((step = sv_schedsim_read(quick, &room, &read, &errors[0])) == SV_STEP_MORE) {
		assert_equal(sv_schedsim_next(slow, &entry, &errors[1]), SV_STEP_MORE);
		check_same_entry(read, &entry);
	}
	assert_equal(sv_schedsim_next(slow, &entry, &errors[1]), step);
	assert_string_equal(errors[0].text, errors[1].text);
	assert_equal(quick->damaged, slow->damaged);
	assert_equal(quick->usable, slow->usable);
	assert_true(quick->usable < 100 || quick->decoder.style.phrases.count > 5);
	sv_schedsim_entries_free(quick);
	sv_schedsim_entries_free(slow);
	free(quick);
	free(slow);
	sv_warnings_free(&warnings);
	sv_input_close(&inputs[0]);
	sv_input_close(&inputs[1]);
}

TEST(records_of_known_phrases_read_as_the_scanner_reads_them)
{
	static const char bytes[] = "0123456789.e-xt\" ";
	struct random random = { 2 };

	for (int round = 0; round < 150; round++) {
		struct sv_text text = read_file(sample_path("biglittle.json").text);

		for (int change = 0; change < round % 4; change++) {
			const size_t at = random_below(&random, text.bytes.count);

			text.bytes.items[at] = bytes[random_below(&random, sizeof(bytes) - 1)];
		}
		check_phrases_against_scanner(&text);
		sv_text_free(&text);
	}
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_spelling_reads_the_same),
		cmocka_unit_test(times_may_be_in_another_unit),
		cmocka_unit_test(a_cut_at_any_offset_keeps_the_whole_records),
		cmocka_unit_test(a_cut_that_a_newline_or_a_message_follows_is_still_a_cut),
		cmocka_unit_test(a_damaged_record_is_skipped_counted_and_placed),
		cmocka_unit_test(faults_are_counted_once_across_a_restart),
		cmocka_unit_test(a_list_of_no_records_is_a_trace),
		cmocka_unit_test(what_is_no_trace_is_told_for_what_it_is),
		cmocka_unit_test(more_processors_or_types_than_the_limit_are_refused),
		cmocka_unit_test(records_are_found_by_time_and_keep_their_fields),
		cmocka_unit_test(a_mangled_sample_is_refused_or_gives_sound_jobs),
		cmocka_unit_test(records_of_known_phrases_read_as_the_scanner_reads_them),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
