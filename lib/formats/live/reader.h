/* The stream that `schedview --record -o -` writes. Unlike a trace.dat, it can be followed. */
#ifndef SV_LIVE_READER_H
#define SV_LIVE_READER_H

#include "formats/format.h"

extern const struct sv_format sv_live_format;

#endif
