#include "jobs/chains.h"

#include "base/text.h"
#include "jobs/percentile.h"
#include "model/job_tracks.h"

#include <stdlib.h>
#include <string.h>

enum {
	/* A thread's jobs and handovers are kept for this long, which is more than inference holds.
	 */
	MOST_KEPT = 1 << 15,
	USUAL_JOBS = 15, /* that a stage's usual work is taken from */
};

static bool add_stages(struct sv_thread_chain *chain, const char *text, const char *at,
		       struct sv_error *error)
{
	for (bool more = true; more;) {
		const size_t length = strcspn(at, ">");
		const size_t indent = strspn(at, " ");
		size_t end = length;

		while (end > indent && at[end - 1] == ' ')
			end--;
		if (end <= indent || chain->stages.list.count == SV_MOST_STAGES)
			break;

		char *selector = strndup(at + indent, end - indent);
		const bool ok = selector ? sv_strings_add(&chain->stages, selector, error)
					 : sv_fail_memory(error);

		free(selector);
		if (!ok)
			return false;
		more = at[length] == '>';
		at += length + more;
		if (!more && chain->stages.list.count > 1)
			return true;
	}
	return sv_fail(
		error, SV_ERROR_ARGUMENT,
		"'%s' is not a chain of threads: give a name and 2 to %d threads, such as 'loop=sensor>filter>act'",
		text, SV_MOST_STAGES);
}

static bool add_tracks(struct sv_thread_chain *chain, struct sv_error *error)
{
	struct sv_track_store *store = chain->tracker->track_store;

	chain->tracker->registry->info.has_spans = true;
	chain->track = sv_track_store_track(store, SV_NONE, SV_TRACK_CHAINS, chain->name, error);
	chain->stage_track =
		chain->track == SV_NONE ? SV_NONE : sv_add_stage_track(store, chain->track, error);
	return chain->stage_track != SV_NONE;
}

bool sv_chain_begin(struct sv_thread_chain *chain, const char *text, struct sv_tracker *tracker,
		    struct sv_error *error)
{
	const size_t length = strcspn(text, "=");

	chain->tracker = tracker;
	chain->deadline_ns = chain->ambiguous_ns = SV_UNKNOWN;
	chain->name = strndup(text, length);
	if (!chain->name)
		return sv_fail_memory(error);
	return add_stages(chain, text, length && text[length] ? text + length + 1 : "", error) &&
	       add_tracks(chain, error);
}

void sv_chain_free(struct sv_thread_chain *chain)
{
	for (size_t i = 0; i < chain->members.count; i++) {
		free(chain->members.items[i].jobs.items);
		free(chain->members.items[i].handovers.items);
		free(chain->members.items[i].held.items);
	}
	free(chain->members.items);
	sv_idmap_free(&chain->member_of_task);
	sv_strings_free(&chain->stages);
	free(chain->name);
}

static struct sv_chain_member *member_of(const struct sv_thread_chain *chain, uint32_t task)
{
	const uint32_t index = sv_idmap_find(&chain->member_of_task, task);

	return index >= chain->members.count || !chain->members.items
		       ? NULL
		       : &chain->members.items[index];
}

void sv_chain_set_stages(struct sv_thread_chain *chain, uint32_t task, uint32_t stages)
{
	struct sv_chain_member *member = member_of(chain, task);

	chain->matched |= stages;
	if (member)
		member->stages = stages;
	else if (stages &&
		 !(SV_APPEND(chain->members, (struct sv_chain_member){ task, .stages = stages }) &&
		   sv_idmap_put(&chain->member_of_task, task, (uint32_t)chain->members.count - 1)))
		chain->tracker->out_of_memory = true;
}

void sv_chain_add_handover(struct sv_thread_chain *chain, uint32_t from,
			   const struct sv_handover *handover)
{
	struct sv_chain_member *sender = member_of(chain, from);
	const struct sv_chain_member *receiver = sender ? member_of(chain, handover->to) : NULL;

	if (!receiver || !(sender->stages << 1 & receiver->stages))
		return;
	if (sender->handovers.count == MOST_KEPT)
		SV_DROP_FIRST(sender->handovers, MOST_KEPT / 2);
	chain->tracker->out_of_memory |= !SV_APPEND(sender->handovers, *handover);
}

uint32_t sv_chain_unserved(const struct sv_thread_chain *chain, uint32_t task, int64_t since_ns)
{
	const struct sv_chain_member *member = member_of(chain, task);
	const struct sv_handover *last =
		member && member->handovers.count
			? &member->handovers.items[member->handovers.count - 1]
			: NULL;

	return last && last->sent_ns < since_ns ? last->to : SV_NONE;
}

enum outcome {
	FOUND,
	LEADS_NOWHERE,
	NOT_YET_KNOWN,
};

/* The first handover to that stage within a range of time, or NULL. */
static const struct sv_handover *find_handover(const struct sv_thread_chain *chain,
					       const struct sv_chain_member *member, size_t stage,
					       struct sv_range range)
{
	for (size_t i = SV_COUNT_BELOW(member->handovers, sent_ns, range.from_ns);
	     i < member->handovers.count && member->handovers.items[i].sent_ns <= range.to_ns; i++)
		if (member_of(chain, member->handovers.items[i].to)->stages >> stage & 1)
			return &member->handovers.items[i];
	return NULL;
}

static enum outcome follow(const struct sv_thread_chain *chain,
			   const struct sv_chain_member *member, const struct sv_chain_job *job,
			   struct sv_chain_path *path)
{
	int64_t from_ns = job->release_ns;

	*path = (struct sv_chain_path){
		.stop_ns = SV_UNKNOWN,
		.estimated = job->estimated,
		.position =
			member->handovers.count
				? member->handovers.items[member->handovers.count - 1].position + 1
				: SV_UNKNOWN
	};
	for (;;) {
		path->stages[path->length].task = member->task;
		path->stages[path->length++].from_ns = from_ns;
		if (path->length == chain->stages.list.count)
			break;

		/* A job that serves several chains passes them on in order. Where it woke the next
		 * stage fewer times, that stage was still busy with the chain before. */
		const struct sv_handover *handover = find_handover(
			chain, member, path->length,
			(struct sv_range){ sv_max(from_ns, member->unused_from_ns), job->end_ns });

		if (!handover)
			handover = find_handover(
				chain, member, path->length,
				(struct sv_range){ sv_max(from_ns, member->unused_from_ns - 1),
						   job->end_ns });
		if (!handover)
			return job->pending && path->position != SV_UNKNOWN ? FOUND : LEADS_NOWHERE;
		if (path->length == 1)
			path->position = handover->position;
		member = member_of(chain, handover->to);
		from_ns = handover->sent_ns;

		const size_t next = SV_COUNT_UP_TO(member->jobs, end_ns, handover->received_ns);

		if (next == member->jobs.count)
			return NOT_YET_KNOWN;
		job = &member->jobs.items[next];
		if (job->release_ns > handover->received_ns)
			return LEADS_NOWHERE;
	}
	path->last_job = *job;
	path->stop_ns = job->pending ? SV_UNKNOWN : job->end_ns;
	return FOUND;
}

static bool add_span(struct sv_track_store *store, uint32_t track, const char *name,
		     struct sv_span span)
{
	span.name = sv_names_add(&store->names, name, strlen(name));
	return span.name != SV_NONE && sv_track_add_span(&store->tracks.items[track], span);
}

static bool add_path(const struct sv_thread_chain *chain, const struct sv_chain_path *path)
{
	struct sv_track_store *store = chain->tracker->track_store;
	bool ok = add_span(store, chain->track, chain->name,
			   (struct sv_span){ path->stages[0].from_ns, path->stop_ns,
					     .position = path->position,
					     .events = (uint8_t)path->length,
					     .estimated = path->estimated });

	for (size_t i = 0; ok && i < path->length; i++) {
		const struct sv_task *task =
			&chain->tracker->registry->tasks.items[path->stages[i].task];

		ok = add_span(store, chain->stage_track, task->name,
			      (struct sv_span){ path->stages[i].from_ns,
						i + 1 < path->length ? path->stages[i + 1].from_ns
								     : path->stop_ns,
						.position = path->position,
						.number = (uint32_t)task->id });
	}
	return ok;
}

/* How long the last stage worked on each but the first of the chains that one of its jobs served.
 * They are taken to have needed its usual work, as far as the job's running time allows. */
static int64_t work_of_later_chain(const struct sv_thread_chain *chain,
				   const struct sv_chain_path *path, int64_t later)
{
	const struct sv_chain_member *last = member_of(chain, path->stages[path->length - 1].task);
	const size_t index = SV_COUNT_BELOW(last->jobs, end_ns, path->last_job.end_ns);
	struct sv_wakeup_values works;

	for (works.count = 0; works.count < index && works.count < USUAL_JOBS; works.count++)
		works.items[works.count] = last->jobs.items[index - 1 - works.count].running_ns;

	const int64_t usual_ns = works.count ? sv_percentile_of(&works, 50)
					     : path->last_job.running_ns / (later + 1);

	return sv_clamp((path->last_job.running_ns - usual_ns) / later, 0, usual_ns);
}

/* The last stage went straight on to the next chain, so this one ended unseen: after the next had
 * reached that stage, and before the job ended. It misses only if it must have. */
static void estimate_end(struct sv_thread_chain *chain, struct sv_chain_path *path,
			 int64_t earliest_ns, int64_t work_after_ns)
{
	const int64_t start_ns = path->stages[0].from_ns, latest_ns = path->last_job.end_ns;

	path->estimated = true;
	if (!path->last_job.pending)
		path->stop_ns = sv_max(earliest_ns, latest_ns - work_after_ns);
	if (chain->deadline_ns == SV_UNKNOWN || earliest_ns - start_ns > chain->deadline_ns ||
	    latest_ns - start_ns <= chain->deadline_ns)
		return;
	if (path->last_job.pending || path->stop_ns - start_ns > chain->deadline_ns)
		path->stop_ns = start_ns + chain->deadline_ns;
	if (chain->ambiguous_ns == SV_UNKNOWN)
		chain->ambiguous_ns = start_ns;
}

static void add_held_paths(struct sv_thread_chain *chain, struct sv_chain_member *member)
{
	struct sv_chain_path *const paths = member->held.items;
	const int64_t count = (int64_t)member->held.count;
	const int64_t work_ns = count > 1 ? work_of_later_chain(chain, paths, count - 1) : 0;

	for (int64_t i = 0; i < count; i++) {
		if (i + 1 < count)
			estimate_end(chain, &paths[i],
				     paths[i + 1].stages[paths[i + 1].length - 1].from_ns,
				     (count - 1 - i) * work_ns);
		chain->tracker->out_of_memory |= !add_path(chain, &paths[i]);
	}
	member->held.count = 0;
}

static bool end_in_one_job(const struct sv_chain_path *a, const struct sv_chain_path *b)
{
	return a->stages[a->length - 1].task == b->stages[b->length - 1].task &&
	       a->last_job.end_ns == b->last_job.end_ns;
}

/* A path is held if the first stage passed on more work before the path's last job ended. */
static void take_path(struct sv_thread_chain *chain, struct sv_chain_member *member,
		      const struct sv_chain_path *path)
{
	for (size_t i = 1; i < path->length; i++)
		member_of(chain, path->stages[i - 1].task)->unused_from_ns =
			path->stages[i].from_ns + 1;
	chain->has_spans = true;
	if (member->held.count && !end_in_one_job(member->held.items, path))
		add_held_paths(chain, member);
	chain->tracker->out_of_memory |= !SV_APPEND(member->held, *path);
	if (!path->last_job.end_ns ||
	    !find_handover(chain, member, 1,
			   (struct sv_range){ member->unused_from_ns, path->last_job.end_ns }))
		add_held_paths(chain, member);
}

/* Follows a first stage's jobs as far as the later stages are known. The first `due` cannot wait,
 * and are left unclosed if a stage has yet to finish. */
static void follow_jobs(struct sv_thread_chain *chain, struct sv_chain_member *member, size_t due)
{
	for (; member->followed < member->jobs.count; member->followed++) {
		struct sv_chain_path path;
		const enum outcome outcome =
			member->stages & 1 ? follow(chain, member,
						    &member->jobs.items[member->followed], &path)
					   : LEADS_NOWHERE;

		if (outcome == NOT_YET_KNOWN && member->followed >= due)
			return;
		if (outcome != LEADS_NOWHERE)
			take_path(chain, member, &path);
	}
}

void sv_chain_add_job(struct sv_thread_chain *chain, const struct sv_job *job)
{
	struct sv_chain_member *member = member_of(chain, job->task);

	if (!member)
		return;
	if (member->jobs.count == MOST_KEPT) {
		follow_jobs(chain, member, MOST_KEPT / 2);
		SV_DROP_FIRST(member->jobs, MOST_KEPT / 2);
		member->followed -= MOST_KEPT / 2;
	}
	/* A pending job holds whatever comes up to the end of the trace. */
	chain->tracker->out_of_memory |= !SV_APPEND(
		member->jobs, (struct sv_chain_job){ job->release_ns,
						     job->end_ns + (job->status == SV_JOB_PENDING),
						     job->running_ns, job->status == SV_JOB_PENDING,
						     job->estimated });
	for (size_t i = 0; i < chain->members.count; i++)
		follow_jobs(chain, &chain->members.items[i], 0);
}

bool sv_chain_end(struct sv_thread_chain *chain, struct sv_error *error)
{
	for (size_t stage = 0; stage < chain->stages.list.count; stage++)
		if (!(chain->matched >> stage & 1))
			return sv_fail(error, SV_ERROR_ARGUMENT,
				       "chain %s: no thread matches '%s'; --table tasks lists them",
				       chain->name, chain->stages.list.items[stage]);
	/* Every job has come, so a stage that has none for a handover left it out. */
	for (size_t i = 0; i < chain->members.count; i++) {
		struct sv_chain_member *member = &chain->members.items[i];

		for (follow_jobs(chain, member, 0); member->followed < member->jobs.count;
		     follow_jobs(chain, member, 0))
			member->followed++;
		add_held_paths(chain, member);
	}
	return chain->has_spans ||
	       sv_fail(error, SV_ERROR_ARGUMENT,
		       "chain %s never ran: its threads do not wake each other in that order",
		       chain->name);
}
