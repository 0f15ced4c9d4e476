/* Recordings whose files grow, each in its own time, held to the same bytes read whole. */
#include "formats/litmus/stream.h"
#include "analysis/metrics/metrics.h"
#include "follow/trial_flush.h"
#include "formats/litmus/reader.h"
#include "output/summary.h"
#include "output/tables.h"
#include "tables/tables.h"
#include "tests/support/recording.h"
#include "tests/support/unit.h"

#include <sched.h>
#include <stdlib.h>

enum {
	SIZE = SV_LITMUS_RECORD_SIZE,
	SEEDS = 12,
};

/* The files are all on disk, and are lent to the reader as a follower would lend them. */
struct feed {
	struct recording recording;
	size_t given[RECORDING_FILES]; /* records */
	struct sv_trace *trace;
	struct sv_litmus_stream *stream;
};

static struct sv_options *as_litmus;

static size_t records_of(const struct feed *feed, size_t file)
{
	return feed->recording.files[file].bytes.count / SIZE;
}

static struct sv_source *source_of(const struct feed *feed, size_t file)
{
	return &sv_reader_input(feed->trace->reader, file)->source;
}

static struct sv_reader *open_files(const struct recording *recording, const char *folder)
{
	struct path paths[RECORDING_FILES];
	const char *names[RECORDING_FILES];
	struct sv_error error;

	remove_tree(scratch_path(folder).text);
	recording_save(recording, folder, "x");
	for (size_t i = 0; i < recording->file_count; i++) {
		char name[64];

		snprintf(name, sizeof(name), "%s/st-x-%zu.bin", folder, i);
		paths[i] = scratch_path(name);
		names[i] = paths[i].text;
	}
	return sv_reader_new_files(names, recording->file_count, as_litmus, &error);
}

/* Every file must have a record, even if it is never given. */
static void begin(struct feed *feed, int64_t held, enum sv_keep keep)
{
	struct sv_error error;

	feed->trace = sv_trace_begin(open_files(&feed->recording, "fed"), as_litmus, keep, &error);
	REQUIRE(feed->trace);
	for (size_t i = 0; i < feed->recording.file_count; i++) {
		source_of(feed, i)->lent = source_of(feed, i)->growing = true;
		source_of(feed, i)->size = 0;
	}
	REQUIRE(sv_trace_advance(feed->trace, &error) == SV_STEP_MORE);
	feed->stream = sv_litmus_stream_of(feed->trace->reader->state);
	feed->stream->held = held;
}

static enum sv_step catch_up(struct feed *feed)
{
	struct sv_error error;
	enum sv_step step;

	for (size_t i = 0; i < feed->recording.file_count; i++)
		source_of(feed, i)->size = (int64_t)feed->given[i] * SIZE;
	while ((step = sv_trace_advance(feed->trace, &error)) == SV_STEP_MORE)
		;
	if (step == SV_STEP_FAILED)
		FAIL("%s", error.text);
	return step;
}

static void give_all(struct feed *feed)
{
	for (size_t i = 0; i < feed->recording.file_count; i++)
		feed->given[i] = records_of(feed, i);
	assert_equal(catch_up(feed), SV_STEP_WAIT);
}

/* Gives a file the records that had been written by that time. */
static void give_until(struct feed *feed, size_t file, int64_t time_ns)
{
	for (struct sv_litmus_entry entry; feed->given[file] < records_of(feed, file);
	     feed->given[file]++)
		if (sv_litmus_decode(feed->recording.files[file].bytes.items +
					     feed->given[file] * SIZE,
				     feed->recording.big_endian, &entry) &&
		    entry.type > SV_LITMUS_RELEASE && entry.time_ns > RECORDING_ZERO_NS + time_ns)
			return;
}

static void end(struct feed *feed)
{
	sv_trace_free(feed->trace);
	recording_free(&feed->recording);
}

/* Free it. */
static char *describe(struct sv_trace *trace)
{
	static const char *const tables[] = { "jobs", "slices", "events", "inversions" };
	struct sv_text summary = { 0 };
	struct sv_error error;
	char *text;
	size_t length;
	FILE *out = open_memstream(&text, &length);

	/* The loader does this only at the end. */
	REQUIRE(sv_registry_cluster(&trace->run.registry, 0, &error) == 0);
	REQUIRE(sv_track_store_arrange(&trace->run.track_store) && sv_trace_refresh(trace, &error));
	trace->run.metrics->totals.complete = true;
	sv_add_summary_json(&summary, trace->run.metrics, 0);
	fputs(sv_text_string(&summary), out);
	sv_text_free(&summary);
	for (size_t i = 0; i < SV_COUNT(tables) - !trace->run.registry.info.checked_inversions; i++)
		REQUIRE(sv_write_table(sv_cursor_on(sv_table_named(tables[i], &error), &trace->run),
				       SV_FORM_CSV, out, &error));
	for (size_t i = 0; trace->ended && i < trace->run.metrics->warnings.count; i++)
		fputs(strrchr(trace->run.metrics->warnings.items[i].text, '/'), out);
	fclose(out);
	return text;
}

static struct sv_trace *read_what_was_given(const struct feed *feed)
{
	struct recording given = feed->recording;
	struct sv_error error;

	for (size_t i = 0; i < given.file_count; i++)
		given.files[i].bytes.count = feed->given[i] * SIZE;

	struct sv_trace *whole =
		sv_trace_read(open_files(&given, "all"), as_litmus, SV_KEEP_RECORDS, &error);

	if (!whole)
		FAIL("%s", error.text);
	return whole;
}

static void expect_as_whole(struct feed *feed)
{
	struct sv_trace *whole = read_what_was_given(feed);
	struct sv_error error;

	REQUIRE(sv_trial_flush(feed->trace, &error));
	whole->ended = feed->trace->ended;

	char *expected = describe(whole), *found = describe(feed->trace);
	size_t same = 0;

	while (expected[same] && expected[same] == found[same])
		same++;
	if (expected[same] != found[same])
		FAIL("expected %.200s\nfound %.200s", expected + (same > 80 ? same - 80 : 0),
		     found + (same > 80 ? same - 80 : 0));
	free(expected);
	free(found);
	sv_trace_free(whole);
}

static void close_files(struct feed *feed)
{
	give_all(feed);
	for (size_t i = 0; i < feed->recording.file_count; i++)
		source_of(feed, i)->growing = false;
	assert_equal(catch_up(feed), SV_STEP_END);
}

static void simulate(struct feed *feed, uint64_t seed, double load, int64_t records)
{
	*feed = (struct feed){ .recording.big_endian = seed % 5 == 0 };
	recording_simulate(&feed->recording,
			   &(struct gedf_plan){ .seed = seed,
						.processors = 2 + (int)(seed % 2),
						.tasks = 5,
						.load = load,
						.overruns = 0.1,
						.blocking = 0.02,
						.runs_on = seed % 4 < 2,
						.records = records },
			   NULL);
}

/* Each of these brings about a quirk that only a later record reveals. */
static void mutate(struct recording *recording, struct random *random)
{
	struct sv_text *file = &recording->files[random_below(random, recording->file_count)];
	char *record =
		file->bytes.items + (size_t)SIZE * random_below(random, file->bytes.count / SIZE);
	char *job = record + (recording->big_endian ? 7 : 4);

	switch (random_below(random, 12)) {
	case 0:
		*job = (char)(*job + random_between(random, -2, 2));
		break;
	case 1:
		if (record[0] > SV_LITMUS_PARAMS)
			record[0] =
				(char)random_between(random, SV_LITMUS_RELEASE, SV_LITMUS_RESUME);
		break;
	case 2:
		memset(record, 0, SIZE);
		break;
	case 3:
	case 4:
	case 5:
		if (record[0] == SV_LITMUS_COMPLETION)
			memset(record + 16, 0x81, 8);
		break;
	default:
		if (record[0] == SV_LITMUS_RELEASE)
			record[0] = SV_LITMUS_ASSIGN;
	}
}

TEST(what_has_come_shows_as_it_would_if_it_were_all)
{
	for (uint64_t seed = 1; seed <= SEEDS; seed++) {
		struct random random = { seed };
		struct feed feed;

		simulate(&feed, seed, seed % 3 ? 0.6 : 1.1, 1500);
		for (uint32_t left = random_below(&random, 3) * 40; left; left--)
			mutate(&feed.recording, &random);
		begin(&feed, 1 << seed % 7, SV_KEEP_RECORDS);
		for (int64_t ms = 50; feed.given[0] < records_of(&feed, 0); ms += 10) {
			for (size_t i = 0; i < feed.recording.file_count; i++)
				if (ms == 50 || random_chance(&random, seed % 2 ? 1 : 0.6))
					give_until(&feed, i, ms * 1000000);
			assert_equal(catch_up(&feed), SV_STEP_WAIT);
			if (random_chance(&random, 0.02))
				expect_as_whole(&feed);
		}
		close_files(&feed);
		expect_as_whole(&feed);
		end(&feed);
	}
}

TEST(a_record_that_changes_what_was_tracked_has_it_read_again)
{
	/* Each is what the second file has been holding back, or the first goes on with. */
	static const char *const late_records[] = {
		"1 to 1.5 8 3",
		"1 sys 90 95",
		"1 name 7 late",
		"1 params 8 1 10 1",
		"0 forced 90 9 3",               /* a starved job was the exit */
		"0 to 90 10 4",                  /* and this one was not */
		"0 done 90 11 4",                /* it is to be estimated */
		"0 release 90 12 4 100",         /* and this is not */
		"0 release 90 13 3 100",         /* it completed early */
		"0 away 90 7 4 1",               /* it ran on */
		"0 release 90 11 9 4394.967296", /* the period had wrapped */
	};

	for (size_t i = 0; i < SV_COUNT(late_records); i++) {
		struct feed feed = { 0 };

		recording_script(&feed.recording,
				 "1 block -5 8 1; 0 params 11 1 10 0; 0 params 12 1 10 0;"
				 "0 release 0 7 3 1; 0 release 0 9 3 9; 0 release 0 10 3 9;"
				 "0 release 0 11 3 9; 0 release 0 12 3 9; 0 release 1 7 4 2;"
				 "0 to 1 7 3; 0 done 2 7 3; 0 forced 3 10 3; 0 done 4 13 3;"
				 "0 done 11 11 3; 0 done 12 12 3; 0 done 13 12 4; 0 resume 80 8 1;"
				 "0 resume 81 8 1");

		const size_t before = records_of(&feed, 0);

		recording_script(&feed.recording, late_records[i]);
		begin(&feed, 1, SV_KEEP_RECORDS);
		feed.given[0] = before;
		feed.given[1] = 1;
		catch_up(&feed);

		const unsigned restarts = feed.trace->restarts;

		give_all(&feed);
		if (feed.trace->restarts == restarts)
			FAIL("\"%s\" went unnoticed", late_records[i]);
		expect_as_whole(&feed);
		end(&feed);
	}
}

/* The last file is of a processor that writes nothing until the end. */
static void simulate_with_a_quiet_file(struct feed *feed, uint64_t seed, double load,
				       int64_t records)
{
	simulate(feed, seed, load, records);
	recording_put(&feed->recording,
		      (struct sv_litmus_entry){ .type = SV_LITMUS_ASSIGN,
						.cpu = (uint8_t)feed->recording.file_count,
						.pid = 1,
						.job = 1,
						.time_ns = 2 * RECORDING_ZERO_NS });
}

TEST(a_long_recording_is_read_once_in_little_memory)
{
	for (int backlog = 0; backlog <= 1; backlog++) {
		struct random random = { 1 };
		struct feed feed;
		unsigned restarts = 0;

		simulate_with_a_quiet_file(&feed, 1, backlog ? 1.2 : 0.6, 100000);
		begin(&feed, 1024, SV_KEEP_METRICS);
		for (int64_t ms = 0; feed.given[0] < records_of(&feed, 0); ms += 50) {
			for (size_t i = 0; i + 1 < feed.recording.file_count; i++)
				give_until(&feed, i,
					   (ms + random_between(&random, 0, 200)) * 1000000);
			catch_up(&feed);
			restarts = ms ? restarts : feed.trace->restarts;
			if (backlog)
				continue;
			assert_in_range(feed.stream->prescan->job_flags.pages.count, 1, 50);
			assert_in_range(feed.stream->prescan->timed - feed.stream->merge->given, 1,
					1024);
		}
		assert_equal(feed.trace->restarts, restarts);
		end(&feed);
	}
}

struct audit {
	const struct feed *feed;
	const struct sv_run *whole;
	size_t settled, provisional;
};

static void audit_job(struct audit *audit, const struct sv_job *job)
{
	const struct sv_trace *trace = audit->feed->trace;

	if (job->status != SV_JOB_FINISHED ||
	    job->end_ns >= trace->run.registry.tasks.items[job->task].known_to_ns) {
		audit->provisional += job->status == SV_JOB_FINISHED;
		return;
	}

	const struct sv_job *truth =
		sv_run_job(audit->whole,
			   sv_idmap_find(&audit->whole->registry.task_ids,
					 trace->run.registry.tasks.items[job->task].id),
			   job->number, SV_LOCAL(sv_job));

	REQUIRE(truth);
	assert_equal(job->release_ns, truth->release_ns);
	assert_equal(job->start_ns, truth->start_ns);
	assert_equal(job->end_ns, truth->end_ns);
	assert_equal(job->running_ns, truth->running_ns);
	assert_equal(job->backlog_ns, truth->backlog_ns);
	assert_equal(job->blocked_ns, truth->blocked_ns);
	assert_equal(job->preemptions, truth->preemptions);
	assert_equal(job->migrations, truth->migrations);
	audit->settled++;
}

static struct audit audit_jobs(struct feed *feed, const struct sv_trace *whole)
{
	struct audit audit = { feed, .whole = &whole->run };
	const struct sv_store *store = &feed->trace->store;
	struct sv_error error;

	catch_up(feed);
	REQUIRE(sv_trial_flush(feed->trace, &error));
	for (size_t task = 0; task < store->tasks.count; task++)
		for (size_t i = 0; i < store->tasks.items[task].jobs.count; i++)
			audit_job(&audit, SV_COPIED(sv_stored_job(&store->tasks.items[task], i)));
	return audit;
}

TEST(a_job_settles_as_soon_as_its_records_are_all_there_and_no_sooner)
{
	for (uint64_t seed = 1; seed <= SEEDS; seed++) {
		struct random random = { seed };
		struct feed feed;
		size_t doubted = 0;

		simulate_with_a_quiet_file(&feed, seed, 0.9, 1000);

		struct sv_trace *whole = load_file(
			recording_save(&feed.recording, seed % 2 ? "odd" : "even", "x").text, NULL);
		const size_t busy = feed.recording.file_count - 1;

		begin(&feed, 1 << seed % 9, SV_KEEP_SCHEDULE);
		for (int64_t ms = 0; feed.given[0] < records_of(&feed, 0); ms += 10) {
			give_until(&feed, ms ? random_below(&random, busy) : 0, ms * 1000000);
			doubted += audit_jobs(&feed, whole).provisional;
		}
		for (size_t i = 0; i < busy; i++)
			feed.given[i] = records_of(&feed, i);
		assert_true(doubted > 0);
		assert_equal(audit_jobs(&feed, whole).settled,
			     whole->run.metrics->totals.completed_jobs);
		sv_trace_free(whole);
		end(&feed);
	}
}

TEST(a_pid_that_is_used_again_is_read_again_only_once_for_it)
{
	struct feed feed = { 0 };

	recording_script(&feed.recording, "1 sys -1 0");
	for (uint32_t i = 0; i < 4000; i++)
		recording_put(&feed.recording,
			      (struct sv_litmus_entry){
				      .type = i % 2 ? SV_LITMUS_COMPLETION : SV_LITMUS_RELEASE,
				      .pid = 7,
				      .job = 3 + i % 2000 / 2,
				      .time_ns = RECORDING_ZERO_NS + i,
				      .word = i % 2 ? 0 : RECORDING_ZERO_NS + i + 5 });
	begin(&feed, 16, SV_KEEP_RECORDS);
	feed.given[1] = 1;
	catch_up(&feed);
	for (; feed.given[0] < 4000; feed.given[0] += 20)
		catch_up(&feed);
	assert_equal(feed.stream->held, 32);
	close_files(&feed);
	expect_as_whole(&feed);
	end(&feed);
}

TEST(one_core_gives_the_figures_of_two)
{
	struct feed feed;
	cpu_set_t all, one;

	simulate(&feed, 1, 0.9, 30000);
	for (size_t i = 0; i < feed.recording.file_count; i++)
		feed.given[i] = records_of(&feed, i);
	CPU_ZERO(&one);
	CPU_SET((size_t)sched_getcpu(), &one);
	REQUIRE(sched_getaffinity(0, sizeof(all), &all) == 0 &&
		sched_setaffinity(0, sizeof(one), &one) == 0);
	feed.trace = read_what_was_given(&feed);
	REQUIRE(sched_setaffinity(0, sizeof(all), &all) == 0);
	expect_as_whole(&feed);
	end(&feed);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(what_has_come_shows_as_it_would_if_it_were_all),
		cmocka_unit_test(a_record_that_changes_what_was_tracked_has_it_read_again),
		cmocka_unit_test(a_long_recording_is_read_once_in_little_memory),
		cmocka_unit_test(a_job_settles_as_soon_as_its_records_are_all_there_and_no_sooner),
		cmocka_unit_test(a_pid_that_is_used_again_is_read_again_only_once_for_it),
		cmocka_unit_test(one_core_gives_the_figures_of_two),
	};

	as_litmus = OPTIONS("input-format", "litmus");

	const int failed = cmocka_run_group_tests(tests, NULL, NULL);

	sv_options_free(as_litmus);
	return failed;
}
