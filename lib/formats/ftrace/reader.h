/* The text that ftrace, trace-cmd report, perf script and atrace print. */
#ifndef SV_FTRACE_READER_H
#define SV_FTRACE_READER_H

#include "formats/kernel/decoder.h"

extern const struct sv_format sv_ftrace_format;
extern const struct sv_kernel_decoder sv_ftrace_decoder;

#endif
