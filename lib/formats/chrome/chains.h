/* The --chain options, the events that they have yet to settle, and the tracks of their finds. */
#ifndef SV_CHROME_CHAINS_H
#define SV_CHROME_CHAINS_H

#include "formats/chrome/pattern.h"
#include "formats/format.h"

struct sv_chain_rule {
	struct sv_pattern pattern;
	uint32_t name, track; /* in the track store */
	uint32_t next;        /* the event from which it searches on */
	struct sv_matches matches;
	bool found;
};

struct sv_chain_link {
	int64_t time_ns, position; /* on the recorded clock */
};

/* A zeroed search has no rules. */
struct sv_chain_search {
	struct sv_track_store *track_store;
	SV_ARRAY(struct sv_chain_rule) rules;
	bool skip_any;
	/* Of each event, in file order, from the first that may still begin a chain.
	 * The names in the symbols are the track store's. */
	SV_ARRAY(uint32_t) symbols;
	SV_ARRAY(struct sv_chain_link) links;
	size_t searched;       /* of those */
	SV_ARRAY(bool) occurs; /* by symbol */
};

/* Adds a track for each name. Free the search even on failure. */
bool sv_chain_search_prepare(struct sv_chain_search *search,
			     const struct sv_read_settings *settings,
			     struct sv_track_store *track_store, struct sv_error *error);
/* False when memory runs out. */
bool sv_chain_search_add(struct sv_chain_search *search, struct sv_chain_link link,
			 uint32_t symbol);
/* Changes the symbol of the event at a position, which has not been searched. */
void sv_chain_search_amend(struct sv_chain_search *search, int64_t position, uint32_t symbol);
/* Gives the track store the chains that no more events could change. False when memory runs out. */
bool sv_chain_search_run(struct sv_chain_search *search, int64_t origin_ns, bool more_may_come);
/* After the end: adds a warning if a rule found nothing. */
bool sv_chain_search_warn(const struct sv_chain_search *search,
			  const struct sv_read_settings *settings, struct sv_error *error);
void sv_chain_search_free(struct sv_chain_search *search);

#endif
