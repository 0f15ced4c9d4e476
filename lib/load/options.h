/* Everything that a user says about how to read a trace and what to report of it. */
#ifndef SV_LOAD_OPTIONS_H
#define SV_LOAD_OPTIONS_H

#include "analysis/deadlines.h"
#include "analysis/selection.h"
#include "formats/format.h"

struct sv_options {
	const struct sv_format *format; /* NULL to detect it */
	struct sv_read_settings reading;
	struct sv_selection selection;
	struct sv_timing timing;
	struct sv_platform platform;
};

/* The defaults, for NULL. */
const struct sv_options *sv_options_or_defaults(const struct sv_options *options);

#endif
