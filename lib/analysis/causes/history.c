#include "analysis/causes/history.h"

#include "analysis/metrics/stats.h"
#include "analysis/sampling.h"

#include <stdlib.h>

struct sv_histories {
	size_t count;
	struct sv_history *by_task[][2]; /* then by `of_jobs` */
};

struct sv_history *sv_history_of(struct sv_run *run, uint32_t task, bool of_jobs)
{
	const size_t tasks = run->registry.tasks.count;

	if (!run->histories &&
	    (run->histories = calloc(1, sizeof(*run->histories) +
						tasks * sizeof(run->histories->by_task[0]))))
		run->histories->count = tasks;
	if (!run->histories)
		return NULL;

	struct sv_history **history = &run->histories->by_task[task][of_jobs];
	const struct sv_stored_task *stored = sv_run_task(run, task);

	if (!*history && (*history = malloc(sizeof(**history))))
		**history = (struct sv_history){ run, task, of_jobs,
						 .count = of_jobs ? stored->jobs.count
								  : stored->responses.count };
	return *history;
}

struct sv_job sv_history_job(const struct sv_history *history, size_t index)
{
	const struct sv_stored_task *task = sv_run_task(history->run, history->task);

	if (history->of_jobs)
		return sv_stored_job(task, index);

	const struct sv_range *response = &task->responses.items[index];

	return sv_job_of_stretch(history->run, history->task, *response,
				 index ? response[-1].to_ns : response->from_ns);
}

uint32_t sv_history_index(const struct sv_history *history, const struct sv_job *job)
{
	const struct sv_stored_task *task = sv_run_task(history->run, history->task);

	if (history->of_jobs)
		return sv_stored_job_index(task, job->number);

	const size_t index = SV_COUNT_BELOW(task->responses, to_ns, job->end_ns);

	return index < history->count &&
			       sv_same_range(task->responses.items[index],
					     (struct sv_range){ job->release_ns, job->end_ns })
		       ? (uint32_t)index
		       : SV_NONE;
}

/* Where just half of the values are far above the rest, the median is like none of them, and the
 * value below it is taken. False when memory runs out. */
static bool find_median(struct sv_times *values, int64_t *median)
{
	struct sv_stats stats;
	int64_t below;

	*median = 0;
	if (!values->list.count)
		return true;
	if (!sv_times_stats(values, &stats) || !sv_times_quantile(values, SV_MEDIAN, &below))
		return false;
	*median = (double)stats.median_ns > SV_USUAL_VARIATION * (double)below ? below
									       : stats.median_ns;
	return true;
}

static bool falls_behind(const struct sv_history *history)
{
	const struct sv_sampling sampling = sv_sampling_of(history->count);
	const int64_t period_ns = history->run->params.items[history->task].period_ns;
	double behind = 0, taken_ns = 0;

	for (size_t nth = 0; period_ns > 0 && nth < sampling.count; nth++) {
		const struct sv_job job = sv_history_job(history, sv_sampled_index(sampling, nth));

		if (job.backlog_ns &&
		    (double)job.running_ns <= SV_USUAL_VARIATION * (double)history->usual.work_ns) {
			behind++;
			taken_ns += (double)(job.end_ns - job.release_ns - job.backlog_ns);
		}
	}
	return 2 * behind > (double)sampling.count && taken_ns > behind * (double)period_ns;
}

static bool find_usual(struct sv_history *history)
{
	const struct sv_sampling sampling = sv_sampling_of(history->count);
	struct sv_usual *usual = &history->usual;
	int64_t *const medians[] = { &usual->work_ns, &usual->asleep_ns, &usual->faults };
	struct sv_times times[SV_COUNT(medians)] = { 0 };
	bool ok = true;

	for (size_t nth = 0; ok && nth < sampling.count; nth++) {
		const struct sv_job job = sv_history_job(history, sv_sampled_index(sampling, nth));

		if (job.status != SV_JOB_FINISHED)
			continue;

		const struct sv_work work = sv_measure_work(history->run, &job);

		ok = SV_APPEND(times[0].list, work.work_ns) &&
		     SV_APPEND(times[1].list, work.asleep_ns) &&
		     SV_APPEND(times[2].list, work.faults);
	}
	usual->count = (int64_t)times[0].list.count;
	for (size_t i = 0; i < SV_COUNT(medians); i++) {
		ok = ok && find_median(&times[i], medians[i]);
		sv_times_free(&times[i]);
	}
	usual->falls_behind = falls_behind(history);
	return ok;
}

bool sv_history_usual(struct sv_history *history, struct sv_usual *usual)
{
	history->has_usual = history->has_usual || find_usual(history);
	*usual = history->usual;
	return history->has_usual;
}

int64_t sv_history_response_ns(const struct sv_history *history, size_t index)
{
	const struct sv_stored_task *task = sv_run_task(history->run, history->task);

	if (!history->of_jobs)
		return sv_range_length(task->responses.items[index]);

	const struct sv_job job = sv_stored_job(task, index);

	return job.status == SV_JOB_FINISHED ? job.end_ns - job.release_ns : SV_UNKNOWN;
}

static bool find_usual_ns(struct sv_history *history)
{
	const struct sv_stored_task *task = sv_run_task(history->run, history->task);
	const bool by_median = history->of_jobs &&
			       !history->run->registry.tasks.items[history->task].jobs_are_spans;
	const struct sv_sampling sampling =
		by_median ? sv_sampling_of(history->count) : sv_sampling_all(history->count);
	struct sv_times times = { 0 };
	struct sv_stats stats;
	bool ok = true;

	for (size_t nth = 0; ok && nth < sampling.count; nth++) {
		const size_t index = sv_sampled_index(sampling, nth);
		const int64_t time_ns = sv_history_response_ns(history, index),
			      release_ns = history->of_jobs ? sv_stored_job(task, index).release_ns
							    : task->responses.items[index].from_ns;

		if (time_ns != SV_UNKNOWN &&
		    (by_median || sv_range_holds(history->run->scope.window, release_ns)))
			ok = SV_APPEND(times.list, time_ns);
	}
	history->usual_ns = 0;
	if (ok && times.list.count && by_median) {
		ok = sv_times_stats(&times, &stats);
		history->usual_ns = stats.median_ns;
	} else if (ok && times.list.count) {
		ok = sv_times_quantile(&times, SV_LOWER_QUARTILE, &history->usual_ns);
	}
	sv_times_free(&times);
	return ok;
}

bool sv_history_usual_ns(struct sv_history *history, int64_t *usual_ns)
{
	history->has_usual_ns = history->has_usual_ns || find_usual_ns(history);
	*usual_ns = history->usual_ns;
	return history->has_usual_ns;
}

void sv_move_histories(struct sv_run *to, struct sv_run *from)
{
	to->histories = from->histories;
	from->histories = NULL;
	for (size_t task = 0; to->histories && task < to->histories->count; task++)
		for (size_t i = 0; i < SV_COUNT(to->histories->by_task[task]); i++)
			if (to->histories->by_task[task][i])
				to->histories->by_task[task][i]->run = to;
}

void sv_histories_free(struct sv_histories *histories)
{
	for (size_t task = 0; histories && task < histories->count; task++) {
		for (size_t i = 0; i < SV_COUNT(histories->by_task[task]); i++) {
			if (histories->by_task[task][i])
				free(histories->by_task[task][i]->backlogs);
			free(histories->by_task[task][i]);
		}
	}
	free(histories);
}
