/* Perfetto's protobuf traces, as Android, Chrome and other programs write them. */
#ifndef SV_PERFETTO_READER_H
#define SV_PERFETTO_READER_H

#include "formats/format.h"

extern const struct sv_format sv_perfetto_format;

#endif
