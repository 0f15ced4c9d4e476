/* Simulates an engine's control unit, and writes its BTF trace. Two cores run tasks and an
 * interrupt at fixed priorities. Two tasks share a spinlock, which Task_Log sometimes holds for
 * long, and one waits for another's event. */
#ifndef TESTS_ECU_H
#define TESTS_ECU_H

#include "tests/support/support.h"

#include <stdio.h>

enum {
	ECU_TASKS = 6
};

/* Of the jobs that finished. */
struct ecu_truth {
	const char *name;
	int64_t jobs, longest_us;
	int64_t runnables; /* of each */
};

/* It ends at that time, or once it has written that much. */
void ecu_simulate(FILE *out, uint64_t seed, int64_t end_us, int64_t most_bytes,
		  struct ecu_truth truth[ECU_TASKS]);

#endif
