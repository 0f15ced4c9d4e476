/* `schedview -s` on a large LITMUS^RT recording, against the cost of merely hashing its files. */
#include "tests/bench/measure.h"
#include "tests/bench/sections.h"
#include "tests/support/recording.h"

enum {
	RECORDS = 10000000
};

void bench_litmus(const char *program)
{
	const struct gedf_plan plan = { .seed = 1,
					.processors = RECORDING_FILES,
					.tasks = 32,
					.load = 0.9,
					.overruns = 0.05,
					.blocking = 0.002,
					.runs_on = true,
					.records = RECORDS };
	struct recording recording = { 0 };

	recording_simulate(&recording, &plan, NULL);

	const struct path folder = recording_save(&recording, "litmus", "bench");
	struct command commands[] = {
		{ .label = "md5sum",
		  .arguments = ARGUMENTS("sh", "-c", "exec md5sum \"$0\"/*", folder.text) },
		{ .label = "schedview -s", .arguments = ARGUMENTS(program, "-s", folder.text) },
	};

	printf("litmus: a recording of %d files, %s records\n", plan.processors,
	       sv_count(recording.records).text);
	recording_free(&recording);
	measure_commands(commands, SV_COUNT(commands));
	print_costs(commands, SV_COUNT(commands));
	printf("  -s takes %.2fx md5sum's wall time and %.2fx its CPU time\n",
	       commands[1].cost.wall_s / commands[0].cost.wall_s,
	       commands[1].cost.cpu_s / commands[0].cost.cpu_s);
	remove_tree(folder.text);
}
