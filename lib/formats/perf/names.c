#include "formats/perf/names.h"

enum {
	FORK_TID_OFFSET = 16,
	FORK_PARENT_TID_OFFSET = 20,
	LEAST_SIZE = 24, /* of either */
	LONGEST_COMM = 63,
};

static int64_t tid_at(const struct sv_perf_record *record, size_t offset)
{
	return (int64_t)sv_perf_number(record, offset, sizeof(uint32_t));
}

bool sv_perf_names_take(struct sv_perf_names *names, const struct sv_perf_record *record)
{
	if (record->size < LEAST_SIZE ||
	    sv_max((int64_t)names->by_tid.count, (int64_t)names->comms.list.count) ==
		    SV_TRACEFS_NAME_LIMIT)
		return true;
	if (record->type == SV_PERF_FORK) {
		const uint32_t parent =
			sv_idmap_find(&names->by_tid, tid_at(record, FORK_PARENT_TID_OFFSET));

		return parent == SV_NONE ||
		       sv_idmap_put(&names->by_tid, tid_at(record, FORK_TID_OFFSET), parent);
	}

	const char *const name = record->bytes + SV_PERF_COMM_OFFSET;
	const uint32_t comm = sv_names_add(
		&names->comms, name,
		strnlen(name, (size_t)sv_min(record->size - SV_PERF_COMM_OFFSET, LONGEST_COMM)));

	return comm != SV_NONE &&
	       sv_idmap_put(&names->by_tid, tid_at(record, SV_PERF_COMM_TID_OFFSET), comm);
}

/* The file has no symbols, but nanosleep's next act is to start its timer. A preemption in between
 * may start another, so the majority decides. */
bool sv_perf_name_timer(struct sv_perf_names *names, const struct sv_tracepoints *tracepoints,
			const struct sv_tracefs_record *raw, struct sv_linux_event *event)
{
	static const char name[] = "hrtimer_wakeup";
	const uint32_t caller = sv_idmap_find(&names->sleep_calls, event->cpu);
	const struct sv_tracefs_field *field =
		event->kind == SV_LINUX_HRTIMER_START
			? tracepoints->list.items[event->type].function
			: NULL;

	if (field) {
		const uint64_t function =
			sv_load_unsigned(raw->bytes + field->offset, field->size, raw->big_endian);

		if (event->tid > 0 && caller == event->tid &&
		    event->context == SV_LINUX_IN_THREAD) {
			if (!names->sleep_lead)
				names->sleep_function = function;
			names->sleep_lead += function == names->sleep_function ? 1 : -1;
		}
		if (names->sleep_lead && function == names->sleep_function)
			event->hrtimer.function = (struct sv_substring){ name, strlen(name) };
	}
	if (event->kind == SV_LINUX_NANOSLEEP)
		return sv_idmap_put(&names->sleep_calls, event->cpu,
				    (uint32_t)sv_max(event->tid, 0));
	return caller == SV_NONE || !caller || sv_idmap_put(&names->sleep_calls, event->cpu, 0);
}

void sv_perf_names_free(struct sv_perf_names *names)
{
	sv_names_free(&names->comms);
	sv_idmap_free(&names->by_tid);
	sv_idmap_free(&names->sleep_calls);
}
