#include "formats/tracefs/stack.h"

#include "linux/brief.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
	LONGEST_FUNCTION = 32768 /* in bytes */
};

/* The table has only where each function starts, so that is sought backwards. */
void sv_tracefs_add_frame(struct sv_record_brief *brief, uint64_t address,
			  const struct sv_tracefs_name_table *functions)
{
	char frame[300];

	snprintf(frame, sizeof(frame), "0x%" PRIx64, address);
	for (uint64_t offset = 0; functions && offset < LONGEST_FUNCTION && offset < address;
	     offset++) {
		const struct sv_substring name =
			sv_tracefs_name_of(functions, (int64_t)(address - offset));

		if (name.length) {
			snprintf(frame, sizeof(frame), "%.*s+0x%" PRIx64, (int)name.length, name.at,
				 offset);
			break;
		}
	}
	sv_linux_add_frame(brief, (struct sv_substring){ frame, strlen(frame) });
}

void sv_tracefs_add_frames(struct sv_record_brief *brief, const struct sv_tracefs_format *format,
			   const struct sv_tracefs_record *raw, uint32_t long_size,
			   const struct sv_tracefs_name_table *functions)
{
	const struct sv_tracefs_field *callers = sv_tracefs_field_named(format, "caller"),
				      *size = sv_tracefs_field_named(format, "size");
	const struct sv_substring stated =
		size ? sv_tracefs_field_bytes(size, raw) : (struct sv_substring){ 0 };
	const uint64_t end_mark = long_size == sizeof(uint32_t) ? UINT32_MAX : UINT64_MAX;

	if (!callers || callers->offset > raw->size)
		return;

	/* The array is declared with 8 callers, but runs to the end of the record. */
	int64_t count = sv_min(SV_LINUX_MOST_FRAMES, (raw->size - callers->offset) / long_size);

	if (stated.length == sizeof(uint32_t))
		count = sv_min(count, sv_load_signed(stated.at, sizeof(uint32_t), raw->big_endian));
	for (int64_t i = 0; i < count; i++) {
		const uint64_t address = sv_load_unsigned(
			raw->bytes + callers->offset + i * long_size, long_size, raw->big_endian);

		if (!address || address == end_mark)
			return;
		sv_tracefs_add_frame(brief, address, functions);
	}
}
