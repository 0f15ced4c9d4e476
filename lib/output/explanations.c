#include "output/explanations.h"

#include "analysis/explain/causes.h"
#include "analysis/explain/explain.h"
#include "output/prose.h"
#include "output/summary.h"
#include "output/tables.h"

#include <inttypes.h>
#include <stdlib.h>

/* With fewer misses than this, the groups would only repeat the explanations. */
enum {
	GROUP_FROM = 4,
	PART_TEXT_AT = 22
};

/* Where thousands wait behind thousands, naming who held the processors for each of them would take
 * their product. The worst misses get that, as far as these counts of slices go, and so does any
 * short wait. */
enum {
	NAMED_ANYWAY = 4000000,
	NAMED_FOR_EACH_SLICE = 16,
	SHORT_WAIT = 256,
};

struct group {
	uint32_t task;
	enum sv_cause cause;
	int64_t misses;
	size_t worst; /* in the report's jobs */
};

struct report {
	struct sv_run *run;
	SV_ARRAY(struct sv_miss) jobs;
	SV_ARRAY(struct group) groups;
	struct sv_text text, words;
	int64_t slices_to_name;
};

static struct sv_explanation *explain_next(struct report *report, const struct sv_job *job,
					   bool *named, struct sv_error *error)
{
	struct sv_run *run = report->run;
	const bool waited = !sv_run_hides_running(run, job->task) && sv_job_waiting_ns(job) > 0;
	const int64_t slices =
		waited ? sv_slices_within(run, (struct sv_range){ job->release_ns + job->backlog_ns,
								  job->end_ns })
		       : 0;

	*named = slices <= SHORT_WAIT || report->slices_to_name > 0;
	report->slices_to_name -= slices;
	return (*named ? sv_explain : sv_explain_without_holders)(run, job, error);
}

static int compare_groups(const void *left, const void *right)
{
	const struct group *a = left, *b = right;

	return a->misses != b->misses ? sv_compare(b->misses, a->misses)
				      : sv_compare((int64_t)a->worst, (int64_t)b->worst);
}

static bool add_to_group(struct report *report, struct sv_idmap *by_key, size_t index)
{
	const struct sv_miss *miss = &report->jobs.items[index];
	enum sv_cause cause = SV_CAUSE_UNKNOWN;

	if (miss->job && !sv_find_largest_cause(report->run, miss->job, &cause))
		return false;

	const int64_t key = (int64_t)miss->task * SV_CAUSE_COUNT + cause;
	const uint32_t known = sv_idmap_find(by_key, key);

	if (known < report->groups.count) {
		report->groups.items[known].misses++;
		return true;
	}
	return sv_idmap_put(by_key, key, (uint32_t)report->groups.count) &&
	       SV_APPEND(report->groups, (struct group){ miss->task, cause, 1, index });
}

static bool gather_misses(struct report *report)
{
	const struct sv_misses *misses = sv_run_misses(report->run);
	struct sv_idmap by_key = { 0 };
	bool ok = misses && SV_EXTEND(report->jobs, misses->list.count) &&
		  sv_rank_misses(misses->list.items, misses->list.count, report->jobs.items);

	for (size_t i = 0; ok && i < report->jobs.count; i++)
		ok = add_to_group(report, &by_key, i);
	SV_SORT(report->groups, compare_groups);
	sv_idmap_free(&by_key);
	return ok;
}

/* Shorter than its outcome, to fit beside the cause. */
static void add_worst(struct sv_text *text, const struct sv_run *run, const struct sv_miss *miss)
{
	const struct sv_job *job = miss->job;

	sv_text_format(text, "job %" PRIu32, job->number);
	if (job->status == SV_JOB_ABORTED)
		sv_text_add(text, ", dropped");
	else if (sv_miss_overrun_ns(miss) > 0)
		sv_text_format(text, ", %s%s%s late",
			       sv_run_judge(run, job).lateness_ns > 0 ? "" : "at least ",
			       job->estimated ? "~" : "",
			       sv_duration(sv_miss_overrun_ns(miss)).text);
}

static bool text_group_rows(struct sv_table *table, void *context, struct sv_error *error)
{
	struct report *report = context;

	for (size_t i = 0; i < report->groups.count; i++) {
		const struct group *group = &report->groups.items[i];
		const struct sv_miss *worst = &report->jobs.items[group->worst];

		sv_text_clear(&report->words);
		if (worst->job)
			add_worst(&report->words, report->run, worst);
		if (report->words.failed)
			return sv_fail_memory(error);
		sv_table_row(table,
			     (struct sv_value[]){ SV_STRING(sv_run_label(report->run, group->task)),
						  SV_INTEGER(COUNT, group->misses),
						  SV_STRING(sv_cause_phrase(group->cause)),
						  SV_STRING(sv_text_string(&report->words)) });
	}
	return true;
}

static bool data_group_rows(struct sv_table *table, void *context, struct sv_error *error)
{
	const struct report *report = context;

	(void)error;
	for (size_t i = 0; i < report->groups.count; i++) {
		const struct group *group = &report->groups.items[i];
		const struct sv_task *task = &report->run->registry.tasks.items[group->task];
		const struct sv_job *worst = report->jobs.items[group->worst].job;

		sv_table_row(table, (struct sv_value[]){
					    SV_INTEGER(ID, task->id), SV_STRING(task->name),
					    SV_STRING(sv_cause_name(group->cause)),
					    SV_INTEGER(COUNT, group->misses),
					    SV_INTEGER(ID, worst ? worst->number : SV_UNKNOWN) });
	}
	return true;
}

static void add_part(struct sv_text *text, const char *name, int64_t time_ns, const char *words)
{
	if (time_ns == SV_UNKNOWN || (time_ns == 0 && !*words))
		return;
	sv_text_format(text, "  %-8s %9s%s", name, sv_duration(time_ns).text, *words ? "  " : "");
	sv_text_add_wrapped(text, words, PART_TEXT_AT);
}

static void add_words(struct report *report, int indent)
{
	sv_text_add_padded(&report->text, "", indent);
	sv_text_add_wrapped(&report->text, sv_text_string(&report->words), indent);
	report->text.failed |= report->words.failed;
	sv_text_clear(&report->words);
}

static bool add_text(struct report *report, const struct sv_miss *miss, struct sv_error *error)
{
	struct sv_run *run = report->run;

	sv_text_clear(&report->words);
	sv_describe_miss(&report->words, run, miss);
	add_words(report, 0);
	if (!miss->job)
		return true;

	bool named;
	struct sv_explanation *explanation = explain_next(report, miss->job, &named, error);

	if (!explanation)
		return false;
	sv_text_add(&report->words, explanation->summary);
	add_words(report, 2);
	sv_describe_times(&report->words, run, miss->job, ", ");
	add_words(report, 2);
	add_part(&report->text, "running", explanation->job.running_ns, explanation->running_text);
	add_part(&report->text, "backlog", explanation->job.backlog_ns, explanation->backlog_text);
	add_part(&report->text, "waiting", explanation->job.waiting_ns, explanation->waiting_text);
	add_part(&report->text, "blocked", explanation->job.blocked_ns, explanation->blocked_text);
	sv_explanation_free(explanation);
	return true;
}

static bool write_text(struct report *report, bool of_misses, FILE *out, struct sv_error *error)
{
	static const char *const columns[] = { "task", "misses", "largest cause", "worst", NULL };
	const struct sv_table_spec groups = { columns, text_group_rows, report, .rounded = true };
	const bool grouped = report->jobs.count >= GROUP_FROM;

	if (of_misses) {
		sv_text_add_printable(&report->text, report->run->name);
		sv_text_add(&report->text, ": ");
		sv_add_verdict(&report->text, report->run->metrics);
		sv_text_add(&report->text, grouped ? "\n\n" : "\n");
	}
	if (!sv_flush_text(&report->text, out, error) ||
	    (grouped && !sv_table_write(&groups, SV_FORM_TEXT, out, error)))
		return false;
	for (size_t i = 0; i < report->jobs.count && !ferror(out); i++) {
		sv_text_add(&report->text, of_misses ? "\n" : "");
		if (!add_text(report, &report->jobs.items[i], error) ||
		    !sv_flush_text(&report->text, out, error))
			return false;
	}
	return true;
}

static void add_holders(struct sv_text *text, const struct sv_explanation *explanation,
			int64_t origin_ns)
{
	sv_text_add(text, "[");
	for (size_t i = 0; i < explanation->holder_count; i++) {
		const struct sv_holder *holder = &explanation->holders[i];
		const int64_t deadline_ns = holder->server_deadline_ns;

		sv_text_format(text, "%s{\"task\": %" PRId64 ", \"name\": ", i ? ", " : "",
			       holder->task);
		sv_text_add_json(text, holder->name);
		sv_text_add(text, ", \"held\": ");
		sv_value_add(text, SV_INTEGER(DURATION, holder->held_ns), SV_FORM_JSON);
		sv_text_add(text, ", \"server_deadline\": ");
		sv_value_add(text,
			     SV_INTEGER(DURATION, deadline_ns == SV_UNKNOWN
							  ? deadline_ns
							  : origin_ns + deadline_ns),
			     SV_FORM_JSON);
		sv_text_add(text, "}");
	}
	sv_text_add(text, "]");
}

static const char *const data_columns[] = {
	SV_JOB_COLUMNS,
	"cause",
	"summary",
	"end",
	"median_running",
	"wcet",
	"lowest_mhz",
	"mean_mhz",
	"highest_mhz",
	"top_mhz",
	"running_at_top",
	"would_fit_at_top",
	"behind_job",
	"first_job",
	"first_cause",
	"holders",
	"idle",
	"asleep",
	"budget_exhaustions",
	"throttled",
	"running_text",
	"backlog_text",
	"waiting_text",
	"blocked_text",
	NULL,
};

static void explanation_values(const struct sv_explanation *explanation, const char *holders,
			       struct sv_value *values)
{
	const struct sv_value row[] = {
		SV_STRING(sv_cause_name(explanation->cause)),
		SV_STRING(explanation->summary),
		SV_INTEGER(INSTANT, explanation->job.end_ns),
		SV_INTEGER(DURATION, explanation->median_running_ns),
		SV_INTEGER(DURATION, explanation->wcet_ns),
		SV_REAL(REAL, explanation->lowest_mhz),
		SV_REAL(REAL, explanation->mean_mhz),
		SV_REAL(REAL, explanation->highest_mhz),
		SV_REAL(REAL, explanation->top_mhz),
		SV_INTEGER(DURATION, explanation->running_at_top_ns),
		SV_INTEGER(FLAG, explanation->would_fit_at_top),
		SV_INTEGER(ID, explanation->behind_job),
		SV_INTEGER(ID, explanation->first_job),
		SV_STRING(explanation->first_job == SV_UNKNOWN
				  ? NULL
				  : sv_cause_name(explanation->first_cause)),
		{ SV_VALUE_JSON, .text = holders },
		SV_INTEGER(DURATION, explanation->idle_ns),
		SV_INTEGER(DURATION, explanation->asleep_ns),
		SV_INTEGER(COUNT, explanation->budget_exhaustions),
		SV_INTEGER(DURATION, explanation->throttled_ns),
		SV_STRING(explanation->running_text),
		SV_STRING(explanation->backlog_text),
		SV_STRING(explanation->waiting_text),
		SV_STRING(explanation->blocked_text),
	};

	_Static_assert(SV_JOB_COLUMN_COUNT + SV_COUNT(row) + 1 == SV_COUNT(data_columns),
		       "a value for each column");
	for (size_t i = 0; i < SV_COUNT(row); i++)
		values[i] = row[i];
}

static bool data_rows(struct sv_table *table, void *context, struct sv_error *error)
{
	struct report *report = context;
	bool going = true;

	for (size_t i = 0; i < report->jobs.count && going; i++) {
		const struct sv_miss *miss = &report->jobs.items[i];
		bool named = false;
		struct sv_explanation *explanation =
			miss->job ? explain_next(report, miss->job, &named, error) : NULL;
		struct sv_value values[SV_COUNT(data_columns)];

		if (miss->job && !explanation)
			return false;
		for (size_t column = 0; column < SV_COUNT(values); column++)
			values[column] = SV_NOTHING;
		sv_miss_values(report->run, miss, values);
		sv_text_clear(&report->words);
		if (explanation) {
			add_holders(&report->words, explanation, sv_run_origin(report->run));
			explanation_values(explanation,
					   named ? sv_text_string(&report->words) : NULL,
					   values + SV_JOB_COLUMN_COUNT);
		}
		going = !report->words.failed && sv_table_row(table, values);
		sv_explanation_free(explanation);
	}
	return !report->words.failed || sv_fail_memory(error);
}

static bool write_data(struct report *report, enum sv_form form, FILE *out, struct sv_error *error)
{
	static const char *const group_columns[] = { "task",   "name",      "cause",
						     "misses", "worst_job", NULL };
	const struct sv_table_spec groups = { group_columns, data_group_rows, report,
					      .nested = true };
	const struct sv_table_spec jobs = { data_columns, data_rows, report,
					    sv_run_origin(report->run), .nested = true };

	if (form == SV_FORM_CSV)
		return sv_table_write(&jobs, form, out, error);
	fputs("{\"groups\": ", out);
	if (!sv_table_write(&groups, form, out, error))
		return false;
	fputs(", \"explanations\": ", out);
	if (!sv_table_write(&jobs, form, out, error))
		return false;
	fputs("}\n", out);
	return true;
}

bool sv_write_explanations(struct sv_run *run, const struct sv_job *job, enum sv_form form,
			   FILE *out, struct sv_error *error)
{
	struct report report = { .run = run,
				 .slices_to_name = NAMED_ANYWAY +
						   NAMED_FOR_EACH_SLICE *
							   sv_slices_within(run, SV_ALL_TIME) };
	bool ok = job ? SV_APPEND(report.jobs,
				  (struct sv_miss){ job->end_ns, job, job->task, SV_NONE })
		      : gather_misses(&report);

	if (!ok)
		sv_fail_memory(error);
	else
		ok = form == SV_FORM_TEXT ? write_text(&report, !job, out, error)
					  : write_data(&report, form, out, error);
	free(report.jobs.items);
	free(report.groups.items);
	sv_text_free(&report.text);
	sv_text_free(&report.words);
	return ok;
}
