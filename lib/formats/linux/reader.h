#ifndef SV_LINUX_READER_H
#define SV_LINUX_READER_H

#include "formats/format.h"

extern const struct sv_format sv_linux_format;

#endif
