#include "record/description.h"

#include "record/system_file.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

void sv_put_number(struct sv_text *bytes, uint64_t number, size_t size)
{
	sv_text_add_bytes(bytes,
			  (const char *)&number + (SV_IS_BIG_ENDIAN ? sizeof(number) - size : 0),
			  size);
}

void sv_put_string(struct sv_text *bytes, const char *string)
{
	sv_text_add_bytes(bytes, string, strlen(string) + 1);
}

void sv_put_sized(struct sv_text *bytes, const struct sv_text *text, size_t size)
{
	sv_put_number(bytes, text->bytes.count, size);
	sv_text_add_bytes(bytes, sv_text_string(text), text->bytes.count);
	bytes->failed |= text->failed;
}

bool sv_changes_facts(const char *event_name)
{
	static const char *const names[] = { "sys_exit_sched_setaffinity", "sys_exit_sched_setattr",
					     "sys_exit_sched_setscheduler", "cgroup_attach_task" };

	for (size_t i = 0; i < SV_COUNT(names); i++)
		if (strcmp(event_name, names[i]) == 0)
			return true;
	return false;
}

static bool fail_to_read(const char *tracefs, const char *file, struct sv_error *error)
{
	return sv_fail(error, SV_ERROR_SYSTEM, "%s/%s: cannot read: %s", tracefs, file,
		       strerror(errno));
}

/* A migration matters only where some processors are not recorded. */
static bool is_needed(const char *event_name)
{
	const enum sv_linux_event_kind kind = sv_linux_kind_of(event_name);

	return (kind != SV_LINUX_OTHER && kind != SV_LINUX_MIGRATION) ||
	       sv_changes_facts(event_name);
}

/* Adds the available events that fit the glob, or with NULL the usual ones, and counts them. */
static bool add_events(struct sv_strings *events, const struct sv_text *available, const char *glob,
		       size_t *count, struct sv_error *error)
{
	*count = 0;
	for (const char *line = sv_text_string(available); *line; line = sv_next_line(line)) {
		char event[256];

		snprintf(event, sizeof(event), "%.*s", (int)strcspn(line, "\n"), line);

		char *const colon = strchr(event, ':');

		if (!colon || (glob ? fnmatch(glob, strchr(glob, ':') ? event : colon + 1, 0) != 0
				    : !is_needed(colon + 1)))
			continue;
		*colon = '/';
		++*count;
		if (!sv_strings_add(events, event, error))
			return false;
	}
	return true;
}

static void drop_repeats(struct sv_strings *sorted)
{
	char **const items = sorted->list.items;
	size_t kept = 0;

	for (size_t i = 0; i < sorted->list.count; i++) {
		if (kept && strcmp(items[i], items[kept - 1]) == 0)
			free(items[i]);
		else
			items[kept++] = items[i];
	}
	sorted->list.count = kept;
}

static bool choose_events(struct sv_strings *events, const struct sv_text *available,
			  const struct sv_strings *globs, struct sv_error *error)
{
	size_t count;

	if (!sv_line_after(available, "sched:sched_switch\n") ||
	    !sv_line_after(available, "sched:sched_wakeup\n"))
		return sv_fail(
			error, SV_ERROR_SYSTEM,
			"this kernel lacks the scheduler's events, sched_switch and sched_wakeup; build it with CONFIG_FTRACE and CONFIG_ENABLE_DEFAULT_TRACERS");
	if (!add_events(events, available, NULL, &count, error))
		return false;
	for (size_t i = 0; i < globs->list.count; i++) {
		if (!add_events(events, available, globs->list.items[i], &count, error))
			return false;
		if (!count)
			return sv_fail(
				error, SV_ERROR_ARGUMENT,
				"this kernel has no event '%s': give a NAME or SYSTEM:NAME from tracefs's available_events, or a glob",
				globs->list.items[i]);
	}
	sv_strings_sort_from(events, 0);
	drop_repeats(events);
	return true;
}

static bool put_file(struct sv_text *bytes, const char *tracefs, const char *event,
		     const char *name, struct sv_error *error)
{
	struct sv_text text = { 0 };
	const bool ok = sv_read_system_file(&text, "%s/events/%s/%s", tracefs, event, name) ||
			sv_fail(error, SV_ERROR_SYSTEM, "%s/events/%s/%s: cannot read: %s", tracefs,
				event, name, strerror(errno));

	sv_put_sized(bytes, &text, sizeof(uint64_t));
	sv_text_free(&text);
	return ok;
}

/* The index after the last event of that one's system. */
static size_t end_of_system(const struct sv_strings *events, size_t first)
{
	char *const *const items = events->list.items;
	size_t end = first;

	while (end < events->list.count &&
	       strncmp(items[end], items[first], strcspn(items[first], "/") + 1) == 0)
		end++;
	return end;
}

static bool put_formats(struct sv_text *bytes, const char *tracefs, const struct sv_strings *events,
			struct sv_error *error)
{
	size_t systems = 0;
	bool ok;

	sv_put_string(bytes, "header_page");
	ok = put_file(bytes, tracefs, ".", "header_page", error);
	sv_put_string(bytes, "header_event");
	ok = ok && put_file(bytes, tracefs, ".", "header_event", error);
	/* Of ftrace's own events, only markers can come. */
	sv_put_number(bytes, 1, sizeof(uint32_t));
	ok = ok && put_file(bytes, tracefs, "ftrace/print", "format", error);
	for (size_t i = 0; i < events->list.count; i = end_of_system(events, i))
		systems++;
	sv_put_number(bytes, systems, sizeof(uint32_t));
	for (size_t i = 0, end = 0; ok && i < events->list.count; i++) {
		const char *const event = events->list.items[i];

		if (i == end) {
			end = end_of_system(events, i);
			sv_text_add_bytes(bytes, event, strcspn(event, "/"));
			sv_put_string(bytes, "");
			sv_put_number(bytes, end - i, sizeof(uint32_t));
		}
		ok = put_file(bytes, tracefs, event, "format", error);
	}
	return ok;
}

/* Only a timer's function tells a sleep's timer from others. Hidden addresses read as 0. */
static void put_functions(struct sv_description *description, const char *root)
{
	struct sv_text all = { 0 }, functions = { 0 };

	sv_read_system_file(&all, "%s/proc/kallsyms", root);
	for (const char *line = sv_text_string(&all), *next; *line; line = next) {
		const char *const type = strchrnul(line, ' ');

		next = sv_next_line(line);
		if (next - type > 3 && strchr("tTwW", type[1]) &&
		    line + strspn(line, "0") != type &&
		    strncmp(type + 3, "__pfx_", strlen("__pfx_")) != 0)
			sv_text_add_bytes(&functions, line, (size_t)(next - line));
	}
	description->has_symbols = functions.bytes.count > 0;
	sv_put_sized(&description->bytes, &functions, sizeof(uint32_t));
	sv_text_free(&all);
	sv_text_free(&functions);
}

static bool parse_formats(struct sv_description *description, struct sv_error *error)
{
	struct sv_tracefs_file file = { .kind = "description of the kernel's events",
					.big_endian = SV_IS_BIG_ENDIAN };
	struct sv_tracefs_cursor cursor = { &file, error,
					    .end = (int64_t)description->bytes.bytes.count,
					    .memory = description->bytes.bytes.items };

	for (enum sv_tracing_part part = 0; part < SV_TRACING_KALLSYMS; part++)
		sv_tracing_data_take(&description->kernel, part, &cursor);
	return !cursor.failed;
}

bool sv_describe_kernel(struct sv_description *description, const char *root, const char *tracefs,
			const struct sv_strings *globs, struct sv_error *error)
{
	struct sv_text available = { 0 };
	const bool ok = (sv_read_system_file(&available, "%s/available_events", tracefs) ||
			 errno == ENOENT || fail_to_read(tracefs, "available_events", error)) &&
			choose_events(&description->events, &available, globs, error) &&
			put_formats(&description->bytes, tracefs, &description->events, error);

	sv_text_free(&available);
	if (!ok)
		return false;
	put_functions(description, root);
	return description->bytes.failed ? sv_fail_memory(error)
					 : parse_formats(description, error);
}

void sv_description_free(struct sv_description *description)
{
	sv_strings_free(&description->events);
	sv_text_free(&description->bytes);
	sv_tracepoints_free(&description->kernel.tracepoints);
}
