/* Where each record is, in time order. The text stays in the input and is read back on demand. */
#ifndef SV_MODEL_RECORD_LOG_H
#define SV_MODEL_RECORD_LOG_H

#include "base/idmap.h"
#include "base/packed.h"
#include "model/record.h"
#include "model/sink.h"

/* A record's note, without its time. */
struct sv_log_row {
	int64_t position;
	uint32_t type, task, cpu, about;
};

static const struct sv_packing sv_log_packing = SV_PACKING(
	sv_log_row, SV_PACKED_HALVES(sv_log_row, position),
	SV_PACKED_COLUMN(sv_log_row, type, SV_AS_IS), SV_PACKED_COLUMN(sv_log_row, task, SV_AS_IS),
	SV_PACKED_COLUMN(sv_log_row, cpu, SV_AS_IS), SV_PACKED_COLUMN(sv_log_row, about, SV_AS_IS));

enum sv_log_column {
	SV_LOG_TYPE = 2, /* after the halves of the position */
	SV_LOG_TASK,
	SV_LOG_CPU,
	SV_LOG_ABOUT,
};

struct sv_record_log {
	struct sv_packed notes;
	SV_ARRAY(int64_t) sampled_times; /* of every 64th record */
	int64_t last_position;
	bool reordered; /* time order is not file order */
	bool has_about; /* some record is about a second task */

	void *source;
	bool (*read_back)(void *source, int64_t position, struct sv_record *record,
			  struct sv_error *error);
};

bool sv_log_append(struct sv_record_log *log, const struct sv_record_note *note);
/* Drops the first records: that many, or a few more. */
void sv_log_forget(struct sv_record_log *log, size_t count);
/* Keeps the first records. */
void sv_log_truncate(struct sv_record_log *log, size_t count);
void sv_log_free(struct sv_record_log *log);

static inline size_t sv_log_count(const struct sv_record_log *log)
{
	return log->notes.count;
}

SV_ALWAYS_INLINE struct sv_log_row sv_log_row(const struct sv_record_log *log, size_t index)
{
	return SV_PACKED_ROW(sv_log_row, &log->notes, &sv_log_packing, index);
}

/* The note's time is unknown. */
static inline struct sv_record_note sv_log_note(const struct sv_record_log *log, size_t index)
{
	const struct sv_log_row row = sv_log_row(log, index);

	return (struct sv_record_note){ SV_UNKNOWN, row.position, row.type,
					row.task,   row.cpu,      row.about };
}

/* Of block n of SV_BLOCK_ROWS records, a bit for each whose index in that column is chosen. */
uint64_t sv_log_choose(const struct sv_record_log *log, size_t block, enum sv_log_column column,
		       const bool *chosen, size_t choices);
/* Likewise, for each that is about a chosen task. `ids` gives a task's index. */
uint64_t sv_log_choose_about(const struct sv_record_log *log, size_t block,
			     const struct sv_idmap *ids, const bool *chosen, size_t choices);

bool sv_log_read(const struct sv_record_log *log, size_t index, struct sv_record *record,
		 struct sv_error *error);
/* Finds the first record at or after a time, or the count. */
bool sv_log_seek(const struct sv_record_log *log, int64_t time_ns, size_t *index,
		 struct sv_error *error);

#endif
