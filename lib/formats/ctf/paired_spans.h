/* Makes spans of the events that --pair names. */
#ifndef SV_CTF_PAIRED_SPANS_H
#define SV_CTF_PAIRED_SPANS_H

#include "formats/ctf/types.h"
#include "formats/format.h"

struct sv_ctf_pair;
struct sv_ctf_pair_roles;
struct sv_ctf_open_span;

/* Zero it, and set the first three members. */
struct sv_ctf_pairs {
	const struct sv_ctf_types *types;
	const struct sv_read_settings *settings;
	struct sv_track_store *track_store;

	struct sv_names words;
	SV_ARRAY(struct sv_ctf_pair) list;
	SV_ARRAY(struct sv_ctf_pair_roles) roles; /* by type; empty if there are no pairs */
	struct sv_names keys;                   /* each with its pair, and its process or thread */
	SV_ARRAY(struct sv_ctf_open_span) open; /* by key */
	size_t keys_kept;                       /* when the closed ones were last dropped */
	struct sv_text scratch;
};

/* Fails if a pair names what the trace lacks. Free it even then. */
bool sv_ctf_pairs_start(struct sv_ctf_pairs *pairs, struct sv_error *error);
bool sv_ctf_pairs_want(const struct sv_ctf_pairs *pairs, uint32_t type);
/* The time is the event's, from the origin. False when memory runs out. */
bool sv_ctf_pairs_take(struct sv_ctf_pairs *pairs, const struct sv_ctf_event *event,
		       int64_t time_ns);
/* `losses` is the sum of the two counts that an event has, at the end of the trace. */
bool sv_ctf_pairs_finish(struct sv_ctf_pairs *pairs, uint32_t losses, struct sv_error *error);
void sv_ctf_pairs_free(struct sv_ctf_pairs *pairs);

#endif
