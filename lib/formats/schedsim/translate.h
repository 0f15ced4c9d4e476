/* From schedsim records in time order to tracker events. docs/formats/schedsim.md gives the rules.
 */
#ifndef SV_SCHEDSIM_TRANSLATE_H
#define SV_SCHEDSIM_TRANSLATE_H

#include "formats/schedsim/decode.h"
#include "input/input.h"
#include "model/tracker.h"

/* What the run did with late jobs. Aborts are not recorded, so this has to be inferred. */
enum sv_late_policy {
	SV_LATE_UNKNOWN, /* taken as SV_LATE_CONTINUE */
	SV_LATE_CONTINUE,
	SV_LATE_DROP,
};

/* `job_id` names a task's newest job, not the one concerned, so jobs are counted instead:
 * they run first in, first out. */
struct sv_schedsim_task {
	uint32_t released, ended;
	bool missed_while_queued, seen_server;
};

/* A record, with its type and its ids as registry indices. */
struct sv_schedsim_resolved {
	struct sv_schedsim_entry entry;
	uint32_t type, task, cpu, cluster;
};

/* Zero it, and set the names. */
struct sv_schedsim_translator {
	const struct sv_names *type_names; /* the decoder's */
	enum sv_late_policy policy;
	SV_ARRAY(struct sv_schedsim_task) tasks;
	SV_ARRAY(uint32_t) types; /* for each name, one more than its registry index, or 0 */

	/* The next record shows whether an arrival was admitted, */
	bool holds_arrival;
	uint32_t arrival_task;
	int64_t arrival_deadline_ns;
	/* and whether the first running miss dropped its job. */
	bool saw_running_miss;
	int64_t running_miss_ns;

	/* How many jobs of that task SV_LATE_DROP would have aborted at the last record that was
	 * translated. The records after it are held until one shows the policy. */
	uint32_t undecided_jobs, undecided_task;
	SV_ARRAY(struct sv_schedsim_resolved) held;
	bool spared_a_job; /* they could not wait, so SV_LATE_DROP now calls for a restart */

	bool saw_dispatch, saw_work, saw_frequency, saw_sleep, saw_loss;
	bool is_export; /* of another format, so no simulator ran it */
};

/* SV_STEP_MORE, SV_STEP_FAILED, or SV_STEP_RESTART on learning that late jobs were dropped. */
enum sv_step sv_schedsim_translate(struct sv_schedsim_translator *translator,
				   const struct sv_schedsim_entry *entry,
				   struct sv_tracker *tracker, struct sv_error *error);
/* Translates the held records as if late jobs continue. */
void sv_schedsim_translate_held(struct sv_schedsim_translator *translator,
				struct sv_tracker *tracker);
void sv_schedsim_translate_end(struct sv_schedsim_translator *translator,
			       struct sv_tracker *tracker);
/* Into one that was reset, from one that holds no records. False when memory runs out. */
bool sv_schedsim_translator_copy(struct sv_schedsim_translator *copy,
				 const struct sv_schedsim_translator *translator);
/* Frees everything, and keeps only the names and the policy. */
void sv_schedsim_translator_reset(struct sv_schedsim_translator *translator);

#endif
