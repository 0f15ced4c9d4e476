/* The warnings about a QEMU log. */
#ifndef SV_QEMU_WARNINGS_H
#define SV_QEMU_WARNINGS_H

#include "formats/qemu/spans.h"

/* `unread` says why declarations that were found could not be used, or has SV_OK. */
void sv_qemu_warn_of_log(struct sv_warning_list *warnings, const struct sv_qemu_log *log,
			 const struct sv_error *unread);
bool sv_qemu_warn_of_spans(const struct sv_qemu_spans *spans,
			   const struct sv_read_settings *settings, struct sv_error *error);

#endif
