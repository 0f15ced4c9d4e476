/* Trace Event JSON as its producers write it, in the shapes that are hardest, and with chains. */
#include "base/units.h"
#include "tests/bench/measure.h"
#include "tests/bench/sections.h"
#include "tests/bench/workload.h"

#include <stdio.h>
#include <string.h>

enum {
	THREADS = 16,
	NAMES = 200,
	DEEPEST = 8,
	MANY = 100000,
	SHAPE_EVENTS = 1000000,
	CHAIN_EVENTS = 1000000,
	WILDCARDS = 20,
};

struct event {
	int phase;
	uint32_t name, thread;
	int64_t time_ns, length_ns, number;
};

struct writer {
	FILE *file;
	int64_t bytes;
};

/* printf would take most of the benchmark's time. */
static char *put_digits(char *to, int64_t value, int least)
{
	int count = 1;

	for (int64_t rest = value / 10; rest || count < least; rest /= 10)
		count++;
	for (int i = count; i-- > 0; value /= 10)
		to[i] = (char)('0' + value % 10);
	return to + count;
}

static char *put_time(char *to, int64_t time_ns)
{
	return put_digits(stpcpy(put_digits(to, time_ns / 1000, 1), "."), time_ns % 1000, 3);
}

static void put_event(struct writer *writer, struct event event)
{
	char line[256], *to = stpcpy(line, writer->bytes ? ",\n" : "{\"traceEvents\":[\n");

	to = put_digits(stpcpy(to, "{\"name\":\"module::function_"), event.name, 1);
	to = stpcpy(to, "\",\"cat\":\"render\",\"ph\":\"");
	*to++ = (char)event.phase;
	to = put_digits(stpcpy(to, "\",\"pid\":4242,\"tid\":"), 4300 + event.thread, 1);
	to = put_time(stpcpy(to, ",\"ts\":"), event.time_ns);
	if (event.phase == 'X')
		to = put_time(stpcpy(to, ",\"dur\":"), event.length_ns);
	if (event.phase == 'b' || event.phase == 'e')
		to = put_digits(stpcpy(to, ",\"id\":"), event.number, 1);
	else if (event.phase != 'E')
		to = stpcpy(put_digits(stpcpy(to, ",\"args\":{\"n\":"), event.number, 1), "}");
	*to++ = '}';
	writer->bytes += (int64_t)fwrite_unlocked(line, 1, (size_t)(to - line), writer->file);
}

static struct writer begin_file(const char *path)
{
	const struct writer writer = { fopen(path, "w"), 0 };

	REQUIRE(writer.file);
	return writer;
}

static void end_file(struct writer *writer)
{
	REQUIRE(fputs("\n]}\n", writer->file) >= 0 && !ferror(writer->file) &&
		fclose(writer->file) == 0);
}

struct calls {
	struct event open[DEEPEST];
	uint32_t depth;
};

/* Enters or leaves a call. One thread in four writes both edges; the others write an `X` when the
 * call returns. Returns the spans that were closed. */
static int step_thread(struct writer *writer, struct calls *calls, struct event now, bool enter)
{
	const bool edges = now.thread % 4 == 0;

	if (!calls->depth || (enter && calls->depth < DEEPEST)) {
		now.phase = 'B';
		calls->open[calls->depth++] = now;
		if (edges)
			put_event(writer, now);
		return 0;
	}

	struct event call = calls->open[--calls->depth];

	call.phase = edges ? 'E' : 'X';
	call.length_ns = now.time_ns - call.time_ns;
	call.time_ns = edges ? now.time_ns : call.time_ns;
	put_event(writer, call);
	return 1;
}

struct workload make_chrome(int64_t bytes)
{
	struct workload workload = { scratch_path("events.json"), 0, "--deadline=*_7=10ms" };
	struct writer writer = begin_file(workload.path.text);
	struct calls calls[THREADS] = { 0 };
	struct random random = { 1 };
	struct event now = { .time_ns = INT64_C(86400000000000) };
	int64_t async_edges = 0;

	for (; writer.bytes < bytes; now.number++) {
		const uint32_t kind = random_below(&random, 100);

		now.time_ns += random_between(&random, 200, 20000);
		now.thread = random_below(&random, THREADS);
		now.name = random_below(&random, NAMES);
		if (kind >= 6) {
			workload.jobs += step_thread(&writer, &calls[now.thread], now, kind < 50);
			continue;
		}

		struct event other = now;

		other.phase = kind < 2 ? 'i' : kind < 4 ? 'C' : async_edges % 2 ? 'e' : 'b';
		other.name = NAMES + kind / 2;
		if (kind >= 4)
			other.number = async_edges++ / 2;
		workload.jobs += other.phase == 'e';
		put_event(&writer, other);
	}
	end_file(&writer);
	return workload;
}

static struct event at_random(int64_t index, struct random *random)
{
	return (struct event){ index % 10   ? 'X'
			       : index % 20 ? 'E'
					    : 'B',
			       random_below(random, NAMES),
			       random_below(random, THREADS),
			       random_between(random, 0, INT64_C(60000000000)),
			       random_between(random, 1, 2000 << random_below(random, 12)),
			       index };
}

static struct event in_a_row(int64_t index, struct random *random)
{
	return (struct event){ 'X', 0, 0, index * 4000, random_between(random, 2000, 3000), index };
}

static struct event in_reverse(int64_t index, struct random *random)
{
	return in_a_row(SHAPE_EVENTS - index, random);
}

static struct event on_many_threads(int64_t index, struct random *random)
{
	struct event event = in_a_row(index, random);

	event.thread = (uint32_t)(index % MANY);
	return event;
}

static struct event of_many_names(int64_t index, struct random *random)
{
	struct event event = in_a_row(index, random);

	event.name = (uint32_t)(index % MANY);
	return event;
}

static struct event never_closed(int64_t index, struct random *random)
{
	struct event event = in_a_row(index, random);

	event.phase = index % 2 ? 'B' : 'b';
	return event;
}

static struct event each_within_the_next(int64_t index, struct random *random)
{
	struct event event = in_reverse(index, random);

	event.length_ns += index * 8000;
	return event;
}

static const struct shape {
	const char *label;
	struct event (*event_at)(int64_t index, struct random *random);
} shapes[] = {
	{ "in a row", in_a_row },
	{ "in reverse", in_reverse },
	{ "in random order", at_random },
	{ "on 100,000 threads", on_many_threads },
	{ "of 100,000 names", of_many_names },
	{ "never closed", never_closed },
	{ "each within the next", each_within_the_next },
};

/* Each explanation is some lines of text, so fewer spans suffice. */
static void bench_explanations(const char *program)
{
	const struct path trace = scratch_path("late.json");

	for (int64_t count = 20000; count <= 200000; count *= 10) {
		struct writer writer = begin_file(trace.text);
		struct random random = { 1 };
		struct command command = { .label = "--explain",
					   .arguments = ARGUMENTS(program, "--explain",
								  "--deadline=*=1ns", trace.text) };

		for (int64_t i = 0; i < count; i++)
			put_event(&writer, each_within_the_next(i, &random));
		end_file(&writer);
		printf("chrome: %s spans, each late and within the next\n", sv_count(count).text);
		measure_commands(&command, 1);
		print_costs(&command, 1);
	}
	remove(trace.text);
}

static void bench_shape(const char *program, const struct shape *shape)
{
	const struct path trace = scratch_path("shape.json");
	struct writer writer = begin_file(trace.text);
	struct random random = { 1 };
	struct command commands[] = {
		{ .label = "md5sum", .arguments = ARGUMENTS("md5sum", trace.text) },
		{ .label = "schedview -s", .arguments = ARGUMENTS(program, "-s", trace.text) },
		{ .label = "-s, all late",
		  .arguments = ARGUMENTS(program, "-s", "--deadline=*=1ns", trace.text) },
	};

	for (int64_t i = 0; i < SHAPE_EVENTS; i++)
		put_event(&writer, shape->event_at(i, &random));
	end_file(&writer);
	printf("chrome: %s spans %s\n", sv_count(SHAPE_EVENTS).text, shape->label);
	measure_commands(commands, SV_COUNT(commands));
	print_costs(commands, SV_COUNT(commands));
	remove(trace.text);
}

/* Every a+ starts a match that fails only at the end: backtracking would never finish. */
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
	for (size_t i = 0; i < SV_COUNT(shapes); i++)
		bench_shape(program, &shapes[i]);
	bench_explanations(program);
	bench_chains(program);
}
