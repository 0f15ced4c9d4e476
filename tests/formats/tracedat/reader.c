/* trace.dat: it agrees with the kernel's text, and no damage to it crashes or hangs the reader. */
#include "analysis/metrics/metrics.h"
#include "formats/tracedat/dat.h"
#include "tests/support/kernel.h"
#include "tests/support/unit.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <zlib.h>

#ifdef HAVE_LIBTRACECMD

static struct sv_text unpacked_sample(const char *name)
{
	gzFile file = gzopen(sample_path(name).text, "rb");
	struct sv_text text = { 0 };
	char block[4096];

	assert_non_null(file);
	for (int count; (count = gzread(file, block, sizeof(block))) > 0;)
		sv_text_add_bytes(&text, block, (size_t)count);
	gzclose(file);
	REQUIRE(text.bytes.items);
	return text;
}

TEST(version_7_agrees_with_the_text)
{
	struct sv_options *options =
		OPTIONS("scenario", sample_path("linux/inversion.scenario.json").text);
	struct sv_trace *text = load_file(sample_path("linux/inversion.txt.gz").text, options),
			*dat = load_file(sample_path("linux/inversion.dat").text, options);
	const struct sv_task_metrics *task;
	struct sv_record record = { 0 };
	struct sv_error error;

	assert_true(dat->run.metrics->totals.complete);
	assert_equal(dat->run.metrics->totals.records, text->run.metrics->totals.records);
	assert_equal(dat->run.metrics->totals.preemptions, text->run.metrics->totals.preemptions);
	for (size_t i = 0; (task = sv_metrics_task(text->run.metrics, i)); i++) {
		assert_string_equal(thread_metrics(dat, task->id)->name, task->name);
		assert_equal(thread_metrics(dat, task->id)->deadline_misses, task->deadline_misses);
		assert_true(llabs(thread_metrics(dat, task->id)->run_time_ns - task->run_time_ns) <
			    US(100));
	}
	assert_true(sv_log_read(&dat->store.log, 0, &record, &error));
	assert_string_equal(sv_record_type(&record), "irq_handler_entry");
	sv_record_release(&record);
	sv_trace_free(text);
	sv_trace_free(dat);
	sv_options_free(options);
}

TEST(version_6_compressed_and_with_lost_events)
{
	struct sv_trace *trace = load_file(sample_path("linux/lost.dat.gz").text, NULL);

	assert_equal(trace->run.metrics->totals.records, 2906);
	assert_equal(trace->run.metrics->totals.lost_events, 100);
	sv_trace_free(trace);
}

/* The records read, or -1 if there was a message. */
static int64_t sound_records(const char *bytes, size_t length)
{
	struct sv_error error;
	struct sv_trace *trace = try_load_bytes(bytes, length, NULL, &error);
	const int64_t records = trace && trace->run.metrics->totals.complete
					? trace->run.metrics->totals.records
					: -1;

	if (!trace)
		assert_contains(error.text, "trace: ");
	sv_trace_free(trace);
	return records;
}

static const char *const samples[] = { "linux/inversion.dat", "linux/lost.dat.gz" };

TEST(a_cut_file_never_passes_for_a_shorter_trace)
{
	for (size_t i = 0; i < SV_COUNT(samples); i++) {
		struct sv_text file = unpacked_sample(samples[i]);
		const int64_t whole = sound_records(file.bytes.items, file.bytes.count);

		assert_true(whole > 0);
		for (size_t length = 10; length < file.bytes.count;
		     length += length < 3000 ? length : 2999) {
			const int64_t records = sound_records(file.bytes.items, length);

			if (records != -1)
				assert_equal(records, whole);
		}
		sv_text_free(&file);
	}
}

TEST(damage_gives_a_message_and_leaves_no_child)
{
	struct random random = { 5 };

	for (size_t i = 0; i < SV_COUNT(samples); i++) {
		int refused = 0;

		for (int round = 0; round < 40; round++) {
			struct sv_text file = unpacked_sample(samples[i]);

			for (int change = 0; change < 40; change++)
				file.bytes
					.items[10 + random_below(&random, file.bytes.count - 10)] =
					(char)random_next(&random);
			refused += sound_records(file.bytes.items, file.bytes.count) == -1;
			sv_text_free(&file);
		}
		assert_true(refused > 10);
	}
	assert_equal(waitpid(-1, NULL, WNOHANG), -1);
}

TEST(a_chunk_that_will_not_decompress_is_reported)
{
	static const char zstd_magic[] = { 0x28, (char)0xb5, 0x2f, (char)0xfd };
	struct sv_text file = unpacked_sample("linux/inversion.dat");
	char *const end = file.bytes.items + file.bytes.count;
	int chunks = 0;

	/* The second half holds the events, and then a table of strings that nothing reads. */
	for (char *at = memmem(end - file.bytes.count / 2, file.bytes.count / 2, zstd_magic,
			       sizeof(zstd_magic)),
		  *next;
	     at && (next = memmem(at + 1, (size_t)(end - at - 1), zstd_magic, sizeof(zstd_magic)));
	     at = next) {
		*at ^= 1;
		assert_equal(sound_records(file.bytes.items, file.bytes.count), -1);
		*at ^= 1;
		chunks++;
	}
	assert_true(chunks > 2);
	sv_text_free(&file);
}

/* The child stays alive, blocked on its full pipe, until it is sent the signal. */
static const char *fault_after(int signal_number)
{
	struct sv_input file;
	struct sv_linux_dat dat = { .file = &file };
	struct sv_error error;

	assert_true(sv_input_open(&file, sample_path("linux/inversion.dat").text, &error));
	assert_equal(sv_linux_dat_start(&dat, &error), SV_STEP_END);
	assert_equal(sv_input_fill(&dat.text, &error), SV_STEP_MORE);
	assert_equal(kill(dat.child, signal_number), 0);
	while (sv_input_fill(&dat.text, &error) == SV_STEP_MORE)
		dat.text.window.at = dat.text.window.end;

	const char *const fault = sv_linux_dat_warning(&dat);

	sv_linux_dat_close(&dat);
	sv_input_close(&file);
	assert_non_null(fault);
	return fault;
}

TEST(a_crash_and_a_silence_are_told_apart)
{
	assert_contains(fault_after(SIGSEGV), "crashed");
	assert_contains(fault_after(SIGKILL), "crashed");
	assert_contains(fault_after(SIGALRM), "stuck");
}

static void *count_records(void *records)
{
	struct sv_error error;
	struct sv_metrics *metrics =
		sv_metrics_of_file(sample_path("linux/inversion.dat").text, NULL, &error);

	*(int64_t *)records = metrics && metrics->totals.complete ? metrics->totals.records : -1;
	sv_metrics_free(metrics);
	return NULL;
}

TEST(on_several_threads_of_a_program_that_ignores_its_children)
{
	pthread_t threads[4];
	int64_t records[SV_COUNT(threads)];

#ifdef __SANITIZE_ADDRESS__
	/* Its allocator's locks, unlike the C library's, may be held across a fork. */
	skip();
#endif
	signal(SIGCHLD, SIG_IGN);
	for (size_t i = 0; i < SV_COUNT(threads); i++)
		assert_equal(pthread_create(&threads[i], NULL, count_records, &records[i]), 0);
	for (size_t i = 0; i < SV_COUNT(threads); i++) {
		pthread_join(threads[i], NULL);
		assert_equal(records[i], 5664);
	}
	signal(SIGCHLD, SIG_DFL);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(version_7_agrees_with_the_text),
		cmocka_unit_test(version_6_compressed_and_with_lost_events),
		cmocka_unit_test(a_cut_file_never_passes_for_a_shorter_trace),
		cmocka_unit_test(damage_gives_a_message_and_leaves_no_child),
		cmocka_unit_test(a_chunk_that_will_not_decompress_is_reported),
		cmocka_unit_test(a_crash_and_a_silence_are_told_apart),
		cmocka_unit_test(on_several_threads_of_a_program_that_ignores_its_children),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

#else

TEST(the_command_that_converts_it_is_named)
{
	struct sv_error error;

	assert_null(sv_metrics_of_file(sample_path("linux/inversion.dat").text, NULL, &error));
	assert_contains(error.text, "trace-cmd report");
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(
		the_command_that_converts_it_is_named) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}

#endif
