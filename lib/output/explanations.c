#include "output/explanations.h"

#include "analysis/explain/causes.h"
#include "analysis/explain/explain.h"
#include "output/prose.h"
#include "output/rows.h"
#include "output/summary.h"
#include "output/tables.h"
#include "tables/explanations.h"
#include "tables/tables.h"

#include <inttypes.h>
#include <stdlib.h>

/* With fewer misses than this, the groups would only repeat the explanations. */
enum {
	GROUP_FROM = 4,
	PART_TEXT_AT = 22
};

struct group {
	uint32_t task;
	enum sv_cause cause;
	int64_t misses;
	size_t worst; /* a row of the explanations */
};

struct report {
	struct sv_run *run;
	struct sv_cursor cursor; /* on the explanations */
	SV_ARRAY(struct group) groups;
	struct sv_text text, words;
};

static int compare_groups(const void *left, const void *right)
{
	const struct group *a = left, *b = right;

	return a->misses != b->misses ? sv_compare(b->misses, a->misses)
				      : sv_compare((int64_t)a->worst, (int64_t)b->worst);
}

static bool add_to_group(struct report *report, struct sv_idmap *by_key, size_t index)
{
	const struct sv_miss *miss = sv_explained_miss(&report->cursor, index);
	enum sv_cause cause = SV_CAUSE_UNKNOWN;

	if (miss->job && !sv_find_largest_cause(report->run, miss->job, &cause))
		return false;

	const int64_t key = (int64_t)miss->task * SV_MOST_CAUSES + cause;
	const uint32_t known = sv_idmap_find(by_key, key);

	if (known < report->groups.count) {
		report->groups.items[known].misses++;
		return true;
	}
	return sv_idmap_put(by_key, key, (uint32_t)report->groups.count) &&
	       SV_APPEND(report->groups, (struct group){ miss->task, cause, 1, index });
}

static bool find_groups(struct report *report, struct sv_error *error)
{
	struct sv_idmap by_key = { 0 };
	bool ok = true;

	for (size_t i = 0; ok && i < report->cursor.count; i++)
		ok = add_to_group(report, &by_key, i);
	SV_SORT(report->groups, compare_groups);
	sv_idmap_free(&by_key);
	return ok || sv_fail_memory(error);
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

static bool write_text_groups(struct report *report, FILE *out, struct sv_error *error)
{
	static const char *const columns[] = { "task", "misses", "largest cause", "worst", NULL };
	struct sv_row_writer writer = { columns, SV_FORM_TEXT, .out = out };

	while (sv_next_pass(&writer)) {
		for (size_t i = 0; i < report->groups.count; i++) {
			const struct group *group = &report->groups.items[i];
			const struct sv_miss *worst =
				sv_explained_miss(&report->cursor, group->worst);

			sv_text_clear(&report->words);
			if (worst->job)
				add_worst(&report->words, report->run, worst);
			report->text.failed |= report->words.failed;
			sv_put_row(&writer,
				   (struct sv_value[]){
					   SV_STRING(sv_run_label(report->run, group->task)),
					   SV_INTEGER(COUNT, group->misses),
					   SV_STRING(sv_cause_phrase(group->cause)),
					   SV_STRING(sv_text_string(&report->words)) });
		}
	}
	return sv_end_rows(&writer, true, error);
}

static bool write_json_groups(const struct report *report, FILE *out, struct sv_error *error)
{
	static const char *const columns[] = {
		"task", "name", "cause", "misses", "worst_job", NULL
	};
	struct sv_row_writer writer = { columns, SV_FORM_JSON, .out = out };

	sv_next_pass(&writer);
	for (size_t i = 0; i < report->groups.count; i++) {
		const struct group *group = &report->groups.items[i];
		const struct sv_task *task = &report->run->registry.tasks.items[group->task];
		const struct sv_job *worst = sv_explained_miss(&report->cursor, group->worst)->job;

		sv_put_row(&writer, (struct sv_value[]){
					    SV_INTEGER(ID, task->id), SV_STRING(task->name),
					    SV_STRING(sv_cause_name(group->cause)),
					    SV_INTEGER(COUNT, group->misses),
					    SV_INTEGER(ID, worst ? worst->number : SV_UNKNOWN) });
	}
	return sv_end_rows(&writer, true, error);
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

static bool add_text(struct report *report, size_t number, struct sv_error *error)
{
	const struct sv_miss *miss = sv_explained_miss(&report->cursor, number);
	struct sv_run *run = report->run;

	sv_text_clear(&report->words);
	sv_describe_miss(&report->words, run, miss);
	add_words(report, 0);
	if (!miss->job)
		return true;
	if (!sv_cursor_read(&report->cursor, number, error))
		return false;

	const struct sv_explanation *explanation =
		&((const struct sv_explanation_row *)report->cursor.row)->why;

	sv_text_add(&report->words, explanation->summary);
	add_words(report, 2);
	sv_describe_times(&report->words, run, miss->job, ", ");
	add_words(report, 2);
	add_part(&report->text, "running", explanation->job.running_ns, explanation->running_text);
	add_part(&report->text, "backlog", explanation->job.backlog_ns, explanation->backlog_text);
	add_part(&report->text, "waiting", explanation->job.waiting_ns, explanation->waiting_text);
	add_part(&report->text, "blocked", explanation->job.blocked_ns, explanation->blocked_text);
	return true;
}

static bool write_text(struct report *report, FILE *out, struct sv_error *error)
{
	const bool of_misses = !report->cursor.job;
	const bool grouped = report->cursor.count >= GROUP_FROM;

	if (of_misses) {
		sv_text_add_printable(&report->text, report->run->name);
		sv_text_add(&report->text, ": ");
		sv_add_verdict(&report->text, report->run->metrics);
		sv_text_add(&report->text, grouped ? "\n\n" : "\n");
	}
	if (!sv_flush_text(&report->text, out, error) ||
	    (grouped && !write_text_groups(report, out, error)))
		return false;
	for (size_t i = 0; i < report->cursor.count && !ferror(out); i++) {
		sv_text_add(&report->text, of_misses ? "\n" : "");
		if (!add_text(report, i, error) || !sv_flush_text(&report->text, out, error))
			return false;
	}
	return true;
}

static bool write_json(struct report *report, FILE *out, struct sv_error *error)
{
	fputs("{\"groups\": ", out);
	if (!write_json_groups(report, out, error))
		return false;
	fputs(", \"explanations\": ", out);
	if (!sv_write_rows(&report->cursor, SV_FORM_JSON, out, error))
		return false;
	fputs("}\n", out);
	return true;
}

bool sv_write_explanations(struct sv_run *run, const struct sv_job *job, enum sv_form form,
			   FILE *out, struct sv_error *error)
{
	struct report report = { .run = run, .cursor = sv_cursor_on(&sv_explanations_table, run) };

	report.cursor.job = job;
	report.cursor.quick = form == SV_FORM_TEXT;

	const bool ok = sv_cursor_open(&report.cursor, error) &&
			(job || find_groups(&report, error)) &&
			(form == SV_FORM_TEXT   ? write_text(&report, out, error)
			 : form == SV_FORM_JSON ? write_json(&report, out, error)
						: sv_write_rows(&report.cursor, form, out, error));

	sv_cursor_close(&report.cursor);
	free(report.groups.items);
	sv_text_free(&report.text);
	sv_text_free(&report.words);
	return ok;
}
