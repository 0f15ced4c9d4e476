#include "tests/support/following.h"

#include "tests/support/unit.h"

#include "analysis/metrics/metrics.h"
#include "base/portable.h"
#include "tables/jobs.h"
#include "tables/tables.h"

#include <fcntl.h>
#include <unistd.h>

enum {
	PIECES = 24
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

void add_writer(struct bench *bench, const char *path, enum way way)
{
	struct writer *writer = &bench->writers[bench->count++];

	*writer = (struct writer){ .path = scratch_path(sv_file_name(path)),
				   .bytes = way == UNPACKED ? unpack(path) : read_file(path) };
	if (strcmp(writer->path.text, path) == 0)
		writer->path = scratch_path("fed");
	unlink(writer->path.text);
	REQUIRE(way != BY_PIPE || mkfifo(writer->path.text, 0600) == 0);
	writer->fd = open(writer->path.text, O_RDWR | O_CREAT | O_NONBLOCK | O_CLOEXEC, 0600);
	REQUIRE(writer->fd >= 0);
	fcntl(writer->fd, F_SETPIPE_SZ, MEBIBYTE / 4);
}

static void add_row(struct sv_text *rows, const struct sv_run *run, const struct sv_miss *miss)
{
	const struct sv_job_row row = sv_miss_row(run, miss);

	for (size_t i = 0; sv_misses_table.columns[i].name; i++) {
		sv_text_add(rows, i ? "," : "<");
		sv_value_add(rows, sv_column_value(&sv_misses_table.columns[i], &row), SV_FORM_CSV);
	}
	sv_text_add(rows, ">");
}

static bool take_row(const struct sv_run *run, const struct sv_miss *miss, void *context)
{
	struct bench *bench = context;

	add_row(&bench->rows, run, miss);
	bench->row_count++;
	return true;
}

static void begin(struct bench *bench, const struct sv_follow_plan *plan)
{
	const char *paths[MOST_FILES];
	struct sv_error error;

	for (size_t i = 0; i < bench->count; i++)
		paths[i] = bench->writers[i].path.text;
	bench->miss_gate = (struct sv_miss_gate){ .take = take_row, .context = bench };
	bench->follower =
		sv_follow_begin(sv_reader_new_files(paths, bench->count, plan->options, &error),
				plan, &bench->trace, &error);
	if (!bench->follower)
		FAIL("%s", error.text);
}

static void draw(struct sv_drawn_tracks *tracks, struct sv_run *run)
{
	const struct sv_misses *misses = sv_run_misses(run);

	REQUIRE(misses && sv_update_tracks(tracks, run, misses));
}

/* It takes no rest between passes, and looks at the trace as the viewer would. */
static void catch_up(struct bench *bench)
{
	struct sv_follower *follower = bench->follower;
	const unsigned traces = follower->traces;
	enum sv_step step = SV_STEP_MORE;
	struct sv_error error;

	while (step == SV_STEP_MORE) {
		follower->next_pass_ms = 0;
		step = sv_follow_advance(follower, &bench->trace, &error);
		if (step == SV_STEP_FAILED ||
		    (follower->plan.notes_endings &&
		     !sv_miss_gate_check(&bench->miss_gate, follower, bench->trace, false, &error)))
			FAIL("%s", error.text);
	}
	if ((bench->trace->run.store && !sv_trace_preview(bench->trace, &error)) ||
	    !sv_trace_refresh(bench->trace, &error))
		FAIL("%s", error.text);
	if (follower->traces != traces)
		sv_tracks_free(&bench->tracks);
	if (bench->trace->run.store)
		draw(&bench->tracks, &bench->trace->run);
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

void feed_in_pieces(struct bench *bench, const struct sv_follow_plan *plan, uint64_t seed)
{
	struct random random = { seed };

	begin(bench, plan);
	for (size_t i = 0; i < PIECES * bench->count; i++) {
		struct writer *writer = &bench->writers[random_below(&random, bench->count)];
		const size_t most =
			random_chance(&random, 0.3) ? 9 : 3 * writer->bytes.bytes.count / PIECES;

		give(bench, writer, 1 + random_below(&random, most));
	}
	for (size_t i = 0; i < bench->count; i++)
		give(bench, &bench->writers[i], bench->writers[i].bytes.bytes.count);
}

void end_input(struct bench *bench, enum way way)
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

void clear_bench(struct bench *bench)
{
	sv_follower_free(bench->follower, bench->trace);
	sv_trace_free(bench->trace);
	sv_miss_gate_free(&bench->miss_gate);
	sv_tracks_free(&bench->tracks);
	sv_text_free(&bench->rows);
	for (size_t i = 0; i < bench->count; i++) {
		unlink(bench->writers[i].path.text);
		sv_text_free(&bench->writers[i].bytes);
	}
}

size_t check_rows(const struct bench *bench, struct sv_trace *whole)
{
	const struct sv_misses *misses = sv_run_misses(&whole->run);
	size_t given = 0, length = 0;

	if (bench->miss_gate.outdated)
		return bench->row_count;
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

void check_tracks(struct bench *bench)
{
	struct sv_drawn_tracks fresh = { 0 };

	draw(&fresh, &bench->trace->run);
	assert_equal(bench->tracks.list.count, fresh.list.count);
	for (size_t i = 0; i < fresh.list.count; i++) {
		const struct sv_drawn_track *kept = &bench->tracks.list.items[i],
					    *made = &fresh.list.items[i];

		assert_equal(kept->counter.series.points.count, made->counter.series.points.count);
		assert_equal(kept->rows.count, made->rows.count);
		for (size_t row = 0; row < made->rows.count; row++) {
			const struct sv_lane *a = &kept->rows.items[row].lane,
					     *b = &made->rows.items[row].lane;

			assert_equal(a->slices.count, b->slices.count);
			assert_equal(sv_lane_busy_ns(a, SV_ALL_TIME),
				     sv_lane_busy_ns(b, SV_ALL_TIME));
		}
	}
	sv_tracks_free(&fresh);
}
