/* Queries over a million jobs, against the time that it takes to load them. */
#include "tests/bench/measure.h"
#include "tests/bench/sections.h"

#include <stdio.h>

/* LITMUS^RT's jobs are the quickest to load, so they leave a query the least time. */
enum {
	BYTES = 135000000
};

void bench_query(const char *program)
{
	const struct workload workload = make_litmus(BYTES);
	const char *const trace = workload.path.text;
	struct command commands[] = {
		{ .label = "loading",
		  .arguments =
			  ARGUMENTS(program, trace, "--query", "select job from jobs limit 1") },
		{ .label = "one mean",
		  .arguments = ARGUMENTS(program, trace, "--query",
					 "select avg(response_ns) from jobs") },
		{ .label = "by task",
		  .arguments = ARGUMENTS(
			  program, trace, "--query",
			  "select task, avg(response_ns), percentile(response_ns, 99) from jobs group by task") },
		{ .label = "by name",
		  .arguments = ARGUMENTS(program, trace, "--query",
					 "select name, max(response_ns) from jobs group by name") },
	};

	printf("query: aggregates over %s jobs; the target is 2x of loading them\n",
	       sv_count(workload.jobs).text);
	measure_commands(commands, SV_COUNT(commands));
	print_costs(commands, SV_COUNT(commands));
	for (size_t i = 1; i < SV_COUNT(commands); i++)
		printf("  %s: %.2fx\n", commands[i].label,
		       commands[i].cost.wall_s / commands[0].cost.wall_s);
	remove_tree(trace);
}
