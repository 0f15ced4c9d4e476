/* The schedsim workload; its baseline, start-up on a small trace, and compressed input. */
#include "tests/bench/measure.h"
#include "tests/bench/sections.h"
#include "tests/support/simulator.h"

#include <jansson.h>

enum {
	BASELINE_MEGABYTES = 300,
	PACKED_MEGABYTES = 30,
};

/* A few jobs in a thousand are late, and a job takes about as many bytes as in real runs. */
struct workload make_schedsim(int64_t bytes)
{
	const struct simulation plan = { .seed = 1,
					 .processors = 8,
					 .clusters = 2,
					 .tasks = 24,
					 .load = 0.55,
					 .overruns = 0.05,
					 .bytes = bytes };
	struct truth truth;
	struct workload workload = { simulate_file(&plan, "schedsim.json", &truth), 0,
				     "--implicit-deadlines" };

	for (size_t i = 0; i < truth.tasks.count; i++)
		workload.jobs += (int64_t)truth.tasks.items[i].jobs.count;
	truth_free(&truth);
	return workload;
}

int load_with_jansson(const char *path)
{
	return json_load_file(path, 0, NULL) == NULL;
}

static void print_ratio(struct command *pair)
{
	print_costs(pair, 2);
	printf("  %s takes %.2fx the time of %s\n", pair[1].label,
	       pair[1].cost.wall_s / pair[0].cost.wall_s, pair[0].label);
}

static void measure_baseline(void)
{
	const struct path trace = make_schedsim(BASELINE_MEGABYTES * INT64_C(1000000)).path;
	struct command pair[] = {
		{ .label = "md5sum", .arguments = ARGUMENTS("md5sum", trace.text) },
		{ .label = "jansson",
		  .arguments = ARGUMENTS("/proc/self/exe", JANSSON_OPTION, trace.text) },
	};

	printf("schedsim: %d MB as one jansson document\n", BASELINE_MEGABYTES);
	measure_commands(pair, SV_COUNT(pair));
	print_ratio(pair);
	remove(trace.text);
}

static void measure_start(const char *program)
{
	const struct path trace = sample_path("biglittle.json");
	struct command pair[] = {
		{ .label = "md5sum", .arguments = ARGUMENTS("md5sum", trace.text) },
		{ .label = "schedview -s", .arguments = ARGUMENTS(program, "-s", trace.text) },
	};

	measure_commands(pair, SV_COUNT(pair));
	printf("schedsim: -s on traces/biglittle.json takes %.2f ms, %.1fx md5sum's time\n",
	       pair[1].cost.wall_s * 1e3, pair[1].cost.wall_s / pair[0].cost.wall_s);
}

static void measure_packed(const char *program)
{
	static const char *const packers[][2] = { { "gzip", "gz" },
						  { "zstd", "zst" },
						  { "xz", "xz" } };
	const struct path trace = make_schedsim(PACKED_MEGABYTES * INT64_C(1000000)).path;

	for (size_t i = 0; i < SV_COUNT(packers); i++) {
		struct sv_text packed = { 0 }, said = { 0 };

		sv_text_format(&packed, "%s.%s", trace.text, packers[i][1]);
		REQUIRE(process_run(ARGUMENTS(packers[i][0], "-k1", trace.text), &said));

		struct command pair[] = {
			{ .label = packers[i][0],
			  .arguments = ARGUMENTS(packers[i][0], "-dc", sv_text_string(&packed)) },
			{ .label = "schedview -s",
			  .arguments = ARGUMENTS(program, "-s", sv_text_string(&packed)) },
		};

		printf("schedsim: %d MB, compressed\n", PACKED_MEGABYTES);
		measure_commands(pair, SV_COUNT(pair));
		print_ratio(pair);
		remove(sv_text_string(&packed));
		sv_text_free(&packed);
		sv_text_free(&said);
	}
	remove(trace.text);
}

void bench_schedsim(const char *program)
{
	measure_baseline();
	measure_start(program);
	measure_packed(program);
}
