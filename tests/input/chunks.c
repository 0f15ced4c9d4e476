/* Whatever is decoded ahead of it, a reader gives what it gives on one core. */
#include "base/runner.h"
#include "output/summary.h"
#include "tests/support/kernel.h"
#include "tests/support/process.h"
#include "tests/support/qemu_log.h"
#include "tests/support/simulator.h"
#include "tests/support/unit.h"

#include <sched.h>
#include <stdlib.h>

enum {
	BYTES = 12 * SV_WINDOW_SIZE,
	ROUNDS = 5,
};

struct reading {
	struct sv_text said;
	bool read_ahead;
};

/* The input is read back while the rest is still being decoded. */
static struct reading read_trace(const char *path, const struct sv_options *options)
{
	struct reading reading = { 0 };
	struct sv_error error;
	struct sv_trace *trace = sv_trace_begin(sv_reader_new(path, options, &error), options,
						SV_KEEP_RECORDS, &error);
	enum sv_step step;
	char byte;

	REQUIRE(trace);
	while ((step = sv_trace_advance(trace, &error)) == SV_STEP_MORE) {
		reading.read_ahead |= trace->reader->input.chunks != NULL;
		assert_equal(sv_input_read_at(&trace->reader->input, 0, &byte, 1, &error), 1);
	}
	if (step == SV_STEP_END && sv_trace_refresh(trace, &error)) {
		sv_add_summary_json(&reading.said, trace->run.metrics, 0);
		for (size_t i = 0; i < trace->run.metrics->warnings.count; i++)
			sv_text_add(&reading.said, trace->run.metrics->warnings.items[i].text);
	} else {
		sv_text_add(&reading.said, error.text);
	}
	sv_trace_free(trace);
	return reading;
}

static struct reading read_on_one_core(const char *path, const struct sv_options *options)
{
	cpu_set_t all, one;

	assert_equal(sched_getaffinity(0, sizeof(all), &all), 0);
	CPU_ZERO(&one);
	CPU_SET((size_t)sched_getcpu(), &one);
	assert_equal(sched_setaffinity(0, sizeof(one), &one), 0);

	const struct reading reading = read_trace(path, options);

	assert_equal(sched_setaffinity(0, sizeof(all), &all), 0);
	return reading;
}

static void check_file(const char *path, const struct sv_options *options)
{
	struct reading shared = read_trace(path, options), alone = read_on_one_core(path, options);

	assert_string_equal(sv_text_string(&shared.said), sv_text_string(&alone.said));
	assert_equal(shared.read_ahead, sv_core_count() > 1);
	assert_false(alone.read_ahead);
	sv_text_free(&shared.said);
	sv_text_free(&alone.said);
}

/* Bytes are changed only in the second half, and some of them near the end of a chunk. */
static void check_with_damage(const struct sv_text *text, const struct sv_options *options)
{
	static const char bytes[] = "{}[]\",:\t\n #x019\1";
	const size_t length = text->bytes.count;
	struct random random = { 1 };
	char *const copy = malloc(length);

	REQUIRE(copy && length >= BYTES);
	for (int round = 0; round < ROUNDS; round++) {
		memcpy(copy, text->bytes.items, length);
		for (int i = 0; i < round * round * round; i++) {
			const size_t at = length / 2 + random_below(&random, length / 2);

			copy[i % 2 ? at : at - at % SV_WINDOW_SIZE - random_below(&random, 4000)] =
				RANDOM_PICK(&random, bytes);
		}
		check_file(scratch_bytes("damaged", copy, length - (size_t)round * 1001).text,
			   options);
	}
	free(copy);
}

static struct sv_text simulated(void)
{
	const struct simulation plan = { .seed = 1,
					 .processors = 4,
					 .tasks = 12,
					 .load = 0.9,
					 .overruns = 0.1,
					 .bytes = BYTES };

	return read_file(simulate_file(&plan, "simulated.json", NULL).text);
}

TEST(schedsim_is_read_alike_on_any_cores)
{
	struct sv_options *options = OPTIONS("implicit-deadlines", "");
	struct sv_text text = simulated();

	check_with_damage(&text, options);
	sv_text_free(&text);
	sv_options_free(options);
}

/* Nested objects look like records, and one of them is longer than a chunk. */
TEST(trace_events_are_read_alike_on_any_cores)
{
	struct sv_text text = { 0 };

	for (int i = 0; text.bytes.count < BYTES; i++) {
		sv_text_format(
			&text,
			"%s{\"name\":\"n%d\",\"ph\":\"X\",\"tid\":%d,\"ts\":%d,\"dur\":%d,\"args\":{\"all\":[",
			i ? "," : "[", i % 7, i % 3, i * 10, i % 9);
		for (int nested = i == 3000 ? 9000 : i % 3; nested; nested--)
			sv_text_add(
				&text,
				"{\"name\":\"n0\",\"ph\":\"X\",\"tid\":0,\"ts\":1,\"dur\":1,\"args\":0},");
		sv_text_add(&text, "{}]}}");
	}
	sv_text_add(&text, "]");
	check_with_damage(&text, NULL);
	sv_text_free(&text);
}

/* Only the exit before it shows that state 64 is death, and not a parked thread's. */
TEST(linux_text_is_read_alike_on_any_cores)
{
	static const struct thread loop = { "loop", 7, 9 }, brief = { "brief", 8, 120 };
	struct sv_options *options = OPTIONS("deadline", "loop=150us");
	struct kernel kernel = { 0 };

	for (int64_t us = 0; kernel.text.bytes.count < BYTES; us += 1000) {
		kernel_burst(&kernel, us, us + 100 + us % 7 * 10, &loop);
		if (us % 500000 != 499000)
			continue;
		kernel_timer(&kernel, us + 500, 1, &brief);
		kernel_switch(&kernel, us + 510, 1, "R", &brief);
		kernel_event(&kernel, us + 520, 1, "sched_process_exit: comm=brief pid=8 prio=120");
		kernel_switch(&kernel, us + 530, 1, "64", NULL);
	}
	check_with_damage(&kernel.text, options);
	kernel_free(&kernel);
	sv_options_free(options);
}

/* Arguments of 1 look like the start of an event. */
TEST(a_qemu_log_is_read_alike_on_any_cores)
{
	scratch_file("trace-events-all", qemu_declarations);
	for (int swapped = 0; swapped < 2; swapped++) {
		struct qemu_log log = { .swapped = swapped };

		qemu_start(&log);
		for (uint64_t i = 0; log.text.bytes.count < BYTES; i++) {
			qemu_event(&log, Q_WRITE, 1000 * i, "qqi", i % 5, UINT64_C(1), 1);
			qemu_event(&log, Q_LOCK, 1000 * i + 10, "qsi", UINT64_C(1), "pool.c", 1);
			qemu_event(&log, Q_WRITE_DONE, 1000 * i + 20 + i % 100, "qi", i % 5, 0);
		}
		check_with_damage(&log.text, NULL);
		sv_text_free(&log.text);
	}
}

TEST(a_compressed_file_is_read_alike_on_any_cores_even_if_it_is_cut)
{
	struct sv_text text = simulated(), packed = { 0 };

	REQUIRE(process_run(ARGUMENTS("gzip", "-1f", scratch_path("simulated.json").text),
			    &packed));
	sv_text_free(&packed);
	packed = read_file(scratch_path("simulated.json.gz").text);
	check_file(scratch_path("simulated.json.gz").text, NULL);
	check_file(scratch_bytes("cut.gz", packed.bytes.items, packed.bytes.count * 3 / 4).text,
		   NULL);
	packed.bytes.items[packed.bytes.count - 6] ^= 1;
	check_file(scratch_bytes("unsound.gz", packed.bytes.items, packed.bytes.count).text, NULL);
	sv_text_free(&packed);
	sv_text_free(&text);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(schedsim_is_read_alike_on_any_cores),
		cmocka_unit_test(trace_events_are_read_alike_on_any_cores),
		cmocka_unit_test(linux_text_is_read_alike_on_any_cores),
		cmocka_unit_test(a_qemu_log_is_read_alike_on_any_cores),
		cmocka_unit_test(a_compressed_file_is_read_alike_on_any_cores_even_if_it_is_cut),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
