#include "analysis/explain/sentences.h"

#include "analysis/explain/explain.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
	NAMED_IN_SUMMARY = 3,
	NAMED_IN_DETAIL = 4
};

static struct sv_figure times_as_long(int64_t part_ns, int64_t whole_ns)
{
	const double ratio = (double)part_ns / (double)whole_ns;

	return sv_real(ratio < 100 ? ratio : round(ratio), fabs(ratio - 1) < 0.1 ? 3
							   : ratio < 10          ? 2
							   : ratio < 100         ? 3
										 : 15);
}

static struct sv_figure mhz(double value)
{
	return sv_real(value >= 100 ? round(value) : value, 6);
}

struct sv_figure sv_story_instant(const struct sv_story *story, int64_t time_ns)
{
	const struct sv_job *job = story->findings->job;

	return sv_instant(time_ns, sv_run_clock(story->run, job->end_ns - job->release_ns));
}

static void begin_sentence(struct sv_text *text)
{
	if (text->bytes.count)
		sv_text_add(text, " ");
}

static bool slowed(const struct sv_findings *findings)
{
	return findings->work_ns < findings->job->running_ns;
}

/* A median of the job alone says nothing about it. */
static bool has_peers(const struct sv_findings *findings)
{
	return findings->finished_jobs > (findings->job->status == SV_JOB_FINISHED);
}

static bool was_late(const struct sv_story *story, int64_t number)
{
	const struct sv_job *job = sv_run_job(story->run, story->findings->job->task, number);

	return job && sv_run_judge(story->run, job).missed;
}

static void add_holder_names(struct sv_text *text, const struct sv_story *story)
{
	const struct sv_waits *waits = story->findings->waits;
	/* "and 1 other" would be no shorter than its name. */
	const size_t count = waits->holds.count,
		     named = count > NAMED_IN_SUMMARY + 1 ? NAMED_IN_SUMMARY : count;

	if (story->findings->depth != SV_WITH_HOLDS)
		sv_text_add(text, "other tasks");
	for (size_t i = 0; i < named; i++)
		sv_text_format(text, "%s%s",
			       i == 0           ? ""
			       : i + 1 == count ? " and "
						: ", ",
			       sv_run_label(story->run, waits->holds.items[i].task));
	if (named < count)
		sv_text_format(text, " and %zu others", count - named);
}

/* Each clause follows "It" or "it also". */

/* A WCET is stated for a speed that the trace need not show, so it gets no ratio. */
static void add_overrun(struct sv_text *text, const struct sv_story *story)
{
	const struct sv_findings *findings = story->findings;
	const struct sv_figure running = sv_duration(findings->job->running_ns);
	const bool finished = findings->job->status == SV_JOB_FINISHED;

	if (findings->past_wcet)
		sv_text_format(text, "overran its WCET of %s, running %s%s",
			       sv_duration(story->data->wcet_ns).text, running.text,
			       finished ? "" : " without finishing");
	else if (findings->median_work_ns > 0)
		sv_text_format(text, "overran, doing %s times its usual work in %s%s",
			       times_as_long(findings->work_ns, findings->median_work_ns).text,
			       running.text, finished ? "" : " without finishing");
	else
		sv_text_format(text, "overran, running %s where it usually takes no time",
			       running.text);
}

static void add_throttling(struct sv_text *text, const struct sv_story *story)
{
	const struct sv_findings *findings = story->findings;

	sv_text_format(text, "was throttled for %s when ",
		       sv_duration(findings->cost_ns[SV_CAUSE_THROTTLED]).text);
	if (findings->overran && findings->cause != SV_CAUSE_OVERRUN) {
		sv_text_add(text, "it overran ");
		if (findings->past_wcet)
			sv_text_format(text, "its WCET of %s ",
				       sv_duration(story->data->wcet_ns).text);
		sv_text_add(text, "and ");
	}
	sv_text_add(text, !findings->overran && findings->job->backlog_ns
				  ? "the budget left by its earlier job ran out"
				  : "its budget ran out");
}

static void add_low_frequency(struct sv_text *text, const struct sv_story *story)
{
	const struct sv_speed *speed = &story->findings->speed;

	sv_text_format(text, "ran at a low frequency (%s%s of %s MHz), which cost %s",
		       speed->lowest_mhz < speed->highest_mhz ? "on average " : "",
		       mhz(speed->mean_mhz).text, mhz(speed->top_mhz).text,
		       sv_duration(story->findings->cost_ns[SV_CAUSE_LOW_FREQUENCY]).text);
}

static void add_own_work(struct sv_text *text, const struct sv_story *story)
{
	const struct sv_findings *findings = story->findings;
	const struct sv_job_info *job = &story->data->job;

	sv_text_format(text, "ran for %s", sv_duration(job->running_ns).text);
	if (job->status == SV_JOB_FINISHED && has_peers(findings) && !findings->overran)
		sv_text_add(text, ", with no unusual amount of work");
	if (findings->allowed_ns != SV_UNKNOWN && job->running_ns > findings->allowed_ns)
		sv_text_format(text, ", but its deadline allows %s %s",
			       job->deadline_ns == SV_UNKNOWN ? "at most" : "only",
			       sv_duration(findings->allowed_ns).text);
}

/* The holders are those of the whole wait, so it is the whole wait that is given with them. */
static void add_interference(struct sv_text *text, const struct sv_story *story)
{
	const struct sv_findings *findings = story->findings;
	const struct sv_waits *waits = findings->waits;
	const int64_t waiting_ns = story->data->job.waiting_ns;

	sv_text_format(text, "waited %s%s%s behind ", sv_duration(waiting_ns).text,
		       findings->cause == SV_CAUSE_THROTTLED ? " in all" : "",
		       waits->idle_ns || findings->cost_ns[SV_CAUSE_UNDISPATCHED] ? ", partly"
										  : "");
	add_holder_names(text, story);
	if (waits->asleep_ns - findings->cost_ns[SV_CAUSE_UNDISPATCHED] > waiting_ns / 2)
		sv_text_add(text, " while another processor slept");
}

static void add_undispatched(struct sv_text *text, const struct sv_story *story)
{
	const struct sv_waits *waits = story->findings->waits;
	const int64_t cost_ns = story->findings->cost_ns[SV_CAUSE_UNDISPATCHED];
	const char *why = "with a processor it could use standing free";

	if (!waits->idle_ns && !waits->asleep_ns)
		why = "to be dispatched";
	else if (!waits->idle_ns)
		why = "while every processor it could use was asleep";
	else if (!waits->asleep_ns || (waits->idle_ns == cost_ns && !waits->exhaustions))
		why = "although a processor it could use was idle";
	sv_text_format(text, "waited %s %s", sv_duration(cost_ns).text, why);
}

static void add_backlog(struct sv_text *text, const struct sv_story *story)
{
	const struct sv_explanation *data = story->data;

	sv_text_format(text, "queued %s%s behind its own ", data->job.estimated ? "~" : "",
		       sv_duration(data->job.backlog_ns).text);
	if (data->behind_job == SV_UNKNOWN)
		sv_text_add(text, "earlier job");
	else
		sv_text_format(text, "%sjob %" PRId64,
			       was_late(story, data->behind_job) ? "late " : "", data->behind_job);
}

static void add_clause(struct sv_text *text, const struct sv_story *story, enum sv_cause cause)
{
	switch (cause) {
	case SV_CAUSE_OVERRUN:
		add_overrun(text, story);
		break;
	case SV_CAUSE_LOW_FREQUENCY:
		add_low_frequency(text, story);
		break;
	case SV_CAUSE_INTERFERENCE:
		add_interference(text, story);
		break;
	case SV_CAUSE_UNDISPATCHED:
		add_undispatched(text, story);
		break;
	case SV_CAUSE_THROTTLED:
		add_throttling(text, story);
		break;
	case SV_CAUSE_BACKLOG:
		add_backlog(text, story);
		break;
	case SV_CAUSE_BLOCKED:
		sv_add_blocked_clause(text, story);
		break;
	case SV_CAUSE_OWN_WORK:
	case SV_CAUSE_UNKNOWN:
		add_own_work(text, story);
		break;
	}
}

static const char *link_to_second(const struct sv_findings *findings)
{
	const enum sv_cause second = findings->second_cause;

	if (second == SV_CAUSE_THROTTLED || second == SV_CAUSE_BLOCKED)
		return ", and ";
	/* The throttled time is a part of that wait, not an addition to it. */
	if (second == SV_CAUSE_INTERFERENCE && findings->cause == SV_CAUSE_THROTTLED)
		return "; it ";
	return "; it also ";
}

static const char forced_words[] = "the scheduler forced its completion";

static void add_response_alone(struct sv_text *text, const struct sv_story *story)
{
	const struct sv_findings *findings = story->findings;
	const struct sv_job *job = findings->job;
	const int64_t response_ns = job->end_ns - job->release_ns;

	if (job->status == SV_JOB_FINISHED && has_peers(findings) &&
	    findings->median_response_ns > 0)
		sv_text_format(text, "It took %s against a median of %s, but the",
			       sv_duration(response_ns).text,
			       sv_duration(findings->median_response_ns).text);
	else
		sv_text_add(text, "The");
	sv_text_add(text, " trace records no dispatches, so it cannot tell running from waiting");
	sv_text_format(text, "%s%s.", job->forced ? "; " : "", job->forced ? forced_words : "");
}

void sv_write_summary(struct sv_text *text, const struct sv_story *story)
{
	const struct sv_findings *findings = story->findings;
	const struct sv_job *job = findings->job;

	if (findings->cause == SV_CAUSE_UNKNOWN) {
		add_response_alone(text, story);
		return;
	}
	sv_text_add(text, "It ");
	add_clause(text, story, findings->cause);
	if (findings->second_cause != SV_CAUSE_UNKNOWN) {
		sv_text_add(text, link_to_second(findings));
		add_clause(text, story, findings->second_cause);
	} else if (job->running_ns == job->end_ns - job->release_ns && !job->forced) {
		sv_text_add(text, "; it never waited");
	} else if (job->running_ns == 0 && !story->run->registry.info.hides_running) {
		sv_text_add(text, ", and never ran");
	}
	if (job->forced)
		sv_text_format(text, "; %s", forced_words);
	sv_text_add(text, ".");
}

static void add_speed(struct sv_text *text, const struct sv_story *story)
{
	const struct sv_explanation *data = story->data;
	const struct sv_job *job = story->findings->job;
	const int64_t sooner_ns = job->running_ns - data->running_at_top_ns;
	const char *top = isnan(story->run->registry.clusters.items[0].top_mhz)
				  ? "the highest seen"
				  : "the cluster's highest";
	/* A faster clock would have shortened its waits too, by how much the trace cannot say. */
	const char *still_late = job->running_ns == job->end_ns - job->release_ns
					 ? ", and would still have been late"
					 : ", and after the same waits would still have been late";

	begin_sentence(text);
	sv_text_format(text, "It ran at %s", mhz(data->lowest_mhz).text);
	if (data->lowest_mhz < data->highest_mhz)
		sv_text_format(text, " to %s", mhz(data->highest_mhz).text);
	if (!slowed(story->findings)) {
		sv_text_format(text, " MHz, %s.", top);
		return;
	}
	sv_text_format(text, " MHz. At %s, %s MHz, the same cycles take %s", top,
		       mhz(data->top_mhz).text, sv_duration(data->running_at_top_ns).text);
	if (data->job.missed && data->would_fit_at_top != SV_UNKNOWN)
		sv_text_add(text, data->would_fit_at_top ? ", and would have fitted" : still_late);
	else if (data->job.missed && job->status == SV_JOB_FINISHED)
		sv_text_add(text, job->end_ns - sooner_ns > job->reported_ns
					  ? still_late
					  : ", and would have ended before the miss was reported");
	sv_text_add(text, ".");
}

static void add_budget(struct sv_text *text, const struct sv_story *story)
{
	const struct sv_waits *waits = story->findings->waits;

	begin_sentence(text);
	if (waits->exhaustions == 1)
		sv_text_format(text, "Its budget ran out at %s",
			       sv_story_instant(story, waits->first_exhaustion_ns).text);
	else if (waits->exhaustions == 2)
		sv_text_format(text, "Its budget ran out twice, first at %s",
			       sv_story_instant(story, waits->first_exhaustion_ns).text);
	else
		sv_text_format(text, "Its budget ran out %" PRId64 " times, first at %s",
			       waits->exhaustions,
			       sv_story_instant(story, waits->first_exhaustion_ns).text);
	if (waits->first_server_deadline_ns != SV_UNKNOWN &&
	    waits->last_server_deadline_ns > waits->first_server_deadline_ns)
		sv_text_format(text, ", moving its server deadline from %s to %s",
			       sv_story_instant(story, waits->first_server_deadline_ns).text,
			       sv_story_instant(story, waits->last_server_deadline_ns).text);
	if (story->data->throttled_ns > 0)
		sv_text_format(text, "; that brought about %s of the wait",
			       sv_duration(waits->throttled_ns).text);
	sv_text_add(text, ".");
}

static void add_against_median(struct sv_text *text, const struct sv_explanation *data)
{
	const struct sv_figure ratio = times_as_long(data->job.running_ns, data->median_running_ns);

	sv_text_add(text, data->job.status == SV_JOB_FINISHED ? "That time is "
							      : "Unfinished, that time is ");
	if (strcmp(ratio.text, "1") != 0)
		sv_text_format(text, "%s times ", ratio.text);
	else if (data->job.running_ns != data->median_running_ns)
		sv_text_add(text, "about ");
	sv_text_format(text, "the task's median of %s", sv_duration(data->median_running_ns).text);
}

static bool summary_names_overrun(const struct sv_findings *findings)
{
	return findings->cause == SV_CAUSE_OVERRUN || findings->cause == SV_CAUSE_THROTTLED ||
	       findings->second_cause == SV_CAUSE_OVERRUN ||
	       findings->second_cause == SV_CAUSE_THROTTLED;
}

void sv_write_running(struct sv_text *text, const struct sv_story *story)
{
	const struct sv_explanation *data = story->data;

	if (data->job.running_ns <= 0)
		return;
	if (!has_peers(story->findings))
		sv_text_add(text, "No other job of the task finished");
	else if (data->median_running_ns > 0)
		add_against_median(text, data);
	if (story->findings->past_wcet && !summary_names_overrun(story->findings))
		sv_text_format(text, "%s ran past its WCET of %s",
			       text->bytes.count ? "; it" : "It", sv_duration(data->wcet_ns).text);
	else if (data->wcet_ns != SV_UNKNOWN)
		sv_text_format(text, "%s WCET is %s", text->bytes.count ? "; its" : "Its",
			       sv_duration(data->wcet_ns).text);
	if (text->bytes.count)
		sv_text_add(text, ".");
	if (data->running_at_top_ns != SV_UNKNOWN)
		add_speed(text, story);
	if (data->budget_exhaustions && data->job.waiting_ns == 0)
		add_budget(text, story);
}

void sv_write_backlog(struct sv_text *text, const struct sv_story *story)
{
	const struct sv_explanation *data = story->data;

	if (data->behind_job == SV_UNKNOWN)
		return;
	sv_text_format(text, "Behind job %" PRId64, data->behind_job);
	if (data->first_job != data->behind_job)
		sv_text_format(text, ". The %s job %" PRId64,
			       was_late(story, data->first_job)
				       ? "first late job of this backlog was"
				       : "backlog began with",
			       data->first_job);
	if (data->first_cause != SV_CAUSE_UNKNOWN)
		sv_text_format(text, ", which %s", sv_cause_phrase(data->first_cause));
	sv_text_add(text, ".");
}

static void add_holds(struct sv_text *text, const struct sv_story *story)
{
	const struct sv_waits *waits = story->findings->waits;

	sv_text_add(text, "The processors it could use were held by ");
	for (size_t i = 0; i < waits->holds.count && i < NAMED_IN_DETAIL; i++) {
		const struct sv_hold *hold = &waits->holds.items[i];

		sv_text_format(text, "%s%s for %s", i ? ", " : "",
			       sv_run_label(story->run, hold->task),
			       sv_duration(hold->held_ns).text);
		if (hold->server_deadline_ns != SV_UNKNOWN)
			sv_text_format(text, " (%s%s %s)", i ? "" : "server ",
				       hold->deadline_moved ? "deadlines from" : "deadline",
				       sv_story_instant(story, hold->server_deadline_ns).text);
		else if (hold->job_deadline_ns != SV_UNKNOWN)
			sv_text_format(text, " (deadline %s%s)",
				       sv_story_instant(story, hold->job_deadline_ns).text,
				       hold->non_preemptive ? ", non-preemptive" : "");
		else
			sv_add_priority(text, story->run, hold->priority, hold->boosted);
	}
	if (waits->holds.count > NAMED_IN_DETAIL)
		sv_text_format(text, ", and %zu more", waits->holds.count - NAMED_IN_DETAIL);
	sv_text_add(text, ".");
}

static void add_own_server_deadline(struct sv_text *text, const struct sv_story *story)
{
	const struct sv_job *job = story->findings->job;
	const int64_t deadline_ns = story->findings->waits->first_server_deadline_ns,
		      period_ns = story->run->params.items[job->task].period_ns;
	/* The margin is for a release and a deadline that were each rounded. */
	const bool pushed =
		period_ns != SV_UNKNOWN && deadline_ns - 2 > job->release_ns + period_ns;

	sv_text_format(text,
		       pushed ? " Earlier jobs had pushed its own server deadline out to %s."
			      : " Its own server deadline was %s.",
		       sv_story_instant(story, deadline_ns).text);
}

static void add_own_priority(struct sv_text *text, const struct sv_story *story)
{
	const struct sv_job *job = story->findings->job;
	const struct sv_trace_info *info = &story->run->registry.info;
	const double priority =
		sv_series_at(&sv_run_task(story->run, job->task)->counters[SV_COUNTER_PRIORITY],
			     job->release_ns);

	if (info->priority_name && !isnan(priority))
		sv_text_format(text, " Its own priority was %s.",
			       info->priority_name(priority).text);
}

void sv_write_waiting(struct sv_text *text, const struct sv_story *story)
{
	const struct sv_explanation *data = story->data;
	const struct sv_waits *waits = story->findings->waits;

	if (story->findings->depth != SV_WITH_HOLDS)
		sv_text_format(text,
			       "--explain=%" PRId64 ":%" PRId64 " names who held the processors.",
			       data->job.task, data->job.job);
	if (waits->holds.count)
		add_holds(text, story);
	if (waits->holds.count && !waits->exhaustions &&
	    waits->first_server_deadline_ns != SV_UNKNOWN)
		add_own_server_deadline(text, story);
	if (waits->holds.count)
		add_own_priority(text, story);
	if (data->idle_ns > 0) {
		begin_sentence(text);
		sv_text_format(text, "A processor it could use was idle for %s.",
			       sv_duration(data->idle_ns).text);
	}
	if (data->asleep_ns > 0) {
		begin_sentence(text);
		sv_text_format(text, "A processor it could use was asleep for %s%s.",
			       data->idle_ns > 0 ? "another " : "",
			       sv_duration(data->asleep_ns).text);
	}
	if (waits->exhaustions && data->job.waiting_ns > 0)
		add_budget(text, story);
}
