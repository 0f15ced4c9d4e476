#include "tests/bench/measure.h"

#include "base/clock.h"
#include "tests/support/support.h"

#include <fcntl.h>
#include <malloc.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	ROUNDS = 5,
	FEWEST_ROUNDS = 2,
	ENOUGH_S = 6,
};

static double now_s(void)
{
	return (double)sv_now_ns() / 1e9;
}

static double seconds(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static void keep_to_one_core(void)
{
	cpu_set_t one;

	CPU_ZERO(&one);
	CPU_SET((size_t)sched_getcpu(), &one);
	REQUIRE(sched_setaffinity(0, sizeof(one), &one) == 0);
}

/* With fork, not posix_spawn: a child that borrows our memory reports our peak as its own. */
static struct cost run_once(const struct command *command)
{
	const double start_s = now_s();
	const pid_t child = fork();
	struct rusage usage;
	int status;

	REQUIRE(child >= 0);
	if (child == 0) {
		const int nowhere = open("/dev/null", O_WRONLY);

		if (command->one_core)
			keep_to_one_core();
		if (nowhere >= 0 && dup2(nowhere, STDOUT_FILENO) >= 0)
			execvp(command->arguments[0], (char *const *)command->arguments);
		perror(command->arguments[0]);
		_exit(127);
	}
	REQUIRE(wait4(child, &status, 0, &usage) == child);
	if (status != 0) {
		fprintf(stderr, "bench: %s failed\n", command->label);
		exit(1);
	}
	return (struct cost){ now_s() - start_s, seconds(usage.ru_utime) + seconds(usage.ru_stime),
			      (double)usage.ru_maxrss / 1024 };
}

void measure_commands(struct command *commands, size_t count)
{
#ifdef __GLIBC__
	/* A forked child's peak starts at what we still hold. */
	malloc_trim(0);
#endif
	const double start_s = now_s();

	for (int round = 0; round < (now_s() - start_s < ENOUGH_S ? ROUNDS : FEWEST_ROUNDS);
	     round++) {
		for (size_t i = 0; i < count; i++) {
			const struct cost cost = run_once(&commands[i]);
			struct cost *best = &commands[i].cost;

			*best = round == 0 ? cost
					   : (struct cost){ fmin(best->wall_s, cost.wall_s),
							    fmin(best->cpu_s, cost.cpu_s),
							    fmax(best->peak_mib, cost.peak_mib) };
		}
	}
}

void print_costs(const struct command *commands, size_t count)
{
	printf("  %-24s %9s %9s %12s\n", "", "wall", "CPU", "peak memory");
	for (size_t i = 0; i < count; i++)
		printf("  %-24s %7.3f s %7.3f s %8.1f MiB\n", commands[i].label,
		       commands[i].cost.wall_s, commands[i].cost.cpu_s, commands[i].cost.peak_mib);
}
