#include "formats/litmus/job_stats.h"

#include "formats/litmus/merge.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
	ENTRIES_A_STEP = 256,
	/* Nothing marks the kernels that record execution times, so this share must make sense. */
	TRUSTED_PERCENT = 95,
};

struct row {
	int64_t release_ns, deadline_ns, finish_ns, execution_ns;
	uint32_t job, preemptions, migrations;
	uint16_t pid;
	bool forced;
};

struct task {
	uint32_t job;      /* that was last dispatched */
	uint32_t left_job; /* that was last switched away, or SV_NO_JOB */
	uint8_t left_cpu;
	bool completed; /* since it was dispatched */
};

struct listing {
	struct sv_litmus_prescan *prescan;
	struct task *tasks;
	SV_ARRAY(struct row) rows;
	struct sv_idmap row_ids;
};

static int64_t row_id(const struct sv_litmus_entry *entry)
{
	return (int64_t)entry->pid << 32 | entry->job;
}

/* Finds or adds. NULL when memory runs out. */
static struct row *row_of(struct listing *listing, const struct sv_litmus_entry *entry)
{
	const uint32_t known = sv_idmap_find(&listing->row_ids, row_id(entry));
	const size_t index = listing->rows.count;
	const struct row row = { .release_ns = SV_UNKNOWN,
				 .finish_ns = SV_UNKNOWN,
				 .job = entry->job,
				 .pid = entry->pid };

	if (known != SV_NONE)
		return &listing->rows.items[known];
	return index < SV_NONE && SV_APPEND(listing->rows, row) &&
			       sv_idmap_put(&listing->row_ids, row_id(entry), (uint32_t)index)
		       ? &listing->rows.items[index]
		       : NULL;
}

static bool take(struct listing *listing, const struct sv_litmus_entry *entry)
{
	struct sv_litmus_prescan *prescan = listing->prescan;
	const uint32_t index = sv_litmus_task_of(prescan, entry->pid);

	if (index == SV_NONE)
		return true;

	struct task *task = &listing->tasks[index];

	if (entry->type == SV_LITMUS_SWITCH_AWAY) {
		/* The switch after a completion has the number of a job that has not run. */
		const bool ran =
			!task->completed ||
			sv_litmus_flags(&prescan->job_flags, index, entry->job) & SV_LITMUS_RUNS_ON;

		task->left_job = ran ? entry->job : SV_NO_JOB;
		task->left_cpu = entry->cpu;
	}
	if (entry->type != SV_LITMUS_RELEASE && entry->type != SV_LITMUS_COMPLETION &&
	    entry->type != SV_LITMUS_SWITCH_TO)
		return true;

	struct row *row = row_of(listing, entry);

	if (!row)
		return false;
	if (entry->type == SV_LITMUS_SWITCH_TO) {
		const bool resumed = task->left_job == entry->job &&
				     row->release_ns != SV_UNKNOWN && row->finish_ns == SV_UNKNOWN;

		row->preemptions += resumed;
		row->migrations += resumed && task->left_cpu != entry->cpu;
		task->job = entry->job;
		task->completed = false;
	} else if (entry->type == SV_LITMUS_COMPLETION && row->finish_ns == SV_UNKNOWN) {
		row->finish_ns = entry->time_ns;
		row->forced = sv_litmus_is_forced(entry, prescan->dialect.big_endian);
		row->execution_ns = sv_litmus_execution_ns(entry, prescan->dialect.big_endian);
		task->completed |= entry->job >= task->job;
	} else if (entry->type == SV_LITMUS_RELEASE && row->release_ns == SV_UNKNOWN) {
		row->release_ns = entry->time_ns;
		row->deadline_ns = (int64_t)entry->word;
	}
	return true;
}

static bool collect(struct listing *listing, struct sv_error *error)
{
	struct sv_litmus_entry entries[ENTRIES_A_STEP];
	struct sv_litmus_merge merge;
	enum sv_step step = SV_STEP_MORE;
	bool has_room = listing->tasks;

	sv_litmus_merge_begin(&merge, listing->prescan);
	while (has_room && step == SV_STEP_MORE) {
		size_t count;

		step = sv_litmus_merge_on(&merge,
					  (struct sv_litmus_bound){ ENTRIES_A_STEP, INT64_MAX },
					  entries, &count, error);
		for (size_t i = 0; has_room && i < count; i++)
			has_room = take(listing, &entries[i]);
	}
	sv_litmus_merge_free(&merge);
	return has_room ? step == SV_STEP_END : sv_fail_memory(error);
}

static bool is_whole(const struct row *row)
{
	return row->release_ns != SV_UNKNOWN && row->finish_ns != SV_UNKNOWN;
}

static bool has_execution_times(const struct listing *listing)
{
	size_t whole = 0, sensible = 0;

	for (size_t i = 0; i < listing->rows.count; i++) {
		const struct row *row = &listing->rows.items[i];

		whole += is_whole(row);
		sensible += is_whole(row) && row->execution_ns > 0 &&
			    row->execution_ns <= row->finish_ns - row->release_ns;
	}
	return !listing->prescan->dialect.old_numbering &&
	       100 * sensible >= TRUSTED_PERCENT * whole;
}

static int compare_rows(const void *left, const void *right)
{
	const struct row *a = left, *b = right;

	return a->pid != b->pid ? sv_compare(a->pid, b->pid) : sv_compare(a->job, b->job);
}

static int64_t period_or_zero(const struct sv_litmus_task *task)
{
	return sv_max(sv_litmus_period_ns(task), 0);
}

static bool put_task(const struct sv_litmus_task *task, FILE *out)
{
	struct sv_text name = { 0 };

	sv_text_add_printable(&name, sv_litmus_has_name(task) ? task->name : "<unknown>");
	fprintf(out, "# task NAME=%s PID=%d COST=%" PRIu32 " PERIOD=%" PRId64 " CPU=%d\n",
		sv_text_string(&name), task->pid, task->params.wcet_ns, period_or_zero(task),
		sv_litmus_has_params(task) ? task->params.partition : -1);

	const bool ok = !name.failed;

	sv_text_free(&name);
	return ok;
}

static void put_row(const struct row *row, int64_t period_ns, bool with_execution, FILE *out)
{
	const int64_t lateness_ns = row->finish_ns - row->deadline_ns;

	fprintf(out,
		" %5d, %5" PRIu32 ", %10" PRId64 ", %10" PRId64 ", %8d, %10" PRId64 ", %10" PRId64
		", %7d, %10" PRId64 ", %12" PRIu32 ", %12" PRIu32 "\n",
		row->pid, row->job, period_ns, row->finish_ns - row->release_ns, lateness_ns > 0,
		lateness_ns, sv_max(lateness_ns, 0), row->forced,
		with_execution ? row->execution_ns : 0, row->preemptions, row->migrations);
}

static bool put_all(struct listing *listing, const struct sv_listing_filter *filter, FILE *out)
{
	const struct sv_litmus_prescan *prescan = listing->prescan;
	const bool with_execution = has_execution_times(listing);
	size_t next = 0;

	SV_SORT(listing->rows, compare_rows);
	fputs("# Task,   Job,     Period,   Response, DL Miss?,   Lateness,  Tardiness, Forced?,"
	      "       ACET,  Preemptions,   Migrations\n",
	      out);
	for (int pid = 0; pid <= UINT16_MAX && !ferror(out); pid++) {
		const uint32_t index = sv_litmus_task_of(prescan, (uint16_t)pid);

		if (index == SV_NONE)
			continue;

		const struct sv_litmus_task *task = &prescan->tasks.items[index];
		const bool chosen = !filter->tasks || filter->tasks[index];

		if (chosen && !put_task(task, out))
			return false;
		for (; next < listing->rows.count && listing->rows.items[next].pid == pid; next++) {
			const struct row *row = &listing->rows.items[next];

			if (chosen && is_whole(row) &&
			    sv_range_holds(filter->window,
					   row->release_ns - prescan->dialect.origin_ns))
				put_row(row, period_or_zero(task), with_execution, out);
		}
	}
	return true;
}

bool sv_litmus_write_job_stats(struct sv_litmus_prescan *prescan,
			       const struct sv_listing_filter *filter, FILE *out,
			       struct sv_error *error)
{
	struct listing listing = { .prescan = prescan,
				   .tasks = calloc(prescan->tasks.count + 1, sizeof(struct task)) };
	const bool ok = collect(&listing, error) &&
			(put_all(&listing, filter, out) || sv_fail_memory(error));

	free(listing.tasks);
	free(listing.rows.items);
	sv_idmap_free(&listing.row_ids);
	return ok;
}
