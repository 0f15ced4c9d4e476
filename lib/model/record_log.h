/* Where each record is, in time order. The text stays in the input and is read back on demand. */
#ifndef SV_MODEL_RECORD_LOG_H
#define SV_MODEL_RECORD_LOG_H

#include "base/idmap.h"
#include "base/packed.h"
#include "model/record.h"
#include "model/sink.h"

/* An index is kept as an int32, so that SV_NONE lies next to the others. */
enum sv_log_column {
	SV_LOG_POSITION,
	SV_LOG_TYPE,
	SV_LOG_TASK,
	SV_LOG_CPU,
	SV_LOG_ABOUT,
	SV_LOG_COLUMNS,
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

static inline int64_t sv_log_cell(const struct sv_record_log *log, size_t index,
				  enum sv_log_column column)
{
	return sv_packed_cell(&log->notes, SV_LOG_COLUMNS, index, column);
}

/* The note's time is unknown. */
static inline struct sv_record_note sv_log_note(const struct sv_record_log *log, size_t index)
{
	return (struct sv_record_note){ SV_UNKNOWN,
					sv_log_cell(log, index, SV_LOG_POSITION),
					(uint32_t)sv_log_cell(log, index, SV_LOG_TYPE),
					(uint32_t)sv_log_cell(log, index, SV_LOG_TASK),
					(uint32_t)sv_log_cell(log, index, SV_LOG_CPU),
					(uint32_t)sv_log_cell(log, index, SV_LOG_ABOUT) };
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
