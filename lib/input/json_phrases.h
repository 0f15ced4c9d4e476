/* A writer puts the same few dozen phrases between its numbers, such as `, "type": "resched",
 * "tid": `. They are learnt from objects that the scanner has accepted, with what they mean to a
 * reader. A later object that is made of known phrases and plain numbers then needs no scanning. */
#ifndef SV_INPUT_JSON_PHRASES_H
#define SV_INPUT_JSON_PHRASES_H

#include "input/input.h"
#include "input/json.h"

enum {
	SV_PHRASE_TAGS = 16,
	SV_PHRASE_SLOT_BITS = 10,
};

struct sv_phrase {
	char text[SV_PADDING];
	uint8_t length;
	uint8_t brace; /* one more than the offset of the object's '{', or 0 */
	bool closes;   /* the object's '}' follows it; or else a number with this tag */
	uint8_t tag;
	uint32_t note;
};

/* Zeroed, it knows none. */
struct sv_phrases {
	uint8_t slots[1 << SV_PHRASE_SLOT_BITS]; /* indices into the list, or 0 */
	struct sv_phrase list[UINT8_MAX + 1];
	uint8_t count;
	/* What came last time at each distance after each phrase that has a note. */
	uint8_t guesses[2048];
	uint32_t context;
};

/* What is made of an object. Of members with one tag, and of notes, the last holds. */
struct sv_tagged {
	const char *start;
	uint32_t note;    /* or SV_NONE */
	uint32_t present; /* a bit for each tag that has a value */
	struct sv_json_token values[SV_PHRASE_TAGS];
};

/* Learns from a whole object and its separator, which starts at `from`. Each member has a meaning,
 * which must follow from its key and any text in its value: for a number a tag, and for anything
 * else a note or SV_NONE. */
void sv_phrases_learn(struct sv_phrases *phrases, const char *from, const struct sv_json_scan *scan,
		      const uint32_t *meanings);
/* Takes a separator and an object from a window's bytes, and returns the byte after; or NULL. */
const char *sv_phrases_take(struct sv_phrases *phrases, const char *at, struct sv_tagged *object);

#endif
