#include "analysis/metrics/intervals.h"

#include <math.h>
#include <string.h>

static int64_t active_cores(const struct sv_stored_cluster *cluster, double sleeping)
{
	return cluster->processors ? cluster->processors - (int64_t)sleeping : SV_UNKNOWN;
}

int64_t sv_active_cores_at(const struct sv_stored_cluster *cluster, int64_t time_ns)
{
	return active_cores(cluster, sv_series_at_or(&cluster->sleeping.series, time_ns, 0));
}

double sv_top_mhz(const struct sv_run *run, uint32_t cluster)
{
	const struct sv_cluster *own = &run->registry.clusters.items[cluster];

	return fmax(own->top_mhz, own->highest_mhz);
}

static bool same_values(const struct sv_interval *a, const struct sv_interval *b)
{
	return a->active_cores == b->active_cores &&
	       (a->frequency_mhz == b->frequency_mhz ||
		(isnan(a->frequency_mhz) && isnan(b->frequency_mhz)));
}

static bool says_something(const struct sv_interval *interval)
{
	return interval->stop_ns > interval->start_ns &&
	       (interval->active_cores != SV_UNKNOWN || !isnan(interval->frequency_mhz));
}

/* Returns false if the visitor stopped the walk. */
static bool walk_cluster(const struct sv_run *run, uint32_t index, struct sv_range window,
			 enum sv_interval_kind kind, sv_interval_visitor *visit, void *context)
{
	const struct sv_stored_cluster *cluster = sv_run_cluster(run, index);
	const struct sv_range range = sv_clip_to_trace(window, &run->registry.info);
	const bool counts_cores = kind != SV_INTERVALS_FREQUENCY && !run->registry.info.hides_sleep;
	const struct sv_series none = { 0 };
	struct sv_series_walk frequency =
		sv_series_walk_from(kind != SV_INTERVALS_CORES ? &cluster->frequency.series : &none,
				    range.from_ns, NAN);
	struct sv_series_walk sleeping = sv_series_walk_from(
		counts_cores ? &cluster->sleeping.series : &none, range.from_ns, 0);
	struct sv_interval open = { run->registry.clusters.items[index].id, range.from_ns,
				    range.from_ns, NAN, SV_UNKNOWN };

	while (open.stop_ns < range.to_ns) {
		if (frequency.until_ns == open.stop_ns)
			sv_series_walk_on(&frequency);
		if (sleeping.until_ns == open.stop_ns)
			sv_series_walk_on(&sleeping);

		struct sv_interval next = {
			open.cluster,
			open.stop_ns,
			sv_min(range.to_ns, sv_min(frequency.until_ns, sleeping.until_ns)),
			frequency.value,
			counts_cores ? active_cores(cluster, sleeping.value) : SV_UNKNOWN,
		};

		if (same_values(&open, &next))
			next.start_ns = open.start_ns;
		else if (says_something(&open) && !visit(&open, context))
			return false;
		open = next;
	}
	return !says_something(&open) || visit(&open, context);
}

void sv_walk_intervals(const struct sv_run *run, enum sv_interval_kind kind,
		       sv_interval_visitor *visit, void *context)
{
	for (size_t i = 0; i < run->order.clusters.count; i++) {
		const uint32_t cluster = run->order.clusters.items[i];

		if (sv_chosen(&run->scope.clusters, cluster) &&
		    !walk_cluster(run, cluster, run->scope.window, kind, visit, context))
			return;
	}
}

struct residency_count {
	struct sv_residencies *residencies;
	struct sv_idmap by_value;
};

static bool add_residency(const struct sv_interval *interval, void *context)
{
	struct residency_count *count = context;
	const double value = isnan(interval->frequency_mhz) ? (double)interval->active_cores
							    : interval->frequency_mhz;
	int64_t bits;

	memcpy(&bits, &value, sizeof(bits));

	const uint32_t known = sv_idmap_find(&count->by_value, bits);
	const struct sv_residency residency = { value, interval->stop_ns - interval->start_ns,
						interval->start_ns };

	if (known != SV_NONE) {
		count->residencies->list.items[known].time_ns += residency.time_ns;
		return true;
	}
	return sv_idmap_put(&count->by_value, bits, (uint32_t)count->residencies->list.count) &&
	       SV_APPEND(count->residencies->list, residency);
}

static int compare_highest_first(const void *left, const void *right)
{
	const double a = ((const struct sv_residency *)left)->value,
		     b = ((const struct sv_residency *)right)->value;

	return (a < b) - (a > b);
}

bool sv_find_residencies(const struct sv_run *run, uint32_t cluster, struct sv_range window,
			 enum sv_interval_kind kind, struct sv_residencies *residencies)
{
	struct residency_count count = { .residencies = residencies };

	residencies->list.count = 0;

	const bool ok = walk_cluster(run, cluster, window, kind, add_residency, &count);

	sv_idmap_free(&count.by_value);
	SV_SORT(residencies->list, compare_highest_first);
	return ok;
}
