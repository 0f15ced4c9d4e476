#include "formats/litmus/decode.h"

#define HOUR_NS INT64_C(3600000000000)

bool sv_litmus_may_be_old_release(const struct sv_litmus_entry *entry)
{
	return entry->pid == 0 && entry->job == 0 && entry->word < (uint64_t)SV_TIME_LIMIT_NS &&
	       (int64_t)entry->word - entry->time_ns < HOUR_NS &&
	       entry->time_ns - (int64_t)entry->word < HOUR_NS;
}

const char *sv_litmus_damage(const char *bytes)
{
	static const char zeros[SV_LITMUS_RECORD_SIZE];

	if (memcmp(bytes, zeros, sizeof(zeros)) == 0)
		return "is zeroed";
	return bytes[0] == 0 || (uint8_t)bytes[0] >= SV_LITMUS_TYPES ? "has an unknown type"
								     : "has a time past 146 years";
}

const char *sv_litmus_type_name(enum sv_litmus_type type)
{
	static const char *const names[SV_LITMUS_TYPES] = {
		[SV_LITMUS_NAME] = "name",
		[SV_LITMUS_PARAMS] = "params",
		[SV_LITMUS_RELEASE] = "release",
		[SV_LITMUS_ASSIGN] = "assign",
		[SV_LITMUS_SWITCH_TO] = "switch_to",
		[SV_LITMUS_SWITCH_AWAY] = "switch_away",
		[SV_LITMUS_COMPLETION] = "completion",
		[SV_LITMUS_BLOCK] = "block",
		[SV_LITMUS_RESUME] = "resume",
		[SV_LITMUS_ACTION] = "action",
		[SV_LITMUS_SYS_RELEASE] = "sys_release",
		[SV_LITMUS_NP_ENTER] = "np_enter",
		[SV_LITMUS_NP_EXIT] = "np_exit",
	};

	return names[type];
}

void sv_litmus_read_name(const char *bytes, char name[SV_LITMUS_NAME_SIZE + 1])
{
	memcpy(name, bytes + 8, SV_LITMUS_NAME_SIZE);
	name[SV_LITMUS_NAME_SIZE] = '\0';
}

struct sv_litmus_params sv_litmus_read_params(const char *bytes, bool big_endian)
{
	return (struct sv_litmus_params){
		.wcet_ns = sv_litmus_u32(bytes + 8, big_endian),
		.period_ns = sv_litmus_u32(bytes + 12, big_endian),
		.phase_ns = sv_litmus_u32(bytes + 16, big_endian),
		.partition = (uint8_t)bytes[20],
		.task_class = (uint8_t)bytes[21],
	};
}

static void add_params(struct sv_record *record, const char *bytes,
		       const struct sv_litmus_dialect *dialect)
{
	static const char *const classes[] = { "hard", "soft", "best_effort" };
	const struct sv_litmus_params params = sv_litmus_read_params(bytes, dialect->big_endian);

	sv_record_add_seconds(record, "wcet", params.wcet_ns);
	sv_record_add_seconds(record, "period", params.period_ns);
	sv_record_add_seconds(record, "phase", params.phase_ns);
	sv_record_add_integer(record, "partition", params.partition);
	if (!dialect->old_numbering && params.task_class < SV_COUNT(classes))
		sv_record_add_string(record, "class", classes[params.task_class]);
}

static void add_payload(struct sv_record *record, const char *bytes,
			const struct sv_litmus_entry *entry,
			const struct sv_litmus_dialect *dialect)
{
	const enum sv_litmus_type type = sv_litmus_type_of(entry, dialect);
	char name[SV_LITMUS_NAME_SIZE + 1];

	switch (type) {
	case SV_LITMUS_NAME:
		sv_litmus_read_name(bytes, name);
		sv_record_add_string(record, "name", name);
		break;
	case SV_LITMUS_PARAMS:
		add_params(record, bytes, dialect);
		break;
	case SV_LITMUS_RELEASE:
	case SV_LITMUS_SYS_RELEASE:
		sv_record_add_seconds(record, type == SV_LITMUS_RELEASE ? "deadline" : "release",
				      (int64_t)(entry->word - (uint64_t)dialect->origin_ns));
		break;
	case SV_LITMUS_ASSIGN:
	case SV_LITMUS_ACTION:
		sv_record_add_integer(record, type == SV_LITMUS_ASSIGN ? "target" : "code",
				      sv_litmus_code(entry, dialect->big_endian));
		break;
	case SV_LITMUS_SWITCH_TO:
		sv_record_add_seconds(record, "executed",
				      sv_litmus_u32(bytes + 16, dialect->big_endian));
		break;
	case SV_LITMUS_SWITCH_AWAY:
		sv_record_add_seconds(record, "executed",
				      entry->word < (uint64_t)SV_TIME_LIMIT_NS
					      ? (int64_t)entry->word
					      : SV_UNKNOWN);
		break;
	case SV_LITMUS_COMPLETION:
		sv_record_add_integer(record, "forced",
				      sv_litmus_is_forced(entry, dialect->big_endian));
		break;
	default:
		break;
	}
}

void sv_litmus_fill_record(const char *bytes, const struct sv_litmus_entry *entry,
			   const struct sv_litmus_dialect *dialect, struct sv_record *record)
{
	sv_record_start(record, entry->time_ns - dialect->origin_ns,
			sv_litmus_type_name(sv_litmus_type_of(entry, dialect)));
	sv_record_add_integer(record, "cpu", entry->cpu);
	if (sv_litmus_has_task(entry))
		sv_record_add_integer(record, "pid", entry->pid);
	if (sv_litmus_has_task(entry) && sv_litmus_is_timed(entry))
		sv_record_add_integer(record, "job", entry->job);
	add_payload(record, bytes, entry, dialect);
}
