/* The perf.data of `perf record` and `perf sched record`. */
#ifndef SV_PERF_READER_H
#define SV_PERF_READER_H

#include "formats/kernel/decoder.h"

extern const struct sv_kernel_decoder sv_perf_decoder;
extern const struct sv_format sv_perf_format;

#endif
