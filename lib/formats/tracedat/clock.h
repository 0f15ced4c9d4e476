/* Turns a trace.dat's timestamps into nanoseconds, in the steps that trace-cmd takes: a guest's are
 * shifted to its host's clock, ticks are scaled, and an offset is added. */
#ifndef SV_TRACEDAT_CLOCK_H
#define SV_TRACEDAT_CLOCK_H

#include "base/decimal.h"
#include "formats/tracedat/file.h"

/* One measurement of a guest's clock against its host's. */
struct sv_tracedat_shift {
	int64_t time;
	uint64_t offset, scaling, fraction_bits;
};

/* Zero it, give it the options, and choose its tick. */
struct sv_tracedat_clock {
	SV_ARRAY(SV_ARRAY(struct sv_tracedat_shift)) shifts; /* by processor, in time order */
	bool interpolates;

	uint32_t tsc_multiplier, tsc_shift; /* they apply unless the first is 0 */
	struct sv_tick tick;
	uint64_t offset_ns; /* modulo 2^64 */
};

/* Takes an option, if it is one that bears on time. */
void sv_tracedat_clock_take_option(struct sv_tracedat_clock *clock, enum sv_tracedat_id id,
				   struct sv_tracefs_cursor *option);
/* A clock of that name whose tick is unknown takes the user's, and fails if that is NULL. */
bool sv_tracedat_clock_choose_tick(struct sv_tracedat_clock *clock, const char *name,
				   const struct sv_tick *given, struct sv_error *error);
/* False unless the time is from 0 to SV_TIME_LIMIT_NS. */
bool sv_tracedat_clock_to_ns(const struct sv_tracedat_clock *clock, uint32_t cpu,
			     uint64_t timestamp, int64_t *time_ns);
void sv_tracedat_clock_free(struct sv_tracedat_clock *clock);

#endif
