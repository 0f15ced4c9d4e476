/* `schedview -s` on unsorted Trace Event JSON, and chains on a million events. */
#include "base/units.h"
#include "tests/bench/measure.h"
#include "tests/bench/sections.h"
#include "tests/support/support.h"

#include <inttypes.h>
#include <stdio.h>

enum {
	MEGABYTES = 300,
	THREADS = 16,
	NAMES = 200,
	CHAIN_EVENTS = 1000000,
	WILDCARDS = 20,
};

static int put_event(FILE *file, char phase, uint32_t name, uint32_t thread, int64_t time_ns)
{
	return fprintf(file,
		       "{\"name\":\"module::function_%" PRIu32
		       "\",\"cat\":\"render\",\"ph\":\"%c\","
		       "\"pid\":4242,\"tid\":%" PRIu32 ",\"ts\":%s",
		       name, phase, 4300 + thread, sv_in_unit(time_ns, SV_UNIT_US, 3).text);
}

/* Each event has a random time, which is the worst order that there is. One span in ten is a
 * begin and an end. */
static int64_t write_unsorted(const char *path)
{
	FILE *file = fopen(path, "w");
	struct random random = { 1 };
	int64_t events = 0;

	REQUIRE(file && fputs("{\"traceEvents\":[\n", file) >= 0);
	for (int64_t bytes = 0; bytes < MEGABYTES * INT64_C(1000000); events++) {
		const uint32_t name = random_below(&random, NAMES),
			       thread = random_below(&random, THREADS);
		const int64_t start_ns = random_between(&random, 0, INT64_C(60000000000)),
			      length_ns =
				      random_between(&random, 1, 2000 << random_below(&random, 12));

		bytes += fprintf(file, events ? ",\n" : " ");
		if (random_chance(&random, 0.1)) {
			bytes += put_event(file, 'E', name, thread, start_ns + length_ns);
			bytes += fprintf(file, "},\n");
			bytes += put_event(file, 'B', name, thread, start_ns);
			events++;
		} else {
			bytes += put_event(file, 'X', name, thread, start_ns);
			bytes += fprintf(file, ",\"dur\":%s",
					 sv_in_unit(length_ns, SV_UNIT_US, 3).text);
		}
		bytes += fprintf(file, ",\"args\":{\"n\":%" PRId64 "}}", events);
	}
	REQUIRE(fputs("\n]}\n", file) >= 0 && fclose(file) == 0);
	return events;
}

static void bench_unsorted(const char *program)
{
	const struct path trace = scratch_path("unsorted.json");
	struct command commands[] = {
		{ .label = "md5sum", .arguments = ARGUMENTS("md5sum", trace.text) },
		{ .label = "schedview -s", .arguments = ARGUMENTS(program, "-s", trace.text) },
	};

	printf("chrome: %d MB of Trace Event JSON, %s events in random order\n", MEGABYTES,
	       sv_count(write_unsorted(trace.text)).text);
	measure_commands(commands, SV_COUNT(commands));
	print_costs(commands, SV_COUNT(commands));
	printf("  -s takes %.2fx md5sum's wall time and %.2fx its CPU time, in %.0f%% of the file's size\n",
	       commands[1].cost.wall_s / commands[0].cost.wall_s,
	       commands[1].cost.cpu_s / commands[0].cost.cpu_s,
	       100 * commands[1].cost.peak_mib * (1 << 20) / (MEGABYTES * 1e6));
	remove(trace.text);
}

/* Every a+ starts a match that fails only at the end, which a backtracking matcher never finishes.
 */
static void bench_chains(const char *program)
{
	const struct path trace = scratch_path("chains.json");
	FILE *file = fopen(trace.text, "w");
	struct sv_text chain = { 0 };

	REQUIRE(file && fputs("[{\"name\":\"c\",\"ph\":\"i\",\"ts\":0}", file) >= 0);
	for (int i = 1; i < CHAIN_EVENTS; i++)
		fprintf(file, ",\n{\"name\":\"a\",\"ph\":\"%c\",\"ts\":%d}", i % 2 ? 'B' : 'E', i);
	REQUIRE(fputs("]\n", file) >= 0 && fclose(file) == 0);
	sv_text_add(&chain, "--chain=none=a+*c!");
	for (int i = 1; i < WILDCARDS; i++)
		sv_text_add(&chain, "*a+");

	struct command commands[] = {
		{ .label = "schedview -s", .arguments = ARGUMENTS(program, "-s", trace.text) },
		{ .label = "with --chain",
		  .arguments = ARGUMENTS(program, "-s", "--chain-skip-any", sv_text_string(&chain),
					 trace.text) },
	};

	printf("chrome: a chain of %d wildcards that nearly matches all over %s events\n",
	       WILDCARDS, sv_count(CHAIN_EVENTS).text);
	measure_commands(commands, SV_COUNT(commands));
	print_costs(commands, SV_COUNT(commands));
	sv_text_free(&chain);
	remove(trace.text);
}

void bench_chrome(const char *program)
{
	bench_unsorted(program);
	bench_chains(program);
}
