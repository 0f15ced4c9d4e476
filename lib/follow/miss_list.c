#include "follow/miss_list.h"

static void take(struct sv_miss_list *list, const struct sv_run *run, const struct sv_job *job)
{
	const struct sv_miss miss = { sv_run_judge(run, job).miss_ns,
				      job->number == SV_NO_JOB ? NULL : job, job->task, SV_NONE,
				      SV_NONE };

	list->taken++;
	list->take(run, &miss, list->context);
}

static bool offer_span(struct sv_miss_list *list, const struct sv_run *run,
		       const struct sv_job *job, int64_t position)
{
	const int64_t origin_ns = run->registry.info.origin_ns;
	uint32_t number = sv_idmap_find(&list->spans, position);

	if (number == SV_NONE)
		number = sv_idmap_find(&list->spans_before_cut, position);
	if (number != SV_NONE) {
		list->renumbered |= number != job->number || origin_ns != list->origin_ns;
	} else if (list->memory != SV_REREADS_FORGOTTEN || position > list->last_position) {
		list->origin_ns = origin_ns;
		list->last_position = sv_max(list->last_position, position);
		take(list, run, job);
	}
	return sv_idmap_put(&list->spans, position, job->number);
}

bool sv_miss_list_offer(struct sv_miss_list *list, const struct sv_run *run,
			const struct sv_miss_candidate *candidate)
{
	const struct sv_job *job = &candidate->job;
	const struct sv_task *task = &run->registry.tasks.items[job->task];

	if (!list->take)
		return true;
	if (job->status == SV_JOB_PENDING) {
		take(list, run, job);
		return true;
	}
	if (task->jobs_are_spans)
		return offer_span(list, run, job, candidate->key);
	if (job->number == SV_NO_JOB) {
		if (candidate->key > list->last_lone)
			take(list, run, job);
		list->last_lone = sv_max(list->last_lone, candidate->key);
		return true;
	}

	const uint32_t last = sv_idmap_find(&list->last_job, task->id);

	if (last != SV_NONE && job->number <= last)
		return true;
	take(list, run, job);
	return sv_idmap_put(&list->last_job, task->id, job->number);
}

void sv_miss_list_cut(struct sv_miss_list *list)
{
	sv_idmap_free(&list->spans_before_cut);
	list->spans_before_cut = list->spans;
	list->spans = (struct sv_idmap){ 0 };
	if (list->memory == SV_REMEMBERS_ALL)
		list->memory = SV_REMEMBERS_KEPT;
}

void sv_miss_list_set_rereading(struct sv_miss_list *list, bool rereading)
{
	if (list->memory != SV_REMEMBERS_ALL)
		list->memory = rereading ? SV_REREADS_FORGOTTEN : SV_REMEMBERS_KEPT;
}

void sv_miss_list_clear(struct sv_miss_list *list)
{
	sv_idmap_free(&list->last_job);
	sv_idmap_free(&list->spans);
	sv_idmap_free(&list->spans_before_cut);
	*list = (struct sv_miss_list){ .take = list->take, .context = list->context };
}
