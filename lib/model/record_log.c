#include "model/record_log.h"

#include <stdlib.h>

enum {
	SAMPLE_EVERY = 64
};

bool sv_log_append(struct sv_record_log *log, const struct sv_record_note *note)
{
	const size_t count = sv_log_count(log);

	if (count && note->place < sv_log_note(log, count - 1).place)
		log->reordered = true;
	return (count % SAMPLE_EVERY || SV_APPEND(log->sampled_times, note->time_ns)) &&
	       SV_APPEND(log->tasks, note->task) && SV_APPEND(log->cpus, (uint16_t)note->cpu) &&
	       SV_APPEND(log->places, (uint64_t)note->type << 48 | (uint64_t)note->place);
}

void sv_log_forget(struct sv_record_log *log, size_t count)
{
	const size_t samples = (count + SAMPLE_EVERY - 1) / SAMPLE_EVERY;
	const size_t dropped =
		(size_t)sv_min((int64_t)(samples * SAMPLE_EVERY), (int64_t)sv_log_count(log));

	SV_DROP_FIRST(log->sampled_times, samples);
	SV_DROP_FIRST(log->tasks, dropped);
	SV_DROP_FIRST(log->cpus, dropped);
	SV_DROP_FIRST(log->places, dropped);
}

void sv_log_free(struct sv_record_log *log)
{
	free(log->places.items);
	free(log->tasks.items);
	free(log->cpus.items);
	free(log->sampled_times.items);
	*log = (struct sv_record_log){ 0 };
}

bool sv_log_read(const struct sv_record_log *log, size_t index, struct sv_record *record,
		 struct sv_error *error)
{
	return log->read_back(log->source, sv_log_note(log, index).place, record, error);
}

bool sv_log_seek(const struct sv_record_log *log, int64_t time_ns, size_t *index,
		 struct sv_error *error)
{
	const size_t samples =
		time_ns == INT64_MIN
			? 0
			: sv_count_up_to(log->sampled_times.items, log->sampled_times.count,
					 sizeof(int64_t), 0, time_ns - 1);
	size_t lo = samples ? (samples - 1) * SAMPLE_EVERY + 1 : 0, hi = samples * SAMPLE_EVERY;
	struct sv_record record = { 0 };
	bool sound = true;

	if (hi > sv_log_count(log))
		hi = sv_log_count(log);
	while (sound && lo < hi) {
		const size_t mid = lo + (hi - lo) / 2;

		sound = sv_log_read(log, mid, &record, error);
		if (record.time_ns < time_ns)
			lo = mid + 1;
		else
			hi = mid;
	}
	sv_record_release(&record);
	*index = lo;
	return sound;
}
