/* Processors that go through the same frequencies together share a clock, and are one cluster. */
#ifndef SV_LINUX_CPUFREQ_H
#define SV_LINUX_CPUFREQ_H

#include "linux/kernel.h"

/* A change at the tracker's time. It may wait for those of the domain's other processors. */
bool sv_linux_take_frequency(struct sv_linux_kernel *kernel, uint32_t index, int64_t khz,
			     struct sv_error *error);
/* Gives the changes that have waited long enough by then. INT64_MAX is the end of the trace. */
bool sv_linux_pass_clocks(struct sv_linux_kernel *kernel, int64_t time_ns, struct sv_error *error);
/* For a processor that is new, once there are domains. */
bool sv_linux_place_cpu(struct sv_linux_kernel *kernel, uint32_t cpu, struct sv_error *error);

#endif
