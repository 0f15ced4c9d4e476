#ifndef SV_LITMUS_READER_H
#define SV_LITMUS_READER_H

#include "formats/format.h"

extern const struct sv_format sv_litmus_format;

/* Of an open reader, so that a test can hold fewer records back. */
struct sv_litmus_stream *sv_litmus_stream_of(void *self);

#endif
