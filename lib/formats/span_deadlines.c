#include "formats/span_deadlines.h"

/* Spans take deadlines as a task of their name would. */
bool sv_find_span_deadline(const struct sv_read_settings *settings, const char *name, bool *found,
			   struct sv_error *error)
{
	struct sv_registry registry = { 0 };
	struct sv_task_params params = SV_NO_TASK_PARAMS;
	const bool ok =
		!settings->find_params ||
		(sv_registry_task(&registry, -1, error) != SV_NONE &&
		 sv_registry_name_task(&registry, 0, name, error) &&
		 settings->find_params(settings->params_context, &registry, &params, error));

	sv_registry_free(&registry);
	*found |= params.deadline_ns != SV_UNKNOWN;
	return ok;
}
