#include "formats/tracefs/tracing_data.h"

static void expect_string(struct sv_tracefs_cursor *cursor, const char *expected)
{
	sv_tracefs_expect(cursor, strcmp(sv_tracefs_take_string(cursor).text, expected) == 0);
}

static void take_header_info(struct sv_tracing_data *data, struct sv_tracefs_cursor *cursor)
{
	struct sv_tracefs_format format;

	expect_string(cursor, "header_page");

	const struct sv_substring text =
		sv_tracefs_take_bytes(cursor, sv_tracefs_take_offset(cursor));

	if (cursor->failed)
		return;
	sv_tracefs_check_memory(cursor, sv_tracefs_format_parse(&format, text.at, text.length));
	sv_tracefs_expect(cursor,
			  sv_ring_layout_of(&data->layout, &format, cursor->file->big_endian));
	sv_tracefs_format_free(&format);
	expect_string(cursor, "header_event");
	sv_tracefs_take_part(cursor, sv_tracefs_take_offset(cursor));
}

static void take_formats(struct sv_tracing_data *data, struct sv_tracefs_cursor *cursor)
{
	for (uint32_t count = sv_tracefs_take_u32(cursor); count && !cursor->failed; count--) {
		const struct sv_substring text =
			sv_tracefs_take_bytes(cursor, sv_tracefs_take_offset(cursor));

		data->format_bytes += (int64_t)text.length;
		if (data->format_bytes > SV_TRACEFS_BLOCK_LIMIT)
			cursor->failed =
				!sv_fail(cursor->error, SV_ERROR_INPUT,
					 "its event formats take more than the limit of %d MiB",
					 SV_TRACEFS_BLOCK_LIMIT >> 20);
		else if (!cursor->failed)
			cursor->failed = !sv_tracepoints_add(&data->tracepoints, text.at,
							     text.length, cursor->error);
	}
}

static void take_systems(struct sv_tracing_data *data, struct sv_tracefs_cursor *cursor)
{
	for (uint32_t count = sv_tracefs_take_u32(cursor); count && !cursor->failed; count--) {
		sv_tracefs_take_string(cursor);
		take_formats(data, cursor);
	}
}

static void take_kallsyms(struct sv_tracing_data *data, struct sv_tracefs_cursor *cursor)
{
	struct sv_tracepoints *tracepoints = &data->tracepoints;
	const uint32_t length = sv_tracefs_take_u32(cursor);

	if (!tracepoints->names_functions) {
		sv_tracefs_take_part(cursor, length);
		return;
	}

	const struct sv_substring text = sv_tracefs_take_bytes(cursor, length);

	sv_tracefs_check_memory(
		cursor, sv_tracefs_add_kallsyms(&tracepoints->functions, text.at, text.length));
}

static void skip_printk_formats(struct sv_tracing_data *data, struct sv_tracefs_cursor *cursor)
{
	(void)data;
	sv_tracefs_take_part(cursor, sv_tracefs_take_u32(cursor));
}

static void take_cmdlines(struct sv_tracing_data *data, struct sv_tracefs_cursor *cursor)
{
	const struct sv_substring text =
		sv_tracefs_take_bytes(cursor, sv_tracefs_take_offset(cursor));

	sv_tracefs_check_memory(
		cursor, sv_tracefs_add_cmdlines(&data->tracepoints.comms, text.at, text.length));
}

static const struct {
	const char *name;
	void (*take)(struct sv_tracing_data *data, struct sv_tracefs_cursor *cursor);
} parts[SV_TRACING_PARTS] = {
	[SV_TRACING_PAGE_LAYOUT] = { "page layout", take_header_info },
	[SV_TRACING_FTRACE_FORMATS] = { "event formats", take_formats },
	[SV_TRACING_EVENT_FORMATS] = { "event formats", take_systems },
	[SV_TRACING_KALLSYMS] = { "kernel symbols", take_kallsyms },
	[SV_TRACING_PRINTK_FORMATS] = { "printk formats", skip_printk_formats },
	[SV_TRACING_CMDLINES] = { "thread names", take_cmdlines },
};

const char *sv_tracing_part_name(enum sv_tracing_part part)
{
	return parts[part].name;
}

void sv_tracing_data_take(struct sv_tracing_data *data, enum sv_tracing_part part,
			  struct sv_tracefs_cursor *cursor)
{
	cursor->part = parts[part].name;
	parts[part].take(data, cursor);
}
