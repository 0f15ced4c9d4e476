/* The header of a recording: that of a version 6 trace.dat, which every trace-cmd reads. */
#ifndef SV_RECORD_HEADER_H
#define SV_RECORD_HEADER_H

#include "record/page_file.h"

/* Replaces the text by a header of whole pages. `starts` has each processor's first page after it,
 * and then the end. False when memory runs out. */
bool sv_put_header(struct sv_text *header, const struct sv_page_file *file, const size_t *starts);
/* Whether the file at that path is an earlier recording. */
bool sv_is_recording(const char *path);

#endif
