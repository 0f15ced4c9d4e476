/* Makes LITMUS^RT recordings: from a script, or by simulating global EDF. */
#ifndef TESTS_RECORDING_H
#define TESTS_RECORDING_H

#include "formats/litmus/decode.h"
#include "tests/support/support.h"

enum {
	RECORDING_FILES = 8
};

/* What a script's time 0 is on the recorded clock. */
#define RECORDING_ZERO_NS INT64_C(5000000000000)

/* A zeroed recording is empty and little-endian. Bytes that mean nothing are filled with junk. */
struct recording {
	struct sv_text files[RECORDING_FILES];
	size_t file_count;
	bool big_endian;
	int64_t records;
};

/* Appends to the file of the entry's processor. `word` is a deadline, a time of release, an
 * execution time or a code; for a completion, twice the execution time plus one if forced. */
void recording_put(struct recording *recording, struct sv_litmus_entry entry);

/* Records end with ';' or a new line. Times are in ms, and may have fractions:
 *   CPU name PID TEXT                    CPU params PID WCET PERIOD PARTITION
 *   CPU sys TIME RELEASE                 CPU old_sys TIME RELEASE
 *   CPU release TIME PID JOB DEADLINE    CPU action TIME PID JOB CODE
 *   CPU to|away|done|forced TIME PID JOB [EXECUTED]
 *   CPU block|resume|np_enter|np_exit TIME PID JOB */
void recording_script(struct recording *recording, const char *script);

/* Writes FOLDER/st-TAG-N.bin in the scratch folder, and returns FOLDER's path. */
struct path recording_save(const struct recording *recording, const char *folder, const char *tag);
void recording_free(struct recording *recording);

struct gedf_plan {
	uint64_t seed;
	int processors, tasks;
	double load;       /* of each processor */
	double overruns;   /* the share of jobs that take twice their WCET */
	double blocking;   /* the chance that a running job blocks, at each decision */
	double oversights; /* the chance that the scheduler overlooks a job, at each decision */
	bool runs_on;      /* a task that is chosen again after a completion is not switched */
	int64_t records;   /* after this many, no more jobs are released */
};

struct gedf_job {
	int64_t pid, number, release_ns, deadline_ns, finish_ns, running_ns, preemptions;
};

struct gedf_truth {
	SV_ARRAY(struct gedf_job) jobs; /* in order of completion; free the items */
	int64_t busy_ns[RECORDING_FILES], dispatches;
};

/* The truth may be NULL. */
void recording_simulate(struct recording *recording, const struct gedf_plan *plan,
			struct gedf_truth *truth);

#endif
