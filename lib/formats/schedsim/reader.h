#ifndef SV_SCHEDSIM_READER_H
#define SV_SCHEDSIM_READER_H

#include "formats/format.h"

extern const struct sv_format sv_schedsim_format;

#endif
