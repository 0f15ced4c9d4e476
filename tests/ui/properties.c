/* What must hold on every screen, checked over seeded walks. */
#include "analysis/explain/interferers.h"
#include "base/unicode.h"
#include "tests/support/screen.h"
#include "tests/support/simulator.h"
#include "tests/support/sketch.h"
#include "tests/support/unit.h"
#include "ui/control/actions.h"
#include "ui/document/position.h"
#include "ui/frame.h"

#include <stdlib.h>

static const char *const samples[] = {
	"biglittle.json",       "backlog.json",           "dropped.json.gz",
	"stopped.json",         "legacy.json.gz",         "litmus/gedf",
	"litmus/pfp",           "chrome/compile.json.gz", "chrome/control-loop.json",
	"qemu/trace-writes.gz", "linux/inversion.txt.gz"
};

static int between(struct random *random, int least, int most)
{
	return (int)random_between(random, least, most);
}

static struct sv_capabilities any_capabilities(struct random *random)
{
	static const int colours[] = { 0, 8, 16, 256 };
	const struct sv_glyphs *const glyphs[] = { &sv_unicode_glyphs, &sv_console_glyphs,
						   &sv_ascii_glyphs };

	return (struct sv_capabilities){ colours[between(random, 0, 3)],
					 between(random, 0, 1) ? 64 : 65536,
					 glyphs[between(random, 0, 2)] };
}

static void assert_miss_shows(const struct screen *screen, struct sv_scale scale, int y,
			      int64_t time_ns)
{
	if (sv_range_holds(scale.range, time_ns))
		assert_equal(
			sv_grid_cell(&screen->grid, scale.x + sv_scale_column(scale, time_ns), y)
				->code,
			screen->viewer.display.palette.glyphs->miss);
}

static bool lane_holds(const struct sv_viewer *viewer, const struct sv_lane_row *row, uint32_t task,
		       uint32_t cpu)
{
	const bool folded =
		sv_is_heading(row->kind) && sv_lane_has_flag(viewer->doc, row, SV_LANE_IS_TOGGLED);

	for (uint32_t i = 0; (folded || row->kind == SV_LANE_CPU_GROUP) && i < row->members; i++)
		if (viewer->doc->lanes.members.items[row->first_member + i] == cpu)
			return true;
	return (row->kind == SV_LANE_TASK && row->index == task) ||
	       (row->kind == SV_LANE_CPU && row->index == cpu) ||
	       (row->kind == SV_LANE_TASKS && folded);
}

/* From the jobs themselves, and not from the list of misses that the viewer draws from. */
static size_t assert_misses_show(const struct screen *screen)
{
	const struct sv_viewer *viewer = &screen->viewer;
	const struct sv_layout layout = sv_view_layout(viewer->view);
	const struct sv_scale window = sv_window_scale(viewer->doc),
			      whole = sv_overview_scale(viewer->doc);
	size_t checked = 0;

	for (uint32_t index = 0; index < viewer->doc->run->registry.tasks.count; index++) {
		const struct sv_stored_task *task = sv_run_task(viewer->doc->run, index);

		for (size_t i = 0; i < task->jobs.count; i++) {
			const struct sv_verdict verdict =
				sv_run_judge(viewer->doc->run, SV_COPIED(sv_stored_job(task, i)));
			const struct sv_lane_slice *slice =
				verdict.missed ? sv_lane_at(&task->lane, verdict.miss_ns,
							    SV_LOCAL(sv_lane_slice))
					       : NULL;

			if (!verdict.missed)
				continue;
			assert_true(sv_range_holds(whole.range, verdict.miss_ns));
			assert_miss_shows(screen, whole, layout.overview.y, verdict.miss_ns);
			for (int line = 0; line < layout.list.rows; line++) {
				const size_t row = sv_timeline_view.row_at(viewer->view, 0, line);

				if (row < viewer->doc->lanes.rows.count &&
				    lane_holds(viewer, &viewer->doc->lanes.rows.items[row], index,
					       slice && slice->job == sv_stored_job(task, i).number
						       ? slice->who
						       : SV_NONE)) {
					assert_miss_shows(screen, window, layout.list.y + line,
							  verdict.miss_ns);
					checked += sv_range_holds(window.range, verdict.miss_ns);
				}
			}
		}
	}
	return checked;
}

TEST(a_miss_is_never_hidden_at_any_zoom_size_or_palette)
{
	static const char *const keys[] = { "+", "+", "-", "-", "e",     "E", "h", "l",    "H", "L",
					    "j", "k", "0", "w", "Space", "p", "v", "PgDn", "g" };
	size_t checked = 0;

	for (uint64_t seed = 1; seed <= 8; seed++) {
		const struct simulation simulation = {
			seed,
			.processors = 1 + (uint32_t)(seed * seed % 23),
			.tasks = 10 * (uint32_t)seed,
			.load = 1.2,
			.overruns = 0.1,
			.drop_late = seed % 2,
			.bytes = 400000,
		};
		struct screen *screen =
			screen_open(simulate_file(&simulation, "late.json", NULL).text,
				    seed % 3 ? OPTIONS("implicit-deadlines", "") : NULL);
		struct random random = { seed };

		for (int step = 0; step < 150; step++) {
			if (step % 10 == 0) {
				sv_viewer_resize(&screen->viewer, between(&random, 20, 160),
						 between(&random, 8, 40));
				sv_viewer_set_capabilities(&screen->viewer,
							   any_capabilities(&random));
			}
			screen_press(screen, keys[random_below(&random, SV_COUNT(keys))]);
			/* The next key takes away a message, which may cover a lane. */
			screen_press(screen, "Ctrl-L");
			checked += assert_misses_show(screen);
		}
		screen_close(screen);
	}
	assert_true(checked > 1000);
}

static bool is_on_screen(const struct sv_viewer *viewer, uint32_t task, uint32_t cpu)
{
	for (int line = 0; line < sv_view_layout(viewer->view).list.rows; line++)
		if (lane_holds(viewer,
			       &viewer->doc->lanes.rows
					.items[sv_timeline_view.row_at(viewer->view, 0, line)],
			       task, cpu))
			return true;
	return false;
}

TEST(with_64_processors_and_500_tasks_e_shows_the_job_its_processors_and_their_holders)
{
	for (uint32_t clusters = 1; clusters <= 16; clusters *= 4) {
		const struct simulation simulation = { clusters,        .processors = 64,
						       .tasks = 500,    .clusters = clusters,
						       .load = 1.3,     .overruns = 0.05,
						       .bytes = 6000000 };
		struct screen *screen =
			screen_open(simulate_file(&simulation, "wide.json", NULL).text,
				    OPTIONS("implicit-deadlines", ""));
		const struct sv_viewer *viewer = &screen->viewer;
		struct sv_interferers found = { 0 };
		size_t holders = 0;

		for (int miss = 0; miss < 20; miss++) {
			screen_press(screen, "e");

			const struct sv_job *job = sv_selected_job(viewer->doc, SV_LOCAL(sv_job));

			assert_true(is_on_screen(viewer, job->task, SV_NONE));
			for (uint32_t cpu = 0; cpu < 64; cpu++)
				if (sv_run_may_use(viewer->doc->run, job->task, cpu,
						   job->release_ns))
					assert_true(is_on_screen(viewer, SV_NONE, cpu));
			assert_true(sv_find_interferers(viewer->doc->run, job, SV_NAMED_INTERFERERS,
							&found));
			for (size_t i = 0; i < found.list.count && i < 2; i++, holders++)
				assert_true(
					is_on_screen(viewer, found.list.items[i].task, SV_NONE));
		}
		assert_true(holders > 10);
		sv_interferers_free(&found);
		screen_close(screen);
	}
}

/* A label that had lost a digit would not be the time of its tick. */
static size_t assert_labels_are_whole(struct screen *screen)
{
	const struct sv_viewer *viewer = &screen->viewer;
	const char *row = screen_row(screen, sv_view_layout(viewer->view).titles.y);
	const struct sv_scale scale = sv_window_scale(viewer->doc);
	int64_t base_ns = SV_UNKNOWN;
	size_t labels = 0;

	for (const char *at = row + scale.x; *at; at++) {
		const bool relative = at[1] == '+';
		const char *digits = at + 1 + relative;
		const size_t length = strspn(digits, "0123456789.");
		struct sv_error error;
		char text[48];
		int64_t time_ns;

		if ((*at != '|' && *at != 'V') || !length || (relative && base_ns == SV_UNKNOWN))
			continue;

		/* A label's unit follows it, or else is at the start of the row. */
		const size_t own = digits[length] == ' ' ? strspn(digits + length + 1, "mnus") : 0;

		snprintf(text, sizeof(text), "%.*s%.*s", (int)length, digits,
			 (int)(own ? own : strspn(row + 2, "mnus")),
			 own ? digits + length + 1 : row + 2);
		assert_true(sv_parse_time(text, SV_UNIT_S, &time_ns, &error));
		if (own)
			base_ns = time_ns;
		assert_equal(scale.x + sv_scale_column(scale, time_ns + (relative ? base_ns : 0)),
			     at - row);
		labels++;
	}
	return labels;
}

TEST(axis_labels_are_whole_and_stand_at_their_times)
{
	struct random random = { 7 };

	for (size_t sample = 0; sample < SV_COUNT(samples); sample++) {
		struct screen *screen = screen_open(sample_path(samples[sample]).text, NULL);

		sv_viewer_set_capabilities(&screen->viewer, IN_ASCII);
		screen_press(screen, "e 0");
		for (int zoom = 0; zoom < 36; zoom++) {
			sv_viewer_resize(&screen->viewer, between(&random, 80, 200), 24);
			screen_press(screen, "l");
			assert_true(assert_labels_are_whole(screen) >= 1);
			screen_press(screen, "+");
		}
		screen_close(screen);
	}
}

static void do_anything(struct screen *screen, struct random *random)
{
	static const char *const lines[] = {
		":deadline *=3ms",
		":deadline 1",
		":implicit-deadlines",
		":1:1",
		":0.01",
		":window 1 2",
		":range 0 99999",
		":lane cpu 0",
		":lane cores 0",
		":lane server 1",
		":pin frequency 0",
		":fold cluster",
		":fold usable",
		":sort slack",
		"/1",
		"/miss",
		"&t",
		"&cpu:1",
		"&job task:2",
		":deadline *=1ms",
		":deadline 50us",
		":period 20ms",
		":wakeup 2",
		":lane spans 100",
	};
	const struct sv_keymap *keymap = &screen->viewer.display.keymap;
	const uint32_t key =
		keymap->bindings.items[random_below(random, keymap->bindings.count)].key;
	const int choice = between(random, 0, 39);

	if (choice == 0)
		sv_viewer_resize(&screen->viewer, between(random, 1, 12), between(random, 1, 8));
	else if (choice <= 2)
		sv_viewer_resize(&screen->viewer, between(random, 1, 130), between(random, 1, 40));
	else if (choice == 3)
		sv_viewer_set_capabilities(&screen->viewer, any_capabilities(random));
	else if (choice <= 7)
		screen_point(screen,
			     (enum sv_key)between(random, SV_MOUSE_PRESS, SV_MOUSE_WHEEL_DOWN),
			     between(random, -1, screen->viewer.display.columns),
			     between(random, -1, screen->viewer.display.rows));
	else if (choice <= 10 && !screen->viewer.status.awaits_letter)
		screen_enter(screen, lines[random_below(random, SV_COUNT(lines))]);
	else if (screen->viewer.status.prompt.kind != SV_PROMPT_NONE && choice <= 20)
		screen_press(screen, "Esc");
	else if (key != 'q')
		screen_press(screen, sv_key_name(key).text);
}

static void assert_valid_frame(struct screen *screen)
{
	const struct sv_view_position *at = &screen->viewer.doc->at;

	if (!sv_draw_frame(&screen->viewer, &screen->grid))
		FAIL("no frame: %s", screen->viewer.failure.text);
	assert_true(sv_range_holds(at->window, at->cursor_ns));
	for (size_t i = 0; i < screen->grid.cells.count; i++) {
		const struct sv_cell *cell = &screen->grid.cells.items[i];

		if (cell->code
			    ? sv_is_control(cell->code) ||
				      (screen->grid.glyphs == &sv_ascii_glyphs && cell->code > '~')
			    : i % (size_t)screen->grid.columns == 0 ||
				      sv_code_width(cell[-1].code) != 2)
			FAIL("cell %zu holds U+%04X", i, cell->code);
	}
}

/* Closes the screen. */
static void walk(struct screen *screen, uint64_t seed, int steps)
{
	struct random random = { seed };

	for (int step = 0; step < steps; step++) {
		if (step % 5 == 4)
			sv_viewer_work(&screen->viewer);
		do_anything(screen, &random);
		assert_valid_frame(screen);
	}
	screen_close(screen);
}

/* WALK_SEEDS=N walks N times as far. */
static uint64_t seed_count(void)
{
	const char *given = getenv("WALK_SEEDS");

	return given ? strtoull(given, NULL, 10) : 1;
}

TEST(random_keys_and_sizes_over_each_sample)
{
	const char *other = getenv("WALK_TRACE");

	for (uint64_t seed = 0; seed < seed_count() * (other ? 1 : SV_COUNT(samples)); seed++)
		walk(screen_begin(other ? other
					: sample_path(samples[seed % SV_COUNT(samples)]).text,
				  NULL),
		     seed, 1200);
}

TEST(random_keys_and_sizes_over_pairs_of_samples)
{
	for (uint64_t seed = 0; seed < seed_count() * SV_COUNT(samples); seed++) {
		const size_t other = (seed + 1 + seed / SV_COUNT(samples)) % SV_COUNT(samples);

		walk(screen_begin_pair(sample_path(samples[seed % SV_COUNT(samples)]).text,
				       sample_path(samples[other]).text, NULL),
		     seed, 500);
	}
}

TEST(random_keys_and_sizes_over_odd_traces)
{
	static const char *const odd[] = {
		"0 resched",
		"0 job_arrival tid=1; 1 job_finished tid=1; 1 deadline_miss tid=1; 1 deadline_miss tid=1; 2 processor_active proc=0 duration=1",
		"-4e9 job_arrival tid=1 deadline=4.6e9; -1 task_scheduled tid=1 cpu=9223372036854775807; 4.6e9 job_finished tid=1",
		"0 frequency_update cluster_id=5 frequency=0; 0 proc_sleep cpu=0; 0 proc_idled cpu=1 cluster_id=2; 1e-9 job_arrival tid=1 deadline=0; 2e-9 x\\u001b[2J 日本=\"語\"",
		"2 job_finished tid=1; 0 job_arrival tid=1 deadline=1; 0 serv_ready tid=1 deadline=1; 0 task_scheduled tid=1 cpu=0; 0 task_rejected tid=2",
	};
	const struct path names = scratch_file(
		"odd-names.json",
		"{\"tasks\": [{\"id\": 1, \"name\": \"é́\\u001b日本語のとても長いタスクの名前です\", \"period\": 1}]}");

	for (uint64_t seed = 0; seed < seed_count() * (SV_COUNT(odd) + 1); seed++) {
		const size_t which = seed % (SV_COUNT(odd) + 1);

		walk(screen_begin(scratch_file("odd.json",
					       which < SV_COUNT(odd) ? sketch(odd[which]) : "[]")
					  .text,
				  OPTIONS("scenario", names.text)),
		     seed, 800);
	}
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_miss_is_never_hidden_at_any_zoom_size_or_palette),
		cmocka_unit_test(
			with_64_processors_and_500_tasks_e_shows_the_job_its_processors_and_their_holders),
		cmocka_unit_test(axis_labels_are_whole_and_stand_at_their_times),
		cmocka_unit_test(random_keys_and_sizes_over_each_sample),
		cmocka_unit_test(random_keys_and_sizes_over_pairs_of_samples),
		cmocka_unit_test(random_keys_and_sizes_over_odd_traces),
	};

	screen_prepare();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
