/* The --chain options, the sequence of events that they search, and the tracks of what they find.
 */
#ifndef SV_CHROME_CHAINS_H
#define SV_CHROME_CHAINS_H

#include "formats/chrome/pattern.h"
#include "formats/format.h"

struct sv_chain_rule {
	char *name;
	struct sv_pattern pattern;
};

struct sv_chain_link {
	int64_t time_ns, place;
};

/* A zeroed search has no rules. */
struct sv_chain_search {
	SV_ARRAY(struct sv_chain_rule) rules;
	bool skip_any;
	/* Of each event, in file order. Names are the book's. */
	SV_ARRAY(uint32_t) symbols;
	SV_ARRAY(struct sv_chain_link) links;
};

bool sv_chain_search_prepare(struct sv_chain_search *search,
			     const struct sv_read_settings *settings, struct sv_error *error);
/* False when memory runs out. */
bool sv_chain_search_add(struct sv_chain_search *search, struct sv_chain_link link,
			 uint32_t symbol);
/* Changes the symbol of the event at a place. */
void sv_chain_search_amend(struct sv_chain_search *search, int64_t place, uint32_t symbol);
/* Adds a track for each name. */
bool sv_chain_search_run(const struct sv_chain_search *search, struct sv_book *book,
			 struct sv_error *error);
void sv_chain_search_free(struct sv_chain_search *search);

#endif
