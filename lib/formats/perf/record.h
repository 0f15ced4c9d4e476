/* The records of a perf.data, and the attributes that say which fields each has. The names are
 * those of perf_event_open(2) and of perf's Documentation/perf.data-file-format.txt. */
#ifndef SV_PERF_RECORD_H
#define SV_PERF_RECORD_H

#include "base/idmap.h"
#include "formats/tracefs/event_format.h"

enum sv_perf_record_type {
	SV_PERF_LOST = 2,
	SV_PERF_COMM = 3,
	SV_PERF_EXIT = 4,
	SV_PERF_FORK = 7,
	SV_PERF_SAMPLE = 9,
	SV_PERF_LOST_SAMPLES = 13,
	/* From here on they are perf's own, and not the kernel's. */
	SV_PERF_HEADER_ATTR = 64,
	SV_PERF_HEADER_TRACING_DATA = 66,
	SV_PERF_FINISHED_ROUND = 68,
	SV_PERF_ID_INDEX = 69,
	SV_PERF_AUXTRACE = 71,
	SV_PERF_HEADER_FEATURE = 80,
	SV_PERF_COMPRESSED = 81,
	SV_PERF_COMPRESSED2 = 83,
};

enum {
	SV_PERF_HEADER_SIZE = 8,
	SV_PERF_WORD = 8,
	SV_PERF_TYPE_TRACEPOINT = 2, /* of an attribute */
};

struct sv_perf_record {
	const char *bytes; /* from its header on */
	uint32_t type, size;
	bool big_endian;
};

/* The offsets of the fields of fixed size, each 0 if there is no such field. They count from the
 * start of a sample. Other records have the fields at their end, as if a header came before them.
 */
struct sv_perf_offsets {
	uint8_t id, ip, tid, time, cpu, period, end;
};

/* One event that perf was asked to record. */
struct sv_perf_attr {
	uint32_t type;
	uint64_t config, sample_type, read_format;
	struct sv_perf_offsets in_sample, in_other;
	char *name;    /* or NULL */
	uint32_t copy; /* how many before it are of the same tracepoint */
};

/* What a record's id stands for: an attribute, opened on a processor. */
struct sv_perf_source {
	uint32_t attr, cpu; /* the second is SV_NONE if it is unknown */
};

/* A zeroed set is empty. Look up no record before it has an attribute. */
struct sv_perf_attrs {
	SV_ARRAY(struct sv_perf_attr) list;
	SV_ARRAY(struct sv_perf_source) sources;
	struct sv_idmap by_id; /* of the sources */
};

/* When and where the kernel wrote a record. */
struct sv_perf_stamp {
	int64_t time_ns; /* 0 for what perf made up, or if the record has no time */
	struct sv_perf_source source;
};

/* A record of the kernel's, and where perf/stream.h has it. */
struct sv_perf_item {
	struct sv_perf_record record;
	struct sv_perf_stamp stamp;
	int64_t address;
};

/* The fields of a sample that follow those of fixed size. Each is empty if the sample has none. */
struct sv_perf_payload {
	struct sv_substring callchain;
	struct sv_tracefs_record raw;
};

/* The offset and the size must lie within the record. */
static inline uint64_t sv_perf_number(const struct sv_perf_record *record, size_t offset,
				      size_t size)
{
	return sv_load_unsigned(record->bytes + offset, size, record->big_endian);
}

/* Reads a header. */
static inline struct sv_perf_record sv_perf_record_at(const char *bytes, bool big_endian)
{
	return (struct sv_perf_record){
		bytes, (uint32_t)sv_load_unsigned(bytes, sizeof(uint32_t), big_endian),
		(uint32_t)sv_load_unsigned(bytes + 6, sizeof(uint16_t), big_endian), big_endian
	};
}

/* Whether the header can be a record's. */
static inline bool sv_perf_is_record(const struct sv_perf_record *record)
{
	return record->size >= SV_PERF_HEADER_SIZE && record->type && record->type <= UINT16_MAX;
}

/* How far on the next record is. Two types are followed by data that their size leaves out. */
static inline int64_t sv_perf_record_span(const struct sv_perf_record *record)
{
	const size_t size = record->type == SV_PERF_AUXTRACE              ? sizeof(uint64_t)
			    : record->type == SV_PERF_HEADER_TRACING_DATA ? sizeof(uint32_t)
									  : 0;

	if (!size || record->size < SV_PERF_HEADER_SIZE + size)
		return record->size;
	return record->size +
	       (int64_t)(sv_perf_number(record, SV_PERF_HEADER_SIZE, size) & INT64_MAX / 4);
}

/* Whether it is an event or names a thread, and so is to be taken in time order. */
static inline bool sv_perf_is_ordered(const struct sv_perf_record *record)
{
	return record->type == SV_PERF_SAMPLE || record->type == SV_PERF_LOST ||
	       record->type == SV_PERF_COMM || record->type == SV_PERF_FORK;
}

/* Sets the offsets from the sample type. */
void sv_perf_attr_lay_out(struct sv_perf_attr *attr, bool sample_id_all);
/* Where the offsets of a record that has a stamp count from, and which they are. */
static inline const struct sv_perf_offsets *sv_perf_offsets_of(const struct sv_perf_attr *attr,
							       const struct sv_perf_record *record,
							       size_t *base)
{
	*base = record->type == SV_PERF_SAMPLE ? 0 : record->size - attr->in_other.end;
	return record->type == SV_PERF_SAMPLE ? &attr->in_sample : &attr->in_other;
}

/* For a record of the kernel's. False if it is damaged; if not, it has its fields of fixed size. */
bool sv_perf_stamp_of(const struct sv_perf_attrs *attrs, const struct sv_perf_record *record,
		      struct sv_perf_stamp *stamp);
/* For a sample that has a stamp. False if a length in it is wrong. */
bool sv_perf_payload_of(const struct sv_perf_attr *attr, const struct sv_perf_record *record,
			struct sv_perf_payload *payload);
void sv_perf_attrs_free(struct sv_perf_attrs *attrs);

/* In a PERF_RECORD_COMM. */
enum {
	SV_PERF_COMM_TID_OFFSET = 12,
	SV_PERF_COMM_OFFSET = 16,
};

#endif
