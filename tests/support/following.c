#include "tests/support/following.h"

#include "tests/support/unit.h"

#include "analysis/metrics/metrics.h"
#include "base/portable.h"
#include "follow/trial_flush.h"
#include "tables/jobs.h"
#include "tables/tables.h"

#include <fcntl.h>
#include <unistd.h>

enum {
	PIECES = 24,
	LONGEST_REST_MS = 100,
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

void add_writer(struct following *following, const char *path, enum way way)
{
	struct writer *writer = &following->writers[following->count++];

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

static void take_row(const struct sv_run *run, const struct sv_miss *miss, void *context)
{
	struct following *following = context;

	add_row(&following->rows, run, miss);
}

static void take_failure(struct following *following, const struct sv_error *error)
{
	if (!following->may_fail || error->code == SV_ERROR_MEMORY)
		FAIL("%s", error->text);
	following->has_failed = true;
}

static void begin(struct following *following, const struct sv_follow_plan *plan)
{
	const char *paths[MOST_FILES];
	struct sv_error error;

	for (size_t i = 0; i < following->count; i++)
		paths[i] = following->writers[i].path.text;
	following->gate.list = (struct sv_miss_list){ .take = take_row, .context = following };
	following->follower =
		sv_follow_begin(sv_reader_new_files(paths, following->count, plan->options, &error),
				plan, following->now_ms, &error);
	if (!following->follower)
		take_failure(following, &error);
}

static void draw(struct sv_drawn_tracks *tracks, struct sv_run *run)
{
	REQUIRE(sv_run_misses(run) && sv_update_tracks(tracks, run) &&
		sv_place_misses(run->misses, run, tracks));
}

/* Puts the clock past any rest between passes, and then looks at the trace as the viewer would. */
static void catch_up(struct following *following)
{
	if (following->has_failed)
		return;

	struct sv_follower *follower = following->follower;
	const unsigned traces = follower->traces;
	enum sv_step step = SV_STEP_MORE;
	struct sv_error error;

	while (step == SV_STEP_MORE) {
		following->now_ms += follower->pass.state == SV_PASS_NONE ? LONGEST_REST_MS : 0;
		step = sv_follow_advance(follower, following->now_ms, &error);
	}
	if (step == SV_STEP_FAILED ||
	    (follower->trace->run.store && !sv_trial_flush(follower->trace, &error)) ||
	    !sv_trace_refresh(follower->trace, &error)) {
		take_failure(following, &error);
		return;
	}
	if (follower->traces != traces)
		sv_tracks_free(&following->tracks);
	if (following->follower->trace->run.store)
		draw(&following->tracks, &following->follower->trace->run);
}

static void give(struct following *following, struct writer *writer, size_t length)
{
	const size_t end = (size_t)sv_min((int64_t)(writer->given + length),
					  (int64_t)writer->bytes.bytes.count);

	while (writer->given < end) {
		const ssize_t count = write(writer->fd, writer->bytes.bytes.items + writer->given,
					    end - writer->given);

		REQUIRE(count > 0);
		writer->given += (size_t)count;
		catch_up(following);
	}
}

void feed_at_once(struct following *following, const struct sv_follow_plan *plan)
{
	for (size_t i = 0; i < following->count; i++) {
		struct writer *writer = &following->writers[i];

		writer->given = writer->bytes.bytes.count;
		REQUIRE(write(writer->fd, sv_text_string(&writer->bytes), writer->given) ==
			(ssize_t)writer->given);
	}
	begin(following, plan);
	catch_up(following);
}

void feed_in_pieces(struct following *following, const struct sv_follow_plan *plan, uint64_t seed)
{
	struct random random = { seed };

	begin(following, plan);
	for (size_t i = 0; i < PIECES * following->count; i++) {
		struct writer *writer =
			&following->writers[random_below(&random, following->count)];
		const size_t most =
			random_chance(&random, 0.3)
				? 9
				: (size_t)sv_max(1,
						 3 * (int64_t)writer->bytes.bytes.count / PIECES);

		give(following, writer, 1 + random_below(&random, most));
	}
	for (size_t i = 0; i < following->count; i++)
		give(following, &following->writers[i], following->writers[i].bytes.bytes.count);
}

void end_input(struct following *following, enum way way)
{
	for (size_t i = 0; i < following->count; i++)
		close(following->writers[i].fd);
	catch_up(following);
	if (following->has_failed)
		return;
	if (way == BY_PIPE)
		assert_true(sv_trace_is_final(following->follower->trace));
	if (sv_trace_is_final(following->follower->trace))
		return;
	sv_follow_stop(following->follower, following->now_ms);
	catch_up(following);
	if (following->has_failed)
		return;
	assert_true(following->follower->trace->ended);
	assert_false(following->follower->trace->run.metrics->totals.complete);
}

void clear_following(struct following *following)
{
	sv_follower_free(following->follower);
	sv_miss_gate_free(&following->gate);
	sv_tracks_free(&following->tracks);
	sv_text_free(&following->rows);
	for (size_t i = 0; i < following->count; i++) {
		unlink(following->writers[i].path.text);
		sv_text_free(&following->writers[i].bytes);
	}
}

size_t check_rows(const struct following *following, struct sv_trace *whole)
{
	const struct sv_misses *misses = sv_run_misses(&whole->run);
	size_t given = 0, length = 0;

	if (following->gate.list.renumbered)
		return following->gate.list.taken;
	for (size_t i = 0; i < misses->list.count; i++) {
		struct sv_text row = { 0 };

		add_row(&row, &whole->run, &misses->list.items[i]);
		if (strstr(sv_text_string(&following->rows), sv_text_string(&row))) {
			given++;
			length += row.bytes.count;
		}
		sv_text_free(&row);
	}
	assert_equal(following->rows.bytes.count, length);
	return given;
}

void check_tracks(struct following *following)
{
	struct sv_drawn_tracks fresh = { 0 };

	draw(&fresh, &following->follower->trace->run);
	assert_equal(following->tracks.list.count, fresh.list.count);
	for (size_t i = 0; i < fresh.list.count; i++) {
		const struct sv_drawn_track *kept = &following->tracks.list.items[i],
					    *made = &fresh.list.items[i];

		assert_equal(kept->counter.series.points.count, made->counter.series.points.count);
		assert_equal(kept->rows.count, made->rows.count);
		for (size_t row = 0; row < made->rows.count; row++) {
			const struct sv_lane *a = &kept->rows.items[row],
					     *b = &made->rows.items[row];

			assert_equal(a->slices.count, b->slices.count);
			assert_equal(sv_lane_busy_ns(a, SV_ALL_TIME),
				     sv_lane_busy_ns(b, SV_ALL_TIME));
		}
	}
	sv_tracks_free(&fresh);
}
