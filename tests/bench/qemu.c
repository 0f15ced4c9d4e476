/* A QEMU log of disk writes, and its simpletrace listing against hashing the file. */
#include "tests/bench/measure.h"
#include "tests/bench/sections.h"
#include "tests/bench/workload.h"
#include "tests/support/qemu_log.h"

enum {
	MEGABYTES = 100,
	DEPTH = 16,
	SPANS_A_WRITE = 7,
	BLOCK = 1 << 20,
};

struct writer {
	struct qemu_log log;
	struct random random;
	uint64_t now_ns;
};

/* Now and then a thread loses the race for the buffer. */
static uint64_t stamp(struct writer *writer)
{
	writer->now_ns += (uint64_t)random_between(&writer->random, 200, 3000);
	return writer->now_ns - (random_below(&writer->random, 40000) ? 0 : 20000);
}

static void add_locking(struct writer *writer)
{
	const uint64_t mutex =
		UINT64_C(0x55b748a34320) + 64 * (uint64_t)random_below(&writer->random, 4);

	for (enum qemu_event event = Q_LOCK; event <= Q_UNLOCK; event++)
		qemu_event(&writer->log, event, stamp(writer), "qsi", mutex, "util/thread-pool.c",
			   119);
}

/* Every event belongs to a pair, which is the most work that a log can be. */
static void add_write(struct writer *writer, uint64_t number)
{
	const uint64_t co = UINT64_C(0x55b748a98100) + 416 * (number % DEPTH);
	const uint64_t pool = UINT64_C(0x5603a6ab5310), req = co + 0x10000;
	struct qemu_log *log = &writer->log;

	if (number >= DEPTH) {
		qemu_event(log, Q_COMPLETE, stamp(writer), "qqqi", pool, req, co, 0);
		qemu_event(log, Q_PART_DONE, stamp(writer), "qi", co, 4096);
		qemu_event(log, Q_WRITE_DONE, stamp(writer), "qi", co, 0);
	}
	add_locking(writer);
	qemu_event(log, Q_WRITE, stamp(writer), "qqi", co, number * 4096, 4096);
	qemu_event(log, Q_PART, stamp(writer), "q", co);
	qemu_event(log, Q_SUBMIT, stamp(writer), "qqq", pool, req, co);
	add_locking(writer);
}

/* Its declarations lie beside it. */
struct workload make_qemu(int64_t bytes)
{
	struct workload workload = { scratch_path("trace-1"), 0, "--deadline=qcow2_write=330us" };
	struct writer writer = { .log.pid = 13932, .random = { 1 }, .now_ns = 1000000000 };
	struct sv_text *text = &writer.log.text;
	FILE *file = fopen(workload.path.text, "w");
	uint64_t writes = 0;

	REQUIRE(file);
	scratch_file("trace-events-all", qemu_declarations);
	qemu_start(&writer.log);
	for (int64_t left = bytes; left > 0; sv_text_clear(text)) {
		while ((int64_t)text->bytes.count < sv_min(left, BLOCK))
			add_write(&writer, writes++);
		REQUIRE(fwrite(text->bytes.items, text->bytes.count, 1, file) == 1);
		left -= (int64_t)text->bytes.count;
	}
	REQUIRE(fclose(file) == 0);
	sv_text_free(text);
	workload.jobs = (int64_t)writes * SPANS_A_WRITE;
	return workload;
}

void bench_qemu(const char *program)
{
	const struct path log = make_qemu(MEGABYTES * INT64_C(1000000)).path;
	struct command commands[] = {
		{ .label = "md5sum", .arguments = ARGUMENTS("md5sum", log.text) },
		{ .label = "--format simpletrace",
		  .arguments = ARGUMENTS(program, "--table", "events", "--format", "simpletrace",
					 log.text) },
	};

	printf("qemu: the listing of a log of %d MB\n", MEGABYTES);
	measure_commands(commands, SV_COUNT(commands));
	print_costs(commands, SV_COUNT(commands));
	remove(log.text);
}
