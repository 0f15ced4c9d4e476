/* A new root cause is a value of enum sv_root_cause, which SV_ROOT_CAUSES counts, a row here, and
 * the place that gives it a share. */
#include "analysis/causes/words.h"

#include "analysis/causes/throttling.h"
#include "analysis/causes/timer_wait.h"

#include <inttypes.h>
#include <math.h>

struct wording {
	struct sv_text *text;
	const struct sv_run *run;
	const struct sv_root *root;
	const struct sv_share *share;
	const char *subject;
	bool brief; /* leave out the figures of this one occurrence */
};

struct rule {
	const char *name, *phrase;
	void (*add_reason)(const struct wording *words);
	const char *remedy;
	const char *unsure_remedy; /* where the cause is only likely: it also says what to record */
};

struct sv_figure sv_times_as_long(int64_t part_ns, int64_t whole_ns)
{
	const double ratio = (double)part_ns / (double)whole_ns;

	return sv_real(ratio < 100 ? ratio : round(ratio), fabs(ratio - 1) < 0.1 ? 3
							   : ratio < 10          ? 2
							   : ratio < 100         ? 3
										 : 15);
}

struct sv_figure sv_mhz(double value)
{
	return sv_real(value >= 100 ? round(value) : value, 6);
}

void sv_add_priority(struct sv_text *text, const struct sv_run *run, uint32_t task, double priority,
		     bool boosted)
{
	if (!isnan(priority) && run->registry.tasks.items[task].priority_name)
		sv_text_format(text, " (%s%s)", boosted ? "boosted to " : "",
			       run->registry.tasks.items[task].priority_name(priority).text);
}

static void add_ranked_task(const struct wording *words, uint32_t task)
{
	const int64_t time_ns = words->share->longest.from_ns;

	sv_text_add(words->text, sv_run_label(words->run, task));
	sv_add_priority(words->text, words->run, task,
			sv_counter_at(words->run, task, SV_COUNTER_PRIORITY, time_ns),
			sv_counter_at(words->run, task, SV_COUNTER_BOOSTED, time_ns) > 0);
}

/* Whoever was held up: the job, or the task that it slept for. */
static void add_victim(const struct wording *words)
{
	if (words->share->waker == SV_NONE) {
		sv_text_add(words->text, "it");
		return;
	}
	sv_text_add(words->text, "its waker ");
	add_ranked_task(words, words->share->waker);
}

static void add_victims_processor(const struct wording *words)
{
	if (words->share->waker == SV_NONE) {
		sv_text_add(words->text, "its processor");
		return;
	}
	sv_text_add(words->text, "the processor of ");
	add_victim(words);
}

static void add_frequencies(const struct wording *words)
{
	const struct sv_speed *speed = &words->root->excess.work.speed;

	sv_text_add(words->text, "a low frequency");
	if (!words->brief)
		sv_text_format(words->text, " (%s%s of %s MHz)",
			       speed->lowest_mhz < speed->highest_mhz ? "on average " : "",
			       sv_mhz(speed->mean_mhz).text, sv_mhz(speed->top_mhz).text);
}

static bool is_own_overrun(const struct sv_root *root, const struct sv_share *share)
{
	return share->cause == SV_ROOT_OVERRUN && share->task == root->origin.task &&
	       !share->by_earlier_job;
}

static void add_extra_work(const struct wording *words)
{
	const struct sv_excess *excess = &words->root->excess;
	const struct sv_work *work = &excess->work;
	const struct sv_figure running = sv_duration(work->work_ns + work->slowed_ns);
	const char *const unfinished =
		words->root->origin.status == SV_JOB_FINISHED ? "" : " without finishing";

	if (excess->wcet_ns != SV_UNKNOWN)
		sv_text_format(words->text,
			       work->slowed_ns ? ", doing %s of work at full speed%s"
					       : ", running %s%s",
			       sv_duration(work->work_ns).text, unfinished);
	else if (excess->usual.work_ns > 0)
		sv_text_format(words->text, ", doing %s times its usual work in %s%s",
			       sv_times_as_long(work->work_ns, excess->usual.work_ns).text,
			       running.text, unfinished);
	else
		sv_text_format(words->text, ", running %s where it usually takes no time",
			       running.text);
	if (work->slowed_ns <= excess->extra_ns / 4)
		return;
	if (excess->wcet_ns != SV_UNKNOWN)
		sv_text_format(words->text, ", which took %s at ", running.text);
	else
		sv_text_format(words->text, ", of which %s came from ",
			       sv_duration(work->slowed_ns).text);
	add_frequencies(words);
}

static void add_own_overrun(const struct wording *words)
{
	const struct sv_excess *excess = &words->root->excess;

	sv_text_format(words->text, "%s %soverran", words->subject,
		       words->share->certain ? "" : "probably ");
	if (excess->wcet_ns != SV_UNKNOWN)
		sv_text_format(words->text, " its WCET of %s", sv_duration(excess->wcet_ns).text);
	if (words->share->certain)
		add_extra_work(words);
	if (words->share->state == SV_STATE_WAITING)
		sv_text_add(words->text, ", and so spent its budget");
}

/* It is true of the task, whichever of its jobs overran. */
static void add_tasks_overruns(const struct wording *words)
{
	const struct sv_root *root = words->root;
	const int64_t wcet_ns =
		sv_comparable_wcet_ns(words->run, &root->origin, &root->excess.work);

	sv_text_add(words->text, words->share->certain ? "it overran" : "it probably overran");
	if (words->share->certain && wcet_ns != SV_UNKNOWN)
		sv_text_format(words->text, " its WCET of %s", sv_duration(wcet_ns).text);
	else if (root->excess.usual.count)
		sv_text_format(words->text, " its usual %s of work",
			       sv_duration(root->excess.usual.work_ns).text);
	if (words->share->state == SV_STATE_WAITING)
		sv_text_add(words->text, ", and so spent its budget");
}

static void add_overrun(const struct wording *words)
{
	const struct sv_share *share = words->share;

	if (share->task != words->root->origin.task) {
		sv_text_add(words->text, sv_run_label(words->run, share->task));
		if (!words->brief)
			sv_text_format(words->text, " job %" PRIu32, share->job);
		sv_text_add(words->text, " ran past its WCET, and held ");
		add_victims_processor(words);
	} else if (words->brief) {
		add_tasks_overruns(words);
	} else if (!share->by_earlier_job) {
		add_own_overrun(words);
	} else {
		sv_text_format(words->text,
			       share->job == SV_NO_JOB ? "an earlier job" : "job %" PRIu32,
			       share->job);
		sv_text_format(words->text, " had overrun, and %s",
			       sv_has_server(words->run, words->root->origin.task)
				       ? "postponed its server's deadline"
				       : "spent its budget");
	}
}

static void add_own_work(const struct wording *words)
{
	const struct sv_root *root = words->root;
	const struct sv_job *job = &root->origin;
	const bool never_fits =
		root->allowed_ns != SV_UNKNOWN && root->excess.due_ns > root->allowed_ns;

	if (words->brief) {
		if (never_fits || words->share->certain)
			sv_text_format(words->text, "its %s work %s",
				       root->excess.usual.count ? "usual" : "own",
				       never_fits ? "does not fit its deadline"
						  : "leaves it too little time");
		else
			sv_text_add(words->text, "it probably needs that long");
		return;
	}
	sv_text_format(words->text, "%s ran for %s", words->subject,
		       sv_duration(job->running_ns).text);
	if (job->status == SV_JOB_FINISHED && root->excess.usual.count > 1 && !root->excess.overran)
		sv_text_add(words->text, ", with no unusual amount of work");
	if (root->allowed_ns != SV_UNKNOWN && job->running_ns > root->allowed_ns)
		sv_text_format(words->text, ", but its deadline allows %s %s",
			       job->number != SV_NO_JOB &&
					       sv_run_judge(words->run, job).deadline_ns ==
						       SV_UNKNOWN
				       ? "at most"
				       : "only",
			       sv_duration(root->allowed_ns).text);
}

static void add_budget(const struct wording *words)
{
	const struct sv_job *job = &words->root->origin;
	const int64_t budget_ns = words->run->registry.tasks.items[job->task].budget_ns;

	if (sv_has_server(words->run, job->task))
		sv_text_add(words->text, "its server's deadline had been postponed");
	else if (budget_ns)
		sv_text_format(words->text, "its budget of %s ran out",
			       sv_duration(budget_ns).text);
	else
		sv_text_add(words->text, "its budget ran out");
	if (budget_ns && words->root->excess.usual.work_ns > budget_ns)
		sv_text_format(words->text, ", since its usual work takes %s",
			       sv_duration(words->root->excess.usual.work_ns).text);
	else
		sv_text_add(words->text, ", though it had not overrun");
}

static void add_low_frequency(const struct wording *words)
{
	sv_text_add(words->text, "it ran at ");
	add_frequencies(words);
}

static void add_stalled(const struct wording *words)
{
	const struct sv_share *share = words->share;

	add_victims_processor(words);
	if (!share->certain)
		sv_text_add(words->text,
			    " was idle, and probably slow to wake or stalled from outside");
	else if (sv_series_any(&sv_run_cpu(words->run, share->cpu)->stalled, share->longest))
		sv_text_add(words->text, " was changing its frequency or its sleep state");
	else
		sv_text_add(words->text, " was asleep");
}

/* A processor that was mostly idle meanwhile, where the task is never seen to leave its own. */
static void add_pinning(const struct wording *words)
{
	const struct sv_run *run = words->run;
	const struct sv_share *share = words->share;
	const uint32_t victim = words->root->origin.task;

	if (share->waker != SV_NONE || sv_run_affinity(run, victim, share->longest.from_ns) >= 0)
		return;
	for (uint32_t cpu = 0; cpu < run->registry.processors.count; cpu++) {
		if (sv_lane_busy_ns(&sv_run_cpu(run, cpu)->lane, share->longest) <
			    sv_range_length(share->longest) / 2 &&
		    !sv_series_any(&sv_run_cpu(run, cpu)->lost, share->longest)) {
			sv_text_format(words->text,
				       "; it %s pinned to cpu %" PRId64 ", though another was idle",
				       run->registry.tasks.items[victim].is_pinned ? "is" : "seems",
				       run->registry.processors.items[share->cpu].id);
			return;
		}
	}
}

/* The culprit is the largest part of a cause, and may be a small one. */
static void add_other_culprits(const struct wording *words)
{
	if (!words->brief && words->share->others_ns > words->share->cost_ns / 2)
		sv_text_format(words->text, ", as others did for %s more",
			       sv_duration(words->share->others_ns).text);
}

static void add_preempted(const struct wording *words)
{
	add_ranked_task(words, words->share->task);
	/* With neither priorities nor deadlines, it may only have been non-preemptive. */
	sv_text_add(
		words->text,
		words->run->registry.info.scheduler.lacks_job_deadlines &&
				!words->run->registry.tasks.items[words->share->task].priority_name
			? " ran ahead of "
			: " outranked ");
	add_victim(words);
	add_other_culprits(words);
	add_pinning(words);
}

static void add_same_priority(const struct wording *words)
{
	add_ranked_task(words, words->share->task);
	sv_text_add(words->text, " kept its time slice ahead of ");
	add_victim(words);
	add_other_culprits(words);
}

static void add_inversion(const struct wording *words)
{
	add_ranked_task(words, words->share->task);
	sv_text_add(words->text, " held up ");
	add_victim(words);
	sv_text_add(words->text, ", in a priority inversion");
}

static void add_blocked(const struct wording *words)
{
	const struct sv_share *share = words->share;

	if (sv_is_behind_span(share)) {
		sv_text_format(words->text, "its thread was busy with %s",
			       sv_names_text(&words->run->track_store.names, share->name));
	} else if (share->name != SV_NONE) {
		sv_text_format(words->text, "it waited for the lock %s",
			       sv_names_text(&words->run->track_store.names, share->name));
		if (share->task != SV_NONE)
			sv_text_format(words->text, ", which %s held%s",
				       sv_run_label(words->run, share->task),
				       share->cpu == SV_NONE ? " while asleep" : "");
	} else if (share->task != SV_NONE) {
		sv_text_add(words->text, "its waker ");
		add_ranked_task(words, share->task);
		sv_text_add(words->text,
			    share->cpu != SV_NONE ? " was still at work" : " was itself asleep");
	} else if (share->longest.to_ns >= words->run->registry.info.end_ns) {
		sv_text_add(words->text, "nothing had woken it when the trace ended");
	} else {
		sv_text_add(words->text,
			    words->run->registry.info.scheduler.interrupts_wake
				    ? "it slept until a timer or another interrupt woke it"
				    : "it was suspended, and the trace does not say for what");
	}
}

static void add_interrupt(const struct wording *words)
{
	sv_text_format(words->text, "the handler of %s held ",
		       sv_names_text(&words->run->track_store.names, words->share->name));
	add_victims_processor(words);
}

static void add_interrupts_off(const struct wording *words)
{
	sv_text_format(words->text, "%s probably had interrupts off",
		       sv_run_label(words->run, words->share->task));
}

static void add_preemption_off(const struct wording *words)
{
	add_ranked_task(words, words->share->task);
	sv_text_add(words->text,
		    words->share->certain ? " was non-preemptive" : " probably had preemption off");
	if (words->share->waker != SV_NONE) {
		sv_text_add(words->text, ", and held up ");
		add_victim(words);
	}
}

static void add_rt_throttling(const struct wording *words)
{
	if (words->share->certain)
		sv_text_format(
			words->text, "real-time threads were throttled to %s%%, after ",
			sv_real(100 * words->run->registry.info.scheduler.real_time_share, 3).text);
	else
		sv_text_add(words->text, "real-time threads were probably throttled, after ");
	add_ranked_task(words, words->share->task);
	sv_text_add(words->text, " had kept their processor busy");
}

static void add_cpu_quota(const struct wording *words)
{
	if (words->share->waker == SV_NONE) {
		sv_text_add(words->text, "its cgroup");
	} else {
		sv_text_add(words->text, "the cgroup of ");
		add_victim(words);
	}
	sv_text_format(words->text, " had %sspent its CPU quota",
		       words->share->certain ? "" : "probably ");
}

static void add_io(const struct wording *words)
{
	const struct sv_share *share = words->share;
	const char *const name =
		share->name == SV_NONE ? ""
				       : sv_names_text(&words->run->track_store.names, share->name);

	add_victim(words);
	if (*name && share->named_by == SV_POINT_DISK_REQUEST) {
		sv_text_format(words->text, " waited for block device %s", name);
		return;
	}
	sv_text_add(words->text,
		    share->certain ? " waited for I/O" : " probably waited for I/O, in state D");
	sv_text_format(words->text, *name ? " in %s" : "%s", name);
}

static void add_page_faults(const struct wording *words)
{
	const struct sv_excess *excess = &words->root->excess;

	add_victim(words);
	if (words->share->state != SV_STATE_RUNNING)
		sv_text_add(words->text, " slept in major page faults");
	else if (words->brief)
		sv_text_add(words->text, " took page faults");
	else
		sv_text_format(words->text, " took %s page %s, against a usual %s",
			       sv_count(excess->work.faults).text,
			       sv_plural(excess->work.faults, "fault", "faults"),
			       sv_count(excess->usual.faults).text);
}

static void add_unknown(const struct wording *words)
{
	const struct sv_share *share = words->share;
	const struct sv_stored_cpu *cpu = share->cpu == SV_NONE || share->state != SV_STATE_WAITING
						  ? NULL
						  : sv_run_cpu(words->run, share->cpu);

	if (words->run->registry.info.hides_running)
		sv_text_add(words->text, "no dispatches are recorded, so ");
	else if (!cpu && words->run->registry.info.hides_waits)
		sv_text_add(words->text, "it was asleep or preempted, and ");
	else if (cpu && sv_series_any(&cpu->lost, share->longest))
		sv_text_add(words->text, "events were lost, so ");
	else if (cpu && !sv_lane_busy_ns(&cpu->lane, share->longest))
		sv_text_add(words->text, "a processor that it could use was idle, and ");
	sv_text_add(words->text, "the trace does not show why");
}

#define LIFT_THROTTLING                                                                            \
	"Make that thread sleep, or set kernel.sched_rt_runtime_us to -1; from Linux 6.12, lower the fair server's runtime."
#define RAISE_QUOTA "Raise the cgroup's cpu.max, or give the thread a cgroup of its own."
#define RECORD_SECTIONS "To be sure, record the preemptirq events or run the "

static const struct rule rules[SV_ROOT_CAUSES] = {
	[SV_ROOT_UNKNOWN] = { "unknown", "cause not recorded", add_unknown, .remedy = "", "" },
	[SV_ROOT_OVERRUN] = { "overrun", "overrun", add_overrun,
			      .remedy =
				      "Bound that job's work, or allow for it in any WCET and budget.",
			      "Profile the extra time. To be sure that it is work, record the scheduler's events too." },
	[SV_ROOT_OWN_WORK] = { "own_work", "its usual work", add_own_work,
			       .remedy = "Shorten or split the work, or allow it more time.",
			       "Shorten the work, or lengthen the deadline. To be sure that it is work, record the scheduler's events too." },
	[SV_ROOT_BUDGET] = { "budget", "budget too small", add_budget,
			     .remedy = "Raise the task's budget (sched_runtime), with a margin." },
	[SV_ROOT_LOW_FREQUENCY] = { "low_frequency", "low frequency", add_low_frequency,
				    .remedy =
					    "Raise the lowest frequency, or use the performance governor." },
	[SV_ROOT_STALLED] = { "stalled", "processor stalled", add_stalled,
			      .remedy =
				      "Change frequency and sleep state less often, or allow for their latency.",
			      "Limit idle states with /dev/cpu_dma_latency. To be sure, run the hwlat tracer." },
	[SV_ROOT_PREEMPTED] = { "preempted", "preempted", add_preempted,
				.remedy =
					"Rank it higher, shorten the other's work, or run the two apart." },
	[SV_ROOT_SAME_PRIORITY] = { "same_priority", "peer's time slice", add_same_priority,
				    .remedy = "Give it a priority above its peers." },
	[SV_ROOT_PRIORITY_INVERSION] = { "priority_inversion", "priority inversion", add_inversion,
					 .remedy =
						 "Raise the waker's priority, or use locks with PTHREAD_PRIO_INHERIT." },
	[SV_ROOT_BLOCKED] = { "blocked", "blocked", add_blocked,
			      .remedy =
				      "Shorten what it waits for, or take the wait out of the job." },
	[SV_ROOT_INTERRUPT] = { "interrupt", "interrupt", add_interrupt,
				.remedy =
					"Move the interrupt to another processor (smp_affinity), or boot with threadirqs." },
	[SV_ROOT_INTERRUPTS_OFF] = { "interrupts_off", "interrupts off", add_interrupts_off,
				     .unsure_remedy =
					     "Shorten that section, or move its thread to another processor. " RECORD_SECTIONS
					     "irqsoff tracer." },
	[SV_ROOT_PREEMPTION_OFF] = { "preemption_off", "preemption off", add_preemption_off,
				     .remedy = "Shorten the non-preemptive section.",
				     "Shorten that section, or use a preemptible kernel. " RECORD_SECTIONS
				     "preemptoff tracer." },
	[SV_ROOT_RT_THROTTLING] = { "rt_throttling", "RT throttling", add_rt_throttling,
				    .remedy = LIFT_THROTTLING,
				    LIFT_THROTTLING " To be sure, read those settings." },
	[SV_ROOT_CPU_QUOTA] = { "cpu_quota", "CPU quota", add_cpu_quota, .remedy = RAISE_QUOTA,
				RAISE_QUOTA " To be sure, read nr_throttled in its cpu.stat." },
	[SV_ROOT_IO] = { "io", "I/O", add_io, .remedy = "Move the I/O to another thread.",
			 "Move the I/O to another thread. To be sure, record block:block_rq_issue." },
	[SV_ROOT_PAGE_FAULTS] = { "page_faults", "page faults", add_page_faults,
				  .remedy =
					  "Call mlockall(), and touch the memory before the loop." },
};

const char *sv_root_cause_name(enum sv_root_cause cause)
{
	return rules[(unsigned)cause < SV_COUNT(rules) ? cause : SV_ROOT_UNKNOWN].name;
}

const char *sv_root_cause_phrase(enum sv_root_cause cause)
{
	return rules[cause].phrase;
}

struct sv_diagnosis sv_diagnose(const struct sv_run *run, const struct sv_root *root)
{
	const struct sv_share *share = &root->share;
	const struct sv_task *task =
		share->task == SV_NONE ? NULL : &run->registry.tasks.items[share->task];
	const bool certain = share->certain && share->cause != SV_ROOT_UNKNOWN;

	return (struct sv_diagnosis){
		.root_cause = share->cause,
		.culprit = task ? task->name
			   : sv_culprit_is_name(share)
				   ? sv_names_text(&run->track_store.names, share->name)
				   : NULL,
		.culprit_task = task ? task->id : SV_UNKNOWN,
		.culprit_job = task && share->job != SV_NO_JOB ? share->job : SV_UNKNOWN,
		.certain = certain,
		.remedy = certain ? rules[share->cause].remedy
			  : share->cause == SV_ROOT_UNKNOWN && run->registry.info.hides_running
				  ? "To see why, record the scheduler's events too."
				  : rules[share->cause].unsure_remedy,
	};
}

static void add_clause(struct wording words)
{
	static const char *const effects[] = { [SV_STATE_RUNNING] = "lost",
					       [SV_STATE_WAITING] = "waited",
					       [SV_STATE_BLOCKED] = "was blocked for",
					       [SV_STATE_UNWOKEN] = "was woken" };
	const struct sv_share *share = words.share;
	const int64_t waiting_ns = sv_job_waiting_ns(&words.root->origin);
	const bool is_work = share->state == SV_STATE_RUNNING &&
			     (share->cause == SV_ROOT_OVERRUN || share->cause == SV_ROOT_OWN_WORK);

	if (!is_work) {
		sv_text_format(words.text, "%s %s %s%s%s", words.subject, effects[share->state],
			       words.root->sampled ? "roughly "
			       : words.root->origin.estimated && share->state == SV_STATE_UNWOKEN
				       ? "~"
				       : "",
			       sv_duration(share->cost_ns).text,
			       share->state == SV_STATE_UNWOKEN ? " late" : "");
		if (share->state == SV_STATE_WAITING &&
		    waiting_ns - share->cost_ns > waiting_ns / 10)
			sv_text_format(words.text, " (of %s in all)", sv_duration(waiting_ns).text);
		sv_text_add(words.text, ": ");
		words.subject = "it";
	}
	rules[share->cause].add_reason(&words);
}

void sv_add_root_clause(struct sv_text *text, const struct sv_run *run, const struct sv_root *root,
			const char *subject)
{
	const struct sv_share *second = &root->second;

	add_clause((struct wording){ text, run, root, &root->share, subject, false });
	/* The words for an overrun give its running time, of which a low frequency is a part. */
	if (second->cost_ns > 0 &&
	    !(second->cause == SV_ROOT_LOW_FREQUENCY && is_own_overrun(root, &root->share)) &&
	    !(root->share.cause == SV_ROOT_LOW_FREQUENCY && is_own_overrun(root, second)) &&
	    !(root->share.cause == SV_ROOT_OWN_WORK && second->state == SV_STATE_RUNNING)) {
		sv_text_add(text, "; ");
		add_clause((struct wording){ text, run, root, second, "it also", false });
	}
}

void sv_add_root_reason(struct sv_text *text, const struct sv_run *run, const struct sv_root *root)
{
	rules[root->share.cause].add_reason(
		&(struct wording){ text, run, root, &root->share, "it", true });
}
