/* LITMUS^RT recordings: an ordinary one of any size, and those that are hard in some direction. */
#include "tests/bench/measure.h"
#include "tests/bench/sections.h"
#include "tests/bench/workload.h"
#include "tests/support/recording.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
	TILE_RECORDS = 400000,
	FIRST_JOB = 3,
};

static struct path make_folder(void)
{
	const struct path folder = scratch_path("litmus");

	remove_tree(folder.text);
	REQUIRE(mkdir(folder.text, 0700) == 0);
	return folder;
}

static FILE *create_file(int cpu)
{
	char name[32];

	snprintf(name, sizeof(name), "litmus/st-bench-%d.bin", cpu);

	FILE *file = fopen(scratch_path(name).text, "w");

	REQUIRE(file);
	return file;
}

static void put(FILE *file, struct sv_litmus_entry entry)
{
	const uint64_t words[] = { htole64((uint64_t)entry.job << 32 | (uint64_t)entry.pid << 16 |
					   (uint64_t)entry.cpu << 8 | entry.type),
				   htole64((uint64_t)entry.time_ns), htole64(entry.word) };

	REQUIRE(fwrite_unlocked(words, sizeof(words), 1, file) == 1);
}

/* A simulation at whose end every task is idle, so that it can follow itself. */
struct tile {
	struct recording recording;
	int64_t length_ns, jobs;
	uint32_t jobs_of_pid[UINT16_MAX + 1];
};

static void simulate_tile(struct tile *tile, int64_t records)
{
	const struct gedf_plan plan = { .seed = 1,
					.processors = RECORDING_FILES,
					.tasks = 32,
					.load = 0.9,
					.overruns = 0.05,
					.blocking = 0.002,
					.runs_on = true,
					.records = records };
	struct gedf_truth truth = { 0 };

	recording_simulate(&tile->recording, &plan, &truth);
	for (size_t i = 0; i < truth.jobs.count; i++) {
		tile->jobs_of_pid[truth.jobs.items[i].pid]++;
		tile->length_ns = sv_max(tile->length_ns, truth.jobs.items[i].finish_ns + 1);
	}
	tile->jobs = (int64_t)truth.jobs.count;
	free(truth.jobs.items);
}

static void put_tile(FILE *file, const struct tile *tile, int cpu, int64_t index)
{
	const struct sv_text *text = &tile->recording.files[cpu];

	for (size_t at = 0; at < text->bytes.count; at += SV_LITMUS_RECORD_SIZE) {
		struct sv_litmus_entry entry;

		REQUIRE(sv_litmus_decode(text->bytes.items + at, false, &entry));
		if (index && !(sv_litmus_is_timed(&entry) && sv_litmus_has_task(&entry)))
			continue;
		entry.job += (uint32_t)index * tile->jobs_of_pid[entry.pid];
		entry.time_ns += index * tile->length_ns;
		if (entry.type == SV_LITMUS_RELEASE)
			entry.word += (uint64_t)(index * tile->length_ns);
		put(file, entry);
	}
}

struct workload make_litmus(int64_t bytes)
{
	const int64_t records = bytes / SV_LITMUS_RECORD_SIZE, tiles = records / TILE_RECORDS + 1;
	struct tile *tile = calloc(1, sizeof(*tile));

	REQUIRE(tile);
	simulate_tile(tile, records / tiles);

	const struct workload workload = { make_folder(), tiles * tile->jobs,
					   "--implicit-deadlines" };

	for (int cpu = 0; cpu < RECORDING_FILES; cpu++) {
		FILE *file = create_file(cpu);

		for (int64_t i = 0; i < tiles; i++)
			put_tile(file, tile, cpu, i);
		REQUIRE(fclose(file) == 0);
	}
	recording_free(&tile->recording);
	free(tile);
	return workload;
}

/* Each processor gives its tasks a job each in turn. */
struct shape {
	const char *name;
	int processors, tasks_each;
	int64_t jobs;
	int period_percent, deadline_percent; /* of a turn of all its tasks */
	bool reversed;
};

static const struct shape shapes[] = {
	{ "plain", 4, 8, 250000, 100, 100, false },
	{ "256 processors", 256, 4, 250000, 100, 100, false },
	{ "65,535 tasks", 5, 13107, 250000, 100, 100, false },
	{ "every job late", 4, 8, 250000, 100, 1, false },
	{ "a million behind", 1, 2, 1250000, 20, 20, false },
	{ "reversed records", 4, 8, 250000, 100, 100, true },
};

/* A job is a dispatch, a completion, a switch away, and the release of its task's next. */
static struct sv_litmus_entry shaped_record(const struct shape *shape, int cpu, int64_t index)
{
	static const uint8_t types[] = { SV_LITMUS_SWITCH_TO, SV_LITMUS_COMPLETION,
					 SV_LITMUS_SWITCH_AWAY, SV_LITMUS_RELEASE };
	const int64_t job_ns = 100000, turn_ns = job_ns * shape->tasks_each;
	const bool first = index < shape->tasks_each;
	const int64_t slot = first ? index : (index - shape->tasks_each) / 4;
	const uint8_t type = first ? SV_LITMUS_RELEASE : types[(index - shape->tasks_each) % 4];
	const int64_t turn = slot / shape->tasks_each + (type == SV_LITMUS_RELEASE && !first);
	struct sv_litmus_entry entry = {
		.type = type,
		.cpu = (uint8_t)cpu,
		.pid = (uint16_t)(1 + cpu * shape->tasks_each + slot % shape->tasks_each),
		.job = (uint32_t)(FIRST_JOB + turn),
		.time_ns = RECORDING_ZERO_NS + slot * job_ns + cpu +
			   (type == SV_LITMUS_SWITCH_TO ? 1000 : job_ns - 1000),
	};

	if (type == SV_LITMUS_RELEASE) {
		entry.time_ns = RECORDING_ZERO_NS + turn * turn_ns * shape->period_percent / 100;
		entry.word = (uint64_t)(entry.time_ns + turn_ns * shape->deadline_percent / 100);
	}
	return entry;
}

static struct path make_shape(const struct shape *shape)
{
	const struct path folder = make_folder();
	const int64_t count = shape->tasks_each + 4 * (shape->jobs / shape->processors);

	for (int cpu = 0; cpu < shape->processors; cpu++) {
		FILE *file = create_file(cpu);

		for (int64_t i = 0; i < count; i++)
			put(file, shaped_record(shape, cpu, shape->reversed ? count - 1 - i : i));
		REQUIRE(fclose(file) == 0);
	}
	return folder;
}

void bench_litmus(const char *program)
{
	printf("litmus: hard recordings, in microseconds a job\n  %-18s %9s %9s %11s %9s %12s\n",
	       "", "jobs", "-s", "inversions", "--explain", "-s memory");
	for (const struct shape *shape = shapes; shape < shapes + SV_COUNT(shapes); shape++) {
		const struct path folder = make_shape(shape);
		const double to_us = 1e6 / (double)shape->jobs;
		char last_job[40];

		snprintf(last_job, sizeof(last_job), "--explain=1:%" PRId64,
			 FIRST_JOB - 1 + shape->jobs / shape->processors / shape->tasks_each);

		struct command commands[] = {
			{ .label = "-s", .arguments = ARGUMENTS(program, "-s", folder.text) },
			{ .label = "inversions",
			  .arguments = ARGUMENTS(program, "--table", "inversions", folder.text) },
			{ .label = "--explain",
			  .arguments = ARGUMENTS(program, last_job, folder.text) },
		};

		measure_commands(commands, SV_COUNT(commands));
		printf("  %-18s %9s %9.2f %11.2f %9.2f %8.1f MiB\n", shape->name,
		       sv_count(shape->jobs).text, commands[0].cost.wall_s * to_us,
		       commands[1].cost.wall_s * to_us, commands[2].cost.wall_s * to_us,
		       commands[0].cost.peak_mib);
		remove_tree(folder.text);
	}
}
