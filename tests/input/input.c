/* Files, pipes and compressed streams: reading, going back, and what can go wrong. */
#include "tests/support/simulator.h"
#include "tests/support/unit.h"

#include "analysis/metrics/metrics.h"

#include <fcntl.h>
#include <lzma.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

enum packing {
	PLAIN,
	GZIP,
	ZSTD,
	XZ,
	PACKINGS,
};

static size_t gzip(char *to, size_t room, const char *bytes, size_t length)
{
	z_stream stream = { .next_in = (const Bytef *)bytes, .avail_in = (uInt)length };

	stream.next_out = (Bytef *)to;
	stream.avail_out = (uInt)room;
	REQUIRE(deflateInit2(&stream, 1, Z_DEFLATED, 16 + MAX_WBITS, 8, 0) == Z_OK);
	REQUIRE(deflate(&stream, Z_FINISH) == Z_STREAM_END && deflateEnd(&stream) == Z_OK);
	return room - stream.avail_out;
}

static size_t zstd(char *to, size_t room, const char *bytes, size_t length)
{
	ZSTD_CCtx *context = ZSTD_createCCtx();

	ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
	length = ZSTD_compress2(context, to, room, bytes, length);
	ZSTD_freeCCtx(context);
	REQUIRE(!ZSTD_isError(length));
	return length;
}

static size_t xz(char *to, size_t room, const char *bytes, size_t length)
{
	size_t used = 0;

	REQUIRE(lzma_easy_buffer_encode(0, LZMA_CHECK_CRC64, NULL, (const uint8_t *)bytes, length,
					(uint8_t *)to, &used, room) == LZMA_OK);
	return used;
}

static void add_member(struct sv_text *packed, enum packing packing, const char *bytes,
		       size_t length)
{
	static typeof(gzip) *const packers[] = { [GZIP] = gzip, [ZSTD] = zstd, [XZ] = xz };
	const size_t room = 2 * length + 1024;
	char *member = malloc(room);

	REQUIRE(member);
	if (packing == PLAIN)
		sv_text_add_bytes(packed, bytes, length);
	else
		sv_text_add_bytes(packed, member, packers[packing](member, room, bytes, length));
	free(member);
}

static struct sv_text pack(enum packing packing, const char *text)
{
	struct sv_text packed = { 0 };

	add_member(&packed, packing, text, strlen(text));
	return packed;
}

/* A file, or a pipe that a thread fills. */
struct feed {
	struct path path;
	struct sv_text bytes;
	bool piped;
	int ends[2];
	pthread_t writer;
};

static void *fill_pipe(void *context)
{
	const struct feed *feed = context;
	const ssize_t written =
		write(feed->ends[1], feed->bytes.bytes.items, feed->bytes.bytes.count);

	/* The reader may have given up. */
	(void)written;
	close(feed->ends[1]);
	return NULL;
}

static const char *open_feed(struct feed *feed, struct sv_text bytes, bool piped)
{
	*feed = (struct feed){ .bytes = bytes, .piped = piped };
	if (piped) {
		signal(SIGPIPE, SIG_IGN);
		REQUIRE(pipe(feed->ends) == 0);
		sprintf(feed->path.text, "/dev/fd/%d", feed->ends[0]);
		REQUIRE(pthread_create(&feed->writer, NULL, fill_pipe, feed) == 0);
	} else {
		feed->path = scratch_bytes("feed", bytes.bytes.items, bytes.bytes.count);
	}
	return feed->path.text;
}

static void close_feed(struct feed *feed)
{
	if (feed->piped) {
		close(feed->ends[0]);
		pthread_join(feed->writer, NULL);
	}
	sv_text_free(&feed->bytes);
}

/* Several windows long. */
static char *long_trace(struct truth *truth)
{
	return simulate_text(&(struct simulation){ 1, 2, 6, 1, 0.5, 0.02, .bytes = 400000 }, truth);
}

/* After one step, no number of cores has read all of it. */
static char *trace_of_many_steps(struct truth *truth)
{
	return simulate_text(&(struct simulation){ 1, 2, 6, 1, 0.5, 0.02, .bytes = 6000000 },
			     truth);
}

/* By negating its time, so that reading has to start again from the very end. */
static void put_last_record_first(char *text)
{
	strrchr(text, '{')[strlen("{\"time\":")] = '-';
}

/* Reads on to the end, checking each byte, and returns the offset reached. */
static size_t read_matching(struct sv_input *input, const char *text)
{
	struct sv_window *window = &input->window;
	struct sv_error error;
	enum sv_step step;

	do {
		assert_true(sv_window_offset(window, window->end) <= (int64_t)strlen(text));
		assert_memory_equal(window->at, text + sv_window_offset(window, window->at),
				    sv_window_left(window));
		assert_equal(*window->end, '"');
		assert_equal(window->end[SV_PADDING - 1], '"');
		window->at = window->end;
	} while ((step = sv_input_fill(input, &error)) == SV_STEP_MORE);
	assert_equal(step, SV_STEP_END);
	return (size_t)sv_window_offset(window, window->end);
}

static void check_seeks(struct sv_input *input, const char *text)
{
	const size_t length = strlen(text);
	struct random random = { 1 };
	struct sv_window window = { 0 };
	struct sv_error error;

	for (int i = 0; i < 50; i++) {
		const size_t offset = i ? random_below(&random, length) : length - 1;
		const size_t wanted = (size_t)sv_min(5000, (int64_t)(length - offset));

		assert_true(sv_input_seek(input, &window, (int64_t)offset, 5000, &error));
		assert_true(sv_window_left(&window) >= wanted);
		assert_memory_equal(window.at, text + offset, wanted);
	}
	free(window.bytes);
}

TEST(every_source_can_be_read_rewound_and_sought)
{
	char *text = long_trace(NULL);

	for (int kind = 0; kind < 2 * PACKINGS; kind++) {
		struct feed feed;
		struct sv_input input;
		struct sv_error error;

		assert_true(sv_input_open(
			&input, open_feed(&feed, pack((enum packing)(kind / 2), text), kind % 2),
			&error));
		input.keep_copy = true;
		for (int i = 0; i < 3; i++, input.window.at = input.window.end)
			assert_equal(sv_input_fill(&input, &error), SV_STEP_MORE);
		for (int pass = 0; pass < 2; pass++) {
			sv_input_rewind(&input);
			assert_equal(sv_window_offset(&input.window, input.window.at), 0);
			assert_equal(read_matching(&input, text), strlen(text));
			assert_false(input.cut_short);
			check_seeks(&input, text);
		}
		sv_input_close(&input);
		close_feed(&feed);
	}
	free(text);
}

TEST(every_source_can_be_made_seekable_after_its_start_was_looked_at)
{
	char *text = long_trace(NULL);

	for (int kind = 0; kind < 2 * PACKINGS; kind++) {
		struct feed feed;
		struct sv_input input;
		struct sv_error error;
		int64_t size;

		assert_true(sv_input_open(
			&input, open_feed(&feed, pack((enum packing)(kind / 2), text), kind % 2),
			&error));
		assert_equal(sv_input_fill(&input, &error), SV_STEP_MORE);
		assert_equal(sv_input_make_seekable(&input, &size, &error), SV_STEP_END);
		assert_equal(size, strlen(text));
		check_seeks(&input, text);
		sv_input_close(&input);
		close_feed(&feed);
	}
	free(text);
}

TEST(members_continue_one_another)
{
	for (enum packing packing = GZIP; packing < PACKINGS; packing++) {
		struct sv_text packed = pack(packing, "one ");
		struct sv_input input;
		struct sv_error error;

		add_member(&packed, packing, "", 0);
		sv_text_add_bytes(&packed, "\0\0\0\0", 4);
		add_member(&packed, packing, "two", 3);
		sv_text_add_bytes(&packed, "\0\0\0\0", 4);
		assert_true(sv_input_open_memory(&input, "", packed.bytes.items, packed.bytes.count,
						 &error));
		assert_equal(read_matching(&input, "one two"), 7);
		assert_false(input.cut_short);
		sv_input_close(&input);
		sv_text_free(&packed);
	}
}

static struct sv_error warning_after(struct sv_text packed, const char *expected)
{
	struct sv_input input;
	struct sv_warning_list warnings = { 0 };
	struct sv_error warning = { .code = SV_OK };

	assert_true(
		sv_input_open_memory(&input, "", packed.bytes.items, packed.bytes.count, &warning));
	assert_equal(read_matching(&input, expected), strlen(expected));
	assert_false(input.cut_short);
	sv_input_warn(&input, &warnings);
	if (warnings.list.count) {
		sv_error_set(&warning, (enum sv_error_code)warnings.list.items->kind, "%s",
			     warnings.list.items->text);
		warning.offset = warnings.list.items->offset;
	}
	sv_warnings_free(&warnings);
	sv_input_close(&input);
	sv_text_free(&packed);
	return warning;
}

TEST(zstd_may_open_with_any_skippable_frame)
{
	for (char first = 0x50; first <= 0x5f; first++) {
		struct sv_text packed = { 0 };

		sv_text_add_bytes(&packed,
				  (const char[]){ first, 0x2a, 0x4d, 0x18, 1, 0, 0, 0, '?' }, 9);
		add_member(&packed, ZSTD, "text", 4);
		assert_equal(warning_after(packed, "text").code, SV_OK);
	}
}

TEST(text_after_the_last_member_gets_a_warning)
{
	static const struct {
		const char *text;
		enum sv_error_code code;
	} trailers[] = {
		{ "\n", SV_ERROR_NOTE },
		{ "Shared connection to board closed.\r\n", SV_ERROR_NOTE },
		{ "a-1 [000] 1.0: sched_waking: comm=b pid=2\n", SV_ERROR_PARTIAL },
	};

	for (enum packing packing = GZIP; packing < PACKINGS; packing++) {
		for (size_t i = 0; i < SV_COUNT(trailers); i++) {
			struct sv_text packed = pack(packing, "text");
			const size_t end = packed.bytes.count;

			sv_text_add(&packed, trailers[i].text);

			const struct sv_error warning = warning_after(packed, "text");

			assert_equal(warning.code, trailers[i].code);
			assert_equal(warning.offset, end);
		}
	}
}

TEST(a_member_with_a_damaged_start_is_not_taken_for_text)
{
	for (enum packing packing = GZIP; packing < PACKINGS; packing++) {
		struct sv_text packed = pack(packing, "[]");
		const size_t second = packed.bytes.count;
		struct sv_error error;

		add_member(&packed, packing, "\n", 1);
		packed.bytes.items[second] = 'A';
		assert_null(try_load_bytes(packed.bytes.items, packed.bytes.count, NULL, &error));
		assert_equal(error.offset, second);
		sv_text_free(&packed);
	}
}

static struct sv_text as_atrace(const char *chatter, const char *text)
{
	uLongf length = compressBound(strlen(text));
	Bytef *stream = malloc(length);
	struct sv_text packed = { 0 };

	REQUIRE(stream && compress(stream, &length, (const Bytef *)text, strlen(text)) == Z_OK);
	sv_text_format(&packed, "%sTRACE:\n", chatter);
	sv_text_add_bytes(&packed, (const char *)stream, length);
	free(stream);
	return packed;
}

TEST(atrace_is_decompressed_after_its_messages)
{
	char *text = long_trace(NULL);

	for (int kind = 0; kind < 4; kind++) {
		const char *chatter = kind / 2 ? "* daemon started\ncapturing trace... done\n" : "";
		struct feed feed;
		struct sv_input input;
		struct sv_error error;

		assert_true(sv_input_open(
			&input, open_feed(&feed, as_atrace(chatter, text), kind % 2), &error));
		assert_equal(read_matching(&input, text), strlen(text));
		sv_input_rewind(&input);
		assert_equal(read_matching(&input, text), strlen(text));
		sv_input_close(&input);
		close_feed(&feed);
	}
	free(text);
}

TEST(atrace_may_come_a_byte_at_a_time)
{
	struct sv_text packed = as_atrace("capturing trace... done\n", "text");
	struct sv_input input;
	struct sv_error error;
	int ends[2];

	REQUIRE(pipe(ends) == 0);
	assert_true(sv_input_open_pipe(&input, "", ends[0], &error));
	input.source.never_block = true;
	for (size_t i = 0; i < packed.bytes.count; i++) {
		REQUIRE(write(ends[1], packed.bytes.items + i, 1) == 1);
		assert_int_not_equal(sv_input_fill(&input, &error), SV_STEP_FAILED);
	}
	close(ends[1]);
	assert_equal(read_matching(&input, "text"), 4);
	sv_input_close(&input);
	sv_text_free(&packed);
}

static const char short_trace[] = "{\"time\": 0, \"type\": \"job_arrival\", \"tid\": 1}\n"
				  "{\"time\": 1, \"type\": \"job_finished\", \"tid\": 1}\n";

TEST(a_cut_is_noticed_and_what_precedes_it_is_delivered)
{
	for (enum packing packing = GZIP; packing < PACKINGS; packing++) {
		struct sv_text packed = pack(packing, short_trace);
		size_t delivered = 0;

		for (size_t cut = SV_CODEC_MAGIC_MAX; cut < packed.bytes.count; cut++) {
			struct sv_input input;
			struct sv_error error;

			assert_true(
				sv_input_open_memory(&input, "", packed.bytes.items, cut, &error));

			const size_t reached = read_matching(&input, short_trace);

			assert_true(input.cut_short);
			assert_true(reached >= delivered);
			delivered = reached;
			sv_input_close(&input);
		}
		assert_equal(delivered, strlen(short_trace));
		sv_text_free(&packed);
	}
}

TEST(a_flipped_bit_never_passes_for_a_different_whole_trace)
{
	for (enum packing packing = GZIP; packing < PACKINGS; packing++) {
		struct sv_text packed = pack(packing, short_trace);
		size_t refused = 0;

		for (size_t at = SV_CODEC_MAGIC_MAX; at < packed.bytes.count; at++) {
			unsigned char *byte = (unsigned char *)&packed.bytes.items[at];
			struct sv_error error;

			*byte ^= (unsigned char)(1U << at % 8);

			struct sv_trace *trace = try_load_bytes(packed.bytes.items,
								packed.bytes.count, NULL, &error);

			if (trace && trace->run.metrics->totals.complete) {
				sv_input_rewind(&trace->reader->input);
				assert_equal(read_matching(&trace->reader->input, short_trace),
					     strlen(short_trace));
			}
			refused += !trace && strstr(error.text, "data is damaged");
			*byte ^= (unsigned char)(1U << at % 8);
			sv_trace_free(trace);
		}
		assert_true(refused > packed.bytes.count / 2);
		sv_text_free(&packed);
	}
}

TEST(damaged_compression_is_blamed_rather_than_what_it_decodes_to)
{
	char *text = long_trace(NULL);

	*strchr(text + 1000, '{') = '?';
	for (enum packing packing = GZIP; packing < PACKINGS; packing++) {
		struct sv_text packed = pack(packing, text);
		struct sv_error error;

		packed.bytes.items[packed.bytes.count - 3] ^= 1;
		assert_null(try_load_bytes(packed.bytes.items, packed.bytes.count, NULL, &error));
		assert_contains(error.text, "data is damaged");
		sv_text_free(&packed);
	}
	free(text);
}

static void check_records_read_back(const struct sv_trace *trace, const struct truth *truth)
{
	const struct sv_record_log *log = &trace->store.log;
	struct sv_record record = { 0 };
	struct sv_error error;

	for (size_t i = 0; i < sv_log_count(log); i++) {
		if (!sv_log_read(log, i, &record, &error))
			FAIL("record %zu: %s", i, error.text);
		assert_string_equal(
			sv_record_type(&record),
			sv_names_text(&trace->run.registry.types, sv_log_note(log, i).type));
	}
	assert_equal(record.time_ns, truth->end_ns);
	sv_record_release(&record);
}

/* Finding the damaged record's line reads the start of the input once more. */
TEST(records_can_be_read_back_after_a_restart_and_a_warning)
{
	struct truth truth;
	char *text = long_trace(&truth);

	*strstr(text, "time") = 'T';
	put_last_record_first(text);
	for (int kind = 0; kind < 2 * PACKINGS; kind++) {
		struct feed feed;
		struct sv_trace *trace = load_file(
			open_feed(&feed, pack((enum packing)(kind / 2), text), kind % 2), NULL);

		assert_equal(trace->restarts, 1);
		assert_equal(sv_metrics_warning(trace->run.metrics, 0)->line, 2);
		assert_equal(sv_log_count(&trace->store.log), truth.records - 1);
		check_records_read_back(trace, &truth);
		sv_trace_free(trace);
		close_feed(&feed);
	}
	truth_free(&truth);
	free(text);
}

static void check_only_a_restart_fails(const char *reason)
{
	struct truth truth;
	char *text = long_trace(&truth);
	struct sv_error error;
	struct feed feed;
	struct sv_metrics *metrics =
		sv_metrics_of_file(open_feed(&feed, pack(PLAIN, text), true), NULL, &error);

	close_feed(&feed);
	assert_non_null(metrics);
	assert_equal(metrics->totals.records, truth.records);
	sv_metrics_free(metrics);

	put_last_record_first(text);
	assert_null(sv_metrics_of_file(open_feed(&feed, pack(PLAIN, text), true), NULL, &error));
	close_feed(&feed);
	assert_contains(error.text, "must be read a second time");
	assert_contains(error.text, reason);
	truth_free(&truth);
	free(text);
}

TEST(with_no_temporary_folder_only_a_restart_fails)
{
	const struct path missing = scratch_path("missing");

	setenv("TMPDIR", missing.text, 1);
	check_only_a_restart_fails(missing.text);
	setenv("TMPDIR", scratch_path("").text, 1);
}

TEST(with_a_full_temporary_folder_only_a_restart_fails)
{
	struct rlimit before;

	REQUIRE(getrlimit(RLIMIT_FSIZE, &before) == 0);
	signal(SIGXFSZ, SIG_IGN);
	REQUIRE(setrlimit(RLIMIT_FSIZE, &(struct rlimit){ 200000, before.rlim_max }) == 0);
	check_only_a_restart_fails("too large");
	REQUIRE(setrlimit(RLIMIT_FSIZE, &before) == 0);
}

TEST(a_file_that_changes_is_not_read_back)
{
	const struct path path = scratch_file("rerun.json", short_trace);
	struct sv_trace *trace = load_file(path.text, NULL);
	struct sv_record record = { 0 };
	struct sv_error error;

	/* The same size, so only its time tells. */
	scratch_file("rerun.json", short_trace);
	REQUIRE(utimensat(AT_FDCWD, path.text, (struct timespec[2]){ 0 }, 0) == 0);
	assert_false(sv_log_read(&trace->store.log, 0, &record, &error));
	assert_contains(error.text, "rerun.json: " SV_CHANGED);
	sv_trace_free(trace);
}

TEST(a_file_that_is_rewritten_while_it_loads_is_refused)
{
	char *first = trace_of_many_steps(NULL), *second = strdup(first);
	const struct path path = scratch_file("rerun.json", first);
	struct sv_error error;
	struct sv_trace *trace = sv_trace_begin(sv_reader_new(path.text, NULL, &error), NULL,
						SV_KEEP_METRICS, &error);
	enum sv_step step = sv_trace_advance(trace, &error);

	REQUIRE(second);
	assert_equal(step, SV_STEP_MORE);
	/* The two runs line up, so their mixture is valid JSON. */
	for (char *at = second; (at = strstr(at, "\"tid\": ")); at++)
		at[strlen("\"tid\": ")]++;
	scratch_file("rerun.json", second);
	REQUIRE(utimensat(AT_FDCWD, path.text, (struct timespec[2]){ 0 }, 0) == 0);
	while (step == SV_STEP_MORE)
		step = sv_trace_advance(trace, &error);
	assert_equal(step, SV_STEP_FAILED);
	assert_contains(error.text, "rerun.json: was overwritten");
	sv_trace_free(trace);
	free(first);
	free(second);
}

TEST(a_file_that_grows_while_it_loads_is_read_on)
{
	struct truth truth;
	char *text = trace_of_many_steps(&truth);
	const size_t written = strlen(text) - 1000;
	const struct path path = scratch_bytes("growing.json", text, written);
	struct sv_error error;
	struct sv_trace *trace = sv_trace_begin(sv_reader_new(path.text, NULL, &error), NULL,
						SV_KEEP_METRICS, &error);
	enum sv_step step = sv_trace_advance(trace, &error);
	FILE *file = fopen(path.text, "a");

	REQUIRE(file && fputs(text + written, file) >= 0 && fclose(file) == 0);
	while (step == SV_STEP_MORE)
		step = sv_trace_advance(trace, &error);
	assert_equal(step, SV_STEP_END);
	assert_equal(trace->run.registry.info.records, truth.records);
	sv_trace_free(trace);
	truth_free(&truth);
	free(text);
}

TEST(standard_input_is_read_from_where_it_stands)
{
	const int saved = dup(STDIN_FILENO);
	const int file = open(scratch_file("stdin", "skipped kept").text, O_RDONLY);
	struct sv_input input;
	struct sv_error error;

	REQUIRE(lseek(file, 8, SEEK_SET) == 8 && dup2(file, STDIN_FILENO) == STDIN_FILENO);
	assert_true(sv_input_open(&input, "-", &error));
	assert_string_equal(input.name, "standard input");
	assert_equal(read_matching(&input, "kept"), 4);
	sv_input_close(&input);
	dup2(saved, STDIN_FILENO);
	close(saved);
	close(file);
}

TEST(what_cannot_be_opened_says_why)
{
	struct sv_error error;

	assert_null(sv_metrics_of_file(scratch_path("absent").text, NULL, &error));
	assert_contains(error.text, "absent: cannot open: No such file");
	assert_null(sv_metrics_of_file(scratch_path("").text, NULL, &error));
	assert_contains(error.text, "is a folder");
	assert_null(sv_metrics_of_file(scratch_file("empty", "").text, NULL, &error));
	assert_contains(error.text, "empty: the file is empty");
}

TEST(a_record_may_be_longer_than_a_window_but_not_than_the_limit)
{
	static const char start[] = "[{\"time\": 1, \"type\": \"note\", \"text\": \"";
	const size_t size = SV_RECORD_LIMIT + 100, long_record = 1 << 20;
	char *text = malloc(size);
	struct sv_record record = { 0 };
	struct sv_field field;
	struct sv_error error;

	REQUIRE(text);
	memset(text, 'x', size);
	memcpy(text, start, sizeof(start) - 1);
	assert_null(try_load_bytes(text, size, NULL, &error));
	assert_contains(error.text, "byte 1: a record is longer than the limit");
	sprintf(text + strlen(start) + long_record, "\"}]");

	struct sv_trace *trace = load_text(text, NULL);

	assert_true(sv_log_read(&trace->store.log, 0, &record, &error));
	assert_true(sv_record_field(&record, "text", &field));
	assert_equal(strlen(field.text), long_record);
	sv_record_release(&record);
	sv_trace_free(trace);
	free(text);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_source_can_be_read_rewound_and_sought),
		cmocka_unit_test(every_source_can_be_made_seekable_after_its_start_was_looked_at),
		cmocka_unit_test(members_continue_one_another),
		cmocka_unit_test(zstd_may_open_with_any_skippable_frame),
		cmocka_unit_test(text_after_the_last_member_gets_a_warning),
		cmocka_unit_test(a_member_with_a_damaged_start_is_not_taken_for_text),
		cmocka_unit_test(atrace_is_decompressed_after_its_messages),
		cmocka_unit_test(atrace_may_come_a_byte_at_a_time),
		cmocka_unit_test(a_cut_is_noticed_and_what_precedes_it_is_delivered),
		cmocka_unit_test(a_flipped_bit_never_passes_for_a_different_whole_trace),
		cmocka_unit_test(damaged_compression_is_blamed_rather_than_what_it_decodes_to),
		cmocka_unit_test(records_can_be_read_back_after_a_restart_and_a_warning),
		cmocka_unit_test(with_no_temporary_folder_only_a_restart_fails),
		cmocka_unit_test(with_a_full_temporary_folder_only_a_restart_fails),
		cmocka_unit_test(a_file_that_changes_is_not_read_back),
		cmocka_unit_test(a_file_that_is_rewritten_while_it_loads_is_refused),
		cmocka_unit_test(a_file_that_grows_while_it_loads_is_read_on),
		cmocka_unit_test(standard_input_is_read_from_where_it_stands),
		cmocka_unit_test(what_cannot_be_opened_says_why),
		cmocka_unit_test(a_record_may_be_longer_than_a_window_but_not_than_the_limit),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
