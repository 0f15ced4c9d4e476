#include "input/json_phrases.h"

#include "base/decimal.h"
#include "input/simd.h"

#include <string.h>

enum {
	WORD = sizeof(uint64_t),
	GUESSES_A_PHRASE = 8,
	SLOT_MASK = (1 << SV_PHRASE_SLOT_BITS) - 1,
};

/* A word of which only the first bytes count. */
static inline uint64_t word_of(const char *bytes, size_t length)
{
	static const char masks[] = "\xff\xff\xff\xff\xff\xff\xff\xff\0\0\0\0\0\0\0";
	uint64_t word, mask;

	memcpy(&word, bytes, WORD);
	memcpy(&mask, masks + WORD - (length < WORD ? length : WORD), WORD);
	return word & mask;
}

static inline bool stands_at(const struct sv_phrase *phrase, const char *at)
{
	const char after = at[phrase->length];

	return (phrase->closes ? after == '}' : sv_is_digit(after)) &&
	       sv_same_text(phrase->text, at, phrase->length);
}

/* Where the phrase is, or belongs. */
static inline size_t slot_of(const struct sv_phrases *phrases, const char *at, size_t length)
{
	const uint64_t mixed =
		word_of(at, length) + 3 * word_of(at + length / 2, length / 2) + length;
	size_t slot = (size_t)(mixed * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SV_PHRASE_SLOT_BITS));

	for (; phrases->slots[slot]; slot = (slot + 1) & SLOT_MASK) {
		const struct sv_phrase *phrase = &phrases->list[phrases->slots[slot]];

		if (stands_at(phrase, at))
			break;
	}
	return slot;
}

static void add(struct sv_phrases *phrases, struct sv_phrase *phrase, const char *at,
		const char *end)
{
	const size_t length = sv_length_to_digit_or(at, '}', sizeof(phrase->text));

	if (length == sizeof(phrase->text) || at + length != end || phrases->count == UINT8_MAX)
		return;

	uint8_t *slot = &phrases->slots[slot_of(phrases, at, length)];

	if (*slot)
		return;
	phrase->length = (uint8_t)length;
	memcpy(phrase->text, at, length);
	*slot = ++phrases->count;
	phrases->list[*slot] = *phrase;
}

void sv_phrases_learn(struct sv_phrases *phrases, const char *from, const struct sv_json_scan *scan,
		      const uint32_t *meanings)
{
	struct sv_phrase phrase = { .brace = (uint8_t)(scan->value.text - from + 1),
				    .note = SV_NONE };

	for (size_t i = 0; i < scan->members.count; i++) {
		const struct sv_json_token *value = &scan->members.items[i].value;

		if (value->kind != SV_JSON_NUMBER) {
			phrase.note = meanings[i] == SV_NONE ? phrase.note : meanings[i];
			continue;
		}
		phrase.tag = (uint8_t)meanings[i];
		add(phrases, &phrase, from, value->text);
		phrase = (struct sv_phrase){ .note = SV_NONE };
		from = value->text + value->length;
	}
	phrase.closes = true;
	add(phrases, &phrase, from, scan->stop - 1);
}

/* Digits, with or without a fraction. What follows any other number is no known phrase. */
static inline const char *take_number(const char *at)
{
	const char *stop = sv_skip_digits(at);

	if (*at == '0' && stop > at + 1)
		return NULL;
	if (*stop != '.')
		return stop;
	at = stop + 1;
	stop = sv_skip_digits(at);
	return stop > at ? stop : NULL;
}

/* The index of the phrase that stands there, or 0. */
static inline uint8_t recognise(const struct sv_phrases *phrases, const char *at, uint8_t *guess)
{
	if (*guess && stands_at(&phrases->list[*guess], at))
		return *guess;

	const size_t length = sv_length_to_digit_or(at, '}', SV_PADDING);

	*guess = length < SV_PADDING ? phrases->slots[slot_of(phrases, at, length)] : 0;
	return *guess;
}

const char *sv_phrases_take(struct sv_phrases *phrases, const char *at, struct sv_tagged *object)
{
	uint32_t present = 0, note = SV_NONE, context = phrases->context;

	for (bool first = true;; first = false) {
		const uint8_t index = recognise(
			phrases, at, &phrases->guesses[context % sizeof(phrases->guesses)]);
		const struct sv_phrase *phrase = &phrases->list[index];

		if (!index || first != (phrase->brace != 0))
			return NULL;
		if (first)
			object->start = at + phrase->brace - 1;
		note = phrase->note == SV_NONE ? note : phrase->note;
		context =
			phrase->note == SV_NONE ? context + 1 : index * (uint32_t)GUESSES_A_PHRASE;
		at += phrase->length;
		if (phrase->closes) {
			object->present = present;
			object->note = note;
			phrases->context = context;
			return at + 1;
		}

		const char *const stop = take_number(at);

		if (!stop)
			return NULL;
		present |= 1U << phrase->tag;
		object->values[phrase->tag] =
			(struct sv_json_token){ at, (uint32_t)(stop - at), SV_JSON_NUMBER };
		at = stop;
	}
}
