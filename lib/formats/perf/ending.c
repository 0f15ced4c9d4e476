#include "formats/perf/ending.h"

/* perf's name for its command until that starts. */
#define COMMAND_COMM "perf-exec"

enum {
	EXIT_TID_OFFSET = 16,
	LEAST_SIZE = 32, /* of either record */
};

void sv_perf_watch_record(struct sv_perf_ending *ending, const struct sv_perf_record *record)
{
	if (record->size < LEAST_SIZE)
		return;
	/* Once samples have begun, that name is of another perf's command. */
	if (record->type == SV_PERF_COMM && !ending->has_started &&
	    memcmp(record->bytes + SV_PERF_COMM_OFFSET, COMMAND_COMM, sizeof(COMMAND_COMM)) == 0)
		ending->command_pid =
			(uint32_t)sv_perf_number(record, SV_PERF_COMM_TID_OFFSET, sizeof(uint32_t));
	ending->has_started |= record->type == SV_PERF_SAMPLE;
	ending->command_exited |=
		record->type == SV_PERF_EXIT &&
		sv_perf_number(record, EXIT_TID_OFFSET, sizeof(uint32_t)) == ending->command_pid;
}

/* Some distributions add a version to the program's name. */
bool sv_perf_watch_switch(struct sv_perf_ending *ending, const struct sv_linux_event *event)
{
	const struct sv_substring comm = event->sched_switch.next.comm;
	const bool is_perf =
		comm.length >= strlen("perf") && memcmp(comm.at, "perf", strlen("perf")) == 0;

	ending->running_others += !is_perf - !sv_idmap_find(&ending->runs_perf, event->cpu);
	return sv_idmap_put(&ending->runs_perf, event->cpu, is_perf);
}

/* The exit may have gone unrecorded unless all processors were recorded throughout. */
bool sv_perf_was_killed(const struct sv_perf_ending *ending, const struct sv_perf_headers *headers)
{
	return headers->is_pipe && headers->processors && !headers->per_thread &&
	       !headers->overwrites && ending->command_pid && !ending->command_exited &&
	       ending->running_others;
}
