/* The text of --pair, for the formats that take it. */
#ifndef SV_FORMATS_PAIRS_H
#define SV_FORMATS_PAIRS_H

#include "base/error.h"
#include "base/names.h"

enum {
	SV_PAIR_LIMIT = 1000,
	SV_SUGGESTIONS = 6,
};

struct sv_pair_words {
	const char *name, *begin, *end;
	const char *key; /* or NULL */
};

/* Takes NAME=BEGIN,END[,KEY], and keeps the words in that table. */
bool sv_parse_pair(const char *text, struct sv_names *words, struct sv_pair_words *pair,
		   struct sv_error *error);

/* The events that share the longest start with a name. Zero it, and set the name. */
struct sv_nearest_events {
	const char *name;
	size_t shared, count;
	const char *found[SV_SUGGESTIONS];
};

void sv_consider_event(struct sv_nearest_events *nearest, const char *event);
/* Says that the source lacks the event that the pair names, and suggests the nearest. */
bool sv_fail_unknown_event(const char *pair, const char *source,
			   const struct sv_nearest_events *nearest, struct sv_error *error);

#endif
