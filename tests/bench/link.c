/* The bytes that the viewer sends to a terminal. */
#include "tests/bench/measure.h"
#include "tests/bench/sections.h"
#include "tests/support/pty.h"
#include "tests/support/simulator.h"

#include <string.h>

enum {
	COLUMNS = 200,
	ROWS = 50,
	STEP_BUDGET = 1000,
	ZOOM_BUDGET = 20000,
	SCREEN_BUDGET = 70000,
	MISSES = 12,
	/* From the left edge, these stay on the screen. */
	STEPS = 170,
	ZOOM_LEVELS = 16,
	IDLE_MS = 1000,
};

#define REPAINT "\f"
#define CLICK_START_OF_AXIS "\033[<0;1;2M"

struct accumulator {
	int64_t worst, sum, count;
};

static void start(struct pty *pty, const char *program, const char *trace)
{
	pty_start(pty, &(struct pty_plan){
			       .arguments = ARGUMENTS(program, "--implicit-deadlines", trace),
			       .columns = COLUMNS,
			       .rows = ROWS });
}

static void count_key(struct pty *pty, const char *key, int times, struct accumulator *accumulator)
{
	for (int i = 0; i < times; i++) {
		const int64_t bytes = (int64_t)strlen(pty_press(pty, key));

		*accumulator =
			(struct accumulator){ sv_max(accumulator->worst, bytes),
					      accumulator->sum + bytes, accumulator->count + 1 };
	}
}

static void print_counts(const char *label, struct accumulator accumulator, int64_t budget)
{
	printf("  %-32s %6s %8s %8s %8s%s\n", label, sv_count(accumulator.count).text,
	       sv_count(accumulator.sum / sv_max(1, accumulator.count)).text,
	       sv_count(accumulator.worst).text, sv_count(budget).text,
	       accumulator.worst > budget ? "  OVER" : "");
}

static void go_to_miss(struct pty *pty, int number)
{
	pty_press(pty, ":cancel\r:cancel\r0:start\r");
	for (int i = 0; i <= number; i++)
		pty_press(pty, "e");
}

static void sweep(struct pty *pty, struct accumulator *accumulator)
{
	pty_press(pty, CLICK_START_OF_AXIS);
	count_key(pty, "l", STEPS, accumulator);
}

/* Through the missed job on its own lane and on a processor's; then with the whole trace shown,
 * where each step lands on another job. */
static void measure_steps(struct pty *pty)
{
	struct accumulator task = { 0 }, processor = { 0 };

	for (int miss = 0; miss < MISSES; miss++) {
		go_to_miss(pty, miss);
		sweep(pty, &task);
		pty_press(pty, ":lane cpu 0\r");
		sweep(pty, &processor);
		go_to_miss(pty, miss);
		pty_press(pty, "0");
		sweep(pty, &task);
		pty_press(pty, ":lane cpu 0\r");
		sweep(pty, &processor);
	}
	print_counts("cursor step, task lane", task, STEP_BUDGET);
	print_counts("cursor step, processor lane", processor, STEP_BUDGET);
}

static void measure_zooms(struct pty *pty)
{
	struct accumulator framing = { 0 }, within = { 0 }, beyond = { 0 };

	go_to_miss(pty, -1);
	for (int miss = 0; miss < MISSES; miss++) {
		count_key(pty, "e", 1, &framing);
		count_key(pty, "+", 2, &within);
		count_key(pty, "-", 2, &within);
		count_key(pty, "-", 1, &beyond);
		count_key(pty, "+", 1, &within);
	}
	print_counts("zoom within a framed miss", within, ZOOM_BUDGET);
	print_counts("zoom out to twice its length", beyond, ZOOM_BUDGET);
	print_counts("new screen for the next miss", framing, SCREEN_BUDGET);
}

/* The lanes as they are arranged at first and around a miss, from the top and from the bottom. */
static void measure_screens(struct pty *pty)
{
	static const char *const arrangements[] = { "g", "G", "e0", "e0G" };
	struct accumulator screens = { 0 };

	for (size_t i = 0; i < SV_COUNT(arrangements); i++) {
		go_to_miss(pty, -1);
		pty_press(pty, arrangements[i]);
		pty_press(pty, ":1s\r");
		for (int level = 0; level < ZOOM_LEVELS; level++) {
			count_key(pty, REPAINT, 1, &screens);
			pty_press(pty, "+");
		}
	}
	print_counts("whole screen, at every zoom", screens, SCREEN_BUDGET);
}

static void measure_idling(struct pty *pty)
{
	const int64_t switches = process_switches(pty->pid);

	pty_forget(pty);
	pty_pass_time(pty, IDLE_MS);
	printf("  idle for %d ms: %zu bytes, %s wake-ups\n", IDLE_MS, pty->output.bytes.count,
	       sv_count(process_switches(pty->pid) - switches).text);
}

static void measure_bytes(const char *program, uint32_t processors, uint32_t tasks)
{
	const struct simulation plan = { .seed = 1,
					 .processors = processors,
					 .clusters = processors > 8 ? 4 : 2,
					 .tasks = tasks,
					 .load = 0.8,
					 .overruns = 0.05,
					 .duration_ns = 2 * INT64_C(1000000000) };
	const struct path trace = simulate_file(&plan, "viewer.json", NULL);
	struct pty pty;

	printf("link: bytes sent at %dx%d to xterm-256color, for %u processors and %u tasks\n",
	       COLUMNS, ROWS, processors, tasks);
	printf("  %-32s %6s %8s %8s %8s\n", "", "keys", "mean", "worst", "budget");
	start(&pty, program, trace.text);
	pty_wait_idle(&pty);
	measure_steps(&pty);
	measure_zooms(&pty);
	measure_screens(&pty);
	measure_idling(&pty);
	pty_close(&pty);
	remove(trace.text);
}

void bench_link(const char *program)
{
	measure_bytes(program, 64, 500);
	measure_bytes(program, 8, 40);
}
