#include "ui/views/miss_rows.h"

#include "analysis/causes/words.h"

#include <stdlib.h>
#include <string.h>

enum {
	/* A trace that grows is listed anew for each frame, so that cannot be done in steps. */
	MOST_LISTED_WHILE_GROWING = 50000,
	MOST_EXAMINED_WHILE_GROWING = 1000,
	/* A root cause takes 1 to 10 us to find. */
	LISTED_AT_ONCE = 64,
	OFFERED_AT_ONCE = 4096, /* jobs, as near misses */
	/* In place of a cause. */
	UNEXAMINED = SV_ROOT_CAUSES,
};

struct listing {
	struct sv_document *doc;
	const struct sv_miss_query *query;
	struct sv_miss_rows *list;
};

static struct sv_miss miss_of_finding(const struct sv_document *doc,
				      const struct sv_finding *finding)
{
	const struct sv_job *job = &finding->worst.job;

	if (finding->info.diagnosis && job->task != SV_NONE && sv_is_stretch(job))
		return sv_miss_of_job(doc, job);
	return (struct sv_miss){ finding->info.time_ns, NULL,
				 sv_idmap_find(&doc->run->registry.task_ids, finding->info.task),
				 SV_NONE, SV_NONE };
}

static struct sv_miss_entry entry_of(const struct sv_document *doc, const struct sv_miss_rows *list,
				     enum sv_miss_section_id section, size_t index)
{
	struct sv_miss_entry entry = { .section = section, .index = index };

	if (section == SV_SECTION_MISSES) {
		entry.miss = doc->misses->list.items[index];
	} else if (section == SV_SECTION_FINDINGS) {
		entry.finding = &doc->findings->list.items[index];
		entry.miss = miss_of_finding(doc, entry.finding);
	} else if (section == SV_SECTION_NEAREST) {
		entry.miss = list->nearest.list[index];
	} else {
		entry.miss = sv_miss_of_job(doc, &doc->wakeups.worst[index]);
	}
	return entry;
}

struct sv_miss_entry sv_miss_entry_at(const struct sv_document *doc,
				      const struct sv_miss_rows *list, size_t row)
{
	enum sv_miss_section_id id = SV_SECTION_MISSES;

	for (; id < SV_SECTION_WAKEUPS && row >= list->sections[id].count; id++)
		row -= list->sections[id].count;

	const struct sv_miss_section *section = &list->sections[id];

	if (section->ranks.list.count)
		row = section->ranks.list.items[row].index;
	else if (id == SV_SECTION_MISSES && list->backwards)
		row = section->count - 1 - row;
	return entry_of(doc, list, id, row);
}

size_t sv_row_of_miss(const struct sv_miss_rows *list, size_t index)
{
	const struct sv_miss_section *misses = &list->sections[SV_SECTION_MISSES];
	size_t row = 0;

	if (misses->count && !misses->ranks.list.count)
		return list->backwards ? misses->count - 1 - index : index;
	while (row < misses->count && misses->ranks.list.items[row].index != index)
		row++;
	return row;
}

const char *sv_miss_entry_label(const struct sv_document *doc, const struct sv_miss_entry *entry)
{
	if (entry->miss.task != SV_NONE)
		return sv_run_label(doc->run, entry->miss.task);
	return entry->finding && entry->finding->info.name ? entry->finding->info.name : "-";
}

static int64_t slack_ns(const struct sv_run *run, const struct sv_miss *miss)
{
	const struct sv_job *job = sv_job_of_miss(run, miss, SV_LOCAL(sv_job));

	if (!job || sv_is_stretch(job))
		return SV_UNKNOWN;

	const int64_t lateness_ns = sv_run_judge(run, job).lateness_ns;

	return job->status == SV_JOB_ABORTED         ? SV_UNKNOWN + 1
	       : lateness_ns != SV_UNKNOWN           ? -lateness_ns
	       : sv_time_past_miss_ns(run, miss) > 0 ? -sv_time_past_miss_ns(run, miss)
						     : SV_UNKNOWN;
}

int64_t sv_miss_entry_value(const struct sv_document *doc, const struct sv_miss_entry *entry,
			    enum sv_miss_column column)
{
	const struct sv_finding *finding = entry->finding;
	const struct sv_job *job =
		finding && finding->info.diagnosis
			? &finding->worst.job
			: sv_job_of_miss(doc->run, &entry->miss, SV_LOCAL(sv_job));
	const int64_t release_ns = job       ? job->release_ns
				   : finding ? finding->info.time_ns
					     : SV_UNKNOWN;

	if (column == SV_MISS_SLACK)
		return slack_ns(doc->run, &entry->miss);
	if (column == SV_MISS_RELEASE)
		return release_ns == SV_UNKNOWN ? SV_UNKNOWN : sv_run_origin(doc->run) + release_ns;
	if (!job || (column == SV_MISS_JOB && sv_is_stretch(job)))
		return SV_UNKNOWN;
	return column == SV_MISS_JOB ? job->number : job->end_ns - job->release_ns;
}

static bool is_examined(const struct sv_misses *misses, size_t index)
{
	return index < misses->causes.count && misses->causes.items[index];
}

static enum sv_root_cause cause_of_job(struct sv_run *run, const struct sv_job *job)
{
	struct sv_root root = { .share.cause = SV_ROOT_UNKNOWN };

	sv_must(!job || sv_find_root(run, job, &root));
	return root.share.cause;
}

enum sv_root_cause sv_miss_entry_cause(struct sv_document *doc, const struct sv_miss_entry *entry)
{
	struct sv_misses *misses = doc->misses;

	if (entry->finding)
		return entry->finding->info.diagnosis ? entry->finding->info.diagnosis->root_cause
						      : SV_ROOT_UNKNOWN;
	if (entry->section != SV_SECTION_MISSES)
		return cause_of_job(doc->run,
				    sv_job_of_miss(doc->run, &entry->miss, SV_LOCAL(sv_job)));
	if (!is_examined(misses, entry->index)) {
		sv_must(SV_EXTEND(misses->causes, entry->index + 1));
		misses->causes.items[entry->index] =
			(uint8_t)(cause_of_job(doc->run, sv_job_of_miss(doc->run, &entry->miss,
									SV_LOCAL(sv_job))) +
				  1);
	}
	return (enum sv_root_cause)(misses->causes.items[entry->index] - 1);
}

static bool is_in_scope(const struct listing *listing, const struct sv_miss_entry *entry)
{
	const struct sv_scope *scope = listing->query->scope;
	const struct sv_finding *finding = entry->finding;

	if (entry->miss.task != SV_NONE)
		return sv_chosen(&scope->tasks, entry->miss.task);
	if (!finding || !finding->info.diagnosis)
		return !scope->tasks.narrowed;
	return sv_chosen(
		&scope->span_names,
		sv_track_store_span(&listing->doc->run->track_store, finding->worst.span).name);
}

static bool is_within_bounds(const struct listing *listing, const struct sv_miss_entry *entry)
{
	for (enum sv_miss_column column = SV_MISS_JOB; column < SV_MISS_CAUSE; column++) {
		const struct sv_miss_bounds *bounds = &listing->query->filter.bounds[column];

		if (!bounds->given)
			continue;

		const int64_t value = sv_miss_entry_value(listing->doc, entry, column);

		if (value < bounds->least || value > bounds->most)
			return false;
	}
	return true;
}

/* The entry's cause, or UNEXAMINED. */
static int examine(struct listing *listing, const struct sv_miss_entry *entry)
{
	if (entry->section == SV_SECTION_MISSES &&
	    !is_examined(listing->doc->misses, entry->index)) {
		if (!listing->list->may_examine) {
			listing->list->unexamined++;
			return UNEXAMINED;
		}
		listing->list->may_examine--;
	}
	return (int)sv_miss_entry_cause(listing->doc, entry);
}

static void add_if_wanted(struct listing *listing, struct sv_miss_section *section,
			  const struct sv_miss_entry *entry)
{
	const uint32_t causes = listing->query->filter.causes;
	const enum sv_miss_column column = listing->query->sort_column;

	if (!is_in_scope(listing, entry) || !is_within_bounds(listing, entry))
		return;

	const int cause = causes || column == SV_MISS_CAUSE ? examine(listing, entry) : UNEXAMINED;
	struct sv_rank rank = { (int64_t)entry->index, entry->index };

	if (causes && !(causes >> cause & 1))
		return;
	if (column == SV_MISS_CAUSE)
		rank.key = cause;
	else if (column == SV_MISS_TASK)
		rank.key = entry->miss.task;
	else if (column != SV_MISS_COLUMNS)
		rank.key = sv_miss_entry_value(listing->doc, entry, column);
	SV_PUSH(section->ranks.list, rank);
}

static int compare_labels(const void *left, const void *right, void *run)
{
	return strverscmp(sv_run_label(run, *(const uint32_t *)left),
			  sv_run_label(run, *(const uint32_t *)right));
}

/* Replaces each key, which is a task, by the place of that task's name. */
static void rank_tasks(struct sv_run *run, struct sv_miss_section *section)
{
	const size_t count = run->registry.tasks.count;
	uint32_t *order = calloc(2 * count + 1, sizeof(*order));

	sv_must(order);

	uint32_t *places = order + count;

	for (uint32_t task = 0; task < count; task++)
		order[task] = task;
	qsort_r(order, count, sizeof(*order), compare_labels, run);
	for (uint32_t place = 0; place < count; place++)
		places[order[place]] = place;
	for (size_t i = 0; i < section->ranks.list.count; i++) {
		int64_t *key = &section->ranks.list.items[i].key;

		*key = *key == SV_NONE ? SV_UNKNOWN : places[*key];
	}
	free(order);
}

/* Replaces each key, which is a cause, by its place with the commonest first. */
static void rank_causes(struct sv_miss_section *section)
{
	int64_t counts[UNEXAMINED + 1] = { 0 },
				    places[UNEXAMINED + 1] = { [UNEXAMINED] = SV_UNKNOWN };

	for (size_t i = 0; i < section->ranks.list.count; i++)
		counts[section->ranks.list.items[i].key]++;
	for (int cause = 0; cause < SV_ROOT_CAUSES; cause++)
		for (int other = 0; other < SV_ROOT_CAUSES; other++)
			places[cause] += counts[other] > counts[cause] ||
					 (counts[other] == counts[cause] && other < cause);
	for (size_t i = 0; i < section->ranks.list.count; i++)
		section->ranks.list.items[i].key = places[section->ranks.list.items[i].key];
}

/* Rows with no value come last in either direction. */
static void make_keys(const struct listing *listing, struct sv_miss_section *section)
{
	const enum sv_miss_column column = listing->query->sort_column;
	const bool descending = listing->query->reversed != (column == SV_MISS_RESPONSE);

	if (column == SV_MISS_TASK)
		rank_tasks(listing->doc->run, section);
	if (column == SV_MISS_CAUSE)
		rank_causes(section);
	for (size_t i = 0; i < section->ranks.list.count; i++)
		section->ranks.list.items[i].key =
			sv_rank_key(section->ranks.list.items[i].key, descending);
}

static bool keeps_all_in_order(const struct sv_miss_query *query)
{
	bool bounded = false;

	for (size_t i = 0; i < SV_MISS_COLUMNS; i++)
		bounded |= query->filter.bounds[i].given;
	return !bounded && !query->filter.causes && !query->scope->tasks.narrowed &&
	       query->sort_column == SV_MISS_COLUMNS;
}

/* Returns the share that is done, of which the sort counts as a half. */
static double list_more(struct listing *listing, enum sv_miss_section_id id)
{
	struct sv_miss_section *section = &listing->list->sections[id];

	if (section->next == section->unfiltered)
		return (1 + sv_sort_more(&section->ranks, NULL, NULL)) / 2;
	for (int left = LISTED_AT_ONCE; left && section->next < section->unfiltered; left--) {
		const struct sv_miss_entry entry =
			entry_of(listing->doc, listing->list, id, section->next++);

		add_if_wanted(listing, section, &entry);
	}
	if (section->next == section->unfiltered)
		make_keys(listing, section);
	return (double)section->next / (double)section->unfiltered / 2;
}

/* A filter of tasks has nearest misses of its own. Returns whether all its jobs have been offered.
 */
static bool find_more_nearest(const struct sv_run *run, struct sv_miss_rows *list)
{
	size_t left = OFFERED_AT_ONCE;

	for (; list->next_task < run->registry.tasks.count; list->next_task++, list->next_job = 0) {
		const struct sv_stored_task *task = sv_run_task(run, list->next_task);

		if (!sv_chosen(&list->query.scope->tasks, list->next_task) ||
		    !sv_chosen(&run->scope.tasks, list->next_task))
			continue;
		for (; list->next_job < task->jobs.count; list->next_job++) {
			if (!left--)
				return false;
			sv_offer_near_miss(&list->nearest, run,
					   SV_COPIED(sv_stored_job(task, list->next_job)));
		}
	}
	list->sections[SV_SECTION_NEAREST].unfiltered = list->nearest.count;
	return true;
}

void sv_list_misses(struct sv_document *doc, const struct sv_miss_query *query,
		    struct sv_miss_rows *list)
{
	const struct sv_choice *tasks = &query->scope->tasks;
	struct sv_miss_section *misses = &list->sections[SV_SECTION_MISSES];

	list->query = *query;
	list->nearest = tasks->narrowed ? (struct sv_near_misses){ 0 } : doc->misses->nearest;
	list->next_task = tasks->narrowed ? 0 : SV_NONE;
	list->next_job = 0;

	const size_t counts[SV_MISS_SECTIONS] = { doc->misses->list.count,
						  doc->findings && !doc->misses->list.count
							  ? doc->findings->list.count
							  : 0,
						  list->nearest.count, doc->wakeups.count };

	for (size_t id = 0; id < SV_MISS_SECTIONS; id++) {
		sv_ranks_clear(&list->sections[id].ranks);
		list->sections[id].count = list->sections[id].next = 0;
		list->sections[id].unfiltered = counts[id];
	}
	list->backwards = query->reversed;
	list->left_out = list->unexamined = 0;
	list->may_examine = doc->growing ? MOST_EXAMINED_WHILE_GROWING : SIZE_MAX;
	if (keeps_all_in_order(query))
		misses->next = misses->unfiltered;
	else if (doc->growing && misses->unfiltered > MOST_LISTED_WHILE_GROWING)
		misses->next = list->left_out = misses->unfiltered - MOST_LISTED_WHILE_GROWING;
}

double sv_list_more_misses(struct sv_document *doc, struct sv_miss_rows *list)
{
	struct listing listing = { doc, &list->query, list };

	while (!find_more_nearest(doc->run, list))
		if (!doc->growing)
			return 0;
	/* Only the misses can be many. */
	for (enum sv_miss_section_id id = 0; id < SV_MISS_SECTIONS; id++)
		for (double done; (done = list_more(&listing, id)) < 1;)
			if (id == SV_SECTION_MISSES && !doc->growing)
				return done;
	for (enum sv_miss_section_id id = 0; id < SV_MISS_SECTIONS; id++)
		list->sections[id].count =
			id == SV_SECTION_MISSES && keeps_all_in_order(&list->query)
				? list->sections[id].unfiltered
				: list->sections[id].ranks.list.count;
	return 1;
}

void sv_miss_rows_free(struct sv_miss_rows *list)
{
	for (size_t i = 0; i < SV_MISS_SECTIONS; i++)
		sv_ranks_free(&list->sections[i].ranks);
}
