/* Which events begin and end spans: the pairs that QEMU is known to have, and the user's. */
#ifndef SV_QEMU_PAIRS_H
#define SV_QEMU_PAIRS_H

#include "formats/qemu/log.h"

struct sv_qemu_pair {
	const char *name, *begin, *end;
	const char *key;    /* an argument of both, or NULL */
	const char *cancel; /* an event which shows that the end will not come, or NULL */
	/* If there is such an argument, a begin with any other value only cancels. */
	const char *condition;
	uint64_t wanted;
	bool may_not_end; /* a begin that is open at the end of the log is no span */
	bool of_command;  /* it is a QMP command's */
	bool given;       /* by the user */
	/* What the log has shown: */
	bool traced;
	int64_t repeated, near_losses; /* begins that another followed, or that a loss did */
};

/* A zeroed list is empty. */
struct sv_qemu_pairs {
	SV_ARRAY(struct sv_qemu_pair) list; /* the user's first */
	struct sv_names words;
};

/* Takes NAME=BEGIN,END[,KEY] texts, and adds the known pairs whose names they leave free. */
bool sv_qemu_pairs_make(struct sv_qemu_pairs *pairs, const struct sv_strings *texts,
			const struct sv_qemu_declarations *declarations, struct sv_error *error);
/* Adds the pair of a QMP command, if the event enters one. False when memory runs out. */
bool sv_qemu_pairs_add_command(struct sv_qemu_pairs *pairs, const char *event);
/* Once the log has named all its events: fails if a pair of the user's names an unknown one. */
bool sv_qemu_pairs_check(const struct sv_qemu_pairs *pairs, const struct sv_qemu_log *log,
			 struct sv_error *error);
void sv_qemu_pairs_free(struct sv_qemu_pairs *pairs);

#endif
