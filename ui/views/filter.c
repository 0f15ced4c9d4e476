#include "ui/views/filter.h"

#include "ui/memory.h"
#include "ui/views/miss_filter.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const char *sv_filter_advice(enum sv_filter_kind kind)
{
	if (kind == SV_FILTER_MISSES)
		return "part of a name, cause:overrun, slack<-1ms, response>5ms, released>1s, job=3";
	return kind == SV_FILTER_RECORDS ? "part of a type or name, type:GLOB, task:SEL, cpu:0,2-3"
					 : "part of a task's name, task:SEL, cpu:0,2-3";
}

/* Adds the glob for names that hold the text, in either case. */
static bool add_part_of_name(struct sv_strings *globs, const char *part, struct sv_error *error)
{
	SV_LOCAL_TEXT(glob);

	sv_text_add(&glob, "*");
	for (; *part; part++) {
		const int byte = (unsigned char)*part;

		if (byte < 0x80 && isalpha(byte))
			sv_text_format(&glob, "[%c%c]", tolower(byte), toupper(byte));
		else
			sv_text_format(&glob, "%s%c", byte == '[' || byte == '\\' ? "\\" : "",
				       byte);
	}
	sv_text_add(&glob, "*");
	return sv_strings_add(globs, sv_string(&glob), error);
}

static bool is_part_of(const struct sv_names *names, const char *part)
{
	for (uint32_t i = 0; i < names->list.count; i++)
		if (strcasestr(sv_names_text(names, i), part))
			return true;
	return false;
}

static bool is_part_of_task(const struct sv_run *run, const char *part)
{
	const struct sv_registry *registry = &run->registry;

	for (size_t i = 0; i < run->track_store.tracks.count; i++)
		if (strcasestr(sv_heading_label(&run->track_store.tracks.items[i].heading), part))
			return true;
	for (size_t i = 0; i < registry->tasks.count; i++)
		if (strcasestr(registry->tasks.items[i].name, part))
			return true;
	return is_part_of(&run->track_store.names, part);
}

static bool add_term(struct sv_selection *selection, const struct sv_run *run,
		     enum sv_filter_kind kind, const char *term, bool strict,
		     struct sv_error *error)
{
	const bool of_records = kind == SV_FILTER_RECORDS;

	if (kind == SV_FILTER_MISSES && sv_is_miss_term(term))
		return sv_parse_miss_filter(term, &(struct sv_miss_filter){ 0 }, error);
	if (strncmp(term, "task:", 5) == 0)
		return sv_strings_add(&selection->tasks, term + 5, error);
	if (strncmp(term, "cpu:", 4) == 0)
		return sv_selection_add_cpus(selection, term + 4, error);
	if (of_records && strncmp(term, "type:", 5) == 0)
		return sv_strings_add(&selection->events, term + 5, error);
	if (strpbrk(term, "*?"))
		return sv_strings_add(of_records ? &selection->events : &selection->tasks, term,
				      error);
	if (of_records && is_part_of(&run->registry.types, term))
		return add_part_of_name(&selection->events, term, error);
	if (strict && !is_part_of_task(run, term))
		return sv_fail(error, SV_ERROR_ARGUMENT, "no %s has '%s' in it; a filter takes %s",
			       of_records ? "type or task" : "task's name", term,
			       sv_filter_advice(kind));
	return add_part_of_name(&selection->tasks, term, error);
}

bool sv_filter_resolve(const struct sv_run *run, enum sv_filter_kind kind, const char *filter,
		       bool strict, struct sv_scope *matches, struct sv_error *error)
{
	struct sv_selection selection = SV_SELECT_ALL;
	char *terms = strdup(filter), *rest = NULL;
	bool ok = true;

	sv_must(terms);
	for (const char *term = strtok_r(terms, " ", &rest); term && ok;
	     term = strtok_r(NULL, " ", &rest))
		ok = add_term(&selection, run, kind, term, strict, error);
	ok = ok && sv_scope_resolve(matches, &selection, &run->registry, &run->track_store, strict,
				    error);
	sv_selection_free(&selection);
	free(terms);
	return ok;
}
