#ifndef SV_CHROME_READER_H
#define SV_CHROME_READER_H

#include "formats/format.h"

extern const struct sv_format sv_chrome_format;

#endif
