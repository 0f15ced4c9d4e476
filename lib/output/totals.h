/* The names under which every report gives the totals, the statistics and a job's status. */
#ifndef SV_OUTPUT_TOTALS_H
#define SV_OUTPUT_TOTALS_H

#include "output/value.h"

struct sv_total {
	const char *key, *label;
	enum sv_value_kind kind;
	size_t offset;
};

/* In the order of the JSON summary; NULL past the last. */
const struct sv_total *sv_total_at(size_t index);
const struct sv_total *sv_total_named(const char *key);
struct sv_value sv_total_value(const struct sv_total *total, const struct sv_totals *totals);

enum {
	SV_STAT_COUNT = 7
};

const char *sv_status_name(enum sv_job_status status);
const char *sv_stat_name(size_t index);
int64_t sv_stat_value(const struct sv_stats *stats, size_t index);

#endif
