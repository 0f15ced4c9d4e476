#ifndef SV_LITMUS_READER_H
#define SV_LITMUS_READER_H

#include "formats/format.h"

extern const struct sv_format sv_litmus_format;

#endif
