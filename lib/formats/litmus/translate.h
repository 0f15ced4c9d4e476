/* Turns LITMUS^RT's records, in time order, into the tracker's events. */
#ifndef SV_LITMUS_TRANSLATE_H
#define SV_LITMUS_TRANSLATE_H

#include "formats/litmus/inversions.h"
#include "formats/litmus/prescan.h"

struct sv_litmus_progress {
	/* As the prescan had them when the task was last registered. */
	int64_t period_ns, exit_job;
	uint32_t last_untimed;
	bool introduced; /* the tracker has had those untimed records */

	/* The job that was last released, be it a job to the tracker or not. */
	bool next_lacks_release;
	uint32_t released;
	int64_t release_ns, deadline_ns;

	uint32_t cpu;   /* or SV_NONE */
	uint32_t job;   /* that it runs, or last ran */
	bool completed; /* since it was dispatched, or went on to another job */
	bool blocked;
	int64_t left_ns; /* a switch away that is a preemption if a dispatch comes next */
};

/* Counts of what does not fit the model of a job. */
struct sv_litmus_anomalies {
	int64_t unplaced;   /* completions whose release is neither recorded nor estimated */
	int64_t misordered; /* releases that follow a higher number's */
	int64_t early;      /* completions before their release */
	int64_t passed;     /* jobs with no completion, though the next job has one */
};

/* formats/litmus/register.h sets it up. Tasks have the same indices in the prescan and the
 * registry. */
struct sv_litmus_translator {
	const struct sv_litmus_prescan *prescan;
	struct sv_litmus_job_flags *job_flags;
	struct sv_tracker *tracker;
	struct sv_litmus_check *check; /* or NULL */
	SV_ARRAY(struct sv_litmus_progress) tasks;
	uint32_t types[SV_LITMUS_TYPES], cpus[SV_LITMUS_CPUS]; /* in the registry, or SV_NONE */
	uint32_t occupants[SV_LITMUS_CPUS];                    /* by registry index */
	bool any_on_partition;  /* some task runs on its partition, which is not 0 */
	bool any_off_partition; /* some task migrates, or runs off its partition */
	bool past_end;
	struct sv_litmus_anomalies anomalies;
};

/* Global schedulers leave every partition at 0. */
static inline bool sv_litmus_is_partitioned(const struct sv_litmus_translator *translator)
{
	return translator->any_on_partition && !translator->any_off_partition;
}

/* False if one of them is a record that was not registered. */
bool sv_litmus_translate(struct sv_litmus_translator *translator,
			 const struct sv_litmus_entry *entries, size_t count);
/* After the last of them. */
void sv_litmus_translate_end(struct sv_litmus_translator *translator);
void sv_litmus_translator_free(struct sv_litmus_translator *translator);

#endif
