/* The lines of QEMU 10's simpletrace.py. */
#ifndef SV_QEMU_LISTING_H
#define SV_QEMU_LISTING_H

#include "formats/qemu/log.h"

/* Reads the log again, as far as it was read before. A failure to write is left in `out`. */
bool sv_qemu_write_listing(struct sv_qemu_log *log, const struct sv_read_settings *settings,
			   const struct sv_listing_filter *filter, FILE *out,
			   struct sv_error *error);

#endif
