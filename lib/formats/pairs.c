#include "formats/pairs.h"

#include "base/text.h"

#include <string.h>

bool sv_parse_pair(const char *text, struct sv_names *words, struct sv_pair_words *pair,
		   struct sv_error *error)
{
	const char **const parts[] = { &pair->name, &pair->begin, &pair->end, &pair->key };
	const char *at = text;

	*pair = (struct sv_pair_words){ 0 };
	for (size_t i = 0; i < SV_COUNT(parts); i++, at++) {
		const size_t length = strcspn(at, i ? "," : "=");

		if (!length)
			break;

		const uint32_t word = sv_names_add(words, at, length);

		if (word == SV_NONE)
			return sv_fail_memory(error);
		*parts[i] = sv_names_text(words, word);
		at += length;
		if (!*at && pair->end)
			return true;
		if (!*at)
			break;
	}
	return sv_fail(
		error, SV_ERROR_ARGUMENT,
		"'%s' is not a pair: give NAME=BEGIN,END or NAME=BEGIN,END,KEY, with two events and an argument of both",
		text);
}

void sv_consider_event(struct sv_nearest_events *nearest, const char *event)
{
	size_t shared = 0;

	while (event[shared] && event[shared] == nearest->name[shared])
		shared++;
	if (shared > nearest->shared)
		*nearest = (struct sv_nearest_events){ .name = nearest->name, .shared = shared };
	if (shared == nearest->shared && nearest->count < SV_SUGGESTIONS)
		nearest->found[nearest->count++] = event;
}

bool sv_fail_unknown_event(const char *pair, const char *source,
			   const struct sv_nearest_events *nearest, struct sv_error *error)
{
	struct sv_text names = { 0 };

	for (size_t i = 0; i < nearest->count; i++)
		sv_text_format(&names, "%s%s", i ? ", " : "; give one such as ", nearest->found[i]);
	sv_error_set(error, SV_ERROR_ARGUMENT, "--pair %s: %s has no event '%s'%s", pair, source,
		     nearest->name, sv_text_string(&names));
	sv_text_free(&names);
	return false;
}
