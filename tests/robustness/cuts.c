/* Files that end early: an answer that says so, or a message. */
#include "tests/support/sanitizer.h"
#include "tests/support/screen.h"
#include "tests/support/small_traces.h"
#include "tests/support/unit.h"

#include "base/portable.h"

#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
	CUTS_A_SAMPLE = SANITIZED ? 8 : 20,
	BYTES_A_CUT = SANITIZED ? 29 : 7,
};

struct cutting {
	struct subject subject;
	struct path path; /* of the file that is cut */
	struct sv_text whole;
	bool marks_its_end; /* so that no cut can go unnoticed */
	int64_t records;    /* at the cut before */
	int64_t whole_records;
	size_t uses;
};

static struct cutting begin(struct subject subject, struct path path)
{
	struct cutting cutting = { subject, path, .whole = read_file(path.text) };

	cutting.marks_its_end = strstr(path.text, ".gz") ||
				(strstr(path.text, ".json") && !strstr(path.text, "chrome"));
	return cutting;
}

static void write_start(const struct cutting *cutting, size_t length)
{
	/* Some file systems write a file to disk at once if it replaces older content. */
	REQUIRE(remove(cutting->path.text) == 0);

	FILE *file = fopen(cutting->path.text, "w");

	REQUIRE(file && fwrite(cutting->whole.bytes.items, 1, length, file) == length);
	REQUIRE(fclose(file) == 0);
}

/* Lengths must rise from call to call. */
static void check_cut(struct cutting *cutting, size_t length, bool use_it)
{
	write_start(cutting, length);

	const struct outcome outcome = summarise_both_ways(&cutting->subject);
	const bool only_space_lost = length + strspn(cutting->whole.bytes.items + length, " \n") ==
				     cutting->whole.bytes.count;

	if (!outcome.ok) {
		assert_int_not_equal(outcome.error.code, SV_ERROR_MEMORY);
		assert_contains(outcome.error.text, scratch_path("").text);
		return;
	}
	if (cutting->marks_its_end && outcome.totals.complete && !only_space_lost)
		FAIL("%s seems whole when cut at %zu", cutting->path.text, length);
	/* The end of a trace.dat is a table that its events do not need. */
	if (strstr(cutting->path.text, ".dat") && outcome.totals.complete)
		assert_equal(outcome.totals.records, cutting->whole_records);
	if (outcome.totals.records < cutting->records)
		FAIL("%s has fewer records when cut at %zu than before", cutting->path.text,
		     length);
	cutting->records = outcome.totals.records;
	if (use_it)
		exercise(&cutting->subject, use_at(cutting->uses++ % use_count()));
}

static void end(struct cutting *cutting)
{
	write_start(cutting, cutting->whole.bytes.count);
	sv_text_free(&cutting->whole);
}

/* At every byte if ALL_CUTS is set. */
static void cut_everywhere(struct subject subject, struct path path)
{
	struct cutting cutting = begin(subject, path);

	/* Options that name a task would refuse most of the cuts. */
	if (strcmp(subject.path.text, path.text) == 0)
		cutting.subject.settings[0].text = NULL;
	for (size_t length = 0; length < cutting.whole.bytes.count;
	     length += getenv("ALL_CUTS") ? 1 : BYTES_A_CUT)
		check_cut(&cutting, length, length % 8 == 0);
	end(&cutting);
}

TEST(a_small_trace_of_each_format_may_end_at_any_byte)
{
	const struct subject subjects[] = {
		small_schedsim(),     small_chrome(),   small_qemu(),      small_linux(),
		small_tracedat(NULL), small_perf(true), small_perf(false), small_perfetto(),
		small_live(),         small_btf(false), small_btf(true)
	};

	for (size_t i = 0; i < SV_COUNT(subjects); i++)
		cut_everywhere(subjects[i], subjects[i].path);
	cut_everywhere(small_litmus(), scratch_path("small/st-small-0.bin"));
}

TEST(a_cut_scenario_platform_or_theme_is_refused)
{
	struct subject subject = small_schedsim();
	struct sv_text dark = read_file(source_path("themes/dark.json").text);
	const struct path paths[] = { scratch_path("small.scenario.json"),
				      scratch_path("small.platform.json"),
				      scratch_file("theme.json", dark.bytes.items) };

	sv_text_free(&dark);
	subject.theme = paths[2].text;
	for (size_t i = 0; i < SV_COUNT(paths); i++) {
		struct cutting cutting = begin(subject, paths[i]);

		for (size_t length = 0; length + 1 < cutting.whole.bytes.count; length++) {
			write_start(&cutting, length);

			const struct outcome outcome =
				exercise(&subject, &(struct use){ .kind = USE_PRINT });

			assert_false(outcome.ok);
			assert_contains(outcome.error.text, paths[i].text);
		}
		end(&cutting);
	}
}

TEST(declarations_may_end_at_any_byte)
{
	struct subject subject = small_qemu();
	struct cutting cutting = begin(subject, scratch_path("trace-events-all"));

	subject.settings[0].text = NULL;
	for (size_t length = 0; length < cutting.whole.bytes.count; length++) {
		write_start(&cutting, length);

		const struct outcome outcome = summarise_both_ways(&subject);

		if (!outcome.ok)
			assert_contains(outcome.error.text, "trace-events-all");
	}
	end(&cutting);
}

static void cut_sample(const char *path, struct random *random)
{
	struct sv_text whole = read_file(path);
	const size_t size = whole.bytes.count;
	char name[256];

	snprintf(name, sizeof(name), "%s%s", strstr(path, "/chrome/") ? "chrome-" : "",
		 sv_file_name(path));

	const struct path copy = scratch_bytes(name, whole.bytes.items, size);
	const struct path declarations = sample_path("qemu/trace-events-all");
	struct cutting cutting = begin((struct subject){ .path = copy }, copy);

	if (strstr(path, "/qemu/"))
		cutting.subject.settings[0] =
			(struct setting){ SV_OPTION_TRACE_EVENTS, declarations.text };
	cutting.whole_records = exercise(&cutting.subject, use_at(0)).totals.records;
	/* Most cuts are near the start, where the headers are, and reading is quick. */
	for (size_t cut = 1, length = 0; cut < CUTS_A_SAMPLE; cut++) {
		const double share =
			((double)cut - random_below(random, 100) / 100.0) / CUTS_A_SAMPLE;

		length = (size_t)sv_max((int64_t)length + 1,
					(int64_t)((double)size * share * share * share * share));
		check_cut(&cutting, length, cut % 8 == 4);
	}
	check_cut(&cutting, size - 3, false);
	end(&cutting);
	sv_text_free(&whole);
}

TEST(every_sample_may_end_early)
{
	struct random random = { 1 };
	struct stat status;
	size_t samples = 0;
	glob_t found;

	REQUIRE(glob(sample_path("{*,*/*,*/*/*}").text, GLOB_BRACE, NULL, &found) == 0);
	for (char **path = found.gl_pathv; *path; path++) {
		if (stat(*path, &status) == 0 && S_ISREG(status.st_mode) &&
		    strcmp(sv_file_name(*path), "README") != 0) {
			cut_sample(*path, &random);
			samples++;
		}
	}
	globfree(&found);
	assert_true(samples >= 20);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_small_trace_of_each_format_may_end_at_any_byte),
		cmocka_unit_test(a_cut_scenario_platform_or_theme_is_refused),
		cmocka_unit_test(declarations_may_end_at_any_byte),
		cmocka_unit_test(every_sample_may_end_early),
	};

	screen_prepare();
	REQUIRE(setenv("XDG_DATA_DIRS", scratch_path("share").text, 1) == 0);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
