#include "formats/tracedat/headers.h"

#include "base/units.h"
#include "model/registry.h"

#include <stdio.h>
#include <stdlib.h>

enum {
	SMALLEST_PAGE = 64,
	LONGEST_CLOCK_LIST = 4096,
};

struct parser {
	struct sv_tracedat_headers *headers;
	struct sv_tracedat_file *file;
	struct sv_tracefs_cursor start; /* over the whole file */
	int version;
	uint32_t page_size;
	struct sv_tracefs_string option_clock;

	/* Version 6 */
	bool names_clocks;
	SV_ARRAY(struct sv_tracefs_cursor) named_buffers; /* their options */

	/* Version 7 */
	int64_t sections[SV_TRACEDAT_CMDLINES + 1]; /* their offsets, by id; or 0 */
	struct sv_tracedat_block block;
};

static struct sv_tracefs_cursor cursor_at(const struct parser *parser, int64_t offset,
					  const char *part)
{
	struct sv_tracefs_cursor cursor = parser->start;

	cursor.at = offset;
	cursor.part = part;
	return cursor;
}

/* The rest of a part that is text, or as much of it as a string holds. */
static struct sv_tracefs_string take_text(struct sv_tracefs_cursor *cursor)
{
	struct sv_tracefs_string string = { "" };
	const struct sv_substring text = sv_tracefs_take_bytes(
		cursor, sv_min(cursor->end - cursor->at, sizeof(string.text) - 1));

	memcpy(string.text, text.at, text.length);
	return string;
}

/* The ids of the sections of the tracing data. */
static const enum sv_tracedat_id section_ids[SV_TRACING_PARTS] = {
	[SV_TRACING_PAGE_LAYOUT] = SV_TRACEDAT_HEADER_INFO,
	[SV_TRACING_FTRACE_FORMATS] = SV_TRACEDAT_FTRACE_EVENTS,
	[SV_TRACING_EVENT_FORMATS] = SV_TRACEDAT_EVENT_FORMATS,
	[SV_TRACING_KALLSYMS] = SV_TRACEDAT_KALLSYMS,
	[SV_TRACING_PRINTK_FORMATS] = SV_TRACEDAT_PRINTK,
	[SV_TRACING_CMDLINES] = SV_TRACEDAT_CMDLINES,
};

/* ---- Buffers ---- */

/* Takes an offset and a size, for the buffer that is about to be added. */
static void take_extent(struct parser *parser, struct sv_tracefs_cursor *cursor, uint32_t cpu)
{
	struct sv_tracedat_headers *headers = parser->headers;
	const int64_t offset = sv_tracefs_take_offset(cursor);
	const int64_t size = sv_tracefs_take_offset(cursor);

	if (!size || !sv_tracefs_expect(cursor, cpu < SV_PROCESSOR_LIMIT))
		return;
	if (headers->extents.count == SV_PROCESSOR_LIMIT)
		cursor->failed = !sv_fail(cursor->error, SV_ERROR_INPUT,
					  "its buffers have more processors than the limit of %s",
					  sv_count(SV_PROCESSOR_LIMIT).text);
	else
		sv_tracefs_check_memory(
			cursor,
			SV_APPEND(headers->extents,
				  (struct sv_tracedat_extent){
					  offset, size, (uint32_t)headers->buffers.count, cpu }));
}

/* Adds the buffer whose extents were just taken, if it has any. */
static void add_buffer(struct parser *parser, struct sv_tracefs_cursor *cursor,
		       struct sv_tracedat_buffer *buffer)
{
	struct sv_tracedat_headers *headers = parser->headers;

	/* After `record -B NAME -C CLOCK`, trace-cmd 3.1 names the clock only in the option. */
	if (strcmp(buffer->clock.text, "local") == 0)
		buffer->clock = parser->option_clock;
	if (!headers->extents.count ||
	    headers->extents.items[headers->extents.count - 1].buffer != headers->buffers.count ||
	    !sv_tracefs_expect(cursor, buffer->page_size >= SMALLEST_PAGE &&
					       buffer->page_size <= SV_TRACEDAT_PAGE_LIMIT))
		return;
	if (headers->buffers.count == SV_TRACEDAT_BUFFER_LIMIT)
		cursor->failed = !sv_fail(cursor->error, SV_ERROR_INPUT,
					  "it has more buffers than the limit of %d",
					  SV_TRACEDAT_BUFFER_LIMIT);
	else
		sv_tracefs_check_memory(cursor, SV_APPEND(headers->buffers, *buffer));
}

/* Finds the clock in a list such as "local global [mono] boot", if it marks one. */
static void find_clock(const char *list, struct sv_tracefs_string *clock)
{
	sscanf(list + strcspn(list, "["), "[%255[^]]", clock->text);
}

/* Version 6 has a mark, the extent of every processor, and perhaps a list of clocks. */
static void take_buffer_6(struct parser *parser, struct sv_tracefs_cursor *cursor, const char *mark,
			  struct sv_tracefs_string name)
{
	struct sv_tracedat_buffer buffer = { name, parser->option_clock, parser->page_size, false };

	cursor->part = "list of processors";
	if (strcmp(mark, "latency  ") == 0) {
		parser->headers->has_text = true;
		return;
	}
	sv_tracefs_expect(cursor, strcmp(mark, "flyrecord") == 0);
	for (uint32_t cpu = 0; cpu < parser->headers->cpu_count && !cursor->failed; cpu++)
		take_extent(parser, cursor, cpu);

	/* Some early files have this list corrupted, which trace-cmd too passes over. */
	const uint64_t length =
		parser->names_clocks ? sv_tracefs_take_number(cursor, sizeof(uint64_t)) : 0;

	if (length <= LONGEST_CLOCK_LIST) {
		struct sv_tracefs_cursor list = sv_tracefs_take_part(cursor, (int64_t)length);

		find_clock(take_text(&list).text, &buffer.clock);
		cursor->failed = list.failed;
	}
	add_buffer(parser, cursor, &buffer);
}

static void take_buffer_7(struct parser *parser, struct sv_tracefs_cursor *option)
{
	struct sv_tracefs_cursor section =
		cursor_at(parser, sv_tracefs_take_offset(option), "events");
	struct sv_tracedat_buffer buffer;
	int64_t size;

	buffer.name = sv_tracefs_take_string(option);
	buffer.clock = sv_tracefs_take_string(option);
	buffer.page_size = sv_tracefs_take_u32(option);
	for (uint32_t count = sv_tracefs_take_u32(option); count && !option->failed; count--)
		take_extent(parser, option, sv_tracefs_take_u32(option));
	if (option->failed)
		return;
	buffer.compressed =
		sv_tracedat_take_section_header(parser->file, &section, SV_TRACEDAT_BUFFER, &size);
	option->failed = section.failed;
	add_buffer(parser, option, &buffer);
}

static int compare_extents(const void *left, const void *right)
{
	const struct sv_tracedat_extent *a = left, *b = right;

	return sv_compare(a->offset, b->offset);
}

/* Pages that two extents shared would be read twice. */
static bool check_extents(const struct parser *parser)
{
	struct sv_tracedat_headers *headers = parser->headers;

	SV_SORT(headers->extents, compare_extents);
	for (size_t i = 1; i < headers->extents.count; i++) {
		const struct sv_tracedat_extent *before = &headers->extents.items[i - 1];
		struct sv_tracefs_cursor cursor =
			cursor_at(parser, before[1].offset, "list of processors");

		if (!sv_tracefs_expect(&cursor, before->offset + before->size <= cursor.at))
			return false;
	}
	return true;
}

/* With too large a size, all but the first of several pages would be passed over unnoticed. */
static bool check_page_size(const struct parser *parser)
{
	const struct sv_tracedat_headers *headers = parser->headers;
	const struct sv_tracedat_buffer *first = headers->buffers.items;
	struct sv_tracefs_cursor cursor = cursor_at(parser, 0, "page size");

	return sv_tracefs_expect(&cursor,
				 !first || *first->name.text ||
					 first->page_size <= headers->kernel.layout.page_size);
}

/* ---- Options ---- */

static void take_cpu_count(struct parser *parser, struct sv_tracefs_cursor *cursor)
{
	parser->headers->cpu_count = sv_tracefs_take_u32(cursor);
	sv_tracefs_expect(cursor, parser->headers->cpu_count <= SV_PROCESSOR_LIMIT);
}

/* The text of per_cpu/cpuN/stats, or a recorder's facts. */
static void take_cpu_stats(struct sv_tracedat_headers *headers, struct sv_tracefs_cursor *option)
{
	static const char key[] = "\ndropped events: ";
	const int64_t start = option->at;
	const struct sv_tracefs_string stats = take_text(option);
	const char *const line = strstr(stats.text, key);

	if (strncmp(stats.text, SV_TRACEDAT_FACTS, strlen(SV_TRACEDAT_FACTS)) == 0) {
		option->at = start + (int64_t)strlen(SV_TRACEDAT_FACTS);
		while (option->at < option->end && !option->failed) {
			const struct sv_substring part =
				sv_tracefs_take_bytes(option, sv_min(option->end - option->at,
								     SV_TRACEFS_BLOCK_LIMIT / 2));

			sv_text_add_bytes(&headers->facts, part.at, part.length);
			sv_tracefs_check_memory(option, !headers->facts.failed);
		}
	} else if (line)
		headers->dropped_events += sv_clamp(strtoll(line + strlen(key), NULL, 10), 0,
						    INT64_MAX - headers->dropped_events);
}

static void take_option(struct parser *parser, struct sv_tracefs_cursor *options, unsigned id)
{
	struct sv_tracefs_cursor option =
		sv_tracefs_take_part(options, sv_tracefs_take_u32(options));

	if (option.failed)
		return;
	if (id == SV_TRACEDAT_BUFFER && parser->version == 6) {
		if (sv_tracefs_expect(&option, parser->named_buffers.count < SV_PROCESSOR_LIMIT))
			sv_tracefs_check_memory(&option, SV_APPEND(parser->named_buffers, option));
	} else if (id == SV_TRACEDAT_BUFFER) {
		take_buffer_7(parser, &option);
	} else if (id == SV_TRACEDAT_BUFFER_TEXT) {
		parser->headers->has_text = true;
	} else if (id == SV_TRACEDAT_TRACECLOCK) {
		parser->names_clocks = true;
		find_clock(take_text(&option).text, &parser->option_clock);
	} else if (id == SV_TRACEDAT_CPUCOUNT) {
		take_cpu_count(parser, &option);
	} else if (id == SV_TRACEDAT_CPUSTAT) {
		take_cpu_stats(parser->headers, &option);
	} else if (id >= SV_TRACEDAT_HEADER_INFO && id <= SV_TRACEDAT_CMDLINES) {
		parser->sections[id] = sv_tracefs_take_offset(&option);
	} else {
		sv_tracedat_clock_take_option(&parser->headers->clock, id, &option);
	}
	options->failed = option.failed;
}

/* Takes them up to the id of the last. */
static void take_options(struct parser *parser, struct sv_tracefs_cursor *options)
{
	for (unsigned id; (id = (unsigned)sv_tracefs_take_number(options, sizeof(uint16_t)));)
		take_option(parser, options, id);
}

/* ---- The two versions ---- */

static bool read_version_6(struct parser *parser, struct sv_tracefs_cursor *cursor)
{
	for (enum sv_tracing_part part = 0; part < SV_TRACING_PARTS; part++)
		sv_tracing_data_take(&parser->headers->kernel, part, cursor);
	cursor->part = "options";
	take_cpu_count(parser, cursor);

	struct sv_tracefs_string mark = sv_tracefs_take_string(cursor);

	if (strcmp(mark.text, "options  ") == 0) {
		take_options(parser, cursor);
		mark = sv_tracefs_take_string(cursor);
	}
	take_buffer_6(parser, cursor, mark.text, (struct sv_tracefs_string){ "" });
	for (size_t i = 0; i < parser->named_buffers.count && !cursor->failed; i++) {
		struct sv_tracefs_cursor *option = &parser->named_buffers.items[i];
		const int64_t offset = sv_tracefs_take_offset(option);
		const struct sv_tracefs_string name = sv_tracefs_take_string(option);

		/* The lists lie in the order of their options, so no byte is read twice. */
		if (!sv_tracefs_expect(option, offset >= cursor->at))
			return false;
		*cursor = cursor_at(parser, offset, "named buffers");
		take_buffer_6(parser, cursor, sv_tracefs_take_string(cursor).text, name);
	}
	return !cursor->failed;
}

static bool take_compression(struct sv_tracedat_file *file, struct sv_tracefs_cursor *cursor)
{
	static const char *const names[] = { [SV_TRACEDAT_NONE] = "none",
					     [SV_TRACEDAT_ZLIB] = "zlib",
					     [SV_TRACEDAT_ZSTD] = "zstd" };
	const struct sv_tracefs_string name = sv_tracefs_take_string(cursor);

	sv_tracefs_take_string(cursor); /* its version */
	if (cursor->failed)
		return false;
	for (size_t i = 0; i < SV_COUNT(names); i++) {
		file->compression = (enum sv_tracedat_compression)i;
		if (strcmp(name.text, names[i]) == 0)
			return true;
	}
	return sv_fail(cursor->error, SV_ERROR_INPUT,
		       "the trace.dat is compressed with '%s', and only zlib and zstd can be read; "
		       "use: trace-cmd convert --compression none",
		       name.text);
}

/* Each section of options ends with the offset of the next. A buffer's follows its pages. */
static bool read_option_sections(struct parser *parser, struct sv_tracefs_cursor *cursor)
{
	struct sv_tracedat_headers *headers = parser->headers;

	for (int64_t offset = sv_tracefs_take_offset(cursor); offset && !cursor->failed;) {
		cursor->part = headers->cpu_count ? "list of processors" : "options";
		if (!sv_tracefs_expect(cursor, offset >= cursor->at))
			break;
		cursor->at = offset;

		struct sv_tracefs_cursor options = sv_tracedat_take_section(
			parser->file, cursor, SV_TRACEDAT_OPTIONS, &parser->block);

		if (options.failed && headers->buffers.count &&
		    cursor->error->code == SV_ERROR_INPUT) {
			headers->lacks_options = true;
			headers->damage = *cursor->error;
			return true;
		}
		take_options(parser, &options);
		sv_tracefs_take_u32(&options);
		offset = sv_tracefs_take_offset(&options);
		cursor->failed = options.failed;
	}
	return !cursor->failed;
}

static bool read_section(struct parser *parser, enum sv_tracing_part part)
{
	struct sv_tracing_data *kernel = &parser->headers->kernel;
	struct sv_tracefs_cursor cursor =
		cursor_at(parser, parser->sections[section_ids[part]], sv_tracing_part_name(part));

	/* Decompressing the symbols takes longer than reading a small trace. */
	if (part == SV_TRACING_PRINTK_FORMATS ||
	    (part == SV_TRACING_KALLSYMS && !kernel->tracepoints.names_functions))
		return true;
	if (!cursor.at)
		return sv_tracefs_expect(&cursor, part != SV_TRACING_PAGE_LAYOUT);

	struct sv_tracefs_cursor content =
		sv_tracedat_take_section(parser->file, &cursor, section_ids[part], &parser->block);

	sv_tracing_data_take(kernel, part, &content);
	return !content.failed;
}

static bool read_version_7(struct parser *parser, struct sv_tracefs_cursor *cursor)
{
	if (!take_compression(parser->file, cursor) || !read_option_sections(parser, cursor))
		return false;
	for (enum sv_tracing_part part = 0; part < SV_TRACING_PARTS; part++)
		if (!read_section(parser, part))
			return false;
	return true;
}

static bool read_either_version(struct parser *parser)
{
	struct sv_tracefs_cursor cursor =
		cursor_at(parser, strlen(SV_TRACING_MAGIC), "first header");
	const struct sv_tracefs_string version = sv_tracefs_take_string(&cursor);
	const uint64_t big_endian = sv_tracefs_take_number(&cursor, 1);

	cursor.file->big_endian = big_endian;
	sv_tracefs_take_number(&cursor, 1); /* the size of a long in user space */
	parser->page_size = sv_tracefs_take_u32(&cursor);
	if (cursor.failed)
		return false;
	if (strcmp(version.text, "6") != 0 && strcmp(version.text, "7") != 0)
		return sv_fail(
			cursor.error, SV_ERROR_INPUT,
			"a trace.dat of version '%s', and only 6 and 7 can be read; convert it "
			"with: trace-cmd report -t -l",
			version.text);
	parser->version = *version.text - '0';
	return sv_tracefs_expect(&cursor, big_endian <= 1) &&
	       (parser->version == 6 ? read_version_6 : read_version_7)(parser, &cursor);
}

bool sv_tracedat_read_headers(struct sv_tracedat_headers *headers, struct sv_tracedat_file *file,
			      struct sv_error *error)
{
	struct parser parser = {
		headers, file, { &file->raw, error, .end = INT64_MAX }, .option_clock = { "local" }
	};
	const bool ok =
		read_either_version(&parser) && check_extents(&parser) && check_page_size(&parser);

	free(parser.named_buffers.items);
	sv_tracedat_block_free(file, &parser.block);
	return ok;
}

void sv_tracedat_headers_free(struct sv_tracedat_headers *headers)
{
	sv_tracepoints_free(&headers->kernel.tracepoints);
	sv_tracedat_clock_free(&headers->clock);
	sv_text_free(&headers->facts);
	free(headers->buffers.items);
	free(headers->extents.items);
}
