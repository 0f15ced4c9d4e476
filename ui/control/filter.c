#include "ui/control/filter.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The glob for names that hold the text, in either case. */
static bool add_part_of_name(struct sv_strings *globs, const char *part, struct sv_error *error)
{
	struct sv_text glob = { 0 };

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

	const bool ok = glob.failed ? sv_fail_memory(error)
				    : sv_strings_add(globs, sv_text_string(&glob), error);

	sv_text_free(&glob);
	return ok;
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

static bool add_term(struct sv_selection *selection, const struct sv_run *run, bool of_records,
		     const char *term, bool strict, struct sv_error *error)
{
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
			       sv_prompt_advice(SV_PROMPT_FILTER, of_records));
	return add_part_of_name(&selection->tasks, term, error);
}

bool sv_filter_resolve(const struct sv_viewer *viewer, enum sv_view_id view, const char *filter,
		       bool strict, struct sv_scope *matches, struct sv_error *error)
{
	struct sv_selection selection = SV_SELECT_ALL;
	char *terms = strdup(filter), *rest = NULL;
	bool ok = terms || sv_fail_memory(error);

	for (const char *term = terms ? strtok_r(terms, " ", &rest) : NULL; term && ok;
	     term = strtok_r(NULL, " ", &rest))
		ok = add_term(&selection, viewer->run, view == SV_VIEW_EVENTS, term, strict, error);
	ok = ok && sv_scope_resolve(matches, &selection, &viewer->run->registry,
				    &viewer->run->track_store, strict, error);
	sv_selection_free(&selection);
	free(terms);
	return ok;
}
