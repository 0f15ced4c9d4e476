/* A filter is terms with spaces between: task:SEL, cpu:LIST, type:GLOB, or part of a name.
 * Terms of one kind add up, and each kind narrows the others. */
#ifndef SV_UI_FILTER_H
#define SV_UI_FILTER_H

#include "ui/viewer.h"

/* With `strict`, a term that is malformed or matches nothing is an error. */
bool sv_filter_resolve(const struct sv_viewer *viewer, enum sv_view_id view, const char *filter,
		       bool strict, struct sv_scope *matches, struct sv_error *error);

#endif
