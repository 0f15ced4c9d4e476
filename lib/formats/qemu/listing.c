#include "formats/qemu/listing.h"

#include "formats/qemu/tracks.h"

#include <stdlib.h>

enum {
	BLOCK = 64 << 10,
	/* A byte of the payload takes four characters at most. */
	LONGEST_LINE = (SV_QEMU_MOST_ARGUMENTS + 1) * (SV_QEMU_LONGEST_NAME + 64) +
		       4 * SV_QEMU_LONGEST_PAYLOAD,
};

struct lines {
	char *bytes; /* with room for a line after a block */
	size_t count;
	int64_t previous_ns;
};

static char *put_decimal(char *to, uint64_t value)
{
	char *end = to + 1;

	for (uint64_t rest = value; rest >= 10; rest /= 10)
		end++;
	for (char *at = end; at > to; value /= 10)
		*--at = (char)('0' + value % 10);
	return end;
}

static char *put_hex(char *to, uint64_t value)
{
	*to++ = '0';
	*to++ = 'x';
	for (int shift = (63 - __builtin_clzll(value | 1)) & ~3; shift >= 0; shift -= 4)
		*to++ = "0123456789abcdef"[value >> shift & 15];
	return to;
}

static char *put_microseconds(char *to, int64_t time_ns)
{
	const uint64_t size = (uint64_t)(time_ns < 0 ? -time_ns : time_ns);

	if (time_ns < 0)
		*to++ = '-';
	to = put_decimal(to, size / 1000);
	*to++ = '.';
	*to++ = (char)('0' + size / 100 % 10);
	*to++ = (char)('0' + size / 10 % 10);
	*to++ = (char)('0' + size % 10);
	return to;
}

/* As Python writes a bytes object. */
static char *put_literal(char *to, const char *bytes, size_t length)
{
	const char quote = memchr(bytes, '\'', length) && !memchr(bytes, '"', length) ? '"' : '\'';

	*to++ = 'b';
	*to++ = quote;
	for (const char *at = bytes; at < bytes + length; at++) {
		if (*at == quote || *at == '\\')
			*to++ = '\\';
		if (*at >= ' ' && *at <= '~')
			*to++ = *at;
		else if (*at == '\t' || *at == '\n' || *at == '\r')
			to = stpcpy(to, *at == '\t' ? "\\t" : *at == '\n' ? "\\n" : "\\r");
		else
			to = sv_qemu_put_hex_bytes(stpcpy(to, "\\x"), at, 1);
	}
	*to++ = quote;
	return to;
}

static char *put_arguments(char *to, const struct sv_qemu_event *event)
{
	if (!event->declaration)
		return event->size ? sv_qemu_put_hex_bytes(stpcpy(to, "payload="), event->payload,
							   event->size)
				   : to;
	for (size_t i = 0; i < event->declaration->arguments.count; i++) {
		const struct sv_qemu_value value = event->values[i];

		if (i)
			*to++ = ' ';
		to = stpcpy(to, event->declaration->arguments.items[i].name);
		*to++ = '=';
		to = value.string ? put_literal(to, value.string, value.number)
				  : put_hex(to, value.number);
	}
	return to;
}

static void add_line(struct lines *lines, const char *name, const struct sv_qemu_event *event)
{
	char *to = stpcpy(lines->bytes + lines->count, name);

	*to++ = ' ';
	to = put_microseconds(
		to, lines->previous_ns == SV_UNKNOWN ? 0 : event->time_ns - lines->previous_ns);
	to = put_decimal(stpcpy(to, " pid="), event->pid);
	*to++ = ' ';
	to = put_arguments(to, event);
	*to++ = '\n';
	lines->count = (size_t)(to - lines->bytes);
	lines->previous_ns = event->time_ns;
}

static void write_lines(struct lines *lines, FILE *out)
{
	fwrite(lines->bytes, 1, lines->count, out);
	lines->count = 0;
}

static bool is_wanted(const struct sv_listing_filter *filter, const char *name, int64_t time_ns)
{
	if (!sv_range_holds(filter->window, time_ns))
		return false;
	if (!filter->types)
		return true;

	const uint32_t type = sv_names_find(&filter->registry->types, name, strlen(name));

	return type != SV_NONE && filter->types[type];
}

static bool next_event(struct sv_qemu_log *log, struct sv_qemu_event *event, struct sv_error *error)
{
	enum sv_step step;

	do
		step = sv_qemu_log_next(log, event, error);
	while (step == SV_STEP_MORE && event->type == SV_NONE);
	if (step == SV_STEP_MORE)
		return true;
	if (step != SV_STEP_FAILED)
		sv_error_set(error, SV_ERROR_INPUT, SV_CHANGED);
	return false;
}

bool sv_qemu_write_listing(struct sv_qemu_log *log, const struct sv_read_settings *settings,
			   const struct sv_listing_filter *filter, FILE *out,
			   struct sv_error *error)
{
	const int64_t count = log->pass.events;
	struct lines lines = { sv_allocate(BLOCK + LONGEST_LINE, error), 0, SV_UNKNOWN };
	struct sv_qemu_event event;
	bool ok = true;

	if (!lines.bytes)
		return false;
	sv_input_rewind(log->input);
	sv_qemu_log_start(log);
	while (log->pass.events < count && (ok = next_event(log, &event, error))) {
		const char *const name = log->types.items[event.type].name;

		if (sv_qemu_selects(settings, sv_qemu_event_vcpu(&event)) &&
		    is_wanted(filter, name, event.time_ns - log->origin_ns))
			add_line(&lines, name, &event);
		if (lines.count < BLOCK)
			continue;
		write_lines(&lines, out);
		if (ferror(out))
			break;
	}
	write_lines(&lines, out);
	free(lines.bytes);
	return ok;
}
