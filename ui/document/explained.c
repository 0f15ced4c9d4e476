#include "ui/document/explained.h"

#include "analysis/explain/explain.h"
#include "ui/memory.h"

/* A stretch of a task has no number, and no address that lasts. */
static bool is_same_job(const struct sv_job *a, const struct sv_job *b)
{
	return a->task == b->task && a->number == b->number && a->release_ns == b->release_ns &&
	       a->end_ns == b->end_ns;
}

const struct sv_root *sv_explained_root(struct sv_explained *kept, struct sv_run *run,
					const struct sv_job *job)
{
	if (!kept->has_root || !is_same_job(&kept->job, job)) {
		sv_explained_forget(kept);
		sv_must(sv_find_root(run, job, &kept->root));
		kept->job = *job;
		kept->has_root = true;
	}
	return &kept->root;
}

const struct sv_explanation *sv_explained_words(struct sv_explained *kept, struct sv_run *run,
						const struct sv_job *job)
{
	const struct sv_root *root = sv_explained_root(kept, run, job);
	struct sv_error error;

	if (!kept->explanation)
		sv_must((kept->explanation = sv_explain_from_root(run, job, root, &error)));
	return kept->explanation;
}

const struct sv_breakdown *sv_explained_parts(struct sv_explained *kept, struct sv_run *run,
					      const struct sv_job *job)
{
	const struct sv_root *root = sv_explained_root(kept, run, job);

	if (!kept->has_breakdown)
		sv_must(sv_break_down_job(run, job, root, &kept->breakdown));
	kept->has_breakdown = true;
	return &kept->breakdown;
}

void sv_explained_forget(struct sv_explained *kept)
{
	sv_explanation_free(kept->explanation);
	kept->explanation = NULL;
	kept->has_root = kept->has_breakdown = false;
}
