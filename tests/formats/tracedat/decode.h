/* Reads a trace.dat or a perf.data that a test has written. Each of these finishes a trace.dat
 * first, unless the test has, and its result lasts until the next call. */
#ifndef TESTS_TRACEDAT_DECODE_H
#define TESTS_TRACEDAT_DECODE_H

#include "tests/support/trace_dat.h"
#include "tests/support/unit.h"

/* The decoder's events, a line each: the time, a '!' if it follows a loss, the processor, the
 * thread and its name, the context, the type, and the members for its kind. */
const char *events_of(struct dat *dat);
/* Only the times, each with its '!' and a space after it. */
const char *times_of(struct dat *dat);
/* It must load. Takes over the options, which may be NULL. */
const struct sv_totals *totals_of(struct dat *dat, struct sv_options *options);
/* It must not load. */
struct sv_error refusal_of(struct dat *dat);
/* Its first warning; there must be one. */
struct sv_error warning_about(struct dat *dat);

/* Adds an event of no interest. */
void tick(struct dat *dat, int cpu, uint64_t time);

/* Fails unless `trace-cmd report` gives the same records in the same order, and returns how many.
 * Skips the test if trace-cmd is not installed. */
int64_t compare_with_trace_cmd(const char *path);
int64_t compare_dat_with_trace_cmd(struct dat *dat);

#endif
