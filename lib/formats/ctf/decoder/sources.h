/* Opens the parts of a trace in the library. */
#ifndef CTF_DECODER_SOURCES_H
#define CTF_DECODER_SOURCES_H

#include "formats/ctf/decoder/staging.h"

#include <babeltrace2/babeltrace.h>

struct sources {
	bt_graph *graph;
	SV_ARRAY(const bt_port_output *) ports; /* one for each stream */
};

/* A stream that the library refuses is cut back to its last packet that it takes. */
struct sources open_sources(struct staging *staging);
/* The file whose path is in a text of the library's, or NULL. */
struct staged_file *find_named_file(const struct staging *staging, const char *text);

#endif
