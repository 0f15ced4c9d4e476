/* Generated traces of every format, several times --keep in length, against the same read whole. */
#include "tests/support/following.h"
#include "tests/support/kernel.h"
#include "tests/support/qemu_log.h"
#include "tests/support/recording.h"
#include "tests/support/simulator.h"
#include "tests/support/unit.h"

#include "analysis/spans/jobs.h"
#include "output/summary.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
	BYTES = 4 * MEBIBYTE,
	THREADS = 3,
	DEEPEST = 4,
};

static struct path make_schedsim(uint64_t seed)
{
	return simulate_file(&(struct simulation){ .seed = seed,
						   .processors = 4,
						   .tasks = 12,
						   .clusters = 2,
						   .load = 0.8,
						   .overruns = 0.01,
						   .drop_late = seed % 2,
						   .bytes = BYTES },
			     "long.json", NULL);
}

static void put_record(struct sv_text *text, int64_t ms, const char *type, int task)
{
	sv_text_format(text,
		       "{\"time\": %" PRId64 "e-3, \"type\": \"%s\", \"tid\": %d, \"cpu\": 0}\n",
		       ms, type, task);
}

/* Goes on with a task's jobs until the text is that long. */
static void put_jobs(struct sv_text *text, struct random *random, int64_t *ms, size_t bytes)
{
	for (; text->bytes.count < bytes; *ms += 10) {
		put_record(text, *ms, "job_arrival", 1);
		put_record(text, *ms, "task_scheduled", 1);
		put_record(text, *ms + random_between(random, 1, 8) + (*ms % 5000 == 1),
			   "job_finished", 1);
	}
}

/* Nothing shows that late jobs are dropped until long after the pipe's start has gone, and then
 * only many records after the first that is. That job is in turn forgotten. */
static struct path make_late_drop(uint64_t seed)
{
	struct sv_text text = { 0 };
	struct random random = { seed };
	int64_t ms = 1;

	put_jobs(&text, &random, &ms, BYTES);
	put_record(&text, ms, "job_arrival", 2);
	put_record(&text, ms, "queued_deadline_miss", 2);
	put_jobs(&text, &random, &ms, BYTES + MEBIBYTE);
	put_record(&text, ms, "job_arrival", 2);
	put_record(&text, ms, "job_finished", 2);
	put_jobs(&text, &random, &ms, 2 * (size_t)BYTES);

	const struct path path = scratch_file("long.json", sv_text_string(&text));

	sv_text_free(&text);
	return path;
}

static struct path make_litmus(uint64_t seed)
{
	struct recording recording = { 0 };

	recording_simulate(&recording,
			   &(struct gedf_plan){ seed, 2, 6, .load = 1, .overruns = 0.1,
						.blocking = 0.05, .records = 100000 },
			   NULL);

	const struct path path = recording_save(&recording, "long", "x");

	recording_free(&recording);
	return path;
}

static struct path make_linux(uint64_t seed)
{
	static const struct thread loop = { "loop", 7, 49 };
	struct kernel kernel = { 0 };
	struct random random = { seed };

	for (int64_t us = 0; kernel.text.bytes.count < BYTES; us += 1000) {
		const int64_t work_us = random_between(&random, 100, 402);

		kernel_timer(&kernel, us, 0, &loop);
		kernel_switch(&kernel, us + 5, 0, "R", &loop);
		kernel_event(&kernel, us + 10, 0, "tracing_mark_write: B|7|step");
		kernel_event(&kernel, us + 20, 0, "tracing_mark_write: C|7|queue|%d", (int)work_us);
		kernel_event(&kernel, us + work_us, 0, "tracing_mark_write: E|7");
		kernel_switch(&kernel, us + work_us + 5, 0, "S", NULL);
	}

	const struct path path = scratch_file("long.txt", sv_text_string(&kernel.text));

	kernel_free(&kernel);
	return path;
}

static struct path make_qemu(uint64_t seed)
{
	struct qemu_log log = { 0 };
	struct random random = { seed };

	scratch_file("trace-events-all", qemu_declarations);
	qemu_start(&log);
	for (uint64_t ns = 1000, co = 1; log.text.bytes.count < BYTES; co++) {
		qemu_event(&log, Q_WRITE, ns, "qqq", co, co, UINT64_C(512));
		ns += (uint64_t)random_between(&random, 1000, 101000);
		qemu_event(&log, Q_WRITE_DONE, ns, "qi", co, 0);
		qemu_event(&log, Q_TICK, ns += 10, "");
	}
	return qemu_save(&log, "trace-1");
}

enum order {
	BEGINS_AND_ENDS,
	CHILDREN_FIRST,
	PARENTS_FIRST,
	ORDERS
};

struct events {
	struct sv_text text;
	struct random random;
	int thread;
};

static void put_event(struct events *events, char phase, const char *name, int64_t us,
		      int64_t length_us)
{
	sv_text_format(&events->text,
		       "{\"ph\":\"%c\",\"name\":\"%s\",\"pid\":1,\"tid\":%d,\"ts\":%" PRId64
		       ",\"dur\":%" PRId64 ",\"id\":1,\"args\":{\"n\":%d}},\n",
		       phase, name, events->thread, us, length_us, (int)(us % 7));
}

/* NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than DEEPEST */
static void put_call(struct events *events, int depth, int64_t from_us, int64_t to_us)
{
	static const char *const names[DEEPEST] = { "frame", "layout", "paint", "blit" };
	const enum order order = (enum order)(events->thread % ORDERS);

	if (order != CHILDREN_FIRST)
		put_event(events, order == PARENTS_FIRST ? 'X' : 'B', names[depth], from_us,
			  to_us - from_us);
	for (int64_t us = from_us;
	     depth + 1 < DEEPEST && us + 4 < to_us && random_chance(&events->random, 0.6);) {
		const int64_t start_us = random_between(&events->random, us, to_us - 2);

		us = random_between(&events->random, start_us + 1, to_us - 1);
		put_call(events, depth + 1, start_us, us);
	}
	if (order == CHILDREN_FIRST)
		put_event(events, 'X', names[depth], from_us, to_us - from_us);
	if (order == BEGINS_AND_ENDS)
		put_event(events, 'E', names[depth], to_us, 0);
}

/* One thread's outermost span is open throughout, and another's comes last. */
static struct path make_events(uint64_t seed, bool flows, bool cuts_in)
{
	struct events events = { .random = { seed } };
	int64_t us = 1;

	sv_text_add(&events.text, "[");
	put_event(&events, 'B', "main", 0, 0);
	for (; events.text.bytes.count < BYTES; us += 1100) {
		events.thread = (int)random_below(&events.random, THREADS);
		put_call(&events, 0, us, us + random_between(&events.random, 100, 1005));
		put_event(&events, random_chance(&events.random, 0.5) ? 'i' : 'C', "tick", us + 9,
			  0);
		if (flows)
			put_event(&events, us % 2200 == 1 ? 's' : 't', "hop", us + 50, 0);
	}
	events.thread = BEGINS_AND_ENDS;
	put_event(&events, 'E', "main", us, 0);
	events.thread = CHILDREN_FIRST;
	put_event(&events, 'X', "main", 0, us);
	events.thread = PARENTS_FIRST;
	if (cuts_in)
		put_event(&events, 'X', "stray", us / 8, 30000);
	sv_text_add(
		&events.text,
		"{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":1,\"tid\":1,\"args\":{\"name\":\"worker\"}}]");

	const struct path path = scratch_file("events.json", sv_text_string(&events.text));

	sv_text_free(&events.text);
	return path;
}

static struct path make_chrome(uint64_t seed)
{
	return make_events(seed, seed % 2, false);
}

static const struct stream {
	struct path (*make)(uint64_t seed);
	const char *option, *value;
} streams[] = {
	{ make_schedsim, "implicit-deadlines", "" }, { make_late_drop, "deadline", "*=8ms" },
	{ make_litmus, "implicit-deadlines", "" },   { make_linux, "deadline", "loop=400us" },
	{ make_linux, "deadline", "step=390us" },    { make_qemu, "deadline", "*=100us" },
	{ make_chrome, "deadline", "frame=1ms" },    { make_chrome, "task", "worker" },
};

static void add_writers(struct following *following, const struct stream *stream, const char *path,
			enum way way)
{
	if (stream->make != make_litmus) {
		add_writer(following, path, way);
		return;
	}
	add_writer(following, scratch_path("long/st-x-0.bin").text, way);
	add_writer(following, scratch_path("long/st-x-1.bin").text, way);
}

static void copy_percentiles(struct sv_stats *found, const struct sv_stats *whole)
{
	assert_equal(found->median_ns, SV_UNKNOWN);
	found->median_ns = whole->median_ns;
	found->p95_ns = whole->p95_ns;
	found->p99_ns = whole->p99_ns;
}

static void assert_same_summary(const struct sv_metrics *found, const struct sv_metrics *whole)
{
	struct sv_text texts[2] = { 0 };

	sv_add_summary_json(&texts[0], found, 0);
	sv_add_summary_json(&texts[1], whole, 0);
	assert_string_equal(sv_text_string(&texts[0]), sv_text_string(&texts[1]));
	sv_text_free(&texts[0]);
	sv_text_free(&texts[1]);
}

static void assert_same_but_for_percentiles(struct sv_metrics *found,
					    const struct sv_metrics *whole)
{
	assert_equal(found->tasks.count, whole->tasks.count);
	assert_equal(found->spans.rows.count, whole->spans.rows.count);
	for (size_t i = 0; i < whole->tasks.count; i++) {
		copy_percentiles(&found->tasks.items[i].figures.response,
				 &whole->tasks.items[i].figures.response);
		copy_percentiles(&found->tasks.items[i].figures.waiting,
				 &whole->tasks.items[i].figures.waiting);
	}
	for (size_t i = 0; i < whole->spans.rows.count; i++)
		if (whole->spans.rows.items[i].durations.count > THREADS)
			copy_percentiles(&found->spans.rows.items[i].durations,
					 &whole->spans.rows.items[i].durations);
	found->totals.complete = whole->totals.complete;
	assert_same_summary(found, whole);
}

static void assert_same_recent_jobs(const struct sv_run *run, const struct sv_run *whole,
				    uint32_t task)
{
	const struct sv_stored_task *kept = sv_run_task(run, task),
				    *all = sv_run_task(
					    whole,
					    sv_idmap_find(&whole->registry.task_ids,
							  run->registry.tasks.items[task].id));
	const size_t first = sv_stored_job_seek(all, run->store->kept_from_ns);

	assert_equal(kept->jobs.count, all->jobs.count - first);
	for (size_t i = 0; i < kept->jobs.count; i++) {
		const struct sv_job job = sv_stored_job(kept, i);
		const struct sv_span_ref *ref = sv_span_of_job(run, &job);

		assert_equal(job.number, sv_stored_job(all, first + i).number);
		assert_equal(job.end_ns, sv_stored_job(all, first + i).end_ns);
		assert_equal(
			sv_series_at_or(&kept->counters[SV_COUNTER_CURRENT_JOB], job.end_ns, 0),
			sv_series_at_or(&all->counters[SV_COUNTER_CURRENT_JOB], job.end_ns, 0));
		if (ref)
			assert_equal(sv_track_store_span(&run->track_store, *ref).start_ns,
				     job.release_ns);
	}
}

static void assert_same_recent_detail(const struct sv_trace *trace, const struct sv_trace *whole)
{
	const struct sv_store *store = &trace->store, *all = &whole->store;
	const struct sv_range kept = { store->kept_from_ns, whole->run.registry.info.end_ns };
	struct sv_record record = { 0 };
	struct sv_error error;

	assert_true(store->forgets);
	assert_true(2 * sv_log_count(&store->log) < sv_log_count(&all->log));
	if (sv_log_count(&store->log))
		assert_true(sv_log_read(&store->log, 0, &record, &error));
	sv_record_release(&record);
	for (size_t i = 0; i < all->cpus.count; i++)
		assert_equal(sv_lane_busy_ns(&store->cpus.items[i].lane, kept),
			     sv_lane_busy_ns(&all->cpus.items[i].lane, kept));
	for (uint32_t task = 0; task < store->tasks.count; task++)
		assert_same_recent_jobs(&trace->run, &whole->run, task);
	for (size_t i = 0; i < all->clusters.count; i++)
		assert_equal(sv_gauge_area(&store->clusters.items[i].sleeping, kept),
			     sv_gauge_area(&all->clusters.items[i].sleeping, kept));
}

static void check_figures(const struct stream *stream, const char *path,
			  const struct sv_trace *whole, enum way way)
{
	struct following following = { 0 };
	struct stat copy;

	add_writers(&following, stream, path, way);
	feed_in_pieces(&following,
		       &(struct sv_follow_plan){ whole->options, SV_KEEP_RECORDS, MEBIBYTE, NULL },
		       way);
	check_tracks(&following);
	end_input(&following, way);
	assert_same_but_for_percentiles(following.follower->trace->run.metrics, whole->run.metrics);
	assert_same_recent_detail(following.follower->trace, whole);
	if (way == BY_PIPE) {
		REQUIRE(fstat(following.follower->inputs.holder->input.source.copy.fd, &copy) == 0);
		assert_true(copy.st_blocks * 512 < INT64_C(5) * MEBIBYTE / 2);
	}
	clear_following(&following);
}

static void check_misses(const struct stream *stream, const char *path, struct sv_trace *whole,
			 enum way way)
{
	const int64_t misses = whole->run.metrics->totals.deadline_misses;
	struct following following = { 0 };

	assert_true(misses > 0);
	add_writers(&following, stream, path, way);
	feed_in_pieces(&following,
		       &(struct sv_follow_plan){ whole->options, SV_KEEP_METRICS, MEBIBYTE,
						 &following.gate },
		       way);
	assert_true(following.gate.tripped);
	assert_true(10 * (int64_t)check_rows(&following, whole) > 9 * misses);
	end_input(&following, way);
	assert_equal(check_rows(&following, whole), misses);
	assert_false(following.gate.list.renumbered);
	clear_following(&following);
}

static void check_stream(void **state)
{
	const struct stream *stream = *state;
	const uint64_t seed = (uint64_t)(stream - streams) + 5;
	const struct path path = stream->make(seed);
	struct sv_options *options = OPTIONS(stream->option, stream->value);
	struct sv_trace *whole = load_file(path.text, options);
	const enum way way = stream->make == make_litmus ? BY_FILE : BY_PIPE;

	check_figures(stream, path.text, whole, way);
	if (strcmp(stream->option, "task") != 0)
		check_misses(stream, path.text, whole, way);
	sv_trace_free(whole);
	sv_options_free(options);
}

static struct sv_trace *summarise(const char *path, const struct sv_options *options)
{
	struct sv_error error;
	struct sv_trace *trace = sv_trace_read(sv_reader_new(path, options, &error), options,
					       SV_KEEP_METRICS, &error);

	if (!trace)
		FAIL("%s", error.text);
	return trace;
}

TEST(a_summary_keeps_few_spans_and_has_the_figures_of_all)
{
	struct sv_options *options = OPTIONS("from", "50ms");

	for (int cuts_in = 0; cuts_in <= 1; cuts_in++) {
		const struct path path = make_events(1, false, cuts_in);
		struct sv_trace *whole = load_file(path.text, options),
				*brief = summarise(path.text, options);

		assert_same_summary(brief->run.metrics, whole->run.metrics);
		assert_equal(brief->keeps_all_spans, cuts_in);
		assert_equal(2 * sv_track_store_bytes(&brief->run.track_store) <
				     sv_track_store_bytes(&whole->run.track_store),
			     !cuts_in);
		sv_trace_free(whole);
		sv_trace_free(brief);
	}
	sv_options_free(options);
}

TEST(a_span_that_cuts_into_forgotten_ones_leaves_self_times_unknown)
{
	struct following following = { 0 };

	add_writer(&following, make_events(2, false, true).text, BY_PIPE);
	feed_in_pieces(&following,
		       &(struct sv_follow_plan){ NULL, SV_KEEP_METRICS, MEBIBYTE, NULL }, 2);
	end_input(&following, BY_PIPE);
	assert_equal(following.follower->trace->run.metrics->spans.rows.items[0].self_ns,
		     SV_UNKNOWN);
	assert_true(following.follower->trace->run.metrics->spans.rows.items[0].total_ns > 0);
	clear_following(&following);
}

#define STREAM(name, index)                                                                        \
	{                                                                                          \
		name, check_stream, NULL, NULL, (void *)&streams[index]                            \
	}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		STREAM("schedsim", 0),
		STREAM("schedsim_that_shows_late_that_it_drops_jobs", 1),
		STREAM("litmus", 2),
		STREAM("linux_threads", 3),
		STREAM("linux_markers", 4),
		STREAM("qemu", 5),
		STREAM("chrome_with_flows", 6),
		STREAM("chrome_thread_that_is_named_last", 7),
		cmocka_unit_test(a_summary_keeps_few_spans_and_has_the_figures_of_all),
		cmocka_unit_test(a_span_that_cuts_into_forgotten_ones_leaves_self_times_unknown),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
