/* schedsim traces that are large in one direction. Each is taken at its size and at a quarter of
 * it: what is linear then grows about 4 times, and what is quadratic 16. */
#include "tests/bench/measure.h"
#include "tests/bench/sections.h"
#include "tests/bench/tour.h"

#include <inttypes.h>
#include <stdio.h>

/* Job n is of task n % tasks, and runs on processor n % processors. One is released in each
 * microsecond, and starts when `queue` more have been. */
static const struct shape {
	const char *name;
	int64_t jobs, tasks, processors, queue;
	const char *deadline;
	bool reversed;
} shapes[] = {
	{ "256 processors", 100000, 1024, 256, 8, "*=50us", false },
	{ "100,000 tasks, all late", 400000, 100000, 8, 50000, "*=1ms", false },
	{ "every job late", 1000000, 16, 4, 4, "*=2us", false },
	{ "a million-job backlog", 1200000, 4, 4, 1000000, "*=1ms", false },
	{ "records in reverse", 400000, 16, 4, 4, "*=1ms", true },
};

/* What the shape is large in shrinks. An explanation names a holder for each processor, so the jobs
 * stay as many where those shrink. */
static struct shape quarter_of(struct shape shape)
{
	shape.jobs /= shape.processors > 100 ? 1 : 4;
	shape.tasks /= shape.tasks > 100 ? 4 : 1;
	shape.processors /= shape.processors > 100 ? 4 : 1;
	shape.queue /= shape.queue > 100 ? 4 : 1;
	return shape;
}

static void put_record(FILE *file, const struct shape *shape, int64_t number)
{
	static const char *const types[] = { "job_finished", "job_arrival", "task_scheduled" };
	const int64_t lags[] = { shape->queue + shape->processors, 0, shape->queue };
	const int64_t us = number / 3, kind = number % 3, job = us - lags[kind];

	if (job >= 0 && job < shape->jobs)
		fprintf(file,
			"{\"time\": %" PRId64 ".%06" PRId64 "00%" PRId64
			", \"type\": \"%s\", \"tid\": %" PRId64 ", \"cpu\": %" PRId64 "}\n",
			us / 1000000, us % 1000000, kind, types[kind], job % shape->tasks,
			job % shape->processors);
}

static struct path write_shape(const struct shape *shape)
{
	const struct path path = scratch_path("shape.json");
	const int64_t records = 3 * (shape->jobs + shape->queue + shape->processors);
	FILE *file = fopen(path.text, "w");

	REQUIRE(file);
	for (int64_t i = 0; i < records; i++)
		put_record(file, shape, shape->reversed ? records - 1 - i : i);
	REQUIRE(fclose(file) == 0);
	return path;
}

enum figure {
	SUMMARY,
	EXPLANATIONS,
	LOAD,
	KEY,
	FIGURES,
};

struct seconds {
	double of[FIGURES];
};

static struct seconds measure_shape(const char *program, struct shape shape)
{
	const struct path trace = write_shape(&shape);
	struct command commands[] = {
		{ .label = "-s",
		  .arguments = ARGUMENTS(program, "--deadline", shape.deadline, "-s", trace.text) },
		{ .label = "--explain",
		  .arguments = ARGUMENTS(program, "--deadline", shape.deadline, "--explain",
					 trace.text) },
	};
	struct tour_times times = { 0 };

	measure_commands(commands, SV_COUNT(commands));
	take_tour(ARGUMENTS(program, "--deadline", shape.deadline, trace.text), &times);
	remove(trace.text);
	return (struct seconds){ { commands[0].cost.wall_s, commands[1].cost.wall_s,
				   (double)times.loaded_us / 1e6,
				   (double)slowest_key_us(&times) / 1e6 } };
}

void bench_directions(const char *program)
{
	printf("directions: seconds, and how many times those of a trace a quarter as large\n");
	printf("  %-24s %13s %13s %13s %13s\n", "", "-s", "--explain", "viewer load",
	       "slowest key");
	for (size_t i = 0; i < SV_COUNT(shapes); i++) {
		const struct seconds less = measure_shape(program, quarter_of(shapes[i])),
				     whole = measure_shape(program, shapes[i]);

		printf("  %-24s", shapes[i].name);
		for (enum figure figure = 0; figure < FIGURES; figure++)
			printf(" %7.3f %4.1fx", whole.of[figure],
			       whole.of[figure] / less.of[figure]);
		printf("\n");
	}
}
