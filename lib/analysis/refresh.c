#include "analysis/refresh.h"

#include "analysis/causes/history.h"
#include "analysis/explain/evidence.h"
#include "analysis/findings/findings.h"
#include "analysis/metrics/inconclusive.h"
#include "analysis/metrics/metrics.h"
#include "analysis/metrics/misses.h"
#include "analysis/metrics/range.h"
#include "analysis/spans/jobs.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void forget_labels(struct sv_run *run)
{
	for (size_t i = 0; i < run->shared_labels.count; i++)
		free(run->shared_labels.items[i]);
	run->shared_labels.count = 0;
}

static bool make_labels(struct sv_run *run)
{
	const struct sv_registry *registry = &run->registry;
	struct sv_names names = { 0 };
	uint32_t *uses = calloc(registry->tasks.count + 1, sizeof(*uses));

	forget_labels(run);

	bool ok = uses && SV_EXTEND(run->shared_labels, registry->tasks.count);

	for (size_t i = 0; i < registry->tasks.count && ok; i++) {
		const uint32_t name = sv_names_add(&names, registry->tasks.items[i].name,
						   strlen(registry->tasks.items[i].name));

		ok = name != SV_NONE;
		if (ok)
			uses[name]++;
	}
	for (size_t i = 0; i < registry->tasks.count && ok; i++) {
		const struct sv_task *task = &registry->tasks.items[i];
		char *label = NULL;

		if (!*task->name || uses[sv_names_find(&names, task->name, strlen(task->name))] > 1)
			ok = asprintf(&label, "%s/%" PRId64, task->name, task->id) >= 0;
		run->shared_labels.items[i] = ok ? label : NULL;
	}
	sv_names_free(&names);
	free(uses);
	return ok;
}

static void free_results(struct sv_run *run)
{
	sv_end_range_worker(run);
	sv_metrics_free(run->metrics);
	sv_misses_free(run->misses);
	sv_explainer_free(run->explainer);
	sv_histories_free(run->histories);
	for (size_t i = 0; i < SV_COUNT(run->findings); i++) {
		sv_findings_free(run->findings[i]);
		run->findings[i] = NULL;
	}
	run->histories = NULL;
	run->metrics = NULL;
	run->misses = NULL;
	run->explainer = NULL;
}

bool sv_run_resolve(struct sv_run *run, const struct sv_timing *timing, bool whole,
		    struct sv_error *error)
{
	struct sv_registry *registry = &run->registry;

	return sv_scenario_name_tasks(&timing->scenario, registry, error) &&
	       (SV_EXTEND(run->params, registry->tasks.count) || sv_fail_memory(error)) &&
	       sv_scope_resolve(&run->scope, run->selection, registry, &run->track_store, whole,
				error) &&
	       sv_timing_resolve(timing, registry, whole, run->params.items, error);
}

bool sv_run_measure(struct sv_run *run, struct sv_accumulator *accumulator,
		    const struct sv_timing *timing, struct sv_error *error)
{
	const bool *chosen = run->scope.tasks.narrowed ? run->scope.tasks.chosen.items : NULL;

	run->metrics = sv_metrics_from_accumulator(run, accumulator, error);
	return run->metrics &&
	       (sv_measure_taskset(&timing->scenario, &run->registry, run->params.items, chosen,
				   &run->metrics->taskset) ||
		sv_fail_memory(error));
}

bool sv_run_refresh(struct sv_run *run, struct sv_accumulator *accumulator,
		    const struct sv_timing *timing, bool whole, struct sv_error *error)
{
	free_results(run);
	if (!sv_run_resolve(run, timing, whole, error))
		return false;
	if (!sv_registry_sort(&run->registry, &run->order) || !make_labels(run) ||
	    (run->store && !sv_store_refresh(run->store, &run->registry)))
		return sv_fail_memory(error);
	return sv_run_measure(run, accumulator, timing, error) &&
	       (!whole || sv_warn_of_timing(run, timing) || sv_fail_memory(error));
}

bool sv_run_share(struct sv_run *copy, const struct sv_run *run)
{
	*copy = *run;
	memset(&copy->metrics, 0, sizeof(*copy) - offsetof(struct sv_run, metrics));
	/* Each span task remembers its typical job when that is first asked for. */
	copy->span_tasks = (typeof(copy->span_tasks)){ 0 };
	return SV_COPY(copy->span_tasks, run->span_tasks);
}

void sv_run_take_results(struct sv_run *run, struct sv_run *copy)
{
	const typeof(run->metrics->warnings) warnings = run->metrics->warnings;

	run->metrics->warnings = copy->metrics->warnings;
	copy->metrics->warnings = warnings;
	free_results(run);
	for (size_t i = 0; i < run->span_tasks.count; i++)
		run->span_tasks.items[i].typical = copy->span_tasks.items[i].typical;
	run->maxima_only = copy->maxima_only;
	run->metrics = copy->metrics;
	copy->metrics = NULL;
	run->explainer = copy->explainer;
	copy->explainer = NULL;
	sv_move_histories(run, copy);
	memcpy(run->findings, copy->findings, sizeof(run->findings));
	memset(copy->findings, 0, sizeof(copy->findings));
}

void sv_run_end_sharing(struct sv_run *copy)
{
	free_results(copy);
	free(copy->span_tasks.items);
}

void sv_run_clear(struct sv_run *run)
{
	free_results(run);
	forget_labels(run);
	free(run->shared_labels.items);
	free(run->params.items);
	sv_scope_free(&run->scope);
	sv_registry_order_free(&run->order);
	sv_registry_free(&run->registry);
	sv_track_store_free(&run->track_store);
	sv_span_jobs_free(run);
	sv_folded_spans_free(&run->folded_spans);
	if (run->store)
		sv_store_free(run->store);
	*run = (struct sv_run){ .name = run->name,
				.selection = run->selection,
				.store = run->store,
				.outliers = run->outliers,
				.judged_until_ns = INT64_MAX };
}
