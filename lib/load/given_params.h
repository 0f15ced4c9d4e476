/* Tells a reader the deadlines and periods that the user gave its tasks. A reader asks about one
 * task at a time, but a selector is a glob only if no task of the whole trace has it as a name. So
 * the answers assume the best fit seen so far, and the trace is read again if that was wrong. */
#ifndef SV_LOAD_GIVEN_PARAMS_H
#define SV_LOAD_GIVEN_PARAMS_H

#include "analysis/deadlines.h"
#include "analysis/selection.h"

struct sv_selector_use {
	enum sv_fit needed;         /* a task that fits worse is not selected */
	bool is_final;              /* `needed` comes from the whole trace */
	unsigned applied, withheld; /* a bit for each fit that was so answered */
};

/* Zero it and set the timing. */
struct sv_given_params {
	const struct sv_timing *timing;
	struct sv_names selectors;
	SV_ARRAY(struct sv_selector_use) uses; /* by selector */
};

/* For `find_params` in struct sv_read_settings. The context is a struct sv_given_params. */
bool sv_find_given_params(const void *context, struct sv_registry *registry,
			  struct sv_task_params *params, struct sv_error *error);
/* Call it with the registry of the whole trace. */
void sv_given_params_finish(struct sv_given_params *given, const struct sv_registry *registry);
/* Whether an answer has proved wrong. If so, all are forgotten, for a new pass over the trace. */
bool sv_given_params_retract(struct sv_given_params *given);
void sv_given_params_free(struct sv_given_params *given);

#endif
