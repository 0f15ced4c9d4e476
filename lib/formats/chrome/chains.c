#include "formats/chrome/chains.h"

#include <stdlib.h>
#include <string.h>

bool sv_chain_search_prepare(struct sv_chain_search *search,
			     const struct sv_read_settings *settings, struct sv_error *error)
{
	search->skip_any = settings->chain_skip_any;
	if (!SV_EXTEND(search->rules, settings->chains.list.count))
		return sv_fail_memory(error);
	for (size_t i = 0; i < search->rules.count; i++) {
		const char *text = settings->chains.list.items[i], *equals = strchr(text, '=');
		struct sv_chain_rule *rule = &search->rules.items[i];

		if (!equals || equals == text)
			return sv_fail(
				error, SV_ERROR_ARGUMENT,
				"'%s' is not NAME=PATTERN: give a chain such as 'request=receive+*reply-'",
				text);
		rule->name = strndup(text, (size_t)(equals - text));
		if (!rule->name)
			return sv_fail_memory(error);
		if (!sv_pattern_parse(&rule->pattern, equals + 1, error))
			return false;
	}
	return true;
}

bool sv_chain_search_add(struct sv_chain_search *search, struct sv_chain_link link, uint32_t symbol)
{
	return SV_APPEND(search->symbols, symbol) && SV_APPEND(search->links, link);
}

void sv_chain_search_amend(struct sv_chain_search *search, int64_t place, uint32_t symbol)
{
	if (search->links.count)
		search->symbols.items[SV_COUNT_UP_TO(search->links, place, place) - 1] = symbol;
}

static bool add_chains(const struct sv_chain_search *search, const struct sv_matches *matches,
		       struct sv_idmap *claimed, uint32_t name, struct sv_track *track)
{
	for (size_t i = 0; i < matches->list.count; i++) {
		const struct sv_match_range match = matches->list.items[i];
		const struct sv_chain_link first = search->links.items[match.first],
					   last = search->links.items[match.last];
		const int64_t key =
			(int64_t)match.first * (int64_t)search->links.count + match.last;
		/* File order need not be time order. */
		const struct sv_span span = { .start_ns = sv_min(first.time_ns, last.time_ns),
					      .stop_ns = sv_max(first.time_ns, last.time_ns),
					      .place = first.place,
					      .name = name,
					      .number = match.last - match.first + 1 };

		if (sv_idmap_find(claimed, key) == SV_NONE &&
		    ((search->rules.count > 1 && !sv_idmap_put(claimed, key, 0)) ||
		     !SV_APPEND(track->spans, span)))
			return false;
	}
	return true;
}

static bool run_rule(const struct sv_chain_search *search, size_t index, struct sv_idmap *claimed,
		     struct sv_book *book, struct sv_error *error)
{
	const struct sv_chain_rule *rule = &search->rules.items[index];
	const uint32_t track = sv_book_track(book, SV_NONE, SV_TRACK_CHAINS, rule->name, error);
	struct sv_matches matches = { 0 };

	if (track == SV_NONE)
		return false;
	book->tracks.items[track].heading.order = (int64_t)index;

	const uint32_t name = sv_names_add(&book->names, rule->name, strlen(rule->name));
	const bool sound =
		name != SV_NONE &&
		sv_pattern_match(&rule->pattern, search->skip_any, &book->names,
				 search->symbols.items, search->symbols.count, &matches) &&
		add_chains(search, &matches, claimed, name, &book->tracks.items[track]);

	free(matches.list.items);
	return sound || sv_fail_memory(error);
}

bool sv_chain_search_run(const struct sv_chain_search *search, struct sv_book *book,
			 struct sv_error *error)
{
	struct sv_idmap claimed = { 0 };
	bool sound = true;

	/* Of the rules that find the same first and last event, the last names the chain. */
	for (size_t i = search->rules.count; sound && i-- > 0;)
		sound = run_rule(search, i, &claimed, book, error);
	sv_idmap_free(&claimed);
	return sound;
}

void sv_chain_search_free(struct sv_chain_search *search)
{
	for (size_t i = 0; i < search->rules.count; i++) {
		free(search->rules.items[i].name);
		sv_pattern_free(&search->rules.items[i].pattern);
	}
	free(search->rules.items);
	free(search->symbols.items);
	free(search->links.items);
	*search = (struct sv_chain_search){ 0 };
}
