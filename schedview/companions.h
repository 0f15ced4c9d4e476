/* A --scenario or --platform whose name has {dir} or {stem}, and so differs from trace to trace. */
#ifndef SCHEDVIEW_COMPANIONS_H
#define SCHEDVIEW_COMPANIONS_H

#include "load/options.h"

/* Each is NULL where the options already have the one file, or none. */
struct companions {
	const char *scenario, *platform;
};

/* Notes the option's text if it is such a name, and returns whether it is. */
bool companions_take(struct companions *companions, enum sv_option option, const char *text);
/* Loads the trace's files into options that are a plain copy of others, or those themselves. */
bool companions_load(const struct companions *companions, const char *trace,
		     struct sv_options *options, struct sv_error *error);
/* Frees from a copy of the options only what was so loaded. */
void companions_unload(const struct companions *companions, struct sv_options *options);

#endif
