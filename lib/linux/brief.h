/* A kernel event in few words, the same from every format. */
#ifndef SV_LINUX_BRIEF_H
#define SV_LINUX_BRIEF_H

#include "linux/event.h"
#include "model/record.h"

enum {
	SV_LINUX_MOST_FRAMES = 128 /* of a stack; any more are left out */
};

/* Whether events of that name hold only the stack of the one before them. */
bool sv_linux_is_stack(const char *type_name);
/* Fills in the brief form, but for its stack, of a record that has one and has all its fields. */
void sv_linux_write_brief(const struct sv_record *record, const struct sv_linux_event *event);
/* Adds the next outer frame. It starts with its function or its address. */
void sv_linux_add_frame(struct sv_record_brief *brief, struct sv_substring frame);

/* Adds the field common_flags as ftrace prints it, if the event has a context. */
void sv_linux_add_flags(struct sv_record *record, const struct sv_linux_event *event);

#endif
