#include "formats/chrome/chains.h"

#include "formats/span_deadlines.h"

#include <stdlib.h>
#include <string.h>

static bool prepare_rule(struct sv_track_store *track_store, const char *text,
			 struct sv_chain_rule *rule, struct sv_error *error)
{
	const char *equals = strchr(text, '=');

	if (!equals || equals == text)
		return sv_fail(
			error, SV_ERROR_ARGUMENT,
			"'%s' is not NAME=PATTERN: give a chain such as 'request=receive+*reply-'",
			text);
	if (!sv_pattern_parse(&rule->pattern, equals + 1, error))
		return false;
	rule->name = sv_names_add(&track_store->names, text, (size_t)(equals - text));
	if (rule->name == SV_NONE)
		return sv_fail_memory(error);
	rule->track = sv_track_store_track(track_store, SV_NONE, SV_TRACK_CHAINS,
					   sv_names_text(&track_store->names, rule->name), error);
	return rule->track != SV_NONE;
}

bool sv_chain_search_prepare(struct sv_chain_search *search,
			     const struct sv_read_settings *settings,
			     struct sv_track_store *track_store, struct sv_error *error)
{
	search->track_store = track_store;
	search->skip_any = settings->chain_skip_any;
	if (!SV_EXTEND(search->rules, settings->chains.list.count))
		return sv_fail_memory(error);
	for (size_t i = 0; i < search->rules.count; i++)
		if (!prepare_rule(track_store, settings->chains.list.items[i],
				  &search->rules.items[i], error))
			return false;
	for (size_t i = search->rules.count; i-- > 0;)
		track_store->tracks.items[search->rules.items[i].track].heading.order = (int64_t)i;
	return true;
}

bool sv_chain_search_add(struct sv_chain_search *search, struct sv_chain_link link, uint32_t symbol)
{
	return SV_RESERVE(search->links, search->links.count + 1) &&
	       SV_APPEND(search->symbols, symbol) && SV_APPEND(search->links, link);
}

void sv_chain_search_amend(struct sv_chain_search *search, int64_t position, uint32_t symbol)
{
	if (search->links.count)
		search->symbols.items[SV_COUNT_UP_TO(search->links, position, position) - 1] =
			symbol;
}

/* Those of the rule's matches that begin before the `decided`-th event. */
static bool add_chains(const struct sv_chain_search *search, struct sv_chain_rule *rule,
		       size_t decided, int64_t origin_ns, struct sv_idmap *claimed)
{
	const uint32_t from = rule->next;

	rule->next += rule->matches.decided;
	for (size_t i = 0; i < rule->matches.list.count; i++) {
		const uint32_t first = from + rule->matches.list.items[i].first,
			       last = from + rule->matches.list.items[i].last;

		if (first >= decided) {
			rule->next = first;
			break;
		}

		const struct sv_chain_link a = search->links.items[first],
					   b = search->links.items[last];
		const int64_t key = (int64_t)first * (int64_t)search->links.count + last;
		/* File order need not be time order. */
		const struct sv_span span = { .start_ns = sv_min(a.time_ns, b.time_ns) - origin_ns,
					      .stop_ns = sv_max(a.time_ns, b.time_ns) - origin_ns,
					      .position = a.position,
					      .name = rule->name,
					      .events = (last - first + 1) & INT32_MAX };

		rule->found = true;
		if (sv_idmap_find(claimed, key) == SV_NONE &&
		    ((search->rules.count > 1 && !sv_idmap_put(claimed, key, 0)) ||
		     !sv_track_add_span(&search->track_store->tracks.items[rule->track], span)))
			return false;
	}
	return true;
}

static bool note_symbols(struct sv_chain_search *search)
{
	if (!SV_EXTEND(search->occurs, search->track_store->names.list.count * SV_EVENT_MARKS))
		return false;
	for (size_t i = search->searched; i < search->symbols.count; i++)
		search->occurs.items[search->symbols.items[i]] = true;
	return true;
}

bool sv_chain_search_run(struct sv_chain_search *search, int64_t origin_ns, bool more_may_come)
{
	struct sv_idmap claimed = { 0 };
	size_t decided = search->symbols.count;

	if (!decided)
		return true;

	bool ok = note_symbols(search);

	for (size_t i = 0; ok && i < search->rules.count; i++) {
		struct sv_chain_rule *rule = &search->rules.items[i];

		rule->matches.list.count = 0;
		rule->matches.more_may_come = more_may_come;
		ok = sv_pattern_match(&rule->pattern, search->skip_any, &search->track_store->names,
				      search->symbols.items + rule->next,
				      search->symbols.count - rule->next, &rule->matches);
		if (rule->next + rule->matches.decided < decided)
			decided = rule->next + rule->matches.decided;
	}
	/* Of the rules that find the same first and last event, the last names the chain. */
	for (size_t i = search->rules.count; ok && i-- > 0;)
		ok = add_chains(search, &search->rules.items[i], decided, origin_ns, &claimed);
	sv_idmap_free(&claimed);
	if (!ok)
		return false;
	for (size_t i = 0; i < search->rules.count; i++)
		search->rules.items[i].next -= (uint32_t)decided;
	SV_DROP_FIRST(search->symbols, decided);
	SV_DROP_FIRST(search->links, decided);
	search->searched = search->symbols.count;
	return true;
}

/* Names the rule's first term that matches no event, if it has one. */
static void add_reason(struct sv_text *text, const struct sv_chain_search *search,
		       const struct sv_pattern *pattern)
{
	for (size_t i = 0; i < pattern->terms.count; i++) {
		const uint32_t term = pattern->terms.items[i];
		const enum sv_event_mark mark = (enum sv_event_mark)(term % SV_EVENT_MARKS);
		const char *wanted = sv_names_text(&pattern->names, term / SV_EVENT_MARKS);
		const uint32_t name =
			sv_names_find(&search->track_store->names, wanted, strlen(wanted));
		const bool named = name < search->occurs.count / SV_EVENT_MARKS;

		if (named && search->occurs.items[sv_symbol(name, mark)])
			continue;
		sv_text_format(text, ", since no event is %.60s%c", wanted, "+-!"[mark]);
		if (named && search->occurs.items[sv_symbol(name, SV_EVENT_OTHER)])
			sv_text_format(text, " (a complete event or an instant is %.60s!)", wanted);
		return;
	}
}

bool sv_chain_search_warn(const struct sv_chain_search *search,
			  const struct sv_read_settings *settings, struct sv_error *error)
{
	struct sv_text text = { 0 };
	bool ok = true, judged = false;

	for (size_t i = 0; ok && i < search->rules.count; i++) {
		const struct sv_chain_rule *rule = &search->rules.items[i];
		const char *name = sv_names_text(&search->track_store->names, rule->name);

		if (rule->found)
			continue;
		sv_text_format(&text, "%s--chain %.60s found nothing", text.bytes.count ? "; " : "",
			       name);
		add_reason(&text, search, &rule->pattern);
		ok = sv_find_span_deadline(settings, name, &judged, error);
	}
	ok = ok && (!text.failed || sv_fail_memory(error));
	if (ok && text.bytes.count)
		sv_warn(settings->warnings, judged ? SV_WARN_INCONCLUSIVE : SV_WARN_NOTE, "%s%s",
			judged ? "misses may go unseen: " : "", sv_text_string(&text));
	sv_text_free(&text);
	return ok;
}

void sv_chain_search_free(struct sv_chain_search *search)
{
	for (size_t i = 0; i < search->rules.count; i++) {
		sv_pattern_free(&search->rules.items[i].pattern);
		free(search->rules.items[i].matches.list.items);
	}
	free(search->rules.items);
	free(search->symbols.items);
	free(search->links.items);
	free(search->occurs.items);
	*search = (struct sv_chain_search){ 0 };
}
