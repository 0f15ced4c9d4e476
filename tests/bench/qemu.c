/* The summary and the simpletrace listing of one large QEMU log, against hashing the file. */
#include "tests/bench/measure.h"
#include "tests/bench/sections.h"
#include "tests/support/qemu_log.h"

enum {
	MEGABYTES = 250,
	DEPTH = 16,
	RECORDS_A_WRITE = 12,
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

void bench_qemu(const char *program)
{
	struct writer writer = { .log.pid = 13932, .random = { 1 }, .now_ns = 1000000000 };
	uint64_t writes = 0;

	qemu_start(&writer.log);
	while (writer.log.text.bytes.count < MEGABYTES * (size_t)1000000)
		add_write(&writer, writes++);

	const struct path log = qemu_save(&writer.log, "trace-1");
	const struct path declarations = scratch_file("trace-events-all", qemu_declarations);
	struct command commands[] = {
		{ .label = "md5sum", .arguments = ARGUMENTS("md5sum", log.text) },
		{ .label = "schedview -s", .arguments = ARGUMENTS(program, "-s", log.text) },
		{ .label = "--format simpletrace",
		  .arguments = ARGUMENTS(program, "--table", "events", "--format", "simpletrace",
					 log.text) },
	};

	printf("qemu: a simpletrace log of %d MB, %s records\n", MEGABYTES,
	       sv_count((int64_t)writes * RECORDS_A_WRITE - 3 * (int64_t)DEPTH).text);
	measure_commands(commands, SV_COUNT(commands));
	print_costs(commands, SV_COUNT(commands));
	for (size_t i = 1; i < SV_COUNT(commands); i++)
		printf("  %s takes %.2fx md5sum's wall time and %.2fx its CPU time\n",
		       commands[i].label, commands[i].cost.wall_s / commands[0].cost.wall_s,
		       commands[i].cost.cpu_s / commands[0].cost.cpu_s);
	remove(log.text);
	remove(declarations.text);
}
