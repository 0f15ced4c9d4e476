#include "formats/perf/headers.h"

#include "base/units.h"
#include "model/registry.h"

#include <stdlib.h>

enum feature {
	TRACING_DATA = 1,
	HOSTNAME = 3,
	NRCPUS = 7,
	EVENT_DESC = 12,
	DIR_FORMAT = 24,
	FEATURE_WORDS = 4,
};

enum {
	PIPE_HEADER_SIZE = 16,
	SECTION_SIZE = 16, /* an offset and a size */
	FIRST_ATTR_SIZE = 64,
	SAMPLE_ID_ALL_BIT = 18,
	WRITE_BACKWARD_BIT = 27,
	LONGEST_NAME = 255,
};

struct parser {
	struct sv_perf_headers *headers;
	struct sv_tracefs_cursor start; /* over the whole file */
	struct sv_idmap copies;         /* of each tracepoint so far */
	struct sv_idmap recorded_cpus;
	int64_t online_cpus;
};

static struct sv_tracefs_cursor cursor_at(const struct parser *parser, int64_t offset,
					  const char *part)
{
	struct sv_tracefs_cursor cursor = parser->start;

	cursor.at = offset;
	cursor.part = part;
	return cursor;
}

static uint64_t take_word(struct sv_tracefs_cursor *cursor)
{
	return sv_tracefs_take_number(cursor, SV_PERF_WORD);
}

/* Takes an offset and a size, and returns a cursor over those bytes. */
static struct sv_tracefs_cursor take_section(struct sv_tracefs_cursor *cursor)
{
	const int64_t offset = sv_tracefs_take_offset(cursor),
		      size = sv_tracefs_take_offset(cursor);
	struct sv_tracefs_cursor section = *cursor;

	section.at = offset;
	section.end = offset + size;
	return section;
}

static bool check_limit(struct sv_tracefs_cursor *cursor, int64_t count, int64_t limit,
			const char *things)
{
	if (count > limit && !cursor->failed)
		cursor->failed = !sv_fail(cursor->error, SV_ERROR_INPUT,
					  "it has more %s than the limit of %s", things,
					  sv_count(limit).text);
	return !cursor->failed;
}

/* ---- Attributes ---- */

static bool count_copy(struct parser *parser, struct sv_perf_attr *attr)
{
	if (attr->type != SV_PERF_TYPE_TRACEPOINT)
		return true;
	/* One more than SV_NONE is 0. */
	attr->copy = sv_idmap_find(&parser->copies, (int64_t)attr->config) + 1;
	parser->headers->has_copies |= attr->copy > 0;
	return sv_idmap_put(&parser->copies, (int64_t)attr->config, attr->copy);
}

/* They are bit fields, whose order follows that of the bytes. */
static bool has_flag(const struct sv_tracefs_file *file, uint64_t flags, int bit)
{
	return flags >> (file->big_endian ? 63 - bit : bit) & 1;
}

static void take_attr(struct parser *parser, struct sv_tracefs_cursor *cursor)
{
	struct sv_perf_attrs *attrs = &parser->headers->attrs;
	const int64_t start = cursor->at;
	struct sv_perf_attr attr = { .type = sv_tracefs_take_u32(cursor) };
	const int64_t size = sv_max(sv_tracefs_take_u32(cursor), FIRST_ATTR_SIZE);

	attr.config = take_word(cursor);
	take_word(cursor); /* its period */
	attr.sample_type = take_word(cursor);
	attr.read_format = take_word(cursor);

	const uint64_t flags = take_word(cursor);

	sv_perf_attr_lay_out(&attr, has_flag(cursor->file, flags, SAMPLE_ID_ALL_BIT));
	parser->headers->overwrites |= has_flag(cursor->file, flags, WRITE_BACKWARD_BIT);
	sv_tracefs_take_part(cursor, start + size - cursor->at);
	if (check_limit(cursor, (int64_t)attrs->list.count + 1, SV_PERF_ATTR_LIMIT,
			"kinds of event"))
		sv_tracefs_check_memory(cursor,
					count_copy(parser, &attr) && SV_APPEND(attrs->list, attr));
}

/* They are those of the latest attribute. */
static void take_ids(struct parser *parser, struct sv_tracefs_cursor *cursor)
{
	struct sv_perf_attrs *attrs = &parser->headers->attrs;

	while (cursor->at < cursor->end) {
		const int64_t id = (int64_t)take_word(cursor);
		const struct sv_perf_source source = { (uint32_t)attrs->list.count - 1, SV_NONE };
		const uint32_t index = (uint32_t)attrs->sources.count;

		if (!check_limit(cursor, (int64_t)index + 1, SV_PERF_ID_LIMIT, "event ids") ||
		    !sv_tracefs_check_memory(cursor,
					     SV_APPEND(attrs->sources, source) &&
						     sv_idmap_put(&attrs->by_id, id, index)))
			return;
	}
}

static bool is_tracepoint(const struct sv_perf_attrs *attrs, uint32_t source)
{
	return source != SV_NONE &&
	       attrs->list.items[attrs->sources.items[source].attr].type == SV_PERF_TYPE_TRACEPOINT;
}

static void take_id_index(struct parser *parser, struct sv_tracefs_cursor *cursor)
{
	struct sv_perf_attrs *attrs = &parser->headers->attrs;

	for (uint64_t count = take_word(cursor); count && !cursor->failed; count--) {
		const uint32_t index = sv_idmap_find(&attrs->by_id, (int64_t)take_word(cursor));

		take_word(cursor); /* its buffer */

		const uint64_t cpu = take_word(cursor);

		parser->headers->per_thread |=
			(int32_t)take_word(cursor) > 0 && is_tracepoint(attrs, index);
		if (cursor->failed || index == SV_NONE || cpu >= SV_PROCESSOR_LIMIT)
			continue;
		attrs->sources.items[index].cpu = (uint32_t)cpu;
		sv_tracefs_check_memory(cursor,
					sv_idmap_put(&parser->recorded_cpus, (int64_t)cpu, 0));
	}
}

/* ---- Features ---- */

static void take_tracing_data(struct parser *parser, struct sv_tracefs_cursor *cursor)
{
	cursor->part = "event formats";

	const struct sv_substring magic = sv_tracefs_take_bytes(cursor, strlen(SV_TRACING_MAGIC));

	sv_tracefs_expect(cursor, memcmp(magic.at, SV_TRACING_MAGIC, magic.length) == 0);
	sv_tracefs_take_string(cursor); /* its version */
	sv_tracefs_expect(cursor, sv_tracefs_take_number(cursor, 1) == cursor->file->big_endian);
	sv_tracefs_take_part(cursor, 1 + sizeof(uint32_t)); /* the sizes of a long and a page */
	/* perf leaves the symbols empty, and has better names for threads. */
	for (enum sv_tracing_part part = 0; part < SV_TRACING_KALLSYMS; part++)
		sv_tracing_data_take(&parser->headers->kernel, part, cursor);
}

/* Leaves out modifiers, as in "cycles:ppp". NULL when memory runs out. */
static char *bare_name(struct sv_substring written)
{
	char *const name =
		strndup(written.at, (size_t)sv_min((int64_t)written.length, LONGEST_NAME));
	char *const colon = name ? strrchr(name, ':') : NULL;

	if (colon && !colon[1 + strspn(colon + 1, SV_PERF_MODIFIERS)])
		*colon = '\0';
	return name;
}

static void take_event_names(struct parser *parser, struct sv_tracefs_cursor *cursor)
{
	const struct sv_perf_attrs *attrs = &parser->headers->attrs;
	const uint32_t count = sv_tracefs_take_u32(cursor), attr_size = sv_tracefs_take_u32(cursor);

	for (uint32_t i = 0; i < count && i < attrs->list.count && !cursor->failed; i++) {
		struct sv_perf_attr *attr = &attrs->list.items[i];

		sv_tracefs_take_part(cursor, attr_size);

		const int64_t ids = sv_tracefs_take_u32(cursor);
		const struct sv_substring name =
			sv_tracefs_take_bytes(cursor, sv_tracefs_take_u32(cursor));

		if (!attr->name && name.length)
			sv_tracefs_check_memory(cursor, (attr->name = bare_name(name)) != NULL);
		sv_tracefs_take_part(cursor, ids * SV_PERF_WORD);
	}
}

static void take_feature(struct parser *parser, uint64_t feature, struct sv_tracefs_cursor *cursor)
{
	if (feature == TRACING_DATA) {
		take_tracing_data(parser, cursor);
	} else if (feature == NRCPUS) {
		sv_tracefs_take_u32(cursor); /* with those that were offline */
		parser->online_cpus = sv_tracefs_take_u32(cursor);
	} else if (feature == EVENT_DESC) {
		take_event_names(parser, cursor);
	}
}

static bool needs_formats(const struct parser *parser)
{
	return parser->copies.count > 0;
}

/* A section for each bit that is set follows the events. Only the formats cannot be done without.
 */
static bool read_features(struct parser *parser, const uint64_t bits[FEATURE_WORDS])
{
	struct sv_perf_headers *headers = parser->headers;
	struct sv_tracefs_cursor table = cursor_at(parser, headers->data_end, "closing headers");

	for (unsigned feature = 0; feature < 64 * FEATURE_WORDS; feature++) {
		if (!(bits[feature / 64] >> feature % 64 & 1))
			continue;

		struct sv_tracefs_cursor section = take_section(&table);

		take_feature(parser, feature, &section);
		if (section.failed && (section.error->code == SV_ERROR_MEMORY ||
				       (feature == TRACING_DATA && needs_formats(parser))))
			return false;
		section.part = table.part;
		sv_tracefs_take_part(&section, section.end - section.at);
		if (section.failed) {
			headers->lacks_features = true;
			headers->damage = *section.error;
			break;
		}
	}
	return true;
}

/* ---- The two modes ---- */

/* Takes the records that come before the kernel's first. The scan meets any that is not whole. */
static bool read_first_records(struct parser *parser)
{
	struct sv_perf_headers *headers = parser->headers;
	struct sv_tracefs_cursor cursor = cursor_at(parser, headers->data_start, "first records");

	while (sv_min(headers->data_end, cursor.file->size) - cursor.at >= SV_PERF_HEADER_SIZE) {
		const struct sv_substring header =
			sv_tracefs_take_bytes(&cursor, SV_PERF_HEADER_SIZE);

		if (cursor.failed)
			return false;

		const struct sv_perf_record record =
			sv_perf_record_at(header.at, cursor.file->big_endian);

		if (!sv_perf_is_record(&record) || record.type < SV_PERF_HEADER_ATTR ||
		    record.type == SV_PERF_COMPRESSED || record.type == SV_PERF_COMPRESSED2 ||
		    record.type == SV_PERF_AUXTRACE)
			break;

		struct sv_tracefs_cursor body =
			sv_tracefs_take_part(&cursor, record.size - SV_PERF_HEADER_SIZE);

		if (record.type == SV_PERF_HEADER_ATTR) {
			take_attr(parser, &body);
			take_ids(parser, &body);
		} else if (record.type == SV_PERF_HEADER_FEATURE) {
			take_feature(parser, take_word(&body), &body);
		} else if (record.type == SV_PERF_ID_INDEX) {
			take_id_index(parser, &body);
		} else if (record.type == SV_PERF_HEADER_TRACING_DATA) {
			const uint32_t size = sv_tracefs_take_u32(&body);

			cursor.failed = body.failed;
			body = sv_tracefs_take_part(&cursor, size);
			take_tracing_data(parser, &body);
		}
		if (body.failed)
			return false;
		headers->data_start = cursor.at;
	}
	return true;
}

static bool read_attrs(struct parser *parser, struct sv_tracefs_cursor *list, int64_t entry_size)
{
	list->part = "list of events";
	while (list->at < list->end && !list->failed) {
		struct sv_tracefs_cursor entry = sv_tracefs_take_part(list, entry_size);

		take_attr(parser, &entry);
		entry.at = entry.end - SECTION_SIZE;

		struct sv_tracefs_cursor ids = take_section(&entry);

		take_ids(parser, &ids);
		list->failed = ids.failed;
	}
	return !list->failed;
}

/* The bits are in longs. A big-endian machine whose longs have 32 bits has each word's halves the
 * other way round, which shows by the host's name: perf always records that. */
static void take_feature_bits(struct sv_tracefs_cursor *cursor, uint64_t bits[FEATURE_WORDS])
{
	for (size_t i = 0; i < FEATURE_WORDS; i++)
		bits[i] = take_word(cursor);
	if (!cursor->file->big_endian || bits[0] >> HOSTNAME & 1)
		return;
	for (size_t i = 0; i < FEATURE_WORDS; i++)
		bits[i] = bits[i] << 32 | bits[i] >> 32;
}

static bool fail_without_formats(const struct parser *parser)
{
	struct sv_error *error = parser->start.error;

	sv_error_set(
		error, SV_ERROR_INPUT,
		"the perf.data is cut short%s, and the formats of its events were to come at its end; "
		"stop perf with Ctrl-C, or record with -o - into a file, which has them first",
		parser->headers->is_unfinished ? ", since perf was killed or is still recording"
					       : "");
	error->offset = parser->start.file->size;
	return false;
}

static bool read_file_mode(struct parser *parser, struct sv_tracefs_cursor *cursor)
{
	struct sv_perf_headers *headers = parser->headers;
	const int64_t entry_size = sv_tracefs_take_offset(cursor);
	struct sv_tracefs_cursor list = take_section(cursor);
	const struct sv_tracefs_cursor data = take_section(cursor);
	uint64_t bits[FEATURE_WORDS];

	take_section(cursor); /* of event types, which is no longer used */
	take_feature_bits(cursor, bits);
	if (!sv_tracefs_expect(cursor, entry_size >= FIRST_ATTR_SIZE + SECTION_SIZE) ||
	    !read_attrs(parser, &list, entry_size))
		return false;
	if (bits[0] >> DIR_FORMAT & 1)
		return sv_fail(
			cursor->error, SV_ERROR_INPUT,
			"perf record --threads put the events in the files beside this one; "
			"convert their folder with: perf script --ns --show-lost-events -i FOLDER");
	headers->is_unfinished = data.at == data.end;
	headers->data_start = data.at;
	headers->data_end = headers->is_unfinished ? cursor->file->size : data.end;
	if (headers->data_end >= cursor->file->size && needs_formats(parser) &&
	    (headers->is_unfinished || bits[0] >> TRACING_DATA & 1))
		return fail_without_formats(parser);
	return (headers->is_unfinished || read_features(parser, bits)) &&
	       read_first_records(parser);
}

static bool read_either_mode(struct parser *parser)
{
	struct sv_perf_headers *headers = parser->headers;
	struct sv_tracefs_cursor cursor = cursor_at(parser, 0, "first header");
	const struct sv_substring magic = sv_tracefs_take_bytes(&cursor, strlen(SV_PERF_MAGIC));

	cursor.file->big_endian = memcmp(magic.at, SV_PERF_MAGIC_BIG_ENDIAN, magic.length) == 0;
	headers->is_pipe = take_word(&cursor) == PIPE_HEADER_SIZE;
	headers->data_start = cursor.at;
	headers->data_end = cursor.file->size;
	if (!(headers->is_pipe ? read_first_records(parser) : read_file_mode(parser, &cursor)))
		return false;
	cursor = cursor_at(parser, headers->data_start, "list of events");
	if (!headers->attrs.list.count)
		sv_tracefs_take_part(&cursor, SV_PERF_HEADER_SIZE);
	return sv_tracefs_expect(&cursor, headers->attrs.list.count);
}

bool sv_perf_read_headers(struct sv_perf_headers *headers, struct sv_tracefs_file *file,
			  struct sv_error *error)
{
	struct parser parser = { headers, .start = { file, error, .end = INT64_MAX } };
	const bool ok = read_either_mode(&parser);

	if ((int64_t)parser.recorded_cpus.count == parser.online_cpus)
		headers->processors = parser.online_cpus;
	sv_idmap_free(&parser.copies);
	sv_idmap_free(&parser.recorded_cpus);
	return ok;
}

void sv_perf_headers_free(struct sv_perf_headers *headers)
{
	sv_perf_attrs_free(&headers->attrs);
	sv_tracepoints_free(&headers->kernel.tracepoints);
}
