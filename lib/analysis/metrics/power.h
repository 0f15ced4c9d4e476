/* What a processor drew, computed from the platform's power model and not recorded. */
#ifndef SV_ANALYSIS_METRICS_POWER_H
#define SV_ANALYSIS_METRICS_POWER_H

#include "analysis/run.h"

/* A stretch in which the processor neither slept, woke nor, while awake, changed its frequency. */
struct sv_power_interval {
	int64_t cpu, cluster, start_ns, stop_ns;
	int64_t asleep;       /* 1 or 0 */
	double frequency_mhz; /* NAN while it is asleep */
	double power_mw,
		energy_mj; /* NAN if it is asleep, and the platform has several ways to be */
};

/* Returns false to stop the walk. */
typedef bool sv_power_visitor(const struct sv_power_interval *interval, void *context);

/* Visits those in the run's window, which cuts them; none if the processor has no model. Returns
 * false if the visitor did. */
bool sv_walk_power(const struct sv_run *run, uint32_t cpu, sv_power_visitor *visit, void *context);
/* Their sum; NAN if the processor has no model. */
double sv_computed_energy_mj(const struct sv_run *run, uint32_t cpu);

#endif
