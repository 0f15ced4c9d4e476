/* Perfetto traces, against md5sum, at two lengths. */
#include "tests/support/perfetto.h"
#include "tests/bench/measure.h"
#include "tests/bench/sections.h"

#include <inttypes.h>
#include <stdio.h>

enum {
	CPUS = 8,
	THREADS = 200,
	SLOT_NS = 500000,
	SLOTS_A_PACKET = 50,
};

enum shape {
	PLAIN,
	COMPACT,
	TRACK_EVENTS,
	SHAPES,
};

/* An interrupt wakes one of the processor's threads, which runs for part of the slot. */
static void add_bundle(struct sv_text *file, struct random *random, struct bundle bundle,
		       int64_t first_slot)
{
	for (int64_t slot = first_slot; slot < first_slot + SLOTS_A_PACKET; slot++) {
		const int64_t start_ns =
			2000000000000 + slot * SLOT_NS + random_between(random, 0, SLOT_NS / 4);
		const int tid =
			1000 + CPUS * (int)random_below(random, THREADS / CPUS) + bundle.cpu;

		bundle_waking(&bundle, start_ns, tid, bundle.cpu);
		bundle_event(&bundle, start_ns + 2000, "13{1=4294967295 2=%d}", bundle.cpu);
		bundle_switch(&bundle, start_ns + 5000, 0, tid);
		bundle_switch(&bundle, start_ns + SLOT_NS / 2, 1, 0);
		bundle_event(&bundle, start_ns + SLOT_NS / 2 + 2000, "13{1=1 2=%d}", bundle.cpu);
	}
	bundle_flush(&bundle, file, "");
}

static void add_spans(struct sv_text *file, struct random *random, int thread, int64_t first_slot)
{
	if (!first_slot)
		protobuf(
			file,
			"1{10=%d 13=1 59{11{11=%d}} 60{1=%d 4{1=9 2=%d}} 12{2{1=1 2'Task'} 2{1=2 2'Paint'}}}",
			thread, thread, thread, thread);
	for (int64_t slot = first_slot; slot < first_slot + SLOTS_A_PACKET; slot++)
		for (int edge = 0; edge < 4; edge++)
			protobuf(file, "1{8=%" PRId64 " 13=2 11{9=%d %s 12[%d]} 3=1000 10=%d}",
				 2000000000000 + (4 * slot + edge) * (SLOT_NS / 4) +
					 random_between(random, 0, SLOT_NS / 8),
				 1 + edge / 2,
				 edge > 1 ? ""
				 : edge   ? "10=2"
					  : "10=1",
				 edge, thread);
}

static struct path write_trace(enum shape shape, int64_t bytes)
{
	const struct path path = scratch_path("trace.perfetto");
	FILE *out = fopen(path.text, "w");
	struct sv_text file = { 0 };
	struct random random = { 1 };

	REQUIRE(out);
	for (int64_t slot = 0; ftello(out) < bytes; slot += SLOTS_A_PACKET) {
		for (int cpu = 0; cpu < CPUS; cpu++)
			if (shape == TRACK_EVENTS)
				add_spans(&file, &random, cpu + 1, slot);
			else
				add_bundle(&file, &random,
					   (struct bundle){ cpu, .compact = shape == COMPACT },
					   slot);
		REQUIRE(fwrite(file.bytes.items, file.bytes.count, 1, out) == 1);
		sv_text_clear(&file);
	}
	REQUIRE(fclose(out) == 0);
	sv_text_free(&file);
	return path;
}

void bench_perfetto_file(const char *program, const char *path)
{
	struct command commands[] = {
		{ .label = "md5sum", .arguments = ARGUMENTS("md5sum", path) },
		{ .label = "-s", .arguments = ARGUMENTS(program, "-s", path) },
		{ .label = "-s --format csv",
		  .arguments = ARGUMENTS(program, "-s", "--format", "csv", path) },
		{ .label = "-s on one core",
		  .arguments = ARGUMENTS(program, "-s", path),
		  .one_core = true },
	};

	measure_commands(commands, SV_COUNT(commands));
	print_costs(commands, SV_COUNT(commands));
}

void bench_perfetto(const char *program)
{
	static const char *const labels[SHAPES] = { "plain kernel events", "compact kernel events",
						    "track events" };

	for (enum shape shape = PLAIN; shape < SHAPES; shape++) {
		for (int megabytes = 20; megabytes <= 100; megabytes *= 5) {
			const struct path path = write_trace(shape, megabytes * INT64_C(1000000));

			printf("perfetto: %d MB of %s\n", megabytes, labels[shape]);
			bench_perfetto_file(program, path.text);
			remove(path.text);
		}
	}
}
