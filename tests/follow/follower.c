/* A trace that is fed in random pieces, against the same trace read whole. */
#include "tests/support/following.h"
#include "tests/support/unit.h"

#include "output/summary.h"
#include "output/tables.h"
#include "tables/tables.h"

#include <stdlib.h>

enum {
	SEEDS = 3
};

struct sample {
	const char *files[MOST_FILES];
	enum sv_option option;
	const char *value; /* NULL for no option; with a slash, it is a sample too */
};

#define GEDF(cpu) "litmus/gedf/st-gedf-" #cpu ".bin"

static const struct sample samples[] = {
	{ { "biglittle.json" }, SV_OPTION_IMPLICIT_DEADLINES, "" },
	{ { "backlog.json" }, SV_OPTION_SCENARIO, "./backlog.scenario.json" },
	{ { "stopped.json" }, .value = NULL },
	{ { "dropped.json.gz" }, .value = NULL },
	{ { "dropped.json.gz" }, SV_OPTION_DEADLINE, "*=3ms" },
	{ { "legacy.json.gz" }, .value = NULL },
	{ { GEDF(0), GEDF(1), GEDF(2), GEDF(3) }, .value = NULL },
	/* Only task4 misses, though others look late while a file lags. */
	{ { GEDF(0), GEDF(1), GEDF(2), GEDF(3) }, SV_OPTION_TASK, "task[!4]" },
	{ { "litmus/pfp/st-pfp-0.bin", "litmus/pfp/st-pfp-1.bin" }, .value = NULL },
	{ { "chrome/compile.json.gz" }, SV_OPTION_DEADLINE, "*=1ms" },
	{ { "chrome/control-loop.json" }, SV_OPTION_TIME_UNIT, "ms" },
	{ { "qemu/trace-writes.gz" }, SV_OPTION_TRACE_EVENTS, "qemu/trace-events-all" },
	{ { "linux/inversion.txt.gz" }, .value = NULL },
	{ { "linux/inversion.txt.gz" }, SV_OPTION_SCENARIO, "linux/inversion.scenario.json" },
	{ { "linux/inversion.dat" }, .value = NULL },
	{ { "linux/lost.dat.gz" }, .value = NULL },
};

static struct sv_options *options_of(const struct sample *sample)
{
	struct sv_error error;
	struct sv_options *options = sv_options_new(&error);

	REQUIRE(options);
	if (sample->value &&
	    !sv_options_set(options, sample->option,
			    strchr(sample->value, '/') ? sample_path(sample->value).text
						       : sample->value,
			    &error))
		FAIL("%s", error.text);
	return options;
}

static struct sv_trace *load_whole(const struct sample *sample, const struct sv_options *options)
{
	const struct path first = sample_path(sample->files[0]);
	struct path folder = first;

	*strrchr(folder.text, '/') = '\0';
	return load_file(sample->files[1] ? folder.text : first.text, options);
}

static void feed_sample(struct following *following, const struct sample *sample,
			const struct sv_follow_plan *plan, enum way way, uint64_t seed)
{
	for (size_t i = 0; i < MOST_FILES && sample->files[i]; i++)
		add_writer(following, sample_path(sample->files[i]).text, way);
	feed_in_pieces(following, plan, seed);
}

/* Free it. Whether the trace is complete is left out. */
static char *describe(struct sv_trace *trace)
{
	static const char *const tables[] = { "jobs", "slices", "config", "spans", "events" };
	struct sv_text summary = { 0 };
	struct sv_error error;
	char *text;
	size_t length;
	FILE *out = open_memstream(&text, &length);

	trace->run.metrics->totals.complete = true;
	sv_add_summary_json(&summary, trace->run.metrics, 0);
	fputs(sv_text_string(&summary), out);
	sv_text_free(&summary);
	for (size_t i = 0; i < SV_COUNT(tables); i++)
		if (!sv_write_table(sv_cursor_on(sv_table_named(tables[i], &error), &trace->run),
				    SV_FORM_CSV, out, &error))
			FAIL("%s", error.text);
	fclose(out);
	return text;
}

TEST(any_sample_in_random_pieces_ends_with_the_figures_of_the_whole)
{
	for (size_t i = 0; i < SV_COUNT(samples); i++) {
		struct sv_options *options = options_of(&samples[i]);
		struct sv_trace *whole = load_whole(&samples[i], options);
		const bool complete = whole->run.metrics->totals.complete;
		char *expected = describe(whole);

		for (enum way way = 0; way < WAYS; way++) {
			struct following following = { 0 };

			feed_sample(&following, &samples[i],
				    &(struct sv_follow_plan){ options, .keep = SV_KEEP_RECORDS },
				    way, i * WAYS + way);
			end_input(&following, way);
			if (sv_trace_is_final(following.follower->trace))
				assert_equal(
					following.follower->trace->run.metrics->totals.complete,
					complete);

			char *found = describe(following.follower->trace);

			if (strcmp(found, expected) != 0)
				FAIL("%s differs, fed in way %d", samples[i].files[0], way);
			free(found);
			check_tracks(&following);
			clear_following(&following);
		}
		free(expected);
		sv_trace_free(whole);
		sv_options_free(options);
	}
}

TEST(a_file_that_begins_just_after_its_set_was_opened_takes_its_place_in_it)
{
	static const char record[24] = { 0 };
	const struct path first = scratch_file("late-0.bin", ""),
			  second = scratch_bytes("late-1.bin", record, sizeof(record));
	struct sv_error error;
	struct sv_reader *reader =
		sv_reader_new_files((const char *[]){ first.text, second.text }, 2, NULL, &error);

	assert_non_null(reader);
	assert_string_equal(reader->paths.list.items[0], second.text);
	scratch_bytes("late-0.bin", record, sizeof(record));

	struct sv_follower *follower = sv_follow_begin(
		reader, &(struct sv_follow_plan){ .keep = SV_KEEP_METRICS }, 0, &error);

	assert_non_null(follower);
	sv_follow_stop(follower, 0);
	assert_string_equal(follower->inputs.holder->paths.list.items[0], first.text);
	sv_follower_free(follower);
}

TEST(each_miss_is_given_once_with_the_figures_that_it_has_in_the_whole)
{
	size_t early = 0, all = 0;

	for (size_t i = 0; i < SV_COUNT(samples) * SEEDS; i++) {
		const struct sample *sample = &samples[i / SEEDS];
		struct sv_options *options = options_of(sample);
		struct sv_trace *whole = load_whole(sample, options);
		const int64_t misses = whole->run.metrics->totals.deadline_misses;
		struct following following = { 0 };

		if (misses != SV_UNKNOWN) {
			feed_sample(&following, sample,
				    &(struct sv_follow_plan){ options, SV_KEEP_METRICS, 0,
							      &following.gate },
				    BY_PIPE, i);
			assert_equal(following.gate.tripped, misses > 0);
			early += check_rows(&following, whole);
			end_input(&following, BY_PIPE);
			assert_equal(check_rows(&following, whole), misses);
			all += (size_t)misses;
		}
		clear_following(&following);
		sv_trace_free(whole);
		sv_options_free(options);
	}
	assert_true(10 * early > 8 * all);
}

static void check_pieces_count_as_the_whole(const char *format, const char *bytes, size_t length,
					    int64_t records)
{
	const struct path path = scratch_bytes("misleading", bytes, length);
	struct sv_options *options =
		options_of(&(struct sample){ .option = SV_OPTION_INPUT_FORMAT, .value = format });
	struct sv_trace *whole = load_file(path.text, options);

	assert_equal(whole->run.metrics->totals.records, records);
	for (uint64_t seed = 0; seed < 40; seed++) {
		struct following following = { 0 };

		add_writer(&following, path.text, BY_PIPE);
		feed_in_pieces(&following,
			       &(struct sv_follow_plan){ options, .keep = SV_KEEP_METRICS }, seed);
		end_input(&following, BY_PIPE);
		assert_equal(following.follower->trace->run.metrics->totals.records, records);
		clear_following(&following);
	}
	sv_trace_free(whole);
	sv_options_free(options);
}

TEST(a_first_object_that_is_no_event_does_not_decide_the_layout)
{
	struct sv_text json = { 0 };

	sv_text_add(&json, "{\"about\":1}\n");
	sv_text_format(&json, "%3000s\n", "");
	sv_text_add(&json,
		    "{\"name\":\"a\",\"ph\":\"X\",\"ts\":1,\"dur\":2,\"pid\":1,\"tid\":1}\n");
	check_pieces_count_as_the_whole("chrome", json.bytes.items, json.bytes.count, 2);
	sv_text_free(&json);
}

TEST(a_broken_event_costs_the_same_wherever_the_pieces_end)
{
	static const char event[] =
		"\"name\":\"a\",\"ph\":\"X\",\"ts\":1,\"dur\":2,\"pid\":1,\"tid\":1}";
	struct sv_text json = { 0 };

	sv_text_format(&json, "[{%s,\n\"args\"%1500s:1},\n{%s,\n", event, "", event);
	sv_text_format(&json, "{\"name\" 1},\n{%1500s%s,\n{%s]", "", event, event);
	check_pieces_count_as_the_whole("chrome", json.bytes.items, json.bytes.count, 6);
	sv_text_free(&json);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_sample_in_random_pieces_ends_with_the_figures_of_the_whole),
		cmocka_unit_test(
			a_file_that_begins_just_after_its_set_was_opened_takes_its_place_in_it),
		cmocka_unit_test(each_miss_is_given_once_with_the_figures_that_it_has_in_the_whole),
		cmocka_unit_test(a_first_object_that_is_no_event_does_not_decide_the_layout),
		cmocka_unit_test(a_broken_event_costs_the_same_wherever_the_pieces_end),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
