/* The public interface. Every call into the library here is declared in <schedview.h>. */
#include "tests/support/script.h"
#include "tests/support/unit.h"

#include <math.h>
#include <pthread.h>
#include <schedview.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>

static struct sv_error error;

static const char four_records[] =
	"[{\"time\": 0.5, \"type\": \"a\", \"n\": 7, \"x\": 1.25e-3, \"s\": \"q\\\"\\u00e9\", \"o\": [1]},\n"
	"{\"time\": 0.25, \"type\": \"b\"},\n{\"time\": 1, \"type\": \"a\"},\n{\"time\": 2, \"type\": \"c\"}]";

static struct sv_reader *open_text(const char *text)
{
	struct sv_reader *reader =
		sv_reader_open(scratch_file("trace.json", text).text, NULL, &error);

	if (!reader)
		FAIL("%s", error.text);
	return reader;
}

TEST(records_come_in_file_order_with_their_fields)
{
	struct sv_reader *reader = open_text(four_records);
	const struct sv_record *record = sv_reader_next(reader, &error);
	struct sv_field field;
	int64_t integer;
	double real;

	assert_equal(sv_record_time(record), MS(500));
	assert_string_equal(sv_record_type(record), "a");
	assert_equal(sv_record_field_count(record), 4);
	assert_true(sv_record_integer(record, "n", &integer));
	assert_equal(integer, 7);
	assert_true(sv_record_real(record, "x", &real));
	assert_true(real == 1.25e-3);
	assert_true(sv_record_seconds(record, "x", &integer));
	assert_equal(integer, MS(1.25));
	assert_false(sv_record_integer(record, "x", &integer));
	assert_false(sv_record_real(record, "s", &real));
	assert_false(sv_record_field(record, "absent", &field));
	assert_true(sv_record_field(record, "s", &field));
	assert_equal(field.kind, SV_FIELD_STRING);
	assert_string_equal(field.text, "q\"\xc3\xa9");
	assert_true(sv_record_field_at(record, 3, &field));
	assert_equal(field.kind, SV_FIELD_JSON);
	assert_string_equal(field.name, "o");
	assert_string_equal(field.text, "[1]");
	assert_false(sv_record_field_at(record, 4, &field));
	assert_equal(sv_record_time(sv_reader_next(reader, &error)), MS(250));
	assert_non_null(sv_reader_next(reader, &error));
	assert_non_null(sv_reader_next(reader, &error));
	for (int again = 0; again < 2; again++) {
		assert_null(sv_reader_next(reader, &error));
		assert_equal(error.code, SV_OK);
	}
	assert_true(sv_reader_complete(reader, &error));
	sv_reader_free(reader);
}

TEST(errors_have_a_place_and_a_cause)
{
	assert_null(sv_reader_open(scratch_path("absent").text, NULL, &error));
	assert_equal(error.code, SV_ERROR_SYSTEM);
	assert_contains(error.text, "/absent: ");
	assert_null(sv_metrics_of_file(scratch_file("notes", "hello\n").text, NULL, &error));
	assert_equal(error.code, SV_ERROR_FOREIGN);
	assert_null(sv_trace_load(sample_path("backlog.scenario.json").text, NULL, &error));
	assert_equal(error.code, SV_ERROR_COMPANION);

	struct sv_reader *reader = open_text(
		"[{\"time\": 0, \"type\": \"a\"},\n{\"time\" 1},\n{\"time\": 2, \"type\": \"a\"}]");

	assert_non_null(sv_reader_next(reader, &error));
	for (int again = 0; again < 2; again++) {
		assert_null(sv_reader_next(reader, &error));
		assert_equal(error.code, SV_ERROR_INPUT);
		assert_equal(error.line, 2);
		assert_contains(error.text, "trace.json: line 2: ");
	}
	assert_false(sv_reader_complete(reader, &error));
	sv_reader_free(reader);
}

/* Each callback adds a letter to the string that is its context. */
static void note(char *calls, char letter)
{
	calls[strlen(calls)] = letter;
}

static void on_begin(void *calls)
{
	note(calls, '<');
}

static void on_end(void *calls)
{
	note(calls, '>');
}

static bool on_any(const struct sv_record *record, void *calls)
{
	note(calls, *sv_record_type(record));
	return true;
}

static bool on_a(const struct sv_record *record, void *calls)
{
	note(calls, 'A');
	return sv_record_time(record) < MS(1000);
}

static void check_calls(const char *text, struct sv_analyser analyser, bool ok,
			const char *expected)
{
	struct sv_reader *reader = open_text(text);
	char calls[16] = "";

	assert_equal(sv_analyse(reader, &analyser, calls, &error), ok);
	assert_string_equal(calls, expected);
	sv_reader_free(reader);
}

TEST(an_analyser_is_called_by_type_and_can_stop)
{
	const struct sv_type_handler handlers[] = { { "a", on_a }, { NULL, NULL } };
	const struct sv_analyser plain = { on_begin, NULL, on_any, on_end };

	check_calls(four_records, plain, true, "<abac>");
	check_calls(four_records, (struct sv_analyser){ on_begin, handlers, on_any, on_end }, true,
		    "<AbA>");
	check_calls(four_records, (struct sv_analyser){ .handlers = handlers }, true, "AA");
	check_calls("[{\"time\": 0, \"type\": \"a\"}, oops, {}]", plain, false, "<a");
}

/* Jobs of task 3 on processor 0, released each 10 ms. Job n, from 1, waits 1 ms and runs n ms. */
static bool emit_jobs(struct sv_writer *writer, int64_t jobs, struct sv_error *failure)
{
	static const char *const types[] = { "job_arrival", "task_scheduled", "job_finished" };
	struct sv_record *record = sv_record_new(failure);
	bool ok = record != NULL;

	for (int64_t job = 0; job < jobs && ok; job++) {
		const int64_t times_ms[] = { 10 * job, 10 * job + 1, 10 * job + 2 + job % 8 };

		for (size_t i = 0; i < 3 && ok; i++) {
			sv_record_start(record, times_ms[i] * MS(1), types[i]);
			sv_record_add_integer(record, "tid", 3);
			sv_record_add_integer(record, "cpu", 0);
			if (i == 0)
				sv_record_add_seconds(record, "deadline",
						      (times_ms[0] + 3) * MS(1));
			ok = sv_writer_emit(writer, record, failure);
		}
	}
	sv_record_free(record);
	return ok;
}

TEST(a_null_writer_counts_and_keeps_nothing)
{
	struct sv_writer *writer = sv_writer_new_null(&error);

	assert_true(emit_jobs(writer, 2, &error));
	assert_equal(sv_writer_count(writer), 6);
	assert_null(sv_writer_record(writer, 0, &error));
	assert_false(sv_writer_clear(writer, &error));
	assert_null(sv_metrics_of_writer(writer, NULL, &error));
	assert_equal(error.code, SV_ERROR_ARGUMENT);
	assert_true(sv_writer_finish(writer, &error));
	assert_false(emit_jobs(writer, 1, &error));
	sv_writer_free(writer);
}

TEST(a_memory_writer_keeps_records_until_cleared)
{
	struct sv_writer *writer = sv_writer_new_memory(&error);

	assert_true(emit_jobs(writer, 2, &error));
	assert_equal(sv_record_time(sv_writer_record(writer, 5, &error)), MS(13));
	assert_string_equal(sv_record_type(sv_writer_record(writer, 0, &error)), "job_arrival");
	assert_null(sv_writer_record(writer, 6, &error));
	assert_string_equal(error.text, "there is no record 6: the writer holds 6");
	/* Its own record is the one that growing would move. */
	for (int copies = 0; copies < 40; copies++)
		assert_true(sv_writer_emit(writer, sv_writer_record(writer, 5, &error), &error));
	assert_equal(sv_record_time(sv_writer_record(writer, 45, &error)), MS(13));
	assert_true(sv_writer_clear(writer, &error));
	assert_equal(sv_writer_count(writer), 0);

	struct sv_metrics *metrics = sv_metrics_of_writer(writer, NULL, &error);

	assert_equal(sv_metrics_totals(metrics)->records, 0);
	assert_null(sv_metrics_task(metrics, 0));
	sv_metrics_free(metrics);
	sv_writer_free(writer);
}

static void check_three_jobs(struct sv_metrics *metrics, bool complete)
{
	if (!metrics)
		FAIL("%s", error.text);

	const struct sv_totals *totals = sv_metrics_totals(metrics);
	const struct sv_task_metrics *task = sv_metrics_task(metrics, 0);

	assert_equal(totals->complete, complete);
	assert_equal(sv_metrics_warning(metrics, 0) == NULL, complete);
	assert_equal(totals->records, 9);
	assert_equal(totals->duration_ns, MS(24));
	assert_equal(totals->deadline_misses, 1);
	assert_true(isnan(totals->total_energy_mj));
	assert_equal(sv_metrics_processor(metrics, 0)->busy_ns, MS(6));
	assert_true(sv_metrics_processor(metrics, 0)->utilization == 0.25);
	assert_null(sv_metrics_processor(metrics, 1));
	assert_equal(task->id, 3);
	assert_equal(task->deadline_ns, MS(3));
	assert_equal(task->deadline_misses, 1);
	assert_equal(task->min_slack_ns, -MS(1));
	assert_equal(task->response.median_ns, MS(3));
	assert_equal(task->waiting.max_ns, MS(1));
	assert_string_equal(sv_metrics_event_count(metrics, 1)->type, "job_finished");
	assert_null(sv_metrics_event_count(metrics, 3));
	sv_metrics_free(metrics);
}

TEST(metrics_leave_a_memory_writer_as_it_was)
{
	struct sv_writer *writer = sv_writer_new_memory(&error);

	assert_true(emit_jobs(writer, 3, &error));
	check_three_jobs(sv_metrics_of_writer(writer, NULL, &error), true);
	assert_equal(sv_writer_count(writer), 9);

	struct sv_metrics *outliving = sv_metrics_of_writer(writer, NULL, &error);

	sv_writer_free(writer);
	check_three_jobs(outliving, true);
}

TEST(a_file_reads_back_whether_or_not_it_was_finished)
{
	const struct path path = scratch_path("written.json");

	for (int finished = 0; finished < 2; finished++) {
		struct sv_writer *writer = sv_writer_new_file(path.text, &error);
		struct sv_metrics *early = sv_metrics_of_file(path.text, NULL, &error);

		REQUIRE(early);
		assert_false(sv_metrics_totals(early)->complete);
		sv_metrics_free(early);
		assert_true(emit_jobs(writer, 3, &error));
		if (finished)
			assert_true(sv_writer_finish(writer, &error));
		sv_writer_free(writer);
		check_three_jobs(sv_metrics_of_file(path.text, NULL, &error), finished);
	}
}

TEST(values_survive_a_file)
{
	const struct path path = scratch_path("values.json");
	const int64_t time_ns = INT64_C(1234567890123456789);
	struct sv_writer *writer = sv_writer_new_file(path.text, &error);
	struct sv_record *record = sv_record_new(&error);
	struct sv_field field;
	int64_t integer;
	double real;

	sv_record_start(record, time_ns, "odd \"type\"\n");
	sv_record_add_integer(record, "most", INT64_MAX);
	sv_record_add_real(record, "third", 1.0 / 3);
	sv_record_add_real(record, "nan", NAN);
	sv_record_add_string(record, "a\\b", "\x1b[0m\t");
	assert_true(sv_writer_emit(writer, record, &error));
	assert_true(sv_writer_finish(writer, &error));

	struct sv_reader *reader = sv_reader_open(path.text, NULL, &error);
	const struct sv_record *read = sv_reader_next(reader, &error);

	assert_equal(sv_record_time(read), time_ns);
	assert_string_equal(sv_record_type(read), "odd \"type\"\n");
	assert_true(sv_record_integer(read, "most", &integer));
	assert_equal(integer, INT64_MAX);
	assert_true(sv_record_real(read, "third", &real));
	assert_true(real == 1.0 / 3);
	assert_false(sv_record_real(read, "nan", &real));
	assert_true(sv_record_field(read, "a\\b", &field));
	assert_string_equal(field.text, "\x1b[0m\t");
	sv_reader_free(reader);
	sv_record_free(record);
	sv_writer_free(writer);
}

TEST(a_record_that_could_not_be_read_back_is_refused)
{
	struct sv_writer *writer = sv_writer_new_memory(&error);
	struct sv_record *record = sv_record_new(&error);

	assert_false(sv_writer_emit(writer, record, &error));
	sv_record_start(record, SV_UNKNOWN, "a");
	assert_false(sv_writer_emit(writer, record, &error));
	sv_record_start(record, 0, "a");
	sv_record_add_integer(record, "time", 1);
	assert_false(sv_writer_emit(writer, record, &error));
	assert_equal(error.code, SV_ERROR_ARGUMENT);
	assert_equal(sv_writer_count(writer), 0);
	sv_record_free(record);
	sv_writer_free(writer);
}

TEST(a_full_disk_is_reported)
{
	struct sv_writer *writer = sv_writer_new_file("/dev/full", &error);

	assert_false(emit_jobs(writer, 1, &error));
	assert_false(sv_writer_finish(writer, &error));
	assert_equal(error.code, SV_ERROR_SYSTEM);
	assert_string_equal(error.text, "/dev/full: cannot write: No space left on device");
	sv_writer_free(writer);
	assert_null(sv_writer_new_file(scratch_path("no/folder").text, &error));
	assert_contains(error.text, "no/folder: cannot write: No such file");
}

TEST(a_built_trace_that_cannot_be_written_leaves_the_earlier_file)
{
	const struct path path = scratch_file("built.json", "earlier");
	struct sv_builder *builder = sv_builder_new(&error);
	struct rlimit before;

	assert_true(sv_builder_begin(builder, (struct sv_thread){ 1, 1 }, 0, "a", NULL, &error));
	signal(SIGXFSZ, SIG_IGN);
	REQUIRE(getrlimit(RLIMIT_FSIZE, &before) == 0);
	REQUIRE(setrlimit(RLIMIT_FSIZE, &(struct rlimit){ 20, before.rlim_max }) == 0);

	const bool written = sv_builder_write(builder, path.text, &error);

	REQUIRE(setrlimit(RLIMIT_FSIZE, &before) == 0);
	assert_false(written);
	assert_contains(error.text, "built.json: cannot write: File too large");

	struct sv_text kept = read_file(path.text);

	assert_string_equal(sv_text_string(&kept), "earlier");
	sv_text_free(&kept);
	sv_builder_free(builder);
}

TEST(statistics_of_a_list)
{
	const int64_t times_ns[] = { 400, 100, 300, 200 };
	struct sv_stats stats;

	assert_true(sv_stats_compute(times_ns, 4, &stats, &error));

	const struct sv_stats expected = { .count = 4,
					   .min_ns = 100,
					   .max_ns = 400,
					   .mean_ns = 250,
					   .median_ns = 250,
					   .stddev_ns = 112,
					   .p95_ns = 385,
					   .p99_ns = 397 };

	assert_memory_equal(&stats, &expected, sizeof(stats));
	assert_false(sv_stats_compute(NULL, 0, &stats, &error));
	assert_equal(error.code, SV_ERROR_ARGUMENT);
}

struct listing {
	char text[256];
	int left; /* visits before the walk is stopped */
};

static bool list_interval(const struct sv_interval *interval, void *context)
{
	struct listing *listing = context;
	const size_t length = strlen(listing->text);

	snprintf(listing->text + length, sizeof(listing->text) - length,
		 "%" PRId64 "-%" PRId64 ":%g/%" PRId64 " ", interval->start_ns / MS(1),
		 interval->stop_ns / MS(1),
		 isnan(interval->frequency_mhz) ? -1 : interval->frequency_mhz,
		 interval->active_cores == SV_UNKNOWN ? -1 : interval->active_cores);
	return --listing->left > 0;
}

static bool list_job(const struct sv_job_info *job, void *context)
{
	struct listing *listing = context;
	const size_t length = strlen(listing->text);

	snprintf(listing->text + length, sizeof(listing->text) - length, "%s:%" PRId64 "%s ",
		 job->name, job->job, job->missed ? "!" : "");
	return --listing->left > 0;
}

static struct listing intervals_of(const struct sv_trace *trace, enum sv_interval_kind kind,
				   int most)
{
	struct listing listing = { "", most };

	sv_trace_walk_intervals(trace, kind, list_interval, &listing);
	return listing;
}

static struct listing jobs_of(const struct sv_trace *trace, int most)
{
	struct listing listing = { "", most };

	sv_trace_walk_jobs(trace, list_job, &listing);
	return listing;
}

TEST(walks_keep_to_the_options_and_can_be_stopped)
{
	const struct path path = scratch_file(
		"walk.json", SCRIPT(IDLE(0, 1), JOB(0, 1, 2), CLOCK(2, 800), JOB(2, 3, 1),
				    SLEEP(4, 1), CLOCK(5, 800), CLOCK(6, 400), JOB(6, 9, 1)));
	struct sv_options *options = sv_options_new(&error);

	assert_true(sv_options_set(options, SV_OPTION_TIME_UNIT, "ms", &error));
	assert_true(sv_options_set(options, SV_OPTION_DEADLINE, "*=2ms", &error));

	struct sv_trace *trace = sv_trace_load(path.text, options, &error);

	assert_string_equal(intervals_of(trace, SV_INTERVALS_FREQUENCY, 9).text,
			    "2-6:800/-1 6-9:400/-1 ");
	assert_string_equal(intervals_of(trace, SV_INTERVALS_CORES, 9).text, "0-4:-1/2 4-9:-1/1 ");
	assert_string_equal(intervals_of(trace, SV_INTERVALS_CONFIG, 3).text,
			    "0-2:-1/2 2-4:800/2 4-6:800/1 ");
	assert_string_equal(jobs_of(trace, 9).text, "T1:1 T1:2! T2:1 ");
	assert_string_equal(jobs_of(trace, 1).text, "T1:1 ");
	assert_equal(sv_metrics_totals(sv_trace_metrics(trace))->deadline_misses, 1);
	assert_null(sv_explanation_of_job(trace, 1, 3, &error));
	assert_string_equal(error.text, "task 1 has no job 3");
	assert_null(sv_explanation_of_job(trace, 7, 1, &error));
	sv_trace_free(trace);

	assert_true(sv_options_set(options, SV_OPTION_FROM, "5ms", &error));
	trace = sv_trace_load(path.text, options, &error);
	assert_string_equal(jobs_of(trace, 9).text, "T1:2! ");
	assert_string_equal(intervals_of(trace, SV_INTERVALS_CORES, 9).text, "5-9:-1/1 ");
	sv_trace_free(trace);
	sv_options_free(options);
}

TEST(a_refused_option_leaves_the_options_as_they_were)
{
	struct sv_options *options = sv_options_new(&error);

	assert_true(sv_options_set(options, SV_OPTION_SCENARIO,
				   sample_path("backlog.scenario.json").text, &error));
	assert_true(sv_options_set(options, SV_OPTION_PLATFORM,
				   sample_path("biglittle.platform.json").text, &error));
	assert_true(sv_options_set(options, SV_OPTION_TIME_UNIT, "ms", &error));
	assert_false(sv_options_set(options, SV_OPTION_TIME_UNIT, "weeks", &error));
	assert_false(sv_options_set(options, SV_OPTION_SCENARIO, "/dev/null", &error));
	assert_false(sv_options_set(options, SV_OPTION_PLATFORM, "/dev/null", &error));
	assert_false(sv_options_set(options, SV_OPTION_CPU, "0,x", &error));
	assert_false(sv_options_set(options, SV_OPTION_FROM, NULL, &error));
	assert_equal(error.code, SV_ERROR_ARGUMENT);

	struct sv_metrics *metrics =
		sv_metrics_of_file(scratch_file("one.json", JOB(0, 21, 1)).text, options, &error);

	assert_equal(sv_metrics_task(metrics, 0)->min_slack_ns, -MS(1));
	assert_non_null(sv_metrics_processor(metrics, 7));
	sv_metrics_free(metrics);
	sv_options_free(options);
}

struct worker {
	pthread_t thread;
	const struct sv_options *options;
	int64_t jobs, jobs_read, misses, waiting_ns;
};

static void *work(void *context)
{
	struct worker *worker = context;
	struct sv_error failure;
	struct sv_writer *writer = sv_writer_new_memory(&failure);
	struct sv_trace *trace =
		sv_trace_load(sample_path("backlog.json").text, worker->options, &failure);

	REQUIRE(writer && trace && emit_jobs(writer, worker->jobs, &failure));

	struct sv_metrics *metrics = sv_metrics_of_writer(writer, NULL, &failure);
	struct sv_explanation *why = sv_explanation_of_job(trace, 1, 1, &failure);

	REQUIRE(metrics && why);
	worker->jobs_read = sv_metrics_totals(metrics)->completed_jobs;
	worker->misses = sv_metrics_totals(sv_trace_metrics(trace))->deadline_misses;
	worker->waiting_ns = why->job.waiting_ns;
	sv_explanation_free(why);
	sv_metrics_free(metrics);
	sv_trace_free(trace);
	sv_writer_free(writer);
	return NULL;
}

TEST(threads_may_share_options)
{
	struct sv_options *options = sv_options_new(&error);
	struct worker workers[8];

	assert_true(sv_options_set(options, SV_OPTION_IMPLICIT_DEADLINES, NULL, &error));
	for (int i = 0; i < 8; i++) {
		workers[i] = (struct worker){ .options = options, .jobs = 200 + i };
		assert_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
	}
	for (int i = 0; i < 8; i++) {
		assert_equal(pthread_join(workers[i].thread, NULL), 0);
		assert_equal(workers[i].jobs_read, 200 + i);
		assert_equal(workers[i].misses, 15);
		assert_equal(workers[i].waiting_ns, MS(8.979));
	}
	sv_options_free(options);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(records_come_in_file_order_with_their_fields),
		cmocka_unit_test(errors_have_a_place_and_a_cause),
		cmocka_unit_test(an_analyser_is_called_by_type_and_can_stop),
		cmocka_unit_test(a_null_writer_counts_and_keeps_nothing),
		cmocka_unit_test(a_memory_writer_keeps_records_until_cleared),
		cmocka_unit_test(metrics_leave_a_memory_writer_as_it_was),
		cmocka_unit_test(a_file_reads_back_whether_or_not_it_was_finished),
		cmocka_unit_test(values_survive_a_file),
		cmocka_unit_test(a_record_that_could_not_be_read_back_is_refused),
		cmocka_unit_test(a_full_disk_is_reported),
		cmocka_unit_test(a_built_trace_that_cannot_be_written_leaves_the_earlier_file),
		cmocka_unit_test(statistics_of_a_list),
		cmocka_unit_test(walks_keep_to_the_options_and_can_be_stopped),
		cmocka_unit_test(a_refused_option_leaves_the_options_as_they_were),
		cmocka_unit_test(threads_may_share_options),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
