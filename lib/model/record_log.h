/* Where each record is, in time order. The text stays in the input and is read back on demand. */
#ifndef SV_MODEL_RECORD_LOG_H
#define SV_MODEL_RECORD_LOG_H

#include "model/record.h"
#include "model/sink.h"

/* Columns, since there is an entry for every record of the trace. */
struct sv_record_log {
	SV_ARRAY(uint64_t) places; /* with the type in the top 16 bits */
	SV_ARRAY(uint32_t) tasks;
	SV_ARRAY(uint16_t) cpus;
	SV_ARRAY(int64_t) sampled_times; /* of every 64th record */
	bool reordered;                  /* time order is not file order */

	void *source;
	bool (*read_back)(void *source, int64_t place, struct sv_record *record,
			  struct sv_error *error);
};

bool sv_log_append(struct sv_record_log *log, const struct sv_record_note *note);
/* Drops the first records: that many, or a few more. */
void sv_log_forget(struct sv_record_log *log, size_t count);
void sv_log_free(struct sv_record_log *log);

static inline size_t sv_log_count(const struct sv_record_log *log)
{
	return log->places.count;
}

/* The note's time is unknown. */
static inline struct sv_record_note sv_log_note(const struct sv_record_log *log, size_t index)
{
	const uint64_t packed = log->places.items[index];
	const uint16_t cpu = log->cpus.items[index];

	return (struct sv_record_note){ SV_UNKNOWN, (int64_t)(packed << 16 >> 16),
					(uint32_t)(packed >> 48), log->tasks.items[index],
					cpu == UINT16_MAX ? SV_NONE : cpu };
}

bool sv_log_read(const struct sv_record_log *log, size_t index, struct sv_record *record,
		 struct sv_error *error);
/* Finds the first record at or after a time, or the count. */
bool sv_log_seek(const struct sv_record_log *log, int64_t time_ns, size_t *index,
		 struct sv_error *error);

#endif
