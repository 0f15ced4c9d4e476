/* The letters of atrace's markers, and the tracks that they make. */
#include "tests/support/kernel.h"
#include "tests/support/unit.h"

static struct kernel kernel;

static int forget(void **state)
{
	(void)state;
	kernel_free(&kernel);
	return 0;
}

static void mark(int64_t us, const char *text)
{
	static const struct thread app = { "app", 500, 120 };

	kernel.running[0] = &app;
	kernel_event(&kernel, us, 0, "tracing_mark_write: %s", text);
}

static const struct sv_track *find_track(enum sv_track_kind kind, const char *id)
{
	const struct sv_track_store *track_store = &kernel_load(&kernel, NULL)->run.track_store;

	for (size_t i = 0; i < track_store->tracks.count; i++) {
		const struct sv_track *track = &track_store->tracks.items[i];

		if (track->kind == kind && strcmp(track->heading.id, id) == 0)
			return track;
	}
	FAIL("no track is called %s", id);
}

static const char *name_of(uint32_t name)
{
	return sv_names_text(&kernel.trace->run.track_store.names, name);
}

TEST(spans_on_a_named_track_end_by_their_cookie)
{
	mark(10, "G|500|Launch|cold|start|7");
	mark(20, "G|500|Launch|inflate|8");
	mark(25, "H|500|Other|7");
	mark(30, "H|500|Launch|7");
	mark(70, "H|500|Launch|inflate|8");

	const struct sv_track *track = find_track(SV_TRACK_ASYNC, "Launch");

	assert_equal(track->spans.count, 2);
	assert_string_equal(name_of(sv_track_span(track, 0).name), "cold|start");
	assert_equal(sv_track_span(track, 0).stop_ns, US(30));
	assert_string_equal(name_of(sv_track_span(track, 1).name), "inflate");
	assert_equal(sv_track_span(track, 1).stop_ns, US(70));
}

TEST(an_instant_on_a_named_track)
{
	mark(10, "N|500|Launch|firstFrame");

	const struct sv_track *track = find_track(SV_TRACK_ASYNC, "Launch");

	assert_equal(track->instants.count, 1);
	assert_string_equal(name_of(sv_track_instant(track, 0).name), "firstFrame");
	assert_equal(sv_track_instant(track, 0).time_ns, US(10));
}

TEST(an_instant_of_a_thread_and_markers_that_lack_a_field)
{
	static const char *const cases[][2] = {
		{ "I|500|tap", "tap" },
		{ "N|500|Launch", "N|500|Launch" },
		{ "G|500|Launch", "G|500|Launch" },
		{ "C|500|queued|many|Blob", "C|500|queued|many|Blob" },
	};

	for (size_t i = 0; i < SV_COUNT(cases); i++)
		mark((int64_t)i, cases[i][0]);

	const struct sv_track *track = find_track(SV_TRACK_THREAD, "500");

	assert_equal(track->instants.count, SV_COUNT(cases));
	for (size_t i = 0; i < SV_COUNT(cases); i++)
		assert_string_equal(name_of(sv_track_instant(track, i).name), cases[i][1]);
}

TEST(a_counter_may_have_a_category)
{
	mark(10, "C|500|a|b|41");
	mark(20, "C|500|a|b|42|Blob");

	const struct sv_track *track = find_track(SV_TRACK_COUNTER, "a|b");

	assert_equal(track->samples.count, 2);
	assert_equal(sv_track_sample(track, 0).value, 41);
	assert_equal(sv_track_sample(track, 1).value, 42);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(spans_on_a_named_track_end_by_their_cookie, forget),
		cmocka_unit_test_teardown(an_instant_on_a_named_track, forget),
		cmocka_unit_test_teardown(an_instant_of_a_thread_and_markers_that_lack_a_field,
					  forget),
		cmocka_unit_test_teardown(a_counter_may_have_a_category, forget),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
