/* A filter is terms with spaces between: task:SEL, cpu:LIST, type:GLOB, or part of a name.
 * Terms of one kind add up, and each kind narrows the others. */
#ifndef SV_UI_FILTER_H
#define SV_UI_FILTER_H

#include "analysis/run.h"

/* What a view's filter selects. Only one of records takes type:GLOB, and only one of misses the
 * terms of miss_filter.h. */
enum sv_filter_kind {
	SV_FILTER_NONE,
	SV_FILTER_TASKS,
	SV_FILTER_MISSES,
	SV_FILTER_RECORDS,
};

/* The terms that the filter takes, for the user to read. */
const char *sv_filter_advice(enum sv_filter_kind kind);

/* With `strict`, a term that is malformed or matches nothing is an error. */
bool sv_filter_resolve(const struct sv_run *run, enum sv_filter_kind kind, const char *filter,
		       bool strict, struct sv_scope *matches, struct sv_error *error);

#endif
