#include "formats/span_deadlines.h"

bool sv_find_task_params(const struct sv_read_settings *settings, int64_t id, const char *name,
			 int64_t period_ns, struct sv_task_params *params, struct sv_error *error)
{
	struct sv_registry alone = { 0 };

	*params = SV_NO_TASK_PARAMS;
	if (!settings->find_params)
		return true;

	bool ok = sv_registry_task(&alone, id, error) != SV_NONE &&
		  sv_registry_name_task(&alone, 0, name, error);

	if (ok) {
		alone.tasks.items[0].period_ns = period_ns;
		ok = settings->find_params(settings->params_context, &alone, params, error);
	}
	sv_registry_free(&alone);
	return ok;
}

/* Spans take deadlines as a task of their name would. */
bool sv_find_span_deadline(const struct sv_read_settings *settings, const char *name, bool *found,
			   struct sv_error *error)
{
	struct sv_task_params params;
	const bool ok = sv_find_task_params(settings, -1, name, SV_UNKNOWN, &params, error);

	*found |= params.deadline_ns != SV_UNKNOWN;
	return ok;
}
