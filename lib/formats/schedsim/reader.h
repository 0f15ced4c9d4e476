#ifndef SV_SCHEDSIM_READER_H
#define SV_SCHEDSIM_READER_H

#include "formats/format.h"

extern const struct sv_format sv_schedsim_format;

/* The unit that a trace's times are read in. */
static inline enum sv_unit sv_schedsim_unit(const struct sv_read_settings *settings)
{
	return settings->given & SV_TAKES_TIME_UNIT ? settings->time_unit : SV_UNIT_S;
}

#endif
