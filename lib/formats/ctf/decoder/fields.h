/* Sends the library's event classes as types, and its events' fields as bodies. */
#ifndef CTF_DECODER_FIELDS_H
#define CTF_DECODER_FIELDS_H

#include "base/names.h"

#include <babeltrace2/babeltrace.h>

struct event_layout;

/* A zeroed one knows no class. */
struct event_types {
	bool sends_compounds;
	struct sv_idmap by_class; /* from an event class's address to its layout */
	SV_ARRAY(struct event_layout) layouts;
	struct sv_names bodies; /* of the types that were sent, which parts often share */
};

/* The minor version of LTTng's kernel tracer plus one, if that wrote the stream; or else 0. */
uint64_t kernel_tracer_of(const bt_stream *stream);
/* Sends a type for each event class of the stream that is new. */
void send_types(struct event_types *types, const bt_stream *stream, int64_t clock_offset_ns);
/* Its stream's types must have been sent. */
void send_event(struct event_types *types, const bt_event *event, unsigned cpu, int64_t time_ns);

#endif
