/* For a reader that has had to leave spans out, and must say whether that can hide a miss. */
#ifndef SV_FORMATS_SPAN_DEADLINES_H
#define SV_FORMATS_SPAN_DEADLINES_H

#include "formats/format.h"

/* Sets *found if the user gives spans of that name a deadline, and leaves it alone if not. */
bool sv_find_span_deadline(const struct sv_read_settings *settings, const char *name, bool *found,
			   struct sv_error *error);

#endif
