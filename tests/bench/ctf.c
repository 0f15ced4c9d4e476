/* An LTTng kernel trace, and `schedview -s` on it against what libbabeltrace2 needs to decode it.
 */
#include "tests/support/ctf.h"
#include "tests/bench/measure.h"
#include "tests/bench/sections.h"

enum {
	PERIOD_NS = 1000000,
	SMALL_MEGABYTES = 30,
	LARGE_MEGABYTES = 100,
};

/* A timer wakes a thread, which makes a system call and sleeps again. One job in 10,000 is long, so
 * that there is something to find. */
static void add_job(struct ctf *ctf, struct random *random, int cpu, int64_t due_ns)
{
	static const char *const names[CTF_MOST_CPUS] = { "ctl0", "ctl1", "ctl2", "ctl3" };
	const struct ctf_thread idle = { "swapper", 0, 120 },
				thread = { names[cpu], 100 + cpu, 19 };
	const int64_t timer = INT64_C(-0x1000) * (cpu + 1), function = INT64_C(-0x7e000000);
	int64_t now_ns = due_ns + random_between(random, 2000, 9000);

	ctf_event(ctf, cpu, now_ns, "power_cpu_idle state:u cpu_id:u", -1, cpu);
	now_ns += 500;
	ctf_event(ctf, cpu, now_ns, "timer_hrtimer_expire_entry hrtimer:x now:l function:x", timer,
		  now_ns, function);
	ctf_wake(ctf, cpu, now_ns += 500, thread);
	ctf_event(ctf, cpu, now_ns += 500, "timer_hrtimer_expire_exit hrtimer:x", timer);
	ctf_switch(ctf, cpu, now_ns += 2000, idle, 0, thread);
	now_ns += random_below(random, 10000) ? random_between(random, 90000, 110000) : 800000;
	ctf_event(ctf, cpu, now_ns, "syscall_entry_write fd:u buf:x count:l", 3, timer,
		  INT64_C(64));
	ctf_event(ctf, cpu, now_ns += 3000, "syscall_exit_write ret:l", INT64_C(64));
	ctf_event(ctf, cpu, now_ns += 500,
		  "timer_hrtimer_start hrtimer:x function:x expires:l softexpires:l", timer,
		  function, due_ns + PERIOD_NS, due_ns + PERIOD_NS);
	ctf_switch(ctf, cpu, now_ns += 1000, thread, 1, idle);
	ctf_event(ctf, cpu, now_ns + 500, "power_cpu_idle state:u cpu_id:u", 1, cpu);
}

struct workload make_ctf(int64_t bytes)
{
	struct ctf ctf = { scratch_path("kernel"), CTF_KERNEL,
			   .packet_size = (size_t)sv_min(bytes / 16, 1 << 20) };
	struct random random = { 1 };
	int64_t jobs = 0;

	for (; ctf.bytes < bytes; jobs++)
		add_job(&ctf, &random, (int)(jobs % CTF_MOST_CPUS),
			PERIOD_NS + jobs * (PERIOD_NS / CTF_MOST_CPUS));
	return (struct workload){ ctf_finish(&ctf), jobs, "--deadline=ctl*=500us" };
}

/* With a sink for each stream, the library neither merges the events nor gives out their fields. */
static void compare_with_library(const char *program, int megabytes)
{
	const struct path trace = make_ctf(megabytes * INT64_C(1000000)).path;
	char inputs[sizeof(trace.text) + 32];

	snprintf(inputs, sizeof(inputs), "--params=inputs=[\"%s\"]", trace.text);

#define SINK(cpu) "--component=s" #cpu ":sink.utils.dummy", "--connect=in.*| " #cpu ":s" #cpu
	struct command commands[] = {
		{ .label = "libbabeltrace2 alone",
		  .arguments = ARGUMENTS("babeltrace2", "run", "--component=in:source.ctf.fs",
					 inputs, SINK(0), SINK(1), SINK(2), SINK(3)) },
		{ .label = "schedview -s", .arguments = ARGUMENTS(program, "-s", trace.text) },
		{ .label = "on one core",
		  .arguments = ARGUMENTS(program, "-s", trace.text),
		  .one_core = true },
	};

	printf("ctf: %d MB, against the library\n", megabytes);
	measure_commands(commands, SV_COUNT(commands));
	print_costs(commands, SV_COUNT(commands));
	printf("  -s takes %.2fx the library's time, and %.2fx on one core\n",
	       commands[1].cost.wall_s / commands[0].cost.wall_s,
	       commands[2].cost.wall_s / commands[0].cost.wall_s);
	remove_tree(trace.text);
}

void bench_ctf(const char *program)
{
	compare_with_library(program, SMALL_MEGABYTES);
	compare_with_library(program, LARGE_MEGABYTES);
}
