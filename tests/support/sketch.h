/* schedsim traces in shorthand, and what was read from them in as few words. */
#ifndef TESTS_SKETCH_H
#define TESTS_SKETCH_H

#include "tests/support/support.h"

/* "0 job_arrival tid=1; 2.5 job_finished tid=1" becomes a JSON array, a record to a line.
 * Values are JSON text without spaces. The result lasts until the next call. */
const char *sketch(const char *records);

/* The rest give times in seconds, and their results last until the next call of any of them. */

/* "T1#2 1..4 finished ran 2.5 missed" for each job, with "; " between. */
const char *sketch_jobs(const struct sv_trace *trace);
/* "c0 1..4 800MHz 2cores" for each interval, without what is unknown. */
const char *sketch_intervals(const struct sv_trace *trace, enum sv_interval_kind kind);

#endif
