/* The timing that the user gives, for a reader whose jobs or warnings depend on it. */
#ifndef SV_FORMATS_SPAN_DEADLINES_H
#define SV_FORMATS_SPAN_DEADLINES_H

#include "formats/format.h"

/* Of a task with that id, name and recorded period, which may be SV_UNKNOWN. */
bool sv_find_task_params(const struct sv_read_settings *settings, int64_t id, const char *name,
			 int64_t period_ns, struct sv_task_params *params, struct sv_error *error);
/* Sets *found if the user gives spans of that name a deadline, and leaves it alone if not. */
bool sv_find_span_deadline(const struct sv_read_settings *settings, const char *name, bool *found,
			   struct sv_error *error);

#endif
