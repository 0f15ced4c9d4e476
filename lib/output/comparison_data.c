/* A comparison as CSV or JSON. */
#include "output/comparison.h"

#include "output/prose.h"
#include "output/rows.h"
#include "tables/jobs.h"

#include <inttypes.h>
#include <stdio.h>

enum {
	INDENT = 2
};

struct change_writer {
	const struct sv_comparison *comparison;
	struct sv_row_writer writer;
};

static bool put(struct sv_row_writer *writer, const char *key, const char *subject,
		const struct sv_change *change)
{
	return sv_put_row(writer, (struct sv_value[]){ SV_STRING(key), SV_STRING(subject),
						       change->values[SV_A], change->values[SV_B],
						       change->change });
}

static bool put_change(const struct sv_change *change, void *context)
{
	struct change_writer *changes = context;
	const struct sv_comparison *comparison = changes->comparison;
	char key[96];

	snprintf(key, sizeof(key), "%s%s", change->prefix, change->key);
	if (!put(&changes->writer, key, change->subject, change))
		return false;
	if (!change->has_rate || !sv_lengths_differ(comparison))
		return true;

	struct sv_change rate =
		sv_change_between(sv_rate_in(comparison, SV_A, change->values[SV_A]),
				  sv_rate_in(comparison, SV_B, change->values[SV_B]));

	if (!sv_value_is_known(change->change))
		rate.change = change->change;
	snprintf(key, sizeof(key), "%s%s_per_second", change->prefix, change->key);
	return put(&changes->writer, key, change->subject, &rate);
}

static bool put_changed_job(struct change_writer *changes, const struct sv_changed_job *changed)
{
	const struct sv_job *job = sv_changed_job_in(changes->comparison, changed,
						     changed->missed_in, SV_LOCAL(sv_job));
	struct sv_value missed[SV_SIDES];
	char key[32];

	for (enum sv_side side = SV_A; side < SV_SIDES; side++)
		missed[side] = changed->job_indices[side] != SV_NONE
				       ? SV_INTEGER(FLAG, side == changed->missed_in)
				       : SV_NOTHING;

	const struct sv_change change = sv_change_between(missed[SV_A], missed[SV_B]);

	snprintf(key, sizeof(key), "missed_job_%" PRIu32, job->number);
	return put(&changes->writer, key,
		   sv_run_label(changes->comparison->runs[changed->missed_in], job->task), &change);
}

static struct sv_value first_difference(const struct sv_comparison *comparison)
{
	return SV_INTEGER(DURATION, comparison->divergence.time_ns);
}

/* JSON has keys of its own for the first difference and the changed jobs. */
static bool write_changes(const struct sv_comparison *comparison, enum sv_form form, FILE *out,
			  struct sv_error *error)
{
	static const char *const columns[] = { "metric", "task", "a", "b", "change", NULL };
	const struct sv_change divergence = { .values = { first_difference(comparison),
							  first_difference(comparison) },
					      .change = SV_NOTHING };
	struct change_writer changes = { comparison, { columns, form, .out = out } };
	bool more = sv_next_pass(&changes.writer) &&
		    sv_walk_total_changes(comparison, put_change, &changes) &&
		    (form == SV_FORM_JSON ||
		     put(&changes.writer, "first_difference", NULL, &divergence));

	for (size_t i = 0; more && i < comparison->tasks.count; i++)
		more = sv_walk_task_changes(&comparison->tasks.items[i], put_change, &changes);
	for (size_t i = 0; more && i < comparison->names.count; i++)
		more = sv_walk_name_changes(&comparison->names.items[i], put_change, &changes);
	for (size_t i = 0; more && form != SV_FORM_JSON && i < comparison->changed.count; i++)
		more = put_changed_job(&changes, &comparison->changed.items[i]);
	return sv_end_rows(&changes.writer, true, error);
}

static void add_unmatched(struct sv_text *text, const struct sv_comparison *comparison,
			  enum sv_side side)
{
	bool any = false;

	sv_text_format(text, ",\n  \"only_in_%c\": [", side == SV_A ? 'a' : 'b');
	for (size_t i = 0; i < comparison->tasks.count; i++) {
		const struct sv_task_pair *pair = &comparison->tasks.items[i];

		if (pair->rows[sv_other_side(side)])
			continue;
		sv_text_format(text, "%s\n    {\"task\": %" PRId64 ", \"name\": ", any ? "," : "",
			       pair->rows[side]->figures.id);
		sv_text_add_json(text, pair->rows[side]->figures.name);
		sv_text_add(text, "}");
		any = true;
	}
	sv_text_add(text, any ? "\n  ]" : "]");
}

static void describe_side(const struct sv_run *run, const struct sv_job *job,
			  struct sv_value *values)
{
	const struct sv_job_info info = sv_run_job_info(run, job);

	values[0] = SV_STRING(sv_status_name(job->status));
	values[1] = SV_INTEGER(DURATION, job->release_ns);
	values[2] = SV_INTEGER(DURATION, info.response_ns);
	values[3] = SV_INTEGER(DURATION, info.lateness_ns);
}

static bool write_changed_jobs(const struct sv_comparison *comparison, FILE *out,
			       struct sv_error *error)
{
	enum {
		FIRST_OF_SIDES = 4,
		OF_EACH_SIDE = 4
	};
	static const char *const columns[] = { "task",     "name",      "job",        "missed_in",
					       "a_status", "a_release", "a_response", "a_lateness",
					       "b_status", "b_release", "b_response", "b_lateness",
					       NULL };
	struct sv_row_writer writer = { columns, SV_FORM_JSON, .out = out };
	bool more = sv_next_pass(&writer);

	for (size_t i = 0; more && i < comparison->changed.count; i++) {
		const struct sv_changed_job *changed = &comparison->changed.items[i];
		const struct sv_job *job = sv_changed_job_in(comparison, changed,
							     changed->missed_in, SV_LOCAL(sv_job));
		const struct sv_task *task =
			&comparison->runs[changed->missed_in]->registry.tasks.items[job->task];
		struct sv_value values[FIRST_OF_SIDES + SV_SIDES * OF_EACH_SIDE] = {
			SV_INTEGER(ID, task->id),
			SV_STRING(task->name),
			SV_INTEGER(ID, job->number),
			SV_STRING(changed->missed_in == SV_A ? "a" : "b"),
		};

		for (size_t at = FIRST_OF_SIDES; at < SV_COUNT(values); at++)
			values[at] = SV_NOTHING;
		for (enum sv_side side = SV_A; side < SV_SIDES; side++)
			if (changed->job_indices[side] != SV_NONE)
				describe_side(comparison->runs[side],
					      sv_changed_job_in(comparison, changed, side,
								SV_LOCAL(sv_job)),
					      values + FIRST_OF_SIDES +
						      (size_t)side * OF_EACH_SIDE);
		more = sv_put_row(&writer, values);
	}
	return sv_end_rows(&writer, true, error);
}

static bool write_json(const struct sv_comparison *comparison, struct sv_text *text, FILE *out,
		       struct sv_error *error)
{
	sv_text_add(text, "{\n  \"a\": ");
	sv_add_summary_json(text, comparison->runs[SV_A]->metrics, INDENT);
	sv_text_add(text, ",\n  \"b\": ");
	sv_add_summary_json(text, comparison->runs[SV_B]->metrics, INDENT);
	sv_text_add(text, ",\n  \"first_difference\": ");
	sv_value_add(text, first_difference(comparison), SV_FORM_JSON);
	sv_text_format(text, ",\n  \"schedules_compared\": %s",
		       comparison->divergence.kind == SV_DIVERGENCE_UNKNOWN ? "false" : "true");
	add_unmatched(text, comparison, SV_A);
	add_unmatched(text, comparison, SV_B);
	sv_text_add(text, ",\n  \"changed_jobs\": ");
	if (!sv_flush_text(text, out, error) || !write_changed_jobs(comparison, out, error))
		return false;
	fputs(",\n  \"changes\": ", out);
	if (!write_changes(comparison, SV_FORM_JSON, out, error))
		return false;
	fputs("\n}\n", out);
	return true;
}

bool sv_write_comparison_data(const struct sv_comparison *comparison, enum sv_form form, FILE *out,
			      struct sv_error *error)
{
	struct sv_text text = { 0 };
	const bool ok = form == SV_FORM_CSV ? write_changes(comparison, form, out, error)
					    : write_json(comparison, &text, out, error);

	sv_text_free(&text);
	return ok;
}
