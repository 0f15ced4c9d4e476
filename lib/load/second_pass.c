#include "load/second_pass.h"

#include <stdlib.h>

enum {
	STORED_RECORDS = 200000
};

/* The stretch to store. It is empty if none would help, or if it would be too long. */
static struct sv_range choose_stretch(const struct sv_run *run, const struct sv_symptoms *symptoms)
{
	const struct sv_trace_info *info = &run->registry.info;

	for (size_t i = 0; i < symptoms->list.count; i++) {
		const struct sv_symptom *symptom = &symptoms->list.items[i];

		if (symptom->kind == SV_FINDING_REJECTED || symptom->kind == SV_FINDING_LOST)
			continue;
		if (info->records <= STORED_RECORDS)
			return SV_ALL_TIME;

		/* Most of it goes before the occurrence, where its cause and its backlog are. */
		const int64_t margin_ns =
			(int64_t)((double)info->end_ns * STORED_RECORDS / (double)info->records) /
			4;

		if (symptom->time_ns != SV_UNKNOWN && symptom->length_ns / 16 <= margin_ns)
			return (struct sv_range){ symptom->time_ns - 3 * margin_ns,
						  symptom->time_ns + symptom->length_ns +
							  margin_ns };
	}
	return (struct sv_range){ 0 };
}

static bool can_read_again(const struct sv_trace *trace)
{
	const struct sv_source *source = &trace->reader->input.source;

	return !trace->stopped && !source->lost_start && !sv_source_changed(source);
}

/* A job is slow against its cluster's highest frequency, which may come after the stretch. Clusters
 * are matched by their processors, since a part of a trace may number them differently. */
static void copy_frequencies(struct sv_registry *part, const struct sv_registry *whole)
{
	for (uint32_t cpu = 0; cpu < part->processors.count; cpu++) {
		const uint32_t same =
			sv_idmap_find(&whole->processor_ids, part->processors.items[cpu].id);
		const uint32_t cluster =
			same == SV_NONE ? SV_NONE : sv_registry_cluster_of(whole, same);

		if (cluster != SV_NONE)
			sv_registry_note_frequency(part, sv_registry_cluster_of(part, cpu),
						   whole->clusters.items[cluster].highest_mhz);
	}
}

static bool store_stretch(struct sv_trace *trace, struct sv_range stretch, struct sv_error *error)
{
	struct sv_registry whole = { 0 };
	enum sv_step step = sv_step_of(
		(sv_registry_copy(&whole, &trace->run.registry) || sv_fail_memory(error)) &&
		sv_trace_read_again_storing(trace, stretch.from_ns, error));

	while (step == SV_STEP_MORE && trace->run.registry.info.end_ns <= stretch.to_ns)
		step = sv_trace_advance(trace, error);

	const bool ok = step != SV_STEP_FAILED && (trace->ended || sv_trace_stop(trace, error));

	if (ok)
		copy_frequencies(&trace->run.registry, &whole);
	sv_registry_free(&whole);
	return ok && sv_trace_refresh(trace, error);
}

struct sv_findings *sv_find_in_second_pass(struct sv_trace *trace, struct sv_error *error)
{
	struct sv_run *run = &trace->run;
	struct sv_metrics *const metrics = run->metrics;
	struct sv_symptoms symptoms = { 0 };
	struct sv_findings *findings = NULL;
	struct sv_error failure = { .code = sv_find_symptoms(run, &symptoms) ? SV_OK
									     : SV_ERROR_MEMORY };
	const struct sv_range stretch = choose_stretch(run, &symptoms);

	run->metrics = NULL;
	/* An input that cannot be read again as it was leaves the findings without their causes. */
	if (!failure.code && !run->store && stretch.from_ns < stretch.to_ns &&
	    can_read_again(trace) && !store_stretch(trace, stretch, &failure)) {
		sv_store_free(run->store);
		run->store = NULL;
	}
	if (failure.code != SV_ERROR_MEMORY)
		findings = sv_explain_symptoms(run, &symptoms, SV_LEADING_FINDINGS);
	sv_metrics_free(run->metrics);
	run->metrics = metrics;
	free(symptoms.list.items);
	if (!findings)
		sv_fail_memory(error);
	return findings;
}
