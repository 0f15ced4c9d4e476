/* A sink of the library's that merges the streams itself. The library's own muxer stops at packets
 * whose times overlap, which real traces have. */
#ifndef CTF_DECODER_MERGE_H
#define CTF_DECODER_MERGE_H

#include "formats/ctf/decoder/staging.h"

/* Sends the trace's types, events, losses and warnings. */
void send_trace(struct staging *staging, bool sends_compounds);
/* Whether the library can decode the start of a trace that is one stream of Zephyr's. */
bool starts_well(struct staging *staging);

#endif
