/* Takes trace events one at a time out of their container: an array, an object with "traceEvents",
 * or none. A broken event is counted and passed over. */
#ifndef SV_CHROME_DOCUMENT_H
#define SV_CHROME_DOCUMENT_H

#include "formats/chrome/resync.h"
#include "input/json_object.h"

enum sv_chrome_part {
	SV_CHROME_AT_START,
	SV_CHROME_IN_EVENTS,
	SV_CHROME_IN_BROKEN_EVENT,
	SV_CHROME_BETWEEN_KEYS,
	SV_CHROME_IN_OTHER_KEY,
	SV_CHROME_IN_SYSTEM_TEXT,
};

struct sv_chrome_document {
	struct sv_json_list list; /* its scan and offset are those of the event just taken */
	struct sv_json_object object;
	enum sv_chrome_part part;
	bool has_events;
	struct sv_text *system_text;    /* takes "systemTraceEvents", unless it is NULL */
	struct sv_chrome_resync resync; /* it counts the broken events */
	struct sv_error first_fault;    /* of those; it has an offset, but no file */
};

/* For a zeroed document, or one that is to be read again. It rewinds the input. */
void sv_chrome_document_start(struct sv_chrome_document *document, struct sv_input *input,
			      struct sv_text *system_text);
/* With SV_STEP_MORE, *found says whether it took an event or only passed over something else. */
enum sv_step sv_chrome_document_next(struct sv_chrome_document *document, bool *found,
				     struct sv_error *error);
/* After the end: where the file is cut, in words, or NULL if it is whole. */
const char *sv_chrome_document_cut(const struct sv_chrome_document *document);
void sv_chrome_document_free(struct sv_chrome_document *document);

#endif
