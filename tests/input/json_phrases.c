/* Holds what phrases make of sound and mangled objects to what the scanner does. It needs only
 * libc, so that it can be cross-compiled, and prints a digest that is the same on every path. */
#include "input/json_phrases.h"
#include "tests/support/random.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
	WRITERS = 40,
	OBJECTS = 1500,
};

struct trial {
	struct random random;
	struct sv_phrases phrases;
	struct sv_json_scan scan;
	struct sv_text text;
	const char *separator, *colon, *comma;
	uint64_t digest;
	int taken;
};

static void write_object(struct trial *trial)
{
	static const char *const keys[] = { "a", "bb", "time", "cluster_id", "x86" };
	static const char *const numbers[] = {
		"0",   "7",  "12",   "0.5", "3.000000001",
		"1e3", "-4", "0.25", "99",  "12345678901234567890.5"
	};
	static const char *const others[] = { "\"go\"", "\"stop\"", "true", "[]",      "\"a}b\"",
					      "\"v2\"", "{}",       "[1]",  "\"\\\"\"" };
	struct random *random = &trial->random;

	sv_text_clear(&trial->text);
	sv_text_format(&trial->text, "%s{", trial->separator);
	for (uint32_t left = 1 + random_below(random, 4); left--;) {
		const char *const key = RANDOM_PICK(random, keys);

		sv_text_format(&trial->text, "\"%s\"%s%s%s", key, trial->colon,
			       random_chance(random, 0.8) ? RANDOM_PICK(random, numbers)
							  : RANDOM_PICK(random, others),
			       left ? trial->comma : "}");
	}
}

static void mangle(struct trial *trial)
{
	static const char bytes[] = {
		'0', '1', '.', 'e', '-', '"', '}', '{', ',', ' ', '\\', '\0'
	};
	const size_t start = strlen(trial->separator) + 1;
	const size_t at = start + random_below(&trial->random, trial->text.bytes.count - start);

	if (random_chance(&trial->random, 0.2))
		trial->text.bytes.count = at;
	else
		trial->text.bytes.items[at] = RANDOM_PICK(&trial->random, bytes);
}

/* A number's tag is the length of its key, and a string's note is its own length. */
static struct sv_tagged tag(const struct sv_json_scan *scan, uint32_t *meanings)
{
	struct sv_tagged object = { scan->value.text, .note = SV_NONE };

	for (size_t i = 0; i < scan->members.count; i++) {
		const struct sv_json_member *member = &scan->members.items[i];

		if (member->value.kind == SV_JSON_NUMBER) {
			meanings[i] = member->key.length % SV_PHRASE_TAGS;
			object.present |= 1U << meanings[i];
			object.values[meanings[i]] = member->value;
		} else if (sv_json_is_string(&member->value)) {
			object.note = meanings[i] = member->value.length;
		} else {
			meanings[i] = SV_NONE;
		}
	}
	return object;
}

static bool same(const struct sv_tagged *a, const struct sv_tagged *b)
{
	bool alike = a->start == b->start && a->note == b->note && a->present == b->present;

	for (unsigned i = 0; i < SV_PHRASE_TAGS && alike; i++)
		alike = !(a->present >> i & 1) || (a->values[i].text == b->values[i].text &&
						   a->values[i].length == b->values[i].length);
	return alike;
}

static bool agree_on(struct trial *trial, const char *text, size_t length)
{
	uint32_t meanings[SV_PHRASE_TAGS];
	struct sv_tagged taken, scanned = { 0 };
	const char *const stop = sv_phrases_take(&trial->phrases, text, &taken);
	const bool whole = sv_json_scan(&trial->scan, text + strlen(trial->separator),
					text + length) == SV_JSON_WHOLE;

	if (whole) {
		scanned = tag(&trial->scan, meanings);
		sv_phrases_learn(&trial->phrases, text, &trial->scan, meanings);
	}
	trial->taken += stop != NULL;
	trial->digest = 31 * trial->digest + (stop != NULL) + scanned.present + scanned.note;
	return !stop || (whole && stop == trial->scan.stop && same(&taken, &scanned));
}

static bool agree_on_one(struct trial *trial)
{
	write_object(trial);
	if (random_chance(&trial->random, 0.3))
		mangle(trial);

	const size_t length = trial->text.bytes.count;
	char *padded = malloc(length + SV_PADDING);

	if (!padded)
		return false;
	memcpy(padded, trial->text.bytes.items, length);
	memset(padded + length, '"', SV_PADDING);

	const bool agreed = agree_on(trial, padded, length);

	if (!agreed)
		printf("they differ on %.*s\n", (int)length, padded);
	free(padded);
	return agreed;
}

int main(void)
{
	static const char *const separators[] = { ",", ",\n  ", "\r\n" },
				 *const colons[] = { ":", ": " },
				 *const commas[] = { ",", ", ", ",\n      " };
	struct trial trial = { .random = { 1 } };
	bool ok = true;

	for (int writer = 0; writer < WRITERS && ok; writer++) {
		memset(&trial.phrases, 0, sizeof(trial.phrases));
		trial.separator = RANDOM_PICK(&trial.random, separators);
		trial.colon = RANDOM_PICK(&trial.random, colons);
		trial.comma = RANDOM_PICK(&trial.random, commas);
		assert(trial.separator);
		for (int i = 0; i < OBJECTS && ok; i++)
			ok = agree_on_one(&trial);
	}
	printf("%d objects were of known phrases; digest %016" PRIx64 "\n", trial.taken,
	       trial.digest);
	sv_text_free(&trial.text);
	free(trial.scan.members.items);
	return !ok || trial.taken < WRITERS * OBJECTS / 10;
}
