#ifndef SV_SCHEDSIM_READER_H
#define SV_SCHEDSIM_READER_H

#include "formats/format.h"

extern const struct sv_format sv_schedsim_format;

/* The unit that a trace's times are read in. */
static inline struct sv_tick sv_schedsim_tick(const struct sv_read_settings *settings)
{
	return sv_settings_tick(settings, SV_UNIT_S);
}

#endif
