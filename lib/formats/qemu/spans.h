/* Matches begins with ends in file order, and adds the spans that no loss affects to the tracks.
 *
 * A loss is reported up to a buffer after it happened, so a closed span is held until the log has
 * gone that much further. */
#ifndef SV_QEMU_SPANS_H
#define SV_QEMU_SPANS_H

#include "formats/qemu/losses.h"
#include "formats/qemu/pairs.h"
#include "model/track_store.h"

struct sv_qemu_matcher;
struct sv_qemu_roles;
struct sv_qemu_closed;

/* Zero it, and set the first three members. */
struct sv_qemu_spans {
	struct sv_qemu_pairs pairs;
	struct sv_track_store *track_store; /* it counts from the log's origin */
	const struct sv_read_settings *settings;

	SV_ARRAY(struct sv_qemu_matcher) matchers; /* by pair */
	SV_ARRAY(struct sv_qemu_roles) roles;      /* by type */
	SV_ARRAY(struct sv_qemu_closed) held;      /* in the order of their ends */
	struct sv_idmap vcpu_tracks;
	struct sv_qemu_losses losses;
	int64_t damaged;  /* the log's count at the previous event */
	int64_t given_to; /* the position of the last end whose span is in the track store */

	bool kept_affected; /* some that a loss affects could not be taken out of the track store */
	int64_t open_near_losses; /* the open spans that were last left out because of a loss */
};

/* False when memory runs out. */
bool sv_qemu_spans_add(struct sv_qemu_spans *spans, const struct sv_qemu_log *log,
		       const struct sv_qemu_event *event);
/* Gives the track store the spans that no loss can affect. With `early`, it gives all that no
 * loss is yet known to affect. */
bool sv_qemu_spans_give(struct sv_qemu_spans *spans, const struct sv_qemu_log *log, bool early,
			struct sv_error *error);
/* Whether a loss has turned out to affect a span that was given early. */
bool sv_qemu_spans_given_too_early(const struct sv_qemu_spans *spans);
/* Puts the open spans in the track store, until they are closed or a loss affects them. */
bool sv_qemu_spans_show_open(struct sv_qemu_spans *spans, const struct sv_qemu_log *log,
			     struct sv_error *error);
/* Takes the end of the log, which fixes the range of the last loss. False when memory runs out. */
bool sv_qemu_spans_end(struct sv_qemu_spans *spans, const struct sv_qemu_log *log);
/* Leaves it zeroed. */
void sv_qemu_spans_free(struct sv_qemu_spans *spans);

#endif
