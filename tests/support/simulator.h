/* A seeded simulator that writes current-generation schedsim traces, and knows what happened.
 * Each cluster runs global EDF over budgeted servers. A job's deadline is one period after its
 * release, so --implicit-deadlines fits. Ids count from 0. */
#ifndef TESTS_SIMULATOR_H
#define TESTS_SIMULATOR_H

#include "tests/support/support.h"

#include <stdio.h>

struct simulation {
	uint64_t seed;
	uint32_t processors, tasks;
	uint32_t clusters; /* 0 means 1 */
	double load;       /* of each processor, if every job took its WCET at top speed */
	double overruns;   /* the share of jobs that take up to three times their WCET */
	bool drop_late;
	/* It stops at whichever of these is set and comes first. */
	int64_t duration_ns, bytes;
};

struct true_job {
	int64_t release_ns, deadline_ns, start_ns, end_ns, running_ns;
	uint32_t preemptions, migrations;
	enum sv_job_status status;
	bool reported; /* a miss record was written for it */
	bool missed;
};

struct true_task {
	int64_t period_ns, wcet_ns;
	SV_ARRAY(struct true_job) jobs; /* job 1 first; empty if the trace never names the task */
};

struct truth {
	SV_ARRAY(struct true_task) tasks;
	SV_ARRAY(int64_t) busy_ns; /* of each processor */
	int64_t records, end_ns, dispatches, preemptions, cluster_moves, frequency_requests;
};

/* `truth` may be NULL; otherwise free it afterwards. */
void simulate(const struct simulation *simulation, FILE *trace, struct truth *truth);
/* Free the result with free(). */
char *simulate_text(const struct simulation *simulation, struct truth *truth);
/* Writes scratch_path(name). */
struct path simulate_file(const struct simulation *simulation, const char *name,
			  struct truth *truth);
void truth_free(struct truth *truth);

#endif
