/* Exit statuses, and the messages that go with them. */
#ifndef SCHEDVIEW_STATUS_H
#define SCHEDVIEW_STATUS_H

#include "analysis/metrics/metrics.h"
#include "base/text.h"

#define NO_DEADLINE_ADVICE                                                                         \
	"no deadline is known; give --deadline SEL=TIME, --period SEL=TIME, "                      \
	"--implicit-deadlines or --scenario FILE"

enum status {
	STATUS_DONE = 0,
	STATUS_FAILED = 1,
	STATUS_PARTIAL = 2,
	STATUS_MISSED = 3,
	STATUS_USAGE = 64,
};

/* The one to exit with, of two that are both called for. A miss comes before any failure. */
enum status worse_status(enum status a, enum status b);
/* Prints the error, and returns the status that it calls for. */
enum status status_of_error(const struct sv_error *error);
enum status status_of_metrics(const struct sv_metrics *metrics, bool fail_on_miss);
/* Adds a line for each of the metrics' warnings. */
void add_warnings(struct sv_text *text, const struct sv_metrics *metrics);
void print_warnings(const struct sv_metrics *metrics);
/* For --fail-on-miss: adds a line for each reason why finding no miss proves little, unless a
 * warning gives it. */
void add_why_inconclusive(struct sv_text *text, const struct sv_metrics *metrics, const char *name);
void print_why_inconclusive(const struct sv_metrics *metrics, const char *name);
/* The same even if it has misses, for a gate on their number. */
void print_why_count_is_inconclusive(const struct sv_metrics *metrics, const char *name);

#endif
