#include "formats/litmus/detect.h"

/* Generous bounds on what the start of a real file holds. They bind only detection. */
#define NEARBY_NS (INT64_C(1) << 44) /* five hours */
#define MOST_JOBS (UINT32_C(1) << 26)

static bool is_nearby(int64_t a_ns, int64_t b_ns)
{
	return a_ns - b_ns < NEARBY_NS && b_ns - a_ns < NEARBY_NS;
}

static bool makes_sense(const char *bytes, bool big_endian, int64_t *previous_ns)
{
	struct sv_litmus_entry entry;

	if (!sv_litmus_decode(bytes, big_endian, &entry))
		return false;
	if (entry.type == SV_LITMUS_NAME)
		return entry.pid && !entry.job && (uint8_t)bytes[8] >= ' ';
	if (entry.type == SV_LITMUS_PARAMS)
		return entry.pid && !entry.job &&
		       sv_litmus_read_params(bytes, big_endian).period_ns;

	const bool follows = *previous_ns == SV_UNKNOWN || is_nearby(entry.time_ns, *previous_ns);

	*previous_ns = entry.time_ns;
	if (!follows)
		return false;
	if (!sv_litmus_has_task(&entry))
		return entry.time_ns && sv_litmus_may_be_old_release(&entry);
	if (entry.type == SV_LITMUS_RELEASE && ((int64_t)entry.word <= entry.time_ns ||
						!is_nearby((int64_t)entry.word, entry.time_ns)))
		return false;
	return entry.pid && entry.job && entry.job < MOST_JOBS;
}

static void score_record(struct sv_litmus_evidence *evidence, const char *bytes)
{
	static const char zeros[SV_LITMUS_RECORD_SIZE];

	if (memcmp(bytes, zeros, sizeof(zeros)) == 0)
		return;
	evidence->records++;
	/* A short pattern that repeats would pass, if it passed once. */
	if (memcmp(bytes, evidence->previous, SV_LITMUS_RECORD_SIZE) == 0)
		return;
	for (int order = 0; order < 2; order++) {
		if (!makes_sense(bytes, order, &evidence->previous_ns[order]))
			continue;

		/* A low job number may be within bounds even when swapped. */
		const int64_t weight = sv_litmus_u32(bytes + 4, order) <= UINT16_MAX ? 2 : 1;

		evidence->sensible[order]++;
		evidence->big_endian_lead += order ? weight : -weight;
		if (evidence->cpu == SV_NONE)
			evidence->cpu = (uint8_t)bytes[1];
	}
}

void sv_litmus_score_more(struct sv_litmus_evidence *evidence, const char *bytes, size_t length)
{
	const int64_t most = sv_min((int64_t)length, SV_LITMUS_HEAD - evidence->scored_bytes);

	for (int64_t at = 0; at + SV_LITMUS_RECORD_SIZE <= most; at += SV_LITMUS_RECORD_SIZE) {
		score_record(evidence, bytes + at);
		memcpy(evidence->previous, bytes + at, SV_LITMUS_RECORD_SIZE);
		evidence->scored_bytes += SV_LITMUS_RECORD_SIZE;
	}
}

struct sv_litmus_evidence sv_litmus_score(const struct sv_window *head)
{
	struct sv_litmus_evidence evidence = { .cpu = SV_NONE,
					       .previous_ns = { SV_UNKNOWN, SV_UNKNOWN } };

	sv_litmus_score_more(&evidence, head->at, sv_window_left(head));
	return evidence;
}

static bool starts_as_text(const struct sv_window *head)
{
	const int64_t length = sv_min((int64_t)sv_window_left(head), SV_LITMUS_RECORD_SIZE);

	for (const char *at = head->at; at < head->at + length; at++)
		if ((uint8_t)*at < ' ' && *at != '\t' && *at != '\n' && *at != '\r')
			return false;
	return true;
}

enum sv_match sv_litmus_probe(const struct sv_window *head, bool enough, struct sv_error *error)
{
	(void)error;
	if (!enough)
		return starts_as_text(head) ? SV_MATCH_NO : SV_MATCH_UNDECIDED;

	const struct sv_litmus_evidence evidence = sv_litmus_score(head);

	return sv_litmus_is_likely(&evidence) ? SV_MATCH_YES : SV_MATCH_NO;
}
