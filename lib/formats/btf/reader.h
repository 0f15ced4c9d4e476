/* BTF, the Best Trace Format, of automotive tools and of FreeRTOS-BTF-Trace. */
#ifndef SV_BTF_READER_H
#define SV_BTF_READER_H

#include "formats/format.h"

extern const struct sv_format sv_btf_format;

#endif
