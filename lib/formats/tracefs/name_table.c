#include "formats/tracefs/name_table.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* The first name of a number holds. Number 0 is the idle task, or an address that the kernel hid.
 */
static bool add(struct sv_tracefs_name_table *table, uint64_t number, const char *name,
		const char *end)
{
	const size_t start = table->names.count, length = (size_t)sv_min(end - name, UCHAR_MAX);

	if (!number || table->starts.count == SV_TRACEFS_NAME_LIMIT ||
	    sv_idmap_find(&table->starts, (int64_t)number) != SV_NONE)
		return true;
	if (!SV_RESERVE(table->names, start + 1 + length))
		return false;
	table->names.items[start] = (char)length;
	memcpy(table->names.items + start + 1, name, length);
	table->names.count += 1 + length;
	return sv_idmap_put(&table->starts, (int64_t)number, (uint32_t)start);
}

/* Takes the digits at the start of a line, and the space after them. NULL if there is none. */
static const char *take_number(const char *at, const char *end, unsigned base, uint64_t *number)
{
	for (*number = 0; at < end && *at != ' '; at++) {
		const unsigned digit = (unsigned)(*at >= 'a' ? *at - 'a' + 10 : *at - '0');

		if (digit >= base)
			return NULL;
		*number = *number * base + digit;
	}
	return at < end ? at + 1 : NULL;
}

/* "PID COMM" */
static bool add_cmdline(struct sv_tracefs_name_table *table, const char *line, const char *end)
{
	uint64_t pid;
	const char *const comm = take_number(line, end, 10, &pid);

	return !comm || add(table, pid, comm, comm + strnlen(comm, (size_t)(end - comm)));
}

/* "ADDRESS TYPE NAME", and for a module's symbol a tab and "[MODULE]". */
static bool add_symbol(struct sv_tracefs_name_table *table, const char *line, const char *end)
{
	uint64_t address;
	const char *const type = take_number(line, end, 16, &address);

	if (!type || end - type < 3 || !*type || !strchr("tTwW", *type))
		return true;

	const char *const name = type + 2, *const tab = memchr(name, '\t', (size_t)(end - name));

	return add(table, address, name, tab ? tab : end);
}

static bool add_lines(struct sv_tracefs_name_table *table, const char *text, size_t length,
		      typeof(add_symbol) *add_line)
{
	for (size_t start = 0; start < length;) {
		const char *const newline = memchr(text + start, '\n', length - start);
		const char *const end = newline ? newline : text + length;

		if (!add_line(table, text + start, end))
			return false;
		start = (size_t)(end - text) + 1;
	}
	return true;
}

bool sv_tracefs_add_cmdlines(struct sv_tracefs_name_table *table, const char *text, size_t length)
{
	return add_lines(table, text, length, add_cmdline);
}

bool sv_tracefs_add_kallsyms(struct sv_tracefs_name_table *table, const char *text, size_t length)
{
	return add_lines(table, text, length, add_symbol);
}

void sv_tracefs_name_table_free(struct sv_tracefs_name_table *table)
{
	free(table->names.items);
	sv_idmap_free(&table->starts);
}
