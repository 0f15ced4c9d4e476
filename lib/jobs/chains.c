#include "jobs/chains.h"

#include "base/text.h"
#include "model/job_tracks.h"

#include <stdlib.h>
#include <string.h>

enum {
	/* A thread's jobs and handovers are kept for this long, which is more than inference holds.
	 */
	MOST_KEPT = 1 << 15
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

/* The way that one release took through the stages. */
struct path {
	size_t length;
	struct {
		uint32_t task;
		int64_t from_ns;
	} stages[SV_MOST_STAGES];
	int64_t stop_ns; /* SV_UNKNOWN if the trace ended first */
	int64_t position;
};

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
			   struct path *path)
{
	int64_t from_ns = job->release_ns;

	*path = (struct path){
		.stop_ns = SV_UNKNOWN,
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
	path->stop_ns = job->pending ? SV_UNKNOWN : job->end_ns;
	return FOUND;
}

static bool add_span(struct sv_track_store *store, uint32_t track, const char *name,
		     struct sv_span span)
{
	span.name = sv_names_add(&store->names, name, strlen(name));
	return span.name != SV_NONE && sv_track_add_span(&store->tracks.items[track], span);
}

static bool add_path(const struct sv_thread_chain *chain, const struct path *path)
{
	struct sv_track_store *store = chain->tracker->track_store;
	bool ok = add_span(store, chain->track, chain->name,
			   (struct sv_span){ path->stages[0].from_ns, path->stop_ns,
					     .position = path->position,
					     .number = (uint32_t)path->length });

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

/* Follows a first stage's jobs as far as the later stages are known. The first `due` cannot wait,
 * and are left unclosed if a stage has yet to finish. */
static void follow_jobs(struct sv_thread_chain *chain, struct sv_chain_member *member, size_t due)
{
	for (; member->followed < member->jobs.count; member->followed++) {
		struct path path;
		const enum outcome outcome =
			member->stages & 1 ? follow(chain, member,
						    &member->jobs.items[member->followed], &path)
					   : LEADS_NOWHERE;

		if (outcome == NOT_YET_KNOWN && member->followed >= due)
			return;
		if (outcome == LEADS_NOWHERE)
			continue;
		for (size_t i = 1; i < path.length; i++)
			member_of(chain, path.stages[i - 1].task)->unused_from_ns =
				path.stages[i].from_ns + 1;
		chain->has_spans = true;
		chain->tracker->out_of_memory |= !add_path(chain, &path);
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
						     job->status == SV_JOB_PENDING });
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
	}
	return chain->has_spans ||
	       sv_fail(error, SV_ERROR_ARGUMENT,
		       "chain %s never ran: its threads do not wake each other in that order",
		       chain->name);
}
