/* Fails each allocation of reading a QEMU log in turn. The linker sends them here. */
#include "formats/qemu/reader.h"
#include "tests/support/qemu_load.h"

static int64_t allowed = -1;

static bool refuses(void)
{
	return allowed >= 0 && allowed-- == 0;
}

void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *real_reallocarray(void *old, size_t count, size_t size) __asm__("__real_reallocarray");
char *real_strdup(const char *text) __asm__("__real_strdup");
void *failing_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void *failing_reallocarray(void *old, size_t count, size_t size) __asm__("__wrap_reallocarray");
char *failing_strdup(const char *text) __asm__("__wrap_strdup");

void *failing_calloc(size_t count, size_t size)
{
	return refuses() ? NULL : real_calloc(count, size);
}

void *failing_reallocarray(void *old, size_t count, size_t size)
{
	return refuses() ? NULL : real_reallocarray(old, count, size);
}

char *failing_strdup(const char *text)
{
	return refuses() ? NULL : real_strdup(text);
}

static bool read_every_way(const char *path, const struct sv_options *options, FILE *out,
			   struct sv_error *error)
{
	struct sv_trace *trace =
		sv_trace_read(sv_reader_new(path, options, error), options, SV_KEEP_RECORDS, error);
	struct sv_record record = { 0 };
	const bool sound = trace && sv_log_read(&trace->store.log, 0, &record, error) &&
			   sv_trace_write_listing(trace, &sv_qemu_format, out, error);

	if (sound) {
		assert_equal(trace->run.metrics->spans.count, 2);
		assert_equal(trace->run.metrics->warnings.count, 3);
		assert_equal(trace->run.book.tracks.count, 8);
		assert_equal(sv_log_count(&trace->store.log), 9);
	}
	sv_record_release(&record);
	sv_trace_free(trace);
	return sound;
}

TEST(running_out_of_memory_is_an_error)
{
	struct loading loading = { 0 };
	struct qemu_log *log = &loading.log;
	FILE *out = fopen("/dev/null", "w");
	int64_t failures = 0;

	scratch_file("trace-events-all", qemu_declarations);
	set_option(&loading, SV_OPTION_PAIR, "file=file_open,file_close,path");
	qemu_start(log);
	qemu_dropped(log, 20, 1);
	qemu_event(log, Q_OPEN, 30, "s", "a");
	qemu_event(log, Q_OPEN, 31, "s", "a");
	qemu_event(log, Q_QUERY, 29, "s", "{}");
	qemu_event(log, Q_IOCTL, 40, "iii", 0, 0xae80, 0);
	qemu_event(log, Q_EXIT, 50, "ii", 0, 0);
	qemu_event(log, Q_CLOSE, 60, "s", "a");
	qemu_event(log, Q_OPEN, 70, "s", "a");
	qemu_u64(log, 77);
	qemu_event(log, Q_TICK, 10, "");

	const struct path path = qemu_save(log, "log");

	REQUIRE(out);
	for (;; failures++) {
		allowed = failures;

		const bool sound = read_every_way(path.text, loading.options, out, &loading.error);
		const bool refused = allowed < 0;

		allowed = -1;
		if (sound && !refused)
			break;
		/* Room that was asked for in advance may turn out not to be needed. */
		assert_true(sound || (refused && loading.error.code == SV_ERROR_MEMORY));
	}
	assert_true(failures > 100);
	fclose(out);
	unload(&loading);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(running_out_of_memory_is_an_error),
	};

	return cmocka_run_group_tests(tests, hide_installed_qemu, NULL);
}
