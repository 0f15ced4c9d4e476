/* Runs commands and measures them. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "tests/support/process.h"

struct cost {
	double wall_s, cpu_s; /* processor time is user and system, of all threads */
	double peak_mib;
};

struct command {
	const char *label;
	const char *const *arguments; /* the program first, found on PATH; ends with NULL */
	struct cost cost;
	bool one_core;
};

/* Sets each command's cost to its least times and its highest peak, of five rounds; or of two, if
 * they are long. The commands take turns, so that a busy spell falls on all alike. Their output is
 * discarded, and one that fails ends the benchmark. */
void measure_commands(struct command *commands, size_t count);
void print_costs(const struct command *commands, size_t count);

#endif
