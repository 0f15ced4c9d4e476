#include "base/names.h"

#include <stdlib.h>
#include <string.h>

enum {
	WORD = sizeof(uint64_t),
	KEY_BYTES = 3 * WORD
};

static uint64_t word_at(const char *bytes)
{
	uint64_t word;

	memcpy(&word, bytes, WORD);
	return word;
}

static struct sv_name_key key_of(const char *bytes, size_t length)
{
	struct sv_name_key key = { .length = length };

	if (length >= WORD) {
		key.head = word_at(bytes);
		key.middle = word_at(bytes + (length - WORD) / 2);
		key.tail = word_at(bytes + length - WORD);
	} else {
		for (size_t i = 0; i < length; i++)
			key.head = key.head << 8 | (unsigned char)bytes[i];
	}
	return key;
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
	return ((hash << 23 | hash >> 41) ^ word) * UINT64_C(0xff51afd7ed558ccd);
}

/* Strings whose hashes collide take the following hash values. */
static uint32_t look_up(const struct sv_names *names, const char *bytes, size_t length,
			int64_t *free_hash)
{
	const struct sv_name_key key = key_of(bytes, length);
	uint64_t hash = mix(mix(key.head + length, key.middle), key.tail);

	for (size_t at = WORD; length > KEY_BYTES && at + WORD <= length; at += WORD)
		hash = mix(hash, word_at(bytes + at));
	for (;; hash++) {
		const uint32_t index = sv_idmap_find(&names->by_hash, (int64_t)hash);

		if (index == SV_NONE) {
			*free_hash = (int64_t)hash;
			return SV_NONE;
		}

		const struct sv_name *name = &names->list.items[index];

		if (name->key.length == length && name->key.head == key.head &&
		    name->key.middle == key.middle && name->key.tail == key.tail &&
		    (length <= KEY_BYTES || memcmp(name->text, bytes, length) == 0))
			return index;
	}
}

uint32_t sv_names_find(const struct sv_names *names, const char *bytes, size_t length)
{
	int64_t free_hash;

	return look_up(names, bytes, length, &free_hash);
}

uint32_t sv_names_add(struct sv_names *names, const char *bytes, size_t length)
{
	int64_t free_hash = 0;
	uint32_t index = look_up(names, bytes, length, &free_hash);

	if (index != SV_NONE)
		return index;

	const struct sv_name name = { key_of(bytes, length), calloc(length + 1, 1) };

	index = (uint32_t)names->list.count;
	if (!name.text || !SV_RESERVE(names->list, names->list.count + 1) ||
	    !sv_idmap_put(&names->by_hash, free_hash, index)) {
		free(name.text);
		return SV_NONE;
	}
	memcpy(name.text, bytes, length);
	names->list.items[names->list.count++] = name;
	return index;
}

bool sv_names_prune(struct sv_names *names, uint32_t *renumbered)
{
	struct sv_names kept = { 0 };

	for (size_t i = 0; i < names->list.count; i++) {
		const struct sv_name *name = &names->list.items[i];

		if (renumbered[i] == SV_NONE)
			continue;
		renumbered[i] = sv_names_add(&kept, name->text, name->key.length);
		if (renumbered[i] == SV_NONE) {
			sv_names_free(&kept);
			return false;
		}
	}
	sv_names_free(names);
	*names = kept;
	return true;
}

void sv_names_free(struct sv_names *names)
{
	for (size_t i = 0; i < names->list.count; i++)
		free(names->list.items[i].text);
	free(names->list.items);
	sv_idmap_free(&names->by_hash);
	*names = (struct sv_names){ 0 };
}
