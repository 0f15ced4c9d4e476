/* A first pass over the files, one after another, for what must be known before the first event:
 * the byte order, the version, the origin, the end, the tasks, and which records each job has. */
#ifndef SV_LITMUS_SURVEY_H
#define SV_LITMUS_SURVEY_H

#include "formats/litmus/file.h"
#include "formats/litmus/ledger.h"

struct sv_litmus_task {
	uint16_t pid;
	bool has_name, has_params;
	char name[SV_LITMUS_NAME_SIZE + 1];
	struct sv_litmus_params params;
	int64_t window_ns; /* from release to deadline, of one of its jobs; or 0 */
	uint32_t cpu;      /* the last that it was dispatched to, or SV_NONE */
	bool migrates;

	uint32_t last_job;         /* the highest number in any of its records */
	uint32_t last_completed;   /* the highest that has a completion */
	int64_t last_completed_ns; /* that job's first completion */
	bool last_forced;
};

/* What a processor runs, as its own records have it. */
struct sv_litmus_occupant {
	uint32_t task, job;
	bool present, completed;
};

/* The earliest record of a type that may announce time zero. */
struct sv_litmus_announcement {
	bool found;
	int64_t time_ns, release_ns;
};

/* Set the first five members of a zeroed survey. */
struct sv_litmus_survey {
	const char *name; /* of the recording */
	struct sv_litmus_file *files;
	size_t file_count;
	bool checks_files; /* a file that does not look like one of the format is refused */
	bool notes_jobs;   /* false leaves the ledger and the untimed records out */

	struct sv_litmus_dialect dialect;
	int64_t end_ns; /* on the recorded clock */
	int64_t usable;
	bool has_type[SV_LITMUS_TYPES], has_cpu[SV_LITMUS_CPUS];
	SV_ARRAY(struct sv_litmus_task) tasks;
	struct sv_idmap task_ids;
	struct sv_litmus_ledger ledger;
	SV_ARRAY(struct sv_litmus_entry) untimed;

	int64_t damaged, partial, cut_files;
	struct sv_error first_damage, first_cut; /* the cause, and the offset in the file */
	const char *damaged_file, *cut_file;

	size_t weighed, surveyed; /* files */
	int64_t big_endian_lead;
	int64_t highest_floor_ns; /* of the blocks of the file under way */
	bool has_actions;
	struct sv_litmus_announcement old_release, new_release;
	struct sv_litmus_occupant occupants[SV_LITMUS_CPUS];
};

/* Reads on a little. At SV_STEP_END the survey is whole, and the files are rewound. */
enum sv_step sv_litmus_survey_on(struct sv_litmus_survey *survey, struct sv_error *error);
void sv_litmus_survey_free(struct sv_litmus_survey *survey);

/* A task that exits leaves a forced completion on its highest job number. */
static inline bool sv_litmus_is_exit(const struct sv_litmus_task *task, uint32_t job)
{
	return job == task->last_job && job == task->last_completed && task->last_forced;
}

/* SV_UNKNOWN if it has none. */
int64_t sv_litmus_period_ns(const struct sv_litmus_task *task);
/* Whether every task kept to the processor that its parameters name. */
bool sv_litmus_is_partitioned(const struct sv_litmus_survey *survey);

#endif
