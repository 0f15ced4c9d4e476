/* Looks through the files ahead of the merge, for what must be known before an event: the byte
 * order, the version, the origin, the end, the tasks, and which records each job has. What it finds
 * does not depend on the order in which the files are taken, so it can go on as they grow. */
#ifndef SV_FORMATS_LITMUS_PRESCAN_H
#define SV_FORMATS_LITMUS_PRESCAN_H

#include "formats/litmus/file.h"
#include "formats/litmus/job_flags.h"

/* A name or parameters. */
struct sv_litmus_untimed {
	int64_t position;
	uint32_t next; /* of the same task, or SV_NONE */
	uint8_t type, cpu;
};

struct sv_litmus_task {
	int64_t first_ns;             /* of its records, or INT64_MAX */
	int64_t relative_deadline_ns; /* the longest from release to deadline, if over 32 bits */
	uint32_t last_job;            /* the highest number in any of its records */
	uint32_t last_completed;      /* the highest that has a completion */
	int64_t last_completed_ns;    /* that job's first completion */
	bool last_forced;
	uint8_t lowest_cpu, highest_cpu; /* of its dispatches; the wrong way round if it has none */

	uint16_t pid;
	uint32_t first_untimed, last_untimed;   /* or SV_NONE */
	int64_t name_position, params_position; /* of the first of each, or INT64_MAX */
	char name[SV_LITMUS_NAME_SIZE + 1];
	struct sv_litmus_params params;
};

/* What a processor runs, according to its own records. */
struct sv_litmus_occupant {
	uint32_t job;
	uint16_t pid;
	bool present, completed;
};

/* The earliest record of a type that may announce time zero. */
struct sv_litmus_announcement {
	bool found;
	int64_t time_ns, release_ns;
};

/* How many defects of one kind there are, and where the first is. */
struct sv_litmus_defects {
	int64_t count;
	const struct sv_litmus_file *file;
	int64_t offset;
	const char *cause;
};

/* Set the first four members of a zeroed prescan. Times are on the recorded clock. */
struct sv_litmus_prescan {
	struct sv_litmus_file *files;
	size_t file_count;
	bool checks_files; /* a file that does not look like one of the format is refused */
	bool notes_jobs;   /* false leaves out the jobs' flags and the untimed records */

	struct sv_litmus_dialect dialect;
	int64_t earliest_ns, end_ns;
	int64_t backdating_ns; /* about the furthest that a record is behind its file's end */
	int64_t usable, timed;
	bool has_type[SV_LITMUS_TYPES], has_cpu[SV_LITMUS_CPUS];
	SV_ARRAY(struct sv_litmus_task) tasks;
	uint32_t *tasks_by_pid; /* one more than the index, or 0 */
	struct sv_litmus_job_flags job_flags;
	SV_ARRAY(struct sv_litmus_untimed) untimed;
	struct sv_litmus_defects damage, cuts;
	int64_t partial_records;
	size_t ended_files;

	/* A new record changes jobs that were translated already; or ones whose flags were freed.
	 */
	bool overturned, missed_forgotten;

	size_t scored, prescanned;    /* files; only a part counts the second */
	struct sv_litmus_part *parts; /* until it has finished, they hold all that is noted */
	size_t part_count;
	bool finished; /* so that what it notes from now on is growth */
	int64_t big_endian_lead;
	bool has_actions;
	struct sv_litmus_announcement old_release, new_release;
	struct sv_litmus_occupant (*occupants)[SV_LITMUS_CPUS]; /* by file */
};

/* Reads on a little. At SV_STEP_END it has seen all that the files now hold, and rewound them. */
enum sv_step sv_litmus_prescan_on(struct sv_litmus_prescan *prescan, struct sv_error *error);
/* While it reads: how many records it has found usable, and how far it is, from 0 to 1. */
int64_t sv_litmus_usable_so_far(const struct sv_litmus_prescan *prescan);
double sv_litmus_prescan_progress(const struct sv_litmus_prescan *prescan);
/* Once the files have been read again as far as that: takes and prescans a new block of the file
 * that is furthest behind. SV_STEP_WAIT if none has more, and SV_STEP_END if none can have. */
enum sv_step sv_litmus_prescan_growth(struct sv_litmus_prescan *prescan,
				      struct sv_litmus_block *block, struct sv_error *error);
/* Leaves it ready to start again. */
void sv_litmus_prescan_clear(struct sv_litmus_prescan *prescan);

static inline bool sv_litmus_prescan_is_whole(const struct sv_litmus_prescan *prescan)
{
	return prescan->ended_files == prescan->file_count;
}

/* Releases are written ahead of their time, so only the first can set it. */
static inline int64_t sv_litmus_end_ns(const struct sv_litmus_prescan *prescan)
{
	return sv_max(prescan->end_ns, prescan->earliest_ns);
}

/* SV_NONE for a pid that has not been seen. */
static inline uint32_t sv_litmus_task_of(const struct sv_litmus_prescan *prescan, uint16_t pid)
{
	return prescan->tasks_by_pid[pid] - 1;
}

static inline bool sv_litmus_has_name(const struct sv_litmus_task *task)
{
	return task->name_position != INT64_MAX;
}

static inline bool sv_litmus_has_params(const struct sv_litmus_task *task)
{
	return task->params_position != INT64_MAX;
}

/* A task that exits leaves a forced completion on its highest job number. Else SV_UNKNOWN. */
static inline int64_t sv_litmus_exit_job(const struct sv_litmus_task *task)
{
	return task->last_job == task->last_completed && task->last_forced ? task->last_job
									   : SV_UNKNOWN;
}

/* SV_UNKNOWN if it has none. */
int64_t sv_litmus_period_ns(const struct sv_litmus_task *task);
/* Decodes a record, and gives a name or parameters the time of their task's first other record,
 * or else of the end. False if it is damaged, or of no known task. */
bool sv_litmus_decode_in_time(const struct sv_litmus_prescan *prescan, const char *bytes,
			      struct sv_litmus_entry *entry);

#endif
