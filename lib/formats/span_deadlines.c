#include "formats/span_deadlines.h"

/* Spans take deadlines as a task of their name would. */
bool sv_find_span_deadline(const struct sv_read_settings *settings, const char *name, bool *found,
			   struct sv_error *error)
{
	struct sv_roster roster = { 0 };
	struct sv_terms terms = SV_NO_TERMS;
	const bool sound = !settings->find_terms ||
			   (sv_roster_task(&roster, -1, error) != SV_NONE &&
			    sv_roster_name_task(&roster, 0, name, error) &&
			    settings->find_terms(settings->terms_context, &roster, &terms, error));

	sv_roster_free(&roster);
	*found |= terms.deadline_ns != SV_UNKNOWN;
	return sound;
}
