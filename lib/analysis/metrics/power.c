#include "analysis/metrics/power.h"

#include <math.h>

static double awake_mw(const struct sv_power_model *model, double mhz)
{
	double sum = 0;

	for (size_t i = SV_COUNT(model->coefficients); i-- > 0;)
		sum = sum * mhz / 1000 + model->coefficients[i];
	return sum;
}

bool sv_walk_power(const struct sv_run *run, uint32_t cpu, sv_power_visitor *visit, void *context)
{
	const struct sv_processor *processor = &run->registry.processors.items[cpu];
	const struct sv_power_model *model = &processor->power;

	if (!model->is_known)
		return true;

	const struct sv_range range = sv_clip_to_trace(run->scope.window, &run->registry.info);
	const struct sv_series *sleep = &sv_run_cpu(run, cpu)->asleep.series,
			       *frequency =
				       &sv_run_cluster(run, processor->cluster)->frequency.series;
	struct sv_power_interval interval = { processor->id,
					      run->registry.clusters.items[processor->cluster].id,
					      .stop_ns = range.from_ns };

	while (interval.stop_ns < range.to_ns) {
		const int64_t start_ns = interval.start_ns = interval.stop_ns;

		interval.asleep = sv_series_at_or(sleep, start_ns, 0) > 0;
		interval.stop_ns = sv_min(range.to_ns, sv_series_next_change(sleep, start_ns));
		interval.frequency_mhz = NAN;
		interval.power_mw = model->asleep_mw;
		if (!interval.asleep) {
			interval.stop_ns = sv_min(interval.stop_ns,
						  sv_series_next_change(frequency, start_ns));
			interval.frequency_mhz =
				sv_series_at_or(frequency, start_ns, model->initial_mhz);
			interval.power_mw = awake_mw(model, interval.frequency_mhz);
		}
		interval.energy_mj =
			interval.power_mw * (double)(interval.stop_ns - start_ns) / 1e9;
		if (!visit(&interval, context))
			return false;
	}
	return true;
}

static bool add_energy(const struct sv_power_interval *interval, void *sum_mj)
{
	*(double *)sum_mj += interval->energy_mj;
	return true;
}

double sv_computed_energy_mj(const struct sv_run *run, uint32_t cpu)
{
	double sum_mj = 0;

	if (run->store->forgets || !run->registry.processors.items[cpu].power.is_known)
		return NAN;
	sv_walk_power(run, cpu, add_energy, &sum_mj);
	return sum_mj;
}
