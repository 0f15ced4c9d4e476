/* The format has no magic number, so a file is known by whether its records make sense. */
#ifndef SV_LITMUS_DETECT_H
#define SV_LITMUS_DETECT_H

#include "formats/format.h"
#include "formats/litmus/decode.h"

enum {
	SV_LITMUS_HEAD = 64 << 10 /* as much of a file as is scored */
};

struct sv_litmus_evidence {
	int64_t records;         /* whole, and not zeroed */
	int64_t sensible[2];     /* read as little-endian, and as big-endian */
	int64_t big_endian_lead; /* above 0 if that order reads better */
	uint32_t cpu;            /* of the first that makes sense, or SV_NONE */

	/* These let scoring go on as a file grows. */
	int64_t scored_bytes;
	int64_t previous_ns[2];
	char previous[SV_LITMUS_RECORD_SIZE];
};

struct sv_litmus_evidence sv_litmus_score(const struct sv_window *head);
/* Adds the bytes that follow those that it has scored, as far as the head goes. */
void sv_litmus_score_more(struct sv_litmus_evidence *evidence, const char *bytes, size_t length);

static inline bool sv_litmus_is_likely(const struct sv_litmus_evidence *evidence)
{
	return 2 * sv_max(evidence->sensible[0], evidence->sensible[1]) > evidence->records;
}

enum sv_match sv_litmus_probe(const struct sv_window *head, bool enough, struct sv_error *error);

#endif
