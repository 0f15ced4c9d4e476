#include "formats/litmus/completeness.h"

static void complete(struct sv_litmus_task_completeness *chain, const struct sv_litmus_entry *entry,
		     bool has_release, int64_t reached_ns)
{
	/* Job 1 only waits to be released, and has no completion. */
	const bool follows = entry->job == sv_max(chain->completed, 1) + 1;
	/* Some plugins record a job's last switch away before its completion. */
	const bool balances = chain->balance_ns + chain->left_with_ns == 0;

	if (!has_release || chain->released < entry->job || !follows || !balances ||
	    chain->blocks) {
		if (!chain->gap_to_ns || chain->gap_to_ns < reached_ns)
			chain->gap_from_ns = chain->known_to_ns;
		chain->gap_to_ns = entry->time_ns;
	}
	chain->completed = (uint32_t)sv_max(chain->completed, entry->job);
	chain->known_to_ns = entry->time_ns + 1;
	chain->balance_ns = chain->left_with_ns = 0;
	chain->blocks = 0;
}

static void take(struct sv_litmus_completeness *completeness, struct sv_litmus_prescan *prescan,
		 uint32_t task, const struct sv_litmus_entry *entry)
{
	struct sv_litmus_task_completeness *chain = &completeness->tasks.items[task];
	const struct sv_litmus_dialect *dialect = &prescan->dialect;

	if (entry->type == SV_LITMUS_RELEASE) {
		chain->released = (uint32_t)sv_max(chain->released, entry->job);
		/* What was released before time zero is no job, so this one waits for none. */
		if (entry->time_ns <= dialect->origin_ns)
			chain->completed =
				(uint32_t)sv_max(chain->completed, (int64_t)entry->job - 1);
	}
	if (entry->time_ns < dialect->origin_ns || entry->job <= sv_max(chain->completed, 1))
		return;

	const bool has_release =
		sv_litmus_flags(&prescan->job_flags, task, entry->job) & SV_LITMUS_HAS_RELEASE;

	/* The kernel moves on to the next job number as it completes one. A release is dated ahead.
	 */
	if (entry->job == sv_max(chain->completed, 1) + 1 && has_release &&
	    entry->type >= SV_LITMUS_SWITCH_TO && entry->type != SV_LITMUS_COMPLETION)
		chain->known_to_ns = sv_max(chain->known_to_ns, entry->time_ns);
	switch (entry->type) {
	case SV_LITMUS_SWITCH_TO:
		chain->balance_ns +=
			(uint32_t)(dialect->big_endian ? entry->word >> 32 : entry->word);
		chain->left_with_ns = 0;
		break;
	case SV_LITMUS_SWITCH_AWAY:
		chain->left_with_ns = (uint32_t)entry->word;
		chain->balance_ns -= chain->left_with_ns;
		break;
	case SV_LITMUS_BLOCK:
	case SV_LITMUS_RESUME:
		chain->blocks += entry->type == SV_LITMUS_BLOCK ? 1 : -1;
		break;
	case SV_LITMUS_COMPLETION:
		complete(chain, entry, has_release, completeness->reached_ns);
		break;
	default:
		break;
	}
}

bool sv_litmus_prove(struct sv_litmus_completeness *completeness, struct sv_litmus_prescan *prescan,
		     const struct sv_litmus_entry *entries, size_t count)
{
	if (!SV_EXTEND(completeness->tasks, prescan->tasks.count))
		return false;
	for (size_t i = 0; i < count; i++)
		if (sv_litmus_has_task(&entries[i]))
			take(completeness, prescan, sv_litmus_task_of(prescan, entries[i].pid),
			     &entries[i]);
	return true;
}

static int64_t proved_to_ns(const struct sv_litmus_completeness *completeness,
			    const struct sv_litmus_prescan *prescan, size_t task)
{
	if (task >= completeness->tasks.count || !sv_litmus_has_name(&prescan->tasks.items[task]))
		return 0;

	const struct sv_litmus_task_completeness *chain = &completeness->tasks.items[task];

	return !chain->gap_to_ns || chain->gap_to_ns < completeness->reached_ns
		       ? chain->known_to_ns
		       : chain->gap_from_ns;
}

void sv_litmus_mark_known(const struct sv_litmus_completeness *completeness,
			  const struct sv_litmus_prescan *prescan, struct sv_registry *registry)
{
	for (size_t i = 0; sv_litmus_origin_is_certain(prescan) && i < registry->tasks.count; i++) {
		const int64_t known_to_ns =
			sv_max(completeness->reached_ns, proved_to_ns(completeness, prescan, i));
		struct sv_task *task = &registry->tasks.items[i];

		task->known_to_ns =
			sv_max(task->known_to_ns, known_to_ns - prescan->dialect.origin_ns);
	}
}
