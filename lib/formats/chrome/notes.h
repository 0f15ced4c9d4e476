/* Tells the tracker of each record, in the time order that its list needs and a file seldom has. */
#ifndef SV_CHROME_NOTES_H
#define SV_CHROME_NOTES_H

#include "formats/chrome/decode.h"
#include "input/input.h"
#include "input/merge.h"
#include "model/tracker.h"

enum sv_chrome_telling {
	SV_TELL_AT_ONCE,    /* where they are only counted */
	SV_TELL_NO_EARLIER, /* at once, but each no earlier than the last */
	SV_TELL_SORTED,     /* after the end */
};

struct sv_chrome_note {
	int64_t time_ns, position;
	uint32_t type;
};

/* Zero it, and set `telling`. */
struct sv_chrome_notes {
	enum sv_chrome_telling telling;
	struct sv_names types;
	uint32_t type_of_letter[128];      /* plus one */
	SV_ARRAY(uint32_t) registry_types; /* plus one */
	int64_t told_ns;

	/* For SV_TELL_SORTED. Notes are sorted in short runs as they come, and the runs are merged
	 * as they are told, so that no step holds the viewer up. */
	struct sv_packed runs;
	SV_ARRAY(struct sv_chrome_note) untimed;
	SV_ARRAY(size_t) next_rows; /* by run; the merge's cursors point at them */
	struct sv_merge merge;
};

bool sv_chrome_note(struct sv_chrome_notes *notes, struct sv_chrome_decoder *decoder,
		    const struct sv_chrome_event *event, struct sv_tracker *tracker,
		    struct sv_error *error);
/* After the last note; a second call does nothing. Metadata has no time of its own: it is listed at
 * `metadata_ns`, or with SV_UNKNOWN before all else, at the origin. False when memory runs out. */
bool sv_chrome_notes_end(struct sv_chrome_notes *notes, int64_t metadata_ns);
/* Gives the next note up to a time from the registry's origin: SV_STEP_MORE, _END or _FAILED. */
enum sv_step sv_chrome_next_note(struct sv_chrome_notes *notes, int64_t up_to_ns,
				 struct sv_registry *registry, struct sv_record_note *note,
				 struct sv_error *error);
/* Leaves it zeroed. */
void sv_chrome_notes_free(struct sv_chrome_notes *notes);

#endif
