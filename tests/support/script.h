/* Records for small traces written by hand, as JSON Lines. Times are in milliseconds, so read
 * them with the time unit "ms". */
#ifndef TESTS_SCRIPT_H
#define TESTS_SCRIPT_H

#include "tests/support/support.h"

#include <stdio.h>

/* Joins records. The text lasts until the next script. */
#define SCRIPT(...) script_of((const char *const[]){ __VA_ARGS__, NULL })

static inline const char *script_of(const char *const *records)
{
	static char text[4096];

	for (size_t length = 0; *records; records++) {
		length += (size_t)snprintf(text + length, sizeof(text) - length, "%s", *records);
		REQUIRE(length < sizeof(text));
	}
	return text;
}

#define RECORD(ms, type, fields) "{\"time\": " #ms ", \"type\": \"" type "\"" fields "}\n"
#define FIELD(name, value) ", \"" #name "\": " #value

#define ARRIVE(ms, task) RECORD(ms, "job_arrival", FIELD(tid, task))
#define RUN(ms, task, on) RECORD(ms, "task_scheduled", FIELD(tid, task) FIELD(cpu, on))
#define PREEMPT(ms, task) RECORD(ms, "task_preempted", FIELD(tid, task))
#define FINISH(ms, task) RECORD(ms, "job_finished", FIELD(tid, task))
#define LATE(ms, task) RECORD(ms, "deadline_miss", FIELD(tid, task))
#define IDLE(ms, on) RECORD(ms, "proc_idled", FIELD(cpu, on))
#define SLEEP(ms, on) RECORD(ms, "proc_sleep", FIELD(cpu, on))
#define CLOCK(ms, mhz) RECORD(ms, "frequency_update", FIELD(cluster_id, 0) FIELD(frequency, mhz))
#define SERVER(ms, task, until, share)                                                             \
	RECORD(ms, "serv_ready", FIELD(tid, task) FIELD(deadline, until) FIELD(utilization, share))
#define EXHAUST(ms, task, until)                                                                   \
	RECORD(ms, "serv_budget_exhausted", FIELD(tid, task))                                      \
	RECORD(ms, "serv_postpone", FIELD(tid, task) FIELD(deadline, until))
#define END(ms) RECORD(ms, "sim_finished", "")

/* A job that runs on processor 0 from its release to its finish. */
#define JOB(from, to, task) ARRIVE(from, task) RUN(from, task, 0) FINISH(to, task)

#define MS(count) ((int64_t)((count)*1e6 + 0.5))

#endif
