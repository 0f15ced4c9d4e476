/* `schedview -s` on one large trace, against the cost of merely hashing the file. */
#include "tests/bench/measure.h"
#include "tests/bench/sections.h"
#include "tests/support/simulator.h"

enum {
	MEGABYTES = 300
};

void bench_summary(const char *program)
{
	const struct simulation plan = { .seed = 1,
					 .processors = 8,
					 .clusters = 2,
					 .tasks = 24,
					 .load = 0.7,
					 .overruns = 0.05,
					 .bytes = MEGABYTES * INT64_C(1000000) };
	struct truth truth;
	const struct path trace = simulate_file(&plan, "summary.json", &truth);
	struct command commands[] = {
		{ .label = "md5sum", .arguments = ARGUMENTS("md5sum", trace.text) },
		{ .label = "schedview -s", .arguments = ARGUMENTS(program, "-s", trace.text) },
	};

	printf("summary: a schedsim trace of %d MB, %s records\n", MEGABYTES,
	       sv_count(truth.records).text);
	truth_free(&truth);
	measure_commands(commands, SV_COUNT(commands));
	print_costs(commands, SV_COUNT(commands));
	printf("  -s takes %.2fx md5sum's wall time and %.2fx its CPU time\n",
	       commands[1].cost.wall_s / commands[0].cost.wall_s,
	       commands[1].cost.cpu_s / commands[0].cost.cpu_s);
	remove(trace.text);
}
