/* What has been found out about the job that was last asked about, so that its lanes, its pane and
 * each further frame share one search for its root cause. */
#ifndef SV_UI_EXPLAINED_H
#define SV_UI_EXPLAINED_H

#include "analysis/causes/root.h"
#include "analysis/explain/breakdown.h"

/* A zeroed one is of no job. */
struct sv_explained {
	bool has_root, has_breakdown;
	struct sv_job job;
	struct sv_root root;
	struct sv_explanation *explanation;
	struct sv_breakdown breakdown;
};

/* Each result lasts until another job is asked about. */
const struct sv_root *sv_explained_root(struct sv_explained *kept, struct sv_run *run,
					const struct sv_job *job);
const struct sv_explanation *sv_explained_words(struct sv_explained *kept, struct sv_run *run,
						const struct sv_job *job);
const struct sv_breakdown *sv_explained_parts(struct sv_explained *kept, struct sv_run *run,
					      const struct sv_job *job);
/* Call it whenever the run changes. */
void sv_explained_forget(struct sv_explained *kept);

#endif
