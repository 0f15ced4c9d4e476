#include "model/record_log.h"

#include <stdlib.h>

enum {
	SAMPLE_EVERY = SV_BLOCK_ROWS
};

bool sv_log_append(struct sv_record_log *log, const struct sv_record_note *note)
{
	const size_t count = sv_log_count(log);
	const struct sv_log_row row = { note->position, note->type, note->task, note->cpu,
					note->about };

	log->reordered |= note->position < log->last_position;
	log->has_about |= note->about != 0;
	log->last_position = note->position;
	return (count % SAMPLE_EVERY || SV_APPEND(log->sampled_times, note->time_ns)) &&
	       sv_packed_append(&log->notes, &sv_log_packing, &row);
}

void sv_log_forget(struct sv_record_log *log, size_t count)
{
	const size_t samples = (count + SAMPLE_EVERY - 1) / SAMPLE_EVERY;
	const size_t dropped =
		(size_t)sv_min((int64_t)(samples * SAMPLE_EVERY), (int64_t)sv_log_count(log));

	SV_DROP_FIRST(log->sampled_times, samples);
	sv_packed_drop_first(&log->notes, &sv_log_packing, dropped);
}

void sv_log_truncate(struct sv_record_log *log, size_t count)
{
	sv_packed_truncate(&log->notes, &sv_log_packing, count);
	log->sampled_times.count = (count + SAMPLE_EVERY - 1) / SAMPLE_EVERY;
	log->last_position = count ? sv_log_row(log, count - 1).position : 0;
}

void sv_log_free(struct sv_record_log *log)
{
	sv_packed_free(&log->notes);
	free(log->sampled_times.items);
	*log = (struct sv_record_log){ 0 };
}

uint64_t sv_log_choose(const struct sv_record_log *log, size_t block, enum sv_log_column column,
		       const bool *chosen, size_t choices)
{
	int64_t cells[SV_BLOCK_ROWS];
	const size_t count =
		sv_packed_read(&log->notes, &sv_log_packing, block * SV_BLOCK_ROWS, column, cells);
	uint64_t bits = 0;

	for (size_t i = 0; i < count && choices; i++) {
		const bool listed = (uint64_t)cells[i] < choices;

		bits |= (uint64_t)(listed & chosen[listed ? cells[i] : 0]) << i;
	}
	return bits;
}

uint64_t sv_log_choose_about(const struct sv_record_log *log, size_t block,
			     const struct sv_idmap *ids, const bool *chosen, size_t choices)
{
	int64_t cells[SV_BLOCK_ROWS];
	const size_t count = sv_packed_read(&log->notes, &sv_log_packing, block * SV_BLOCK_ROWS,
					    SV_LOG_ABOUT, cells);
	uint64_t bits = 0;

	for (size_t i = 0; i < count; i++) {
		const uint32_t task = cells[i] ? sv_idmap_find(ids, (uint32_t)cells[i]) : SV_NONE;

		bits |= (uint64_t)(task < choices && chosen[task]) << i;
	}
	return bits;
}

bool sv_log_read(const struct sv_record_log *log, size_t index, struct sv_record *record,
		 struct sv_error *error)
{
	return log->read_back(log->source, sv_log_row(log, index).position, record, error);
}

bool sv_log_seek(const struct sv_record_log *log, int64_t time_ns, size_t *index,
		 struct sv_error *error)
{
	const size_t samples = sv_count_below(log->sampled_times.items, log->sampled_times.count,
					      sizeof(int64_t), 0, time_ns);
	size_t lo = samples ? (samples - 1) * SAMPLE_EVERY + 1 : 0, hi = samples * SAMPLE_EVERY;
	struct sv_record record = { 0 };
	bool ok = true;

	if (hi > sv_log_count(log))
		hi = sv_log_count(log);
	while (ok && lo < hi) {
		const size_t mid = lo + (hi - lo) / 2;

		ok = sv_log_read(log, mid, &record, error);
		if (record.time_ns < time_ns)
			lo = mid + 1;
		else
			hi = mid;
	}
	sv_record_release(&record);
	*index = lo;
	return ok;
}
