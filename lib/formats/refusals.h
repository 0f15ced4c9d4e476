/* Files that we know of and do not read, and what the user can do about each. */
#ifndef SV_FORMATS_REFUSALS_H
#define SV_FORMATS_REFUSALS_H

#include "input/input.h"

enum sv_refused {
	SV_REFUSED_TRACE,
	SV_REFUSED_ARCHIVE,  /* it may hold a trace */
	SV_REFUSED_ENCODING, /* any text may have it */
};

struct sv_refusal {
	enum sv_refused what;
	const char *message; /* the cause and the remedy */
	/* A file is known by its first bytes, or else by the function. */
	const char *magic;
	bool (*matches)(const char *at, const char *end);
};

/* The refusal for an input that starts with these bytes, or NULL. It is asked before any format's
 * probe, since text readers would find records in an archive too, so it needs firm evidence. */
const struct sv_refusal *sv_refusal_for(const struct sv_window *head);
/* Whether that answer is not yet final, although the formats' probes may have enough. */
bool sv_refusal_needs_more(const struct sv_window *head);

#endif
