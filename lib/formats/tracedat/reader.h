/* trace-cmd's binary trace.dat, versions 6 and 7. */
#ifndef SV_TRACEDAT_READER_H
#define SV_TRACEDAT_READER_H

#include "formats/kernel/decoder.h"

extern const struct sv_kernel_decoder sv_tracedat_decoder;
extern const struct sv_format sv_tracedat_format;

#endif
