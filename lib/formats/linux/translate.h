/* Turns records, in time order, into the tracker's events. */
#ifndef SV_LINUX_TRANSLATE_H
#define SV_LINUX_TRANSLATE_H

#include "formats/linux/markers.h"
#include "formats/linux/text.h"

/* Zero it, and set the machine's settings and trackers. */
struct sv_linux_translator {
	struct sv_linux_machine machine;
	struct sv_linux_markers markers;
	SV_ARRAY(uint32_t) types; /* by the text's index: one more than the registry's, or 0 */
	bool begun;
	size_t ended; /* threads */
	bool finished;
};

bool sv_linux_translate(struct sv_linux_translator *translator, const struct sv_linux_text *text,
			const struct sv_linux_entry *entry, int64_t time_ns,
			struct sv_error *error);
/* Whether a line that is earlier than the last gives the same if it is translated only now. */
bool sv_linux_can_come_late(const struct sv_linux_translator *translator,
			    const struct sv_linux_entry *entry, int64_t time_ns);
/* Does a share of what follows the last line, and returns whether there is more. Failures are the
 * tracker's lack of memory. */
bool sv_linux_translate_end(struct sv_linux_translator *translator);
/* Names and describes what is in the registry and the track store. */
void sv_linux_translator_publish(struct sv_linux_translator *translator);
/* Leaves only the settings. */
void sv_linux_translator_clear(struct sv_linux_translator *translator);

#endif
