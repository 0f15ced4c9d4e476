/* What a QEMU log becomes: records in time order, spans, and the lanes of the timeline. */
#include "input/sorter.h"
#include "tests/support/qemu_load.h"

#include <unistd.h>

enum {
	KVM_RUN = 0xae80,
	TICKS_A_BUFFER = (256 << 10) / 24,
};

/* A line for each track of that kind. */
static void expect_tracks(struct loading *loading, enum sv_track_kind kind, const char *expected)
{
	const struct sv_track_store *track_store = &loading->trace->run.track_store;
	struct sv_text text = { 0 };

	for (size_t index = 0; index < track_store->tracks.count; index++) {
		const struct sv_track *track = &track_store->tracks.items[index];

		if (track->kind != kind)
			continue;
		sv_text_format(&text, "%s/%s:",
			       track->group == SV_NONE ? ""
						       : track_store->groups.items[track->group].id,
			       track->heading.id);
		for (size_t i = 0; i < track->spans.count; i++) {
			const struct sv_span span = sv_track_span(track, i);

			sv_text_format(&text, " %" PRId64 "-", span.start_ns);
			if (span.stop_ns != SV_UNKNOWN)
				sv_text_format(&text, "%" PRId64, span.stop_ns);
		}
		for (size_t i = 0; i < track->instants.count; i++)
			sv_text_format(
				&text, " %s@%" PRId64,
				sv_names_text(&track_store->names, sv_track_instant(track, i).name),
				sv_track_instant(track, i).time_ns);
		sv_text_add(&text, "\n");
	}
	assert_string_equal(sv_text_string(&text), expected);
	sv_text_free(&text);
}

static void expect_spans(struct loading *loading, const char *expected)
{
	load(loading);
	expect_tracks(loading, SV_TRACK_REQUESTS, expected);
}

static void begin(struct loading *loading, uint64_t time_ns, int co)
{
	qemu_event(&loading->log, Q_WRITE, time_ns, "iii", co, 0, 512);
}

static void end(struct loading *loading, uint64_t time_ns, int co)
{
	qemu_event(&loading->log, Q_WRITE_DONE, time_ns, "ii", co, 0);
}

static void add_ticks(struct loading *loading, uint64_t time_ns, int count)
{
	for (int i = 0; i < count; i++)
		qemu_event(&loading->log, Q_TICK, time_ns, "");
}

TEST(keys_are_reused_and_matched_in_file_order)
{
	struct loading loading = usual_start();

	end(&loading, 0, 1);
	loading.log.pid = 44;
	begin(&loading, 10, 1);
	begin(&loading, 12, 2);
	loading.log.pid = 0;
	end(&loading, 20, 1);
	begin(&loading, 19, 1);
	end(&loading, 30, 2);
	end(&loading, 31, 1);
	end(&loading, 32, 1);
	begin(&loading, 41, 3);
	end(&loading, 40, 3);
	begin(&loading, 50, 1);
	expect_spans(&loading, "spans/qcow2_write: 10-20 12-30 19-31 41-41 50-\n");
	assert_equal(load(&loading)->spans.unclosed, 1);
	assert_equal(load(&loading)->warnings.count, 0);
	unload(&loading);
}

TEST(each_known_pair_makes_spans)
{
	static const char *const cases[][4] = {
		{ "virtio_read", "virtio_blk_handle_read", "virtio_blk_req_complete", "req" },
		{ "virtio_write", "virtio_blk_handle_write", "virtio_blk_req_complete", "req" },
		{ "qcow2_write", "qcow2_writev_start_req", "qcow2_writev_done_req", "co" },
		{ "qcow2_part", "qcow2_writev_start_part", "qcow2_writev_done_part", "co" },
		{ "qcow2_cache", "qcow2_cache_get", "qcow2_cache_get_done", "co" },
		{ "pool_work", "thread_pool_submit_aio", "thread_pool_complete_aio", "req" },
		{ "pool_work", "thread_pool_submit", "thread_pool_complete", "req" },
		{ "co_mutex_wait", "qemu_co_mutex_lock_entry", "qemu_co_mutex_lock_return",
		  "self" },
		{ "mutex_wait", "qemu_mutex_lock", "qemu_mutex_locked", "mutex" },
		{ "mutex_hold", "qemu_mutex_locked", "qemu_mutex_unlock", "mutex" },
		{ NULL, "qemu_co_mutex_unlock_entry", "qemu_co_mutex_unlock_return", "self" },
	};

	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		const char *const *const pair = cases[i];
		struct loading loading = { 0 };
		char text[256];

		snprintf(text, sizeof(text), "%s(int a, void *%s)\n%s(void *%s)", pair[1], pair[3],
			 pair[2], pair[3]);
		declare(&loading, text);
		set_option(&loading, SV_OPTION_NO_HEADER, "");
		qemu_event(&loading.log, 0, 0, "ii", 0, 1);
		qemu_event(&loading.log, 0, 1, "ii", 0, 2);
		qemu_event(&loading.log, 1, 5, "i", 1);
		qemu_event(&loading.log, 1, 7, "i", 2);
		snprintf(text, sizeof(text), "spans/%s: 0-5 1-7\n", pair[0] ? pair[0] : "");
		expect_spans(&loading, pair[0] ? text : "");
		unload(&loading);
	}
}

TEST(commands_pair_by_name_and_need_no_declarations)
{
	struct loading loading = { 0 };

	qemu_start(&loading.log);
	qemu_mapping(&loading.log, 99, "qmp_enter_hang");
	qemu_event(&loading.log, Q_QUERY, 0, "s", "{}");
	expect_spans(&loading, "");
	qemu_event(&loading.log, 99, 2, "s", "{}");
	qemu_event(&loading.log, Q_QUERY_DONE, 4, "si", "", 1);
	begin(&loading, 5, 1);
	end(&loading, 6, 1);
	expect_spans(&loading, "spans/qmp_query: 0-4\nspans/qmp_hang: 2-\n");
	unload(&loading);
}

TEST(a_begin_that_can_have_no_end_is_no_miss)
{
	struct loading loading = usual_start();

	set_option(&loading, SV_OPTION_DEADLINE, "*=10ns");
	qemu_event(&loading.log, Q_PART, 0, "i", 1);
	qemu_event(&loading.log, Q_PART_DONE, 1, "ii", 1, 0);
	qemu_event(&loading.log, Q_PART, 2, "i", 1);
	end(&loading, 3, 1);
	qemu_event(&loading.log, Q_SUBMIT, 4, "iii", 1, 2, 3);
	add_ticks(&loading, 1000, 1);
	expect_spans(&loading, "spans/qcow2_part: 0-1\n");
	assert_true(sv_metrics_prove_no_miss(load(&loading)));
	unload(&loading);
}

TEST(a_repeated_begin_is_left_out_and_puts_its_own_deadline_in_doubt)
{
	struct loading loading = usual_start();

	qemu_event(&loading.log, Q_LOCK, 0, "isi", 1, "", 0);
	qemu_event(&loading.log, Q_LOCK, 50, "isi", 1, "", 0);
	qemu_event(&loading.log, Q_LOCKED, 51, "isi", 1, "", 0);
	begin(&loading, 60, 1);
	end(&loading, 61, 1);
	set_option(&loading, SV_OPTION_DEADLINE, "qcow2_write=10ns");
	expect_spans(&loading, "spans/mutex_wait: 50-51\nspans/qcow2_write: 60-61\n");
	expect_warning(&loading, SV_ERROR_NOTE, "began again before they ended: 1 of mutex_wait");
	set_option(&loading, SV_OPTION_DEADLINE, "mutex*=10ns");
	assert_equal(load(&loading)->totals.deadline_misses, 0);
	assert_false(sv_metrics_prove_no_miss(load(&loading)));
	unload(&loading);
}

TEST(vcpus_have_tracks_of_their_own)
{
	struct loading loading = usual_start();

	qemu_event(&loading.log, Q_IOCTL, 0, "iii", 0, KVM_RUN, 0);
	qemu_event(&loading.log, Q_IOCTL, 1, "iii", 3, KVM_RUN, 0);
	qemu_event(&loading.log, Q_EXIT, 2, "ii", 0, 2);
	qemu_event(&loading.log, Q_EXIT, 3, "ii", 3, 2);
	qemu_event(&loading.log, Q_IOCTL, 4, "iii", 0, KVM_RUN, 0);
	qemu_event(&loading.log, Q_IOCTL, 5, "iii", 0, KVM_RUN + 1, 0);
	qemu_event(&loading.log, Q_EXIT, 6, "ii", 0, 2);
	qemu_event(&loading.log, Q_IOCTL, 7, "iii", 3, KVM_RUN, 0);
	qemu_event(&loading.log, Q_EXIT, 8, "ii", -1, 2);
	expect_spans(&loading, "vCPUs/vCPU 0: 0-2\nvCPUs/vCPU 3: 1-3\n");
	loading.log.text.bytes.count -= 2 * 48 + 2 * 56;
	load(&loading);
	expect_tracks(
		&loading, SV_TRACK_DENSITY,
		"events/kvm: kvm_vcpu_ioctl@0 kvm_vcpu_ioctl@1 kvm_run_exit@2 kvm_run_exit@3 kvm_vcpu_ioctl@4\n"
		"vCPUs/vCPU 0 events: kvm_vcpu_ioctl@0 kvm_run_exit@2 kvm_vcpu_ioctl@4\n"
		"vCPUs/vCPU 3 events: kvm_vcpu_ioctl@1 kvm_run_exit@3\n");
	unload(&loading);
}

TEST(families_are_kept_only_for_drawing)
{
	struct loading loading = usual_start();

	begin(&loading, 0, 1);
	qemu_event(&loading.log, Q_EXIT, 1, "ii", -1, 2);
	end(&loading, 2, 1);
	add_ticks(&loading, 3, 1);
	load(&loading);

	const struct sv_track_store *track_store = &loading.trace->run.track_store;

	assert_string_equal(track_store->groups.items[1].id, "spans");
	assert_true(track_store->groups.items[1].order < track_store->groups.items[0].order);
	qemu_dropped(&loading.log, 9, 1992);
	qemu_event(&loading.log, Q_LOCK, 4, "isi", 1, "", 0);
	qemu_dropped(&loading.log, 10, 1);
	assert_equal(load(&loading)->totals.lost_events, 1993);
	expect_tracks(&loading, SV_TRACK_DENSITY,
		      "events/qcow2: qcow2_writev_start_req@0 qcow2_writev_done_req@2\n"
		      "events/kvm: kvm_run_exit@1\nevents/tick: tick@3\n"
		      "events/qemu_mutex: qemu_mutex_lock@4\n");
	expect_tracks(&loading, SV_TRACK_LOSSES,
		      "/dropped: 1,992 events dropped@9 1 event dropped@10\n");
	sv_trace_free(loading.trace);
	loading.trace = sv_trace_read(
		sv_reader_new(qemu_save(&loading.log, "log").text, loading.options, &loading.error),
		loading.options, SV_KEEP_METRICS, &loading.error);
	assert_non_null(loading.trace);
	expect_tracks(&loading, SV_TRACK_DENSITY, "");
	unload(&loading);
}

/* Addresses and strings alike. */
TEST(open_spans_outlast_thousands_of_other_keys)
{
	struct loading loading = usual_start();

	set_option(&loading, SV_OPTION_PAIR, "file=file_open,file_close,path");
	for (int i = 0; i < 20000; i++) {
		char path[16];

		snprintf(path, sizeof(path), "%d", i);
		qemu_event(&loading.log, Q_OPEN, (uint64_t)i, "s", path);
		qemu_event(&loading.log, Q_WRITE, (uint64_t)i, "iii", i, 0, 0);
		if (i == 7)
			continue;
		qemu_event(&loading.log, Q_CLOSE, (uint64_t)i, "s", path);
		qemu_event(&loading.log, Q_WRITE_DONE, (uint64_t)i, "ii", i, 0);
	}
	qemu_event(&loading.log, Q_CLOSE, 30007, "s", "7");
	qemu_event(&loading.log, Q_WRITE_DONE, 30007, "ii", 7, 0);

	const struct sv_span_metrics *spans = &load(&loading)->spans;

	assert_equal(spans->count, 40000);
	assert_equal(spans->rows.items[0].total_ns, 30000);
	assert_equal(spans->rows.items[1].total_ns, 30000);
	unload(&loading);
}

TEST(a_late_writer_loses_events_where_its_full_buffer_ends)
{
	struct loading loading = usual_start();

	set_option(&loading, SV_OPTION_DEADLINE, "qcow2_write=100ns");
	begin(&loading, 0, 1);
	qemu_dropped(&loading.log, 4000, 1);
	qemu_dropped(&loading.log, 5000, 2);
	end(&loading, 10, 1);
	begin(&loading, 20, 1);
	begin(&loading, 21, 2);
	add_ticks(&loading, 30, TICKS_A_BUFFER - 6);
	/* Both ends are lost here, and the next begin of the first. */
	end(&loading, 6000, 1);
	begin(&loading, 6010, 1);
	end(&loading, 6020, 1);
	expect_spans(&loading, "spans/qcow2_write: 0-10 6010-6020\n");
	expect_warning(&loading, SV_ERROR_NOTE, "left out 2 spans that were open");
	assert_equal(load(&loading)->totals.deadline_misses, 0);
	assert_false(sv_metrics_prove_no_miss(load(&loading)));
	unload(&loading);
}

TEST(a_stalled_writer_loses_events_before_its_report)
{
	struct loading loading = usual_start();

	begin(&loading, 0, 1);
	end(&loading, 10, 1);
	add_ticks(&loading, 20, TICKS_A_BUFFER + 1);
	begin(&loading, 30, 1);
	end(&loading, 5000, 1);
	add_ticks(&loading, 5010, 100);
	qemu_dropped(&loading.log, 6000, 2);
	expect_spans(&loading, "spans/qcow2_write: 0-10\n");
	begin(&loading, 6010, 1);
	end(&loading, 6020, 1);
	expect_spans(&loading, "spans/qcow2_write: 0-10 6010-6020\n");
	unload(&loading);
}

TEST(no_span_crosses_a_record_that_could_not_be_read)
{
	struct loading loading = usual_start();

	begin(&loading, 0, 1);
	qemu_u64(&loading.log, 77);
	end(&loading, 10, 1);
	begin(&loading, 20, 1);
	begin(&loading, 21, 2);
	qemu_event(&loading.log, Q_WRITE_DONE, 22, "i", 1);
	end(&loading, 30, 1);
	begin(&loading, 40, 1);
	end(&loading, 50, 1);
	begin(&loading, 60, 1);
	qemu_u64(&loading.log, 77);
	expect_spans(&loading, "spans/qcow2_write: 40-50\n");
	unload(&loading);
}

TEST(given_pairs_come_first_and_may_replace_known_ones)
{
	struct loading loading = usual_start();

	set_option(&loading, SV_OPTION_PAIR, "file=file_open,file_close,path");
	set_option(&loading, SV_OPTION_PAIR, "qcow2_write=tick,tick");
	set_option(&loading, SV_OPTION_PAIR, "file=qcow2_writev_start_req,qcow2_writev_done_req");
	qemu_event(&loading.log, Q_OPEN, 0, "s", "a");
	begin(&loading, 1, 1);
	qemu_event(&loading.log, Q_OPEN, 2, "s", "b");
	add_ticks(&loading, 3, 1);
	qemu_event(&loading.log, Q_CLOSE, 4, "s", "a");
	end(&loading, 5, 1);
	add_ticks(&loading, 6, 1);
	expect_spans(&loading, "spans/file: 0-4 1-5 2-\nspans/qcow2_write: 3-6 6-\n");
	unload(&loading);
}

TEST(processes_are_apart_in_a_log_with_no_header)
{
	struct loading loading = { 0 };

	declare(&loading, qemu_declarations);
	set_option(&loading, SV_OPTION_NO_HEADER, "");
	set_option(&loading, SV_OPTION_PAIR, "unused=file_open,file_close");
	for (uint32_t i = 0; i < 4; i++) {
		loading.log.pid = 10 + i % 2;
		(i < 2 ? begin : end)(&loading, i, 1);
	}
	expect_spans(&loading, "spans/qcow2_write: 0-2 1-3\n");
	unload(&loading);
}

TEST(a_bad_pair_is_told_what_would_do)
{
	static const char *const cases[][2] = {
		{ "", "give NAME=BEGIN,END" },
		{ "a", "give NAME=BEGIN,END" },
		{ "=tick,tick", "give NAME=BEGIN,END" },
		{ "a=tick", "give NAME=BEGIN,END" },
		{ "a=tick,", "give NAME=BEGIN,END" },
		{ "a=tick,tick,", "give NAME=BEGIN,END" },
		{ "a=tick,tick,k,l", "give NAME=BEGIN,END" },
		{ "a=tick,file_",
		  "the log has no event 'file_'; give one such as file_open, file_close" },
		{ "a=tock,file_open,path",
		  "has no event 'tock'; give one such as thread_pool_submit_aio" },
		{ "a=thread_pool_submit_aio,thread_pool_complete_aio,ret",
		  "give pool, req, opaque, or no key" },
		{ "a=tick,file_open,path", "of both tick and file_open; give no key" },
	};
	struct loading loading;

	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		loading = usual_start();
		set_option(&loading, SV_OPTION_PAIR, cases[i][0]);
		expect_refusal(&loading, SV_ERROR_ARGUMENT, cases[i][1]);
		unload(&loading);
	}
	qemu_start(&loading.log);
	set_option(&loading, SV_OPTION_PAIR, "a=file_open,file_close,path");
	expect_refusal(&loading, SV_ERROR_ARGUMENT, "give --trace-events");
	declare(&loading, "file_open(char *path)\nfile_close(int path)");
	expect_refusal(&loading, SV_ERROR_ARGUMENT, "a string in only one");
	unload(&loading);
}

/* Each record's pid is its position in the file. */
static void expect_time_order(struct loading *loading, size_t count)
{
	const struct sv_record_log *log = &loading->trace->store.log;
	struct sv_record record = { 0 };
	int64_t previous_ns = 0, previous = -1, position;

	assert_equal(sv_log_count(log), count);
	for (size_t i = 0; i < count; i++, previous = position, previous_ns = record.time_ns) {
		assert_true(sv_log_read(log, i, &record, &loading->error));
		REQUIRE(sv_record_integer(&record, "pid", &position));
		assert_in_range(record.time_ns, previous_ns, i ? INT64_MAX : 0);
		if (record.time_ns == previous_ns)
			assert_true(position > previous);
	}
	assert_equal(loading->trace->run.metrics->totals.duration_ns, previous_ns);
	sv_record_release(&record);
}

TEST(a_log_that_is_nearly_in_order_is_read_once)
{
	enum {
		COUNT = SV_MOST_RECENT + 9000
	};
	struct loading loading = usual_start();
	struct random random = { 1 };

	for (uint32_t i = 0; i < COUNT; i++) {
		loading.log.pid = i;
		if (i % 20000 == 0)
			qemu_dropped(&loading.log, 1000 + i + 8000, 1);
		else
			add_ticks(&loading, 1000 + i - random_below(&random, i % 100 ? 3 : 50), 1);
	}
	load(&loading);
	expect_time_order(&loading, COUNT);
	assert_equal(loading.trace->restarts, 0);
	unload(&loading);
}

TEST(any_other_is_read_twice)
{
	enum {
		COUNT = SV_MOST_RECENT + 9000
	};

	for (int reversed = 0; reversed < 2; reversed++) {
		struct loading loading = usual_start();

		for (uint32_t i = 0; i < COUNT - 2; i++) {
			loading.log.pid = i;
			add_ticks(&loading, 100 + (reversed ? COUNT - i : i) / 2, 1);
		}
		loading.log.pid++;
		begin(&loading, 90, 1);
		loading.log.pid++;
		end(&loading, 200, 1);
		expect_spans(&loading, "spans/qcow2_write: 0-110\n");
		expect_time_order(&loading, COUNT);
		assert_equal(loading.trace->run.metrics->totals.origin_ns, 90);
		assert_equal(loading.trace->restarts, 1);
		unload(&loading);
	}
}

TEST(a_window_may_be_on_the_recorded_clock)
{
	struct loading loading = usual_start();

	set_option(&loading, SV_OPTION_ABSOLUTE, "");
	set_option(&loading, SV_OPTION_FROM, "1010ns");
	add_ticks(&loading, 1000, 2);
	add_ticks(&loading, 1020, 3);
	assert_equal(sv_metrics_event_count(load(&loading), 0)->count, 3);
	unload(&loading);
}

TEST(a_damaged_record_does_not_set_the_origin)
{
	struct loading loading = usual_start();

	add_ticks(&loading, 1000, 1);
	begin(&loading, 5, 1);
	/* The length of that record now leads to its last argument. */
	loading.log.text.bytes.items[loading.log.text.bytes.count - 32] -= 8;
	add_ticks(&loading, 1020, 3);
	assert_equal(load(&loading)->totals.records, 5);
	assert_equal(loading.trace->run.registry.info.origin_ns, 1000);
	unload(&loading);
}

/* Gives the log a byte at a time, and returns the pipe's end, still open. */
static int trickle(struct loading *loading)
{
	int ends[2];
	char path[32];

	REQUIRE(pipe(ends) == 0);
	snprintf(path, sizeof(path), "/dev/fd/%d", ends[0]);

	struct sv_reader *reader = sv_reader_new(path, loading->options, &loading->error);
	enum sv_step step = SV_STEP_MORE;

	REQUIRE(reader);
	reader->input.source.never_block = true;
	loading->trace = sv_trace_begin(reader, loading->options, SV_KEEP_RECORDS, &loading->error);
	for (size_t i = 0; i < loading->log.text.bytes.count; i++) {
		REQUIRE(write(ends[1], loading->log.text.bytes.items + i, 1) == 1);
		while ((step = sv_trace_advance(loading->trace, &loading->error)) == SV_STEP_MORE)
			continue;
		assert_equal(step, SV_STEP_WAIT);
	}
	close(ends[0]);
	return ends[1];
}

static void end_trickle(struct loading *loading, int fd)
{
	enum sv_step step;

	close(fd);
	while ((step = sv_trace_advance(loading->trace, &loading->error)) == SV_STEP_MORE)
		continue;
	assert_equal(step, SV_STEP_END);
}

TEST(a_pipe_that_trickles_is_shown_as_it_comes)
{
	struct loading loading = usual_start();

	begin(&loading, 10, 1);
	add_ticks(&loading, 30, 1);
	end(&loading, 20, 1);
	begin(&loading, 40, 2);

	const int fd = trickle(&loading);

	assert_equal(sv_log_count(&loading.trace->store.log), 3);
	assert_true(sv_track_store_arrange(&loading.trace->run.track_store));
	expect_tracks(&loading, SV_TRACK_REQUESTS, "spans/qcow2_write: 0-10 30-\n");
	end_trickle(&loading, fd);
	expect_tracks(
		&loading, SV_TRACK_DENSITY,
		"events/qcow2: qcow2_writev_start_req@0 qcow2_writev_done_req@10 qcow2_writev_start_req@30\nevents/tick: tick@20\n");
	unload(&loading);
}

TEST(a_loss_takes_back_spans_that_were_shown)
{
	struct loading loading = usual_start();

	begin(&loading, 0, 1);
	end(&loading, 10, 1);
	begin(&loading, 20, 2);
	qemu_dropped(&loading.log, 30, 1);
	begin(&loading, 40, 1);
	end(&loading, 50, 1);
	end_trickle(&loading, trickle(&loading));
	expect_tracks(&loading, SV_TRACK_REQUESTS, "spans/qcow2_write: 40-50\n");
	assert_equal(loading.trace->restarts, 1);
	unload(&loading);
}

TEST(giving_up_keeps_what_was_read)
{
	struct loading loading = usual_start();

	begin(&loading, 0, 1);
	end(&loading, 5, 1);
	add_ticks(&loading, 9, 20000);
	loading.trace = sv_trace_begin(
		sv_reader_new(qemu_save(&loading.log, "log").text, loading.options, &loading.error),
		loading.options, SV_KEEP_RECORDS, &loading.error);
	assert_equal(sv_trace_advance(loading.trace, &loading.error), SV_STEP_MORE);
	assert_true(sv_trace_stop(loading.trace, &loading.error));
	assert_in_range(loading.trace->run.registry.info.records, 2, 19999);
	assert_equal(sv_log_count(&loading.trace->store.log),
		     loading.trace->run.registry.info.records);
	expect_tracks(&loading, SV_TRACK_REQUESTS, "spans/qcow2_write: 0-5\n");
	unload(&loading);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(keys_are_reused_and_matched_in_file_order),
		cmocka_unit_test(each_known_pair_makes_spans),
		cmocka_unit_test(commands_pair_by_name_and_need_no_declarations),
		cmocka_unit_test(a_begin_that_can_have_no_end_is_no_miss),
		cmocka_unit_test(a_repeated_begin_is_left_out_and_puts_its_own_deadline_in_doubt),
		cmocka_unit_test(vcpus_have_tracks_of_their_own),
		cmocka_unit_test(families_are_kept_only_for_drawing),
		cmocka_unit_test(open_spans_outlast_thousands_of_other_keys),
		cmocka_unit_test(a_late_writer_loses_events_where_its_full_buffer_ends),
		cmocka_unit_test(a_stalled_writer_loses_events_before_its_report),
		cmocka_unit_test(no_span_crosses_a_record_that_could_not_be_read),
		cmocka_unit_test(given_pairs_come_first_and_may_replace_known_ones),
		cmocka_unit_test(processes_are_apart_in_a_log_with_no_header),
		cmocka_unit_test(a_bad_pair_is_told_what_would_do),
		cmocka_unit_test(a_log_that_is_nearly_in_order_is_read_once),
		cmocka_unit_test(any_other_is_read_twice),

		cmocka_unit_test(a_window_may_be_on_the_recorded_clock),
		cmocka_unit_test(a_damaged_record_does_not_set_the_origin),
		cmocka_unit_test(a_pipe_that_trickles_is_shown_as_it_comes),
		cmocka_unit_test(a_loss_takes_back_spans_that_were_shown),
		cmocka_unit_test(giving_up_keeps_what_was_read),
	};

	return cmocka_run_group_tests(tests, hide_installed_qemu, NULL);
}
