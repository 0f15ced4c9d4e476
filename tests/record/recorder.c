/* From a kernel's pages to a trace.dat and a stream. */
#include "record/header.h"
#include "tests/record/machine.h"
#include "tests/support/following.h"
#include "tests/support/shell.h"

#include <errno.h>

/* The threads' own names come from different lists. */
#define EVENTS                                                                                     \
	"schedview --absolute --table events --format csv %s | cut -d, -f2- | sed 's/\"\"common_comm[^,]*,//'"

static struct dat dat;

static void event_at(int cpu, uint64_t time_us, const char *event)
{
	dat.cpu = cpu;
	dat_event(&dat, 5000000000 + time_us * 1000, event);
}

/* Processor 1 wakes ctl for processor 0, and processor 2 logs so seldom that its pages last long.
 */
static void add_loop(uint64_t jobs)
{
	dat.layout.page_size = 512;
	for (uint64_t job = 0; job < jobs; job++) {
		event_at(1, job * 1000, "sched_wakeup|ctl|7|19|1|0");
		event_at(0, job * 1000 + 5, "sched_switch|idle|0|120|0|ctl|7|19");
		event_at(0, job * 1000 + 300, "sched_switch|ctl|7|19|1|idle|0|120");
		if (job % 9 == 0)
			event_at(2, job * 1000 + 400, "cpu_idle|1|2");
	}
}

static void finish(void)
{
	dat_finish(&dat);
	scratch_bytes("source.dat", dat.file.bytes.items, dat.file.bytes.count);
	machine_reset(&dat);
}

static size_t size_of(const char *name)
{
	struct stat status;

	REQUIRE(stat(scratch_path(name).text, &status) == 0);
	return (size_t)status.st_size;
}

static int free_dat(void **state)
{
	(void)state;
	dat_free(&dat);
	return 0;
}

TEST(the_file_and_the_stream_hold_every_event_and_every_loss)
{
	dat.layout.page_size = 256;
	dat_add_every_kind(&dat);
	dat.cpu = 1;
	dat_new_page(&dat, 3);
	event_at(1, 3000, "cpu_idle|1|1");
	finish();
	machine_write("/proc/kallsyms", "1000 t hrtimer_wakeup\n");
	assert_equal(machine_record(&dat, 0, 0), 0);
	for (size_t i = 0; i < 2; i++) {
		const char *const name = i ? "run.live" : "run.dat";
		const char *const summary =
			"schedview --format json --deadline ctl=500us %s 2>/dev/null";
		const json_t *found = json_of(summary, name),
			     *wanted = json_of(summary, "source.dat");

		assert_string_equal(shell(EVENTS, name).out, shell(EVENTS, "source.dat").out);
		assert_equal(integer_at(found, "records"), 30);
		assert_equal(integer_at(found, "lost_events"), 3);
		assert_true(json_equal(found, wanted));
	}
	assert_true(sv_is_recording(scratch_path("run.dat").text));
	assert_false(sv_is_recording(scratch_path("source.dat").text));
}

/* The kept events must be an unbroken run of those that there were, on every processor. */
static const char *expect_unbroken_run(void)
{
	const char *const all = output_of(EVENTS, "source.dat"),
			  *const kept = strchr(output_of(EVENTS, "run.dat"), '\n'),
			  *const found = strstr(all, kept);

	assert_non_null(found);
	assert_true(count_of(kept, "\n") > 100);
	assert_equal(
		integer_at(
			json_of("schedview --format json --deadline ctl=400us run.dat 2>/dev/null"),
			"deadline_misses"),
		0);
	return found == strchr(all, '\n') ? "start" : found[strlen(kept)] ? "middle" : "end";
}

TEST(a_ring_keeps_the_latest_events_within_its_limit)
{
	add_loop(800);
	finish();
	machine_write("/proc/7/status", "Tgid:\t5\nCpus_allowed_list:\t0\n");
	for (int64_t pages = 24; pages < 100; pages += 13) {
		assert_equal(machine_record(&dat, pages * 512, 0), 0);
		assert_string_equal(expect_unbroken_run(), "end");
		assert_in_range(size_of("run.dat"), pages * 512 * 3 / 4, pages * 512 + 8192);
		assert_equal(
			shell("grep -aq '^[0-9]* thread tid=7 .*process=5 cpus=0' run.dat").status,
			0);
	}
}

TEST(a_full_disk_leaves_the_start_of_the_recording)
{
	add_loop(800);
	finish();
	for (int64_t bytes = 90000; bytes < 150000; bytes += 15001) {
		assert_equal(machine_record(&dat, 0, bytes), EFBIG);
		assert_string_equal(expect_unbroken_run(), "start");
	}
}

/* So many threads have more facts than the room that was left for them. */
TEST(a_header_that_outgrows_its_room_displaces_pages)
{
	add_loop(900);
	for (unsigned i = 0; i < 3000; i++) {
		char event[80];

		snprintf(event, sizeof(event), "sched_switch|w|%u|120|1|w|%u|120", 50000000 + i,
			 50000001 + i);
		event_at(2, 900000 + i * 10, event);
	}
	finish();
	assert_equal(machine_record(&dat, 0, 0), 0);
	assert_string_equal(output_of(EVENTS, "run.dat"), output_of(EVENTS, "source.dat"));
	assert_equal(machine_record(&dat, 0, (int64_t)size_of("run.dat") - 5000), EFBIG);
	assert_string_equal(expect_unbroken_run(), "start");
}

TEST(a_stream_is_followed_in_any_pieces_and_needs_its_end)
{
	struct sv_options *options = OPTIONS("deadline", "ctl=200us");

	add_loop(200);
	finish();
	machine_record(&dat, 0, 0);

	struct sv_trace *whole = load_file(scratch_path("run.dat").text, options);
	struct following following = { 0 };

	add_writer(&following, scratch_path("run.live").text, BY_PIPE);
	feed_in_pieces(&following,
		       &(struct sv_follow_plan){ options, SV_KEEP_RECORDS, 0, &following.gate }, 1);
	end_input(&following, BY_PIPE);
	assert_equal(check_rows(&following, whole), 200);
	clear_following(&following);
	sv_trace_free(whole);
	sv_options_free(options);
	assert_equal(shell("timeout 20 schedview -f -s run.live").status, 0);
	expect_failure(2, "damaged, so the trace ends here",
		       "cat run.live run.live | schedview -s -");
	expect_failure(2, "cut short", "head -c -16 run.live | schedview -s -");
	expect_failure(2, "damaged, so the trace ends here",
		       "(head -c -16 run.live; echo 0123456789abcdef) | schedview -s -");
	expect_failure(1, "cut short before its first event",
		       "head -c 99 run.live | schedview -s -");
}

static const char *events_chosen(const char *glob)
{
	static struct sv_text names;
	struct sv_description description = { 0 };
	struct sv_error error;

	sv_text_clear(&names);
	if (!machine_describe(&description, glob, &error))
		sv_text_add(&names, error.text);
	else
		for (size_t i = 0; i < description.events.list.count; i++)
			sv_text_format(&names, "%s ", description.events.list.items[i]);
	assert_null(memmem(sv_text_string(&description.bytes), description.bytes.bytes.count,
			   "hidden", strlen("hidden")));
	sv_description_free(&description);
	return sv_text_string(&names);
}

TEST(the_events_are_those_that_are_interpreted_and_those_asked_for)
{
	add_loop(1);
	event_at(0, 900, "sched_migrate_task|ctl|7|1");
	finish();
	assert_string_equal(events_chosen(NULL),
			    "rest/cpu_idle sched/sched_switch sched/sched_wakeup ");
	assert_string_equal(
		events_chosen("sched:*"),
		"rest/cpu_idle sched/sched_migrate_task sched/sched_switch sched/sched_wakeup ");
	assert_contains(events_chosen("*migr*"), "sched_migrate_task");
	assert_contains(events_chosen("kvm:*"), "has no event 'kvm:*'");
	machine_write("/tracing/available_events", "rest:cpu_idle\n");
	assert_contains(events_chosen(NULL), "lacks the scheduler's events");
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(the_file_and_the_stream_hold_every_event_and_every_loss,
					  free_dat),
		cmocka_unit_test_teardown(a_ring_keeps_the_latest_events_within_its_limit,
					  free_dat),
		cmocka_unit_test_teardown(a_full_disk_leaves_the_start_of_the_recording, free_dat),
		cmocka_unit_test_teardown(a_header_that_outgrows_its_room_displaces_pages,
					  free_dat),
		cmocka_unit_test_teardown(a_stream_is_followed_in_any_pieces_and_needs_its_end,
					  free_dat),
		cmocka_unit_test_teardown(
			the_events_are_those_that_are_interpreted_and_those_asked_for, free_dat),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
