/* Matches begins with ends in file order, and gives the book the spans that can be believed. */
#ifndef SV_QEMU_SPANS_H
#define SV_QEMU_SPANS_H

#include "formats/qemu/losses.h"
#include "formats/qemu/pairs.h"

struct sv_qemu_matcher;
struct sv_qemu_roles;

/* A zeroed set is given its pairs, and then is ready. */
struct sv_qemu_spans {
	struct sv_qemu_pairs pairs;
	SV_ARRAY(struct sv_qemu_matcher) matchers; /* by pair */
	SV_ARRAY(struct sv_qemu_roles) roles;      /* by type */
	struct sv_qemu_losses losses;
	int64_t damaged; /* the log's count at the previous event */

	int64_t near_losses; /* once finished, the begins that made no span for that reason */
};

/* False when memory runs out. */
bool sv_qemu_spans_add(struct sv_qemu_spans *spans, const struct sv_qemu_log *log,
		       const struct sv_qemu_event *event);
/* Moves the spans to the book. */
bool sv_qemu_spans_finish(struct sv_qemu_spans *spans, const struct sv_qemu_log *log,
			  struct sv_book *book, struct sv_error *error);
/* Leaves a zeroed set. */
void sv_qemu_spans_free(struct sv_qemu_spans *spans);

#endif
