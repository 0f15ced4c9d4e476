/* Fails each allocation in turn. The outcome must be the usual one, or say that memory ran out;
 * the library must also free all that it took. The viewer may exit instead. */
#include "tests/support/allocations.h"
#include "base/portable.h"
#include "tests/support/ctf.h"
#include "tests/support/sanitizer.h"
#include "tests/support/screen.h"
#include "tests/support/small_traces.h"
#include "tests/support/unit.h"
#include "ui/memory.h"

#include <jansson.h>
#include <lzma.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

static struct {
	enum stage from;
	int64_t allowed, held;
	bool refused;
} trial;

static void watch(enum stage stage)
{
	if (stage == STAGE_BEGUN) {
		trial.held = allocations_held();
		allocations_allow(-1);
	}
	if (stage == trial.from)
		allocations_allow(trial.allowed);
	if (stage == STAGE_OVER) {
		trial.refused = allocations_resume();
		trial.held = allocations_held() - trial.held;
	}
}

static const char *text_of(const struct outcome *outcome)
{
	return outcome->ok ? outcome->text : outcome->error.text;
}

/* From the start of the first line that differs. */
static const char *difference(const char *text, const char *other)
{
	const char *line = text;

	for (; *text && *text == *other; text++, other++)
		line = *text == '\n' ? text + 1 : line;
	return line;
}

static bool is_acceptable(const struct outcome *outcome, const char *usual)
{
	if (strcmp(text_of(outcome), usual) == 0)
		return true;
	if (!outcome->ok)
		return outcome->error.code == SV_ERROR_MEMORY;
	return strstr(outcome->text, "Not reloaded:") && strstr(outcome->text, "memory");
}

enum verdict {
	SURVIVED = 10,
	WENT_WRONG,
	NONE_REFUSED,
};

static enum verdict run_trial(const struct subject *subject, const struct use *use,
			      const char *usual)
{
	const struct outcome outcome = exercise(subject, use);

	if (trial.held <= 0 && is_acceptable(&outcome, usual))
		return trial.refused ? SURVIVED : NONE_REFUSED;
	print_error("%s, use %d '%s', allocation %" PRId64 ": %" PRId64
		    " blocks leaked, and\n%.200s\nstands for\n%.200s\n",
		    sv_file_name(subject->path.text), use->kind, use->detail ? use->detail : "",
		    trial.allowed, trial.held, difference(text_of(&outcome), usual),
		    difference(usual, text_of(&outcome)));
	return WENT_WRONG;
}

static void end_child(void)
{
	_exit(allocations_resume() ? SURVIVED : WENT_WRONG);
}

static enum verdict run_trial_in_child(const struct subject *subject, const struct use *use,
				       const char *usual)
{
	const pid_t child = fork();
	int status;

	if (child == 0) {
		sv_set_exit_hook(end_child);
		_exit((int)run_trial(subject, use, usual));
	}
	REQUIRE(child > 0 && waitpid(child, &status, 0) == child);
	return WIFEXITED(status) ? (enum verdict)WEXITSTATUS(status) : WENT_WRONG;
}

/* Returns about how many allocations there were. Under a sanitizer, it fails every seventh unless
 * ALL_ALLOCATIONS is set. */
static int64_t fail_each(struct subject subject, const struct use *use, enum stage from)
{
	const struct outcome outcome = exercise(&subject, use);
	char *usual = strdup(text_of(&outcome));
	const int64_t stride = SANITIZED && !getenv("ALL_ALLOCATIONS") ? 7 : 1;
	const bool may_exit = use->kind >= USE_VIEWER || use->kind == USE_PRINT;
	enum verdict verdict = SURVIVED;

	REQUIRE(usual);
	subject.watch = watch;
	trial.from = from;
	for (trial.allowed = 0; verdict == SURVIVED; trial.allowed += stride)
		verdict = (may_exit ? run_trial_in_child : run_trial)(&subject, use, usual);
	free(usual);
	assert_equal(verdict, NONE_REFUSED);
	return trial.allowed - stride;
}

/* Frames are slow, so the formats take turns at the viewer, unless ALL_ALLOCATIONS is set. */
static void check_format(struct subject subject, size_t turn)
{
	const struct use summary = { USE_SUMMARY, .form = SV_FORM_TEXT };

	assert_true(exercise(&subject, &summary).ok);
	assert_true(fail_each(subject, &summary, STAGE_BEGUN) > 50);
	assert_true(fail_each(subject, &(struct use){ USE_VIEWER, .detail = "" }, STAGE_BEGUN) >
		    50);
	for (size_t i = 0; use_at(i); i++)
		if (use_at(i)->kind < USE_VIEWER || i % 5 == turn || getenv("ALL_ALLOCATIONS"))
			fail_each(subject, use_at(i), STAGE_LOADED);
}

TEST(schedsim_survives_each_failure)
{
	check_format(small_schedsim(), 0);
}

TEST(litmus_survives_each_failure)
{
	check_format(small_litmus(), 1);
}

TEST(chrome_survives_each_failure)
{
	check_format(small_chrome(), 2);
}

TEST(qemu_survives_each_failure)
{
	check_format(small_qemu(), 3);
}

TEST(linux_survives_each_failure)
{
	check_format(small_linux(), 4);
}

TEST(btf_survives_each_failure)
{
	check_format(small_btf(false), 2);
	fail_each(small_btf(true), &(struct use){ USE_TABLE, .detail = "spans" }, STAGE_BEGUN);
}

TEST(tracedat_survives_each_failure)
{
	const struct use events = { USE_TABLE, .detail = "events" };

	check_format(small_tracedat("zstd"), 0);
	fail_each(small_tracedat("zlib"), &events, STAGE_BEGUN);
	fail_each(small_tracedat(NULL), &events, STAGE_BEGUN);
}

TEST(a_live_stream_survives_each_failure)
{
	check_format(small_live(), 1);
}

TEST(perf_survives_each_failure)
{
	check_format(small_perf(false), 1);
	fail_each(small_perf(true), &(struct use){ USE_TABLE, .detail = "events" }, STAGE_BEGUN);
}

TEST(perfetto_survives_each_failure)
{
	check_format(small_perfetto(), 1);
}

/* Each trial starts the decoder, so only loading is tried, of a few events. */
TEST(ctf_survives_each_failure)
{
	const struct ctf_thread idle = { "idle", 0, 120 }, thread = { "ctl", 7, 19 };
	struct ctf kernel = { scratch_path("session/kernel"), .tracer = CTF_KERNEL };
	struct ctf programs = { scratch_path("session/ust/pid/a"), CTF_PROGRAMS, .pid = 7,
				.tid = 7 };
	struct ctf board = { scratch_path("board"), .tracer = CTF_ZEPHYR };
	const struct use summary = { USE_SUMMARY, .form = SV_FORM_JSON };
	const char *const decoder = getenv("SCHEDVIEW_CTF");

	if (!decoder || access(decoder, X_OK) != 0)
		skip();
	ctf_switch(&kernel, 0, 1000, idle, 0, thread);
	ctf_switch(&kernel, 0, 9000, thread, 1, idle);
	ros2_make_timer(&programs, 2000, "ctl", 1, 1000);
	ros2_call(&programs, 0, 1, 3000, 5000);
	zephyr_event(&board, 1000, "thread_ready", thread);
	zephyr_event(&board, 1000, "thread_switched_out", idle);
	zephyr_event(&board, 2000, "thread_switched_in", thread);
	ctf_finish(&kernel);
	ctf_finish(&programs);
	fail_each((struct subject){ scratch_path("session"),
				    .settings = { { SV_OPTION_PAIR,
						    "p=sched_switch,ros2:callback_end" } } },
		  &summary, STAGE_BEGUN);
	fail_each((struct subject){ ctf_finish(&board),
				    .settings = { { SV_OPTION_DEADLINE, "ctl=1us" } } },
		  &summary, STAGE_BEGUN);
}

static void check_packed(const uint8_t *bytes, size_t length)
{
	const struct subject subject = { .path = scratch_bytes("packed", bytes, length) };
	const struct use use = { USE_TABLE, .detail = "events" };

	assert_contains(exercise(&subject, &use).text, "job_arrival");
	fail_each(subject, &use, STAGE_BEGUN);
}

TEST(the_decompressors_survive_each_failure)
{
	static const uint8_t text[] = "[{\"time\": 0, \"type\": \"job_arrival\", \"tid\": 1}]";
	const size_t length = sizeof(text) - 1;
	gzFile file = gzopen(scratch_path("gzip").text, "w");
	uint8_t packed[512];
	size_t packed_length = 0;

	REQUIRE(file && gzfwrite(text, length, 1, file) == 1 && gzclose(file) == Z_OK);

	struct sv_text gzip = read_file(scratch_path("gzip").text);

	check_packed((const uint8_t *)gzip.bytes.items, gzip.bytes.count);
	sv_text_free(&gzip);
	check_packed(packed, ZSTD_compress(packed, sizeof(packed), text, length, 1));
	REQUIRE(lzma_easy_buffer_encode(0, LZMA_CHECK_CRC32, NULL, text, length, packed,
					&packed_length, sizeof(packed)) == LZMA_OK);
	check_packed(packed, packed_length);
}

TEST(a_theme_and_the_configuration_survive_each_failure)
{
	struct subject subject = small_litmus();

	mkdir(scratch_path("schedview/themes").text, 0700);
	scratch_file("schedview/themes/mine.json", "{\"tasks\": []}");

	const struct path configuration = scratch_file(
		"schedview/config.json",
		"{\"theme\": \"mine\", \"keys\": {\"z\": \"window 1.0000001ms 12.345678ms\"}}");

	fail_each(subject, &(struct use){ USE_VIEWER, .detail = "z" }, STAGE_BEGUN);
	REQUIRE(remove(configuration.text) == 0);
}

/* jansson's lexer drops a character that it has no room for, and reads on; it stops only at the
 * next failure. */
static void *allocate_for_jansson(size_t size)
{
	void *block = malloc(size);

	if (!block)
		allocations_refuse_all();
	return block;
}

/* On one core no second thread is started, so the allocations come in one order. */
static void keep_to_one_core(void)
{
	cpu_set_t cores;

	CPU_ZERO(&cores);
	CPU_SET((size_t)sched_getcpu(), &cores);
	REQUIRE(sched_setaffinity(0, sizeof(cores), &cores) == 0);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(schedsim_survives_each_failure),
		cmocka_unit_test(litmus_survives_each_failure),
		cmocka_unit_test(chrome_survives_each_failure),
		cmocka_unit_test(qemu_survives_each_failure),
		cmocka_unit_test(linux_survives_each_failure),
		cmocka_unit_test(btf_survives_each_failure),
		cmocka_unit_test(tracedat_survives_each_failure),
		cmocka_unit_test(a_live_stream_survives_each_failure),
		cmocka_unit_test(perf_survives_each_failure),
		cmocka_unit_test(perfetto_survives_each_failure),
		cmocka_unit_test(ctf_survives_each_failure),
		cmocka_unit_test(the_decompressors_survive_each_failure),
		cmocka_unit_test(a_theme_and_the_configuration_survive_each_failure),
	};

	keep_to_one_core();
	screen_prepare();
	json_set_alloc_funcs(allocate_for_jansson, free);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
