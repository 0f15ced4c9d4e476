/* The intervals in which a cluster's frequency, or its number of active cores, stayed the same. */
#ifndef SV_ANALYSIS_METRICS_INTERVALS_H
#define SV_ANALYSIS_METRICS_INTERVALS_H

#include "analysis/run.h"

/* The scope's clusters, in order of id, in the scope's window. */
void sv_walk_intervals(const struct sv_run *run, enum sv_interval_kind kind,
		       sv_interval_visitor *visit, void *context);

/* SV_UNKNOWN for a cluster none of whose processors the trace names. */
int64_t sv_active_cores_at(const struct sv_stored_cluster *cluster, int64_t time_ns);
/* The platform's highest frequency for the cluster, or else the highest seen, or else NAN. */
double sv_top_mhz(const struct sv_run *run, uint32_t cluster);

/* The time spent at one frequency or core count, and when it was first reached. */
struct sv_residency {
	double value;
	int64_t time_ns, first_ns;
};

struct sv_residencies {
	SV_ARRAY(struct sv_residency) list; /* highest value first */
};

/* `kind` is frequency or cores. The list is replaced. False when memory runs out. */
bool sv_find_residencies(const struct sv_run *run, uint32_t cluster, struct sv_range window,
			 enum sv_interval_kind kind, struct sv_residencies *residencies);

#endif
