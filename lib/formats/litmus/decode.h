/* The 24-byte records of sched_trace. Bytes that a type does not define hold stale data. */
#ifndef SV_LITMUS_DECODE_H
#define SV_LITMUS_DECODE_H

#include "base/decimal.h"
#include "model/record.h"

#include <endian.h>
#include <string.h>

enum {
	SV_LITMUS_RECORD_SIZE = 24,
	SV_LITMUS_NAME_SIZE = 16,
	SV_LITMUS_CPUS = 256,
};

/* As kernels since 2012.1 number them. Older ones write a system release as 10. */
enum sv_litmus_type {
	SV_LITMUS_NAME = 1,
	SV_LITMUS_PARAMS,
	SV_LITMUS_RELEASE,
	SV_LITMUS_ASSIGN,
	SV_LITMUS_SWITCH_TO,
	SV_LITMUS_SWITCH_AWAY,
	SV_LITMUS_COMPLETION,
	SV_LITMUS_BLOCK,
	SV_LITMUS_RESUME,
	SV_LITMUS_ACTION,
	SV_LITMUS_SYS_RELEASE,
	SV_LITMUS_NP_ENTER,
	SV_LITMUS_NP_EXIT,
	SV_LITMUS_TYPES,
};

struct sv_litmus_entry {
	int64_t time_ns; /* on the recorded clock; meaningless for a name or parameters */
	int64_t position;
	uint64_t word; /* the second of the payload */
	uint32_t job;
	uint16_t pid;
	uint8_t type, cpu;
};

struct sv_litmus_params {
	uint32_t wcet_ns, period_ns, phase_ns;
	uint8_t partition, task_class;
};

/* How to interpret the records. Only the whole recording shows it. */
struct sv_litmus_dialect {
	bool big_endian;
	bool old_numbering;
	int64_t origin_ns;
};

static inline uint32_t sv_litmus_u32(const char *bytes, bool big_endian)
{
	uint32_t value;

	memcpy(&value, bytes, sizeof(value));
	return big_endian ? be32toh(value) : le32toh(value);
}

static inline uint64_t sv_litmus_u64(const char *bytes, bool big_endian)
{
	uint64_t value;

	memcpy(&value, bytes, sizeof(value));
	return big_endian ? be64toh(value) : le64toh(value);
}

static inline bool sv_litmus_is_timed(const struct sv_litmus_entry *entry)
{
	return entry->type > SV_LITMUS_PARAMS;
}

static inline bool sv_litmus_has_task(const struct sv_litmus_entry *entry)
{
	return entry->type != SV_LITMUS_SYS_RELEASE &&
	       (entry->type != SV_LITMUS_ACTION || entry->pid != 0);
}

/* Fills all but the position. False if the record is damaged. */
static inline bool sv_litmus_decode(const char *bytes, bool big_endian,
				    struct sv_litmus_entry *entry)
{
	const uint64_t time_ns = sv_litmus_u64(bytes + 8, big_endian);
	uint16_t pid;

	memcpy(&pid, bytes + 2, sizeof(pid));
	entry->type = (uint8_t)bytes[0];
	entry->cpu = (uint8_t)bytes[1];
	entry->pid = big_endian ? be16toh(pid) : le16toh(pid);
	entry->job = sv_litmus_u32(bytes + 4, big_endian);
	entry->time_ns = (int64_t)time_ns;
	entry->word = sv_litmus_u64(bytes + 16, big_endian);
	if (!sv_litmus_is_timed(entry))
		return entry->type != 0;

	const bool word_is_time =
		(entry->type == SV_LITMUS_RELEASE) | (entry->type == SV_LITMUS_SYS_RELEASE);

	return entry->type < SV_LITMUS_TYPES &&
	       (time_ns | (word_is_time ? entry->word : 0)) < (uint64_t)SV_TIME_LIMIT_NS;
}

static inline enum sv_litmus_type sv_litmus_type_of(const struct sv_litmus_entry *entry,
						    const struct sv_litmus_dialect *dialect)
{
	return dialect->old_numbering && entry->type == SV_LITMUS_ACTION
		       ? SV_LITMUS_SYS_RELEASE
		       : (enum sv_litmus_type)entry->type;
}

/* An action's code, or the target of an assignment. */
static inline uint8_t sv_litmus_code(const struct sv_litmus_entry *entry, bool big_endian)
{
	return (uint8_t)(big_endian ? entry->word >> 56 : entry->word);
}

/* A completion's word is two bit-fields, which a big-endian compiler lays out from the top. */
static inline bool sv_litmus_is_forced(const struct sv_litmus_entry *entry, bool big_endian)
{
	return big_endian ? entry->word >> 63 : entry->word & 1;
}

/* Stale data before release 2016.1. */
static inline int64_t sv_litmus_execution_ns(const struct sv_litmus_entry *entry, bool big_endian)
{
	return (int64_t)(big_endian ? entry->word & INT64_MAX : entry->word >> 1);
}

/* Whether a record of type 10 could be a system release of the old numbering. */
bool sv_litmus_may_be_old_release(const struct sv_litmus_entry *entry);
/* Why sv_litmus_decode() refused the record, as words that follow "the record". */
const char *sv_litmus_damage(const char *bytes);
const char *sv_litmus_type_name(enum sv_litmus_type type);
void sv_litmus_read_name(const char *bytes, char name[SV_LITMUS_NAME_SIZE + 1]);
struct sv_litmus_params sv_litmus_read_params(const char *bytes, bool big_endian);
/* The entry is that of the bytes, with a time even if they have none. Running out of memory shows
 * in the record's text. */
void sv_litmus_fill_record(const char *bytes, const struct sv_litmus_entry *entry,
			   const struct sv_litmus_dialect *dialect, struct sv_record *record);

#endif
