/* The dialect of FreeRTOS-BTF-Trace. It has only switches in and out, names a task with its core
 * and its id, and writes all else as a stimulus with a note. */
#ifndef SV_BTF_FREERTOS_H
#define SV_BTF_FREERTOS_H

#include "formats/btf/entry.h"
#include "formats/btf/line.h"

enum {
	SV_FREERTOS_NAME_SIZE = 32
};

/* Gives an entry the dialect's meaning: the source becomes the core, and the target a bare name.
 * Either may be written to `name`. False if the line is damaged. */
bool sv_freertos_decode(const struct sv_btf_line *line, struct sv_btf_entry *entry,
			struct sv_substring *source, struct sv_substring *target,
			char name[SV_FREERTOS_NAME_SIZE]);
/* Whether a task of that name is the idle task of some core. */
bool sv_freertos_is_idle(const char *name);

#endif
