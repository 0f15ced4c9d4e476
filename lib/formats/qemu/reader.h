#ifndef SV_QEMU_READER_H
#define SV_QEMU_READER_H

#include "formats/format.h"

extern const struct sv_format sv_qemu_format;

#endif
