/* `schedview -s` on a kernel's text, against the cost of merely hashing the file. */
#include "tests/bench/measure.h"
#include "tests/bench/sections.h"
#include "tests/support/kernel.h"

#include <stdio.h>

enum {
	MEGABYTES = 300,
	THREADS = 64,
	SLOT_US = 100,
};

static void add_job(struct kernel *kernel, int64_t us, int cpu, const struct thread *thread)
{
	kernel_timer(kernel, us, cpu, thread);
	kernel_event(kernel, us + 2, cpu, "cpu_idle: state=4294967295 cpu_id=%d", cpu);
	kernel_switch(kernel, us + 5, cpu, "R", thread);
	kernel_event(kernel, us + 20, cpu, "softirq_entry: vec=7 [action=SCHED]");
	kernel_event(kernel, us + 25, cpu, "softirq_exit: vec=7 [action=SCHED]");
	kernel_switch(kernel, us + 80, cpu, "S", NULL);
	kernel_event(kernel, us + 82, cpu, "cpu_idle: state=1 cpu_id=%d", cpu);
}

static void write_trace(const char *path)
{
	struct random random = { 1 };
	struct kernel kernel = { 0 };
	struct thread threads[THREADS];
	char names[THREADS][16];
	FILE *file = fopen(path, "w");

	REQUIRE(file);
	for (int i = 0; i < THREADS; i++) {
		snprintf(names[i], sizeof(names[i]), "%.*s-%d", 2 + i % 9, "controller", i);
		threads[i] = (struct thread){ names[i], 900 + 37 * i, i % 2 ? 120 : i };
	}
	for (int64_t job = 0, written = 0; written < MEGABYTES * INT64_C(1000000); job++) {
		add_job(&kernel, job * SLOT_US + random_between(&random, 0, 15),
			(int)random_below(&random, KERNEL_CPUS), &threads[job % THREADS]);

		/* The last byte stays behind, so that the header is not written again. */
		const size_t length = kernel.text.bytes.count - 1;

		REQUIRE(fwrite(kernel.text.bytes.items, 1, length, file) == length);
		written += (int64_t)length;
		sv_text_clear(&kernel.text);
		sv_text_add(&kernel.text, "\n");
	}
	REQUIRE(fputc('\n', file) != EOF && fclose(file) == 0);
	kernel_free(&kernel);
}

void bench_linux(const char *program)
{
	const struct path trace = scratch_path("kernel.txt");
	struct command commands[] = {
		{ .label = "md5sum", .arguments = ARGUMENTS("md5sum", trace.text) },
		{ .label = "schedview -s", .arguments = ARGUMENTS(program, "-s", trace.text) },
		{ .label = "-s --deadline",
		  .arguments = ARGUMENTS(program, "-s", "--deadline", "*=1ms", trace.text) },
	};

	write_trace(trace.text);
	printf("linux: %d MB of a kernel's text, with %d periodic threads\n", MEGABYTES, THREADS);
	measure_commands(commands, SV_COUNT(commands));
	print_costs(commands, SV_COUNT(commands));
	printf("  -s takes %.2fx md5sum's wall time and %.2fx its CPU time\n",
	       commands[1].cost.wall_s / commands[0].cost.wall_s,
	       commands[1].cost.cpu_s / commands[0].cost.cpu_s);
	remove(trace.text);
}
