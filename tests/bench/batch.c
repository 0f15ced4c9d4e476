/* A folder of many small traces, summarised on one core and on all. */
#include "tests/bench/measure.h"
#include "tests/bench/sections.h"
#include "tests/support/simulator.h"

#include <sys/stat.h>
#include <unistd.h>

enum {
	TRACES = 1000,
	KILOBYTES = 250, /* about the size of the samples */
};

static void write_traces(void)
{
	for (uint32_t i = 0; i < TRACES; i++) {
		const struct simulation plan = { .seed = i,
						 .processors = 4,
						 .tasks = 10,
						 .load = 0.3 + 0.1 * (i % 6),
						 .overruns = 0.05,
						 .drop_late = i % 4 == 0,
						 .bytes = KILOBYTES * INT64_C(1000) };
		char name[32];

		snprintf(name, sizeof(name), "batch/run-%04u.json", i);
		simulate_file(&plan, name, NULL);
	}
}

void bench_batch(const char *program)
{
	const struct path folder = scratch_path("batch");
	const struct sv_figure cores = sv_in_unit(sysconf(_SC_NPROCESSORS_ONLN), SV_UNIT_NS, 0);
	struct command commands[] = {
		{ .label = "one core",
		  .arguments =
			  ARGUMENTS(program, "-d", folder.text, "--format", "csv", "-j", "1") },
		{ .label = "all cores",
		  .arguments = ARGUMENTS(program, "-d", folder.text, "--format", "csv", "-j",
					 cores.text) },
	};

	printf("batch: -d on %s traces of %d kB, with %s cores\n", sv_count(TRACES).text, KILOBYTES,
	       cores.text);
	REQUIRE(mkdir(folder.text, 0700) == 0);
	write_traces();
	measure_commands(commands, SV_COUNT(commands));
	print_costs(commands, SV_COUNT(commands));
	printf("  all cores are %.2fx as fast, at %.0f traces a second\n",
	       commands[0].cost.wall_s / commands[1].cost.wall_s, TRACES / commands[1].cost.wall_s);
	remove_tree(folder.text);
}
