#include "analysis/findings/symptoms.h"

#include "analysis/findings/outliers.h"
#include "analysis/spans/jobs.h"

#include <stdlib.h>

enum {
	FEWEST_RESPONSES = 5, /* that show what is usual */
	PERIOD_PART = 10,     /* a late response is this part of a period above the usual */
	/* No shorter wake-up stands out. A normal thread must expect to wait for some time slices.
	 */
	REAL_TIME_LATENCY_NS = 1000000,
	RARE_LATENCY_NS = 10000000, /* of a real-time thread whose usual one is not known */
	NORMAL_LATENCY_NS = 100000000,
	SHORTEST_NORMAL_PERIOD_NS = 900000,
	SHORTEST_NORMAL_LOOP_NS = 100000000,
	NO_PERIOD_NS = 1000000000, /* stands in for the period of what has none */
};

double sv_weight_of(const struct sv_symptom *symptom, int64_t cost_ns)
{
	return cost_ns > 0 ? (double)cost_ns / (double)symptom->scale_ns
			   : symptom->kind == SV_FINDING_MISS;
}

static struct sv_symptom symptom_of(enum sv_finding_kind kind, const struct sv_task_row *task,
				    int64_t count)
{
	const bool periodic = task && task->figures.period_ns > 0;

	return (struct sv_symptom){
		.kind = kind,
		.concern =
			kind == SV_FINDING_MISS ? SV_CONCERN_MISSES
			: kind == SV_FINDING_REJECTED || (task && task->kind == SV_TASK_REAL_TIME)
				? SV_CONCERN_REAL_TIME
			: periodic ? SV_CONCERN_PERIODIC
				   : SV_CONCERN_OTHER,
		.task = task,
		.count = count,
		.scale_ns = periodic                                ? task->figures.period_ns
			    : task && task->figures.deadline_ns > 0 ? task->figures.deadline_ns
								    : NO_PERIOD_NS,
		.time_ns = SV_UNKNOWN,
		.length_ns = SV_UNKNOWN,
		.cost_ns = SV_UNKNOWN,
	};
}

static void place(struct sv_symptom *symptom, struct sv_range worst, int64_t cost_ns)
{
	symptom->time_ns = worst.from_ns;
	symptom->length_ns = sv_range_length(worst);
	symptom->cost_ns = cost_ns;
}

static struct sv_symptom of_misses(const struct sv_run *run, const struct sv_task_row *task,
				   const struct sv_task_outliers *outliers)
{
	struct sv_symptom symptom =
		symptom_of(SV_FINDING_MISS, task, task->figures.deadline_misses);
	const struct sv_job *job = &outliers->latest_job;

	if (!task->has_slices && outliers->has_jobs && job->deadline_ns != SV_UNKNOWN &&
	    symptom.scale_ns == NO_PERIOD_NS)
		symptom.scale_ns = sv_max(1, job->deadline_ns - job->release_ns);
	if (outliers->has_jobs && sv_run_judge(run, job).missed)
		place(&symptom, (struct sv_range){ job->release_ns, job->end_ns },
		      job->end_ns - sv_run_judge(run, job).miss_ns);
	else if (task->figures.min_slack_ns != SV_UNKNOWN && task->figures.min_slack_ns < 0)
		symptom.cost_ns = -task->figures.min_slack_ns;
	return symptom;
}

/* Times stand out from twice the lower quartile on, if they are also that much above it. */
static struct sv_symptom of_times(enum sv_finding_kind kind, const struct sv_task_row *task,
				  const struct sv_time_histogram *times, int64_t margin_ns)
{
	struct sv_symptom symptom = symptom_of(kind, task, 0);
	const int64_t usual_ns =
		times->count < FEWEST_RESPONSES
			? 0
			: sv_min(sv_rough_quartile_ns(times), SV_TIME_LIMIT_NS / 2);

	symptom.least_ns = usual_ns + sv_max(usual_ns, sv_max(margin_ns, 1));
	symptom.count = sv_count_at_least(times, &symptom.least_ns);
	place(&symptom, times->longest,
	      sv_range_length(times->longest) - (kind == SV_FINDING_LATE ? usual_ns : 0));
	return symptom;
}

static bool add(struct sv_symptoms *symptoms, struct sv_symptom symptom)
{
	return symptom.count <= 0 || SV_APPEND(symptoms->list, symptom);
}

/* A normal thread's burst of exchanges with another may fall on a grid by chance. So its loop must
 * last a while, and for longer than any response, which may else be the end of that burst. */
static bool is_periodic(const struct sv_task_row *task, const struct sv_time_histogram *responses)
{
	const int64_t period_ns = task->figures.period_ns;

	return responses->count >= FEWEST_RESPONSES && period_ns > 0 &&
	       (task->kind == SV_TASK_REAL_TIME || !task->has_slices ||
		(period_ns >= SHORTEST_NORMAL_PERIOD_NS &&
		 responses->count >=
			 sv_max(SHORTEST_NORMAL_LOOP_NS, sv_range_length(responses->longest)) /
				 period_ns));
}

static bool add_outliers(const struct sv_run *run, const struct sv_task_row *task,
			 const struct sv_task_outliers *outliers, struct sv_symptoms *symptoms)
{
	struct sv_symptom stuck =
		symptom_of(SV_FINDING_STUCK, task, sv_range_length(outliers->stuck) > 0);

	place(&stuck, outliers->stuck, sv_range_length(outliers->stuck));
	if (!add(symptoms, of_misses(run, task, outliers)) ||
	    !add(symptoms, symptom_of(SV_FINDING_REJECTED, task, task->figures.rejected_arrivals)))
		return false;
	if (run->registry.tasks.items[task->index].is_kernel_worker)
		return true;
	if (task->figures.deadline_misses <= 0 && !add(symptoms, stuck))
		return false;
	/* A deadline says what is late. */
	if (task->figures.deadline_misses != SV_UNKNOWN)
		return true;
	if (is_periodic(task, &outliers->responses))
		return add(symptoms, of_times(SV_FINDING_LATE, task, &outliers->responses,
					      task->figures.period_ns / PERIOD_PART));
	return add(symptoms,
		   of_times(SV_FINDING_LATENCY, task, &outliers->latencies,
			    task->kind != SV_TASK_REAL_TIME                ? NORMAL_LATENCY_NS
			    : outliers->latencies.count < FEWEST_RESPONSES ? RARE_LATENCY_NS
									   : REAL_TIME_LATENCY_NS));
}

static bool add_task(const struct sv_run *run, const struct sv_task_row *task,
		     struct sv_symptoms *symptoms)
{
	const uint32_t index = task->index;
	struct sv_task_outliers own = { 0 };
	bool ok = true;

	if (task->has_slices && index < run->outliers->tasks.count)
		return add_outliers(run, task, &run->outliers->tasks.items[index], symptoms);
	for (size_t i = 0; ok && !task->has_slices && i < run->span_tasks.items[index].spans.count;
	     i++) {
		const struct sv_job job = sv_span_job_at(run, index, i);

		ok = !sv_range_holds(run->scope.window, job.release_ns) ||
		     sv_add_span_job_outlier(&own, &job);
	}
	ok = ok && add_outliers(run, task, &own, symptoms);
	free(own.responses.buckets.items);
	return ok;
}

static struct sv_symptom of_spans(const struct sv_run *run, const struct sv_span_row *spans)
{
	const bool judged = sv_idmap_find(&run->task_of_span_name, spans->name_index) != SV_NONE;
	struct sv_symptom symptom =
		symptom_of(SV_FINDING_SLOW_SPAN, NULL, judged ? 0 : spans->far_out);

	symptom.spans = spans;
	symptom.least_ns = spans->far_out_ns;
	symptom.length_ns = spans->durations.max_ns;
	if (symptom.count)
		symptom.cost_ns = spans->durations.max_ns - spans->durations.median_ns;
	return symptom;
}

static int compare_symptoms(const void *left, const void *right)
{
	const struct sv_symptom *a = left, *b = right;
	const double a_weight = sv_weight_of(a, a->cost_ns), b_weight = sv_weight_of(b, b->cost_ns);

	if (a->concern != b->concern)
		return sv_compare(a->concern, b->concern);
	if (a_weight != b_weight)
		return a_weight > b_weight ? -1 : 1;
	if (a->count != b->count || a->kind != b->kind)
		return a->count != b->count ? sv_compare(b->count, a->count)
					    : sv_compare(a->kind, b->kind);
	return a->task ? sv_compare(a->task - b->task, 0) : sv_compare(a->spans - b->spans, 0);
}

bool sv_find_symptoms(const struct sv_run *run, struct sv_symptoms *symptoms)
{
	const struct sv_metrics *metrics = run->metrics;
	bool ok = add(symptoms, symptom_of(SV_FINDING_LOST, NULL, metrics->totals.lost_events));

	for (size_t i = 0; ok && i < metrics->tasks.count; i++)
		ok = add_task(run, &metrics->tasks.items[i], symptoms);
	for (size_t i = 0; ok && i < metrics->spans.rows.count; i++)
		ok = add(symptoms, of_spans(run, &metrics->spans.rows.items[i]));
	SV_SORT(symptoms->list, compare_symptoms);
	return ok;
}
