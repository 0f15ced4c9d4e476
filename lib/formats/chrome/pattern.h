/* trazer's language of event chains: groups of terms such as a+b-, with '*' between them. */
#ifndef SV_CHROME_PATTERN_H
#define SV_CHROME_PATTERN_H

#include "base/error.h"
#include "base/names.h"

enum {
	SV_PATTERN_GROUP_LIMIT = 256
};

enum sv_event_mark {
	SV_EVENT_BEGIN, /* + */
	SV_EVENT_END,   /* - */
	SV_EVENT_OTHER, /* ! */
	SV_EVENT_MARKS,
};

/* An event, as a pattern sees it. */
static inline uint32_t sv_symbol(uint32_t name, enum sv_event_mark mark)
{
	return name * SV_EVENT_MARKS + mark;
}

struct sv_pattern {
	struct sv_names names;
	SV_ARRAY(uint32_t) terms;    /* symbols, of those names */
	SV_ARRAY(size_t) group_ends; /* in `terms` */
};

/* Into a zeroed pattern, which is to be freed even on failure. */
bool sv_pattern_parse(struct sv_pattern *pattern, const char *text, struct sv_error *error);
void sv_pattern_free(struct sv_pattern *pattern);

/* Indices of events. */
struct sv_match_range {
	uint32_t first, last;
};

struct sv_matches {
	bool more_may_come; /* set it to get only the matches that no later event could change */
	SV_ARRAY(struct sv_match_range) list;
	uint32_t decided; /* the events before this one begin no other match */
};

/* Adds the matches among events whose symbols are of `names`. It takes two passes over them for
 * each group, whatever they hold. False when memory runs out. */
bool sv_pattern_match(const struct sv_pattern *pattern, bool skip_any, const struct sv_names *names,
		      const uint32_t *symbols, size_t count, struct sv_matches *matches);

#endif
