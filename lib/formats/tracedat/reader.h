/* trace-cmd's binary trace.dat. */
#ifndef SV_TRACEDAT_READER_H
#define SV_TRACEDAT_READER_H

#include "formats/kernel/decoder.h"

extern const struct sv_format sv_tracedat_format;

#endif
