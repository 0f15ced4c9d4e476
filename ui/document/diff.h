/* Two documents side by side: which lane, track or job of one stands for which of the other. */
#ifndef SV_UI_DIFF_H
#define SV_UI_DIFF_H

#include "ui/document/document.h"

/* Two documents' comparison. That of large traces is made on a thread of its own. */
struct sv_diff {
	struct sv_document *docs[SV_SIDES];
	struct sv_comparison comparison;
	struct sv_runner runner;
	bool compared; /* or else there is an error */
	struct sv_error error;
};

/* Both are loaded and refreshed. Drop the diff before either changes, and before it is begun again.
 */
void sv_diff_begin(struct sv_diff *diff, struct sv_document *a, struct sv_document *b);
/* Waits a few milliseconds at most. With SV_STEP_END, the documents have their comparison. */
enum sv_step sv_diff_try_join(struct sv_diff *diff, struct sv_error *error);
void sv_diff_drop(struct sv_diff *diff);

static inline bool sv_diff_is_under_way(const struct sv_diff *diff)
{
	return diff->runner.work != NULL;
}

/* The rest are for documents that have been compared. */

/* Gives the other document's tasks the colours that their partners have in this one. */
void sv_share_colours(const struct sv_document *doc);
/* Hands the position and the chosen range over to the other document. */
void sv_hand_over_position(struct sv_document *doc);
/* The job's index among those whose verdict changed, or SIZE_MAX. */
size_t sv_changed_job_index(const struct sv_document *doc, const struct sv_job *job);
/* Finds the same lane in the other document. Its members last until the next call. */
bool sv_partner_lane(const struct sv_document *doc, const struct sv_lane_row *row,
		     struct sv_lane_row *partner);

static inline const struct sv_document *sv_document_on(const struct sv_document *doc,
						       enum sv_side side)
{
	return side == doc->side ? doc : doc->other;
}

#endif
