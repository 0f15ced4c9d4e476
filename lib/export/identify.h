/* What a file holds, for deciding whether it may be written over or left out of a batch. */
#ifndef SV_EXPORT_IDENTIFY_H
#define SV_EXPORT_IDENTIFY_H

#include "base/error.h"

enum sv_file_kind {
	SV_FILE_OTHER,     /* nothing, or text with no sign of a trace, as most reports are */
	SV_FILE_REPORT,    /* one of our reports, of a kind that could pass for a trace */
	SV_FILE_MENTION,   /* text that names a scheduler event, but has no record */
	SV_FILE_BINARY,    /* not text, and in no known format; a LITMUS^RT file may look so */
	SV_FILE_ARCHIVE,   /* not text, and there may be a trace inside */
	SV_FILE_COMPANION, /* a scenario, a platform or QEMU's declarations */
	SV_FILE_EXPORT,    /* a trace that --export wrote */
	SV_FILE_TRACE, /* any other trace, even if it is broken or in a format that is not read */
};

/* A path that is no regular file is SV_FILE_OTHER, and is not opened. The whole of a text may be
 * read. Fails if the file cannot be read, or memory runs out. */
bool sv_identify_file(const char *path, enum sv_file_kind *kind, struct sv_error *error);

#endif
