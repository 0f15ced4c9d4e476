#ifndef SV_CTF_READER_H
#define SV_CTF_READER_H

#include "formats/format.h"

extern const struct sv_format sv_ctf_format;

#endif
