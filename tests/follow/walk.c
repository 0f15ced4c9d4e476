/* Random keys in the viewer, while its trace grows, is rewritten and loses its oldest detail. */
#include "tests/support/screen.h"
#include "tests/support/simulator.h"
#include "tests/support/unit.h"

#include "base/clock.h"

#include <poll.h>
#include <stdio.h>

static void catch_up(struct screen *screen)
{
	const struct sv_live *live = &screen->viewer.doc->live;

	for (;;) {
		if (sv_viewer_work(&screen->viewer) == SV_STEP_MORE)
			continue;
		if (!live->follower->has_unread)
			return;
		poll(NULL, 0, sv_follow_timeout_ms(live->follower, sv_now_ms()));
	}
}

static struct screen *follow(const char *path, struct sv_options *options)
{
	struct screen *screen = screen_begin(path, options);

	screen->settings.keep_bytes = 1 << 20;
	screen_press(screen, "F");
	catch_up(screen);
	return screen;
}

static void press_anything(struct screen *screen, struct random *random)
{
	const struct sv_keymap *keymap = &screen->viewer.display.keymap;
	const struct sv_view_position *at = &screen->viewer.doc->at;
	const uint32_t key =
		keymap->bindings.items[random_below(random, keymap->bindings.count)].key;

	if (screen->viewer.status.prompt.kind != SV_PROMPT_NONE)
		screen_press(screen, "Esc");
	else if (random_chance(random, 0.1))
		screen_press(screen, "e");
	else if (key != 'q')
		screen_press(screen, sv_key_name(key).text);
	screen_text(screen);
	assert_true(sv_range_holds(at->window, at->cursor_ns));
}

/* Takes the options over. The first half is written twice, as by a rerun. */
static void walk(const char *source, struct sv_options *options, uint64_t seed)
{
	const struct path path = scratch_file("growing", "");
	struct sv_text bytes = read_file(source);
	const size_t length = bytes.bytes.count;
	struct sv_trace *whole = load_file(source, options);
	struct screen *screen = follow(path.text, options);
	struct random random = { seed };

	for (size_t end = length / 2; end <= length; end += length - length / 2) {
		FILE *file = fopen(path.text, "we");

		REQUIRE(file);
		for (size_t given = 0; given < end;) {
			given += fwrite(
				bytes.bytes.items + given, 1,
				(size_t)sv_min(random_between(&random, 1, (int64_t)length / 12),
					       (int64_t)(end - given)),
				file);
			fflush(file);
			for (int i = 0; i < 12; i++) {
				sv_viewer_work(&screen->viewer);
				press_anything(screen, &random);
			}
			catch_up(screen);
		}
		fclose(file);
	}
	screen_text(screen);
	assert_equal(screen->viewer.doc->run->metrics->totals.records,
		     whole->run.metrics->totals.records);
	assert_equal(screen->viewer.doc->run->metrics->totals.deadline_misses,
		     whole->run.metrics->totals.deadline_misses);
	sv_trace_free(whole);
	screen_close(screen);
	sv_text_free(&bytes);
}

static struct path long_run(uint64_t seed)
{
	const struct simulation simulation = {
		seed,        .processors = 4,  .tasks = 10,           .clusters = 2,
		.load = 0.9, .overruns = 0.05, .drop_late = seed % 2, .bytes = 3 << 20
	};

	return simulate_file(&simulation, "long.json", NULL);
}

TEST(keys_work_at_any_moment_and_the_counts_end_right)
{
	for (uint64_t seed = 0; seed < 2; seed++)
		walk(long_run(seed).text, OPTIONS("implicit-deadlines", ""), seed);
	walk(sample_path("linux/inversion.txt.gz").text, NULL, 2);
	walk(sample_path("linux/inversion.txt.gz").text, OPTIONS("period", "hi=50ms"), 3);
	walk(sample_path("chrome/compile.json.gz").text, OPTIONS("deadline", "*=1ms"), 4);
	walk(sample_path("litmus/gedf/st-gedf-0.bin").text, NULL, 5);
}

TEST(no_view_takes_the_part_that_is_kept_for_the_whole)
{
	struct screen *screen = follow(long_run(0).text, OPTIONS("implicit-deadlines", ""));

	sv_viewer_resize(&screen->viewer, 160, 60);
	assert_shows(screen, "kept from");
	screen_press(screen, "2");
	assert_shows(screen, "that are kept");
	screen_press(screen, "4");
	assert_shows(screen, "time at each core count");
	assert_contains(strstr(screen_text(screen), "time at each core count"), "unknown");
	screen_enter(screen, ":range 0s 1ms");
	assert_shows(screen, "holds none of the trace");
	screen_close(screen);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(keys_work_at_any_moment_and_the_counts_end_right),
		cmocka_unit_test(no_view_takes_the_part_that_is_kept_for_the_whole),
	};

	screen_prepare();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
