/* The terms of a filter that only the Misses view takes: cause:TEXT, and comparisons such as
 * slack<-1ms. Causes add up, and each comparison narrows. */
#ifndef SV_UI_MISS_FILTER_H
#define SV_UI_MISS_FILTER_H

#include "analysis/causes/shares.h"
#include "base/array.h"
#include "base/error.h"

enum sv_miss_column {
	SV_MISS_TASK,
	SV_MISS_JOB,
	SV_MISS_RELEASE,
	SV_MISS_RESPONSE,
	SV_MISS_SLACK,
	SV_MISS_CAUSE,
	SV_MISS_COLUMNS,
};

extern const char *const sv_miss_column_names[SV_MISS_COLUMNS];

_Static_assert(SV_ROOT_CAUSES <= 32, "a filter has a bit for each root cause");

/* A zeroed filter lets everything through. */
struct sv_miss_filter {
	uint32_t causes; /* a bit for each enum sv_root_cause; 0 for all */
	struct sv_miss_bounds {
		bool given;
		int64_t least, most;
	} bounds[SV_MISS_COLUMNS];
};

/* Whether the term has one of these forms, be it right or wrong. */
bool sv_is_miss_term(const char *term);
/* Adds those of the terms that have. False at the first that is wrong. */
bool sv_parse_miss_filter(const char *terms, struct sv_miss_filter *filter, struct sv_error *error);

#endif
