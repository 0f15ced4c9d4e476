/* A kernel's text, and its jobs in the directions that could be hard. */
#include "tests/bench/measure.h"
#include "tests/bench/sections.h"
#include "tests/bench/workload.h"
#include "tests/support/kernel.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
	SLOT_US = 100,
	SLOTS_A_SECOND = 1000000 / SLOT_US,
};

struct shape {
	const char *label;
	int megabytes;
	int cpus, threads; /* each thread has a slot in turn; they divide a second, or it them */
	const char *period, *deadline;
	bool chained, reversed;
};

static const struct shape usual = {
	"8 processors, 50 threads", 100, 8, 50, "*=5ms", "*=1ms", false, false
};

struct writer {
	struct kernel kernel;
	struct random random;
	const struct shape *shape;
	struct thread *threads;
	char (*names)[16];
};

static void add_job(struct writer *writer, int64_t slot)
{
	struct kernel *kernel = &writer->kernel;
	const struct thread *thread = &writer->threads[slot % writer->shape->threads];
	const int cpu = (int)random_below(&writer->random, (size_t)writer->shape->cpus);
	const int64_t us = slot * SLOT_US + random_between(&writer->random, 0, 15);

	kernel_timer(kernel, us, cpu, thread);
	kernel_event(kernel, us + 2, cpu, "cpu_idle: state=4294967295 cpu_id=%d", cpu);
	kernel_switch(kernel, us + 5, cpu, "R", thread);
	kernel_event(kernel, us + 20, cpu, "softirq_entry: vec=7 [action=SCHED]");
	kernel_event(kernel, us + 25, cpu, "softirq_exit: vec=7 [action=SCHED]");
	if (slot % 10 == 0) {
		kernel_event(kernel, us + 30, cpu, "tracing_mark_write: B|%d|step", thread->tid);
		kernel_event(kernel, us + 70, cpu, "tracing_mark_write: E|%d", thread->tid);
	}
	for (int i = 0; slot % 100 == 0 && i < writer->shape->cpus / 2; i++)
		kernel_event(kernel, us + 75, cpu, "cpu_frequency: state=%d cpu_id=%d",
			     slot % 200 ? 800000 : 1200000, i);
	kernel_switch(kernel, us + 80, cpu, "S", NULL);
	kernel_event(kernel, us + 82, cpu, "cpu_idle: state=1 cpu_id=%d", cpu);
}

/* All the threads are released and block; then each wakes the next. */
static void add_chain(struct writer *writer, int64_t first_slot)
{
	struct kernel *kernel = &writer->kernel;
	const int count = writer->shape->threads;
	int64_t us = first_slot * SLOT_US;

	for (int i = count; i-- > 0; us += 2) {
		kernel_timer(kernel, us, 0, &writer->threads[i]);
		kernel_switch(kernel, us + 1, 0, "S", &writer->threads[i]);
	}
	for (int i = 1; i < count; i++, us += SLOT_US / 2) {
		kernel_wake(kernel, us, 0, &writer->threads[i]);
		kernel_switch(kernel, us + 1, 0, "S", &writer->threads[i]);
	}
	kernel_switch(kernel, us, 0, "S", NULL);
}

/* Whole seconds, of at least one round of the threads, and with no header. */
static int64_t write_block(struct writer *writer, int64_t most_bytes)
{
	const struct shape *shape = writer->shape;
	const int64_t slots = sv_max(shape->threads, SLOTS_A_SECOND);
	int64_t slot = 0;

	sv_text_add(&writer->kernel.text, "\n");
	for (; slot < slots && (int64_t)writer->kernel.text.bytes.count < most_bytes; slot++)
		if (!shape->chained)
			add_job(writer, slot);
		else if (slot % shape->threads == 0)
			add_chain(writer, slot);
	REQUIRE(!writer->kernel.text.failed);
	return slot;
}

/* Formatting each line anew would take longer than all that is measured. */
static void add_seconds(struct sv_text *block, int64_t seconds)
{
	const char *const end = block->bytes.items + block->bytes.count;

	for (char *at = block->bytes.items; (at = memchr(at, ':', (size_t)(end - at)));
	     at = memchr(at, '\n', (size_t)(end - at))) {
		char *digit = at - strlen(".000000");

		for (int64_t carry = seconds; carry; carry /= 10) {
			carry += *--digit == ' ' ? 0 : *digit - '0';
			*digit = (char)('0' + carry % 10);
		}
	}
}

static struct workload make_shape(const struct shape *shape, int64_t bytes)
{
	struct workload workload = { scratch_path("kernel.txt"), 0, "--implicit-deadlines" };
	struct writer writer = { .random = { 1 },
				 .shape = shape,
				 .threads = calloc((size_t)shape->threads, sizeof(*writer.threads)),
				 .names = calloc((size_t)shape->threads, sizeof(*writer.names)) };
	struct sv_text *block = &writer.kernel.text;
	FILE *file = fopen(workload.path.text, "w");

	REQUIRE(file && writer.threads && writer.names);
	for (int i = 0; i < shape->threads; i++) {
		snprintf(writer.names[i], sizeof(writer.names[i]), "%.*s-%d", 2 + i % 7, "control",
			 i % 1000000);
		writer.threads[i] =
			(struct thread){ writer.names[i], 900 + 37 * i, i % 2 ? 120 : i % 99 };
	}

	const int64_t slots = write_block(&writer, bytes), size = (int64_t)block->bytes.count;

	for (int64_t written = 0; written + size / 2 < bytes; written += size) {
		REQUIRE(fwrite(block->bytes.items + 1, (size_t)size - 1, 1, file) == 1);
		add_seconds(block, sv_max(1, slots / SLOTS_A_SECOND));
		workload.jobs += slots;
	}
	REQUIRE(fclose(file) == 0);
	kernel_free(&writer.kernel);
	free(writer.threads);
	free(writer.names);
	return workload;
}

struct workload make_linux(int64_t bytes)
{
	return make_shape(&usual, bytes);
}

static void measure_shape(const char *program, const struct shape *shape)
{
	const struct path trace = make_shape(shape, shape->megabytes * INT64_C(1000000)).path;
	struct sv_text output = { 0 };
	struct command commands[] = {
		{ .label = "md5sum", .arguments = ARGUMENTS("md5sum", trace.text) },
		{ .label = "-s", .arguments = ARGUMENTS(program, "-s", trace.text) },
		{ .label = "-s --period",
		  .arguments = ARGUMENTS(program, "-s", "--period", shape->period, "--deadline",
					 shape->deadline, trace.text) },
		{ .label = "--explain --period",
		  .arguments = ARGUMENTS(program, "--explain", "--period", shape->period,
					 "--deadline", shape->deadline, trace.text) },
		{ .label = "-s --deadline",
		  .arguments =
			  ARGUMENTS(program, "-s", "--deadline", shape->deadline, trace.text) },
	};
	/* The others have too few jobs a thread for a period to be found. */
	const size_t count = SV_COUNT(commands) - (shape != &usual);

	if (shape->reversed)
		REQUIRE(process_run(ARGUMENTS("sh", "-c",
					      "tac \"$0\" >\"$0.r\" && mv \"$0.r\" \"$0\"",
					      trace.text),
				    &output));
	sv_text_free(&output);
	printf("linux: %d MB, %s\n", shape->megabytes, shape->label);
	measure_commands(commands, count);
	print_costs(commands, count);
	remove(trace.text);
}

void bench_linux(const char *program)
{
	static const struct shape hard[] = {
		{ "256 processors, every job late", 30, 256, 500, "*=50ms", "*=50us", false,
		  false },
		{ "100,000 threads", 300, 8, 100000, "*=10s", "*=50us", false, false },
		{ "chains of 1,000 wakers", 20, 1, 1000, "*=100ms", "*=1ms", true, false },
		{ "lines in reverse order", 100, 8, 50, "*=5ms", "*=1ms", false, true },
	};

	measure_shape(program, &usual);
	for (size_t i = 0; i < SV_COUNT(hard); i++)
		measure_shape(program, &hard[i]);
}
