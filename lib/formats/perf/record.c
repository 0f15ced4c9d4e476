#include "formats/perf/record.h"

#include "model/registry.h"

#include <stdlib.h>

enum {
	SAMPLE_IP = 1 << 0,
	SAMPLE_TID = 1 << 1,
	SAMPLE_TIME = 1 << 2,
	SAMPLE_ADDR = 1 << 3,
	SAMPLE_READ = 1 << 4,
	SAMPLE_CALLCHAIN = 1 << 5,
	SAMPLE_ID = 1 << 6,
	SAMPLE_CPU = 1 << 7,
	SAMPLE_PERIOD = 1 << 8,
	SAMPLE_STREAM_ID = 1 << 9,
	SAMPLE_RAW = 1 << 10,
	SAMPLE_IDENTIFIER = 1 << 16,
};

enum {
	FORMAT_TIMES = 1 << 0 | 1 << 1,
	FORMAT_GROUP = 1 << 3,
	FORMAT_ID_AND_LOST = 1 << 2 | 1 << 4,
};

/* Gives the next word to a field, if it is among the `fields`. */
static uint8_t place(struct sv_perf_offsets *offsets, uint64_t fields, uint64_t field)
{
	if (!(fields & field))
		return 0;
	offsets->end += SV_PERF_WORD;
	return (uint8_t)(offsets->end - SV_PERF_WORD);
}

/* The identifier is a second copy of the id, at the record's outer end. */
static struct sv_perf_offsets lay_out(uint64_t fields, bool of_sample)
{
	struct sv_perf_offsets offsets = { .end = SV_PERF_HEADER_SIZE };
	const uint64_t sample_fields = of_sample ? fields : 0;
	uint8_t identifier = place(&offsets, sample_fields, SAMPLE_IDENTIFIER);

	offsets.ip = place(&offsets, sample_fields, SAMPLE_IP);
	offsets.tid = place(&offsets, fields, SAMPLE_TID);
	offsets.time = place(&offsets, fields, SAMPLE_TIME);
	place(&offsets, sample_fields, SAMPLE_ADDR);
	offsets.id = place(&offsets, fields, SAMPLE_ID);
	place(&offsets, fields, SAMPLE_STREAM_ID);
	offsets.cpu = place(&offsets, fields, SAMPLE_CPU);
	offsets.period = place(&offsets, sample_fields, SAMPLE_PERIOD);
	if (!of_sample)
		identifier = place(&offsets, fields, SAMPLE_IDENTIFIER);
	if (identifier)
		offsets.id = identifier;
	return offsets;
}

void sv_perf_attr_lay_out(struct sv_perf_attr *attr, bool sample_id_all)
{
	attr->in_sample = lay_out(attr->sample_type, true);
	attr->in_other = lay_out(sample_id_all ? attr->sample_type : 0, false);
}

/* perf sees to it that all attributes have their id at one place. What it makes up has the id 0. */
static inline bool find_source(const struct sv_perf_attrs *attrs,
			       const struct sv_perf_record *record, struct sv_perf_source *source)
{
	const struct sv_perf_attr *first = attrs->list.items;
	const bool is_sample = record->type == SV_PERF_SAMPLE;
	const struct sv_perf_offsets *offsets = is_sample ? &first->in_sample : &first->in_other;
	const int64_t at = offsets->id + (is_sample ? 0 : (int64_t)record->size - offsets->end);

	*source = (struct sv_perf_source){ 0, SV_NONE };
	if (!offsets->id)
		return true;
	if (at < SV_PERF_HEADER_SIZE || at + SV_PERF_WORD > record->size)
		return false;

	const uint64_t id = sv_perf_number(record, (size_t)at, SV_PERF_WORD);
	const uint32_t index = sv_idmap_find(&attrs->by_id, (int64_t)id);

	if (index != SV_NONE)
		*source = attrs->sources.items[index];
	return index != SV_NONE || !id || attrs->list.count == 1;
}

bool sv_perf_stamp_of(const struct sv_perf_attrs *attrs, const struct sv_perf_record *record,
		      struct sv_perf_stamp *stamp)
{
	size_t base;

	if (!find_source(attrs, record, &stamp->source))
		return false;

	const struct sv_perf_offsets *offsets =
		sv_perf_offsets_of(&attrs->list.items[stamp->source.attr], record, &base);

	if (record->size < offsets->end)
		return false;

	const uint64_t time_ns =
		offsets->time ? sv_perf_number(record, base + offsets->time, SV_PERF_WORD) : 0;

	if (offsets->cpu)
		stamp->source.cpu =
			(uint32_t)sv_perf_number(record, base + offsets->cpu, sizeof(uint32_t));
	stamp->time_ns = (int64_t)time_ns;
	return time_ns < SV_TIME_LIMIT_NS &&
	       (stamp->source.cpu < SV_PROCESSOR_LIMIT || stamp->source.cpu == SV_NONE);
}

/* Takes a count of that size, and as many items after it. False if the record lacks them. */
static inline bool take_array(const struct sv_perf_record *record, size_t *at, size_t count_size,
			      size_t item_size, struct sv_substring *items)
{
	if (*at + count_size > record->size)
		return false;

	const uint64_t count = sv_perf_number(record, *at, count_size);

	*at += count_size;
	if (count > record->size || count * item_size > record->size - *at)
		return false;
	*items = (struct sv_substring){ record->bytes + *at, (size_t)count * item_size };
	*at += items->length;
	return true;
}

/* A group's values come after their count and the times; a lone value is a group without the count.
 */
static bool skip_values(uint64_t format, const struct sv_perf_record *record, size_t *at)
{
	const size_t value_size =
		SV_PERF_WORD * (1 + (size_t)__builtin_popcountll(format & FORMAT_ID_AND_LOST));
	struct sv_substring values;

	if (!(format & FORMAT_GROUP))
		*at += value_size;
	else if (!take_array(record, at, SV_PERF_WORD, value_size, &values))
		return false;
	*at += SV_PERF_WORD * (size_t)__builtin_popcountll(format & FORMAT_TIMES);
	return true;
}

bool sv_perf_payload_of(const struct sv_perf_attr *attr, const struct sv_perf_record *record,
			struct sv_perf_payload *payload)
{
	struct sv_substring raw = { 0 };
	size_t at = attr->in_sample.end;

	payload->callchain = raw;
	if ((attr->sample_type & SAMPLE_READ && !skip_values(attr->read_format, record, &at)) ||
	    (attr->sample_type & SAMPLE_CALLCHAIN &&
	     !take_array(record, &at, SV_PERF_WORD, SV_PERF_WORD, &payload->callchain)) ||
	    (attr->sample_type & SAMPLE_RAW && !take_array(record, &at, sizeof(uint32_t), 1, &raw)))
		return false;
	payload->raw =
		(struct sv_tracefs_record){ raw.at, (uint32_t)raw.length, record->big_endian };
	return true;
}

void sv_perf_attrs_free(struct sv_perf_attrs *attrs)
{
	for (size_t i = 0; i < attrs->list.count; i++)
		free(attrs->list.items[i].name);
	free(attrs->list.items);
	free(attrs->sources.items);
	sv_idmap_free(&attrs->by_id);
}
