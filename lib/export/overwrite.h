/* Which files a report or an export may replace. A refusal is an SV_ERROR_ARGUMENT. */
#ifndef SV_EXPORT_OVERWRITE_H
#define SV_EXPORT_OVERWRITE_H

#include "load/reader.h"

enum sv_overwriter {
	SV_WRITING_REPORT,        /* replaces no trace */
	SV_WRITING_EXPORT,        /* replaces a trace that an export wrote */
	SV_WRITING_FORCED_EXPORT, /* replaces any trace */
};

/* Goes by what is at the path now. Nothing replaces a scenario or a platform. */
bool sv_may_overwrite(const char *path, enum sv_overwriter writer, struct sv_error *error);

/* These fail if the path is an input under any name, whatever it holds. */

/* The input may be NULL. */
bool sv_spares_file(const char *path, const char *input, struct sv_error *error);
/* The files of a trace, and those that are read beside them unasked. */
bool sv_spares_trace(const char *path, const struct sv_strings *inputs, struct sv_error *error);
/* The files that the options name. */
bool sv_spares_options(const char *path, const struct sv_options *options, struct sv_error *error);

#endif
