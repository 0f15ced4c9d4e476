/* A kernel's binary recordings, against the summary of the tool that makes each. */
#include "tests/bench/measure.h"
#include "tests/bench/sections.h"
#include "tests/support/perf_data.h"

#include <stdio.h>
#include <string.h>

enum {
	THREADS = 48,
	SLOT_NS = 100000,
	SLOTS_A_ROUND = 5000, /* which fill about 2 MB of each processor's buffer */
	PERF_BYTES_A_SLOT = 1370,
	DAT_BYTES_A_SLOT = 650,
};

void bench_recording(const char *program, const char *path)
{
	FILE *file = fopen(path, "r");

	REQUIRE(file);

	const int first_byte = getc(file);

	if (first_byte == '\n') {
		fclose(file);
		bench_perfetto_file(program, path);
		return;
	}

	const bool of_perf = first_byte != '\x17';
	const char *const peer = of_perf ? "perf" : "trace-cmd";
	struct sv_text output = { 0 };
	struct command commands[] = {
		{ .label = "schedview -s", .arguments = ARGUMENTS(program, "-s", path) },
		{ .label = "on one core",
		  .arguments = ARGUMENTS(program, "-s", path),
		  .one_core = true },
		{ .label = of_perf ? "perf sched latency" : "trace-cmd --profile",
		  .arguments = of_perf ? ARGUMENTS(peer, "sched", "latency", "-f", "-i", path)
				       : ARGUMENTS(peer, "report", "--profile", "-i", path) },
	};
	const bool has_peer = process_run(ARGUMENTS("sh", "-c", "command -v $0", peer), &output);

	REQUIRE(fseeko(file, 0, SEEK_END) == 0);
	printf("recordings: %.0f MB of %s\n", (double)ftello(file) / 1e6,
	       of_perf ? "perf.data" : "trace.dat");
	fclose(file);
	sv_text_free(&output);
	measure_commands(commands, SV_COUNT(commands) - !has_peer);
	print_costs(commands, SV_COUNT(commands) - !has_peer);
	if (has_peer)
		printf("  -s takes %.2fx %s's time, and %.2fx on one core\n",
		       commands[0].cost.wall_s / commands[2].cost.wall_s, peer,
		       commands[1].cost.wall_s / commands[2].cost.wall_s);
	else
		printf("  %s is not installed\n", peer);
}

/* A timer wakes the next of the processor's threads, which runs for half its slot. */
static void add_slot(struct dat *dat, struct random *random, int64_t slot)
{
	const int tid = 1000 + (int)(slot * DAT_CPUS + dat->cpu) % THREADS;
	const uint64_t start = (uint64_t)((slot + 1) * SLOT_NS + random_between(random, 0, 9000));
	char event[80];

	dat->pid = 0;
	dat->flags = DAT_HARDIRQ;
	snprintf(event, sizeof(event), "sched_waking|loop-%d|%d|120|%d", tid, tid, dat->cpu);
	dat_event(dat, start, event);
	snprintf(event, sizeof(event), "sched_wakeup|loop-%d|%d|120|1|%d", tid, tid, dat->cpu);
	dat_event(dat, start + 2000, event);
	dat->flags = 0;
	snprintf(event, sizeof(event), "sched_switch|swapper|0|120|0|loop-%d|%d|120", tid, tid);
	dat_event(dat, start + 5000, event);
	dat->pid = tid;
	snprintf(event, sizeof(event), "sched_switch|loop-%d|%d|120|1|swapper|0|120", tid, tid);
	dat_event(dat, start + SLOT_NS / 2, event);
}

static void measure_written(const char *program, bool of_perf, bool compressed, int64_t bytes)
{
	const int64_t slots = bytes / (of_perf ? PERF_BYTES_A_SLOT : DAT_BYTES_A_SLOT);
	struct perf_data perf =
		perf_begin((struct perf_layout){ .compressed = compressed ? 81 : 0 });
	struct dat plain = { .layout = { 7, .compression = compressed ? "zstd" : "none" } };
	struct dat *dat = of_perf ? &perf.dat : &plain;
	struct random random = { 1 };

	for (int64_t first = 0; first < slots; first += SLOTS_A_ROUND) {
		for (dat->cpu = 0; dat->cpu < DAT_CPUS; dat->cpu++)
			for (int64_t slot = first; slot < sv_min(slots, first + SLOTS_A_ROUND);
			     slot++)
				add_slot(dat, &random, slot);
		perf_end_round(&perf);
	}
	if (of_perf)
		perf_finish(&perf);
	else
		dat_finish(dat);

	const struct path path =
		scratch_bytes("recording", dat->file.bytes.items, dat->file.bytes.count);

	dat_free(dat);
	bench_recording(program, path.text);
	remove(path.text);
}

void bench_recordings(const char *program)
{
	for (int of_perf = 1; of_perf >= 0; of_perf--) {
		measure_written(program, of_perf, false, 30000000);
		measure_written(program, of_perf, false, 150000000);
		printf("The same, compressed:\n");
		measure_written(program, of_perf, true, 150000000);
	}
}
