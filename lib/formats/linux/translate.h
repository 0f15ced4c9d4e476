/* Turns records, in time order, into the tracker's events. */
#ifndef SV_LINUX_TRANSLATE_H
#define SV_LINUX_TRANSLATE_H

#include "formats/linux/agenda.h"
#include "formats/linux/markers.h"
#include "formats/linux/text.h"

/* Zero it and set the machine's settings and tracker. */
struct sv_linux_translator {
	struct sv_linux_machine machine;
	struct sv_linux_markers markers;
	struct sv_linux_agenda agenda;
	SV_ARRAY(uint32_t) types; /* by the text's index: one more than the roster's, or 0 */
	bool begun;
};

bool sv_linux_translate(struct sv_linux_translator *translator, const struct sv_linux_text *text,
			const struct sv_linux_entry *entry, int64_t time_ns,
			struct sv_error *error);
/* Gives the changes of frequency after a first pass, where there is to be no second. */
bool sv_linux_translate_clocks(struct sv_linux_translator *translator, struct sv_error *error);
void sv_linux_translate_end(struct sv_linux_translator *translator);
/* Forgets the pass, but keeps the machine. */
void sv_linux_translator_restart(struct sv_linux_translator *translator);

#endif
