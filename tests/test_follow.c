/* A trace that is fed in random pieces, against the same trace read whole. */
#include "tests/support/simulator.h"
#include "tests/support/unit.h"

#include "load/alarm.h"
#include "output/summary.h"
#include "output/tables.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum {
	MOST_FILES = 4,
	PIECES = 24,
	SEEDS = 3,
	MEBIBYTE = 1 << 20,
};

enum way {
	BY_FILE,
	BY_PIPE,
	UNPACKED, /* a file, of what a compressed sample holds */
	WAYS,
};

struct sample {
	const char *files[MOST_FILES];
	enum sv_option option;
	const char *value; /* NULL for no option; with a slash, it is a sample too */
};

#define GEDF(cpu) "litmus/gedf/st-gedf-" #cpu ".bin"

static const struct sample samples[] = {
	{ { "biglittle.json" }, SV_OPTION_IMPLICIT_DEADLINES, "" },
	{ { "backlog.json" }, SV_OPTION_SCENARIO, "./backlog.scenario.json" },
	{ { "stopped.json" }, .value = NULL },
	{ { "dropped.json.gz" }, .value = NULL },
	{ { "dropped.json.gz" }, SV_OPTION_DEADLINE, "*=3ms" },
	{ { "legacy.json.gz" }, .value = NULL },
	{ { GEDF(0), GEDF(1), GEDF(2), GEDF(3) }, .value = NULL },
	/* Only task4 misses, though others look late while a file lags. */
	{ { GEDF(0), GEDF(1), GEDF(2), GEDF(3) }, SV_OPTION_TASK, "task[!4]" },
	{ { "litmus/pfp/st-pfp-0.bin", "litmus/pfp/st-pfp-1.bin" }, .value = NULL },
	{ { "chrome/compile.json.gz" }, SV_OPTION_DEADLINE, "*=1ms" },
	{ { "chrome/control-loop.json" }, SV_OPTION_TIME_UNIT, "ms" },
	{ { "qemu/trace-writes.gz" }, SV_OPTION_TRACE_EVENTS, "qemu/trace-events-all" },
	{ { "linux/inversion.txt.gz" }, .value = NULL },
	{ { "linux/inversion.txt.gz" }, SV_OPTION_SCENARIO, "linux/inversion.scenario.json" },
#ifdef HAVE_LIBTRACECMD
	{ { "linux/inversion.dat" }, .value = NULL },
	{ { "linux/lost.dat.gz" }, .value = NULL },
#endif
};

struct writer {
	struct path path;
	struct sv_text bytes;
	size_t given;
	int fd;
};

struct bench {
	struct writer writers[MOST_FILES];
	size_t count;
	struct sv_follower *follower;
	struct sv_trace *trace;
	struct sv_alarm alarm;
	struct sv_text rows; /* that the alarm gave */
};

static struct sv_text unpack(const char *path)
{
	struct sv_text text = { 0 };
	struct sv_input input;
	struct sv_error error;

	REQUIRE(sv_input_open(&input, path, &error));
	for (; sv_input_fill(&input, &error) == SV_STEP_MORE; input.window.at = input.window.end)
		sv_text_add_bytes(&text, input.window.at, sv_window_left(&input.window));
	sv_input_close(&input);
	return text;
}

static void add_writer(struct bench *bench, const char *path, enum way way)
{
	struct writer *writer = &bench->writers[bench->count++];

	*writer = (struct writer){ .path = scratch_path(basename(path)),
				   .bytes = way == UNPACKED ? unpack(path) : read_file(path) };
	unlink(writer->path.text);
	REQUIRE(way != BY_PIPE || mkfifo(writer->path.text, 0600) == 0);
	writer->fd = open(writer->path.text, O_RDWR | O_CREAT | O_NONBLOCK | O_CLOEXEC, 0600);
	REQUIRE(writer->fd >= 0);
}

static void add_row(struct sv_text *rows, const struct sv_run *run, const struct sv_miss *miss)
{
	struct sv_value values[SV_JOB_COLUMN_COUNT];

	sv_miss_values(run, miss, values);
	for (size_t i = 0; i < SV_COUNT(values); i++) {
		sv_text_add(rows, i ? "," : "<");
		sv_value_add(rows, values[i], SV_FORM_CSV);
	}
	sv_text_add(rows, ">");
}

static bool take_row(const struct sv_run *run, const struct sv_miss *miss, void *rows)
{
	add_row(rows, run, miss);
	return true;
}

static void begin(struct bench *bench, const struct sv_follow_plan *plan)
{
	const char *paths[MOST_FILES];
	struct sv_error error;

	for (size_t i = 0; i < bench->count; i++)
		paths[i] = bench->writers[i].path.text;
	bench->alarm = (struct sv_alarm){ .take = take_row, .context = &bench->rows };
	bench->follower =
		sv_follow_begin(sv_reader_new_files(paths, bench->count, plan->options, &error),
				plan, &bench->trace, &error);
	if (!bench->follower)
		FAIL("%s", error.text);
}

/* It takes no rest between passes, and looks at the trace as the viewer would. */
static void catch_up(struct bench *bench)
{
	struct sv_follower *follower = bench->follower;
	enum sv_step step = SV_STEP_MORE;
	struct sv_error error;

	while (step == SV_STEP_MORE) {
		follower->next_pass_ms = 0;
		step = sv_follow_advance(follower, &bench->trace, &error);
		if (step == SV_STEP_FAILED ||
		    (follower->plan.notes_endings &&
		     !sv_alarm_check(&bench->alarm, follower, bench->trace, false, &error)))
			FAIL("%s", error.text);
	}
	if ((bench->trace->run.store && !sv_trace_preview(bench->trace, &error)) ||
	    !sv_trace_settle(bench->trace, &error))
		FAIL("%s", error.text);
}

static void give(struct bench *bench, struct writer *writer, size_t length)
{
	const size_t end = (size_t)sv_min((int64_t)(writer->given + length),
					  (int64_t)writer->bytes.bytes.count);

	while (writer->given < end) {
		const ssize_t count = write(writer->fd, writer->bytes.bytes.items + writer->given,
					    end - writer->given);

		REQUIRE(count > 0);
		writer->given += (size_t)count;
		catch_up(bench);
	}
}

static void feed_in_pieces(struct bench *bench, uint64_t seed)
{
	struct random random = { seed };

	for (size_t i = 0; i < PIECES * bench->count; i++) {
		struct writer *writer = &bench->writers[random_below(&random, bench->count)];
		const size_t most =
			random_chance(&random, 0.3) ? 9 : 3 * writer->bytes.bytes.count / PIECES;

		give(bench, writer, 1 + random_below(&random, most));
	}
	for (size_t i = 0; i < bench->count; i++)
		give(bench, &bench->writers[i], bench->writers[i].bytes.bytes.count);
}

static void end_input(struct bench *bench, enum way way)
{
	for (size_t i = 0; i < bench->count; i++)
		close(bench->writers[i].fd);
	catch_up(bench);
	if (way == BY_PIPE)
		assert_true(sv_trace_is_final(bench->trace));
	if (sv_trace_is_final(bench->trace))
		return;
	sv_follow_stop(bench->follower, bench->trace);
	catch_up(bench);
	assert_true(bench->trace->ended);
	assert_false(bench->trace->run.metrics->totals.complete);
}

static void clear(struct bench *bench)
{
	sv_follower_free(bench->follower, bench->trace);
	sv_trace_free(bench->trace);
	sv_alarm_free(&bench->alarm);
	sv_text_free(&bench->rows);
	for (size_t i = 0; i < bench->count; i++) {
		unlink(bench->writers[i].path.text);
		sv_text_free(&bench->writers[i].bytes);
	}
}

static struct sv_options *options_of(const struct sample *sample)
{
	struct sv_error error;
	struct sv_options *options = sv_options_new(&error);

	REQUIRE(options);
	if (sample->value &&
	    !sv_options_set(options, sample->option,
			    strchr(sample->value, '/') ? sample_path(sample->value).text
						       : sample->value,
			    &error))
		FAIL("%s", error.text);
	return options;
}

static struct sv_trace *load_whole(const struct sample *sample, const struct sv_options *options)
{
	const struct path first = sample_path(sample->files[0]);
	struct path folder = first;

	*strrchr(folder.text, '/') = '\0';
	return load_file(sample->files[1] ? folder.text : first.text, options);
}

static void feed_sample(struct bench *bench, const struct sample *sample,
			const struct sv_follow_plan *plan, enum way way, uint64_t seed)
{
	for (size_t i = 0; i < MOST_FILES && sample->files[i]; i++)
		add_writer(bench, sample_path(sample->files[i]).text, way);
	begin(bench, plan);
	feed_in_pieces(bench, seed);
}

/* Free it. Whether the trace is complete is left out. */
static char *describe(struct sv_trace *trace)
{
	static const char *const tables[] = { "jobs", "slices", "config", "spans", "events" };
	struct sv_text summary = { 0 };
	struct sv_error error;
	char *text;
	size_t length;
	FILE *out = open_memstream(&text, &length);

	trace->run.metrics->totals.complete = true;
	sv_add_summary_json(&summary, trace->run.metrics, 0);
	fputs(sv_text_string(&summary), out);
	sv_text_free(&summary);
	for (size_t i = 0; i < SV_COUNT(tables); i++)
		if (!sv_write_named_table(sv_table_named(tables[i], &error),
					  &(struct sv_table_request){ &trace->run, false },
					  SV_FORM_CSV, out, &error))
			FAIL("%s", error.text);
	fclose(out);
	return text;
}

TEST(any_sample_in_random_pieces_ends_with_the_figures_of_the_whole)
{
	for (size_t i = 0; i < SV_COUNT(samples); i++) {
		struct sv_options *options = options_of(&samples[i]);
		struct sv_trace *whole = load_whole(&samples[i], options);
		const bool complete = whole->run.metrics->totals.complete;
		char *expected = describe(whole);

		for (enum way way = 0; way < WAYS; way++) {
			struct bench bench = { 0 };

			feed_sample(&bench, &samples[i],
				    &(struct sv_follow_plan){ options, .keep = SV_KEEP_RECORDS },
				    way, i * WAYS + way);
			end_input(&bench, way);
			if (sv_trace_is_final(bench.trace))
				assert_equal(bench.trace->run.metrics->totals.complete, complete);

			char *found = describe(bench.trace);

			if (strcmp(found, expected) != 0)
				FAIL("%s differs, fed in way %d", samples[i].files[0], way);
			free(found);
			clear(&bench);
		}
		free(expected);
		sv_trace_free(whole);
		sv_options_free(options);
	}
}

/* Returns how many of the whole trace's misses the alarm gave. It may have given nothing else. */
static size_t check_rows(const struct bench *bench, struct sv_trace *whole)
{
	const struct sv_misses *misses = sv_run_misses(&whole->run);
	size_t given = 0, length = 0;

	for (size_t i = 0; i < misses->list.count; i++) {
		struct sv_text row = { 0 };

		add_row(&row, &whole->run, &misses->list.items[i]);
		if (strstr(sv_text_string(&bench->rows), sv_text_string(&row))) {
			given++;
			length += row.bytes.count;
		}
		sv_text_free(&row);
	}
	assert_equal(bench->rows.bytes.count, length);
	return given;
}

TEST(each_miss_is_given_once_with_the_figures_that_it_has_in_the_whole)
{
	size_t early = 0, all = 0;

	for (size_t i = 0; i < SV_COUNT(samples) * SEEDS; i++) {
		const struct sample *sample = &samples[i / SEEDS];
		struct sv_options *options = options_of(sample);
		struct sv_trace *whole = load_whole(sample, options);
		const int64_t misses = whole->run.metrics->totals.deadline_misses;
		struct bench bench = { 0 };
		struct sv_error error;

		if (misses != SV_UNKNOWN && whole->run.roster.processors.count) {
			feed_sample(&bench, sample,
				    &(struct sv_follow_plan){ options, SV_KEEP_METRICS, 0, true },
				    BY_PIPE, i);
			assert_equal(bench.alarm.rung, misses > 0);
			early += check_rows(&bench, whole);
			end_input(&bench, BY_PIPE);
			assert_true(sv_alarm_check(&bench.alarm, bench.follower, bench.trace, true,
						   &error));
			assert_equal(check_rows(&bench, whole), misses);
			all += (size_t)misses;
		}
		clear(&bench);
		sv_trace_free(whole);
		sv_options_free(options);
	}
	assert_true(10 * early > 8 * all);
}

static void assert_same_but_for_percentiles(const struct sv_stats *found,
					    const struct sv_stats *whole)
{
	assert_equal(found->count, whole->count);
	assert_equal(found->min_ns, whole->min_ns);
	assert_equal(found->max_ns, whole->max_ns);
	assert_equal(found->mean_ns, whole->mean_ns);
	assert_equal(found->stddev_ns, whole->stddev_ns);
	assert_equal(found->median_ns, SV_UNKNOWN);
	assert_equal(found->p99_ns, SV_UNKNOWN);
}

static void assert_same_counts(struct sv_trace *trace, struct sv_trace *whole)
{
	struct sv_metrics *metrics[] = { trace->run.metrics, whole->run.metrics };
	struct sv_text texts[2] = { 0 };

	for (size_t i = 0; i < metrics[1]->tasks.count; i++) {
		struct sv_task_metrics *found = &metrics[0]->tasks.items[i].figures;
		const struct sv_task_metrics *expected = &metrics[1]->tasks.items[i].figures;

		assert_same_but_for_percentiles(&found->response, &expected->response);
		assert_same_but_for_percentiles(&found->waiting, &expected->waiting);
		found->response = expected->response;
		found->waiting = expected->waiting;
	}
	for (size_t i = 0; i < 2; i++)
		sv_add_summary_json(&texts[i], metrics[i], 0);
	assert_string_equal(sv_text_string(&texts[0]), sv_text_string(&texts[1]));
	sv_text_free(&texts[0]);
	sv_text_free(&texts[1]);
}

static void assert_same_recent_detail(const struct sv_trace *trace, const struct sv_trace *whole)
{
	const struct sv_store *store = &trace->store, *all = &whole->store;
	const struct sv_range kept = { store->kept_from_ns, whole->run.roster.facts.end_ns };
	struct sv_record record = { 0 };
	struct sv_error error;

	assert_true(store->forgets);
	assert_true(4 * sv_log_count(&store->log) < sv_log_count(&all->log));
	assert_true(sv_log_read(&store->log, 0, &record, &error));
	assert_true(record.time_ns >= kept.from_ns);
	sv_record_release(&record);
	for (size_t i = 0; i < all->cpus.count; i++) {
		const struct sv_lane *lane = &store->cpus.items[i].lane,
				     *full = &all->cpus.items[i].lane;

		assert_equal(lane->slices.count,
			     full->slices.count - sv_lane_seek(full, kept.from_ns));
		assert_equal(sv_lane_busy_ns(lane, kept), sv_lane_busy_ns(full, kept));
	}
	for (size_t i = 0; i < all->tasks.count; i++)
		assert_equal(store->tasks.items[i].jobs.count,
			     all->tasks.items[i].jobs.count -
				     sv_stored_job_seek(&all->tasks.items[i], kept.from_ns));
	for (size_t i = 0; i < all->clusters.count; i++)
		assert_equal(sv_gauge_area(&store->clusters.items[i].sleeping, kept),
			     sv_gauge_area(&all->clusters.items[i].sleeping, kept));
}

TEST(past_the_limit_detail_goes_and_counts_stay_exact)
{
	for (enum way way = BY_FILE; way <= BY_PIPE; way++) {
		const struct simulation simulation = { .seed = 5 + way,
						       .processors = 4,
						       .tasks = 12,
						       .clusters = 2,
						       .load = 0.8,
						       .overruns = 0.05,
						       .drop_late = way == BY_PIPE,
						       .bytes = INT64_C(8) * MEBIBYTE };
		const struct path path = simulate_file(&simulation, "long.json", NULL);
		struct sv_options *options = OPTIONS("implicit-deadlines", "");
		struct sv_trace *whole = load_file(path.text, options);
		struct bench bench = { 0 };
		struct stat copy;

		add_writer(&bench, path.text, way);
		begin(&bench,
		      &(struct sv_follow_plan){ options, SV_KEEP_RECORDS, MEBIBYTE, false });
		feed_in_pieces(&bench, way);
		end_input(&bench, way);
		assert_true(whole->run.metrics->totals.deadline_misses > 0);
		assert_same_counts(bench.trace, whole);
		assert_same_recent_detail(bench.trace, whole);
		if (way == BY_PIPE) {
			REQUIRE(fstat(bench.follower->origin->input.source.copy.fd, &copy) == 0);
			assert_true(copy.st_blocks * 512 < INT64_C(2) * MEBIBYTE);
		}
		clear(&bench);
		sv_trace_free(whole);
		sv_options_free(options);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_sample_in_random_pieces_ends_with_the_figures_of_the_whole),
		cmocka_unit_test(each_miss_is_given_once_with_the_figures_that_it_has_in_the_whole),
		cmocka_unit_test(past_the_limit_detail_goes_and_counts_stay_exact),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
