/* Searches text for tracers' headers and scheduler events' names. It tells a trace that no reader
 * can make sense of from a note, so that such a trace is neither overwritten nor passed over. */
#ifndef SV_INPUT_KEYWORDS_H
#define SV_INPUT_KEYWORDS_H

#include <stdbool.h>
#include <stddef.h>

/* In order of strength. */
enum sv_keyword {
	SV_KEYWORD_NONE,
	SV_KEYWORD_NAME,   /* an event's name, as a note might mention it */
	SV_KEYWORD_RECORD, /* a header, or an event's name with the colon or quote of a record */
};

/* Zero it, and feed it a text in pieces of any size. */
struct sv_keyword_search {
	enum sv_keyword found; /* the strongest so far */
	enum {
		SV_OUTSIDE_ESCAPE,
		SV_AFTER_ESCAPE,
		SV_IN_ESCAPE,
	} escape;
	size_t kept;
	char end[48]; /* of the text so far, in case a keyword starts there */
};

/* Zero bytes and a terminal's escape sequences are ignored, so UTF-16 and colours hide nothing. */
void sv_search_keywords(struct sv_keyword_search *search, const char *bytes, size_t length);
/* The result, once the text has ended. */
enum sv_keyword sv_keyword_found(struct sv_keyword_search *search);
/* Both steps, for a whole text. */
enum sv_keyword sv_keyword_in(const char *bytes, size_t length);

#endif
